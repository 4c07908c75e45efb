r"""\mathbb{E}_{x \sim p} and KL(q ‖ p) as sums with densities, so that they can be compared with integrals."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import MUL, factors_of
from symeht.expressions.tree import CALL, Expr, call, node, substituted, subtrees
from symeht.expressions.uninterpreted import arguments_of
from symeht.papers.steps.testing.letters import indices_of, items_of, name_of
from symeht.typesetting.letters import GREEK
from symeht.typesetting.writer import symbol_for

_DIVERGENCE = re.compile(r"(?:\w+_)?(?:KL|kl)")
# With a tilde it may not add up to 1, and with a word below it is rather some chance.
_DENSITY = re.compile(rf"(?:hat_|bar_|math[a-z]+_)?(?:p|P|q|pi|rho)(?:\d|_(?:[A-Za-z]|{'|'.join(GREEK)}))?(?:\^.*|')?")
_OF_INFORMATION = {"H", "I", "D", "K", "h"}
_OVER_ALL = (opaque.SUM_OVER, opaque.INTEGRAL_OVER, opaque.PRIMITIVE)


def parts_of(sides: Sequence[Expr]) -> tuple[Expr, ...]:
    """Without those that stand only under an E or a Pr."""
    return tuple(dict.fromkeys(part for side in sides for part in _outside_subscripts(side)))


def _outside_subscripts(expr: Expr) -> Iterator[Expr]:
    yield expr
    for arg in expr.args[1:] if expr.head in opaque.OF_RANDOM_VARIABLES else expr.args:
        yield from _outside_subscripts(arg)


@lru_cache(maxsize=4096)
def as_sum(quantity: Expr, parts: tuple[Expr, ...]) -> Expr | None:
    """`parts` are those of the step, which show what a mere p is a function of."""
    return _mean_as_sum(quantity, parts) or _divergence_as_sum(quantity, parts)


def densities_in(parts: tuple[Expr, ...]) -> frozenset[str]:
    """The letters that may be some. One must have a condition, or be summed over, or be a law that is named outside."""
    sums = [total for part in parts if part.head in (opaque.EXPECTATION, CALL) and (total := as_sum(part, parts))]
    laws = {name_of(each) for total in sums for each in _weights_of(total)}
    written = {name_of(part) for part in parts}
    uses = [part for part in parts if _has_arguments(part) and not any(map(_is_an_event, arguments_of(part)[0]))]
    usual = [each for each in uses if _DENSITY.fullmatch(name_of(each))]
    conditioned = {name_of(each) for each in uses if arguments_of(each)[1]} - _OF_INFORMATION
    variables = {part.args[1] for part in parts if part.head in _OVER_ALL and part.args[2].head is not opaque.SUCH_THAT}
    is_summed = any(not variables.isdisjoint(arguments_of(each)[0]) for each in usual)
    is_renamed = len({total.args[1] for total in sums}) > 1  # only as sums do E_{i ~ p} and E_{k ~ p} agree
    if conditioned or is_summed or is_renamed or laws & written or (sums and variables):
        return frozenset({*map(name_of, usual), *conditioned, *laws})
    return frozenset()


def _is_an_event(item: Expr) -> bool:
    """The Y = 1 of p(Y = 1 | x) only gives a variable its value."""
    return item.head.is_condition and item.head.name != "="


def _weights_of(total: Expr) -> list[Expr]:
    """Of a sum that `as_sum` has made."""
    while total.head in opaque.SUMS:
        total = total.args[0]
    return list(factors_of(total.args[0]))


def _mean_as_sum(mean: Expr, parts: Sequence[Expr]) -> Expr | None:
    if mean.head is not opaque.EXPECTATION or mean.args[0].head is not opaque.FAMILY:
        return None
    total, laws = mean.args[1], items_of(mean.args[0].args[1])
    if total.head is opaque.GIVEN:
        return None
    for law in reversed(laws):
        if law.head is opaque.DRAWN and (over_members := _over_members(total, law, parts)):
            total = over_members
        elif weight := _weight_of(law, parts):
            total = _summed(total, weight)
        else:
            return None
    return total


def _over_members(term: Expr, draw: Expr, parts: Sequence[Expr]) -> Expr | None:
    r"""For i \sim p_t, if the step has p_{i,t} or p_t(i). The range is that of a sum in the step."""
    index, law = draw.args
    totals = [each for each in parts if each.head in opaque.SUMS]
    for total in totals if index.is_symbol else ():
        own = total.args[1]
        members = [substituted(each, {own: index}) for each in subtrees(total.args[0]) if _is_member(each, law, own)]
        members += [each for each in subtrees(term) if own is index and _is_member(each, law, index)]
        if members:
            return total.with_args([node(MUL, members[0], term), index, *total.args[2:]])
    return None


def _is_member(part: Expr, law: Expr, index: Expr) -> bool:
    return name_of(part) == name_of(law) and index in indices_of(part) and not _has_arguments(law)


def _has_arguments(part: Expr) -> bool:
    return bool(arguments_of(part)[0])


def _weight_of(law: Expr, parts: Sequence[Expr]) -> Expr | None:
    r"""From x \sim p, p(x | y) or a product of such. A mere p has the arguments that it has elsewhere in the step."""
    if law.head is not opaque.DRAWN:
        return next((part for part in parts if part.head is CALL and part.args and part.name == law.name), None)
    variable, name = law.args
    if all(map(_has_arguments, factors_of(name))):
        return name
    return call(name.name, variable) if name.is_symbol else node(opaque.APPLIED, name, variable)


def _summed(term: Expr, weight: Expr) -> Expr:
    total = node(MUL, weight, term)
    for variable in (each for factor in factors_of(weight) for each in arguments_of(factor)[0]):
        index = variable if variable.is_symbol else symbol_for(variable)
        total = node(opaque.SUM_OVER, substituted(total, {variable: index}), index, opaque.UNSTATED)
    return total


def _divergence_as_sum(use: Expr, parts: Sequence[Expr]) -> Expr | None:
    if use.head is not CALL or len(use.args) != 2 or not _DIVERGENCE.fullmatch(use.name):
        return None
    first, second = (each if _has_arguments(each) else _weight_of(each, parts) for each in use.args)
    if first is None or second is None or arguments_of(first)[0] != arguments_of(second)[0]:
        return None
    return _summed(node(opaque.UNBASED_LOG, first / second), first)
