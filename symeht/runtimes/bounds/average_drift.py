"""Theorems 1 to 4 in numbers, for each source of π_t."""

import math
from collections.abc import Iterator
from functools import cache, reduce

import numpy as np
from flint import arb

from symeht.errors import InputError
from symeht.expressions.evaluation import evaluate
from symeht.expressions.tree import Expr
from symeht.grades import Grade
from symeht.runtimes.bounds.lower import over_drift
from symeht.runtimes.bounds.occupancy import LEAST_ALIVE, Occupancy
from symeht.runtimes.bounds.reach import Inapplicable, Reach
from symeht.runtimes.bounds.result import Bound, rounded_outwards
from symeht.runtimes.bounds.surface import Floats, Refit, Surface
from symeht.runtimes.chains.chain import Chain
from symeht.runtimes.chains.evolution import highest_average
from symeht.runtimes.lemmas import symbols
from symeht.runtimes.lemmas.theorems import GAMMA_PREMISE, occupancy_premises
from symeht.runtimes.model.algorithm import Algorithm

_MAX_TERMS = 5_000_000
_ASSUMED_GENERATIONS = 200
_NORMAL_95 = 1.96


def exact_drift(reach: Reach, algorithm: Algorithm, chain: Chain) -> Bound:
    bound = cache(lambda d, gamma: reach.drift_bound(d, gamma, algorithm.population))
    highest = highest_average(chain, [bound(*chain.cell(state)) for state in chain.states]).ceiling
    return rounded_outwards("exact-drift", "lower", over_drift(reach, algorithm, highest))


def _gamma_shares(reach: Reach, size: int, d: int) -> list[arb]:
    """|χ_d^γ| / |χ_d| for γ = 1..λ."""
    sizes = reach.initial_cells(Algorithm(population=size, init="multiset"), d)
    total = sum(sizes, arb())
    return [each / total for each in sizes]


def assumed_drift(reach: Reach, algorithm: Algorithm, occupancy: Expr) -> Bound:
    size, space = algorithm.population, reach.space
    generations = _ASSUMED_GENERATIONS if symbols.t in occupancy.symbols else 1
    if reach.farthest * size * (reach.farthest + 10 * generations) > _MAX_TERMS:
        raise Inapplicable(f"it is past the limit of {_MAX_TERMS:,} terms")
    values = {symbols.lam: size, symbols.n: space.n}
    values |= {name: getattr(space, name.name) for name in occupancy.symbols & {symbols.n1, symbols.n2, symbols.L}}
    bound = cache(lambda d, gamma: reach.drift_bound(d, gamma, size))
    shares = cache(lambda d: _gamma_shares(reach, size, d))

    def masses(t: int) -> Iterator[tuple[arb, arb]]:
        for d in range(1, reach.farthest + 1):
            for gamma in range(1, size + 1):
                try:
                    mass = arb(evaluate(occupancy, {**values, symbols.t: t, symbols.d: d, symbols.gamma: gamma}))
                except ArithmeticError:
                    mass = arb("nan")
                if not mass.is_finite() or mass < 0:
                    raise InputError(
                        f"the assumed occupancy is undefined or negative at d = {d}, gamma = {gamma}, t = {t}"
                    )
                if symbols.gamma not in occupancy.symbols:
                    mass *= shares(d)[gamma - 1]
                yield mass, bound(d, gamma)

    def average(t: int) -> arb:
        cells = list(masses(t))
        total = sum((mass for mass, _ in cells), arb())
        if not total > 0:
            raise InputError(f"the assumed occupancy has no weight at distances of 1 or more (t = {t})")
        return sum((mass * drift for mass, drift in cells), arb()) / total.min(1)

    premises = occupancy_premises(occupancy)
    if generations > 1:
        premises += (f"the average drift is highest before generation {generations}",)
    highest = reduce(arb.max, map(average, range(generations)))
    return rounded_outwards(
        "assumed-drift", "lower", over_drift(reach, algorithm, highest), Grade.CONDITIONAL, premises=premises
    )


