"""Costs and distances. A member is the rows from `start` on: the words of its genotype, and then its cost."""

from symeht.runtimes.simulation.kernel.compiling import inlined
from symeht.runtimes.simulation.kernel.vectors import Rows, Vector, filled, gather, least, numbers, popcount, select
from symeht.runtimes.simulation.packing import LOW_BITS, MASKS, OPTIMUM, TOP_BITS
from symeht.runtimes.simulation.plan import BY_DISTANCE, HAMMING, TABLE, Plan

WORST_COST = 2**31 - 1


@inlined
def _nonzero_fields(plan: Plan, word: int, difference: Vector) -> Vector:
    """The top bit of each field that is not 0."""
    masks = numbers(plan.masks)
    low = masks[MASKS * word + LOW_BITS]
    return ((difference & low) + low | difference) & masks[MASKS * word + TOP_BITS]


@inlined
def _wrong_fields(plan: Plan, pool: Rows, start: int, word: int) -> Vector:
    return _nonzero_fields(plan, word, pool[start + word] ^ numbers(plan.masks)[MASKS * word + OPTIMUM])


@inlined
def hamming(plan: Plan, pool: Rows, words: int, start: int) -> Vector:
    distance = filled(0)
    for word in range(words):
        distance += popcount(_wrong_fields(plan, pool, start, word))
    return distance


@inlined
def class_number(plan: Plan, pool: Rows, words: int, start: int) -> Vector:
    """Of a member whose cost is its distance."""
    number, classes = pool[start + words], numbers(plan.classes)
    for row in range(0, (plan.settings.groups - 1) * (words + 1), words + 1):
        wrong = filled(0)
        for word in range(words):
            wrong += popcount(_wrong_fields(plan, pool, start, word) & classes[row + 1 + word])
        number += wrong * classes[row]
    return number


@inlined
def _leading_ones(plan: Plan, pool: Rows, words: int, start: int) -> Vector:
    count, all_right = filled(0), filled(-1)
    for word in range(words):
        wrong = _wrong_fields(plan, pool, start, word)
        count += popcount(all_right & ~wrong & wrong - 1 & numbers(plan.masks)[MASKS * word + TOP_BITS])
        all_right &= wrong == 0
    return count


@inlined
def _row(plan: Plan, genes: Vector) -> Vector:
    """A table's genotypes have one word."""
    offsets, low = numbers(plan.offsets), plan.settings.low_bits
    if not low:
        return genes
    entry = gather(offsets, genes & (1 << low) - 1)
    return (entry >> 5) + gather(offsets, ((entry & 31) << plan.settings.high_bits) + (genes >> low) + (1 << low))


@inlined
def evaluate(plan: Plan, pool: Rows, words: int, first: int, count: int) -> None:
    """Give `count` members their costs. Each fitness has its own loop, so that the loop is short."""
    fitness, stride = plan.settings.fitness, words + 1
    starts = range(first, first + count * stride, stride)
    if fitness == TABLE:
        for start in starts:
            pool[start + words] = _row(plan, pool[start])
    elif fitness in (HAMMING, BY_DISTANCE):
        for start in starts:
            pool[start + words] = hamming(plan, pool, words, start)
    else:
        for start in starts:
            pool[start + words] = filled(plan.settings.n) - _leading_ones(plan, pool, words, start)
    if fitness in (TABLE, BY_DISTANCE):
        for start in starts:
            pool[start + words] = gather(numbers(plan.ranks), pool[start + words])


@inlined
def distance_of(plan: Plan, pool: Rows, words: int, start: int) -> Vector:
    if plan.settings.fitness != TABLE:
        return hamming(plan, pool, words, start)
    distances = numbers(plan.distances)
    if not plan.settings.optima:
        return gather(distances, _row(plan, pool[start]))
    nearest = filled(WORST_COST)
    for optimum in range(plan.settings.optima):
        nearest = least(nearest, popcount(_nonzero_fields(plan, 0, pool[start] ^ distances[optimum])))
    return nearest


@inlined
def occupied_cell(plan: Plan, pool: Rows, words: int) -> Vector:
    """The parents' distance d and their number γ at d, as d << 13 | γ."""
    nearest, members = filled(WORST_COST), filled(0)
    for member in range(plan.settings.population):
        distance = distance_of(plan, pool, words, member * (words + 1))
        members = select(distance < nearest, 1, members - (distance == nearest))
        nearest = least(nearest, distance)
    return nearest << 13 | members
