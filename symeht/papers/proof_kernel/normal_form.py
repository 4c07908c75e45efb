"""Normal forms: a term as a quotient of polynomials in atoms such as ln(n), exp(n·ln 2), n! and H(n).

Logarithms are expanded, powers of positive bases become exponentials, binomials become factorials, and atoms whose
arguments differ by a whole number are written through one another. Each rewriting is used only where the context
proves its condition.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from operator import add, mul

from flint import fmpq, fmpz

from symeht.expressions.arithmetic import ADD, EXP, LN, MUL, POW, coefficient_and_rest, terms_of
from symeht.expressions.functions import BINOMIAL, FACTORIAL, FLOOR, INFINITY, INVERSE_FACTORIAL
from symeht.expressions.ranges import PRODUCT, SUM, range_of
from symeht.expressions.tree import MINUS_ONE, ONE, Expr, node, number
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.ratios import MAX_EXPONENT, Ratio, RationalForm
from symeht.papers.proof_kernel.terms import require, term_at, with_limits

MAX_SHIFT = 12
_Pick = Callable[[int, int], int]


def _without_number(term: Expr) -> Expr:
    return ADD(0, *(piece for piece in terms_of(term) if not piece.is_rational))


def _simplicity(term: Expr) -> tuple[object, ...]:
    """An order of terms that adding a number does not change."""
    rest = _without_number(term)
    return len(rest.symbols), rest.size, rest.key


class NormalForm(RationalForm):
    """The terms must be defined throughout the context."""

    def __init__(self, context: Context, terms: Sequence[Expr]) -> None:
        self._context = context
        self._choices: dict[Hashable, int] = {}  # which member of each family of atoms stands for the others
        self._is_settled = False
        while not self._is_settled:
            self._is_settled = True
            super().__init__(terms)

    def _choose(self, family: Hashable, candidate: int, pick: _Pick) -> int:
        earlier = self._choices.get(family, candidate)
        self._choices[family] = pick(earlier, candidate)
        self._is_settled &= self._choices[family] == earlier
        return self._choices[family]

    def _shifted(self, family: Hashable, argument: Expr, pick: _Pick) -> tuple[Expr, int]:
        """The argument that stands for this one in its family, and how much larger this one is."""
        plain = self._plain(argument)
        first = terms_of(plain)[0]
        offset = int(first.value.floor()) if first.is_rational else 0
        neighbourhood = (offset + MAX_SHIFT) // (2 * MAX_SHIFT + 1)
        chosen = self._choose((family, plain - offset, neighbourhood), offset, pick)
        return plain - offset + chosen, offset - chosen

    def _function(self, term: Expr) -> Ratio:
        head, args = term.head, term.args
        if head is POW:
            return self._power(*args)
        if head is EXP:
            return self._exponential(self._ratio(args[0]))
        if head is LN:
            return self._logarithm(args[0])
        if head is BINOMIAL:
            return self._binomial(self._plain(args[0]), self._plain(args[1]))
        if head in (FACTORIAL, INVERSE_FACTORIAL):
            return self._factorial(args[0], inverse=head is INVERSE_FACTORIAL)
        if head is FLOOR:
            inside = self._plain(args[0])
            whole = ADD(0, *filter(self._context.is_integer, terms_of(inside)))
            return self._ratio(whole) + self._atom(FLOOR(inside - whole))
        if head in (SUM, PRODUCT):
            return self._peeled(term)
        if head.recurrence:
            least, more = self._shifted(head, args[0], min)
            value = head(least)
            if not more:
                return self._atom(value) if value.head is head else self._ratio(value)
            for place in range(more):
                value = head.recurrence(value, least + place)
            return self._ratio(value)
        return self._atom(term.with_args([self._plain(arg) for arg in args]) if head.derivatives else term)

    def _power(self, base: Expr, exponent: Expr) -> Ratio:
        context = self._context
        direction = context.strict_sign(base)
        if direction > 0:
            return self._exponential(self._ratio(exponent) * self._logarithm(base))
        plain = self._plain(base)
        if exponent.is_rational and not exponent.is_integer and abs(exponent.value.p) <= MAX_EXPONENT:
            return self._rational_power(base, plain, exponent.value)
        if base.head is MUL and context.is_integer(exponent) and context.holds(exponent):
            return reduce(mul, (self._ratio(factor**exponent) for factor in base.args))
        if base.head is POW and base.args[1].is_integer and context.is_integer(exponent):
            return self._ratio(base.args[0] ** (base.args[1] * exponent))
        pieces = [coefficient_and_rest(piece) for piece in terms_of(self._plain(exponent))]
        is_whole = all(count.q == 1 and abs(count) <= MAX_SHIFT and context.is_integer(rest) for count, rest in pieces)
        if is_whole and direction < 0:
            signs = [self._atom(MINUS_ONE**rest) for count, rest in pieces if count.p % 2]
            return reduce(mul, signs, self._ratio((-base) ** exponent))
        if is_whole and context.holds(base, "!="):
            units = [self._ratio(base) if rest is ONE else self._atom(plain**rest) for _, rest in pieces]
            return reduce(mul, (unit ** int(count.p) for unit, (count, _) in zip(units, pieces, strict=True)))
        least, more = self._shifted(("power", plain), exponent, min)
        return self._atom(plain**least) * self._ratio(base) ** more

    def _rational_power(self, base: Expr, plain: Expr, exponent: fmpq) -> Ratio:
        whole, share = self._ratio(base) ** int(exponent.floor()), exponent - exponent.floor()
        if share == 0:
            return whole
        degree = self._choose(("root", plain), int(share.q), math.lcm)
        if degree > MAX_SHIFT:
            return whole * self._atom(plain**share)
        return whole * self._atom(plain ** fmpq(1, degree)) ** int((share * degree).p)

    def _exponential(self, exponent: Ratio) -> Ratio:
        whole, rest = divmod(exponent.top, exponent.bottom)
        bottom = self.expression(exponent.bottom)
        pieces = [(self.monomial(powers), factor) for powers, factor in whole.terms()]
        pieces += [(self.monomial(powers) / bottom, factor) for powers, factor in rest.terms()]
        result = Ratio(1)
        for piece, factor in pieces:
            if factor.q > MAX_SHIFT or abs(factor) > MAX_EXPONENT:
                result *= self._atom(EXP(piece * abs(factor))) ** (1 if factor > 0 else -1)
            elif piece.head is LN:
                result *= self._rational_power(piece.args[0], piece.args[0], factor)
            else:
                degree = self._choose(("exp", piece), int(factor.q), math.lcm)
                result *= self._atom(EXP(piece / degree)) ** int((factor * degree).p)
        return result

    def _logarithm(self, inside: Expr) -> Ratio:
        constant, factors = self._ratio(inside).factors()
        require(constant != 0, "the logarithm of zero")
        total, unsigned = Ratio(0), ONE if constant > 0 else MINUS_ONE
        for polynomial, count in factors:
            factor = self.expression(polynomial)
            if sign := self._context.strict_sign(factor):
                total += Ratio(count) * self._atomic_logarithm(factor * sign)
                unsigned *= number(sign) ** int(count)
            else:
                unsigned *= factor ** int(count)
        for whole, side in ((abs(constant.p), 1), (constant.q, -1)):
            for prime, count in fmpz(whole).factor() if whole.bit_length() < 64 else [(whole, 1)]:
                total += Ratio(side * count) * self._atom(LN(int(prime)))
        return total if unsigned is ONE else total + self._atom(node(LN, unsigned))

    def _atomic_logarithm(self, factor: Expr) -> Ratio:
        if factor.head is EXP:
            return self._ratio(factor.args[0])
        if factor.head is POW and self._context.holds(factor.args[0], ">"):
            return self._ratio(factor.args[1]) * self._logarithm(factor.args[0])
        return self._atom(LN(factor))

    def _binomial(self, top: Expr, bottom: Expr) -> Ratio:
        is_natural = self._is_natural(top)
        size = top - bottom if is_natural and not bottom.is_integer else bottom
        if size.is_integer and size.value <= MAX_SHIFT:
            steps = [self._ratio((top - place) / (place + 1)) for place in range(int(size.value.p))]
            return reduce(mul, steps, Ratio(1 if size.value >= 0 else 0))
        if is_natural:
            return self._factorial(top, False) * self._factorial(bottom, True) * self._factorial(top - bottom, True)
        if self._context.holds(-bottom, ">"):
            return Ratio(0)
        # binomial(x, k) = (−1)^k·binomial(k − x − 1, k) for every x and k, so one of the two stands for both.
        mirrored = self._plain(bottom - top - 1)
        if self._is_natural(mirrored) or _simplicity(mirrored) < _simplicity(top):
            return self._ratio(MINUS_ONE**bottom) * self._binomial(mirrored, bottom)
        return self._real_binomial(top, bottom)

    def _is_natural(self, term: Expr) -> bool:
        return self._context.is_integer(term) and self._context.holds(term)

    def _real_binomial(self, top: Expr, bottom: Expr) -> Ratio:
        """k!·binomial(x, k) is the product from x down to x − k + 1. Neighbours share the factors common to all."""
        high, above = self._shifted(("highest factor", _without_number(bottom)), top, min)
        low, below = self._shifted(("lowest factor", _without_number(bottom)), top - bottom + 1, max)
        count = self._plain(high - low + 1)
        if not (above or below) or not self._context.holds(count):
            return self._atom(BINOMIAL(top, bottom))
        others = [high + 1 + step for step in range(above)] + [low - 1 - step for step in range(-below)]
        factors = [self._ratio(factor / (count + 1 + place)) for place, factor in enumerate(others)]
        common = BINOMIAL(high, count)
        return reduce(mul, factors, self._atom(common) if common.head is BINOMIAL else self._ratio(common))

    def _factorial(self, count: Expr, inverse: bool) -> Ratio:
        # 1/(m − 1)! = m/m! holds for every integer m, so the largest argument stands for its family.
        largest, offset = self._shifted("!", count, max)
        falling = reduce(mul, [self._ratio(largest - place) for place in range(-offset)], Ratio(1))
        if self._context.holds(largest):
            inverted = falling * self._atom(FACTORIAL(largest)) ** -1
            return inverted if inverse else inverted**-1
        return self._atom(INVERSE_FACTORIAL(largest)) * falling if inverse else self._atom(FACTORIAL(count))

    def _peeled(self, over_range: Expr) -> Ratio:
        """Sums or products of one term, whose limits differ by numbers, share the part that they have in common."""
        context, own, family = self._context, range_of(over_range), (over_range.head, *over_range.args[:2])
        if own.upper is INFINITY or not (context.is_integer(own.lower) and context.is_integer(own.upper)):
            return self._atom(over_range)
        lower, below = self._shifted(("lower", family), own.lower, max)
        upper, above = self._shifted(("upper", family), own.upper, min)
        if not context.holds(upper - lower + 1):
            return self._atom(over_range)
        places = [lower - 1 - step for step in range(-below)] + [upper + 1 + step for step in range(above)]
        terms = [self._ratio(term_at(over_range, place)) for place in places]
        return reduce(add if over_range.head is SUM else mul, terms, self._atom(with_limits(over_range, lower, upper)))
