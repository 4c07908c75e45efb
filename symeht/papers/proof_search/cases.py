"""Moves that split a goal into cases."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symeht.expressions.arithmetic import POW
from symeht.expressions.conditions import IF, relation
from symeht.expressions.functions import BINOMIAL, FLOOR, INFINITY, MAX
from symeht.expressions.ranges import PRODUCT, SUM, range_of
from symeht.expressions.tree import ZERO, Expr, number, ordered
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import is_zero, settled
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.rules import Cases, Rewrite
from symeht.papers.proof_kernel.terms import Fact, fact_of, put
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.goals import Derivation, Goal, Kind, Move, evident_move, restating
from symeht.papers.proof_search.shapes import expanded, is_algebra, is_sign, linear_in, numerator, parts_with
from symeht.papers.proof_search.trees import by, instance

CASES = "case distinction"
_MAX_MODULUS = 4


class Branch(NamedTuple):
    """A goal where a fact holds. If that is an equation, it may have been solved for a symbol and put in."""

    whole: Goal
    fact: Fact
    solution: tuple[Expr, Expr] | None

    @property
    def goal(self) -> Goal:
        if self.solution is None:
            return self.whole.about(self.whole.gap, self.whole.domain.given(self.fact))
        symbol, value = self.solution
        return self.whole.about(put(self.whole.gap, {symbol: value}), self.whole.domain.at(symbol, value))

    @property
    def condition(self) -> Expr:
        if self.solution is None:
            return relation(self.fact.gap, self.fact.sign, 0)
        return relation(self.solution[0], "=", self.solution[1])

    def lifted(self, proof: ProofTree) -> ProofTree:
        if self.solution is None:
            return proof
        domain, gap, sign, _ = self.whole
        return by(domain.given(self.fact), gap, sign, Rewrite(*self.solution), None, proof)


def branch(goal: Goal, fact: Fact) -> Branch:
    domain = goal.domain
    for symbol in ordered(fact.gap.symbols) if fact.sign == "=" else ():
        pair = linear_in(fact.gap, symbol)
        if pair and pair[0] is not ZERO and domain.holds(pair[0], "!="):
            value = expanded(-pair[1] / pair[0])
            if symbol not in domain.integers or domain.is_integer(value):
                return Branch(goal, fact, (symbol, value))
    return Branch(goal, fact, None)


def split(goal: Goal, first: Branch, second: Branch, cost: int = 1) -> Move:
    """The second fact must follow from the failure of the first."""

    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        return goal.by(Cases(first.fact), first.lifted(proofs[0]), second.lifted(proofs[1]))

    return Move(Kind.CASES, (CASES,), [first.goal, second.goal], justify, cost, (first.condition, second.condition))


def split_at(goal: Goal, first: Fact, second: Fact, cost: int = 1) -> Move:
    return split(goal, branch(goal, first), branch(goal, second), cost)


def forced_move(goal: Goal) -> Move | None:
    """Use an equation among the facts, settle what the domain decides, or take a definition by cases apart."""
    domain, gap = goal.domain, goal.gap
    for fact in domain.facts:
        if fact.sign == "=" and (solved := branch(goal, fact)).solution:
            return Move(Kind.CASES, (), [solved.goal], lambda proofs: solved.lifted(proofs[0]), 0, (solved.condition,))
    if (plain := settled(domain, gap)) is not gap:
        return restating(goal.about(plain))
    for part in parts_with(gap, IF):
        test = fact_of(part.args[0])
        other = Fact(test.gap, "=") if test.sign == ">" and domain.holds(test.gap) else test.negated()
        yes, no = (goal.about(put(gap, {part: value})) for value in part.args[1:])
        return split(goal, branch(yes, test), branch(no, other), 0)
    return None


def zero_by_cases(domain: Domain, gap: Expr) -> Derivation | None:
    """That a gap is 0, by forced moves and the normal form alone."""
    goal = Goal(domain, gap, "=")
    if domain.is_empty:
        return Derivation(goal, evident_move(), ())
    if not is_defined(domain, gap):
        return None
    move = forced_move(goal)
    if move is None:
        return Derivation(goal, evident_move(), ()) if is_zero(domain, gap) else None
    found = [part for each in move.goals if (part := zero_by_cases(each.domain, each.gap))]
    return Derivation(goal, move, tuple(found)) if len(found) == len(move.goals) else None


def maximum_cases(goal: Goal) -> Iterator[Move]:
    for part in parts_with(goal.gap, MAX):
        first, second, *others = part.args
        with_first, with_second = (goal.about(put(goal.gap, {part: MAX(arg, *others)})) for arg in (first, second))
        yield split(goal, branch(with_first, Fact(first - second)), branch(with_second, Fact(second - first)), 0)
        return


def remainder_cases(goal: Goal) -> Iterator[Move]:
    """For a floor of a fraction, and for a power of −1."""
    halves = [power.args[1] / 2 for power in parts_with(goal.gap, POW) if is_sign(power)]
    for fraction in [*(floor.args[0] for floor in parts_with(goal.gap, FLOOR)), *halves]:
        for symbol in ordered(fraction.symbols & goal.domain.integers):
            pair = linear_in(fraction, symbol)
            if pair and pair[0].is_rational and 1 < pair[0].value.q <= _MAX_MODULUS:
                yield _by_remainder(goal, symbol, int(pair[0].value.q))
                return


def _by_remainder(goal: Goal, symbol: Expr, modulus: int) -> Move:
    quotient, floor = goal.domain.fresh_index(), FLOOR(symbol / modulus)
    with_quotient = goal.domain.given(Fact(quotient, "whole"))
    values = [modulus * quotient + remainder for remainder in range(modulus)]
    goals = [goal.about(put(goal.gap, {symbol: value}), with_quotient.at(symbol, value)) for value in values]

    def from_remainder(domain: Domain, remainder: int, proofs: Sequence[ProofTree]) -> ProofTree:
        value = modulus * floor + remainder
        fact = Fact(symbol - value, "=")
        there = domain.given(fact)
        here = by(
            there, goal.gap, goal.sign, Rewrite(symbol, value), None, instance(there, proofs[0], {quotient: floor})
        )
        if len(proofs) == 1:
            return here
        later = from_remainder(domain.given(fact.negated()), remainder + 1, proofs[1:])
        return by(domain, goal.gap, goal.sign, Cases(fact), here, later)

    conditions = tuple(relation(symbol, "=", value) for value in values)
    return Move(Kind.CASES, (CASES,), goals, lambda proofs: from_remainder(goal.domain, 0, proofs), 1, conditions)


def sign_cases(goal: Goal) -> Iterator[Move]:
    """For a quantity that takes both signs, though the rules need to know which."""
    domain = goal.domain
    quantities = [power.args[0] for power in parts_with(goal.gap, POW) if not power.args[1].is_rational]
    for top, bottom in (binomial.args for binomial in parts_with(goal.gap, BINOMIAL)):
        quantities += [bottom, top] if domain.is_integer(top) else [bottom]
    return _by_first_sign(goal, quantities, 1)


def emptiness_cases(goal: Goal) -> Iterator[Move]:
    """Most bounds on a sum or a product need its limits to be in order. The other case is cheap."""
    ranges = [part for part in parts_with(goal.gap, SUM, PRODUCT) if part.args[3] is not INFINITY]
    return _by_first_sign(goal, [range_of(each).length for each in ranges], 0)


def _by_first_sign(goal: Goal, quantities: Sequence[Expr], cost: int) -> Iterator[Move]:
    for quantity in quantities:
        if {1, -1} <= goal.domain.signs_seen(quantity):
            yield split_at(goal, Fact(quantity), Fact(-quantity, ">"), cost)
            return


def boundary_cases(goal: Goal) -> Iterator[Move]:
    """Treat apart an edge of the domain, or the zeros of a base: rules often need to stay clear of those."""
    domain = goal.domain
    for base, exponent in (power.args for power in parts_with(goal.gap, POW)):
        if not exponent.is_rational and is_algebra(base) and not domain.holds(base, "!=") and domain.holds(base):
            top = numerator(base)
            away = next((Fact(side, ">") for side in (top, -top) if domain.holds(side)), Fact(top, "!="))
            yield split_at(goal, Fact(top, "="), away, 0)
            return
    for gap, sign in domain.facts:
        if sign == ">=" and gap.symbols & goal.gap.symbols and is_algebra(gap) and 0 in domain.signs_seen(gap):
            yield split_at(goal, Fact(gap, "="), Fact(gap, ">"))


def cut_cases(goal: Goal) -> Iterator[Move]:
    """With one symbol, a bounded part can be left to evaluation."""
    if len(goal.gap.symbols) != 1:
        return
    (symbol,) = goal.gap.symbols
    lowers, uppers = ([edge.value for edge in side if edge.value.is_rational] for side in goal.domain.edges(symbol))
    if lowers and uppers:
        cuts = [lowers[0] + (uppers[0] - lowers[0]) * share / 16 for share in (1, 15)]
    elif lowers:
        cuts = [lowers[0] + distance for distance in (4, 40, 2000)]
    elif uppers:
        cuts = [uppers[0] - distance for distance in (4, 40, 2000)]
    else:
        cuts = [number(0)]
    for place, cut in enumerate(cuts):
        yield split_at(goal, Fact(symbol - cut, ">"), Fact(cut - symbol), cost=1 + place // 2)
