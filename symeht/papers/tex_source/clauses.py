r"""Which inline formulas a keyword governs, and in what role: "let $n \ge 2$", "for some $k$", "where $x > 0$"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from symeht.papers.tex_source.documents import RELATION_SIGNS, Item
from symeht.papers.tex_source.extents import CaseEnding, case_ending, is_in_question
from symeht.papers.tex_source.lexer import latex_tokens
from symeht.papers.tex_source.mentions import Mention, Role, demoted
from symeht.papers.tex_source.sentences import Unit
from symeht.papers.tex_source.tokens import Token, commands, spelled

_DEFINING = ("let", "letting", "define", "defining", "denote", "denoting", "write", "writing")
LASTING = ("let", "fix", "throughout", "define")  # in force beyond their sentence
SUPPOSING = ("suppose", "assume", "assuming")  # so are these, in a theorem's statement
_OPENING = ("let", "fix")
_ARTICLES = ("a", "an", "the", "any", "some", "another", "real")
_NARROWING = ("power", "multiple", "divisor", "even", "odd", "prime", "large", "small", "sufficiently")
_PASSING = ("for", "if", "when", "whenever", "provided", "given", "case", "setting", "choosing")
_KEYWORDS = (*LASTING, *SUPPOSING, *_PASSING)
_CONTINUING = ("with", "where", "such")  # they start a clause only if none is open
_UNIVERSAL = ("all", "any", "every", "each")
_EXISTENTIAL = ("there", "some", "exist", "exists", "suitable", "appropriate", "certain")
_TRAITS = {
    "integer": r"\in \Z",
    "integers": r"\in \Z",
    "whole": r"\in \Z",
    "natural": r"\in \N",
    "positive": "> 0",
    "nonnegative": r"\ge 0",
    "non-negative": r"\ge 0",
}
_FILLERS = re.compile(r",|and|that|an?|be|is|are|(real|number|constant|parameter)s?|fixed|arbitrary|mutation|rate")
_MAIN_CLAUSE = ("we", "then", "it", "the", "one", "this", "holds", "also", "as")  # right after a hypothesis
_QUALIFIERS = re.compile(r"but|not|which|at|up|below|above|between|close|near|less|small(er)?|larger?|greater")
_ANOTHER_CLAUSE = (".", ";", ":", "?", "then", *_KEYWORDS, *_CONTINUING, *_UNIVERSAL, *_EXISTENTIAL)
_WEAKENING = ("or", "conditioned", "conditional", "resampled", "truncated", "approximately")  # right after one
_CHOOSING = ("for", "take", "choose", "pick", "replace", "set")  # before a name that may get other values
_THE_SAME = ("the", "this", "that", "such", "fixed", "given", "constant")
_NAME_OR_SETTING = re.compile(r"([a-zA-Z]|\\[a-z]+)(=.*[a-zA-Z].*|\\in(\\mathbb\{R\}|\\R))?")
_VARIABLE_OR_NEXT = re.compile(r"([a-zA-Z]|\\[a-z]+)(?:[+-]1)?")
_OTHER_RELATIONS = commands("mid nmid notin equiv gets leftarrow lesssim gtrsim asymp nless ngtr lneq gneq")


@dataclass
class KeywordClause:
    """A keyword and the formulas that it governs. The keyword is empty for formulas that none governs."""

    keyword: str
    qualifies_display: bool  # it belongs to the display before it, as "for all $n$" does after one
    mentions: list[Mention] = field(default_factory=list)
    endings: list[CaseEnding] = field(default_factory=list)


def has_defining_sign(tokens: Sequence[Token]) -> bool:
    words = [token.text for token in tokens]
    return r"\coloneqq" in words or (":", "=") in pairwise(words)


def introduces(before: Sequence[Unit]) -> bool:
    """Whether these words end in "let" or the like, or in a list of formulas that began so."""
    for unit in reversed(before):
        if isinstance(unit, str) and unit not in (",", "and"):
            return unit in _DEFINING and isinstance(before[-1], str) and before[-1] != ","
    return False


def clauses_of(stretch: Sequence[Unit], after_display: bool) -> list[KeywordClause]:
    """Of a part of a sentence that has no display in it."""
    reader, keyword_at = _ClauseReader(after_display), 0
    for place, unit in enumerate(stretch):
        before = stretch[place - 1] if place else ""
        ahead = stretch[place + 1 : place + 4]
        if isinstance(unit, Item):
            is_firm = not is_in_question(stretch, keyword_at, place, reader.clauses[-1].qualifies_display)
            reader.formula(unit, before, ahead[0] if ahead else "", is_firm)
            if _is_something_new(ahead):
                reader.introduce(_OPENING)
            elif "real" in stretch[max(0, place - 2) : place]:
                reader.introduce((*_OPENING, "for"))
            elif _is_chosen_anew(unit, stretch[max(0, place - 2) : place]):
                reader.introduce([reader.clauses[-1].keyword])
        elif unit in ("be", "is", "are") and isinstance(before, Item):
            reader.verb(before, plural=unit == "are" or "integers" in ahead or "numbers" in ahead)
        elif unit in _TRAITS:
            reader.trait(_TRAITS[unit])
        elif not _FILLERS.fullmatch(unit):
            if ending := case_ending(stretch, place):
                reader.end_case(ending)
            count = len(reader.clauses)
            reader.word(unit, before)
            keyword_at = place if len(reader.clauses) > count else keyword_at
    return reader.clauses


class _ClauseReader:
    """A trait stands before its formula ("an integer $k$") or after a verb ("let $k$ and $m$ be integers")."""

    def __init__(self, after_display: bool) -> None:
        self.clauses = [KeywordClause("", after_display)]
        self._role: Role = "aside"
        self._waiting_traits: list[str] = []  # for the next formula
        self._listed: list[Item] = []  # the latest formulas that are joined by commas or "and"
        self._subjects: list[Item] = []  # of the verb, which the traits after it describe

    def introduce(self, keywords: Sequence[str]) -> None:
        """The latest formulas, if one of the keywords governs them. That comes before all else that it says."""
        *earlier, clause = self.clauses
        subjects = [Mention(each.tokens, "aside").subject for each in self._listed if clause.keyword in keywords]
        new = [each for each in subjects if each and not _speak_of(earlier, each)]
        clause.mentions[:0] = [Mention(each, "introduced") for each in new]

    def formula(self, formula: Item, before: Unit, after: Unit, is_firm: bool) -> None:
        is_relation = any(token.text in RELATION_SIGNS for token in formula.tokens)
        if self._role == "aside" and before in _DEFINING and has_defining_sign(formula.tokens):
            self.clauses += [
                KeywordClause("define", False, [Mention(formula.tokens, "given")]),
                KeywordClause("", False),
            ]
        elif is_relation or self._role == "existential" or (self._role == "given" and _introduces(formula, before)):
            is_conclusion = before == "," and after == "."  # the second of "For $n \ge 2$, $x \le 1$."
            mention = Mention(formula.tokens, "aside" if is_conclusion else self._role)
            if not is_firm:
                mention = demoted([mention])[0]
            is_opening = before in _OPENING or self._role == "universal"
            starts_anew = is_opening and not _speak_of(self.clauses, mention.subject)
            self.clauses[-1].mentions.append(mention._replace(starts_anew=starts_anew))
        elif _has_other_relation(formula.tokens):
            self._note_description([formula])
        elif self.clauses[-1].keyword == "for" and (match := _VARIABLE_OR_NEXT.fullmatch(spelled(formula.tokens))):
            self.end_case(CaseEnding(variable=match[1]))
        if before in ("be", "is", "are"):
            self._note_description(self._subjects)
        for trait in self._waiting_traits:
            self._describe(formula, trait)
        continues_list = before in (",", "and") and not self._subjects
        self._listed = [*self._listed, formula] if continues_list else [formula]
        self._waiting_traits, self._subjects = [], []

    def verb(self, subject: Item, plural: bool) -> None:
        self._subjects = self._listed if plural else [subject]

    def trait(self, trait: str) -> None:
        if not self._subjects:
            self._waiting_traits.append(trait)
        for formula in self._subjects:
            self._describe(formula, trait)

    def word(self, word: str, before: Unit) -> None:
        """A keyword starts a clause, and a word that is not known ends one."""
        clause = self.clauses[-1]
        if self._role in ("given", "universal") and _goes_on_describing(word, before):
            self._note_description(self._subjects or self._listed)
        if word in _WEAKENING and self._listed:
            clause.mentions = demoted(clause.mentions)
        self._role = _role_after(word, self._role)
        self._waiting_traits, self._listed, self._subjects = [], [], []
        if word in _KEYWORDS or (word in _CONTINUING and not clause.keyword):
            first_after_display = clause.qualifies_display and not clause.keyword
            self.clauses.append(KeywordClause(word, qualifies_display=first_after_display and before != "and"))
        elif self._role == "aside" and word != "holds":
            self.clauses.append(KeywordClause("", qualifies_display=False))

    def end_case(self, ending: CaseEnding) -> None:
        self.clauses[-1].endings.append(ending)
        for clause in (each for each in self.clauses if not each.qualifies_display):
            clause.mentions = ending.applied_to(clause.mentions, are_lasting=clause.keyword in LASTING)

    def _note_description(self, formulas: Sequence[Item]) -> None:
        subjects = (Mention(each.tokens, "aside").subject for each in formulas)
        self.clauses[-1].mentions += [Mention(subject, "described") for subject in subjects if subject]

    def _describe(self, formula: Item, trait: str) -> None:
        subject = Mention(formula.tokens, self._role).subject
        self.clauses[-1].mentions.append(Mention([*subject, *latex_tokens(trait, formula.token)], self._role))


def _speak_of(clauses: Sequence[KeywordClause], subject: Sequence[Token]) -> bool:
    """Within one sentence, a second hypothesis on a name only adds to the first."""
    mentions = (each for clause in clauses for each in clause.mentions if each.is_certain)
    return any(spelled(each.subject) == spelled(subject) for each in mentions)


def _is_chosen_anew(formula: Item, before: Sequence[Unit]) -> bool:
    """As the x of "for large $x$" and of "take $x = y + 5$" is. "For $x > 0$" only narrows its range."""
    is_name_or_setting = _NAME_OR_SETTING.fullmatch(spelled(formula.tokens))
    is_the_same = any(word in _THE_SAME for word in before)
    return bool(is_name_or_setting) and any(word in _CHOOSING for word in before) and not is_the_same


def _is_something_new(ahead: Sequence[Unit]) -> bool:
    """As "be a probability" is. "Be even" and "be a power of two" only narrow a range."""
    verb, article, noun = [*ahead, "", "", ""][:3]
    return verb == "denote" or (verb == "be" and article in _ARTICLES and noun not in _NARROWING)


def _has_other_relation(formula: Sequence[Token]) -> bool:
    r"""As 2 \mid n has. Inside brackets a bar is that of a conditional probability or of a set."""
    words = [token.text for token in formula]
    outside = list(takewhile(lambda word: word not in ("(", "[", r"\{"), words))
    return not _OTHER_RELATIONS.isdisjoint(outside) or (words.count("|") == 1 and "|" in outside)


def _goes_on_describing(word: str, before: Unit) -> bool:
    """As "up" does in "for all $x > 0$ up to 1", and "the" in "let $c$ be the root"."""
    if before in (",", "and"):
        return bool(_QUALIFIERS.fullmatch(word))
    return word not in _ANOTHER_CLAUSE and not (isinstance(before, Item) and word in _MAIN_CLAUSE)


def _introduces(formula: Item, before: Unit) -> bool:
    """Whether it gives a random variable a law, or its name a new meaning."""
    return is_about_a_variable(formula.tokens) and (len(formula.tokens) > 1 or before == "let")


def is_about_a_variable(tokens: Sequence[Token]) -> bool:
    """X, or X ∼ …"""
    words = [token.text for token in tokens]
    return r"\sim" in words[1:2] or (len(words) == 1 and len(words[0]) == 1 and words[0].isupper())


def _role_after(word: str, role: Role) -> Role:
    """The role of the formulas after `word`, if those before it had `role`."""
    if word in _EXISTENTIAL:
        return "existential"
    if word in _UNIVERSAL:
        return "universal" if role in ("given", "universal") else "aside"
    if word in _CONTINUING:
        return "given" if role == "aside" else role
    return "given" if word in _KEYWORDS else "aside"
