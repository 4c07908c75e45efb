"""The CPU kernel. kernel.cu draws the same random words for the same purposes, so their counts agree.

A lane works through the runs lane, lane + lanes, ... and can stop after any generation: all it needs to
go on is in `state` and `pool`. Cost is a genotype's place in the order of fitness; cost 0 is a target.

A population is two lists: `kept`, better than the worst cost `cut`, and `tied`, at that cost. Children
join one of the two or are dropped unseen, so selection rarely has to look at the whole population.

Numba's cache notices changes to this file alone, which is why the kernel is one file.
"""

from collections.abc import Sized

from symeht.simulation.intrinsics import (
    Pointer,
    address,
    entry_point,
    folded_product,
    high_product,
    inlined,
    popcount,
    select,
    shift_right,
    wrapping_add,
    wrapping_mul,
)
from symeht.simulation.packing import MOVE_LENGTH, Words
from symeht.simulation.plan import BY_DISTANCE, HAMMING, TABLE, Integers, Plan

Moves = Words | None

_GOLDEN = 0x9E3779B97F4A7C15 - 2**64
_STRIDE = 0xA0761D6478BD642F - 2**64
_WHITENER = 0xE7037ED1A0B428DB - 2**64
_MIX_1 = 0xBF58476D1CE4E5B9 - 2**64
_MIX_2 = 0x94D049BB133111EB - 2**64
_OFFSPRING, _PARENTS, _UNIFORM = range(3)
_RUN, _GENERATION, _COUNTER, _KEPT, _CUT, _BEST, _FIRST_TIED = range(7)
_WORST_COST = 2**31 - 1


@inlined
def _mix(word: int) -> int:
    word = wrapping_mul(word ^ shift_right(word, 30), _MIX_1)
    word = wrapping_mul(word ^ shift_right(word, 27), _MIX_2)
    return word ^ shift_right(word, 31)


@inlined
def _stream(seed: int, run: int) -> int:
    """A run's first counter, by SplitMix64."""
    return _mix(wrapping_add(_mix(wrapping_add(seed, _GOLDEN)), wrapping_mul(run, _GOLDEN)))


@inlined
def _draw(counter: int) -> tuple[int, int]:
    """wyrand: a random word and the next counter."""
    counter = wrapping_add(counter, _STRIDE)
    return folded_product(counter, counter ^ _WHITENER), counter


@inlined
def _copy(pool: Pointer, words: int, source: int, destination: int) -> None:
    for word in range(words):
        pool[destination * words + word] = pool[source * words + word]


@inlined
def _mutate(
    plan: Plan, moves: Moves, pool: Pointer, words: int, parent: int, child: int, last: int, random: int, first: bool
) -> None:
    """One step of Floyd's sampling: change one of the fields 0..last, or `last` if that one has changed."""
    if moves is not None:  # the same choice of field and value, as one choice among ready-made changes
        table, others, genes = address(moves), plan.settings.others, pool[parent]
        move = high_product(random, (last + 1) * others) * MOVE_LENGTH
        if not first and (genes ^ pool[child]) & table[move + 17]:
            move = (last * others + high_product(wrapping_mul(random, last + 1), others)) * MOVE_LENGTH
        pool[child] = (genes if first else pool[child]) ^ table[move + (shift_right(genes, table[move + 16]) & 15)]
        return
    fields = address(plan.fields)
    field = 4 * high_product(random, last + 1)
    word = fields[field] if words > 1 else 0
    if not first:
        changed = pool[child * words + word] ^ pool[parent * words + word]
        if shift_right(changed, fields[field + 1]) & fields[field + 2]:
            field = 4 * last
            word = fields[field] if words > 1 else 0
    genes, shift = pool[child * words + word], fields[field + 1]
    old = shift_right(genes, shift) & fields[field + 2]
    new = high_product(wrapping_mul(random, last + 1), fields[field + 3])
    new += new >= old
    pool[child * words + word] = genes ^ (old ^ new) << shift


@inlined
def _nonzero_fields(masks: Pointer, word: int, difference: int) -> int:
    """The top bit of each field that is not 0."""
    low = masks[5 * word + 2]
    return (wrapping_add(difference & low, low) | difference) & masks[5 * word + 1]


@inlined
def _hamming(plan: Plan, pool: Pointer, words: int, member: int) -> int:
    masks, distance = address(plan.masks), 0
    for word in range(words):
        distance += popcount(_nonzero_fields(masks, word, pool[member * words + word] ^ masks[5 * word]))
    return distance


@inlined
def _row(plan: Plan, genes: int) -> int:
    offsets, low = address(plan.offsets), plan.settings.low_bits
    entry = offsets[genes & (1 << low) - 1]
    return (entry >> 5) + offsets[(1 << low) + ((entry & 31) << plan.settings.high_bits) + (genes >> low)]


