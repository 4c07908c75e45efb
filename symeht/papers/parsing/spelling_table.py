r"""Spellings that a pattern can tell, such as \sin^{-1} or \mathsf{E}, with the familiar ones."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symeht.papers.parsing.respelled_sums import Respelling, typed
from symeht.papers.tex_source.lexer import GREEK
from symeht.papers.tex_source.tokens import Token, spelled

_REACH = 20  # tokens that one pattern may look at
_OPERATOR = r"\\math(?:bb|bf|ds)(?: [EP]|\{[EP]\})(?:_\w|_\{\w+\})?"
_RUNS_OVER = r"(?=_\{(?:[a-z]|\\ell ?)(?:=|\\in\b))"
_LETTER = "|".join(["[a-zA-Z]", *(rf"\\{name}(?![a-z])" for name in (*GREEK.values(), "ell", "varepsilon"))])
_MEMBER = rf"(?:{_LETTER})(?:_\w)?"
_VARIANCE = r"\\mathrm{Var}"


class Spelling(NamedTuple):
    pattern: re.Pattern[str]
    familiar: str  # a template with the groups of the pattern


class Table(NamedTuple):
    rows: list[Spelling]
    any_row: re.Pattern[str]  # nearly always none matches, and one pattern tells that sooner


def _table(*rows: tuple[str, str]) -> Table:
    spellings = [Spelling(re.compile(pattern), familiar) for pattern, familiar in rows]
    return Table(spellings, re.compile("|".join(pattern for pattern, _ in rows)))


ANYWHERE = _table(
    (r"\^(?:\{\\math(?:sf|rm) ?(?:T|\{T\})\}|\{%text:T\}|%text:T)", r"^\\top"),
    (r"\\(sin|cos|tan)\^\{-1\}", r"\\arc\1"),
    (r"\\exp_e", r"\\exp"),
    (r"\^(?:\\(pm|mp|bot)|\{\\(pm|mp|bot)\})", r"^{\\mathrm{\1\2}}"),
    (r"\^\{\\inf\}", r"^\\infty"),
    (r"\^\{(\\cdot|\\star) ?(\d)\}", r"^\1^\2"),
)
# As the argument of a script, a font or a fraction, these are something else.
AS_A_FACTOR = _table(
    (r"\\sigma\^(?:2|\{2\})(?=[(\[][XYZ])", _VARIANCE),
    (r"V(?=\[[XYZ])", _VARIANCE),
    (r"E(?=(?:\\\||\\lVert ?|\||\\lvert ?)[XYZ])", r"\\mathbb{E}"),
    (r"\\math(?:bb|ds)(?: V|\{V\})(?=\()|\\math(?:bb|bf|ds)(?:(?: V|\{V\})(?=\[)|\{V\}ar(?=[(\[]))", _VARIANCE),
    (r"\\math(?:bb|sf)(?: D|\{D\})(?=[(\[XYZ]|\\xi|\\eta)", _VARIANCE),
    (r"\\operatorname\{\\mathbb(?: [DV]|\{[DV]\})\}", _VARIANCE),
    (r"(Var|Cov)(?=[(\[])|(KL|TV)(?=\()", r"\\mathrm{\1\2}"),
    (r"\\math(?:bf|bb)\{\\?Pr\}", r"\\Pr"),
    (r"\\math(?:bf|bb)\{\\?(Prob|Var|Cov)\}", r"\\mathrm{\1}"),
    (r"\\mathsf(?: ([EP])|\{([EP])\})", r"\\mathbb{\1\2}"),
    (rf"\\(?:operatorname|mathrm)\{{(?:({_OPERATOR})|\{{({_OPERATOR})\}})\}}", r"\1\2"),
    (r"\\(?:I|1|one|indi)(?=\{)", r"\\mathbb{1}"),
    (r"\\lim\\(inf|sup)", r"\\lim\1"),
    (rf"\\Sigma{_RUNS_OVER}", r"\\sum"),
    (rf"\\Pi{_RUNS_OVER}", r"\\prod"),
    (r"\\(?:operatorname|mathrm)(?:\\cdot)?\{\\?arg(?:\\?(min|max)\}|\}\\(min|max))", r"\\arg\1\2"),
    (r"\\operatorname(?:\\cdot)?\{%text:arg ?(min|max)\}|%text:arg ?(min|max)", r"\\arg\1\2"),
    (r"\\(?:boldsymbol|mathbf)(?:\\nabla|\{\\nabla\})", r"\\nabla"),
    (r"\\operatorname\{(?:d|\\mathrm(?: d|\{d\}))\}|%text:d(?=[a-z\\])", r"\\mathrm{d}"),
    (r"\{\\mathrm(?: d|\{d\})\}(?=[a-z]|\\(?!right|cdot))", r"\\mathrm{d}"),
    (r"d([a-ce-zA-Z])/d([a-ce-z])(?![\w^(])", r"\\frac{d \1}{d \2}"),
    (rf"\\partial ?({_MEMBER})?/\\partial ?({_MEMBER})(?![_^])", r"\\frac{\\partial \1}{\\partial \2}"),
    (rf"\\partial_\{{({_MEMBER})\}}(?=[^_^])", r"\\frac{\\partial}{\\partial \1}"),
    (rf"\\partial_ ?({_LETTER})(?=[^_^])", r"\\frac{\\partial}{\\partial \1}"),
    (
        rf"\\frac\{{\\partial\^(?:2|\{{2\}})\}}\{{(\\partial ?{_MEMBER})(\\partial ?{_MEMBER})\}}",
        r"\\frac{\\partial}{\1} \\frac{\\partial}{\2}",
    ),
    (rf"\\deg ?({_MEMBER})(?![(_])", r"\\mathrm{deg}(\1)"),
    (r"\\deg(?=[(_])", r"\\mathrm{deg}"),
    (r"\\binom\{(\w)\}\{\\le ?(\w)\}", r"(\\sum_{\\iota=0}^{\2} \\binom{\1}{\\iota})"),
    (r"\(\{([\w+-]+)\\atop ?([\w+-]+)\}\)", r"\\binom{\1}{\2}"),
    (r"\\iint(?![_^])", r"\\int \\int"),
    (r"\\frac\{\\delta\}\{\\delta ([a-z])\}", r"\\frac{\\partial}{\\partial \1}"),
)


def looked_up(table: Table, ahead: Sequence[Token]) -> Respelling | None:
    opening = spelled(ahead[:_REACH])
    if not table.any_row.match(opening):
        return None
    for pattern, familiar in table.rows:
        if (match := pattern.match(opening)) and (length := length_of(match[0], ahead)):
            return Respelling(typed(match.expand(familiar), ahead[0]), length)
    return None


def length_of(text: str, ahead: Sequence[Token]) -> int:
    """The number of tokens that spell it; 0 if it ends inside one."""
    return next((count for count in range(1, _REACH + 1) if spelled(ahead[:count]) == text), 0)
