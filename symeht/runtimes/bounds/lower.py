"""Lower bounds that need no experiment and hold for any fitness. proofs.py has their proofs."""

from functools import cached_property, reduce
from itertools import pairwise

import numpy as np
from flint import arb, arb_mat
from numpy.typing import NDArray

from symeht.runtimes.bounds.reach import Inapplicable, Matrix, Reach, any_of, power
from symeht.runtimes.chains.individuals import Classes
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.space import by_alphabet

_MAX_CLASSES = 1100
_MAX_TREE_GENERATIONS = 400
_TREE_WORK = 2e10  # multiplications
_FLOOR = 2.0**-500  # still negligible after doubling in every generation


def worst_drift(reach: Reach, algorithm: Algorithm) -> arb:
    distances = range(1, reach.farthest + 1)
    highest = reduce(arb.max, (reach.highest_drift_bound(d, algorithm.population) for d in distances))
    return over_drift(reach, algorithm, highest)


def over_drift(reach: Reach, algorithm: Algorithm, drift: arb) -> arb:
    """Lemma 1's E[d(ξ0)]/c."""
    return arb.pos_inf() if drift.is_zero() else sum(reach.initial_tail(algorithm)[1:], arb()) / drift.upper()


class Envelope:
    """The fastest monotone chain that the best distance so far can follow."""

    def __init__(self, reach: Reach, algorithm: Algorithm) -> None:
        self._cdfs = [
            [any_of(chance, algorithm.children) for chance in row] for row in reach.at_least[: reach.farthest + 1]
        ]
        self.start = [1 - tail for tail in reach.initial_tail(algorithm)[1:-1]]
        self._weights = [high - low for high, low in pairwise(reach.initial_tail(algorithm))]

    @cached_property
    def times(self) -> list[arb] | None:
        """The mean time from each distance, or None if the chain is stuck at one."""
        times = [arb()]
        for cdf in self._cdfs[1:]:
            if cdf[-1].is_zero():
                return None
            steps = (high - low for low, high in pairwise([arb(), *cdf]))
            times.append(sum(map(arb.__mul__, steps, times), arb(1)) / cdf[-1])
        return times

    def mean(self) -> arb:
        return arb.pos_inf() if self.times is None else sum(map(arb.__mul__, self._weights, self.times), arb())

    def remaining(self, cdf: list[arb]) -> arb:
        """The mean time from a start with P(distance ≤ j) = cdf[j]."""
        assert self.times is not None
        return sum(
            ((1 - below) * (high - low) for below, (low, high) in zip(cdf, pairwise(self.times), strict=True)), arb()
        )

    @cached_property
    def _step(self) -> arb_mat:
        # By parts: P(next ≤ j) = Σ_m P(distance ≤ m) (G(j | m) - G(j | m+1)) + G(j | farthest).
        top = len(self._cdfs) - 1
        rows = [[*cdf, *[arb(1)] * (top - len(cdf))] for cdf in self._cdfs] + [[arb()] * top]
        return arb_mat([[near - far for near, far in zip(*pair, strict=True)] for pair in pairwise(rows)])

    def advanced(self, cdf: list[arb]) -> list[arb]:
        return list((arb_mat([[*cdf, 1]]) * self._step).entries())


class Tree:
    """Without selection, the chance that a random genotype's descendants have come within each distance."""

    def __init__(self, reach: Reach) -> None:
        self._reach, self._classes = reach, Classes(by_alphabet(reach.space), reach.mutation, balls=True)

    @cached_property
    def arrivals(self) -> Matrix:
        """Row t, column j. Near distances only, if the space is large."""
        classes, reach = self._classes, self._reach
        if classes.count > _MAX_CLASSES:
            raise Inapplicable(f"it is limited to {_MAX_CLASSES:,} classes (d1, d2)")
        levels = max(1, min(reach.farthest, int(_TREE_WORK / _MAX_TREE_GENERATIONS / classes.count**2)))
        law = np.zeros((classes.count, classes.count))
        for kind in range(classes.count):
            for child, weight in classes.children(kind).items():
                law[kind, child] = (arb(weight) / classes.law.denominator).upper()
        start = np.array([classes.genotypes(kind) / reach.space.size for kind in range(classes.count)])
        arrived = (np.array(classes.distances)[:, None] <= np.arange(levels)).astype(float)
        law[law < _FLOOR] = 0  # subnormal products are slow; `_raised` makes up for them
        rows = []
        for _ in range(_MAX_TREE_GENERATIONS):
            chances = _raised(start @ arrived)
            rows.append([(reach.optima * arb(chance)).min(1) for chance in chances.tolist()])
            if chances[0] == 1:
                break
            arrived = _raised(arrived + (1 - arrived) * _raised(law @ arrived))
        return rows

    def survivals(self, size: int) -> list[arb]:
        return [power(1 - row[0], size) for row in self.arrivals]


def _raised(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """Upper bounds on probabilities that were computed as sums of at most `_MAX_CLASSES` non-negative products.

    In any order of summation such a sum is off by a share of less than 2^-42, apart from terms below `_FLOOR`.
    The recurrence is monotone, so upper bounds stay upper bounds. Arb's matrices would take 50 times as long.
    """
    return np.minimum(1, chances * (1 + 2.0**-41) + 2 * _MAX_CLASSES * _FLOOR)


def tree_bound(tree: Tree, algorithm: Algorithm) -> arb:
    return sum(tree.survivals(algorithm.population), arb())


def combined(tree: Tree, envelope: Envelope, algorithm: Algorithm) -> arb:
    if envelope.times is None:
        return arb.pos_inf()
    total, cdf = arb(), envelope.start
    for survival in tree.survivals(algorithm.population):
        total += survival.max(1 - cdf[0])
        cdf = envelope.advanced(cdf)
    return total + envelope.remaining(cdf)


def relay(tree: Tree, envelope: Envelope, algorithm: Algorithm) -> arb:
    if envelope.times is None:
        return arb.pos_inf()
    total, cdf = arb(), envelope.start
    for arrivals in tree.arrivals:
        ceilings = [any_of(chance, algorithm.population) for chance in arrivals]
        cdf = [*map(arb.min, cdf, ceilings), *cdf[len(ceilings) :]]
        total += 1 - cdf[0]
        cdf = envelope.advanced(cdf)
    return total + envelope.remaining(cdf)
