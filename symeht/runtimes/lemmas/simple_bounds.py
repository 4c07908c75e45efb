"""Simple bounds on the lemmas that are long sums. They follow from the model, where the sums hide them."""

from symeht.expressions.arithmetic import LN
from symeht.expressions.functions import HARMONIC
from symeht.expressions.tree import ONE, ZERO, Expr
from symeht.runtimes.lemmas.building import CLASS_NAMES
from symeht.runtimes.lemmas.definitions import unfolded
from symeht.runtimes.lemmas.estimate import Estimate
from symeht.runtimes.lemmas.operators import BY_DISTANCE, Operator
from symeht.runtimes.lemmas.symbols import L, Q, d, n


def _estimate(sign: str, bound: Expr, reason: str) -> Estimate:
    return Estimate(sign, unfolded(bound, CLASS_NAMES), reason)


def of_probability() -> tuple[Estimate, ...]:
    return _estimate(">=", ZERO, "it is a probability"), _estimate("<=", ONE, "it is a probability")


def of_elitist_drift(operator: Operator) -> tuple[Estimate, ...]:
    edges, operations, _ = map(operator.expected_mutations, BY_DISTANCE)
    return (
        _estimate("<=", edges + operations / L, "the distance falls by at most the number of repaired positions"),
        _estimate(">=", operator.lone_repair(), "repairing one position and changing no other gains 1"),
        _estimate(">=", operator.drift(), "selection only discards losses"),
        _estimate("<=", d, "the distance cannot fall below 0"),
    )


def of_one_bit_time() -> tuple[Estimate, ...]:
    reason = "at distance d a step gains 1 with a probability between d/(L*n) and d/n, and never more"
    return _estimate(">=", n * HARMONIC(d), reason), _estimate("<=", L * n * HARMONIC(d), reason)


def of_mean_time(mutation: str) -> tuple[Estimate, ...]:
    """With each of n positions wrong with probability x ≥ 1/2, E[H(d)] = H(n) − Σ (1 − x)^j/j ≥ H(n) − ln 2."""
    fastest, slowest = (n, L * n) if mutation == "one-bit" else (Q, Q)
    return (
        _estimate(">=", fastest * (HARMONIC(n) - LN(2)), "each position starts wrong with probability at least 1/2"),
        _estimate("<=", slowest * HARMONIC(n), "each distance from n to 1 is left at most once"),
    )
