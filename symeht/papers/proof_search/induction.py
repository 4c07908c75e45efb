"""Moves along one whole symbol: induction up or down, and falling to a limit."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symeht.expressions.arithmetic import POW
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, Expr
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.limits import limit_at_infinity
from symeht.papers.proof_kernel.normal_form import NormalForm
from symeht.papers.proof_kernel.path_rules import FallingToLimit, Induction
from symeht.papers.proof_kernel.ratios import Ratio
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.terms import Fact, StuckError, parts, put, term_at
from symeht.papers.proof_search.antidifferences import recurrence_factor
from symeht.papers.proof_search.calculus import LIMIT, MONOTONICITY, moving_symbols, path
from symeht.papers.proof_search.domain import Domain, Edge, Edges
from symeht.papers.proof_search.goals import Goal, Kind, Move
from symeht.papers.proof_search.shapes import factorised, linear_in, parts_with, varying_functions
from symeht.papers.proof_search.trees import induction_with_factor, instance


def induction_moves(goal: Goal) -> Iterator[Move]:
    for symbol in moving_symbols(goal.gap):
        if symbol in goal.domain.integers:
            for direction in (1, -1):
                for start in goal.domain.edges(symbol).behind(direction):
                    yield from _inductions(goal, symbol, Edge(start.value, False), direction)
            with suppress(StuckError):
                yield from _falling_to_limit(goal, symbol)


def _inductions(goal: Goal, symbol: Expr, start: Edge, direction: int) -> Iterator[Move]:
    domain, gap, sign, _ = goal
    base = goal.about(put(gap, {symbol: start.value}), domain.without(symbol))
    if not (base.domain.is_integer(start.value) and is_defined(path(domain, symbol, True, direction, start), gap)):
        return
    if not base.domain.may_hold(base.gap, sign):
        return
    way, following = path(domain, symbol, True, direction, start, margin=1), put(gap, {symbol: symbol + direction})
    index = domain.fresh_index()
    moved = {symbol: index}
    rule = Induction(index, put(gap, moved), symbol, start.value, direction)
    proposed = _by_creative_telescoping(way, gap, symbol, direction) if sign == "=" else []
    for factor in dict.fromkeys([*proposed, *_factors(way, gap, following)]):

        def justify(proofs: Sequence[ProofTree], factor: Expr = factor) -> ProofTree:
            def step(inner: Context) -> tuple[ProofTree, ProofTree]:
                return instance(inner, proofs[1], moved), instance(inner, proofs[2], moved)

            return induction_with_factor(domain, rule, sign, put(factor, moved), proofs[0], step)

        has_sign = Goal(way, factor, "defined" if sign == "=" else sign)
        goals = [base, has_sign, Goal(way, following - factor * gap, "=" if sign == "=" else ">=")]
        name = "a WZ certificate" if sign == "=" and factor is not ONE and gap.has(SUM) else "induction"
        yield Move(Kind.INDUCTION, (name,), goals, justify, subjects=(symbol, start.value, symbol + direction, factor))


def _by_creative_telescoping(way: Domain, gap: Expr, symbol: Expr, direction: int) -> list[Expr]:
    """The factor in a recurrence of the gap's one sum, if it has one of first order."""
    sums = [total for total in parts_with(gap, SUM) if total.args[3] is not INFINITY]
    pair = linear_in(gap, sums[0]) if len(sums) == 1 else None
    if pair and symbol in sums[0].args[0].symbols:
        index, inner = way.running(sums[0].args[2] + 1, sums[0].args[3] - 2)
        term = pair[0] * term_at(sums[0], index)
        with suppress(StuckError):
            factor = recurrence_factor(inner, term, index, put(term, {symbol: symbol + direction}))
            return [] if factor is None else [factorised(way, factor)]
    return []


def _factors(way: Domain, gap: Expr, following: Expr) -> Iterator[Expr]:
    """Factors c for which following − c·gap is simpler than either."""
    seen = {ONE}
    yield ONE
    with suppress(StuckError):
        normal = NormalForm(way, [gap, following])
        pieces_before, pieces_after = (_pieces(normal, ratio) for ratio in normal.ratios)
        for before in pieces_before:
            for after in pieces_after if is_defined(way, 1 / before) else ():
                factor = factorised(way, after / before)
                if factor not in seen and all(part.head is POW for part in varying_functions(factor)):
                    seen.add(factor)
                    yield factor


def _pieces(normal: NormalForm, ratio: Ratio) -> list[Expr]:
    """One term for each product of functions."""
    functions = [atom for atom in normal.atoms if atom.symbols and not atom.is_symbol]
    bottom = normal.expression(ratio.bottom)
    return [monomial / bottom * weight for monomial, weight in normal.collected(ratio.top, functions).items()]


def _falling_to_limit(goal: Goal, symbol: Expr) -> Iterator[Move]:
    """For functions that have a recurrence and an asymptote, but no derivative."""
    domain, gap = goal.domain, goal.gap
    tail = domain.between(symbol, True, Edges(domain.edges(symbol).lower, []))
    if goal.sign == "=" or not any(part.head.at_infinity for part in parts(gap)) or not is_defined(tail, gap):
        return

    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        index = domain.fresh_index()
        beyond = domain.given(Fact(index - symbol)).given(Fact(index, "whole"))
        rule = FallingToLimit(index, put(gap, {symbol: index}), symbol, True)
        return goal.by(rule, proofs[0], instance(beyond, proofs[1], {symbol: index}))

    limit, fall = limit_at_infinity(tail, gap, symbol), gap - put(gap, {symbol: symbol + 1})
    goals = [Goal(domain.without(symbol), limit), goal.about(fall, tail)]
    yield Move(Kind.LIMIT, (MONOTONICITY, LIMIT), goals, justify, subjects=(gap, symbol))
