"""The absorbing chain of an algorithm, in block triangular form where selection allows."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations_with_replacement, groupby, pairwise, product
from math import factorial, perm, prod
from operator import mul
from typing import Generic, NamedTuple, TypeVar, cast

import numpy as np
from flint import fmpz

from symeht.runtimes.chains.individuals import Individuals, Prefixes
from symeht.runtimes.chains.one_parent import LeadingGeneration, OneParentGeneration
from symeht.runtimes.chains.selection import AgingGeneration, Population, TruncationGeneration
from symeht.runtimes.chains.weights import Weight, whole
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import start_of

_Entry = TypeVar("_Entry", covariant=True)


class SparseRow(NamedTuple, Generic[_Entry]):
    states: list[int]  # ascending
    weights: Sequence[_Entry]

    def times(self: "SparseRow[Weight]", vector: Sequence[Weight]) -> Weight:
        return cast(Weight, sum(map(mul, map(vector.__getitem__, self.states), self.weights)))


class Chain:
    """The populations without a target. Weights are integers over `denominator`; what a row lacks is a hit.

    Under elitism the sorted vector of costs never worsens. States with the same vector form a block, and
    blocks are so ordered that every move stays in its block or goes to an earlier one. Without elitism there is one
    block. With a given start, there are only the states that it can lead to.
    """

    def __init__(self, members: Individuals, algorithm: Algorithm) -> None:
        self.members, costs = members, members.costs

        def cost_vector(state: Population) -> list[int]:
            return [costs[kind] for kind in state] if algorithm.selection.is_elitist else []

        generation = _generation(members, algorithm)
        successors: Callable[[Population], dict[Population, Weight]] = generation.successors
        starts = _first_populations(members, algorithm)
        states: Iterable[Population] = starts.weights
        if algorithm.start is not None:
            states = known = _closure(starts.weights, successors)
            successors = known.__getitem__
        self.states = sorted(sorted(states), key=cost_vector)
        sizes = [len(list(block)) for _, block in groupby(self.states, cost_vector)]
        self.blocks = [range(*ends) for ends in pairwise(np.cumsum([0, *sizes]).tolist())]
        index = {state: place for place, state in enumerate(self.states)}

        self.denominator = fmpz(generation.denominator)
        self.rows: list[SparseRow[Weight]] = []
        for state in self.states:
            moves = sorted((index[other], weight) for other, weight in successors(state).items())
            self.rows.append(SparseRow([place for place, _ in moves], [weight for _, weight in moves]))

        first = sorted((index[state], weight) for state, weight in starts.weights.items())
        self.start = SparseRow([place for place, _ in first], [weight for _, weight in first])
        self.start_denominator = starts.denominator

    @cached_property
    def hit_weights(self) -> list[Weight]:
        return [self.denominator - sum(row.weights) for row in self.rows]

    @cached_property
    def can_hit(self) -> list[bool]:
        """Reachability, decided on the exact weights: every listed move has a positive one."""
        if self.members.law.in_balls:  # only laws in which every move is possible
            return [True] * len(self.states)
        reaches = [bool(weight) for weight in self.hit_weights]

        def moves_on(state: int) -> bool:
            return any(reaches[other] for other in self.rows[state].states)

        for block in self.blocks:
            while newly := [state for state in block if not reaches[state] and moves_on(state)]:
                for state in newly:
                    reaches[state] = True
        return reaches

    def trap(self) -> list[Population]:
        """A set of populations that lead to each other and to nothing else, or [] if there is none."""
        if all(self.can_hit):
            return []
        state = self.can_hit.index(False)
        closure = self._reachable(state)
        while no_way_back := closure - self._leading_to(state, closure):
            state = min(no_way_back)
            closure = self._reachable(state)
        return [self.states[state] for state in sorted(closure)]

    def _reachable(self, state: int) -> set[int]:
        found, frontier = {state}, {state}
        while frontier := {other for known in frontier for other in self.rows[known].states} - found:
            found |= frontier
        return found

    @cached_property
    def distance_falls(self) -> list[fmpz]:
        """Each state's expected fall in distance in one generation, times `denominator`."""
        distances = [self.cell(state)[0] for state in self.states]
        afterwards = [whole(row.times(distances)) for row in self.rows]
        return [own * self.denominator - after for own, after in zip(distances, afterwards, strict=True)]

    @cached_property
    def moves(self) -> int:
        return sum(len(row.states) for row in self.rows)

    def _leading_to(self, state: int, among: set[int]) -> set[int]:
        found = {state}
        while more := {other for other in among - found if not found.isdisjoint(self.rows[other].states)}:
            found |= more
        return found

    def cell(self, state: Population) -> tuple[int, int]:
        """The (d, γ) of the subspace χ_d^γ that a population lies in."""
        distances = [self.members.distances[kind] for kind in state]
        return min(distances), distances.count(min(distances))


def _generation(
    members: Individuals, algorithm: Algorithm
) -> AgingGeneration | TruncationGeneration | LeadingGeneration | OneParentGeneration:
    if algorithm.selection.keeps_order:
        return AgingGeneration(members, algorithm)
    if algorithm.population > 1:
        return TruncationGeneration(members, algorithm)
    if isinstance(members, Prefixes):
        return LeadingGeneration(members, algorithm)
    return OneParentGeneration(members, algorithm)


class _Start(NamedTuple):
    weights: dict[Population, fmpz]  # of those without a target
    denominator: fmpz


def _first_populations(members: Individuals, algorithm: Algorithm) -> _Start:
    size, is_ordered = algorithm.population, algorithm.selection.keeps_order
    if start := start_of(members.landscape, algorithm):
        kind = members.kind_of(start)
        return _Start({(kind,) * size: fmpz(1)} if members.costs[kind] else {}, fmpz(1))

    def draws(genotypes: int, count: int) -> int:
        """A uniform multiset, in a random order, comes from an urn in which each drawn genotype gains a copy."""
        return int(genotypes**count) if algorithm.init == "iid" else perm(genotypes + count - 1, count)

    def weight(state: Population) -> fmpz:
        copies = Counter(state)
        orders = 1 if is_ordered else factorial(size) // prod(map(factorial, copies.values()))
        return fmpz(orders * prod(draws(members.genotypes(kind), count) for kind, count in copies.items()))

    kinds = range(bisect_right(members.costs, 0), members.count)
    states = product(kinds, repeat=size) if is_ordered else combinations_with_replacement(kinds, size)
    return _Start({state: weight(state) for state in states}, fmpz(draws(members.space.size, size)))


def _closure(
    first: Iterable[Population], successors: Callable[[Population], dict[Population, Weight]]
) -> dict[Population, dict[Population, Weight]]:
    """The successors of every population that can be reached."""
    known, frontier = dict[Population, dict[Population, Weight]](), set(first)
    while frontier:
        known |= {state: successors(state) for state in frontier}
        frontier = {other for state in frontier for other in known[state] if other not in known}
    return known
