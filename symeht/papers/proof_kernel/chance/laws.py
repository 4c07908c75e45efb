"""The named laws, one record each. Proofs trust what a record says; the tests compare each field with enumeration."""

from collections.abc import Callable
from dataclasses import dataclass
from math import factorial

from symeht.expressions.arithmetic import EXP, MUL
from symeht.expressions.conditions import integer
from symeht.expressions.functions import BINOMIAL, FACTORIAL, INFINITY
from symeht.expressions.laws import law_of
from symeht.expressions.tree import ONE, ZERO, Expr, node

Moment = tuple[Expr, list[Expr]]  # a formula, and the conditions under which it is right


@dataclass(frozen=True)
class Law:
    name: str
    conditions: list[Expr]  # on its parameters
    lowest: Expr
    highest: Expr
    mean: Expr
    mass: Callable[[Expr], Expr] | None
    """At a whole number between the lowest and the highest. None if its values need not be whole."""
    falling_moment: Callable[[int, Expr], Moment | None]
    """From j and z, E[X(X − 1)…(X − j + 1)·z^X]."""
    is_zero_outside: bool = False  # the formula for the mass is, wherever it is defined
    at_least: Callable[[Expr], Expr] | None = None  # Pr[X ≥ k], for a whole k that is at least the lowest value
    is_concentrated: bool = True  # E[z^X] is at most that of the Poisson law with its mean, so Chernoff bounds hold
    trials: Expr | None = None  # Hoeffding's bound holds as for a sum of so many variables between 0 and 1
    success: Expr | None = None  # of each trial, if they are independent and alike


def _falling(top: Expr, count: int) -> Expr:
    return MUL(1, *(top - place for place in range(count)))


def _binomial(n: Expr, p: Expr) -> Law:
    return Law(
        "the binomial law",
        [integer(n), n >= 0, p >= 0, p <= 1],
        ZERO,
        n,
        n * p,
        mass=lambda k: node(MUL, BINOMIAL(n, k), p**k, (1 - p) ** (n - k)),
        falling_moment=lambda j, z: (_falling(n, j) * (p * z) ** j * (1 - p + p * z) ** (n - j), [z > 0] if j else []),
        is_zero_outside=True,
        trials=n,
        success=p,
    )


def _geometric(p: Expr) -> Law:
    def falling_moment(j: int, z: Expr) -> Moment:
        rest = 1 - (1 - p) * z if z is not ONE else p
        value = factorial(j) * p * (1 - p) ** (j - 1) * z**j / rest ** (j + 1) if j else p * z / rest
        return value, [rest > 0, 1 + (1 - p) * z > 0]

    return Law(
        "the geometric law",
        [p > 0, p <= 1],
        ONE,
        INFINITY,
        1 / p,
        mass=lambda k: p * (1 - p) ** (k - 1),
        falling_moment=falling_moment,
        at_least=lambda k: (1 - p) ** (k - 1),
        is_concentrated=False,
    )


def _poisson(m: Expr) -> Law:
    return Law(
        "the Poisson law",
        [m >= 0],
        ZERO,
        INFINITY,
        m,
        mass=lambda k: EXP(-m) * m**k / FACTORIAL(k),
        falling_moment=lambda j, z: ((m * z) ** j * EXP(m * (z - 1)), []),
    )


def _hypergeometric(n: Expr, d: Expr, q: Expr) -> Law:
    def falling_moment(j: int, z: Expr) -> Moment | None:
        return (_falling(d, j) * _falling(q, j) / _falling(n, j), [n >= j]) if z is ONE else None

    return Law(
        "the hypergeometric law",
        [integer(n), integer(d), integer(q), n >= 1, d >= 0, d <= n, q >= 0, q <= n],
        ZERO,
        q,
        d * q / n,
        mass=lambda k: BINOMIAL(d, k) * BINOMIAL(n - d, q - k) / BINOMIAL(n, q),
        falling_moment=falling_moment,
        is_zero_outside=True,
        trials=q,
    )


def _independent_sum(n: Expr, mean: Expr) -> Law:
    return Law(
        "the mean of a sum",
        [integer(n), n >= 0, mean >= 0, mean <= n],
        ZERO,
        n,
        mean,
        mass=None,
        falling_moment=lambda j, z: (mean**j, []) if j <= 1 and z is ONE else None,
        trials=n,
    )


_RECORDS: dict[str, Callable[..., Law]] = {
    "Bin": _binomial,
    "Ber": lambda p: _binomial(ONE, p),
    "Geom": _geometric,
    "Poisson": _poisson,
    "Hyp": _hypergeometric,
    "IndependentSum": _independent_sum,
}


def law_named(call: Expr, parameters: list[Expr]) -> Law:
    """The parameters are the canonical forms of its arguments."""
    return _RECORDS[law_of(call)](*parameters)
