"""A step that fails as it stands, or has no value, may follow from another relation that can be tested."""

from dataclasses import replace
from itertools import islice

from symeht.deadline import working_at_most
from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import terms_of
from symeht.expressions.tree import ONE, node, ordered, substituted, symbols_in
from symeht.papers.steps.claim import Claim, Known, Relation
from symeht.papers.steps.results import Status
from symeht.papers.steps.testing.attempts import Attempts
from symeht.papers.steps.testing.edits import edits_of
from symeht.papers.steps.testing.growth import SMALL
from symeht.papers.steps.testing.ingredients import cancelled
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.outcomes import Diagnosis, as_holding, as_suspect, is_testable
from symeht.papers.steps.testing.repairs import by_edit, repair_of_equation, with_sign
from symeht.papers.steps.testing.rewritings import rewritings_of
from symeht.papers.steps.testing.roles import CONSTANT
from symeht.papers.steps.testing.signs import Sign, tie_in
from symeht.papers.steps.testing.solutions import equations_solved_by, first_values_for, with_solution
from symeht.papers.steps.testing.subject import Subject
from symeht.papers.steps.testing.terms import inside_operators, with_terms
from symeht.papers.steps.testing.witnesses import NOT_SHOWN_TO_HOLD

FOR_INSIDE, FOR_CONTEXT = 1.0, 1.5  # seconds
_MAX_EDITS = 80
_SHORT_FORMULA = 5  # nodes


def from_inside(claim: Claim) -> Diagnosis | None:
    """What has no value may be common to both sides."""
    if claim.relation.sign not in ("~", "!="):
        with working_at_most(FOR_INSIDE):
            return _term_by_term(claim) or _without_shared_parts(claim)
    return None


def holding_term_by_term(claim: Claim) -> Diagnosis | None:
    """An extreme that cannot be computed has a made-up value, so the whole may fail though its terms agree."""
    if claim.relation.sign not in ("~", "!=") and claim.relation.lhs.has(opaque.SUPREMUM, opaque.INFIMUM):
        with working_at_most(FOR_INSIDE):
            found = _term_by_term(claim)
            return found if found and found.status == Status.TESTED else None
    return None


def from_context(claim: Claim) -> Diagnosis | None:
    if is_testable(claim) and claim.relation.sign != "~" and claim.paper:
        with working_at_most(FOR_CONTEXT):
            ways = (_by_a_known_fact, _as_solution, _as_rewriting, _for_some_constant, _from_both_sides)
            return next(filter(None, (way(claim) for way in ways)), None)
    return None


def _alone(claim: Claim, relation: Relation) -> Claim:
    """Another relation in its context, without what is only known of the step as it was written."""
    return replace(claim, relation=relation, before=None, after=None, miscopies=(), objection="")


def _tested(attempts: Attempts, manner: str) -> Diagnosis | None:
    if attempts.success and (found := as_holding(attempts)).status == Status.TESTED:
        return replace(found, reason=found.reason.replace("it holds", f"it holds {manner}", 1))
    return None


def _tied_or_tested(whole: Claim, attempts: Attempts, manner: str) -> Diagnosis | None:
    """The attempts are at a part of it."""
    if not whole.is_condition and (tie := tie_in(attempts)):
        return as_suspect(attempts, [tie._replace(repair=with_sign(whole.relation, "="))])
    return _tested(attempts, manner)


def _term_by_term(claim: Claim) -> Diagnosis | None:
    """Different terms may well have one sum. So a failure only counts with a repair."""
    inside = _alone(claim, inside_operators(claim.relation))
    if inside.relation == claim.relation or not is_testable(inside):
        return None
    attempts = Attempts(Subject(inside))
    if attempts.success or not attempts.step.is_equation or claim.is_condition:
        return _tied_or_tested(claim, attempts, "term by term")
    if (repair := repair_of_equation(attempts)) is None:
        return None
    repair = repair._replace(relation=with_terms(claim.relation, repair.relation))
    return as_suspect(attempts, [Sign(0.6, "one small change makes it hold term by term", repair)])


def _without_shared_parts(claim: Claim) -> Diagnosis | None:
    rest = _alone(claim, cancelled(claim.relation))
    if rest.relation in (claim.relation, inside_operators(claim.relation)) or not is_testable(rest):
        return None
    return _tied_or_tested(claim, Attempts(Subject(rest)), "without what its sides share,")


def _tried_for(claim: Claim, identity: Relation) -> Attempts:
    """With the paper's definitions, but with no guess: the link to the earlier line is one already."""
    return Attempts(Subject(replace(_alone(claim, identity), known=(), rounding=None)), may_guess=False)


