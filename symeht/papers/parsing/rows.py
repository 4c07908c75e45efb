"""Cutting a display into rows, and each row into parts at punctuation, gaps, columns and words."""

import re
from collections.abc import Collection, Sequence
from itertools import dropwhile
from typing import Literal, NamedTuple

from symeht.papers.parsing.brackets import depths, nesting
from symeht.papers.parsing.latex_letters import SIGNS, is_letter
from symeht.papers.tex_source.tokens import ReadError, Token, spelled
from symeht.papers.tex_source.vocabulary import CONNECTIVES, GAP, GUESS, PROSE, ROW, TEXT

OPERATORS = ("+", "-", r"\cdot", "/")
_PUNCTUATION = (",", ".", ";")
_BLANKS = ("&", GAP)
_HEADING = re.compile(
    rf"{TEXT}(?!(For|If|When|Where|With|Then|So|Thus|Hence|Not|No|Let|By|Since)\b)[A-Z(][\w ().-]{{2,30}}:?"
)
_HAS_OWN_ROWS = re.compile(r"\\(begin|end)\{(cases|[pbv]?matrix)\}")
_LABEL = re.compile(r"(\((?:[iv]{1,3}|[a-e]|\d{1,2})\))\\quad")
_AWAITS_ITS_TERM = re.compile(r"\\(sum|prod|int|lim|(arg)?(min|max)|sup|inf)([_^](\}|\w|\\[a-z]+))+$")

Break = Literal["row", "punctuation", "gap", "column", "word"]


class Part(NamedTuple):
    tokens: list[Token]
    after: Break
    indent: str = ""  # at the start of a row: the last & or gap before it


class Row(NamedTuple):
    parts: list[Part]
    ends_in_stop: bool  # punctuation or words, which do not stand between two factors

    @property
    def first_word(self) -> str:
        return self.parts[0].tokens[0].text


def ends_in_operator(tokens: Sequence[Token]) -> bool:
    """The marks of x^* and x_+ are none."""
    return bool(tokens) and tokens[-1].text in OPERATORS and spelled(tokens[-2:-1]) not in ("^", "_")


def has_sign(tokens: Sequence[Token], signs: Collection[str] = SIGNS) -> bool:
    """Outside all brackets."""
    return any(token.text in signs and depth <= 0 for token, depth in zip(tokens, depths(tokens), strict=True))


def rows_of(tokens: list[Token]) -> list[Row]:
    return [Row(parts, _ends_in_stop(row)) for row in map(_without_heading, _rows(tokens)) if (parts := _parts(row))]


def _without_heading(row: list[Token]) -> list[Token]:
    r"""As in \text{Case 1:} & a &= b or (ii) \quad a = b, which only name their row."""
    rest = list(dropwhile(lambda token: token.text in _BLANKS, row))
    length = _heading_length(rest)
    if not length or _next_word(rest, length - 1) in (*SIGNS, *OPERATORS, "") or not has_sign(row):
        return row
    note = rest[0]._replace(text=f"{GUESS}the heading of its row is not read")
    return [note, *dropwhile(lambda token: token.text in _BLANKS, rest[length:])]


def _heading_length(row: list[Token]) -> int:
    """In tokens; 0 if it starts with none."""
    if label := _LABEL.match(spelled([token for token in row[:8] if token.text != "&"])):
        return len(label[1])
    heading, following = [*(token.text for token in row[:2]), "", ""][:2]
    return 1 if _HEADING.fullmatch(heading) and (heading.endswith(":") or following == GAP) else 0


def _ends_in_stop(row: Sequence[Token]) -> bool:
    words = [token.text for token in row if token.text not in _BLANKS]
    return words[-1] in _PUNCTUATION or words[-1].startswith(PROSE)


def _next_word(tokens: Sequence[Token], place: int) -> str:
    return next((later.text for later in tokens[place + 1 : place + 7] if later.text not in _BLANKS), "")


def _rows(tokens: list[Token]) -> list[list[Token]]:
    """A break inside brackets is no new row, and inside cases only a condition's end is. A matrix keeps its own."""
    rows: list[list[Token]] = [[]]
    in_cases = depth = 0
    broken = False
    for place, token in enumerate(tokens):
        if _HAS_OWN_ROWS.fullmatch(token.text):
            in_cases += nesting(token.text)
        depth = max(0, depth + nesting(token.text))
        following = _next_word(tokens, place)
        if in_cases:
            indented = [later.text for later in tokens[place : place + 2]] == [ROW, GAP]
            if not indented and (token.text != GAP or following not in OPERATORS):
                rows[-1].append(token)
        elif token.text == ROW and (not depth or following in SIGNS):
            rows.append([])
            depth = 0
        elif depth and token.text in (ROW, *_BLANKS):
            broken = True
        else:
            rows[-1].append(token._replace(spaced=True) if broken else token)
            broken = False
    return rows


