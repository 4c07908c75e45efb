"""Solving x = r + Q x block by block, where x counts a reward r in every generation before the hit.

States that cannot hit get x = 0. A solution is a vector that the same solver can take as the next reward.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from functools import reduce
from operator import mul
from typing import Generic, NamedTuple, Protocol, TypeVar, cast

from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz, fmpz_mat, fmpz_poly

from symeht.runtimes.chains.chain import Chain, SparseRow
from symeht.runtimes.chains.weights import Value, Weight, whole

_Vector = TypeVar("_Vector")
_Ring = TypeVar("_Ring", fmpz, fmpz_poly)
_Entry = TypeVar("_Entry", fmpz, fmpz_poly, Weight)


class Solver(Protocol[_Vector]):
    def reward(self, weights: Sequence[Weight], denominator: int | fmpz = 1) -> _Vector: ...

    def solve(self, reward: _Vector) -> _Vector: ...

    def initial_mean(self, vector: _Vector) -> Value: ...


def _live_system(
    chain: Chain, rows: Sequence[SparseRow[_Entry]], block: range, zero: _Entry
) -> tuple[list[int], list[list[_Entry]]]:
    """The block's states that can hit, and the matrix I - Q on them, times the denominator."""
    live = [state for state in block if chain.can_hit[state]]
    places = {state: place for place, state in enumerate(live)}
    matrix = [[zero] * len(live) for _ in live]
    for place, state in enumerate(live):
        row = rows[state]
        first = bisect_left(row.states, block.start)
        for other, weight in zip(row.states[first:], row.weights[first:], strict=True):
            if other in places:
                matrix[place][places[other]] = -weight
        matrix[place][place] += chain.denominator
    return live, matrix


class RationalVector(NamedTuple, Generic[_Ring]):
    """State i has the value numerators[i] / (scale · Π factors[0..block of i])."""

    numerators: list[_Ring]
    factors: list[_Ring]
    scale: _Ring


class FractionFreeSolver(ABC, Generic[_Ring]):
    """Numerators over one growing denominator: no gcd of two large numbers until the very end."""

    def __init__(self, chain: Chain, rows: Sequence[SparseRow[_Ring]], ring: type[_Ring]) -> None:
        """`rows` are those of the chain, with weights in the ring."""
        self._chain = chain
        self._rows: Sequence[SparseRow[_Ring]] = rows
        self._ring: type[_Ring] = ring
        self._block_of = [place for place, block in enumerate(chain.blocks) for _ in block]

    @abstractmethod
    def _solve_block(self, matrix: list[list[_Ring]], sources: list[_Ring]) -> tuple[list[_Ring], _Ring]:
        """Numerators and their denominator."""

    def reward(self, weights: Sequence[Weight], denominator: int | fmpz = 1) -> RationalVector[_Ring]:
        """The weights must not be balls."""
        numerators = [self._ring(whole(weight)) for weight in weights]
        return RationalVector(numerators, [], self._ring(denominator))

    def solve(self, reward: RationalVector[_Ring]) -> RationalVector[_Ring]:
        chain, reward = self._chain, self._flattened(reward)
        zero, one = self._ring(0), self._ring(1)
        solution = RationalVector([zero] * len(chain.states), [], reward.scale)
        unit = self._ring(chain.denominator)
        for block in chain.blocks:
            live, matrix = _live_system(chain, self._rows, block, zero)
            if not live:
                solution.factors.append(one)
                continue
            ratios: dict[tuple[int, int], _Ring] = {}
            sources = [
                unit * reward.numerators[state] + self._dot(self._rows[state], solution, ratios) for state in live
            ]
            numerators, factor = self._solve_block(matrix, sources)
            common = reduce(lambda left, right: left if left == one else left.gcd(right), numerators, factor)
            for state, numerator in zip(live, numerators, strict=True):
                solution.numerators[state] = numerator if common == one else numerator // common
            solution.factors.append(factor // common)
            unit *= solution.factors[-1]
        return solution

    def initial_ratio(self, vector: RationalVector[_Ring]) -> tuple[_Ring, _Ring]:
        denominator = self._product(vector.factors) * vector.scale * self._chain.start_denominator
        return self._dot(self._chain.start, vector, {}), denominator

    def _dot(
        self, row: SparseRow[_Ring | fmpz], vector: RationalVector[_Ring], ratios: dict[tuple[int, int], _Ring]
    ) -> _Ring:
        """The row times the blocks solved so far, over their shared denominator, by Horner's rule."""
        total, current, solved = self._ring(0), 0, len(vector.factors)

        def raised(value: _Ring, block: int) -> _Ring:
            if not value or block == current:
                return value
            if (current, block) not in ratios:
                ratios[current, block] = self._product(vector.factors[current + 1 : block + 1])
            return value * ratios[current, block]

        for state, weight in zip(row.states, row.weights, strict=True):
            block = self._block_of[state]
            if block >= solved:
                break
            if block != current:
                total, current = raised(total, block), block
            total += weight * vector.numerators[state]
        return raised(total, solved - 1)

    def _flattened(self, vector: RationalVector[_Ring]) -> RationalVector[_Ring]:
        numerators, later = list(vector.numerators), self._ring(1)
        for block, factor in reversed(list(zip(self._chain.blocks, vector.factors, strict=False))):
            for state in block:
                numerators[state] *= later
            later *= factor
        return RationalVector(numerators, [], vector.scale * later)

    def _product(self, factors: list[_Ring]) -> _Ring:
        """By halves, so that what is multiplied is of equal length."""
        if len(factors) < 4:
            return reduce(mul, factors, self._ring(1))
        half = len(factors) // 2
        return self._product(factors[:half]) * self._product(factors[half:])


class RationalSolver(FractionFreeSolver[fmpz]):
    """For a chain whose weights are whole numbers."""

    def __init__(self, chain: Chain) -> None:
        super().__init__(chain, cast(list[SparseRow[fmpz]], chain.rows), fmpz)

    def _solve_block(self, matrix: list[list[fmpz]], sources: list[fmpz]) -> tuple[list[fmpz], fmpz]:
        if len(self._chain.blocks) == 1:
            solved = fmpz_mat(matrix).solve(fmpz_mat([[source] for source in sources]))
            solution, factor = cast(fmpq_mat, solved).numer_denom()
            return solution.entries(), factor
        # The sources are far longer than the matrix's entries, so they are kept out of the elimination.
        inverse, factor = fmpq_mat(fmpz_mat(matrix)).inv().numer_denom()
        return (inverse * fmpz_mat([[source] for source in sources])).entries(), factor

    def initial_mean(self, vector: RationalVector[fmpz]) -> fmpq:
        return fmpq(*self.initial_ratio(vector))


class BallSolver:
    """The same in Arb's balls, at the working precision. Too little of it gives balls that are not finite."""

    def __init__(self, chain: Chain) -> None:
        self._chain = chain

    def reward(self, weights: Sequence[Weight], denominator: int | fmpz = 1) -> list[arb]:
        return [arb(weight) / denominator for weight in weights]

    def solve(self, reward: list[arb]) -> list[arb]:
        chain = self._chain
        solution = [arb()] * len(chain.states)
        for block in chain.blocks:
            live, matrix = _live_system(chain, chain.rows, block, 0)
            if live:
                sources = [[reward[state] * chain.denominator + chain.rows[state].times(solution)] for state in live]
                values = arb_mat(matrix).solve(arb_mat(sources), nonstop=True)
                for state, value in zip(live, values.entries(), strict=True):
                    solution[state] = value
        return solution

    def initial_mean(self, vector: list[arb]) -> arb:
        return arb(self._chain.start.times(vector)) / self._chain.start_denominator
