"""Norms, inner products and matrices. A number serves as a vector with one entry."""

from collections.abc import Sequence

from flint import arb, arb_mat, fmpq

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL, POW
from symeht.expressions.functions import ABS, INFINITY, MAX
from symeht.expressions.tree import ONE, TWO, ZERO, Expr, Head, node, symbol
from symeht.expressions.values import Value, raised, rounded_down, whole_or_none
from symeht.papers.steps.testing.computing import Computer, Frame, ImpossibleConditionError, Notation, entries_of
from symeht.papers.steps.testing.letters import as_product, name_of
from symeht.papers.steps.testing.worlds import MeaninglessError, Object

_MAX_POWER = 12
_EXPONENTS = {"p", "q", "r", "k", "F"}  # and the Frobenius norm
_BITS = 9  # in a step without n


def _arithmetic(computer: Computer, expr: Expr, frame: Frame) -> Object:
    return computer.combined(expr.head, [computer.value(arg, frame) for arg in expr.args])


def _product(computer: Computer, expr: Expr, frame: Frame) -> Object:
    """Pr[A] E[X | A] is 0 if A cannot happen."""
    try:
        return _arithmetic(computer, expr, frame)
    except ImpossibleConditionError:
        chances = [arg for arg in expr.args if arg.head is opaque.PROBABILITY and not arg.has(opaque.GIVEN)]
        if any(computer.number(each, frame) == 0 for each in chances):
            return fmpq(0)
        raise


def _power(computer: Computer, expr: Expr, frame: Frame) -> Object:
    if name_of(expr.args[0]) in computer.world.interpretation.factors and (factors := as_product(expr.args[0])):
        return computer.value(node(MUL, factors[0], node(POW, factors[1], expr.args[1])), frame)
    base = computer.value(expr.args[0], frame)
    if not isinstance(base, arb_mat):
        return computer.applied(POW, [base, computer.number(expr.args[1], frame)])
    count = whole_or_none(computer.number(expr.args[1], frame))
    is_known = expr.args[1].is_integer or (computer.formula_of(expr.args[0]) or expr.args[0]).has(opaque.MATRIX)
    if base.nrows() != base.ncols() or not is_known or count is None or abs(count) > _MAX_POWER:
        raise MeaninglessError("this power of a vector or matrix has no meaning")
    return (base if count >= 0 else base.inv()) ** abs(count)


def length_of(entries: Sequence[Value], kind: Expr) -> Value:
    """The p-norm for a number p from 1 to ∞, and the Euclidean one for any other kind."""
    sizes = [abs(arb(entry)) for entry in entries]
    if len(sizes) == 1 or kind is INFINITY:
        return Computer.applied(MAX, sizes)
    if kind is ONE:
        return sum(sizes, arb(0))
    if kind.is_rational and kind.value > 1 and kind is not TWO:
        return raised(sum((raised(size, kind.value) for size in sizes), arb(0)), 1 / kind.value)
    return raised(sum((size * size for size in sizes), arb(0)), ONE.value / 2)


def _norm(computer: Computer, expr: Expr, frame: Frame) -> Value:
    value, kind = computer.value(expr.args[0], frame), expr.args[1] if len(expr.args) > 1 else TWO
    if name_of(kind.args[0] if kind.head is POW else kind) not in computer.world.roles.letters - _EXPONENTS:
        return length_of(entries_of(value), kind)
    # A weight or a matrix that the step has elsewhere too.
    weighted = computer.combined(MUL, [computer.value(kind, frame), value])
    products = [left * right for left, right in zip(entries_of(value), entries_of(weighted), strict=True)]
    return raised(computer.applied(ADD, products), ONE.value / 2)


def _named_size(computer: Computer, expr: Expr, frame: Frame) -> Value:
    """A string of n bits has |x|_1 ones and |x|_0 zeros, and at least one of each."""
    (string, kind), world = expr.args, computer.world
    value = computer.value(string, frame)
    if isinstance(value, arb_mat) or not world.roles.counts_bits or kind not in (ZERO, ONE):
        return _norm(computer, expr, frame)
    length = computer.number(symbol("n"), frame) if "n" in world.roles.letters else fmpq(_BITS)
    share, world.has_more = fmpq(world.generator("ones", name_of(string), str(value)).randrange(100), 100), True
    ones = 1 + rounded_down(share * (length - 1))
    return ones if kind is ONE else length - ones


def _absolute(computer: Computer, expr: Expr, frame: Frame) -> Value:
    if name_of(expr.args[0]) in computer.world.roles.sets - {""}:  # the readers take |S_i| for an absolute value
        return computer.number(node(opaque.SIZE, *expr.args), frame)
    value = computer.value(expr.args[0], frame)
    return _norm(computer, expr, frame) if isinstance(value, arb_mat) else computer.applied(ABS, [value])


def _inner_product(computer: Computer, expr: Expr, frame: Frame) -> Value:
    first, second = (entries_of(computer.value(arg, frame)) for arg in expr.args)
    if len(first) != len(second):
        raise MeaninglessError("two vectors differ in length")
    return computer.applied(ADD, [left * right for left, right in zip(first, second, strict=True)])


def _written_out(computer: Computer, expr: Expr, frame: Frame) -> arb_mat:
    rows = [opaque.joined_by(opaque.CELLS, row) for row in opaque.joined_by(opaque.ROWS, expr.args[0])]
    return arb_mat([[computer.number(cell, frame) for cell in row] for row in rows])


def _of_matrix(computer: Computer, expr: Expr, frame: Frame) -> Object:
    value = computer.value(expr.args[0], frame)
    if not isinstance(value, arb_mat):
        return value
    if expr.head is opaque.TRANSPOSE:
        return value.transpose()
    if value.nrows() != value.ncols():
        raise MeaninglessError("a matrix is not square")
    return value.trace() if expr.head is opaque.TRACE else value.det()


OF_VECTORS: dict[Head, Notation] = {
    ADD: _arithmetic,
    MUL: _product,
    POW: _power,
    ABS: _absolute,
    opaque.INNER_PRODUCT: _inner_product,
    **dict.fromkeys((opaque.NORM, opaque.NAMED_NORM), _norm),
    opaque.NAMED_SIZE: _named_size,
    opaque.MATRIX: _written_out,
    **dict.fromkeys((opaque.TRANSPOSE, opaque.TRACE, opaque.DETERMINANT), _of_matrix),
}
