"""The (1+1) chain on a large table, enclosed rigorously without ever forming its matrix.

The expected numbers of visits v solve a linear system with a non-negative inverse. It is solved level by level in
floating point, which only proposes. The residual is then found in exact integers; if it is at most ε times the
right-hand side in every row, then v is right to within a factor 1 ± ε. If not, the residual is solved for in turn.

That needs a positive right-hand side in every row, which a given start does not have. Then the times from all states
are solved for instead, from the best level down.
"""

from typing import NamedTuple

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from symeht.errors import LimitError
from symeht.expressions.precision import working_precision
from symeht.runtimes.chains.moments import Moments
from symeht.runtimes.chains.table_sums import Floats, Indices, Mask, Neighbourhoods
from symeht.runtimes.chains.weights import Value
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import start_of
from symeht.runtimes.model.mutation import depends_on_distance
from symeht.runtimes.model.needs import ONE_PLUS_ONE
from symeht.runtimes.model.space import Genotype, most_others
from symeht.runtimes.model.table import Table

MAX_GENOTYPES = 200_000
MAX_DIGITS = 60
_MAX_HALF = 1500
_DENSE_LEVEL = 1500
_LIMB = 32

_LongIntegers = NDArray[np.object_]  # Python's own, of any length


class TrapChance(NamedTuple):
    trap: list[Genotype]
    probability: arb


class _Visits(NamedTuple):
    """Whole numbers that are `scale` times the solution, to within a factor in `error`."""

    values: _LongIntegers
    inflow: _LongIntegers  # times the denominator too
    scale: int
    error: arb


