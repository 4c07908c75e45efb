"""Pairing each exact quantity with a Monte Carlo batch that measures it."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from operator import sub
from typing import NamedTuple, TypeVar

from flint import fmpq

from symeht.errors import LimitError
from symeht.runtimes.chains.individuals import Classes
from symeht.runtimes.chains.times import slowest_time
from symeht.runtimes.lemmas.budgets import computed_budget
from symeht.runtimes.lemmas.catalogue import formula
from symeht.runtimes.lemmas.hitting_time import QUICK_SECONDS, quick_time
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.model.algorithm import INITS, Algorithm, evaluations_in
from symeht.runtimes.model.landscape import Landscape, fitness_by_cost, without_target
from symeht.runtimes.model.mutation import Mutation, most_mutated
from symeht.runtimes.model.space import Class, Space, count_by_group, is_mixed
from symeht.runtimes.report.statistics import BoundedMean, Evidence, Frequency, MeanTime
from symeht.runtimes.simulation.monte_carlo import simulate, simulate_step
from symeht.runtimes.simulation.plan import MAX_GENERATIONS
from symeht.runtimes.simulation.results import Simulation, StepSample

_MOST_CELLS = 40
_MOST_WRONG = 20  # of each kind in the middle parent: its formulas cost about d1 · d2 terms
_OFFSPRING_PER_SAMPLE = 100
_Batch = TypeVar("_Batch", Simulation, StepSample)
_LEAST_RUNS = 100
_WANTED_RUNS = 1000  # worth up to twenty times the usual work
_LATE_HITS = 12  # all but e^-12 of the runs that hit do so within the generations allowed

Cell = tuple[int, ...]
_Cell = TypeVar("_Cell", bound=Cell)


class Prediction(NamedTuple):
    quantity: str  # the formula's name
    setting: str
    at: str
    exact: fmpq | float  # a float comes from an enclosure
    evidence: Evidence


@dataclass
class Experiments:
    """Makes predictions about one space. Every batch has a seed of its own, derived from `seed`."""

    space: Space
    samples: int
    seed: int
    device: str
    threads: int | None

    def __post_init__(self) -> None:
        self._random = random.Random(self.seed)
        self.used_gpu = False

    def _batch(self, sample: Callable[..., _Batch], *model: object, **options: object) -> _Batch:
        batch = sample(*model, seed=self._random.getrandbits(64), device=self.device, threads=self.threads, **options)
        self.used_gpu |= batch.device == "cuda"
        return batch

    def _first_generation(self, size: int, init: str, share: int = 1) -> Counter[Cell]:
        """Counts of (d, γ), with γ = 0 standing for every γ at d = 0."""
        runs = max(
            _LEAST_RUNS,
            min(self.samples, self.samples * _OFFSPRING_PER_SAMPLE // (size * self.space.n)) // share,
        )
        algorithm = Algorithm(population=size, init=init)
        batch = self._batch(simulate, self.space, algorithm, runs=runs, max_generations=0, occupancy=1)
        counts: Counter[Cell] = Counter({(d, gamma): count for _, d, gamma, count in batch.occupancy.tolist()})
        return counts + Counter({(0, 0): batch.histogram.get(0, 0)})

    def counting(self) -> Iterator[Prediction]:
        count = self._formula("count")
        pilot, counts = (_mapped(self._first_generation(1, "iid", share), lambda cell: cell[:1]) for share in (10, 1))
        yield from _law("count", "C(d)/|S|", "d", lambda d: self._value(count, d=d) / self.space.size, pilot, counts)

    def initial_population(self, size: int) -> Iterator[Prediction]:
        for init in INITS:
            yield from self._initial_population(size, init)

    def _initial_population(self, size: int, init: str) -> Iterator[Prediction]:
        setting = f"lambda = {size}, {init}"
        pilot, counts = self._first_generation(size, init, 10), self._first_generation(size, init)
        pilot_distances, distances = (_mapped(batch, lambda cell: cell[:1]) for batch in (pilot, counts))
        mean = self._value(self._formula("initial-distance", init=init), lambda_=size)
        yield Prediction("initial-distance", setting, "", mean, BoundedMean.of(_values(distances), self.space.n))
        tail = self._formula("initial-tail", init=init)
        for (least,) in sorted(dict(pilot_distances.most_common(_MOST_CELLS))):
            hits = sum(count for (d,), count in distances.items() if d >= least)
            exact = self._value(tail, d=least, lambda_=size)
            yield Prediction("initial-tail", setting, f"d = {least}", exact, Frequency(hits, counts.total()))
        if init == "multiset":
            populations = math.comb(self.space.size + size - 1, size)

            def share(name: str, **cell: int) -> fmpq:
                return self._value(self._formula(name), lambda_=size, **cell) / populations

            del pilot[0, 0]
            yield from _law(
                "subspace-total",
                setting,
                "d",
                lambda d: share("subspace-total", d=d),
                pilot_distances,
                distances,
            )
            yield from _law(
                "subspace", setting, "d, gamma", lambda d, g: share("subspace", d=d, gamma=g), pilot, counts
            )

    def parents(self) -> list[Class]:
        """A typical class first, then the edges: next to the optimum, at it, and as far as can be."""
        farthest = tuple(group.positions for group in self.space.groups)
        most = _MOST_WRONG if len(farthest) == 2 else 2
        middle = tuple(min((size + 1) // 2, most) for size in farthest)
        nearest = count_by_group(self.space, (position == self.space.n - 1 for position in range(self.space.n)))
        return list(dict.fromkeys([middle, nearest, (0,) * len(farthest), farthest]))

    def one_step(self, algorithm: Algorithm, wrong: Class) -> Iterator[Prediction]:
        space, parent = self.space, self._parent(wrong)
        pilot, batch = (
            self._batch(simulate_step, space, algorithm, parent, samples=max(_LEAST_RUNS, self.samples // share))
            for share in (10, 1)
        )
        given, changes = _numbered("d", wrong), ", ".join(_numbered("k", wrong))
        setting = ", ".join([str(algorithm.mutation), *(f"{name} = {count}" for name, count in given.items())])
        reach, operator = most_mutated(algorithm.mutation, space), algorithm.mutation
        if operator.q:
            given["q"] = operator.q
            operator = Mutation("q-bit")

        def value(name: str, **cell: int) -> fmpq:
            return self._value(self._formula(name, operator, ties=algorithm.ties), **given, **cell)

        for prefix, outcome in (("", "children"), ("elitist-", "survivors")):
            moves = [
                _mapped(getattr(sample, outcome), lambda cell: tuple(map(sub, cell, wrong)))
                for sample in (pilot, batch)
            ]
            steps = [_mapped(counts, lambda cell: (sum(cell),)) for counts in moves]
            # Steps next to those seen are tested too, so that weight put on an impossible one is noticed.
            steps[0].update({(min(steps[0])[0] - 1,): 0, (max(steps[0])[0] + 1,): 0})
            step, transition, drift = (prefix + name for name in ("step", "transition", "drift"))
            yield from _law(step, setting, "k", lambda k, name=step: value(name, k=k), *steps)
            yield from _law(
                transition, setting, changes, lambda *cell, name=transition: value(name, **_numbered("k", cell)), *moves
            )
            gains = _values(_mapped(steps[1], lambda cell: (-cell[0],)))
            span = min(reach, sum(wrong)) if prefix else min(2 * reach, space.n)
            yield Prediction(drift, setting, "", value(drift), BoundedMean.of(gains, span))

    def budget(self, landscape: Landscape, algorithm: Algorithm, generations: int) -> Iterator[Prediction]:
        within, computed = computed_budget(landscape, algorithm, generations, None, QUICK_SECONDS)
        runs = min(self.samples, self.samples * _OFFSPRING_PER_SAMPLE // evaluations_in(algorithm, generations))
        if runs < _LEAST_RUNS:
            raise LimitError("its runs are too long for this many samples")
        batch = self._batch(simulate, landscape, algorithm, runs=runs, max_generations=generations, budget=generations)
        assert batch.budget is not None
        setting, at, seen = str(algorithm), f"t = {generations}", batch.budget.curve[-1]
        exact = float(within) if within._rational is None else within._rational
        yield Prediction("within-budget", setting, at, exact, Frequency(runs - batch.unfinished, runs))
        fitness = fitness_by_cost(without_target(landscape))
        if span := float(abs(fitness[0] - fitness[-1])):
            evidence = BoundedMean(seen.best_fitness, seen.error**2 * runs, runs, span)
            yield Prediction("best-fitness", setting, at, computed.curve[-1].best_fitness, evidence)

    def hitting_time(self, landscape: Landscape, algorithm: Algorithm) -> Iterator[Prediction]:
        if isinstance(time := quick_time(landscape, algorithm), str):
            raise LimitError(time)
        if time.given_hit is None:
            raise LimitError("no run can hit")
        slowest = slowest_time(landscape, algorithm, QUICK_SECONDS)
        # From any state, P(T > e·M | hit) ≤ 1/e.
        stretch = math.ceil(math.e * min(slowest, MAX_GENERATIONS))
        setting, sure = str(algorithm), float(time.hit_probability)
        length = float(time.given_hit) * sure + (1 - sure) * _LATE_HITS * stretch
        affordable = int(self.samples * _OFFSPRING_PER_SAMPLE / (algorithm.children * (1 + length)))
        runs = min(self.samples, max(affordable, min(_WANTED_RUNS, 20 * affordable)))
        generations = stretch * (_LATE_HITS if time.trap else 70)
        if runs < _LEAST_RUNS or generations > MAX_GENERATIONS:
            raise LimitError("its runs are too long for this many samples")
        batch = self._batch(simulate, landscape, algorithm, runs=runs, max_generations=generations)
        if time.trap:
            evidence = Frequency(runs - batch.unfinished, runs, math.exp(-_LATE_HITS))
            yield Prediction("hit-probability", setting, "", sure, evidence)
            return
        yield Prediction("eht", setting, "", float(time), MeanTime(batch.mean, runs, slowest))
        if time.closed_form:
            yield from self._closed_times(batch, slowest)

    def _closed_times(self, batch: Simulation, slowest: float) -> Iterator[Prediction]:
        mutation, setting = batch.algorithm.mutation, str(batch.algorithm)
        evidence = MeanTime(batch.mean, batch.runs, slowest)
        yield Prediction("mean-time", setting, "", self._value(formula("mean-time", mutation)), evidence)
        classes, time = Classes(self.space, mutation), formula("time", mutation)
        if classes.count <= 500:
            total = fmpq()
            for kind, (d1, d2) in enumerate(classes.labels):
                total += classes.genotypes(kind) * self._value(time, d1=d1, d2=d2)
            yield Prediction("time", setting, "averaged over the start", total / self.space.size, evidence)

    def _parent(self, wrong: Class) -> list[int]:
        radices, genotype, chosen, first = self.space.radices, [1] * self.space.n, [], 0
        for group, count in zip(self.space.groups, wrong, strict=True):
            chosen += self._random.sample(range(first, first + group.positions), count)
            first += group.positions
        for position in chosen:
            genotype[position] = self._random.choice([0, *range(2, radices[position])])
        return genotype

    def _formula(
        self, name: str, mutation: Mutation | str = "one-bit", ties: str = "offspring", init: str = "iid"
    ) -> Formula:
        """In n1, n2 and L wherever there is such a formula."""
        is_general = not is_mixed(self.space) and (isinstance(mutation, str) or not mutation.counts)
        return formula(name, mutation, None if is_general else self.space, ties=ties, init=init)

    def _value(self, general: Formula, **values: int) -> fmpq:
        """Evaluate the general formula itself, which is the one that gets printed."""
        sizes = {name: getattr(self.space, name) for name in ("n1", "n2", "L") if name in general._symbols}
        value = general.at(**sizes, **values)._tree
        assert value.is_rational
        return value.value


def _law(
    quantity: str,
    setting: str,
    names: str,
    probability: Callable[..., fmpq],
    pilot: Counter[Cell],
    counts: Counter[Cell],
) -> Iterator[Prediction]:
    """One test for each common outcome, and one for all others. A separate batch says which are common."""
    rest, others, total = fmpq(1), counts.total(), counts.total()
    for cell in sorted(dict(pilot.most_common(_MOST_CELLS))):
        exact = probability(*cell)
        at = ", ".join(f"{name} = {value}" for name, value in zip(names.split(", "), cell, strict=True))
        yield Prediction(quantity, setting, at, exact, Frequency(counts[cell], total))
        rest, others = rest - exact, others - counts[cell]
    yield Prediction(quantity, setting, "any other", rest, Frequency(others, total))


def _mapped(counts: Mapping[_Cell, int], coarser: Callable[[_Cell], Cell]) -> Counter[Cell]:
    merged: Counter[Cell] = Counter()
    for cell, count in counts.items():
        merged[coarser(cell)] += count
    return merged


def _numbered(letter: str, values: Cell) -> dict[str, int]:
    return {f"{letter}{place}": value for place, value in enumerate(values, 1)}


def _values(counts: Counter[Cell]) -> dict[int, int]:
    return {value: count for (value,), count in counts.items()}
