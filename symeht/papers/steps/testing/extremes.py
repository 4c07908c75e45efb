"""Sums and extremes over a set: a finite one, an interval, a ball, or a class of functions or vectors."""

import re
from collections.abc import Callable
from typing import NamedTuple

from flint import arb, fmpq

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL, negated
from symeht.expressions.conditions import AND, is_relation, operands
from symeht.expressions.functions import ABS, BINOMIAL, FACTORIAL, INFINITY, MAX, MIN
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, TWO, ZERO, Expr, Head, node, symbols_in
from symeht.expressions.values import UndefinedError, Value, whole
from symeht.papers.steps.testing.analysis import blurred, combined_over, function_of, integral_of, is_a_measure
from symeht.papers.steps.testing.computing import Computer, Frame, Notation, entries_of
from symeht.papers.steps.testing.events import compared, members
from symeht.papers.steps.testing.gradients import units_like
from symeht.papers.steps.testing.letters import base_letter, items_of, name_of, named_parts
from symeht.papers.steps.testing.vectors import length_of
from symeht.papers.steps.testing.worlds import MeaninglessError, Object

_CLASS_SIZE = 3
_FUNCTIONS = ("f", "g", "h", "u", "v", "w", "F", "G", "H", "X", "Y", "Z", "phi", "varphi", "psi")
_REALS = "mathbb_R"
_COMBINES = {
    opaque.SUM_OVER: ADD,
    opaque.INTEGRAL_OVER: ADD,  # against a counting measure, which keeps what holds for every measure
    opaque.PRODUCT_OVER: MUL,
    opaque.MAXIMUM_OVER: MAX,
    opaque.SUPREMUM: MAX,
    opaque.MINIMUM_OVER: MIN,
    opaque.INFIMUM: MIN,
}
_DUAL_KINDS = {ONE: INFINITY, INFINITY: ONE}
_TINY = 1e-9  # relative; the error of the best place


class _Extreme(NamedTuple):
    place: arb
    value: Value


def _over_set(computer: Computer, expr: Expr, frame: Frame) -> Object:
    (term, variable, collection), joint = expr.args, _COMBINES[expr.head]
    if expr.head is opaque.SUM_OVER and collection is opaque.UNSTATED and _ends_by_itself(term):
        return computer.value(node(SUM, term, variable, ZERO, INFINITY), frame)
    if expr.head is opaque.INTEGRAL_OVER and is_a_measure(variable, term):
        return _against_a_measure(computer, expr, frame)
    if joint is ADD and computer.world.interpretation.densities and _is_everything(collection, variable):
        return combined_over(
            computer, ADD, term, [frame.binding(variable, fmpq(at)) for at in computer.world.universe()]
        )
    if joint in (MAX, MIN):
        direction = 1 if joint is MAX else -1
        if _is_ball(collection):
            return _over_ball(computer, expr, frame, direction)
        if collection.name == _REALS and variable not in symbols_in(*opaque.opaque_in(term)):
            function = function_of(computer, expr, frame)
            return _extreme(lambda share: function(share / (1 - share * share)), fmpq(-1), fmpq(1), direction).value
        if (ends := _real_ends(computer, expr)) is not None:
            return _over_interval(computer, expr, ends, frame, direction).value
    elif collection.name == _REALS and expr.head is opaque.INTEGRAL_OVER:
        if opaque.has_opaque(term):
            return computer.value(node(opaque.INTEGRAL_OVER, term, variable, opaque.UNSTATED), frame)
        return integral_of(computer, function_of(computer, expr, frame), negated(INFINITY), INFINITY, frame)
    elif collection.head is opaque.INTERVAL and expr.head is opaque.INTEGRAL_OVER:
        return integral_of(computer, function_of(computer, expr, frame), collection.args[0], collection.args[1], frame)
    return combined_over(computer, joint, term, _frames(computer, expr, frame))


def _is_everything(collection: Expr, variable: Expr) -> bool:
    r"""As the sets of a \in A, x \in \mathcal{X} and x \in \mathbb{R}^d are, for a density."""
    name = name_of(collection)
    is_a_space = name == "Omega" or name.startswith("mathcal_") or bool(re.search(r"mathbb[_{ ]*R", name))
    return collection is opaque.UNSTATED or is_a_space or name.lower() == base_letter(variable)


def _against_a_measure(computer: Computer, expr: Expr, frame: Frame) -> Object:
    r"""\int f \, d\mu: the usual letters of functions get other values at each point. P and Q have mass 1."""
    term, measure, collection = expr.args
    world, total = computer.world, list[Object]()
    functions = {name_of(part) for part in named_parts(term) if base_letter(part) in _FUNCTIONS}
    if not functions and term.symbols:
        raise MeaninglessError("nothing says what in an integrand is a function")
    masses = {at: world.function(measure.name, [fmpq(at)]) for at in world.universe()}
    divisor = computer.applied(ADD, [*masses.values()]) if base_letter(measure) in ("P", "Q") else fmpq(1)
    for point in members(computer, opaque.UNSTATED if _is_everything(collection, measure) else collection, frame):
        there = frame._replace(variants={**frame.variants, **{each: (each, whole(point)) for each in functions}})
        total.append(computer.combined(MUL, [computer.value(term, there), masses.get(whole(point), fmpq(0)) / divisor]))
    return computer.combined(ADD, total or [fmpq(0)])


def _ends_by_itself(term: Expr) -> bool:
    r"""As that of \sum_k \binom{n}{k} x^k does, which is meant for all k."""
    return term.has(BINOMIAL, FACTORIAL) and not opaque.has_opaque(term)


