"""`compare`."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice, pairwise
from typing import NamedTuple

import numpy as np

from symeht.checking.formulas import formulas_of, with_usual_range
from symeht.checking.lemma_bounds import bounds_of
from symeht.comparing.growth import with_growth
from symeht.comparing.labels import Label, formula_label
from symeht.comparing.lemmas import equations_for, require_evaluable, with_squeezed_growth
from symeht.comparing.line import Line
from symeht.comparing.order import with_equations_used, with_order
from symeht.comparing.pointwise import NUMBERS, NamedPoint, interval_of, with_rows_compared
from symeht.comparing.result import Comparison
from symeht.comparing.rows import Crossing, Row, start_of
from symeht.deadline import at_most, check_time
from symeht.errors import InputError, LimitError, require_integer
from symeht.expressions.arithmetic import ADD
from symeht.expressions.conditions import IN_INTEGERS, IN_REALS
from symeht.expressions.numbers import to_fmpq
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, node, ordered, symbols_in
from symeht.papers.parsing.inputs import assumptions_of, expression_of, is_sympy, tree_of
from symeht.papers.proof_search.decision import SECONDS, require_timeout
from symeht.runtimes.bounds.result import Bound
from symeht.runtimes.lemmas.statement import Formula
from symeht.typesetting.text import escape

MAX_BOUNDS = 6
MAX_POINTS = 10_000
MAX_SWEEP_SECONDS = 600
_NOT_A_RANKING = "this orders the bounds, not the algorithms: only exact times or disjoint brackets do that"


class Varying(NamedTuple):
    """A function of the swept value, with a name. It returns a formula and its symbols' values, or a number."""

    label: Label
    at: Callable[[int], tuple[object, NamedPoint]]


def compare(
    *bounds: object,
    assume: object = (),
    limit: str | None = None,
    over: Mapping[str, Iterable[int]] | None = None,
    timeout: float = SECONDS,
) -> Comparison:
    """Order two or more bounds.

    Formulas (text, LaTeX, SymPy or a `Formula`) are compared under `assume`; with `limit="n"`, also as n grows.
    The results of `eht` and `bounds` are compared as numbers. With `over={"n": range(2, 50)}` all are compared
    at those points, and a bound may be a function of n that returns such a result.

    >>> compare("n^2", "10*n + 24", assume="n in Z, n >= 1").crossings
    (13,)
    """
    if not 2 <= len(bounds) <= MAX_BOUNDS:
        raise InputError(f"compare takes 2 to {MAX_BOUNDS} bounds")
    require_timeout(timeout)
    for lemma in (bound for bound in bounds if isinstance(bound, Formula)):
        require_evaluable(lemma)
    labels = tuple(_label(bound, place) for place, bound in enumerate(bounds))
    if over is not None or any(isinstance(bound, (*NUMBERS, Varying)) for bound in bounds):
        if limit or assumptions_of(assume):
            raise InputError("assumptions and limits are for formulas alone, not for values over a range")
        pairs = _by_values(bounds, labels, over)
    else:
        pairs = _symbolically(bounds, labels, assume, limit, timeout)
    return replace(pairs[0], labels=labels, others=tuple(pairs[1:]))


def _label(bound: object, place: int) -> Label:
    if isinstance(bound, Varying):
        return bound.label
    if not isinstance(bound, (*NUMBERS, Formula)) and (is_sympy(bound) or not callable(bound)):
        return formula_label(tree_of(bound))
    if hasattr(bound, "algorithm"):
        name = f"E[T] of {bound.algorithm}"
    else:
        name = getattr(bound, "title", "") or getattr(bound, "method", "") or getattr(bound, "__name__", "")
    if not name or name == "<lambda>":
        name = f"bound {place + 1}"
    return Label(name, escape(name))


def _by_values(
    bounds: Sequence[object], labels: tuple[Label, ...], over: Mapping[str, Iterable[int]] | None
) -> list[Comparison]:
    symbol, points = (None, [0]) if over is None else _sweep(over)
    rows, rounded, clock = list[Row](), set[int](), [time.monotonic()]
    for point in points:
        if any(isinstance(bound, Varying) for bound in bounds):
            _require_time_for(len(points) - len(rows), clock, f"{symbol} = {point}")
        operands = [_operand_at(bound, symbol, point) for bound in bounds]
        rounded |= {place for place, (operand, _) in enumerate(operands) if isinstance(operand, Bound)}
        rows.append(Row(point, tuple(interval_of(*operand) for operand in operands)))
        clock.append(time.monotonic())
    pairs: list[Comparison] = []
    for first, second in combinations(range(len(bounds)), 2):
        # The first pair keeps every column, for the table and the plot.
        columns = [Row(at, (values[first], values[second])) for at, values in rows] if pairs else rows
        rounded_count = len(rounded & {first, second})
        notes = (_NOT_A_RANKING,) if rounded_count == 2 else ()
        pair = Comparison(labels=(labels[first], labels[second]), symbol=symbol, notes=notes)
        pairs.append(with_rows_compared(pair, columns, rounded_count))
    return pairs


