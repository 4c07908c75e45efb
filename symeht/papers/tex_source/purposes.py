"""What the words just before a formula make of it: a definition, a hypothesis, a condition, or an assertion."""

import re
from collections.abc import Sequence
from typing import Literal

from symeht.papers.tex_source.clauses import LASTING, SUPPOSING, KeywordClause, has_defining_sign, introduces
from symeht.papers.tex_source.documents import RELATION_SIGNS, Item
from symeht.papers.tex_source.sentences import Unit, words_of

# A `definition` holds without conditions. A `case` is a hypothesis of its own sentence alone.
# An `estimate` starts with the value of something: "the probability is at least $A \ge B$".
Purpose = Literal["definition", "hypothesis", "case", "remark", "estimate", "assertion"]

_OPENING = 12  # words and formulas
# Anywhere before a formula in its sentence.
_SOUGHT = re.compile(
    r"\b(solv(e|es|ed|ing)|solutions? (of|to)|roots? of|only (if|when)|iff"
    r"|(at|in|an?|the) (\w+ )?(equilibri(um|a)|steady state|fixed point|stationarity)|equating|look(ing)? for"
    r"|characteristic (polynomial|equation)"
    r"|set(ting|s)? (\w+ ){0,6}(equal|to zero)|(for|a|by) contradiction|contrary)\b"
)
# The same, unless a conclusion follows them: "we need a bound, and so we have".
_WANTED = re.compile(
    r"\b(equivalent to|whether|we (\w+ )?(need|require|seek)|(suffices|enough|sufficient) (to|that))\b"
)
# Its last words.
_CONDITIONAL = re.compile(
    r"\b(such that|for which|point where|if|when(ever)?|once|until|unless|while|provided( that)?|as (long|soon) as"
    r"|(conditions?|constraints?|events?|requirement|assumption|hypothesis)( that| is)?|subject to|requires?( that)?"
    r"|(choos\w+|chosen|pick\w*|select\w*|enough) (\w+ ){0,6}so that|(must|should) (have|satisfy|hold)|ensures?( that)?"
    r"|we want)$"
)
_SUPPOSES = re.compile(
    r"\b(if|suppos\w+|assum\w+|whenever|provided|probability (that|of)|events?|case|satisfying)\b|equation$"
)
_ESTIMATES = re.compile(
    r"\b(at (least|most)|bounded (\w+ ){0,2}by|(less|more|smaller|larger|greater) than|a probability of"
    r"|with probability|(probability|drift|time|runtime|expectation) (\w+ ){0,24}is)$"
)
_CONCLUDES = re.compile(r"\b(then|we (\w+ )?(have|get|obtain)|so|hence|thus|therefore|since|because)\b")
_ASSERTS = re.compile(r"\b(we (have|get|obtain)|it (holds|follows)|(note|observe|recall) that|identity)( that)?$")
_DENIES = re.compile(
    r"\b(no|not|never|cannot|false|wrong|incorrect|absurd|impossible|mistake|error|typo|contradict\w*|would|mod|modulo"
    r"|field|ring|group|binary|base|arithmetic|clock|convention|overflow|floating|round\w*|roughly|approximately"
    r"|division|python|claims?|disprove|prove|exercise|student)\b"
)
_ABSURD = re.compile(
    r"\b(contradict\w*|absurd|impossible|(this|that|which) (cannot (be|happen|hold)$|is (false|wrong|incorrect)))\b"
)
_NOT_ASSERTED = re.compile(
    r"\b(tempting|mistakes?|find the error|disprove|is it true|following is (false|wrong)|check whether"
    r"|would (have|get|imply|mean|give))\b"
)
_NOT_LITERAL = re.compile(
    r"\b(modulo|in binary|finite field|roughly|approximately|up to (\w+ ){0,2}(factors?|terms)|to (first|leading) order"
    r"|ignoring|neglecting|floating point|integer division|rounded|semiring)\b|^over\b"
)
_RESTRICTS = re.compile(r"\b(if|when(ever)?|provided|assuming|given|once|long as|probability|in|on|under)\b")
_QUALIFIES = re.compile(r"\b(if|when|whenever|otherwise|else|unless|except|case|even|odd)\b")


