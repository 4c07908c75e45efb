"""What speaks for and against a change being a slip, as numbers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from symeht.papers.parsing.latex_letters import is_digit, is_letter
from symeht.papers.steps.reading.copying.changes import Change, changes_at, is_counted_through
from symeht.papers.steps.reading.copying.phrases import END_OF_SCRIPT, Phrases, Words, context_of, printed
from symeht.papers.tex_source.tokens import Token, commands

_SURE_CONTEXT = 7  # with so many words on either side, a piece that stands elsewhere too is surely meant
_RUNNING = commands("sum prod")  # under these an index is no time

Evidence = dict[str, float]


class _Difference(NamedTuple):
    """From `start` the side has `own` where the other side has `others`."""

    start: int
    own: Words
    others: Words


class Copy:
    """One side of a link, taken as a copy of the other side and of the rest of the paper."""

    def __init__(self, side: Sequence[Token], other: Sequence[Token], phrases: Phrases) -> None:
        self.printed, self._phrases = printed(side), phrases
        self._words, self._other_words = self.printed.words, printed(other).words
        self._side, self._other = phrases.phrase(self._words), phrases.phrase(self._other_words)
        self._nearby = phrases.near(side, but_not=other)

    def doubts(self, is_equation: bool, is_first_side: bool) -> list[tuple[Change, Evidence]]:
        changes = [each for each in self._changes() if self._restores_a_phrase(each)]
        changes = [each for each in changes if not (each.written and is_counted_through(each.start, self._words))]
        kinds = Counter((change.written, change.original) for change in changes)
        of_link: Evidence = {
            "is an equation": is_equation,
            "is the first side": is_first_side,
            "words": len(self._words),
            "share of phrases carried over": self._carried_over(),
            "doubts": len(changes),
        }
        return [
            (each, of_link | self._of_change(each) | {"doubts alike": kinds[each.written, each.original]})
            for each in changes
        ]

    def plain_changes(self) -> list[Change]:
        changes = (each for each in self._changes() if each.written)
        return [each for each in changes if not is_letter(each.written[0]) or self._restores_a_phrase(each)]

    def may_be_a_recurrence(self, change: Change) -> bool:
        """It only shifts an index that the other side has too, as in x_{t+1} = a x_t."""
        if (change.written and change.original) or not _RUNNING.isdisjoint(self._words + self._other_words):
            return False
        name = (*self._words[max(0, change.start - 3) : change.start], *change.original, self._words[change.end])
        return self._phrases.phrase(name) in self._other

    def gives_other_formula(self, change: Change) -> bool:
        return self._phrases.is_formula(self._phrases.phrase(change.undone_in(self._words)))

    def _changes(self) -> Iterator[Change]:
        letters = sorted(set(filter(is_letter, self._words + self._other_words)))
        for start in range(1, len(self._words) - 1):
            if self._phrases.count(self._side[max(0, start - _SURE_CONTEXT) : start + _SURE_CONTEXT + 2]) <= 1:
                yield from changes_at(start, self._words, letters)

    def _restores_a_phrase(self, change: Change) -> bool:
        """Whether the original would be more usual than what is written."""
        count, ahead, behind = self._phrases.count, self._side[: change.start], self._side[change.end :]
        original, written = self._phrases.phrase(change.original), self._phrases.phrase(change.written)
        if not count(ahead[-1] + original + behind[0]):
            return False
        if ahead + original + behind == self._other:
            return False  # this one change is what the step says
        as_written = context_of(written, ahead, behind, lambda phrase: count(phrase) > 1)
        return context_of(original, ahead, behind, lambda phrase: count(phrase) > 0).longest > as_written.longest

    def _of_change(self, change: Change) -> Evidence:
        word, before = "".join(change.written[:1]), self._words[: change.start]
        difference = next((each for each in self._differences if 0 <= change.start - each.start < len(each.own)), None)
        alike = [each for each in self._differences if (each.own, each.others) == (change.written, change.original)]
        return {
            **{f"original: {name}": value for name, value in self._of_piece(change, change.original, 0).items()},
            **{f"written: {name}": value for name, value in self._of_piece(change, change.written, 1).items()},
            "words gained": len(change.written) - len(change.original),
            "changes a letter": is_letter(word),
            "changes a digit": is_digit(word),
            "depth of scripts": before.count("_") + before.count("^") - before.count(END_OF_SCRIPT),
            "has a script or an argument": self._words[change.end] in ("_", "("),
            "differences between the sides": len(self._differences),
            "words in its difference": len(difference.own + difference.others) if difference else 0,
            "other differences alike": len([each for each in alike if each.start != change.start]),
            "gives another formula": self.gives_other_formula(change),
            "may be a recurrence": self.may_be_a_recurrence(change),
        }

    def _of_piece(self, change: Change, words: Words, own_copies: int) -> Evidence:
        """How usual these words are in the place of the change. The side itself has so many copies of them."""
        ahead, piece, behind = self._side[: change.start], self._phrases.phrase(words), self._side[change.end :]

        def count(phrase: str) -> int:
            return self._phrases.count(phrase) - own_copies

        in_paper = context_of(piece, ahead, behind, lambda phrase: count(phrase) > 0)
        elsewhere = context_of(piece, ahead, behind, lambda phrase: count(phrase) > self._other.count(phrase))
        in_side, in_other = (each.count(words[0]) if words else 0 for each in (self._words, self._other_words))
        return {
            "context in the paper": in_paper.longest,
            "context on both sides": in_paper.on_both_sides,
            "context outside the link": elsewhere.longest,
            "context in the other side": context_of(piece, ahead, behind, self._other.__contains__).longest,
            "context nearby": context_of(piece, ahead, behind, self._nearby.__contains__).longest,
            "uses after its neighbour": count(ahead[-1] + piece),
            "uses before its neighbour": count(piece + behind[0]),
            "uses between its neighbours": count(ahead[-1] + piece + behind[0]),
            "uses between two on each side": count(ahead[-2:] + piece + behind[:2]),
            "uses in the side": in_side,
            "uses in the other side": in_other,
            "surplus over the other side": in_side - in_other,
        }

    @cached_property
    def _differences(self) -> list[_Difference]:
        blocks = SequenceMatcher(None, self._other_words, self._words, autojunk=False).get_opcodes()
        return [
            _Difference(start, self._words[start:end], self._other_words[other_start:other_end])
            for kind, other_start, other_end, start, end in blocks
            if kind != "equal"
        ]

    def _carried_over(self) -> float:
        sides = self._words, self._other_words
        first, second = ({words[at : at + 3] for at in range(len(words) - 2)} for words in sides)
        return 2 * len(first & second) / max(1, len(first) + len(second))
