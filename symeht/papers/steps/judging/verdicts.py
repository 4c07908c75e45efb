"""The verdict on a claim, with all that its reader had to say about it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from flint import arb

from symeht.expressions.conditions import AND, operands, relation
from symeht.expressions.evaluation import Point, evaluate
from symeht.expressions.text import to_text
from symeht.expressions.tree import symbol
from symeht.expressions.uninterpreted import UNBASED_LG, opaque_in, with_log_base
from symeht.papers.proof_search.decision import Decision, Verdict, decide, point_text
from symeht.papers.proof_search.given_bounds import proof_from_bounds
from symeht.papers.steps.claim import Claim, Hypothesis, Relation, Rounding, SpecialReading
from symeht.papers.steps.judging.inquiries import doubt_from_growth, is_inquiry, judge_inquiry
from symeht.papers.steps.judging.relations import judge_relation
from symeht.papers.steps.judging.unstated import certainly_fails, judge_in_paper
from symeht.papers.steps.results import ProofStep, assumed
from symeht.papers.steps.testing.other_arithmetic import (
    CROSS_PRODUCT,
    may_have_a_cross_product,
    why_values_may_not_apply,
)

_DECIDED = (Verdict.PROVED, Verdict.REFUTED)
_ROUNDED = r"it holds only up to the rounding of its decimals: write \approx"
_PERHAPS_ROUNDED = r"it fails with its decimals taken as exact, but they may be rounded: write \approx"


class Judgement(NamedTuple):
    step: ProofStep
    hypotheses: list[Hypothesis]  # from the text, on which its proof rests


def judge(claim: Claim, seconds: float) -> Judgement:
    if claim.premise:
        return Judgement(assumed(claim.definition or claim.relation.text, claim.place, claim.premise), [])
    if _is_undecidable(claim):
        decision, hypotheses = Decision(Verdict.UNKNOWN, _why_undecidable(claim)), list[Hypothesis]()
    elif (
        is_inquiry(claim)
        and not _why_undecidable(claim)
        and (found := judge_inquiry(_with_stated_base(claim), seconds))
    ):
        decision, hypotheses = found
    elif (proof := _by_given_bounds(claim, seconds)) is not None:
        decision, hypotheses = proof, []
    elif claim.paper:
        decision, hypotheses = judge_in_paper(_with_stated_base(claim), claim.paper, seconds)
    else:
        decision, hypotheses = judge_relation(_with_stated_base(claim).relation, claim.conditions, seconds), []
    if claim.special and decision.verdict not in _DECIDED:
        decision = _with_special_functions(claim, claim.special, seconds)
    if decision.verdict == Verdict.PROVED:
        decision = _with_alternatives_defined(claim, decision, seconds)
    if _why_undecidable(claim) and decision.verdict in _DECIDED:
        decision, hypotheses = Decision(Verdict.UNKNOWN, _why_undecidable(claim)), []
    decision = _doubted(decision, claim.doubt or _doubt_from_rivals(claim.rivals, decision))
    if claim.paper and decision.counterexample:
        doubt = why_values_may_not_apply(claim) or doubt_from_growth(_with_stated_base(claim), claim.paper, seconds)
        decision = _doubted(decision, doubt)
    if claim.rounding and (why := _doubt_from_rounding(claim.rounding, decision)):
        decision, hypotheses = Decision(Verdict.UNKNOWN, why), []
    file, line, column = claim.place
    text = claim.logic.around(claim.relation.text)
    return Judgement(ProofStep(claim=text, file=file, line=line, column=column, **vars(decision)), hypotheses)


def _by_given_bounds(claim: Claim, seconds: float) -> Decision | None:
    lhs, sign, rhs = _with_stated_base(claim).relation
    if not claim.bounds or sign == "~" or opaque_in(lhs) or opaque_in(rhs):
        return None
    return proof_from_bounds(relation(lhs, sign, rhs), claim.conditions, claim.bounds, seconds / 2)


def _why_undecidable(claim: Claim) -> str:
    if claim.non_scalar:
        return f"{claim.non_scalar} may be a matrix, a vector or something else that is no real number"
    if may_have_a_cross_product(claim):
        return CROSS_PRODUCT
    return f"its reading is a guess: {claim.guessed}" if claim.guessed else ""


def _is_undecidable(claim: Claim) -> bool:
    """Then no search is begun. A premise is still recognised as one."""
    lhs, sign, rhs = claim.relation
    return bool(_why_undecidable(claim)) and sign != "~" and not opaque_in(lhs) and not opaque_in(rhs)


def _with_stated_base(claim: Claim) -> Claim:
    """A base that is only inferred from the text serves for tests, but not for verdicts."""
    (lhs, sign, rhs), base = claim.relation, claim.log_base
    if base is None or not claim.is_log_base_stated or lhs.has(UNBASED_LG) or rhs.has(UNBASED_LG):
        return claim
    return replace(claim, relation=Relation(with_log_base(lhs, base), sign, with_log_base(rhs, base)))


def _doubted(decision: Decision, doubt: str) -> Decision:
    if decision.counterexample is None or not doubt:
        return decision
    place = f" at {point_text(decision.counterexample)}" if decision.counterexample else ""
    return Decision(Verdict.UNKNOWN, f"it fails{place}, but {doubt}")


def _doubt_from_rivals(rivals: Sequence[Relation], decision: Decision) -> str:
    """A counterexample counts only if it is one under every reading."""
    if (point := decision.counterexample) is None:
        return ""
    unrefuted = (each for each in rivals if each.sign == "~" or not certainly_fails(relation(*each), point))
    return next((f"it may mean {each.text}" for each in unrefuted), "")


def _with_special_functions(claim: Claim, special: SpecialReading, seconds: float) -> Decision:
    """A proof says what it took the letters for. A failure may only show that they are the user's own."""
    letters = " and ".join(special.letters)
    decision = judge_relation(special.relation, claim.conditions, seconds)
    if decision.verdict == Verdict.PROVED:
        return replace(decision, reason=f"with {letters} as the special function of that name")
    return _doubted(decision, f"{letters} may be a function of your own: in the claim syntax it is the special one")


def _with_alternatives_defined(claim: Claim, proof: Decision, seconds: float) -> Decision:
    """A proof of "A or B" where B fails says nothing of the points where B has no value."""
    given = [each.condition for each in claim.paper.given] if claim.paper else []
    conditions = [*claim.stated, *claim.local, *given, *claim.logic.supposed]
    relations = [part for each in claim.logic.alternatives for part in operands(AND, each)]
    for side in (side for each in relations for side in each.args):
        if side.args and decide(side, "=", side, conditions, seconds).verdict != Verdict.PROVED:
            return Decision(Verdict.UNKNOWN, f"could not show that {to_text(side)} is defined everywhere")
    return proof


def _doubt_from_rounding(rounding: Rounding, decision: Decision) -> str:
    """A counterexample counts only if it is certain that no other digits behind the decimals would do."""
    if decision.counterexample is None:
        return ""
    point: Point = {symbol(name): value for name, value in decision.counterexample.items()}
    with suppress(ArithmeticError, KeyError):
        return _ROUNDED if arb(evaluate(rounding.gap, {**point, rounding.error: arb(0, 1)})).contains(0) else ""
    return _PERHAPS_ROUNDED
