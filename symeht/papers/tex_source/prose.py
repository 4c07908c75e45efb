r"""What the words around a formula say about its symbols, as in "For all $n \ge 2$" or "for large enough $n$".

Words are not understood, only matched. So little is taken as given, and much as a reason not to refute.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symeht.papers.tex_source.clauses import LASTING, SUPPOSING, KeywordClause, clauses_of
from symeht.papers.tex_source.documents import RELATION_SIGNS, Item
from symeht.papers.tex_source.extents import Extents, adds_a_part, states_a_relation
from symeht.papers.tex_source.lexer import DIRECTIVE, latex_tokens
from symeht.papers.tex_source.mentions import Mention, demoted
from symeht.papers.tex_source.purposes import (
    Purpose,
    caveat_in,
    objection_in,
    purpose_of,
    qualifying_words,
    seeking_words,
)
from symeht.papers.tex_source.sentences import Border, Unit, is_display, sentences, words_of
from symeht.papers.tex_source.tokens import Token
from symeht.papers.tex_source.vocabulary import TEXT

__all__ = ["Mention", "Surroundings", "remark_setting", "settings"]

_MAX_MENTIONS = 60
_STATES = {*RELATION_SIGNS, r"\sim"}  # a relation, or the law of a variable
_REACH = 60  # words and formulas on each side of an inline one; a table may be one long sentence
# Words that may restrict the symbols in a way that is not read, from their sentence onwards.
_LASTING_DOUBT = re.compile(
    r"\b(sufficiently \w+|(large|small|big) enough|for (all )?(large|small)|contradiction|contrary|loss of generality"
    r"|w l o g|wlog|(other|remaining|latter|second) case|(be|is|are|for|an|all|any|every) (even|odd)"
    r"|power of|multiple of|divisible|divides|primes?)\b|^(otherwise|else)\b"
)
# These cast doubt on their own sentence alone.
_PASSING_DOUBT = re.compile(
    r"\b(solv(e|es|ing)|equivalent to|only if|iff|otherwise|unless|as long as|except\w*|apart from|other than|whether"
    r"|all but|but (one|two|three|for|not)|almost (all|every)|finitely|(all|every|any) such|rearranging"
    r"|under (\w+ ){0,2}(assumptions?|conditions?|hypothes[ie]s)|(is|are|be) (false|wrong|incorrect)"
    r"|fails? to hold|not (true|hold|follow|have|always|necessarily|in general))\b"
    r"|[^\x00-\u024f]{2,}"  # no word in another script is matched
)
# The last words before a display that is asserted, rather than named, sought or supposed.
_ASSERTING = re.compile(
    r"(^|\b(have|has|get|obtain|find|see|compute|calculate|estimate|conclude|deduce|derive|know|note|use|then|thus|hence"
    r"|so|therefore|consequently|moreover|furthermore|further|also|finally|now|next|clearly|similarly|again|and|since"
    r"|as|because|gives?|yields?|impl(y|ies)|shows?|follows|holds?|satisf(y|ies)|is|are|equals|becomes|least|most|by"
    r"|probability|observe|recall|inequality|identity|bound|estimates?)( that)?)$"
)
# The last words before a display that is supposed.
_SUPPOSED = re.compile(r"\b(if|whenever|provided|assume|suppose|(provided|such|(suppose|assum\w+)((?! then).)*) that)$")
_OPENS_WITH_IF = re.compile(
    r"((hence|thus|therefore|so|then|now|also|moreover|and|but) )?(if|for (all|any|each|every) (\w+ ){0,8}such that)"
)


class Surroundings(NamedTuple):
    """What the text says at one display or inline relation."""

    mentions: Sequence[Mention] = ()
    doubt: str = ""  # words that may restrict the display in a way that is not read
    supposed: bool = False  # the display is itself a hypothesis
    lead: str = ""  # its last words, if they may not assert it
    sought: str = ""  # words that make it a condition to be met
    caveat: str = ""  # words by which it need not hold as written, such as "roughly" or "a contradiction"
    explanations: Sequence[Item] = ()  # the formulas after a "where" that follows it
    purpose: Purpose | None = None  # of an inline relation


def settings(found: Sequence[Item]) -> dict[int, Surroundings]:
    """The surroundings of each display and inline relation, by the `id` of its item."""
    reader = _ProseReader()
    for part in sentences(found):
        if isinstance(part, list):
            reader.read(part)
        elif isinstance(part, Border):
            reader.change_part(part)
        elif part.kind == "directive":
            reader.obey(part)
        else:
            reader.cross(part)
    return reader.surroundings


def remark_setting(remark: Sequence[Token]) -> Surroundings:
    r"""What a remark beside a formula says, such as \text{as } n \ge 5."""
    outside_text = [token for token in remark if not token.text.startswith(TEXT) and token.text not in "()"]
    words, formulas = "", [outside_text]
    for token in remark:
        if token.text.startswith(TEXT):
            pieces = token.text.removeprefix(TEXT).split("$")  # words and formulas in turn
            words += " ".join(pieces[::2]).lower() + " "
            formulas += [latex_tokens(piece, token) for piece in pieces[1::2]]
    doubt = _LASTING_DOUBT.search(words)
    mentions = [Mention(tokens, "aside") for tokens in formulas if tokens]
    return Surroundings(mentions, doubt[0] if doubt else "", caveat=caveat_in(words))


class _ProseReader:
    """Goes through a document in order, and carries what has been said from one sentence to the next."""

    def __init__(self) -> None:
        self.surroundings: dict[int, Surroundings] = {}
        self._carried = Surroundings()
        self._before_theorem: Surroundings | None = None  # what was carried then; None outside theorems and proofs
        self._in_statement = False
        self._latest_display: Item | None = None  # of the sentence before
        self._statement_cases: list[list[Mention]] = []  # of each of its sentences that asserts something
        self._in_text, self._in_theorem = Extents(), Extents()

    @property
    def _extents(self) -> Extents:
        return self._in_text if self._before_theorem is None else self._in_theorem

    def change_part(self, border: Border) -> None:
        self._carry_only(self._extents.past_border(border, self._carried.mentions))

    def cross(self, border: Item) -> None:
        """What a theorem and its proof say ends with them, and only doubt outlasts a section."""
        outside = self._carried if self._before_theorem is None else self._before_theorem
        if border.kind == "open":
            self._carried = self._before_theorem = outside
            self._in_statement, self._in_theorem = True, Extents(in_all_cases=outside.mentions)
            self._statement_cases = []
        elif border.kind == "proof":
            # Of several cases, it is not known which one a step of the proof is about.
            if self._in_statement and len(self._statement_cases) == 1:
                self._carry(self._statement_cases[0])
            if self._before_theorem is None:
                self._before_theorem = self._carried
            self._in_theorem = Extents(in_all_cases=self._carried.mentions)
            self._in_statement = False
        elif border.kind == "close":
            self._carried = outside
            self._before_theorem = None
            self._in_statement = False
        elif border.kind == "section":
            self._carried = Surroundings(doubt=outside.doubt)
            self._before_theorem = None
            self._in_text = Extents()

    def obey(self, directive: Item) -> None:
        match directive.token.text.removeprefix(DIRECTIVE).split():
            case ["reset", *_]:
                self._carried = Surroundings()
                if self._before_theorem is not None:
                    self._before_theorem = Surroundings()
            case ["assume", *_]:
                # The author has now said what holds, so guesses from further up are dropped.
                self._carried = Surroundings([each for each in self._carried.mentions if each.is_certain])
                self._statement_cases = []

    def read(self, sentence: Sequence[Unit]) -> None:
        doubt = self._doubt_in(words_of(sentence))
        self._carry_only(self._extents.in_sentence(sentence, self._carried.mentions))
        stretches, displays = _cut_at_displays(sentence)
        if self._latest_display and (objection := objection_in(sentence)):
            key = id(self._latest_display)
            self.surroundings[key] = self.surroundings[key]._replace(caveat=objection)
        if sentence:
            self._latest_display = displays[-1] if displays else None
        clauses = [clauses_of(stretch, after_display=place > 0) for place, stretch in enumerate(stretches)]
        in_force: list[Mention] = []
        for place, display in enumerate(displays):
            in_force = self._still_in_force(in_force, clauses[place])
            self._read_inline(stretches[place], in_force, doubt)
            self._carry_clauses(clauses[place])
            # New hypotheses replace earlier ones: "if A then [display], and if B then [display]".
            leading = [clause for clause in clauses[place] if not clause.qualifies_display]
            in_force = self._passing_hypotheses(leading) or in_force
            mentions = [*self._carried.mentions, *in_force, *_said_afterwards(clauses[place + 1])]
            supposed = _supposes(stretches[place]) and not _is_conclusion(stretches[place], stretches[place + 1 :])
            self.surroundings[id(display)] = Surroundings(
                mentions,
                doubt,
                supposed,
                lead=_unclear_lead(stretches[place]),
                sought=seeking_words(stretches[place][-_REACH:]),
                caveat=caveat_in(words_of(sentence)),
                explanations=_explanations([*stretches[place + 1], *displays[place + 1 : place + 2]]),
            )
            if supposed:
                self._carry([Mention(display.tokens, "condition")])
        self._read_inline(stretches[-1], self._still_in_force(in_force, clauses[-1]), doubt)
        self._carry_clauses(clauses[-1])
        if self._in_statement:
            hypotheses = self._passing_hypotheses([clause for of_stretch in clauses for clause in of_stretch])
            if adds_a_part(sentence):
                self._statement_cases += [[], hypotheses]  # the part before it may have been in words alone
            elif hypotheses or states_a_relation(sentence):
                self._statement_cases.append(hypotheses)

    def _still_in_force(self, in_force: list[Mention], clauses: Sequence[KeywordClause]) -> list[Mention]:
        """A case that the clauses end is over for the later sentences too."""
        for ending in (each for clause in clauses for each in clause.endings):
            in_force = ending.applied_to(in_force, are_lasting=False)
            self._carry_only(ending.applied_to(self._carried.mentions, are_lasting=True))
        return in_force

    def _read_inline(self, stretch: list[Unit], in_force: Sequence[Mention], doubt: str) -> None:
        """Each relation is under what the rest of the sentence says, and never under itself."""
        for place, formula in enumerate(stretch):
            if isinstance(formula, str) or not any(token.text in _STATES for token in formula.tokens):
                continue
            before, after = stretch[max(0, place - _REACH) : place], stretch[place + 1 : place + _REACH]
            own_clause = clauses_of([*before, formula], after_display=False)[-1]
            earlier = self._latest_case(in_force, clauses_of(before, after_display=False))
            self.surroundings[id(formula)] = Surroundings(
                [*self._carried.mentions, *earlier, *_said_afterwards(clauses_of(after, after_display=True))],
                doubt or qualifying_words(before, after),
                sought=seeking_words(before),
                explanations=_explanations(after),
                purpose=purpose_of(formula, own_clause, before, after),
            )

    def _latest_case(self, in_force: Sequence[Mention], clauses: Sequence[KeywordClause]) -> list[Mention]:
        """A case that follows a conclusion replaces the one before: "if A then B, and if C then"."""
        lasting: list[Mention] = []
        passing, has_concluded = [*in_force], bool(in_force)
        for clause in clauses:
            if self._lasts(clause):
                lasting += clause.mentions
                continue
            if has_concluded and self._passing_hypotheses([clause]):
                passing, has_concluded = demoted(passing), False
            passing += clause.mentions
            has_concluded = has_concluded or not all(mention.is_certain for mention in clause.mentions)
        return [*lasting, *passing]

    def _doubt_in(self, words: str) -> str:
        """The doubt about a sentence. One that lasts is carried on, and unsettles a theorem's hypotheses."""
        if lasting := _LASTING_DOUBT.search(words):
            mentions = self._carried.mentions
            if self._before_theorem is not None:
                mentions = demoted(mentions)
            self._carried = Surroundings(mentions, doubt=lasting[0])
        passing = _PASSING_DOUBT.search(words)
        return passing[0] if passing else self._carried.doubt

    def _lasts(self, clause: KeywordClause) -> bool:
        return clause.keyword in LASTING or (clause.keyword in SUPPOSING and self._in_statement)

    def _passing_hypotheses(self, clauses: Sequence[KeywordClause]) -> list[Mention]:
        """Those that are certain only within their sentence."""
        passing = [clause for clause in clauses if not self._lasts(clause)]
        return [mention for clause in passing for mention in clause.mentions if mention.is_certain]

    def _carry_clauses(self, clauses: Sequence[KeywordClause]) -> None:
        for clause in clauses:
            self._carry(clause.mentions if self._lasts(clause) else demoted(clause.mentions))

    def _carry(self, mentions: Sequence[Mention]) -> None:
        earlier = self._carried.mentions
        mentions = [each for each in mentions if each.role != "introduced" or _may_speak_of(earlier, each.tokens)]
        self._extents.add(mentions)
        self._carry_only(_latest([*earlier, *mentions]))

    def _carry_only(self, mentions: Sequence[Mention]) -> None:
        self._carried = self._carried._replace(mentions=mentions)


