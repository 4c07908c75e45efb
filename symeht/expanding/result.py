"""The result of `expand`, and its forms."""

from contextlib import suppress
from dataclasses import KW_ONLY, dataclass

from flint import fmpq

from symeht.expressions.arithmetic import ADD
from symeht.expressions.arranging import arranged
from symeht.expressions.evaluation import evaluate
from symeht.expressions.export import SympyExpr, exported
from symeht.expressions.numbers import decimal, ends
from symeht.expressions.text import to_text
from symeht.expressions.tree import ZERO, Expr, node, simplified
from symeht.expressions.uninterpreted import ORDERS
from symeht.grades import Grade
from symeht.typesetting.text import escape
from symeht.typesetting.writer import to_latex

_DIGITS = 15


@dataclass(frozen=True, repr=False)
class Expansion:
    """The leading terms of a formula as `symbol` grows. If none were found, `grade` is None and `reason` says why."""

    symbol: str
    assumptions: tuple[str, ...]
    _: KW_ONLY
    reason: str = ""
    _formula: Expr
    _terms: tuple[tuple[Expr, Expr], ...] = ()  # each coefficient with its monomial
    _remainder: Expr | None = None

    @property
    def grade(self) -> Grade | None:
        return None if self.reason else Grade.PROVED

    @property
    def terms(self) -> tuple[tuple[SympyExpr, SympyExpr], ...]:
        """Pairs of an exact coefficient and a term, the largest first."""
        return tuple((exported(simplified(weight)), exported(simplified(term))) for weight, term in self._terms)

    @property
    def remainder(self) -> SympyExpr:
        """What is left is O of this. It is 0 if nothing is left, and None if no series was found."""
        return None if self.reason else exported(simplified(self._remainder or ZERO))

    def to_json(self) -> dict[str, object]:
        terms = [
            {"term": to_text(term), "coefficient": _decimal(weight), "exact": to_text(weight)}
            for weight, term in self._terms
        ]
        return {
            "formula": to_text(self._formula),
            "symbol": self.symbol,
            "terms": terms,
            "remainder": None if self.reason else to_text(self._rest() or ZERO),
            "grade": self.grade,
            "reason": self.reason,
            "assumptions": list(self.assumptions),
            "latex": self.latex(),
        }

    def latex(self) -> str:
        if self.reason:
            return rf"\text{{{escape(f'no series was found: {self.reason}')}}}"
        return f"{to_latex(self._formula)} = {to_latex(self._series())}"

    def _rest(self) -> Expr | None:
        return None if self._remainder is None else node(ORDERS["O"], self._remainder)

    def _series(self) -> Expr:
        summands = [arranged(simplified(weight) * simplified(term)) for weight, term in self._terms]
        return node(ADD, *([*summands, *filter(None, [self._rest()])] or [ZERO]))

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def __repr__(self) -> str:
        scope = f"as {self.symbol} grows, for {', '.join(self.assumptions)}"
        if self.reason:
            return f"{to_text(self._formula)}  [unknown]\n  {scope}\n  no series was found: {self.reason}"
        return f"{to_text(self._formula)} = {to_text(self._series())}  [{self.grade}]\n  {scope}"


def _decimal(coefficient: Expr) -> str | None:
    """None if it has symbols."""
    with suppress(ArithmeticError):
        if not coefficient.symbols:
            value = evaluate(coefficient, {}, 512)
            return decimal(value if isinstance(value, fmpq) else ends(value)[0], _DIGITS)
    return None
