"""Rationals and balls: converting them, and printing them at any length."""

import math
from decimal import Decimal
from typing import Any, Literal, Protocol, SupportsInt

from flint import arb, fmpq, fmpz

Rounding = Literal["down", "nearest", "up"]


class _Rational(Protocol):
    """An int, a Fraction, or a rational of FLINT's or SymPy's."""

    @property
    def numerator(self) -> SupportsInt: ...

    @property
    def denominator(self) -> SupportsInt: ...


def to_fmpq(number: _Rational) -> fmpq:
    return fmpq(int(number.numerator), int(number.denominator))


def from_decimal(text: str) -> fmpq:
    """Exactly, and at any length."""
    return fmpq(*Decimal(text).as_integer_ratio())


def to_sympy(number: int | fmpq) -> Any:
    from sympy import Integer, Rational

    if isinstance(number, int):
        return Integer(number)
    return Rational.from_coprime_ints(int(number.p), int(number.q))


def ends(ball: arb) -> tuple[fmpq, fmpq]:
    """The exact ends of a finite ball."""
    middle, radius = (fmpq(man) * fmpq(2) ** int(exp) for man, exp in (ball.mid().man_exp(), ball.rad().man_exp()))
    return middle - radius, middle + radius


def decimal(number: fmpq, digits: int, rounding: Rounding = "nearest") -> str:
    """`digits` significant digits, rounded as asked.

    >>> decimal(fmpq(2, 3), 4, "down"), decimal(fmpq(10**30, 7), 3), decimal(fmpq(5, 2), 10)
    ('0.6666', '1.43e+29', '2.5')
    """
    if number == 0:
        return "0"
    exponent = math.floor((number.p.bit_length() - number.q.bit_length() - 1) * math.log10(2)) - 1
    while abs(number) >= fmpq(10) ** (exponent + 1):
        exponent += 1
    scaled = number * fmpq(10) ** (digits - 1 - exponent)
    whole = _rounded(scaled, rounding)
    text, sign = str(abs(whole)), "-" if number < 0 else ""
    exponent += len(text) - digits
    if whole == scaled:
        text = text.rstrip("0")
    # Zeros are added before the point only where they cannot be taken for known digits.
    longest_plain = max(digits, 16) if whole == scaled or digits < 7 else digits
    if not -6 <= exponent < longest_plain:
        mantissa = f"{text[0]}.{text[1:]}".rstrip(".")
        return f"{sign}{mantissa}e{exponent:+d}"
    if exponent < 0:
        return f"{sign}0.{'0' * (-exponent - 1)}{text}"
    text = text.ljust(exponent + 1, "0")
    return sign + f"{text[: exponent + 1]}.{text[exponent + 1 :]}".rstrip(".")


def _rounded(number: fmpq, rounding: Rounding) -> fmpz:
    if rounding == "nearest":
        number += fmpq(1, 2)
    return fmpz(number.ceil() if rounding == "up" else number.floor())


def digit_count(number: _Rational) -> int:
    """About how many digits a rational's numerator and denominator have together."""
    return math.ceil((int(number.numerator).bit_length() + int(number.denominator).bit_length()) * math.log10(2))
