"""Derivatives of canonical terms, by the chain rule and the functions' records."""

from collections.abc import Iterator
from functools import lru_cache

from symeht.expressions.arithmetic import ADD, POW
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import ONE, ZERO, Expr, symbols_in
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.terms import StuckError, canonical, parts, ranged, term_at


def _partials(term: Expr, symbol: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each argument that varies, with the derivative by it as the record writes it."""
    known = term.head.derivatives(*term.args) if term.head.derivatives else [None] * len(term.args)
    for arg, partial in zip(term.args, known, strict=True):
        if symbol in arg.symbols:
            if partial is None:
                raise StuckError("a function has no known derivative")
            yield arg, partial


def _has_fixed_range(term: Expr, symbol: Expr) -> bool:
    """Whether it is a finite sum whose limits do not move with the symbol."""
    return term.head is SUM and term.args[3] is not INFINITY and symbol not in symbols_in(*term.args[1:])


def _summands(context: Context, term: Expr, symbol: Expr) -> Iterator[tuple[Context, Expr]]:
    """The term of each such sum in it, with the context in which that is evaluated."""
    for part in parts(term):
        if symbol in part.symbols and _has_fixed_range(part, symbol):
            index = context.fresh_index(term)
            yield context.over(index, *part.args[2:]), term_at(part, index)


@lru_cache(maxsize=10_000)
def derivative(term: Expr, symbol: Expr) -> Expr:
    """Valid where `is_differentiable` says so. Raises `StuckError` for a series, a floor and the like."""
    if symbol not in term.symbols:
        return ZERO
    if term is symbol:
        return ONE
    if _has_fixed_range(term, symbol):
        summand, index, lower, upper = range_of(term)
        return canonical(ranged(SUM, derivative(summand, symbol), index, lower, upper))
    return ADD(0, *(canonical(partial) * derivative(arg, symbol) for arg, partial in _partials(term, symbol)))


def is_continuous(context: Context, term: Expr, symbol: Expr) -> bool:
    """In the symbol, throughout the context, for a term that has a `derivative`. 0^x is not, at 0."""
    powers = [part for part in parts(term) if part.head is POW and symbol in part.args[1].symbols]
    if not (is_defined(context, term) and all(context.holds(power.args[0], ">") for power in powers)):
        return False
    return all(is_continuous(inner, summand, symbol) for inner, summand in _summands(context, term, symbol))


def is_differentiable(context: Context, term: Expr, symbol: Expr) -> bool:
    functions = [part for part in parts(term) if symbol in part.symbols and not _has_fixed_range(part, symbol)]
    partials = [partial for part in functions for _, partial in _partials(part, symbol)]
    if not (is_continuous(context, term, symbol) and all(is_defined(context, partial) for partial in partials)):
        return False
    return all(is_differentiable(inner, summand, symbol) for inner, summand in _summands(context, term, symbol))
