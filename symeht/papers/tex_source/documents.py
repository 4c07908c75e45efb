"""What a document holds for the checker: displays, directives, the running text, and the borders of its parts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from symeht.papers.tex_source.lexer import DIRECTIVE
from symeht.papers.tex_source.tokens import DEPTH_CHANGE, PROBLEM, UNSURE, Token, commands, with_spaces
from symeht.papers.tex_source.vocabulary import ROW


def edge(side: str, environment: str) -> str:
    r"""The token for \begin{name} or \end{name}. A star changes only the numbering."""
    return f"\\{side}{{{environment.rstrip('*')}}}"


_WITH_COLUMNS = ("alignat", "xalignat", "xxalignat", "IEEEeqnarray", "empheq")
DISPLAYS = ("equation", "align", "gather", "multline", "eqnarray", "flalign", "displaymath", "dmath", *_WITH_COLUMNS)
DISPLAY_CLOSERS = {edge("begin", name): edge("end", name) for name in DISPLAYS} | {r"\[": r"\]"}
RESULTS = tuple("theorem lemma proposition corollary claim example fact observation thm lem prop cor".split())  # noqa: SIM905
_SECTIONS = commands("chapter section subsection subsubsection")
_OPENS = {edge("begin", name) for name in RESULTS}
_PROOFS = (r"\begin{proof}", r"\begin{IEEEproof}")
_ENDS = {edge("end", name) for name in (*RESULTS, "proof", "IEEEproof")}
_KEYS = commands("label ref eqref cref Cref autoref cite citep citet")
STRUCTURE = _SECTIONS | _KEYS | commands(r"[ ] ( ) \ item par text quad qquad nonumber tag left right , ; ! { }")
_ONLY_IN_MATH = commands("frac dfrac binom sum prod sqrt le leq ge geq ne neq cdot")
_MATH_ENVIRONMENT = re.compile(r"\\begin\{(?!subequations)\w*(eq(n|u|s?\})|math|align|cases|gather|darray)")
COMPARISONS = {"=", "<", ">", *commands("le leq ge geq leqslant geqslant leqq geqq lt gt")}
_LEADS_ON = COMPARISONS | {"+", "-"}
_LEADS_ON |= commands("cdot times sim approx Rightarrow Longrightarrow implies Leftrightarrow iff")
RELATION_SIGNS = COMPARISONS | commands("in ne neq coloneqq coloneq triangleq defeq nleq ngeq ll gg approx to")


class Item(NamedTuple):
    """`open` and `close` surround a theorem with its proof. The token of `words` holds all their text.

    A `key` is a \\label, a \\ref or the like, with its argument.
    """

    kind: Literal["display", "directive", "problem", "inline", "words", "section", "open", "proof", "close", "key"]
    token: Token
    tokens: Sequence[Token] = ()


def items(tokens: Sequence[Token]) -> Iterator[Item]:
    return without_keys(items_and_keys(tokens))


def without_keys(found: Iterable[Item]) -> Iterator[Item]:
    return (item for item in found if item.kind != "key")


def keys_in(formula: Item) -> Iterator[Item]:
    """Those inside a display."""
    for place, token in enumerate(formula.tokens):
        if token.text in _KEYS:
            yield from _items_at(formula.tokens, place)[0] or ()


def items_and_keys(tokens: Sequence[Token]) -> Iterator[Item]:
    place = words_from = 0
    reported = False  # mathematics outside any formula, since the last item
    while place < len(tokens):
        found, after = _items_at(tokens, place)
        if found is None and not reported and _is_stray_math(tokens, place):
            problem = PROBLEM + "this is mathematics in no display that is known, so it is not read"
            yield Item("problem", tokens[place]._replace(text=problem))
            reported = True
        reported = reported and not any(without_keys(found or ()))
        if found is not None:
            if words := with_spaces(tokens[words_from:place]):
                yield Item("words", tokens[words_from]._replace(text=words))
            yield from found
            words_from = after
        place = after
    if words := with_spaces(tokens[words_from:]):
        yield Item("words", tokens[words_from]._replace(text=words))


def _is_stray_math(tokens: Sequence[Token], place: int) -> bool:
    word = tokens[place].text
    aligned = word == "&" and _text(tokens, place + 1) == "=" and not tokens[place + 1].spaced
    return aligned or word in _ONLY_IN_MATH or bool(_MATH_ENVIRONMENT.match(word))


def _text(tokens: Sequence[Token], place: int) -> str:
    return tokens[place].text if place < len(tokens) else ""


def _items_at(tokens: Sequence[Token], place: int) -> tuple[list[Item] | None, int]:
    """What starts here, or None if it is running text, and where it ends."""
    token, word = tokens[place], tokens[place].text
    if _opens_display(tokens, place):
        return _displays_in_a_row(tokens, place)
    if word in ("$", r"\("):
        return _inline(tokens, place)
    if word in _KEYS and _text(tokens, place + 1) == "{":
        end = _after_group(tokens, place + 1)
        return [Item("key", token, tokens[place + 2 : end - 1])], end
    found = None
    if word.startswith(DIRECTIVE):
        found = Item("directive", token)
    elif word.startswith(PROBLEM):
        found = Item("problem", token)
    elif word in DISPLAY_CLOSERS.values():
        found = Item("problem", token._replace(text=f"{PROBLEM}{word} closes no display"))
    elif word in _SECTIONS:
        found = Item("section", token)
    elif word in _OPENS:
        found = Item("open", token)
    elif word in _PROOFS:
        found = Item("proof", token)
    elif word in _ENDS and not _proof_follows(tokens, place + 1):
        found = Item("close", token)
    return None if found is None else [found], place + 1


def _after_group(tokens: Sequence[Token], place: int) -> int:
    """Past the next }, if it comes before any mathematics."""
    for at in range(place, min(place + 200, len(tokens))):
        word = tokens[at].text
        if word == "}":
            return at + 1
        if word == "$" or word in DISPLAY_CLOSERS or word[0] == "%":
            return at
    return place


def _after(tokens: Sequence[Token], place: int, closer: str) -> int:
    return next((at + 1 for at in range(place, len(tokens)) if tokens[at].text == closer), place)


def _proof_follows(tokens: Sequence[Token], place: int) -> bool:
    while _text(tokens, place).startswith(DIRECTIVE):
        place += 1
    return _text(tokens, place) in _PROOFS


def _inline(tokens: Sequence[Token], start: int) -> tuple[list[Item] | None, int]:
    """A dollar that is never closed must not hide what follows it."""
    depth = 0
    for place in range(start + 1, min(start + 2000, len(tokens))):
        word = tokens[place].text
        depth += DEPTH_CHANGE.get(word, 0)
        if word in ("$", r"\)") and depth <= 0:
            return [Item("inline", tokens[start], tokens[start + 1 : place])], place + 1
        if (
            word in DISPLAY_CLOSERS
            or word in DISPLAY_CLOSERS.values()
            or word.startswith(DIRECTIVE)
            or (word == r"\(" and depth <= 0)
        ):
            break
    return [Item("problem", tokens[start]._replace(text=f"{PROBLEM}this formula is never closed"))], start + 1


def _opens_display(tokens: Sequence[Token], place: int) -> bool:
    word = _text(tokens, place)
    return word in DISPLAY_CLOSERS or (word == _text(tokens, place + 1) == "$" and not tokens[place + 1].spaced)


def _displays_in_a_row(tokens: Sequence[Token], place: int) -> tuple[list[Item], int]:
    r"""\[ a = \] \[ = b \] is one display with two rows."""
    found, place = _display(tokens, place)
    rows = list(found[-1].tokens)
    while _breaks_off(found[-1]) and _opens_display(tokens, place):
        following, after = _display(tokens, place)
        if [item.kind for item in following] != ["display"]:
            break
        rows += [tokens[place]._replace(text=ROW), *following[0].tokens]
        found[-1], place = found[-1]._replace(tokens=rows), after
    return found, place


def _breaks_off(display: Item) -> bool:
    return display.kind == "display" and bool(display.tokens) and display.tokens[-1].text in _LEADS_ON


def _display(tokens: Sequence[Token], place: int) -> tuple[list[Item], int]:
    opener = tokens[place]
    dollars = opener.text == "$"
    delimiter_length = 2 if dollars else 1
    place += delimiter_length
    doubts = [token for token in tokens[place : place + 1] if token.text.startswith(PROBLEM)]
    place += len(doubts)
    if opener.text in (r"\begin{empheq}", r"\begin{dmath}") and _text(tokens, place) == "[":
        doubts.append(opener._replace(text=f"{UNSURE}the options of this display are not read"))
        place = _after(tokens, place, "]")
    if opener.text[7:-1] in _WITH_COLUMNS:
        place = _after_group(tokens, place) if _text(tokens, place) == "{" else place + 1
    start, borders = place, {"", *DISPLAY_CLOSERS, *DISPLAY_CLOSERS.values()}
    while _text(tokens, place) not in borders and not (
        dollars and _text(tokens, place) == _text(tokens, place + 1) == "$"
    ):
        place += 1
    body = [*doubts, *tokens[start:place]]
    found = [Item("directive", part) for part in body if part.text.startswith(DIRECTIVE)]
    if _text(tokens, place) != DISPLAY_CLOSERS.get(opener.text, "$"):
        return [*found, Item("problem", opener._replace(text=f"{PROBLEM}this display is never closed"))], place
    formula = [part for part in body if not part.text.startswith(DIRECTIVE)]
    return [*found, Item("display", opener, formula)], place + delimiter_length
