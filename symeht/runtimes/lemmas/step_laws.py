"""The laws of one mutation (Lemmas 2 to 5), of one elitist step, and their drifts."""

from functools import cache

from symeht.expressions.conditions import AND, TRUE, cases, relation
from symeht.expressions.functions import MIN
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import HALF, ONE, ZERO, Expr, simplified
from symeht.runtimes.lemmas import simple_bounds
from symeht.runtimes.lemmas.building import CLASS_NAMES, derived
from symeht.runtimes.lemmas.definitions import Definition, notation, put_in
from symeht.runtimes.lemmas.operators import BY_CLASS, BY_DISTANCE, Operator
from symeht.runtimes.lemmas.statement import Formula, Reason
from symeht.runtimes.lemmas.symbols import d, d1, d2, j, k, k1, k2, x, y, z
from symeht.typesetting.prose import prose

STEP = notation("P", "@P(#1)")
TRANSITION = notation("Pm", r"@P^{\mathrm{m}}(#1, #2)")
ELITIST_STEP = notation("Pe", r"@P^{\mathrm{e}}(#1)")
ELITIST_TRANSITION = notation("Pe", r"@P^{\mathrm{e}}(#1, #2)")
DRIFT = notation("drift", r"@Delta^{\mathrm{m}}")()
ELITIST_DRIFT = notation("elitist_drift", r"@Delta^{\mathrm{e}}")()
_SERIES = notation("G", "@G(#1)")(z)
_JOINT_SERIES = notation("G", "@G(#1, #2)")(x, y)

_TIE_CHANCE = {"offspring": ONE, "parents": ZERO, "uniform": HALF}


@cache
def step_law(operator: Operator) -> Expr:
    return operator.law(BY_DISTANCE, {z: k})


@cache
def _joint_law(operator: Operator) -> Expr:
    return operator.law(BY_CLASS, {x: k1, y: k2})


def _names(operator: Operator) -> tuple[Definition, ...]:
    return ((STEP(k), step_law(operator)), *operator.names(), *CLASS_NAMES)


def _series_reason(operator: Operator) -> Reason:
    return Reason(
        prose(
            r"Let $@G(@z) = \mathbb{E}[@z^@k]$, where $@k$ is the child's distance minus the parent's. "
            "When it mutates, "
            "a wrong edge contributes the factor $1/@z$, a wrong operation $1 - 1/@L + 1/(@L@z)$, and a right position "
            f"$@z$. The operator {operator.choice}, so"
        ),
        _SERIES,
        operator.generating_function(BY_DISTANCE, [z]),
    )


def _over_gains(operator: Operator, weight: Expr) -> Expr:
    """Σ_{j ≥ 1} weight · P(-j)."""
    most = operator.most_positions
    if most is ONE:
        return put_in(weight * step_law(operator), {k: -ONE, j: ONE})
    return SUM(weight * STEP(-j), j, 1, MIN(d, most))


def step(operator: Operator) -> Formula:
    reasons = [_series_reason(operator), Reason(prose(f"{operator.reading}."))]
    title = f"Change of distance under {operator.name} mutation"
    return derived(
        title,
        STEP(k),
        step_law(operator),
        [d1, d2, k, *operator.parameters],
        reasons,
        (*operator.names(), *CLASS_NAMES),
        estimates=simple_bounds.of_probability(),
    )


def transition(operator: Operator) -> Formula:
    reasons = [
        Reason(
            prose(
                r"Let $@G(@x, @y) = \mathbb{E}[@x^{@k1} @y^{@k2}]$, where $@k1$ and $@k2$ are the changes in "
                "the numbers "
                f"of wrong edges and wrong operations. The operator {operator.choice}, so"
            ),
            _JOINT_SERIES,
            operator.generating_function(BY_CLASS, [x, y]),
        ),
        Reason(prose(f"{operator.reading}.")),
    ]
    title, symbols = f"Change of class under {operator.name} mutation", [d1, d2, k1, k2, *operator.parameters]
    return derived(
        title,
        TRANSITION(k1, k2),
        _joint_law(operator),
        symbols,
        reasons,
        (*operator.names(), *CLASS_NAMES),
        estimates=simple_bounds.of_probability(),
    )


def elitist_step(operator: Operator) -> Formula:
    body = cases([(STEP(k), k < 0), (1 - _over_gains(operator, ONE), relation(k, "=", 0)), (ZERO, TRUE)])
    reason = Reason(prose("A closer child replaces its parent. Otherwise the distance stays, whoever wins a tie."))
    title, symbols = f"Change of distance in a (1+1) step, {operator.name}", [d1, d2, k, *operator.parameters]
    return derived(
        title, ELITIST_STEP(k), body, symbols, [reason], _names(operator), estimates=simple_bounds.of_probability()
    )


def elitist_transition(operator: Operator, ties: str) -> Formula:
    tie = _TIE_CHANCE[ties]
    stays = 1 - _over_gains(operator, ONE) - tie * STEP(0) + tie * TRANSITION(0, 0)
    rows = [
        (TRANSITION(k1, k2), k1 + k2 < 0),
        (stays, AND(relation(k1, "=", 0), relation(k2, "=", 0))),
        (tie * TRANSITION(k1, k2), relation(k1 + k2, "=", 0)),
        (ZERO, TRUE),
    ]
    body = simplified(cases(rows))
    reason = Reason(
        prose(
            r"A move's probability is $@P^{\mathrm{m}} @P^{\mathrm{s}}$, where selection accepts a closer child with "
            rf"$@P^{{\mathrm{{s}}}} = 1$, an equally close one with ${tie.value}$ and a farther one with $0$. "
            "What is left is the probability of staying in the class."
        )
    )
    return derived(
        f"Change of class in a (1+1) step, {operator.name}, ties: {ties}",
        ELITIST_TRANSITION(k1, k2),
        body,
        [d1, d2, k1, k2, *operator.parameters],
        [reason],
        ((TRANSITION(k1, k2), _joint_law(operator)), *_names(operator)),
        estimates=simple_bounds.of_probability(),
    )


def drift(operator: Operator) -> Formula:
    reason = Reason(
        prose(
            r"With the generating function $@G$ of $@k$, the drift is $-@G'(1)$. By the product rule, each "
            "position adds its probability of mutating times $1$ for a wrong edge, $1/@L$ for a wrong operation and "
            "$-1$ for a right position."
        )
    )
    title, symbols = f"Drift of {operator.name} mutation alone", [d1, d2, *operator.parameters]
    return derived(title, DRIFT, operator.drift(), symbols, [_series_reason(operator), reason], CLASS_NAMES)


def elitist_drift(operator: Operator) -> Formula:
    reason = Reason(prose(r"Selection keeps gains and discards losses, so the drift is $\mathbb{E}[\max\{0, -@k\}]$."))
    title, symbols = f"Drift of a (1+1) step, {operator.name}", [d1, d2, *operator.parameters]
    body, bounds = _over_gains(operator, j), simple_bounds.of_elitist_drift(operator)
    return derived(title, ELITIST_DRIFT, body, symbols, [reason], _names(operator), estimates=bounds)
