"""Comparing sums term by term, once they run over the same range."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, MUL, factors_of, terms_of
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import MAXIMUM, PRODUCT, SUM, range_of
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr
from symeht.papers.proof_kernel.equality import settled
from symeht.papers.proof_kernel.range_rules import SameRange, Split, Summand, Termwise
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.terms import ranged, term_at
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.goals import Goal, Kind, Move
from symeht.papers.proof_search.shapes import expanded
from symeht.papers.proof_search.trees import added, by, combined

TERMWISE = "termwise comparison"


class _Alignment(NamedTuple):
    """The gap is the sums, which are equally long, plus `rest`. Each split with its weight says why."""

    sums: tuple[Summand, ...]
    rest: Expr
    splits: Sequence[tuple[Expr, Split]] = ()


def termwise_moves(goal: Goal) -> Iterator[Move]:
    yield from _over_one_range(goal)
    for each in _aligned(goal, 1):
        yield from each.comparisons()
    if goal.sign != "=":  # an equation's sums were merged at once, at no cost
        yield from merging_moves(goal)


def merging_moves(goal: Goal) -> Iterator[Move]:
    return (each.merged() for each in _aligned(goal, 2))


def _aligned(goal: Goal, least_sums: int) -> list["_Aligned"]:
    sums, rest = _sums_and_rest(goal.domain, goal.gap)
    return [_Aligned(goal, each) for each in _alignments(goal.domain, sums, rest)] if len(sums) >= least_sums else []


def _sums_and_rest(domain: Domain, gap: Expr) -> tuple[list[Summand], Expr]:
    found, rest, pending = [], ZERO, list(terms_of(gap))
    while pending:
        piece = pending.pop()
        inner = [factor for factor in factors_of(piece) if factor.has(SUM)]
        weight = MUL(1, *(factor for factor in factors_of(piece) if factor not in inner))
        if len(inner) == 1 and inner[0].head is ADD:
            pending += [weight * part for part in inner[0].args]
        elif len(inner) == 1 and inner[0].head is SUM and all(map(domain.is_integer, inner[0].args[2:])):
            found.append(Summand(weight, inner[0]))
        else:
            rest += piece
    return sorted(found, key=lambda each: each.total.key), rest


def _alignments(domain: Domain, sums: list[Summand], rest: Expr) -> Iterator[_Alignment]:
    limits = [range_of(each.total) for each in sums]
    if len(sums) > 1 and all(expanded(each.length - limits[0].length) is ZERO for each in limits):
        yield _Alignment(tuple(sums), rest)
        yield _Alignment((sums[0], *(each._replace(is_backwards=True) for each in sums[1:])), rest)
    lowers, uppers = [each.lower for each in limits], [each.upper for each in limits]
    lower = next((one for one in lowers if all(domain.holds(one - other) for other in lowers)), None)
    upper = next((one for one in uppers if all(domain.holds(other - one) for other in uppers)), None)
    if lower is None or upper is None:
        return
    common, splits = [], []
    for weight, total, _ in sums:
        if total.args[2] is not lower:
            splits.append((weight, split := Split(total, lower - 1)))
            head, total = split.pieces
            rest += weight * head
        if total.args[3] is not upper:
            splits.append((weight, split := Split(total, upper)))
            total, tail = split.pieces
            rest += weight * tail
        common.append(Summand(weight, total))
    if not splits or domain.holds(upper - lower + 1):
        yield _Alignment(tuple(common), settled(domain, rest), splits)


class _Aligned:
    def __init__(self, goal: Goal, alignment: _Alignment) -> None:
        self._goal, self._domain, self._alignment = goal, goal.domain, alignment
        self._range = range_of(alignment.sums[0].total)
        self._index, self._inner = goal.domain.running(self._range.lower, self._range.upper)
        self._rule = Termwise(self._index, alignment.sums)

    def comparisons(self) -> Iterator[Move]:
        yield self._with_the_rest_apart()
        if self._alignment.rest is not ZERO or self._goal.sign == ">":
            yield self._with_the_rest_shared_out()

    def _unsplit(self, proof: ProofTree) -> ProofTree:
        """From a proof about the aligned sums and the rest, one about the gap."""
        domain, splits = self._domain, self._alignment.splits
        if not splits:
            return proof
        return added(
            domain, combined(domain, [(weight, by(domain, rule.gap, "=", rule)) for weight, rule in splits]), proof
        )

    def _with_the_rest_apart(self) -> Move:
        sign = "=" if self._goal.sign == "=" else ">="

        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            sums = by(self._domain, self._rule.gap, sign, self._rule, None, proofs[0])
            return self._unsplit(added(self._domain, sums, proofs[1]))

        goals = [Goal(self._inner, self._rule.term, sign), self._goal.about(self._alignment.rest)]
        return Move(Kind.TERMWISE, (TERMWISE,), goals, justify)

    def _with_the_rest_shared_out(self) -> Move:
        share = self._alignment.rest / self._range.length
        rule = Termwise(self._index, self._alignment.sums, share * (self._index - self._range.lower))

        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            return self._unsplit(by(self._domain, rule.gap, self._goal.sign, rule, proofs[1], proofs[0]))

        goals = [self._goal.about(self._rule.term + share, self._inner), Goal(self._domain, self._range.length, ">")]
        return Move(Kind.TERMWISE, (TERMWISE,), goals, justify)

    def merged(self) -> Move:
        merged = ranged(SUM, self._rule.term, self._index, self._range.lower, self._range.upper)
        rule = Termwise(self._index, (*self._alignment.sums, Summand(MINUS_ONE, merged)))

        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            return self._unsplit(added(self._domain, by(self._domain, rule.gap, "=", rule, None, None), proofs[0]))

        goals, cost = [self._goal.about(merged + self._alignment.rest)], 0 if self._goal.sign == "=" else 1
        return Move(Kind.SUFFICIENT, ("merging sums",), goals, justify, cost)


def _over_one_range(goal: Goal) -> Iterator[Move]:
    """Two products, or two maxima."""
    pieces = terms_of(goal.gap)
    if len(pieces) != 2 or goal.sign == ">":
        return
    for large, small in ((pieces[0], -pieces[1]), (pieces[1], -pieces[0])):
        is_pair = large.head in (PRODUCT, MAXIMUM) and small.head is large.head and large.args[2:] == small.args[2:]
        if is_pair and large.args[3] is not INFINITY:
            index, inner = goal.domain.running(*large.args[2:])
            has_sign = term_at(small, index) if large.head is PRODUCT and goal.sign != "=" else ONE
            goals = [goal.about(term_at(large, index) - term_at(small, index), inner), Goal(inner, has_sign)]
            yield Move(Kind.TERMWISE, (TERMWISE,), goals, goal.by_rule(SameRange(index, large, small)))
