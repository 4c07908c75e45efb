"""What a document holds for the checker: displays, directives, the running text, and the borders of its parts."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symeht.reading.cleaning import commands
from symeht.reading.lexer import DIRECTIVE
from symeht.reading.macros import PROBLEM
from symeht.reading.tokens import Token, with_spaces

_DISPLAYS = "equation align gather multline eqnarray flalign alignat displaymath dmath IEEEeqnarray"
_CLOSERS = {f"\\begin{{{name}}}": f"\\end{{{name}}}" for name in _DISPLAYS.split()} | {r"\[": r"\]"}
_WITH_COLUMNS = (r"\begin{alignat}", r"\begin{IEEEeqnarray}")
_SECTIONS = commands("chapter section subsection subsubsection")
_RESULTS = "theorem lemma proposition corollary claim example fact observation thm lem prop cor"
_OPENS = {f"\\begin{{{name}}}" for name in _RESULTS.split()}
_PROOFS = (r"\begin{proof}", r"\begin{IEEEproof}")
_ENDS = {f"\\end{{{name}}}" for name in [*_RESULTS.split(), "proof", "IEEEproof"]}
_KEYS = commands("label ref eqref cref Cref autoref cite citep citet")
COMPARISONS = {"=", "<", ">", *commands("le leq ge geq leqslant geqslant")}
RELATION_SIGNS = COMPARISONS | commands("in ne neq coloneqq ll gg approx to")


class Item(NamedTuple):
    """`open` and `close` surround a theorem with its proof. The token of `words` holds all their text."""

    kind: Literal["display", "directive", "problem", "inline", "words", "section", "open", "proof", "close"]
    token: Token
    tokens: Sequence[Token] = ()


def items(tokens: Sequence[Token]) -> Iterator[Item]:
    tokens = tokens[: next((at for at, token in enumerate(tokens) if token.text == r"\end{document}"), None)]
    place = words_from = 0
    while place < len(tokens):
        found, after = _items_at(tokens, place)
        if found is not None:
            if words := with_spaces(tokens[words_from:place]):
                yield Item("words", tokens[words_from]._replace(text=words))
            yield from found
            words_from = after
        place = after
    if words := with_spaces(tokens[words_from:]):
        yield Item("words", tokens[words_from]._replace(text=words))


def _text(tokens: Sequence[Token], place: int) -> str:
    return tokens[place].text if place < len(tokens) else ""


def _items_at(tokens: Sequence[Token], place: int) -> tuple[list[Item] | None, int]:
    """What starts here, or None if it is running text, and where it ends."""
    token, word = tokens[place], tokens[place].text
    if word in _CLOSERS or (word == _text(tokens, place + 1) == "$" and not tokens[place + 1].spaced):
        return _display(tokens, place)
    if word in ("$", r"\("):
        return _inline(tokens, place)
    if word in _KEYS and _text(tokens, place + 1) == "{":
        return [], _after_group(tokens, place + 1)
    found = None
    if word.startswith(DIRECTIVE):
        found = Item("directive", token)
    elif word.startswith(PROBLEM):
        found = Item("problem", token)
    elif word in _CLOSERS.values():
        found = Item("problem", token._replace(text=f"{PROBLEM}{word} closes no display"))
    elif word in _SECTIONS:
        found = Item("section", token)
    elif word in _OPENS:
        found = Item("open", token)
    elif word in _PROOFS:
        found = Item("proof", token)
    elif word in _ENDS and not _proof_follows(tokens, place + 1):
        found = Item("close", token)
    return found and [found], place + 1


def _after_group(tokens: Sequence[Token], place: int) -> int:
    """Past the next }, if it comes before any mathematics."""
    for at in range(place, min(place + 200, len(tokens))):
        if tokens[at].text in ("}", "$", *_CLOSERS) or tokens[at].text[0] == "%":
            return at + (tokens[at].text == "}")
    return place


def _proof_follows(tokens: Sequence[Token], place: int) -> bool:
    while _text(tokens, place).startswith(DIRECTIVE):
        place += 1
    return _text(tokens, place) in _PROOFS


def _inline(tokens: Sequence[Token], start: int) -> tuple[list[Item] | None, int]:
    """A dollar that is never closed must not hide what follows it."""
    depth = 0
    for place in range(start + 1, min(start + 2000, len(tokens))):
        word = tokens[place].text
        depth += (word == "{") - (word == "}")
        if word in ("$", r"\)") and depth <= 0:
            return [Item("inline", tokens[start], tokens[start + 1 : place])], place + 1
        if word in _CLOSERS or word in _CLOSERS.values() or word[0] == "%" or (word == r"\(" and depth <= 0):
            break
    return [], start + 1


def _display(tokens: Sequence[Token], place: int) -> tuple[list[Item], int]:
    opener = tokens[place]
    dollars = opener.text == "$"
    place += 1 + dollars
    if opener.text in _WITH_COLUMNS and _text(tokens, place) == "{":
        place = _after_group(tokens, place)
    start, borders = place, {"", *_CLOSERS, *_CLOSERS.values()}
    while _text(tokens, place) not in borders and not (
        dollars and _text(tokens, place) == _text(tokens, place + 1) == "$"
    ):
        place += 1
    body = tokens[start:place]
    found = [Item("directive", part) for part in body if part.text.startswith(DIRECTIVE)]
    if _text(tokens, place) != _CLOSERS.get(opener.text, "$"):
        return [*found, Item("problem", opener._replace(text=f"{PROBLEM}this display is never closed"))], place
    formula = [part for part in body if not part.text.startswith(DIRECTIVE)]
    return [*found, Item("display", opener, formula)], place + 1 + dollars
