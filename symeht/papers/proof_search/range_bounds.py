"""Bounds on a whole sum, product or maximum from what is known of its terms."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symeht.expressions.arithmetic import EXP
from symeht.expressions.functions import BINOMIAL, INFINITY
from symeht.expressions.ranges import MAXIMUM, PRODUCT, SUM, range_of
from symeht.expressions.tree import HALF, ONE, ZERO, Expr
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.path_rules import Induction
from symeht.papers.proof_kernel.range_rules import Member, SameRange, Split, Summand, Termwise
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.rules import Cases
from symeht.papers.proof_kernel.terms import Fact, canonical, put, ranged, term_at, with_limits
from symeht.papers.proof_search.closed_forms import closed_form
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.goals import Goal
from symeht.papers.proof_search.library import FACTOR_AGAINST_EXP, FACTOR_AGAINST_FOUR, Library
from symeht.papers.proof_search.shapes import parts_with
from symeht.papers.proof_search.trees import A, B, by, having, induction_with_factor, instance, multiplied, restated

_DROPPING, _WEIERSTRASS = "dropping non-negative terms", "Weierstrass's inequality"


class RangeBound(NamedTuple):
    """`justify` turns proofs of the needs into one that the larger minus the smaller is not negative, or positive."""

    value: Expr
    needs: tuple[Goal, ...]
    rule: str
    justify: Callable[[Sequence[ProofTree]], ProofTree]
    is_strict: bool = False


def range_bounds(domain: Domain, over_range: Expr, is_upper: bool, library: Library) -> Iterator[RangeBound]:
    """For a range with whole limits."""
    kind = {SUM: _SumBounds, PRODUCT: _ProductBounds, MAXIMUM: _MaximumBounds}[over_range.head]
    return kind(domain, over_range, 1 if is_upper else -1, library).bounds()


class _RangeBounds:
    """Upper bounds if the direction is 1, and lower bounds if it is −1."""

    def __init__(self, domain: Domain, over_range: Expr, direction: int, library: Library) -> None:
        self.domain, self.whole, self.direction, self.library = domain, over_range, direction, library
        _, _, self.lower, self.upper = range_of(over_range)
        self.length = range_of(over_range).length
        self.index, self.inner = domain.running(self.lower, self.upper)
        self.term = term_at(over_range, self.index)

    def bounds(self) -> Iterator[RangeBound]:
        raise NotImplementedError

    def extreme_at(self, place: Expr) -> tuple[Goal, Goal]:
        """The goals that the term there is defined, and bounds every term."""
        end = term_at(self.whole, place)
        return Goal(self.domain, end, "defined"), Goal(self.inner, (end - self.term) * self.direction)


class _MaximumBounds(_RangeBounds):
    def bounds(self) -> Iterator[RangeBound]:
        for place in (self.lower, self.upper):
            yield self._from_above(place) if self.direction > 0 else self._from_below(place)

    def _from_above(self, place: Expr) -> RangeBound:
        end = term_at(self.whole, place)
        rule = SameRange(self.index, ranged(MAXIMUM, end, self.index, self.lower, self.upper), self.whole)
        needs = (Goal(self.domain, self.length, ">"), *self.extreme_at(place))
        gap = rule.large - rule.small
        return RangeBound(
            end, needs, "the largest term", lambda proofs: by(self.domain, gap, ">=", rule, proofs[2], None)
        )

    def _from_below(self, place: Expr) -> RangeBound:
        end = term_at(self.whole, place)
        proof = by(self.domain, self.whole - end, ">=", Member(self.whole, place))
        return RangeBound(end, (Goal(self.domain, self.length, ">"),), "the largest term", lambda _: proof)


class _SumBounds(_RangeBounds):
    def bounds(self) -> Iterator[RangeBound]:
        for place, others in ((self.lower, (self.lower + 1, self.upper)), (self.upper, (self.lower, self.upper - 1))):
            yield self._against_extreme(place)
            if self.direction < 0:
                yield self._dropping(term_at(self.whole, place), others, Goal(self.domain, self.length, ">"))
        if self.direction > 0:
            yield from self._completions()
        else:
            yield self._dropping(ZERO, (self.lower, self.upper))

    def _against_extreme(self, place: Expr) -> RangeBound:
        end = term_at(self.whole, place)
        steps = end * self.direction * (self.index - self.lower)
        rule = Termwise(self.index, (Summand(-ONE * self.direction, self.whole),), steps)

        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            # Against 0, the kernel does not ask how many terms there are.
            return by(self.domain, rule.gap, ">=", rule, None if end is ZERO else proofs[0], proofs[2])

        needs = (Goal(self.domain, self.length), *self.extreme_at(place))
        return RangeBound(self.length * end, needs, "every term against an extreme one", justify)

    def _not_negative(self, context: Context, lower: Expr, upper: Expr, terms: ProofTree) -> ProofTree:
        """A series whose terms are positive is shown to be so too."""
        rule = Termwise(self.index, (Summand(ONE, with_limits(self.whole, lower, upper)),))
        return by(context, rule.gap, terms.goal.sign if upper is INFINITY else ">=", rule, None, terms)

    def _dropping(self, kept: Expr, others: tuple[Expr, Expr], *needs: Goal) -> RangeBound:
        needs = (*needs, Goal(self.inner, self.term))
        return RangeBound(kept, needs, _DROPPING, lambda proofs: self._not_negative(self.domain, *others, proofs[-1]))

    def _completions(self) -> Iterator[RangeBound]:
        """Add non-negative terms until the sum is one that has a closed form."""
        domain, index = self.domain, self.index
        tops = [binomial.args[0] for binomial in parts_with(self.term, BINOMIAL) if binomial.args[1] is index]
        tops = [top for top in tops if index not in top.symbols and domain.is_integer(top)]
        for top in tops:
            if (self.lower, self.upper) != (ZERO, top):
                yield self._completed(with_limits(self.whole, ZERO, top), with_limits(self.whole, ZERO, top), [])
        series = with_limits(self.whole, self.lower, INFINITY)
        if not tops and is_defined(domain.over(index, self.lower, INFINITY), self.term):
            closed = closed_form(domain, series)
            if closed is not None:
                yield self._completed(series, closed.value, [closed.prove])

    def _completed(self, longer: Expr, value: Expr, equations: Sequence[Callable[[Domain], ProofTree]]) -> RangeBound:
        _, _, first, last = range_of(longer)
        gap, has_terms = value - self.whole, Fact(self.length, ">")
        everywhere = self.domain.over(self.index, first, last)
        sign = ">" if last is INFINITY and everywhere.holds(self.term, ">") else ">="

        def by_cases(context: Context, terms: ProofTree) -> ProofTree:
            filled, empty = context.given(has_terms), context.given(has_terms.negated())
            splits = Split(longer, self.upper), Split(with_limits(longer, first, self.upper), self.lower - 1)
            lemmas = [by(filled, split.gap, "=", split) for split in splits]
            lemmas += [
                self._not_negative(filled, *ends, terms) for ends in ((first, self.lower - 1), (self.upper + 1, last))
            ]
            is_zero = restated(empty, self.whole, "=", None)
            where_empty = having(empty, gap, sign, [is_zero, self._not_negative(empty, first, last, terms)], _evident)
            return by(context, gap, sign, Cases(has_terms), having(filled, gap, sign, lemmas, _evident), where_empty)

        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            lemmas = [prove(self.domain) for prove in equations]
            return having(self.domain, gap, sign, lemmas, lambda context: by_cases(context, proofs[0]))

        needs = [Goal(everywhere, self.term, sign), Goal(self.domain, self.lower - first)]
        if last is not INFINITY:
            needs.append(Goal(self.domain, last - self.upper))
        return RangeBound(value, tuple(needs), "adding non-negative terms", justify, sign == ">")


def _evident(_: Context) -> None:
    return None


class _ProductBounds(_RangeBounds):
    """Each is shown by induction on the last factor, whose place is `last`."""

    def bounds(self) -> Iterator[RangeBound]:
        self._last = self.inner.fresh_index()
        self._next_factor = term_at(self.whole, self._last + 1)
        self._excess = ranged(SUM, self.term - 1, self.index, self.lower, self._last)
        for place in (self.lower, self.upper):
            yield self._against_extreme(place)
        if self.direction < 0:
            yield self._weierstrass(-1)
            yield self._weierstrass(1)
            yield from self._against_power_of_four()
        elif lemma := self.library.find(FACTOR_AGAINST_EXP):
            values = {A: self._excess, B: self._next_factor}
            yield self._bound(
                EXP(self._excess), [], lemma.name, lambda inner, _: instance(inner, lemma.proof(), values)
            )

    def _at_next(self, context: Context, proof: ProofTree) -> ProofTree:
        return instance(context, proof, {self.index: self._last + 1})

    def _bound(
        self, partial: Expr, needs: list[Goal], name: str, step: Callable[[Context, Sequence[ProofTree]], ProofTree]
    ) -> RangeBound:
        """`partial` bounds the product up to the last factor. `step` shows that one more factor keeps it so."""
        curve = (partial - with_limits(self.whole, self.lower, self._last)) * self.direction
        rule = Induction(self._last, canonical(curve), self.upper, self.lower - 1, 1)
        has_factors = Fact(self.length)

        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            def both(inner: Context) -> tuple[ProofTree, ProofTree]:
                return self._at_next(inner, proofs[-1]), step(inner, proofs)

            proof = induction_with_factor(self.domain.given(has_factors), rule, ">=", self._next_factor, None, both)
            return by(self.domain, proof.goal.gap, ">=", Cases(has_factors), proof, _where_empty(proof.goal.gap))

        def _where_empty(gap: Expr) -> ProofTree:
            empty = self.domain.given(has_factors.negated())
            return restated(empty, gap, "=", None)

        return RangeBound(put(partial, {self._last: self.upper}), (*needs, Goal(self.inner, self.term)), name, justify)

    def _against_extreme(self, place: Expr) -> RangeBound:
        partial = canonical(term_at(self.whole, place) ** (self._last - self.lower + 1))

        def step(inner: Context, proofs: Sequence[ProofTree]) -> ProofTree:
            return multiplied(inner, partial, None, self._at_next(inner, proofs[2]))

        needs = [Goal(self.domain, self.length), *self.extreme_at(place), Goal(self.domain, term_at(self.whole, place))]
        return self._bound(partial, needs, "every factor against an extreme one", step)

    def _against_power_of_four(self) -> Iterator[RangeBound]:
        """For factors between 1/2 and 1."""
        if lemma := self.library.find(FACTOR_AGAINST_FOUR):

            def step(inner: Context, proofs: Sequence[ProofTree]) -> ProofTree:
                conditions = (self._at_next(inner, proof) for proof in proofs[:2])
                return instance(inner, lemma.proof(), {A: self._excess, B: self._next_factor}, *conditions)

            needs = [Goal(self.inner, self.term - HALF), Goal(self.inner, 1 - self.term)]
            yield self._bound(4**self._excess, needs, lemma.name, step)

    def _weierstrass(self, side: int) -> RangeBound:
        """For factors that are all below 1, or all above it."""

        def step(inner: Context, proofs: Sequence[ProofTree]) -> ProofTree:
            rule = Termwise(self.index, (Summand(ONE * side, self._excess),))
            so_far = by(inner, rule.gap, ">=", rule, None, proofs[0])
            return multiplied(inner, rule.gap, so_far, self._at_next(inner, proofs[0]))

        return self._bound(1 + self._excess, [Goal(self.inner, (self.term - 1) * side)], _WEIERSTRASS, step)
