"""Genotypes as people write them: digits, or a list of numbers or names."""

import re
from collections.abc import Iterable, Sequence

from symeht.errors import InputError, require_integer

Written = tuple[int | str, ...]

_BRACKETS = re.compile(r"[\[({](.*)[\])}]", re.DOTALL)
_SEPARATORS = (r"\s*[,;|]\s*", r"\s+", r"->|[-/+]")  # the first that occurs is the one: a name may hold the later ones


def items_in(text: str) -> list[str]:
    """Of a list, with or without brackets and quotes.

    >>> items_in("['conv-3x3', 'skip']"), items_in("0-10-2")
    (['conv-3x3', 'skip'], ['0', '10', '2'])
    """
    text = text.strip()
    inner = (match[1] if (match := _BRACKETS.fullmatch(text)) else text).strip(" ,;|")
    splits = (re.split(separator, inner) for separator in _SEPARATORS)
    return [item.strip("'\" ") for item in next((items for items in splits if len(items) > 1), [inner])]


def is_digits(text: str) -> bool:
    """Spaces may group them."""
    return "".join(text.split()).isdecimal()


def values_in(genotype: str | Sequence[int | str]) -> Written:
    items: Iterable[int | str]
    if isinstance(genotype, str):
        items = "".join(genotype.split()) if is_digits(genotype) else items_in(genotype)
    elif isinstance(genotype, Iterable):
        items = genotype
    else:
        raise InputError(f"a genotype is a string of digits or a list, not {genotype!r}")
    return tuple(map(_value, items))


def _value(item: int | str) -> int | str:
    if not isinstance(item, str):
        return require_integer("a genotype's value", item, 0)
    return int(item) if item.isdecimal() and len(item) < 10 else item


def as_text(genotype: Written) -> str:
    """`values_in` reads it back."""
    is_short = all(isinstance(value, int) and value < 10 for value in genotype)
    return ("" if is_short else ",").join(map(str, genotype))
