"""What the code from `sympy.lambdify` calls: a tree, worked out by symeht's own evaluator and then rounded.

Floats alone will not do. The alternating sums cancel, and a binomial overflows long before the probability does.
"""

import math
from fractions import Fraction
from numbers import Rational
from typing import Any, TypeAlias

import mpmath
import numpy as np
from flint import fmpq

from symeht.errors import InputError
from symeht.expressions.approximation import close_rational
from symeht.expressions.tree import Expr, ordered

Numeric: TypeAlias = Any  # a number of Python, NumPy or mpmath, or an array

_FLOAT_BITS = 64
_trees: list[Expr] = []  # generated code is text, so it refers to a tree by its place here


def place_of(tree: Expr) -> int:
    """The first argument of the functions below. The others are the values of the tree's symbols, in order."""
    if tree not in _trees:
        _trees.append(tree)
    return _trees.index(tree)


def symeht_float(place: int, *arguments: Numeric) -> Numeric:
    """Element by element for arrays. A single whole value stays an `int`, so that differences of counts are exact."""
    if any(np.ndim(argument) for argument in arguments):
        return np.vectorize(lambda *point: float(symeht_float(place, *point)), otypes=[float])(*arguments)
    value = _value(_trees[place], arguments, _FLOAT_BITS)
    if value is None:
        return math.nan
    return int(value.p) if value.q == 1 else int(value.p) / int(value.q)


def symeht_mpf(place: int, *arguments: Numeric) -> Numeric:
    value = _value(_trees[place], arguments, mpmath.mp.prec + 10)
    return mpmath.nan if value is None else mpmath.mpf(int(value.p)) / int(value.q)


def _value(tree: Expr, arguments: tuple[Numeric, ...], bits: int) -> fmpq | None:
    """None where there is none: NumPy works out every branch of a `Piecewise`, and then picks one."""
    if not all(isinstance(argument, Rational) or mpmath.isfinite(_scalar(argument)) for argument in arguments):
        return None
    point = dict(zip(ordered(tree.symbols), map(_exactly, arguments), strict=True))
    return close_rational(tree, point, bits)


def _scalar(argument: Numeric) -> Numeric:
    return argument.item() if isinstance(argument, np.ndarray | np.generic) else argument


def _exactly(argument: Numeric) -> fmpq:
    value = _scalar(argument)
    if isinstance(value, Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, float):
        return fmpq(*Fraction(value).as_integer_ratio())
    value = mpmath.mpmathify(value)
    if not isinstance(value, mpmath.mpf):
        raise InputError("a formula takes real numbers only")
    return fmpq(*map(int, mpmath.libmp.to_rational(value._mpf_)))
