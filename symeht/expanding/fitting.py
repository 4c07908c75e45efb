"""Fitting a series in n^a and n^a·ln n to very precise values. Its errors are estimates, and no bounds."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from flint import arb, arb_mat

from symeht.expressions.arithmetic import LN
from symeht.expressions.precision import working_precision
from symeht.expressions.tree import Expr, number

FEWEST_VALUES = 12
_BITS = 1000
_SAFETY = 10  # the error that is stated, in units of the spread between three fits
_NEGLIGIBLE = 1e-4  # a coefficient that is 0 within so little is taken to be 0
_MAX_POWER = 12
_SLACK = 3  # how many unknowns fewer, or how many values earlier, the other two fits have
_STEPS = (Fraction(1), Fraction(1, 2), Fraction(1, 3))  # between the powers


class Shape(NamedTuple):
    """n^power·(ln n)^logarithms"""

    power: Fraction
    logarithms: int

    def at(self, size: int) -> arb:
        return _power(size, self.power) * _logarithm(size) ** self.logarithms


class Coefficient(NamedTuple):
    shape: Shape
    value: Fraction
    error: float


class Fit(NamedTuple):
    """base^n times the sum of the terms and O(remainder)."""

    base: Fraction
    terms: list[Coefficient]
    remainder: Shape

    def monomial(self, shape: Shape, variable: Expr) -> Expr:
        return number(self.base) ** variable * variable ** number(shape.power) * LN(variable) ** shape.logarithms


def fitted(values: Mapping[int, Fraction], count: int) -> Fit | None:
    """Up to `count` terms, as far as three fits agree on them. None if they agree on none."""
    sizes = sorted(values)
    with working_precision(_BITS):
        base = _exponential_base(values, sizes)
        balls = {size: _ball(values[size] / base**size) for size in sizes}
        middle, last = sizes[len(sizes) // 2], sizes[-1]
        slope = float((balls[last] / balls[middle]).log().mid()) / math.log(last / middle)
        if abs(slope) > _MAX_POWER:
            return None
        fits = [_significant(base, _coefficients(balls, shapes), count) for shapes in _series(slope, len(sizes))]
    return max(filter(None, fits), key=lambda fit: (len(fit.terms), -fit.terms[-1].error), default=None)


def _ball(value: Fraction) -> arb:
    return arb(value.numerator) / value.denominator


@lru_cache(maxsize=10_000)
def _power(size: int, exponent: Fraction) -> arb:
    return arb(size) ** _ball(exponent)


@cache
def _logarithm(size: int) -> arb:
    return arb(size).log()


def _series(slope: float, values: int) -> Iterator[list[Shape]]:
    """Those that are tried. A logarithm adds a little to the slope."""
    for step in _STEPS:
        for top in {step * math.ceil((slope - excess) / step) for excess in (0.4, 0.05)}:
            for logarithms in ((0,), (1, 0)):
                shapes = [Shape(top - place * step, each) for place in range(values) for each in logarithms]
                yield from (shapes[:unknowns] for unknowns in range(values - _SLACK, 2 * _SLACK, -4))


def _exponential_base(values: Mapping[int, Fraction], sizes: list[int]) -> Fraction:
    """The b of b^n·n^a, if it is a simple fraction; else 1."""
    places = [sizes[-5], sizes[-3], sizes[-1]]
    rows = [[arb(size), arb(size).log(), arb(1)] for size in places]
    rate = arb_mat(rows).solve(arb_mat([[_ball(values[size]).log()] for size in places]))[0, 0]
    base = float(rate.exp().mid())
    simple = Fraction(base).limit_denominator(20)
    return simple if abs(simple - base) < 0.002 and simple > 1 else Fraction(1)


def _coefficients(balls: Mapping[int, arb], shapes: list[Shape]) -> list[Coefficient]:
    def through(places: list[int]) -> list[arb]:
        rows = [[shape.at(size) for shape in shapes[: len(places)]] for size in places]
        return list(arb_mat(rows).solve(arb_mat([[balls[size]] for size in places]), algorithm="approx").entries())

    sizes, unknowns = sorted(balls), len(shapes)
    windows = [sizes[-unknowns:], sizes[_SLACK - unknowns :], sizes[-unknowns - _SLACK : -_SLACK]]
    found = []
    for shape, first, *others in zip(shapes, *map(through, windows), strict=False):
        spread = max(float(abs(first - other).mid()) for other in others)
        found.append(Coefficient(shape, Fraction(first.mid().str(30, radius=False)), _SAFETY * spread))
    return found


def _significant(base: Fraction, coefficients: list[Coefficient], count: int) -> Fit | None:
    terms: list[Coefficient] = []
    *candidates, rest = coefficients
    for each in candidates:
        if abs(each.value) <= max(each.error, 1e-25) < _NEGLIGIBLE:
            continue
        if len(terms) == count or not each.error < abs(each.value) / 100:
            rest = each
            break
        terms.append(each)
    return Fit(base, terms, rest.shape) if terms else None
