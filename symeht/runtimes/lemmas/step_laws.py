"""The laws of one mutation (Lemmas 2 to 5), of one elitist step, and their drifts."""

from functools import cache

from symeht.expressions.arithmetic import ADD, MUL
from symeht.expressions.conditions import AND, TRUE, cases, relation
from symeht.expressions.functions import MIN
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import HALF, ONE, ZERO, Expr, simplified
from symeht.runtimes.lemmas import simple_bounds
from symeht.runtimes.lemmas.building import derived
from symeht.runtimes.lemmas.definitions import Definition, notation, put_in
from symeht.runtimes.lemmas.groups import Groups
from symeht.runtimes.lemmas.operators import Operator, class_degrees, of_changes
from symeht.runtimes.lemmas.statement import Formula, Reason
from symeht.runtimes.lemmas.symbols import d, j, k, z
from symeht.typesetting.prose import prose

STEP = notation("P", "@P(#1)")
ELITIST_STEP = notation("Pe", r"@P^{\mathrm{e}}(#1)")
DRIFT = notation("drift", r"@Delta^{\mathrm{m}}")()
ELITIST_DRIFT = notation("elitist_drift", r"@Delta^{\mathrm{e}}")()
_SERIES = notation("G", "@G(#1)")(z)

_TIE_CHANCE = {"offspring": ONE, "parents": ZERO, "uniform": HALF}


def _transition(*changes: Expr) -> Expr:
    return of_changes("Pm", r"@P^{\mathrm{m}}", 1, len(changes))(*changes)


def _reading(groups: Groups, operator: Operator) -> Reason:
    by_groups = (
        "Expand each power by the multinomial theorem, with $@a_@g$ positions of group $@g$ repaired; "
        "the exponents fix some of the counts"
    )
    reading = operator.reading if operator.most_positions is ONE else groups.words(operator.reading, by_groups)
    return Reason(prose(f"{reading}."))


@cache
def step_law(groups: Groups, operator: Operator) -> Expr:
    return operator.law(groups.by_distance, {z: k})


@cache
def _joint_law(groups: Groups, operator: Operator) -> Expr:
    return operator.law(groups.by_class, class_degrees(groups))


def _names(groups: Groups, operator: Operator) -> tuple[Definition, ...]:
    return ((STEP(k), step_law(groups, operator)), *operator.names(groups), *groups.class_names)


def _series_reason(groups: Groups, operator: Operator) -> Reason:
    wrong = groups.words(
        "a wrong edge contributes the factor $1/@z$, a wrong operation $1 - 1/@L + 1/(@L@z)$",
        "a wrong position with $@L + 1$ values contributes the factor $1 - 1/@L + 1/(@L@z)$",
    )
    return Reason(
        prose(
            r"Let $@G(@z) = \mathbb{E}[@z^@k]$, where $@k$ is the child's distance minus the parent's. "
            f"When it mutates, {wrong}, and a right position $@z$. The operator {operator.choice}, so"
        ),
        _SERIES,
        operator.generating_function(groups.by_distance, [z]),
    )


def _over_gains(groups: Groups, operator: Operator, weight: Expr) -> Expr:
    """Σ_{j ≥ 1} weight · P(-j)."""
    most = operator.most_positions
    if most is ONE:
        return put_in(weight * step_law(groups, operator), {k: -ONE, j: ONE})
    return SUM(weight * STEP(-j), j, 1, MIN(d, most))


def step(groups: Groups, operator: Operator) -> Formula:
    reasons = [_series_reason(groups, operator), _reading(groups, operator)]
    title = f"Change of distance under {operator.name} mutation"
    return derived(
        groups,
        title,
        STEP(k),
        step_law(groups, operator),
        [*groups.wrong, k, *operator.parameters],
        reasons,
        (*operator.names(groups), *groups.class_names),
        estimates=simple_bounds.of_probability(),
    )


