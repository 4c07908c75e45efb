r"""What an author leaves out under a sum, as in \sum_0^n or \sum_{i \ne j}. Whatever is filled in here is a guess."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from symeht.papers.parsing.brackets import depths, split_at
from symeht.papers.parsing.latex_letters import SIGNS, Name, is_letter, starts_name, take_name
from symeht.papers.tex_source.tokens import Cursor, ReadError, Token, spelled
from symeht.papers.tex_source.vocabulary import FONTS

SEPARATORS = (",", ";", ":", r"\mid", r"\colon")
_USUAL_INDICES = ("i", "j", "k", "r", r"\ell", "m", "t", "n")  # the likeliest first
_NORM_BARS = (r"\|", r"\lVert", "|")
_REACH = 200  # tokens


class Indices(NamedTuple):
    names: list[str]
    members: list[Token]  # the set that each runs over; empty if there is none
    conditions: list[list[Token]]


def first_term(tokens: Sequence[Token]) -> list[Token]:
    """Up to the next +, − or relation, or to the bracket that closes around it."""
    for place, (token, depth) in enumerate(zip(tokens, depths(tokens), strict=True)):
        if depth < 0 or (place and not depth and token.text in ("+", "-", ",", *SIGNS)):
            return list(tokens[:place])
    return list(tokens)


def term_ahead(tokens: Sequence[Token]) -> list[Token]:
    """The first, without the letters of words such as Var."""
    term: list[Token] = []
    for token in first_term(tokens[:_REACH]):
        is_in_word = len(term) > 1 and term[-2].text in FONTS and term[-1].text == "{" and token.text != "}"
        if not is_in_word:
            term.append(token)
    return term


def with_index(below: list[Token], sign: Token, term: list[Token], taken: Collection[str]) -> list[Token] | None:
    r"""The full subscript for \sum^n, \sum_0^n, \sum_i^n or \sum_{j \ne i}^n. `taken` names cannot be the index."""
    equals, one = sign._replace(text="="), sign._replace(text="1")
    words = [token.text for token in below]
    index_tokens, *excluded = split_at(below, [r"\ne"])
    if len(excluded) == 1 and len(split_at(below, [*SIGNS, *SEPARATORS])) == 2 and _is_index(index_tokens):
        return [*index_tokens, equals, one, sign._replace(text=";"), *below]
    if len(split_at(below, [*SIGNS, *SEPARATORS, r"\in"])) > 1:
        return None
    free = [token.text for token in term if is_letter(token.text) and token.text.lstrip("\\") not in (*taken, "e")]
    if len(words) == 1 and words[0] in free:
        return [below[0], equals, one]
    index = _likeliest_index(term, {*free} - {*words})
    return None if index is None else [sign._replace(text=index), equals, *(below or [one])]


def _is_index(tokens: Sequence[Token]) -> bool:
    """A letter, perhaps with primes."""
    return bool(tokens) and is_letter(tokens[0].text) and all(token.text == "'" for token in tokens[1:])


def _likeliest_index(term: list[Token], letters: set[str]) -> str | None:
    words = ["", *(token.text for token in term if token.text not in "{}"), ""]
    lowered = {word for before, word in pairwise(words) if before == "_"}
    counting = {words[at] for at in range(1, len(words) - 1) if words[at - 1] == "^" or words[at + 1] == "!"}
    for candidates in (lowered, counting, letters):
        for index in _USUAL_INDICES:
            if index in candidates and index in letters:
                return index
    return min(letters) if len(letters) == 1 else None


def only_starts(below: Sequence[Token]) -> bool:
    """As k = 0 does."""
    return len(below) == 3 and is_letter(below[0].text) and below[1].text == "=" and below[2].text.isdigit()


def several_indices(below: list[Token], term: list[Token]) -> Indices | None:
    r"""Of ij, of i, j \in S : x_i < x_j, and of i \ne j if the term has both."""
    below = _without_tuple(below)
    words = [token.text for token in below]
    if len(words) > 2 and is_letter(words[0]) and words[1] in (r"\ne", "<", r"\le") and is_letter(words[2]):
        # Under \sum_{j \ne i} it is j alone that runs.
        used = {words[0], words[2]} & {token.text for token in term}
        are_neighbours = words[1] != r"\ne" or (words[0] + words[2]).replace(r"\ell", "l") in ascii_lowercase
        is_pair = words[0] < words[2] and are_neighbours and len(used) == 2
        is_pair = is_pair or (not used and words[0] + words[2] in ("ij", "uv", "xy"))
        if not is_pair or words[3:4] not in ([], [r"\in"]):
            return None
        return Indices([words[0].lstrip("\\"), words[2].lstrip("\\")], below[4:], [below[:3]])
    names: list[str] = []
    for place, word in enumerate([*words, ""]):
        if is_letter(word):
            names.append(word.lstrip("\\"))
        elif word == "'" and names:
            names[-1] += word
        elif word in ("", r"\in", ":", ";", r"\mid"):
            members, *conditions = split_at(below[place + (word == r"\in") :], SEPARATORS)
            has_more_sets = any(spelled(part[1:2]) == r"\in" for part in conditions)
            return None if has_more_sets else Indices(names, members, [part for part in conditions if part])
        elif word != ",":
            break
    return None


def _without_tuple(below: list[Token]) -> list[Token]:
    r"""(i, j) \in S^2 is i, j \in S."""
    match = re.fullmatch(r"\(\w,\w\)\\in ?.+?(\^2|\^\{2\})", spelled(below))
    return [*below[1:4], *below[5 : -len(match[1])]] if match else below


def inside_norm(side: list[Token]) -> list[Token] | None:
    r"""The w of \|w\|_2."""
    words = [token.text for token in side]
    start = next((place for place, word in enumerate(words) if word not in (*_NORM_BARS, "{")), 0)
    end = next((place for place in range(start, len(words)) if words[place] in (*_NORM_BARS, r"\rVert")), 0)
    return side[start:end] if start and end and words[start - 1] != "{" else None


def with_runs_as_ranges(listed: Sequence[Token]) -> list[Token] | None:
    r"""y, x_1, x_2, \dots, x_n as y, x_{1:n}. None if some dots stand between anything else."""
    items = split_at(listed, [","])
    while (gap := next((place for place, item in enumerate(items) if spelled(item) == r"\dots"), None)) is not None:
        first, last = (_member(items[place]) if 0 <= place < len(items) else None for place in (gap - 1, gap + 1))
        if first is None or last is None or (first.base, first.marks) != (last.base, last.marks):
            return None
        start = gap - 1
        before = _member(items[start - 1]) if start else None
        if before and (before.base, spelled(before.below) + spelled(first.below)) in (
            (first.base, "01"),
            (first.base, "12"),
        ):
            first, start = before, start - 1
        letter = split_at(items[start], ["_"])[0]
        below, colon, opener, closer = (first.token._replace(text=word, spaced=False) for word in "_:{}")
        items[start : gap + 2] = [[*letter, below, opener, *first.below, colon, *last.below, closer]]
    return [token for item in items for token in (*item, listed[0]._replace(text=","))][:-1]


def _member(tokens: Sequence[Token]) -> Name | None:
    """If they are a letter with one index below it."""
    with suppress(ReadError):
        cursor = Cursor(tokens)
        name = take_name(cursor) if starts_name(cursor.peek()) else None
        if name and name.below and not name.marks and not cursor.peek() and len(split_at(name.below, [",", ":"])) == 1:
            return name
    return None
