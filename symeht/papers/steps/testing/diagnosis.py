"""What testing makes of a step: tested, suspect, a use of a fact from elsewhere, or none of these."""

from dataclasses import replace

from symeht.deadline import working_at_most
from symeht.expressions.uninterpreted import has_indefinite
from symeht.papers.steps.claim import Claim
from symeht.papers.steps.results import Status
from symeht.papers.steps.testing.approximations import CLOSE, approach_one_from_both_sides, far_off, within
from symeht.papers.steps.testing.attempts import Attempts, passing
from symeht.papers.steps.testing.edits import families_of
from symeht.papers.steps.testing.growth import ORDERS
from symeht.papers.steps.testing.indirect import (
    FOR_CONTEXT,
    FOR_INSIDE,
    from_context,
    from_inside,
    holding_term_by_term,
)
from symeht.papers.steps.testing.ingredients import cancelled
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.other_arithmetic import why_values_may_not_apply
from symeht.papers.steps.testing.outcomes import (
    DEPENDS_ON_VALUES,
    MERE_PREMISE,
    TOO_SLOW,
    Diagnosis,
    as_holding,
    as_premise,
    as_suspect,
    is_testable,
)
from symeht.papers.steps.testing.repairs import with_sign
from symeht.papers.steps.testing.signs import (
    Sign,
    signs_despite_holding,
    signs_in_a_condition,
    signs_in_the_text,
    signs_of_a_slip,
    signs_without_a_value,
)
from symeht.papers.steps.testing.subject import Subject
from symeht.papers.steps.testing.thresholds import thresholds_in
from symeht.papers.steps.testing.witnesses import NOT_SHOWN_TO_HOLD, TIE

_FOR_WHOLE, _FOR_AS_WRITTEN, _FOR_DEFINITION = 3.5, 1.0, 2.0
_SHORT_SIDE, _SHORT_COMPARISON, _SHORT_FORMULA = 2, 9, 14  # nodes
SECONDS = _FOR_WHOLE + 2 * _FOR_AS_WRITTEN + FOR_INSIDE + FOR_CONTEXT


def is_worth_testing(claim: Claim) -> bool:
    """What cannot be tested may stand on both sides, or show a slip by its text."""
    has_testable_rest = claim.relation.sign != "~" and is_testable(replace(claim, relation=cancelled(claim.relation)))
    return is_testable(claim) or has_testable_rest or bool(claim.mended_patterns) or any(signs_in_the_text(claim))


def diagnose(claim: Claim) -> Diagnosis:
    found = _as_it_stands(claim)
    is_open = found.status != Status.TESTED and not (found.status == Status.SUSPECT and found.repair)
    found = (from_context(claim) if is_open else None) or found
    return (_of_strict_sign(claim) if found.status != Status.SUSPECT else None) or found


def _of_strict_sign(claim: Claim) -> Diagnosis | None:
    """Its sides may be equal in a way that no inequality is tried in, as matrices are, or by an earlier line."""
    lhs, sign, rhs = claim.relation
    is_calculation = min(lhs.size, rhs.size) > _SHORT_SIDE and not (claim.inline or claim.is_condition or claim.premise)
    if sign not in ("<", ">") or not is_calculation or claim.rounding or has_indefinite(claim.relation.both_sides):
        return None
    equal = with_sign(claim.relation, "=")
    written = claim.as_written and claim.as_written._replace(sign="=")
    found = diagnose(replace(claim, relation=equal.relation, as_written=written, rivals=(), miscopies=(), objection=""))
    is_a_lone_comparison = not (claim.before or claim.after) and max(lhs.size, rhs.size) < _SHORT_COMPARISON
    if found.status != Status.TESTED or found.is_guessed or (found.uses_the_paper and is_a_lone_comparison):
        return None
    reason = f"it is not strict: as an equation {found.reason}"
    return Diagnosis(Status.SUSPECT, reason, suspicion=0.5, failure=TIE, repair=equal.relation, change=equal.change)


def _as_it_stands(claim: Claim) -> Diagnosis:
    if claim.definition:
        return _of_definition(claim)
    if claim.premise and (claim.relation.lhs.is_symbol or claim.relation.rhs.is_symbol):
        return _of_premise_about_a_name(claim)
    return _of_claim(claim)


