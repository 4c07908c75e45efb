"""Bounds on a sum or a product by another one, which the other bounds suit better."""

from collections.abc import Iterator
from contextlib import suppress

from symeht.expressions.arithmetic import ADD
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import ONE, Expr
from symeht.papers.proof_kernel.range_rules import Summand, Termwise
from symeht.papers.proof_kernel.terms import StuckError, put, ranged, term_at, with_limits
from symeht.papers.proof_search.antidifferences import coefficients_in
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.goals import Goal
from symeht.papers.proof_search.range_bounds import RangeBound
from symeht.papers.proof_search.shapes import parts_with
from symeht.papers.proof_search.trees import by, restated


def simpler_ranges(domain: Domain, over_range: Expr, direction: int) -> Iterator[RangeBound]:
    """Upper bounds if the direction is 1, and lower bounds if it is −1."""
    if over_range.head is SUM:
        yield from _reversed(domain, over_range, direction)
        yield from _with_leading_terms(domain, over_range, direction)
    yield from _with_first_term_apart(domain, over_range, direction)


def _compared(domain: Domain, total: Expr, direction: int, other: Expr, name: str, is_backwards: bool) -> RangeBound:
    index, inner = domain.running(*total.args[2:])
    rule = Termwise(index, (Summand(-ONE * direction, total), Summand(ONE * direction, other, is_backwards)))
    needs = Goal(domain, other, "defined"), Goal(inner, rule.term)
    return RangeBound(other, needs, name, lambda proofs: by(domain, rule.gap, ">=", rule, None, proofs[1]))


def _reversed(domain: Domain, total: Expr, direction: int) -> Iterator[RangeBound]:
    """A sum of f(n − k) is better seen as one of f(k), which may go on to infinity."""
    _, _, lower, upper = range_of(total)
    index = domain.fresh_index()
    term = term_at(total, index)
    for mirror in (part + index for part in parts_with(term, ADD) if index in part.symbols):
        if index not in mirror.symbols and domain.is_integer(mirror):
            mirrored = term_at(total, mirror - index)
            if mirrored.size < term.size:
                other = ranged(SUM, mirrored, index, mirror - upper, mirror - lower)
                yield _compared(domain, total, direction, other, "reversing the order of summation", True)


def _with_leading_terms(domain: Domain, total: Expr, direction: int) -> Iterator[RangeBound]:
    """Keep only the highest power of the index in each polynomial, as in 1/(k² + 1) ≤ 1/k²."""
    index, leading = domain.fresh_index(), {}
    term = term_at(total, index)
    for polynomial in parts_with(term, ADD):
        with suppress(StuckError):
            *lower, highest = coefficients_in(polynomial, index)
            if len(lower) > 1:
                leading[polynomial] = highest * index ** len(lower)
    if leading:
        other = ranged(SUM, put(term, leading), index, *total.args[2:])
        yield _compared(domain, total, direction, other, "keeping the leading terms", False)


def _with_first_term_apart(domain: Domain, over_range: Expr, direction: int) -> Iterator[RangeBound]:
    """Where the terms are numbers, the first ones decide, and the other bounds are too rough on them."""
    term, index, lower, upper = range_of(over_range)
    assert over_range.head.combines
    if term.symbols == {index} and lower.is_integer and domain.holds(upper - lower):
        value = over_range.head.combines(term_at(over_range, lower), with_limits(over_range, lower + 1, upper))
        proof = restated(domain, (value - over_range) * direction, "=", None)
        yield RangeBound(value, (), "taking the first term apart", lambda _: proof)
