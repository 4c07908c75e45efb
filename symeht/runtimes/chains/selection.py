"""One generation on populations that are tuples of kinds: sorted, or under aging from oldest to youngest."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, product
from math import comb, lcm, prod

from symeht.runtimes.chains.individuals import Individuals
from symeht.runtimes.chains.weights import Weight
from symeht.runtimes.model.algorithm import Algorithm

Population = tuple[int, ...]
_Source = tuple[tuple[int, int], ...]  # a child's possible parents, each with its weight


def _tournament(parents: Population, costs: list[int], size: int) -> _Source:
    """Weights over μ^size. Equally good members share the chance that the best contestant is one of them."""
    weights: Counter[int] = Counter()
    no_better = len(parents)
    for _, level in groupby(sorted(parents), costs.__getitem__):
        kinds = list(level)
        worse = no_better - len(kinds)
        for kind in kinds:
            weights[kind] += (no_better**size - worse**size) // len(kinds)
        no_better = worse
    return tuple(weights.items())


class AgingGeneration:
    """The children take the places of as many oldest members. Successors with a target are left out."""

    def __init__(self, members: Individuals, algorithm: Algorithm) -> None:
        self._costs, self._children, self._contestants = members.costs, algorithm.children, algorithm.tournament
        self.denominator = (members.law.denominator * algorithm.population**algorithm.tournament) ** algorithm.children
        self._laws = lru_cache(maxsize=None)(members.children)

    def successors(self, parents: Population) -> dict[Population, Weight]:
        law: dict[int, Weight] = defaultdict(int)
        for parent, chosen in _tournament(parents, self._costs, self._contestants):
            for child, weight in self._laws(parent).items():
                if self._costs[child]:
                    law[child] += chosen * weight
        stayers = parents[self._children :]
        return {stayers + brood: prod(map(law.__getitem__, brood)) for brood in product(law, repeat=self._children)}


class TruncationGeneration:
    """The best of the children survive, and under elitism the parents compete with them.

    Gives each population's successors as weights over `denominator`. Those with a target are left out.
    """

    def __init__(self, members: Individuals, algorithm: Algorithm) -> None:
        self._members, self._size, self._ties = members, algorithm.population, algorithm.ties
        self._costs = members.costs
        self._targets = bisect_right(self._costs, 0)
        self._selection = selection = algorithm.selection
        most_tied = (sum if self._ties == "uniform" else max)([self._size, algorithm.children])
        self._tie_scale = lcm(*(comb(tied, room) for tied in range(most_tied + 1) for room in range(tied + 1)))
        choices = 1 if selection.paired else self._size**selection.tournament
        self.denominator = (members.law.denominator * choices) ** algorithm.children * self._tie_scale
        self._laws = lru_cache(maxsize=None)(members.children)
        self._broods = lru_cache(maxsize=4096)(self._brood)
        self._tie_outcomes = lru_cache(maxsize=2**18)(self._tie_outcome)

    def successors(self, parents: Population) -> dict[Population, Weight]:
        costs, size = self._costs, self._size
        rivals, admitted = (parents, self._admitted(parents)) if self._selection.is_elitist else ((), len(costs))
        outcomes: dict[Population, Weight] = defaultdict(int)
        for children, weight in self._brood(self._sources(parents), admitted).items():
            pool = sorted(rivals + children)
            cut = costs[pool[size - 1]]
            if len(pool) == size or costs[pool[size]] > cut:
                outcomes[tuple(pool[:size])] += weight * self._tie_scale
                continue
            better = tuple([kind for kind in pool if costs[kind] < cut])
            for tied, share in self._tie_outcomes(
                tuple([kind for kind in rivals if costs[kind] == cut]),
                tuple([kind for kind in children if costs[kind] == cut]),
                size - len(better),
            ):
                outcomes[better + tied] += weight * share
        return outcomes

    def _admitted(self, parents: Population) -> int:
        """Children of this kind or a later one cannot displace a parent."""
        cut = bisect_left if self._ties == "parents" else bisect_right
        return cut(self._costs, self._costs[parents[-1]])

    def _sources(self, parents: Population) -> tuple[_Source, ...]:
        if self._selection.paired:
            return tuple(((parent, 1),) for parent in parents)
        return (_tournament(parents, self._costs, self._selection.tournament),) * self._selection.children

    def _brood(self, sources: tuple[_Source, ...], admitted: int) -> dict[Population, Weight]:
        """The law of the children that can survive, those of a kind below `admitted`. Each has possible parents."""
        law: dict[Population, Weight] = defaultdict(int)
        for parent, chosen in sources[-1]:
            for child, weight in self._laws(parent).items():
                if child >= self._targets:
                    survivor = (child,) if child < admitted else ()
                    law[survivor] += weight * chosen
        if len(sources) == 1:
            return law
        joint: dict[Population, Weight] = defaultdict(int)
        for siblings, sibling_weight in self._broods(sources[:-1], admitted).items():
            for last, weight in law.items():
                joint[tuple(sorted(siblings + last))] += sibling_weight * weight
        return joint

    def _tie_outcome(self, parents: Population, children: Population, room: int) -> list[tuple[Population, int]]:
        first, second = {
            "offspring": (children, parents),
            "parents": (parents, children),
            "uniform": (parents + children, ()),
        }[self._ties]
        sure, drawn = ((), first) if len(first) >= room else (first, second)
        room -= len(sure)
        share = self._tie_scale // comb(len(drawn), room)
        return [(tuple(sorted(sure + part)), ways * share) for part, ways in _draws(list(Counter(drawn).items()), room)]


def _draws(urn: list[tuple[int, int]], size: int) -> Iterator[tuple[Population, int]]:
    """Each multiset of `size` out of (kind, copies) pairs, with the number of ways to draw it."""
    if not size:
        yield (), 1
    elif urn:
        kind, copies = urn[0]
        for taken in range(min(copies, size) + 1):
            for rest, ways in _draws(urn[1:], size - taken):
                yield (kind,) * taken + rest, ways * comb(copies, taken)