def _of_premise_about_a_name(claim: Claim) -> Diagnosis:
    """Any value may be drawn for the X of X ≤ …, so only what the paper says of it can test that.

    The D_k of Σ (D_j − D_{j−1}) + D_0 = D_k is no such name.
    """
    lhs, sign, rhs = claim.relation
    name, other = (lhs, rhs) if lhs.is_symbol else (rhs, lhs)
    is_member = sign == "=" and any(name_of(each) == name_of(name) for each in families_of(other))
    if not claim.definitions and not claim.known and not is_member:
        return MERE_PREMISE
    found = _of_claim(claim)
    is_tested = found.status == Status.TESTED and (found.uses_the_paper or is_member)
    is_telling = found.status == Status.SUSPECT or is_tested
    return found if is_telling else MERE_PREMISE


def _of_claim(claim: Claim) -> Diagnosis:
    found = _of_real_numbers(claim)
    doubt = why_values_may_not_apply(claim) if found.status == Status.SUSPECT else ""
    return Diagnosis(Status.UNCHECKED, doubt) if doubt else found


def _of_real_numbers(claim: Claim) -> Diagnosis:
    found = _of_whole(claim) if is_testable(claim) else _of_broken_pattern(claim)
    if found.status != Status.TESTED and (other := _as_written(claim, found) or _read_otherwise(claim)):
        return other
    is_open = found.status not in (Status.TESTED, Status.SUSPECT)
    if (found.has_no_values or (is_open and _shares_its_orders(claim))) and (inside := from_inside(claim)):
        return inside
    if is_open and not found.has_no_values and (by_terms := holding_term_by_term(claim)):
        return by_terms
    if not is_open or not (signs := list(signs_in_the_text(claim))):
        return found
    reason, weight = "; ".join(sign.reason for sign in signs), max(sign.weight for sign in signs)
    return Diagnosis(Status.SUSPECT, reason, suspicion=weight, failure=NOT_SHOWN_TO_HOLD)


def _shares_its_orders(claim: Claim) -> bool:
    """As Θ(n) + A = Θ(n) + B does, which may hold exactly."""
    rest = cancelled(claim.relation)
    return claim.relation.lhs.has(*ORDERS) and not rest.lhs.has(*ORDERS) and not rest.rhs.has(*ORDERS)


def _of_whole(claim: Claim) -> Diagnosis:
    with working_at_most(_FOR_WHOLE):
        if claim.relation.sign == "~":
            return _of_rough_value(claim) or _of_approximation(claim)
        return _of_thresholds(claim) or _diagnosis(Subject(claim))
    return TOO_SLOW


def _of_broken_pattern(claim: Claim) -> Diagnosis:
    """A slip beside dots takes their meaning, and with it the values of the step."""
    with working_at_most(_FOR_WHOLE):
        for written, original, mended, _ in claim.mended_patterns:
            if passing(Subject(replace(claim, relation=mended)), mended):
                reason = "its dots follow no pattern, and one small change gives them one with which it holds"
                found = Diagnosis(Status.SUSPECT, reason, suspicion=0.7, failure=NOT_SHOWN_TO_HOLD, repair=mended)
                return replace(found, change=f"`{written}` should be `{original}`")
    return Diagnosis(Status.UNCHECKED, "", has_no_values=True)


def _as_written(claim: Claim, found: Diagnosis) -> Diagnosis | None:
    """A definition that was put in may belong to another case, or hide that the step is one change from holding."""
    if claim.as_written is None or claim.relation.sign == "~" or claim.rounding or claim.is_restatement:
        return None
    plain = replace(claim, relation=claim.as_written, before=None, after=None, miscopies=())
    with working_at_most(_FOR_AS_WRITTEN):
        other = _diagnosis(Subject(plain)) if is_testable(plain) else found
        is_repaired = other.status == Status.SUSPECT and bool(other.change) and plain.relation.sign == "="
        if other.status == Status.TESTED or (is_repaired and found.status != Status.SUSPECT):
            return other
    return None


