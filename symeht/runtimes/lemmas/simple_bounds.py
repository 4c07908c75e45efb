"""Simple bounds on the lemmas that are long sums. They follow from the model, where the sums hide them."""

from symeht.expressions.arithmetic import ADD, LN
from symeht.expressions.functions import HARMONIC
from symeht.expressions.tree import ONE, ZERO, Expr
from symeht.runtimes.lemmas.definitions import unfolded
from symeht.runtimes.lemmas.estimate import Estimate
from symeht.runtimes.lemmas.groups import Groups
from symeht.runtimes.lemmas.operators import Operator
from symeht.runtimes.lemmas.symbols import L, Q, d, n


def _estimate(groups: Groups, sign: str, bound: Expr, reason: str) -> Estimate:
    return Estimate(sign, unfolded(bound, groups.class_names), reason)


def of_probability() -> tuple[Estimate, ...]:
    return Estimate(">=", ZERO, "it is a probability"), Estimate("<=", ONE, "it is a probability")


def of_elitist_drift(groups: Groups, operator: Operator) -> tuple[Estimate, ...]:
    kinds = zip(groups.by_distance, groups.alphabets, strict=False)
    repairs = ADD(*(operator.expected_mutations(wrong) / alphabet.others for wrong, alphabet in kinds))
    return (
        _estimate(groups, "<=", repairs, "the distance falls by at most the number of repaired positions"),
        _estimate(groups, ">=", operator.lone_repair(groups), "repairing one position and changing no other gains 1"),
        _estimate(groups, ">=", operator.drift(groups), "selection only discards losses"),
        _estimate(groups, "<=", d, "the distance cannot fall below 0"),
    )


def of_one_bit_time(groups: Groups) -> tuple[Estimate, ...]:
    reason = "at distance d a step gains 1 with a probability between d/(L*n) and d/n, and never more"
    return _estimate(groups, ">=", n * HARMONIC(d), reason), _estimate(groups, "<=", L * n * HARMONIC(d), reason)


def of_mean_time(groups: Groups, mutation: str) -> tuple[Estimate, ...]:
    """With each of n positions wrong with probability x ≥ 1/2, E[H(d)] = H(n) − Σ (1 − x)^j/j ≥ H(n) − ln 2."""
    fastest, slowest = (n, L * n) if mutation == "one-bit" else (Q, Q)
    return (
        _estimate(
            groups, ">=", fastest * (HARMONIC(n) - LN(2)), "each position starts wrong with probability at least 1/2"
        ),
        _estimate(groups, "<=", slowest * HARMONIC(n), "each distance from n to 1 is left at most once"),
    )