def _frames(computer: Computer, expr: Expr, frame: Frame) -> list[Frame]:
    """One for each member. A function or a vector is drawn anew for each."""
    (_, variable, collection), roles = expr.args, computer.world.roles
    letter = name_of(variable)
    is_class = collection is opaque.UNSTATED or bool(name_of(collection))
    if is_class and letter in (roles.classes | roles.vectors | roles.matrices) - roles.wholes:
        owner = collection.name or name_of(collection) or letter
        size = len(members(computer, collection, frame)) if name_of(collection) in roles.counted else _CLASS_SIZE
        return [frame.varying(variable.name, (owner, place + 1)) for place in range(size)]
    return [frame.binding(variable, member) for member in members(computer, collection, frame)]


def _optimiser(computer: Computer, expr: Expr, frame: Frame) -> Object:
    """The best member of a finite set, or the best place in an interval."""
    (term, variable, collection), direction = expr.args, 1 if expr.head is opaque.MAXIMISER else -1
    is_interval = collection.head is opaque.INTERVAL
    if _is_ball(collection) or (is_interval and variable in symbols_in(*opaque.opaque_in(term))):
        return computer.unknown(expr, frame)
    if is_interval:
        place = _over_interval(computer, expr, (collection.args[0], collection.args[1]), frame, direction).place
        if collection.args[1] is INFINITY and not _TINY < place < 1 / _TINY:
            raise UndefinedError("no place is the best")
        return place * arb(1, _TINY)
    frames = _frames(computer, expr, frame)
    if not frames:
        raise UndefinedError("a maximum or minimum over nothing")
    return computer.value(variable, max(frames, key=lambda each: direction * float(arb(computer.number(term, each)))))


def _is_ball(collection: Expr) -> bool:
    if collection.head is not opaque.SUCH_THAT or collection.args[0].head.name not in ("<=", "<", "="):
        return False
    norm = collection.args[0].args[0]
    return norm.head in (opaque.NORM, opaque.NAMED_NORM, ABS) and norm.args[0] is collection.args[1]


def _over_ball(computer: Computer, expr: Expr, frame: Frame, direction: int) -> Object:
    """The dual norm gives the extreme of an affine term. For vectors, that of any other is an unknown quantity."""
    (term, variable, collection), sample = expr.args, computer.value(expr.args[1], frame)
    norm, radius = collection.args[0].args
    kind = norm.args[1] if len(norm.args) > 1 else TWO

    def at(place: Object) -> Value:
        return computer.number(term, frame.binding(variable, place))

    centre = at(sample * 0)
    slope = [at(unit) - centre for unit in units_like(sample)]
    rise = computer.applied(ADD, [each * entry for each, entry in zip(slope, entries_of(sample), strict=True)])
    is_affine = all(compared(at(sample * factor), centre + factor * rise) == 0 for factor in (1, -2))
    if not is_affine and len(slope) == 1 and collection.args[0].head.name != "=":
        return _over_interval(computer, expr, (negated(radius), radius), frame, direction).value
    if not is_affine or kind not in (TWO, *_DUAL_KINDS):
        return computer.unknown(expr, frame)
    return centre + direction * computer.number(radius, frame) * length_of(slope, _DUAL_KINDS.get(kind, TWO))


def _real_ends(computer: Computer, expr: Expr) -> tuple[Expr, Expr] | None:
    """Those of the interval that the variable runs over, unless it is whole."""
    term, variable, collection = expr.args
    if collection.head is opaque.INTERVAL:
        return collection.args[0], collection.args[1]
    if collection.head is not opaque.SUCH_THAT or computer.world.roles.is_whole(name_of(variable), by_convention=True):
        return None
    conditions = [part for item in items_of(collection.args[0]) for part in operands(AND, item)]
    if not all(is_relation(each) and each.head.name[0] in "<>" for each in conditions):
        return None
    ordered = [each.args if each.head.name[0] == "<" else each.args[::-1] for each in conditions]
    lower = [small for small, large in ordered if large is variable and variable not in small.symbols]
    upper = [large for small, large in ordered if small is variable and variable not in large.symbols]
    if len(lower) != 1 or len(upper) > 1 or len(lower) + len(upper) < len(conditions):
        return None
    if lower[0].has(INFINITY.head):
        return None
    if upper in ([], [INFINITY]) and opaque.has_opaque(
        term
    ):  # a few whole values cost less, and keep what holds for every set
        return None
    return lower[0], upper[0] if upper else INFINITY


def _over_interval(computer: Computer, expr: Expr, ends: tuple[Expr, Expr], frame: Frame, direction: int) -> _Extreme:
    function, low = function_of(computer, expr, frame), computer.number(ends[0], frame)
    if ends[1] is INFINITY:
        share, value = _extreme(lambda share: function(low + share / (1 - share)), fmpq(0), fmpq(1), direction)
        return _Extreme(low + share / (1 - share), value)
    return _extreme(function, low, computer.number(ends[1], frame), direction)


def _extreme(function: Callable[[Value], Value], low: Value, high: Value, direction: int) -> _Extreme:
    """By narrowing a grid around its best point."""
    best = before = arb(0)
    for _ in range(16):
        places = [arb(low + (high - low) * fmpq(2 * step + 1, 24)).mid() for step in range(12)]
        place = max(places, key=lambda each: arb(direction * function(each)).mid())
        low, high = arb(low).max(place - (high - low) / 12).mid(), arb(high).min(place + (high - low) / 12).mid()
        before, best = best, arb(function(place))
    return _Extreme(place, blurred(best, before) + arb(0, 1e-12))


OF_SETS: dict[Head, Notation] = {
    **dict.fromkeys(_COMBINES, _over_set),
    **dict.fromkeys((opaque.MAXIMISER, opaque.MINIMISER), _optimiser),
}
