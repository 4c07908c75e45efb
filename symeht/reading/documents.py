"""What a document holds for the checker: displays, directives, and the borders that limit a definition."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symeht.reading.lexer import DIRECTIVE
from symeht.reading.macros import PROBLEM
from symeht.reading.tokens import Token

_DISPLAYS = "equation align gather multline eqnarray flalign alignat displaymath dmath IEEEeqnarray"
_CLOSERS = {f"\\begin{{{name}}}": f"\\end{{{name}}}" for name in _DISPLAYS.split()} | {r"\[": r"\]"}
_WITH_COLUMNS = (r"\begin{alignat}", r"\begin{IEEEeqnarray}")
_SECTIONS = (r"\chapter", r"\section", r"\subsection", r"\subsubsection")
_RESULTS = "theorem lemma proposition corollary claim example thm lem prop cor"
_OPENS = {f"\\begin{{{name}}}" for name in _RESULTS.split()}
_ENDS = {f"\\end{{{name}}}" for name in [*_RESULTS.split(), "proof"]}
_INLINE_SIGNS = ("=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq")


class Item(NamedTuple):
    """`open` and `close` surround a theorem with its proof; `inline` is a relation in the running text."""

    kind: Literal["display", "directive", "problem", "inline", "section", "open", "close"]
    token: Token
    tokens: Sequence[Token] = ()


def has_display(tokens: Sequence[Token]) -> bool:
    return any(item.kind == "display" for item in items(tokens))


def items(tokens: Sequence[Token]) -> Iterator[Item]:
    def text(at: int) -> str:
        return tokens[at].text if at < len(tokens) else ""

    place, opened, inline, relation = 0, 0, False, False
    while text(place) not in ("", r"\end{document}"):
        token, word = tokens[place], text(place)
        place += 1
        dollars = word == "$" and not inline and text(place) == "$" and not tokens[place].spaced
        if word in _CLOSERS or dollars:
            inline = False
            place += dollars
            if word in _WITH_COLUMNS and text(place) == "{":
                while text(place) not in ("}", ""):
                    place += 1
                place += 1
            start = place
            while text(place) and text(place) not in (*_CLOSERS, *_CLOSERS.values(), r"\end{document}"):
                if dollars and text(place) == text(place + 1) == "$":
                    break
                place += 1
            body = tokens[start:place]
            yield from (Item("directive", part) for part in body if part.text.startswith(DIRECTIVE))
            if text(place) == _CLOSERS.get(word, "$"):
                place += 1 + dollars
                yield Item("display", token, [part for part in body if not part.text.startswith(DIRECTIVE)])
            else:
                yield Item("problem", token._replace(text=f"{PROBLEM}this display is never closed"))
        elif word in ("$", r"\(", r"\)"):
            if inline and relation:
                yield Item("inline", token, tokens[opened : place - 1])
            inline, relation, opened = not inline, False, place
        elif word in _INLINE_SIGNS:
            relation = True
        elif word.startswith(DIRECTIVE):
            yield Item("directive", token)
        elif word.startswith(PROBLEM):
            yield Item("problem", token)
        elif word in _CLOSERS.values():
            yield Item("problem", token._replace(text=f"{PROBLEM}{word} closes no display"))
        elif word in _SECTIONS:
            yield Item("section", token)
        elif word in _OPENS:
            yield Item("open", token)
        elif word in _ENDS and text(place) != r"\begin{proof}":
            yield Item("close", token)
