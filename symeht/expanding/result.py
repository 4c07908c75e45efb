"""The result of `expand`, and its forms."""

import math
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass

from flint import fmpq

from symeht.expressions.arithmetic import ADD, MUL, negated
from symeht.expressions.arranging import arranged
from symeht.expressions.evaluation import evaluate
from symeht.expressions.export import SympyExpr, exported
from symeht.expressions.numbers import decimal, ends
from symeht.expressions.text import to_text
from symeht.expressions.tree import ONE, ZERO, Expr, node, simplified, symbol
from symeht.expressions.uninterpreted import ORDERS
from symeht.grades import Grade
from symeht.typesetting.numerals import decimal_latex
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
    fitted_to: tuple[int, int] | None = None  # the first and last size, if it rests on a fit to exact times
    _formula: Expr
    _terms: tuple[tuple[Expr, Expr], ...] = ()  # each coefficient with its monomial
    _errors: tuple[float, ...] = ()  # of fitted coefficients
    _remainder: Expr | None = None

    @property
    def grade(self) -> Grade | None:
        if self.reason:
            return None
        return Grade.EMPIRICAL if self.fitted_to else Grade.PROVED

    @property
    def errors(self) -> tuple[float, ...]:
        """An estimate for each coefficient; 0 for an exact one."""
        return tuple(float(error) for _, error in self._rounded()) or (0.0,) * len(self._terms)

    def _rounded(self) -> list[tuple[str, str]]:
        """Each fitted coefficient to the place of its error, and that error with the rounding in it."""
        found = []
        for (weight, _), error in zip(self._terms, self._errors, strict=False):
            size = math.floor(math.log10(abs(float(weight.value))))
            digits = min(_DIGITS, max(1, size - math.floor(math.log10(max(error, 1e-300)))))
            found.append((decimal(weight.value, digits), f"{error + 10.0 ** (size - digits + 1):.0e}"))
        return found

    @property
    def terms(self) -> tuple[tuple[SympyExpr, SympyExpr], ...]:
        """Pairs of a coefficient and a term, the largest first."""
        return tuple((exported(simplified(weight)), exported(simplified(term))) for weight, term in self._terms)

    @property
    def remainder(self) -> SympyExpr:
        """What is left is O of this. It is 0 if nothing is left, and None if no series was found."""
        return None if self.reason else exported(simplified(self._remainder or ZERO))

    def to_json(self) -> dict[str, object]:
        terms: list[dict[str, object]] = [
            {"term": to_text(term), "coefficient": _decimal(weight), "exact": to_text(weight), "error": 0.0}
            for weight, term in self._terms
        ]
        for entry, (value, error) in zip(terms, self._rounded(), strict=False):
            entry |= {"coefficient": value, "exact": None, "error": float(error)}
        return {
            "formula": to_text(self._formula),
            "symbol": self.symbol,
            "terms": terms,
            "remainder": None if self.reason else to_text(self._rest() or ZERO),
            "grade": self.grade,
            "reason": self.reason,
            "fitted_to": self.fitted_to,
            "assumptions": list(self.assumptions),
            "latex": self.latex(),
        }

    def latex(self) -> str:
        if self.reason:
            return rf"\text{{{escape(f'no series was found: {self.reason}')}}}"
        sign = r"\approx" if self.fitted_to else "="
        return f"{to_latex(self._formula)} {sign} {to_latex(self._series())}"

    def _rest(self) -> Expr | None:
        return None if self._remainder is None else node(ORDERS["O"], self._remainder)

    def _series(self) -> Expr:
        summands = [arranged(simplified(weight) * simplified(term)) for weight, term in self._terms]
        for place, (value, _) in enumerate(self._rounded()):
            digits, term = symbol(value.lstrip("-"), decimal_latex(value.lstrip("-"))), self._terms[place][1]
            product = digits if term is ONE else node(MUL, digits, term)
            summands[place] = negated(product) if value[0] == "-" else product
        return node(ADD, *([*summands, *filter(None, [self._rest()])] or [ZERO]))

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def __repr__(self) -> str:
        scope = f"as {self.symbol} grows" + f", for {', '.join(self.assumptions)}" * bool(self.assumptions)
        if self.fitted_to:
            scope = f"fitted to exact times for {self.symbol} = {self.fitted_to[0]} to {self.fitted_to[1]}"
            scope += f"; errors of about {', '.join(error for _, error in self._rounded())}" * bool(self._terms)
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
