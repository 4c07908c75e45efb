"""Arithmetic on series that are cut off after some terms, and carry the order of what was cut."""

from collections.abc import Iterable, Sequence
from math import factorial
from typing import NamedTuple

from symeht.deadline import check_time
from symeht.expressions.arithmetic import ADD, EXP, LN
from symeht.expressions.tree import ONE, ZERO, Expr
from symeht.papers.proof_kernel.series.scale import UNIT, Monomial, Scale, Term
from symeht.papers.proof_kernel.terms import StuckError, require

_MAX_MULTIPLIED = 8  # a higher whole power goes through the binomial series


class Series(NamedTuple):
    """The sum of the terms, plus O(remainder) if there is one. Each monomial grows faster than all after it."""

    terms: tuple[Term, ...] = ()
    remainder: Monomial | None = None

    @property
    def size(self) -> Monomial | None:
        """The series is O of this. None if it is 0."""
        return self.terms[0].monomial if self.terms else self.remainder


def single(coefficient: Expr, monomial: Monomial = UNIT) -> Series:
    return Series() if coefficient is ZERO else Series((Term(monomial, coefficient),))


class SeriesAlgebra:
    """Each result has at most `depth` terms."""

    def __init__(self, scale: Scale, depth: int) -> None:
        self.scale, self.depth = scale, depth

    def collected(self, terms: Iterable[Term], remainders: Iterable[Monomial | None] = ()) -> Series:
        check_time()
        scale = self.scale
        remainder = scale.largest(each for each in remainders if each is not None)
        visible = (term for term in terms if remainder is None or scale.compare(term.monomial, remainder) > 0)
        kept: list[Term] = []
        for monomial, coefficient in scale.merged(visible):
            if len(kept) == self.depth:
                return Series(tuple(kept), monomial)
            if (tidied := scale.tidied(coefficient)) is not ZERO:
                kept.append(Term(monomial, tidied))
        return Series(tuple(kept), remainder)

    def plus(self, *summands: Series) -> Series:
        terms = [term for series in summands for term in series.terms]
        return self.collected(terms, [series.remainder for series in summands])

    def times(self, first: Series, second: Series) -> Series:
        if first.size is None or second.size is None:
            return Series()
        product = self.scale.product
        terms = [
            Term(product(left.monomial, right.monomial), left.coefficient * right.coefficient)
            for left in first.terms
            for right in second.terms
        ]
        pairs = ((first.remainder, second.size), (second.remainder, first.size))
        return self.collected(terms, [product(cut, size) for cut, size in pairs if cut is not None])

    def trimmed(self, series: Series) -> Series:
        """So that it is 0, or starts with a coefficient whose sign is known and strict."""
        for place, term in enumerate(series.terms):
            if self.scale.sign(term.coefficient):
                return series._replace(terms=series.terms[place:])
        require(series.remainder is None, "all the terms that were worked out cancel")
        return Series()

    def sign(self, series: Series) -> int:
        """Which it has from some point on."""
        terms = self.trimmed(series).terms
        return self.scale.sign(terms[0].coefficient) if terms else 0

    def parts(self, series: Series) -> tuple[list[Term], Expr, Series]:
        """The terms that grow, the constant, and the rest, which tends to 0."""
        if series.remainder is not None and self.scale.growth(series.remainder) >= 0:
            series = Series((*series.terms, Term(series.remainder, self.scale.new_bounded())))
        by_growth: dict[int, list[Term]] = {1: [], 0: [], -1: []}
        for term in series.terms:
            by_growth[self.scale.growth(term.monomial)].append(term)
        constant = ADD(0, *(term.coefficient for term in by_growth[0]))
        return by_growth[1], constant, series._replace(terms=tuple(by_growth[-1]))

    def taylor(self, small: Series, coefficients: Sequence[Expr]) -> Series:
        """f(small), from the first Taylor coefficients of a function f that is smooth at 0."""
        if small.size is None:
            return single(coefficients[0])
        summands = [Series((), self.scale.power(small.size, ZERO + len(coefficients))), single(coefficients[0])]
        power = single(ONE)
        for coefficient in coefficients[1:]:
            power = self.times(power, small)
            summands.append(self.times(single(coefficient), power))
        return self.plus(*summands)

    def exponential(self, series: Series) -> Series:
        growing, constant, small = self.parts(series)
        monomial = UNIT
        for term in growing:
            monomial = self.scale.product(monomial, self.scale.exponential(term))
        near_one = self.taylor(small, [ONE / factorial(place) for place in range(self.depth)])
        return self.times(single(EXP(constant), monomial), near_one)

    def logarithm(self, series: Series) -> Series:
        require(self.sign(series) > 0, "the argument of a logarithm is not positive")
        leader, small = self._factored(series)
        coefficients = [ZERO, *((-1) ** (place + 1) * ONE / place for place in range(1, self.depth + 1))]
        growing = self.collected(self.scale.logarithm(leader.monomial))
        return self.plus(growing, single(LN(leader.coefficient)), self.taylor(small, coefficients))

    def power(self, base: Series, exponent: Expr) -> Series:
        """To a fixed exponent."""
        if exponent.is_integer and 0 <= exponent.value <= _MAX_MULTIPLIED:
            result = single(ONE)
            for _ in range(int(exponent.value.p)):
                result = self.times(result, base)
            return result
        sign = self.sign(base)
        if sign == 0 and self.scale.sign(exponent) > 0:
            return Series()
        if sign == 0 or (sign < 0 and not self.scale.context.is_integer(exponent)):
            raise StuckError("a power may be undefined")
        leader, small = self._factored(base)
        coefficients = [ONE]
        for place in range(1, self.depth):
            coefficients.append(coefficients[-1] * (exponent - place + 1) / place)
        first = single(leader.coefficient**exponent, self.scale.power(leader.monomial, exponent))
        return self.times(first, self.taylor(small, coefficients))

    def _factored(self, series: Series) -> tuple[Term, Series]:
        """A series that is not 0, as its leading term times (1 + a series that tends to 0)."""
        leader, *others = self.trimmed(series).terms
        inverse = single(1 / leader.coefficient, self.scale.quotient(UNIT, leader.monomial))
        return leader, self.times(inverse, Series(tuple(others), series.remainder))
