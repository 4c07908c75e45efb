"""Comparing sums term by term, once they run over the same range."""

from collections.abc import Iterator
from typing import Any

import sympy

from symeht.proof import terms
from symeht.proof.domain import Domain
from symeht.proof.goals import Goal, Move
from symeht.proof.terms import Total

_MAX_PEELED = 3


def _split(domain: Domain, gap: Any) -> tuple[list[tuple[Any, Any]], Any]:
    """The gap as Σ weight·sum + rest."""
    found, rest = [], sympy.S.Zero
    pending = list(sympy.Add.make_args(gap))
    while pending:
        piece = pending.pop()
        inner, outer = sympy.sift(sympy.Mul.make_args(piece), lambda factor: factor.has(Total), binary=True)
        weight = sympy.Mul(*outer)
        if len(inner) == 1 and inner[0].is_Add:
            pending += [weight * part for part in inner[0].args]
        elif len(inner) == 1 and isinstance(inner[0], Total) and all(map(domain.is_integer, inner[0].args[2:])):
            found.append((weight, inner[0]))
        else:
            rest += piece
    return sorted(found, key=lambda pair: sympy.default_sort_key(pair[1])), rest


def termwise_moves(goal: Goal) -> Iterator[Move]:
    domain = goal.domain
    yield from _products(goal)
    sums, rest = _split(domain, goal.gap)
    if not sums:
        return
    for lower, upper, term, extra in _alignments(domain, sums):
        index, inner = domain.over(lower, upper)
        count, others = upper - lower + 1, rest + extra
        weak = "=" if goal.sign == "=" else ">="
        yield Move(("termwise comparison",), [Goal(inner, term, weak), goal.about(others)])
        if others != 0 or goal.sign == ">":
            yield Move(("termwise comparison",), [Goal(domain, count, ">"), goal.about(term + others / count, inner)])
        if len(sums) > 1:
            yield Move(
                ("merging sums",), [goal.about(Total(term, index, lower, upper) + others)], cost=int(goal.sign != "=")
            )


def _alignments(domain: Domain, sums: list[tuple[Any, Any]]) -> Iterator[tuple[Any, Any, Any, Any]]:
    """A common range, the term of the merged sum, and what the range leaves over."""
    first = sums[0][1]
    index, _ = domain.over(first.lower, first.upper)
    if len(sums) > 1 and all(sympy.expand_mul(node.count - first.count) == 0 for _, node in sums):
        for backwards in (False, True):
            places = [
                node.upper - index + first.lower
                if backwards and node is not first
                else node.lower + index - first.lower
                for _, node in sums
            ]
            term = sum(weight * node.at(place) for (weight, node), place in zip(sums, places, strict=True))
            yield first.lower, first.upper, term, sympy.S.Zero
    lower = next(
        (node.lower for _, node in sums if all(domain.holds(node.lower - other.lower, ">=") for _, other in sums)), None
    )
    upper = next(
        (node.upper for _, node in sums if all(domain.holds(other.upper - node.upper, ">=") for _, other in sums)), None
    )
    if lower is None or upper is None:
        return
    sides = [
        (weight, node, ends) for weight, node in sums for ends in ((node.lower, lower - 1), (upper + 1, node.upper))
    ]
    sides = [(weight, node, (start, end)) for weight, node, (start, end) in sides if end - start != -1]
    if not sides or domain.holds(upper - lower + 1, ">="):
        extra = sympy.Add(*(weight * _part(node, *ends) for weight, node, ends in sides))
        yield lower, upper, sum(weight * node.at(index) for weight, node in sums), extra


def _part(node: Any, lower: Any, upper: Any) -> Any:
    count = upper - lower + 1
    if count.is_Integer and count <= _MAX_PEELED:
        return sympy.Add(*(node.at(lower + place) for place in range(count)))
    return Total(node.term, node.index, lower, upper)


def _products(goal: Goal) -> Iterator[Move]:
    """Two products, or two maxima, over one range."""
    pieces = sympy.Add.make_args(goal.gap)
    for large, small in (pieces, pieces[::-1]) if len(pieces) == 2 and goal.sign != ">" else ():
        if (
            isinstance(large, terms.Product | terms.Largest)
            and (-small).func is large.func
            and large.args[2:] == (-small).args[2:]
        ):
            index, inner = goal.domain.over(large.lower, large.upper)
            needs = [Goal(inner, (-small).at(index))] * (isinstance(large, terms.Product) and goal.sign != "=")
            if large.upper is not sympy.oo:
                yield Move(("termwise comparison",), [*needs, goal.about(large.at(index) - (-small).at(index), inner)])