class TableChain:
    NEEDS = ONE_PLUS_ONE

    def __init__(self, table: Table, algorithm: Algorithm) -> None:
        self._space = space = table.space
        if (
            space.size > MAX_GENOTYPES
            or most_others(space) >= _MAX_HALF
            or depends_on_distance(algorithm.mutation, space)
        ):
            raise LimitError(
                f"exact times on a table are limited to {MAX_GENOTYPES:,} genotypes, and to operators that do not "
                "depend on the distance: use `bounds` or `simulate` instead"
            )
        self._near = near = Neighbourhoods(space, algorithm.mutation)
        self._tie = {"offspring": 2, "uniform": 1, "parents": 0}[algorithm.ties]  # in halves
        order = np.argsort(-table._ranks, kind="stable")
        self._levels: list[Indices] = np.split(order, np.flatnonzero(np.diff(table._ranks[order])) + 1)
        worse, equal = (
            sums[..., 0].astype(np.int64) for sums in near.grouped_sums(self._levels, np.ones((near.size, 1)))
        )
        better = near.neighbours - worse - equal
        self._denominator = 2 * near.denominator
        self._leaving = (2 * better + self._tie * equal).astype(object) @ near.weights
        self._leaving_chance: Floats = (self._leaving / self._denominator).astype(float)
        can_improve = np.asarray(better.any(axis=1))
        self.traps = [trap for level in self._levels[:-1] for trap in self._traps(level, can_improve[level])]
        self._moving = table._ranks > 0
        for trap in self.traps:
            self._moving[trap] = False
        self._start = start_of(table, algorithm)
        if self._start and self.traps:
            raise LimitError("from a given start, the chain on a table with traps is too large: use `simulate` instead")

    def _traps(self, level: Indices, improves: Mask) -> list[Indices]:
        """Moves within a level go both ways, so a trap is a connected part of it in which nobody can improve."""
        traps, unseen = [], np.ones(len(level), bool)
        for start in np.flatnonzero(~improves):
            if not unseen[start]:
                continue
            part, unseen[start] = [start], False
            frontier = np.array(part)
            while self._tie and len(frontier):
                others = np.flatnonzero(unseen)
                frontier = others[self._near.reached(level[frontier], level[others])]
                unseen[frontier] = False
                part.extend(frontier)
            if not improves[part].any():
                traps.append(np.sort(level[part]))
        return traps

    def _proposed(self, sources: Floats, levels: list[Indices]) -> Floats:
        """Worst level first gives visits. The law is symmetric, so best first gives what is to come from each state."""
        near, values, chances = self._near, np.zeros((self._near.size, 1)), self._near.chances.ravel()
        moving = [level[self._moving[level]] for level in levels]
        for states, sums in near.sweep([level for level in moving if len(level)], values):
            values[states, 0] = self._level(states, sources[states] + sums[..., 0] @ chances)
        return values[:, 0]

    def _level(self, states: Indices, sources: Floats) -> Floats:
        leaving, tie = self._leaving_chance[states], self._tie / 2
        if len(states) == 1 or not tie:
            return sources / leaving
        if len(states) <= _DENSE_LEVEL:
            matrix = np.diag(leaving) - tie * self._near.between(states, states)
            return np.asarray(np.linalg.solve(matrix, sources), np.float64)
        from scipy.sparse.linalg import LinearOperator, cg

        shape = len(states), len(states)
        system = LinearOperator(
            shape, lambda values: leaving * values - tie * self._near.spread(states, values), dtype=float
        )
        by_diagonal = LinearOperator(shape, lambda values: values / leaving, dtype=float)
        solution: Floats = cg(system, sources, rtol=1e-14, maxiter=2000, M=by_diagonal)[0]
        return solution

    def _inflow(self, values: _LongIntegers, levels: list[Indices]) -> _LongIntegers:
        """In exact integers, cut into limbs short enough for floating point to add."""
        count = int(abs(values).max()).bit_length() // _LIMB + 1
        limbs = [values >> _LIMB * limb & (2**_LIMB - 1 if limb < count - 1 else -1) for limb in range(count)]
        worse, equal = self._near.grouped_sums(levels, np.column_stack(limbs).astype(float))
        sums = (2 * worse + self._tie * equal).astype(np.int64)
        parts = [(sums[..., limb].astype(object) @ self._near.weights) << _LIMB * limb for limb in range(count)]
        return np.asarray(sum(parts))

    def _visits(self, sources: _Visits, bits: int) -> _Visits:
        moving, extra = self._moving, 2 ** (bits + 8)
        levels = self._levels[::-1] if self._start else self._levels
        goal = np.where(moving, sources.values, 0) * extra * self._denominator
        values, residual, previous = np.zeros(len(goal), object), goal, np.inf
        while True:
            with np.errstate(all="ignore"):
                step = self._proposed((residual / self._denominator).astype(float), levels)
            if not np.isfinite(step).all():
                break
            values = values + np.array(list(map(int, step.tolist())), object)
            inflow = self._inflow(values, levels)
            residual = np.where(moving, goal + inflow - self._leaving * values, 0)
            worst = max((abs(residual[moving]) * extra // goal[moving]).tolist(), default=0) + 1
            if worst <= 2**8:
                error = sources.error * arb(1, (arb(worst) / extra).upper())
                return _Visits(values, inflow, sources.scale * extra, error)
            if worst > previous / 4:
                break
            previous = worst
        raise LimitError("this table has a plateau that is too hard to leave for its time to be enclosed")

    def solve(self, digits: int, variance: bool) -> tuple[Moments, list[TrapChance]]:
        """The moments, and the traps with the probability of ending in each, the likeliest first."""
        if digits > MAX_DIGITS:
            raise LimitError(f"enclosures on a large table are limited to {MAX_DIGITS} digits")
        bits, size = int(3.33 * digits) + 3, self._near.size
        if variance:  # a difference, which loses digits
            bits += 8
        try:
            with working_precision(bits + 64):
                return self._solved(bits, size, variance)
        except np.linalg.LinAlgError:
            raise LimitError("this table has a plateau that is too hard to leave for its time to be enclosed") from None

    def _solved(self, bits: int, size: int, variance: bool) -> tuple[Moments, list[TrapChance]]:
        def ending(visits: _Visits, states: Indices) -> arb:
            return visits.error * int(visits.inflow[states].sum()) / (self._denominator * visits.scale * size)

        def total(visits: _Visits) -> arb:
            """E[T; hit] from the first solution or the second, and E[T(T+1)/2; hit] from the next."""
            if self._start:
                return visits.error * int(visits.values.reshape(self._space.radices)[self._start]) / visits.scale
            if self.traps:
                return ending(visits, targets)
            return visits.error * int(visits.values.sum()) / (visits.scale * size)

        targets = self._levels[-1]
        first = self._visits(_Visits(np.ones(size, object), np.zeros(size, object), 1, arb(1)), bits)
        hit: Value = ending(first, targets) + fmpq(len(targets), size) if self.traps else fmpq(1)
        timed = self._visits(first, bits) if self.traps else first
        mean = total(timed) / hit
        spread = 2 * total(self._visits(timed, bits)) / hit - mean - mean * mean if variance else None
        basins = [TrapChance(self._genotypes(trap), ending(first, trap) + fmpq(len(trap), size)) for trap in self.traps]
        return Moments(hit, mean, spread), sorted(basins, key=lambda basin: -float(basin.probability))

    def _genotypes(self, states: Indices) -> list[Genotype]:
        return list(map(tuple, np.column_stack(np.unravel_index(states, self._space.radices)).tolist()))

    def slowest_mean(self) -> float:
        """The mean time given a hit from the slowest state, in floating point, with a margin."""
        targets, best_first = np.zeros((self._near.size, 1)), self._levels[::-1]
        targets[best_first[0]] = 1
        chances = np.array([weight / self._near.denominator for weight in self._near.weights])
        hits = self._proposed(self._near.grouped_sums(best_first, targets)[0][..., 0] @ chances, best_first)
        return 1.01 * float((self._proposed(hits, best_first)[hits > 0] / hits[hits > 0]).max(initial=0))
