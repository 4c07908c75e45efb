"""The entry points: one thread's share of a batch, a limited amount of work at a time.

Thread i of `threads` does the runs i, i + threads, … All it needs to go on is in `state` and `memory`.
"""

from collections.abc import Sized

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from symeht.runtimes.simulation.kernel.compiling import LANES, entry_point, inlined
from symeht.runtimes.simulation.kernel.fitness import class_number, evaluate, occupied_cell
from symeht.runtimes.simulation.kernel.selection import child_wins, cost_range, survive
from symeht.runtimes.simulation.kernel.streams import GOLDEN, STATE, copy_stream, start_stream
from symeht.runtimes.simulation.kernel.variation import breed, draw_parents
from symeht.runtimes.simulation.kernel.vectors import (
    Numbers,
    Rows,
    Vector,
    filled,
    lane_bits,
    lane_numbers,
    least,
    numbers,
    registers,
    rows,
    rows_from,
    select,
)
from symeht.runtimes.simulation.packing import MASKS, PARENT, Integers, Words
from symeht.runtimes.simulation.plan import STEPS_A_STREAM, Plan

# A thread's state. `LIVE` has a bit for each lane with a run, and `BIRTHS` starts the clock's values at their births.
FINISHED, STARTED, CLOCK, LIVE, IDLED, DEADLINE, WATCHED_UNTIL, BIRTHS = range(8)
# Its memory, in rows: the streams, one row to hand values to scalar code, the least cost so far, and the pool.
_KEYS, _RECORD, POOL = range(len(STATE), len(STATE) + 3)
_ALL_LANES = (1 << LANES) - 1


@inlined
def _tally(tally: Words, key: int) -> None:
    """Count `key` in a hash table of (key + 1, count) whose last word is its load."""
    table, capacity = numbers(tally), len(tally) >> 1
    slot = np.int64(np.uint64(key) * GOLDEN >> np.uint64(32)) & capacity - 1
    while table[2 * slot] != key + 1:  # type: ignore[index]
        if not table[2 * slot]:  # type: ignore[index]
            table[2 * slot] = key + 1  # type: ignore[index]
            table[2 * capacity] += 1
            break
        slot = slot + 1 & capacity - 1
    table[2 * slot + 1] += 1  # type: ignore[index]


@inlined
def _has_room(tally: Words) -> bool:
    return 4 * numbers(tally)[len(tally) - 1] < len(tally) - 1


@inlined
def _as_mask(bits: int) -> Vector:
    return filled(bits) >> lane_numbers() & 1 == 1


@inlined
def _start_runs(plan: Plan, state: Numbers, cells: Numbers, idle: int, thread: int, threads: int) -> int:
    """Give each idle lane the next run's stream. Returns the lanes for which there was a run left."""
    started = 0
    while idle:
        lane, idle, run = trailing_zeros(idle), idle & idle - 1, thread + threads * state[STARTED]
        start_stream(cells, lane, plan.settings.seed, run)
        if run < plan.settings.runs:
            started |= 1 << lane
            state[STARTED] += 1
            state[BIRTHS + lane] = state[CLOCK]
    state[DEADLINE] = min(state[DEADLINE], state[CLOCK] + plan.settings.max_generations)
    state[WATCHED_UNTIL] = state[CLOCK] + plan.settings.horizon
    return started


@inlined
def _is_watched(plan: Plan, generation: int) -> bool:
    last, stride = plan.settings.horizon - 1, plan.settings.record_stride
    return generation == last or (generation < last and (not stride or not generation % stride))


@inlined
def _record(plan: Plan, state: Numbers, cells: Numbers, tally: Words, lanes: int, hits: int) -> None:
    """Tally these lanes' generations, and end the runs that have hit or run out of time."""
    while lanes:
        lane, lanes = trailing_zeros(lanes), lanes & lanes - 1
        generation, has_hit = state[CLOCK] - state[BIRTHS + lane], hits >> lane & 1
        if has_hit or _is_watched(plan, generation):
            _tally(tally, generation << 26 | (0 if has_hit else cells[_KEYS * LANES + lane]))
        if has_hit or generation == plan.settings.max_generations:
            state[LIVE] ^= 1 << lane
            state[FINISHED] += 1


@inlined
def _next_deadline(plan: Plan, state: Numbers) -> int:
    oldest = state[CLOCK] + 1
    for lane in range(LANES):
        if state[LIVE] >> lane & 1:
            oldest = min(oldest, state[BIRTHS + lane])
    return oldest + plan.settings.max_generations


