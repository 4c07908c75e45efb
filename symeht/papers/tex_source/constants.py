"""Which symbols a paper calls constants."""

import re
from collections.abc import Iterator, Sequence

from symeht.papers.tex_source.documents import Item

_QUALITIES = r"(?:(?:an?|some|any|all|positive|fixed|arbitrary|absolute|small|large|sufficiently|real|integer) )*"
_BEFORE = re.compile(r"(?<!non-)(?<!not )(?<!not a )\bconstants? $")
_AFTER = re.compile(rf" (?:is|be|are) {_QUALITIES}constants?\b")


def called_constant(found: Sequence[Item]) -> Iterator[Item]:
    """The inline formulas in "a constant $c > 0$" and in "let $k$ be a constant"."""
    for before, item, after in zip(found, found[1:], found[2:], strict=False):
        if item.kind == "inline" and (_BEFORE.search(_words(before)) or _AFTER.match(_words(after))):
            yield item


def _words(item: Item) -> str:
    return f" {' '.join(item.token.text.replace('~', ' ').lower().split())} " if item.kind == "words" else ""
