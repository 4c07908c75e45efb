"""Tail bounds of the named laws. They are taken without proof, and tested against exact tails."""

from collections.abc import Iterator
from typing import NamedTuple

from symeht.expressions.arithmetic import EXP, E
from symeht.expressions.conditions import integer
from symeht.expressions.functions import BINOMIAL, FACTORIAL
from symeht.expressions.tree import Expr
from symeht.papers.proof_kernel.chance.laws import Law

_CHERNOFF, _HOEFFDING = "the Chernoff bound", "Hoeffding's bound"


class TailBound(NamedTuple):
    name: str
    value: Expr
    conditions: list[Expr]


def upper_tail_bounds(law: Law, level: Expr) -> Iterator[TailBound]:
    """Each is at least Pr[X ≥ level]."""
    mean, excess = law.mean, level - law.mean
    if law.success is not None:
        choices = BINOMIAL(law.highest, level) * law.success**level
        yield TailBound("the union bound", choices, [integer(level), level >= 0])
    if law.is_concentrated and law.mass:
        yield TailBound("the union bound", mean**level / FACTORIAL(level), [integer(level), level >= 0])
    if law.is_concentrated:
        above = [mean > 0, excess >= 0]
        yield TailBound(_CHERNOFF, EXP(-(excess**2) / (3 * mean)), [*above, excess <= mean])
        yield TailBound(_CHERNOFF, EXP(-(excess**2) / (2 * mean + excess)), above)
        yield TailBound(_CHERNOFF, EXP(-(excess**2) / (2 * mean + 2 * excess / 3)), above)
        yield TailBound(_CHERNOFF, EXP(excess) * (mean / level) ** level, above)
        yield TailBound(_CHERNOFF, (E * mean / level) ** level, [mean > 0, level > 0])
        yield TailBound(_CHERNOFF, 2**-level, [level >= 2 * E * mean])
    if law.trials is not None:
        yield TailBound(_HOEFFDING, EXP(-2 * excess**2 / law.trials), [law.trials > 0, excess >= 0])


def lower_tail_bounds(law: Law, level: Expr) -> Iterator[TailBound]:
    """Each is at least Pr[X ≤ level]."""
    mean, lack = law.mean, law.mean - level
    if law.is_concentrated:
        yield TailBound(_CHERNOFF, EXP(-(lack**2) / (2 * mean)), [mean > 0, lack >= 0])
        yield TailBound(_CHERNOFF, EXP(-lack) * (mean / level) ** level, [level > 0, lack >= 0])
    if law.trials is not None:
        yield TailBound(_HOEFFDING, EXP(-2 * lack**2 / law.trials), [law.trials > 0, lack >= 0])
