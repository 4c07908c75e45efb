"""The search for a derivation: deeper and deeper, and never into a goal that a sample point refutes."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count

from symeht.deadline import check_time
from symeht.expressions.arithmetic import ADD, MUL, POW
from symeht.expressions.ranges import is_range
from symeht.expressions.tree import MINUS_ONE, Expr
from symeht.papers.proof_kernel.context import PATIENT_SECONDS
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.terms import StuckError, parts
from symeht.papers.proof_search import algebra, cases
from symeht.papers.proof_search.calculus import derivative_moves
from symeht.papers.proof_search.closed_forms import with_sums_closed
from symeht.papers.proof_search.estimates import library_moves
from symeht.papers.proof_search.goals import (
    ARITHMETIC,
    EVALUATION,
    NORMAL_FORM,
    Derivation,
    Goal,
    Kind,
    Move,
    evident_move,
)
from symeht.papers.proof_search.induction import induction_moves
from symeht.papers.proof_search.intervals import exhaustion
from symeht.papers.proof_search.large_powers import general_exponent_moves, is_too_large_to_expand
from symeht.papers.proof_search.library import Library, whole_library
from symeht.papers.proof_search.series import expansion_moves, remainder_moves, truncation_moves
from symeht.papers.proof_search.shapes import is_algebra, parts_with
from symeht.papers.proof_search.termwise import merging_moves, termwise_moves

MAX_DEPTH = 8
_MAX_NESTING = 40
_COST_OF_EXPANDING = 2
_Source = Callable[[Goal], Iterator[Move]]


class Search:
    """With `estimates_only`, calculus and induction are left out, so that a long chain of estimates is found sooner."""

    def __init__(self, estimates_only: bool = False, library: Library | None = None) -> None:
        self._library = library or whole_library()
        self._later_moves = _termwise if estimates_only else self._other_moves
        self._found: dict[Goal, Derivation] = {}
        self._failed: dict[Goal, int] = {}
        self._moves: dict[tuple[Goal, _Source], tuple[list[Move], Iterator[Move]]] = {}
        self._open: set[Goal] = set()

    def derive(self, goal: Goal, depths: Iterable[int] = range(MAX_DEPTH + 1)) -> Derivation | None:
        return next((found for depth in depths if (found := self._solve(goal, depth))), None)

    def _solve(self, goal: Goal, depth: int) -> Derivation | None:
        check_time()
        if goal in self._found:
            return self._found[goal]
        if self._failed.get(goal, -1) >= depth or goal in self._open or len(self._open) > _MAX_NESTING:
            return None
        if depth and (found := self._solve(goal, 0)):
            return found
        self._open.add(goal)
        try:
            for source in (self._first_moves, _free_moves, self._later_moves) if depth else (_free_moves,):
                for move in self._moves_for(goal, source):
                    if move.cost <= depth and (found := self._follow(goal, move, depth - move.cost)):
                        self._found[goal] = found
                        return found
        finally:
            self._open.remove(goal)
        self._failed[goal] = depth
        return None

    def _follow(self, goal: Goal, move: Move, depth: int) -> Derivation | None:
        found = []
        for each in move.goals:
            part = self._solve(each, depth)
            if part is None:
                return None
            found.append(part)
        return Derivation(goal, move, tuple(found))

    def _moves_for(self, goal: Goal, source: _Source) -> Iterator[Move]:
        """Each move is worked out once, and only when the search gets to it."""
        known, fresh = self._moves.setdefault((goal, source), ([], _plausible(source(goal))))
        for place in count():
            if place == len(known):
                move = next(fresh, None)
                if move is None:
                    return
                known.append(move)
            yield known[place]

    def _estimates(self, goal: Goal) -> Iterator[Move]:
        return library_moves(goal, self._library)

    def _merged_estimates(self, goal: Goal) -> Iterator[Move]:
        for merged in algebra.with_logarithms_merged(goal):
            yield from self._estimates(merged)

    def _first_moves(self, goal: Goal) -> Iterator[Move]:
        """The library goes first, on the goal as it was written: that gives the proof an author would."""
        if goal.sign in (">", ">=") and not goal.is_reduced and _forced(goal) is None:
            yield from _each(goal, expansion_moves, truncation_moves, remainder_moves, self._estimates)
            yield from _each(goal, cases.emptiness_cases)

    def _other_moves(self, goal: Goal) -> Iterator[Move]:
        if _forced(goal) is not None or goal.sign == "!=":
            return
        if _waits_to_expand(goal):
            yield from (move._replace(cost=_COST_OF_EXPANDING) for move in _each(goal, _direct, _rewritings))
            return
        if is_algebra(goal.gap) and not goal.is_reduced:
            yield from general_exponent_moves(goal)
            return
        roundings = cases.maximum_cases, cases.remainder_cases
        if goal.sign == "=":
            yield from _each(goal, cases.emptiness_cases, termwise_moves, *roundings, induction_moves)
            yield from _each(goal, cases.sign_cases, cases.boundary_cases)
            yield algebra.by_both_inequalities(goal)
        elif is_algebra(goal.gap):
            yield from _each(goal, _patiently, cases.boundary_cases)
        elif goal.is_reduced:
            yield from _each(goal, self._merged_estimates, derivative_moves, self._estimates, termwise_moves)
            yield from _each(goal, induction_moves, *roundings, cases.cut_cases)
        else:
            yield from _each(goal, termwise_moves, *roundings, cases.sign_cases)
            yield from _each(goal, induction_moves, derivative_moves, cases.boundary_cases, general_exponent_moves)


def _plausible(moves: Iterator[Move]) -> Iterator[Move]:
    with suppress(StuckError):
        for move in moves:
            if all(goal.domain.may_hold(goal.gap, goal.sign) for goal in reversed(move.goals)):
                yield move


def _each(goal: Goal, *sources: _Source) -> Iterator[Move]:
    for source in sources:
        with suppress(StuckError, RecursionError):
            yield from source(goal)


def _forced(goal: Goal) -> list[Move] | None:
    """The only moves there are, if the goal is settled, undefined, or has cases that must be taken apart first."""
    domain, gap = goal.domain, goal.gap
    if domain.is_empty:
        return [evident_move()]
    if not is_defined(domain, gap):
        return []
    if goal.sign == "defined":
        return [evident_move()]
    if not gap.symbols and domain.holds(gap, goal.sign):
        return [evident_move() if gap.is_rational else evident_move(EVALUATION)]
    move = domain.remembered(("forced", goal), lambda: cases.forced_move(goal))
    return None if move is None else [move]


def _free_moves(goal: Goal) -> Iterator[Move]:
    forced = _forced(goal)
    if forced is not None:
        yield from forced
        return
    if _waits_to_expand(goal):
        yield from general_exponent_moves(goal)
        return
    yield from _each(goal, _direct, _rewritings)
    if goal.is_reduced:
        yield from _each(goal, algebra.logarithm_moves)
    if goal.sign == "!=":
        yield from algebra.by_either_sign(goal)


def _waits_to_expand(goal: Goal) -> bool:
    return not goal.is_reduced and is_too_large_to_expand(goal)


def _termwise(goal: Goal) -> Iterator[Move]:
    if goal.sign in (">", ">=") and _forced(goal) is None:
        yield from _each(goal, termwise_moves)


def _direct(goal: Goal) -> Iterator[Move]:
    domain, gap, sign, is_reduced = goal
    if not is_reduced and sign in ("=", ">=") and domain.may_hold(gap, "=") and is_zero(domain, gap):
        yield Move(
            Kind.DIRECT, (NORMAL_FORM,), [], lambda _: Derivation(goal._replace(sign="="), evident_move(), ()).tree(), 0
        )
    elif (is_reduced or _is_simple(gap)) and domain.holds(gap, sign):
        yield evident_move(ARITHMETIC)
    elif is_reduced and (move := exhaustion(goal)):
        yield move


def _is_simple(gap: Expr) -> bool:
    """Few enough atoms for z3 to be asked before the normal form takes them apart."""
    atoms = [part for part in parts(gap) if not (part.head in (ADD, MUL) or is_algebra(part))]
    return len(atoms) <= 2 and not any(power.args[1] is MINUS_ONE for power in parts_with(gap, POW))


def _rewritings(goal: Goal) -> Iterator[Move]:
    if goal.is_reduced:
        return
    if any(map(is_range, parts(goal.gap))) and (closed := with_sums_closed(goal.domain, goal.gap)).equations:
        yield algebra.rewriting(goal, closed.equations, closed.value)
    yield from algebra.with_plain_signs(goal)
    if goal.sign == "=":
        yield from merging_moves(goal)
    yield algebra.reduction(goal)


def _patiently(goal: Goal) -> Iterator[Move]:
    if goal.domain.holds(goal.gap, goal.sign, PATIENT_SECONDS):
        yield evident_move(ARITHMETIC)._replace(cost=0)
