"""Sums, series, integrals, derivatives and limits, numerically. A ball's radius estimates the error."""

from collections.abc import Callable, Sequence
from functools import cache

from flint import arb, fmpq

from symeht.deadline import check_time
from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL, negated
from symeht.expressions.conditions import IF
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import FILLED_MAXIMUM, MAXIMUM, PRODUCT, SUM
from symeht.expressions.tree import ZERO, Expr, Head, node, substituted, subtrees
from symeht.expressions.values import UndefinedError, Value, computing_with, rounded_down
from symeht.papers.steps.testing.computing import LAST_MEMBER, Computer, Frame, Notation
from symeht.papers.steps.testing.events import integers_between, is_true, members
from symeht.papers.steps.testing.extrapolation import extrapolated
from symeht.papers.steps.testing.letters import base_letter, name_of
from symeht.papers.steps.testing.roles import OF_TWO_SETS, OVER_EVENTS, PIECEWISE
from symeht.papers.steps.testing.worlds import MeaninglessError, Object

_SERIES_TERMS, _LAST_ZEROS = 80, 5
_LARGEST_VALUE = 15  # of a random variable
_NEGLIGIBLE = 1e-9
_STEP, _STEP_BESIDE_AN_INTEGRAL = fmpq(1, 2**30), fmpq(1, 2**11)  # the error of an integral is divided by it
_HIGH_PRECISION = 1200
_GAUSS_NODES = (8, 11)
_WITH_CORNERS = (*PIECEWISE, opaque.NORM, opaque.SIZE)
_MEASURES = ("mu", "nu", "lambda", "pi", "rho", "m", "P", "Q", "p", "q")


def function_of(computer: Computer, expr: Expr, frame: Frame) -> Callable[[Value], Value]:
    """The term, of its bound variable."""

    def at(place: Value) -> Value:
        check_time()
        return computer.number(expr.args[0], frame.binding(expr.args[1], place))

    return at


def combined_over(computer: Computer, head: Head, term: Expr, frames: Sequence[Frame]) -> Object:
    check_time()
    terms = [computer.value(term, frame) for frame in frames]
    if not terms:
        if head not in (ADD, MUL):
            raise UndefinedError("a maximum or minimum over nothing")
        return fmpq(0 if head is ADD else 1)
    return computer.combined(head, terms)


def blurred(value: Value, coarser: Value) -> arb:
    return arb(value) + arb(0, 4 * abs(arb(value - coarser)).upper())


