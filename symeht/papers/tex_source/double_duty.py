r"""Signs with two uses: \wedge joins statements or takes a minimum, and < compares or opens an inner product."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise

from symeht.papers.tex_source.tokens import DEPTH_CHANGE, Token, spelled
from symeht.papers.tex_source.vocabulary import CONNECTIVES, GAP, GUESS, RELATIONS, ROW, STATING

CONNECTIVE_OF = {r"\wedge": "and", r"\vee": "or"}
_OPENING, _CLOSING = ("{", "(", "[", r"\{"), ("}", ")", "]", r"\}")
_ENDS = (ROW, GAP, ",", ";", *CONNECTIVES)  # of a statement
_REACH = 200  # tokens
_ORDER_CLASS = re.compile(r"(?:(?:\\mathcal)?\{?[Oo]\}?|(?P<or_a_set>\\(?:Theta|[Oo]mega)))\(")
_INNER_ORDER = re.compile(r"(?!\[|\\\{).*(?:[-+{(}]|\\pm|\\cdot)(?:(?:\\mathcal)?\{?[Oo]\}?|\\Theta|\\[Oo]mega)\(")
_COMPUTES = re.compile(r"[-+/]|\\(frac|sum|cdot|sqrt)")
_COLUMNS = (r"\begin{pmatrix}", r"\begin{matrix}")
_COUNT = re.compile(r"(?=.*[nmkNM])[-+\dnmkNMijrt]+")
_THOUSANDS = re.compile(r"(?<![\d.,_^])[1-9]\d{0,2}((?:,\d{3})+)(?![\d,]\d)(?!\d)")


def with_signs_told_apart(tokens: list[Token]) -> list[Token]:
    """Each gets a spelling for the use that it has here."""
    tokens = _with_angle_brackets(_with_connectives(_with_binomials(_with_thousands(tokens))))
    return _with_lone_bars(_with_orders_equated(_with_identities_equated(_with_assignments(tokens))))


def _with_thousands(tokens: list[Token]) -> list[Token]:
    """The commas of 1,002,001 group digits. A single one may also stand in a list, so it must be outside brackets."""
    if any(token.text == r"\dots" for token in tokens) or not any(token.text == "," for token in tokens):
        return tokens
    letters = "".join(token.text if len(token.text) == 1 and not token.spaced else "?" for token in tokens)
    out = list(tokens)
    for number in reversed(list(_THOUSANDS.finditer(letters))):
        depth = sum((token.text in _OPENING) - (token.text in _CLOSING) for token in tokens[: number.start()])
        if depth <= 0 or number[1].count(",") > 1:
            digits = [each._replace(text="{,}") if each.text == "," else each for each in out[slice(*number.span())]]
            doubt = f"{GUESS}a comma inside a number can be read in two ways: write 1024 or 1.024"
            out[slice(*number.span())] = [*digits, tokens[number.start(1)]._replace(text=doubt)]
    return out


def _with_binomials(tokens: list[Token]) -> list[Token]:
    """A column of two in round brackets is a binomial coefficient, unless it looks like a vector."""
    out = list(tokens)
    for start in reversed([place for place, token in enumerate(tokens) if token.text in _COLUMNS]):
        words = [token.text for token in out[start : start + _REACH]]
        end = next((start + at for at, word in enumerate(words) if word.startswith(r"\end{")), start)
        rows = [
            list(row) for is_break, row in groupby(out[start + 1 : end], lambda each: each.text == ROW) if not is_break
        ]
        is_bare = words[0] == r"\begin{matrix}"
        is_round = not is_bare or (spelled(out[start - 1 : start]), spelled(out[end + 1 : end + 2])) == ("(", ")")
        if is_round and len(rows) == 2 and _COUNT.fullmatch(spelled(rows[0])) and "&" not in words[: end - start]:
            typed = [out[start]._replace(text=word) for word in (r"\binom", "{", "}", f"{GUESS}this may be a vector")]
            binomial, opener, closer, doubt = typed
            whole = [binomial, opener, *rows[0], closer, opener, *rows[1], closer, doubt]
            out[start - is_bare : end + 1 + is_bare] = whole
    return out


def _with_connectives(tokens: list[Token]) -> list[Token]:
    r"""\wedge is "and", except in a script such as t \wedge T, and in a side such as that of x = a \wedge 1."""
    return [
        token._replace(text=CONNECTIVE_OF[token.text])
        if token.text in CONNECTIVE_OF and not _joins_numbers(tokens, place)
        else token
        for place, token in enumerate(tokens)
    ]


def _joins_numbers(tokens: Sequence[Token], place: int) -> bool:
    earlier = [token.text for token in reversed(tokens[max(0, place - _REACH) : place])]
    later = [token.text for token in tokens[place + 1 : place + _REACH]]
    before, start = _operand(earlier, _CLOSING, _OPENING)
    after, _ = _operand(later, _OPENING, _CLOSING)
    states_before, states_after = (any(word in STATING for word in words) for words in (before, after))
    if earlier[start : start + 2] in (["{", "_"], ["{", "^"]):
        return not states_before and not states_after
    is_in_brackets = start < len(earlier) and earlier[start] in _OPENING  # there it may join events
    return not is_in_brackets and states_before != states_after and bool(before and after)


def _with_angle_brackets(tokens: list[Token]) -> list[Token]:
    r"""<f, g> becomes \langle f, g \rangle, if one of the two lacks the side that a relation would need."""
    words, out = ["", *(token.text for token in tokens), ""], list(tokens)
    compared = [place for place, word in enumerate(words) if word in STATING]
    for start, end in pairwise(compared):
        is_pair = (words[start], words[end]) == ("<", ">") and words[start + 2 : end - 1].count(",") == 1
        lacks_a_side = words[start - 1] in ("", "+", "-", "(", *STATING) or words[end + 1] in (
            "",
            ")",
            ",",
            ".",
            *STATING,
        )
        if is_pair and lacks_a_side:
            out[start - 1] = out[start - 1]._replace(text=r"\langle")
            out[end - 1] = out[end - 1]._replace(text=r"\rangle")
    return out


def _operand(words: Iterable[str], opening: Collection[str], closing: Collection[str]) -> tuple[list[str], int]:
    """The words outside braces up to the first end or unpaired bracket, and the place of that."""
    found, depth, braces, count = list[str](), 0, 0, 0
    for word in words:
        if not depth and (word in closing or word in _ENDS):
            break
        if not braces:
            found.append(word)
        change = (word in opening) - (word in closing)
        depth += change
        if word in ("{", "}"):
            braces += change
        count += 1
    return found, count


def _with_assignments(tokens: list[Token]) -> list[Token]:
    r"""x \gets y - 1 defines x. In brackets, or before a mere name as in x \gets D, the arrow draws a sample."""
    out, depth = [], 0
    for place, token in enumerate(tokens):
        depth += (token.text in _OPENING) - (token.text in _CLOSING)
        if token.text in (r"\gets", r"\leftarrow") and not depth and _COMPUTES.search(_side_ahead(tokens, place + 1)):
            out += [token._replace(text=r"\coloneqq"), token._replace(text=f"{GUESS}{token.text} is taken for :=")]
        else:
            out.append(token)
    return out


def _with_identities_equated(tokens: list[Token]) -> list[Token]:
    r"""\equiv is an identity or a definition, unless the formula is about residues or about logic."""
    if any(token.text in (*CONNECTIVES, r"\neg") or "mod" in token.text for token in tokens):
        return tokens
    out = []
    for token in tokens:
        if token.text == r"\equiv":
            out += [token._replace(text="="), token._replace(text=rf"{GUESS}\equiv is taken for =")]
        else:
            out.append(token)
    return out


def _with_orders_equated(tokens: list[Token]) -> list[Token]:
    r"""f \in O(g) is f = O(g). Ω(x) and Θ(x) may be sets, if a lone letter is in them."""
    out = []
    for place, token in enumerate(tokens):
        ahead = _side_ahead(tokens, place + 1) if token.text in (r"\in", r"\subseteq", r"\subset") else ""
        found = _ORDER_CLASS.match(ahead)
        is_lone = place < 2 or tokens[place - 2].text in ("{", r"\{", ",", ":")
        if token.text == r"\in" and found and not (is_lone and found["or_a_set"]):
            out.append(token._replace(text="="))
        elif not is_lone and (found or _INNER_ORDER.match(ahead)):
            out += [token._replace(text="="), token._replace(text=f"{GUESS}{token.text} is taken for =")]
        else:
            out.append(token)
    return out


def _side_ahead(tokens: list[Token], start: int) -> str:
    """Up to the next relation, or the end of the braces around it."""
    text, depth = "", 0
    for token in tokens[start : start + _REACH]:
        depth += DEPTH_CHANGE.get(token.text, 0)
        if depth < 0 or (not depth and token.text in (*RELATIONS, ROW, ",", r"\in", r"\subseteq")):
            break
        text += token.text
    return text


def _with_lone_bars(tokens: list[Token]) -> list[Token]:
    r"""The bars of \left. F \right|_0 and of E[X \bigl| Y] have no partner, so they are no brackets."""
    if any(token.text == "|" for token in tokens):  # it may be the partner
        return tokens
    open_bars, lone = list[int](), list[int]()
    for place, token in enumerate(tokens):
        if token.text == r"\lvert":
            open_bars.append(place)
        elif token.text == r"\rvert" and open_bars:
            open_bars.pop()
        elif token.text == r"\rvert":
            lone.append(place)
    for place in (*open_bars, *lone):
        tokens[place] = tokens[place]._replace(text="|")
    return tokens
