"""Positions whose values have names, and telling a table's layers from its other columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal

from symeht.errors import InputError, LimitError
from symeht.runtimes.model.space import Space

MAX_CHOICES = 256
_FEW_ROWS = 8

_NUMBER = re.compile(r"[+-]?\d{1,30}([.,]\d{1,30})?", re.ASCII)
_LAYER = re.compile(r"(l|x|op|operation|layer|edge|block|node|stage|gene|cell|pos|position|choice)[\s_.-]*(\d{1,9})")
_NO_LAYER = re.compile("id|index|idx|hash|name|seed|run|trial|repeat|fold|epochs?|dataset|valid")
_KNOWN_ORDERS = [Space.preset(name).operations for name in ("nasbench101", "nasbench201")]


def spelled(item: str) -> str:
    """One spelling for those that differ in letter case, or in how they write a number."""
    item = unicodedata.normalize("NFKC", item).strip().casefold()
    return f"{Decimal(item.replace(',', '.')).normalize():f}" if _NUMBER.fullmatch(item) else item


def in_order(items: set[str]) -> tuple[str, ...]:
    """A benchmark's operations in its own order, numbers by size, and other names by the alphabet."""
    if len(items) > MAX_CHOICES:
        raise LimitError(f"a position of a table is limited to {MAX_CHOICES} values")
    if all(map(_NUMBER.fullmatch, items)):
        return tuple(sorted(items, key=Decimal))
    return next((order for order in _KNOWN_ORDERS if items == set(order)), tuple(sorted(items)))


def are_own_numbers(choices: Sequence[str]) -> bool:
    return all(choice == str(number) for number, choice in enumerate(choices))


def number_of(value: int | str, choices: Sequence[str]) -> int:
    """Where the choices are numbers themselves, such as kernel sizes, a number is one of them."""
    if spelled(str(value)) in choices:
        return choices.index(spelled(str(value)))
    if isinstance(value, int) and not any(map(_NUMBER.fullmatch, choices)):
        return value
    raise InputError(f"{str(value)[:40]!r} is not among its position's values: {', '.join(choices)}")


def layers_among(columns: Mapping[str, Sequence[str]]) -> list[str]:
    """Those with titles such as `layer 1`, if they tell the rows apart. Else also those that look like layers."""
    matches = {title: match for title in columns if (match := _LAYER.fullmatch(title.casefold()))}
    titled = list(matches)
    if len({match[1] for match in matches.values()}) == 1:
        titled.sort(key=lambda title: int(matches[title][2]))
    rows = list(zip(*(columns[title] for title in titled), strict=True))
    if titled and len(set(rows)) == len(rows):
        return titled
    return [title for title, cells in columns.items() if title in titled or _looks_like_a_layer(title, cells)]


def _looks_like_a_layer(title: str, cells: Sequence[str]) -> bool:
    """A layer has each of a few values equally often.

    Half as often will do, and so will one stray row, so that the fault is named and not the column dropped.
    """
    counts = sorted(Counter(map(spelled, cells)).values())
    if len(cells) > _FEW_ROWS and counts[0] == 1:
        del counts[0]
    if _NO_LAYER.fullmatch(title.casefold()) or not 2 <= len(counts) <= MAX_CHOICES:
        return False
    return 2 * counts[0] >= counts[-1] and 3 * len(counts) <= 2 * len(cells)
