"""What tells a slip from the use of a fact."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, negated
from symeht.expressions.conditions import REVERSED
from symeht.expressions.functions import CEIL, FLOOR
from symeht.expressions.tree import CALL, ZERO, Expr, ordered, subtrees, symbol
from symeht.expressions.uninterpreted import FAMILY, PROBABILITY
from symeht.papers.steps.claim import Claim, Definition, Miscopy, Relation
from symeht.papers.steps.testing.attempts import Attempts, holds_at_any_size, is_sharp, passing
from symeht.papers.steps.testing.ingredients import unknown_quantities
from symeht.papers.steps.testing.interpretations import SYMMETRIC_SUPPORT, Interpretation, Outsize
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.member_ranges import is_range_of_members
from symeht.papers.steps.testing.miscopies import (
    likely_miscopy,
    miscopy_despite_a_guess,
    miscopy_that_makes_it_fail,
    miscopy_that_needs_a_guess,
    miscopy_that_takes_its_value,
)
from symeht.papers.steps.testing.other_bounds import other_bound
from symeht.papers.steps.testing.repairs import (
    Repair,
    repair_in_the_limit,
    repair_of_equation,
    repair_of_spelling,
    repair_of_undefined,
    repair_without_guesses,
    with_sign,
)
from symeht.papers.steps.testing.subject import Subject
from symeht.papers.steps.testing.trials import NO_VALUE, Trial
from symeht.papers.steps.testing.witnesses import FAILS_IN_THE_LIMIT, NOT_SHOWN_TO_HOLD, TIE, Witness, witness_of
from symeht.papers.steps.testing.wrong_indices import wrong_index
from symeht.typesetting.writer import to_latex

_N = symbol("n")
_ABOVE_N = ("m", "T")  # sizes that often are
_SHORT_SIDE = 4  # nodes
_UNDEFINED = Witness(None, None, "a side has no value at any point tried")


class Sign(NamedTuple):
    weight: float  # from 0 to 1
    reason: str
    repair: Repair | None = None
    witness: Witness | None = None  # if the step's own failures do not show it


def signs_of_a_slip(attempts: Attempts) -> Iterator[Sign]:
    """In a step that fails under every interpretation."""
    step = attempts.step
    repair = repair_of_equation(attempts) if step.is_equation else None
    if repair:
        yield Sign(0.9, "one small change makes it hold", repair)
    elif respelled := repair_of_spelling(step):
        yield Sign(0.8, "it holds if two letters that look alike are one", respelled)
    elif miscopy := miscopy_that_makes_it_fail(step):
        yield _miscopy_sign(miscopy, is_mended=True)
    elif miscopy := likely_miscopy(step.claim):
        yield _miscopy_sign(miscopy, is_mended=False)
    if any(_is_made_of(middle, ends.lhs + ends.rhs, step, bool(repair)) for middle, ends in step.detours()):
        yield Sign(0.85, "the chain holds without this line")
    if index := _stray_index(step):
        yield Sign(0.6, f"the index `{to_latex(index)}` also stands outside its sum")
    if sign := _wrong_index(step.claim):
        yield sign
    if step.claim.objection:
        yield Sign(0.6, step.claim.objection)
    if not repair and (sign := _other_bound(step)):
        yield sign
    if tie := tie_in(attempts):
        yield tie
    elif attempts.is_cut_short:  # a meaning that was not tried may explain its values
        return
    elif in_values := list(_signs_in_values(attempts)):
        yield from in_values
    elif sign := _growth(step):
        yield sign


def _is_made_of(middle: Expr, ends: Expr, step: Subject, has_repair: bool) -> bool:
    """The probability of another event may come from a fact, though it has no new letter."""
    new_events = [each for each in unknown_quantities(middle) - unknown_quantities(ends) if each.head is PROBABILITY]
    return step.ingredients(middle) <= step.ingredients(ends) and (has_repair or not new_events)


def signs_in_a_condition(attempts: Attempts) -> Iterator[Sign]:
    """An equation that is to be solved is hardly ever one small change from an identity, or from following."""
    step = attempts.step
    is_long = min(side.size for side in step.sides) > _SHORT_SIDE and not step.claim.is_restatement
    if step.is_equation and is_long and step.left == step.right and (repair := repair_without_guesses(step)):
        yield Sign(0.6, "one small change makes it an identity", repair)
    elif step.claim.is_implied and step.is_equation and (repair := repair_of_equation(attempts)):
        yield Sign(0.7, "one small change makes it follow", repair)
    elif step.claim.is_implied and (sign := _other_bound(step)):
        yield sign


def signs_without_a_value(attempts: Attempts) -> Iterator[Sign]:
    """In a step that could not be computed anywhere, as when a sum of 1/i starts at 0."""
    step = attempts.step
    is_undefined = attempts.tallies[0].obstacle == NO_VALUE and step.is_equation and not step.has_orders
    if is_undefined and (repair := repair_of_undefined(step)):
        yield Sign(0.7, "one small change gives it a value, and makes it hold", repair, _UNDEFINED)
    elif miscopy := miscopy_that_takes_its_value(step):
        yield _miscopy_sign(miscopy, is_mended=True)._replace(witness=_UNDEFINED)


def signs_in_the_text(claim: Claim) -> Iterator[Sign]:
    """Those that are strong enough for a step of which values say nothing."""
    if claim.relation.sign in ("~", "!="):
        return
    if claim.objection and not claim.is_condition:
        yield Sign(0.5, claim.objection)
    if sign := _wrong_index(claim):
        yield sign
    if member := _taken_from_itself(claim.as_written or claim.relation):
        yield Sign(0.5, f"it takes `{to_latex(member)}` from itself")
    if miscopy := likely_miscopy(claim):
        yield _miscopy_sign(miscopy, is_mended=False)


def _taken_from_itself(step: Relation) -> Expr | None:
    """A member of a family that the right side newly does that with. Sets have differences such as C − C."""
    on_the_left = set(subtrees(step.lhs))
    sums = (part.args for part in subtrees(step.rhs) if part.head is ADD and part not in on_the_left)
    return next((first for first, *rest in sums if first.head is FAMILY and rest == [negated(first)]), None)


def signs_despite_holding(attempts: Attempts) -> Iterator[Sign]:
    """A guess that makes a step hold does not excuse it if a variant needs no such guess."""
    step = attempts.step
    if step.claim.is_condition:
        if step.claim.is_implied and (sign := tie_in(attempts) or _other_bound_despite_holding(attempts)):
            yield sign
    elif tie := tie_in(attempts):
        yield tie
    elif step.claim.objection and attempts.a_failure():
        yield Sign(0.5, step.claim.objection)
    elif step.claim.objection and attempts.tallies[0].held == attempts.tallies[0].tied:
        yield Sign(0.5, step.claim.objection, witness=TIE)
    elif step.claim.objection and passing(step, with_sign(step.relation, REVERSED[step.relation.sign]).relation):
        yield Sign(0.5, step.claim.objection, witness=NOT_SHOWN_TO_HOLD)
    elif miscopy := miscopy_that_needs_a_guess(attempts):
        yield _miscopy_sign(miscopy, is_mended=True)
    elif miscopy := miscopy_despite_a_guess(attempts):
        yield _miscopy_sign(miscopy, is_mended=False)
    elif sign := (
        _growth(step) or _needless_guess(attempts) or _other_sizes(attempts) or _other_bound_despite_holding(attempts)
    ):
        yield sign


def _other_bound_despite_holding(attempts: Attempts) -> Sign | None:
    return _other_bound(attempts.step) if attempts.may_be_due_to_sizes else None


def _other_bound(step: Subject) -> Sign | None:
    found = other_bound(step)
    return Sign(0.6, found.reason, found.repair, witness_of(found.failure)) if found else None


def _other_sizes(attempts: Attempts) -> Sign | None:
    """Who writes O(n + λ) does not take λ for a constant. So it has to hold if λ grows, slowly or fast."""
    step, trial = attempts.step, attempts.trials[-1]
    growth = trial.interpretation.growth
    if not growth or not growth.tracked or step.left_unknowns or step.right_unknowns or step.left != step.right:
        return None
    for magnitudes in ("logarithmic sizes", "large sizes"):
        tallies = [
            step.trial(replace(each.interpretation, magnitudes=magnitudes)).tally(step.relation, 3)
            for each in step.main
        ]
        if not tallies[0].always_fails or any(tally.held for tally in tallies):
            return None
    names = " and ".join(f"`{to_latex(each)}`" for each in growth.tracked)
    return Sign(0.6, f"it holds only for constant {names}", witness=FAILS_IN_THE_LIMIT)


def _needless_guess(attempts: Attempts) -> Sign | None:
    """It holds only by a guess, and with one small change it holds without any."""
    step = attempts.step
    if attempts.success is None:
        return None
    if step.has_orders:
        return _needless_guess_in_the_limit(step, attempts.success)
    fails = attempts.tallies[0].failures if step.is_equation else attempts.tallies[0].always_fails
    guess = attempts.success.interpretation
    if not fails or _may_be_set_up(guess, step.plain.interpretation):
        return None
    if not step.is_equation:
        return _reversal(step)
    if step.left == step.right and (repair := repair_without_guesses(step)):
        reason = f"it holds only {guess.proviso or 'by its hypotheses'}, and after one small change always"
        return Sign(0.55, reason, repair)
    return None


def _reversal(step: Subject) -> Sign | None:
    turned = with_sign(step.relation, REVERSED[step.relation.sign])
    is_universal = step.left == step.right and holds_at_any_size(step, turned.relation)
    return Sign(0.55, "the reverse holds for all values tried", turned) if is_universal else None


def _may_be_set_up(guess: Interpretation, plain: Interpretation) -> bool:
    """Whether it is a case that the text may well have in mind."""
    is_customary = bool(guess.definitions) and guess.has_only_customs
    is_convention = guess.log_base is not plain.log_base or guess.starts_at_zero
    is_narrower = guess.conditions != plain.conditions or bool(guess.bit_strings) or guess.support == SYMMETRIC_SUPPORT
    is_narrower = is_narrower or (bool(guess.definitions) and all(map(is_range_of_members, guess.definitions)))
    is_large = guess.magnitudes == "large sizes" or guess.outsize is not None
    return is_customary or is_convention or is_narrower or is_large


def _needless_guess_in_the_limit(step: Subject, success: Trial) -> Sign | None:
    guess = success.interpretation
    if guess.definitions or not step.is_equation or (step.is_main(success) and is_sharp(success, step.relation)):
        return None
    trials = [trial for trial in step.main if trial is not success and not trial.interpretation.definitions]
    if (repair := repair_in_the_limit(step, trials)) is None:
        return None
    reason = f"it holds only {guess.proviso or 'where its order terms hide the rest'}, unlike a changed copy"
    return Sign(0.55, reason, repair, FAILS_IN_THE_LIMIT)


def _growth(step: Subject) -> Sign | None:
    """An inequality in n alone is meant for large n above all, whatever it does for small ones."""
    if not _is_plain_inequality(step) or step.left != {"n"}:
        return None
    plain = [trial.interpretation for trial in step.main if trial.interpretation.has_only_customs]
    huge = [step.trial(replace(each, outsize=Outsize("n", "huge"))).tally(step.relation, 3) for each in plain]
    if not huge or not all(tally.always_fails for tally in huge):
        return None
    if any(step.trial(replace(each, outsize=Outsize("n", "vast"))).tally(step.relation, 3).holds for each in plain):
        return None
    smaller = step.trial(replace(plain[0], magnitudes="large sizes")).tally(step.relation, 1).failures
    return Sign(0.65, "it fails for large n", witness=witness_of([*smaller, *huge[0].failures][0]))


def _miscopy_sign(miscopy: Miscopy, is_mended: bool) -> Sign:
    written, original, mended, _ = miscopy
    reason = f"`{written}` is unusual in this paper, and looks like a copy of `{original}`"
    return Sign(0.9, reason, Repair(mended, f"`{written}` should be `{original}`")) if is_mended else Sign(0.4, reason)


def tie_in(attempts: Attempts) -> Sign | None:
    """A strict inequality whose sides are equal, with no more guesses than it needs itself."""
    step = attempts.step
    if step.relation.sign not in ("<", ">") or step.has_orders or step.claim.rounding:
        return None
    repair = with_sign(step.relation, "=")
    if step.relation.lhs is step.relation.rhs:
        return Sign(0.6, "it is not strict", repair, TIE)
    equal = passing(step, repair.relation)
    if equal is None or equal.success is None or equal.success.is_trivial(repair.relation):
        return None
    needs_a_guess = any(tally.failures for tally in equal.tallies)
    is_alone = not (step.claim.before or step.claim.after)
    is_alone = is_alone or any(map(_is_a_name, step.sides))
    if needs_a_guess and (step.claim.inline or (is_alone and equal.success.interpretation.definitions)):
        return None  # the definition that makes the sides equal may belong to another case
    is_as_likely = not needs_a_guess or equal.step.is_main(equal.success) or len(equal.trials) <= len(attempts.trials)
    is_as_likely = is_as_likely or attempts.may_be_due_to_sizes
    return Sign(0.6, "it is not strict", repair, TIE) if is_as_likely else None


def _signs_in_values(attempts: Attempts) -> Iterator[Sign]:
    step, tallies = attempts.step, attempts.tallies
    strictly_held = sum(tally.held - tally.tied for tally in tallies)
    failed = sum(len(tally.failures) for tally in tallies)
    holds_by_chance = step.is_equation and not step.has_orders and failed > 3 * strictly_held  # as at k = 1
    if strictly_held and not holds_by_chance:
        if _is_plain_inequality(step) and attempts.plainest[1].always_fails and failed > 3 * strictly_held:
            yield Sign(0.5, "it fails at most points tried, and both sides have the same ingredients")
        elif not step.is_equation and not step.has_orders and attempts.tallies[0].always_fails:
            yield from filter(None, [_reversal(step)])
    elif step.has_orders:
        has_same_letters = _has_only_shared_members(step) and step.left ^ step.right <= {"n"}
        if has_same_letters and not step.claim.rounding and not _holds_if_n_is_the_smaller(step):
            yield Sign(0.7, "the constant that it needs grows without bound")
    elif step.is_equation:
        if _is_rearrangement(step):
            yield Sign(0.6, "both sides have the same ingredients")
    elif _is_estimate(step):
        yield Sign(0.7, "it fails at every point tried")


def _holds_if_n_is_the_smaller(step: Subject) -> bool:
    """As O(n + m) = O(m) does, which uses that there are no fewer edges than vertices."""
    plain = step.plain.interpretation
    if plain.growth is None or plain.growth.symbol is not _N:
        return False
    larger = [each for each in plain.growth.tracked if each.name in _ABOVE_N or _N not in step.relation.rhs.symbols]
    squares = tuple(Definition(each, (), _N**2) for each in larger)
    return bool(larger) and step.trial(replace(plain, definitions=squares)).tally(step.relation, 3).holds


def _has_only_shared_members(step: Subject) -> bool:
    """As its unknown quantities. A p_{t,i} that both sides have is as good as a letter, but an f(n) may grow."""
    are_letters = all(each.head is FAMILY and _N not in each.symbols for each in step.left_unknowns if each.args)
    return are_letters and step.left_unknowns == step.right_unknowns


def _wrong_index(claim: Claim) -> Sign | None:
    if (found := wrong_index(claim)) is None:
        return None
    idle, loose = map(to_latex, found)
    return Sign(0.7, f"an operator runs over `{idle}`, but its term has `{loose}` instead")


def _stray_index(step: Subject) -> Expr | None:
    """One that a side both binds and has outside its sum, other than as a subscript, and that the other side lacks."""
    for side, other in (step.sides, step.sides[::-1]):
        binders = [part for part in subtrees(side) if part.head.binds and len(part.args) == 4]
        strays = {part.args[1] for part in binders if part.args[1] not in part.symbols} & _plain_symbols(side)
        for index in ordered(strays - other.symbols):
            return index
    return None


def _plain_symbols(expr: Expr) -> frozenset[Expr]:
    """Those that are free, and stand neither in a subscript nor in an argument."""
    if name_of(expr):
        return expr.symbols if expr.is_symbol else frozenset()
    return expr.symbols & frozenset[Expr]().union(*map(_plain_symbols, expr.args))


def _has_bare_side(step: Subject) -> bool:
    """Then it may say what that letter is."""
    return any(_is_a_name(side) for side in (step.rest.lhs, step.rest.rhs, *step.sides))


def _is_a_name(side: Expr) -> bool:
    return side.is_symbol or (side.head is CALL and all(arg.is_symbol for arg in side.args))


def _is_plain_inequality(step: Subject) -> bool:
    has_unknowns = step.left_unknowns or step.right_unknowns or step.has_orders
    return not step.is_equation and step.left == step.right and not has_unknowns


def _is_calculation(step: Subject) -> bool:
    if step.claim.rounding and not step.left and not step.right and not step.claim.inline:
        return True  # it gives a number its decimals
    return bool(step.claim.before or step.claim.after) or min(side.size for side in step.sides) > 5


def _is_rearrangement(step: Subject) -> bool:
    are_two_chances = all(side.head is PROBABILITY for side in step.sides)  # a symmetry may make them equal
    is_same = step.left == step.right and step.left_unknowns == step.right_unknowns and not are_two_chances
    is_about_divisibility = any(side.has(FLOOR, CEIL) for side in (step.rest.lhs, step.rest.rhs))
    may_set_a_name = step.claim.is_restatement or _has_bare_side(step)
    return is_same and not is_about_divisibility and _is_calculation(step) and not may_set_a_name


def _is_estimate(step: Subject) -> bool:
    """It rewrites or drops a part, and brings in nothing from elsewhere."""
    if step.left == step.right:
        return True
    if ZERO in step.sides and any("'" in each for each in step.left | step.right):
        return False  # the values that are drawn are positive, and a derivative often is not
    return step.is_nested and len(step.left ^ step.right) <= 2 and not step.is_one_sided and not _has_bare_side(step)
