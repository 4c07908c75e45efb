"""Mutation rates and other numbers as users type them."""

import re
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational

from symeht.errors import InputError

_DECIMAL = r"[+-]?(?:\d{1,200}(?:\.\d{0,200})?|\.\d{1,200})(?:[eE][+-]?\d{1,2})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?", re.ASCII)
_NAME = r"[A-Za-z][A-Za-z0-9]{0,30}(?:_[A-Za-z0-9]{1,30})?"
_RATE = re.compile(
    rf"(?:(?P<number>{_DECIMAL})|(?P<name>{_NAME}))"
    rf"(?P<over_n>\s*/\s*(?:n|\(\s*(?:(?P<divisor>{_DECIMAL})\s*\*?\s*)?n\s*\)))?",
    re.ASCII,
)
_FORMULA_IN_N = re.compile(r"(?=.*(?<![A-Za-z_])n[12]?\b)[A-Za-z0-9 .,+*/^()-]{1,200}", re.ASCII)


def read_number(name: str, value: object) -> Fraction:
    """An integer, decimal or fraction, read exactly: 0.05 is 1/20, as text or as a float."""
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    match = _NUMBER.fullmatch(str(value).strip())
    if not match:
        raise InputError(f"{name} must be a number such as 3, 0.05 or 1/26, not {str(value)[:40]!r}")
    divisor = Fraction(match[2] or 1)
    if not divisor:
        raise InputError(f"{name} = {value} divides by zero")
    return Fraction(match[1]) / divisor


@dataclass(frozen=True)
class Rate:
    """`factor`, times `symbol` if there is one, over n if `over_n`. Any other rate is the text `formula`."""

    factor: Fraction
    over_n: bool = False
    symbol: str | None = None
    formula: str | None = None  # the lemmas read it: a model knows nothing of formulas

    def __post_init__(self) -> None:
        if self.factor <= 0 or (self.factor > 1 and not self.over_n):
            raise InputError(f"the rate must lie in (0, 1], not {self}")

    @classmethod
    def read(cls, value: object) -> "Rate":
        """Read `1/26`, `0.05`, `2/n`, `1/(2n)`, `p`, `c/n`, or a formula in n such as `ln(n)/n`."""
        if isinstance(value, Rate):
            return value
        if not isinstance(value, str) or _NUMBER.fullmatch(value.strip()):
            return cls(read_number("the rate", value))
        match = _RATE.fullmatch(value.strip())
        if not match and _FORMULA_IN_N.fullmatch(value.strip()):
            return cls(Fraction(1), formula=value.strip())
        if not match:
            raise InputError(f"cannot read the rate {value[:40]!r}: write it like 1/26, 0.05, 2/n, ln(n)/n or p")
        factor = read_number("the rate", f"{match['number'] or 1}/{match['divisor'] or 1}")
        return cls(factor, bool(match["over_n"]), match["name"])

    def at(self, n: int) -> Fraction:
        """The rate on genotypes of n positions."""
        if self.symbol or self.formula:
            raise InputError(f"the rate {self} is symbolic, and a number is needed here")
        rate = self.factor / n if self.over_n else self.factor
        if rate > 1:
            raise InputError(f"the rate must lie in (0, 1], but {self} is {rate} at n = {n}")
        return rate

    def __str__(self) -> str:
        if not self.over_n:
            return self.formula or self.symbol or str(self.factor)
        if self.symbol:
            return f"{self.symbol}/n" if self.factor == 1 else f"{self.symbol}/({1 / self.factor}*n)"
        top, bottom = self.factor.as_integer_ratio()
        return f"{top}/n" if bottom == 1 else f"{top}/({bottom}*n)"