def _parts(row: list[Token]) -> list[Part]:
    parts = [Part([], "row")]
    ampersands, after_blank = 0, False
    for place, (token, depth) in enumerate(zip(row, depths(row), strict=True)):
        word, current = token.text, parts[-1].tokens
        is_outside = depth <= 0 and not nesting(word)
        if is_outside and word in _BLANKS:
            after_blank = True
            if word == "&":
                ampersands += 1
            starts_column = word == "&" and ampersands % 2 == 0
            if len(parts) == 1 and not current:
                parts[0] = Part(current, "row", word)
            elif _ends_at_blank(current, row[place:], starts_column):
                parts.append(Part([], "column" if starts_column else "gap"))
            continue
        if is_outside and _is_punctuation(row, place, parts):
            parts.append(Part([], "punctuation"))
        elif _starts_a_reason(row, place, depth) or (is_outside and _starts_words(current, row, place)):
            parts.append(Part([token], "word"))
        else:
            current.append(token._replace(spaced=True) if after_blank else token)
        after_blank = False
    return [part for part in parts if part.tokens]


def _ends_at_blank(before: list[Token], rest: list[Token], starts_column: bool) -> bool:
    following = _next_word(rest, 0)
    if not before or ends_in_operator(before):
        return False
    if before[-1].text in (*SIGNS, *CONNECTIVES) or before[-1].text.startswith(TEXT):
        return False
    if following in SIGNS or _AWAITS_ITS_TERM.search(spelled(_outside_brackets(before))):
        return False
    if _awaits_its_differential(before) and following in ("d", r"\mathrm"):
        return False
    if following in OPERATORS:
        if following != "-" or not has_sign(before) or not has_sign(rest):
            return False
        if not starts_column and rest[0].text == GAP:
            raise ReadError("this may start a formula or go on with one: use a comma, or leave out the gap", rest[0])
        return starts_column
    return has_sign(before) or before[0].text == r"\forall" or any(token.text == r"\in" for token in before)


def _awaits_its_differential(tokens: list[Token]) -> bool:
    words = [token.text for token in tokens]
    return words.count(r"\int") > words.count("d")


def _outside_brackets(tokens: list[Token]) -> list[Token]:
    """Of each bracket, only its closer is kept."""
    return [token for token, depth in zip(tokens, depths(tokens), strict=True) if depth <= 0]


def _is_punctuation(row: list[Token], place: int, parts: list[Part]) -> bool:
    word, current, following = row[place].text, parts[-1].tokens, _next_word(row, place)
    if word == ":":
        return bool(current) and (current[0].text == r"\forall" or not following)
    if word not in _PUNCTUATION or (word == "." and _has_decimals(row[place + 1 : place + 4])):
        return False
    if word == "." and current and _may_multiply(row[place], row[place + 1 :]):
        return False
    if word != "," or not following or not current or current[-1].text.startswith(TEXT):
        return True
    if following.isdigit() and current[-1].text.isdigit() and not any(token.text == r"\dots" for token in row):
        digits_follow = [token.text for token in row[place + 1 : place + 4]]
        if len(digits_follow) == 3 and "".join(digits_follow).isdigit():
            raise ReadError("a comma inside a number can be read in two ways: write 1024 or 1.024", row[place])
    if len(parts) == 1:
        return True
    # The commas of `for i, j \ge 1` and of `for i = 1, \dots, n` are inside the condition.
    is_listing = not has_sign(current) and not any(token.text == r"\in" for token in current)
    return not is_listing and not any(token.text == r"\dots" for token in row[place - len(current) :])


def _may_multiply(point: Token, after: list[Token]) -> bool:
    """Some authors write a.b for a product. After a full stop comes a space, or a formula with a sign of its own."""
    if not after or (after[0].line, after[0].column) != (point.line, point.column + 1):
        return False
    is_factor = is_letter(after[0].text) or after[0].text in ("(", r"\frac", r"\sqrt")
    return is_factor and not has_sign(after, (*SIGNS, r"\in"))


def _has_decimals(after_point: list[Token]) -> bool:
    r"""Also a period, as in 0.\overline{3} or 0.(3)."""
    return bool(re.match(r"(\\(overline|bar|dot)\{?|\()?\d", "".join(token.text for token in after_point)))


def _starts_a_reason(row: list[Token], place: int, depth: int) -> bool:
    r"""With \because, in round brackets or in none."""
    if (row[place].text, depth) == ("(", 1):
        return _next_word(row, place) == r"\because"
    return row[place].text == r"\because" and depth <= 0


def _starts_words(before: list[Token], row: list[Token], place: int) -> bool:
    r"""Unlike the name in \text{cost}(x), which is a factor."""
    word = row[place].text
    if word in (*CONNECTIVES, r"\forall"):
        return True
    if not word.startswith(TEXT) or not before or ends_in_operator(before):
        return False
    if before[-1].text in (*SIGNS, "_", "^", *CONNECTIVES):
        return False
    if before[0].text.startswith(TEXT) and not has_sign(before):
        return False
    words = word.removeprefix(TEXT)
    if words.isalpha() and words.isupper() and len(words) > 1 and not row[place].spaced:  # such as OPT
        return False
    return _next_word(row, place) not in ("(", "[", "_", "^") or words.split()[0] in ("if", "for", "by")
