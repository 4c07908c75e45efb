"""Evaluating an expression in Arb's balls, at the working precision."""

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import sympy
from flint import arb, fmpq

from symeht.algebra.evaluation import Evaluator, NotRationalError
from symeht.errors import InputError

BallFunction = Callable[[Mapping[Any, Any]], arb]

_OPERATIONS: dict[type, Callable[..., Any]] = {
    sympy.Add: lambda *terms: reduce(operator.add, terms),
    sympy.Mul: lambda *factors: reduce(operator.mul, factors),
    sympy.Pow: lambda base, exponent: base * base if exponent == 2 else base**exponent,
    sympy.exp: arb.exp,
    sympy.log: arb.log,
    sympy.Abs: abs,
    sympy.floor: arb.floor,
    sympy.ceiling: arb.ceil,
    sympy.factorial: lambda count: (count + 1).gamma(),
    sympy.harmonic: lambda count: (count + 1).digamma() + arb.const_euler(),
    sympy.Min: lambda *values: reduce(arb.min, values),
    sympy.Max: lambda *values: reduce(arb.max, values),
    type(sympy.E): lambda: arb(1).exp(),
    type(sympy.pi): arb.pi,
}


def ball_function(expr: Any) -> BallFunction:
    """A function from the symbols' rational values to a ball, which is not finite where `expr` is undefined."""
    if expr.is_Rational:
        return lambda _: arb(fmpq(expr.p, expr.q))
    if expr.is_Symbol:
        return lambda values: arb(fmpq(values[expr].numerator, values[expr].denominator))
    if expr.func in _OPERATIONS:
        operation, parts = _OPERATIONS[expr.func], [ball_function(arg) for arg in expr.args]
        return lambda values: arb(operation(*[part(values) for part in parts]))
    try:
        exact = Evaluator(expr)
    except NotRationalError:
        raise InputError(f"cannot evaluate {expr.func.__name__} here") from None

    def exactly(values: Mapping[Any, Any]) -> arb:
        try:
            return arb(exact(values))
        except NotRationalError:
            return arb("nan")

    return exactly
