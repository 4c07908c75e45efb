"""How far one child can get: the best and worst laws of its distance, as balls.

The fewer values a wrong position has, the easier it is to repair. So the splits of a distance that fill the smallest
alphabets first, and the largest first, are the extreme ones.
"""

from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import accumulate
from math import comb
from operator import ne

from flint import arb

from symeht.errors import LimitError
from symeht.runtimes.chains.laws import ClassLaw, distance_counts
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape, space_of, start_of
from symeht.runtimes.model.mutation import Mutation, depends_on_distance
from symeht.runtimes.model.space import Class, Group, by_alphabet
from symeht.runtimes.model.table import Table

PRECISION = 256
MAX_POSITIONS = 1024
_EVERY_GAMMA = 256

Matrix = list[list[arb]]


class Inapplicable(Exception):
    """A method's hypotheses fail, or it is past its limit. The message says which."""


class Reach:
    """Rows are the parent's distance and columns j the child's. Use it at `PRECISION` bits."""

    def __init__(self, landscape: Landscape, mutation: Mutation) -> None:
        self.landscape, self.space, self.mutation = landscape, space_of(landscape), mutation
        self.n = self.space.n
        if self.n > MAX_POSITIONS:
            raise LimitError(f"bounds are limited to n = {MAX_POSITIONS:,}")
        self._law = ClassLaw(by_alphabet(self.space), mutation, balls=True)
        self.counts = landscape._distance_counts() if isinstance(landscape, Table) else distance_counts(self.space)
        self.optima, self.farthest = self.counts[0], len(self.counts) - 1
        # Such an operator sees the nearest optimum, so its laws towards the others are not those of their distances.
        self.bounds_apply = self.optima == 1 or not depends_on_distance(mutation, self.space)
        self._extremes = [self._extreme_cdfs(d) for d in range(self.n + 1)]

    def _extreme_cdfs(self, d: int) -> list[list[arb]]:
        cdfs, groups = [], self._law.space.groups
        for split in {_filled(groups, d), _filled(groups[::-1], d)[::-1]}:
            weights = self._law.distances(split)
            cdf = [arb(total) / self._law.denominator for total in accumulate(weights)]
            cdfs.append(cdf + [arb(1)] * (self.n + 1 - len(cdf)))
        return cdfs

    @cached_property
    def least(self) -> Matrix:
        """The least P(d(child) ≤ j)."""
        return [list(map(arb.min, cdfs[0], cdfs[-1])) for cdfs in self._extremes]

    @cached_property
    def _one_optimum(self) -> tuple[Matrix, Matrix]:
        own = [list(map(arb.max, cdfs[0][:d], cdfs[-1][:d])) for d, cdfs in enumerate(self._extremes)]
        beyond = [own[-1]]
        for row in reversed(own[:-1]):
            beyond.append(list(map(arb.max, row, beyond[-1])))
        return own, beyond[::-1]

    @cached_property
    def at_least(self) -> Matrix:
        """For j < d, the greatest P(d(child) ≤ j) of a parent at distance d or more. Several optima add up."""
        rows = [[(self.optima * chance).min(1) for chance in row] for row in self._one_optimum[1]]
        return [*rows, [arb()] * self.n]

    @cached_property
    def at(self) -> Matrix:
        """The same for a parent at distance exactly d: it is that far from one optimum and no nearer to others."""
        return [
            [(chance + (self.optima - 1) * other).min(1) for chance, other in zip(own, beyond, strict=True)]
            for own, beyond in zip(*self._one_optimum, strict=True)
        ]

    def drift_bound(self, d: int, gamma: int, size: int) -> arb:
        """U(d, γ)."""
        total = arb()
        for own, farther in zip(self.at[d], self.at_least[d + 1], strict=False):
            first = any_of(own, gamma)
            total += first + (1 - first) * any_of(farther, size - gamma)
        return total

    def highest_drift_bound(self, d: int, size: int) -> arb:
        """The greatest U(d, γ), or for large populations a bound on it."""
        if size > _EVERY_GAMMA or all(
            own >= other for own, other in zip(self.at[d], self.at_least[d + 1], strict=False)
        ):
            return sum((any_of(chance, size) for chance in self.at_least[d]), arb())
        return reduce(arb.max, (self.drift_bound(d, gamma, size) for gamma in range(1, size + 1)))

    def start_distance(self, algorithm: Algorithm) -> int | None:
        """None if the start is random."""
        if not (start := start_of(self.landscape, algorithm)):
            return None
        optima = self.landscape.optima if isinstance(self.landscape, Table) else [(1,) * self.n]
        return min(sum(map(ne, start, optimum)) for optimum in optima)

    def initial_tail(self, algorithm: Algorithm) -> list[arb]:
        """P(d(ξ0) ≥ d) for d from 0 to one past the farthest."""
        if (start := self.start_distance(algorithm)) is not None:
            return [arb(int(d <= start)) for d in range(self.farthest + 2)]
        tails = list(accumulate(reversed(self.counts), initial=0))[::-1]
        return [all_within(arb(tail) / tails[0], tails[0], algorithm) for tail in tails]

    def initial_cells(self, algorithm: Algorithm, d: int) -> list[arb]:
        """P(ξ0 in χ_d^γ) for γ = 1..λ."""
        size, here, beyond, total = algorithm.population, self.counts[d], sum(self.counts[d + 1 :]), self.space.size
        if (start := self.start_distance(algorithm)) is not None:
            return [arb(int((d, gamma) == (start, size))) for gamma in range(1, size + 1)]
        if algorithm.init == "iid":
            ways = [
                comb(size, gamma) * arb(here) ** gamma * arb(beyond) ** (size - gamma) for gamma in range(1, size + 1)
            ]
            return [each / arb(total) ** size for each in ways]
        return [
            comb(size, gamma) * arb(here).rising(gamma) * arb(beyond).rising(size - gamma) / arb(total).rising(size)
            for gamma in range(1, size + 1)
        ]


def _filled(groups: Sequence[Group], distance: int) -> Class:
    """So many wrong positions, in the earliest groups."""
    before = accumulate((group.positions for group in groups), initial=0)
    return tuple(min(group.positions, max(0, distance - taken)) for group, taken in zip(groups, before, strict=False))


def any_of(chance: arb, trials: int) -> arb:
    """1 - (1 - chance)^trials, accurate for tiny chances and exactly 0 for 0."""
    if chance < 0.5:
        return -((-chance).log1p() * trials).expm1()
    return 1 - power(1 - chance, trials)


def power(base: arb, exponent: int) -> arb:
    """For a base known not to be negative, even if its ball reaches below 0."""
    return base**exponent if base > 0 or not exponent else arb().union(base.abs_upper() ** exponent)


def all_within(share: arb, genotypes: int, algorithm: Algorithm) -> arb:
    """The probability that the whole first population lies in a set with this share of the genotypes."""
    size = algorithm.population
    if algorithm.init == "iid":
        return power(share, size)
    return (share * genotypes).rising(size) / arb(genotypes).rising(size)