def _may_speak_of(mentions: Sequence[Mention], names: Sequence[Token]) -> bool:
    letters = {token.text for token in names if token.text.lstrip("\\").isalpha()}
    hypotheses = (each for each in mentions if each.role in ("given", "universal"))
    return any(token.text in letters for each in hypotheses for token in each.tokens)


def _latest(mentions: Sequence[Mention]) -> list[Mention]:
    """Descriptions are many, and must not crowd out the hypotheses. The last one that is dropped leaves a mark."""
    described = [place for place, each in enumerate(mentions) if each.role == "described"]
    others = [place for place, each in enumerate(mentions) if each.role not in ("described", "forgotten")]
    kept = {*described[-_MAX_MENTIONS:], *others[-_MAX_MENTIONS:]}
    last_dropped = max((place for place in range(len(mentions)) if place not in kept), default=None)
    return [
        mention._replace(role="forgotten") if place == last_dropped else mention
        for place, mention in enumerate(mentions)
        if place in kept or place == last_dropped
    ]


def _cut_at_displays(sentence: Sequence[Unit]) -> tuple[list[list[Unit]], list[Item]]:
    """Display i lies between the stretches i and i + 1."""
    stretches: list[list[Unit]] = [[]]
    displays = []
    for unit in sentence:
        if is_display(unit):
            displays.append(unit)
            stretches.append([])
        else:
            stretches[-1].append(unit)
    return stretches, displays


