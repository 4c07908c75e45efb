"""A fitness for every genotype."""

import copy
import hashlib
import math
import os
from collections import Counter
from collections.abc import Callable, Sequence, Sized
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Real
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symeht.errors import InputError, LimitError, require_integer, require_kind
from symeht.runtimes.model.cells import Cells, Integers
from symeht.runtimes.model.formats import read_file
from symeht.runtimes.model.formats.choices import number_of
from symeht.runtimes.model.formats.rows import Contents, Fitness
from symeht.runtimes.model.rate import read_number
from symeht.runtimes.model.space import Genotype, Space
from symeht.runtimes.model.written import values_in

MAX_ROWS = 2**24
MAX_CELL_OPTIMA = 4096  # of a space too large to list, where distances are found by trying each optimum
_CHUNK = 2**16
_MAX_DECIMALS = 100
_MAX_MEAN_FITNESS = 1e100  # means and their squares are floats
_FLOAT32_NOISE = 2.0**-22  # relative: a few units in the last place


class Table:
    """A fitness for every genotype, higher being better, in the order of `space.genotypes()`.

    `None` marks an invalid genotype: these rank below all others and tie with each other.
    Every genotype of the highest fitness is a target.

    >>> Table(Space.bits(2), [1, None, 3, 3]).optima
    ((1, 0), (1, 1))
    """

    notes: tuple[str, ...] = ()
    """Of a table that was read: the space that was inferred, and any sign of missing rows or rounding noise."""

    choices: tuple[tuple[str, ...], ...] = ()
    """Of a table that was read, and has names or other numbers for the values 0, 1, …: those of each position."""
    _without_target: "Table | None" = None

    def __init__(
        self, space: Space, fitness: Sequence[Fitness], name: str = "table", *, minimize: bool = False
    ) -> None:
        _require_listable(space)
        if not isinstance(fitness, Sized):
            raise InputError("a Table needs a list of fitnesses; for a function, use Table.from_function")
        if len(fitness) != space.size:
            raise InputError(f"{space} needs a fitness for each genotype, but there are {len(fitness):,}")
        self._fill(space, fitness, None, name, minimize)

    def _fill(self, space: Space, fitness: Sequence[Fitness], cells: Cells | None, name: str, minimize: bool) -> None:
        """`fitness` has an entry for each genotype, or else for each cell."""
        distinct = {value for value in fitness if value is not None}
        if not distinct:
            raise InputError(f"{name}: every genotype is invalid")
        if not all(isinstance(value, Real | Decimal) and value == value and abs(value) != np.inf for value in distinct):
            raise InputError(f"{name}: a fitness must be a number, or None for an invalid genotype")
        self.space, self.name, self._cells = space, name, cells
        self._levels = sorted(distinct, reverse=not minimize)
        rank = {None: len(distinct)} | {value: place for place, value in enumerate(self._levels)}
        self._row_ranks: NDArray[np.int32] = np.fromiter(map(rank.__getitem__, fitness), np.int32, len(fitness))

    @classmethod
    def read(
        cls,
        path: str | os.PathLike[str],
        column: str | None = None,
        *,
        minimize: bool = False,
        decimals: int | None = None,
        layers: Sequence[str] | None = None,
    ) -> "Table":
        """Read a CSV, TSV, JSON or tfrecord file. `column` may be left out if there is only one.

        With `decimals` the fitnesses are rounded, so that those which differ only by noise tie.
        `layers` names the columns that hold one position each, where that is not plain from the file.
        """
        require_kind("the path", path, str, os.PathLike)
        contents, table = read_file(Path(path), column, layers), cls.__new__(cls)
        name, fitness = f"{Path(path).name}, column {contents.column}", contents.fitness
        if decimals is not None:
            decimals = require_integer("the number of decimals", decimals, 0, _MAX_DECIMALS)
            rounded: dict[Fitness, Fitness] = {
                value: round(Fraction(value), decimals) for value in set(fitness) if value is not None
            }
            name, fitness = f"{name}, to {decimals} decimals", list(map(rounded.get, fitness))
        if minimize:
            name += ", minimised"
        table._fill(contents.space, fitness, contents.cells, name, minimize)
        table.choices = contents.choices
        table.notes = (_census(contents), *contents.notes, *_split_ties(table._levels))
        return table

    @classmethod
    def from_function(
        cls, space: Space, function: Callable[[Integers], ArrayLike], name: str = "table", *, minimize: bool = False
    ) -> "Table":
        """`function` maps an array with a genotype in each row to their fitnesses, NaN meaning invalid.

        >>> Table.from_function(Space.bits(3), lambda genotypes: genotypes.sum(axis=1)).optima
        ((1, 1, 1),)
        """
        _require_listable(space)
        if not callable(function):
            raise InputError("from_function needs a function; for a list of fitnesses, use Table(space, fitness)")
        fitness: list[Fitness] = []
        for first in range(0, space.size, _CHUNK):
            rows = np.arange(first, min(first + _CHUNK, space.size))
            values = np.asarray(function(np.column_stack(np.unravel_index(rows, space.radices))))
            if values.shape != rows.shape:
                raise InputError(f"the function must return one number for each row, not the shape {values.shape}")
            fitness += [value if value == value else None for value in values.tolist()]
        return cls(space, fitness, name, minimize=minimize)

    def with_target(self, *, within: object = None, top: int | None = None) -> "Table":
        """Count as targets all `within` so much of the best fitness, or the `top` best rows and their equals."""
        if (within is None) == (top is None):
            raise InputError("give either `within` or `top`")
        if top is not None:
            place = min(require_integer("top", top, 1), len(self._row_ranks)) - 1
            last, target = min(int(np.sort(self._row_ranks)[place]), len(self._levels) - 1), f"top {top}"
        else:
            if (margin := read_number("within", within)) < 0:
                raise InputError(f"within must not be negative, not {within}")
            best, *others = map(_exact, self._levels)
            last, target = sum(abs(best - level) <= margin for level in others), f"within {within}"
        table = copy.copy(self)
        for derived in "_ranks", "_distances", "optima":
            table.__dict__.pop(derived, None)
        table.name, table._levels = f"{self.name}, {target}", [self._levels[0], *self._levels[last + 1 :]]
        table._row_ranks = np.maximum(self._row_ranks - last, 0)
        table._without_target = self._without_target or self
        return table

    def genotype(self, values: str | Sequence[int | str]) -> Genotype:
        """Check a genotype that is written as in the table's file. Where that has names, their numbers will do."""
        written = values_in(values)
        if len(written) != len(self.choices):
            return self.space.genotype([0] * len(written) if self.choices else written)
        return self.space.genotype(list(map(number_of, written, self.choices)))

    def _fitness_by_rank(self) -> list[Fraction]:
        fitness = list(map(_exact, [*self._levels, self._levels[-1]]))
        if max(abs(fitness[0]), abs(fitness[-1])) > _MAX_MEAN_FITNESS:
            raise LimitError(f"the mean best fitness is limited to fitnesses of up to {_MAX_MEAN_FITNESS:g} in size")
        return fitness

    @property
    def _listed(self) -> bool:
        """Whether there can be an array with an entry for each genotype."""
        return self.space.size <= MAX_ROWS

    @cached_property
    def _ranks(self) -> NDArray[np.int32]:
        """Each genotype's place among the distinct fitnesses, 0 being the best."""
        if (cells := self._cells) is None:
            return self._row_ranks
        if not self._listed:
            raise LimitError(f"this needs a list of all genotypes, which is limited to {MAX_ROWS:,}: use `simulate`")
        n1 = self.space.n1
        edges = sum((np.arange(2**n1) >> n1 - 1 - bit & 1) << bit for bit in range(n1))
        return self._row_ranks[
            cells.cell_of[cells.labelled(np.asarray(edges)[:, None], cells.every_operation())]
        ].ravel()

    @cached_property
    def optima(self) -> tuple[Genotype, ...]:
        if self._listed or self._cells is None:
            return tuple(map(tuple, np.argwhere(self._ranks.reshape(self.space.radices) == 0).tolist()))
        cells, found = self._cells, []
        best = self._row_ranks[cells.cell_of] == 0
        starts, operations = np.unique(cells.first_labelled), cells.every_operation()
        hopeful = starts[np.searchsorted(starts, np.flatnonzero(best), side="right") - 1]
        for edges in np.flatnonzero(np.isin(cells.first_labelled, hopeful)):
            bits = [int(edges) >> bit & 1 for bit in range(self.space.n1)]
            found += [
                (*bits, *each) for each in operations[best[cells.labelled(np.array([edges]), operations)]].tolist()
            ]
            if len(found) > MAX_CELL_OPTIMA:
                raise LimitError(f"distances in a space this large are limited to {MAX_CELL_OPTIMA:,} optima")
        return tuple(sorted(found))

    @cached_property
    def _distances(self) -> NDArray[np.int32]:
        """Each genotype's Hamming distance to the nearest optimum."""
        nearest = np.where(self._ranks == 0, 0, self.space.n).astype(np.int32).reshape(self.space.radices)
        for position in range(self.space.n):
            nearest = np.minimum(nearest, nearest.min(axis=position, keepdims=True) + 1)
        return nearest.ravel()

    def _distance_counts(self) -> list[int]:
        """How many genotypes lie at each distance from the nearest optimum."""
        if self._listed or self._cells is None:
            return list(np.bincount(self._distances).tolist())
        n1, optima = self.space.n1, np.array(self.optima)
        edge_masks, edges = optima[:, :n1] @ 2 ** np.arange(n1), np.arange(2**n1, dtype=np.int32)
        by_edges = {mask: np.bitwise_count(edges ^ mask) for mask in set(edge_masks.tolist())}
        by_operations = (self._cells.every_operation()[:, None] != optima[:, n1:]).sum(axis=2)
        counts = np.zeros(self.space.n + 1, np.int64)
        for own, repeats in Counter(map(tuple, by_operations.tolist())).items():
            nearest = np.full(2**n1, 255, np.uint8)
            for mask, rows in by_edges.items():
                np.minimum(nearest, rows + np.uint8(np.array(own)[edge_masks == mask].min()), out=nearest)
            counts += repeats * np.bincount(nearest, minlength=len(counts))
        return list(np.trim_zeros(counts, "b").tolist())

    def _rank_counts(self) -> list[int]:
        """How many genotypes have each rank."""
        if (cells := self._cells) is None:
            return list(np.bincount(self._row_ranks).tolist())
        graphs, repeats = np.unique(cells.first_labelled << 5 | cells.inner_kept, return_counts=True)
        labelled = (graphs >> 5)[:, None] + cells.operation_offsets(graphs[:, None] & 31, cells.every_operation())
        ranks = self._row_ranks[cells.cell_of[labelled]]
        return list(np.bincount(ranks.ravel(), np.repeat(repeats, ranks.shape[1])).astype(np.int64).tolist())

    def _digest(self) -> str:
        return hashlib.sha256((self._ranks if self._listed else self._row_ranks).astype("<i4").tobytes()).hexdigest()

    def __repr__(self) -> str:
        return f"<Table {self}>"

    def __str__(self) -> str:
        return f"{self.name}, {self.space}"


