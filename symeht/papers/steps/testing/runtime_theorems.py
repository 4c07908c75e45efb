"""The drift theorems and the method of fitness levels. They lead from the progress in one step to the expected time."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symeht.expressions.arithmetic import LN, coefficient_and_rest, terms_of
from symeht.expressions.conditions import REVERSED
from symeht.expressions.functions import HARMONIC
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, ZERO, Expr, node, ordered, simplified, substituted, subtrees, symbol
from symeht.expressions.uninterpreted import GIVEN, ORDERS, UNSTATED
from symeht.papers.proof_search.shapes import linear_in
from symeht.papers.steps.claim import Claim, Known, Relation
from symeht.papers.steps.processes import bounds_leaving_a_level, is_about_progress, is_expected_time
from symeht.papers.steps.testing.growth import with_ordinary_orders
from symeht.papers.steps.testing.lemmas import Rule, with_subscripts_as_indices
from symeht.papers.steps.testing.letters import items_of, named_parts

_NEAR = 150  # lines
_N, _STATE = symbol("n"), symbol("state of a process")
_THEOREM = "by a drift theorem"


class _Drift(NamedTuple):
    """In the state `_STATE`, the expected progress stands in this relation to the bound."""

    sign: str
    bound: Expr
    start: Expr  # the state at time 0
    goes_up: bool = False


def by_runtime_theorems(claim: Claim) -> Iterator[tuple[Expr, Rule]]:
    """For each expected time in the step."""
    near = [each for each in claim.known if each.place.is_near(claim.place, _NEAR)]
    for time in filter(is_expected_time, dict.fromkeys(subtrees(claim.relation.both_sides))):
        for known in near[::-1]:
            with suppress(ArithmeticError, TypeError):
                yield from ((time, rule._replace(place=known.place)) for rule in _rules_from(known, claim.relation))


def _rules_from(known: Known, step: Relation) -> Iterator[Rule]:
    if bounds_leaving_a_level(known.relation):
        yield from _by_fitness_levels(with_subscripts_as_indices(known.relation.lhs), step)
    elif is_about_progress(known.relation.lhs) and (drift := _drift_in(known, step.both_sides.has(*ORDERS.values()))):
        as_written = {with_subscripts_as_indices(part): part for part in named_parts(step.both_sides)}
        yield from _by_drift(drift._replace(start=as_written.get(drift.start, drift.start)))


def _by_fitness_levels(leaving: Expr, step: Relation) -> Iterator[Rule]:
    """Each level is left once at most. They are those of a sum in the step, or else n from 0 or from 1 on."""
    level = leaving.args[1]
    runs = [part.args[2:] for part in subtrees(step.both_sides) if part.head is SUM and part.args[1] is level]
    for first, last in runs or [(ZERO, _N - 1), (ONE, _N)]:
        yield Rule("<=", node(SUM, 1 / leaving, level, first, last), "by fitness levels")


def _by_drift(drift: _Drift) -> Iterator[Rule]:
    """A process that goes up ends at n. One that goes down ends at 0, and starts at n unless the paper says more."""
    sign, bound, start, goes_up = drift
    if sign[0] == "<" and _STATE not in bound.symbols and not goes_up:
        yield Rule(">=", start / bound, _THEOREM)
    if sign[0] == "<":
        return
    if goes_up:
        yield Rule("<=", node(SUM, 1 / bound, _STATE, ZERO, _N - 1), f"{_THEOREM}, from 0 up to n")
        return
    for first, name in ((start, _THEOREM), (_N, f"{_THEOREM}, from n down to 0")):
        yield from (Rule("<=", time, name) for time in _times_from(first, bound))


def _times_from(start: Expr, bound: Expr) -> Iterator[Expr]:
    """By additive, multiplicative or variable drift. The sum is that for a process on the whole numbers."""
    line = linear_in(simplified(bound), _STATE)
    if _STATE not in bound.symbols:
        yield start / bound
    elif line and line[1] is ZERO:
        yield (1 + LN(start)) / line[0]
        yield HARMONIC(start) / line[0]
    else:
        yield node(SUM, 1 / bound, _STATE, ONE, start)


def _drift_in(known: Known, may_have_orders: bool) -> _Drift | None:
    """Of E[X_t − X_{t+1} | …], E[X_{t+1} − X_t | …] or E[X_{t+1} | …]. A potential g(X_t) may stand for X_t."""
    mean, sign, bound = known.relation
    if sign not in REVERSED or sign == "!=" or (bound.has(*ORDERS.values()) and not may_have_orders):
        return None
    if sign == "=" and bound.has(ORDERS["O"], ORDERS["o"]):
        sign = "<="
    mean, bound = with_subscripts_as_indices(mean), with_subscripts_as_indices(with_ordinary_orders(bound))
    change, given = mean.args[1].args if mean.args[1].head is GIVEN else (mean.args[1], UNSTATED)
    later = max((coefficient_and_rest(term)[1] for term in terms_of(change)), key=lambda part: part.size)
    for time in ordered(later.symbols):
        now, start = (simplified(substituted(later, {time: each})) for each in (time - 1, -ONE))
        if now.size >= later.size:
            continue
        speed = substituted(_in_any_state(bound, given), {mean.with_args([mean.args[0], now]): _STATE, now: _STATE})
        if change is later:
            return _Drift(REVERSED[sign], _STATE - speed, start)
        if simplified(change) is now - simplified(later):
            return _Drift(sign, speed, start)
        if simplified(change) is simplified(later) - now:
            return _Drift(REVERSED[sign], -speed, start) if sign[0] == "<" else _Drift(sign, speed, start, goes_up=True)
    return None


def _in_any_state(bound: Expr, given: Expr) -> Expr:
    """With X_t for the s of a condition X_t = s."""
    equations = [each.args for each in items_of(given) if each.head.name == "=" and each.args[1].is_symbol]
    return substituted(bound, {value: state for state, value in equations})
