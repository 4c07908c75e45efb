"""A piece of a formula that was copied with one token changed.

Most of each line of a calculation is carried over from the line before, or from elsewhere in the paper. A change that
the author meant, such as a shifted index, nearly always gives a phrase that stands elsewhere too. A slip gives a new
one, and undoing it gives a long and usual one. This needs no meaning, so it also works where a step uses a fact.
"""

from collections.abc import Iterator, Sequence
from math import log2
from typing import NamedTuple

from symeht.papers.parsing.brackets import nesting
from symeht.papers.parsing.latex_letters import is_digit, is_letter
from symeht.papers.steps.reading.phrases import Phrases, Printed, Words, context_of, printed
from symeht.papers.tex_source.tokens import Token, commands, spelled
from symeht.papers.tex_source.vocabulary import GUESS, TEXT

_MAX_SIDE = 600  # tokens
_LEAST_ODDS = -2.5
_SURE_CONTEXT = 7  # with so many words on either side, a piece that stands elsewhere too is surely meant
_RUNNING = commands("sum prod")  # under these an index is no time
_SIGNS = ("+", "-")


class Change(NamedTuple):
    """`mended` is the whole side. `written` is the piece that was changed, and `original` what it was."""

    mended: list[Token]
    written: str
    original: str
    odds: float  # that it is a slip, as a natural logarithm
    may_be_a_recurrence: bool  # it only shifts an index that the other side has too, as in x_{t+1} = a x_t
    is_other_formula: bool  # the whole side, once mended, is a formula of its own


class _Edit(NamedTuple):
    """From `start` the side has `written`, where it may have had `original`."""

    start: int
    written: Words
    original: Words


class _Evidence(NamedTuple):
    """The first six are binary logarithms of how many words are found together with the piece."""

    original_in_other_side: float
    original_elsewhere: float
    original_between_its_neighbours: float
    written_in_other_side: float
    written_anywhere: float
    written_between_its_neighbours: float
    carried_over: float  # the share of the two sides' phrases that both have
    changes_a_letter: float
    brings_in_a_letter: float  # that the other side lacks


# A logistic regression of planted slips against unchanged steps; docs/testing.md has the method.
_WEIGHTS = _Evidence(0.53, 0.97, 0.79, -0.62, -1.56, -0.28, 3.16, -0.26, -2.55)
_PRIOR_ODDS = -3.27


def miscopies_in(side: Sequence[Token], other: Sequence[Token], phrases: Phrases) -> list[Change]:
    """In one side of a link."""
    if max(len(side), len(other)) > _MAX_SIDE:
        return []
    copy = printed(side)
    link = _Link(printed(other).words, copy.words, phrases)
    found = [(edit, odds) for edit, evidence in link.doubts() if (odds := _odds(evidence)) > _LEAST_ODDS]
    return [
        Change(*_mended(edit, side, copy), odds, link.may_be_a_recurrence(edit), link.gives_other_formula(edit))
        for edit, odds in found
    ]


def _odds(evidence: _Evidence) -> float:
    return _PRIOR_ODDS + sum(weight * amount for weight, amount in zip(_WEIGHTS, evidence, strict=True))


class _Link:
    def __init__(self, other: Words, side: Words, phrases: Phrases) -> None:
        self._other_words, self._words, self._phrases = other, side, phrases
        self._other, self._side = phrases.phrase(other), phrases.phrase(side)
        self._letters = sorted(set(filter(is_letter, other + side)))
        first, second = ({words[at : at + 3] for at in range(len(words) - 2)} for words in (other, side))
        self._carried_over = 2 * len(first & second) / max(1, len(first) + len(second))

    def doubts(self) -> Iterator[tuple[_Edit, _Evidence]]:
        for start in range(1, len(self._words) - 1):
            if not self._stands_twice(self._side[max(0, start - _SURE_CONTEXT) : start + _SURE_CONTEXT + 2]):
                for edit in _edits_at(start, self._words, self._letters):
                    if evidence := self._evidence_for(edit):
                        yield edit, evidence

    def may_be_a_recurrence(self, edit: _Edit) -> bool:
        if (edit.written and edit.original) or not _RUNNING.isdisjoint(self._words + self._other_words):
            return False
        end = edit.start + len(edit.written)
        name = (*self._words[max(0, edit.start - 3) : edit.start], *edit.original, self._words[end])
        return self._is_in_other_side(self._phrases.phrase(name))

    def gives_other_formula(self, edit: _Edit) -> bool:
        words = (*self._words[: edit.start], *edit.original, *self._words[edit.start + len(edit.written) :])
        return self._phrases.is_formula(self._phrases.phrase(words))

    def _stands_twice(self, phrase: str) -> bool:
        return self._phrases.count(phrase) > 1

    def _is_in_other_side(self, phrase: str) -> bool:
        return phrase in self._other

    def _stands_elsewhere(self, phrase: str) -> bool:
        return self._phrases.count(phrase) > self._other.count(phrase)

    def _evidence_for(self, edit: _Edit) -> _Evidence | None:
        """None if the original would be no more usual than what is written."""
        ahead, behind = self._side[: edit.start], self._side[edit.start + len(edit.written) :]
        original, written = self._phrases.phrase(edit.original), self._phrases.phrase(edit.written)
        if not self._phrases.count(ahead[-1] + original + behind[0]):
            return None
        if ahead + original + behind == self._other:
            return None  # this one change is what the step says
        original_anywhere = context_of(original, ahead, behind, lambda phrase: self._phrases.count(phrase) > 0)
        written_anywhere = context_of(written, ahead, behind, self._stands_twice)
        if original_anywhere.longest <= written_anywhere.longest:
            return None
        changes_a_letter = any(map(is_letter, edit.written))
        return _Evidence(
            original_in_other_side=_bits(context_of(original, ahead, behind, self._is_in_other_side).longest),
            original_elsewhere=_bits(context_of(original, ahead, behind, self._stands_elsewhere).longest),
            original_between_its_neighbours=_bits(original_anywhere.on_both_sides),
            written_in_other_side=_bits(context_of(written, ahead, behind, self._is_in_other_side).longest),
            written_anywhere=_bits(written_anywhere.longest),
            written_between_its_neighbours=_bits(written_anywhere.on_both_sides),
            carried_over=self._carried_over,
            changes_a_letter=changes_a_letter,
            brings_in_a_letter=changes_a_letter and edit.written[0] not in self._other_words,
        )


