r"""What some authors mean by 1/2 n, \log n/2, \sum_i 2i - 1 and the like, against the usual reading."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from symeht.papers.parsing.brackets import closer_of_first, depths, is_enclosed, split_at
from symeht.papers.parsing.latex_letters import is_digit, is_letter, starts_name
from symeht.papers.parsing.latex_ranges import BIG
from symeht.papers.parsing.respelled_sums import Respelling, typed
from symeht.papers.parsing.subscripts import first_term
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.tokens import Cursor, ReadError, Token, commands, spelled

_LOGARITHMS = commands("log ln lg")
_GOES_ON = ("^", "_", "!", "(", "'")
_BEFORE_A_PART = ("^", "_", "/", ".", r"\frac")  # a number after these starts no factor
_SIZES = ("n", "N")
_Rule = Callable[[Sequence[Token]], Respelling | None]


def rival_spellings(left: list[Token], right: list[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    """The two sides, spelled so as to force one such reading throughout."""
    for rule in _RULES:
        if (sides := (_respelled(left, rule), _respelled(right, rule))) != (left, right):
            yield sides


def _respelled(tokens: list[Token], rule: _Rule) -> list[Token]:
    done, place = list[Token](), 0
    while place < len(tokens):
        word, before = tokens[place].text, tokens[place - 1].text if place else ""
        starts_a_number = is_digit(word) and not is_digit(before) and before not in _BEFORE_A_PART
        found = rule(tokens[place:]) if starts_a_number or word in (*_LOGARITHMS, *BIG) else None
        done += found.tokens if found else [tokens[place]]
        place += found.length if found else 1
    return done


def _in_brackets(tokens: Sequence[Token]) -> list[Token]:
    return [*typed("(", tokens[0]), *tokens, *typed(")", tokens[0])]


def _word_at(tokens: Sequence[Token], place: int) -> str:
    return spelled(tokens[place : place + 1])


def _number_length(tokens: Sequence[Token]) -> int:
    """Of the one that they start with; 0 if there is none."""
    runs = groupby(tokens, key=lambda token: is_digit(token.text))
    return next((len(list(run)) if are_digits else 0 for are_digits, run in runs), 0)


def _fraction_as_a_factor(ahead: Sequence[Token]) -> Respelling | None:
    slash = _number_length(ahead)
    end = slash + 1 + _number_length(ahead[slash + 1 :])
    if slash and _word_at(ahead, slash) == "/" and end > slash + 1 and starts_name(_word_at(ahead, end)):
        return Respelling(_in_brackets(ahead[:end]), end)
    return None


def _quotient_in_a_logarithm(ahead: Sequence[Token]) -> Respelling | None:
    """Nobody means the logarithm of n/n."""
    if ahead[0].text not in _LOGARITHMS:
        return None
    start = 3 if _word_at(ahead, 1) == "_" else 1
    top, slash, bottom = (_word_at(ahead, start + place) for place in range(3))
    end = start + 2 + (_number_length(ahead[start + 2 :]) or int(is_letter(bottom) and bottom != top))
    if is_letter(top) and slash == "/" and end > start + 2 and _word_at(ahead, end) not in _GOES_ON:
        return Respelling([*ahead[:start], *_in_brackets(ahead[start:end])], end)
    return None


def _power_the_other_way(ahead: Sequence[Token]) -> Respelling | None:
    """A square is usually that of the logarithm, and any other power is inside it."""
    if ahead[0].text not in _LOGARITHMS or _word_at(ahead, 1) != "(":
        return None
    sign = closer_of_first(ahead[1:]) + 2
    if _word_at(ahead, sign) != "^":
        return None
    end = sign + 2 + closer_of_first(ahead[sign + 1 :])
    if spelled(ahead[sign + 1 : end]) in ("2", "{2}"):
        return Respelling([ahead[0], *_in_brackets(ahead[1:end])], end)
    return Respelling(_in_brackets(ahead[:sign]), sign)


def _mixed_number(ahead: Sequence[Token]) -> Respelling | None:
    whole = _number_length(ahead)
    for length in (3, 7):  # \frac12 and \frac{1}{2}
        fraction = ahead[whole : whole + length]
        digits = [token.text for token in fraction[1:] if token.text not in ("{", "}")]
        if whole and _word_at(fraction, 0) == r"\frac" and len(digits) == 2 and all(map(is_digit, digits)):
            return Respelling(_in_brackets([*ahead[:whole], *typed("+", ahead[0]), *fraction]), whole + length)
    return None


def _scripts_of(ahead: Sequence[Token]) -> tuple[dict[str, list[Token]], int]:
    """Those of the operator that they start with, by their signs, and where its term starts."""
    cursor, scripts = Cursor(ahead[1:]), {}
    with suppress(ReadError):
        while cursor.peek() in ("_", "^"):
            sign = cursor.take().text
            scripts[sign] = argument(cursor)
    return scripts, cursor.place + 1


def _sum_to_the_end(ahead: Sequence[Token]) -> Respelling | None:
    """Who puts its first term in brackets would put all of them there."""
    if ahead[0].text != r"\sum":
        return None
    start = _scripts_of(ahead)[1]
    end = next((place for place, depth in enumerate(depths(ahead)) if depth < 0), len(ahead))
    terms, first = ahead[start:end], first_term(ahead[start:end])
    if not first or len(first) == len(terms) or is_enclosed(first, "(", "[") or r"\sum" in spelled(terms):
        return None
    return Respelling([*ahead[:start], *_in_brackets(terms)], end)


def _counting_down(ahead: Sequence[Token]) -> Respelling | None:
    """From n to a limit without it."""
    scripts, length = _scripts_of(ahead) if ahead[0].text in BIG else ({}, 0)
    parts, last = split_at(scripts.get("_", []), ["="]), scripts.get("^", [])
    if len(parts) != 2 or not last or not any(token.text in _SIZES for token in parts[1]):
        return None
    if any(token.text in (*_SIZES, r"\infty") for token in last):
        return None
    index, first = map(spelled, parts)
    return Respelling(typed(f"{ahead[0].text}_{{{index}={spelled(last)}}}^{{{first}}}", ahead[0]), length)


_RULES: tuple[_Rule, ...] = (
    _fraction_as_a_factor,
    _quotient_in_a_logarithm,
    _power_the_other_way,
    _mixed_number,
    _sum_to_the_end,
    _counting_down,
)
