"""Exact evaluation of an expression at rational values, without SymPy's `doit` or `evalf`.

The conventions are the model's: an empty sum is 0, 0^0 = 1, and B(a, k) = 0 for k < 0.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any

import sympy
from flint import fmpq, fmpz

from symeht.errors import LimitError

MAX_WORK = 4_000_000  # terms of sums, where a term also counts once for each 2,000 bits
MAX_BITS = 4_000_000
_REMEMBERED_SUMS = 20_000
_LONG_SUM = 5000  # terms; its cost is first estimated from the middle one

Value = Any  # an int, an fmpq that is not whole, or a condition's bool
_Code = Callable[[Sequence[Value]], Value]


class NotRationalError(ArithmeticError):
    """The expression is undefined here, or is not built from operations that keep to the rationals."""


def _whole(value: Value) -> Value:
    return int(value.p) if type(value) is fmpq and value.q == 1 else value


def _bits(value: Value) -> int:
    return int(value.bit_length() if type(value) is int else value.height_bits())


def _require_size(bits: float) -> None:
    if bits > MAX_BITS:
        raise LimitError(f"a number in this formula is past the limit of {MAX_BITS:,} bits")


def _power(base: Value, exponent: Value) -> Value:
    if type(exponent) is not int or (exponent < 0 and base == 0):
        raise NotRationalError
    if base in (0, 1, -1):
        return int(base ** (2 - exponent % 2)) if exponent else 1
    _require_size(_bits(base) * abs(exponent))
    return _whole(fmpq(base) ** exponent)


def _binomial(top: Value, bottom: Value) -> Value:
    if type(top) is not int or type(bottom) is not int:
        raise NotRationalError
    if bottom < 0 or 0 <= top < bottom:
        return 0
    if top < 0:
        return (-1) ** (bottom % 2) * _binomial(bottom - top - 1, bottom)
    bottom = min(bottom, top - bottom)
    _require_size(bottom * (top // (bottom + 1)).bit_length())
    if bottom < 20:
        return math.comb(top, bottom)
    return int(fmpz(top - bottom + 1).rising(bottom) // fmpz.fac_ui(bottom))


def _harmonic(count: Value) -> Value:
    if type(count) is not int or count < 0:
        raise NotRationalError
    _require_size(2 * count)
    return _whole(fmpq.harmonic(count))


_OPERATIONS: dict[type, Callable[..., Value]] = {
    sympy.Add: lambda *terms: _whole(sum(terms)),
    sympy.Mul: lambda *factors: _whole(reduce(operator.mul, factors)),
    sympy.Pow: _power,
    sympy.binomial: _binomial,
    sympy.harmonic: _harmonic,
    sympy.floor: lambda value: int(fmpq(value).floor()),
    sympy.ceiling: lambda value: int(fmpq(value).ceil()),
    sympy.Min: min,
    sympy.Max: max,
    sympy.Eq: operator.eq,
    sympy.Ne: operator.ne,
    sympy.Le: operator.le,
    sympy.Lt: operator.lt,
    sympy.Ge: operator.ge,
    sympy.Gt: operator.gt,
    sympy.And: lambda *conditions: all(conditions),
    sympy.Or: lambda *conditions: any(conditions),
}


class _Scope:
    """The values that code can read: a sum's index, then whatever stays constant along that sum."""

    def __init__(self, variables: Sequence[Any], outer: "_Scope | None") -> None:
        self.variables, self.outer = frozenset(variables), outer
        self.slots = {variable: slot for slot, variable in enumerate(variables)}
        self.constants: list[_Code] = []


class Evaluator:
    """An expression as a function of its symbols' values.

    Each sum is remembered by the values of its constant parts. So Σ_r f(k + a + r) is computed once for each
    k + a, and nested sums cost far less than their depth suggests.
    """

    def __init__(self, expr: Any) -> None:
        self._symbols = list(expr.free_symbols)
        self._work = 0
        self._code = self._compile(expr, _Scope(self._symbols, None))

    def __call__(self, values: Mapping[Any, Any]) -> Value:
        self._work = 0
        given = (values[symbol] for symbol in self._symbols)
        return self._code([_whole(fmpq(value.numerator, value.denominator)) for value in given])

    def _compile(self, node: Any, scope: _Scope) -> _Code:
        if node is sympy.true or node is sympy.false or node.is_Rational:
            constant = _whole(fmpq(node.p, node.q)) if node.is_Rational else bool(node)
            return lambda _: constant
        if node not in scope.slots and scope.outer and not node.free_symbols & scope.variables:
            scope.constants.append(self._compile(node, scope.outer))
            scope.slots[node] = len(scope.slots)
        if node in scope.slots:
            return operator.itemgetter(scope.slots[node])
        if hasattr(node, "combine"):
            return self._compile_range(node, scope)
        if isinstance(node, sympy.Piecewise):
            return self._compile_cases(node, scope)
        if node.func not in _OPERATIONS or (node.func is sympy.harmonic and len(node.args) > 1):
            raise NotRationalError
        operation, args = _OPERATIONS[node.func], node.args
        if node.is_Pow and node.base is sympy.zoo:  # SymPy's spelling of 0^(-x)
            args = (sympy.S.Zero, -node.exp)
        if (node.is_Add or node.is_Mul) and scope.outer:
            varying, steady = sympy.sift(args, lambda arg: bool(arg.free_symbols & scope.variables), binary=True)
            args = (node.func(*steady, evaluate=False), *varying) if len(steady) > 1 else args
        parts = [self._compile(arg, scope) for arg in args]
        if len(parts) == 2:
            first, second = parts
            return lambda frame: operation(first(frame), second(frame))
        return lambda frame: operation(*[part(frame) for part in parts])

    def _compile_cases(self, node: Any, scope: _Scope) -> _Code:
        cases = [(self._compile(value, scope), self._compile(condition, scope)) for value, condition in node.args]

        def first_that_applies(frame: Sequence[Value]) -> Value:
            for value, condition in cases:
                if condition(frame):
                    return value(frame)
            raise NotRationalError

        return first_that_applies

    def _compile_range(self, node: Any, scope: _Scope) -> _Code:
        inner = _Scope([node.index], scope)
        term, lower, upper = (
            self._compile(node.term, inner),
            self._compile(node.lower, scope),
            self._compile(node.upper, scope),
        )
        known: dict[tuple[Value, ...], Value] = {}
        combine = node.combine

        def over_range(frame: Sequence[Value]) -> Value:
            first, last = int(fmpq(lower(frame)).ceil()), int(fmpq(upper(frame)).floor())
            if last < first:
                return 0
            own: list[Value] = [first, *[constant(frame) for constant in inner.constants]]
            key = (last, *[(value.p, value.q) if type(value) is fmpq else value for value in own])
            if key not in known:
                self._spend(last - first + 1)
                if last - first > _LONG_SUM:
                    self._foresee((last - first) // 2 * (_bits(term([(first + last) // 2, *own[1:]])) // 2000))
                total = term(own)
                for own[0] in range(first + 1, last + 1):
                    total = combine(total, term(own))
                    self._spend(_bits(total) // 2000)
                if len(known) >= _REMEMBERED_SUMS:
                    known.clear()
                known[key] = _whole(total)
            return known[key]

        return over_range

    def _spend(self, work: int) -> None:
        self._foresee(work)
        self._work += work

    def _foresee(self, work: int) -> None:
        if self._work + work > MAX_WORK:
            raise LimitError(f"evaluating this formula exactly is past the limit of {MAX_WORK:,} terms")


evaluator = lru_cache(maxsize=64)(Evaluator)
