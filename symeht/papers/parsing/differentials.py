r"""Differentials among tokens, and measures such as d\mu(x) or K(x, dy), spelled as densities with differentials."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from symeht.papers.parsing.brackets import closer_of_first, depths, split_at
from symeht.papers.parsing.latex_letters import ACCENTS, Name, starts_name, take_name
from symeht.papers.parsing.respelled_sums import REACH, Respelling, typed
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.tokens import Cursor, ReadError, Token, spelled
from symeht.papers.tex_source.vocabulary import FONTS, TEXT

_DIFFERENTIALS = (["d"], [r"\mathrm", "{", "d", "}"], [r"\mathrm", "d"], [r"\partial"])
_MEASURE = re.compile(r"(?:[a-z]+_)*(?:[A-Z].*|[pq]|mu|nu|pi|rho|lambda|sigma|gamma|mathbf[A-Z].*)")
_BEFORE_A_SCRIPT = ("_", "^", *FONTS, *ACCENTS)


class _Applied(NamedTuple):
    name: Name
    written: list[Token]  # its name
    arguments: list[list[Token]]
    length: int


def after_differential(tokens: Sequence[Token]) -> list[Token] | None:
    """What follows the d of dx; None if they do not start with one."""
    for words in _DIFFERENTIALS:
        if [token.text for token in tokens[: len(words)]] == words:
            return list(tokens[len(words) :])
    return None


def variable_length(tokens: Sequence[Token]) -> int:
    """Of the name that they start with, as x', z_b or x_{1:n}^i; 0 if there is none. That of x^2 is the x."""
    cursor = Cursor(tokens[:REACH])
    if not starts_name(cursor.peek()) or cursor.peek().startswith(TEXT):
        return 0
    with suppress(ReadError):
        take_name(cursor)
        end = cursor.place
        is_index = cursor.accept("^") and not all(token.text.isdigit() for token in argument(cursor))
        return cursor.place if is_index else end
    return 0


def is_free_in(variable: Sequence[Token], term: Sequence[Token]) -> bool:
    """Whether the term has it, and no differential of it. A sum or the like may bind it anew."""
    words, own = [token.text for token in term], [token.text for token in variable]
    places = [place for place in range(len(words)) if words[place : place + len(own)] == own]
    before = (spelled(term[max(0, place - 4) : place]) for place in places)
    return bool(places) and not any(each.endswith(("d", "{d}", "_{", "_")) for each in before)


def with_densities(tokens: Sequence[Token], has_ends: bool) -> list[Token]:
    r"""d\mu(x, y) becomes \mu'(x, y) dx dy, and K(x, dy) becomes K'(x, y) dy.

    Between two ends there is one variable, so the i and j of d\Lambda_s(i, j) are none.
    """
    out = list[Token]()
    place = 0
    while place < len(tokens):
        ahead, found = tokens[place : place + REACH], None
        if not out or out[-1].text not in _BEFORE_A_SCRIPT:
            found = _before_its_measure(ahead, has_ends) or _inside_its_measure(ahead)
        if found:
            out = [*_with_integrand_in_brackets(out), *found.tokens]
        else:
            out.append(ahead[0])
        place += found.length if found else 1
    return out


def _with_integrand_in_brackets(tokens: list[Token]) -> list[Token]:
    """The one that they end in, if it is a sum: the density multiplies all of it."""
    cursor = Cursor(tokens)
    cursor.place = max((place + 1 for place, token in enumerate(tokens) if token.text == r"\int"), default=0)
    while cursor.accept("_", "^"):
        argument(cursor)
    before, integrand = tokens[: cursor.place], tokens[cursor.place :]
    is_whole = bool(integrand) and min(depths(integrand)) == depths(integrand)[-1] == 0
    if not is_whole or not any(split_at(integrand, ["+", "-"])[1:]) or r"\mathrm{d}" in spelled(integrand):
        return tokens
    return [*before, *typed("(", integrand[0]), *integrand, *typed(")", integrand[-1])]


def _before_its_measure(ahead: Sequence[Token], has_ends: bool) -> Respelling | None:
    rest = _after_d(ahead)
    if not rest or (measure := _applied(rest)) is None or not _MEASURE.fullmatch(measure.name.base):
        return None
    if not all(map(_is_variable, measure.arguments)) or (has_ends and len(measure.arguments) > 1):
        return None
    return Respelling(_density(measure, measure.arguments), len(ahead) - len(rest) + measure.length)


def _inside_its_measure(ahead: Sequence[Token]) -> Respelling | None:
    """The d of f(dx) may be a factor, so a plain one only counts in the bracket of a usual measure."""
    if (measure := _applied(ahead)) is None:
        return None
    is_usual = bool(_MEASURE.fullmatch(measure.name.base)) or measure.name.base in ("omega", "delta")
    arguments, variables = [], []
    for part in measure.arguments:
        rest = _after_d(part) if is_usual or part[0].text != "d" else None
        if rest and _is_variable(rest):
            variables.append(rest)
        arguments.append(rest if rest and _is_variable(rest) else part)
    return Respelling(_density(measure._replace(arguments=arguments), variables), measure.length) if variables else None


def _after_d(tokens: Sequence[Token]) -> list[Token] | None:
    return None if tokens[0].text == r"\partial" else after_differential(tokens)


def _is_variable(tokens: Sequence[Token]) -> bool:
    return variable_length(tokens) == len(tokens)


def _applied(tokens: Sequence[Token]) -> _Applied | None:
    """A name with the round bracket after it."""
    if not starts_name(tokens[0].text):
        return None
    with suppress(ReadError):
        cursor = Cursor(tokens)
        name = take_name(cursor)
        bracket = cursor.tokens[cursor.place :]
        closer = closer_of_first(bracket)
        arguments = split_at(bracket[1:closer], [","])
        if cursor.peek() == "(" and all(arguments):
            return _Applied(name, cursor.tokens[: cursor.place], arguments, cursor.place + closer + 1)
    return None


def _density(measure: _Applied, variables: Sequence[list[Token]]) -> list[Token]:
    first = measure.name.token
    listed = [token for part in measure.arguments for token in (*part, *typed(",", first))][:-1]
    differentials = [token for each in variables for token in (*typed(r"\mathrm{d}", first), *each)]
    return [*measure.written, *typed("'(", first), *listed, *typed(")", first), *differentials]
