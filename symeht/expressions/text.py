"""The text form: the claim syntax, in the order in which the tree stands."""

import re
from collections.abc import Sequence
from enum import IntEnum

from symeht.expressions.arithmetic import ADD, MUL, POW, E, is_divisor
from symeht.expressions.conditions import AND, IF, OR, TRUE, rows_of
from symeht.expressions.tree import HALF, INDEX, MINUS_ONE, Expr, fresh_symbol, node, number, substituted


class _Level(IntEnum):
    """How tightly a text holds together."""

    SUM = 0
    PRODUCT = 1
    POWER = 2
    ATOM = 3


def to_text(expr: Expr) -> str:
    """
    >>> from symeht.expressions.arithmetic import quotient
    >>> from symeht.expressions.tree import symbol
    >>> to_text(quotient(symbol("k"), node(MUL, E, symbol("n"))))
    'k/(e*n)'
    """
    return _written(expr)[0]


def filled_in(template: str, arguments: Sequence[str]) -> str:
    """With #1, #2, … replaced."""
    return re.sub(r"#(\d)", lambda mark: arguments[int(mark[1]) - 1], template)


def _within(expr: Expr, level: _Level) -> str:
    text, own = _written(expr)
    return text if own >= level else f"({text})"


def _written(expr: Expr) -> tuple[str, _Level]:
    if expr is E:
        return "e", _Level.ATOM
    if expr.is_rational:
        if expr.value < 0:
            return str(expr.value), _Level.SUM
        return str(expr.value), _Level.ATOM if expr.is_integer else _Level.PRODUCT
    if expr.head is ADD:
        return _sum(expr.args), _Level.SUM
    if expr.head is MUL:
        return _product(expr.args)
    if expr.head is POW:
        return _power(*expr.args)
    if expr.head in (AND, OR):
        parts = [f"({to_text(arg)})" if arg.head in (AND, OR) else to_text(arg) for arg in expr.args]
        return f" {expr.head.name} ".join(parts), _Level.SUM
    if expr.head is IF:
        return f"cases({'; '.join(_case(*row) for row in rows_of(expr))})", _Level.ATOM
    if expr.head.binds:
        expr = _with_own_index(expr)
    arguments = [to_text(arg) for arg in expr.args]
    if expr.head.text:
        return filled_in(expr.head.text, arguments), _Level.SUM if expr.head.is_condition else _Level.ATOM
    name = expr.name or expr.head.name
    return f"{name}({', '.join(arguments)})" if arguments else name, _Level.ATOM


def _with_own_index(binder: Expr) -> Expr:
    """A numbered index is written i_1, which reads as the symbol i1. It must not seem to bind that symbol."""
    body, index, *others = binder.args
    spellings = {each.name.replace("_", "") for each in body.symbols if each is not index}
    if index.head is not INDEX or index.name.replace("_", "") not in spellings:
        return binder
    fresh = fresh_symbol("i", body.symbols)
    return binder.with_args([substituted(body, {index: fresh}), fresh, *others])


def _case(value: Expr, condition: Expr) -> str:
    return f"{to_text(value)} otherwise" if condition is TRUE else f"{to_text(value)} if {to_text(condition)}"


def _sum(terms: Sequence[Expr]) -> str:
    text = to_text(terms[0])
    for term in terms[1:]:
        piece = f"({to_text(term)})" if term.head is ADD else to_text(term)
        text += f" - {piece[1:]}" if piece.startswith("-") else f" + {piece}"
    return text


def _product(factors: Sequence[Expr]) -> tuple[str, _Level]:
    first, *others = factors
    if first.is_rational and first.value < 0:
        rest = others if first is MINUS_ONE else [number(-first.value), *others]
        return "-" + _within(node(MUL, *rest), _Level.PRODUCT), _Level.SUM
    text = _within(first, _Level.PRODUCT)
    for factor in others:
        if is_divisor(factor):
            text += f"/{_within(factor.args[0], _Level.POWER)}"
        elif factor.is_rational and factor.value.p == 1 and factor.value.q > 1:
            text += f"/{factor.value.q}"
        else:
            text += f"*{_within(factor, _Level.PRODUCT)}"
    return text, _Level.PRODUCT


def _power(base: Expr, exponent: Expr) -> tuple[str, _Level]:
    if exponent is MINUS_ONE:
        return f"1/{_within(base, _Level.POWER)}", _Level.PRODUCT
    if exponent is HALF:
        return f"sqrt({to_text(base)})", _Level.ATOM
    return f"{_within(base, _Level.ATOM)}^{_within(exponent, _Level.ATOM)}", _Level.POWER
