"""Reading a `genotype,<columns>` file as people and spreadsheets save it."""

import csv
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from symeht.errors import InputError, LimitError
from symeht.model.space import Space

MAX_BYTES = 256 * 2**20
MAX_POSITIONS = 24
_HEADER_LINES = 100
_SEPARATORS = ",;\t|"


class _Row(NamedTuple):
    line: int
    genotype: str
    cell: str


def read_csv(path: Path, column: str | None) -> tuple[Space, list[Decimal | None], str]:
    """The space that the genotypes span, their fitnesses in its order, and the column's own name."""
    try:
        lines = _read_lines(path)
        start, separator = _find_header(lines)
        records = _records(lines, start, separator)
        header = next(records)[1]
        key, wanted = _find_column(header, "genotype"), _find_column(header, column)
        rows = list(_rows(records, header, key, wanted))
        if not rows:
            raise InputError("there are no rows below the header")
        rows = _with_leading_zeros(rows)
        space = _spanned_space(rows)
        return space, _in_order(space, rows, _read_numbers(rows, separator)), header[wanted]
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def _read_lines(path: Path) -> list[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(str(error.strerror).lower()) from None
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text: save the table as 'CSV UTF-8'") from None
    if len(text) > MAX_BYTES:
        raise LimitError(f"the file is past the limit of {MAX_BYTES >> 20} MiB")
    return text.split("\n")


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _find_header(lines: list[str]) -> tuple[int, str]:
    for number, line in enumerate(lines[:_HEADER_LINES]):
        for separator in _SEPARATORS:
            names = [_plain(cell.strip().strip('"')) for cell in line.split(separator)]
            if "genotype" in names and sum(map(bool, names)) > 1:
                return number, separator
    raise InputError("no header found: it needs a column 'genotype' and at least one column of fitnesses")


def _records(lines: list[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield start + reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {start + reader.line_num}: {error}") from None


def _find_column(header: list[str], name: str | None) -> int:
    others = [title for title in header if title and _plain(title) != "genotype"]
    if name is None:
        if len(others) != 1:
            raise InputError(f"choose a column from {', '.join(others)}")
        name = others[0]
    places = [place for place, title in enumerate(header) if title == name] or [
        place for place, title in enumerate(header) if _plain(title) == _plain(name)
    ]
    if not places:
        raise InputError(f"there is no column {name!r}: choose from {', '.join(others)}")
    if len(places) > 1:
        raise InputError(f"{len(places)} columns are named {name!r}")
    return places[0]


def _rows(records: Iterator[tuple[int, list[str]]], header: list[str], key: int, wanted: int) -> Iterator[_Row]:
    if key == wanted:
        raise InputError("the column 'genotype' is not a fitness")
    width = max(place for place, title in enumerate(header) if title) + 1
    for line, cells in records:
        if cells == header or cells[0].startswith("#"):
            continue
        if any(cells[width:]):
            raise InputError(f"line {line} has more cells than the header: is a decimal comma unquoted?")
        # Some programs drop a row's empty cells at the end; a row cut short elsewhere has lost a value.
        if 1 < len(cells) < width and cells[-1] and wanted >= len(cells):
            raise InputError(f"line {line} ends before the column {header[wanted]!r}")
        cells += [""] * (width - len(cells))
        genotype = re.sub(r"""^[='"]+|"$|\s""", "", cells[key])
        if not (genotype.isascii() and genotype.isdigit()):
            rounded = re.fullmatch(r"[\d.,]+[eE]\+?\d+", genotype)
            advice = "; a spreadsheet has rounded it, so import that column as text" if rounded else ""
            raise InputError(f"line {line}: genotype {cells[key][:40]!r} is not a string of digits{advice}")
        if len(genotype) > MAX_POSITIONS:
            raise LimitError(f"line {line}: a table's genotypes are limited to {MAX_POSITIONS} positions")
        yield _Row(line, genotype, cells[wanted])


def _with_leading_zeros(rows: list[_Row]) -> list[_Row]:
    """Put back zeros that a spreadsheet stripped. If any row kept one, a short row is a slip instead."""
    padded = next((row for row in rows if len(row.genotype) > 1 and row.genotype[0] == "0"), None)
    if padded is None:
        length = max(len(row.genotype) for row in rows)
        return [row._replace(genotype=row.genotype.zfill(length)) for row in rows]
    for row in rows:
        if len(row.genotype) != len(padded.genotype):
            raise InputError(
                f"line {row.line}: genotype {row.genotype} has {len(row.genotype)} digits, "
                f"but line {padded.line} has {len(padded.genotype)}"
            )
    return rows


def _spanned_space(rows: list[_Row]) -> Space:
    length, digits = len(rows[0].genotype), "".join(row.genotype for row in rows)
    highest = [int(max(digits[position::length])) for position in range(length)]
    n1 = next((position for position, digit in enumerate(highest) if digit > 1), length)
    return Space(n1, length - n1, max(1, *highest))


def _in_order(space: Space, rows: list[_Row], values: list[Decimal | None]) -> list[Decimal | None]:
    first: dict[str, int] = {}
    for place, row in enumerate(rows):
        earlier = first.setdefault(row.genotype, place)
        if values[earlier] != values[place]:
            raise InputError(
                f"lines {rows[earlier].line} and {row.line} give genotype {row.genotype} different fitnesses"
            )
    if len(first) < space.size:
        texts = ("".join(map(str, genotype)) for genotype in space.genotypes())
        raise InputError(
            f"the genotypes span {space}, but {space.size - len(first):,} of its {space.size:,} have no row, "
            f"such as {next(text for text in texts if text not in first)}; an invalid one needs a blank cell"
        )
    return [values[first[genotype]] for genotype in sorted(first)]


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|\d+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d{{1,4}})?", re.ASCII)


_STYLES = {(point, group): _number_pattern(point, group) for point, group in (".,", ",.")}


def _read_numbers(rows: list[_Row], separator: str) -> list[Decimal | None]:
    """Read the column with a decimal point or a decimal comma, whichever fits all of it."""
    cells = {row.cell for row in rows} - {""}
    if all(cell.endswith("%") for cell in cells):
        bare = {cell: cell[:-1] for cell in cells}
    else:
        bare = {cell: cell for cell in cells}
    bare = {cell: re.sub(r"\s", " ", text).replace("−", "-").strip() for cell, text in bare.items()}
    misfits = {
        style: {cell for cell, text in bare.items() if not pattern.fullmatch(text)}
        for style, pattern in _STYLES.items()
    }
    readings = [
        {cell: Decimal(re.sub(f"[{group} ']", "", text).replace(point, ".")) for cell, text in bare.items()}
        for (point, group), wrong in misfits.items()
        if not wrong
    ]
    if not readings:
        fewest = min(misfits.values(), key=len)
        row = next(row for row in rows if row.cell in fewest)
        raise InputError(
            f"line {row.line}: {row.cell[:40]!r} is not a number like the others in its column; "
            "leave the cell blank if the genotype is invalid"
        )
    # Only the order of fitnesses matters, so 1,234 is ambiguous only if the two readings order differently.
    if separator != "," and len({_order(reading) for reading in readings}) > 1:
        row = next(row for row in rows if row.cell and readings[0][row.cell] != readings[1][row.cell])
        raise InputError(
            f"line {row.line}: {row.cell!r} may hold a decimal mark or a thousands separator; "
            "save the column without separators and with a fixed number of decimals"
        )
    return [readings[0].get(row.cell) for row in rows]


def _order(reading: dict[str, Decimal]) -> tuple[int, ...]:
    rank = {value: place for place, value in enumerate(sorted(set(reading.values())))}
    return tuple(rank[value] for value in reading.values())
