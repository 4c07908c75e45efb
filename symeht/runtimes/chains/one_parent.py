"""One generation of (1+λ) or (1,λ), from the law of the best child, so that λ may be large."""

from bisect import bisect_right
from itertools import groupby, pairwise
from math import prod
from operator import add, sub

from flint import fmpz

from symeht.runtimes.chains.individuals import Individuals
from symeht.runtimes.chains.laws import class_size, every_class
from symeht.runtimes.chains.selection import Population
from symeht.runtimes.chains.weights import Weight, may_be_positive, quotient
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.space import Class, Group, count_by_group


class OneParentGeneration:
    def __init__(self, members: Individuals, algorithm: Algorithm) -> None:
        self._members, self._children, self._ties = members, algorithm.children, algorithm.ties
        self._is_elitist = algorithm.selection.is_elitist
        self._scale = self._children + 1 if self._ties == "uniform" and self._is_elitist else 1
        self.denominator = members.law.denominator**self._children * self._scale

    def successors(self, parents: Population) -> dict[Population, Weight]:
        (parent,), costs, count = parents, self._members.costs, self._children
        law, admitted = self._members.children(parent), bisect_right(costs, costs[parent])
        if not self._is_elitist:
            return self._best_child(law)
        if count == 1 and self._ties == "offspring":  # the usual case, in a third of the time
            return self._plain_successors(parent, law, admitted)
        outcomes: dict[Population, Weight] = {}
        no_better: Weight = self._members.law.denominator
        stays: Weight | None = None
        for cost, level in groupby(sorted(kind for kind in law if kind < admitted), costs.__getitem__):
            kinds = list(level)
            weight = sum(law[kind] for kind in kinds)
            worse = no_better - weight
            # The weight that the best child is of this level and survives.
            wins = (no_better**count - worse**count) * self._scale if count > 1 else weight * self._scale
            if cost == costs[parent] and self._ties != "offspring":
                # Against m tied children the parent stays with probability 1/(m+1), which integrates.
                stays = (
                    quotient(no_better ** (count + 1) - worse ** (count + 1), weight)
                    if self._scale > 1
                    else no_better**count
                )
                wins = no_better**count * self._scale - stays
            if cost and not (cost == costs[parent] and self._ties == "parents"):
                share = quotient(wins, weight)
                outcomes.update({(kind,): share * law[kind] for kind in kinds})
            no_better = worse
        stays = no_better**count * self._scale if stays is None else stays
        if may_be_positive(stays):
            outcomes[parents] = outcomes.get(parents, 0) + stays
        return outcomes

    def _best_child(self, law: dict[int, Weight]) -> dict[Population, Weight]:
        outcomes: dict[Population, Weight] = {}
        no_better: Weight = self._members.law.denominator
        for cost, level in groupby(sorted(law), self._members.costs.__getitem__):
            kinds = list(level)
            weight = sum(law[kind] for kind in kinds)
            share = quotient(no_better**self._children - (no_better - weight) ** self._children, weight)
            outcomes.update({(kind,): share * law[kind] for kind in kinds if cost})
            no_better -= weight
        return outcomes

    def _plain_successors(self, parent: int, law: dict[int, Weight], admitted: int) -> dict[Population, Weight]:
        costs = self._members.costs
        moves = {kind: weight for kind, weight in law.items() if kind < admitted and kind != parent}
        stays = self.denominator - sum(moves.values())
        outcomes: dict[Population, Weight] = {(kind,): weight for kind, weight in moves.items() if costs[kind]}
        if may_be_positive(stays):
            outcomes[(parent,)] = stays
        return outcomes


class LeadingGeneration:
    """Averages, over the parent's unknown positions, the chance that some child has each longer prefix."""

    def __init__(self, members: Individuals, algorithm: Algorithm) -> None:
        self._law, self._space, self._children = members.law, members.space, algorithm.children
        self._size = fmpz(members.space.size)
        self._all = members.law.denominator**self._children
        self.denominator = self._all * self._size
        self._alphabets = [group.values for group in self._space.groups]
        # How many positions of each group a prefix has, by its length.
        self._prefixes = [count_by_group(self._space, [True] * end) for end in range(self._space.n + 1)]

    def _reaching(self, ones: int, length: int) -> Weight:
        before, through, whole = (self._prefixes[end] for end in (ones, ones + 1, length))
        first = tuple(map(sub, through, before))
        unknown = list(map(Group, map(sub, whole, through), self._alphabets))
        share = self._size // prod(fmpz(values) ** positions for positions, values in unknown)
        if self._children == 1 or length == ones + 1:  # a child's unknown positions are as uniform as its parent's
            return self._by_any_child(ones + 1, first) * share
        return share * sum(
            class_size(unknown, wrong) * self._by_any_child(length, tuple(map(add, first, wrong)))
            for wrong in every_class(unknown)
        )

    def _by_any_child(self, length: int, wrong: Class) -> Weight:
        return self._all - (self._law.denominator - self._law.repairing(length, wrong)) ** self._children

    def successors(self, parents: Population) -> dict[Population, Weight]:
        n = self._space.n
        ones = n - parents[0]
        reaching = [self.denominator, *(self._reaching(ones, length) for length in range(ones + 1, n + 1))]
        weights = {(parents[0] - gain,): here - beyond for gain, (here, beyond) in enumerate(pairwise(reaching))}
        return {state: weight for state, weight in weights.items() if may_be_positive(weight)}
