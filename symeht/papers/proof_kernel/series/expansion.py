"""The series of a term as one symbol grows."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import reduce
from math import factorial

from symeht.expressions.arithmetic import ADD, EXP, LN, MUL, POW, coefficient_and_rest, terms_of
from symeht.expressions.conditions import IF, SIGNS
from symeht.expressions.functions import BINOMIAL, FACTORIAL, FLOOR, INVERSE_FACTORIAL, MAX
from symeht.expressions.ranges import is_range
from symeht.expressions.tree import MINUS_ONE, ONE, Expr, node, symbol
from symeht.papers.proof_kernel.context import Context, context_of
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.derivatives import derivative
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.series import sums
from symeht.papers.proof_kernel.series.algebra import Series, SeriesAlgebra, single
from symeht.papers.proof_kernel.series.scale import SLOW_LEVEL, UNIT, Scale, Term, of_level
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, fact_of, put, require

SLOW = symbol("a slow function")  # some function that tends to infinity, as slowly as need be
_SOMETHING_BOUNDED = symbol("something bounded")  # in a function's record; no two uses are the same
_PLACE = symbol("the place")
_MAX_FACTORS = 12


class Expander(SeriesAlgebra):
    """It expands canonical terms. Between the integers, x! is Γ(x + 1), and binomials follow from that."""

    def __init__(
        self, context: Context, variable: Expr, depth: int, known_sums: Mapping[Expr, tuple[Expr, Expr]] | None = None
    ) -> None:
        """Each known sum has two terms between which it lies throughout the context."""
        super().__init__(Scale(context_of(context.facts)), depth)
        self.variable = variable
        self.known_sums = known_sums or {}
        self._leaves = {SLOW: single(ONE, of_level(SLOW_LEVEL)), _SOMETHING_BOUNDED: Series((), UNIT)}
        self._known: dict[Expr, Series] = {}
        self._signs: dict[Expr, Expr] = {}
        self.let_grow(variable)

    @property
    def context(self) -> Context:
        return self.scale.context

    def within(self, context: Context) -> "Expander":
        return Expander(context, self.variable, self.depth)

    def let_grow(self, variable: Expr) -> None:
        """Monomials have no variable of their own, so a term may be in another one, though not in two."""
        self._leaves[variable] = single(ONE, of_level(0))

    def is_fixed(self, term: Expr) -> bool:
        return term.symbols.isdisjoint(self._leaves) and self.scale.is_fixed(term)

    def series(self, term: Expr) -> Series:
        if term not in self._known:
            self._known[term] = self._series(term)
        return self._known[term]

    def holds(self, gap: Expr, sign: str) -> bool:
        """Whether `gap sign 0` from some point on. If not, it fails from some point on."""
        if self.is_fixed(gap) and is_defined(self.context, gap) and self.context.holds(gap, sign):
            return True
        return self.sign(self.series(gap)) in SIGNS[sign]

    def _series(self, term: Expr) -> Series:
        head, args = term.head, term.args
        if term.is_symbol:
            return self._leaves.get(term) or single(term)
        if term in self.known_sums:
            first, second = self.known_sums[term]
            return self.series(first if first is second else first + self._fraction() * (second - first))
        if self.is_fixed(term) and is_defined(self.context, term):
            return single(term)
        if head is ADD:
            return self._sum(term)
        if head is MUL:
            return reduce(self.times, map(self.series, args))
        if head is EXP:
            return self.exponential(self.series(args[0]))
        if head is LN:
            return self.logarithm(self.series(args[0]))
        if head is POW:
            return self._power(*args)
        if head is IF:
            return self.series(args[1] if self.holds(*fact_of(args[0])) else args[2])
        if head is MAX:
            return reduce(self._larger, map(self.series, args))
        if head is FLOOR:
            return self._floor(args[0])
        if head is BINOMIAL:
            return self._binomial(*args)
        if head is INVERSE_FACTORIAL:
            return self.series(1 / FACTORIAL(args[0])) if self.holds(args[0], ">=") else Series()
        return sums.series_of_range(self, term) if is_range(term) else self._special_function(term)

    def _sum(self, total: Expr) -> Series:
        found = self.plus(*map(self.series, total.args))
        has_cancelled = not found.terms and found.remainder is not None and _SOMETHING_BOUNDED not in total.symbols
        if has_cancelled and is_defined(self.context, total) and is_zero(self.context, total):
            return Series()
        return found

    def _power(self, base: Expr, exponent: Expr) -> Series:
        if self.is_fixed(exponent):
            self.series(exponent)  # which shows that it is defined
            return self.power(self.series(base), exponent)
        sign = self.sign(self.series(base))
        if sign == 0:
            require(self.holds(exponent, ">"), "a power may be undefined")
            return Series()
        size = self.exponential(self.times(self.series(exponent), self.logarithm(self.series(sign * base))))
        return size if sign > 0 else self.times(single(self._alternating(exponent)), size)

    def _alternating(self, exponent: Expr) -> Expr:
        """(−1)^exponent."""
        require(self.context.is_integer(exponent), "a power may be undefined")
        summands = terms_of(exponent) if all(map(self.context.is_integer, terms_of(exponent))) else [exponent]
        found = ONE
        for summand in summands:
            count, rest = coefficient_and_rest(summand)
            is_multiple = count.q == 1 and self.context.is_integer(rest)
            rest = rest if is_multiple else summand
            if (not is_multiple or count.p % 2) and not self.context.is_integer(rest / 2):
                found *= MINUS_ONE**rest if self.is_fixed(rest) else self._unknown_sign(rest)
        return found

    def _unknown_sign(self, exponent: Expr) -> Expr:
        if exponent not in self._signs:
            self._signs[exponent] = self.scale.new_bounded(lambda sign: [Fact(sign**2 - 1, "=")])
        return self._signs[exponent]

    def _larger(self, first: Series, second: Series) -> Series:
        excess = self.plus(first, self.times(single(MINUS_ONE), second))
        if not excess.terms:
            return self.plus(second, excess)
        leader, *others = excess.terms
        if self.scale.is_fixed(leader.coefficient) or self.context.strict_sign(leader.coefficient):
            return first if self.sign(excess) > 0 else second
        # max(x, 0) changes by no more than x does.
        rest = Series(tuple(others), excess.remainder).size
        return self.plus(second, Series((Term(leader.monomial, MAX(leader.coefficient, 0)),), rest))

    def _floor(self, inside: Expr) -> Series:
        series = self.series(inside)
        if self.context.is_integer(inside):
            return series
        growing, constant, small = self.parts(series)
        with suppress(StuckError):
            require(not constant.symbols and self._is_whole(growing, inside), "its fraction does not settle")
            whole = canonical(FLOOR(constant))
            is_just_below = self.scale.sign(constant - whole) == 0 and self.sign(small) < 0
            return self.collected([*growing, Term(UNIT, whole - 1 if is_just_below else whole)])
        return self.plus(series, single(-self._fraction()))

    def _fraction(self) -> Expr:
        return self.scale.new_bounded(lambda fraction: [Fact(fraction), Fact(1 - fraction)])

    def _is_whole(self, terms: list[Term], source: Expr) -> bool:
        """Whether these terms of the series of `source` add up to a whole number."""
        variables = source.symbols.intersection(self._leaves)
        return all(self.context.is_integer(term.at(variable)) for term in terms for variable in variables)

    def _binomial(self, top: Expr, bottom: Expr) -> Series:
        if bottom.is_integer and 0 <= bottom.value <= _MAX_FACTORS:
            return self.series(MUL(1, *((top - place) / (place + 1) for place in range(int(bottom.value.p)))))
        if self.holds(bottom, ">=") and self.holds(top - bottom, ">="):
            return self.series(FACTORIAL(top) / (FACTORIAL(bottom) * FACTORIAL(top - bottom)))
        are_whole = self.context.is_integer(top) and self.context.is_integer(bottom)
        require(are_whole and self.holds(top, ">="), "a binomial has no known series")
        return Series()

    def _special_function(self, term: Expr) -> Series:
        head = term.head
        if head.at_infinity is None or self.is_fixed(term):
            raise StuckError("a constant may be undefined" if self.is_fixed(term) else f"{head.name} has no series")
        (argument,) = term.args
        growing, constant, small = self.parts(self.series(argument))
        if growing:
            inside = self.trimmed(self.series(argument))
            is_large = inside.size is not None and self.scale.growth(inside.size) > 0 and self.sign(inside) > 0
            require(is_large, f"{head.name} has no series there")
            return self.series(canonical(head.at_infinity(argument, self.depth, _SOMETHING_BOUNDED)))
        return self.taylor(small, list(self._taylor_coefficients(node(head, _PLACE), constant)))

    def _taylor_coefficients(self, function: Expr, point: Expr) -> Iterable[Expr]:
        """A function that has a series at infinity is smooth inside its domain."""
        assert function.head.domain is not None
        for gap, sign in map(fact_of, function.head.domain(point)):
            require(sign != "whole" and self.context.holds(gap, ">"), f"{function.head.name} has no series there")
        with suppress(StuckError):  # the derivatives that are known are enough
            for order in range(self.depth + 1):
                yield put(function, {_PLACE: point}) / factorial(order)
                function = derivative(function, _PLACE)
