"""What the chain needs to know about one member of a population.

A member is a class, such as (d1, d2), if distance decides fitness, a number of leading ones where that is enough, and a
genotype otherwise. Kinds of member are numbered by ascending cost, so a sorted tuple of them is a population in
the order of fitness.
"""

from abc import ABC, abstractmethod
from collections import Counter
from functools import cached_property, lru_cache
from itertools import accumulate, chain, combinations, pairwise, product
from math import comb, prod

import numpy as np
from numpy.typing import NDArray

from symeht.errors import LimitError
from symeht.runtimes.chains.laws import ClassLaw, class_size, distance_counts, every_class
from symeht.runtimes.chains.weights import Weight
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape, costs_by_distance, space_of
from symeht.runtimes.model.mutation import Mutation, depends_on_distance, most_mutated
from symeht.runtimes.model.needs import ELITISM, ONE_PARENT, UNIFORM_START, meets
from symeht.runtimes.model.space import Genotype, by_alphabet, class_of, classes_in
from symeht.runtimes.model.table import Table

Label = tuple[int, ...]


class Individuals(ABC):
    """Nothing large is built until it is used, so that the cost can be estimated first."""

    count: int
    branching: int  # at most this many kinds of child

    def __init__(self, landscape: Landscape, mutation: Mutation, balls: bool = False) -> None:
        self.landscape, self.space, self.mutation, self._balls = landscape, space_of(landscape), mutation, balls

    @cached_property
    def law(self) -> ClassLaw:
        return ClassLaw(self.space, self.mutation, self._balls)

    @property
    @abstractmethod
    def labels(self) -> list[Label]: ...

    @property
    @abstractmethod
    def costs(self) -> list[int]:
        """0 for a target."""

    @property
    @abstractmethod
    def distances(self) -> list[int]: ...

    @abstractmethod
    def genotypes(self, kind: int) -> int:
        """How many genotypes are of this kind."""

    @abstractmethod
    def children(self, kind: int) -> dict[int, Weight]:
        """Weights over the law's denominator."""

    def kind_of(self, genotype: Genotype) -> int:
        return self._kinds[genotype]

    def labels_of(self, kinds: tuple[int, ...]) -> tuple[Label, ...]:
        return tuple(self.labels[kind] for kind in kinds)

    @property
    def widest_level(self) -> int:
        return max(Counter(self.costs).values())

    @cached_property
    def _kinds(self) -> dict[Label, int]:
        return {label: kind for kind, label in enumerate(self.labels)}


def individuals(
    landscape: Landscape, algorithm: Algorithm, balls: bool = False, distances: bool = False
) -> Individuals:
    """The coarsest kinds that are enough. With `distances`, each kind has one distance."""
    mutation = algorithm.mutation
    if costs_by_distance(landscape):
        return Classes(landscape, mutation, balls)
    needs_distances = distances or depends_on_distance(mutation, space_of(landscape))
    if needs_distances or isinstance(landscape, Table) or not meets(algorithm, *Prefixes.NEEDS):
        return Genotypes(landscape, mutation)
    return Prefixes(landscape, mutation, balls)


class Classes(Individuals):
    """If a mixed space has several groups of one alphabet, a class has one count for each alphabet, smallest first."""

    def __init__(self, landscape: Landscape, mutation: Mutation, balls: bool = False) -> None:
        super().__init__(landscape, mutation, balls)
        self._is_sorted = len(by_alphabet(self.space).groups) < len(self.space.groups)
        if self._is_sorted:
            self.space = by_alphabet(self.space)
        space, reach = self.space, most_mutated(mutation, self.space)
        self.count = classes_in(space)
        groups = sum(bool(group.positions) for group in space.groups)
        lattice_points = sum(2**moved * comb(groups, moved) * comb(reach, moved) for moved in range(groups + 1))
        self.branching = min(self.count, lattice_points)
        self._cost_of = costs_by_distance(landscape) or []

    @cached_property
    def labels(self) -> list[Label]:
        return sorted(every_class(self.space.groups), key=lambda label: self._cost_of[sum(label)])

    @cached_property
    def costs(self) -> list[int]:
        return [self._cost_of[distance] for distance in self.distances]

    @cached_property
    def distances(self) -> list[int]:
        return [sum(label) for label in self.labels]

    def genotypes(self, kind: int) -> int:
        return class_size(self.space.groups, self.labels[kind])

    def kind_of(self, genotype: Genotype) -> int:
        if self._is_sorted:
            genotype = tuple(value for _, value in sorted(zip(space_of(self.landscape).radices, genotype, strict=True)))
        return self._kinds[class_of(self.space, genotype)]

    def children(self, kind: int) -> dict[int, Weight]:
        return {self._kinds[child]: weight for child, weight in self.law.classes(self.labels[kind]).items()}


