"""How far a hypothesis reaches. Past that it carries no proof, though a counterexample still has to satisfy it.

A proof from a hypothesis that has ended would be wrong, and one that is lost only leaves a step `tested`. So every sign
of an end counts. A value such as n = 1 makes nearly anything provable, and has to stand in words that are known.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symeht.papers.tex_source.documents import COMPARISONS, Item
from symeht.papers.tex_source.mentions import Mention, demoted
from symeht.papers.tex_source.sentences import Border, Unit, words_of
from symeht.papers.tex_source.tokens import spelled

_VALUE = re.compile(r"[^=]+= ?-?\d+")
_FORMULA_OR_TYPE = re.compile(r"=|\\coloneqq|\\sim|\\in(\\mathbb|\\[NZR]$)")
_BASE_CASE = re.compile(r"([a-zA-Z]|\\[a-z]+)=[0-3]")
_BEFORE_A_VALUE = re.compile(
    r"[,;:]?|and|but|so|then|thus|hence|therefore|now|next|first|finally|also|moreover|example|instance|particular"
    r"|that|since|because|we|us|the|have|get|obtain|gives|yields|holds"
)
_AFTER_A_VALUE = re.compile(r"[.,;:]?|and|then|we|it|this|the|one|be|so|where|holds|gives|yields")
_DENIES_AHEAD = re.compile(r"\b(not|except|unlike|even|as|than|only|equality|if we|(equal|tight|sharp)( exactly)?)$")
_DENIES_BEHIND = re.compile(r"(fails?|do(es)? not|(is|are) (not|false|violated)|extends?|with (\w+ )?probability)\b")

# The last words of a phrase.
_TURNS = re.compile(
    r"\b(else|otherwise|if not|converse(ly)?|(other|remaining|second|opposite|general|both|either|all) cases?"
    r"|in general|the remaining|(for|all) (larger|greater|smaller|other)"
    r"|(drop|remove|relax|without) (the|this|that) (assumption|condition|restriction))$"
)
_SETTLES = re.compile(r"\b(done|trivial|nothing)$")
_LEAVES_BASE_CASE = re.compile(r"\b(induct\w*|general|clear|obvious|immediate|always|return\w*)$")
_OPENS_A_CASE = re.compile(r"\b(if|when|whenever|suppose|assume|(?<!this )(?<!that )case)$")
_CASE_REACH = 3  # sentences within which an "otherwise" answers an "if"
_ADDS = re.compile(r"(moreover|further(more)?|also|conversely|similarly|finally|otherwise|in (particular|addition))\b")
_SETS_UP = ("let", "fix", "define", "suppose", "assume", "consider", "denote")


class CaseEnding(NamedTuple):
    """Words such as "this is clear", "for $n + 1$" or "otherwise". An n = 1 before them proves nothing after them."""

    is_of_any_case: bool = False  # rather than only of the base case of an induction
    variable: str = ""  # of that induction, if it is named

    def applied_to(self, mentions: Sequence[Mention], are_lasting: bool) -> list[Mention]:
        if self.is_of_any_case and not are_lasting:
            return demoted(mentions)
        return _without(list(filter(self._is_base_case, mentions)), mentions)

    def _is_base_case(self, mention: Mention) -> bool:
        match = _BASE_CASE.fullmatch(spelled(mention.tokens))
        return match is not None and self.variable in ("", match[1])


def case_ending(stretch: Sequence[Unit], place: int) -> CaseEnding | None:
    """The one whose last word stands there."""
    if stretch[place - 1 : place + 2 : 2] == ["is", "that"]:  # "it is clear that" goes on within the case
        return None
    phrase = _phrase_up_to(stretch, place)
    if _TURNS.search(phrase) or _SETTLES.search(phrase):
        return CaseEnding(is_of_any_case=True)
    return CaseEnding() if _LEAVES_BASE_CASE.search(phrase) else None


def _phrase_up_to(units: Sequence[Unit], place: int) -> str:
    return " ".join(unit if isinstance(unit, str) else "$" for unit in units[max(0, place - 3) : place + 1])


def is_in_question(stretch: Sequence[Unit], keyword_at: int, formula_at: int, follows_display: bool) -> bool:
    """Whether the words around a clause may not suppose its formula, as in "except for …" or "… = 1 to m"."""
    formula, ahead, behind = stretch[formula_at], stretch[:keyword_at], stretch[formula_at + 1 : formula_at + 4]
    assert isinstance(formula, Item)
    if _DENIES_AHEAD.search(_phrase_up_to(ahead, len(ahead) - 1)) or _DENIES_BEHIND.match(_phrase_up_to(behind, 2)):
        return True
    if not _VALUE.fullmatch(spelled(formula.tokens)):
        return False
    before, after, further = [*ahead[-1:], ""][0], *[*behind, "", ""][:2]
    if isinstance(after, Item) or (isinstance(further, Item) and spelled(further.tokens).isdigit()):
        return True
    if follows_display and after.isalpha() and after not in ("and", "where"):  # "…, for $n = 1$ this is 4"
        return True
    return not _AFTER_A_VALUE.fullmatch(after) or (isinstance(before, str) and not _BEFORE_A_VALUE.fullmatch(before))


def states_a_relation(sentence: Sequence[Unit]) -> bool:
    """Of a sentence in a theorem. One that only sets up or describes leaves room for the theorem's only case."""
    tokens = (token for unit in sentence if isinstance(unit, Item) for token in unit.tokens)
    only_sets_up = any(unit in _SETS_UP for unit in sentence) and "then" not in sentence
    return any(token.text in COMPARISONS for token in tokens) and not only_sets_up


