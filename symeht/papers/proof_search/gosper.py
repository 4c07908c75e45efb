"""Gosper's algorithm, and Zeilberger's for a recurrence of first order. What they find is checked by its user."""

from collections.abc import Sequence
from functools import reduce
from operator import mul

from flint import fmpq_mpoly

from symeht.deadline import check_time
from symeht.papers.proof_kernel.ratios import Ratio

_MAX_DEGREE = 12
_MAX_DISTANCE = 12
_Vector = list[Ratio]


class Telescoper:
    """For terms t(k) with a rational `quotient` t(k + 1)/t(k), where k is the atom at a `place`."""

    def __init__(self, quotient: Ratio, place: int) -> None:
        self._quotient, self._place = quotient, place
        self._variables = quotient.top.context().gens()
        self._index = self._variables[place]

    def certificate(self) -> Ratio | None:
        """An R such that R·t is an antidifference of t."""
        found = self._solution(self._quotient, [self._index**0])
        return None if found is None else found[0]

    def recurrence(self, neighbour: Ratio) -> Ratio | None:
        """A c without k such that neighbour·t − c·t has an antidifference."""
        below = neighbour.bottom
        found = self._solution(self._quotient * Ratio(below, self._shifted(below, 1)), [below, neighbour.top])
        return None if found is None else Ratio(-1) * found[1][0]

    def _solution(self, quotient: Ratio, weights: Sequence[fmpq_mpoly]) -> tuple[Ratio, _Vector] | None:
        """R and numbers c, the last of them 1, such that R·t is an antidifference of t·Σ c·weight."""
        above, below, carried = self._normal_form(quotient)
        below, sides = self._shifted(below, -1), [carried * weight for weight in weights]
        degree = max(map(self._degree, sides)) + 2
        if degree > _MAX_DEGREE:
            return None
        # Gosper's equation: above·x(k + 1) − below·x(k) = carried·Σ c·weight, for a polynomial x.
        powers = [self._index**power for power in range(degree + 1)]
        columns = [below * power - above * self._shifted(power, 1) for power in powers]
        found = _dependence([self._coefficients(column) for column in (*columns, *sides)])
        if found is None:
            return None
        unknown = sum((Ratio(power) * factor for power, factor in zip(powers, found, strict=False)), Ratio(0))
        return unknown * Ratio(below, carried), found[len(powers) :]

    def _normal_form(self, quotient: Ratio) -> tuple[fmpq_mpoly, fmpq_mpoly, fmpq_mpoly]:
        """a, b and c with quotient = a(k)/b(k)·c(k + 1)/c(k), where no factor of a is one of b shifted upwards."""
        above, below, carried = quotient.top, quotient.bottom, self._index**0
        for distance in range(1, _MAX_DISTANCE + 1):
            check_time()
            common = above.gcd(self._shifted(below, distance))
            if self._degree(common) > 0:
                above, below = above / common, below / self._shifted(common, -distance)
                carried = reduce(mul, (self._shifted(common, -step) for step in range(1, distance + 1)), carried)
        return above, below, carried

    def _degree(self, polynomial: fmpq_mpoly) -> int:
        return int(polynomial.degrees()[self._place])

    def _shifted(self, polynomial: fmpq_mpoly, distance: int) -> fmpq_mpoly:
        moved, result = self._index + distance, self._index * 0
        for coefficient in reversed(self._coefficients(polynomial)):
            result = result * moved + coefficient.top
        return result

    def _coefficients(self, polynomial: fmpq_mpoly) -> _Vector:
        """From the constant one up."""
        found = []
        while not polynomial.is_zero():
            polynomial, rest = divmod(polynomial, self._index)
            found.append(Ratio(rest))
        return found


def _dependence(columns: Sequence[_Vector]) -> _Vector | None:
    """Weights, the last of them 1, with which the columns add up to 0. By Gaussian elimination."""
    height = max(map(len, columns))
    pivots: dict[int, _Vector] = {}
    for place, column in enumerate(columns):
        # Each column is followed by its weights, so that eliminating keeps track of them.
        vector = column + [Ratio(0)] * (height - len(column)) + [Ratio(int(at == place)) for at in range(len(columns))]
        for row in reversed(range(height)):
            check_time()
            if vector[row].top.is_zero():
                continue
            if row not in pivots:
                pivots[row] = vector
                break
            factor = Ratio(-1) * vector[row] * pivots[row][row] ** -1
            vector = [own + factor * other for own, other in zip(vector, pivots[row], strict=True)]
        else:
            if place == len(columns) - 1:
                return vector[height:]
    return None