def transition(groups: Groups, operator: Operator) -> Formula:
    series = of_changes("G", "@G", 1, len(groups.marks))(*groups.marks)
    opening = groups.words(
        r"Let $@G(@x, @y) = \mathbb{E}[@x^{@k1} @y^{@k2}]$, where $@k1$ and $@k2$ are the changes in the numbers "
        "of wrong edges and wrong operations.",
        r"Let $@series = \mathbb{E}[@powers]$, where $@k_@g$ is the change in the number of wrong positions of "
        "group $@g$.",
    )
    powers = MUL(*(mark**change for mark, change in class_degrees(groups).items()))
    reasons = [
        Reason(
            prose(f"{opening} The operator {operator.choice}, so", series=series, powers=powers),
            series,
            operator.generating_function(groups.by_class, groups.marks),
        ),
        _reading(groups, operator),
    ]
    title, symbols = (
        f"Change of class under {operator.name} mutation",
        [*groups.wrong, *groups.changes, *operator.parameters],
    )
    return derived(
        groups,
        title,
        _transition(*groups.changes),
        _joint_law(groups, operator),
        symbols,
        reasons,
        (*operator.names(groups), *groups.class_names),
        estimates=simple_bounds.of_probability(),
    )


def elitist_step(groups: Groups, operator: Operator) -> Formula:
    body = cases([(STEP(k), k < 0), (1 - _over_gains(groups, operator, ONE), relation(k, "=", 0)), (ZERO, TRUE)])
    reason = Reason(prose("A closer child replaces its parent. Otherwise the distance stays, whoever wins a tie."))
    title, symbols = f"Change of distance in a (1+1) step, {operator.name}", [*groups.wrong, k, *operator.parameters]
    return derived(
        groups,
        title,
        ELITIST_STEP(k),
        body,
        symbols,
        [reason],
        _names(groups, operator),
        estimates=simple_bounds.of_probability(),
    )


def elitist_transition(groups: Groups, operator: Operator, ties: str) -> Formula:
    tie = _TIE_CHANCE[ties]
    stays = 1 - _over_gains(groups, operator, ONE) - tie * STEP(0) + tie * _transition(*(ZERO for _ in groups.changes))
    rows = [
        (_transition(*groups.changes), ADD(*groups.changes) < 0),
        (stays, AND(*(relation(change, "=", 0) for change in groups.changes))),
        (tie * _transition(*groups.changes), relation(ADD(*groups.changes), "=", 0)),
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
        groups,
        f"Change of class in a (1+1) step, {operator.name}, ties: {ties}",
        of_changes("Pe", r"@P^{\mathrm{e}}", 1, len(groups.changes))(*groups.changes),
        body,
        [*groups.wrong, *groups.changes, *operator.parameters],
        [reason],
        ((_transition(*groups.changes), _joint_law(groups, operator)), *_names(groups, operator)),
        estimates=simple_bounds.of_probability(),
    )


def drift(groups: Groups, operator: Operator) -> Formula:
    wrong = groups.words(
        "$1$ for a wrong edge, $1/@L$ for a wrong operation", "$1/@L$ for a wrong position with $@L + 1$ values"
    )
    reason = Reason(
        prose(
            r"With the generating function $@G$ of $@k$, the drift is $-@G'(1)$. By the product rule, each "
            f"position adds its probability of mutating times {wrong} and $-1$ for a right position."
        )
    )
    title, symbols = f"Drift of {operator.name} mutation alone", [*groups.wrong, *operator.parameters]
    return derived(
        groups,
        title,
        DRIFT,
        operator.drift(groups),
        symbols,
        [_series_reason(groups, operator), reason],
        groups.class_names,
    )


def elitist_drift(groups: Groups, operator: Operator) -> Formula:
    reason = Reason(prose(r"Selection keeps gains and discards losses, so the drift is $\mathbb{E}[\max\{0, -@k\}]$."))
    title, symbols = f"Drift of a (1+1) step, {operator.name}", [*groups.wrong, *operator.parameters]
    body, bounds = _over_gains(groups, operator, j), simple_bounds.of_elitist_drift(groups, operator)
    return derived(groups, title, ELITIST_DRIFT, body, symbols, [reason], _names(groups, operator), estimates=bounds)
