"""An expectation or a sum, multiplied out until only the means and sums of single products are left."""

from collections.abc import Callable
from itertools import product

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL, POW
from symeht.expressions.tree import ONE, TWO, Expr, node, simplified
from symeht.expressions.uninterpreted import SUMS
from symeht.papers.steps.testing.letters import name_of, named_parts
from symeht.papers.steps.testing.roles import Roles

_MAX_TERMS = 16


def mean_of(letter: Expr, variable: Expr, roles: Roles) -> Expr:
    """`letter` is that of the operator. E[(X + a)^2] is E[X^2] + 2 a E[X] + a^2."""

    def mean(random: Expr) -> Expr:
        if random.head in SUMS:
            return random.with_args([mean_of(letter, random.args[0], roles), *random.args[1:]])
        return random if random is ONE else node(opaque.EXPECTATION, letter, random)

    return _spread(variable, lambda factor: is_random(factor, roles), mean)


def sum_by_terms(total: Expr) -> Expr:
    """Σ (2 x_i + 1) is 2 Σ x_i + Σ 1."""
    term, index, *ends = total.args
    return _spread(term, lambda factor: index in factor.symbols, lambda part: total.with_args([part, index, *ends]))


def is_random(expr: Expr, roles: Roles) -> bool:
    """A mean is not, unless it is conditioned on something."""
    if expr.head in opaque.OF_RANDOM_VARIABLES and expr.args[1].head is not opaque.GIVEN:
        return False
    if expr.head in (ADD, MUL, POW):
        return any(is_random(arg, roles) for arg in expr.args)
    return expr.has(opaque.INDICATOR) or any(name_of(part) in roles.random for part in named_parts(expr))


def _spread(operand: Expr, varies: Callable[[Expr], bool], operator: Callable[[Expr], Expr]) -> Expr:
    terms = []
    for factors in _products_in(operand):
        inside = [each for each in factors if varies(each)]
        outside = [each for each in factors if not varies(each)]
        core = simplified(node(MUL, *inside)) if inside[1:] else next(iter(inside), ONE)
        terms.append(node(MUL, *outside, operator(core)))
    return node(ADD, *terms)


def _products_in(expr: Expr) -> list[list[Expr]]:
    """The factors of each term."""
    if expr.head is ADD:
        found = [each for term in expr.args for each in _products_in(term)]
    elif expr.head is MUL or (expr.head is POW and expr.args[1] is TWO and expr.args[0].head in (ADD, MUL)):
        factors = expr.args if expr.head is MUL else (expr.args[0], expr.args[0])
        found = [[]]
        for factor in factors:
            found = [[*left, *right] for left, right in product(found[: _MAX_TERMS + 1], _products_in(factor))]
    else:
        return [[expr]]
    return found if len(found) <= _MAX_TERMS else [[expr]]
