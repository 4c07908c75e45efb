"""The series of a sum whose limits are fixed: term by term, or by the term at one end if that outgrows the others."""

from typing import TYPE_CHECKING

from symeht.expressions.arithmetic import MUL, factors_of
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import Expr
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.series.algebra import Series
from symeht.papers.proof_kernel.series.scale import Monomial, OpenSignError, Term
from symeht.papers.proof_kernel.terms import StuckError, put, ranged, require, term_at

if TYPE_CHECKING:
    from symeht.papers.proof_kernel.series.expansion import Expander

_NO_SERIES = "the terms of a sum have no common series"


def series_of_short_sum(expander: "Expander", total: Expr, lower: Expr, upper: Expr) -> Series:
    """The range is not empty. With finitely many terms, one constant serves all their remainders."""
    require(expander.scale.is_fixed(total), _NO_SERIES)
    index = expander.context.fresh_index(total)
    each = expander.within(expander.context.over(index, lower, upper))
    try:
        series = each.series(term_at(total, index))
    except OpenSignError as error:
        raise StuckError(_NO_SERIES) if index in error.gap.symbols else error from None
    require(not each.scale.bounded, _NO_SERIES)
    if series.size is None:
        return series
    if index not in series.size.at(expander.variable).symbols:
        return _term_by_term(expander, series, index, lower, upper)
    for end, step in ((lower, 1), (upper, -1)):
        others = expander.context.over(index, *((lower + 1, upper) if step > 0 else (lower, upper - 1)))
        if (rest := _largest_power(others, series.size, index, end + step)) is not None:
            return expander.plus(expander.series(term_at(total, end)), Series((), rest))
    raise StuckError(_NO_SERIES)


def _term_by_term(expander: "Expander", series: Series, index: Expr, lower: Expr, upper: Expr) -> Series:
    sizes = [*(term.monomial for term in series.terms), *([] if series.remainder is None else [series.remainder])]
    require(all(index not in size.at(expander.variable).symbols for size in sizes), _NO_SERIES)
    terms = []
    for monomial, weight in series.terms:
        steady = MUL(1, *(factor for factor in factors_of(weight) if index not in factor.symbols))
        terms.append(Term(monomial, steady * ranged(SUM, weight / steady, index, lower, upper)))
    return Series(tuple(terms), series.remainder)


def _largest_power(context: Context, size: Monomial, index: Expr, place: Expr) -> Monomial | None:
    """The monomial at that place, if none of its exponents is larger at any other."""
    at_place = [(level, put(power, {index: place})) for level, power in size.powers]
    gaps = [high - power for (_, high), (_, power) in zip(at_place, size.powers, strict=True)]
    return Monomial(tuple(at_place)) if not size.exponent and all(map(context.holds, gaps)) else None
