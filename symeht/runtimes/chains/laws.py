"""The law of a child's class, such as (d1, d2), as integer weights over one denominator."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice, product
from math import comb, lcm, prod
from operator import add, mul
from typing import cast

from flint import arb, arb_poly, fmpz, fmpz_poly

from symeht.errors import LimitError
from symeht.runtimes.chains.weights import Weight, whole
from symeht.runtimes.model.mutation import Mutation, strength
from symeht.runtimes.model.space import Class, Group, Space, neighbours_in

_MAX_SPLITS = 20_000
_Polynomial = fmpz_poly | arb_poly


def class_size(groups: Sequence[Group], wrong: Class) -> int:
    pairs = zip(groups, wrong, strict=True)
    return int(prod(comb(group.positions, count) * group.others**count for group, count in pairs))


def distance_counts(space: Space) -> list[int]:
    """C(d)."""
    factors = (fmpz_poly([1, group.others]) ** group.positions for group in space.groups)
    return list(map(int, reduce(mul, factors).coeffs()))


def every_class(groups: Sequence[Group]) -> Iterator[Class]:
    return product(*(range(group.positions + 1) for group in groups))


def _classes_within(groups: Sequence[Group], distance: int) -> Iterator[Class]:
    if not groups:
        yield ()
        return
    for first in range(min(groups[0].positions, distance) + 1):
        for rest in _classes_within(groups[1:], distance - first):
            yield first, *rest


class ClassLaw:
    """Given how many positions of each group mutate, the groups change independently. So each law is a short sum of
    products of a polynomial for each group, whose exponents count wrong positions.

    With `balls`, a law in which every weight is positive and long is enclosed at the working precision instead.
    """

    def __init__(self, space: Space, mutation: Mutation, balls: bool = False) -> None:
        self.space, self._groups, self._strength = space, space.groups, strength(mutation, space)
        self.in_balls = balls and isinstance(self._strength, Fraction) and self._strength < 1
        self._fair = mutation.name == "offspring-fair"
        self._part = lru_cache(maxsize=2**14)(self._positions)
        most = space.n if isinstance(self._strength, Fraction) else self._strength.most
        self._most_changed = tuple(min(most, group.positions) for group in self._groups)
        new_values = self._new_values((0,) * len(self._groups))
        if isinstance(self._strength, Fraction):
            self.denominator = fmpz(self._strength.denominator) ** space.n * new_values
            return
        self._subsets = lcm(
            *((chance / comb(space.n, q)).denominator for row in self._strength.rows for q, chance in row)
        )
        self.denominator = fmpz(neighbours_in(space) if self._fair else self._subsets * new_values)
        self._splits = list(islice(_classes_within(self._groups[1:], most), _MAX_SPLITS + space.n))
        if len(self._splits) >= _MAX_SPLITS + space.n:
            raise LimitError(f"a mutation falls on the groups in more ways than the limit of {_MAX_SPLITS:,}")

    def _new_values(self, decided: Class) -> int:
        """The ways to choose values for as many positions as can ever change, less those that are decided."""
        counts = zip(self._groups, self._most_changed, decided, strict=True)
        return int(prod(group.others ** (most - count) for group, most, count in counts))

    def classes(self, wrong: Class, distance: int | None = None) -> dict[Class, Weight]:
        """`distance` is what the operator sees, if that is not the class's own."""
        law: dict[Class, Weight] = {}
        for factors in self._products(wrong, sum(wrong) if distance is None else distance):
            terms: list[tuple[Class, Weight]] = [((count,), weight) for count, weight in _terms(factors[0])]
            for factor in map(_terms, factors[1:]):
                terms = [((*child, count), weight * own) for child, weight in terms for count, own in factor]
            for child, weight in terms:
                law[child] = law[child] + weight if child in law else weight
        return law

    def distances(self, wrong: Class) -> list[fmpz]:
        """The weight of each distance of the child. The law must not be in balls."""
        products = cast(list[list[fmpz_poly]], self._products(wrong, sum(wrong)))
        return sum((reduce(mul, factors) for factors in products), fmpz_poly()).coeffs()

    def changes(self, distance: int = 0) -> dict[Class, fmpz]:
        """The weight of any one genotype that differs from its parent in so many positions of each group."""
        by_class = self.classes((0,) * len(self._groups), distance)
        return {change: whole(weight) // class_size(self._groups, change) for change, weight in by_class.items()}

    def repairing(self, length: int, wrong: Class) -> Weight:
        """The weight of making `length` given positions right, of which so many of each group are wrong."""
        n, count = self.space.n, sum(wrong)
        if isinstance(self._strength, Fraction):
            top, bottom = self._strength.as_integer_ratio()
            hit, total = (arb(top), arb(bottom)) if self.in_balls else (fmpz(top), fmpz(bottom))
            weight: Weight = hit**count * (total - hit) ** (length - count) * total ** (n - length)
            return weight * self._new_values(wrong)
        if self._fair:
            return 1 if count == 1 else 0
        return sum(
            scale * comb(n - length, q - count) * self._new_values(wrong) for q, scale in self._counts(0) if q >= count
        )

    def _counts(self, distance: int) -> list[tuple[int, int]]:
        """Each number of positions, with the weight of one set of that many."""
        assert not isinstance(self._strength, Fraction)
        return [(q, int(chance * self._subsets / comb(self.space.n, q))) for q, chance in self._strength.at(distance)]

    def _products(self, wrong: Class, distance: int) -> list[list[_Polynomial]]:
        groups = [(group.positions, count, group.others) for group, count in zip(self._groups, wrong, strict=True)]
        if isinstance(self._strength, Fraction):
            return [[self._part(*group, 0) for group in groups]]
        counts, products = self._counts(distance), []
        for split in self._splits:  # of the mutations in the later groups
            of_first = [
                self._part(*groups[0], rest) * (scale if self._fair else scale * self._new_values((rest, *split)))
                for q, scale in counts
                if 0 <= (rest := q - sum(split)) <= self._groups[0].positions
            ]
            if of_first:
                later = (self._part(*group, count) for group, count in zip(groups[1:], split, strict=True))
                products.append([reduce(add, of_first), *later])
        return products

    def _positions(self, positions: int, wrong: int, others: int, count: int) -> _Polynomial:
        """Weights for `positions` positions of `others` + 1 values each, of which `count` mutate."""
        right = positions - wrong
        if isinstance(self._strength, Fraction):
            hit, total = self._strength.as_integer_ratio()
            repaired, spoilt = (hit, total * others - hit), (others * (total - hit), others * hit)
            if self.in_balls:
                return _enclosed_product(*repaired, wrong, *spoilt, right)
            return fmpz_poly(list(repaired)) ** wrong * fmpz_poly(list(spoilt)) ** right
        weights = fmpz_poly()
        for chosen in range(max(0, count - right), min(count, wrong) + 1):  # the wrong ones among those that mutate
            ways = comb(wrong, chosen) * comb(right, count - chosen) * others ** (count - chosen)
            weights += (fmpz_poly([1, others - 1]) ** chosen).left_shift(wrong + count - 2 * chosen) * ways
        return weights


def _terms(polynomial: _Polynomial) -> list[tuple[int, Weight]]:
    if isinstance(polynomial, arb_poly):
        return list(enumerate(polynomial.coeffs()))
    return [(degree, weight) for degree, weight in enumerate(polynomial.coeffs()) if weight]


def _enclosed_product(a: int, b: int, w: int, c: int, d: int, r: int) -> arb_poly:
    """(a + bz)^w (c + dz)^r for positive a, b, c, d. Multiplying is slow, as the terms differ so much in size.

    The coefficients obey a three-term recurrence, which subtracts nothing below `turn`, nor downwards above it.
    """

    def from_one_end(a: int, b: int, c: int, d: int, count: int) -> list[arb]:
        terms = [arb(), arb(a) ** w * arb(c) ** r]
        for k in range(count - 1):
            total = terms[-1] * (b * c * (w - k) + a * d * (r - k)) + terms[-2] * (b * d * (w + r - k + 1))
            terms.append(total / (a * c * (k + 1)))
        return terms[1 : count + 1]

    turn = (b * c * w + a * d * r) // (b * c + a * d) + 1
    return arb_poly(from_one_end(a, b, c, d, turn) + from_one_end(b, a, d, c, w + r + 1 - turn)[::-1])
