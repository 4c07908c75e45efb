"""An earlier relation as definitions of the parts of a step that it is about."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.conditions import REVERSED
from symeht.expressions.tree import (
    CALL,
    ONE,
    ZERO,
    Expr,
    call,
    node,
    number,
    ordered,
    rewritten,
    simplified,
    substituted,
    subtrees,
    symbol,
)
from symeht.papers.proof_search.shapes import linear_in
from symeht.papers.steps.claim import Definition, Known, Place
from symeht.papers.steps.testing.growth import ORDERS, SLOWLY, with_ordinary_orders
from symeht.papers.steps.testing.ingredients import unknown_quantities
from symeht.papers.steps.testing.letters import letter_and_subscript
from symeht.typesetting.letters import GREEK

SLACK = symbol("slack of a bound")  # 1 or 1/2, so that a known bound is tried where it is tight and where it is not
MADE_UP = {SLACK.name, SLOWLY.name}  # no ingredients of a step
_FACTORS = {"=": ONE, "<=": SLACK, "<": SLACK, ">=": 1 / SLACK, ">": 1 / SLACK}
_MAX_SOLVED = 120  # nodes of an equation that is still solved for one of its parts

Instance = tuple[Definition, ...]  # all the places in a step where one relation applies


def instances_of(known: Known, sides: Sequence[Expr]) -> Iterator[Instance]:
    """E[X_i] = 1/i defines the E[X_{k+1}] of a step as 1/(k + 1). Either side of it may be the one that is used.

    One with order terms, such as λ = O(ln n), only serves a step that has some too.
    """
    (lhs, sign, rhs), place = known
    is_about_orders = any(side.has(*ORDERS) for side in sides) and not rhs.has(opaque.INDEFINITE_SOURCE)
    if sign not in _FACTORS or opaque.has_indefinite(lhs) or (opaque.has_indefinite(rhs) and not is_about_orders):
        return
    for use, body, factor in ((lhs, rhs, _FACTORS[sign]), (rhs, lhs, _FACTORS[REVERSED[sign]])):
        if (use.is_symbol or unknown_quantities(use)) and use not in subtrees(body) and not opaque.has_indefinite(use):
            bound = with_ordinary_orders(body if factor is ONE else body * factor)
            yield tuple(_matches(use, bound, sides, place)) or (Definition(use, (), bound, place),)


def _matches(use: Expr, body: Expr, sides: Sequence[Expr], place: Place) -> Iterator[Definition]:
    pattern, general = _with_subscripts_as_indices(use), _with_subscripts_as_indices(body)
    if pattern.is_symbol:
        return
    # A bound on Pr[X > n] that does not mention n says nothing of Pr[X > m]. One on E[X_i] holds for each i.
    indices = {index for part in subtrees(pattern) if part.head is opaque.FAMILY for index in part.args[1].symbols}
    variables = {each for each in pattern.symbols & (general.symbols | indices) if each.name.islower()}
    for part in dict.fromkeys(part for side in sides for part in subtrees(side)):
        values: dict[Expr, Expr] = {}
        if part is use:
            yield Definition(part, (), body, place)
        elif _is_instance(_with_subscripts_as_indices(part), pattern, variables, values):
            yield Definition(part, (), substituted(general, values), place)


def _is_instance(expr: Expr, pattern: Expr, variables: set[Expr], values: dict[Expr, Expr]) -> bool:
    """It fills in `values`."""
    if pattern in variables:
        return values.setdefault(pattern, expr) is expr
    if pattern.symbols.isdisjoint(variables):
        return pattern is expr
    if (pattern.head, pattern.name, len(pattern.args)) != (expr.head, expr.name, len(expr.args)):
        return False
    return all(_is_instance(*pair, variables, values) for pair in zip(expr.args, pattern.args, strict=True))


@lru_cache(maxsize=4096)
def _with_subscripts_as_indices(expr: Expr) -> Expr:
    """The readers take p_i for one symbol, unless something binds i."""
    binders = {part.args[1] for part in subtrees(expr) if part.head.binds}

    def change(part: Expr) -> Expr:
        letter, subscript = letter_and_subscript(part.name)
        is_index = len(subscript) == 1 or subscript in GREEK
        if not is_index or part in binders or not (part.is_symbol or (part.head is CALL and part.args)):
            return part
        member = node(opaque.FAMILY, call(letter), number(int(subscript)) if subscript.isdigit() else symbol(subscript))
        return node(opaque.APPLIED, member, opaque.as_list(part.args)) if part.args else member

    return rewritten(expr, change)


def solutions_of(equation: Known, sides: Sequence[Expr]) -> Iterator[Definition]:
    """For each symbol or unknown quantity of the step in which it is linear. So a step may be its rearrangement."""
    (lhs, sign, rhs), place = equation
    if sign != "=" or lhs.size + rhs.size > _MAX_SOLVED or opaque.has_indefinite(lhs) or opaque.has_indefinite(rhs):
        return
    in_step = {part for side in sides for part in subtrees(side)}
    with suppress(ArithmeticError, TypeError):
        gap = simplified(lhs) - simplified(rhs)
        for part in ordered({*opaque.outer_symbols(gap), *opaque.opaque_in(gap)} & in_step - {lhs, rhs}):
            if definition := solved_for(part, gap, place):
                yield definition


def solved_for(unknown: Expr, gap: Expr, place: Place) -> Definition | None:
    """The equation gap = 0, if it is linear in that."""
    line = linear_in(gap, unknown)
    return Definition(unknown, (), -line[1] / line[0], place) if line and line[0] is not ZERO else None
