"""An inequality that does not follow from the earlier lines, though one that is nearly the same follows exactly.

An earlier bound is tight in every other world. So "exactly" shows as a tie between the sides in those worlds.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from symeht.deadline import working_at_most
from symeht.expressions.conditions import REVERSED
from symeht.papers.steps.claim import NOWHERE, Known, Relation
from symeht.papers.steps.testing.edits import EditKind
from symeht.papers.steps.testing.repairs import Repair, brings_in_a_void_part, by_edit, with_sign
from symeht.papers.steps.testing.subject import Subject
from symeht.papers.steps.testing.trials import FailingWorld, Trial

_SECONDS = 1.0
_NEAR = 40  # lines
_MAX_TRIALS = 4
_WORLDS, _LEAST_TIES = 8, 3
_SMALL = (EditKind.SIGN, EditKind.NUMBER, EditKind.SHIFT, EditKind.FACTOR)


class OtherBound(NamedTuple):
    reason: str
    repair: Repair
    failure: FailingWorld


def other_bound(step: Subject) -> OtherBound | None:
    if step.is_equation or step.has_orders:
        return None
    with working_at_most(_SECONDS):
        for trial in islice((each for each in step.main if _may_be_meant(step, each)), _MAX_TRIALS):
            if found := _reversed(step, trial) or _changed(step, trial):
                return found
    return None


def _may_be_meant(step: Subject, trial: Trial) -> bool:
    """Whether the step looks like a use of these lines. Another bound on the same quantity may be for another case."""
    own, place = trial.interpretation, step.claim.place
    lines = {each.place for each in own.definitions} - {NOWHERE}
    if restated := _bounds_on_a_side(step, trial):
        return len(own.definitions) == 1 and any(each.is_derived for each in restated)
    are_near = all(each.file == place.file and abs(place.line - each.line) <= _NEAR for each in lines)
    return bool(lines) and are_near and own.is_for_repairs and not step.gap_in(trial)


def _bounds_on_a_side(step: Subject, trial: Trial) -> list[Known]:
    """The inequalities that the trial uses, and that have a whole side of the step. A rule may improve on one."""
    definitions = trial.interpretation.definitions
    lines = set() if any(each.rule for each in definitions) else {each.place for each in definitions}
    used = [each for each in step.claim.known if each.place in lines and each.relation.sign != "="]
    return [each for each in used if not {each.relation.lhs, each.relation.rhs}.isdisjoint(step.sides)]


def _reversed(step: Subject, trial: Trial) -> OtherBound | None:
    """The same bound from the other side is the second half of an equation."""
    turned = with_sign(step.relation, REVERSED[step.relation.sign])
    if _bounds_on_a_side(step, trial) or not _follows_exactly(turned.relation, trial):
        return None
    tally = trial.tally(step.relation, _WORLDS)
    if not tally.always_fails:
        return None
    return OtherBound(f"the reverse follows, {trial.interpretation.proviso}", turned, tally.failures[0])


def _changed(step: Subject, trial: Trial) -> OtherBound | None:
    tally = trial.tally(step.relation, _WORLDS)
    if len(tally.failures) < _LEAST_TIES:
        return None
    for repair in _exact_copies(step, trial):
        reason = f"a bound that is one small change away follows, {trial.interpretation.proviso}"
        return OtherBound(reason, repair, tally.failures[0])
    return None


def _exact_copies(step: Subject, trial: Trial) -> Iterator[Repair]:
    is_a_conclusion = bool(_bounds_on_a_side(step, trial))
    for copy, edit in step.edited_copies():
        is_small = edit.kind in _SMALL or is_a_conclusion
        if is_small and not brings_in_a_void_part(step.relation, copy) and _follows_exactly(copy, trial):
            yield by_edit(copy, edit)


def _follows_exactly(copy: Relation, trial: Trial) -> bool:
    if copy.lhs is copy.rhs or not trial.tally(copy, 1).tied:  # the first world rules out most
        return False
    tally = trial.tally(copy, _WORLDS, patience=1)
    return tally.holds and tally.tied >= _LEAST_TIES and not trial.is_trivial(copy)
