"""The scale on which growth is measured: monomials such as n·ln²n and exp(√n), and which of two grows faster.

Coefficients and exponents may hold two kinds of symbols. A *fixed* one does not change as the variable grows. A
*bounded* one may change, but stays in a compact set, as the error of a rounding does. A sign counts as known only if
it is strict throughout the context, or 0 throughout, so that all that follows from it is uniform on compact sets.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cmp_to_key
from typing import NamedTuple

from symeht.deadline import check_time
from symeht.expressions.arithmetic import ADD, EXP, LN, MUL
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, symbol
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.normal_form import NormalForm
from symeht.papers.proof_kernel.terms import Fact, StuckError, require

# This level stands for any function that tends to infinity more slowly than the logarithm of that depth.
SLOW_LEVEL = 40
_FENCE = SLOW_LEVEL // 2  # keeps the levels of real logarithms apart from those of that function


class OpenSignError(StuckError):
    """The way on depends on the sign of a term in the fixed symbols."""

    def __init__(self, gap: Expr) -> None:
        super().__init__("the answer depends on the constants")
        self.gap = gap


class Monomial(NamedTuple):
    """A product of powers of x, ln x, ln ln x, … (levels 0, 1, 2, …), times exp of a sum of growing terms."""

    powers: tuple[tuple[int, Expr], ...] = ()
    exponent: tuple["Term", ...] = ()

    def at(self, point: Expr) -> Expr:
        factors = [_iterated_logarithm(point, level) ** power for level, power in self.powers]
        return MUL(1, *factors, EXP(ADD(0, *(term.at(point) for term in self.exponent))))


class Term(NamedTuple):
    monomial: Monomial
    coefficient: Expr

    def at(self, point: Expr) -> Expr:
        return self.coefficient * self.monomial.at(point)


UNIT = Monomial()


def of_level(level: int, power: Expr = ONE) -> Monomial:
    require(level != _FENCE, "logarithms are nested too deeply")
    return Monomial(((level, power),))


def _iterated_logarithm(point: Expr, level: int) -> Expr:
    require(level < _FENCE, "an unnamed function has no formula")
    for _ in range(level):
        point = LN(point)
    return point


class Scale:
    """Arithmetic and comparison of monomials, in a context."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.bounded: set[Expr] = set()
        self._growths: dict[Monomial, int] = {}
        self._tidied: dict[Expr, Expr] = {}

    def new_bounded(self, facts_of: Callable[[Expr], Iterable[Fact]] = lambda _: ()) -> Expr:
        """A symbol for a quantity that stays in a compact set within which the facts hold."""
        quantity = symbol(f"bounded {len(self.bounded)}")
        require(quantity not in self.context.symbols, "a name is in use")
        self.bounded.add(quantity)
        self.context = self.context.given(*facts_of(quantity))
        return quantity

    def is_fixed(self, coefficient: Expr) -> bool:
        return self.bounded.isdisjoint(coefficient.symbols)

    def tidied(self, coefficient: Expr) -> Expr:
        """In a form in which what cancels is gone."""
        if not coefficient.args:
            return coefficient
        if coefficient not in self._tidied:
            self._tidied[coefficient] = coefficient
            with suppress(StuckError):
                normal = NormalForm(self.context, [coefficient])
                form = normal.factored(normal.ratios[0])
                self._tidied[coefficient] = min(form, coefficient, key=lambda each: each.size)
        return self._tidied[coefficient]

    def sign(self, coefficient: Expr) -> int:
        if coefficient.is_rational:
            return (coefficient.value > 0) - (coefficient.value < 0)
        if is_zero(self.context, coefficient):
            return 0
        if sign := self.context.strict_sign(coefficient):
            return sign
        if self.context.holds(coefficient, "="):
            return 0
        require(bool(coefficient.symbols) and self.is_fixed(coefficient), "the sign of a leading term is not known")
        raise OpenSignError(coefficient)

    def product(self, first: Monomial, second: Monomial) -> Monomial:
        if UNIT in (first, second):
            return second if first == UNIT else first
        powers, exponent = dict(first.powers), dict(first.exponent)
        for level, power in second.powers:
            powers[level] = self.tidied(powers.get(level, ZERO) + power)
        for monomial, coefficient in second.exponent:
            exponent[monomial] = self.tidied(exponent.get(monomial, ZERO) + coefficient)
        return Monomial(
            tuple((level, powers[level]) for level in sorted(powers) if powers[level] is not ZERO),
            tuple(Term(*pair) for pair in exponent.items() if pair[1] is not ZERO),
        )

    def power(self, base: Monomial, exponent: Expr) -> Monomial:
        return Monomial(
            tuple((level, self.tidied(power * exponent)) for level, power in base.powers),
            tuple(Term(monomial, self.tidied(coefficient * exponent)) for monomial, coefficient in base.exponent),
        )

    def quotient(self, top: Monomial, bottom: Monomial) -> Monomial:
        return self.product(top, self.power(bottom, MINUS_ONE))

    def logarithm(self, monomial: Monomial) -> list[Term]:
        return [*(Term(of_level(level + 1), power) for level, power in monomial.powers), *monomial.exponent]

    def exponential(self, term: Term) -> Monomial:
        """Of a term that grows."""
        match term.monomial:
            case Monomial(((level, power),), ()) if level > 0 and power is ONE:
                return of_level(level - 1, term.coefficient)
        return Monomial((), (term,))

    def growth(self, monomial: Monomial) -> int:
        """1 if it tends to infinity, −1 if to 0, and 0 if it is 1."""
        if monomial not in self._growths:
            check_time()
            if monomial.exponent:
                coefficients = [term.coefficient for term in self.merged(self.logarithm(monomial))]
            else:
                coefficients = [power for _, power in monomial.powers]
            self._growths[monomial] = next(filter(None, map(self.sign, coefficients)), 0)
        return self._growths[monomial]

    def compare(self, first: Monomial, second: Monomial) -> int:
        return 0 if first == second else self.growth(self.quotient(first, second))

    def largest(self, monomials: Iterable[Monomial]) -> Monomial | None:
        return max(monomials, key=cmp_to_key(self.compare), default=None)

    def merged(self, terms: Iterable[Term]) -> list[Term]:
        """The same sum, with the fastest term first and each monomial once."""
        weights: dict[Monomial, list[Expr]] = {}
        for monomial, coefficient in terms:
            weights.setdefault(monomial, []).append(coefficient)
        found: list[Term] = []
        for monomial in sorted(weights, key=cmp_to_key(self.compare), reverse=True):
            total = ADD(*weights[monomial])
            if found and self.compare(found[-1].monomial, monomial) == 0:
                total += found.pop().coefficient
            found.append(Term(monomial, total))
        return found
