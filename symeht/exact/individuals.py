"""What the chain needs to know about one member of a population.

On Hamming fitness a member is a class (d1, d2); on a table it is a genotype. Kinds of member are numbered
by ascending cost, so a sorted tuple of them is a population in the order of fitness.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product
from math import comb
from typing import Any, Protocol

import numpy as np

from symeht.exact.laws import ClassLaw
from symeht.model.algorithm import Mutation, strength
from symeht.model.landscape import Landscape, Table
from symeht.model.space import Space


class Individuals(Protocol):
    space: Space

    @property
    def count(self) -> int: ...
    @property
    def branching(self) -> int:
        """At most this many kinds of child."""

    @property
    def denominator(self) -> Any: ...
    @property
    def labels(self) -> Sequence[tuple[int, ...]]: ...
    @property
    def costs(self) -> Sequence[int]:
        """0 for a target."""

    @property
    def distances(self) -> Sequence[int]: ...

    def genotypes(self, kind: int) -> int:
        """How many genotypes are of this kind."""

    def children(self, kind: int) -> dict[int, Any]:
        """Weights over `denominator`."""


def individuals(landscape: Landscape, mutation: Mutation) -> Individuals:
    return Genotypes(landscape, mutation) if isinstance(landscape, Table) else Classes(landscape, mutation)


class Classes:
    def __init__(self, space: Space, mutation: Mutation, balls: bool = False) -> None:
        self.space, self._mutation, self._balls = space, mutation, balls
        self.count = (space.n1 + 1) * (space.n2 + 1)
        reach = strength(mutation, space)
        reach = space.n if isinstance(reach, Fraction) else reach
        self.branching = min(self.count, 2 * reach * (reach + 1) + 1 if space.n2 else reach + 1)

    @cached_property
    def _law(self) -> ClassLaw:
        return ClassLaw(self.space, self._mutation, self._balls)

    @property
    def denominator(self) -> Any:
        return self._law.denominator

    @cached_property
    def labels(self) -> list[tuple[int, ...]]:
        return sorted(product(range(self.space.n1 + 1), range(self.space.n2 + 1)), key=sum)

    @cached_property
    def costs(self) -> list[int]:
        return [sum(label) for label in self.labels]

    @property
    def distances(self) -> list[int]:
        return self.costs

    @cached_property
    def _kinds(self) -> dict[tuple[int, ...], int]:
        return {label: kind for kind, label in enumerate(self.labels)}

    def genotypes(self, kind: int) -> int:
        d1, d2 = self.labels[kind]
        return int(comb(self.space.n1, d1) * comb(self.space.n2, d2) * self.space.L**d2)

    def children(self, kind: int) -> dict[int, Any]:
        return {self._kinds[child]: weight for child, weight in self._law.classes(*self.labels[kind]).items()}


class Genotypes:
    def __init__(self, table: Table, mutation: Mutation) -> None:
        self.space, self.count = table.space, table.space.size
        self._table, self._order = table, np.argsort(table.ranks, kind="stable")
        law = ClassLaw(self.space, mutation)
        self.denominator = law.denominator
        # Seen from a parent, all genotypes that differ in e1 edges and e2 operations are equally likely.
        sizes = {
            (e1, e2): comb(self.space.n1, e1) * comb(self.space.n2, e2) * self.space.L**e2
            for e1, e2 in law.classes(0, 0)
        }
        self.weights = {change: weight // sizes[change] for change, weight in law.classes(0, 0).items()}
        self.branching = sum(sizes.values())

    @cached_property
    def labels(self) -> list[tuple[int, ...]]:
        return list(map(tuple, np.column_stack(np.unravel_index(self._order, self.space.radices)).tolist()))

    @cached_property
    def costs(self) -> list[int]:
        return list(self._table.ranks[self._order].tolist())

    @cached_property
    def distances(self) -> list[int]:
        return list(self._table.distances[self._order].tolist())

    @cached_property
    def _kinds(self) -> dict[tuple[int, ...], int]:
        return {label: kind for kind, label in enumerate(self.labels)}

    def genotypes(self, kind: int) -> int:
        return 1

    def children(self, kind: int) -> dict[int, Any]:
        parent, space, law = self.labels[kind], self.space, {}
        others = [
            [value for value in range(radix) if value != own] for own, radix in zip(parent, space.radices, strict=True)
        ]
        for (e1, e2), weight in self.weights.items():
            for edges, operations in product(
                combinations(range(space.n1), e1), combinations(range(space.n1, space.n), e2)
            ):
                choices = [[own] for own in parent]
                for position in edges + operations:
                    choices[position] = others[position]
                law.update({self._kinds[child]: weight for child in product(*choices)})
        return law
