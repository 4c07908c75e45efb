"""From a file's rows, in any order, to one fitness for each genotype or cell."""

import re
from collections.abc import Hashable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import BinaryIO, NamedTuple, TypeVar

import numpy as np

from symeht.errors import InputError, LimitError
from symeht.runtimes.model.cells import Cells, cells_of
from symeht.runtimes.model.space import Space

MAX_BYTES = 256 * 2**20
MAX_POSITIONS = 24
KEY_NAMES = ("genotype", "arch", "arch_str", "arch_string", "architecture")

ROUNDED = re.compile(r"[\d.,]+[eE]\+?\d+")

Fitness = float | Fraction | Decimal | None  # None for an invalid genotype
Key = TypeVar("Key", bound=Hashable)


class Contents(NamedTuple):
    space: Space
    fitness: list[Fitness]
    column: str
    cells: Cells | None = None
    notes: tuple[str, ...] = ()  # how it was read, and reasons to think that it is not whole
    choices: tuple[tuple[str, ...], ...] = ()  # by position, unless the file has the numbers 0, 1, …


class CellKey(NamedTuple):
    nodes: int
    edges: str  # the upper triangle, row by row
    operations: str


def read_text(file: BinaryIO) -> str:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LimitError(f"the file is past the limit of {MAX_BYTES >> 20} MiB")
    return data.decode("utf-8-sig")


def plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def choose_column(names: Sequence[str], wanted: str | None) -> str:
    if wanted is None and len(names) != 1:
        raise InputError(f"choose a column from {', '.join(names[:40])}")
    wanted = names[0] if wanted is None else wanted
    found = [name for name in names if name == wanted] or [name for name in names if plain(name) == plain(wanted)]
    if not found:
        raise InputError(f"there is no column {wanted!r}: choose from {', '.join(names[:40])}")
    if len(found) > 1:
        raise InputError(f"{len(found)} columns are named {wanted!r}")
    return found[0]


def digits(text: str, what: str, place: str) -> str:
    """A string of digits, without what spreadsheets add to keep it as text."""
    bare = text if text.isdigit() else re.sub(r"""^[='"]+|"$|\s""", "", text)
    if not (bare.isascii() and bare.isdigit()):
        rounded = ROUNDED.fullmatch(bare)
        advice = "; a spreadsheet has rounded it, so import that column as text" if rounded else ""
        raise InputError(f"{place}: {what} {text[:40]!r} is not a string of digits{advice}")
    if len(bare) > MAX_POSITIONS:
        raise LimitError(f"{place}: a table's genotypes are limited to {MAX_POSITIONS} positions")
    return bare


def first_rows(keys: Sequence[Key], places: Sequence[str], values: Sequence[Fitness], what: str) -> dict[Key, int]:
    first: dict[Key, int] = {}
    for row, key in enumerate(keys):
        earlier = first.setdefault(key, row)
        if values[earlier] != values[row]:
            raise InputError(f"{places[earlier]} and {places[row]} give the same {what} different fitnesses")
    return first


def by_cell(places: Sequence[str], keys: Sequence[CellKey], values: Sequence[Fitness], column: str) -> Contents:
    """Each row is a cell, in any of its forms. The space is that of the largest."""
    if not keys:
        raise InputError("there are no rows")
    nodes = max(key.nodes for key in keys)
    cells = cells_of(nodes, max(1, int(max(max(key.operations, default="0") for key in keys))))
    sizes, edges = np.array([key.nodes for key in keys]), np.array([int(key.edges[::-1], 2) for key in keys])
    for size in range(2, nodes):
        edges[sizes == size] = cells.embedded(size, edges[sizes == size])
    joined = "".join(key.operations.ljust(nodes - 2, "0") for key in keys)
    operations = np.frombuffer(joined.encode(), np.uint8).reshape(len(keys), nodes - 2).astype(np.int64) - ord("0")
    found = cells.cell_of[cells.labelled(edges, operations)].tolist()
    for cell, value, place in zip(found, values, places, strict=True):
        if not cell and value is not None:
            raise InputError(f"{place}: this cell has no path from input to output, or over 9 edges after pruning")
    first, total = first_rows(found, places, values, "cell"), sum(cells.counts.values())
    if missing := [cell for cell in range(1, total + 1) if cell not in first]:
        raise InputError(
            f"{len(missing):,} of the {total:,} cells with up to {nodes} nodes have no row, "
            f"such as the genotype {_example(cells, missing[0])}"
        )
    return Contents(cells.space, [None, *(values[first[cell]] for cell in range(1, total + 1))], column, cells)


def _example(cells: Cells, cell: int) -> str:
    labelled = int(np.argmax(cells.cell_of == cell))
    edges = int(np.argmax(np.where(cells.first_labelled <= labelled, cells.first_labelled, 0)))
    operations = cells.every_operation()
    chosen = operations[np.argmax(cells.labelled(np.array([edges]), operations) == labelled)]
    return f"{edges:0{cells.space.n1}b}"[::-1] + " " + "".join(map(str, chosen))
