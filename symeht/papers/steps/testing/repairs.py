"""The one small change that makes a failing step hold."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from symeht.deadline import working_at_most
from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL, POW, factors_of, is_divisor, negated, terms_of
from symeht.expressions.conditions import IF, REVERSED, is_relation
from symeht.expressions.functions import BINOMIAL, CEIL, FLOOR, MAX, MIN
from symeht.expressions.ranges import is_range
from symeht.expressions.tree import ZERO, Expr, call, simplified, substituted, subtrees, symbols_in
from symeht.papers.proof_kernel.orders.members import orders_in
from symeht.papers.steps.claim import Relation
from symeht.papers.steps.testing.attempts import Attempts, holds_at_any_size, is_sharp, passing
from symeht.papers.steps.testing.edits import Edit, EditKind, families_of, letters_of
from symeht.papers.steps.testing.growth import ORDERS
from symeht.papers.steps.testing.ingredients import cancelled
from symeht.papers.steps.testing.letters import as_printed, base_letter, count_of, name_of
from symeht.papers.steps.testing.omissions import restored_copies
from symeht.papers.steps.testing.subject import Subject
from symeht.papers.steps.testing.trials import Trial
from symeht.typesetting.writer import to_latex

_SECONDS = 1.5
_SIGNS = {"<=": r"\le", ">=": r"\ge"}
_MAX_NEW = 3  # ingredients that only one side has; with more, no single change makes an identity
_MAX_TRIALS, _TRIALS_FOR_OMISSIONS = 6, 3
_LONG_PART = 12  # nodes
_OF_MOMENTS = (opaque.EXPECTATION, opaque.VARIANCE, opaque.COVARIANCE)
_DOTS = call("...", tex=r"\dots")
_ATOM, _SHORT_SIDE, _SMALL_STEP = 3, 14, 24  # nodes


class Repair(NamedTuple):
    relation: Relation
    change: str  # in the author's notation


def with_sign(relation: Relation, sign: str) -> Repair:
    return Repair(relation._replace(sign=sign), f"the relation should be `{_SIGNS.get(sign, sign)}`")


def by_edit(copy: Relation, edit: Edit) -> Repair:
    old, new = _without_long_parts(*_changed_term(edit.old, edit.new))
    return Repair(copy, f"`{to_latex(old)}` should be `{to_latex(new)}`")


def _changed_term(old: Expr, new: Expr) -> tuple[Expr, Expr]:
    """Of a sum in which it is long, and would be shown as dots."""
    is_same_sum = old.head is new.head is ADD and len(old.args) == len(new.args)
    changed = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] is not pair[1]] if is_same_sum else []
    return changed[0] if len(changed) == 1 and min(each.size for each in changed[0]) > _LONG_PART else (old, new)


def _without_long_parts(old: Expr, new: Expr) -> tuple[Expr, Expr]:
    """Dots stand for those that the change leaves as they are, so that the change can be seen."""
    kept = {
        part for part in set(subtrees(old)) & set(subtrees(new)) if part.size > _LONG_PART or part.head is opaque.SOURCE
    }

    def shortened(expr: Expr) -> Expr:
        is_elided = expr in kept and expr not in (old, new) and not expr.head.is_condition
        return _DOTS if is_elided else expr.with_args(map(shortened, expr.args))

    return shortened(old), shortened(new)


def repair_of_equation(attempts: Attempts) -> Repair | None:
    step = attempts.step
    if step.has_orders:
        return _repair_beside_orders(step) or repair_in_the_limit(step, attempts.trials)
    # Between E[X] and a formula stands a fact about the law of X, and a change can only fit by hiding X.
    needs_a_law = step.left.isdisjoint(step.random) != step.right.isdisjoint(step.random)
    plainest, _ = attempts.plainest
    gaps = {
        trial: step.gap_in(trial)
        for trial in attempts.trials
        if (trial.interpretation.is_for_repairs or trial is plainest)
        and (trial.interpretation.definitions or not needs_a_law)
    }
    trials = [
        trial
        for trial, gap in gaps.items()
        if gap <= _MAX_NEW
        and not _has_impossible_event(step, trial)
        and not _gives_another_value(step, trial)  # A + B = 3 is no slip for the A + B = 4 of an earlier example
    ]
    if not trials:
        return None
    trials.sort(key=lambda each: (each is not step.plain, gaps[each]))
    with working_at_most(_SECONDS):
        by_one_change = _first_repair(step, step.edited_copies(), trials[:_MAX_TRIALS])
        if by_one_change or step.relation.both_sides.has(FLOOR, CEIL):  # at small values a floor is often 0 or 1
            return by_one_change
        as_read = [trial for trial in trials if not trial.interpretation.factors][:_TRIALS_FOR_OMISSIONS]
        return _first_repair(step, restored_copies(step.claim), as_read)
    return None


def _first_repair(step: Subject, candidates: Iterable[tuple[Relation, Edit]], trials: Sequence[Trial]) -> Repair | None:
    for trial, (copy, edit) in product(trials, candidates):
        is_repair = _really_holds(step, copy, trial) and not _may_be_a_fact(step, copy, edit)
        if is_repair and not _fits_by_chance(step, copy, edit, trial):
            return by_edit(copy, edit)
    return None


def _fits_by_chance(step: Subject, copy: Relation, edit: Edit, trial: Trial) -> bool:
    """Between different unknown quantities stands a fact. A change may fit by making them constant, or by a count."""
    if step.left_unknowns == step.right_unknowns:
        return False
    if edit.kind is EditKind.LETTER:  # a density may lack a condition of which it is independent
        return misplaces_chance(step, copy) or (edit.is_in_index and bool(trial.interpretation.densities))
    if edit.kind is EditKind.FACTOR and edit.removed is ZERO and not (step.claim.before or step.claim.after):
        return True  # an earlier line may have another value for the same names
    is_rescaling = edit.kind in (EditKind.OPERATION, EditKind.FACTOR) or edit.old.is_rational
    is_of_a_side = edit.removed in (ZERO, *step.sides) and edit.removed.head is not ADD
    return is_rescaling and (step.is_one_sided or is_of_a_side) and not trial.interpretation.definitions


def misplaces_chance(step: Subject, copy: Relation) -> bool:
    """As X for an x of E[e^X] = ∫ e^x p(x) dx does."""
    return _misplaced(copy, step.roles.random) > _misplaced(step.relation, step.roles.random)


def _misplaced(relation: Relation, random: set[str]) -> int:
    """How many random variables stand outside E and Pr, and how many of those operators have none."""
    parts = [part for side in (relation.lhs, relation.rhs) for part in subtrees(side, is_leaf=_is_of_chance)]
    outside = sum(name_of(part) in random for part in parts)
    return outside + sum(random.isdisjoint(map(name_of, subtrees(part))) for part in parts if _is_of_chance(part))


def _is_of_chance(part: Expr) -> bool:
    return part.head in opaque.OF_RANDOM_VARIABLES


def _repair_beside_orders(step: Subject) -> Repair | None:
    """Of an equation that has the same order terms on both sides, and that one change makes exact."""
    if step.rest.lhs.has(*ORDERS) or step.rest.rhs.has(*ORDERS):
        return None
    exact = Subject(replace(step.claim, relation=step.rest))
    with working_at_most(_SECONDS):
        for copy, edit in step.edited_copies():
            rest = cancelled(copy)
            is_exact = not rest.lhs.has(*ORDERS) and not rest.rhs.has(*ORDERS)
            if is_exact and _really_holds(exact, rest, exact.plain) and not _may_be_a_fact(step, copy, edit):
                return by_edit(copy, edit)
    return None


def repair_in_the_limit(step: Subject, trials: Sequence[Trial]) -> Repair | None:
    """Outside the order terms of an equation such as A = (1 + o(1)) B, which holds as rarely by chance as A = B."""
    if not _has_main_part(step.relation.rhs) or len(step.left ^ step.right) > _MAX_NEW or step.is_one_sided:
        return None
    with working_at_most(_SECONDS):
        own = _order_terms(step.relation)
        copies = [(copy, edit) for copy, edit in step.edited_copies() if _order_terms(copy) == own]
        for trial in (each for each in trials if step.is_main(each)):
            if not trial.tally(step.relation, 3).always_fails:
                continue
            for copy, edit in copies:
                if is_sharp(trial, copy) and not _may_be_a_fact(step, copy, edit) and not _loses_a_name(step, copy):
                    return by_edit(copy, edit)
    return None


def _loses_a_name(step: Subject, copy: Relation) -> bool:
    """As n^g(β) does when it becomes n. Any bounded unknown is then of the right order."""
    return not step.ingredients(step.relation.both_sides) <= step.ingredients(copy.both_sides)


def _has_main_part(side: Expr) -> bool:
    """A term that is exact, or is so but for a factor such as 1 + o(1)."""
    sums = [part for part in subtrees(side, is_leaf=lambda part: part.head in ORDERS) if part.head is ADD]
    return any(total.has(*ORDERS) and not all(term.has(*ORDERS) for term in total.args) for total in sums)


def _order_terms(relation: Relation) -> set[Expr]:
    return {*orders_in(relation.lhs), *orders_in(relation.rhs)}


def repair_without_guesses(step: Subject) -> Repair | None:
    """Of an equation, by a sign, a number or an index."""
    with working_at_most(_SECONDS / 2):
        for copy, edit in step.edited_copies():
            is_small = edit.kind <= EditKind.SHIFT
            if is_small and _really_holds(step, copy, step.plain) and not _may_be_a_fact(step, copy, edit):
                return by_edit(copy, edit) if holds_at_any_size(step, copy) else None
    return None


def repair_of_spelling(step: Subject) -> Repair | None:
    r"""By one spelling throughout, where the step has l beside \ell, or e_o beside e_0."""
    lhs, sign, rhs = step.relation
    letters = sorted(letters_of(lhs, rhs), key=lambda each: count_of(each, step.relation.both_sides))
    for rare, usual in combinations(letters, 2):
        if as_printed(rare.name) == as_printed(usual.name):
            copy = Relation(substituted(lhs, {rare: usual}), sign, substituted(rhs, {rare: usual}))
            if passing(step, copy):
                return Repair(copy, f"`{to_latex(rare)}` should be `{to_latex(usual)}`")
    return None


def repair_of_undefined(step: Subject) -> Repair | None:
    """By a limit of a sum or a product, or by a binomial coefficient that is upside down."""
    with working_at_most(_SECONDS):
        for copy, edit in step.edited_copies():
            is_of_a_limit = is_range(edit.old) and edit.old.args[2:] != edit.new.args[2:]
            turns_a_binomial = edit.kind is EditKind.BRACKET and edit.removed.head is BINOMIAL
            if not (is_of_a_limit and edit.kind <= EditKind.SHIFT) and not turns_a_binomial:
                continue
            holds = copy.lhs is not copy.rhs and step.plain.tally(copy, step.world_count, patience=1).holds
            if holds and not step.plain.is_trivial(copy):
                return by_edit(copy, edit)
    return None


def repair_of_inequality(step: Subject) -> Repair | None:
    """Many changes make an inequality true. One that makes it an equation, or turning it round, is likelier."""
    trial, turned = step.plain, with_sign(step.relation, REVERSED[step.relation.sign])
    with working_at_most(_SECONDS):
        candidates = [(copy, edit) for copy, edit in step.edited_copies() if copy.lhs is not copy.rhs]
        for copy, edit in candidates:
            if edit.kind <= EditKind.SHIFT and trial.tally(copy._replace(sign="="), 4, patience=1).holds:
                return by_edit(copy, edit)
        if trial.tally(turned.relation, step.world_count, patience=1).holds:
            return turned
        for copy, edit in candidates:
            negates_a_side = edit.kind is EditKind.SIGN and edit.old in step.sides  # that mends nearly every one
            if not negates_a_side and trial.tally(copy, step.world_count, patience=1).holds:
                return by_edit(copy, edit)
    return None


def _has_impossible_event(step: Subject, trial: Trial) -> bool:
    """Such as X < 0, where the values that are drawn are positive. A change may then fit by leaving it out."""
    terms = [term for side in step.sides for term in terms_of(side) if term.head is opaque.PROBABILITY]
    return any(trial.tally(Relation(term, "=", ZERO), 6, patience=1).holds for term in terms)


def _gives_another_value(step: Subject, trial: Trial) -> bool:
    """Whether it sets something to a number or a table, and an earlier equation has just the same left side."""
    lines = {each.place for each in trial.interpretation.definitions}
    earlier = [each.relation.lhs for each in step.claim.known if each.place in lines]
    if not step.claim.before:  # else a chain may have worked out a name's value
        earlier += [each.use for each in trial.interpretation.definitions if not each.body.symbols]
    lhs, _, rhs = step.relation
    if rhs.head is IF:
        return any(each.use is lhs and each.body.head is IF for each in trial.interpretation.definitions)
    is_number = rhs.is_rational or (not rhs.symbols and not opaque.has_opaque(rhs) and not step.claim.before)
    return is_number and lhs in earlier


def _really_holds(step: Subject, copy: Relation, trial: Trial) -> bool:
    if copy.lhs is copy.rhs or not trial.tally(copy, 3, patience=1).holds:
        return False
    if brings_in_a_void_part(step.relation, copy):
        return False
    if not trial.mends(step.relation, copy) or trial.is_trivial(copy):
        return False
    if any(side.has(FLOOR, CEIL, MAX, MIN) for side in step.sides):  # between 0 and 1 many floors are equal
        return step.never_fails(copy, [replace(trial.interpretation, magnitudes="reals above 1")])
    return True


def brings_in_a_void_part(written: Relation, copy: Relation) -> bool:
    return _has_void_part(copy) and not _has_void_part(written)


def _has_void_part(relation: Relation) -> bool:
    return any(_is_void(part) for side in (relation.lhs, relation.rhs) for part in subtrees(side))


def _is_void(part: Expr) -> bool:
    """Nobody means to write a − a, a/a, a = a or A without A."""
    if part.head is ADD:
        return len(part.args) == 2 and part.args[1] is negated(part.args[0])
    if part.head is MUL:
        divisors = [each.args[0] for each in part.args if is_divisor(each)]
        below = {factor for divisor in divisors for factor in (divisor, *factors_of(divisor))}
        return any(factor in below for factor in part.args if factor.args or factor.is_symbol)
    return (part.head is opaque.SET_DIFFERENCE or is_relation(part)) and part.args[0] is part.args[1]


def _is_a_symmetry(step: Subject) -> bool:
    """As f(−x) = f(x), Cov[X, Y] = Cov[X, Z] and Pr[A | B] = Pr[A | C] are, if they stand by themselves."""
    lhs, rhs = step.sides
    if step.claim.before or step.claim.after or lhs.head is not rhs.head:
        return False
    if lhs.head is opaque.PROBABILITY:
        left, right = lhs.args[1], rhs.args[1]
        return left.head is right.head is opaque.GIVEN and left.args[0] is right.args[0]
    is_of_one_kind = lhs.head in _OF_MOMENTS or (bool(name_of(lhs)) and name_of(lhs) == name_of(rhs))
    return is_of_one_kind and max(lhs.size, rhs.size) < _SHORT_SIDE


def _may_be_a_value(step: Subject, edit: Edit) -> bool:
    """As deg(v) = 2 is, if it stands by itself. Some earlier example will have had a 1 there."""
    is_alone = not (step.claim.before or step.claim.after)
    return is_alone and step.is_one_sided and edit.old in step.sides and edit.old.is_rational


def _may_be_a_start(step: Subject) -> bool:
    """As v⁰ = v is, for a sequence with upper indices."""
    lhs, rhs = step.sides
    return lhs.head is POW and lhs.args == (rhs, ZERO) and not (step.claim.before or step.claim.after)


def _may_be_a_fact(step: Subject, copy: Relation, edit: Edit) -> bool:
    """A fact such as f(t + 1) = f(t), or a = b, is also one change away from an identity."""
    if edit.kind is EditKind.OPERATION and any(side.has(opaque.TRANSPOSE) for side in step.sides):
        return True  # that a matrix is orthogonal
    if step.claim.is_restatement and not is_identity(copy) and min(side.size for side in step.sides) < _SHORT_SIDE:
        return True  # that the name has a new formula
    if _is_a_symmetry(step) or _may_be_a_value(step, edit) or _may_be_a_start(step):
        return True
    if not edit.is_in_index and edit.kind is not EditKind.LETTER:
        return False
    if any(side.size <= _ATOM for side in step.sides):
        return True
    if edit.kind is EditKind.LETTER and edit.added.is_symbol and edit.added not in symbols_in(*step.sides):
        return False  # it is the index of a sum, which no fact can be about
    if step.detours():
        return False
    if edit.kind is EditKind.LETTER and not edit.removed.is_symbol:  # that a_i = b_i, unless that side has both
        return edit.added.args[0] not in families_of(_edited_side(step.relation, copy))
    if edit.kind is EditKind.LETTER and _is_substitution(step.relation, copy, edit):
        return is_identity(copy) or base_letter(edit.removed).lower() == base_letter(edit.added).lower()
    return is_identity(copy) and step.rest.lhs.size + step.rest.rhs.size < _SMALL_STEP


def _edited_side(relation: Relation, copy: Relation) -> Expr:
    """As it was before the edit."""
    return relation.lhs if copy.rhs is relation.rhs else relation.rhs


def is_identity(equation: Relation) -> bool:
    with suppress(ArithmeticError, TypeError):
        return simplified(equation.lhs) - simplified(equation.rhs) is ZERO
    return False


def _is_substitution(relation: Relation, copy: Relation, edit: Edit) -> bool:
    """Who puts b for a does it throughout. A stray letter has its twin on its own side, or stands elsewhere too."""
    edited = _edited_side(relation, copy)
    is_gone = edit.removed in edited.symbols - copy.lhs.symbols - copy.rhs.symbols
    return is_gone and edit.added not in edited.symbols
