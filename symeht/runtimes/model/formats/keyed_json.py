"""Reading JSON: an object keyed by genotype, or a list of objects that each name theirs or its layers."""

import json
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import BinaryIO

from symeht.errors import InputError
from symeht.runtimes.model.formats.genotypes import by_genotype, by_layers, layers_and_fitness
from symeht.runtimes.model.formats.rows import (
    KEY_NAMES,
    Contents,
    choose_column,
    plain,
    read_text,
)

_MAX_EXPONENT = 400
_QUOTED_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?")


class _Object(tuple[tuple[str, object], ...]):
    """Key and value pairs, so that a repeated key is seen."""


def read_json(file: BinaryIO, column: str | None, layers: Sequence[str] | None) -> Contents:
    text = read_text(file)
    try:
        stored = json.loads(text, parse_float=Decimal, parse_int=Decimal, object_pairs_hook=_Object)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: this is not valid JSON ({error.msg})") from None
    except (RecursionError, ArithmeticError):
        raise InputError("this JSON is nested too deeply, or has too large a number") from None
    if isinstance(stored, list) and stored and all(isinstance(record, _Object) for record in stored):
        if layers is not None or not any(plain(name) in KEY_NAMES for name, _ in stored[0]):
            return _from_layers(stored, column, layers)
    elif layers is not None:
        raise InputError("layers are keys of a list of objects, which this is not")
    if isinstance(stored, list):
        stored = _Object((_key(record, place), record) for place, record in enumerate(stored, 1))
    if not isinstance(stored, _Object) or not stored:
        raise InputError("expected an object keyed by genotype, or a list of objects")
    places = [f"entry {place} ({key[:120]})" for place, (key, _) in enumerate(stored, 1)]
    entries = [dict(_flattened(value)) for _, value in stored]
    names = dict.fromkeys(name for entry in entries for name in entry if plain(name) not in KEY_NAMES)
    if not names:
        raise InputError("no entry has a fitness")
    column = choose_column(list(names), column)
    values = [_fitness(entry, column, place) for entry, place in zip(entries, places, strict=True)]
    return by_genotype(places, [key for key, _ in stored], values, column)


def _from_layers(records: list[_Object], column: str | None, layers: Sequence[str] | None) -> Contents:
    entries = [dict(_flattened(record)) for record in records]
    names = dict.fromkeys(name for entry in entries for name in entry)
    columns = {name: [_text(entry.get(name)) for entry in entries] for name in names}
    titles, column = layers_and_fitness(columns, column, layers)
    places = [f"entry {place + 1}" for place in range(len(entries))]
    values = [_fitness(entry, column, place) for entry, place in zip(entries, places, strict=True)]
    return by_layers(places, {title: columns[title] for title in titles}, values, column)


def _text(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(str, value))}]"
    return "" if value is None else str(value)


def json_key_count(file: BinaryIO) -> int:
    """Of an object keyed by digits, or a list of objects with such keys."""
    names = "|".join(KEY_NAMES)
    keys = re.findall(rf'"(\d+)"\s*:|"(?:{names})"\s*:\s*"(\d+)"', read_text(file))
    return len(set(keys))


def _key(record: object, place: int) -> str:
    keys = [value for name, value in record if plain(name) in KEY_NAMES] if isinstance(record, _Object) else []
    if not keys:
        raise InputError(f"entry {place} has none of the keys {', '.join(KEY_NAMES)}")
    return _text(keys[0])


def _flattened(value: object, name: str = "", depth: int = 0) -> list[tuple[str, object]]:
    """Nested keys are joined by dots; a bare number is the column `value`."""
    if not isinstance(value, _Object) or depth > 8:
        return [(name or "value", value)] if name or value is not None else []
    return [pair for key, inner in value for pair in _flattened(inner, f"{name}.{key}".lstrip("."), depth + 1)]


def _fitness(entry: dict[str, object], column: str, place: str) -> Decimal | Fraction | None:
    if entry and column not in entry:
        raise InputError(f"{place} has no {column!r}; use null for an invalid genotype")
    value = entry.get(column)
    if value is None:
        return None
    repeats = [_number(each) for each in value] if isinstance(value, list) else [_number(value)]
    numbers = [each for each in repeats if each is not None]
    if not numbers or len(numbers) < len(repeats):
        raise InputError(f"{place}: {str(value)[:40]!r} is not a number; use null for an invalid genotype")
    return sum(map(Fraction, numbers), Fraction()) / len(numbers) if isinstance(value, list) else numbers[0]


def _number(value: object) -> Decimal | None:
    """A number, bare or in quotes; None for anything else."""
    if isinstance(value, str) and _QUOTED_NUMBER.fullmatch(value):
        value = Decimal(value)
    return value if isinstance(value, Decimal) and abs(value.adjusted()) < _MAX_EXPONENT else None
