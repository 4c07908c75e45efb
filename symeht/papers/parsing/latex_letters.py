"""Spelling out a name in LaTeX: a letter with its font, accent, marks and subscript."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from symeht.papers.parsing.grammar import plain_name
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.lexer import GREEK
from symeht.papers.tex_source.tokens import Cursor, ReadError, Token, commands
from symeht.papers.tex_source.vocabulary import FONTS, TENDS, TEXT

LETTERS = commands(" ".join(GREEK.values()) + " ell varepsilon varphi vartheta varrho varpi varkappa")
BOLD_FONTS = ("mathbf", "boldsymbol")  # as they stand in a name
ACCENTS = commands("hat bar tilde widehat widetilde overline underline acute grave check breve mathring")
SIGNS = {"=": "=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!=", r"\coloneqq": ":=", r"\eqqcolon": "=:"}
SIGNS |= dict.fromkeys(commands("approx sim simeq ll gg lesssim gtrsim asymp propto"), "~") | {TENDS: "~"}

_UPRIGHT = commands("mathrm operatorname mathit mathsf")
_MARKS = (r"\min", r"\max", r"\dagger", r"\uparrow", r"\downarrow", r"\cdot", r"\star", "+", "-", "'")


class Name(NamedTuple):
    r"""\hat{p}_i' has the base hat_p, the tokens of i below, and the marks '."""

    token: Token  # its first
    base: str
    below: list[Token]
    marks: str

    @property
    def text(self) -> str:
        """The name of its symbol."""
        return plain_name(f"{self.base}_{word_of(self.below)}" if self.below else self.base) + self.marks

    @property
    def family(self) -> str:
        """x for x, and p_ for p_i."""
        return self.base + "_" if self.below else self.base

    @property
    def has_label(self) -> bool:
        r"""Whether its subscript is a word, as in s_{\min} or p_{\mathrm{mut}}."""
        words = [token.text for token in self.below]
        spelt_out = len(words) > 2 and all(len(word) == 1 and word.isalpha() for word in words)
        are_indices = set(words) <= set("ijklmn") and "".join(words) != "min"
        return bool(words) and (_starts_label(words[0]) or (spelt_out and words[0] == "m" and not are_indices))

    @property
    def has_formula_below(self) -> bool:
        """As x_{t+1} has, which is more than a symbol's name."""
        words = [token.text for token in self.below]
        is_spelt_out = all(word.isalnum() or word in "{}" or starts_name(word) or _starts_label(word) for word in words)
        return len(words) > 1 and not (is_spelt_out and word_of(self.below).isalnum())


def is_letter(word: str) -> bool:
    return (len(word) == 1 and word.isascii() and word.isalpha()) or word in LETTERS


def is_digit(word: str) -> bool:
    return len(word) == 1 and word in "0123456789"


def is_bold(name: str) -> bool:
    """Under any accent."""
    return any(font in name for font in BOLD_FONTS)


@lru_cache(maxsize=4096)
def starts_name(word: str) -> bool:
    return is_letter(word) or word in FONTS or word in ACCENTS or word == r"\Pr" or word.startswith(TEXT)


def _starts_label(word: str) -> bool:
    return word in FONTS or word.startswith(TEXT) or word in (r"\min", r"\max")


def word_of(tokens: Sequence[Token]) -> str:
    parts = (token.text for token in tokens if token.text not in _UPRIGHT and token.text not in "{}")
    return "".join(part.removeprefix(TEXT).replace(r"\cdot", "*").lstrip("\\") for part in parts)


def take_name(cursor: Cursor) -> Name:
    token, below = cursor.token(), []
    base, marks = _base(cursor), _marks(cursor)
    _put_subscript_first(cursor)
    if cursor.accept("_"):
        has_digit = cursor.peek().isdigit()
        below = argument(cursor)
        if not below:
            raise cursor.unexpected("a subscript")
        if has_digit and cursor.peek().isdigit():
            raise ReadError("only the first digit is lowered: put the subscript in braces", cursor.token())
        marks += _marks(cursor)
    return Name(token, base, below, marks)


def _base(cursor: Cursor) -> str:
    token = cursor.take()
    if token.text in ACCENTS:
        return f"{token.text[1:]}_{word_of(argument(cursor))}"
    if token.text in FONTS:
        cursor.accept(r"\cdot")  # \operatorname*
        word = word_of(argument(cursor))
        # One letter in another font is another letter, unless it is a sign that is often set upright.
        is_same = token.text == r"\mathit" or len(word) > 1 or word in ("e", "E", "H", "O", "o", "P")
        return word if token.text in _UPRIGHT and is_same and word else f"{token.text[1:]}_{word}"
    if token.text.startswith(TEXT) and not token.text.removeprefix(TEXT).isalnum():
        raise ReadError(f"cannot read the words '{token.text.removeprefix(TEXT)[:30]}' inside a formula", token)
    return word_of([token])


def _marks(cursor: Cursor) -> str:
    r"""Primes, and a superscript that is part of the name: x', p^*, P^{\mathrm{m}}, X^{(t)}."""
    primes = ""
    while cursor.accept("'"):
        primes += "'"
    start = cursor.place
    if not cursor.accept("^"):
        return primes
    inside = argument(cursor)
    words = [token.text for token in inside]
    if words in (["-"], ["+"]) and cursor.place == start + 2 and cursor.peek().isdigit():
        raise ReadError("only the sign is raised: put the exponent in braces", inside[0])
    is_mark = len(words) == 1 and words[0] in _MARKS
    is_in_brackets = len(words) == 3 and words[0] == "(" and words[2] == ")" and words[1].isalnum()
    if is_mark or is_in_brackets or (_is_one_word(words) and word_of(inside).isalpha()):
        return f"{primes}^{word_of(inside)}"
    cursor.place = start
    return primes


def _is_one_word(words: Sequence[str]) -> bool:
    r"""As \mathrm{m} and \text{old} are."""
    starts = [place for place, word in enumerate(words) if word in FONTS or word.startswith(TEXT)]
    return starts == [0] and (len(words) < 3 or words[-1] == "}")


def _put_subscript_first(cursor: Cursor) -> None:
    """p^2_i prints as p_i^2."""
    start = cursor.place
    if cursor.accept("^") and argument(cursor) and cursor.peek() == "_":
        middle = cursor.place
        cursor.take()
        argument(cursor)
        cursor.tokens[start : cursor.place] = cursor.tokens[middle : cursor.place] + cursor.tokens[start:middle]
    cursor.place = start
