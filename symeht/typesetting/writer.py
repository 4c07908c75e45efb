"""The LaTeX writer. It prints a tree in the order in which it stands: `arranged` chooses a good one.

It knows arithmetic, ranges and cases. Every other function has its form in the `latex` template of its record.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, EXP, LN, MUL, POW, E, is_divisor
from symeht.expressions.conditions import AND, IF, OR, TRUE, rows_of
from symeht.expressions.functions import INFINITY, MAX
from symeht.expressions.ranges import is_range, range_of
from symeht.expressions.text import to_text
from symeht.expressions.tree import (
    CALL,
    HALF,
    MINUS_ONE,
    ONE,
    Expr,
    heads_in,
    node,
    number,
    substituted,
    subtrees,
    symbol,
    symbols_in,
)
from symeht.expressions.uninterpreted import sets_arguments_apart
from symeht.typesetting.letters import name_latex, script, symbol_latex
from symeht.typesetting.templates import fenced, filled, is_tall, outline, spliced

# Before a bracket these would be read as functions, and Δ as an operator before anything.
_FUNCTION_NAME = re.compile(r"(?:\\mathit\{\w+\}|[EHOofgh]|\\Theta|\\Omega|\\omega)(?:_\w|_\{.*\})?")
_INFIX = re.compile(r"[-+/]|\\(?:cdot|times|circ|cup|cap|setminus|bmod|pm|mp)(?![A-Za-z])")


def to_latex(expr: Expr) -> str:
    r"""
    >>> from symeht.expressions.arranging import arranged
    >>> from symeht.expressions.functions import BINOMIAL, HARMONIC
    >>> n, k = symbol("n"), symbol("k")
    >>> print(to_latex(arranged(BINOMIAL(n, k) * (n - k) * HARMONIC(n) / 2)))
    \frac{n - k}{2} \binom{n}{k} H_n
    """
    return written(with_clear_indices(expr))


def with_clear_indices(expr: Expr) -> Expr:
    """An index that would look like something else in the formula gets another letter."""
    if not _has_index(expr):
        return expr
    letters = {symbol_latex(each) for each in expr.symbols}
    subscripts = {letter.partition("_")[2] for letter in letters}  # x_i would seem to vary with an index i
    constants = {written(part) for part in subtrees(expr) if not part.args and part.head.latex}
    if expr.has(EXP):
        constants.add("e")
    return _with_indices_outside(expr, frozenset(letters | subscripts | constants))


def _has_index(expr: Expr) -> bool:
    return any(head.binds for head in heads_in(expr))


def _with_indices_outside(expr: Expr, taken: frozenset[str]) -> Expr:
    if not _has_index(expr):
        return expr
    if not expr.head.binds:
        return expr.with_args(_with_indices_outside(arg, taken) for arg in expr.args)
    body, index, *limits = expr.args
    if symbol_latex(index) in taken or (index.name.endswith("_") and not index.tex):  # as a substitution leaves it
        fresh = _other_index(taken | {symbol_latex(part) for part in subtrees(body) if part.is_symbol})
        body, index = substituted(body, {index: fresh}), fresh
    body = _with_indices_outside(body, taken | {symbol_latex(index)})
    return expr.with_args([body, index, *(_with_indices_outside(limit, taken) for limit in limits)])


def _other_index(taken: frozenset[str]) -> Expr:
    names = chain("ijmuv", (f"i{place}" for place in count(1)))
    return symbol(next(name for name in names if name_latex(name) not in taken))


@lru_cache(maxsize=5000)
def written(expr: Expr) -> str:
    """`to_latex` of a tree whose indices are clear, or of a part of one."""
    if expr.is_symbol:
        return symbol_latex(expr)
    if (positive := without_minus(expr)) is not None:
        return "-" + factor_latex(positive, is_last=True)
    if expr.is_rational:
        return str(expr.value) if expr.is_integer else rf"\frac{{{expr.value.p}}}{{{expr.value.q}}}"
    if expr.head is ADD:
        return _sum(expr.args)
    if expr.head is MUL or divisor_in(expr) is not None:
        return _product(expr, is_last=True)
    if expr.head is POW:
        return _power(*expr.args)
    if expr.head is EXP:
        return _exponential(expr.args[0])
    if expr.head is LN and _is_plain(expr.args[0]):
        return r"\ln " + written(expr.args[0])
    if is_range(expr):
        term = range_of(expr).term
        return f"{range_sign(expr)} {fenced(written(term)) if ends_unclearly(expr) else factor_latex(term, True)}"
    if expr.head is IF:
        rows = [f"{written(value)} & {case_latex(condition)}" for value, condition in rows_of(expr)]
        return r"\begin{cases} " + r", \\ ".join(rows) + r" \end{cases}"
    if expr.head in (AND, OR):
        return _connected(expr)
    return _application(expr)


def without_minus(expr: Expr) -> Expr | None:
    """What follows the minus sign, if it is written with one in front."""
    if expr.is_rational:
        return number(-expr.value) if expr.value < 0 else None
    if expr.head is not MUL or not expr.args[0].is_rational or expr.args[0].value >= 0:
        return None
    first, *others = expr.args
    return node(MUL, *others) if first is MINUS_ONE else node(MUL, number(-first.value), *others)


def signed_terms(terms: Sequence[Expr]) -> list[tuple[str, Expr]]:
    """Each term after the sign that goes before it."""
    signed = []
    for place, term in enumerate(terms):
        positive = without_minus(term)
        if positive is not None:
            signed.append(("- " if place else "-", positive))
        else:
            signed.append(("+ " if place else "", term))
    return signed


def _sum(terms: Sequence[Expr]) -> str:
    return " ".join(sign + factor_latex(term, is_last=True) for sign, term in signed_terms(terms))


class StackedFraction(NamedTuple):
    """Factors of a product that are set as one fraction."""

    above: list[Expr]
    below: list[Expr]

    @property
    def latex(self) -> str:
        top, bottom = _side(self.above), _side(self.below)
        if top.startswith("d"):
            bottom = re.sub(r"^d (?!\\cdot)(?=[\w\\])", r"d \\cdot ", bottom)  # or it would look like a derivative
        return rf"\frac{{{top}}}{{{bottom}}}"


def divisor_in(factor: Expr) -> Expr | None:
    """x, for 1/x."""
    if factor.is_rational and factor.value.p == 1 and factor is not ONE:
        return number(int(factor.value.q))
    return factor.args[0] if is_divisor(factor) else None


def product_parts(product: Expr) -> list[StackedFraction | Expr]:
    """Each divisor goes under the factors before it. Tall ones among those stand after the fraction."""
    runs = [StackedFraction([], [])]
    for factor in product.args if product.head is MUL else [product]:
        divisor = divisor_in(factor)
        if divisor is not None:
            runs[-1].below.append(divisor)
        elif runs[-1].below:
            runs.append(StackedFraction([factor], []))
        else:
            runs[-1].above.append(factor)
    parts: list[StackedFraction | Expr] = []
    for above, below in runs:
        if not below:
            parts += above
            continue
        if len(above) == 1 and above[0].head is MUL and without_minus(above[0]) is None:
            above = list(above[0].args)
        first_tall = next((place for place, factor in enumerate(above) if is_tall(written(factor))), len(above))
        if len(above) == 1 and not _has_index(above[0]):
            first_tall = 1
        parts += [StackedFraction(above[:first_tall], below), *above[first_tall:]]
    return parts


def _product(product: Expr, is_last: bool) -> str:
    return _side_by_side(product_parts(product), is_last)


def _side_by_side(parts: Sequence[StackedFraction | Expr], is_last: bool) -> str:
    text, previous = "", ""
    for place, part in enumerate(parts, 1):
        piece = part.latex if isinstance(part, StackedFraction) else factor_latex(part, is_last and place == len(parts))
        text += joint(previous, piece) + piece if text else piece
        previous = piece
    return text


def joint(before: str, after: str) -> str:
    """What goes between two factors: a dot where a space could be misread."""
    last_word = before.rpartition(" ")[2]
    is_fraction = re.match(r"\\frac\{\d+\}\{\d+\}", after)  # 2 ¾ would be a mixed number
    is_call = after.startswith(("(", r"\left(")) and _FUNCTION_NAME.fullmatch(last_word)
    if after[0].isdigit() or is_fraction or is_call or last_word == r"\Delta":
        return r" \cdot "
    return " "


def _side(factors: Sequence[Expr]) -> str:
    if len(factors) == 1:
        return written(factors[0])
    return _side_by_side(factors, is_last=True) or "1"


def factor_latex(factor: Expr, is_last: bool) -> str:
    """With brackets if it is a sum or has a sign, or if it would take in the factors after it."""
    text = written(factor)
    if _is_loose(factor):
        return fenced(text)
    if is_last:
        return text
    if factor.head is MUL:
        return _product(factor, is_last=False)
    if factor.head is LN:
        return r"\ln" + fenced(written(factor.args[0]))
    return fenced(text) if _is_open(factor) else text


def _is_loose(expr: Expr) -> bool:
    if expr.head is ADD or expr.head.is_condition or without_minus(expr) is not None:
        return True
    return bool(_INFIX.search(outline(_template(expr))))


def _is_open(expr: Expr) -> bool:
    """Whether nothing marks its right end."""
    return expr.head is IF or is_range(expr) or bool(re.search(r"#\d$", _template(expr)))


def _is_plain(expr: Expr) -> bool:
    if expr.is_rational:
        return expr.is_integer and expr.value >= 0
    return expr.is_symbol or (not expr.args and expr.head is not CALL)


def _takes_exponent(base: Expr) -> bool:
    """Whether an exponent can follow it with no brackets, as it can a binomial or a floor but not f(x)."""
    if _is_plain(base):
        return True
    shape = outline(_template(base))
    return bool(re.fullmatch(r"\\binom\{\}\{\}|@?\w_\{\}|\\l(vert|floor|ceil)\\r\1", shape))


def _power(base: Expr, exponent: Expr) -> str:
    if exponent is HALF:
        return rf"\sqrt{{{written(base)}}}"
    text = spliced("", written(base), "^") if base.is_symbol else written(base)
    return f"{text if _takes_exponent(base) else fenced(text)}^{_raised(written(exponent))}"


def _raised(exponent: str) -> str:
    r"""A word alone up there would be a label, as in P^{\mathrm{m}}."""
    is_word = exponent.startswith(r"\math") and exponent.endswith("}")
    return script(fenced(exponent) if is_word else exponent)


def _exponential(exponent: Expr) -> str:
    if exponent is E.args[0]:
        return "e"
    text = written(exponent)
    return r"\exp" + fenced(text) if is_tall(text) else f"e^{_raised(text)}"


def range_sign(expr: Expr) -> str:
    """Σ, Π or max, with its limits."""
    index, lower, upper = map(written, expr.args[1:])
    if expr.head.combines is not MAX:
        return f"{expr.head.latex}_{{{index}={lower}}}^{script(upper)}"
    if range_of(expr).upper is INFINITY:
        return rf"\sup_{{{index} \ge {lower}}}"
    return rf"{expr.head.latex}_{{{lower} \le {index} \le {upper}}}"


def ends_unclearly(expr: Expr) -> bool:
    """Whether the last factor of a range's term might as well stand after it, and mean something else there."""
    term, index, _, _ = range_of(expr)
    if expr.head.combines is ADD or term.head is not MUL:
        return False
    *others, last = product_parts(term)
    if isinstance(last, StackedFraction):
        return bool(others) and index not in symbols_in(*last.above, *last.below)
    return index not in last.symbols or last.head is MUL


