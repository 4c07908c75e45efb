"""Tests whose false-alarm rates hold at any sample size: none relies on a normal approximation."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from scipy.stats import beta, binom

POWER = 0.95


class Outcome(NamedTuple):
    observed: float | None
    passed: bool
    detectable: float
    """An error of this size in the exact value would have failed the test with probability `POWER`."""


class Evidence(Protocol):
    @property
    def samples(self) -> int: ...

    def judge(self, exact: float, level: float) -> Outcome:
        """If `exact` is right, the test fails with probability at most `level`."""


@dataclass(frozen=True)
class Frequency:
    """The exact binomial test, with half the level in each tail.

    The event counted may be rarer than the one claimed, by a fraction of up to `shortfall`.
    """

    hits: int
    samples: int
    shortfall: float = 0.0

    def judge(self, exact: float, level: float) -> Outcome:
        observed, samples = self.hits / self.samples, self.samples
        if not 0 <= exact <= 1:
            return Outcome(observed, False, 0.0)
        least = max(0, int(binom.ppf(level / 2, samples, exact * (1 - self.shortfall)))) if exact else 0
        most = int(binom.isf(level / 2, samples, exact)) if exact < 1 else samples
        above = beta.ppf(POWER, most + 1, samples - most) if most < samples else 1.0
        below = beta.ppf(1 - POWER, least, samples - least + 1) if least else 0.0
        return Outcome(observed, least <= self.hits <= most, float(max(above - exact, exact - below)))


@dataclass(frozen=True)
class BoundedMean:
    """The empirical Bernstein bound (Maurer and Pontil) for values within a range of length `span`."""

    mean: float
    variance: float  # of the sample
    samples: int
    span: float

    @classmethod
    def of(cls, counts: Mapping[int, int], span: int) -> "BoundedMean":
        samples = sum(counts.values())
        mean = sum(value * count for value, count in counts.items()) / samples
        return cls(
            mean, sum((value - mean) ** 2 * count for value, count in counts.items()) / (samples - 1), samples, span
        )

    def judge(self, exact: float, level: float) -> Outcome:
        mean, variance, samples = self.mean, self.variance, self.samples

        def deviation(chance: float) -> float:
            logarithm = math.log(2 / chance)
            return math.sqrt(2 * variance * logarithm / samples) + 7 * self.span * logarithm / (3 * (samples - 1))

        return Outcome(mean, abs(mean - exact) <= deviation(level / 2), deviation(level / 2) + deviation(1 - POWER))


@dataclass(frozen=True)
class MeanTime:
    """Bernstein's inequality for hitting times: if no state's mean exceeds M, then E[T^k] ≤ k! M^k."""

    mean: float | None  # None if a run outlasted a limit that it should all but never reach
    samples: int
    slowest: float

    def judge(self, exact: float, level: float) -> Outcome:
        def deviation(chance: float) -> float:
            ratio = math.log(1 / chance) / self.samples
            return self.slowest * (2 * math.sqrt(ratio) + ratio)

        passed = self.mean is not None and abs(self.mean - exact) <= deviation(level / 2)
        return Outcome(self.mean, passed, deviation(level / 2) + deviation(1 - POWER))
