"""Sums over a table's genotypes weighted by the law of mutation, in |S|^1.5 steps rather than |S|².

That law depends only on how many positions of each alphabet two genotypes differ in, and those numbers add up over
the two halves of a genotype. So a sum can be kept up to date for one half and finished over the other.
"""

from collections.abc import Iterator, Sequence
from math import prod
from operator import add

import numpy as np
from numpy.typing import NDArray

from symeht.runtimes.chains.laws import ClassLaw, class_size
from symeht.runtimes.model.mutation import Mutation
from symeht.runtimes.model.space import Class, Space, by_alphabet

_PAIRWISE_LEVEL = 1200

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


class Neighbourhoods:
    """A pair of genotypes has a class in each half; a pair of classes is a `change`, with one weight."""

    def __init__(self, space: Space, mutation: Mutation) -> None:
        law = ClassLaw(by_alphabet(space), mutation)
        groups = law.space.groups
        self.size, self.denominator = space.size, int(law.denominator)
        cut = min(range(space.n + 1), key=lambda cut: max(prod(space.radices[:cut]), prod(space.radices[cut:])))
        halves = [_half(radices, law.space) for radices in (space.radices[:cut], space.radices[cut:])]
        (self.high, high_classes), (self.low, low_classes) = halves
        weights = {change: int(weight) for change, weight in law.changes().items() if any(change)}
        changes = [tuple(map(add, a, b)) for a in high_classes for b in low_classes]
        self.shape = len(high_classes), len(low_classes)
        # Changes with one weight can be added up before the long multiplication by it.
        distinct = sorted(set(weights.values()))
        self.weights = np.array(distinct, dtype=object)
        group_of = {weight: group for group, weight in enumerate(distinct)}
        self.grouping = np.zeros((len(changes), len(distinct)))
        for place, change in enumerate(changes):
            if change in weights:
                self.grouping[place, group_of[weights[change]]] = 1
        self._groups = np.column_stack([self.grouping, np.ones(len(changes))]).argmax(axis=1).reshape(self.shape)
        chances = np.array([weight / self.denominator for weight in distinct])
        self.chances = (self.grouping @ chances).reshape(self.shape)
        self.neighbours = np.zeros(len(distinct), np.int64)
        for change, weight in weights.items():
            self.neighbours[group_of[weight]] += class_size(groups, change)

    def between(self, rows: Indices, columns: Indices) -> Floats:
        """The probabilities of mutating from each of `rows` to each of `columns`, without staying put."""
        return self._pairwise(self.chances, rows, columns)

    def spread(self, states: Indices, values: Floats) -> Floats:
        """`between(states, states) @ values`, without that matrix."""
        return self._convolved(self.chances, states, values)[states]

    def reached(self, sources: Indices, targets: Indices) -> Mask:
        """For each target, whether one of the sources can mutate to it, however rarely."""
        possible = (self._groups < len(self.weights)).astype(float)
        if len(sources) * len(targets) <= 20 * self.size:
            return np.asarray(self._pairwise(possible, sources, targets).any(axis=0))
        return self._convolved(possible, sources, np.ones(len(sources)))[targets] > 0

    def _pairwise(self, by_change: Floats, rows: Indices, columns: Indices) -> Floats:
        (row_high, row_low), (high, low) = np.divmod(rows, len(self.low)), np.divmod(columns, len(self.low))
        return np.asarray(by_change[self.high[row_high[:, None], high], self.low[row_low[:, None], low]])

    def _convolved(self, by_change: Floats, states: Indices, values: Floats) -> Floats:
        grid = np.zeros((len(self.high), len(self.low)))
        grid.flat[states] = values
        parts = ((self.high == kind) @ grid @ row[self.low] for kind, row in enumerate(by_change) if row.any())
        return sum(parts, np.zeros_like(grid)).ravel()

    def sweep(self, levels: Sequence[Indices], values: Floats) -> Iterator[tuple[Indices, Floats]]:
        """Yield each level with, for each state, change and column, the sum of `values` over the earlier levels.

        A level's values are read only after it has been yielded. Sums of whole numbers below 2^53 are exact.
        """
        lows, columns = len(self.low), values.shape[1]
        partial = np.zeros((len(self.high), lows, self.shape[1] * columns))
        selectors = (self.high[:, None, :] == np.arange(self.shape[0])[:, None]).astype(float)
        spreaders = (self.low[:, :, None] == np.arange(self.shape[1])).astype(float).reshape(lows, -1, 1)
        by_high, by_low = list(partial.reshape(len(self.high), -1, columns)), list(partial.swapaxes(0, 1))
        for level in levels:
            places = [divmod(state, lows) for state in level.tolist()]
            yield (
                level,
                np.array([selectors[high] @ by_low[low] for high, low in places]).reshape(len(level), -1, columns),
            )
            for (high, low), value in zip(places, values[level, None], strict=True):
                by_high[high] += spreaders[low].dot(value)

    def grouped_sums(self, levels: Sequence[Indices], values: Floats) -> tuple[Floats, Floats]:
        """For each state, weight and column: the sums over earlier levels, and over the others of its own level."""
        earlier = np.zeros((self.size, len(self.weights), values.shape[1]))
        for level, sums in self.sweep(levels, values):
            earlier[level] = self.grouping.T @ sums
        own = np.zeros_like(earlier)
        for level in (level for level in levels if len(level) > 1):
            own[level] = self._within(level, values[level])
        return earlier, own

    def _within(self, level: Indices, values: Floats) -> Floats:
        high, low = np.divmod(level, len(self.low))
        if len(level) <= _PAIRWISE_LEVEL:
            groups = len(self.weights) + 1
            bins = (
                self._groups[self.high[high[:, None], high], self.low[low[:, None], low]]
                + groups * np.arange(len(level))[:, None]
            )
            sums = [np.bincount(bins.ravel(), np.tile(column, len(level)), groups * len(level)) for column in values.T]
            return np.array(sums, float).T.reshape(len(level), groups, -1)[:, :-1]
        grid = np.zeros((values.shape[1], len(self.high), len(self.low)))
        grid[:, high, low] = values.T
        total, grouping = (
            np.zeros((len(level), len(self.weights), values.shape[1])),
            self.grouping.reshape(*self.shape, -1),
        )
        for low_kind in range(self.shape[1]):
            half = grid @ (self.low == low_kind)
            for high_kind, group in np.argwhere(grouping[:, low_kind]):
                total[:, group] += ((self.high == high_kind) @ half)[:, high, low].T
        return total


def _half(radices: Sequence[int], sorted_space: Space) -> tuple[Indices, list[Class]]:
    """The class of each pair of half-genotypes, and each class's numbers of differing positions by alphabet."""
    alphabets = [group.values for group in sorted_space.groups]
    shape, codes = [group.positions + 1 for group in sorted_space.groups], np.zeros((1, 1), np.intp)
    for radix in radices:
        differs = (1 - np.eye(radix, dtype=np.intp)) * prod(shape[alphabets.index(radix) + 1 :])
        codes = (codes[:, None, :, None] + differs[None, :, None, :]).reshape(len(codes) * len(differs), -1)
    distinct, classes = np.unique(codes, return_inverse=True)
    return classes.reshape(codes.shape), list(map(tuple, np.column_stack(np.unravel_index(distinct, shape)).tolist()))
