"""A model as the integer arrays that both kernels read."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from symeht.errors import LimitError, require_integer
from symeht.runtimes.model.algorithm import TIES, Algorithm
from symeht.runtimes.model.landscape import Landscape, costs_by_distance, space_of, start_of
from symeht.runtimes.model.mutation import CountLaw, strength
from symeht.runtimes.model.selection import SURVIVALS
from symeht.runtimes.model.space import Space, classes_in, is_mixed, most_others, neighbours_in
from symeht.runtimes.model.table import Table
from symeht.runtimes.simulation.counts import coin_weights, given_weights, rarity_of, thresholds_of
from symeht.runtimes.simulation.packing import (
    MASKS,
    Field,
    Integers,
    class_masks,
    fields_of,
    layout_of,
    masks_of,
    places_of,
    unpacked,
)

MAX_POSITIONS = 4096
MAX_L = 255
MAX_POPULATION = 4096
MAX_GENERATIONS = 10**10
MAX_RUNS = 10**14
MAX_CLASSES = 2**26  # of a one-step batch

STEPS_A_STREAM = 64  # samples of a one-step batch
FIRST_TRIES = 3  # at a mutation, which a child gets before the next child is begun
USUAL_COUNTS = 5  # thresholds that are tested without asking whether any lane needs them
_MAX_THRESHOLDS = 2**22
_DIRECT_BITS = 18  # a table of genotypes this short is looked up in one step

HAMMING, BY_DISTANCE, LEADING_ONES, TABLE = range(4)
OFFSPRING, PARENTS, UNIFORM = map(TIES.index, ("offspring", "parents", "uniform"))
PLUS, COMMA, AGING = map(SURVIVALS.index, ("plus", "comma", "aging"))


class Settings(NamedTuple):
    """The scalars."""

    seed: int
    runs: int
    max_generations: int
    horizon: int  # (d, γ) is tallied in the generations before this one
    record_stride: int  # unless 0, the least cost so far is tallied instead, at its multiples and in the last of those
    population: int
    children: int
    tournament: int  # 0 if each parent has one child
    survival: int  # PLUS, COMMA or AGING
    ties: int  # OFFSPRING, PARENTS or UNIFORM
    multiset: int
    given_start: int  # whether every first member is the masks' parent
    groups: int
    mixed: int  # whether `places` say where the positions are; then n1, `others` and the layout are not used
    n1: int
    n: int
    others: int  # L, or 1 if there are no operations
    others_reciprocal: int  # 2^32/others, rounded up, for dividing by it
    operations_a_draw: int  # of a first genotype, from one random word
    field_bits: int  # these four are the `Layout`
    padding: int
    slots: int
    first_slot: int
    slots_reciprocal: int
    choices: int  # n, or the number of neighbours for offspring-fair mutation
    fixed_count: int  # how many positions mutate, or 0 if that is drawn
    by_distance: int  # whether each distance has a row of thresholds
    row_length: int
    rarity: int  # see `rarity_of`
    fitness: int  # HAMMING, BY_DISTANCE, LEADING_ONES or TABLE
    low_bits: int  # a table is looked up by these bits of the genotype, and then by the others; or by all, if 0
    high_bits: int
    optima: int  # how many of them `distances` lists, or 0 if it holds each row's distance


class Plan(NamedTuple):
    """Everything that a batch depends on. Arrays that a model does not use hold one zero."""

    settings: Settings
    masks: Integers  # `MASKS` for each word
    thresholds: Integers  # see `thresholds_of`; each row ends in -1
    copy_thresholds: Integers  # per member: below this, a multiset's member copies an earlier one
    offsets: Integers  # see `_lookup`
    ranks: Integers  # by row, or by distance
    distances: Integers
    places: Integers  # see `places_of`
    classes: Integers  # see `class_masks`
    streams: int  # one for each run, or for each `STEPS_A_STREAM` samples

    @property
    def words(self) -> int:
        return len(self.masks) // MASKS

    @property
    def highest_cost(self) -> int:
        return max(self.settings.n, int(self.ranks.max()))


def make_plan(
    landscape: Landscape,
    algorithm: Algorithm,
    *,
    runs: int,
    seed: int,
    max_generations: int = 1,
    horizon: int = 0,
    record_stride: int = 0,
    parent: Sequence[int] | None = None,
) -> Plan:
    space = space_of(landscape)
    sizes = (
        ("n", space.n, MAX_POSITIONS),
        ("L", most_others(space), MAX_L),
        ("lambda", algorithm.children, MAX_POPULATION),
        ("mu", algorithm.population, MAX_POPULATION),
    )
    for name, size, most in sizes:
        if size > most:
            raise LimitError(f"{name} = {size:,} is past the simulator's limit of {most:,}")
    if parent and classes_in(space) > MAX_CLASSES:
        raise LimitError(f"a one-step batch is limited to spaces of {MAX_CLASSES:,} classes")
    fields, start, selection = fields_of(space), start_of(landscape, algorithm), algorithm.selection
    masks = masks_of(space, fields, parent or start or (0,) * space.n)
    count = strength(algorithm.mutation, space)
    rows = [coin_weights(space.n, count)] if isinstance(count, Fraction) else list(map(given_weights, count.rows))
    fixed = isinstance(count, CountLaw) and not count.by_distance and len(count.rows[0]) == 1
    row_length = max(USUAL_COUNTS + 1, *map(len, rows))
    if len(rows) * row_length > _MAX_THRESHOLDS:
        raise LimitError(f"counts that depend on the distance are limited to {_MAX_THRESHOLDS:,} entries")
    lookup = _lookup(landscape, fields, needs_distances=bool(horizon and not record_stride) or len(rows) > 1)
    regular = Space.layers(space.n, most_others(space)) if is_mixed(space) else space
    layout, others, is_fair = layout_of(regular), most_others(space), algorithm.mutation.name == "offspring-fair"
    settings = Settings(
        seed=(require_integer("the seed", seed, 0, 2**64 - 1) + 2**63) % 2**64 - 2**63,
        runs=require_integer("the number of runs or samples", runs, 1, MAX_RUNS),
        max_generations=require_integer("max-generations", max_generations, 0, MAX_GENERATIONS),
        horizon=require_integer("occupancy", horizon, 0, MAX_GENERATIONS + bool(record_stride)),
        record_stride=record_stride,
        population=algorithm.population,
        children=algorithm.children,
        tournament=0 if selection.paired else selection.tournament,
        survival=SURVIVALS.index(selection.survival),
        ties=TIES.index(algorithm.ties) if selection.is_elitist else OFFSPRING,
        multiset=int(algorithm.init == "multiset"),
        given_start=int(start is not None),
        groups=len(space.groups),
        mixed=int(is_mixed(space)),
        n1=regular.n1,
        n=space.n,
        others=others,
        others_reciprocal=_reciprocal(others),
        operations_a_draw=max(count for count in range(1, 9) if (others + 1) ** count <= 256),
        **layout._asdict(),
        slots_reciprocal=_reciprocal(layout.slots),
        choices=neighbours_in(space) if is_fair else space.n,
        fixed_count=len(rows[0]) - 1 if fixed else 0,
        by_distance=int(len(rows) > 1),
        row_length=row_length,
        rarity=rarity_of(rows),
        fitness=lookup.fitness,
        low_bits=lookup.low_bits,
        high_bits=lookup.high_bits,
        optima=lookup.optima,
    )
    # Pólya's urn: copying one of i earlier members with probability i/(|S|+i) makes all multisets alike.
    size = space.size
    copy_thresholds = [((member << 32) // (size + member) + 1) // 2 for member in range(algorithm.population)]
    arrays = copy_thresholds, lookup.offsets, lookup.ranks, lookup.distances
    copying, offsets, ranks, distances = (np.array(array, np.int32) for array in arrays)
    thresholds = np.concatenate([thresholds_of(weights, settings.rarity, row_length) for weights in rows])
    streams = settings.runs if parent is None else -(-settings.runs // STEPS_A_STREAM)
    unused = np.zeros(1, np.int32)
    places = places_of(fields, is_fair) if is_mixed(space) else unused
    classes = class_masks(space, fields) if parent else unused
    return Plan(settings, masks, thresholds, copying, offsets, ranks, distances, places, classes, streams)


def _reciprocal(divisor: int) -> int:
    """The upper half of its product with a number below 2^32/divisor is that number over the divisor."""
    return -(-(2**32) // divisor) % 2**32


class _Lookup(NamedTuple):
    fitness: int
    ranks: ArrayLike = (0,)
    distances: ArrayLike = (0,)
    offsets: ArrayLike = (0,)
    low_bits: int = 0
    high_bits: int = 0
    optima: int = 0


def _lookup(landscape: Landscape, fields: list[Field], needs_distances: bool) -> _Lookup:
    """A genotype's row is (e >> 5) + offsets[2^low_bits + ((e & 31) << high_bits) + high], for e = offsets[low].

    For cells, the low bits are the edges, and e & 31 says which nodes' operations count.
    """
    if isinstance(landscape, Space):
        return _Lookup(HAMMING)
    if not isinstance(landscape, Table):
        costs = costs_by_distance(landscape)
        return _Lookup(BY_DISTANCE, costs) if costs else _Lookup(LEADING_ONES)
    bits, cells = fields[-1].shift + fields[-1].mask.bit_length(), landscape._cells
    if landscape._listed and bits <= _DIRECT_BITS:
        rows = np.ravel_multi_index(tuple(unpacked(fields, np.arange(1 << bits)).T), landscape.space.radices)
        return _Lookup(TABLE, landscape._ranks[rows], landscape._distances[rows] if needs_distances else (0,))
    if landscape._listed or cells is None:
        low = min((field.shift for field in fields if 2 * field.shift >= bits), default=bits)
        halves = unpacked(fields, np.arange(1 << low)), unpacked(fields, np.arange(1 << bits - low) << low)
        first, second = (np.ravel_multi_index(tuple(half.T), landscape.space.radices) for half in halves)
        distances = landscape._distances if needs_distances else (0,)
        return _Lookup(TABLE, landscape._ranks, distances, np.concatenate([first << 5, second]), low, bits - low)
    low = landscape.space.n1
    operations = unpacked(fields[low:], np.arange(1 << bits - low) << low)
    offsets = cells.first_labelled << 5 | cells.inner_kept, cells.operation_offsets(np.arange(32)[:, None], operations)
    optima = np.array(landscape.optima) @ [1 << field.shift for field in fields] if needs_distances else (0,)
    ranks = landscape._row_ranks[cells.cell_of]
    return _Lookup(TABLE, ranks, optima, np.concatenate(offsets, axis=None), low, bits - low, len(optima))