class Prefixes(Individuals):
    """On LeadingOnes with one parent, what follows the first wrong position stays uniformly random.

    Siblings share it, so they are not independent: `LeadingGeneration` takes the place of `children`.
    """

    NEEDS = (ELITISM, ONE_PARENT, UNIFORM_START)

    def __init__(self, landscape: Landscape, mutation: Mutation, balls: bool = False) -> None:
        super().__init__(landscape, mutation, balls)
        self.count = self.branching = self.space.n + 1

    @property
    def labels(self) -> list[Label]:
        return [(self.space.n - cost,) for cost in self.costs]

    @cached_property
    def costs(self) -> list[int]:
        return list(range(self.count))

    @property
    def distances(self) -> list[int]:
        raise TypeError("a number of leading ones has no one distance")

    def genotypes(self, kind: int) -> int:
        radices = self.space.radices[self.space.n - kind :]
        return prod(radices) - prod(radices[1:]) if kind else 1

    def children(self, kind: int) -> dict[int, Weight]:
        raise TypeError("siblings are not independent given their parent's leading ones")


class Genotypes(Individuals):
    def __init__(self, landscape: Landscape, mutation: Mutation) -> None:
        super().__init__(landscape, mutation)
        space, reach = self.space, most_mutated(mutation, self.space)
        if space.n > 64:
            raise LimitError("the exact chain would need every genotype: use `bounds` or `simulate` instead")
        self.count = space.size
        self.branching = sum(distance_counts(space)[: reach + 1])
        self._changes = lru_cache(maxsize=None)(lambda distance: self.law.changes(distance))

    @cached_property
    def _table(self) -> Table:
        if isinstance(self.landscape, Table):
            return self.landscape
        return Table.from_function(self.space, lambda genotypes: (genotypes == 1).cumprod(axis=1).sum(axis=1))

    @cached_property
    def _order(self) -> NDArray[np.intp]:
        return np.argsort(self._table._ranks, kind="stable")

    @cached_property
    def labels(self) -> list[Label]:
        return list(map(tuple, np.column_stack(np.unravel_index(self._order, self.space.radices)).tolist()))

    @cached_property
    def costs(self) -> list[int]:
        return list(self._table._ranks[self._order].tolist())

    @cached_property
    def distances(self) -> list[int]:
        return list(self._table._distances[self._order].tolist())

    def genotypes(self, kind: int) -> int:
        return 1

    def children(self, kind: int) -> dict[int, Weight]:
        parent, space = self.labels[kind], self.space
        law: dict[int, Weight] = {}
        others = [_other_values(own, radix) for own, radix in zip(parent, space.radices, strict=True)]
        ends = accumulate((group.positions for group in space.groups), initial=0)
        groups = [range(first, end) for first, end in pairwise(ends)]
        for change, weight in self._changes(self.distances[kind]).items():
            for mutated in product(*map(combinations, groups, change)):
                choices = [[own] for own in parent]
                for position in chain(*mutated):
                    choices[position] = others[position]
                law.update({self._kinds[child]: weight for child in product(*choices)})
        return law


def _other_values(own: int, radix: int) -> list[int]:
    return [value for value in range(radix) if value != own]
