"""Every exact quantity against Monte Carlo, at a stated family-wise false-alarm rate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from symeht.errors import InputError, LimitError, require_integer
from symeht.expressions.numbers import digit_count
from symeht.grades import Grade
from symeht.runtimes.model.algorithm import Algorithm, one_plus_one
from symeht.runtimes.model.budget import checked_budget
from symeht.runtimes.model.landscape import Landscape, require_model, space_of
from symeht.runtimes.model.mutation import Mutation
from symeht.runtimes.report.experiments import Experiments, Prediction
from symeht.runtimes.report.statistics import POWER
from symeht.runtimes.simulation.batch import Progress
from symeht.runtimes.simulation.monte_carlo import checked_device
from symeht.runtimes.simulation.plan import MAX_RUNS, make_plan
from symeht.typesetting.blocks import table
from symeht.typesetting.numerals import decimal_latex

_LONGEST_VALUE = 400
_SHOWN_FAILURES = 20
_QUANTITIES = {  # as a paper would call them
    "count": "genotypes at a distance",
    "initial-distance": "mean initial distance",
    "initial-tail": "law of the initial distance",
    "subspace-total": "populations at a distance",
    "subspace": "populations in a subspace",
    "step": "change of distance",
    "transition": "joint law",
    "drift": "drift",
    "elitist-step": "elitist change of distance",
    "elitist-transition": "elitist joint law",
    "elitist-drift": "elitist drift",
    "eht": "expected time",
    "mean-time": "time from a uniform start",
    "time": "time from a given start",
    "hit-probability": "probability of hitting",
    "within-budget": "probability of hitting within the budget",
    "best-fitness": "best fitness within the budget",
}


@dataclass(frozen=True, kw_only=True)
class Check:
    quantity: str
    setting: str
    at: str
    value: str | None
    """The exact value in the claim syntax, unless it is an enclosure or has over 400 digits."""
    expected: float
    observed: float | None
    samples: int
    detectable: float
    """An error of this size in `expected` would have been caught 95 times in 100."""
    passed: bool

    def __str__(self) -> str:
        observed = "unfinished runs" if self.observed is None else f"{self.observed:.6g}"
        place = "; ".join(filter(None, (self.setting, self.at)))
        return f"{self.quantity} ({place}): exact {self.expected:.6g}, simulated {observed}"


@dataclass(frozen=True, repr=False, kw_only=True)
class Verification:
    """If every formula is right, `passed` is false with probability at most `false_alarm_rate`."""

    checks: tuple[Check, ...]
    skipped: tuple[str, ...]
    """What could not be checked, and why."""
    false_alarm_rate: float
    samples: int
    seed: int
    device: str
    grade: Grade = field(default=Grade.EMPIRICAL, init=False)

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def __bool__(self) -> bool:
        raise TypeError("a verification has no truth value: use .passed")

    def to_json(self) -> dict[str, Any]:
        fields = asdict(self)
        return {"passed": self.passed, **fields, "checks": list(fields["checks"]), "power": POWER}

    def _summary(self) -> list[tuple[str, int, int, float]]:
        """For each quantity: its checks, its failures, and the largest error that could have gone unseen."""
        groups: dict[str, list[Check]] = {}
        for check in self.checks:
            groups.setdefault(check.quantity, []).append(check)
        return [
            (
                name,
                len(group),
                sum(not check.passed for check in group),
                max(check.detectable for check in group),
            )
            for name, group in groups.items()
        ]

    def latex(self) -> str:
        rows = [
            [_QUANTITIES[name], str(count), str(failed), f"${decimal_latex(f'{seen:.2g}')}$"]
            for name, count, failed, seen in self._summary()
        ]
        return table("lrrr", ["Quantity", "Tests", "Failed", "Detectable"], rows)

    def __repr__(self) -> str:
        failures = [f"MISMATCH {check}" for check in self.checks if not check.passed]
        return "\n".join(
            [
                f"{'quantity':<20}{'tests':>6}{'failed':>8}  detectable error",
                *(f"{name:<20}{count:>6}{failed:>8}  {seen:.2g}" for name, count, failed, seen in self._summary()),
                *failures[:_SHOWN_FAILURES],
                *(f"not checked: {reason}" for reason in self.skipped),
                f"{'FAILED' if failures else 'passed'}: {len(self.checks) - len(failures)} of {len(self.checks)} "
                f"tests agree  [{self.grade}: {self.samples:,} samples, seed {self.seed}, "
                f"family-wise false-alarm rate {self.false_alarm_rate:g}]",
            ]
        )


def listed_algorithms(landscape: Landscape, given: Algorithm | Sequence[Algorithm] | None) -> list[Algorithm]:
    """By default, the (1+1) with each of the four operators."""
    if given is None:
        operators = Mutation(1), Mutation(2), Mutation(3, q=min(2, space_of(landscape).n)), Mutation(4)
        return list(map(Algorithm, operators))
    algorithms = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for algorithm in algorithms:
        require_model(landscape, algorithm)
    return algorithms


def verify(
    landscape: Landscape,
    algorithms: Algorithm | Sequence[Algorithm] | None = None,
    *,
    samples: int = 1_000_000,
    seed: int = 0,
    false_alarm_rate: float = 0.001,
    budget: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Verification:
    """Test the counts, lemmas, drifts and hitting times, by default for the (1+1) with all four operators.

    A one-step batch has `samples` children; a batch of whole runs has about 100 times as many. With a `budget` of
    generations, the chance of a hit and the best fitness until then are tested too.
    """
    space = space_of(landscape)
    algorithms = listed_algorithms(landscape, algorithms)
    samples = require_integer("samples", samples, 100, MAX_RUNS // 100)
    if not 1e-9 <= false_alarm_rate <= 0.5:
        raise InputError(f"the false-alarm rate must lie between 1e-9 and 0.5, not {false_alarm_rate}")
    for algorithm in algorithms:
        make_plan(
            space, replace(algorithm, start=None), runs=samples, seed=seed
        )  # refuses bad parameters before any work
    experiments = Experiments(space, samples, seed, checked_device(device), threads)
    tasks = dict(_tasks(experiments, landscape, algorithms, None if budget is None else checked_budget(budget)))
    predictions, skipped = [], []
    for done, (name, task) in enumerate(tasks.items(), 1):
        try:
            predictions += list(task())
        except LimitError as error:
            skipped.append(f"{name}: {str(error).split(':')[0]}")
        if progress:
            progress(done / len(tasks))
    # Bonferroni's correction, less a sliver for the chance that a run outlasts its limit.
    level = 0.999 * false_alarm_rate / max(1, len(predictions))
    return Verification(
        checks=tuple(_judged(prediction, level) for prediction in predictions),
        skipped=tuple(skipped),
        false_alarm_rate=false_alarm_rate,
        samples=samples,
        seed=seed,
        device="cuda" if experiments.used_gpu else "cpu",
    )


def _tasks(
    experiments: Experiments, landscape: Landscape, algorithms: list[Algorithm], budget: int | None
) -> Iterator[tuple[str, Callable[[], Iterator[Prediction]]]]:
    yield "count", experiments.counting
    for algorithm in algorithms:
        size = algorithm.population if algorithm.population > 1 else 3  # one member would leave γ untested
        yield f"the first population of {size}", partial(experiments.initial_population, size)
    for algorithm in algorithms:
        for wrong in experiments.parents():
            name = f"{algorithm.mutation}, ties: {algorithm.ties}, from {wrong}"
            yield name, partial(experiments.one_step, one_plus_one(algorithm), wrong)
        for timed in one_plus_one(algorithm), algorithm:
            yield f"the time of {timed}", partial(experiments.hitting_time, landscape, timed)
        if budget is not None:
            yield f"the budget of {algorithm}", partial(experiments.budget, landscape, algorithm, budget)


def _judged(prediction: Prediction, level: float) -> Check:
    expected = float(prediction.exact)
    short = not isinstance(prediction.exact, float) and digit_count(prediction.exact) <= _LONGEST_VALUE
    return Check(
        quantity=prediction.quantity,
        setting=prediction.setting,
        at=prediction.at,
        value=str(prediction.exact) if short else None,
        expected=expected,
        samples=prediction.evidence.samples,
        **prediction.evidence.judge(expected, level)._asdict(),
    )