def _exact(level: float | Fraction | Decimal) -> Fraction:
    """A float stands for the decimal that it prints as."""
    return Fraction(str(level)) if isinstance(level, float | np.floating) else Fraction(level)


def _census(contents: Contents) -> str:
    # A table of cells has one more entry, for the genotypes that are no cell.
    kind, rows = ("cells", contents.fitness[1:]) if contents.cells else ("genotypes", contents.fitness)
    invalid = sum(value is None for value in rows)
    return f"the table's rows span {contents.space}: {len(rows):,} {kind}, none missing, {invalid:,} invalid"


def _split_ties(levels: Sequence[Fitness]) -> tuple[str, ...]:
    """Noise shows as far more tiny gaps between neighbouring fitnesses than slightly larger ones."""
    values = np.array(levels, float)
    with np.errstate(all="ignore"):
        gaps, sizes = np.abs(np.diff(values)), np.abs(values[1:])
        tiny = gaps <= _FLOAT32_NOISE * sizes
        small = ~tiny & (gaps <= 10 * _FLOAT32_NOISE * sizes)
    if tiny.sum() <= small.sum() or tiny.all() or not np.isfinite(values).all():
        return ()
    decimals = max(0, math.floor(-math.log10(2 * _FLOAT32_NOISE * np.abs(values).max())))
    return (
        f"{tiny.sum():,} fitnesses differ from the next only by float32 noise. That splits ties, and changes the "
        f"times: to join them, give --round {decimals} (in Python, decimals={decimals})",
    )


def _require_listable(space: Space) -> None:
    require_kind("the space", space, Space)
    if space.n > 24 or space.size > MAX_ROWS:
        raise LimitError(f"a table is limited to {MAX_ROWS:,} genotypes")
