"""Comparing numbers point by point: formulas, exact times, and brackets of proved bounds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise

from flint import fmpq

from symeht.comparing.result import Comparison, Region
from symeht.comparing.rows import End, Interval, Row, is_unbroken
from symeht.errors import InputError
from symeht.expressions.evaluation import evaluate, holds_at
from symeht.expressions.numbers import ends, from_decimal
from symeht.expressions.text import to_text
from symeht.expressions.tree import ordered, symbol
from symeht.grades import Grade
from symeht.papers.parsing.inputs import expression_of
from symeht.runtimes.bounds.result import Bound, Bounds
from symeht.runtimes.lemmas.quantity import Quantity
from symeht.runtimes.lemmas.statement import Formula

NUMBERS = (Quantity, Bound, Bounds)
_BLUR = fmpq(1, 10**7)

NamedPoint = Mapping[str, int | Fraction]


def _exact(text: str) -> End:
    return math.inf if text == "oo" else from_decimal(text)


def interval_of(operand: object, point: NamedPoint) -> Interval:
    """A `Bound` is the number itself; `Bounds` stand for the true time, which they bracket."""
    if isinstance(operand, Bounds):
        if operand.exact:
            return interval_of(operand.exact, point)
        low = _exact(operand.lower.approx) if operand.lower else fmpq()
        return low, _exact(operand.upper.approx) if operand.upper else math.inf
    if isinstance(operand, Bound):
        if operand.grade == Grade.EMPIRICAL:
            raise InputError(f"{operand.method} is empirical, so it cannot be ordered with certainty")
        return _exact(operand.approx), _exact(operand.approx)
    if isinstance(operand, Quantity):
        if operand._rational is not None:
            return operand._rational, operand._rational
        return _exact(operand.interval[0]), _exact(operand.interval[1])
    return _formula_interval(operand, point)


def _formula_interval(formula: object, point: NamedPoint) -> Interval:
    expr, values = expression_of(formula), {symbol(name): number for name, number in point.items()}
    if missing := ordered(expr.symbols - values.keys()):
        raise InputError(f"{missing[0].name} has no value here: only {', '.join(point) or 'numbers'} can be used")
    place = ", ".join(f"{name} = {number}" for name, number in point.items())
    conditions = formula._conditions if isinstance(formula, Formula) else ()
    try:
        for condition in conditions:
            if condition.symbols <= values.keys() and not holds_at(condition, values):
                raise InputError(f"a formula does not hold at {place}: it needs {to_text(condition)}")
        value = evaluate(expr, values, 1024)
    except ArithmeticError as error:
        raise InputError(f"a formula has no value at {place}: {str(error) or 'it is too long to evaluate'}") from None
    if isinstance(value, fmpq):
        return value, value
    return ends(value) if value.is_zero() or 1e-300 < abs(value) < 1e300 else (-math.inf, math.inf)


def _rank(end: End) -> tuple[int, fmpq]:
    if isinstance(end, fmpq):
        return 0, end
    return 1 if end > 0 else -1, fmpq()


def _relation(first: Interval, second: Interval) -> str:
    if _rank(first[1]) < _rank(second[0]):
        return "<"
    if _rank(second[1]) < _rank(first[0]):
        return ">"
    return "=" if len({_rank(end) for end in (*first, *second)}) == 1 else "unknown"


def _blurred(relation: str, values: Sequence[Interval], rounded: int) -> str:
    """A `Bound` is rounded outwards, so a difference in its last digits may be no difference at all."""
    first, second = values[0][0], values[1][0]
    if not (rounded and isinstance(first, fmpq) and isinstance(second, fmpq)) or abs(first - second) > _BLUR * first:
        return relation
    return relation + "=" if rounded == 1 and relation in ("<", ">") else "unknown"


def _overall(relations: set[str]) -> str:
    if {"<", ">"} <= relations:
        return "crosses"
    signs = "".join(sign for sign in "<>=" if any(sign in relation for relation in relations))
    return "unknown" if "unknown" in relations or "<>" in signs else signs


def with_rows_compared(pair: Comparison, rows: Sequence[Row], rounded: int) -> Comparison:
    """Their first two columns, of which `rounded` hold a `Bound`."""
    relations = [_blurred(_relation(*row.values[:2]), row.values, rounded) for row in rows]
    regions, signed = [], []
    for relation, group in groupby(zip(rows, relations, strict=True), lambda each: each[1]):
        places = [int(row.at) for row, _ in group]
        regions.append(Region(places[0], places[-1], relation))
        if relation in ("<", ">"):
            signed.append((places[0], relation))
    return replace(
        pair,
        relation=_overall(set(relations)),
        crossings=tuple(place for (_, before), (place, after) in pairwise(signed) if before != after),
        complete="unknown" not in relations and is_unbroken(rows),
        regions=tuple(regions),
        rows=tuple(rows),
        _swept=True,
    )
