r"""Splitting a display into statements, and a statement into the sides of its chain.

Rows continue one another when they start with a relation or an operator. A comma, a gap or a new column
starts another statement, a remark, or conditions such as `\text{for } n \ge 2`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from symeht.reading.cleaning import GAP, ROW, TEXT, cleaned
from symeht.reading.latex_names import OPENERS, SIGNS, depths
from symeht.reading.lexer import latex_tokens
from symeht.reading.tokens import ReadError, Token

_OPERATORS = ("+", "-", r"\cdot", "/")
_IMPLICATIONS = (r"\Rightarrow", r"\implies", r"\Longrightarrow", r"\iff", r"\Leftrightarrow", r"\Longleftrightarrow")
_CONDITION = re.compile(r"\(?(?:for(?: all| every| any| each)?|if|when(?:ever)?|where|with|provided(?: that)?)\b(.*)")
_PUNCTUATION = (",", ".", ";")


@dataclass
class Statement:
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    conditions: list[list[Token]] = field(default_factory=list)
    unannounced: list[list[Token]] = field(default_factory=list)  # the conditions that no "for" or "if" marks
    remarks: list[list[Token]] = field(default_factory=list)
    hypothetical: bool = False  # part of an implication, so not asserted by itself


def statements(tokens: Sequence[Token]) -> list[Statement]:
    """Several statements of one display share the conditions that come after them."""
    found: list[Statement] = []
    waiting: list[list[Token]] = []
    implication = False
    for row in _rows(cleaned(tokens)):
        continued = bool(found) and bool(found[-1].sides[-1]) and found[-1].sides[-1][-1].text in _OPERATORS
        continued = continued or (bool(found) and (not found[-1].sides[-1] or not found[-1].signs))
        in_conditions = False
        parts = _parts(row)
        for place, part in enumerate(parts):
            conjoined = part[0].text == "and"
            part = part[conjoined:]
            if not part:
                continue
            first = part[0].text
            if first in _IMPLICATIONS:
                implication, part, continued = True, part[1:], False
                if not part:
                    continue
                first = part[0].text
            if first == r"\forall" or first.startswith(TEXT):
                condition = _condition(part)
                if condition is not None:
                    in_conditions = True
                    _attach(condition, found, waiting)
                    continue
                if place or not _has_sign(part):
                    if first.removeprefix(TEXT) in ("and", "so", "hence", "thus") and _has_sign(part):
                        found.append(_statement(part[1:]))
                        continue
                    if len(part) > 1 and not _has_sign(part) and part[1].text in _OPERATORS:
                        raise ReadError("cannot read these words inside a formula", part[0])
                    _remark(parts[place:], found)
                    break
            if place and (in_conditions or (_is_side_condition(part) and not _joins_claims(conjoined, found))):
                condition = part[1:-1] if first == "(" and part[-1].text == ")" else part
                _attach(condition, found, waiting)
                if found and not in_conditions:
                    found[-1].unannounced.append(condition)
            elif (
                place and first == "(" and (part[1:2] or part)[0].text.startswith((TEXT, r"\ref", r"\eqref", r"\cdot"))
            ):
                _remark(parts[place:], found)
                break
            elif found and (
                first in SIGNS or (continued and not place) or (first in _OPERATORS and not _new(part, found))
            ):
                _extend(found[-1], part)
            elif found and not place and not _has_sign(part):
                _extend(found[-1], part)  # a product, broken between its factors
            else:
                found.append(_statement(part))
    for statement in found:
        statement.conditions += waiting
        statement.hypothetical = implication
    return found


def _remark(parts: list[list[Token]], found: list[Statement]) -> None:
    """A remark runs to the end of the row."""
    for statement in found[-1:]:
        statement.remarks += parts


def _joins_claims(conjoined: bool, found: list[Statement]) -> bool:
    return conjoined and not (found and found[-1].unannounced)


def _new(part: list[Token], found: list[Statement]) -> bool:
    """A row such as `-x &= y` starts a statement; `&- x = y` goes on with the one above."""
    return part[0].text == "-" and not part[0].spaced and _has_sign(part) and bool(found[-1].signs)


def _attach(condition: list[Token], found: list[Statement], waiting: list[list[Token]]) -> None:
    if condition:
        bare = [statement for statement in found if not statement.conditions] or found[-1:]
        for conditions in [statement.conditions for statement in bare] or [waiting]:
            conditions.append(condition)


def _statement(part: list[Token]) -> Statement:
    statement = Statement()
    _extend(statement, part)
    return statement


def _extend(statement: Statement, part: list[Token]) -> None:
    side = statement.sides[-1]
    if side and part and side[-1].text == part[0].text and part[0].text in ("+", r"\cdot"):
        part = part[1:]  # the operator is repeated after the break
    if not side and statement.signs and part and part[0].text == statement.signs[-1].text:
        part = part[1:]
    for token, depth in zip(part, depths(part), strict=True):
        if token.text in SIGNS and depth <= 0:
            statement.signs.append(token)
            statement.sides.append([])
        else:
            statement.sides[-1].append(token)


def _has_sign(part: Sequence[Token]) -> bool:
    return any(token.text in SIGNS and depth <= 0 for token, depth in zip(part, depths(part), strict=True))


def _is_side_condition(part: list[Token]) -> bool:
    r"""Whether what follows a formula, as in `…, \quad n \ge 2`, only gives the range of symbols."""
    words = [token.text for token in (part[1:-1] if part[0].text == "(" and part[-1].text == ")" else part)]
    if r"\in" in words:
        return True
    simple = not any(word in ("(", r"\frac", "^", r"\sum", r"\binom", r"\ln", "=", "[") for word in words)
    return simple and any(word in SIGNS for word in words) and words[0] not in SIGNS


def _condition(part: list[Token]) -> list[Token] | None:
    r"""The tokens of the condition in `\text{for all } n \ge 2`; None if this is only a remark."""
    if part[0].text == r"\forall":
        return part[1:] if _has_sign(part) or any(token.text == r"\in" for token in part) else []
    match = _CONDITION.match(part[0].text.removeprefix(TEXT))
    if not match:
        return None
    words = match[1].strip(" .,)")
    if words and not re.fullmatch(r"\$[^$]*\$", words):
        return part  # a condition in words, which the grammar will refuse
    tokens = cleaned(latex_tokens(words.strip("$"), part[0])) + part[1:]
    return tokens if any(token.text in (*SIGNS, r"\in") or token.text.startswith(TEXT) for token in tokens) else []


def _rows(tokens: list[Token]) -> list[list[Token]]:
    """A break inside brackets is no new row, and inside cases only a condition's end is."""
    rows: list[list[Token]] = [[]]
    in_cases = depth = 0
    for place, token in enumerate(tokens):
        in_cases += (token.text == r"\begin{cases}") - (token.text == r"\end{cases}")
        depth = max(0, depth + (token.text in OPENERS) - (token.text in OPENERS.values()))
        following = next((later.text for later in tokens[place + 1 : place + 6] if later.text not in ("&", GAP)), "")
        if in_cases:
            indented = [later.text for later in tokens[place : place + 2]] == [ROW, GAP]
            if not indented and (token.text != GAP or following not in _OPERATORS):
                rows[-1].append(token)
        elif token.text == ROW and (not depth or following in SIGNS):
            rows.append([])
            depth = 0
        elif not depth or token.text not in (ROW, "&", GAP):
            rows[-1].append(token)
    return rows


