"""The same parts in other brackets, as a formula has them before a bracket or a brace is forgotten or misplaced."""

from collections.abc import Iterator

from symeht.expressions.arithmetic import ADD, EXP, MUL, POW, E, inverse, is_divisor
from symeht.expressions.functions import BINOMIAL, FACTORIAL
from symeht.expressions.tree import MINUS_ONE, ZERO, Expr, node
from symeht.expressions.uninterpreted import SUMS


def regrouped(expr: Expr) -> Iterator[Expr]:
    if expr.head is ADD:
        yield from _with_terms_taken_in(expr.args)
    elif expr.head is MUL:
        yield from _with_terms_let_out(expr.args)
        yield from _with_wider_powers(expr.args)
    elif expr.head is BINOMIAL:
        yield node(BINOMIAL, *reversed(expr.args))


def _with_terms_taken_in(terms: tuple[Expr, ...]) -> Iterator[Expr]:
    """a b + c becomes a (b + c), and a + b c becomes (a + b) c. A term takes in its neighbour, or all on that side."""
    for place, term in enumerate(terms):
        for end in sorted({place + 2, len(terms)} - {place + 1, len(terms) + 1}):
            for longer in _going_on(term, terms[place + 1 : end]):
                yield node(ADD, *terms[:place], longer, *terms[end:])
        if place and term.head is MUL and term.args[0] is not MINUS_ONE:
            for start in sorted({0, place - 1}):
                longer = node(MUL, node(ADD, *terms[start:place], term.args[0]), *term.args[1:])
                yield node(ADD, *terms[:start], longer, *terms[place + 1 :])


def _going_on(part: Expr, more: tuple[Expr, ...]) -> Iterator[Expr]:
    """With these terms added to its last factor, divisor or exponent, or under its sum."""
    if part.head in SUMS:
        yield part.with_args([node(ADD, part.args[0], *more), *part.args[1:]])
    elif part.head is MUL:
        last = part.args[-1]
        for longer in (*([] if is_divisor(last) else [node(ADD, last, *more)]), *_going_on(last, more)):
            yield node(MUL, *part.args[:-1], longer)
    elif is_divisor(part):
        yield inverse(node(ADD, part.args[0], *more))
    elif part.head in (POW, EXP) and part is not E:
        yield part.with_args([*part.args[:-1], node(ADD, part.args[-1], *more)])


def _with_terms_let_out(factors: tuple[Expr, ...]) -> Iterator[Expr]:
    """a (b + c) becomes a b + c."""
    *others, last = factors
    if last.head is ADD and others != [MINUS_ONE]:
        yield node(ADD, node(MUL, *others, last.args[0]), *last.args[1:])


def _with_wider_powers(factors: tuple[Expr, ...]) -> Iterator[Expr]:
    """a bᵏ becomes (a b)ᵏ, and 2 n! becomes (2 n)!."""
    for place, power in enumerate(factors[1:], 1):
        is_power = power.head is FACTORIAL or (power.head is POW and power.args[1] not in (MINUS_ONE, ZERO))
        if is_power and factors[place - 1] is not MINUS_ONE:
            wider = power.with_args([node(MUL, factors[place - 1], power.args[0]), *power.args[1:]])
            yield node(MUL, *factors[: place - 1], wider, *factors[place + 1 :])
