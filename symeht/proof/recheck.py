"""A second opinion on each counterexample. It shares no code with `values`: Fractions, and mpmath."""

import math
import operator
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import mpmath
import sympy

_EXACT_BITS = 100_000
_COMPARE = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_COMPARE |= {">": operator.gt, ">=": operator.ge}


def confirms(claim: Any, conditions: Any, point: Mapping[Any, Fraction]) -> bool:
    """Whether the conditions hold at the point and the claim does not, at two precisions in a row."""
    agreed = 0
    for digits in (60, 150, 600, 3000, 6000):
        try:
            with mpmath.workdps(digits):
                fails = all(number_at(condition, point) for condition in conditions) and not number_at(claim, point)
        except (ArithmeticError, ValueError, TypeError, KeyError):
            fails = False
        agreed = agreed + 1 if fails else 0
        if agreed == 2:
            return True
    return False


def as_float(value: Any) -> Any:
    return mpmath.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else mpmath.mpf(value)


def _alike(values: list[Any]) -> list[Any]:
    short = all(isinstance(value, Fraction) and value.denominator.bit_length() < _EXACT_BITS / 10 for value in values)
    return values if short else [as_float(value) for value in values]


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        size = (abs(base.numerator) * base.denominator).bit_length() - 1
        if size * abs(exponent) <= _EXACT_BITS:
            return base ** int(exponent)
    return as_float(mpmath.power(as_float(base), as_float(exponent)))


def _binomial(top: Any, bottom: Any) -> Any:
    if bottom < 0 or bottom > 2000 or not isinstance(top, Fraction):
        return Fraction(0) if bottom < 0 else mpmath.binomial(as_float(top), as_float(bottom))
    return Fraction(math.prod(top - place for place in range(int(bottom)))) / math.factorial(int(bottom))


def _floor(value: Any) -> Fraction:
    if isinstance(value, Fraction):
        return Fraction(math.floor(value))
    if abs(value) > mpmath.mpf(10) ** 10_000:
        raise OverflowError
    return Fraction(int(mpmath.nint(value) if _close(value, mpmath.nint(value)) else mpmath.floor(value)))


def _close(first: Any, second: Any) -> bool:
    return bool(abs(first - second) <= (abs(first) + abs(second)) * mpmath.mpf(10) ** (15 - mpmath.mp.dps))


_FUNCTIONS: dict[Any, Any] = {
    sympy.Add: lambda *values: sum(_alike(list(values))),
    sympy.Mul: lambda *values: math.prod(_alike(list(values))),
    sympy.Max: lambda *values: max(_alike(list(values))),
    sympy.Min: lambda *values: min(_alike(list(values))),
    sympy.Pow: _power,
    sympy.binomial: _binomial,
    sympy.floor: _floor,
    sympy.ceiling: lambda value: -_floor(-value),
    sympy.Abs: abs,
    sympy.exp: lambda value: mpmath.exp(as_float(value)),
    sympy.log: lambda value: as_float(mpmath.log(as_float(value))),
    sympy.harmonic: lambda value: mpmath.harmonic(as_float(value)),
    sympy.factorial: lambda n: Fraction(math.factorial(int(n))) if n < 2000 else mpmath.factorial(as_float(n)),
    type(sympy.E): lambda: +mpmath.e,
    type(sympy.pi): lambda: +mpmath.pi,
    type(sympy.EulerGamma): lambda: +mpmath.euler,
}


def number_at(node: Any, point: Mapping[Any, Any]) -> Any:
    if node is sympy.true or node is sympy.false:
        return bool(node)
    if node.is_Rational:
        return Fraction(node.p, node.q)
    if node.is_Symbol:
        return point[node]
    if isinstance(node, sympy.Contains):
        value = number_at(node.args[0], point)
        return node.args[1] is sympy.S.Reals or operator.eq(*_alike([value, _floor(value)]))
    if isinstance(node, sympy.Piecewise):
        return number_at([value for value, condition in node.args if number_at(condition, point)][:1].pop(), point)
    if hasattr(node, "keyword"):
        first, last = -_floor(-number_at(node.lower, point)), _floor(number_at(node.upper, point))
        values = [number_at(node.term, {**point, node.index: Fraction(at)}) for at in range(int(first), int(last) + 1)]
        combine = _FUNCTIONS[{"sum": sympy.Add, "prod": sympy.Mul, "maximum": sympy.Max}[node.keyword]]
        return reduce(combine, values) if values else Fraction(node.keyword == "prod")
    args = [number_at(arg, point) for arg in node.args]
    if node.is_Relational:
        lhs, rhs = args if all(isinstance(arg, Fraction) for arg in args) else map(as_float, args)
        tie = not isinstance(lhs, Fraction) and _close(lhs, rhs)
        return _COMPARE[node.rel_op](lhs, lhs if tie else rhs)
    if isinstance(node, sympy.And | sympy.Or):
        return all(args) if isinstance(node, sympy.And) else any(args)
    return _FUNCTIONS[node.func](*args)
