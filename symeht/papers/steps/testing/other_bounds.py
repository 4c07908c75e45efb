"""An inequality that does not follow from the earlier lines, though one that is nearly the same follows exactly.

An earlier bound is tight in every other world. So "exactly" shows as a tie between the sides in those worlds.
"""

from dataclasses import replace
from typing import NamedTuple

from symeht.deadline import working_at_most
from symeht.expressions.conditions import REVERSED
from symeht.expressions.tree import subtrees
from symeht.expressions.uninterpreted import has_opaque
from symeht.papers.steps.claim import NOWHERE, Place, Relation, cited
from symeht.papers.steps.testing.edits import EditKind
from symeht.papers.steps.testing.interpretations import Magnitudes
from symeht.papers.steps.testing.repairs import Repair, brings_in_a_void_part, by_edit, with_sign
from symeht.papers.steps.testing.subject import Subject
from symeht.papers.steps.testing.trials import FailingWorld, Trial

_SECONDS = 1.0
_NEAR = 40  # lines
_MAX_TRIALS = 4
_WORLDS, _LEAST_TIES = 8, 3
_LARGER: tuple[Magnitudes, ...] = ("reals above 1", "counts in any order")
_SMALL = (EditKind.SIGN, EditKind.NUMBER, EditKind.SHIFT, EditKind.FACTOR)


class OtherBound(NamedTuple):
    reason: str
    repair: Repair
    failure: FailingWorld


def other_bound(step: Subject) -> OtherBound | None:
    if step.has_orders:
        return None
    with working_at_most(_SECONDS):
        if (found := _other_conclusion(step)) or step.is_equation:
            return found
        for trial in sorted((each for each in step.main if _may_be_meant(step, each)), key=step.gap_in)[:_MAX_TRIALS]:
            if found := _reversed(step, trial) or _changed(step, trial):
                return found
    return None


def _other_conclusion(step: Subject) -> OtherBound | None:
    """A chain from the same left side ends in nearly this bound, and does not give it."""
    for known in (each for each in step.claim.known if each.is_derived and each.relation[:2] == step.relation[:2]):
        edit = next((edit for copy, edit in step.edited_copies() if copy == known.relation), None)
        trials = (each for each in step.main if edit and _lines_used_in(each) == {known.place})
        failure = next((world for each in trials for world in each.tally(step.relation, 4).failures), None)
        if edit and failure:
            reason = f"the chain that ends at {cited([known.place], step.claim.place)} arrives at something else"
            return OtherBound(reason, by_edit(known.relation, edit), failure)
    return None


def _lines_used_in(trial: Trial) -> set[Place]:
    return {each.place for each in trial.interpretation.definitions} - {NOWHERE}


def _may_be_meant(step: Subject, trial: Trial) -> bool:
    """Whether the step looks like a use of these lines, which are near and are about its unknown quantities."""
    lines, place = _lines_used_in(trial), step.claim.place
    are_near = bool(lines) and all(each.is_near(place, _NEAR) for each in lines)
    own = trial.interpretation
    explained = {part for each in own.definitions for formula in (each.use, each.body) for part in subtrees(formula)}
    is_explained = all(each in explained or each.head.binds for each in step.left_unknowns ^ step.right_unknowns)
    return are_near and is_explained and own.is_for_repairs and not _may_be_another_case(step, trial)


def _may_be_another_case(step: Subject, trial: Trial) -> bool:
    """As a second bound on the same quantity may be, unless a rule leads from the first to it."""
    if any(each.rule for each in trial.interpretation.definitions):
        return False
    lines = _lines_used_in(trial)
    used = [each.relation for each in step.claim.known if each.place in lines and each.relation.sign != "="]
    return any(
        lhs in step.sides or (rhs in step.sides and has_opaque(rhs)) or rhs is step.sides[0] for lhs, _, rhs in used
    )


def _reversed(step: Subject, trial: Trial) -> OtherBound | None:
    turned = with_sign(step.relation, REVERSED[step.relation.sign])
    if not _follows_exactly(turned.relation, trial) or not (tally := trial.tally(step.relation, _WORLDS)).always_fails:
        return None
    if not step.never_fails(turned.relation, (replace(trial.interpretation, magnitudes=each) for each in _LARGER)):
        return None
    return OtherBound(f"the reverse follows, {trial.interpretation.proviso}", turned, tally.failures[0])


def _changed(step: Subject, trial: Trial) -> OtherBound | None:
    """Not in a bound on a mere letter, which is often chosen with room to spare."""
    failures = trial.tally(step.relation, _WORLDS).failures
    if len(failures) < _LEAST_TIES or any(side.is_symbol for side in step.sides):
        return None
    for copy, edit in step.edited_copies():
        is_in_the_bound = edit.kind in _SMALL and not edit.is_in_index and not has_opaque(edit.old)
        if is_in_the_bound and not brings_in_a_void_part(step.relation, copy) and _follows_exactly(copy, trial):
            reason = f"a bound that is one small change away follows, {trial.interpretation.proviso}"
            return OtherBound(reason, by_edit(copy, edit), failures[0])
    return None


def _follows_exactly(copy: Relation, trial: Trial) -> bool:
    if copy.lhs is copy.rhs or not trial.tally(copy, 1).tied:  # the first world rules out most
        return False
    tally = trial.tally(copy, _WORLDS, patience=1)
    return tally.holds and tally.tied >= _LEAST_TIES and not trial.is_trivial(copy)
