"""To and from SymPy, which is for users and for proposals. Nothing that it says is relied on."""

from functools import lru_cache

import sympy

from symeht.errors import InputError
from symeht.expressions.conditions import IF, rows_of
from symeht.expressions.ranges import FILLED_MAXIMUM, MAXIMUM, PRODUCT, SUM
from symeht.expressions.sympy_code import FUNCTIONS
from symeht.expressions.sympy_import import ATOMS, SETS, SympyExpr, from_sympy
from symeht.expressions.sympy_ranges import FiniteMax, FiniteProduct, FiniteSum, rational
from symeht.expressions.tree import CALL, Expr

__all__ = ["SympyExpr", "from_sympy", "to_sympy"]

_RANGE_CLASSES = {SUM: FiniteSum, PRODUCT: FiniteProduct, MAXIMUM: FiniteMax, FILLED_MAXIMUM: FiniteMax}


@lru_cache(maxsize=2000)
def to_sympy(expr: Expr, for_users: bool = False) -> SympyExpr:
    """SymPy simplifies it on the way. What is `for_users` can be given to `lambdify`."""
    if expr in ATOMS:
        return ATOMS[expr]
    if expr.is_rational:
        return rational(expr.value)
    if expr.is_symbol:
        return sympy.Symbol(expr.name)
    if expr.head is IF:
        return sympy.Piecewise(*([to_sympy(part, for_users) for part in row] for row in rows_of(expr)))
    args = [to_sympy(arg, for_users) for arg in expr.args]
    if expr.head is CALL:
        return sympy.Function(expr.name, tex=expr.tex)(*args)
    if expr.head in SETS:
        return sympy.Contains(args[0], SETS[expr.head], evaluate=False)
    if expr.head in _RANGE_CLASSES:
        return _RANGE_CLASSES[expr.head](*args)
    if for_users and expr.head.sympy in FUNCTIONS:
        return FUNCTIONS[expr.head.sympy](*args)
    if not expr.head.sympy:
        raise InputError(f"SymPy has nothing for {expr.head.name}")
    return getattr(sympy, expr.head.sympy)(*args) if args else getattr(sympy.S, expr.head.sympy)