def _drift_table(reach: Reach, size: int) -> Floats:
    """U[d, γ] in floating point, which is enough for empirical bounds."""
    table, gammas = np.zeros((reach.n + 1, size + 1)), np.arange(size + 1)[:, None]
    for d in range(1, reach.farthest + 1):
        own, farther = (
            np.log1p(-np.minimum(np.array(row[:d], float), 1 - 1e-16)) for row in (reach.at[d], reach.at_least[d + 1])
        )
        table[d] = -np.expm1(gammas * own + (size - gammas) * farther).sum(axis=1)
    return table


def _empirical(
    method: str,
    reach: Reach,
    algorithm: Algorithm,
    samples: Occupancy,
    drift: float,
    error: float,
    premises: tuple[str, ...],
    notes: tuple[str, ...] = (),
) -> Bound:
    start, margin = float(sum(reach.initial_tail(algorithm)[1:], arb())), _NORMAL_95 * error
    if drift <= margin:
        raise Inapplicable("the sampled drift cannot be told from 0")
    return Bound(
        method=method,
        side="lower",
        approx=f"{start / drift:.6g}",
        grade=Grade.EMPIRICAL,
        seed=samples.seed,
        runs=samples.runs,
        interval=(start / (drift + margin), start / (drift - margin)),
        premises=premises,
        notes=notes,
    )


def average_drift(reach: Reach, algorithm: Algorithm, samples: Occupancy) -> Bound:
    size = algorithm.population
    if size not in samples.counts:
        raise Inapplicable(f"lambda = {size} was not sampled")
    rows, alive = samples._usable(size)
    if not len(alive):
        raise Inapplicable(f"fewer than {LEAST_ALIVE} runs started without a target")
    drifts = _drift_table(reach, size)[rows[:, 1], rows[:, 2]]
    means, squares = (np.bincount(rows[:, 0], rows[:, 3] * drifts**power) / alive for power in (1, 2))
    t = int(means.argmax())
    error = math.sqrt(max(0.0, squares[t] - means[t] ** 2) / (alive[t] - 1))
    why = "were not sampled" if len(alive) == samples.generations else f"had fewer than {LEAST_ALIVE} live runs"
    premise = f"the drift is no higher from generation {len(alive)} on: those {why} and are left out"
    return _empirical("average-drift", reach, algorithm, samples, float(means[t]), error, premises=(premise,))


def fitted_drift(
    reach: Reach, algorithm: Algorithm, samples: Occupancy, surface: Surface, refits: list[Refit]
) -> Bound:
    size, distances = algorithm.population, range(1, reach.farthest + 1)
    table = _drift_table(reach, size)
    heights = np.array([max(0.0, surface._height(d, size)) for d in distances])
    drifts = np.array([table[d, 1:] @ np.array(_gamma_shares(reach, size, d), float) for d in distances])
    if not 0 < heights.sum() < math.inf:
        raise Inapplicable(f"the fitted surface has no weight at lambda = {size}")

    def drift_under(heights: Floats) -> float:
        return float(heights @ drifts / min(1.0, heights.sum())) if heights.any() else 0.0

    others = [drift_under(np.array([max(0.0, refit(d, size)) for d in distances])) for refit in refits]
    low, high = surface.populations
    notes = [
        f"{surface.family} surface, residuals {surface.rms_residual:.3g} rms and {surface.max_residual:.3g} at most"
    ]
    if not low <= size <= high:
        notes.append(f"λ = {size} is outside the fitted range {low} to {high}")
    premises = ("the fitted surface lies above the law of d, given T > t, in every generation", GAMMA_PREMISE)
    drift, error = drift_under(heights), float(np.std(others, ddof=1))
    return _empirical("fitted-drift", reach, algorithm, samples, drift, error, premises=premises, notes=tuple(notes))
