"""Deciding a claim that may hold orders, limits, expectations and probabilities. Each kind gives way to the next."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from symeht.deadline import at_most
from symeht.expressions.conditions import AND, integer, operands
from symeht.expressions.laws import is_about_chance
from symeht.expressions.tree import Expr, ordered, symbol, symbols_in
from symeht.expressions.uninterpreted import LIMIT, OF_RANDOM_VARIABLES, ORDERS, opaque_in
from symeht.papers.proof_kernel.orders.members import has_orders
from symeht.papers.proof_search.asymptotics.limits import limit_decision
from symeht.papers.proof_search.asymptotics.orders import order_decisions
from symeht.papers.proof_search.chance.claims import chance_decision
from symeht.papers.proof_search.decision import decisions, last_decision
from symeht.papers.proof_search.verdicts import Decision, Question, Verdict

_USUAL = symbol("n")


class Growing(NamedTuple):
    """What the user says about growth."""

    symbols: tuple[Expr, ...] = ()  # the first grows, and no constant may depend on the others
    is_eventual: bool = False  # a relation without order terms only has to hold from some point on


def inquire(claim: Expr, assumptions: Sequence[Expr], growing: Growing, seconds: float) -> Decision:
    conditions = tuple(part for assumption in assumptions for part in operands(AND, assumption))
    return last_decision(partial(_decisions, growing), Question(claim, conditions, seconds))


def is_readable(claim: Expr) -> bool:
    """Whether all that is opaque in it is an expectation, a probability, a limit or an order."""
    others = [part for part in opaque_in(claim) if part.head not in OF_RANDOM_VARIABLES]
    return all(part.head in (LIMIT, *ORDERS.values()) and all(map(is_readable, part.args)) for part in others)


def _decisions(growing: Growing, question: Question) -> Iterator[Decision]:
    claim = question.claim
    if claim.has(*OF_RANDOM_VARIABLES):
        yield chance_decision(question, partial(_decided, growing))
        return
    question = question._replace(conditions=tuple(x for x in question.conditions if not is_about_chance(x)))
    if claim.has(LIMIT):
        yield limit_decision(question, partial(_decided, growing))
    elif not has_orders(claim) and not growing.is_eventual:
        yield from decisions(question)
    elif growing.symbols:
        yield from order_decisions(question, growing.symbols)
    else:
        yield from _without_being_told(question)


def _decided(growing: Growing, question: Question) -> Decision:
    found = [Decision(Verdict.UNKNOWN, "stopped at the time limit")]
    with at_most(question.seconds):
        for decision in _decisions(growing, question):
            found.append(decision)
    return found[-1]


def _without_being_told(question: Question) -> Iterator[Decision]:
    """n grows, or else the only symbol, if it is whole. A verdict must hold whether or not the others are fixed."""
    symbols = question.claim.symbols or symbols_in(*question.conditions) or {_USUAL}
    wholes = [each for each in symbols if len(symbols) == 1 and integer(each) in question.conditions]
    variable = _USUAL if _USUAL in symbols or not question.claim.symbols else next(iter(wholes), None)
    if variable is None:
        yield Decision(Verdict.UNKNOWN, "say which symbol grows, as in --as n")
        return
    others = ordered(question.claim.symbols - {variable})
    if not others:
        yield from order_decisions(question, [variable])
        return
    fixed = _decided(Growing((variable,), True), question._replace(seconds=question.seconds / 2))
    if fixed.verdict != Verdict.PROVED:
        yield fixed
        return
    names = ", ".join(each.name for each in others)
    advice = f"it holds for fixed {names}; if that is meant, say so with --as {variable.name}"
    yield Decision(Verdict.UNKNOWN, advice)
    uniform = _decided(Growing((variable, *others), True), question._replace(seconds=question.seconds / 2))
    yield uniform if uniform.verdict == Verdict.PROVED else Decision(Verdict.UNKNOWN, advice)
