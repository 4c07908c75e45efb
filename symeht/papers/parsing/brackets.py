"""Brackets among tokens, and what stands outside them."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import accumulate

from symeht.papers.tex_source.tokens import Token

OPENERS = {"(": ")", "[": "]", r"\{": r"\}", "{": "}", r"\lvert": r"\rvert", r"\lVert": r"\rVert"}
OPENERS |= {r"\lfloor": r"\rfloor", r"\lceil": r"\rceil", r"\begin{cases}": r"\end{cases}"}


@lru_cache(maxsize=4096)
def nesting(word: str) -> int:
    """1 for a token that opens brackets or an environment, and -1 for one that closes them."""
    if word in OPENERS or word == r"\langle" or word.startswith(r"\begin{"):
        return 1
    if word in OPENERS.values() or word == r"\rangle" or word.startswith(r"\end{"):
        return -1
    return 0


def depths(tokens: Sequence[Token]) -> list[int]:
    """How many brackets are open after each token."""
    return list(accumulate(nesting(token.text) for token in tokens))


def closer_of_first(tokens: Sequence[Token]) -> int:
    """The place of the bracket that closes the one they start with; 0 if there is none."""
    return next((place for place, depth in enumerate(depths(tokens)) if depth <= 0), 0)


def is_enclosed(tokens: Sequence[Token], *openers: str) -> bool:
    return len(tokens) > 2 and tokens[0].text in openers and all(depths(tokens)[:-1])


def split_at(tokens: Sequence[Token], separators: Collection[str]) -> list[list[Token]]:
    """The parts between those separators that stand outside all brackets."""
    parts: list[list[Token]] = [[]]
    for token, depth in zip(tokens, depths(tokens), strict=True):
        if token.text in separators and depth <= 0:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts
