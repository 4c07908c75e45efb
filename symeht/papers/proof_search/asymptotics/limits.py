"""Deciding a claim with limits in it: each is worked out, case by case, and the claim is then about their values."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symeht.expressions.arithmetic import POW
from symeht.expressions.conditions import SIGNS, integer
from symeht.expressions.functions import BINOMIAL, FACTORIAL, INFINITY
from symeht.expressions.ranges import is_range
from symeht.expressions.text import to_text
from symeht.expressions.tree import ZERO, Expr, ordered, substituted, subtrees, symbol
from symeht.expressions.uninterpreted import LIMIT, has_opaque
from symeht.papers.proof_kernel.context import context_of
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.limits import limit_of
from symeht.papers.proof_kernel.orders.members import AllMembers, with_orders_outside_sums
from symeht.papers.proof_kernel.series.cases import Case
from symeht.papers.proof_kernel.series.eventually import Growth, UndefinedInTheEndError, far_out
from symeht.papers.proof_kernel.terms import StuckError, canonical, require
from symeht.papers.proof_search.asymptotics.expansions import DEPTHS, condition_for, condition_of
from symeht.papers.proof_search.asymptotics.orders import BY_SERIES
from symeht.papers.proof_search.asymptotics.regimes import holds_in_the_end
from symeht.papers.proof_search.asymptotics.sum_forms import growths
from symeht.papers.proof_search.decision import related
from symeht.papers.proof_search.domain import domain_for
from symeht.papers.proof_search.neatening import neat
from symeht.papers.proof_search.verdicts import Decision, Question, Verdict

Decider = Callable[[Question], Decision]
_INFINITIES = {INFINITY: 1, -INFINITY: -1}


def limit_decision(question: Question, decide_rest: Decider) -> Decision:
    """`decide_rest` is given the claim with a value in the place of one limit."""
    limit = next(part for part in subtrees(question.claim) if part.head is LIMIT and not part.args[0].has(LIMIT))
    try:
        require(limit.symbols <= question.claim.symbols, "a limit stands inside a sum or another limit")
        cases = limit_by_case(limit, question.conditions)
    except StuckError as obstacle:
        return Decision(Verdict.UNKNOWN, f"the limit was not found: {obstacle}")
    found = [(case, _in_case(question, limit, case, decide_rest)) for case in cases]
    good = [case.facts for case, decision in found if case.facts and decision.verdict == Verdict.PROVED]
    where = [f"it holds if {to_text(condition_for(good))}"] if good else []
    for verdict in (Verdict.REFUTED, Verdict.UNKNOWN):
        for case, decision in (each for each in found if each[1].verdict == verdict):
            reasons = [f"the limit is {to_text(case.result)}", *filter(None, [decision.reason]), *where]
            return replace(decision, reason="; ".join(reasons))
    rules = dict.fromkeys([BY_SERIES, *(rule for _, decision in found for rule in decision.rules)])
    sketch = ("Expanding the term into an asymptotic series gives ", question.claim, ".")
    facts = tuple(map(to_text, question.conditions))
    fixed = ", ".join(each.name for each in ordered(limit.args[0].symbols - {limit.args[1]}))
    reason = "; ".join(filter(None, [fixed and f"for fixed {fixed}", found[0][1].reason]))
    return Decision(Verdict.PROVED, reason, tuple(rules), facts, _sketch=sketch)


def _in_case(question: Question, limit: Expr, case: Case[Expr], decide_rest: Decider) -> Decision:
    claim = substituted(question.claim, {limit: case.result})
    conditions = (*question.conditions, *map(condition_of, case.facts))
    if not _infinity(case.result) and not any(map(_infinity, claim.args)):
        return decide_rest(question._replace(claim=claim, conditions=conditions))
    if limit not in question.claim.args:
        return Decision(Verdict.UNKNOWN, "there is no arithmetic with infinity")
    if claim.has(LIMIT):  # on the other side, which may be infinite too
        return decide_rest(question._replace(claim=claim, conditions=conditions))
    left, right = map(_infinity, claim.args)
    finite = next((side for side in claim.args if not _infinity(side)), ZERO)
    holds = (left > right) - (left < right) in SIGNS[claim.head.name]
    # The finite side still has to be defined, and a refutation still needs a point.
    decision = decide_rest(
        question._replace(claim=finite >= finite if holds else finite > finite, conditions=conditions)
    )
    return replace(decision, values=None)


def _infinity(side: Expr) -> int:
    return _INFINITIES.get(side, 0)


def limit_by_case(limit: Expr, conditions: Sequence[Expr]) -> list[Case[Expr]]:
    """At a finite point it is taken from both sides, or from the only one on which the term is defined."""
    term, bound, point = limit.args
    require(not any(map(has_opaque, related(limit.symbols, conditions))), "an assumption about it is opaque")
    for tie in (each for each in conditions if bound in each.symbols and not each.symbols.isdisjoint(limit.symbols)):
        require(holds_in_the_end(tie, bound, conditions), f"{to_text(tie)} ties a constant to {bound.name}")
    variable = symbol(f"growing {bound.name}")
    is_counted = _infinity(point) and (integer(bound) in conditions or _counts_with(term, bound))
    context = context_of(domain_for((), [*conditions, *[integer(variable)] * bool(is_counted)]).facts)
    if _infinity(point):
        approaches = [_infinity(point) * variable]
    else:
        require(is_defined(context, point), "its point may be undefined")
        approaches = [canonical(point) + side / variable for side in (1, -1)]
    terms = [substituted(term, {bound: approach}) for approach in approaches]
    obstacle = StuckError()
    for growth in growths(far_out(context, variable, limit.symbols), *terms):
        for depth in DEPTHS:
            try:
                return growth.by_cases(partial(_value, terms, depth))
            except StuckError as error:
                obstacle = error
    raise obstacle


def _counts_with(term: Expr, bound: Expr) -> bool:
    """Whether the term only makes sense at whole values."""
    for part in subtrees(term):
        is_alternating = part.head is POW and part.args[0].is_rational and part.args[0].value < 0
        if bound in part.symbols and (part.head in (FACTORIAL, BINOMIAL) or is_range(part) or is_alternating):
            return True
    return False


def _value(terms: list[Expr], depth: int, growth: Growth) -> Expr:
    values = []
    for term in terms:
        expander = growth.expander(depth)
        members = AllMembers(expander)
        with suppress(UndefinedInTheEndError):
            covered = members.of(with_orders_outside_sums(expander.context, term))
            require(members.has_series(covered), "an Ω or ω has no series")
            values.append(limit_of(expander, covered))
    require(bool(values), "the term is undefined near that point")
    first, last = values[0], values[-1]
    if first is not last and (first in _INFINITIES or last in _INFINITIES or not is_zero(growth.context, first - last)):
        raise StuckError(f"it is {to_text(first)} from the right and {to_text(last)} from the left")
    return first if first in _INFINITIES else neat(first, first.symbols)
