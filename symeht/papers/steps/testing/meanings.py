"""Every notation that testing can compute, with the functions that are known only by their names."""

from collections.abc import Callable

from flint import arb, fmpq

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import MUL
from symeht.expressions.functions import BINOMIAL, FACTORIAL
from symeht.expressions.laws import law_of
from symeht.expressions.tree import CALL, Expr, Head, call, node, symbol
from symeht.expressions.values import UndefinedError, Value, sign, whole_or_none
from symeht.papers.steps.testing.analysis import OF_ANALYSIS
from symeht.papers.steps.testing.chance import OF_CHANCE
from symeht.papers.steps.testing.computing import Computer, Frame, Notation
from symeht.papers.steps.testing.densities import density
from symeht.papers.steps.testing.extremes import OF_SETS
from symeht.papers.steps.testing.gradients import gradient
from symeht.papers.steps.testing.laws import drawn_from_law
from symeht.papers.steps.testing.lemmas import SPREAD
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.means_as_sums import as_sum
from symeht.papers.steps.testing.vectors import OF_VECTORS
from symeht.papers.steps.testing.worlds import Object

_TRIGONOMETRIC: dict[str, Callable[[arb], arb]] = {
    "sin": arb.sin,
    "cos": arb.cos,
    "tan": arb.tan,
    "cot": arb.cot,
    "arcsin": arb.asin,
    "arccos": arb.acos,
    "arctan": arb.atan,
}
_ARGUMENT = symbol("argument of a derivative")


def _trigonometric(computer: Computer, expr: Expr, frame: Frame) -> Value:
    value = _TRIGONOMETRIC[expr.head.name](arb(computer.number(expr.args[0], frame)))
    if not value.is_finite():
        raise UndefinedError(f"{expr.head.name} has no value there")
    return value


def _by_gamma(computer: Computer, expr: Expr, frame: Frame) -> Value:
    """Papers write (n/3)! and leave out the rounding."""
    arguments = [computer.number(arg, frame) for arg in expr.args]
    if whole_or_none(arguments[-1]) is not None:
        return computer.applied(expr.head, arguments)
    top, *below = (*arguments, arguments[0] - arguments[1]) if expr.head is BINOMIAL else arguments
    if not all(each > 0 for each in (top, *below)):
        raise UndefinedError("a factorial of a negative number")
    return computer.applied(MUL, [arb(top + 1).gamma(), *(arb(each + 1).rgamma() for each in below)])


def _with_either_sign(computer: Computer, expr: Expr, frame: Frame) -> Value:
    """The upper signs hold in every other world."""
    is_upper = computer.world.seed % 2 == 0
    value = computer.number(expr.args[0], frame)
    return value if is_upper == (expr.head is opaque.PLUS_OR_MINUS) else -value


def _is_density(computer: Computer, use: Expr) -> bool:
    return bool(use.args) and name_of(use) in computer.world.interpretation.densities


def _as_sum(computer: Computer, quantity: Expr) -> Expr | None:
    return as_sum(quantity, computer.world.roles.parts) if computer.world.interpretation.densities else None


def _mean(computer: Computer, expr: Expr, frame: Frame) -> Object:
    total = _as_sum(computer, expr)
    return computer.value(total, frame) if total else OF_CHANCE[opaque.EXPECTATION](computer, expr, frame)


def _applied(computer: Computer, expr: Expr, frame: Frame) -> Object:
    is_open = _is_density(computer, expr) and not computer.has_formula_for(expr)
    return density(computer, expr, frame) if is_open else computer.named(expr, frame)


def _call(computer: Computer, expr: Expr, frame: Frame) -> Object:
    if expr.name == SPREAD:
        return computer.world.spread([computer.number(arg, frame) for arg in expr.args])
    if computer.has_formula_for(expr):
        return computer.named(expr, frame)
    if total := _as_sum(computer, expr):
        return computer.value(total, frame)
    if _is_density(computer, expr):
        return density(computer, expr, frame)
    if law_of(expr):
        return drawn_from_law(computer, expr, frame)
    if len(expr.args) == 1 and expr.name in ("sign", "sgn"):
        return fmpq(sign(computer.number(expr.args[0], frame)))
    if len(expr.args) == 1 and expr.name in computer.world.roles.derivatives:
        return computer.value(node(opaque.DERIVATIVE, call(expr.name[:-1], _ARGUMENT), _ARGUMENT, expr.args[0]), frame)
    return computer.named(expr, frame)


NOTATIONS: dict[Head, Notation] = {
    **OF_ANALYSIS,
    **OF_SETS,
    **OF_CHANCE,
    **OF_VECTORS,
    **dict.fromkeys(opaque.TRIGONOMETRIC.values(), _trigonometric),
    opaque.GRADIENT: gradient,
    **dict.fromkeys((opaque.PLUS_OR_MINUS, opaque.MINUS_OR_PLUS), _with_either_sign),
    **dict.fromkeys((BINOMIAL, FACTORIAL), _by_gamma),
    opaque.EXPECTATION: _mean,
    CALL: _call,
    opaque.APPLIED: _applied,
}
