"""A bracket that has no partner in its display. LaTeX prints it without a word, so it often reaches the journal."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symeht.papers.steps.reading.settled import unreadable
from symeht.papers.steps.results import ProofStep, Status
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.documents import Item
from symeht.papers.tex_source.tokens import Cursor, ReadError, Token
from symeht.papers.tex_source.vocabulary import PHANTOMS

_OPENERS, _CLOSERS = ("(", "[", r"\lbrack"), (")", "]", r"\rbrack")
_SQUARE = ("[", "]", r"\lbrack", r"\rbrack")
_NEIGHBOURS = ((0, 1), (1, 0), (0, 2), (2, 0))  # how many displays before and after it
_SUSPICION = 0.3


def unpaired_bracket(tokens: Sequence[Token]) -> Token | None:
    """Round and square ones may close each other, as in (0, 1], and may point outwards, as in ]0, 1[."""
    opened, unopened = list[Token](), list[Token]()
    for token in _visible(tokens):
        if token.text in _OPENERS:
            opened.append(token)
        elif token.text in _CLOSERS and opened:
            opened.pop()
        elif token.text in _CLOSERS:
            unopened.append(token)
    has_outward_end = any(token.text in _SQUARE for token in (*unopened, *opened[1:]))
    if len(opened) == len(unopened) or (has_outward_end and (len(opened) + len(unopened)) % 2 == 0):
        return None
    return unopened[0] if len(unopened) > len(opened) else opened[0]


def pairs_up_nearby(display: Item, items: Sequence[Item]) -> bool:
    """A long formula may be broken into several displays, inside a bracket."""
    shown = [each for each in items if each.kind != "words" or any(map(str.isalpha, each.token.text))]
    place = next(at for at, each in enumerate(shown) if each is display)
    runs = (shown[max(0, place - before) : place + after + 1] for before, after in _NEIGHBOURS)
    joined = (run for run in runs if len(run) > 1 and all(each.kind == "display" for each in run))
    return any(unpaired_bracket([token for each in run for token in each.tokens]) is None for run in joined)


def _visible(tokens: Sequence[Token]) -> Iterator[Token]:
    r"""A \phantom often repeats the start of the row above, with its open brackets."""
    cursor = Cursor(tokens)
    while cursor.peek():
        token = cursor.take()
        if token.text not in PHANTOMS:
            yield token
            continue
        with suppress(ReadError):
            argument(cursor)


def finding_about(bracket: Token, signs: Sequence[Token]) -> ProofStep:
    """It stands at the last of the display's signs before the bracket, or else at the first."""
    before = [sign for sign in signs if (sign.line, sign.column) < (bracket.line, bracket.column)]
    problem = f"the `{bracket.text}` at line {bracket.line}, column {bracket.column} has no partner"
    step = unreadable(ReadError(problem, before[-1] if before else signs[0]))
    return replace(step, _tested=Status.SUSPECT, _suspicion=_SUSPICION)
