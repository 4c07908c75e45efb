"""First populations, and children. The pool holds the parents, the children, and the parents chosen for them."""

from collections.abc import Sized

from symeht.runtimes.simulation.kernel.compiling import LANES, inlined
from symeht.runtimes.simulation.kernel.fitness import distance_of
from symeht.runtimes.simulation.kernel.streams import draw, draw_where
from symeht.runtimes.simulation.kernel.vectors import (
    Numbers,
    Rows,
    Vector,
    counted,
    filled,
    gather,
    high_product,
    lane_bits,
    lane_numbers,
    least,
    numbers,
    overwrite,
    registers,
    rows_from,
    scatter,
    second_choice,
    select,
)
from symeht.runtimes.simulation.packing import EDGES, MASKS, OTHERS_AT, PARENT, SHIFT_AT, VALUE_AT, WORD_AT
from symeht.runtimes.simulation.plan import FIRST_TRIES, USUAL_COUNTS, Plan

_SHORT = 12  # words: up to here, going through all of them is faster than fetching one for each lane

# A position's word, shift and mask; a new value below its highest; and the highest, which stands in for the old one.
_Choice = tuple[Vector, Vector, Vector, Vector, Vector]


@inlined
def _word_of(pool: Rows, words: int, members: Vector, word: int) -> Vector:
    """For each lane, a word of a parent of its own choice. The one after the last is its cost."""
    return gather(pool, (members * (words + 1) + word) * LANES + lane_numbers())


@inlined
def _draw_genotype(plan: Plan, genes: Rows, words: int, stream: Rows) -> None:
    settings = plan.settings
    for word in range(words):
        edges = numbers(plan.masks)[MASKS * word + EDGES]
        genes[word] = draw(stream) & edges if edges else filled(0)
    word, shift, random, left = settings.n1 >> 5, settings.n1 & 31, filled(0), 0
    for _ in range(settings.n - settings.n1):
        if not left:
            random, left = draw(stream), settings.operations_a_draw
        if shift + settings.field_bits > 32:
            word, shift = word + 1, settings.padding
        genes[word if words > 1 else 0] |= high_product(random, settings.others + 1) << shift
        random, left, shift = random * (settings.others + 1), left - 1, shift + settings.field_bits


@inlined
def _draw_mixed_genotype(plan: Plan, genes: Rows, words: int, stream: Rows) -> None:
    for word in range(words):
        genes[word] = filled(0)
    for position in range(plan.settings.n):
        place = numbers(plan.places)[position]
        value = high_product(draw(stream), (place >> OTHERS_AT & 255) + 1)
        genes[place >> WORD_AT if words > 1 else 0] |= value << (place >> SHIFT_AT & 31)


@inlined
def draw_parents(plan: Plan, pool: Rows, spare: Rows, shape: Sized, stream: Rows, fresh: Vector) -> None:
    """In the `fresh` lanes; all lanes' streams move on. The costs are left to be found."""
    words, genes = len(shape), registers(shape, spare)
    for member in range(plan.settings.population):
        if plan.settings.given_start:
            for word in range(words):
                genes[word] = filled(numbers(plan.masks)[MASKS * word + PARENT])
        elif plan.settings.mixed:
            _draw_mixed_genotype(plan, genes, words, stream)
        else:
            _draw_genotype(plan, genes, words, stream)
        if plan.settings.multiset and member:
            copies = draw(stream) >> 1 < numbers(plan.copy_thresholds)[member]
            originals = high_product(draw(stream), member)
            for word in range(words):
                genes[word] = select(copies, _word_of(pool, words, originals, word), genes[word])
        start = member * (words + 1)
        for word in range(words):
            overwrite(pool, start + word, fresh, genes[word])


@inlined
def _word_at(rows: Rows, start: int, words: int, which: Vector) -> Vector:
    """For each lane, a word of its own choice of the genotype at `start`."""
    if words > _SHORT:
        return gather(rows, (which + start) * LANES + lane_numbers())
    found = rows[start]
    for word in range(1, words):
        found = select(which == word, rows[start + word], found)
    return found


@inlined
def _computed_choice(plan: Plan, words: int, random: Vector) -> _Choice:
    settings = plan.settings
    choice = high_product(random, settings.choices)
    is_edge, operation = choice < settings.n1, choice - settings.n1
    if settings.choices == settings.n:
        value = second_choice(random, settings.choices, settings.others)
    else:  # an operation is as many choices as it has other values
        value = operation
        operation = high_product(operation, settings.others_reciprocal)
        value -= operation * settings.others
    if words == 1:
        which, shift = filled(0), select(is_edge, choice, operation * settings.field_bits + settings.n1)
    else:
        slot = operation + settings.first_slot
        further = high_product(slot, settings.slots_reciprocal)
        which = select(is_edge, choice >> 5, further + (settings.n1 >> 5))
        shift = select(is_edge, choice & 31, (slot - further * settings.slots) * settings.field_bits + settings.padding)
    field = select(is_edge, 1, (1 << settings.field_bits) - 1)
    return which, shift, field, select(is_edge, 0, value), select(is_edge, 1, settings.others)


