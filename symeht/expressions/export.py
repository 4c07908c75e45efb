"""Handing a tree to a user as SymPy, which takes long to load and so is loaded only then."""

from typing import Any, TypeAlias

from symeht.expressions.tree import Expr

SympyExpr: TypeAlias = Any  # SymPy has no type annotations


def exported(expr: Expr | None) -> SympyExpr:
    from symeht.expressions.sympy_edge import to_sympy

    return None if expr is None else to_sympy(expr, for_users=True)
