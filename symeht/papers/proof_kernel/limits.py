"""Limits at infinity, read off the series."""

from contextlib import suppress
from functools import partial

from symeht.expressions.functions import INFINITY
from symeht.expressions.tree import Expr
from symeht.papers.proof_kernel.context import Context, context_of
from symeht.papers.proof_kernel.series.cases import by_cases
from symeht.papers.proof_kernel.series.expansion import Expander
from symeht.papers.proof_kernel.terms import StuckError, require

_DEPTHS = (2, 5)


def limit_at_infinity(context: Context, term: Expr, symbol: Expr) -> Expr:
    """The finite limit as the symbol grows and the others stay. The context must not bound it from above."""
    for depth in _DEPTHS:
        with suppress(StuckError):
            cases = by_cases(context_of(context.facts), partial(_limit_in_case, term, symbol, depth))
            values = {case.result for case in cases}
            if len(values) > 1 or not values.isdisjoint([INFINITY, -INFINITY]):
                break
            return values.pop()
    raise StuckError("the limit may be infinite, or there may be none")


def _limit_in_case(term: Expr, symbol: Expr, depth: int, context: Context) -> Expr:
    return limit_of(Expander(context, symbol, depth), term)


def limit_of(expander: Expander, term: Expr) -> Expr:
    """A term in the fixed symbols, or ∞ or −∞."""
    growing, constant, _ = expander.parts(expander.series(term))
    for leader in growing:
        if sign := expander.scale.sign(leader.coefficient):
            return sign * INFINITY
    require(expander.scale.is_fixed(constant), "there may be no limit")
    return constant
