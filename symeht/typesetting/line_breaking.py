"""Breaking long formulas into lines."""

from collections.abc import Iterator
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, EXP, LN, MUL, POW, factors_of
from symeht.expressions.conditions import AND, IF, OR, is_relation, rows_of
from symeht.expressions.ranges import is_range, range_of
from symeht.expressions.tree import MINUS_ONE, Expr, node, number
from symeht.expressions.uninterpreted import GIVEN, OF_RANDOM_VARIABLES, ORDERS
from symeht.typesetting.widths import width
from symeht.typesetting.writer import (
    StackedFraction,
    case_latex,
    ends_unclearly,
    factor_latex,
    joint,
    product_parts,
    range_sign,
    signed_terms,
    to_latex,
    with_clear_indices,
    without_minus,
    written,
)

_TIMES = r"\times"
_NEXT_LINE = " \\\\\n&\\quad "


class _Piece(NamedTuple):
    """A part that a line may start with."""

    sign: str
    """What must go before it if it does."""
    text: str
    is_range_sign: bool = False


def broken(lhs: Expr | None, expr: Expr, room: float, relation: str = "=") -> str:
    """`lhs relation expr` for a display `room` em wide: an `aligned` block if one line is too little."""
    left, expr = "" if lhs is None else to_latex(lhs), with_clear_indices(expr)
    room *= 0.95  # the estimate can be that much too low
    line = f"{left} {relation} {written(expr)}".strip()
    if width(line) <= room:
        return line
    hanging = width(left) > room / 7
    space = room - 3.5 - (0 if hanging else width(left))
    lines = lines_of(expr, space)
    if len(lines) == 1 and not hanging:
        return f"{left} {relation} {lines[0]}".strip()
    if lhs is not None and width(left) > room:
        left = _NEXT_LINE.join(lines_of(with_clear_indices(lhs), space))
    first = rf"&{left} \\" + f"\n&{relation} " if hanging else f"{left} &{relation} "
    return "\\begin{aligned}\n" + first + _NEXT_LINE.join(lines) + "\n\\end{aligned}"


def lines_of(expr: Expr, space: float) -> list[str]:
    """Each at most `space` em wide, where that can be done."""
    pieces = list(_pieces(expr, space))
    lines = [pieces[0].text]
    for piece, following in zip(pieces[1:], [*pieces[2:], _Piece("", "")], strict=False):
        # A sum sign stays with the start of its term if the two can share a line.
        together = f"{piece.text} {following.text}"
        needed = together if piece.is_range_sign and width(together) <= space else piece.text
        if width(f"{lines[-1]} {needed}") > space:
            lines.append(f"{piece.sign} {piece.text}".strip())
        elif piece.sign:
            lines[-1] += joint(lines[-1], piece.text) + piece.text
        else:
            lines[-1] += " " + piece.text
    return lines


def _stacked_cases(cases: Expr, space: float) -> str:
    """Each condition after its own value, or below it, rather than in a column."""
    rows = []
    for value, condition in rows_of(cases):
        lines, remark = lines_of(value, space - 2), case_latex(condition)
        fits = width(lines[-1] + remark) + 3 <= space
        lines[-1] += (r" \quad " if fits else r" \\ \qquad ") + remark
        rows.append(r" \\ \quad ".join(lines))
    return "\\begin{cases}\n" + ", \\\\\n".join(rows) + "\n\\end{cases}"


