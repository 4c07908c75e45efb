"""The law of a child's class (d1, d2), as integer weights over one denominator."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import Any

from flint import arb_poly, fmpz, fmpz_poly

from symeht.model.algorithm import Mutation, strength
from symeht.model.space import Space

Class = tuple[int, int]


class ClassLaw:
    """Given how many edges mutate, edges and operations change independently. So each law is a short sum of
    products of a polynomial for the edges and one for the operations, whose exponents count wrong positions.

    With `balls`, a law in which every weight is positive and long is enclosed at the working precision instead.
    """

    def __init__(self, space: Space, mutation: Mutation, balls: bool = False) -> None:
        self.space, self.strength = space, strength(mutation, space)
        self._fair = mutation.name == "offspring-fair"
        self._edges = lru_cache(maxsize=4096)(self._part_of_edges)
        self._operations = lru_cache(maxsize=4096)(self._part_of_operations)
        self._polynomial: Any = (
            arb_poly if balls and isinstance(self.strength, Fraction) and self.strength < 1 else fmpz_poly
        )
        n1, n2, L = space.n1, space.n2, space.L
        if isinstance(self.strength, Fraction):
            self.denominator = fmpz(self.strength.denominator) ** space.n * fmpz(L) ** n2
        elif self._fair:
            self.denominator = fmpz(n1 + L * n2)
        else:
            self.denominator = fmpz(comb(space.n, self.strength) * L ** min(self.strength, n2))

    def classes(self, d1: int, d2: int) -> dict[Class, fmpz]:
        law: dict[Class, Any] = Counter()
        for edges, operations in self._products(d1, d2):
            operation_terms = _terms(operations)
            for e1, edge_weight in _terms(edges):
                for e2, operation_weight in operation_terms:
                    law[e1, e2] += edge_weight * operation_weight
        return law

    def distances(self, d1: int, d2: int) -> Any:
        """The weight of each distance of the child, as a polynomial's coefficients."""
        return sum((edges * operations for edges, operations in self._products(d1, d2)), self._polynomial())

    def _products(self, d1: int, d2: int) -> list[tuple[Any, Any]]:
        if isinstance(self.strength, Fraction):
            return [(self._edges(d1, 0), self._operations(d2, 0))]
        q, space = self.strength, self.space
        return [
            (self._edges(d1, q - count), self._operations(d2, count))
            for count in range(max(0, q - space.n1), min(q, space.n2) + 1)
        ]

    def _part_of_edges(self, wrong: int, count: int) -> Any:
        return self._part(self.space.n1, wrong, 1, count)

    def _part_of_operations(self, wrong: int, count: int) -> Any:
        space = self.space
        part = self._part(space.n2, wrong, space.L, count)
        if isinstance(self.strength, Fraction) or self._fair:
            return part
        return part * space.L ** (min(self.strength, space.n2) - count)

    def _part(self, positions: int, wrong: int, others: int, count: int) -> Any:
        """Weights for `positions` positions of `others` + 1 values each, of which `count` mutate."""
        right, x = positions - wrong, fmpz_poly([0, 1])
        if isinstance(self.strength, Fraction):
            hit, total = self.strength.as_integer_ratio()
            spoilt = self._polynomial([total - hit, hit]) * others
            return self._polynomial([hit, total * others - hit]) ** wrong * spoilt**right
        return sum(
            (
                (1 + (others - 1) * x) ** chosen
                * (comb(wrong, chosen) * comb(right, count - chosen) * others ** (count - chosen))
                * x ** (wrong + count - 2 * chosen)
                for chosen in range(max(0, count - right), min(count, wrong) + 1)
            ),
            fmpz_poly(),
        )


def _terms(polynomial: Any) -> list[tuple[int, fmpz]]:
    return [(degree, weight) for degree, weight in enumerate(polynomial.coeffs()) if not weight == 0]  # noqa: SIM201
