"""Decimals and long rationals as LaTeX."""

import re
from collections.abc import Mapping
from fractions import Fraction

from flint import fmpq

from symeht.expressions.arithmetic import MUL, POW, negated
from symeht.expressions.numbers import decimal, digit_count
from symeht.expressions.tree import MINUS_ONE, Expr, node, number, rewritten, subtrees, symbol
from symeht.typesetting.writer import to_latex, without_minus


def decimal_latex(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else text.replace("oo", r"\infty")


def value_latex(value: fmpq, longest: int = 40, digits: int = 10) -> str:
    r"""`= 3/4` as a fraction, or `\approx 0.75` for a rational of more than `longest` digits."""
    if digit_count(value) > longest:
        return r"\approx " + decimal_latex(decimal(value, digits))
    return "= " + to_latex(number(value))


def _numeral(text: str) -> Expr:
    """A tree that prints as this decimal. It is for printing only: its digits are the name of a symbol."""
    mantissa, _, exponent = text.removeprefix("-").partition("e")
    value = symbol(mantissa)
    if exponent:
        value = node(MUL, value, node(POW, number(10), number(int(exponent))))
    return negated(value) if text.startswith("-") else value


def abbreviated(expr: Expr, longest: int) -> Expr:
    """Rationals of more than `longest` digits become ten-digit decimals."""
    long = [part for part in subtrees(expr) if part.is_rational and digit_count(part.value) > longest]
    return _with_numerals(expr, {part: decimal(part.value, 10) for part in long})


def with_typed_decimals(expr: Expr, source: str) -> Expr:
    """The numbers that the source writes as decimals are printed so."""
    typed = [sign + text for text in re.findall(r"\d+\.\d+", source) for sign in ("", "-")]
    return _with_numerals(expr, {value: text for text in typed if not (value := number(Fraction(text))).is_integer})


def with_decimals(expr: Expr) -> Expr:
    """Fractions other than halves become decimals, where those are exact."""
    fractions = [part for part in subtrees(expr) if part.is_rational and part.value.q > 2]
    texts = {part: decimal(part.value, 4 * digit_count(part.value)) for part in fractions}
    return _with_numerals(expr, {part: text for part, text in texts.items() if number(Fraction(text)) is part})


def _with_numerals(expr: Expr, texts: Mapping[Expr, str]) -> Expr:
    def change(part: Expr) -> Expr:
        if part in texts:
            return _numeral(texts[part])
        if part.head is MUL and part.args[0].head is MUL and (positive := without_minus(part.args[0])) is not None:
            return node(MUL, MINUS_ONE, positive, *part.args[1:])  # a coefficient's sign stays in front
        return part

    return rewritten(expr, change) if texts else expr
