"""Rows that are keyed by a genotype: as digits, as a list, as an architecture string, or layer by layer."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from symeht.errors import InputError, LimitError
from symeht.runtimes.model.formats.choices import are_own_numbers, in_order, layers_among, spelled
from symeht.runtimes.model.formats.rows import (
    MAX_POSITIONS,
    ROUNDED,
    Contents,
    Fitness,
    Key,
    choose_column,
    digits,
    first_rows,
    plain,
)
from symeht.runtimes.model.space import Genotype, Space
from symeht.runtimes.model.written import is_digits, items_in

_NASBENCH201 = Space.preset("nasbench201")
_ARCHITECTURE = re.compile(r"\|(\w+)~0\|\+\|(\w+)~0\|(\w+)~1\|\+\|(\w+)~0\|(\w+)~1\|(\w+)~2\|")


def by_genotype(places: Sequence[str], keys: Sequence[str], values: Sequence[Fitness], column: str) -> Contents:
    """Keys are digit strings, lists, or NAS-Bench-201's architecture strings; `places` say where each row is."""
    if not keys:
        raise InputError("there are no rows")
    if "~" in keys[0]:
        genotypes, space = list(map(_from_architecture, keys, places)), _NASBENCH201
    elif _are_lists(keys):
        lists = list(map(items_in, keys))
        titles = [f"position {position + 1}" for position in range(len(lists[0]))]
        return _by_choices(places, _transposed(lists, places), titles, values, column)
    else:
        genotypes = _with_leading_zeros(
            [digits(key, "genotype", place) for key, place in zip(keys, places, strict=True)], places
        )
        space = _spanned_space(genotypes)
    first = first_rows(genotypes, places, values, "genotype")
    _require_all(space, first, ("".join(map(str, genotype)) for genotype in space.genotypes()), str)
    return Contents(space, [values[first[genotype]] for genotype in sorted(first)], column, notes=_if_cut_off(space))


def layers_and_fitness(
    columns: Mapping[str, Sequence[str]], column: str | None, layers: Sequence[str] | None
) -> tuple[list[str], str]:
    """In a table with a column for each layer, the titles of those and of the fitness."""
    fitness = None if column is None else choose_column(list(columns), column)
    others = [title for title in columns if title != fitness]
    if layers is None:
        found = layers_among({title: columns[title] for title in others})
    else:
        found = [choose_column(others, title) for title in layers]
    if not found or len(set(found)) < len(found):
        raise InputError(
            "no genotypes found: beside the fitnesses it needs a column `genotype` or `arch`, or `vertices`, `edges` "
            "and `ops`, or one for each layer, which --layers can name once each"
        )
    if fitness is None:
        rest = [title for title in others if title not in found and plain(title) not in ("id", "index", "hash")]
        fitness = choose_column(rest or others, None)
    return found, fitness


def by_layers(
    places: Sequence[str], layers: Mapping[str, Sequence[str]], values: Sequence[Fitness], column: str
) -> Contents:
    named = f"the layers are the columns {', '.join(layers)}"
    try:
        contents = _by_choices(places, list(layers.values()), list(layers), values, column)
    except InputError as error:
        raise type(error)(f"{error} ({named}; --layers names others)") from None
    return contents._replace(notes=(named, *contents.notes))


def _are_lists(keys: Sequence[str]) -> bool:
    """Spaces between digits only group them, unless they separate numbers such as 10 that no group could be."""
    if not is_digits(keys[0]):
        is_bracketed = keys[0].lstrip().startswith(("[", "("))
        return is_bracketed or (len(items_in(keys[0])) > 1 and not ROUNDED.fullmatch(keys[0]))
    if len(keys[0].split()) == 1:
        return False
    long_items = {item for key in keys for item in key.split() if len(item) > 1}
    return bool(long_items) and not any(item[0] == "0" for item in long_items)


def _transposed(lists: Sequence[Sequence[str]], places: Sequence[str]) -> list[Sequence[str]]:
    for items, place in zip(lists, places, strict=True):
        if len(items) != len(lists[0]):
            raise InputError(f"{place}: the genotype has {len(items)} values, but {places[0]} has {len(lists[0])}")
    return list(zip(*lists, strict=True))


