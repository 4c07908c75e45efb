"""A number that is known exactly, or to lie in an interval."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from flint import arb, fmpq

from symeht.expressions import functions
from symeht.expressions.export import SympyExpr, exported
from symeht.expressions.numbers import decimal, digit_count, ends, from_decimal
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, number
from symeht.grades import Grade
from symeht.typesetting.numerals import decimal_latex, value_latex

APPROX_DIGITS = 25
MAX_DIGITS = 10_000
_READABLE_DIGITS = 200


@dataclass(frozen=True, repr=False, kw_only=True)
class Quantity:
    """`value` is a SymPy rational or `oo` if the grade is `exact`, and None if it is `enclosed`."""

    _rational: fmpq | None
    """None if the number is infinite or only enclosed."""
    approx: str
    """A decimal, or `oo`."""
    interval: tuple[str, str]
    """Decimals that are certain to bracket the number."""

    @property
    def value(self) -> SympyExpr:
        return exported(self._tree)

    @property
    def _tree(self) -> Expr | None:
        if self._rational is not None:
            return number(self._rational)
        return functions.INFINITY if self.approx == "oo" else None

    @property
    def grade(self) -> Grade:
        return Grade.ENCLOSED if self._rational is None and self.approx != "oo" else Grade.EXACT

    def __float__(self) -> float:
        return math.inf if self.approx == "oo" else float(self.approx)

    def to_json(self) -> dict[str, Any]:
        exact = {} if self._tree is None else {"value": to_text(self._tree)}
        return {**exact, "approx": self.approx, "interval": list(self.interval), "grade": self.grade}

    def _scaled(self, factor: int, offset: int) -> "Quantity":
        """Times a positive factor, plus the offset."""
        if self.approx == "oo":
            return INFINITY
        if self._rational is not None:
            return quantity(self._rational * factor + offset)
        low, high = (from_decimal(end) * factor + offset for end in self.interval)
        return between(low, high, len(Decimal(self.approx).as_tuple().digits))

    def _text(self) -> str:
        if self.grade == Grade.ENCLOSED:
            return f"{self.approx}, in [{self.interval[0]}, {self.interval[1]}]"
        return "oo" if self._rational is None else rational_text(self._rational, self.approx)

    def _relation_latex(self) -> str:
        if self.grade == Grade.ENCLOSED:
            return rf"\approx {decimal_latex(self.approx)}"
        return r"= \infty" if self._rational is None else value_latex(self._rational)

    def _repr_latex_(self) -> str:
        return rf"${self._relation_latex().removeprefix('= ')} \quad \text{{({self.grade})}}$"

    def __repr__(self) -> str:
        return f"{self._text()}  [{self.grade}]"


INFINITY = Quantity(_rational=None, approx="oo", interval=("oo", "oo"))


def quantity(value: fmpq | arb, digits: int | None = None) -> Quantity:
    if isinstance(value, arb):
        return between(*ends(value), digits or APPROX_DIGITS)
    return replace(between(value, value, digits or APPROX_DIGITS), _rational=fmpq(value))


def between(low: fmpq, high: fmpq, digits: int) -> Quantity:
    return Quantity(
        _rational=None,
        approx=decimal((low + high) / 2, digits),
        interval=(decimal(low, digits + 2, "down"), decimal(high, digits + 2, "up")),
    )


def rational_text(value: fmpq, approx: str | None = None) -> str:
    """A rational with its decimal value. One too long to read is left to the JSON output."""
    approx = approx or decimal(value, 10)
    if digit_count(value) > _READABLE_DIGITS:
        return f"{approx} (rounded from a rational of about {digit_count(value):,} digits)"
    return str(value) if value.q == 1 else f"{value} ≈ {approx}"
