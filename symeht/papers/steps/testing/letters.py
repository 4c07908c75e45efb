"""Taking a name apart: its letter, its subscript and its other indices."""

import re
from collections.abc import Iterator
from functools import lru_cache

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD
from symeht.expressions.laws import law_of
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import CALL, Expr, subtrees, symbol
from symeht.typesetting.letters import STYLES

_SUBSCRIPTED = re.compile(r"(.*?[A-Za-z])(?:_?(\d+)|_(\d*[A-Za-z]+))('*(?:\^[*+-])?)")
_STYLED = re.compile(rf"^(?:(?:{STYLES}|math(?:ds|scr|frak))_?)+")
_OF_BITS_AND_SIGNS = (*"xyzXYZbsI", "sigma")
TWO_VALUES = {"bits": (0, 1), "signs": (-1, 1)}
INDEXED = (opaque.FAMILY, opaque.UPPER_INDEX, opaque.UPPER_INDEX_IN_BRACKETS, opaque.APPLIED)


@lru_cache(maxsize=4096)
def letter_and_subscript(name: str) -> tuple[str, str]:
    r"""The readers spell s_1 as s1, and x_t' as x_t'. In hat_p, which is \hat{p}, the p is no subscript."""
    parts = _SUBSCRIPTED.fullmatch(name)
    return (parts[1] + parts[4], parts[2] or parts[3]) if parts and not _STYLED.fullmatch(parts[1]) else (name, "")


def as_printed(name: str) -> str:
    """The same for names that a reader would take for one.

    >>> [as_printed(name) for name in ("x_ell", "x_l", "varepsilon", "e_o", "e0")]
    ['x_l', 'x_l', 'epsilon', 'e0', 'e0']
    """
    return re.sub(r"_o$", "0", re.sub(r"^var(?=epsilon|phi|theta|rho)|(?<![a-z])el(?=l)", "", name))


def may_have_two_values(name: Expr) -> bool:
    """By its letter, as a bit x_i, an indicator X or a sign σ_i has."""
    return name.head is not CALL and base_letter(name) in _OF_BITS_AND_SIGNS


def is_capital(letter: str) -> bool:
    """In any font, and with any accent."""
    return _STYLED.sub("", letter)[:1].isupper()


@lru_cache(maxsize=20_000)
def name_of(expr: Expr) -> str:
    """The letter of a symbol, of a member of a family or of a function's value; empty for anything else."""
    if expr.head in INDEXED or expr.head is opaque.SOURCE:
        return name_of(expr.args[0])
    if expr.is_symbol:
        return letter_and_subscript(expr.name)[0]
    return expr.name


def base_letter(expr: Expr) -> str:
    """Without accents, primes and marks as well."""
    return name_of(expr).partition("^")[0].rpartition("_")[2].rstrip("'")


def named_parts(expr: Expr, bound: frozenset[Expr] = frozenset()) -> Iterator[Expr]:
    """The free symbols, members of families, values of functions and unread texts, at any depth."""
    if expr.is_symbol:
        if expr not in bound:
            yield expr
        return
    args = expr.args
    if name_of(expr):
        if not law_of(expr):
            yield expr
        args = args if expr.head is CALL else indices_of(expr)
    elif expr.head in (*opaque.OF_RANDOM_VARIABLES, opaque.INDICATOR):
        args = args[1:]
    elif expr.head in (opaque.NAMED_NORM, opaque.NAMED_SIZE):
        args = args[:1]
    if expr.head.binds:
        yield from named_parts(args[0], bound | {args[1]})
        args = args[2:]
    for arg in args:
        yield from named_parts(arg, bound)


def count_of(letter: Expr, formula: Expr) -> int:
    """How often it is written."""
    return 1 if formula is letter else sum(count_of(letter, each) for each in formula.args if letter in each.symbols)


def items_of(expr: Expr) -> list[Expr]:
    if expr.head in (opaque.LIST, opaque.SIDE_BY_SIDE):
        return [*items_of(expr.args[0]), *items_of(expr.args[1])]
    return [] if expr is opaque.UNSTATED else [expr]


def indices_of(expr: Expr) -> tuple[Expr, ...]:
    """Subscripts, upper indices and arguments, in this order."""
    if expr.head is CALL:
        return expr.args
    if expr.head in INDEXED or expr.head is opaque.SOURCE:
        return (*indices_of(expr.args[0]), *items_of(expr.args[1]))
    return ()


def as_product(expr: Expr) -> tuple[Expr, Expr] | None:
    """The two factors, if what was read as a function's value, such as a(1 − p), may be a product."""
    if expr.head is opaque.APPLIED and expr.args[1].head in (ADD, SUM):
        return expr.args[0], expr.args[1]
    return (symbol(expr.name), expr.args[0]) if expr.head is CALL and len(expr.args) == 1 else None


def point_of(term: Expr) -> Expr | None:
    r"""The x of \nabla f(x), given f(x)."""
    while term.head is opaque.GRADIENT:
        term = term.args[0]
    if term.head is opaque.APPLIED:
        return next(iter(items_of(term.args[1])), None)
    return term.args[0] if term.head is CALL and term.args else None


def functions_with_subscript(parameter: Expr, term: Expr) -> set[str]:
    """The letters of those in the term that have it as their subscript, as p_θ(x) has."""
    names = (letter_and_subscript(part.name) for part in subtrees(term) if part.head is CALL and part.args)
    return {letter for letter, subscript in names if subscript and subscript == parameter.name}