@inlined
def _cost(plan: Plan, fitness: int, pool: Pointer, words: int, member: int) -> int:
    if fitness == HAMMING:
        return _hamming(plan, pool, words, member)
    if fitness == TABLE:
        return address(plan.ranks)[_row(plan, pool[member])]
    if fitness == BY_DISTANCE:
        return address(plan.ranks)[_hamming(plan, pool, words, member)]
    masks, cost = address(plan.masks), plan.settings.n
    for word in range(words):
        wrong = _nonzero_fields(masks, word, pool[member * words + word] ^ masks[5 * word])
        cost -= popcount(masks[5 * word + 1] & ~wrong & wrapping_add(wrong, -1))
        if wrong:
            break
    return cost


@inlined
def _distance(plan: Plan, pool: Pointer, words: int, member: int) -> int:
    distances = address(plan.distances)
    if plan.settings.fitness != TABLE:
        return _hamming(plan, pool, words, member)
    if not plan.settings.optima:
        return distances[_row(plan, pool[member])]
    least = _WORST_COST
    for optimum in range(plan.settings.optima):
        least = min(least, popcount(_nonzero_fields(address(plan.masks), 0, pool[member] ^ distances[optimum])))
    return least


@inlined
def _count(plan: Plan, distance: int, random: int) -> int:
    alias, bits = address(plan.alias), plan.settings.alias_bits
    slot = shift_right(random, 64 - bits)
    place = 2 * slot + plan.settings.alias_stride * distance
    return select(random & shift_right(-1, bits + 1) < alias[place], slot, alias[place + 1])


@inlined
def _initialise(plan: Plan, pool: Pointer, costs: Pointer, words: int, counter: int) -> tuple[int, int]:
    """Draw the first population into `kept`. Returns the least cost and the counter."""
    settings, fields, best = plan.settings, address(plan.fields), _WORST_COST
    for member in range(settings.population):
        copies = False
        if settings.multiset:
            random, counter = _draw(counter)
            copies = shift_right(random, 1) < address(plan.copy_thresholds)[member]
        if copies:
            random, counter = _draw(counter)
            _copy(pool, words, high_product(random, member), member)
        else:
            for word in range(words):
                random, counter = _draw(counter)
                pool[member * words + word] = random & address(plan.masks)[5 * word + 3]
            left = 0
            for field in range(4 * settings.n1, 4 * settings.n, 4):
                if not left:  # one word serves three operations, with a bias below 2^-40
                    random, counter = _draw(counter)
                    left = 3
                radix = fields[field + 3] + 1
                pool[member * words + fields[field]] |= high_product(random, radix) << fields[field + 1]
                random, left = wrapping_mul(random, radix), left - 1
        costs[member] = _cost(plan, settings.fitness, pool, words, member)
        best = min(best, costs[member])
    return best, counter


@inlined
def _duel(plan: Plan, moves: Moves, pool: Pointer, words: int, parent_cost: int, counter: int) -> tuple[int, bool, int]:
    """Make member 1 a child of member 0. Returns its cost, whether it wins, and the counter."""
    settings = plan.settings
    count = settings.fixed_count
    if not count:
        random, counter = _draw(counter)
        count = _count(plan, _distance(plan, pool, words, 0) if settings.alias_stride else 0, random)
    _copy(pool, words, 0, 1)
    for last in range(settings.choices - count, settings.choices):
        random, counter = _draw(counter)
        _mutate(plan, moves, pool, words, 0, 1, last, random, False)
    cost, wins_ties = _cost(plan, settings.fitness, pool, words, 1), int(settings.ties == _OFFSPRING)
    if settings.ties == _UNIFORM:
        random, counter = _draw(counter)
        wins_ties = shift_right(random, 63)
    return cost, cost < parent_cost + wins_ties, counter


@inlined
def _list_mutations(
    plan: Plan, pool: Pointer, events: Pointer, words: int, parents: int, counter: int, by_distance: bool
) -> tuple[int, int]:
    """An event is a child and the last field that a mutation may choose. Returns their number and the counter."""
    total = 0
    for member in range(plan.settings.children):
        random, counter = _draw(counter)
        count = _count(plan, _distance(plan, pool, words, parents + member) if by_distance else 0, random)
        event = (member << 16) + plan.settings.choices - count
        for step in range(4):
            events[total + step] = event + step
        if count > 4:
            for step in range(4, count):
                events[total + step] = event + step
        total += count
    return total, counter