def case_latex(condition: Expr) -> str:
    return r"\text{otherwise}" if condition is TRUE else rf"\text{{if }} {written(condition)}"


def _connected(expr: Expr) -> str:
    """A conjunction binds more tightly than a disjunction."""
    parts = [fenced(written(arg)) if arg.head is OR and expr.head is AND else written(arg) for arg in expr.args]
    return rf" \text{{ {expr.head.name} }} ".join(parts)


def _template(expr: Expr) -> str:
    return "" if expr.is_symbol else expr.tex or expr.head.latex


def _application(expr: Expr) -> str:
    template, arguments = _template(expr), [written(arg) for arg in expr.args]
    if not template:
        name = name_latex(expr.name) if expr.name else rf"\operatorname{{{expr.head.name}}}"
        return name + fenced(", ".join(arguments)) if arguments else name
    if arguments and "#" not in template and not expr.tex:
        return template + fenced(", ".join(arguments), r"\{", r"\}")

    def operand(place: int) -> str:
        arg = expr.args[place]
        if sets_arguments_apart(expr.head) or (expr.head.is_condition and not arg.head.is_condition):
            return arguments[place]
        if expr.head.binds:  # like a sum, a limit or an integral takes a whole term
            return factor_latex(arg, is_last=True)
        return arguments[place] if _is_plain(arg) else fenced(arguments[place])

    return filled(template, arguments, operand)


def symbol_for(member: Expr) -> Expr:
    """One symbol that prints as it does, so that a sum or an integral can run over an x_{1:n}."""
    return symbol(to_text(member), f"{{{to_latex(member)}}}")
