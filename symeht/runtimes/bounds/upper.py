"""Upper bounds on Hamming fitness that need no experiment. proofs.py has their proofs."""

from functools import cache, reduce
from itertools import pairwise
from operator import mul

from flint import arb, arb_mat, arb_poly

from symeht.runtimes.bounds.reach import Inapplicable, Reach, all_within
from symeht.runtimes.model.algorithm import Algorithm, resized

_LINEAGE_POSITIONS = 200
_LINEAGE_STEPS = 20_000
_MOST_FOLLOWED = 128  # members that `takeover` follows; ignoring the others only slows the chain
_RUNNERS_UP_LEVELS = 40
_STUCK = "a parent can be so placed that no child is closer, so this bound is infinite"


def lineages(reach: Reach, algorithm: Algorithm) -> arb:
    n, size = reach.n, algorithm.population
    times, rows = [arb()], []
    slowest: list[arb] = []
    for m in range(1, n + 1):
        slowest = [*map(arb.min, slowest, reach.least[m]), reach.least[m][m - 1]]
        if not slowest[-1] > 0:
            raise Inapplicable(_STUCK)
        steps = [high - low for low, high in pairwise([arb(), *slowest])]
        times.append(sum(map(mul, steps, times), arb(1)) / slowest[-1])
        rows.append([*steps[1:], 1 - slowest[-1], *[arb()] * (n - m)])
    alive = arb_mat([[reach.initial_cells(resized(algorithm), d)[0] for d in range(1, n + 1)]])
    ones, remaining = arb_mat([[1]] * n), arb_mat([[time] for time in times[1:]])
    if size == 1:
        return arb((alive * remaining)[0, 0])
    if n > _LINEAGE_POSITIONS:
        raise Inapplicable(f"it is limited to n = {_LINEAGE_POSITIONS} for lambda > 1")
    # P(T > t) falls, so a stride of generations can be charged at its first one.
    most_steps = min(_LINEAGE_STEPS, 40_000_000 // n**2)
    step, stride = arb_mat(rows), 1
    while 4 * times[-1] > stride * most_steps:
        step, stride = step * step, 2 * stride
    total = arb()
    for _ in range(most_steps):
        share = (alive * ones)[0, 0]
        everyone = all_within(share, reach.space.size, algorithm)
        # everyone/share only falls from here on, and one lineage's remaining time is known.
        rest = (alive * remaining)[0, 0] * ((everyone / share).min(1) if share > 0 else 1)
        if rest < total * 1e-12:
            return total + rest
        total, bound = total + stride * everyone, total + rest
        alive = alive * step
    return arb(bound)


def _grid(size: int, ratio: float) -> list[int]:
    counts = [1]
    while counts[-1] < size:
        counts.append(min(size, max(counts[-1] + 1, int(counts[-1] * ratio))))
    return counts


class _Takeover:
    """A chain on (d, leaders, runners-up): at least so many members within d, and so many more within d + 1.

    Counts are rounded down to a grid. `times[d][runners-up]` lists the mean time for each number of leaders.
    """

    def __init__(self, reach: Reach, size: int) -> None:
        self._reach, self._size = reach, size
        self._leaders, self._runners_up = _grid(size, 1.15), [0, *_grid(size, 1.6)]
        self._within = cache(self._chance_within)
        self.times: list[dict[int, list[arb]]] = [{0: [arb()] * (size + 1)}]

    def _chance_within(self, m: int, j: int) -> arb:
        """For any parent within m: one of parent and child is within j, and both are within m."""
        least, m = self._reach.least, min(m, self._reach.n)
        chances = [least[e][m if e <= j else j] for e in range(1, m + 1)]
        return reduce(arb.min, chances) if j >= 0 else arb()

    def _row(self, d: int, runners_up: int) -> list[arb]:
        level = self.times[max(d, 0)]
        return level[max(count for count in level if count <= runners_up)]

    def add_level(self, detailed: bool) -> None:
        d, size = len(self.times), self._size
        if not self._within(d, d - 1) > 0:
            raise Inapplicable(_STUCK)

        @cache
        def children(m: int, parents: int, j: int, none_within: int) -> arb_poly:
            """The generating function of the number of children within j, if none is within `none_within`."""
            within = self._within(m, j)
            return arb_poly([1 - within, within - self._within(m, none_within)]) ** parents

        leap = [self._row(d - 2, max(0, count - 1))[1] for count in range(size + 1)]
        level = {}
        for runners_up in self._runners_up if detailed else [0]:
            times = [arb()] * (size + 1)
            for leaders, next_count in reversed(list(pairwise([*self._leaders, size + 1]))):
                others = min(runners_up, size - leaders)
                level_kept, one_closer, any_closer = (
                    _padded(children(d, leaders, *event) * children(d + 1, others, *event), size)
                    for event in ((d, d - 1), (d - 1, d - 2), (d - 1, -1))
                )
                closer = self._row(d - 1, leaders)
                total = sum(map(mul, one_closer[1:], closer[1:]), arb(1))
                for count in range(1, leaders + others + 1):
                    total += (any_closer[count] - one_closer[count]) * closer[count].min(leap[count])
                idle = next_count - leaders if next_count <= size else size + 1
                total += sum(map(mul, level_kept[idle:], times[next_count:] + times[-1:] * size), arb())
                time = (total / (1 - sum(level_kept[:idle], arb()))).upper()
                times[leaders:next_count] = [time] * (next_count - leaders)
            level[runners_up] = times
        self.times.append(level)


def _padded(polynomial: arb_poly, degree: int) -> list[arb]:
    coefficients = polynomial.coeffs()
    return [*coefficients, *[arb()] * (degree + 1 - len(coefficients))]


def takeover(reach: Reach, algorithm: Algorithm) -> arb:
    followed = resized(algorithm, min(algorithm.population, _MOST_FOLLOWED))
    chain, tail, total = _Takeover(reach, followed.population), reach.initial_tail(followed), arb()
    for d in range(1, reach.n + 1):
        chain.add_level(detailed=d <= _RUNNERS_UP_LEVELS and bool(tail[d] > 1e-4))
        total += sum(map(mul, reach.initial_cells(followed, d), chain.times[d][0][1:]), arb())
    return total
