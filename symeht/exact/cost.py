"""Estimating what a chain costs before building it, so that a hopeless one is refused at once."""

import math
from collections import Counter
from fractions import Fraction

from symeht.errors import LimitError
from symeht.exact.individuals import Classes, Individuals
from symeht.model.algorithm import Algorithm, strength

MAX_SECONDS = 120.0
MAX_STATES = 400_000
_ADVICE = "use `bounds` or `simulate` instead"


def require_affordable(
    members: Individuals, algorithm: Algorithm, rational: bool, seconds: float = MAX_SECONDS
) -> None:
    """The constants are seconds on one core of a 2021 server. They are only good to a factor of five."""
    size, space = algorithm.population, members.space
    states = _multisets(members.count, size)
    if states > MAX_STATES or size > 64:
        raise LimitError(f"the exact chain is past the limit of {MAX_STATES:,} states and lambda = 64: {_ADVICE}")
    chosen = strength(algorithm.mutation, space)
    if isinstance(chosen, Fraction):
        bits = space.n * math.log2(chosen.denominator) + space.n2 * math.log2(space.L)
    else:
        bits = math.log2(_multisets(space.n - chosen + 1, chosen)) + min(chosen, space.n2) * math.log2(space.L)
    words = 1 + size * (bits + 2) / 64
    broods = _multisets(members.branching, size)
    moves = states * min(states, broods * size) / 2
    widest = min(space.n1, space.n2) + 1 if isinstance(members, Classes) else max(Counter(members.costs).values())
    block = min(states, float(widest) ** size)

    estimate = states * broods * size * (1.2e-6 + 2e-8 * words) + states * block**2 * 2e-8
    if estimate > seconds:
        raise LimitError(f"the exact chain would take about {_past(estimate, seconds)}: {_ADVICE}")
    # Blocks of a one-bit chain share most of their determinants' factors.
    solution_words = states * words / (30 if members.branching <= 5 else 1)
    estimate += (moves * words + states * block**2 * words) * solution_words * 5e-10
    if rational and estimate > seconds:
        raise LimitError(
            f"the exact rational would take about {_past(estimate, seconds)}: "
            f"ask for an enclosure with `--digits`, or {_ADVICE}"
        )


def _multisets(kinds: int, size: int) -> float:
    return math.exp(min(700.0, math.lgamma(kinds + size) - math.lgamma(kinds) - math.lgamma(size + 1)))


def _past(estimate: float, limit: float) -> str:
    return f"{estimate:.2g} s, past the limit of {limit:g} s"
