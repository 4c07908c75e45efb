"""The verdict on a step with orders, limits, expectations or probabilities, or one that is only claimed in the end."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symeht.expressions.arithmetic import EXP, MUL, POW, factors_of, terms_of
from symeht.expressions.conditions import integer, is_relation, relation
from symeht.expressions.functions import HARMONIC
from symeht.expressions.laws import HAS_LAW, law_of
from symeht.expressions.ranges import SUM, is_range
from symeht.expressions.text import to_text
from symeht.expressions.tree import ONE, Expr, node, ordered, subtrees, symbol, symbols_in
from symeht.expressions.uninterpreted import LIMIT, LOGARITHMS, OF_RANDOM_VARIABLES, ORDERS, has_opaque
from symeht.papers.proof_kernel.chance.space import Space
from symeht.papers.proof_kernel.orders.members import BIG_O, has_orders
from symeht.papers.proof_kernel.terms import StuckError
from symeht.papers.proof_search.decision import Decision, Verdict, related
from symeht.papers.proof_search.inquiry import Growing, inquire, is_readable
from symeht.papers.proof_search.time_limit import result_in_time
from symeht.papers.steps.claim import Claim, Hypothesis, PaperContext, Relation
from symeht.papers.steps.judging.relations import for_each_base
from symeht.papers.steps.judging.unstated import certainly_fails, is_count, judge_in_paper

_USUAL = symbol("n")
_SIZES = frozenset(map(symbol, ("n", "N", "T")))
_LARGE = Fraction(10**100)
_LAWS_IN_TWO_VERSIONS = ("Geom", "Hyp")  # counted from 0 or from 1; with the parameters in any order
_Found = tuple[Decision, list[Hypothesis]]


def is_inquiry(claim: Claim) -> bool:
    lhs, sign, rhs = claim.relation
    if sign == "~" or not (has_opaque(lhs) or has_opaque(rhs) or claim.is_eventual):
        return False
    return lhs.has(*OF_RANDOM_VARIABLES) or rhs.has(*OF_RANDOM_VARIABLES) or is_readable(relation(lhs, sign, rhs))


def is_fully_stated(claim: Claim) -> bool:
    """Whether it is a lone claim that is no premise: nothing in it is left for a text to explain."""
    written = relation(*claim.relation)
    has_laws = bool(claim.chance) or any(map(law_of, subtrees(written)))
    return claim.paper is None and is_readable(written) and (has_laws or not written.has(*OF_RANDOM_VARIABLES))


def judge_inquiry(claim: Claim, seconds: float) -> _Found | None:
    """None if it is not decided, and may be a premise."""
    if claim.paper is None:
        decision = _inquired(claim, [], seconds)
        return (decision, []) if decision.verdict != Verdict.UNKNOWN or is_fully_stated(claim) else None
    hypotheses = _bearing(claim, [*claim.paper.given, *claim.paper.laws])
    if _has_law_in_two_versions(claim, hypotheses):
        return None
    decision = _inquired(claim, hypotheses, seconds)
    if decision.verdict == Verdict.PROVED:
        needs_none = hypotheses and (alone := _inquired(claim, [], min(seconds, 1.0))).verdict == Verdict.PROVED
        return (alone, []) if needs_none else (decision, hypotheses)
    if has_orders(claim.relation.rhs) and (found := _for_usual_constants(claim, claim.paper, hypotheses, seconds)):
        return found
    if decision.verdict == Verdict.REFUTED and not (claim.is_condition or claim.rounding):
        return _confirmed(claim, claim.paper, decision, seconds)
    return None


def doubt_from_growth(claim: Claim, context: PaperContext, seconds: float) -> str:
    """A paper leaves it unsaid that n is large. Beside a logarithm, that may start far above all points tried."""
    lhs, sign, rhs = claim.relation
    symbols = claim.relation.symbols
    sizes = (symbols if len(symbols) == 1 else symbols & _SIZES) - context.quantified - symbols_in(*claim.local)
    if context.has_directives or claim.is_eventual or sign[0] not in "<>":
        return ""
    is_slow = any(side.has(*LOGARITHMS, HARMONIC, SUM) for side in (lhs, rhs))
    for size in ordered(sizes):
        if any(certainly_fails(each.condition, {size.name: _LARGE}) for each in context.given):
            continue
        verdict = _inquired(replace(claim, is_eventual=True, growing=(size,)), [], seconds).verdict
        if verdict == Verdict.PROVED or (is_slow and verdict != Verdict.REFUTED):
            return f"it {'holds' if verdict == Verdict.PROVED else 'may hold'} for large {size.name}"
    return ""


def _has_law_in_two_versions(claim: Claim, hypotheses: Sequence[Hypothesis]) -> bool:
    """Only a directive says that ours is meant."""
    formulas = [relation(*claim.relation), *claim.conditions, *(each.condition for each in hypotheses)]
    return any(law_of(part) in _LAWS_IN_TWO_VERSIONS for each in formulas for part in subtrees(each))


def _for_usual_constants(claim: Claim, context: PaperContext, given: list[Hypothesis], seconds: float) -> _Found | None:
    """A proof for constants that are positive, and whole if they count something. Each guess is listed as a premise."""
    written, variable = relation(*claim.relation), (*claim.growing, _USUAL)[0]
    others, called = ordered(written.symbols - {variable}), dict(context.constants)
    if not others or variable not in written.symbols or written.has(*OF_RANDOM_VARIABLES):
        return None
    if not claim.growing and not called.keys() >= set(others):
        return None
    fixed = [
        Hypothesis(relation(each, "=", node(BIG_O, ONE)), called[each], "the text calls it a constant")
        for each in ([] if claim.growing else others)
    ]
    counts = [part.args[2:] if is_range(part) else part.args for part in subtrees(written) if is_count(part)]
    wholes = symbols_in(*(arg for args in counts for arg in args)).intersection(others) - symbols_in(*claim.stated)
    ranged = symbols_in(*claim.conditions, *(each.condition for each in given if is_relation(each.condition)))
    guesses = [*map(integer, ordered(wholes)), *(each > 0 for each in others if each not in ranged)]
    usual = [Hypothesis(each, claim.place, "a constant of an order, with no stated range") for each in guesses]
    decision = _inquired(replace(claim, growing=claim.growing or (variable,)), [*given, *usual], seconds)
    return (decision, [*given, *fixed, *usual]) if decision.verdict == Verdict.PROVED else None


def _inquired(claim: Claim, hypotheses: Sequence[Hypothesis], seconds: float) -> Decision:
    assumptions = [*(each.condition for each in hypotheses), *claim.conditions, *claim.chance]
    growing = Growing(claim.growing, claim.is_eventual)
    return for_each_base(
        claim.relation, lambda each, share: inquire(relation(*each), assumptions, growing, share), seconds
    )


def _bearing(claim: Claim, hypotheses: Sequence[Hypothesis]) -> list[Hypothesis]:
    explicit = [*claim.conditions, *claim.chance]
    conditions = related(relation(*claim.relation).symbols, [*explicit, *(each.condition for each in hypotheses)])
    return [each for each in hypotheses if each.condition in conditions and each.condition not in explicit]


def _confirmed(claim: Claim, context: PaperContext, refutation: Decision, seconds: float) -> _Found | None:
    """The refutation, if no words of the paper could rule it out."""
    written = relation(*claim.relation)
    if not (has_orders(written) or written.has(LIMIT) or claim.is_eventual):
        return _at_exact_parameters(claim, context, seconds)
    if written.has(*OF_RANDOM_VARIABLES) or any(side.is_symbol for side in written.args):
        return None  # k = O(1) says something about k
    if _takes_an_order_for_positive(claim.relation):
        return None
    others = written.symbols - ({*claim.growing} or {_USUAL} if has_orders(written) or claim.is_eventual else set())
    are_declared = bool(claim.growing) or not has_orders(written)
    if others and not (are_declared and others <= symbols_in(*claim.stated)):
        return None  # each of them may depend on what grows
    if has_orders(written) and not claim.growing:
        # With nothing but O(1) on the right, n may be the constant. With no order there, the step may be a definition.
        is_plain = _USUAL in claim.relation.rhs.symbols and has_orders(claim.relation.rhs)
        return (refutation, []) if is_plain else None
    return refutation, []


def _takes_an_order_for_positive(step: Relation) -> bool:
    """Nobody thinks of 0 in O(2^n) = 2^O(n), nor for the cost of a round in Θ(n) · O(1) = Θ(n)."""
    is_a_power = step.rhs.head in (POW, EXP) and any(each.head is BIG_O for each in factors_of(step.lhs))
    has_a_cost = any(term.head is MUL and node(BIG_O, ONE) in term.args for term in terms_of(step.lhs))
    return is_a_power or (has_a_cost and step.rhs.head is ORDERS["Theta"])


def _at_exact_parameters(claim: Claim, context: PaperContext, seconds: float) -> _Found | None:
    """With formulas in the place of its probabilities, it is a step like any other."""
    laws = _bearing(claim, [*context.given, *context.laws])
    written, assumptions = relation(*claim.relation), [*(each.condition for each in laws), *claim.conditions]
    exact = result_in_time(_with_formulas, written, [*assumptions, *claim.chance], seconds=seconds)
    if exact is None:
        return None
    formula, conditions = exact
    implied = [Hypothesis(each, claim.place) for each in conditions if each not in assumptions]
    context = replace(context, given=(*context.given, *implied))
    plain = replace(claim, relation=Relation(formula.args[0], claim.relation.sign, formula.args[1]), paper=context)
    decision, _ = judge_in_paper(plain, context, seconds)
    stated = ", ".join(to_text(each.condition) for each in laws if each.condition.head is HAS_LAW)
    return (replace(decision, reason=stated and f"with {stated}"), []) if decision.verdict == Verdict.REFUTED else None


def _with_formulas(claim: Expr, assumptions: list[Expr]) -> tuple[Expr, list[Expr]] | None:
    with suppress(StuckError):
        space = Space(claim, assumptions, "upper sums")
        return (space.claim, space.conditions) if space.is_exact else None
    return None
