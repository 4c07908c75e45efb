"""A bound on E[T] in closed form, which also has an order of growth."""

from dataclasses import dataclass
from typing import Any

from flint import arb

from symeht.errors import InputError
from symeht.expressions.arranging import arranged
from symeht.expressions.evaluation import evaluate
from symeht.expressions.numbers import decimal, ends
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr
from symeht.expressions.values import UndecidedError
from symeht.runtimes.lemmas.operators import Operator
from symeht.runtimes.lemmas.quantity import APPROX_DIGITS
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.lemmas.symbols import n

MODERATE_POPULATION = "ln(lambda) <= sqrt(n)"  # a huge one starts so close that no lower order holds
_BITS = 256


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class ClosedBound(Formula):
    """`order` is that of the general formula, whatever values were given."""

    _growth: Expr
    _order_conditions: tuple[str, ...]
    _is_tight: bool = False

    @property
    def _is_lower(self) -> bool:
        return self._relation == r"\ge"

    @property
    def order(self) -> str:
        """In the claim syntax, as n grows."""
        return f"{'Omega' if self._is_lower else 'O'}({to_text(arranged(self._growth))})"

    def _approx(self, digits: int) -> str | None:
        """The value, if it is a number, rounded away from E[T]."""
        if self._tree.symbols:
            return None
        try:
            value = evaluate(self._tree, {}, _BITS)
        except UndecidedError:
            return None
        low, high = ends(value) if isinstance(value, arb) else (value, value)
        return decimal(low, digits, "down") if self._is_lower else decimal(high, digits, "up")

    def to_json(self) -> dict[str, Any]:
        order = {"order": self.order, "order_conditions": list(self._order_conditions)}
        return super().to_json() | {"approx": self._approx(APPROX_DIGITS)} | order

    def __repr__(self) -> str:
        lines = [super().__repr__()]
        if not self._body.is_rational and (approx := self._approx(6)):
            lines.append(f"  so E[T] {'>=' if self._is_lower else '<='} {approx}")
        fitness = "any fitness with one optimum" if self._is_lower else "Hamming fitness"
        lines.append(f"  on {fitness}; of order {self.order} for {', '.join(self._order_conditions)}")
        if self._is_tight:
            lines.append(
                f"  with lower-bound, E[T] = Theta({to_text(arranged(self._growth))}) if {MODERATE_POPULATION}"
            )
        return "\n".join(lines)


def require_standard(operator: Operator) -> None:
    if operator.name == "custom":
        raise InputError("the closed-form theorems are about operators 1 to 4, not custom mutation")


def is_over_n(rate: Expr) -> bool:
    """Whether the rate is a constant over n."""
    return n not in (rate * n).symbols
