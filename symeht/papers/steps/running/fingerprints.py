"""What identifies a claim wherever it stands in its file."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import lru_cache
from pathlib import PurePath

from symeht.expressions.tree import Expr
from symeht.papers.steps.claim import Claim, Place

_MENTION = re.compile(r"\bline \d+|\blines \d+(?:(?:, | and | to )\d+)*")


def with_lines_changed(text: str, change: Callable[[int], int]) -> str:
    """
    >>> with_lines_changed("it fails at n = 3, but line 3 has n > 5", lambda line: line + 1)
    'it fails at n = 3, but line 4 has n > 5'
    """
    return _MENTION.sub(lambda mention: re.sub(r"\d+", lambda line: str(change(int(line[0]))), mention[0]), text)


class Fingerprint:
    """Claims have the same `digest` if they differ only in their places, and those of a file come in the same order.

    So a judgement of the one becomes that of the other, if `places` and `lines` are exchanged item for item.
    """

    def __init__(self, claim: Claim) -> None:
        leaves = list(_leaves(claim))
        self.places = list(dict.fromkeys(leaf for leaf in leaves if isinstance(leaf, Place)))
        self._numbers = {place: number for number, place in enumerate(self.places)}
        self._file = claim.place.file
        self._files = list(dict.fromkeys([None, self._file, *(place.file for place in self.places)]))
        mentions = [mention for leaf in leaves if isinstance(leaf, str) for mention in _MENTION.findall(leaf)]
        mentioned = [(self._file, int(line)) for line in re.findall(r"\d+", " ".join(mentions))]
        lines = {*mentioned, *((place.file, place.line) for place in self.places)}
        in_order = sorted(lines, key=lambda pair: (self._files.index(pair[0]), pair[1]))
        self.lines = [line for _, line in in_order]
        self._ranks = {pair: rank for rank, pair in enumerate(in_order)}
        other_names = [PurePath(file).name for file in self._files[2:] if file]  # a reason may cite them
        self.digest = _digest(repr([*other_names, *map(self._without_place, leaves)]))

    def rank_of(self, line: int) -> int:
        """Its index in `lines`. Raises `ValueError` unless just one of the claim's files has that line."""
        if self.lines.count(line) > 1:
            raise ValueError(f"line {line} may be in several files")
        return self.lines.index(line)

    def _without_place(self, leaf: Place | str) -> object:
        if isinstance(leaf, Place):
            return self._numbers[leaf], self._files.index(leaf.file), self._ranks[leaf.file, leaf.line]
        return with_lines_changed(leaf, lambda line: self._ranks[self._file, line]) if "line" in leaf else leaf


def _leaves(value: object) -> Iterator[Place | str]:
    """All that a value holds, in an order that is the same in every run."""
    if isinstance(value, Place):
        yield value
    elif isinstance(value, Expr):
        yield _tree_digest(value)
    elif is_dataclass(value):
        yield from _leaves([type(value).__name__, *(getattr(value, field.name) for field in fields(value))])
    elif isinstance(value, tuple | list):
        yield f"{len(value)} items"
        for item in value:
            yield from _leaves(item)
    elif isinstance(value, frozenset | set):
        yield from _leaves(sorted((list(_leaves(item)) for item in value), key=repr))
    elif isinstance(value, dict):
        yield from _leaves(list(value.items()))
    else:
        yield repr(value)


@lru_cache(maxsize=50_000)
def _tree_digest(expr: Expr) -> str:
    return _digest(repr([expr.head.name, expr.name, expr.tex, str(expr.value), *map(_tree_digest, expr.args)]))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
