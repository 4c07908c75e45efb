"""Slow twins that enumerate real genotypes and populations. They share no code with the product."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations, product
from math import comb, prod

from flint import fmpq, fmpq_mat

from symeht import Problem, Space, Table


@cache
def children(space, mutation, parent, far=None):
    """The law of the child, from the operators' definitions. `far` is the parent's distance."""
    radices, n = space.radices, space.n
    if mutation.name == "offspring-fair":
        neighbours = [other for other in space.genotypes() if distance(other, parent) == 1]
        return {other: Fraction(1, len(neighbours)) for other in neighbours}
    if mutation.name == "bitwise":
        p = mutation.rate.at(n)
        choices = {
            chosen: p**size * (1 - p) ** (n - size) for size in range(n + 1) for chosen in combinations(range(n), size)
        }
    else:
        counts = {mutation.q or 1: 1} if mutation.counts is None else mutation.counts
        if callable(counts):
            counts = counts(n, max(1, sum(class_of(space, parent)) if far is None else far))
        counts = {counts: 1} if isinstance(counts, int) else dict(counts)
        choices = {
            chosen: Fraction(weight) / sum(counts.values()) / comb(n, size)
            for size, weight in counts.items()
            for chosen in combinations(range(n), size)
        }
    law = defaultdict(Fraction)
    for chosen, chance in choices.items():
        values = [[own] for own in parent]
        for i in chosen:
            values[i] = [v for v in range(radices[i]) if v != parent[i]]
        for child in product(*values) if chance else ():
            law[child] += chance / prod(map(len, values))
    return law


def distance(first, second):
    return sum(a != b for a, b in zip(first, second, strict=True))


def class_of(space, genotype):
    """Against the optimum of all ones."""
    values = iter(genotype)
    return tuple(sum(next(values) != 1 for _ in range(count)) for count, _ in space.groups)


def genotype_of(space, *wrong):
    return tuple(
        int(place >= own) for (count, _), own in zip(space.groups, wrong, strict=True) for place in range(count)
    )


def standard_fitness(landscape, genotype):
    n, ones = len(genotype), genotype.count(1)
    if not isinstance(landscape, Problem):
        return ones
    if landscape.name == "jump":
        return landscape.gap + ones if ones <= n - landscape.gap or ones == n else n - ones
    return int(ones == n) if landscape.name == "needle" else [*(v == 1 for v in genotype), False].index(False)


def first_populations(space, size, init):
    genotypes = list(space.genotypes())
    drawn = product(genotypes, repeat=size) if init == "iid" else combinations_with_replacement(genotypes, size)
    counts = Counter(tuple(sorted(population)) for population in drawn)
    return {population: Fraction(count, counts.total()) for population, count in counts.items()}


def in_every_order(populations):
    orders = {population: set(permutations(population)) for population in populations}
    return {order: chance / len(orders[each]) for each, chance in populations.items() for order in orders[each]}


class Process:
    """The chain on populations of real genotypes, solved as one matrix."""

    def __init__(self, landscape, algorithm):
        self.space = landscape if isinstance(landscape, Space) else landscape.space
        self.algorithm = algorithm
        genotypes = list(self.space.genotypes())
        fitness = (
            [-rank for rank in landscape._ranks.tolist()]
            if isinstance(landscape, Table)
            else [standard_fitness(landscape, g) for g in genotypes]
        )
        self.fitness = dict(zip(genotypes, fitness, strict=True))
        self.cost = {g: max(fitness) - own for g, own in zip(genotypes, fitness, strict=True)}
        self.optima = [g for g in genotypes if not self.cost[g]]
        self.start = first_populations(self.space, algorithm.population, algorithm.init)
        if algorithm.survival == "aging":
            self.start = in_every_order(self.start)
        if algorithm.start:
            self.start = {state: Fraction(set(state) == {algorithm.start}) for state in self.start}
        self.states = [state for state in self.start if all(self.cost[g] for g in state)]
        self.moves = {state: self.successors(state) for state in self.states}

    def chosen(self, parents):
        """Each member's chance to be a child's parent, from all tournaments."""
        size, chances = len(parents), [Fraction()] * len(parents)
        for drawn in product(range(size), repeat=self.algorithm.tournament):
            winners = [i for i in drawn if self.cost[parents[i]] == min(self.cost[parents[j]] for j in drawn)]
            for winner in winners:
                chances[winner] += Fraction(1, len(winners) * size ** len(drawn))
        return chances

    def successors(self, parents):
        size, law = len(parents), defaultdict(Fraction)
        parent_rank = {"offspring": 1, "parents": -1, "uniform": 0}[self.algorithm.ties]
        laws = [children(self.space, self.algorithm.mutation, g, self.cell([g])[0]) for g in parents]
        if self.algorithm.offspring:
            of_any_parent = defaultdict(Fraction)
            for each, chosen in zip(laws, self.chosen(parents), strict=True):
                for g, chance in each.items():
                    of_any_parent[g] += chance * chosen
            laws = [of_any_parent] * self.algorithm.offspring
        for brood in product(*(each.items() for each in laws)):
            if self.algorithm.survival == "aging":
                law[(*parents, *(g for g, _ in brood))[-size:]] += prod(chance for _, chance in brood)
                continue
            rivals = parents if self.algorithm.survival == "plus" else ()
            pool = [((self.cost[g], parent_rank), g) for g in rivals] + [((self.cost[g], 0), g) for g, _ in brood]
            best = sorted(key for key, _ in pool)[:size]
            fitting = [kept for kept in combinations(pool, size) if sorted(key for key, _ in kept) == best]
            for kept in fitting:
                law[tuple(sorted(g for _, g in kept))] += prod(chance for _, chance in brood) / len(fitting)
        return law

    def cell(self, state):
        distances = [min(distance(g, optimum) for optimum in self.optima) for g in state]
        return min(distances), distances.count(min(distances))

    def laws(self, generations):
        """The law of the population, without the runs that have hit, in each generation."""
        law = {state: self.start[state] for state in self.states}
        for _ in range(generations):
            yield law
            following = defaultdict(Fraction)
            for state, mass in law.items():
                for other, chance in self.moves[state].items():
                    if other in self.moves:
                        following[other] += mass * chance
            law = following

    def best_fitness(self, generations):
        """The mean of the best so far, in each generation."""
        top = max(self.fitness.values())
        law = {(state, max(map(self.fitness.get, state))): self.start[state] for state in self.states}
        for _ in range(generations):
            yield top + sum(mass * (best - top) for (_, best), mass in law.items())
            following = defaultdict(Fraction)
            for (state, best), mass in law.items():
                for other, chance in self.moves[state].items():
                    if other in self.moves:
                        following[other, max(best, *map(self.fitness.get, other))] += mass * chance
            law = following

    def moments(self):
        """The hitting probability, and the mean and variance of the time given a hit."""
        live = set()

        def leads_on(state):
            return any(other in live or other not in self.moves for other in self.moves[state])

        while new := {s for s in self.states if s not in live and leads_on(s)}:
            live |= new
        live = sorted(live)

        def matrix(rows):
            return fmpq_mat([[fmpq(*Fraction(x).as_integer_ratio()) for x in row] for row in rows])

        if not live:
            return 1 - sum(self.start[s] for s in self.states), 0, 0

        def identity_minus_moves(state):
            return [(1 if other == state else 0) - self.moves[state].get(other, 0) for other in live]

        def hit_chance(state):
            return sum(chance for other, chance in self.moves[state].items() if other not in self.moves)

        system = matrix(map(identity_minus_moves, live))
        hits = system.solve(matrix([hit_chance(s)] for s in live))
        first = system.solve(hits)
        second = system.solve(2 * first - hits)
        start = matrix([[self.start[s] for s in live]])
        hit, mean, square = (Fraction(str((start * vector)[0, 0])) for vector in (hits, first, second))
        hit += 1 - sum(self.start[s] for s in self.states)
        if not hit:
            return 0, None, None
        return hit, mean / hit, square / hit - (mean / hit) ** 2
