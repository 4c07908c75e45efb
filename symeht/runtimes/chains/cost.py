"""Estimating what a chain costs before building it, so that a hopeless one is refused at once."""

import math
from fractions import Fraction

from symeht.errors import LimitError
from symeht.runtimes.chains.individuals import Individuals, Prefixes
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.mutation import strength
from symeht.runtimes.model.space import Space, classes_in

MAX_SECONDS = 120.0
MAX_STATES = 400_000
_MAX_POPULATION = 64
_ADVICE = "use `bounds` or `simulate` instead"


def weight_bits(members: Individuals, algorithm: Algorithm) -> float:
    """About how long the chain's weights are."""
    space, law = members.space, strength(algorithm.mutation, members.space)
    if isinstance(law, Fraction):
        bits = space.n * math.log2(law.denominator) + _value_bits(space, space.n)
    else:
        subsets = max(math.log2(_multisets(space.n - q + 1, q) * chance.denominator) for q, chance in law.rows[-1])
        bits = subsets + _value_bits(space, law.most)
        if len(law.rows[-1]) > 1 or law.by_distance:  # several counts need a common denominator
            bits += space.n
    return algorithm.children * (bits + 2 + (algorithm.tournament - 1) * math.log2(algorithm.population))


def _value_bits(space: Space, most: int) -> float:
    return sum(min(most, group.positions) * math.log2(group.others) for group in space.groups)


def require_affordable(
    members: Individuals,
    algorithm: Algorithm,
    rational: bool,
    seconds: float = MAX_SECONDS,
    balls: bool = False,
    solved: bool = True,
) -> None:
    """The constants are seconds on one core of a 2021 server. They are only good to a factor of five.

    A chain that is only followed for some generations need not be `solved`.
    """
    size, children, space, selection = algorithm.population, algorithm.children, members.space, algorithm.selection
    tuples = _sequences if selection.keeps_order else _multisets
    states = tuples(members.count, size) if members.count <= MAX_STATES else math.inf
    if states > MAX_STATES or (size > 1 and max(size, children) > _MAX_POPULATION):
        raise LimitError(
            f"the exact chain is past the limit of {MAX_STATES:,} states and {_MAX_POPULATION} members: {_ADVICE}"
        )
    words = 4 if balls else 1 + weight_bits(members, algorithm) / 64
    kinds_of_child = members.branching if selection.paired else min(members.count, members.branching * size)
    broods = members.branching if size == 1 else tuples(kinds_of_child, children) * size
    if isinstance(members, Prefixes) and children > 1:
        broods *= math.prod(group.positions / 2 + 1 for group in space.groups)
    law = strength(algorithm.mutation, space)
    laws = 0.0 if isinstance(law, Fraction) else members.count * _terms_of_a_law(space, law.most)
    moves = states * min(states, broods) / 2
    block = widest_block(members, algorithm) if solved else 0

    each = 1.5e-6 + 2e-8 * words ** (1.4 if size == 1 and children > 1 else 1)
    estimate = (states * broods + laws) * each + states * block**2 * 2e-8
    if estimate > seconds:
        raise LimitError(f"the exact chain would take about {_past(estimate, seconds)}: {_ADVICE}")
    # Blocks of a one-bit chain share most of their determinants' factors.
    solution_words = states * words / (30 if members.branching <= 5 and size > 1 and selection.is_elitist else 1)
    estimate += (moves * words + states * block**2 * words) * solution_words * 5e-10
    if rational and estimate > seconds:
        raise LimitError(
            f"the exact rational would take about {_past(estimate, seconds)}: "
            f"ask for an enclosure with `--digits`, or {_ADVICE}"
        )


def widest_block(members: Individuals, algorithm: Algorithm) -> float:
    selection = algorithm.selection
    states = (_sequences if selection.keeps_order else _multisets)(members.count, selection.parents)
    return min(states, _sequences(members.widest_level, selection.parents)) if selection.is_elitist else states


def _terms_of_a_law(space: Space, most: int) -> float:
    """Each way in which the mutations fall on the later groups has a product of a polynomial for each group."""
    later = space.groups[1:]
    splits = min(math.prod(min(most, group.positions) + 1 for group in later), _multisets(len(later) + 1, most))
    return splits * min(classes_in(space), (most / 2 + 1) ** min(most, len(space.groups)))


def _sequences(kinds: int, size: int) -> float:
    return math.exp(min(600.0, size * math.log(kinds)))


def _multisets(kinds: int, size: int) -> float:
    return math.exp(min(600.0, math.lgamma(kinds + size) - math.lgamma(kinds) - math.lgamma(size + 1)))


def _past(estimate: float, limit: float) -> str:
    return f"{estimate:.2g} s, past the limit of {limit:g} s"
