"""Sums over pairs, two sets, subsets or the parts of a number, spelled as sums with one index each."""

import re
import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symeht.papers.parsing.brackets import split_at
from symeht.papers.parsing.latex_letters import starts_name, take_name
from symeht.papers.parsing.subscripts import first_term
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.lexer import latex_tokens
from symeht.papers.tex_source.tokens import Cursor, Token, spelled

_OVER_PAIRS = re.compile(r"_\{(?:e=)?(?:\([a-z],[a-z]\)|\\\{[a-z],[a-z]\\\})\\in\b")
_OVER_A_SET = re.compile(r"(?P<start>_\{[a-z])(?:\\in\b|\\notin\b|:)")
_OVER_TWO_SETS = re.compile(r"_\{[a-z]\\in\b[^,;]+[,;][a-z]\\in\b")
_OVER_SUBSETS = re.compile(r"_\{[A-Z](?:\\subset|\\in\\binom)")
_SUBSETS = re.compile(
    r"(?P<name>[A-Z])\\subset(?:eq)? ?(?:\[(?P<all>\w)\]|V(?:\(G\))?)(?:[,:;]\|(?P=name)\|=(?P<size>\w))?"
)
_SUBSETS_OF_A_SIZE = re.compile(r"(?P<name>[A-Z])\\in\\binom\{(?:\[(?P<all>\w)\]|V(?:\(G\))?)\}\{(?P<size>\w)\}")
_OVER_STRINGS = re.compile(r"_\{(?P<name>[a-z])\\in\\\{0,1\\\}\^(?:(?P<length>\w)|\{(?P<braced>\w)\})\}")
_PARTS = re.compile(r"_\{(?P<parts>[a-z](?:\+[a-z]){1,2})=(?P<whole>\w)\}(?:\^\{\})?(?!\^)")
_LISTED = re.compile(r"_\{(?P<name>[a-z])=(?P<values>\d(?:,\d)+)\}(?!\^)")
_OVER_MEMBERS = re.compile(r"_\{[uvw]_(?P<index>[ijk])(?=\\in\b)")  # the term has d_i, for the v_i of a set
_ALL_BUT = re.compile(r"_\{(?P<name>[a-z])\\in ?\[(?P<all>\w)\]\\setminus\\\{(?P<others>\w(?:,\w)+)\\\}\}(?!\^)")
REACH = 60  # tokens that one spelling may have
_RARE_LETTERS = (r"\varrho", r"\varkappa", r"\varpi", r"\iota", r"\upsilon")


class Respelling(NamedTuple):
    tokens: list[Token]
    length: int  # of what they replace


def typed(text: str, place: Token) -> list[Token]:
    return [place._replace(text=token.text, spaced=False) for token in latex_tokens(text)]


def spare_letter(tokens: Sequence[Token]) -> str:
    """One that the formula does not have, for a quantity that it leaves unnamed."""
    used = {token.text for token in tokens}
    return next((each for each in _RARE_LETTERS if each not in used), _RARE_LETTERS[0])