def _parts(row: list[Token]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    aligned = False
    for place, (token, depth) in enumerate(zip(row, depths(row), strict=True)):
        word, current = token.text, parts[-1]
        following = next((later.text for later in row[place + 1 :][:6] if later.text not in ("&", GAP)), "")
        if depth > 0 or word in OPENERS.values():
            current.append(token._replace(spaced=True) if aligned and not current else token)
        elif word in ("&", GAP):
            open_ended = (
                not current or current[-1].text in (*SIGNS, *_OPERATORS, "and") or current[-1].text.startswith(TEXT)
            )
            if not open_ended and following not in (*SIGNS, *_OPERATORS) and _has_sign(current):
                parts.append([])
            aligned = True
        elif word in _PUNCTUATION and not (word == "." and following.isdigit()):
            listing = word == "," and current and following and not _has_sign(current) and len(parts) > 1
            dotted = any(earlier.text == r"\dots" for earlier in row) and len(parts) > 1
            if (listing and not any(earlier.text == r"\in" for earlier in current)) or (
                dotted and word == "," and following
            ):
                current.append(token)
            else:
                parts.append([])
        elif word in ("and", r"\forall", *_IMPLICATIONS) or _starts_remark(token, current, following):
            parts.append([token])
        else:
            current.append(token._replace(spaced=True) if aligned and not current else token)
    return [part for part in parts if part]


def _starts_remark(token: Token, before: list[Token], following: str) -> bool:
    if not token.text.startswith(TEXT) or not before or before[0].text.startswith(TEXT):
        return False
    return before[-1].text not in (*SIGNS, *_OPERATORS, "_", "^") and following not in ("(", "[", "_")