def _pieces(expr: Expr, space: float, sign: str = "") -> Iterator[_Piece]:
    text = written(expr)
    if width(text) <= space:
        yield _Piece(sign, text)
    elif expr.head is ADD or without_minus(expr) is not None:
        for plus_or_minus, term in signed_terms(expr.args if expr.head is ADD else [expr]):
            yield from _prefixed(plus_or_minus, _factor_pieces(term, space, True, sign))
            sign = ""
    elif is_range(expr):
        yield _Piece(sign, range_sign(expr), is_range_sign=True)
        term = range_of(expr).term
        yield from _bracketed(term, space, "") if ends_unclearly(expr) else _factor_pieces(term, space, True, "")
    elif expr.head is MUL:
        yield from _product_pieces(expr, space, True, sign)
    elif expr.head is POW:
        yield from _power_pieces(expr, space, sign)
    elif expr.head in (EXP, LN):
        yield from _prefixed("\\" + expr.head.name, _bracketed(expr.args[0], space, sign))
    elif expr.head in ORDERS.values():
        yield from _prefixed(expr.head.latex.partition("(")[0], _bracketed(expr.args[0], space, sign))
    elif expr.head in OF_RANDOM_VARIABLES:
        yield from _prefixed(written(expr.args[0]), _bracketed(expr.args[1], space - 2, sign, brackets="[]"))
    elif expr.head is GIVEN or is_relation(expr):
        yield from _pieces(expr.args[0], space, sign)
        yield from _prefixed(expr.head.latex.split()[1] + " ", _pieces(expr.args[1], space - 1.5))
    elif expr.head is AND and not expr.has(OR):
        yield from _pieces(expr.args[0], space, sign)
        for event in expr.args[1:]:
            yield from _prefixed(r"\text{ and } ", _pieces(event, space - 2.5))
    elif expr.head is IF:
        yield _Piece(sign, _stacked_cases(expr, space))
    else:
        yield _Piece(sign, text)


def _power_pieces(power: Expr, space: float, sign: str) -> Iterator[_Piece]:
    base, exponent = power.args
    if base.head in (ADD, MUL) or exponent is MINUS_ONE:
        yield from _bracketed(base, space, sign, f"^{{{written(exponent)}}}")
    else:
        yield _Piece(sign, written(power))


def _product_pieces(product: Expr, space: float, is_last: bool, sign: str) -> Iterator[_Piece]:
    parts: list[StackedFraction | Expr] = []
    for part in product_parts(product):
        if isinstance(part, StackedFraction) and width(part.latex) > space:  # a fraction cannot span lines
            parts += part.above
            parts += [_as_power(factor) for divisor in part.below for factor in factors_of(divisor)]
        else:
            parts.append(part)
    for place, part in enumerate(parts, 1):
        if isinstance(part, StackedFraction):
            yield _Piece(sign, part.latex)
        else:
            yield from _factor_pieces(part, space, is_last and place == len(parts), sign)
        sign = _TIMES


def _as_power(divisor: Expr) -> Expr:
    if divisor.head is POW and divisor.args[1].is_rational and divisor.args[1].value > 0:
        return node(POW, divisor.args[0], number(-divisor.args[1].value))
    return node(POW, divisor, MINUS_ONE)


def _bracketed(expr: Expr, space: float, sign: str, ending: str = "", brackets: str = "()") -> Iterator[_Piece]:
    r"""With brackets of a fixed size, as \left and \right cannot span lines."""
    *pieces, last = _prefixed(rf"\Bigl{brackets[0]} ", _pieces(expr, space - 2 - 0.7 * width(ending), sign))
    yield from pieces
    yield last._replace(text=rf"{last.text} \Bigr{brackets[1]}{ending}")


def _factor_pieces(factor: Expr, space: float, is_last: bool, sign: str) -> Iterator[_Piece]:
    text = factor_latex(factor, is_last)
    if width(text) <= space:
        yield _Piece(sign, text)
    elif factor.head is MUL and without_minus(factor) is None:
        yield from _product_pieces(factor, space, is_last, sign)
    elif text == written(factor) or factor.head is LN:
        yield from _pieces(factor, space, sign)
    else:
        yield from _bracketed(factor, space, sign)


def _prefixed(prefix: str, pieces: Iterator[_Piece]) -> Iterator[_Piece]:
    first = next(pieces)
    yield first._replace(text=prefix + first.text)
    yield from pieces