def adds_a_part(sentence: Sequence[Unit]) -> bool:
    """As "Moreover, …" does to a theorem, whose proof is then about more than one case."""
    return bool(_ADDS.match(words_of(sentence)))


def _may_be_a_case(mention: Mention) -> bool:
    """A formula for a name is none, nor is its being a whole number."""
    text = spelled(mention.tokens)
    return bool(_VALUE.fullmatch(text)) or not _FORMULA_OR_TYPE.search(text)


class Extents:
    """Ends the hypotheses that outlast their sentence."""

    def __init__(self, in_all_cases: Sequence[Mention] = ()) -> None:
        self._in_parts: list[list[Mention]] = []  # for each item, paragraph or footnote that is open
        self._in_all_cases = in_all_cases  # as the hypotheses of a theorem are in its proof
        self._since_case = _CASE_REACH  # sentences since the last "if", unless a "let" has come after it

    def add(self, mentions: Sequence[Mention]) -> None:
        cases = [each for each in mentions if each.is_certain and _may_be_a_case(each)]
        if cases:
            self._since_case = _CASE_REACH
        if self._in_parts:
            self._in_parts[-1] += cases

    def past_border(self, border: Border, mentions: Sequence[Mention]) -> list[Mention]:
        """What is supposed in a part of the text ends with that part."""
        ended = self._in_parts.pop() if self._in_parts and border is not Border.START else []
        if border is not Border.END:
            self._in_parts.append([])
        return _without(ended, mentions)

    def in_sentence(self, sentence: Sequence[Unit], mentions: Sequence[Mention]) -> list[Mention]:
        """An "otherwise" turns away from the case just before it. If there is none, then from what "let" supposed."""
        self._since_case += 1
        has_turned = False
        for place in range(len(sentence)):
            phrase = _phrase_up_to(sentence, place)
            if _TURNS.search(phrase):
                has_turned = has_turned or self._since_case >= _CASE_REACH
            elif _OPENS_A_CASE.search(phrase) and sentence[place + 1 : place + 2] != ["not"]:
                self._since_case = 0
        if not has_turned:
            return list(mentions)
        ended = [each for each in mentions if each not in self._in_all_cases and _may_be_a_case(each)]
        return _without(ended, mentions)


def _without(ended: Sequence[Mention], mentions: Sequence[Mention]) -> list[Mention]:
    return [demoted([each])[0] if each in ended else each for each in mentions]
