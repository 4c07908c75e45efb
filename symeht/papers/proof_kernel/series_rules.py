"""The rules that show a series to converge, bound it by its partial sums, or take its even and odd terms apart."""

from dataclasses import dataclass

from symeht.expressions.arithmetic import ADD
from symeht.expressions.functions import FLOOR, INFINITY
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import ZERO, Expr
from symeht.papers.proof_kernel.context import Context, Sequent
from symeht.papers.proof_kernel.definedness import is_defined, require_defined
from symeht.papers.proof_kernel.limits import limit_at_infinity
from symeht.papers.proof_kernel.range_rules import Summand, require_terms_defined, require_whole_limits
from symeht.papers.proof_kernel.rules import Rule, require_conclusion, require_evident, require_fresh
from symeht.papers.proof_kernel.terms import canonical, ranged, require, term_at, with_limits


def _require_series(context: Context, series: Expr, index: Expr) -> None:
    """With whole limits and terms that are defined. It need not converge."""
    require(series.head is SUM and series.args[3] is INFINITY, "not a series")
    require_fresh(index, context, series)
    require_whole_limits(context, series)
    require_terms_defined(context, series, index)


def _limit(context: Context, tail: Context, term: Expr, index: Expr) -> Expr:
    require_defined(tail, term)
    limit = limit_at_infinity(tail, canonical(term), index) if index in term.symbols else term
    require_defined(context, limit)
    return limit


@dataclass(frozen=True)
class _ConvergenceTest(Rule):
    """The goal is that the series is defined."""

    series: Expr
    index: Expr

    def _tail(self, goal: Sequent) -> Context:
        _require_series(goal.context, self.series, self.index)
        require_conclusion(goal, self.series, "defined")
        return late_terms(goal.context, self.series, self.index)


def late_terms(context: Context, series: Expr, index: Expr) -> Context:
    """Where the index is positive and past the first few terms, which have no bearing on convergence."""
    return context.over(index, series.args[2] + 3, INFINITY).over(index, ZERO + 3, INFINITY)


@dataclass(frozen=True)
class RatioTest(_ConvergenceTest):
    """Prove that each late term times the `ratio` is the next, and that the ratio's limit lies between −1 and 1."""

    ratio: Expr

    def premises(self, goal: Sequent) -> list[Sequent]:
        context, tail = goal.context, self._tail(goal)
        limit = _limit(context, tail, self.ratio, self.index)
        step = term_at(self.series, self.index + 1) - self.ratio * term_at(self.series, self.index)
        return [Sequent(tail, step, "="), Sequent(context, 1 - limit, ">"), Sequent(context, 1 + limit, ">")]


@dataclass(frozen=True)
class PowerTest(_ConvergenceTest):
    """A series converges if its term times index^exponent has a finite limit, for an exponent above 1."""

    exponent: Expr

    def premises(self, goal: Sequent) -> list[Sequent]:
        context, tail = goal.context, self._tail(goal)
        require_fresh(self.index, context, self.exponent)
        require_defined(context, self.exponent)
        require_evident(context, self.exponent - 1, ">")
        _limit(context, tail, term_at(self.series, self.index) * self.index**self.exponent, self.index)
        return []


@dataclass(frozen=True)
class InTheLimit(Rule):
    """Σ weight·series + lim rest ≥ 0. Prove it for the sums up to the index, and the rest there, from `start` on."""

    index: Expr
    start: Expr
    sums: tuple[Summand, ...]
    rest: Expr

    @property
    def truncated(self) -> Expr:
        partial_sums = (weight * with_limits(series, series.args[2], self.index) for weight, series, _ in self.sums)
        return ADD(self.rest, *partial_sums)

    def gap(self, context: Context) -> Expr:
        limit = _limit(context, context.over(self.index, self.start, INFINITY), self.rest, self.index)
        return ADD(limit, *(weight * series for weight, series, _ in self.sums))

    def premises(self, goal: Sequent) -> list[Sequent]:
        context = goal.context
        require_fresh(self.index, context, self.start, *(weight for weight, _, _ in self.sums))
        require_defined(context, self.start)
        for weight, series, _ in self.sums:
            _require_series(context, series, self.index)
            require_defined(context, weight, series)
        require_conclusion(goal, self.gap(context), ">=")
        return [Sequent(context.over(self.index, self.start, INFINITY), self.truncated)]


@dataclass(frozen=True)
class EvenAndOdd(Rule):
    """A sum is that of its even places plus that of its odd ones. If two such series converge, so does the third."""

    total: Expr
    index: Expr

    def half(self, remainder: int) -> Expr:
        """The terms at the places 2·k + remainder."""
        _, _, lower, upper = range_of(self.total)
        last = upper if upper is INFINITY else FLOOR((upper - remainder) / 2)
        term = term_at(self.total, 2 * self.index + remainder)
        return ranged(SUM, term, self.index, -FLOOR((remainder - lower) / 2), last)

    @property
    def gap(self) -> Expr:
        return self.total - self.half(0) - self.half(1)

    def premises(self, goal: Sequent) -> list[Sequent]:
        context, total = goal.context, self.total
        require(total.head is SUM, "only a sum is split")
        require_fresh(self.index, context, total)
        require_whole_limits(context, total)
        require_terms_defined(context, total, self.index)
        if total.args[3] is INFINITY:
            converging = sum(is_defined(context, series) for series in (total, self.half(0), self.half(1)))
            require(converging >= 2, "a series may be undefined")
        require_conclusion(goal, self.gap, "=")
        return []


RULES = (RatioTest, PowerTest, InTheLimit, EvenAndOdd)
