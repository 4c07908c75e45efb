"""What a batch of runs says of a budget."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np

from symeht.grades import Grade
from symeht.runtimes.model.algorithm import Algorithm, evaluations_in
from symeht.runtimes.model.budget import QUANTILES, Budget, Checkpoint, checkpoints, with_error
from symeht.runtimes.model.landscape import Landscape, fitness_by_cost
from symeht.runtimes.simulation.packing import Words


@dataclass(frozen=True, repr=False)
class Share:
    """How many of the runs hit within the budget."""

    hits: int
    runs: int
    grade: Grade = field(default=Grade.EMPIRICAL, init=False)

    def __float__(self) -> float:
        return self.hits / self.runs

    @property
    def approx(self) -> str:
        return repr(float(self))

    @property
    def stderr(self) -> float:
        return math.sqrt(float(self) * (1 - float(self)) / self.runs)

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's 95% confidence interval, which holds even if no run hit, or all did."""
        from scipy.special import betaincinv

        hits, misses = self.hits, self.runs - self.hits
        low = float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0
        return low, float(betaincinv(hits + 1, misses, 0.975)) if misses else 1.0

    def to_json(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("approx", "stderr", "interval", "hits", "runs", "grade")}

    def _text(self) -> str:
        if self.stderr:
            return with_error(float(self), self.stderr)
        low, high = self.interval
        return f"{float(self):g} (95% interval {low:.6g} to {high:.6g})"

    def _relation_latex(self) -> str:
        return r"\approx " + with_error(float(self), self.stderr).replace("±", r"\pm")

    def __repr__(self) -> str:
        return f"{self._text()}  [{self.grade}]"


def simulated_budget(
    landscape: Landscape, algorithm: Algorithm, budget: int, runs: int, histogram: Mapping[int, int], records: Words
) -> tuple[Share, Budget]:
    """`records` has sorted rows (t, least cost so far, runs), on `landscape`, of the runs that have not reached 0."""
    times, hits_before = list(histogram), [0, *accumulate(histogram.values())]
    fitness, curve = np.array(fitness_by_cost(landscape), float), []
    for time in checkpoints(budget):
        first, end = np.searchsorted(records[:, 0], [time, time + 1])
        _, costs, counts = records[first:end].T
        values, counts = fitness[[0, *costs]], np.array([runs - counts.sum(), *counts], float)
        mean = float(values @ (counts / runs))
        error = math.sqrt((values - mean) ** 2 @ counts / (runs * max(1, runs - 1)))
        hits = hits_before[bisect_right(times, time)]
        curve.append(Checkpoint(time, evaluations_in(algorithm, time), hits / runs, mean, error))
    places = {float(level): bisect_left(hits_before, level * runs) - 1 for level in QUANTILES}
    quantiles = {level: times[place] if place < len(times) else None for level, place in places.items()}
    return Share(hits, runs), Budget(curve=tuple(curve), quantiles=quantiles, grade=Grade.EMPIRICAL)
