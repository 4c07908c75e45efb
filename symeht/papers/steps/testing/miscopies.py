"""Which miscopies count against a step. The less testing shows, the better their odds have to be."""

from contextlib import suppress
from math import inf

from symeht.expressions.arithmetic import terms_of
from symeht.expressions.tree import simplified
from symeht.papers.steps.claim import Claim, Miscopy, Relation
from symeht.papers.steps.testing.attempts import Attempts, passing
from symeht.papers.steps.testing.repairs import brings_in_a_void_part, is_identity, misplaces_chance
from symeht.papers.steps.testing.subject import Subject

# Log-odds. The trees were fitted among many slips, so these are far above the odds in a real paper.
_FAIR_ODDS, _GOOD_ODDS, _LONG_ODDS, _VERY_LONG_ODDS, _SURE_ODDS = 0.5, 2.0, 2.8, 3.3, 4.0


def likely_miscopy(claim: Claim) -> Miscopy | None:
    """By the text alone. Estimates and conditions change their terms more freely than calculations do."""
    if not claim.miscopies or brings_in_a_void_part(claim.relation, claim.miscopies[0].mended):
        return None
    if _size_of_gap(claim.miscopies[0].mended) > _size_of_gap(claim.relation):
        return None  # as after a term is added and taken away
    is_calculation = claim.relation.sign == "=" and not claim.is_condition
    return claim.miscopies[0] if claim.miscopies[0].odds > (_LONG_ODDS if is_calculation else _VERY_LONG_ODDS) else None


def _size_of_gap(relation: Relation) -> int:
    """The number of terms that do not cancel between its sides."""
    with suppress(ArithmeticError, TypeError):
        return len(terms_of(simplified(relation.lhs) - simplified(relation.rhs)))
    return 0


def miscopy_that_makes_it_fail(step: Subject) -> Miscopy | None:
    return _first_that_mends(step, above=-inf)


def miscopy_that_takes_its_value(step: Subject) -> Miscopy | None:
    return _first_that_mends(step, above=_FAIR_ODDS)


def _first_that_mends(step: Subject, above: float) -> Miscopy | None:
    candidates = (each for each in step.claim.miscopies if each.odds > max(above, _least_odds(step, each)))
    return next((each for each in candidates if _mends(step, each)), None)


def _mends(step: Subject, miscopy: Miscopy) -> bool:
    """Not by making an identity of bits, or of densities, where the step may leave out an idle condition."""
    if (mended := passing(step, miscopy.mended)) is None:
        return False
    meaning = mended.trials[-1].interpretation
    return not (step.is_equation and (meaning.densities or meaning.two_valued))


def miscopy_that_needs_a_guess(attempts: Attempts) -> Miscopy | None:
    """In a step that holds, but with fewer guesses or for more values once it is mended."""
    step = attempts.step
    for miscopy in step.claim.miscopies:
        least = max(_FAIR_ODDS if step.is_equation else _VERY_LONG_ODDS, _least_odds(step, miscopy))
        if miscopy.odds > least and (mended := passing(step, miscopy.mended)) and _is_better(mended, attempts, miscopy):
            return miscopy
    return None


def miscopy_despite_a_guess(attempts: Attempts) -> Miscopy | None:
    """With the best odds it is enough that the step needs a guess, even if the mended one cannot be tested."""
    likeliest = likely_miscopy(attempts.step.claim)
    return likeliest if likeliest and attempts.has_failed and likeliest.odds > _SURE_ODDS else None


def _is_better(mended: Attempts, written: Attempts, miscopy: Miscopy) -> bool:
    if written.has_failed:
        return len(mended.trials) < len(written.trials) or miscopy.odds > _VERY_LONG_ODDS
    return written.step.is_equation and written.a_failure() is not None and mended.a_failure() is None


def _least_odds(step: Subject, miscopy: Miscopy) -> float:
    """For a mend that holds. Many changes make an inequality hold, and one undoes a fact such as a = b."""
    if brings_in_a_void_part(step.relation, miscopy.mended) or misplaces_chance(step, miscopy.mended):
        return inf
    if not step.is_equation:
        return _GOOD_ODDS
    return _FAIR_ODDS if is_identity(miscopy.mended) else -inf