def _said_afterwards(clauses: Sequence[KeywordClause]) -> list[Mention]:
    """Of the clauses after a display, only those right behind it are certainly about it."""
    mentions = []
    for clause in clauses:
        if clause.qualifies_display:
            mentions += clause.mentions
        else:
            mentions += [each._replace(comes_later=True) for each in demoted(clause.mentions)]
    return mentions


def _explanations(after: Sequence[Unit]) -> list[Item]:
    """The formulas from the first "where" or "with" onwards."""
    start = next((place for place, unit in enumerate(after[:_REACH]) if unit in ("where", "with")), len(after))
    return [unit for unit in after[start : start + _REACH] if isinstance(unit, Item)]


def _supposes(stretch: Sequence[Unit]) -> bool:
    """Whether the display after it is a hypothesis. In "if $x > 0$ [display]" the inline formula is."""
    return bool(_SUPPOSED.search(words_of(stretch))) and isinstance(stretch[-1], str)


def _is_conclusion(before: Sequence[Unit], later: Sequence[Sequence[Unit]]) -> bool:
    """As the display of "Hence, if $x > 0$, [display]." is. In a longer sentence it may be one more condition."""
    is_last = len(later) == 1 and not words_of(later[0])
    follows_formula = len(before) > 1 and before[-1] == "," and isinstance(before[-2], Item)
    return is_last and follows_formula and bool(_OPENS_WITH_IF.fullmatch(words_of(before)))


def _unclear_lead(stretch: Sequence[Unit]) -> str:
    """The last words before a display, or nothing if they assert it."""
    units = [unit for unit in stretch if unit not in (",", ":")]
    ends_in_formula = bool(units) and isinstance(units[-1], Item)
    words = words_of(units)
    if ends_in_formula or _ASSERTING.search(words):
        return ""
    return " ".join(words.split()[-3:])
