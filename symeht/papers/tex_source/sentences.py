"""Cutting a document into sentences. A display is part of the sentence that runs through it."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import TypeGuard

from symeht.papers.tex_source.documents import RELATION_SIGNS, Item, edge
from symeht.papers.tex_source.tokens import Token, commands

_WORD_OR_MARK = re.compile(r"[^\W\d_]+(?:-[a-z]+)?|\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\[{}]|[.,;:?{}]")
_PARTS = commands("item paragraph subparagraph")
_ASIDES = commands("footnote footnotetext caption")
_LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum", "remark", "exercise", "problem")
_LIST_STARTS, _LIST_ENDS = ({edge(side, name) for name in _LISTS} for side in ("begin", "end"))
_BETWEEN_SENTENCES = _PARTS | _LIST_STARTS | _LIST_ENDS
_TAIL = 12  # tokens at the end of a display, among which its full stop is sought

Unit = str | Item  # a word in lower case or a punctuation mark; an inline formula or a display


class Border(Enum):
    """Of a part of the text that has no heading of a section: a list's item, a case, a footnote."""

    START = auto()
    NEXT = auto()
    END = auto()


def is_display(unit: Unit) -> TypeGuard[Item]:
    return isinstance(unit, Item) and unit.kind == "display"


def words_of(units: Sequence[Unit]) -> str:
    """Without formulas and punctuation."""
    return " ".join(unit for unit in units if isinstance(unit, str) and unit[0].isalpha())


def sentences(found: Sequence[Item]) -> Iterator[list[Unit] | Item | Border]:
    """Each sentence, with the displays in it, and the borders and directives between sentences."""
    cutter = _Cutter()
    for item in found:
        if item.kind in ("inline", "display"):
            cutter.sentence.append(item)
            if item.kind == "display" and _ends_in_full_stop(item.tokens):
                yield cutter.cut()
        elif item.kind == "words":
            for word in _WORD_OR_MARK.findall(item.token.text):
                yield from cutter.after(word)
        elif item.kind == "directive":
            yield item
        elif item.kind != "problem":
            yield cutter.cut()
            yield item
    yield cutter.cut()


class _Cutter:
    def __init__(self) -> None:
        self.sentence: list[Unit] = []
        self._depths: list[int] = []  # of the braces in each footnote or caption that is open

    def cut(self) -> list[Unit]:
        sentence, self.sentence = self.sentence, []
        return sentence

    def after(self, word: str) -> Iterator[list[Unit] | Border]:
        previous = self.sentence[-1] if self.sentence else ""
        if word in ("{", "}"):
            yield from self._after_brace(word)
            return
        if _starts_sentence(word, previous):
            yield self.cut()
        if word in _ASIDES:
            self._depths.append(0)
        if border := _border_at(word, is_first=not self.sentence):
            yield border
        if not word.startswith("\\"):
            self.sentence.append(word.lower())
        if _ends_sentence(word, previous):
            yield self.cut()

    def _after_brace(self, brace: str) -> Iterator[list[Unit] | Border]:
        if self._depths:
            self._depths[-1] += 1 if brace == "{" else -1
            if self._depths[-1] <= 0:
                self._depths.pop()
                yield self.cut()
                yield Border.END


def _border_at(word: str, is_first: bool) -> Border | None:
    if word in _ASIDES or word in _LIST_STARTS:
        return Border.START
    if word in _PARTS or (is_first and word == "Case"):
        return Border.NEXT
    return Border.END if word in _LIST_ENDS else None


def _starts_sentence(word: str, previous: Unit) -> bool:
    return word in _BETWEEN_SENTENCES or (word[0].isupper() and is_display(previous))


def _ends_sentence(word: str, previous: Unit) -> bool:
    abbreviated = isinstance(previous, str) and len(previous) == 1  # as in "i.e."
    return word in (".", "?") and not abbreviated


def _ends_in_full_stop(display: Sequence[Token]) -> bool:
    r"""The dots in 0.5 and in \right. are not full stops."""
    for place in reversed(range(len(display))[-_TAIL:]):
        text = display[place].text
        if text == ".":
            is_decimal_point = place + 1 < len(display) and display[place + 1].text.isdigit()
            return not is_decimal_point and display[place - 1].text != r"\right"
        if text == "," or text in RELATION_SIGNS:
            break
    return False
