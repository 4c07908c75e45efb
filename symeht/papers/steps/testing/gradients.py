"""Gradients and second derivatives of functions of vectors, by central differences."""

from collections.abc import Callable

from flint import arb, arb_mat, fmpq

from symeht.expressions.tree import Expr, substituted, symbol
from symeht.papers.steps.testing.computing import Computer, Frame, entries_of
from symeht.papers.steps.testing.letters import functions_with_subscript, point_of
from symeht.papers.steps.testing.worlds import MeaninglessError, Object

_STEP = fmpq(1, 2**44)
_ERROR = arb(0, 1e-24)  # relative; the square of the step, with room to spare
_POINT = symbol("point of a gradient")


def gradient(computer: Computer, expr: Expr, frame: Frame) -> Object:
    r"""\nabla f(x + y) is that of f, at x + y. \nabla_x f(x + y) is that of the whole."""
    term, variable = expr.args
    if variable in term.symbols or functions_with_subscript(variable, term):
        point = variable
    elif (argument := point_of(term)) is not None:
        term, variable, point = substituted(term, {argument: _POINT}), _POINT, argument
    else:
        raise MeaninglessError("nothing says what a gradient is taken by")
    return slopes(lambda place: computer.value(term, frame.binding(variable, place)), computer.value(point, frame))


def slopes(function: Callable[[Object], Object], place: Object) -> Object:
    """For a function with values that are numbers, it has the shape of the place."""
    rows = []
    for unit in units_like(place):
        above, below = (entries_of(function(place + unit * arb(step))) for step in (_STEP, -_STEP))
        exact = [arb(high - low) / (2 * _STEP) for high, low in zip(above, below, strict=True)]
        rows.append([slope + (1 + abs(slope)) * _ERROR for slope in exact])
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    if isinstance(place, arb_mat) and len(rows[0]) == 1:
        return arb_mat(place.nrows(), place.ncols(), [row[0] for row in rows])
    return arb_mat(rows)


def units_like(place: Object) -> list[Object]:
    """A basis of the numbers, vectors or matrices of its shape."""
    if not isinstance(place, arb_mat):
        return [fmpq(1)]
    count = place.nrows() * place.ncols()
    return [arb_mat(place.nrows(), place.ncols(), [int(at == own) for at in range(count)]) for own in range(count)]