def seeking_words(before: Sequence[Unit]) -> str:
    """Those that make a condition of the formula after them, such as "solving". Empty if there are none."""
    words = words_of(before)
    found = _SOUGHT.search(words) or _WANTED.search(_CONCLUDES.split(words)[-1])
    units = [unit for unit in before if unit not in (",", ":")]
    if not found and units and isinstance(units[-1], str):
        found = _CONDITIONAL.search(words_of(units))
    return found[0] if found else ""


def purpose_of(formula: Item, clause: KeywordClause, before: Sequence[Unit], after: Sequence[Unit]) -> Purpose:
    """Of an inline relation in its clause, between those parts of its sentence."""
    if has_defining_sign(formula.tokens) or introduces(before):
        return "hypothesis" if _is_qualified(formula, [*before, *after]) else "definition"
    if clause.keyword in (*LASTING, *SUPPOSING, "where", "with", "such", "setting", "choosing"):
        return "hypothesis"
    # The law of a variable restricts no symbol, so it is not among the mentions.
    role = next((mention.role for mention in clause.mentions if mention.tokens is formula.tokens), "aside")
    if role == "existential":
        return "remark" if before[-2:] == ["there", "are"] else "hypothesis"  # "there are A = B pairs"
    if before[-1:] in (["either"], ["or"]) or after[:1] in (["or"], ["implies"], ["iff"], ["?"]):
        return "case"
    if role != "aside" and not _ends_list_of_cases(before, after):
        return "case"
    if "such that" in _CONCLUDES.split(words_of(before))[-1]:
        return "hypothesis"
    if before and isinstance(before[-1], str) and _ESTIMATES.search(words_of(before)):
        return "estimate"
    if _SUPPOSES.search(_CONCLUDES.split(words_of(_since_comma(before)))[-1]):
        return "case"
    return "assertion" if _ASSERTS.search(words_of(before)) and isinstance(before[-1], str) else "remark"


def qualifying_words(before: Sequence[Unit], after: Sequence[Unit]) -> str:
    """Those around an inline relation that may keep it from being asserted as it stands, as "modulo" does."""
    found = _DENIES.search(words_of([*before, *after])) or _RESTRICTS.search(words_of(after))
    return found[0] if found else ""


def caveat_in(words: str) -> str:
    """The words of a display's sentence by which it need not hold as written, even if it has only numbers."""
    found = _ABSURD.search(words) or _NOT_ASSERTED.search(words) or _NOT_LITERAL.search(words)
    return found[0] if found else ""


def objection_in(sentence: Sequence[Unit]) -> str:
    """The word by which a sentence opens with a contradiction in the display before it."""
    found = _ABSURD.search(words_of(sentence[:_OPENING]))
    return found[0] if found else ""


def _ends_list_of_cases(before: Sequence[Unit], after: Sequence[Unit]) -> bool:
    """As the B of "for A, B holds" does."""
    return before[-1:] == [","] and bool(after) and after[0] not in (",", "and", "or", "then", "we", "it")


def _since_comma(units: Sequence[Unit]) -> Sequence[Unit]:
    commas = [place for place, unit in enumerate(units) if unit in (",", ";")]
    return units[commas[-1] :] if commas else units


def _is_qualified(definition: Item, others: Sequence[Unit]) -> bool:
    """Whether the rest of its sentence may confine it to some cases, or define the same letter for others."""
    words = words_of(others)
    formulas = [unit for unit in others if isinstance(unit, Item) and unit.kind == "inline"]
    relations = [each for each in formulas if any(token.text in RELATION_SIGNS for token in each.tokens)]
    if relations and re.search(r"\b(for|on)\b", words):
        return True
    has_namesake = any(each.tokens[0].text == definition.tokens[0].text for each in relations)
    return has_namesake or bool(_QUALIFIES.search(words))
