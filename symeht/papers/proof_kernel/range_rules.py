"""The rules for sums, products and maxima. `gap` is what each concludes about."""

from dataclasses import dataclass
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, MUL, factors_of
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import MAXIMUM, PRODUCT, SUM, range_of
from symeht.expressions.tree import ONE, ZERO, Expr, substituted
from symeht.papers.proof_kernel.context import Context, Sequent
from symeht.papers.proof_kernel.definedness import require_defined
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.limits import limit_at_infinity
from symeht.papers.proof_kernel.rules import Rule, require_conclusion, require_evident, require_fresh
from symeht.papers.proof_kernel.terms import Fact, put, ranged, require, term_at, with_limits


def require_whole_limits(context: Context, over_range: Expr) -> None:
    limits = [limit for limit in over_range.args[2:] if limit is not INFINITY]
    require_defined(context, *limits)
    require(over_range.args[2] is not INFINITY and all(map(context.is_integer, limits)), "a limit may not be whole")


def require_terms_defined(context: Context, series: Expr, index: Expr) -> None:
    term, bound, lower, upper = range_of(series)
    require_defined(context.over(index, lower, upper), substituted(term, {bound: index}))


class Summand(NamedTuple):
    weight: Expr
    total: Expr
    is_backwards: bool = False


@dataclass(frozen=True)
class Termwise(Rule):
    """Σ weight·total + A(upper + 1) − A(lower) has the sign of all its terms, if the sums are equally long.

    The index runs over the range of the first sum, and A is the `antidifference`, a term in it. Prove that the number
    of terms is not negative (positive, for >), where that matters, and the sign of one term. In an equation whose
    first weight is 1, that series converges because the others do.
    """

    index: Expr
    sums: tuple[Summand, ...]
    antidifference: Expr = ZERO

    @property
    def gap(self) -> Expr:
        gap, first = ADD(*(each.weight * each.total for each in self.sums)), range_of(self.sums[0].total)
        return gap if self.antidifference is ZERO else gap + self._rise(first.lower, first.upper + 1)

    @property
    def term(self) -> Expr:
        steps, term = self.index - range_of(self.sums[0].total).lower, self._rise(self.index, self.index + 1)
        for weight, total, is_backwards in self.sums:
            term += weight * term_at(total, range_of(total).upper - steps if is_backwards else total.args[2] + steps)
        return term

    def _rise(self, start: Expr, end: Expr) -> Expr:
        return put(self.antidifference, {self.index: end}) - put(self.antidifference, {self.index: start})

    def premises(self, goal: Sequent) -> list[Sequent]:
        context, first = goal.context, range_of(self.sums[0].total)
        for place, (weight, total, is_backwards) in enumerate(self.sums):
            require(total.head is SUM and (total.args[3] is INFINITY) == (first.upper is INFINITY), "the sums differ")
            require_fresh(self.index, context, weight, total)
            require_whole_limits(context, total)
            require_terms_defined(context, total, self.index)
            require_defined(context, weight)
            if first.upper is not INFINITY:
                require(is_zero(context, range_of(total).length - first.length), "the sums differ in length")
            else:
                require(not is_backwards and self.antidifference is ZERO, "a series has no last term")
                if not (place == 0 and weight is ONE and goal.sign == "="):
                    require_defined(context, total)
        require_conclusion(goal, self.gap, "=", ">=", ">")
        enough_terms = Sequent(context, ONE)
        if first.upper is not INFINITY and (self.antidifference is not ZERO or goal.sign == ">"):
            require_defined(context.over(self.index, first.lower, first.upper + 1), self.antidifference)
            enough_terms = Sequent(context, first.length, ">" if goal.sign == ">" else ">=")
        return [enough_terms, Sequent(context.over(self.index, first.lower, first.upper), self.term, goal.sign)]


@dataclass(frozen=True)
class Split(Rule):
    """A sum is the sum of its terms up to `last`, and of the others."""

    total: Expr
    last: Expr

    @property
    def pieces(self) -> tuple[Expr, Expr]:
        _, _, lower, upper = range_of(self.total)
        return with_limits(self.total, lower, self.last), with_limits(self.total, self.last + 1, upper)

    @property
    def gap(self) -> Expr:
        return self.total - ADD(*self.pieces)

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(self.total.head is SUM, "only a sum is split")
        require_defined(goal.context, self.total)
        for piece in self.pieces:
            require_whole_limits(goal.context, piece)
            if piece.args[3] is not INFINITY:
                require_evident(goal.context, range_of(piece).length)
        require_conclusion(goal, self.gap, "=")
        return []