def _sweep(over: Mapping[str, Iterable[int]]) -> tuple[str, list[int]]:
    if len(over) != 1:
        raise InputError("give the values of one symbol to go over")
    ((symbol, given),) = over.items()
    points = [require_integer("a point", point, -(10**18), 10**18) for point in islice(given, MAX_POINTS + 1)]
    if not 0 < len(points) <= MAX_POINTS:
        kind = LimitError if points else InputError
        raise kind(f"give 1 to {MAX_POINTS:,} points")
    return symbol, sorted(set(points))


def _operand_at(bound: object, symbol: str | None, point: int) -> tuple[object, NamedPoint]:
    if isinstance(bound, Varying):
        return bound.at(point)
    if callable(bound) and not is_sympy(bound):
        bound = bound(point)
    return bound, {symbol: point} if symbol else {}


def _require_time_for(remaining: int, clock: list[float], place: str) -> None:
    """Later points cost no less than the cheapest of the last few."""
    pace = min(later - earlier for earlier, later in pairwise(clock[-4:])) if len(clock) > 3 else 0
    if clock[-1] - clock[0] + pace * remaining > MAX_SWEEP_SECONDS:
        raise LimitError(f"going on from {place} would pass the limit of {MAX_SWEEP_SECONDS} s: give fewer points")


def _symbolically(
    bounds: Sequence[object], labels: tuple[Label, ...], assume: object, limit: str | None, seconds: float
) -> list[Comparison]:
    growing, conditions = None if limit is None else expression_of(limit), assumptions_of(assume, *bounds)
    if growing is not None:
        if not growing.is_symbol:
            raise InputError("a limit is taken as one symbol grows, such as n")
        conditions = with_usual_range(conditions, growing)
    lemmas = {place: bound for place, bound in enumerate(bounds) if isinstance(bound, Formula)}
    conditions += equations_for(symbols_in(*map(tree_of, bounds), *conditions), list(lemmas.values()), growing)
    conditions = list(dict.fromkeys(conditions))
    stated, symbols_before = tuple(map(to_text, conditions)), ordered(symbols_in(*conditions))
    exprs, conditions = formulas_of(bounds, conditions)
    exprs, conditions = with_equations_used([*exprs, *symbols_before], conditions, growing)
    exprs, values = exprs[: len(bounds)], dict(zip(symbols_before, exprs[len(bounds) :], strict=True))
    given = [each for place, lemma in lemmas.items() for each in bounds_of(lemma, exprs[place], values)]
    conditions = [each for each in conditions if not (each.head in (IN_INTEGERS, IN_REALS) and each.args[0].is_integer)]
    pairs = []
    for first, second in combinations(range(len(bounds)), 2):
        pair = Comparison(labels=(labels[first], labels[second]), assumptions=stated)
        pair = with_order(pair, exprs[first], exprs[second], conditions, given, seconds)
        if growing is not None:
            pair = with_growth(pair, exprs[first], exprs[second], growing, conditions, seconds)
            pair = with_squeezed_growth(pair, exprs[first], exprs[second], growing, conditions, given, seconds)
        pairs.append(pair)
    if len(symbols := symbols_in(*exprs)) == 1:
        line = Line(node(ADD, *exprs[1:]), exprs[0], [each for each in conditions if each.symbols == symbols], seconds)
        pairs[0] = replace(pairs[0], symbol=line.symbol.name, rows=_sampled(exprs, line, pairs[0].crossings))
    return pairs


def _sampled(exprs: list[Expr], line: Line, crossings: Sequence[Crossing]) -> tuple[Row, ...]:
    """Values for the table and the plot, from the start of the domain to well past the crossings."""
    exact = (Fraction(start_of(each)) for each in crossings)
    places = [float(place) for place in exact if abs(place) < 1e150]
    low = min([-1.0, *(2 * place for place in places)]) if line.low is None else float(line.low)
    width = 2 * (max(places) - low) + 2 if places else 100
    high = low + width if line.high is None else float(line.high)
    spread = np.geomspace(low, high, 80) if 0 < 200 * low < high else np.linspace(low, high, 81)
    short = {round(each) if line.is_whole else float(f"{each:.4g}") for each in [*spread.tolist(), *places]}
    rows = []
    with at_most(2):
        for at in sorted(short):
            check_time()
            point = Fraction(str(at))
            with suppress(InputError):
                if line.sign(to_fmpq(point)) is not None:
                    rows.append(Row(at, tuple(interval_of(expr, {line.symbol.name: point}) for expr in exprs)))
    return tuple(rows)
