"""Choosing the solver that a model's structure and size call for."""

from typing import NamedTuple

from symeht.errors import LimitError
from symeht.runtimes.chains.chain import Chain
from symeht.runtimes.chains.cost import MAX_SECONDS, require_affordable, weight_bits
from symeht.runtimes.chains.individuals import Label, individuals
from symeht.runtimes.chains.moments import Moments, enclosed_moments, exact_moments, slowest_mean
from symeht.runtimes.chains.table_chain import TableChain, TrapChance
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape
from symeht.runtimes.model.needs import ELITISM, ONE_PARENT, meets
from symeht.runtimes.model.table import Table

_TABLE_DIGITS = 10
_SMALL_TABLE_SECONDS = 5.0
_LONG_WEIGHT = 1200  # bits


class Solution(NamedTuple):
    moments: Moments
    digits: int | None
    trap: list[tuple[Label, ...]]
    basins: list[TrapChance]


def build_chain(landscape: Landscape, algorithm: Algorithm, seconds: float = MAX_SECONDS) -> Chain:
    """With exact weights, and states that each have one distance."""
    members = individuals(landscape, algorithm, distances=True)
    require_affordable(members, algorithm, False, seconds)
    return Chain(members, algorithm)


def chain_to_follow(landscape: Landscape, algorithm: Algorithm, seconds: float) -> Chain:
    """With exact weights. It may be too large to solve."""
    members = individuals(landscape, algorithm)
    require_affordable(members, algorithm, False, seconds, solved=False)
    return Chain(members, algorithm)


def _is_table_walk(landscape: Landscape, algorithm: Algorithm) -> bool:
    return isinstance(landscape, Table) and meets(algorithm, *TableChain.NEEDS)


def solve_time(
    landscape: Landscape, algorithm: Algorithm, digits: int | None, variance: bool, seconds: float
) -> Solution:
    """Rationals without `digits`, except that a large table is always enclosed."""
    if not (isinstance(landscape, Table) and _is_table_walk(landscape, algorithm)):
        return _by_chain(landscape, algorithm, digits, variance, seconds)
    try:
        moments, basins = TableChain(landscape, algorithm).solve(digits or _TABLE_DIGITS, variance)
    except LimitError as refusal:
        try:
            return _by_chain(landscape, algorithm, digits, variance, seconds)
        except LimitError:
            if digits is None and algorithm.start:  # the general chain can still enclose what a start leads to
                return solve_time(landscape, algorithm, _TABLE_DIGITS, variance, seconds)
            raise refusal from None
    trap: list[tuple[Label, ...]] = [(genotype,) for basin in basins[:1] for genotype in basin.trap]
    if digits is None:
        try:
            return Solution(
                _by_chain(landscape, algorithm, None, variance, _SMALL_TABLE_SECONDS).moments, None, trap, basins
            )
        except LimitError:
            pass
    return Solution(moments, digits or _TABLE_DIGITS, trap, basins)


def _by_chain(
    landscape: Landscape, algorithm: Algorithm, digits: int | None, variance: bool, seconds: float
) -> Solution:
    members = individuals(landscape, algorithm)
    rate = algorithm.mutation.rate
    balls = bool(digits and rate and rate.at(members.space.n) < 1 and meets(algorithm, ELITISM, ONE_PARENT))
    balls = balls and not isinstance(landscape, Table) and weight_bits(members, algorithm) > _LONG_WEIGHT
    require_affordable(members, algorithm, not digits, seconds, balls)
    if digits and balls:
        moments = enclosed_moments(
            lambda: Chain(individuals(landscape, algorithm, balls=True), algorithm), digits, variance
        )
        return Solution(moments, digits, [], [])
    chain = Chain(members, algorithm)
    moments = enclosed_moments(lambda: chain, digits, variance) if digits else exact_moments(chain, variance)
    trap = [members.labels_of(state) for state in chain.trap()]
    return Solution(moments, digits, trap, [])


def slowest_time(landscape: Landscape, algorithm: Algorithm, seconds: float) -> float:
    """An upper bound on the mean time given a hit, from whichever state is slowest."""
    members = individuals(landscape, algorithm)
    try:
        require_affordable(members, algorithm, False, seconds)
    except LimitError:
        if isinstance(landscape, Table) and _is_table_walk(landscape, algorithm):
            return TableChain(landscape, algorithm).slowest_mean()
        raise
    return slowest_mean(Chain(members, algorithm))