def with_plain_indices(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""Of the \sum or \prod that comes next."""
    subscript = spelled(ahead[1:30])
    if ahead[0].text == r"\prod":
        yield from _product_before_another(ahead)
    if _OVER_TWO_SETS.match(subscript):
        yield from _one_for_each_set(ahead)
    elif ahead[0].text == r"\sum" and _OVER_PAIRS.match(subscript):
        yield from _sum_over_pairs(ahead)
    elif ahead[0].text == r"\sum" and _OVER_SUBSETS.match(subscript):
        yield from _sum_over_subsets(ahead)
    elif ahead[0].text == r"\sum" and (match := _OVER_STRINGS.match(subscript)):
        yield from _sum_over_strings(match, ahead)
    elif match := _PARTS.match(subscript):
        yield _in_place_of(match, _over_parts(ahead[0].text, match["parts"].split("+"), match["whole"]), ahead)
    elif (match := _LISTED.match(subscript)) and match["values"].replace(",", "") in string.digits:
        first, last = match["values"][0], match["values"][-1]
        yield _in_place_of(match, f"{ahead[0].text}_{{{match['name']}={first}}}^{{{last}}}", ahead)
    elif match := _OVER_MEMBERS.match(subscript):
        yield _in_place_of(match, f"{ahead[0].text}_{{{match['index']}", ahead)
    elif match := _ALL_BUT.match(subscript):
        yield from _over_all_but_some(match, ahead)


def _product_before_another(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""\prod_{i \in A} x_i ends where \prod_{i \in B} takes up its index."""
    term = first_term(ahead)
    first, *later = split_at(term[1:], [r"\prod"])
    if later and (own := _OVER_A_SET.match(spelled(first))) and spelled(later[0]).startswith(own["start"]):
        yield Respelling([*typed("(", ahead[0]), ahead[0], *first, *typed(")", ahead[0])], 1 + len(first))


def _in_place_of(subscript: re.Match[str], operators: str, ahead: Sequence[Token]) -> Respelling:
    return Respelling(typed(operators, ahead[0]), 1 + len(latex_tokens(subscript[0])))


def _over_parts(operator: str, parts: list[str], whole: str) -> str:
    """In i + j = n the last part has one value: what the others leave."""
    operators, rest = "", whole
    for part in parts:
        operators += f"{operator}_{{{part}={rest if part == parts[-1] else 0}}}^{{{rest}}}"
        rest += f"-{part}"
    return operators


def _over_all_but_some(match: re.Match[str], ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""k \in [n] \setminus \{i, j\} counts n − 2 terms, if they are all the same."""
    count = f"{match['all']}-{len(match['others'].split(','))}"
    found = _in_place_of(match, f"{ahead[0].text}_{{{match['name']}=1}}^{{{count}}}", ahead)
    if all(token.text != match["name"] for token in first_term(ahead[found.length :])):
        yield found


def _sum_over_pairs(ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""A sum over (u, v) \in E goes through each u, and through the set E_u of its partners."""
    cursor = Cursor(ahead[2:])
    subscript = argument(cursor)
    names_the_edge = subscript[0].text == "e"  # as in e = (u, v)
    _, first, _, second, _, _, *pairs = subscript[2:] if names_the_edge else subscript
    name = Cursor(pairs)
    is_edge_used = names_the_edge and any(token.text == "e" for token in first_term(cursor.tokens[cursor.place :]))
    if not starts_name(name.peek()) or cursor.peek() == "^" or is_edge_used:
        return
    below = take_name(name).below
    if not name.peek():
        letter = spelled(split_at(pairs, ["_"])[0])
        partners = f"{letter}_{{{spelled(below)},{first.text}}}" if below else f"{spelled(pairs)}_{first.text}"
        yield Respelling(typed(rf"\sum_{first.text} \sum_{{{second.text} \in {partners}}}", ahead[0]), cursor.place + 2)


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
    subscript = spelled(argument(cursor)).replace(r"\lvert ", "|").replace(r"\rvert", "|")
    match = _SUBSETS.fullmatch(subscript) or _SUBSETS_OF_A_SIZE.fullmatch(subscript)
    if match is None or cursor.peek() == "^":
        return
    name, whole, size = match["name"], match["all"] or "n", match["size"] or spare_letter(ahead)
    sums = rf"\sum_{{{name}=1}}^{{\binom{{{whole}}}{{{size}}}}}"
    if not match["size"]:
        sums = rf"\sum_{{{size}=0}}^{{{whole}}}{sums}"
    term = first_term(cursor.tokens[cursor.place :])
    if match["size"] and rf"\in {name}" in spelled(term):  # as a number, it would not have that many members
        return
    length = cursor.place + 2 + len(term)
    for place in reversed(range(len(term))):
        if spelled(term[place : place + 3]) in (f"|{name}|", rf"\lvert {name}\rvert"):
            term[place : place + 3] = typed(size, term[place])
    yield Respelling([*typed(sums, ahead[0]), *term], length)


def _sum_over_strings(match: re.Match[str], ahead: Sequence[Token]) -> Iterator[Respelling]:
    r"""\binom{n}{k} strings of n bits have k ones, and as many lie at the Hamming distance k from another."""
    name, length, count = match["name"], match["length"] or match["braced"], spare_letter(ahead)
    start = 1 + len(latex_tokens(match[0]))
    term = first_term(ahead[start:])
    ones = rf"(?:\||\\lvert ?){name}(?:\||\\rvert)_(?:1|\{{1\}})"
    for statistic in (ones, rf"(?:H|d_H)\((?:{name},[a-z]|[a-z],{name})\)"):
        counted = typed(re.sub(statistic, lambda _: f"{{{count}}}", spelled(term)), ahead[0])
        if start + len(term) < REACH and all(token.text != name for token in counted):
            strings = typed(rf"\sum_{{{count}=0}}^{{{length}}} \binom{{{length}}}{{{count}}} \cdot", ahead[0])
            yield Respelling([*strings, *counted], start + len(term))
