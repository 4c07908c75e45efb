"""What the exact chain says of a budget, and the same for random search."""

import math
from fractions import Fraction
from itertools import accumulate, pairwise
from operator import mul

import numpy as np
from flint import arb, fmpq

from symeht.errors import LimitError
from symeht.expressions.numbers import to_fmpq
from symeht.expressions.precision import working_precision
from symeht.grades import Grade
from symeht.runtimes.chains.evolution import exact_hit_chance
from symeht.runtimes.chains.laws import distance_counts
from symeht.runtimes.chains.times import chain_to_follow
from symeht.runtimes.chains.walk import ROUNDING, Stage, Walk
from symeht.runtimes.lemmas.quantity import Quantity, between, quantity
from symeht.runtimes.model.algorithm import Algorithm, evaluations_in
from symeht.runtimes.model.budget import QUANTILES, Budget, Checkpoint, checkpoints
from symeht.runtimes.model.landscape import Landscape, costs_by_distance, fitness_by_cost, space_of, without_target
from symeht.runtimes.model.table import Table

_DIGITS = 10
_BUILDING_SECONDS = 30.0  # a larger chain takes gigabytes
_RATIONAL_BITS = 100_000


def computed_budget(
    landscape: Landscape, algorithm: Algorithm, budget: int, digits: int | None, seconds: float
) -> tuple[Quantity, Budget]:
    """P(T ≤ budget) is a rational where that is quick, and else enclosed."""
    times, is_elitist = checkpoints(budget), algorithm.selection.is_elitist
    building = min(seconds, _BUILDING_SECONDS)
    chain, whole = chain_to_follow(landscape, algorithm, building), without_target(landscape)
    walk = Walk(chain, is_elitist)
    # The best fitness goes on rising after a target that is not the best has been hit.
    whole_walk = walk if whole is landscape else Walk(chain_to_follow(whole, algorithm, building), is_elitist)
    best = whole_walk.best_fitness(times, np.array(fitness_by_cost(whole), float), seconds)
    curve = []
    for stage, mean in zip(walk.stages_at(times, seconds), best, strict=True):
        curve.append(
            Checkpoint(stage.generation, evaluations_in(algorithm, stage.generation), min(1, stage.hit), *mean)
        )
    exact = exact_hit_chance(chain, budget)
    within = _enclosed(stage, digits) if exact is None else quantity(exact, digits)
    quantiles = {float(level): time for level, time in walk.quantiles(QUANTILES, seconds / 10).items()}
    return within, Budget(curve=tuple(curve), quantiles=quantiles, grade=Grade.ENCLOSED)


def _enclosed(stage: Stage, digits: int | None) -> Quantity:
    certain = math.floor(-math.log10(stage.error))
    if digits and digits > certain:
        raise LimitError(f"the chance of a hit within this budget is limited to {certain} digits")
    low, high = (fmpq(*end.as_integer_ratio()) for end in stage.range_of(stage.hit))
    return between(low, high, digits or min(certain, _DIGITS))


def random_search(landscape: Landscape, budget: int) -> tuple[Quantity, Budget]:
    """Each generation is one uniform genotype, so all of t + 1 are in a set with the power of its share."""
    whole, size = without_target(landscape), space_of(landscape).size
    targets, counts = _genotypes_by_cost(landscape)[0], _genotypes_by_cost(whole)
    fitness = np.array(fitness_by_cost(whole)[: len(counts)], float)
    worse = np.array([(size - better) / size for better in accumulate(counts[:-1])], float)
    spread, curve = np.abs(fitness).max(), []
    with working_precision(128 + size.bit_length()):
        log_miss = (arb(size - targets) / size).log() if targets < size else None
        for time in checkpoints(budget):
            hit = arb(1) if log_miss is None else -(log_miss * (time + 1)).expm1()
            mean = fitness[0] + np.diff(fitness) @ worse ** (time + 1)
            error = 2 * spread * (time + 2 * len(counts) + 8) * ROUNDING
            curve.append(Checkpoint(time, time + 1, float(hit), float(mean), float(error)))
        is_short = (budget + 1) * size.bit_length() <= _RATIONAL_BITS
        within = quantity(1 - fmpq(size - targets, size) ** (budget + 1)) if is_short else quantity(hit, _DIGITS)
        quantiles = {float(level): _first_reaching(level, fmpq(size - targets, size)) for level in QUANTILES}
    return within, Budget(curve=tuple(curve), quantiles=quantiles, grade=Grade.ENCLOSED)


def _first_reaching(level: Fraction, miss: fmpq) -> int | None:
    """The least t with miss^(t + 1) ≤ 1 − level."""
    allowed = 1 - to_fmpq(level)
    for time in range(8):  # equality is only possible for small powers, and balls cannot see it
        if miss ** (time + 1) <= allowed:
            return time
    draws = (arb(allowed).log() / arb(miss - 1).log1p()).ceil().unique_fmpz()
    return None if draws is None else int(draws) - 1


def _genotypes_by_cost(landscape: Landscape) -> list[int]:
    if isinstance(landscape, Table):
        return landscape._rank_counts()
    space = space_of(landscape)
    if not (costs := costs_by_distance(landscape)):  # the cost is the number of positions after the leading ones
        endings = accumulate(reversed(space.radices), mul, initial=1)
        return [1, *(longer - shorter for shorter, longer in pairwise(endings))]
    counts = [0] * (max(costs) + 1)
    for cost, count in zip(costs, distance_counts(space), strict=True):
        counts[cost] += count
    return counts
