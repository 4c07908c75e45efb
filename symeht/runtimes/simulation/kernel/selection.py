"""Survival. Truncation counts to find the worst cost that survives, breaks its ties, and closes the gaps."""

from symeht.runtimes.simulation.kernel.compiling import inlined
from symeht.runtimes.simulation.kernel.fitness import WORST_COST, evaluate
from symeht.runtimes.simulation.kernel.streams import draw
from symeht.runtimes.simulation.kernel.vectors import (
    Rows,
    Vector,
    counted,
    filled,
    greatest,
    high_product,
    lane_bits,
    least,
    overwrite,
    select,
)
from symeht.runtimes.simulation.plan import AGING, COMMA, OFFSPRING, PARENTS, TABLE, UNIFORM, Plan


@inlined
def child_wins(plan: Plan, cost: Vector, parent_cost: Vector, stream: Rows) -> Vector:
    if plan.settings.ties == UNIFORM:
        return cost < parent_cost + (draw(stream) >> 31)
    return cost <= parent_cost if plan.settings.ties == OFFSPRING else cost < parent_cost


@inlined
def cost_range(pool: Rows, words: int, first: int, count: int) -> tuple[Vector, Vector]:
    best, worst = filled(WORST_COST), filled(0)
    for member in range(first, first + count):
        cost = pool[member * (words + 1) + words]
        best, worst = least(best, cost), greatest(worst, cost)
    return best, worst


@inlined
def _count_within(pool: Rows, words: int, count: int, limit: Vector) -> Vector:
    within = filled(0)
    for member in range(count):
        within = counted(within, pool[member * (words + 1) + words] <= limit)
    return within


@inlined
def _find_cut(plan: Plan, pool: Rows, words: int, best: Vector, worst: Vector) -> tuple[Vector, Vector]:
    """The μ-th least cost, which lies in best..worst, and how many costs are less."""
    settings = plan.settings
    low, high, better = best, worst, filled(0)
    probes = 0
    while lane_bits(low < high):
        # The cut seldom falls by more than two distances, while a table's costs lie far apart.
        probe = high - 1 if probes < (1 if settings.fitness == TABLE else 3) else (low + high - 1) >> 1
        within = _count_within(pool, words, settings.population + settings.children, probe)
        too_few = (within < settings.population) & (low < high)
        high = select((low < high) & ~too_few, probe, high)
        low, better = select(too_few, probe + 1, low), select(too_few, within, better)
        probes += 1
    return high, better


@inlined
def _sample(stream: Rows, is_candidate: Vector, wanted: Vector, left: Vector) -> tuple[Vector, Vector, Vector]:
    """Selection sampling: the next of `left` candidates is taken with probability wanted/left."""
    taken = is_candidate & (high_product(draw(stream), left) < wanted)
    return taken, wanted + taken, left + is_candidate


@inlined
def _mark_survivors(plan: Plan, pool: Rows, words: int, stream: Rows, cut: Vector, room: Vector) -> Vector:
    """`room` of those at the cut survive. Returns how many parents are dropped.

    Each cost is replaced by the number of those dropped before it on its side, which is how far a survivor moves.
    """
    settings, stride = plan.settings, words + 1
    size, children = settings.population, settings.children
    tied_parents = tied_children = filled(0)
    for member in range(size):
        tied_parents = counted(tied_parents, pool[member * stride + words] == cut)
    for member in range(size, size + children):
        tied_children = counted(tied_children, pool[member * stride + words] == cut)
    # Unless ties are uniform, only one side is sampled. The other survives whole, or not at all.
    if settings.ties == UNIFORM:
        among_parents, whole, wanted, left = filled(0), filled(0), room, tied_parents + tied_children
    else:
        preferred = tied_parents if settings.ties == PARENTS else tied_children
        whole = preferred < room
        among_parents = ~whole if settings.ties == PARENTS else whole
        wanted, left = room - (preferred & whole), select(among_parents, tied_parents, tied_children)
    parent_limit, child_limit = cut - (whole & ~among_parents), cut - (whole & among_parents)
    dropped_parents = dropped_children = filled(0)
    for member in range(max(size, children)):
        parent, child = member * stride + words, (size + member) * stride + words
        parent_cost = pool[parent] if member < size else filled(WORST_COST)
        child_cost = pool[child] if member < children else filled(WORST_COST)
        if settings.ties == UNIFORM:
            parent_taken, wanted, left = _sample(stream, parent_cost == cut, wanted, left)
            child_taken, wanted, left = _sample(stream, child_cost == cut, wanted, left)
        else:
            taken, wanted, left = _sample(stream, select(among_parents, parent_cost, child_cost) == cut, wanted, left)
            parent_taken, child_taken = taken & among_parents, taken & ~among_parents
        if member < size:
            pool[parent] = dropped_parents
            dropped_parents -= (parent_cost >= parent_limit) & ~parent_taken
        if member < children:
            pool[child] = dropped_children
            dropped_children -= (child_cost >= child_limit) & ~child_taken
    return dropped_parents


@inlined
def _close_gaps(pool: Rows, words: int, first: int, count: int) -> None:
    """Move each survivor forward by 1, 2, 4, … places, as the bits of its count of dropped members say.

    The counts stay where they are: between a survivor's old place and its new one they differ only in the bits that
    are used up. For the same reason nothing moves onto a survivor that stays.
    """
    stride, step = words + 1, 1
    while step < count:
        for member in range(first, first + count - step):
            start, source = member * stride, (member + step) * stride
            arrives = pool[source + words] & step != 0
            for word in range(words):
                overwrite(pool, start + word, arrives, pool[source + word])
        step *= 2


@inlined
def survive(plan: Plan, pool: Rows, words: int, stream: Rows, best: Vector, worst: Vector) -> tuple[Vector, Vector]:
    """Takes and gives the range of the parents' costs. Aging needs only that of the youngest, to see a hit."""
    size, children = plan.settings.population, plan.settings.children
    if plan.settings.survival == AGING:
        for row in range(size * (words + 1)):
            pool[row] = pool[row + children * (words + 1)]
        return cost_range(pool, words, size - children, children)
    if plan.settings.survival == COMMA:  # the parents tie with the worst child, and the children win ties
        best = worst = cost_range(pool, words, size, children)[1]
        for member in range(size):
            pool[member * (words + 1) + words] = worst
    return _truncate(plan, pool, words, stream, best, worst)


@inlined
def _truncate(plan: Plan, pool: Rows, words: int, stream: Rows, best: Vector, worst: Vector) -> tuple[Vector, Vector]:
    """The next parents are the surviving parents, then the surviving children backwards. Returns their cost range."""
    settings, stride = plan.settings, words + 1
    size, children = settings.population, settings.children
    if size == 1 and children == 1:
        wins = child_wins(plan, pool[stride + words], best, stream)
        for row in range(stride):
            overwrite(pool, row, wins, pool[stride + row])
        return pool[words], pool[words]
    best = least(best, cost_range(pool, words, size, children)[0])
    cut, better = _find_cut(plan, pool, words, best, worst)
    newcomers = _mark_survivors(plan, pool, words, stream, cut, filled(size) - better)
    _close_gaps(pool, words, 0, size)
    _close_gaps(pool, words, size, children)
    for place in range(size):
        start, source = (size - 1 - place) * stride, (size + min(place, children - 1)) * stride
        for word in range(words):
            overwrite(pool, start + word, newcomers > place, pool[source + word])
    evaluate(plan, pool, words, 0, size)
    return best, cut