@inlined
def _lane_count(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


@inlined
def _areas(plan: Plan, memory: Integers, words: int) -> tuple[Rows, Rows, Numbers]:
    """The pool, spare rows for one genotype, and a number for each child."""
    spare = POOL + (plan.settings.population + 2 * plan.settings.children) * (words + 1)
    return rows_from(rows(memory), POOL), rows_from(rows(memory), spare), numbers(memory[(spare + words) * LANES :])


@entry_point
def advance_runs(
    plan: Plan,
    shape: Sized,
    thread_state: Words,
    memory: Integers,
    tally: Words,
    thread: int,
    threads: int,
    budget: int,
) -> None:
    """Go on for `budget` generations. Tallies t << 26 at a hit, and before it t << 26 | d << 13 | γ,
    or t << 26 | the least cost so far.

    `shape` has one item for each word of a genotype. As a tuple it compiles the loops over words away.
    """
    settings, words, state, kept = plan.settings, len(shape), numbers(thread_state), rows(memory)
    pool, spare, pending = _areas(plan, memory, words)
    stream, size = registers(STATE, kept), settings.population
    # Refilling costs the same for one lane as for all, so lanes wait until they have idled for about as long.
    patience = LANES // 3 + 1 + LANES // settings.children
    copy_stream(kept, stream)
    best, worst = cost_range(pool, words, 0, size)
    while budget and _has_room(tally):
        budget -= 1
        idle, has_more = _ALL_LANES ^ state[LIVE], thread + threads * state[STARTED] < settings.runs
        if has_more and (idle == _ALL_LANES or state[IDLED] >= patience):
            copy_stream(stream, kept)
            moved = _start_runs(plan, state, numbers(memory), idle, thread, threads)
            copy_stream(kept, stream)
            draw_parents(plan, pool, spare, shape, stream, _as_mask(idle))
            for row in range(len(STATE)):
                stream[row] = select(_as_mask(idle), stream[row], kept[row])
            evaluate(plan, pool, words, 0, size)
            best, worst = cost_range(pool, words, 0, size)
            kept[_RECORD] = select(_as_mask(idle), best, kept[_RECORD])
            state[LIVE], state[IDLED] = state[LIVE] | moved, 0
        elif idle != _ALL_LANES:
            breed(plan, pool, spare, pending, shape, stream)
            evaluate(plan, pool, words, size * (words + 1), settings.children)
            best, worst = survive(plan, pool, words, stream, best, worst)
            moved = state[LIVE]
            state[CLOCK] += 1
            state[IDLED] += _lane_count(idle)
        else:
            break
        hits = lane_bits(best == 0) & moved
        is_watched, is_late = state[CLOCK] < state[WATCHED_UNTIL], state[CLOCK] >= state[DEADLINE]
        if is_watched:
            kept[_RECORD] = least(kept[_RECORD], best)
            kept[_KEYS] = kept[_RECORD] if settings.record_stride else occupied_cell(plan, pool, words)
        _record(plan, state, numbers(memory), tally, moved if is_watched or is_late else hits, hits)
        if is_late:
            state[DEADLINE] = _next_deadline(plan, state)
    copy_stream(stream, kept)


@entry_point
def advance_steps(
    plan: Plan,
    shape: Sized,
    thread_state: Words,
    memory: Integers,
    tally: Words,
    thread: int,
    threads: int,
    budget: int,
) -> None:
    """Make `budget` more children of the given parent in each lane. Tallies wins << 26 | the class's number.

    Here a run is `STEPS_A_STREAM` samples, which share a stream.
    """
    settings, words, state, kept = plan.settings, len(shape), numbers(thread_state), rows(memory)
    pool, spare, pending = _areas(plan, memory, words)
    stream, cells, child = registers(STATE, kept), numbers(memory), words + 1
    for word in range(words):
        pool[word] = filled(numbers(plan.masks)[MASKS * word + PARENT])
    evaluate(plan, pool, words, 0, 1)
    while budget and _has_room(tally) and (thread + threads * state[STARTED]) * STEPS_A_STREAM < settings.runs:
        budget -= 1
        step = state[CLOCK] % STEPS_A_STREAM
        for lane in range(0 if step else LANES):
            start_stream(cells, lane, settings.seed, thread + threads * (state[STARTED] + lane))
        copy_stream(kept, stream)
        breed(plan, pool, spare, pending, shape, stream)
        evaluate(plan, pool, words, child, 1)
        wins = child_wins(plan, pool[child + words], pool[words], stream)
        kept[_KEYS] = wins & 1 << 26 | class_number(plan, pool, words, child)
        copy_stream(stream, kept)
        for lane in range(LANES):
            if (thread + threads * (state[STARTED] + lane)) * STEPS_A_STREAM + step < settings.runs:
                _tally(tally, cells[_KEYS * LANES + lane])
                state[FINISHED] += 1
        state[CLOCK] += 1
        if step == STEPS_A_STREAM - 1:
            state[STARTED] += LANES
