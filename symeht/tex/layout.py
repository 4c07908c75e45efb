"""Breaking long formulas into lines."""

import re
from collections.abc import Iterator
from typing import Any

import sympy

from symeht.algebra.ordering import is_negative_term, ordered_terms
from symeht.algebra.ranges import OverRange
from symeht.tex.printer import case_latex, factor_latex, juxtaposed, range_head, split_product, to_latex

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\S")
_WIDTHS = {  # in em, for Computer Modern
    **dict.fromkeys(("+", "-", r"\times"), 1.25),
    **dict.fromkeys(("=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx"), 1.35),
    **dict.fromkeys(("(", ")", ",", r"\{", r"\}", r"\lvert", r"\rvert"), 0.42),
    **dict.fromkeys((r"\min", r"\max"), 1.8),
    **dict.fromkeys((r"\left", r"\right", r"\Bigl", r"\Bigr"), 0.4),
    **dict.fromkeys((r"\mathbb", r"\mathrm", r"\text", r"\end{cases}"), 0.0),
    **dict.fromkeys((r"\quad", r"\begin{cases}", r"\Pr"), 1.1),
    r"\sum": 1.5,
}


def width(text: str) -> float:
    """An estimate of a formula's typeset width in em."""
    return _row_width(_TOKEN.findall(text)[::-1])


def _row_width(stack: list[str]) -> float:
    """Up to the end of the current group. In a table of cases, each column is as wide as its widest cell."""
    columns, column, cell = [0.0, 0.0], 0, 0.0
    while stack and stack[-1] not in ("}", r"\end{cases}"):
        if stack[-1] in ("&", "\\\\"):
            column, cell = (1, 1.0) if stack.pop() == "&" else (0, 0.0)
            continue
        limits_below = stack[-1] in (r"\sum", r"\max", r"\sup")
        base, scripts = _atom_width(stack), 0.0
        while stack and stack[-1] in "^_":
            stack.pop()
            scripts = max(scripts, 0.66 * _atom_width(stack))
        cell += max(base, scripts) + 0.2 if limits_below else base + scripts
        columns[column] = max(columns[column], cell)
    return sum(columns)


def _atom_width(stack: list[str]) -> float:
    token = stack.pop()
    if token in ("{", r"\begin{cases}"):
        inside = _row_width(stack)
        stack.pop()
        return inside + _WIDTHS.get(token, 0.0)
    if token in (r"\frac", r"\binom"):
        return max(_atom_width(stack), _atom_width(stack)) + (0.3 if token == r"\frac" else 1.5)
    return _WIDTHS.get(token, 0.78 if token.isupper() else 0.55)


def equation(left: str, expr: Any, room: float, relation: str = "=") -> str:
    """`left relation expr` for a display `room` em wide: an `aligned` block if one line is too little."""
    room *= 0.95  # the estimate can be that much too low
    line = f"{left} {relation} {to_latex(expr)}"
    if width(line) <= room:
        return line
    hanging = width(left) > room / 4
    space = room - 3.5 - (0 if hanging else width(left))
    lines = [_stacked_cases(expr, space)] if isinstance(expr, sympy.Piecewise) else _lines(expr, space)
    if len(lines) == 1 and not hanging:
        return f"{left} {relation} {lines[0]}"
    first = rf"&{left} \\" + f"\n&{relation} " if hanging else f"{left} &{relation} "
    return "\\begin{aligned}\n" + first + " \\\\\n&\\quad ".join(lines) + "\n\\end{aligned}"


def _lines(expr: Any, space: float) -> list[str]:
    lines = [""]
    for joint, piece in _pieces(expr, space):
        if lines[-1] and width(f"{lines[-1]} {piece}") > space:
            lines.append(f"{joint} {piece}".strip())
        elif joint and lines[-1]:
            lines[-1] = juxtaposed([lines[-1], piece])
        else:
            lines[-1] = f"{lines[-1]} {piece}".strip()
    return lines


def _stacked_cases(cases: Any, space: float) -> str:
    """Each condition after its own value, or below it, rather than in a column."""
    if width(to_latex(cases)) <= space:
        return to_latex(cases)
    rows = []
    for value, condition in cases.args:
        lines, remark = _lines(value, space - 2), case_latex(condition)
        fits = width(lines[-1] + remark) + 3 <= space
        lines[-1] += (r" \quad " if fits else r" \\ \qquad ") + remark
        rows.append(r" \\ \quad ".join(lines))
    return "\\begin{cases}\n" + ", \\\\\n".join(rows) + "\n\\end{cases}"


def _pieces(expr: Any, space: float, joint: str = "") -> Iterator[tuple[str, str]]:
    """Parts that a line may start with, each with the sign that must then go before it."""
    if width(to_latex(expr)) <= space:
        yield joint, to_latex(expr)
    elif expr.is_Add:
        for place, term in enumerate(ordered_terms(expr)):
            negative = is_negative_term(term)
            sign = "- " if negative else "+ " * bool(place)
            yield from _prefixed(sign, _factor_pieces(-term if negative else term, space, True, joint * (not place)))
    elif isinstance(expr, OverRange):
        head = range_head(expr)
        yield from _prefixed(head + " ", _factor_pieces(expr.term, space - width(head), True, joint))
    elif expr.is_Mul and is_negative_term(expr):
        yield from _prefixed("-", _factor_pieces(-expr, space, True, joint))
    elif expr.is_Mul:
        fraction, factors = split_product(expr)
        if fraction:
            yield joint, fraction
        for place, factor in enumerate(factors):
            sign = r"\times" if place or fraction else joint
            yield from _factor_pieces(factor, space, factor is factors[-1], sign)
    else:
        yield joint, to_latex(expr)


def _factor_pieces(factor: Any, space: float, last: bool, joint: str) -> Iterator[tuple[str, str]]:
    text = factor_latex(factor, last)
    if width(text) <= space:
        yield joint, text
    elif text == to_latex(factor):
        yield from _pieces(factor, space, joint)
    else:  # \left and \right cannot span lines
        *pieces, (last_joint, last_piece) = _prefixed(r"\Bigl( ", _pieces(factor, space - 2, joint))
        yield from pieces
        yield last_joint, last_piece + r" \Bigr)"


def _prefixed(prefix: str, pieces: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    joint, first = next(pieces)
    yield joint, prefix + first
    yield from pieces