@dataclass(frozen=True)
class SameRange(Rule):
    """Of two sums, products or maxima over one finite range, the one with the larger terms is the larger.

    Prove that its terms are, and for an inequality of products that the smaller factors are not negative.
    """

    index: Expr
    large: Expr
    small: Expr

    def premises(self, goal: Sequent) -> list[Sequent]:
        large, small = self.large, self.small
        is_finite = large.head in (SUM, PRODUCT, MAXIMUM) and large.args[3] is not INFINITY
        require(is_finite and large.head is small.head and large.args[2:] == small.args[2:], "the ranges differ")
        require_fresh(self.index, goal.context, large, small)
        require_defined(goal.context, large, small)
        require_conclusion(goal, large - small, "=", ">=")
        inner, least = goal.context.over(self.index, *large.args[2:]), term_at(small, self.index)
        has_sign = least if large.head is PRODUCT and goal.sign != "=" else ONE
        return [Sequent(inner, term_at(large, self.index) - least, goal.sign), Sequent(inner, has_sign)]


@dataclass(frozen=True)
class Exchange(Rule):
    """Σ_i f(i)·Σ_j g(j)·h(i, j) = Σ_j g(j)·Σ_i f(i)·h(i, j), if both are finite and no limit depends on i."""

    total: Expr
    outer: Expr
    inner: Expr

    @property
    def exchanged(self) -> Expr:
        require(self.total.head is SUM, "only sums are exchanged")
        factors = factors_of(term_at(self.total, self.outer))
        sums = [factor for factor in factors if factor.head is SUM]
        require(len(sums) == 1, "the term has no single sum as a factor")
        limits = (*self.total.args[2:], *sums[0].args[2:])
        require(all(each is not INFINITY and self.outer not in each.symbols for each in limits), "it is no rectangle")
        term = MUL(term_at(sums[0], self.inner), *(factor for factor in factors if factor is not sums[0]))
        steady = MUL(1, *(factor for factor in factors_of(term) if self.outer not in factor.symbols))
        varying = MUL(1, *(factor for factor in factors_of(term) if self.outer in factor.symbols))
        return ranged(SUM, steady * ranged(SUM, varying, self.outer, *limits[:2]), self.inner, *limits[2:])

    def premises(self, goal: Sequent) -> list[Sequent]:
        require_fresh(self.outer, goal.context, self.total)
        require_fresh(self.inner, goal.context, self.total, self.outer)
        require_defined(goal.context, self.total, self.exchanged)
        require_conclusion(goal, self.total - self.exchanged, "=")
        return []


@dataclass(frozen=True)
class Member(Rule):
    """A maximum is at least its term at any place in its range."""

    maximum: Expr
    place: Expr

    def premises(self, goal: Sequent) -> list[Sequent]:
        require(self.maximum.head is MAXIMUM and self.maximum.args[3] is not INFINITY, "not a finite maximum")
        require_defined(goal.context, self.maximum, self.place)
        require_evident(goal.context, self.place, "whole")
        require_evident(goal.context, self.place - range_of(self.maximum).lower)
        require_evident(goal.context, range_of(self.maximum).upper - self.place)
        require_conclusion(goal, self.maximum - term_at(self.maximum, self.place), ">=")
        return []


@dataclass(frozen=True)
class PartialSums(Rule):
    """Prove that `closed` is a series up to the index, from `start` on; then the goal, with its limit as the sum."""

    series: Expr
    index: Expr
    closed: Expr
    start: Expr

    def premises(self, goal: Sequent) -> list[Sequent]:
        context, series = goal.context, self.series
        require(series.head is SUM and series.args[3] is INFINITY, "not a series")
        require_fresh(self.index, context, series, self.start)
        require_whole_limits(context, series)
        require_terms_defined(context, series, self.index)
        require_defined(context, self.start)
        tail = context.over(self.index, self.start, INFINITY)
        require_defined(tail, self.closed)
        limit = limit_at_infinity(tail, self.closed, self.index)
        require_defined(context, limit)
        return [
            Sequent(tail, with_limits(series, series.args[2], self.index) - self.closed, "="),
            goal._replace(context=context.given(Fact(series - limit, "="))),
        ]


RULES = (Termwise, Split, SameRange, Exchange, Member, PartialSums)
