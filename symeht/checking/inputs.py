"""Users' formulas and assumptions, as text or as SymPy, in one form."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import sympy

from symeht.checking.from_sympy import built_in_conditions, conditions_of, plain
from symeht.errors import InputError, LimitError
from symeht.model.rate import read_number
from symeht.proof.terms import power
from symeht.reading.text import read_assumptions, read_expression
from symeht.reading.tokens import ReadError
from symeht.reading.written import build, is_opaque, rewritten
from symeht.theory.statement import Formula


def expression_of(given: Any) -> Any:
    """As written, with nothing simplified."""
    if isinstance(given, str):
        expr = read_expression(given)
    elif isinstance(given, Formula):
        expr = given.expr
    elif isinstance(given, sympy.Expr):
        expr = plain(given)
    elif isinstance(given, Real):
        expr = sympy.Rational(read_number("a number", given))
    else:
        raise InputError(f"expected a formula, as text or in SymPy, not a {type(given).__name__}")
    if opaque := next(filter(is_opaque, sympy.preorder_traversal(expr)), None):
        raise InputError(f"{opaque.func.__name__[:40]} has no formula, so it cannot be evaluated")
    return expr


def assumptions_of(assume: Any, *formulas: Any) -> list[Any]:
    """With whatever the formulas bring: a `Formula`'s conditions, a SymPy symbol's own assumptions."""
    given = list(assume) if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]
    conditions = built_in_conditions(*given, *(each for each in formulas if isinstance(each, sympy.Basic)))
    for each in given:
        try:
            conditions += read_assumptions(each) if isinstance(each, str) else conditions_of(each)
        except ReadError as error:
            kind = LimitError if isinstance(error, LimitError) else InputError
            raise kind(f"in the assumptions, {error}") from None
    conditions += [condition for each in formulas if isinstance(each, Formula) for condition in each.conditions]
    return list(dict.fromkeys(conditions))


def tidied(expr: Any) -> Any:
    """With sums, products and powers as SymPy would build them. It may be defined in more places."""

    def change(node: Any) -> Any:
        if node.is_Pow:
            built = power(*node.args)
            return (
                built
                if not built.args or built.is_Pow or built.is_Mul or built.func is sympy.exp
                else build(sympy.Pow, *node.args)
            )
        if node.is_Add or node.is_Mul or (node.func is sympy.log and node.args[0] in (1, sympy.E)):
            return node.func(*node.args)
        return node

    return rewritten(expr, change)
