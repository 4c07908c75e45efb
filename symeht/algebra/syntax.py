"""Writing an expression in the claim syntax: `659/120`, `d/(n1 + L*n2)`, `sum(f, k, a, b)`."""

from typing import Any

import sympy
from flint import fmpz
from sympy.printing.str import StrPrinter

from symeht.algebra.ordering import ordered_terms

_NAMES = {"Min": "min", "Max": "max", "ceiling": "ceil", "harmonic": "H", "log": "ln"}


def to_text(expr: Any) -> str:
    """The syntax has no cases, so a case's condition on integers becomes a factor that is 0 or 1.

    >>> k, n = sympy.symbols("k n")
    >>> to_text(sympy.Piecewise((n - k**2, sympy.Eq(k, 1)), (0, True)))
    '(n - k^2)*binomial(0, k - 1)'
    """
    expr = expr.replace(sympy.Piecewise, _without_cases).xreplace({1 / sympy.E: 1 / sympy.Symbol("e")})
    return str(_Printer().doprint(expr)).replace("**", "^")


def _indicator(condition: Any) -> Any:
    if condition is sympy.true:
        return sympy.S.One
    if isinstance(condition, sympy.And):
        return sympy.Mul(*map(_indicator, condition.args))
    if isinstance(condition, sympy.Or):
        return sympy.Max(*map(_indicator, condition.args))
    if isinstance(condition, sympy.Eq | sympy.Ne):
        equal = sympy.binomial(0, condition.lhs - condition.rhs)
        return equal if isinstance(condition, sympy.Eq) else 1 - equal
    slack = condition.gts - condition.lts + int(isinstance(condition, sympy.Le | sympy.Ge))
    return sympy.Min(1, sympy.Max(0, slack))


def _without_cases(*cases: Any) -> Any:
    terms: list[Any] = []
    earlier: list[Any] = []
    for value, condition in cases:
        overlapping = [other for other in earlier if not _exclusive(other, condition)]
        terms.append(value * _indicator(condition) * sympy.Mul(*(1 - _indicator(other) for other in overlapping)))
        earlier.append(condition)
    return sympy.Add(*terms)


def _exclusive(first: Any, second: Any) -> bool:
    """Whether an equation `symbol = number` in the second condition makes the first false."""
    pinned = {
        part.lhs: part.rhs
        for part in sympy.And.make_args(second)
        if isinstance(part, sympy.Eq) and part.lhs.is_Symbol and part.rhs.is_Number
    }
    return first.subs(pinned) is sympy.false


class _Printer(StrPrinter):  # type: ignore[misc]
    printmethod = "_claim_syntax"

    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        return ordered_terms(expr)

    def _print_Rational(self, number: Any) -> str:
        # Python's own int refuses to print more than 4,300 digits.
        return f"{fmpz(number.p)}" if number.q == 1 else f"{fmpz(number.p)}/{fmpz(number.q)}"

    _print_Integer = _print_Rational

    def _print_Abs(self, value: Any) -> str:
        return f"max({self._print(value.args[0])}, {self._print(-value.args[0])})"

    def _print_Exp1(self, _: Any) -> str:
        return "e"

    def _print_Function(self, call: Any) -> str:
        name = _NAMES.get(call.func.__name__, call.func.__name__)
        return f"{name}({self.stringify(call.args, ', ')})" if call.args else name

    _print_Min = _print_Max = _print_Function

    def _print_OverRange(self, node: Any) -> str:
        return f"{node.keyword}({self.stringify(node.args, ', ')})"

    def _print_Pow(self, power: Any, rational: bool = False) -> str:
        if power.base is sympy.zoo:  # SymPy's spelling of 0^(-x)
            return f"0^({self._print(-power.exp)})"
        return str(super()._print_Pow(power, rational))

    def _print_Relational(self, relation: Any) -> str:
        return f"{self._print(relation.lhs)} {relation.rel_op.replace('==', '=')} {self._print(relation.rhs)}"

    def _print_Contains(self, membership: Any) -> str:
        return f"{self._print(membership.args[0])} in Z"
