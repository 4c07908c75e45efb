"""LaTeX source as tokens: commands, single characters, and the comments that steer the check."""

import re
import unicodedata
from collections.abc import Sequence

from symeht.papers.tex_source.tokens import Token

DIRECTIVE = "%symeht:"
SPACE = " "

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
GREEK = {chr(0x3B1 + place): name for place, name in enumerate(_LETTERS.split())}
GREEK |= {letter.upper(): name.capitalize() for letter, name in GREEK.items() if name != "varsigma"}

_TYPED = {letter: f"\\{name}" for letter, name in GREEK.items()}
_TYPED |= {"≤": r"\le", "⩽": r"\le", "≥": r"\ge", "⩾": r"\ge", "≠": r"\ne", "≈": r"\approx", "≔": r"\coloneqq"}
_TYPED |= {"−": "-", "–": "-", "·": r"\cdot", "⋅": r"\cdot", "×": r"\times", "∈": r"\in", "∞": r"\infty"}
_TYPED |= {"⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "∑": r"\sum", "∏": r"\prod"}
_TYPED |= {"→": r"\to", "∪": r"\cup", "∩": r"\cap", "…": r"\dots"}
_TYPED |= {
    "µ": r"\mu",
    "ϵ": r"\epsilon",
    "ε": r"\varepsilon",
    "ℓ": r"\ell",
    "ℤ": r"\Z",
    "ℕ": r"\N",
    "ℝ": r"\R",
    "’": "'",
}

_TOKEN = re.compile(
    r"(?P<verbatim>\\begin\s*\{(?P<kind>[BL]?[Vv]erbatim\*?|lstlisting|minted|filecontents\*?)\}"
    r"(?s:.*?)(?:\\end\{(?P=kind)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z*\s{\[])[^\n]{0,500}?(?P=fence)"
    r"|\\(?:url|href|lstinline)\{[^{}\n]{0,500}\})"
    r"|%+[^\S\n]*(?i:symeht)[^\S\n]*:(?P<directive>[^\n]*)\s*"
    r"|(?P<comment>%[^\n]*\s*)|(?P<blank>[\s\ufeff\u200b]+)"
    r"|(?P<word>\\[A-Za-z@]+)|\\(?s:.)|."
)


def source_tokens(text: str, start: Token = Token("")) -> list[Token]:  # noqa: B008
    """With a SPACE token wherever TeX has one: not after a command's name, nor after a comment."""
    text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))
    tokens, line, line_start = [], start.line, 1 - start.column
    spaced = after_word = False
    for match in _TOKEN.finditer(text):
        word, column = match[0], match.start() - line_start + 1
        if match["directive"] is not None:
            column = match.start("directive") - line_start + 1
            tokens.append(Token(DIRECTIVE + match["directive"], line, column, start.file))
        elif match["verbatim"]:
            tokens.append(Token(r"\verb", line, column, start.file, spaced))
        elif match["blank"] and not after_word:
            tokens.append(Token(SPACE, line, column, start.file))
        elif not match["blank"] and not match["comment"]:
            typed = "\\ " if word[1:].isspace() else _TYPED.get(word, word)
            tokens.append(Token(typed, line, column, start.file, spaced))
        spaced, after_word = bool(match["blank"] or match["comment"]), bool(match["word"])
        if "\n" in word:
            line, line_start = line + word.count("\n"), match.start() + word.rindex("\n") + 1
    return tokens


def latex_tokens(text: str, start: Token = Token("")) -> list[Token]:  # noqa: B008
    """For a piece of a formula whose macros have been expanded already."""
    return [token for token in source_tokens(text, start) if token.text != SPACE]


def words_of(tokens: Sequence[Token]) -> list[str]:
    """Their texts, without the spaces."""
    return [token.text for token in tokens if token.text != SPACE]
