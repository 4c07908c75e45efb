"""From the attempts at a step to its status, with the reason that an author reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.functions import INFINITY
from symeht.papers.steps.claim import Claim, Relation
from symeht.papers.steps.results import Status
from symeht.papers.steps.testing.attempts import Attempts
from symeht.papers.steps.testing.computing import TOO_LONG
from symeht.papers.steps.testing.ingredients import unknown_quantities
from symeht.papers.steps.testing.repairs import repair_of_inequality
from symeht.papers.steps.testing.signs import Sign
from symeht.papers.steps.testing.subject import Subject
from symeht.papers.steps.testing.witnesses import Witness, witness_of


@dataclass(frozen=True)
class Diagnosis:
    status: Status
    reason: str
    points: int = 0
    suspicion: float = 0.0
    failure: Witness | None = None
    repair: Relation | None = None
    change: str = ""  # the repair in the author's notation
    has_no_values: bool = False  # the step could be computed nowhere, or not in time
    is_guessed: bool = False  # it holds only under a guess that neither it nor the paper makes
    uses_the_paper: bool = False  # it holds with definitions or relations from other lines


MERE_PREMISE = Diagnosis(Status.PREMISE, "")
_HOLDS_ANYWAY = Diagnosis(Status.UNCHECKED, "it holds at the points tried, but so does each changed copy of it")
DEPENDS_ON_VALUES = Diagnosis(Status.UNCHECKED, "it holds only for some values, of which the text may say more")
_ONLY_FOR_NUMBERS = Diagnosis(Status.UNCHECKED, "it holds for numbers, but not for all vectors and matrices")
TOO_SLOW = Diagnosis(Status.UNCHECKED, TOO_LONG, has_no_values=True)


def is_testable(claim: Claim) -> bool:
    lhs, sign, rhs = claim.in_the_limit or claim.relation
    return (
        (sign not in ("~", "!=") or claim.is_rough_value)
        and (sign, rhs) != ("<", INFINITY)
        and not any(side.has(opaque.INDEFINITE_SOURCE) for side in (lhs, rhs))
    )


def as_premise(step: Subject) -> Diagnosis | None:
    """A relation between mere symbols, of which nothing cancels, may as well be a claim."""
    if step.left == step.right:
        return None
    if step.rest != step.relation:
        return Diagnosis(Status.PREMISE, f"it uses that {step.rest.text}")
    return MERE_PREMISE if any(map(unknown_quantities, step.sides)) else None


def as_holding(attempts: Attempts) -> Diagnosis:
    if attempts.is_only_for_numbers:
        return _ONLY_FOR_NUMBERS
    is_only_tied = attempts.step.relation.sign in ("<", ">") and attempts.tallies[-1].held == attempts.tallies[-1].tied
    if attempts.may_be_due_to_sizes or is_only_tied:
        return as_premise(attempts.step) or DEPENDS_ON_VALUES
    if not attempts.can_tell_changes():
        return _HOLDS_ANYWAY
    meaning = attempts.trials[-1].interpretation
    proviso = meaning.proviso
    reason = f"it holds at ordinary values{', ' if proviso else ''}{proviso}"
    plain = attempts.step.plain.interpretation
    is_guessed = (meaning.log_base, meaning.dimension) != (plain.log_base, plain.dimension)
    found = Diagnosis(Status.TESTED, reason, attempts.tallies[-1].held, uses_the_paper=bool(meaning.definitions))
    return replace(found, is_guessed=is_guessed or not attempts.step.is_main(attempts.trials[-1]))


def as_suspect(attempts: Attempts, signs: Sequence[Sign]) -> Diagnosis | None:
    """No sign counts without values at which the step fails."""
    if not signs:
        return None
    failure = next((sign.witness for sign in signs if sign.witness), None)
    if failure is None and (world := attempts.a_failure()):
        failure = witness_of(world)
    if failure is None:
        return None
    step, repair = attempts.step, next((sign.repair for sign in signs if sign.repair), None)
    is_mendable = not step.is_equation and not step.has_orders and not attempts.tallies[0].holds
    if repair is None and is_mendable and not (step.claim.objection and step.is_one_sided):  # its values say nothing
        repair = repair_of_inequality(step)
    return Diagnosis(
        Status.SUSPECT,
        "; ".join(sign.reason for sign in signs),
        suspicion=min(1.0, max(sign.weight for sign in signs) + 0.05 * (len(signs) - 1)),
        failure=failure,
        repair=repair.relation if repair else None,
        change=repair.change if repair else "",
    )
