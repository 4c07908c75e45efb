"""Moves along one real symbol, by the derivative."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symeht.expressions.arithmetic import EXP, LN, factors_of
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import HALF, ONE, ZERO, Expr, number, ordered, symbols_in
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.derivatives import derivative, is_continuous, is_differentiable
from symeht.papers.proof_kernel.limits import limit_at_infinity
from symeht.papers.proof_kernel.path_rules import Concave, FallingToLimit, Monotone
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.terms import Fact, StuckError, put
from symeht.papers.proof_search.cases import split_at
from symeht.papers.proof_search.domain import Domain, Edge, Edges
from symeht.papers.proof_search.goals import Goal, Kind, Move
from symeht.papers.proof_search.shapes import factorised, is_algebra, linear_in, parts_with, varying_functions
from symeht.papers.proof_search.trees import by, instance, multiplied, restated

MONOTONICITY, LIMIT = "monotonicity", "the limit at infinity"


def moving_symbols(gap: Expr) -> list[Expr]:
    """Those inside functions, and then two of the others."""
    inside = symbols_in(*varying_functions(gap))
    return ordered(inside) + ordered(gap.symbols - inside)[:2] if inside else []


def path(
    domain: Domain, symbol: Expr, is_whole: bool, direction: int, start: Edge, margin: int | None = None
) -> Domain:
    """Contains every point on the way from `start`, which bounds the symbol from one side, to one of the domain.

    With a margin, the way stops that much short of its end; a margin of 0 leaves out only the end itself.
    """
    ends = domain.edges(symbol).behind(-direction)
    if margin is not None:
        ends = [Edge(end.value - direction * margin, end.is_strict or margin == 0) for end in ends]
    return domain.between(symbol, is_whole, Edges([start], ends) if direction > 0 else Edges(ends, [start]))


def derivative_moves(goal: Goal) -> Iterator[Move]:
    for symbol in moving_symbols(goal.gap):
        with suppress(StuckError):
            yield from _with_a_logarithm_isolated(goal, symbol)
        with suppress(StuckError):
            yield from _with_an_exponential_divided_out(goal, symbol)
        with suppress(StuckError):
            yield from _Curve(goal, symbol).moves()


def _with_a_logarithm_isolated(goal: Goal, symbol: Expr) -> Iterator[Move]:
    """For the gap divided so that one derivative removes a logarithm."""
    for logarithm in parts_with(goal.gap, LN):
        pair = linear_in(goal.gap, logarithm) if symbol in logarithm.symbols else None
        if pair and symbol in pair[0].symbols and is_algebra(pair[0]) and (side := goal.domain.strict_sign(pair[0])):
            divided = goal.about((logarithm + pair[1] / pair[0]) * side)
            yield from (_scaled(move, divided, pair[0] * side) for move in _Curve(divided, symbol).moves())
            return


def _with_an_exponential_divided_out(goal: Goal, symbol: Expr) -> Iterator[Move]:
    """A partial sum of the exponential series, over the function, has a derivative that telescopes."""
    exponentials = [part for part in parts_with(goal.gap, EXP) if symbol in part.symbols]
    has_sum = any(symbol in total.symbols for total in parts_with(goal.gap, SUM))
    if has_sum and len(exponentials) == 1 and (pair := linear_in(goal.gap, exponentials[0])):
        divided = goal.about(pair[0] + pair[1] / exponentials[0])
        yield from (_scaled(move, divided, exponentials[0]) for move in _Curve(divided, symbol).moves())


def _scaled(move: Move, divided: Goal, divisor: Expr) -> Move:
    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        domain, gap, sign, _ = divided
        return multiplied(domain, divisor, None, restated(domain, gap, sign, move.justify(proofs)))

    return move._replace(justify=justify)


class _Curve:
    """The gap of a goal as a function of one symbol. In the kernel's proof, `_moving` takes the symbol's place."""

    def __init__(self, goal: Goal, symbol: Expr) -> None:
        self._goal, self._domain, self._gap, self._symbol = goal, goal.domain, goal.gap, symbol
        self._slope = derivative(goal.gap, symbol)
        self._edges, self._others = goal.domain.edges(symbol), goal.domain.without(symbol)
        self._moving = goal.domain.fresh_index()
        self._curve = put(goal.gap, {symbol: self._moving})

    def moves(self) -> Iterator[Move]:
        domain, slope = self._domain, self._slope
        for direction in (1, -1):
            if domain.may_hold(slope * direction, ">=") or None in domain.signs_seen(slope):
                for start in self._edges.behind(direction):
                    yield from self._from(start, direction)
        with suppress(StuckError):
            yield from self._to_infinity()
        yield from self._between_ends()
        if {1, -1} <= domain.signs_seen(slope):
            for turn in self._turning_points():
                yield split_at(self._goal, Fact(self._symbol - turn), Fact(turn - self._symbol))

    def _at(self, place: Expr, sign: str) -> Goal:
        return Goal(self._others, put(self._gap, {self._symbol: place}), sign)

    def _inside(self, domain: Domain, moving: Expr, low: Expr, high: Expr, proof: ProofTree) -> ProofTree:
        return instance(domain.given(Fact(moving - low, ">"), Fact(high - moving, ">")), proof, {self._symbol: moving})

    def _from(self, start: Edge, direction: int) -> Iterator[Move]:
        domain, gap, symbol = self._domain, self._gap, self._symbol
        way = path(domain, symbol, False, direction, Edge(start.value, True), margin=0)
        if is_continuous(path(domain, symbol, False, direction, Edge(start.value, False)), gap, symbol):
            if is_differentiable(way, gap, symbol):
                yield self._monotone(start.value, direction, way, is_strict=False)
                if self._goal.sign == ">" and start.is_strict:
                    yield self._monotone(start.value, direction, way, is_strict=True)
        elif start == Edge(ZERO, True) and direction == 1 and symbol not in domain.integers:
            yield self._inverted()

    def _monotone(self, start: Expr, direction: int, way: Domain, is_strict: bool) -> Move:
        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            low, high = (start, self._symbol)[::direction]
            rule = Monotone(self._moving, self._curve, self._symbol, start, direction, is_strict)
            return self._goal.by(rule, proofs[0], self._inside(self._domain, self._moving, low, high, proofs[1]))

        at_start = self._at(start, ">=" if is_strict else self._goal.sign)
        goals = [at_start, Goal(way, self._slope * direction, ">" if is_strict else ">=")]
        subjects = (self._gap, self._symbol, start, number(direction))
        return Move(Kind.MONOTONE, (MONOTONICITY,), goals, justify, subjects=subjects)

    def _inverted(self) -> Move:
        """The gap may have no value at 0, but a limit at infinity."""
        symbol, flip = self._symbol, {self._symbol: 1 / self._symbol}
        lowers = [Edge(1 / edge.value, edge.is_strict) for edge in self._edges.upper] or [Edge(ZERO, True)]
        inverted = self._goal.about(put(self._gap, flip), self._domain.between(symbol, False, Edges(lowers, [])))
        rules = ("substituting 1/x",)
        return Move(
            Kind.SUFFICIENT, rules, [inverted], lambda proofs: instance(self._domain, proofs[0], flip), 1, (symbol,)
        )

    def _to_infinity(self) -> Iterator[Move]:
        goal, symbol, moving = self._goal, self._symbol, self._moving
        tail = self._domain.between(symbol, False, Edges(self._edges.lower, []))
        if not (self._domain.may_hold(-self._slope, ">=") and is_differentiable(tail, self._gap, symbol)):
            return

        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            beyond = self._domain.given(Fact(moving - symbol))
            later = beyond.fresh_index()
            fall = Monotone(
                later, self._curve - put(self._gap, {symbol: later}), moving + 1, moving, 1, goal.sign == ">"
            )
            slope = self._inside(beyond, later, moving, moving + 1, proofs[1])
            falling = by(beyond, fall.at(fall.end), goal.sign, fall, None, slope)
            return goal.by(FallingToLimit(moving, self._curve, symbol, False), proofs[0], falling)

        goals = [Goal(self._others, limit_at_infinity(tail, self._gap, symbol)), goal.about(-self._slope, tail)]
        yield Move(Kind.DERIVATIVE_AND_LIMIT, (MONOTONICITY, LIMIT), goals, justify, subjects=(self._gap, symbol))

    def _between_ends(self) -> Iterator[Move]:
        if not (self._edges.lower and self._edges.upper):
            return
        symbol, low, high = self._symbol, self._edges.lower[0].value, self._edges.upper[0].value
        closed = self._domain.between(symbol, False, Edges([Edge(low, False)], [Edge(high, False)]))
        inside = self._domain.between(symbol, False, Edges([Edge(low, True)], [Edge(high, True)]))
        bend = -derivative(self._slope, symbol)
        if not (inside.may_hold(bend, ">=") and is_continuous(closed, self._gap, symbol)):
            return

        def justify(proofs: Sequence[ProofTree]) -> ProofTree:
            bent = self._inside(self._domain, self._moving, low, high, proofs[2])
            return self._goal.by(Concave(self._moving, self._curve, symbol, low, high), proofs[0], proofs[1], bent)

        if is_differentiable(inside, self._gap, symbol) and is_differentiable(inside, self._slope, symbol):
            goals = [self._at(low, self._goal.sign), self._at(high, self._goal.sign), Goal(inside, bend)]
            yield Move(Kind.CONCAVE, ("concavity",), goals, justify, subjects=(self._gap, symbol, low, high))

    def _turning_points(self) -> Iterator[Expr]:
        symbol, slope = self._symbol, self._slope
        guesses = [ZERO, ONE, HALF, *ordered(slope.symbols - {symbol})]
        for factor in factors_of(factorised(self._domain, slope)):
            for part, inverse in ((symbol, None), (LN(symbol), EXP), (EXP(symbol), LN)):
                pair = linear_in(factor, part)
                if pair and pair[0] is not ZERO and symbol not in symbols_in(*pair):
                    root = -pair[1] / pair[0]
                    guesses.append(inverse(root) if inverse else root)
        for guess in dict.fromkeys(guesses):
            is_flat = self._others.may_hold(put(slope, {symbol: guess}), "=")
            if is_flat and is_defined(self._others, guess) and {1, -1} <= self._domain.signs_seen(symbol - guess):
                yield guess
