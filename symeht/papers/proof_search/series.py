"""Series that need no closed form: that they converge, and moves between a series and its partial sums."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symeht.expressions.arithmetic import ADD, EXP
from symeht.expressions.functions import FACTORIAL, INFINITY, MAX
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import TWO, ZERO, Expr
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.range_rules import Split, Summand
from symeht.papers.proof_kernel.replay import ProofTree, replay_goals
from symeht.papers.proof_kernel.series_rules import InTheLimit, PowerTest, RatioTest, late_terms
from symeht.papers.proof_kernel.terms import Fact, StuckError, parts, put, ranged, require, term_at, with_limits
from symeht.papers.proof_search.closed_forms import closed_form
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.equations import Equation
from symeht.papers.proof_search.goals import Goal, Kind, Move
from symeht.papers.proof_search.integrals import antiderivative_of
from symeht.papers.proof_search.shapes import expanded, is_arithmetic, linear_in, parts_with, quotient_of
from symeht.papers.proof_search.trees import added, by, combined, having, restated

PARTIAL_SUMS, KNOWN_SERIES = "passing to partial sums", "putting in a known series"
_MARGIN = 1000  # a strict inequality has to hold by one part in so many of the first term


def convergence(domain: Domain, series: Expr) -> ProofTree | None:
    """A proof of a fact about the series, which therefore converges."""
    if found := closed_form(domain, series):
        return found.prove(domain)
    index = domain.fresh_index()
    tests: list[tuple[RatioTest | PowerTest, list[None]]] = []
    with suppress(StuckError):
        tail = late_terms(domain, series, index)
        ratio = quotient_of(tail, term_at(series, index + 1), term_at(series, index))
        tests.append((RatioTest(series, index, ratio), [None] * 3))
    tests += [(PowerTest(series, index, exponent), []) for exponent in (TWO, 3 / TWO)]
    for rule, evident in tests:
        with suppress(StuckError):
            proof = by(domain, series, "defined", rule, *evident)
            replay_goals([proof.goal], [proof])
            return proof
    return None


def truncation_moves(goal: Goal) -> Iterator[Move]:
    """A weak inequality that holds for all late partial sums holds for the series."""
    domain, sums, rest = goal.domain, [], goal.gap
    for series in parts_with(goal.gap, SUM):
        if series.args[3] is INFINITY and (pair := linear_in(rest, series)):
            sums.append(Summand(pair[0], series))
            rest = pair[1]
    if goal.sign not in (">", ">=") or not sums:
        return
    start = MAX(*(series.args[2] for _, series, _ in sums))
    index, late = domain.running(start, INFINITY)
    margin = ZERO
    if goal.sign == ">":  # a limit keeps only a weak inequality, so ask for a little more
        first = sums[0].weight * term_at(sums[0].total, start)
        margin = first * domain.strict_sign(first) / _MARGIN
        require(margin is not ZERO, "no margin is known")
    for remainder in dict.fromkeys([ZERO, _estimated_remainder(late, sums, index)]):
        rule = InTheLimit(index, start, tuple(sums), rest - margin + remainder)
        with suppress(StuckError):
            if is_zero(domain, rule.gap(domain) + margin - goal.gap):
                yield _truncation(goal, rule, late, margin)


def _estimated_remainder(late: Domain, sums: Sequence[Summand], index: Expr) -> Expr:
    """The integral over the terms that are cut off. A lower bound that is tight needs it."""
    term = ADD(*(weight * term_at(series, index) for weight, series, _ in sums))
    antiderivative = antiderivative_of(late, term, index)
    return ZERO if antiderivative is None else -put(antiderivative, {index: index + 1})


def _truncation(goal: Goal, rule: InTheLimit, late: Domain, margin: Expr) -> Move:
    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        weak = by(goal.domain, rule.gap(goal.domain), ">=", rule, *proofs)
        return weak if margin is ZERO else added(goal.domain, weak, restated(goal.domain, margin, ">", None))

    return Move(Kind.SUFFICIENT, (PARTIAL_SUMS,), [Goal(late, rule.truncated)], justify, 0)


def expansion_moves(goal: Goal) -> Iterator[Move]:
    """Against a power series without a closed form, write exp as one too. Then the terms can be compared."""
    domain, index = goal.domain, goal.domain.fresh_index()
    others = [total for total in parts_with(goal.gap, SUM) if total.args[3] is INFINITY]
    if not others or any(closed_form(domain, series) for series in others):
        return
    for exponential in parts_with(goal.gap, EXP):
        series = ranged(SUM, exponential.args[0] ** index / FACTORIAL(index), index, ZERO, INFINITY)
        pair, found = linear_in(goal.gap, exponential), closed_form(domain, series)
        if pair and found and found.value is exponential:
            yield _with_series(goal, found, -pair[0], pair[1] + pair[0] * series, series, [])


def remainder_moves(goal: Goal) -> Iterator[Move]:
    """A finite sum is a known series minus the rest of it. That helps if the series' value then cancels."""
    domain = goal.domain
    for total in parts_with(goal.gap, SUM):
        _, _, lower, upper = total.args
        pair = linear_in(goal.gap, total)
        if pair and upper is not INFINITY and domain.is_integer(upper) and domain.holds(upper - lower + 1):
            found = closed_form(domain, with_limits(total, lower, INFINITY))
            rest = expanded(pair[1] + pair[0] * found.value) if found else pair[1]
            if found and _functions_in(rest) < _functions_in(pair[1]):
                split = Split(found.old, upper)
                yield _with_series(goal, found, pair[0], rest - pair[0] * split.pieces[1], split.pieces[1], [split])


def _functions_in(term: Expr) -> set[Expr]:
    return {part for part in parts(term) if not is_arithmetic(part)}


def _with_series(goal: Goal, known: Equation, weight: Expr, gap: Expr, series: Expr, splits: Sequence[Split]) -> Move:
    """To a gap with a new series in it. The two differ by `weight` times the known equation less the splits."""
    domain = goal.domain

    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        def conclude(context: Context) -> ProofTree:
            equations = [(weight, whole), *((-weight, by(context, split.gap, "=", split)) for split in splits)]
            return added(context, combined(context, equations), proofs[0])

        whole = known.prove(domain)
        return having(domain, goal.gap, goal.sign, [whole], conclude)

    rest = goal.about(gap, domain.given(Fact(series, "defined")))
    return Move(Kind.SUFFICIENT, (KNOWN_SERIES, *known.rules), [rest], justify, 0)