def _read_otherwise(claim: Claim) -> Diagnosis | None:
    """With no further guess."""
    with working_at_most(_FOR_AS_WRITTEN):
        for rival in (replace(claim, relation=each, rounding=None) for each in claim.rivals if each.sign != "~"):
            if is_testable(rival) and (attempts := Attempts(Subject(rival), may_guess=False)).success:
                found = as_holding(attempts)
                if found.status == Status.TESTED:
                    return replace(found, reason=f"{found.reason}, if it means {rival.relation.text}")
    return None


def _of_definition(claim: Claim) -> Diagnosis:
    """`X = …` may be a result, if earlier lines bring its sides to the same ingredients. It may also define X anew."""
    with working_at_most(_FOR_DEFINITION):
        is_restatement = name_of(claim.relation.lhs) in (name_of(each.use) for each in claim.definitions)
        step = Subject(replace(claim, is_restatement=is_restatement))
        if not is_testable(claim) or step.is_repetition:
            return MERE_PREMISE
        if all(step.gap_in(trial) for trial in step.main):  # a letter may still cancel out
            attempts = Attempts(step, may_guess=False)
            found = as_holding(attempts) if attempts.success else MERE_PREMISE
            return found if found.status == Status.TESTED and found.uses_the_paper else MERE_PREMISE
        found = _diagnosis(step)
        may_be_new = is_restatement and claim.relation.rhs.size < _SHORT_FORMULA
        if found.status == Status.TESTED or (found.status == Status.SUSPECT and found.repair and not may_be_new):
            return found
    return MERE_PREMISE


def _of_rough_value(claim: Claim) -> Diagnosis | None:
    if not claim.is_rough_value:
        return None
    attempts = Attempts(within(claim, CLOSE))
    if attempts.success and (found := as_holding(attempts)).status == Status.TESTED:
        return replace(
            found, reason=found.reason.replace("at ordinary values", "up to 2% and the rounding of its last digit")
        )
    step = within(claim, far_off(claim))
    is_between_numbers = not step.left and not step.right and not claim.is_condition
    if is_between_numbers and (attempts := Attempts(step)).has_failed and not attempts.success:
        return as_suspect(attempts, [Sign(0.6, "its sides differ by more than rounding explains")])
    return None


def _of_approximation(claim: Claim) -> Diagnosis:
    """It may be meant in another limit, or only roughly, so a failure is no finding."""
    if claim.in_the_limit is None:
        return MERE_PREMISE
    lhs, _, rhs = claim.in_the_limit
    known = tuple(each for each in claim.known if (each.relation.lhs, each.relation.rhs) != (lhs, rhs))  # no repetition
    attempts = Attempts(Subject(replace(claim, relation=claim.in_the_limit, known=known)))
    if attempts.success and approach_one_from_both_sides(claim, attempts.success):
        reason = "one side approaches 1 from above, and the other from below"
        return Diagnosis(Status.SUSPECT, reason, suspicion=0.5, failure=NOT_SHOWN_TO_HOLD)
    if attempts.success and (found := as_holding(attempts)).status == Status.TESTED:
        return replace(found, reason=found.reason.replace("at ordinary values", "in the limit"))
    return MERE_PREMISE


def _of_thresholds(claim: Claim) -> Diagnosis | None:
    if (thresholds := thresholds_in(claim.relation)) is None:
        return None
    found = _diagnosis(Subject(replace(claim, relation=thresholds.relation, before=None, after=None, miscopies=())))
    if found.status == Status.SUSPECT and found.repair and claim.relation.sign == "=":
        reason = f"its thresholds differ; {found.reason}"
        return replace(found, reason=reason, repair=thresholds.put_back(found.repair))
    return found if found.status == Status.TESTED else None


def _diagnosis(step: Subject) -> Diagnosis:
    attempts = Attempts(step)
    if attempts.success:
        signs = list(signs_despite_holding(attempts))
        return as_suspect(attempts, signs) or as_holding(attempts)
    if not attempts.has_failed:
        signs = [] if step.claim.is_condition else list(signs_without_a_value(attempts))
        unchecked = as_premise(step) or Diagnosis(Status.UNCHECKED, attempts.tallies[0].obstacle)
        return as_suspect(attempts, signs) or replace(unchecked, has_no_values=True)
    signs = list((signs_in_a_condition if step.claim.is_condition else signs_of_a_slip)(attempts))
    return as_suspect(attempts, signs) or as_premise(step) or DEPENDS_ON_VALUES