def _over_range(computer: Computer, expr: Expr, frame: Frame) -> Object:
    assert expr.head.combines
    if expr.head is SUM and expr.args[2:] == (negated(INFINITY), INFINITY):
        index = expr.args[1]
        both_ways = node(ADD, expr.args[0], substituted(expr.args[0], {index: -1 - index}))
        return computer.value(node(SUM, both_ways, index, ZERO, INFINITY), frame)
    if expr.args[3] is not INFINITY:
        places = integers_between(computer, expr.args[2], expr.args[3], frame)
        return combined_over(
            computer, expr.head.combines, expr.args[0], [frame.binding(expr.args[1], at) for at in places]
        )
    first, term = -rounded_down(-computer.number(expr.args[2], frame)), function_of(computer, expr, frame)
    terms = [term(first + place) for place in range(2 * LAST_MEMBER)]
    if expr.head is SUM and all(each == 0 for each in terms[-_LAST_ZEROS:]):
        return computer.applied(ADD, terms)
    while len(terms) < _SERIES_TERMS:
        if expr.head is SUM and (rest := _negligible_rest(terms)) is not None:
            return computer.applied(ADD, terms) + rest
        terms += [term(first + place) for place in range(len(terms), len(terms) + _LAST_ZEROS)]
    if expr.head is SUM and (total := extrapolated(terms)) is not None:
        return total
    partial = [computer.applied(expr.head.combines, terms[:count]) for count in (3 * _SERIES_TERMS // 4, _SERIES_TERMS)]
    return blurred(partial[1], partial[0])


def _negligible_rest(terms: Sequence[Value]) -> arb | None:
    """A ball for the tail of a series whose last terms have dwindled."""
    sizes = [abs(arb(each)) for each in terms]
    last = sum(sizes[-_LAST_ZEROS:], arb(0))
    return arb(0, last.upper()) if last < _NEGLIGIBLE * sum(sizes, arb(0)) else None


@cache
def _nodes(infinite: bool) -> list[tuple[arb, arb]]:
    """Places in (0, 1) or (0, ∞), with weights, for double-exponential quadrature. It copes with poles at the ends."""
    nodes = []
    for step in range(-32, 33):
        along = arb(step) / 8
        growth, speed = (arb.pi() / 2 * along.sinh()).exp(), arb.pi() / 16 * along.cosh()
        place = growth if infinite else growth / (1 + growth)
        nodes.append((place.mid(), (speed * place * (1 if infinite else 1 - place)).mid()))
    return nodes


def integral_of(
    computer: Computer, function: Callable[[Value], Value], lower: Expr, upper: Expr, frame: Frame
) -> Value:
    starts_far, ends_far = lower is negated(INFINITY), upper is INFINITY
    start = fmpq(0) if starts_far else computer.number(lower, frame)
    if starts_far:
        end = start if ends_far else computer.number(upper, frame)
        pieces = [
            weight * (function(end - place) + (function(place) if ends_far else 0)) for place, weight in _nodes(True)
        ]
    elif ends_far:
        pieces = [weight * function(start + place) for place, weight in _nodes(True)]
    else:
        length = computer.number(upper, frame) - start
        pieces = [weight * length * function(start + length * place) for place, weight in _nodes(False)]
    ends = abs(pieces[0]) + abs(pieces[-1])
    return blurred(sum(pieces, arb(0)), 2 * sum(pieces[::2], arb(0))) + arb(0, (ends * 4 + 1e-15).upper())


def _integral(computer: Computer, expr: Expr, frame: Frame) -> Value:
    (term, variable, lower, upper), function = expr.args, function_of(computer, expr, frame)
    has_steps = any(part.head is opaque.PROBABILITY and variable in part.symbols for part in subtrees(term))
    if has_steps and (lower, upper) == (ZERO, INFINITY):
        return _integral_of_a_tail(function)
    if _is_smooth(term) and not lower.has(INFINITY.head) and not upper.has(INFINITY.head):
        coarse, fine = (
            _by_gauss(function, computer.number(lower, frame), computer.number(upper, frame), count)
            for count in _GAUSS_NODES
        )
        if abs(fine - coarse) < _NEGLIGIBLE * abs(fine):
            return blurred(fine, coarse) + arb(0, 1e-15)
    return integral_of(computer, function, lower, upper, frame)


def _is_smooth(term: Expr) -> bool:
    """As far as its notation shows. An unknown function is drawn smooth."""
    return opaque.has_opaque(term) and not term.has(*_WITH_CORNERS)


def _by_gauss(function: Callable[[Value], Value], lower: Value, upper: Value, count: int) -> arb:
    """It needs so few values that integrals can be nested."""
    middle, radius = (upper + lower) / 2, (upper - lower) / 2
    nodes = (arb.legendre_p_root(count, place, weight=True) for place in range(count))
    return radius * sum((weight * function(middle + radius * place.mid()) for place, weight in nodes), arb(0))


def _integral_of_a_tail(function: Callable[[Value], Value]) -> Value:
    """Random variables take small whole values, so Pr[X > t] jumps at those. Between them Gauss's rules apply."""
    if function(fmpq(2 * _LARGEST_VALUE + 1, 2)) != 0:
        raise MeaninglessError("a tail is too long to integrate")
    middles = [fmpq(2 * place + 1, 2) for place in range(_LARGEST_VALUE)]
    near, far = 1 / arb(12).sqrt(), (arb(3) / 20).sqrt()
    coarse = sum((function(at - near) + function(at + near) for at in middles), arb(0)) / 2
    fine = sum((5 * function(at - far) + 8 * function(at) + 5 * function(at + far) for at in middles), arb(0)) / 18
    return blurred(fine, coarse)


def is_a_measure(variable: Expr, integrand: Expr) -> bool:
    r"""As the μ of \int f \, d\mu is."""
    return base_letter(variable) in _MEASURES and variable not in integrand.symbols


def _primitive(computer: Computer, expr: Expr, frame: Frame) -> Object:
    """Of an unknown function it is rather an integral over everything, for which any measure will do."""
    term, variable, _ = expr.args
    if not opaque.has_opaque(term) and not is_a_measure(variable, term):
        raise MeaninglessError("a primitive is only known up to a constant")
    return computer.value(node(opaque.INTEGRAL_OVER, term, variable, opaque.UNSTATED), frame)


def _derivative(computer: Computer, expr: Expr, frame: Frame) -> Value:
    if expr.args[1] not in expr.args[0].symbols:
        raise MeaninglessError("nothing says how a term depends on the variable of its derivative")
    function, place = function_of(computer, expr, frame), computer.number(expr.args[2], frame)
    least = _STEP_BESIDE_AN_INTEGRAL if expr.args[0].has(opaque.INTEGRAL) else _STEP
    slopes = [(function(place + step) - function(place - step)) / (2 * step) for step in (least, 2 * least)]
    return blurred(*slopes)


def _limit(computer: Computer, expr: Expr, frame: Frame) -> Value:
    """Unknown functions are smooth, so they have limits at a point."""
    (term, variable, target), function = expr.args, function_of(computer, expr, frame)
    if computer.world.interpretation.limits_are_reached and opaque.has_opaque(term) and target is INFINITY:
        return function(fmpq(2))  # a small place keeps a threshold such as n among the values of the variables
    if variable not in term.symbols or (opaque.has_opaque(term) and target.has(INFINITY.head)):
        raise MeaninglessError("an unknown quantity has no limit that could be computed")
    # Their values may have been computed before, and with fewer digits.
    far = fmpq(10) ** (12 if opaque.has_opaque(term) else 50)
    with computing_with(_HIGH_PRECISION, _HIGH_PRECISION):
        if target in (INFINITY, negated(INFINITY)):
            direction = 1 if target is INFINITY else -1
            return blurred(function(direction * far**2), function(direction * far)) + arb(0, 1e-30)
        point = computer.number(target, frame)
        return blurred(function(point + 1 / far**2), function(point + 1 / far)) + arb(0, 1e-30)


def _cases(computer: Computer, expr: Expr, frame: Frame) -> Object:
    return computer.value(expr.args[1 if is_true(computer, expr.args[0], frame) else 2], frame)


def _size(computer: Computer, expr: Expr, frame: Frame) -> Value:
    inside = expr.args[0]
    is_set = inside.head in (opaque.SUCH_THAT, *OF_TWO_SETS, *OVER_EVENTS)
    if is_set or name_of(inside) in computer.world.roles.sets - {""}:
        return fmpq(len(members(computer, inside, frame)))
    return abs(arb(computer.number(inside, frame)))


OF_ANALYSIS: dict[Head, Notation] = {
    **dict.fromkeys((SUM, PRODUCT, MAXIMUM, FILLED_MAXIMUM), _over_range),
    opaque.INTEGRAL: _integral,
    opaque.PRIMITIVE: _primitive,
    opaque.DERIVATIVE: _derivative,
    opaque.PARTIAL_DERIVATIVE: _derivative,
    **dict.fromkeys(opaque.LIMITS, _limit),
    opaque.SIZE: _size,
    IF: _cases,
}