def _bits(words: int) -> float:
    return log2(2 + words)


def _edits_at(start: int, words: Words, letters: Sequence[str]) -> Iterator[_Edit]:
    word, following = words[start], words[start + 1]
    if is_digit(word) and _is_counted_through(start, words):
        return
    if is_digit(word):
        nearby = {str(int(word) + step) for step in (-2, -1, 1, 2)}
        yield from (_Edit(start, (word,), (digit,)) for digit in sorted(nearby) if len(digit) == 1)
    elif word in _SIGNS:
        yield _Edit(start, (word,), ("-" if word == "+" else "+",))
        if following == "1" and not is_digit(words[start + 2]):
            yield _Edit(start, (word, following), ())
    elif is_letter(word) and words[start - 1] != "d":  # differentials change places
        yield from (_Edit(start, (word,), (letter,)) for letter in letters if letter != word)
        if following not in (*_SIGNS, "_", "^", "("):
            yield from (_Edit(start + 1, (), (sign, "1")) for sign in _SIGNS)


def _is_counted_through(place: int, words: Words) -> bool:
    r"""As the 3 of 2^2 + 3^2 + 4^2 is, and that of A_2 + A_3 + \dots."""
    before, digit, after = words[place - 1 : place + 2]
    runs = {words[at : at + 3] for at in range(len(words))}
    has_lower, has_higher = ((before, str(int(digit) + step), after) in runs for step in (-1, 1))
    return has_lower and (has_higher or r"\dots" in words)


def _mended(edit: _Edit, tokens: Sequence[Token], copy: Printed) -> tuple[list[Token], str, str]:
    """The whole side without the edit, and the piece around it as it is and as it was."""
    words = edit.original
    if edit.written:
        start, stop = copy.places[edit.start], copy.places[edit.start + len(edit.written) - 1] + 1
    else:  # the letter before it gets a shift
        start = copy.places[edit.start - 1]
        stop, words = start + 1, (tokens[start].text, *words)
        if start and tokens[start - 1].text in ("_", "^"):
            words = ("{", *words, "}")
    original = [tokens[start]._replace(text=word) for word in words]
    first, last = _piece_around(tokens, start, stop)
    mended = [*tokens[:start], *original, *tokens[stop:]]
    return mended, _text(tokens[first:last]), _text([*tokens[first:start], *original, *tokens[stop:last]])


def _piece_around(tokens: Sequence[Token], start: int, stop: int) -> tuple[int, int]:
    """A little more than that, with whole brackets and with the owners of its scripts."""
    first, last = max(0, start - 1), min(len(tokens), stop + 1)
    while True:
        depth = lowest = 0
        for token in tokens[first:last]:
            depth += nesting(token.text)
            lowest = min(lowest, depth)
        is_cut_short = depth > lowest or tokens[last - 1].text in ("^", "_")
        if first and (lowest < 0 or tokens[first].text in ("^", "_", "{")):
            first -= 1
        elif last < len(tokens) and (is_cut_short or tokens[last].text == "{"):
            last += 1
        else:
            return first, last


def _text(tokens: Sequence[Token]) -> str:
    return spelled([token for token in tokens if not token.text.startswith(GUESS)]).replace(TEXT, "")
