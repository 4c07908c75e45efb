"""What holds from some point on: that a term is defined, and that a sum equals its closed form."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from symeht.expressions.arithmetic import POW
from symeht.expressions.conditions import IF
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import is_range, range_of
from symeht.expressions.tree import Expr, ordered, substituted
from symeht.papers.proof_kernel.context import Context, Sequent
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.replay import ProofTree, replay_goals
from symeht.papers.proof_kernel.series.cases import Case, Result, by_cases
from symeht.papers.proof_kernel.series.expansion import Expander
from symeht.papers.proof_kernel.series.integrals import MonotoneSum
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, fact_of, one_test_at_a_time, require

_LARGE = 1000


class UndefinedInTheEndError(StuckError):
    """From some point on the term has no value, except where an exponent happens to be whole."""


@dataclass(frozen=True)
class Growth:
    """One symbol grows, and the others stay. Make one by `far_out`."""

    context: Context
    variable: Expr
    sums: tuple[tuple[Expr, tuple[Expr, Expr]], ...] = ()  # each with two terms between which it lies

    def expander(self, depth: int) -> Expander:
        return Expander(self.context, self.variable, depth, dict(self.sums))

    def with_closed_form(self, total: Expr, value: Expr, proof: ProofTree) -> "Growth":
        replay_goals([Sequent(self.context, total - value, "=")], [proof])
        return replace(self, sums=(*self.sums, (total, (value, value))))

    def with_monotone_sum(self, monotone: MonotoneSum, proof: ProofTree, primitive: Expr | None) -> "Growth":
        ends = monotone.ends(self.context, primitive)
        replay_goals([Sequent(monotone.between_the_limits(self.context), monotone.slope)], [proof])
        return replace(self, sums=(*self.sums, (monotone.total, ends)))

    def by_cases(self, work: Callable[["Growth"], Result]) -> list[Case[Result]]:
        return by_cases(self.context, lambda context: work(replace(self, context=context)))


def far_out(context: Context, variable: Expr, fixed: Iterable[Expr]) -> Growth:
    """With some facts that hold once the variable is large enough."""
    facts = [Fact(variable - _LARGE), *(Fact(variable - 2 * each - _LARGE) for each in ordered(fixed))]
    return Growth(context.given(*facts), variable)


def require_defined_in_the_end(expander: Expander, written: Expr) -> None:
    """Nothing is asked of a factorial or a binomial between the integers, where it is read through Γ."""
    if not written.args:
        return
    if is_range(written):
        _require_terms_defined(expander, written)
    elif written.head is IF:
        test, yes, no = one_test_at_a_time(written).args
        for side in test.args:
            require_defined_in_the_end(expander, side)
        require_defined_in_the_end(expander, yes if expander.holds(*fact_of(test)) else no)
    else:
        for arg in written.args:
            require_defined_in_the_end(expander, arg)
        for gap, sign in _needs(expander, written):
            if sign != "whole" and not _holds(expander, gap, sign):
                raise UndefinedInTheEndError("a side is undefined from some point on")


def _holds(expander: Expander, gap: Expr, sign: str) -> bool:
    with suppress(StuckError):
        return expander.holds(gap, sign)
    return expander.context.holds(gap, sign) or expander.holds(gap, sign)


def _needs(expander: Expander, written: Expr) -> Iterator[Fact]:
    if written.head.domain is None:
        raise StuckError("a term has no formula")
    args = [canonical(arg) for arg in written.args]
    if written.head is not POW:
        yield from map(fact_of, written.head.domain(*args))
        return
    base, exponent = args
    is_whole, may_be_zero = expander.context.is_integer(exponent), False
    with suppress(StuckError):
        may_be_zero = _holds(expander, exponent, ">=")
    if not is_whole:
        yield Fact(base, ">=" if may_be_zero else ">")
    elif not may_be_zero:
        yield Fact(base, "!=")


def _require_terms_defined(expander: Expander, over_range: Expr) -> None:
    """A series has to be expanded as well, which shows that it converges."""
    term, bound, lower, upper = range_of(over_range)
    for limit in (lower, upper):
        require_defined_in_the_end(expander, limit)
    context = expander.context
    index = context.fresh_index(over_range)
    inner = context.over(index, canonical(lower), canonical(upper))
    require(is_defined(inner, substituted(term, {bound: index})), "a term of a sum may be undefined")
    if (upper is INFINITY or over_range.head.empty is None) and not is_defined(context, over_range):
        expander.series(canonical(over_range))