@inlined
def _listed_choice(plan: Plan, random: Vector) -> _Choice:
    settings = plan.settings
    place = gather(numbers(plan.places), high_product(random, settings.choices) + settings.n)
    others, value = place >> OTHERS_AT & 255, place >> VALUE_AT & 255
    if settings.choices == settings.n:
        value = high_product(random * settings.choices, others)
    field = others
    for distance in 1, 2, 4:  # sets all bits below the highest
        field |= field >> distance
    return place >> WORD_AT, place >> SHIFT_AT & 31, field, value, others


@inlined
def _mutate(plan: Plan, pool: Rows, start: int, genes: Rows, words: int, random: Vector, wanted: Vector) -> Vector:
    """Change a position in the `wanted` lanes, unless it differs from the parent's. Returns where one changed."""
    if plan.settings.mixed:
        which, shift, field, value, highest = _listed_choice(plan, random)
    else:
        which, shift, field, value, highest = _computed_choice(plan, words, random)
    if words == 1:
        which = filled(0)
    inherited = _word_at(pool, start, words, which)
    old = inherited >> shift & field
    change = (old ^ select(value == old, highest, value)) << shift
    own = _word_at(genes, 0, words, which)
    changed = wanted & ((own ^ inherited) & field << shift == 0)
    own = select(changed, own ^ change, own)
    if words > _SHORT:
        scatter(genes, which * LANES + lane_numbers(), own)
    else:
        for word in range(words):
            genes[word] = select(which == word, own, genes[word])
    return changed


@inlined
def _draw_count(plan: Plan, pool: Rows, start: int, words: int, stream: Rows) -> Vector:
    """The k-th mutation takes place if the random number is within the k-th threshold."""
    settings, thresholds, count = plan.settings, numbers(plan.thresholds), filled(0)
    random = draw(stream) >> 1
    if settings.by_distance:
        row = distance_of(plan, pool, words, start) * settings.row_length
        for more in range(settings.row_length):
            within = random <= gather(thresholds, row + more)
            if not lane_bits(within):
                break
            count -= within
    else:
        for more in range(USUAL_COUNTS):
            count = counted(count, random <= thresholds[more])
        more = USUAL_COUNTS
        while lane_bits(random <= thresholds[more]):
            count -= random <= thresholds[more]
            more += 1
    if settings.rarity:
        count &= draw(stream) >> 32 - settings.rarity == 0
    return count


@inlined
def _tournament(plan: Plan, pool: Rows, words: int, stream: Rows) -> Vector:
    """Of equally good contestants the first wins, who is uniform among them."""
    winner = high_product(draw(stream), plan.settings.population)
    if plan.settings.tournament > 1:
        best = _word_of(pool, words, winner, words)
        for _ in range(1, plan.settings.tournament):
            rival = high_product(draw(stream), plan.settings.population)
            cost = _word_of(pool, words, rival, words)
            winner, best = select(cost < best, rival, winner), least(cost, best)
    return winner


@inlined
def _choose_parents(plan: Plan, pool: Rows, words: int, stream: Rows) -> int:
    """The member from which on the children's parents stand in a row. Chosen ones are copied behind the children."""
    settings = plan.settings
    if not settings.tournament:
        return 0
    first = settings.population + settings.children
    for member in range(first, first + settings.children):
        chosen = _tournament(plan, pool, words, stream)
        for word in range(words):
            genes = _word_of(pool, words, chosen, word) if settings.population > 1 else pool[word]
            pool[member * (words + 1) + word] = genes
    return first


@inlined
def breed(plan: Plan, pool: Rows, spare: Rows, pending: Numbers, shape: Sized, stream: Rows) -> None:
    """Make the children's genotypes. Until it is done, a child has in place of its cost the mutations still to come.

    Finishing one child before the next would wait for each mutation, and mispredict the last. So all get their first
    tries, and then those that need more get one more each, round after round.
    """
    settings, words, genes = plan.settings, len(shape), registers(shape, spare)
    parents, children = _choose_parents(plan, pool, words, stream) * (words + 1), settings.population * (words + 1)
    unfinished = 0
    for place in range(0, settings.children * (words + 1), words + 1):
        parent, child = parents + place, children + place
        for word in range(words):
            genes[word] = pool[parent + word]
        if settings.fixed_count == 1:
            _mutate(plan, pool, parent, genes, words, draw(stream), filled(-1))
        else:
            fixed = settings.fixed_count
            left = filled(fixed) if fixed else _draw_count(plan, pool, parent, words, stream)
            for _ in range(FIRST_TRIES):
                left += _mutate(plan, pool, parent, genes, words, draw(stream), left > 0)
            pool[child + words], pending[unfinished] = left, place
            unfinished += lane_bits(left > 0) != 0
        for word in range(words):
            pool[child + word] = genes[word]
    while unfinished:
        waiting, unfinished = unfinished, 0
        for turn in range(waiting):
            place = pending[turn]
            own = rows_from(pool, children + place)
            left = own[words]
            left += _mutate(plan, pool, parents + place, own, words, draw_where(stream, left > 0), left > 0)
            own[words], pending[unfinished] = left, place
            unfinished += lane_bits(left > 0) != 0