@inlined
def _breed(
    plan: Plan, moves: Moves, pool: Pointer, events: Pointer, words: int, parents: int, children: int, counter: int
) -> int:
    """Mutate the copies at `children` of the members at `parents`."""
    settings = plan.settings
    size, choices = settings.children, settings.choices
    if settings.fixed_count == 1:
        for member in range(size):
            random, counter = _draw(counter)
            _mutate(plan, moves, pool, words, parents + member, children + member, choices - 1, random, True)
    elif settings.fixed_count:
        for member in range(size):
            for last in range(choices - settings.fixed_count, choices):
                random, counter = _draw(counter)
                _mutate(plan, moves, pool, words, parents + member, children + member, last, random, False)
    else:
        # One flat list of mutations spares a mispredicted loop for every child.
        if settings.alias_stride:
            total, counter = _list_mutations(plan, pool, events, words, parents, counter, True)
        else:  # a loop of its own, without the code for distances
            total, counter = _list_mutations(plan, pool, events, words, parents, counter, False)
        for step in range(total):
            random, counter = _draw(counter)
            member, last = events[step] >> 16, events[step] & 0xFFFF
            _mutate(plan, moves, pool, words, parents + member, children + member, last, random, False)
    return counter


@inlined
def _admit(
    plan: Plan, fitness: int, pool: Pointer, costs: Pointer, words: int, places: tuple[int, int, int, int, int]
) -> tuple[int, int, int]:
    """Append each child to the kept, to the tied, or to neither. Returns both new ends and the least cost."""
    children, kept, end_tied, cut, best = places
    for child in range(children, children + plan.settings.children):
        cost = _cost(plan, fitness, pool, words, child)
        _copy(pool, words, child, kept)
        _copy(pool, words, child, end_tied)
        costs[kept] = cost
        kept += cost < cut
        end_tied += cost == cut
        best = min(best, cost)
    return kept, end_tied, best


@inlined
def _lower_cut(costs: Pointer, kept: int, size: int, best: int, cut: int) -> int:
    """The `size`-th least cost among the kept, which lies in best..cut-1 and is mostly the last of these."""
    low, high = best, cut - 1
    probe = high - 1
    while low < high:
        within = 0
        for member in range(kept):
            within += costs[member] <= probe
        if within >= size:
            high = probe
        else:
            low = probe + 1
        probe = (low + high) >> 1
    return high


@inlined
def _regroup(
    pool: Pointer, costs: Pointer, words: int, kept: int, parents: int, cut: int, first_tied: int
) -> tuple[int, int, int]:
    """Split the kept, of which the first `parents` are parents, at a new cut: kept, tied, tied parents."""
    better = tied = tied_parents = 0
    for member in range(kept):
        cost = costs[member]
        _copy(pool, words, member, first_tied + tied)
        _copy(pool, words, member, better)
        costs[better] = cost
        better += cost < cut
        tied += cost == cut
        tied_parents = select(member < parents, tied, tied_parents)
    return better, tied, tied_parents


@inlined
def _break_ties(
    plan: Plan, pool: Pointer, words: int, first: int, tied: int, parents: int, excess: int, counter: int
) -> tuple[int, int]:
    """Drop `excess` of the tied, parents standing before children. Returns the first left, and the counter."""
    ties = plan.settings.ties
    step, edge, disfavoured = 1, first, parents if ties == _OFFSPRING else tied
    if ties == _PARENTS:
        step, edge, disfavoured = -1, first + tied - 1, tied - parents
    wholesale = select(excess >= disfavoured, disfavoured, 0)
    span = select(excess >= disfavoured, tied - disfavoured, disfavoured)
    edge += step * wholesale
    for dropped in range(excess - wholesale):
        random, counter = _draw(counter)
        _copy(pool, words, edge, edge + step * high_product(random, span - dropped))
        edge += step
    return first if ties == _PARENTS else edge, counter


@inlined
def _occupied_cell(plan: Plan, pool: Pointer, words: int, kept: int, first_tied: int) -> int:
    """The population's distance d and its number of members γ at d, as d << 13 | γ."""
    least, members = _WORST_COST, 0
    for member in range(plan.settings.population):
        place = select(member < kept, member, first_tied + member - kept)
        distance = _distance(plan, pool, words, place)
        members = select(distance < least, 1, members + (distance == least))
        least = min(least, distance)
    return least << 13 | members


@inlined
def _tally(tally: Words, key: int) -> bool:
    """Count `key` in a hash table of (key + 1, count) whose last word is its load. True once half full."""
    table, capacity = address(tally), len(tally) >> 1
    slot = high_product(wrapping_mul(key, _GOLDEN), capacity)
    while table[2 * slot] != key + 1:
        if not table[2 * slot]:
            table[2 * slot], table[2 * slot + 1] = key + 1, 1
            table[2 * capacity] += 1
            return 2 * table[2 * capacity] >= capacity
        slot = (slot + 1) & (capacity - 1)
    table[2 * slot + 1] += 1
    return False


