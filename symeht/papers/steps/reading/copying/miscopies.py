"""A piece of a formula that was copied with one token changed.

Most of each line of a calculation is carried over from the line before, or from elsewhere in the paper. A change that
the author meant, such as a shifted index, nearly always gives a phrase that stands elsewhere too. A slip gives a new
one, and undoing it gives a long and usual one. This needs no meaning, so it also works where a step uses a fact.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from symeht.papers.steps.reading.copying.changes import mended
from symeht.papers.steps.reading.copying.evidence import Copy, Evidence
from symeht.papers.steps.reading.copying.phrases import Phrases
from symeht.papers.tex_source.tokens import Token

MAX_SIDE = 600  # tokens
_MAX_PATTERN = 120
TREES = Path(__file__).with_name("trees.json")  # written by tests/benchmarks/fit_miscopies.py
_LEAST_ODDS = -2.5

# A share of the odds; or a kind of evidence, a threshold, and the trees for values up to it and above it.
_Tree: TypeAlias = "float | tuple[str, float, _Tree, _Tree]"


class Doubt(NamedTuple):
    """`mended` is the whole side. `written` is the piece that was changed, and `original` what it was."""

    mended: list[Token]
    written: str
    original: str
    odds: float  # that it is a slip, as a natural logarithm
    may_be_a_recurrence: bool
    is_other_formula: bool  # the whole side, once mended, is a formula of its own


def miscopies_in(
    side: Sequence[Token], other: Sequence[Token], phrases: Phrases, *, is_equation: bool, is_first_side: bool
) -> list[Doubt]:
    """In one side of a link."""
    if not side or not other or max(len(side), len(other)) > MAX_SIDE:
        return []
    copy = Copy(side, other, phrases)
    found = [(change, _odds(evidence)) for change, evidence in copy.doubts(is_equation, is_first_side)]
    return [
        Doubt(*mended(each, side, copy.printed), odds, copy.may_be_a_recurrence(each), copy.gives_other_formula(each))
        for each, odds in found
        if odds > _LEAST_ODDS
    ]


def all_changes_in(side: Sequence[Token], other: Sequence[Token], phrases: Phrases) -> list[Doubt]:
    """With no regard to their odds: those of a digit or a sign, and those of a letter that restore a phrase."""
    if not side or not other or len(side) > _MAX_PATTERN:
        return []
    copy = Copy(side, other, phrases)
    return [Doubt(*mended(each, side, copy.printed), _LEAST_ODDS, False, False) for each in copy.plain_changes()]


def _odds(evidence: Evidence) -> float:
    total = 0.0
    for tree in _trees():
        while not isinstance(tree, float):
            name, threshold, low, high = tree
            tree = low if evidence[name] <= threshold else high
        total += tree
    return round(total, 1)  # finer changes would only void the cache


@cache
def _trees() -> list[_Tree]:
    trees: list[_Tree] = json.loads(TREES.read_text(encoding="utf-8"))
    return trees
