"""The chain for many generations, in floating point with a bound on the error.

Every number is a sum of products of probabilities. Nothing is subtracted, so the relative error is at most the number
of roundings that a term goes through times the unit roundoff, in any order of summation.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, islice
from typing import NamedTuple

import numpy as np
from flint import fmpz
from scipy.sparse import csr_array

from symeht.errors import LimitError
from symeht.runtimes.chains.chain import Chain
from symeht.runtimes.chains.evolution import exact_hit_chance
from symeht.runtimes.chains.table_sums import Floats
from symeht.runtimes.chains.weights import Weight, whole

ROUNDING = 2.0**-52  # twice the unit roundoff, which covers the errors' products too
_UNDERFLOW = 1e-290  # all that can be lost to it
_MOVES_A_SECOND = 3e8
_SECONDS_A_GENERATION = 2e-5
_MAX_CELLS = 2 * 10**7


class Stage(NamedTuple):
    generation: int
    masses: Floats  # by state, and perhaps by the least cost so far
    hit: float
    error: float  # relative, of both

    def range_of(self, value: float) -> tuple[float, float]:
        return max(0.0, value * (1 - self.error) - _UNDERFLOW), min(1.0, value * (1 + self.error) + _UNDERFLOW)


class Walk:
    def __init__(self, chain: Chain, is_elitist: bool) -> None:
        self._chain, self._is_elitist, size = chain, is_elitist, len(chain.states)
        chances = _chances([weight for row in chain.rows for weight in row.weights], chain.denominator)
        ends = np.cumsum([0, *(len(row.states) for row in chain.rows)])
        targets = np.array([state for row in chain.rows for state in row.states], np.int64)
        self._arrivals = csr_array(csr_array((chances, targets, ends), shape=(size, size)).T)
        self._hitting = _chances(chain.hit_weights, chain.denominator)
        self._start = np.zeros(size)
        self._start[chain.start.states] = _chances(chain.start.weights, chain.start_denominator)
        self._hit_at_once = _chances([chain.start_denominator - sum(chain.start.weights)], chain.start_denominator)[0]
        self._most_arrivals = int(np.diff(self._arrivals.indptr).max(initial=0))
        costs = [min(chain.members.costs[kind] for kind in state) for state in chain.states]
        self._levels, self._level_of = np.unique(np.array(costs, np.int64), return_inverse=True)

    def _seconds(self, generations: int, columns: int = 1) -> float:
        work = (self._chain.moves + 4 * len(self._start)) * columns
        return generations * (_SECONDS_A_GENERATION + work / _MOVES_A_SECOND)

    def _stages(self, by_record: bool = False) -> Iterator[Stage]:
        masses, hit, columns = self._start, float(self._hit_at_once), len(self._levels) if by_record else 1
        if by_record:
            is_own = np.arange(columns) == self._level_of[:, None]
            is_beaten = np.arange(columns) > self._level_of[:, None]
            masses = masses[:, None] * is_own
        for generation in count():
            roundings = generation * (self._most_arrivals + columns + 4) + masses.size + 8
            yield Stage(generation, masses, hit, roundings * ROUNDING)
            hit += float((self._hitting @ masses).sum())
            masses = self._arrivals @ masses
            if by_record:
                masses = masses * ~is_beaten + is_own * (masses * is_beaten).sum(axis=1, keepdims=True)

    def stages_at(self, generations: Sequence[int], seconds: float, by_record: bool = False) -> Iterator[Stage]:
        columns = len(self._levels) if by_record else 1
        if self._seconds(generations[-1], columns) > seconds or columns * len(self._start) > _MAX_CELLS:
            raise LimitError(
                f"following this chain for the whole budget is past the limit of {seconds:g} s: use `simulate` instead"
            )
        wanted = set(generations)
        stages = islice(self._stages(by_record), generations[-1] + 1)
        return (stage for stage in stages if stage.generation in wanted)

    def best_fitness(self, generations: Sequence[int], fitness: Floats, seconds: float) -> list[tuple[float, float]]:
        """The mean of the best so far, with a bound on its error. `fitness` is by cost.

        Without elitism the best member can be lost, so the least cost so far is followed beside the state.
        """
        own, means = fitness[self._levels], []
        for stage in self.stages_at(generations, seconds, by_record=not self._is_elitist):
            terms = stage.masses * (own[self._level_of] if self._is_elitist else own)
            size = np.abs(terms).sum() + abs(fitness[0]) * stage.hit
            means.append((float(terms.sum() + fitness[0] * stage.hit), float(stage.error * size)))
        return means

    def quantiles(self, levels: Sequence[Fraction], seconds: float) -> dict[Fraction, float | None]:
        """Of T, for ascending levels. One that the limits of time or precision leave open is None."""
        found: dict[Fraction, float | None] = {}
        is_lost, waiting, doubted = ~np.array(self._chain.can_hit, bool), list(levels), set[Fraction]()
        for stage in islice(self._stages(), int(seconds / self._seconds(1)) + 1):
            low, high = stage.range_of(stage.hit)
            while waiting and high >= waiting[0]:
                level = waiting[0]
                is_reached = low >= level or (None if level in doubted else self._reaches(level, stage.generation))
                if is_reached is False:
                    doubted.add(level)
                    break
                found[waiting.pop(0)] = stage.generation if is_reached else None
            lost = stage.range_of(float(stage.masses @ is_lost))[0]
            while waiting and lost > 1 - waiting[-1]:
                found[waiting.pop()] = math.inf
            if not waiting:
                break
        return {level: found.get(level) for level in levels}

    def _reaches(self, level: Fraction, generation: int) -> bool | None:
        """In exact arithmetic, which can see equality."""
        chance = exact_hit_chance(self._chain, generation)
        return None if chance is None else bool(chance * level.denominator >= level.numerator)


def _chances(weights: Sequence[Weight], denominator: fmpz) -> Floats:
    """Python divides integers of any length with one rounding."""
    bottom = int(denominator)
    return np.array([int(whole(weight)) / bottom for weight in weights], float)
