"""Parts of a model that a user gives as formulas: the rate, the weights of the counts, and the size of a cell."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from flint import fmpq

from symeht.errors import InputError
from symeht.expressions.evaluation import evaluate
from symeht.expressions.numbers import decimal, ends
from symeht.expressions.tree import Expr, number, ordered, simplified, symbol, symbols_in
from symeht.runtimes.lemmas.symbols import L, a, b, d, k, n, n1, n2, p
from symeht.runtimes.model.rate import Rate

DIGITS = 20  # of an irrational weight or rate, where a rational is needed
# Symbols and indices of the formulas, and the words of the claim syntax.
_TAKEN = (
    "n n1 n2 L Q q lambda gamma d d1 d2 k k1 k2 a b i j r s t w x y z "
    "e pi oo H ln exp sqrt sum prod min max floor ceil binomial factorial"
)


def _read(text: str) -> Expr:
    from symeht.papers.parsing.inputs import expression_of  # the reader is slow to load

    return expression_of(text)


def _require_free(what: str, expr: Expr, allowed: set[Expr]) -> None:
    for name in (each.name for each in ordered(expr.symbols - allowed)):
        if name in _TAKEN.split() or name == "p":
            raise InputError(f"{what} cannot use {name}: that name has another meaning here")


def require_free_name(rate: Rate) -> None:
    if rate.symbol in _TAKEN.split():
        raise InputError(f"the rate cannot be called {rate.symbol}: that name has another meaning here")
    if rate.symbol == "p" and rate.over_n:
        raise InputError("p is the rate itself: call the factor something else, as in c/n")


def rate_expression(rate: Rate) -> Expr:
    if rate.formula:
        _require_free("the rate", expr := _read(rate.formula), {n, n1, n2, L})
        return simplified(expr)
    require_free_name(rate)
    return number(rate.factor) * (symbol(rate.symbol) if rate.symbol else 1) / (n if rate.over_n else 1)


def rounded_value(what: str, expr: Expr, point: dict[Expr, int]) -> tuple[Fraction, bool]:
    """Its value, to `DIGITS` digits if it is irrational, and whether it is."""
    if strangers := ordered(expr.symbols - point.keys()):
        raise InputError(f"{what} has the symbol {strangers[0].name}, and a number is needed here")
    place = ", ".join(f"{name.name} = {value}" for name, value in point.items() if name in expr.symbols)
    try:
        value = evaluate(expr, point)
    except ArithmeticError:
        raise InputError(f"{what} has no value at {place}") from None
    if isinstance(value, fmpq):
        return Fraction(str(value)), False
    if not 1e-300 < abs(value) < 1e300:
        raise InputError(f"{what} is too large or too close to 0 at {place}")
    return Fraction(decimal(ends(value)[0], DIGITS)), True


def node_count(name: str) -> Expr:
    if not re.fullmatch(r"[A-Za-z]\w{0,30}", name, re.ASCII) or not (nodes := _read(name)).is_symbol:
        raise InputError(f"the number of nodes is a whole number or a letter such as v, not {name[:40]!r}")
    _require_free("the number of nodes", nodes, set())
    return nodes


@dataclass(frozen=True)
class CountFormula:
    """Weights of the number k of mutated positions: `listed` for some k, or else one `general` for k = 1..n.

    As a function of n and d it is a `CountRule`, whose irrational weights are rounded.
    """

    listed: tuple[tuple[int, Expr], ...] = ()
    general: Expr | None = None

    @classmethod
    def from_pairs(cls, weights: dict[int, str]) -> "CountFormula":
        listed = tuple((count, _read(weight)) for count, weight in sorted(weights.items()))
        for _, weight in listed:
            _require_free("--counts", weight, {n, d, a, b, p})  # a and b are indices only further in
        return cls(listed=listed)

    @classmethod
    def from_text(cls, text: str) -> "CountFormula":
        _require_free("--counts", general := _read(text), {k, n, d, p})
        return cls(general=general)

    @property
    def symbols(self) -> frozenset[Expr]:
        return symbols_in(*(weight for _, weight in self.listed)) if self.general is None else self.general.symbols

    @property
    def has_parameters(self) -> bool:
        return not self.symbols <= {k, n, d}

    def __call__(self, positions: int, distance: int) -> dict[int, Fraction]:
        return _weights(self, positions, distance if d in self.symbols else 1)


@cache
def _weights(counts: CountFormula, positions: int, distance: int) -> dict[int, Fraction]:
    weights = counts.listed if counts.general is None else [(each, counts.general) for each in range(1, positions + 1)]
    return {
        count: rounded_value("--counts", weight, {k: count, n: positions, d: distance})[0] for count, weight in weights
    }
