"""The laws of one mutation (Lemmas 2 to 5), of one elitist step, and their drifts."""

from functools import cache
from typing import Any

import sympy

from symeht.algebra.ranges import FiniteSum
from symeht.algebra.symbols import d, d1, d2, j, k, k1, k2, notation, p, q, x, y, z
from symeht.theory.building import CLASS_NAMES, Definition, derived
from symeht.theory.operators import BY_CLASS, BY_DISTANCE, OPERATORS
from symeht.theory.statement import Formula, Step

STEP = notation("P", "P(#1)")
TRANSITION = notation("Pm", r"P^{\mathrm{m}}(#1, #2)")
ELITIST_STEP = notation("Pe", r"P^{\mathrm{e}}(#1)")
ELITIST_TRANSITION = notation("Pe", r"P^{\mathrm{e}}(#1, #2)")
DRIFT = notation("drift", r"\Delta^{\mathrm{m}}")()
ELITIST_DRIFT = notation("elitist_drift", r"\Delta^{\mathrm{e}}")()
_SERIES = notation("G", "G(#1)")(z)
_JOINT_SERIES = notation("G", "G(#1, #2)")(x, y)

_TIE_CHANCE = {"offspring": sympy.S.One, "parents": sympy.S.Zero, "uniform": sympy.S.Half}


def parameters(mutation: str) -> list[Any]:
    return {"q-bit": [q], "bitwise": [p]}.get(mutation, [])


@cache
def step_law(mutation: str) -> Any:
    return OPERATORS[mutation].law(BY_DISTANCE, {z: k})


@cache
def _joint_law(mutation: str) -> Any:
    return OPERATORS[mutation].law(BY_CLASS, {x: k1, y: k2})


def _names(mutation: str) -> tuple[Definition, ...]:
    return ((STEP(k), step_law(mutation)), *CLASS_NAMES)


def _series_step(mutation: str) -> Step:
    operator = OPERATORS[mutation]
    return Step(
        r"Let $G(z) = \mathbb{E}[z^k]$, where $k$ is the child's distance minus the parent's. When it mutates, "
        "a wrong edge contributes the factor $1/z$, a wrong operation $1 - 1/L + 1/(Lz)$, and a right position "
        f"$z$. The operator {operator.choice}, so",
        _SERIES,
        operator.generating_function(BY_DISTANCE, [z]),
    )


def _over_gains(mutation: str, weight: Any) -> Any:
    """Σ_{j ≥ 1} weight · P(-j)."""
    most = OPERATORS[mutation].most_positions
    if most == 1:
        return (weight * step_law(mutation).subs(k, -1)).subs(j, 1)
    return FiniteSum(weight * STEP(-j), j, 1, sympy.Min(d, most))


def step(mutation: str) -> Formula:
    steps = [_series_step(mutation), Step(f"{OPERATORS[mutation].reading}.")]
    title = f"Change of distance under {mutation} mutation"
    return derived(title, STEP(k), step_law(mutation), [d1, d2, k, *parameters(mutation)], steps, CLASS_NAMES)


def transition(mutation: str) -> Formula:
    operator = OPERATORS[mutation]
    steps = [
        Step(
            r"Let $G(x, y) = \mathbb{E}[x^{k_1} y^{k_2}]$, where $k_1$ and $k_2$ are the changes in the numbers "
            f"of wrong edges and wrong operations. The operator {operator.choice}, so",
            _JOINT_SERIES,
            operator.generating_function(BY_CLASS, [x, y]),
        ),
        Step(f"{operator.reading}."),
    ]
    title, symbols = f"Change of class under {mutation} mutation", [d1, d2, k1, k2, *parameters(mutation)]
    return derived(title, TRANSITION(k1, k2), _joint_law(mutation), symbols, steps, CLASS_NAMES)


def elitist_step(mutation: str) -> Formula:
    body = sympy.Piecewise((STEP(k), k < 0), (1 - _over_gains(mutation, 1), sympy.Eq(k, 0)), (0, True))
    reason = Step("A closer child replaces its parent. Otherwise the distance stays, whoever wins a tie.")
    title, symbols = f"Change of distance in a (1+1) step, {mutation}", [d1, d2, k, *parameters(mutation)]
    return derived(title, ELITIST_STEP(k), body, symbols, [reason], _names(mutation))


def elitist_transition(mutation: str, ties: str) -> Formula:
    tie = _TIE_CHANCE[ties]
    stays = 1 - _over_gains(mutation, 1) - tie * STEP(0) + tie * TRANSITION(0, 0)
    body = sympy.Piecewise(
        (TRANSITION(k1, k2), k1 + k2 < 0),
        (stays, sympy.Eq(k1, 0) & sympy.Eq(k2, 0)),
        (tie * TRANSITION(k1, k2), sympy.Eq(k1 + k2, 0)),
        (0, True),
    )
    reason = Step(
        r"A move's probability is $P^{\mathrm{m}} P^{\mathrm{s}}$, where selection accepts a closer child with "
        rf"$P^{{\mathrm{{s}}}} = 1$, an equally close one with ${tie}$ and a farther one with $0$. "
        "What is left is the probability of staying in the class."
    )
    return derived(
        f"Change of class in a (1+1) step, {mutation}, ties: {ties}",
        ELITIST_TRANSITION(k1, k2),
        body,
        [d1, d2, k1, k2, *parameters(mutation)],
        [reason],
        ((TRANSITION(k1, k2), _joint_law(mutation)), *_names(mutation)),
    )


def drift(mutation: str) -> Formula:
    reason = Step(
        r"With the generating function $G$ of $k$, the drift is $-G'(1)$. By the product rule, each "
        "position adds its probability of mutating times $1$ for a wrong edge, $1/L$ for a wrong operation and "
        "$-1$ for a right position."
    )
    title, symbols = f"Drift of {mutation} mutation alone", [d1, d2, *parameters(mutation)]
    return derived(title, DRIFT, OPERATORS[mutation].drift(), symbols, [_series_step(mutation), reason], CLASS_NAMES)


def elitist_drift(mutation: str) -> Formula:
    reason = Step(r"Selection keeps gains and discards losses, so the drift is $\mathbb{E}[\max\{0, -k\}]$.")
    title, symbols = f"Drift of a (1+1) step, {mutation}", [d1, d2, *parameters(mutation)]
    return derived(title, ELITIST_DRIFT, _over_gains(mutation, j), symbols, [reason], _names(mutation))
