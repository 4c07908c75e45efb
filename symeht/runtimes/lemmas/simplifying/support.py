"""Where a term can be other than 0."""

from symeht.expressions.arithmetic import ADD, MUL, POW, factors_of
from symeht.expressions.conditions import AND, IF, integer, operands, relation
from symeht.expressions.functions import BINOMIAL
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import ZERO, Expr, fresh_symbol, substituted
from symeht.runtimes.lemmas.simplifying.knowledge import Knowledge, within


def is_guarded(term: Expr) -> bool:
    """Whether it is something under a condition, and otherwise 0."""
    return term.head is IF and term.args[2] is ZERO


def support(term: Expr, known: Knowledge) -> list[Expr]:
    """Conditions that hold wherever the term has a value other than 0.

    A sum is not 0 only if one of its terms is not, so a new symbol in them stands for the index of such a term.
    """
    return _support(term, known, term.symbols)


def _support(term: Expr, known: Knowledge, taken: frozenset[Expr]) -> list[Expr]:
    found: list[Expr] = []
    for factor in factors_of(term):
        found += _of_factor(factor, known.given(*found), taken)
    return found


def _of_factor(factor: Expr, known: Knowledge, taken: frozenset[Expr]) -> list[Expr]:
    if factor.head is BINOMIAL:
        top, bottom = factor.args
        return [bottom >= 0, top - bottom >= 0] if known.is_natural(top) else [bottom >= 0]
    if factor.head is POW and factor.args[0] is ZERO:
        return [factor.args[1] >= 0, -factor.args[1] >= 0]
    if is_guarded(factor):
        condition, value, _ = factor.args
        return [*operands(AND, condition), *_support(value, known.given(condition), taken)]
    if factor.head is SUM:
        term, bound, lower, upper = range_of(factor)
        index = fresh_symbol(f"{bound.name}'", taken | known.symbols)
        limits = [integer(index), *within(index, lower, upper)]
        return limits + _support(substituted(term, {bound: index}), known.given(*limits), taken)
    return [factor >= 1] if factor.is_symbol and known.is_natural(factor) else []


def vanishes(term: Expr, known: Knowledge) -> bool:
    """Whether it is 0 wherever it has a value."""
    if term.is_rational:
        return term is ZERO or known.is_impossible
    if known.given(*support(term, known)).is_impossible:
        return True
    if term.head is MUL:
        return any(vanishes(factor, known) for factor in term.args if factor.head is ADD or factor.is_symbol)
    if term.head is ADD and all(vanishes(part, known) for part in term.args):
        return True
    return not term.has(BINOMIAL, IF) and known.shows(relation(term, "=", 0))


def window(index: Expr, term: Expr, known: Knowledge, reach: int) -> range | None:
    """The values of a whole symbol at which the term may not be 0, if they are shown to lie between ±reach."""
    alive = known.given(*support(term, known))
    if not (alive.shows(index <= reach) and alive.shows(index >= -reach)):
        return None
    places = range(-reach, reach + 1)
    last = next(place for place in places if place == reach or alive.shows(index <= place))
    first = next(place for place in reversed(places) if place == -reach or alive.shows(index >= place))
    return range(first, last + 1)
