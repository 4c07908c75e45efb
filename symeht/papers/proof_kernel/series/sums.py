"""The series of a sum, by Euler–Maclaurin summation: its term is matched by differences, one monomial at a time.

If f(k) = G(k) − G(k − 1) + O(R(k) − R(k − 1)), and that last difference has one sign in the end, then the sum of f
up to x is G(x) + C + O(R(x)) for some constant C.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from symeht.expressions.arithmetic import ADD, EXP, LN, MUL, base_and_exponent, factors_of, terms_of
from symeht.expressions.functions import CEIL, EULER, FLOOR, INFINITY, PI, ZETA
from symeht.expressions.ranges import PRODUCT, SUM, range_of
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, subtrees, symbol
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import settled
from symeht.papers.proof_kernel.normal_form import MAX_SHIFT, NormalForm
from symeht.papers.proof_kernel.ratios import Ratio
from symeht.papers.proof_kernel.series.algebra import Series, single
from symeht.papers.proof_kernel.series.scale import UNIT, Monomial, OpenSignError, Term, of_level
from symeht.papers.proof_kernel.series.short_sums import series_of_short_sum
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, put, ranged, require, term_at

if TYPE_CHECKING:
    from symeht.papers.proof_kernel.series.expansion import Expander

_INDEX = symbol("the index")
_NO_SERIES = "a sum has no closed form, and its term does not split into simple factors"


class _PartialSums(NamedTuple):
    """Up to x they are the terms at x, plus a constant, plus O(remainder at x)."""

    terms: list[Term]
    remainder: Monomial | None


def series_of_range(expander: "Expander", over_range: Expr) -> Series:
    require(over_range.head in (SUM, PRODUCT), "a maximum over a range has no known series")
    require(_INDEX not in over_range.symbols, "a double sum has no closed form")
    context, (_, _, lower, upper) = expander.context, range_of(over_range)
    lower = lower if context.is_integer(lower) else canonical(CEIL(lower))
    upper = upper if upper is INFINITY or context.is_integer(upper) else FLOOR(upper)
    if upper is not INFINITY and not expander.holds(upper - lower, ">="):
        return single(ZERO if over_range.head is SUM else ONE)
    if upper is not INFINITY and (shorter := settled(context, over_range)).head is not over_range.head:
        return expander.series(shorter)
    term = term_at(over_range, _INDEX)
    inner = context.over(_INDEX, lower, upper)
    require(is_defined(inner, term), "a term of a sum may be undefined")
    if over_range.head is PRODUCT:
        require(inner.holds(term, ">"), "a factor of a product may not be positive")
        return expander.exponential(expander.series(ranged(SUM, LN(term), _INDEX, lower, upper)))
    if upper is not INFINITY and expander.is_fixed(lower) and expander.is_fixed(upper):
        return series_of_short_sum(expander, over_range, lower, upper)
    for shifted, first, last in _reindexings(context, term, lower, upper):
        for pieces in _splittings(context.over(_INDEX, first, last), shifted):
            if all(expander.is_fixed(put(varying, {_INDEX: symbol("something fixed")})) for _, varying in pieces):
                products = [
                    expander.times(expander.series(steady), _sum_of(expander, varying, first, last))
                    for steady, varying in pieces
                ]
                return expander.plus(*products)
    raise StuckError(_NO_SERIES)


def _reindexings(context: Context, term: Expr, lower: Expr, upper: Expr) -> Iterator[tuple[Expr, Expr, Expr]]:
    yield term, lower, upper
    if upper is not INFINITY:
        yield put(term, {_INDEX: upper + 1 - _INDEX}), ONE, upper + 1 - lower
    for part in (each for each in subtrees(term) if each.head is ADD and _INDEX in each.args):
        if _INDEX not in (shift := part - _INDEX).symbols and context.is_integer(shift):
            yield put(term, {_INDEX: _INDEX - shift}), lower + shift, upper if upper is INFINITY else upper + shift
    yield put(term, {_INDEX: _INDEX + lower - 1}), ONE, upper if upper is INFINITY else upper + 1 - lower


def _splittings(inner: Context, term: Expr) -> Iterator[list[tuple[Expr, Expr]]]:
    """The term as a sum of products, each of a factor without the index and one with it."""
    yield [_by_index(term)]
    yield [_by_index(summand) for summand in terms_of(term)]
    pieces = None
    with suppress(StuckError):
        normal = NormalForm(inner, [term])
        above, below = normal.ratios[0].top, normal.factored(Ratio(normal.ratios[0].bottom))
        groups = normal.collected(above, [atom for atom in normal.atoms if _INDEX in atom.symbols])
        pieces = [_by_index(monomial * weight / below) for monomial, weight in groups.items()]
    if pieces is not None:
        yield pieces


def _by_index(product: Expr) -> tuple[Expr, Expr]:
    varying = [factor for factor in factors_of(product) if _INDEX in factor.symbols]
    return MUL(1, *(factor for factor in factors_of(product) if factor not in varying)), MUL(1, *varying)


def _sum_of(expander: "Expander", term: Expr, lower: Expr, upper: Expr) -> Series:
    """Of a term in the index and fixed symbols alone, over a range that is not empty."""
    if term is ONE and upper is not INFINITY:
        return expander.series(upper - lower + 1)
    scale = expander.scale
    expander.let_grow(_INDEX)
    scale.context = scale.context.given(Fact(_INDEX, "whole"))
    partial = _partial_sums(expander, term)
    size = partial.terms[0].monomial if partial.terms else partial.remainder
    converges = size is None or scale.growth(size) < 0
    require(converges or upper is not INFINITY, "a series may diverge")
    top = Series() if upper is INFINITY else _up_to(expander, partial, upper)
    if expander.is_fixed(lower):
        return expander.plus(top, single(_constant(expander, term, lower, converges)))
    return expander.plus(top, expander.times(single(MINUS_ONE), _up_to(expander, partial, lower - 1)))


def _up_to(expander: "Expander", partial: _PartialSums, last: Expr) -> Series:
    """Without the constant."""
    end = expander.trimmed(expander.series(last))
    require(expander.sign(end) > 0 and expander.scale.growth(end.size or UNIT) > 0, "a limit of a sum does not grow")
    main = expander.series(canonical(ADD(0, *(term.at(last) for term in partial.terms))))
    if partial.remainder is None:
        return main
    return expander.plus(main, Series((), expander.series(canonical(partial.remainder.at(last))).size))


def _partial_sums(expander: "Expander", term: Expr) -> _PartialSums:
    rest, found = expander.series(term), list[Term]()
    while rest.terms and len(found) < expander.depth and expander.scale.is_fixed(rest.terms[0].coefficient):
        leader, *others = rest.terms
        monomial, difference = _antidifference(expander, leader.monomial)
        weight = expander.scale.tidied(leader.coefficient / difference.terms[0].coefficient)
        found.append(Term(monomial, weight))
        overshoot = expander.times(single(-weight), difference._replace(terms=difference.terms[1:]))
        rest = expander.plus(rest._replace(terms=tuple(others)), overshoot)
    return _PartialSums(found, None if rest.size is None else _antidifference(expander, rest.size)[0])


def _antidifference(expander: "Expander", monomial: Monomial) -> tuple[Monomial, Series]:
    """A monomial whose difference starts with a multiple of this one, and that difference."""
    scale = expander.scale
    require(scale.is_fixed(monomial.at(_INDEX)), _NO_SERIES)
    guess = scale.product(monomial, _reach(expander, monomial))
    difference = expander.trimmed(_difference(expander, guess.at(_INDEX)))
    require(difference.size is not None and scale.compare(difference.size, monomial) == 0, _NO_SERIES)
    return guess, difference


def _difference(expander: "Expander", term: Expr) -> Series:
    return expander.series(canonical(term) - put(term, {_INDEX: _INDEX - 1}))


def _reach(expander: "Expander", monomial: Monomial) -> Monomial:
    """About how many of its terms matter in a sum of this monomial. It is only a guess."""
    scale = expander.scale
    if monomial.exponent:
        exponent = ADD(*(term.at(_INDEX) for term in monomial.exponent))
        rate = expander.trimmed(_difference(expander, exponent))
        if rate.size is not None and scale.growth(rate.size) < 0:
            return scale.quotient(UNIT, rate.size)
        if expander.sign(rate) > 0:
            return UNIT
        return expander.series(EXP(put(exponent, {_INDEX: _INDEX + 1}) - exponent)).size or UNIT  # the next term
    powers, reach, level = dict(monomial.powers), of_level(0), 0
    while scale.sign(powers.get(level, ZERO) + 1) == 0:
        level += 1
        reach = scale.product(reach, of_level(level))
    return reach


def _constant(expander: "Expander", term: Expr, lower: Expr, converges: bool) -> Expr:
    """The C of the partial sums from a fixed start. It is a new symbol unless it has a name."""
    ends = expander.known_sums.get(ranged(SUM, term, _INDEX, lower, INFINITY))
    if converges and ends and ends[0] is ends[1]:
        return ends[0]
    named = _named_constant(expander.context, term)
    if named is not None and lower.is_integer and 1 <= lower.value <= MAX_SHIFT:
        return named - ADD(0, *(put(term, {_INDEX: ZERO + place}) for place in range(1, int(lower.value.p))))
    is_positive = False
    with suppress(OpenSignError):
        is_positive = converges and expander.context.over(_INDEX, lower, INFINITY).holds(term)
        is_positive = is_positive and expander.holds(term, ">")
    return expander.scale.new_bounded(lambda constant: [Fact(constant, ">")] if is_positive else [])


def _named_constant(context: Context, term: Expr) -> Expr | None:
    """For the sum from 1."""
    if term is LN(_INDEX):
        return LN(2 * PI) / 2
    ratio, exponent = base_and_exponent(term * _INDEX)
    if ratio.is_rational and (exponent / _INDEX).is_integer and 0 < (ratio := ratio ** (exponent / _INDEX)).value < 1:
        return -LN(1 - ratio)
    base, exponent = base_and_exponent(term)
    if base is not _INDEX or _INDEX in exponent.symbols:
        return None
    if exponent is MINUS_ONE:
        return EULER
    is_fraction = exponent.is_rational and not exponent.is_integer  # ζ is then continued analytically
    return ZETA(-exponent) if is_fraction or context.holds(-exponent - 1, ">") else None
