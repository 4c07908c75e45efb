"""What an algorithm achieves in a given number of generations, whether that is computed or simulated."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from symeht.errors import require_integer
from symeht.grades import Grade

QUANTILES = tuple(Fraction(percent, 100) for percent in (10, 25, 50, 75, 90, 99))
MAX_BUDGET = 10**10
_CHECKPOINTS = 200


class Checkpoint(NamedTuple):
    generation: int
    evaluations: int
    hit_probability: float
    best_fitness: float
    """The mean of the best fitness seen so far."""
    error: float
    """Of that mean: a bound if it is computed, and the standard error if it is simulated."""


@dataclass(frozen=True, repr=False, kw_only=True)
class Budget:
    """All of this is finite even where E[T] is not, except perhaps a quantile."""

    curve: tuple[Checkpoint, ...]
    """From generation 0 to the budget, in about 200 steps at most."""
    quantiles: Mapping[float, float | None]
    """For each q, the least t with P(T ≤ t) ≥ q: `inf` if there is none, and None if it is out of reach."""
    grade: Grade

    def to_json(self) -> dict[str, object]:
        return {
            "generations": self.curve[-1].generation,
            "evaluations": self.curve[-1].evaluations,
            "best_fitness": self.curve[-1].best_fitness,
            "quantiles": {str(q): "oo" if time == math.inf else time for q, time in self.quantiles.items()},
            "curve": [point._asdict() for point in self.curve],
            "grade": self.grade,
        }

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the chance of a hit and the best fitness against evaluations, into a PDF, PNG or SVG file."""
        draw_curves(Path(path), {str(self.grade): self})

    def _best_text(self) -> str:
        last = self.curve[-1]
        return with_error(last.best_fitness, last.error) if self.grade == Grade.EMPIRICAL else _certain_digits(last)

    def __repr__(self) -> str:
        words = {None: "out of reach", math.inf: "oo"}
        quantiles = ", ".join(f"{q:.0%}: {words.get(time, time)}" for q, time in self.quantiles.items())
        return (
            f"best fitness in {self.curve[-1].evaluations:,} evaluations ≈ {self._best_text()}  [{self.grade}]\n"
            f"quantiles of T: {quantiles}  [{Grade.EMPIRICAL if self.grade == Grade.EMPIRICAL else Grade.EXACT}]"
        )


def checked_budget(budget: int) -> int:
    return require_integer("the budget", budget, 0, MAX_BUDGET)


def stride_for(budget: int) -> int:
    return max(1, -(-budget // _CHECKPOINTS))


def checkpoints(budget: int) -> list[int]:
    return [*range(0, budget, stride_for(budget)), budget]


def with_error(mean: float, error: float | None) -> str:
    """Both to the error's second significant digit."""
    if not error:
        return f"{mean:g}"
    decimals = max(0, 1 - math.floor(math.log10(error)))
    return f"{mean:.{decimals}f} ± {error:.{decimals}f}"


def _certain_digits(point: Checkpoint) -> str:
    decimals = math.floor(-math.log10(2 * point.error)) if point.error else 10
    return f"{round(point.best_fitness, decimals) + 0.0:.10g}"


def draw_curves(path: Path, budgets: Mapping[str, Budget]) -> None:
    from symeht.plotting import panels  # matplotlib takes long to load

    with panels(path, 2, height=2.2 + 0.15 * len(budgets), legend_columns=1) as (hits, fitness):
        for label, budget in budgets.items():
            evaluations = [point.evaluations for point in budget.curve]
            marker = "." if len(evaluations) < 30 else ""
            hits.plot(evaluations, [point.hit_probability for point in budget.curve], marker=marker, label=label)
            fitness.plot(evaluations, [point.best_fitness for point in budget.curve], marker=marker)
        hits.set(xlabel="evaluations", ylabel="probability of a hit", ylim=(0, None))
        fitness.set(xlabel="evaluations", ylabel="mean best fitness")
        if lows := [_after_the_start(budget) for budget in budgets.values() if len(budget.curve) > 100]:
            values = [*lows, *(budget.curve[-1].best_fitness for budget in budgets.values())]
            if margin := (max(values) - min(values)) / 20:
                fitness.set_ylim(min(values) - margin, max(values) + margin)


def _after_the_start(budget: Budget) -> float:
    """The first few evaluations are so bad that they would flatten the rest of a long curve."""
    return budget.curve[len(budget.curve) // 40].best_fitness
