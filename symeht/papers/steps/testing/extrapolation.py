"""The sum of a series whose terms dwindle slowly, as those of 1/i² do, by Levin's u-transformation."""

from collections.abc import Sequence
from math import comb

from flint import arb

from symeht.expressions.values import Value

_ORDER = 14
_LEAST_DECAY = 1.05  # the transformation also gives a number to a series that diverges
_AGREEMENT = 1e-11  # relative


def extrapolated(terms: Sequence[Value]) -> arb | None:
    """None unless the terms fall fast enough, and the estimates from two stretches of them agree.

    >>> from flint import fmpq
    >>> from symeht.expressions.values import computing_with
    >>> with computing_with(192, 192):
    ...     round(float(extrapolated([fmpq(1, i * i) for i in range(1, 41)])), 6)  # π²/6
    1.644934
    """
    middle, last = len(terms) // 2, len(terms)
    decay = 1.0 if terms[-1] * terms[-2] < 0 else 2**_LEAST_DECAY
    if not abs(arb(terms[last - 1])) * decay < abs(arb(terms[middle - 1])):
        return None
    early, late = _estimate(terms[:middle]), _estimate(terms)
    error = abs(early - late)
    return late + arb(0, (4 * error).upper()) if error < _AGREEMENT * abs(late) else None


def _estimate(terms: Sequence[Value]) -> arb:
    """From the partial sums that end at the last terms. It is not finite if one of those terms is 0."""
    first = len(terms) - _ORDER
    partial, above, below = sum(map(arb, terms[: first - 1]), arb(0)), arb(0), arb(0)
    for step, count in enumerate(range(first, len(terms) + 1)):
        partial += terms[count - 1]
        weight = (-1) ** step * comb(_ORDER, step) * count ** (_ORDER - 2) / arb(terms[count - 1])
        above, below = above + weight * partial, below + weight
    return above / below
