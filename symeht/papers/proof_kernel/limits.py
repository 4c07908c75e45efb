"""Limits at infinity, read off the series."""

from contextlib import suppress

from symeht.expressions.functions import INFINITY
from symeht.expressions.tree import Expr
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.series.expansion import Expander
from symeht.papers.proof_kernel.terms import StuckError, require

_DEPTHS = (2, 5)


def limit_at_infinity(context: Context, term: Expr, symbol: Expr) -> Expr:
    """The finite limit as the symbol grows and the others stay. The context must not bound it from above."""
    for depth in _DEPTHS:
        with suppress(StuckError):
            value = limit_of(Expander(context, symbol, depth), term)
            if value in (INFINITY, -INFINITY):
                break
            return value
    raise StuckError("no finite limit was found")


def limit_of(expander: Expander, term: Expr) -> Expr:
    """A term in the fixed symbols, or ∞ or −∞."""
    growing, constant, _ = expander.parts(expander.series(term))
    for leader in growing:
        if sign := expander.scale.sign(leader.coefficient):
            return sign * INFINITY
    require(expander.scale.is_fixed(constant), "there may be no limit")
    return constant