@entry_point
def advance_runs(
    plan: Plan,
    moves: Moves,
    width: Sized,
    lane_state: Words,
    lane_pool: Words,
    scratch: Integers,
    tally: Words,
    lanes: int,
    budget: int,
) -> None:
    """Go on for `budget` generations. Tallies t << 26 at a hit, and t << 26 | d << 13 | γ before it.

    `width` has one item for each word of a genotype. As a tuple it compiles the loops over words away.
    `moves`, if given, is the genotypes' `move_table`.
    """
    settings, words, size = plan.settings, len(width), plan.settings.population
    state, pool, costs = address(lane_state), address(lane_pool), address(scratch)
    # The pool holds the kept, two areas that take turns holding the tied, the children and their chosen parents.
    area, single = size + settings.children + 1, size == 1 and settings.children == 1
    children, events = 3 * area, address(scratch[area:])
    run, generation, counter = state[_RUN], state[_GENERATION], state[_COUNTER]
    kept, cut, best, first_tied = state[_KEPT], state[_CUT], state[_BEST], state[_FIRST_TIED]
    full = False
    while budget and run < settings.runs and not full:
        budget -= 1
        generation += 1
        if generation and single:
            cost, wins, counter = _duel(plan, moves, pool, words, best, counter)
            _copy(pool, words, int(wins), 0)
            best = min(best, cost)
        else:
            if generation:
                parents = select(first_tied < 2 * area, 2 * area, area)
                for member in range(size):
                    source = select(member < kept, member, first_tied + member - kept)
                    _copy(pool, words, source, parents + member)
                    _copy(pool, words, source, children + member)
                originals = parents
                if settings.choose_parents:
                    originals = children + settings.children
                    for child in range(settings.children):
                        random, counter = _draw(counter)
                        source = parents + high_product(random, size)
                        _copy(pool, words, source, children + child)
                        _copy(pool, words, source, originals + child)
                counter = _breed(plan, moves, pool, events, words, originals, children, counter)
                kept_parents, first_tied = kept, parents + kept
                places = children, kept, parents + size, cut, best
                if settings.fitness == HAMMING:  # a loop of its own, without the other fitnesses' code
                    kept, end_tied, best = _admit(plan, HAMMING, pool, costs, words, places)
                else:
                    kept, end_tied, best = _admit(plan, settings.fitness, pool, costs, words, places)
                tied, tied_parents = end_tied - first_tied, size - kept_parents
            else:
                best, counter = _initialise(plan, pool, costs, words, _stream(settings.seed, run))
                kept = kept_parents = size
                cut = tied = tied_parents = 0
                for member in range(size):
                    cut = max(cut, costs[member] + 1)
            if not single:
                if kept >= size:
                    cut, first_tied = _lower_cut(costs, kept, size, best, cut), area
                    kept, tied, tied_parents = _regroup(pool, costs, words, kept, kept_parents, cut, area)
                first_tied, counter = _break_ties(
                    plan, pool, words, first_tied, tied, tied_parents, kept + tied - size, counter
                )
        if not best:
            full = _tally(tally, generation << 26)
        elif generation < settings.horizon:
            full = _tally(tally, generation << 26 | _occupied_cell(plan, pool, words, kept, first_tied))
        if not best or generation == settings.max_generations:
            run, generation = run + lanes, -1
    state[_RUN], state[_GENERATION], state[_COUNTER] = run, generation, counter
    state[_KEPT], state[_CUT], state[_BEST], state[_FIRST_TIED] = kept, cut, best, first_tied


@entry_point
def advance_steps(
    plan: Plan,
    moves: Moves,
    width: Sized,
    lane_state: Words,
    lane_pool: Words,
    scratch: Integers,
    tally: Words,
    lanes: int,
    budget: int,
) -> None:
    """Make `budget` more children of the given parent. Tallies wins << 26 | d1 << 13 | d2."""
    settings, words, masks = plan.settings, len(width), address(plan.masks)
    state, pool = address(lane_state), address(lane_pool)
    for word in range(words):
        pool[word] = masks[5 * word + 4]
    parent_cost = _cost(plan, settings.fitness, pool, words, 0)
    run, full = state[_RUN], False
    while budget and run < settings.runs and not full:
        cost, wins, _ = _duel(plan, moves, pool, words, parent_cost, _stream(settings.seed, run))
        edges = 0
        for word in range(words):
            edges += popcount(_nonzero_fields(masks, word, pool[words + word] ^ masks[5 * word]) & masks[5 * word + 3])
        full = _tally(tally, wins << 26 | edges << 13 | cost - edges)
        run, budget = run + lanes, budget - 1
    state[_RUN] = run
