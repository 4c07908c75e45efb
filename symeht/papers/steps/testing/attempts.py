"""Trying a step under one interpretation after another, and whether it means anything that it then holds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from symeht.expressions.conditions import REVERSED
from symeht.expressions.tree import ONE, TWO, Expr, subtrees
from symeht.expressions.uninterpreted import FAMILY, PROBABILITY
from symeht.papers.steps.claim import Relation
from symeht.papers.steps.testing.computing import TOO_LONG
from symeht.papers.steps.testing.growth import ORDERS, Growth
from symeht.papers.steps.testing.guesses import (
    narrower_interpretations,
    other_interpretations,
    with_weights_as_a_law,
)
from symeht.papers.steps.testing.interpretations import NEGATIVE_SUPPORT, USUAL_SUPPORT, Interpretation, Magnitudes
from symeht.papers.steps.testing.large_enough import with_constants_beside_n
from symeht.papers.steps.testing.lemmas import SLACK
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.roles import OF_CHANCE
from symeht.papers.steps.testing.subject import Subject
from symeht.papers.steps.testing.trials import NO_POINT, FailingWorld, Trial, TrialTally

_MAX_COPIES = 12
_MAX_WORK = 100_000  # parts computed, after which no further meaning is tried
_VOID = (TrialTally(0, 0, [], NO_POINT), TrialTally(0, 0, [], TOO_LONG))
_TRIVIAL = "its events are certain or impossible at the points tried"
_OUTLIER = 40  # as the largest value of the random variables
_ANY_SIZE: tuple[Magnitudes, ...] = ("reals above 1", "tiny reals", "counts in any order")


class Attempts:
    """They end with the first trial in which the step holds, which is then `success`."""

    def __init__(self, step: Subject, may_guess: bool = True) -> None:
        self.step, self.trials, self.tallies = step, list[Trial](), list[TrialTally]()
        self.success: Trial | None = None
        self.is_cut_short = False
        for trial in self._all_trials() if may_guess else step.main:
            work = sum(each.work for each in self.trials)
            if work > _MAX_WORK:
                self.is_cut_short = True
                break
            if self._is_void(trial) or (trial.interpretation.is_remote and work > _MAX_WORK / 4):
                continue
            tally = trial.tally(step.relation, step.world_count, self._patience_in(trial))
            if tally.holds and _is_trivial_for_chance(step, trial):
                tally = TrialTally(0, 0, [], _TRIVIAL)
            self.trials.append(trial)
            self.tallies.append(tally)
            if tally.holds and not self._is_degenerate(trial, tally):
                self.success = trial
                break
        self.may_be_due_to_sizes = self.success is not None and not self._holds_at_any_size()

    def _patience_in(self, trial: Trial) -> int | None:
        """One failure settles a trial. How often it fails only matters where that can be a sign of a slip."""
        step = self.step
        if not step.is_nested and any(tally.held + len(tally.failures) >= 3 for tally in self.tallies):
            return 1
        return None if step.is_main(trial) and not step.is_equation else 3

    def _is_void(self, trial: Trial) -> bool:
        """Definitions that contradict the conditions, or take too long, do so under every other guess too."""
        own = trial.interpretation
        void = (each.interpretation for each, tally in self._tried if tally in _VOID)
        return (
            bool(own.definitions)
            and not self.step.is_main(trial)
            and any((each.conditions, each.definitions) == (own.conditions, own.definitions) for each in void)
        )

    @property
    def _tried(self) -> list[tuple[Trial, TrialTally]]:
        return list(zip(self.trials, self.tallies, strict=True))

    def _holds_at_any_size(self) -> bool:
        """An inequality between different things may hold only because of the sizes that were guessed for them.

        Then what the paper has said may still explain it, and that trial becomes `success`.
        """
        step = self.step
        is_mixed = step.left != step.right or step.left_unknowns != step.right_unknowns
        if not is_mixed or (step.is_equation and not step.has_orders) or _is_robust(step, self.trials[-1]):
            return True
        has_failure = step.has_orders or step.is_one_sided or self.a_failure() is not None
        plain = step.plain.interpretation
        narrower = chain(narrower_interpretations(step.claim, plain), with_weights_as_a_law(plain, step.roles))
        for trial in chain(step.main[len(self.trials) :], () if step.has_orders else map(step.trial, narrower)):
            own = trial.interpretation
            if not has_failure and not _shows_that_it_matters(step, trial):
                continue
            tally = trial.tally(step.relation, step.world_count, patience=1)
            is_helped = own.definitions or own.conditions != plain.conditions or own.weights_add_to_one
            sizes = () if step.has_orders else _ANY_SIZE
            if is_helped and tally.holds and _is_robust(step, trial) and _holds_with(step, trial, sizes):
                return self._succeeds_in(trial, tally)
        for trial in map(step.trial, with_constants_beside_n(plain, step.relation) if step.is_nested else ()):
            tally = trial.tally(step.relation, step.world_count, patience=1)
            if tally.holds and _leaves_little_room(step, trial) and _holds_with(step, trial, ("reals above 1",)):
                return self._succeeds_in(trial, tally)
        return False

    def _succeeds_in(self, trial: Trial, tally: TrialTally) -> bool:
        self.trials.append(trial)
        self.tallies.append(tally)
        self.success = trial
        return True

    def _is_degenerate(self, trial: Trial, tally: TrialTally) -> bool:
        """A bound that a definition makes exact is meant. One that special values make exact is not."""
        step = self.step
        if not any(each.failures for each in self.tallies):
            return self._may_vary_otherwise(trial) and not self.can_tell_changes()
        if trial.interpretation.support == NEGATIVE_SUPPORT:  # it only serves to give a step values
            return True
        if not self.can_tell_changes():  # as when p = Pr[X = -1] comes out as 0
            return True
        if step.is_main(trial) and trial.interpretation.definitions:
            return False
        return tally.held == tally.tied

    def _may_vary_otherwise(self, trial: Trial) -> bool:
        """Whether another symbol is yet to be tried as the one that grows."""
        step, own = self.step, trial.interpretation.growth
        later = step.main[step.main.index(trial) + 1 :] if own and step.is_main(trial) else []
        return any(each.interpretation.growth != own for each in later)

    def _all_trials(self) -> Iterator[Trial]:
        step = self.step
        yield step.plain
        yield from step.main[1:]
        main = [trial.interpretation for trial in step.main]
        yield from map(step.trial, other_interpretations(step.claim, main, step.roles))

    @property
    def plainest(self) -> tuple[Trial, TrialTally]:
        """The first in which the step has values at all. That of √(ln a) needs an a above 1."""
        pairs = self._tried
        return next((pair for pair in pairs if pair[1].held + len(pair[1].failures) >= 3), pairs[0])

    @property
    def has_failed(self) -> bool:
        """Under an ordinary interpretation, and not only under a far-fetched one."""
        main = [tally for trial, tally in self._tried if self.step.is_main(trial)]
        if self.tallies[0].obstacle == _TRIVIAL:  # it held there, and a definition of another case may undo that
            main = []
        return any(tally.failures for tally in (*main, self.plainest[1]))

    @property
    def is_only_for_numbers(self) -> bool:
        is_narrower = self.trials[-1].interpretation.dimension < self.trials[0].interpretation.dimension
        return is_narrower and bool(self.tallies[0].failures)

    def a_failure(self) -> FailingWorld | None:
        step, plain = self.step, self.trials[0].interpretation
        sizes: tuple[Magnitudes, ...] = (*_ANY_SIZE, "large sizes") if step.claim.objection else _ANY_SIZE
        others = (step.trial(replace(plain, magnitudes=each)).tally(step.relation, 8, patience=1) for each in sizes)
        tallies = self.tallies if any(tally.failures for tally in self.tallies) else others
        return next((failure for tally in tallies for failure in tally.failures), None)

    def can_tell_changes(self) -> bool:
        """Whether some changed copy of the step fails where the step holds."""
        copies = islice(_changed_copies(self.step, self.trials[-1].interpretation.growth), _MAX_COPIES)
        return any(self.trials[-1].tally(copy, 4, patience=1).failures for copy in copies)


def passing(step: Subject, variant: Relation) -> Attempts | None:
    """Those of a variant of the step, if they would make it `tested`."""
    attempts = Attempts(Subject(replace(step.claim, relation=variant)))
    if attempts.success is None or attempts.is_only_for_numbers or attempts.may_be_due_to_sizes:
        return None
    return attempts if variant.lhs is not variant.rhs and attempts.can_tell_changes() else None


def holds_at_any_size(step: Subject, variant: Relation) -> bool:
    """With no guess and no help from the paper."""
    others = (replace(step.plain.interpretation, magnitudes=each) for each in _ANY_SIZE)
    return step.plain.tally(variant, step.world_count, patience=1).holds and step.never_fails(variant, others)


def is_sharp(trial: Trial, equation: Relation) -> bool:
    """Whether it holds, and its order terms are too small to hide a factor 2."""
    lhs, sign, rhs = equation
    if lhs is rhs or not trial.tally(equation, 3, patience=1).holds:
        return False
    return all(trial.tally(Relation(lhs * factor, sign, rhs), 3).always_fails for factor in (TWO, ONE / 2))


def _is_trivial_for_chance(step: Subject, trial: Trial) -> bool:
    is_about_chance = step.is_equation and all(side.has(*OF_CHANCE) for side in step.sides)
    is_tail_bound = not step.is_equation and step.relation.lhs.head is PROBABILITY
    is_helped = bool(trial.interpretation.definitions) and step.is_one_sided
    return (is_about_chance or (is_tail_bound and is_helped)) and trial.is_trivial(step.relation)


def _shows_that_it_matters(step: Subject, trial: Trial) -> bool:
    """Of definitions for a step that holds without them too: they explain each letter, and leave little room."""
    is_explained = bool(trial.interpretation.definitions) and not step.gap_in(trial)
    return is_explained and _leaves_little_room(step, trial)


def _leaves_little_room(step: Subject, trial: Trial) -> bool:
    """Whether a factor 2 would break the inequality somewhere."""
    lhs, sign, rhs = step.relation
    tighter = Relation(2 * lhs, sign, rhs) if sign[0] == "<" else Relation(lhs, sign, 2 * rhs)
    return bool(trial.tally(tighter, 8, patience=1).failures)


def _holds_with(step: Subject, trial: Trial, sizes: Sequence[Magnitudes]) -> bool:
    return step.never_fails(step.relation, (replace(trial.interpretation, magnitudes=each) for each in sizes))


def _is_robust(step: Subject, trial: Trial) -> bool:
    own = trial.interpretation
    if step.has_orders:
        is_self_contained = not step.has_own_unknown_on_the_left(step.rest) and not _is_steady(step.rest.lhs, trial)
        is_explained = is_self_contained or (bool(own.definitions) and step.has_formula_on_the_left_in(trial))
        return is_explained and _holds_with(step, trial, ("usual", "large sizes"))
    if _needs_tight_bounds(step, own):
        return False
    if step.is_one_sided and own.weights_add_to_one and _has_only_weights(step):
        return _holds_with(step, trial, ("counts in any order",))
    if step.is_one_sided and not _defines_an_unknown(step, own):
        is_universal = _has_only_real_members(step) and step.is_nested and trial is step.plain
        return is_universal and _holds_with(step, trial, (*_ANY_SIZE, "huge reals"))
    if step.has_unread_quantity_in(trial):
        return False
    if not step.is_nested and not own.definitions and step.has_unrelated_sides_in(trial):
        return False  # as R(T) <= sqrt(n) has, which holds only because unknown functions are drawn small
    is_for_any_law = bool(step.roles.random) and len(own.support) == len(USUAL_SUPPORT)
    if is_for_any_law and not step.never_fails(step.relation, [replace(own, support=(*own.support[:2], _OUTLIER))]):
        return False
    is_long = min(step.rest.lhs.size, step.rest.rhs.size) > 4
    is_explained = not own.definitions or step.gap_in(trial) <= 1
    if step.left == step.right or (step.is_nested and is_long and is_explained and step.is_main(trial)):
        return True
    is_guessed = not step.is_main(trial) and own.conditions == step.plain.interpretation.conditions
    return (step.is_nested or not is_guessed) and _holds_with(step, trial, ("usual", *_ANY_SIZE))


def _needs_tight_bounds(step: Subject, own: Interpretation) -> bool:
    """Then one points the wrong way, as E[T] ≥ n does for E[T] ≤ n²."""
    if not any(SLACK in each.body.symbols for each in own.definitions):
        return False
    return step.trial(replace(own, bounds_are_loose=True)).tally(step.relation, 4).always_fails


def _is_steady(side: Expr, trial: Trial) -> bool:
    """As the R of R = O(n) is, which holds still only because nothing was said of it."""
    growth = trial.interpretation.growth
    if growth is None or not side.symbols or side.has(*ORDERS):
        return False
    return side.symbols.isdisjoint((growth.symbol, *growth.tracked))


def _has_only_weights(step: Subject) -> bool:
    """As its unknown quantities, and the other side has no letter of its own."""
    letters = {name_of(each) for each in step.left_unknowns | step.right_unknowns}
    return step.is_nested and letters <= step.roles.weights.keys()


def _has_only_real_members(step: Subject) -> bool:
    """As its unknown quantities. Those can be tried at any size, as the p_i of a sum over p_i (1 - p_i) can."""
    unknowns = [each for each in step.left_unknowns | step.right_unknowns if each.args]
    is_summed = all(each.symbols - step.relation.lhs.symbols - step.relation.rhs.symbols for each in unknowns)
    return is_summed and all(
        each.head is FAMILY and not step.roles.is_whole(name_of(each), by_convention=True) for each in unknowns
    )


def _defines_an_unknown(step: Subject, interpretation: Interpretation) -> bool:
    """Whether a definition or a bound is about a quantity that only one side has, or ties a letter to one."""
    unknowns = step.left_unknowns ^ step.right_unknowns
    names = ({name_of(each) for each in unknowns} | step.roles.random) - {""}
    parts = [part for each in interpretation.definitions for part in (*subtrees(each.use), *subtrees(each.body))]
    bounds = interpretation.conditions[len(step.plain.interpretation.conditions) :]
    parts += [part for each in bounds for part in subtrees(each) if part in unknowns]
    return any(part in unknowns or name_of(part) in names for part in parts)


def _changed_copies(step: Subject, growth: Growth | None) -> Iterator[Relation]:
    lhs, sign, rhs = step.relation
    if not step.is_equation:
        yield Relation(lhs, REVERSED[sign], rhs)
    if growth:
        yield from (Relation(lhs * factor, sign, rhs) for factor in (growth.symbol**2, 1 / growth.symbol**2))
    yield Relation(lhs * 2, sign, rhs)
    yield from (copy for copy, _ in step.edited_copies())
