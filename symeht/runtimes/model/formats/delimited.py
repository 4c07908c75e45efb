"""Reading CSV and TSV files as people and spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from operator import itemgetter
from typing import BinaryIO, NamedTuple

from symeht.errors import InputError
from symeht.runtimes.model.formats.genotypes import by_genotype, by_layers, layers_and_fitness
from symeht.runtimes.model.formats.rows import (
    KEY_NAMES,
    CellKey,
    Contents,
    by_cell,
    choose_column,
    digits,
    plain,
    read_text,
)

_CELL_NAMES = ("vertices", "edges", "ops")
_HEADER_LINES = 100
_SEPARATORS = ",;\t|"
_UNQUOTED_LIST = re.compile(r"""(?:^|(?<=[,;\t|])) *(\[[^\]["\n]*\]|\([^()"\n]*\))(?=[,;\t|]|\r?$)""")
_QUOTED = re.compile(r'"[^"]+"')


class _Record(NamedTuple):
    place: str
    cells: list[str]


def read_delimited(file: BinaryIO, column: str | None, layers: Sequence[str] | None) -> Contents:
    text = read_text(file)
    lines = _lines(text)
    start, separator, key_names = _find_header(lines) if layers is None else _header_of_layers(lines)
    header, *records = _records(lines, start, separator)
    titles = header.cells
    if key_names:
        keys_titles = [choose_column(titles, name) for name in key_names]
        others = [title for title in titles if title and plain(title) not in (*key_names, "hash")]
        column = choose_column(others, column)
    else:
        whole = [cells for _, cells in _rows(records, titles, 0)]
        columns = {title: [row[place] for row in whole] for place, title in enumerate(titles) if title}
        keys_titles, column = layers_and_fitness(columns, column, layers)
    *key_columns, wanted = (titles.index(choose_column(titles, title)) for title in (*keys_titles, column))
    places, rows = [], []
    for place, cells in _rows(records, titles, max(*key_columns, wanted), len(key_columns) if not key_names else 1):
        places.append(place)
        rows.append(cells)
    if not rows:
        raise InputError("there are no rows below the header")
    values = _read_numbers([row[wanted] for row in rows], places, separator)
    if not key_names:
        contents = by_layers(places, {title: columns[title] for title in keys_titles}, values, column)
    elif len(key_columns) == 1:
        contents = by_genotype(places, [row[key_columns[0]] for row in rows], values, column)
    else:
        key_cells = itemgetter(*key_columns)
        keys = [_cell_key(key_cells(row), place) for row, place in zip(rows, places, strict=True)]
        contents = by_cell(places, keys, values, column)
    if text.endswith(("\n", "\r")) or any(rows[-1][wanted + 1 :]):
        return contents
    doubt = f"the file ends in {places[-1]} with no line break: check that its {rows[-1][wanted]!r} is not cut off"
    return contents._replace(notes=(*contents.notes, doubt))


def delimited_key_count(file: BinaryIO) -> int:
    lines = _lines(read_text(file))
    start, separator, key_names = _find_header(lines)
    if not key_names:
        return 0
    rows = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    header = [title.strip() for title in next(rows)]
    columns = [header.index(choose_column(header, name)) for name in key_names]
    key, last = itemgetter(*columns), max(columns)
    return len({key(row) for row in rows if len(row) > last})


def _lines(text: str) -> list[str]:
    """A list in brackets is one cell, with quotes or without."""
    lines = text.splitlines()
    if not any(bracket in text for bracket in "[("):
        return lines
    return [line if '"' in line else _UNQUOTED_LIST.sub(r'"\1"', line) for line in lines]


def _find_header(lines: list[str]) -> tuple[int, str, Sequence[str]]:
    """Its line, its separator, and the columns that hold the genotype; none if each layer has one."""
    for number, line in enumerate(lines[:_HEADER_LINES]):
        for separator in _SEPARATORS:
            names = {plain(cell.strip().strip('"')) for cell in line.split(separator)} - {""}
            for key_names in (*((name,) for name in KEY_NAMES), _CELL_NAMES):
                if set(key_names) < names:
                    return number, separator, key_names
    return _header_of_layers(lines)


def _header_of_layers(lines: list[str]) -> tuple[int, str, Sequence[str]]:
    """The first line with a title for each cell of the next ones, except perhaps for a row number."""
    found = []
    for separator in _SEPARATORS:
        filled = [
            (number, sum(bool(cell.strip()) for cell in _QUOTED.sub("x", line).split(separator)))
            for number, line in enumerate(lines[:_HEADER_LINES])
            if line.strip(_SEPARATORS + " ") and not line.startswith("# ")
        ]
        for (number, titles), (_, cells) in pairwise(filled):
            has_row_numbers = lines[number].lstrip('" ').startswith(separator)
            if titles >= 2 and cells >= 2 and titles + has_row_numbers >= cells:
                found.append((-titles, number, separator))
                break
    if not found:
        raise InputError(
            "no header found: beside the fitnesses it needs a column `genotype` or `arch`, or `vertices`, `edges` "
            "and `ops`, or one for each layer"
        )
    _, number, separator = min(found, key=itemgetter(1, 0))
    return number, separator, ()


def _records(lines: list[str], start: int, separator: str) -> Iterator[_Record]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield _Record(f"line {start + reader.line_num}", cells)
    except csv.Error as error:
        raise InputError(f"line {start + reader.line_num}: {error}") from None


def _rows(records: Sequence[_Record], header: list[str], last: int, key_width: int = 1) -> Iterator[_Record]:
    """A row must reach the column `last`, unless it has only the genotype, which takes `key_width` cells."""
    width = max(place for place, title in enumerate(header) if title) + 1
    for place, cells in records:
        if cells == header or cells[0].startswith("# "):
            continue
        if any(cells[width:]):
            raise InputError(f"{place} has more cells than the header: is a decimal comma unquoted?")
        # Some programs drop the empty cells of an invalid genotype; a row cut short elsewhere has lost a value.
        if key_width < len(cells) <= last and cells[-1]:
            raise InputError(f"{place} ends before the column {header[last]!r}")
        yield _Record(place, cells + [""] * (width - len(cells)))


def _cell_key(cells: Sequence[str], place: str) -> CellKey:
    """The number of nodes gives the other two their lengths, so stripped zeros can be put back."""
    nodes = int(digits(cells[0], "vertices", place))
    edges = digits(cells[1], "edges", place)
    operations = digits(cells[2], "ops", place) if cells[2] else ""
    size = nodes * (nodes - 1) // 2
    if (
        not 2 <= nodes < 100
        or edges.strip("01")
        or len(edges) > size
        or len(operations) > nodes - 2
        or (nodes > 2 and not operations)
    ):
        raise InputError(
            f"{place}: edges {edges!r} and ops {operations!r} are not those of a cell with {nodes} vertices"
        )
    return CellKey(nodes, edges.zfill(size), operations.zfill(nodes - 2))


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d{{1,4}})?", re.ASCII)


_STYLES = {(point, group): _number_pattern(point, group) for point, group in (".,", ",.")}


def _read_numbers(column: list[str], places: list[str], separator: str) -> list[Decimal | None]:
    """Read the column with a decimal point or a decimal comma, whichever fits all of it."""
    cells = set(column) - {""}
    if all(cell.endswith("%") for cell in cells):
        bare = {cell: cell[:-1] for cell in cells}
    else:
        bare = {cell: cell for cell in cells}
    bare = {cell: re.sub(r"\s", " ", text).replace("−", "-").strip() for cell, text in bare.items()}
    readings, misfits = [], []
    for (point, group), pattern in _STYLES.items():
        if wrong := {cell for cell, text in bare.items() if not pattern.fullmatch(text)}:
            misfits.append(wrong)
        else:
            readings.append({cell: _decimal(text, point, group) for cell, text in bare.items()})
    if not readings:
        fewest = min(misfits, key=len)
        row = next(row for row, cell in enumerate(column) if cell in fewest)
        raise InputError(
            f"{places[row]}: {column[row][:40]!r} is not a number like the others in its column; "
            "leave the cell blank if the genotype is invalid"
        )
    # Only the order of fitnesses matters, so 1,234 is ambiguous only if the two readings order differently.
    if separator != "," and len({_order(reading) for reading in readings}) > 1:
        row = next(row for row, cell in enumerate(column) if cell and readings[0][cell] != readings[1][cell])
        raise InputError(
            f"{places[row]}: {column[row]!r} may hold a decimal mark or a thousands separator; "
            "save the column without separators and with a fixed number of decimals"
        )
    return [readings[0].get(cell) for cell in column]


def _decimal(text: str, point: str, group: str) -> Decimal:
    return Decimal(re.sub(f"[{group} ']", "", text).replace(point, "."))


def _order(reading: dict[str, Decimal]) -> tuple[int, ...]:
    rank = {value: place for place, value in enumerate(sorted(set(reading.values())))}
    return tuple(rank[value] for value in reading.values())
