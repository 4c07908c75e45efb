"""Applying the library inside a larger expression.

A bound on a part gives a bound on the whole if each operation on the way down to it is monotone. Sample points
suggest the direction; the signs that make it so become goals, like the lemma's own conditions.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, MUL, POW
from symeht.expressions.conditions import relation
from symeht.expressions.functions import FLOOR, INFINITY, MAX
from symeht.expressions.ranges import MAXIMUM, PRODUCT, SUM, is_range, range_of
from symeht.expressions.tree import Expr, node
from symeht.papers.proof_kernel.range_rules import SameRange
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.terms import Fact, canonical, parts, put, ranged, term_at
from symeht.papers.proof_search.closed_forms import closed_form
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.goals import Goal, Kind, Move
from symeht.papers.proof_search.integrals import integral_bounds
from symeht.papers.proof_search.library import Library, power_lemma
from symeht.papers.proof_search.range_bounds import RangeBound, range_bounds
from symeht.papers.proof_search.shapes import is_algebra, parts_with
from symeht.papers.proof_search.simpler_ranges import simpler_ranges
from symeht.papers.proof_search.tails import tail_bounds
from symeht.papers.proof_search.trees import A, B, C, added, by, has_sign, instance, plainly, restated

_MAX_PARTNERS = 3
_SMALL_EXPONENT = 20  # such a power is left to algebra


class Estimate(NamedTuple):
    """A bound on a term. `justify` turns proofs of the needs into one that the larger minus the smaller is positive."""

    value: Expr
    is_strict: bool
    needs: tuple[Goal, ...]
    justify: Callable[[Sequence[ProofTree]], ProofTree]
    rule: str
    used: Expr  # the relation at the bottom

    def lifted(self, value: Expr, is_strict: bool, needs: Sequence[Goal], step: Callable[..., ProofTree]) -> "Estimate":
        """One level up. `step` is given the proof of this estimate, and those of the further needs."""
        own = len(self.needs)

        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            return step(self.justify(proofs[:own]), *proofs[own:])

        return Estimate(value, is_strict, (*self.needs, *needs), justify, self.rule, self.used)


def library_moves(goal: Goal, library: Library) -> Iterator[Move]:
    for estimate in _Estimator(goal.domain, library, goal.gap).bounds(goal.gap, is_upper=False):
        yield _move(goal, estimate)


def _move(goal: Goal, estimate: Estimate) -> Move:
    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        sign = ">" if estimate.is_strict else ">="
        excess = restated(goal.domain, goal.gap - estimate.value, sign, estimate.justify(proofs[:-1]))
        return added(goal.domain, excess, proofs[-1])

    rest = Goal(goal.domain, estimate.value, ">=" if estimate.is_strict else goal.sign)
    return Move(Kind.REPLACING, (estimate.rule,), (*estimate.needs, rest), justify, estimate=estimate.used)


def _pair(term: Expr, bound: Expr, is_upper: bool) -> dict[Expr, Expr]:
    """The smaller as A, and the larger as B."""
    return {A: term, B: bound} if is_upper else {A: bound, B: term}


def _sign(is_strict: bool) -> str:
    return ">" if is_strict else ">="


class _Estimator:
    def __init__(self, domain: Domain, library: Library, whole: Expr, is_summand: bool = False) -> None:
        self._domain, self._library, self._whole, self._is_summand = domain, library, whole, is_summand

    def bounds(self, term: Expr, is_upper: bool) -> Iterator[Estimate]:
        if not term.symbols or is_algebra(term):
            return
        if term.head is ADD:
            for arg in term.args:
                yield from (found._replace(value=term - arg + found.value) for found in self.bounds(arg, is_upper))
        elif term.head is MUL:
            yield from self._inside_product(term, is_upper)
        elif is_range(term):
            if term.args[3] is not INFINITY:
                yield from self._of_range(term, is_upper)
        else:
            yield from self._from_library(term, is_upper)
            if term.head is POW:
                yield from self._inside_base(term, is_upper)
                yield from self._inside_exponent(term, is_upper)
            elif term.head.is_increasing or term.head in (FLOOR, MAX):
                yield from self._inside_increasing(term, is_upper)

    def _direction(self, term: Expr) -> tuple[int, Goal] | None:
        """The sign that the term seems to have, and the goal that it does."""
        seen = self._domain.signs_seen(term)
        if None in seen or {1, -1} <= seen:
            return None
        direction = -1 if -1 in seen else 1
        return direction, Goal(self._domain, term * direction, ">=" if 0 in seen else ">")

    def _by_lemma(self, lemma: Callable[[], ProofTree], values: Mapping[Expr, Expr]) -> Callable[..., ProofTree]:
        return lambda *proofs: instance(self._domain, lemma(), values, *proofs)

    def _from_library(self, term: Expr, is_upper: bool) -> Iterator[Estimate]:
        if _is_small_power(term) or (term.head is MAX and not (self._is_summand and len(term.args) == 2)):
            return  # outside a sum, a maximum is better taken apart into cases
        for bound in self._library.bounds_on(term.head, is_upper):
            for others in self._partners(term, bound.partner):
                values = dict(zip(bound.shape.args, term.args, strict=True)) | others
                needs = [
                    Goal(self._domain, put(gap, values), sign) for gap, sign in bound.lemma.statement.context.facts
                ]
                if not all(self._domain.is_integer(need.gap) for need in needs if need.sign == "whole"):
                    continue
                needs = [need for need in needs if need.sign != "whole"]
                if all(self._domain.may_hold(need.gap, need.sign) for need in needs):
                    value, step = put(bound.value, values), self._by_lemma(bound.lemma.proof, values)
                    used, is_strict = relation(term, bound.sign, value), "=" not in bound.sign
                    yield Estimate(value, is_strict, tuple(needs), _spread(step), bound.lemma.name, used)

    def _partners(self, term: Expr, shape: Expr | None) -> list[dict[Expr, Expr]]:
        """Values for the symbols of a lemma's second function, from its uses in the goal."""
        if shape is None:
            return [{}]
        uses = [other for other in parts_with(self._whole, shape.head) if other is not term]
        uses = [other for other in uses if other.head is not POW or not other.args[1].is_rational]
        return [dict(zip(shape.args, use.args, strict=True)) for use in uses[:_MAX_PARTNERS]]

    def _inside_product(self, product: Expr, is_upper: bool) -> Iterator[Estimate]:
        for arg in product.args:
            others = MUL(*(other for other in product.args if other is not arg))
            if not arg.symbols or is_algebra(arg) or not (side := self._direction(others)):
                continue
            direction, need = side
            inner_is_upper = is_upper == (direction > 0)
            for found in self.bounds(arg, inner_is_upper):
                sign = _sign(found.is_strict and need.sign == ">")
                conclusion = has_sign((C * B - C * A) * direction, sign)
                lemma = plainly(conclusion, has_sign(B - A, sign), has_sign(C * direction, sign))
                step = self._by_lemma(_known(lemma), _pair(arg, found.value, inner_is_upper) | {C: others})
                yield found.lifted(found.value * others, sign == ">", [need], step)

    def _inside_base(self, power: Expr, is_upper: bool) -> Iterator[Estimate]:
        base, exponent = power.args
        if not (side := self._direction(exponent)):
            return
        direction, need = side
        inner_is_upper = is_upper == (direction > 0)
        for found in self.bounds(base, inner_is_upper):
            is_strict, values = found.is_strict and need.sign == ">", _pair(base, found.value, inner_is_upper)
            has_powers = Goal(self._domain, values[A], _sign(direction < 0))
            if lemma := self._library.find(power_lemma("base", direction, is_strict)):
                step = self._by_lemma(lemma.proof, values | {C: exponent})
                yield found.lifted(canonical(found.value**exponent), is_strict, [need, has_powers], step)

    def _inside_exponent(self, power: Expr, is_upper: bool) -> Iterator[Estimate]:
        base, exponent = power.args
        if is_algebra(exponent) or not (side := self._direction(base - 1)):
            return
        direction, need = side
        inner_is_upper = is_upper == (direction > 0)
        for found in self.bounds(exponent, inner_is_upper):
            is_strict = found.is_strict and need.sign == ">"
            if lemma := self._library.find(power_lemma("exponent", direction, is_strict)):
                step = self._by_lemma(lemma.proof, _pair(exponent, found.value, inner_is_upper) | {C: base})
                yield found.lifted(base**found.value, is_strict, [need, Goal(self._domain, base, ">")], step)

    def _inside_increasing(self, term: Expr, is_upper: bool) -> Iterator[Estimate]:
        head = term.head
        for arg in term.args:
            others = [other for other in term.args if other is not arg]
            extra = {C: MAX(*others)} if others else {}
            smaller, larger = head(A, *extra), head(B, *extra)
            for found in self.bounds(arg, is_upper):
                sign = _sign(found.is_strict and head.is_increasing)
                defined = [Fact(side, "defined") for side in (smaller, larger)]
                lemma = plainly(has_sign(larger - smaller, sign), has_sign(B - A, sign), *defined)
                step = self._by_lemma(_known(lemma), _pair(arg, found.value, is_upper) | extra)
                need = Goal(self._domain, node(head, found.value, *others), "defined")
                yield found.lifted(head(found.value, *others), sign == ">", [need], step)

    def _of_range(self, over_range: Expr, is_upper: bool) -> Iterator[Estimate]:
        for bound in self._of_whole_range(over_range, is_upper):
            used = relation(over_range, ("<" if is_upper else ">") + ("" if bound.is_strict else "="), bound.value)
            yield Estimate(bound.value, bound.is_strict, bound.needs, bound.justify, bound.rule, used)
        _, _, lower, upper = range_of(over_range)
        index, inner = self._domain.running(lower, upper)
        term = term_at(over_range, index)
        for found in _Estimator(inner, self._library, term, is_summand=True).bounds(term, is_upper):
            value = ranged(over_range.head, found.value, index, lower, upper)
            needs = [Goal(inner, found.value, "defined")]
            if over_range.head is PRODUCT:
                needs.append(Goal(inner, _pair(term, found.value, is_upper)[A]))
            ranges = _pair(over_range, value, is_upper)
            yield found.lifted(value, False, needs, self._by_terms(SameRange(index, ranges[B], ranges[A])))

    def _of_whole_range(self, over_range: Expr, is_upper: bool) -> Iterator[RangeBound]:
        domain = self._domain
        if not all(map(domain.is_integer, over_range.args[2:])):
            return
        yield from range_bounds(domain, over_range, is_upper, self._library)
        if over_range.head is MAXIMUM or closed_form(domain, over_range):
            return
        direction = 1 if is_upper else -1
        if over_range.head is SUM:
            yield from integral_bounds(domain, over_range, direction)
            yield from tail_bounds(domain, over_range, direction, self._library)
        if sum(map(is_range, parts(self._whole))) == 1:  # several are compared with one another instead
            yield from simpler_ranges(domain, over_range, direction)

    def _by_terms(self, rule: SameRange) -> Callable[..., ProofTree]:
        def step(terms: ProofTree, _defined: ProofTree, factors: ProofTree | None = None) -> ProofTree:
            return by(self._domain, rule.large - rule.small, ">=", rule, terms, factors)

        return step


def _is_small_power(term: Expr) -> bool:
    return term.head is POW and term.args[1].is_rational and abs(term.args[1].value) < _SMALL_EXPONENT


def _known(proof: ProofTree) -> Callable[[], ProofTree]:
    return lambda: proof


def _spread(step: Callable[..., ProofTree]) -> Callable[[Sequence[ProofTree]], ProofTree]:
    return lambda proofs: step(*proofs)
