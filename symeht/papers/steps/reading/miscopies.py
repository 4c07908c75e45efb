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
from symeht.papers.steps.reading.phrases import END_OF_SCRIPT, Phrases, Printed, Words, context_of, printed
from symeht.papers.tex_source.cleaning import TEXT
from symeht.papers.tex_source.tokens import Token, spelled

_MAX_SIDE = 600  # tokens
_MAX_CHANGES = 2
_LEAST_ODDS = -2.5
_SURE_CONTEXT = 7  # with so many words on either side, a piece that stands elsewhere too is surely meant
_SIGNS = ("+", "-")


class Change(NamedTuple):
    """`mended` is the whole side. `written` is the piece that was changed, and `original` what it was."""

    mended: list[Token]
    written: str
    original: str
    odds: float  # that it is a slip, as a natural logarithm


class _Edit(NamedTuple):
    """From `start` the side has `written`, where it may have had `original`."""

    start: int
    written: Words
    original: Words


class _Evidence(NamedTuple):
    """The first six are binary logarithms of how many words are found together with the piece."""

    original_in_left_side: float
    original_in_other_formulas: float
    original_between_its_neighbours: float
    written_in_left_side: float
    written_anywhere: float
    written_between_its_neighbours: float
    carried_over: float  # the share of the two sides' phrases that both have
    changes_a_letter: float
    brings_in_a_letter: float  # that the left side lacks
    changes_an_index: float  # to another letter
    drops_a_shift: float


# A logistic regression of planted slips against unchanged steps; docs/testing.md has the method.
_WEIGHTS = _Evidence(0.58, 0.96, 0.74, -0.63, -1.53, -0.36, 3.22, -0.77, -2.43, -3.69, -4.48)
_PRIOR_ODDS = -2.88


def miscopies_in(right: Sequence[Token], left: Sequence[Token], phrases: Phrases) -> list[Change]:
    """In the right side of a link; the likeliest first."""
    if max(len(left), len(right)) > _MAX_SIDE:
        return []
    copy = printed(right)
    found = [(_odds(evidence), edit) for edit, evidence in _Link(printed(left).words, copy.words, phrases).doubts()]
    likeliest = sorted(found, reverse=True)[:_MAX_CHANGES]
    return [_change(edit, odds, right, copy) for odds, edit in likeliest if odds > _LEAST_ODDS]


def _odds(evidence: _Evidence) -> float:
    return _PRIOR_ODDS + sum(weight * amount for weight, amount in zip(_WEIGHTS, evidence, strict=True))


class _Link:
    def __init__(self, left: Words, right: Words, phrases: Phrases) -> None:
        self._left_words, self._words, self._phrases = left, right, phrases
        self._left, self._right = phrases.phrase(left), phrases.phrase(right)
        self._letters = sorted(set(filter(is_letter, left + right)))
        on_left, on_right = ({side[at : at + 3] for at in range(len(side) - 2)} for side in (left, right))
        self._carried_over = 2 * len(on_left & on_right) / max(1, len(on_left) + len(on_right))

    def doubts(self) -> Iterator[tuple[_Edit, _Evidence]]:
        for start in range(1, len(self._words) - 1):
            if not self._stands_twice(self._right[max(0, start - _SURE_CONTEXT) : start + _SURE_CONTEXT + 2]):
                for edit in _edits_at(start, self._words, self._letters):
                    if evidence := self._evidence_for(edit):
                        yield edit, evidence

    def _stands_twice(self, phrase: str) -> bool:
        return self._phrases.count(phrase) > 1

    def _evidence_for(self, edit: _Edit) -> _Evidence | None:
        """None if the original would be no more usual than what is written."""
        count, left = self._phrases.count, self._left
        beside = ahead, behind = self._right[: edit.start], self._right[edit.start + len(edit.written) :]
        original, written = self._phrases.phrase(edit.original), self._phrases.phrase(edit.written)
        if not count(ahead[-1] + original + behind[0]):
            return None
        original_anywhere = context_of(original, *beside, lambda phrase: count(phrase) > 0)
        written_anywhere = context_of(written, *beside, self._stands_twice)
        if original_anywhere.longest <= written_anywhere.longest:
            return None
        lengths = (
            context_of(original, *beside, lambda phrase: phrase in left).longest,
            context_of(original, *beside, lambda phrase: count(phrase) > left.count(phrase)).longest,
            original_anywhere.on_both_sides,
            context_of(written, *beside, lambda phrase: phrase in left).longest,
            written_anywhere.longest,
            written_anywhere.on_both_sides,
        )
        in_left, in_others, between, written_in_left, anywhere, written_between = (log2(2 + each) for each in lengths)
        changes_a_letter = any(map(is_letter, edit.written))
        return _Evidence(
            in_left,
            in_others,
            between,
            written_in_left,
            anywhere,
            written_between,
            self._carried_over,
            changes_a_letter,
            brings_in_a_letter=changes_a_letter and edit.written[0] not in self._left_words,
            changes_an_index=changes_a_letter and self._words[edit.start - 1] == "_",
            drops_a_shift=not edit.written,
        )


def _edits_at(start: int, words: Words, letters: Sequence[str]) -> Iterator[_Edit]:
    word, following = words[start], words[start + 1]
    if is_digit(word):
        nearby = {str(int(word) + step) for step in (-2, -1, 1, 2)}
        yield from (_Edit(start, (word,), (digit,)) for digit in sorted(nearby) if len(digit) == 1)
    elif word in _SIGNS:
        yield _Edit(start, (word,), ("-" if word == "+" else "+",))
        if following == "1" and not is_digit(words[start + 2]):
            yield _Edit(start, (word, following), ())
    elif is_letter(word):
        yield from (_Edit(start, (word,), (letter,)) for letter in letters if letter != word)
        if following not in (*_SIGNS, "_", "^", "("):
            yield from (_Edit(start + 1, (), (sign, "1")) for sign in _SIGNS)


def _change(edit: _Edit, odds: float, tokens: Sequence[Token], copy: Printed) -> Change:
    start = copy.places[edit.start]
    stop = copy.places[edit.start + len(edit.written) - 1] + 1 if edit.written else start
    here = tokens[min(start, len(tokens) - 1)]
    words = edit.original
    if not edit.written and copy.words[edit.start] == END_OF_SCRIPT and here.text != "}":  # x_i grows into x_{i+1}
        stop, words = start + 1, ("{", here.text, *words, "}")
    original = [here._replace(text=word) for word in words]
    first, last = _piece_around(tokens, start, stop)
    return Change(
        mended=[*tokens[:start], *original, *tokens[stop:]],
        written=_text(tokens[first:last]),
        original=_text([*tokens[first:start], *original, *tokens[stop:last]]),
        odds=odds,
    )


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
    return spelled(tokens).replace(TEXT, "")
