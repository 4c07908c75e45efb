"""An operator that runs over one letter, while its term is written with another, as the sum over i of x_j is."""

from collections.abc import Iterator
from typing import NamedTuple

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import is_range
from symeht.expressions.tree import CALL, Expr, subtrees, symbol
from symeht.papers.steps.claim import Claim
from symeht.papers.steps.testing.letters import (
    INDEXED,
    base_letter,
    indices_of,
    letter_and_subscript,
    name_of,
    named_parts,
)
from symeht.papers.steps.testing.roles import OVER_SETS

_USUAL_INDICES = {"i", "j", "k", "l", "ell", "m", "n", "t"}


class WrongIndex(NamedTuple):
    idle: Expr  # the operator's own variable
    loose: Expr  # nothing in the chain says what it is


def wrong_index(claim: Claim) -> WrongIndex | None:
    """It is told at the first link that has it."""
    lhs, _, rhs = claim.as_written or claim.relation
    chain = [lhs, rhs, *([claim.before.lhs] if claim.before else []), *([claim.after.rhs] if claim.after else [])]
    if any(side.has(opaque.SOURCE, opaque.INDEFINITE_SOURCE) for side in chain):
        return None
    if claim.before and any(_wrong_indices(lhs, chain, claim)):
        return None
    return next((found for side in (lhs, rhs) for found in _wrong_indices(side, chain, claim)), None)


def _wrong_indices(side: Expr, chain: list[Expr], claim: Claim) -> Iterator[WrongIndex]:
    idle_operators = list(filter(_is_idle, subtrees(side)))
    if not idle_operators:
        return
    fixed = {name for formula in (*chain, *claim.conditions) for name in _letters_outside_idle_terms(formula)}
    bound = {part.args[1].name for formula in chain for part in subtrees(formula) if part.head.binds}
    for operator in idle_operators:
        term, variable = operator.args[:2]
        loose = (_letters_in(term) & _letters_in(side)) - fixed
        indices = _letters_in_indices(term)
        uses = [part for part in subtrees(term, is_leaf=lambda part: bool(name_of(part))) if name_of(part)]
        arguments = {each.name for use in uses for each in indices_of(use) if each.is_symbol}
        if operator.head in (opaque.INTEGRAL, opaque.SUM_OVER) and loose & arguments:
            likely = arguments
        elif operator.head in opaque.LIMITS or INFINITY in operator.args:
            likely = _USUAL_INDICES if variable.name in _USUAL_INDICES else set()
        else:
            likely = indices & (_USUAL_INDICES | bound)
        if len(loose & likely) == 1:
            yield WrongIndex(variable, symbol(min(loose & likely)))


def _is_idle(part: Expr) -> bool:
    """The variable of an integral over a set may be a measure, or a point that the term does not show."""
    is_operator = is_range(part) or part.head in (*OVER_SETS, *opaque.LIMITS, opaque.INTEGRAL)
    if not is_operator or part.head is opaque.INTEGRAL_OVER or opaque.UNSTATED in part.args:
        return False
    name = part.args[1].name
    return name.isalpha() and name.islower() and name not in _letters_in(part.args[0])


def _letters_in(formula: Expr) -> set[str]:
    """The free ones, in any font, and also as a subscript or as the name of a family."""
    parts = list(named_parts(formula))
    return {base_letter(part) for part in parts} | {letter for part in parts for letter in _subscripts_of(part)}


def _subscripts_of(part: Expr) -> set[str]:
    """The readers take x_i and X_ij for plain names where nothing runs over i."""
    while part.head in INDEXED:
        part = part.args[0]
    subscript = letter_and_subscript(part.name)[1] if part.is_symbol or part.head is CALL else ""
    return {subscript, *subscript} if len(subscript) == 2 else {subscript} - {""}


def _letters_in_indices(term: Expr) -> set[str]:
    parts = list(named_parts(term))
    indices = [index for part in parts if part.head in INDEXED for index in indices_of(part)]
    return set[str]().union(*map(_subscripts_of, parts), *map(_letters_in, indices))


def _letters_outside_idle_terms(formula: Expr) -> set[str]:
    if not any(map(_is_idle, subtrees(formula))):
        return _letters_in(formula)
    inside = formula.args[2:] if _is_idle(formula) else formula.args
    return set[str]().union(*map(_letters_outside_idle_terms, inside)) & _letters_in(formula)
