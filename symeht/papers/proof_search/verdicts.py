"""What deciding a relation gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple, NoReturn

from flint import arb, fmpq

from symeht.expressions.evaluation import Point, evaluate
from symeht.expressions.numbers import decimal, ends
from symeht.expressions.tree import Expr
from symeht.expressions.values import Value


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    ASSUMED = "assumed"
    UNKNOWN = "unknown"

    def __bool__(self) -> NoReturn:
        raise TypeError('a verdict is not true or false: compare it, as in `verdict == "proved"`')


class Question(NamedTuple):
    claim: Expr
    conditions: tuple[Expr, ...]
    seconds: float


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str = ""
    rules: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    counterexample: dict[str, Fraction] | None = field(default=None, hash=False)
    values: tuple[str, str] | None = None  # of the two sides there; ~ marks a rounded one
    points: int = 0
    constants: dict[str, Fraction] | None = field(default=None, hash=False)  # of an order: C, c and n0
    _proved: Question | None = None  # so that the proof can be found again, and put into words
    _sketch: tuple[str | Expr, ...] = ()  # the words and formulas of a proof that is no chain of estimates

    def __bool__(self) -> NoReturn:
        raise TypeError("a decision is not true or false: compare its verdict")


def point_text(point: Mapping[str, Fraction]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def sides_at(relation: Expr, point: Point) -> tuple[str, str]:
    """Both values: exact if short, and else to as many digits as tell them apart."""
    left, right = (evaluate(side, point, 1024, 1_000_000) for side in relation.args)
    for digits in (10, 20, 40, 80, 250):
        if _value_text(arb(left), digits) != _value_text(arb(right), digits) or left == right:
            return _value_text(left, digits), _value_text(right, digits)
    return _value_text(left, 10), _value_text(right, 10)


def _value_text(value: Value, digits: int) -> str:
    if isinstance(value, fmpq):
        return str(value) if value.height_bits() < 70 else "~" + decimal(value, digits)
    if arb(10) ** -300 < abs(value) < arb(10) ** 300:
        return "~" + decimal(ends(value)[0], digits)
    return "~" + str(value.str(digits, radius=False))
