"""What SymPy proposes. The caller checks it."""

import sympy

from symeht.expressions.sympy_edge import from_sympy, to_sympy
from symeht.expressions.tree import Expr, simplified


def factored(expr: Expr) -> Expr | None:
    try:
        return from_sympy(sympy.factor(sympy.together(to_sympy(simplified(expr)))))
    except sympy.PolynomialError:
        return None
