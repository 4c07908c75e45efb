"""What a batch counted."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from symeht.grades import Grade
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.budget import Budget, with_error
from symeht.runtimes.model.landscape import Landscape, describe
from symeht.runtimes.model.space import Class, Genotype
from symeht.runtimes.simulation.budgets import Share

_NORMAL_95 = 1.959963984540054


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Simulation:
    """Whole runs. The mean is withheld if any is unfinished: the others' mean does not estimate E[T]."""

    landscape: Landscape
    algorithm: Algorithm
    runs: int
    seed: int
    max_generations: int
    histogram: Mapping[int, int]
    """How many runs had each hitting time T."""
    occupancy: NDArray[np.int64]
    """Sorted rows (t, d, γ, count): how many runs had not hit by generation t, and were then in χ_d^γ."""
    seconds: float
    device: str
    within_budget: Share | None = None
    """The estimate of P(T ≤ budget), if one was given. Unfinished runs do not affect it."""
    budget: Budget | None = None
    grade: Grade = field(default=Grade.EMPIRICAL, init=False)

    @cached_property
    def unfinished(self) -> int:
        return self.runs - sum(self.histogram.values())

    @cached_property
    def _total_time(self) -> int:
        return sum(time * count for time, count in self.histogram.items())

    @property
    def offspring(self) -> int:
        return (self._total_time + self.unfinished * self.max_generations) * self.algorithm.children

    @property
    def mean(self) -> float | None:
        return None if self.unfinished else self._total_time / self.runs

    @property
    def evaluations(self) -> float | None:
        """μ + λ times the mean."""
        return None if self.mean is None else self.algorithm.population + self.algorithm.children * self.mean

    @property
    def stderr(self) -> float | None:
        if self.unfinished or self.runs == 1:
            return None
        squares = sum(time * time * count for time, count in self.histogram.items())
        return math.sqrt((squares * self.runs - self._total_time**2) / (self.runs**2 * (self.runs - 1)))

    @property
    def interval(self) -> tuple[float, float] | None:
        """A 95% confidence interval for E[T], by the normal approximation."""
        mean, stderr = self.mean, self.stderr
        if mean is None or stderr is None:
            return None
        return max(0.0, mean - _NORMAL_95 * stderr), mean + _NORMAL_95 * stderr

    def to_json(self) -> dict[str, object]:
        names = "mean stderr interval evaluations runs unfinished offspring seconds device seed max_generations grade"
        return {
            **{name: getattr(self, name) for name in names.split()},
            "model": describe(self.landscape, self.algorithm),
            "histogram": [list(pair) for pair in self.histogram.items()],
            "occupancy": self.occupancy.tolist(),
            "within_budget": self.within_budget and self.within_budget.to_json(),
            "budget": self.budget and self.budget.to_json(),
        }

    def latex(self) -> str:
        if not (self.budget and self.within_budget):
            return self._mean_latex()
        within = rf"\Pr[T \le {self.budget.curve[-1].generation}] {self.within_budget._relation_latex()}"
        return rf"{self._mean_latex()}, \quad {within}"

    def _mean_latex(self) -> str:
        if self.mean is None:
            return (
                rf"\text{{{self.unfinished} of {self.runs} runs unfinished "
                rf"after {self.max_generations} generations}}"
            )
        return r"\mathbb{E}[T] \approx " + with_error(self.mean, self.stderr).replace("±", r"\pm")

    def _repr_latex_(self) -> str:
        return rf"${self.latex()} \quad \text{{({self.grade}: {self.runs} runs, seed {self.seed})}}$"

    def __repr__(self) -> str:
        if self.budget is None:
            return self._mean_text()
        within = f"P(T <= {self.budget.curve[-1].generation}) ≈ {self.within_budget!r}"
        return f"{self._mean_text()}\n{within}\n{self.budget!r}"

    def _mean_text(self) -> str:
        source = f"[{self.grade}: {self.runs:,} runs, seed {self.seed}]"
        if self.mean is None:
            return (
                f"no estimate of E[T]: {self.unfinished:,} runs were unfinished "
                f"after {self.max_generations:,} generations  {source}"
            )
        note = "" if self.stderr is None else " (standard error)"
        return f"E[T] ≈ {with_error(self.mean, self.stderr)}{note}  {source}"


@dataclass(frozen=True, kw_only=True)
class StepSample:
    """Many children of one parent, counted by class, such as (d1, d2), against the optimum, which is all ones."""

    parent: Genotype
    samples: int
    seed: int
    children: Mapping[Class, int]
    survivors: Mapping[Class, int]
    """The class of whoever wins (1+1) selection, child or parent."""
    seconds: float
    device: str
    grade: Grade = field(default=Grade.EMPIRICAL, init=False)