def _by_choices(
    places: Sequence[str],
    positions: Sequence[Sequence[str]],
    titles: Sequence[str],
    values: Sequence[Fitness],
    column: str,
) -> Contents:
    """`positions` has each position's values, row by row."""
    choices, numbered, notes = [], [], []
    for title, cells in zip(titles, positions, strict=True):
        spellings = {cell: spelled(cell) for cell in set(cells)}
        if "" in spellings:
            raise InputError(f"{places[cells.index('')]}: {title} is blank")
        own = in_order(set(spellings.values()))
        if len(own) == 1:
            notes.append(f"{title} is always {own[0]}, so it is left out; if it has other values, rows are missing")
            continue
        rarest, count = Counter(map(spellings.__getitem__, cells)).most_common()[-1]
        if count == 1 and len(cells) > 3 * len(own):
            row = next(row for row, cell in enumerate(cells) if spellings[cell] == rarest)
            raise InputError(f"{places[row]}: no other row has {cells[row][:40]!r} as its {title}")
        numbers = {cell: own.index(spelling) for cell, spelling in spellings.items()}
        choices.append(own)
        numbered.append([numbers[cell] for cell in cells])
    if not choices:
        raise InputError("all rows have the same genotype")
    if len(choices) > MAX_POSITIONS:
        raise LimitError(f"a table's genotypes are limited to {MAX_POSITIONS} positions")

    def as_written(genotype: Genotype) -> str:
        return f"[{', '.join(own[value] for own, value in zip(choices, genotype, strict=True))}]"

    space = Space.genes([(1, len(own)) for own in choices])
    first = first_rows(list(zip(*numbered, strict=True)), places, values, "genotype")
    _require_all(space, first, space.genotypes(), as_written)
    named = [own for own in dict.fromkeys(choices) if not are_own_numbers(own)]
    notes += [f"the values {', '.join(own)} are numbered 0 to {len(own) - 1}" for own in named]
    fitness = [values[first[genotype]] for genotype in sorted(first)]
    return Contents(space, fitness, column, None, (*notes, *_if_cut_off(space)), tuple(choices) if named else ())


def _require_all(space: Space, found: Mapping[Key, int], keys: Iterable[Key], text: Callable[[Key], str]) -> None:
    if len(found) < space.size:
        raise InputError(
            f"the genotypes span {space}, but {space.size - len(found):,} of its {space.size:,} have no row, "
            f"such as {text(next(key for key in keys if key not in found))}; an invalid one needs a blank cell"
        )


def _if_cut_off(space: Space) -> tuple[str, ...]:
    """A table of layers that has lost its last rows looks like a whole one whose first position has fewer values."""
    first, *others = space.radices
    if len(set(others)) != 1 or first >= others[0]:
        return ()
    whole = others[0] ** space.n
    taken = "0 and 1" if first == 2 else f"0 to {first - 1}"
    return (
        f"the first position only takes {taken}; if it can take 0 to {others[0] - 1} as the others do, "
        f"{whole - space.size:,} of {whole:,} genotypes are missing",
    )


def _from_architecture(key: str, place: str) -> str:
    match = _ARCHITECTURE.fullmatch(key.lower().replace(" ", ""))
    if not match or not set(match.groups()) <= set(_NASBENCH201.operations):
        raise InputError(f"{place}: {key[:120]!r} is not an architecture of NAS-Bench-201")
    return "".join(str(_NASBENCH201.operations.index(name)) for name in match.groups())


def _with_leading_zeros(genotypes: list[str], places: Sequence[str]) -> list[str]:
    """Put back zeros that a spreadsheet stripped. If any row kept one, a short row is a slip instead."""
    padded = next((row for row, genotype in enumerate(genotypes) if len(genotype) > 1 and genotype[0] == "0"), None)
    if padded is None:
        length = max(map(len, genotypes))
        return [genotype.zfill(length) for genotype in genotypes]
    for genotype, place in zip(genotypes, places, strict=True):
        if len(genotype) != len(genotypes[padded]):
            raise InputError(
                f"{place}: genotype {genotype} has {len(genotype)} digits, "
                f"but {places[padded]} has {len(genotypes[padded])}"
            )
    return genotypes


def _spanned_space(genotypes: list[str]) -> Space:
    length, joined = len(genotypes[0]), "".join(genotypes)
    highest = [int(max(joined[position::length])) for position in range(length)]
    return Space.genes([(1, max(2, digit + 1)) for digit in highest])
