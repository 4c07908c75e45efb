"""A judge takes every name for a real number, and the author's own e and pi for any. That may not be meant."""

import re
from collections.abc import Collection
from dataclasses import replace

from symeht.expressions.arithmetic import ADD, LN, MUL, POW
from symeht.expressions.conditions import IN_INTEGERS, IN_REALS
from symeht.expressions.functions import HARMONIC
from symeht.expressions.ranges import SUM, is_range
from symeht.expressions.tree import CALL, ONE, ZERO, Expr, subtrees, symbol, symbols_in
from symeht.expressions.uninterpreted import (
    APPLIED,
    FAMILY,
    INDEFINITE_SOURCE,
    OF_RANDOM_VARIABLES,
    SOURCE,
    UNBASED_LOG,
    UPPER_INDEX,
    UPPER_INDEX_IN_BRACKETS,
    opaque_in,
    outer_symbols,
)
from symeht.papers.parsing.grammar import Names
from symeht.papers.parsing.latex_letters import BOLD_FONTS, is_bold
from symeht.papers.steps.claim import Claim
from symeht.papers.steps.reading.scope import Scope

_CONSTANTS = {
    **dict.fromkeys(("phi", "varphi"), "the golden ratio"),
    "omega": "a root of unity",
    "i": "the imaginary unit",
    "I": "the identity",
}
_WITH_A_LETTER = (FAMILY, UPPER_INDEX, UPPER_INDEX_IN_BRACKETS, APPLIED, *OF_RANDOM_VARIABLES)


def with_doubts_about_names(claim: Claim, scope: Scope, names: Names) -> Claim:
    given = [each.condition for each in claim.paper.given] if claim.paper else []
    typed = {part.args[0].name for part in (*claim.local, *given) if part.head in (IN_INTEGERS, IN_REALS)}
    parts = [claim.relation.lhs, claim.relation.rhs, *claim.logic.conditions]
    suspects = {name for part in parts for name in _non_scalars_in(part, scope.notation.non_scalar, names.functions)}
    doubt = claim.doubt
    own = {each.name for each in claim.relation.symbols} & scope.notation.own - scope.declared
    if own and not doubt:
        doubt = f"{min(own)} is the author's own elsewhere, and may be the usual one here"
    if not doubt and _may_have_own_h(claim):
        doubt = "nothing in it shows that H is the harmonic number"
    if not doubt and _may_have_a_bit_string(claim):
        doubt = "a power of 0 or 1 may be a string of bits"
    if not doubt and _may_have_a_transpose(claim):
        doubt = "the raised T may be a transpose"
    if not doubt and (constants := _may_be_constants(claim, scope)):
        doubt = f"{constants[0]} may be {_CONSTANTS[constants[0]]}"
    if not doubt and _may_run_over_primes(claim):
        doubt = "its index p may run over primes"
    if not doubt and scope.notation.has_residues and _may_be_about_residues(claim):
        doubt = "the paper also computes with residues"
    return replace(claim, doubt=doubt, non_scalar=min(suspects - typed - scope.declared, default=""))


def _may_have_a_bit_string(claim: Claim) -> bool:
    powers = [part for side in (claim.relation.lhs, claim.relation.rhs) for part in subtrees(side) if part.head is POW]
    return claim.paper is not None and any(power.args[0] in (ZERO, ONE) and power.args[1].symbols for power in powers)


def _may_be_constants(claim: Claim, scope: Scope) -> list[str]:
    """Beside other letters, an i is an index."""
    if claim.paper is None or claim.relation.sign != "=":
        return []
    names = {each.name for each in claim.relation.symbols - claim.paper.quantified} - scope.declared
    return sorted(names & _CONSTANTS.keys() - ({"i"} if len(names) > 1 else set()))


def _may_run_over_primes(claim: Claim) -> bool:
    indices = (part.args[1] for part in subtrees(claim.relation.both_sides) if is_range(part))
    return claim.paper is not None and not claim.paper.has_directives and symbol("p") in indices


def _may_be_about_residues(claim: Claim) -> bool:
    """As -3 + 1 = 3 is, modulo 5."""
    lhs, sign, rhs = claim.relation
    is_arithmetic = all(part.head in (ADD, MUL, POW) or not part.args for side in (lhs, rhs) for part in subtrees(side))
    return sign in ("=", "!=") and is_arithmetic and claim.paper is not None and not claim.paper.has_directives


def _may_have_a_transpose(claim: Claim) -> bool:
    """A T that is only ever raised, and of which nothing is assumed."""
    letter, parts = symbol("T"), [part for side in (claim.relation.lhs, claim.relation.rhs) for part in subtrees(side)]
    uses = [part for part in parts if letter in part.args]
    is_only_raised = bool(uses) and all(part.head is POW and part.args[0] is not letter for part in uses)
    given = [each.condition for each in claim.paper.given] if claim.paper else []
    return is_only_raised and claim.paper is not None and letter not in symbols_in(*claim.conditions, *given)


def _may_have_own_h(claim: Claim) -> bool:
    """H_t and H_0 may be a heterozygosity, a history or a hypothesis that the paper never introduces."""
    sides = claim.relation.lhs, claim.relation.rhs
    indices = [part.args[0] for side in sides for part in subtrees(side) if part.head is HARMONIC]
    if not indices or claim.paper is None or claim.paper.has_directives:
        return False
    has_usual_index = any(each.name in ("n", "m", "k") for each in symbols_in(*indices))
    return not has_usual_index and not any(side.has(SUM, LN, UNBASED_LOG) for side in sides)


def _non_scalars_in(expr: Expr, letters: Collection[str], functions: Collection[str]) -> set[str]:
    """The names in it that are bold, or whose letter the document uses for something other than a number."""
    names = {each.name for each in outer_symbols(expr)}
    found: set[str] = set()
    for quantity in opaque_in(expr):
        if quantity.head is CALL and quantity.name in functions:
            found.update(*(_non_scalars_in(arg, letters, functions) for arg in quantity.args))
        # The norm of a vector x is a number, and so is f(x). A capital inside is more likely to be passed on.
        first, *others = _names_in(quantity)
        names.add(first)
        found |= {name for name in others if _letter(name) in letters and _is_capital(_letter(name))}
    return found | {name for name in names if name in letters or _letter(name) in letters or is_bold(name)}


def _letter(name: str) -> str:
    return re.split(r"[\d_'^]", re.sub(r"^(?:wide)?(?:hat|bar|tilde|overline)_", "", name))[0]


def _is_capital(letter: str) -> bool:
    return len(letter) == 1 and letter.isupper() and letter not in "EP"


def _names_in(quantity: Expr) -> list[str]:
    """First its own, which may be empty, and then all that stand in it."""
    inside = []
    for part in subtrees(quantity):
        inside += _names_in_source(part) if part.head in (SOURCE, INDEFINITE_SOURCE) else [part.name]
    letter = quantity
    while letter.head in _WITH_A_LETTER:
        letter = letter.args[0]
    if letter.head in (SOURCE, INDEFINITE_SOURCE):
        return [_names_in_source(letter)[0], *inside]
    is_operator = bool(letter.tex)  # ℙ is not the matrix P
    return ["" if is_operator else letter.name, *inside]


def _names_in_source(source: Expr) -> list[str]:
    words = [word.lstrip("\\") for word in re.findall(r"\\[A-Za-z]+|[A-Za-z]", source.args[0].name)] or [""]
    if words[0] in BOLD_FONTS and words[1:]:
        return words[1:] if words[1] in ("E", "P") else [f"{words[0]}_{words[1]}", *words[1:]]
    return words
