"""Deciding a claim about random variables: by formulas where the laws are named, and else by inequalities."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from symeht.deadline import at_most
from symeht.expressions.conditions import relation
from symeht.expressions.ranges import SUM
from symeht.expressions.text import to_text
from symeht.expressions.tree import ONE, ZERO, Expr, ordered
from symeht.expressions.uninterpreted import has_opaque
from symeht.papers.proof_kernel.chance.space import Space
from symeht.papers.proof_kernel.chance.tails import TailBound
from symeht.papers.proof_kernel.derivatives import derivative
from symeht.papers.proof_kernel.orders.members import orders_in
from symeht.papers.proof_kernel.terms import Fact, StuckError, fact_of, put, require
from symeht.papers.proof_search.chance.estimates import MONOTONICITY, Estimator
from symeht.papers.proof_search.domain import domain_for
from symeht.papers.proof_search.side_claims import is_proved
from symeht.papers.proof_search.verdicts import Decision, Question, Verdict

LINEARITY = "linearity of expectation"
_NOT_FOUND = "no proof was found by linearity or by the inequalities of Markov, Chebyshev, Jensen and Chernoff"
_MAX_COMBINATIONS = 20


def chance_decision(question: Question, decide_formula: Callable[[Question], Decision]) -> Decision:
    """`decide_formula` is given the claim with formulas in the place of its expectations and probabilities."""
    claim, conditions, seconds = question
    try:
        space = Space(claim, conditions, "upper sums")
    except StuckError as obstacle:
        return Decision(Verdict.UNKNOWN, str(obstacle))
    if not space.is_exact:
        estimated = _by_inequalities(question, decide_formula)
        return Decision(Verdict.UNKNOWN, _NOT_FOUND) if estimated is None else estimated

    def by_formulas(space: Space, share: float) -> Decision:
        found = decide_formula(Question(space.claim, tuple(space.conditions), share * seconds))
        return _proved(question, space, found.rules, found) if found.verdict == Verdict.PROVED else found

    has_sums = space.claim.has(SUM)
    first = by_formulas(space, 0.03 if has_sums else 0.5)
    if first.verdict != Verdict.UNKNOWN:
        return first
    with at_most(0.4 * seconds):
        if (estimated := _by_inequalities(question, decide_formula)) is not None:
            return estimated
    if not has_sums:
        return first
    other = Space(claim, conditions, "lower sums")
    if other.claim is not space.claim and (found := by_formulas(other, 0.15)).verdict != Verdict.UNKNOWN:
        return found
    return by_formulas(space, 0.35)


def _by_inequalities(question: Question, decide_formula: Callable[[Question], Decision]) -> Decision | None:
    with suppress(StuckError):
        space = Space(question.claim, question.conditions, "unknown")
        if has_opaque(space.claim):  # an order, which does not see the unknowns change
            return _order_by_tail_bounds(question, space, decide_formula)
        estimation = _Estimation(space, question.seconds)
        rules = next(estimation.proofs(), None)
        return None if rules is None or estimation.is_vacuous() else _proved(question, space, rules)
    return None


def _order_by_tail_bounds(
    question: Question, space: Space, decide_formula: Callable[[Question], Decision]
) -> Decision | None:
    """What lies between two terms of an order is of that order. A probability lies between its tail bounds."""
    left, right = space.claim.args
    names = ordered(left.symbols & space.means.unknowns.keys())
    if len(names) != 1 or has_opaque(left) or len(orders_in(right)) != 1 or right.symbols & space.means.unknowns.keys():
        return None
    require(space.claim.head.name != "!=", "what lies between two values may be equal to a third")
    (name,), gap = names, fact_of(left >= 0).gap
    if not space.means.unknowns[name].is_probability or name in derivative(gap, name).symbols:
        return None
    estimator, rules, reason = Estimator(space, 0.05 * question.seconds), list[str](), ""
    for direction, far_end in ((1, ONE), (-1, ZERO)):
        for bound in (TailBound(MONOTONICITY, far_end, []), *estimator.tail_bounds(name, direction)):
            claim = space.claim.with_args([put(gap, {name: bound.value}), right])
            found = decide_formula(Question(claim, tuple(space.conditions), 0.03 * question.seconds))
            if found.verdict == Verdict.PROVED:
                rules, reason = [*rules, bound.name, *found.rules], found.reason
                break
        else:
            return None
    return _proved(question, space, tuple(rules), Decision(Verdict.PROVED, reason))


class _Estimation:
    def __init__(self, space: Space, seconds: float) -> None:
        self._space, self._seconds = space, 0.08 * seconds
        self._estimator = Estimator(space, self._seconds)
        self._goal = fact_of(space.claim)
        self._names = ordered(self._goal.gap.symbols & space.means.unknowns.keys())

    def proofs(self) -> Iterator[tuple[str, ...]]:
        """The rules of each."""
        if self._follows(self._space.claim):
            yield (LINEARITY,)
        yield from self._by_tail_bounds()
        self._estimator.learn_ranges()
        if self._estimator.known and self._follows(self._space.claim):
            yield LINEARITY, MONOTONICITY
        if self._holds_at_every_outcome():
            yield LINEARITY, "an inequality that holds at every outcome"
        estimates = []
        for estimate in self._estimator.estimates(self._goal.gap):
            estimates.append(estimate)
            if self._follows(self._space.claim, estimate.fact):
                yield LINEARITY, estimate.name
        if len(estimates) > 1 and self._follows(self._space.claim, *(each.fact for each in estimates)):
            yield LINEARITY, *(each.name for each in estimates)

    def is_vacuous(self) -> bool:
        """The assumptions contradict one another, or a condition is an event that cannot happen."""
        return domain_for((), [*self._space.outcome_conditions(), *self._estimator.known]).is_empty

    def _follows(self, claim: Expr, *facts: Expr) -> bool:
        return is_proved(claim, [*self._space.conditions, *self._estimator.known, *facts], self._seconds)

    def _are_sides_defined(self) -> bool:
        return all(self._follows(relation(side, "=", side)) for side in self._space.claim.args)

    def _holds_at_every_outcome(self) -> bool:
        gap, sign = self._goal
        with suppress(StuckError):
            tangent = self._estimator.tangent_of(gap)
            is_shown = (
                sign != "!="
                and bool(self._names)
                and self._estimator.holds_throughout(tangent, sign, 3 * self._seconds)
            )
            return is_shown and self._are_sides_defined()
        return False

    def _by_tail_bounds(self) -> Iterator[tuple[str, ...]]:
        """If the gap is linear in some tails, each can be moved as far as its bound in the harmful direction."""
        gap, sign = self._goal
        context, choices = self._space.means.context, []
        if sign not in (">=", ">") or not self._names or not self._space.means.laws:
            return
        for name in self._names:
            with suppress(StuckError):
                slope = derivative(gap, name)
                if slope.symbols.isdisjoint(self._names) and (direction := context.strict_sign(-slope)):
                    choices.append(self._estimator.tail_bounds(name, direction))
        if len(choices) < len(self._names):
            return
        for bounds in islice(product(*choices), _MAX_COMBINATIONS):
            worst = Fact(put(gap, {name: each.value for name, each in zip(self._names, bounds, strict=True)}), sign)
            if self._follows(relation(worst.gap, sign, 0)) and self._are_sides_defined():
                yield tuple(each.name for each in bounds)


def _proved(question: Question, space: Space, rules: tuple[str, ...], inner: Decision | None = None) -> Decision:
    rules = tuple(dict.fromkeys([*space.means.rules, *rules]))
    names = ordered(each for each in space.means.random - space.means.laws.keys() if each in question.claim.symbols)
    names = [each for each in names if each.name[0].isupper()] or names
    scope = f"for any random {', '.join(each.name for each in names)} with finite moments" if names else ""
    sketch = (f"By {', '.join(rules)}, we have ", question.claim, ".")
    proof = Decision(Verdict.PROVED, scope, rules, tuple(map(to_text, question.conditions)), _sketch=sketch)
    return proof if inner is None else replace(proof, reason=inner.reason, constants=inner.constants)