def _by_a_known_fact(claim: Claim) -> Diagnosis | None:
    """What is left without the sides' common parts may be an earlier line. Then that is applied, and not repeated."""
    rest = cancelled(inside_operators(cancelled(claim.relation)))
    if rest == claim.relation or claim.is_condition or not is_testable(_alone(claim, rest)):
        return None
    earlier = tuple(each._replace(is_derived=True) for each in claim.known if each.relation != claim.relation)
    attempts = Attempts(Subject(replace(_alone(claim, rest), known=earlier)), may_guess=False)
    if attempts.success is None or not attempts.success.interpretation.definitions:
        return None
    whole = Subject(claim).trial(attempts.success.interpretation)
    if rest.sign != "=" and whole.tally(claim.relation, 8, patience=1).failures:  # a common factor may be negative
        return None
    return _tied_or_tested(claim, attempts, "without what its sides share,")


def _as_rewriting(claim: Claim) -> Diagnosis | None:
    if claim.is_condition and not claim.is_implied:
        return None
    for identity, known in rewritings_of(claim):
        if found := _tested(_tried_for(claim, identity), f"as line {known.place.line} rewritten,"):
            return replace(found, uses_the_paper=True)
    return None


def _as_solution(claim: Claim) -> Diagnosis | None:
    solution, equations = claim.as_written or claim.relation, equations_solved_by(claim)
    for equation in equations:
        if found := _solving(claim, equation, solution):
            return found
    if not equations or claim.is_condition or solution.rhs.size < _SHORT_FORMULA:
        return None
    return _as_wrong_solution(claim, equations[0], solution)


def _solving(claim: Claim, equation: Known, solution: Relation) -> Diagnosis | None:
    """Any formula would solve an identity, so another one must not."""
    identity = with_solution(equation, solution)
    other = with_solution(equation, solution._replace(rhs=solution.rhs**2 + 1))
    if identity is None or other is None:
        return None
    found = _tested(_tried_for(claim, identity), f"as a solution of line {equation.place.line},")
    if found is None or _tried_for(claim, other).success:
        return None
    starts = filter(None, (with_solution(each, solution) for each in first_values_for(claim, equation)))
    tried = (_tried_for(claim, each) for each in starts)
    return None if any(each.has_failed and not each.success for each in tried) else replace(found, uses_the_paper=True)


def _as_wrong_solution(claim: Claim, equation: Known, solution: Relation) -> Diagnosis | None:
    if (identity := with_solution(equation, solution)) is None or (attempts := _tried_for(claim, identity)).success:
        return None
    for edit in islice(edits_of(solution.rhs, []), _MAX_EDITS):
        mended = solution._replace(rhs=edit.whole)
        copy = with_solution(equation, mended)
        is_promising = copy and attempts.step.plain.tally(copy, 3, patience=1).holds
        if is_promising and mended.rhs.symbols == solution.rhs.symbols and _solving(claim, equation, mended):
            reason = f"it does not solve line {equation.place.line}, and does after one small change"
            return as_suspect(attempts, [Sign(0.7, reason, by_edit(mended, edit), NOT_SHOWN_TO_HOLD)])
    return None


def _for_some_constant(claim: Claim) -> Diagnosis | None:
    """The C of … ≤ C n² is whatever it takes, if nothing before it has a C. So is the c of … = ln n + c."""
    lhs, sign, rhs = claim.relation
    earlier = [side for each in claim.known for side in (each.relation.lhs, each.relation.rhs)]
    earlier += [side for each in claim.definitions for side in (each.use, each.body)]
    fixed = symbols_in(lhs, *earlier, *([claim.before.lhs] if claim.before else []))
    candidates = terms_of(rhs) if sign == "=" else ordered(rhs.symbols)
    constants = [each for each in candidates if each.is_symbol and each not in fixed and CONSTANT.fullmatch(each.name)]
    if not constants or claim.is_condition or rhs in constants:
        return None
    order = node(opaque.ORDERS["O" if sign == "=" else "Theta"], ONE)
    step = Subject(_alone(claim, Relation(lhs, sign, substituted(rhs, dict.fromkeys(constants, order)))))
    attempts = Attempts(step, may_guess=False)
    growth = attempts.success.interpretation.growth if attempts.success else None
    if growth and growth.vanishes and name_of(growth.symbol) not in SMALL:
        return None
    return _tested(attempts, f"for some constant {' and '.join(each.name for each in constants)},")


def _from_both_sides(claim: Claim) -> Diagnosis | None:
    """An upper and a lower bound, from different lines, make a Θ."""
    lhs, sign, rhs = claim.relation
    if sign != "=" or rhs.head is not opaque.ORDERS["Theta"] or not opaque.has_opaque(lhs):
        return None
    upper, lower = (Relation(lhs, sign, node(opaque.ORDERS[name], *rhs.args)) for name in ("O", "Omega"))
    above = _tested(Attempts(Subject(_alone(claim, upper)), may_guess=False), "as an upper bound")
    below = above and _tested(Attempts(Subject(_alone(claim, lower)), may_guess=False), "as a lower bound")
    return replace(above, reason=f"{above.reason}; {below.reason}") if above and below else None
