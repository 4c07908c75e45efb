"""A model as the integer arrays that both kernels read."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symeht.errors import LimitError, require_integer
from symeht.model.algorithm import TIES, Algorithm, strength
from symeht.model.landscape import Landscape, Table, space_of
from symeht.model.space import Space

MAX_POSITIONS = 4096
MAX_L = 255
MAX_POPULATION = 4096
MAX_GENERATIONS = 10**10
MAX_RUNS = 10**14

Words = NDArray[np.int64]
Integers = NDArray[np.int32]


class Settings(NamedTuple):
    """The scalars. `struct Settings` in kernel.cu has the same fields in the same order."""

    seed: int
    runs: int
    max_generations: int
    horizon: int  # (d, γ) is tallied in the generations before this one
    population: int
    ties: int  # an index into TIES
    multiset: int
    n1: int
    n: int
    choices: int  # the number of fields that a mutation chooses from
    fixed_count: int  # how many positions mutate, or 0 if that is drawn from the alias table
    max_count: int
    alias_bits: int
    table_split: int  # 0 on Hamming fitness


class Plan(NamedTuple):
    """Everything that a batch depends on. Arrays that a model does not use hold one zero."""

    settings: Settings
    fields: Words  # per choice: word, shift, mask, number of other values
    masks: Words  # per word: the optimum, fields' top bits, their other bits, edge bits, the given parent
    alias: Words  # per slot: a threshold, and the count for draws at or above it
    copy_thresholds: Words  # per member: below this, a multiset's member copies an earlier one
    offsets: Integers  # a genotype's row is the sum of two of these, one for each half of its word
    ranks: Integers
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
        ("lambda", algorithm.population, MAX_POPULATION),
    )
    for name, size, most in sizes:
        if size > most:
            raise LimitError(f"{name} = {size:,} is past the simulator's limit of {most:,}")
    fields = _fields(space)
    masks = _masks(space, fields, parent or (0,) * space.n)
    count = strength(algorithm.mutation, space)
    weights = _count_weights(space.n, count) if isinstance(count, Fraction) else [2**63]
    alias_bits = max(1, (len(weights) - 1).bit_length())
    unused = np.zeros(1, np.int32)
    split, offsets, ranks, distances = 0, unused, unused, unused
    if isinstance(landscape, Table):
        split, offsets = _row_offsets(space, fields)
        ranks, distances = landscape.ranks.copy(), landscape.distances
    if algorithm.mutation.name == "offspring-fair":
        fields += fields[space.n1 :] * (space.L - 1)  # an operation has L neighbours, an edge one
    settings = Settings(
        seed=_signed(require_integer("the seed", seed, 0, 2**64 - 1)),
        runs=require_integer("the number of runs or samples", runs, 1, MAX_RUNS),
        max_generations=require_integer("max-generations", max_generations, 0, MAX_GENERATIONS),
        horizon=require_integer("occupancy", horizon, 0, MAX_GENERATIONS),
        population=algorithm.population,
        ties=TIES.index(algorithm.ties),
        multiset=int(algorithm.init == "multiset"),
        n1=space.n1,
        n=space.n,
        choices=len(fields),
        fixed_count=0 if isinstance(count, Fraction) else count,
        max_count=len(weights) - 1,
        alias_bits=alias_bits,
        table_split=split,
    )
    # Pólya's urn: copying one of i earlier members with probability i/(|S|+i) makes all multisets alike.
    size = space.size
    thresholds = [(member << 63) // (size + member) for member in range(algorithm.population)]
    return Plan(
        settings,
        np.array(fields, np.int64).ravel(),
        masks,
        _alias_table(weights, alias_bits),
        np.array(thresholds, np.int64),
        offsets,
        ranks,
        distances,
    )


class _Field(NamedTuple):
    word: int
    shift: int
    mask: int
    others: int


def _signed(word: int) -> int:
    return word - (word >> 63 << 64)


def _fields(space: Space) -> list[_Field]:
    """Pack the positions into 64-bit words; none straddles two."""
    fields, word, shift = [], 0, 0
    for radix in space.radices:
        bits = (radix - 1).bit_length()
        if shift + bits > 64:
            word, shift = word + 1, 0
        fields.append(_Field(word, shift, (1 << bits) - 1, radix - 1))
        shift += bits
    return fields


def _masks(space: Space, fields: list[_Field], parent: Sequence[int]) -> Words:
    masks = [[0] * 5 for _ in range(fields[-1].word + 1)]
    for position, field in enumerate(fields):
        low = field.mask >> 1
        for place, value in enumerate((1, low + 1, low, int(position < space.n1), parent[position])):
            masks[field.word][place] |= value << field.shift
    return np.array(masks, np.uint64).view(np.int64).ravel()


def _count_weights(n: int, rate: Fraction) -> list[int]:
    """How many of n coins show heads, in multiples of 2^-63, by tossing one coin after another."""
    guard = 2**96
    heads = guard * rate.numerator // rate.denominator
    law = np.array([guard], dtype=object)
    for _ in range(n):
        moved = law * heads // guard
        law = np.append(law - moved, 0) + np.insert(moved, 0, 0)
        if not law[-1]:
            law = law[:-1]
    weights = np.diff(np.cumsum(law) >> 33, prepend=0)
    return [int(weight) for weight in np.trim_zeros(weights, "b")]


def _alias_table(weights: list[int], bits: int) -> Words:
    """Walker's alias table in whole numbers, so that each count has exactly its weight out of 2^63."""
    share = 2**63 >> bits
    left = weights + [0] * (2**bits - len(weights))
    table = [(share, slot) for slot in range(2**bits)]
    poor = [slot for slot, weight in enumerate(left) if weight < share]
    rich = [slot for slot, weight in enumerate(left) if weight > share]
    while poor:
        slot, donor = poor.pop(), rich[-1]
        table[slot] = (left[slot], donor)
        left[donor] -= share - left[slot]
        if left[donor] <= share:
            rich.pop()
        if left[donor] < share:
            poor.append(donor)
    return np.array(table, np.int64).ravel()


def _row_offsets(space: Space, fields: list[_Field]) -> tuple[int, Integers]:
    bits = fields[-1].shift + fields[-1].mask.bit_length()
    split = min((field.shift for field in fields if 2 * field.shift >= bits), default=bits)
    words = np.concatenate([np.arange(1 << split), np.arange(1 << bits - split) << split])
    rows = np.zeros_like(words)
    for field, radix in zip(fields, space.radices, strict=True):
        rows = rows * radix + np.minimum(words >> field.shift & field.mask, field.others)
    return split, rows.astype(np.int32)
