"""Displayed equations, with their named parts. Trees are printed as they stand."""

import math
import re
from collections.abc import Sequence

from symeht.errors import InputError
from symeht.expressions.conditions import IN_INTEGERS, RELATIONS, REVERSED
from symeht.expressions.tree import Expr, node
from symeht.typesetting import widths
from symeht.typesetting.line_breaking import broken
from symeht.typesetting.numerals import abbreviated
from symeht.typesetting.prose import listed
from symeht.typesetting.writer import to_latex

TEXT_WIDTH = 34.0  # em: one column of LaTeX's article class
_LEAST_WIDTH = 15.0
_NUMBER_WIDTH = 2.0  # of an equation's number
_BLOCK_ENDS = re.compile(r"(\s\\end\{(aligned|cases)\})*$")
_INLINE_WIDTH = 7.0  # a definition shorter than this stays in the sentence
_APPROXIMATELY = {"=": r"\approx", r"\le": r"\lesssim", r"\ge": r"\gtrsim", "<": r"\lesssim", ">": r"\gtrsim"}


def require_width(width: float) -> None:
    if not _LEAST_WIDTH <= width < math.inf:
        raise InputError(f"the width must be at least {_LEAST_WIDTH:g} em, not {width:g}")


def equation(lhs: Expr | None, rhs: Expr, width: float, relation: str = "=", margin: float = 0.0) -> str:
    """The relation, in LaTeX, shows if a number had to be abbreviated. Without `lhs`, the expression alone."""
    require_width(width)
    short = abbreviated(rhs, int(1.5 * (width - margin)))
    if short is not rhs:
        relation = _APPROXIMATELY.get(relation, relation)
    elif lhs is None:
        relation = ""
    return broken(lhs, short, width - margin, relation)


def display(lhs: Expr | None, rhs: Expr, width: float, relation: str = "=", ending: str = "", label: str = "") -> str:
    """With a label, it is numbered."""
    text = equation(lhs, rhs, width, relation, _NUMBER_WIDTH if label else 0.0)
    text = _BLOCK_ENDS.sub(lambda ends: ending + ends[0], text, count=1)  # after a block, it would be at half height
    return f"\\begin{{equation}}\\label{{{label}}}\n{text}\n\\end{{equation}}" if label else f"\\[\n{text}\n\\]"


def where_list(definitions: Sequence[tuple[Expr, Expr]], width: float, label: str = "") -> tuple[list[str], list[str]]:
    """Paragraphs that display the long definitions, numbered if there is a label, and a clause for the short ones."""
    short = [(name, value) for name, value in definitions if _is_short(name, value)]
    inline = [f"${to_latex(name)} = {to_latex(value)}$" for name, value in short]
    displays = [
        display(name, value, width, label=label and f"{label}-where-{place}")
        for place, (name, value) in enumerate((each for each in definitions if each not in short), 1)
    ]
    paragraphs = ["where", *displays] if displays else []
    clauses = [f"{'with' if displays else 'where'} {listed(inline)}"] if inline else []
    return paragraphs, clauses


def _is_short(name: Expr, value: Expr) -> bool:
    return name.is_symbol and widths.width(to_latex(value)) < _INLINE_WIDTH


def conditions_clause(conditions: Sequence[Expr]) -> str:
    """The integers first, and then the rest, with a symbol's two limits joined into one chain."""
    integers = [f"${to_latex(each.args[0])}$" for each in conditions if each.head is IN_INTEGERS]
    others = [each for each in conditions if each.head is not IN_INTEGERS]
    chains = []
    while others:
        condition = others.pop(0)
        upper = next((other for other in others if _continues(condition, other)), None)
        if upper is None:
            chains.append(f"${to_latex(condition)}$")
        else:
            others.remove(upper)
            chains.append(f"${to_latex(_rising(condition))}{to_latex(upper).removeprefix(to_latex(upper.args[0]))}$")
    parts = []
    if integers:
        parts.append(f"{'integers' if len(integers) > 1 else 'integer'} {', '.join(integers)}")
    if chains:
        parts.append(listed(chains))
    return " with ".join(parts)


def _rising(condition: Expr) -> Expr:
    """a < b, for b > a."""
    if condition.head.name not in (">", ">="):
        return condition
    return node(RELATIONS[REVERSED[condition.head.name]], *reversed(condition.args))


def _continues(lower: Expr, upper: Expr) -> bool:
    """Whether the two are a < x and x < b."""
    lower = _rising(lower)
    if not {lower.head.name, upper.head.name} <= {"<", "<="}:
        return False
    return lower.args[1] is upper.args[0] and bool(upper.args[0].symbols)
