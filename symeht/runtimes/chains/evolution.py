"""The chain generation by generation: its law at each time, and averages that hold for all time."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from flint import arb, fmpq

from symeht.errors import LimitError
from symeht.expressions.precision import working_precision
from symeht.runtimes.chains.chain import Chain
from symeht.runtimes.chains.weights import Value, Weight, whole

_MAX_WORK = 2e8  # moves times generations, with long numbers counting more
_AVERAGE_WORK = 6e6
_QUICK_WORK = 1e7


class Law(NamedTuple):
    survival: Value
    occupancy: dict[tuple[int, int], Value]
    drift: Value | None  # given T > t


def generation_laws(chain: Chain, generations: int, digits: int | None) -> list[Law]:
    """Rationals, or balls of about `digits` digits."""
    if _work(chain, generations, is_rational=not digits) > _MAX_WORK:
        raise LimitError("following this chain for so many generations is past the limit: ask for fewer, or `--digits`")
    with working_precision(int(3.33 * (digits or 0)) + 96):
        start = zip(chain.start.states, chain.start.weights, strict=True)
        masses: dict[int, Weight] = {state: arb(weight) if digits else weight for state, weight in start}
        scale = _ratio(arb(1) if digits else 1, chain.start_denominator)
        cells, laws = list(map(chain.cell, chain.states)), []
        for _ in range(generations):
            by_cell: dict[tuple[int, int], Weight] = defaultdict(int)
            for state, mass in masses.items():
                by_cell[cells[state]] += mass
            alive = sum(by_cell.values())
            fall = sum(mass * chain.distance_falls[state] for state, mass in masses.items())
            occupancy = {cell: mass * scale for cell, mass in sorted(by_cell.items())}
            drift = _ratio(fall, alive * chain.denominator) if masses else None
            laws.append(Law(alive * scale, occupancy, drift))
            masses, scale = _advanced(chain, masses), scale / chain.denominator
        return laws


def exact_hit_chance(chain: Chain, generations: int) -> fmpq | None:
    """P(T ≤ generations), if that takes only seconds."""
    if _work(chain, generations, is_rational=True) > _QUICK_WORK:
        return None
    masses: dict[int, Weight] = dict(zip(chain.start.states, chain.start.weights, strict=True))
    for _ in range(generations if masses else 0):
        masses = _advanced(chain, masses)
    alive = whole(sum(masses.values()))
    return 1 - fmpq(alive, chain.start_denominator * chain.denominator**generations) if alive else fmpq(1)


def _work(chain: Chain, generations: int, is_rational: bool) -> float:
    length = generations * chain.denominator.bit_length() if is_rational else 0
    return (chain.moves + len(chain.states) * (20 + length / 40)) * generations * (1 + length / 4000)


def _advanced(chain: Chain, masses: dict[int, Weight]) -> dict[int, Weight]:
    following: dict[int, Weight] = defaultdict(int)
    for state, mass in masses.items():
        row = chain.rows[state]
        for other, weight in zip(row.states, row.weights, strict=True):
            following[other] += mass * weight
    return following


def _ratio(top: Weight, bottom: Weight) -> Value:
    if isinstance(top, arb) or isinstance(bottom, arb):
        return arb(top) / bottom
    return fmpq(top, bottom)


class Averages(NamedTuple):
    """E[value | T > t] for the first generations, and a ball that bounds it from above in all of them."""

    first: list[arb]
    ceiling: arb


def highest_average(chain: Chain, values: Sequence[arb]) -> Averages:
    """Bound sup_t E[value(state at t) | T > t], which a finite computation can do.

    From time s on, that average is a mixture of the averages s steps after each state, so the largest of
    those bounds all later times. It falls as s grows; stop once an early time is known to be higher.
    """
    sums, alive = list(values), [arb(1)] * len(values)
    first: list[arb] = []
    for _ in range(max(2, min(2000, int(_AVERAGE_WORK / (chain.moves + 4 * len(values) + 1))))):
        ratios = [total / mass for total, mass in zip(sums, alive, strict=True) if not mass.is_zero()]
        if not ratios:
            return Averages(first, reduce(arb.max, first))  # every run has ended
        later = reduce(arb.max, ratios)
        first.append(arb(chain.start.times(sums)) / chain.start.times(alive))
        if later < reduce(arb.max, first) + arb(2) ** -40 * abs(later):
            break
        sums = [arb(row.times(sums)) for row in chain.rows]
        alive = [arb(row.times(alive)) for row in chain.rows]
    return Averages(first, reduce(arb.max, [*first, later]))
