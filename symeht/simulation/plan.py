"""A model as the integer arrays that both kernels read."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symeht.errors import LimitError, require_integer
from symeht.model.algorithm import TIES, Algorithm
from symeht.model.landscape import Landscape, costs_by_distance, space_of
from symeht.model.mutation import CountLaw, strength
from symeht.model.space import Space
from symeht.model.table import Table
from symeht.simulation.counts import alias_table, coin_weights, given_weights
from symeht.simulation.packing import Field, Words, fields_of, masks_of, unpacked

MAX_POSITIONS = 4096
MAX_L = 255
MAX_POPULATION = 4096
MAX_GENERATIONS = 10**10
MAX_RUNS = 10**14

_MAX_ALIAS_SLOTS = 2**22

HAMMING, BY_DISTANCE, LEADING_ONES, TABLE = range(4)

Integers = NDArray[np.int32]


class Settings(NamedTuple):
    """The scalars. `struct Settings` in kernel.cu has the same fields in the same order."""

    seed: int
    runs: int
    max_generations: int
    horizon: int  # (d, γ) is tallied in the generations before this one
    population: int
    children: int
    choose_parents: int  # 0 if each parent has one child
    ties: int  # an index into TIES
    multiset: int
    n1: int
    n: int
    others: int  # L, or 1 if there are no operations
    choices: int  # the number of fields that a mutation chooses from
    fixed_count: int  # how many positions mutate, or 0 if that is drawn from the alias table
    max_count: int
    alias_bits: int
    alias_stride: int  # between the alias tables of two distances, or 0 if there is one for all
    fitness: int  # HAMMING, BY_DISTANCE, LEADING_ONES or TABLE
    low_bits: int  # a table is looked up by these bits of the genotype, and then by the others
    high_bits: int
    optima: int  # how many of them `distances` lists, or 0 if it holds each row's distance


class Plan(NamedTuple):
    """Everything that a batch depends on. Arrays that a model does not use hold one zero."""

    settings: Settings
    fields: Words  # per choice: word, shift, mask, number of other values
    masks: Words  # per word: the optimum, fields' top bits, their other bits, edge bits, the given parent
    alias: Words  # per slot: a threshold, and the count for draws at or above it
    copy_thresholds: Words  # per member: below this, a multiset's member copies an earlier one
    offsets: Integers  # see `_lookup`
    ranks: Integers  # by row, or by distance
    distances: Integers

    @property
    def words(self) -> int:
        return len(self.masks) // 5


def make_plan(
    landscape: Landscape,
    algorithm: Algorithm,
    *,
    runs: int,
    seed: int,
    max_generations: int = 1,
    horizon: int = 0,
    parent: Sequence[int] | None = None,
) -> Plan:
    space = space_of(landscape)
    sizes = (
        ("n", space.n, MAX_POSITIONS),
        ("L", space.L, MAX_L),
        ("lambda", algorithm.children, MAX_POPULATION),
        ("mu", algorithm.population, MAX_POPULATION),
    )
    for name, size, most in sizes:
        if size > most:
            raise LimitError(f"{name} = {size:,} is past the simulator's limit of {most:,}")
    fields = fields_of(space)
    masks = masks_of(space, fields, parent or (0,) * space.n)
    count = strength(algorithm.mutation, space)
    rows = [coin_weights(space.n, count)] if isinstance(count, Fraction) else list(map(given_weights, count.rows))
    fixed = isinstance(count, CountLaw) and not count.by_distance and len(count.rows[0]) == 1
    max_count = max(map(len, rows)) - 1
    alias_bits = max(1, max_count.bit_length())
    if len(rows) << alias_bits > _MAX_ALIAS_SLOTS:
        raise LimitError(f"counts that depend on the distance are limited to {_MAX_ALIAS_SLOTS:,} entries")
    lookup = _lookup(landscape, fields, needs_distances=bool(horizon) or len(rows) > 1)
    if algorithm.mutation.name == "offspring-fair":
        fields += fields[space.n1 :] * (space.L - 1)  # an operation has L neighbours, an edge one
    settings = Settings(
        seed=(require_integer("the seed", seed, 0, 2**64 - 1) + 2**63) % 2**64 - 2**63,
        runs=require_integer("the number of runs or samples", runs, 1, MAX_RUNS),
        max_generations=require_integer("max-generations", max_generations, 0, MAX_GENERATIONS),
        horizon=require_integer("occupancy", horizon, 0, MAX_GENERATIONS),
        population=algorithm.population,
        children=algorithm.children,
        choose_parents=int(bool(algorithm.offspring)),
        ties=TIES.index(algorithm.ties),
        multiset=int(algorithm.init == "multiset"),
        n1=space.n1,
        n=space.n,
        others=space.L if space.n2 else 1,
        choices=len(fields),
        fixed_count=max_count * fixed,
        max_count=max_count,
        alias_bits=alias_bits,
        alias_stride=(2 << alias_bits) * (len(rows) > 1),
        fitness=lookup.fitness,
        low_bits=lookup.low_bits,
        high_bits=lookup.high_bits,
        optima=lookup.optima,
    )
    # Pólya's urn: copying one of i earlier members with probability i/(|S|+i) makes all multisets alike.
    size = space.size
    thresholds = [(member << 63) // (size + member) for member in range(algorithm.population)]
    return Plan(
        settings,
        np.array(fields, np.int64).ravel(),
        masks,
        np.concatenate([alias_table(weights, alias_bits) for weights in rows]),
        np.array(thresholds, np.int64),
        *(np.array(array, np.int32) for array in (lookup.offsets, lookup.ranks, lookup.distances)),
    )


class _Lookup(NamedTuple):
    fitness: int
    ranks: Any = (0,)
    distances: Any = (0,)
    offsets: Any = (0,)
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
