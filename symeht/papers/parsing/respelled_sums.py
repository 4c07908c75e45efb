"""Sums over pairs, over two sets or over subsets, spelled as sums with one index each."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symeht.papers.parsing.brackets import split_at
from symeht.papers.parsing.latex_letters import SIGNS, starts_name, take_name
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.lexer import latex_tokens
from symeht.papers.tex_source.tokens import Cursor, Token, spelled

_OVER_PAIRS = re.compile(r"_\{(?:\([a-z],[a-z]\)|\\\{[a-z],[a-z]\\\})\\in\b")
_OVER_TWO_SETS = re.compile(r"_\{[a-z]\\in\b[^,;]+[,;][a-z]\\in\b")
_OVER_SUBSETS = re.compile(r"_\{[A-Z]\\subset")
_SUBSETS = re.compile(
    r"(?P<name>[A-Z])\\subset(?:eq)? ?(?:\[(?P<all>\w)\]|V(?:\(G\))?)(?:[,:;]\|(?P=name)\|=(?P<size>\w))?"
)


class Respelling(NamedTuple):
    tokens: list[Token]
    length: int  # of what they replace


def typed(text: str, place: Token) -> list[Token]:
    return [place._replace(text=token.text, spaced=False) for token in latex_tokens(text)]


def with_plain_indices(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""Of the \sum or \prod that comes next."""
    subscript = spelled(ahead[1:30])
    if _OVER_TWO_SETS.match(subscript):
        yield from _one_for_each_set(ahead)
    elif ahead[0].text == r"\sum" and _OVER_PAIRS.match(subscript):
        yield from _sum_over_pairs(ahead)
    elif ahead[0].text == r"\sum" and _OVER_SUBSETS.match(subscript):
        yield from _sum_over_subsets(ahead)


def _sum_over_pairs(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""A sum over (u, v) \in E goes through each u, and through the set E_u of its partners."""
    cursor = Cursor(ahead[2:])
    _, first, _, second, _, _, *pairs = argument(cursor)
    name = Cursor(pairs)
    if starts_name(name.peek()) and not take_name(name).below and not name.peek() and cursor.peek() != "^":
        text = rf"\sum_{first.text} \sum_{{{second.text} \in {spelled(pairs)}_{first.text}}}"
        yield Respelling(typed(text, ahead[0]), cursor.place + 2)


def _one_for_each_set(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""\sum_{x \in A, y \in B} is \sum_{x \in A} \sum_{y \in B}."""
    cursor, operator = Cursor(ahead[2:]), ahead[0]
    parts = split_at(argument(cursor), [",", ";"])
    if all(spelled(part[1:2]) == r"\in" for part in parts) and cursor.peek() != "^":
        each = ([operator, *typed("_{", operator), *part, *typed("}", operator)] for part in parts)
        yield Respelling([token for tokens in each for token in tokens], cursor.place + 2)


def _sum_over_subsets(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""The S of \sum_{S \subseteq [n], |S| = k} is an index with \binom{n}{k} values. A V has n members."""
    cursor = Cursor(ahead[2:])
    match = _SUBSETS.fullmatch(spelled(argument(cursor)).replace(r"\lvert ", "|").replace(r"\rvert", "|"))
    if match is None or cursor.peek() == "^":
        return
    name, whole, size = match["name"], match["all"] or "n", match["size"] or r"\varrho"
    sums = rf"\sum_{{{name}=1}}^{{\binom{{{whole}}}{{{size}}}}}"
    if not match["size"]:
        sums = rf"\sum_{{{size}=0}}^{{{whole}}}{sums}"
    term = split_at(cursor.tokens[cursor.place :], ["+", "-", ",", *SIGNS])[0]
    length = cursor.place + 2 + len(term)
    for place in reversed(range(len(term))):
        if spelled(term[place : place + 3]) in (f"|{name}|", rf"\lvert {name}\rvert"):
            term[place : place + 3] = typed(size, term[place])
    yield Respelling([*typed(sums, ahead[0]), *term], length)
