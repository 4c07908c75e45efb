"""Deciding one relation under assumptions: looking for a counterexample and for a proof, in turns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from importlib import import_module

from symeht.deadline import at_most
from symeht.errors import InputError, LimitError
from symeht.expressions.conditions import AND, FALSE, operands, opposite, relation
from symeht.expressions.evaluation import holds_at
from symeht.expressions.ranges import PRODUCT, SUM
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, Operand, number, ordered, substituted, symbols_in
from symeht.expressions.values import UndecidedError, UndefinedError
from symeht.papers.proof_kernel.definedness import knowing_defined
from symeht.papers.proof_kernel.terms import StuckError, canonical
from symeht.papers.proof_search.closed_forms import with_sums_closed
from symeht.papers.proof_search.domain import domain_for as domain_for
from symeht.papers.proof_search.goals import ROUTINE as ROUTINE
from symeht.papers.proof_search.library import whole_library
from symeht.papers.proof_search.neatening import neat
from symeht.papers.proof_search.proving import NOT_FOUND, Replayed, prove
from symeht.papers.proof_search.refutation import Refuter
from symeht.papers.proof_search.sampling import Sample
from symeht.papers.proof_search.search import Search
from symeht.papers.proof_search.shapes import series_in
from symeht.papers.proof_search.time_limit import last_result
from symeht.papers.proof_search.verdicts import Decision as Decision
from symeht.papers.proof_search.verdicts import Question, sides_at
from symeht.papers.proof_search.verdicts import Verdict as Verdict
from symeht.papers.proof_search.verdicts import point_text as point_text

SECONDS = 10.0
MAX_SECONDS = 3600
_MAX_PROPOSALS = 3


def require_timeout(seconds: object) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds > 0:
        raise InputError("the timeout must be a positive number of seconds")
    if seconds > MAX_SECONDS:
        raise LimitError(f"the timeout is past the limit of {MAX_SECONDS:,} seconds")
    return seconds


def decide(
    lhs: Operand, sign: str, rhs: Operand, assumptions: Sequence[Expr] = (), seconds: float = SECONDS
) -> Decision:
    """Whether `lhs sign rhs` wherever the assumptions hold. Symbols are real unless an assumption makes them whole.

    >>> from symeht.expressions.arithmetic import EXP
    >>> from symeht.expressions.tree import symbol
    >>> x = symbol("x")
    >>> decide(1 + x, "<=", EXP(x)).rules
    ('1 + x <= e^x',)
    >>> decide(x**2, ">=", x, [x >= 0]).counterexample
    {'x': Fraction(1, 2)}
    """
    conditions = tuple(part for assumption in assumptions for part in operands(AND, assumption))
    return last_decision(decisions, Question(relation(lhs, sign, rhs), conditions, seconds))


def last_decision(search: Callable[[Question], Iterator[Decision]], question: Question) -> Decision:
    """The last one that the search yields in time."""
    _load_once(question.claim)
    try:
        return last_result(partial(search, question), _out_of_time(question.seconds), question.seconds)
    except (StuckError, RecursionError, MemoryError, ArithmeticError, ValueError, TypeError) as error:
        # FLINT and SymPy give up on extreme input in many ways, and none of them is a verdict.
        return Decision(Verdict.UNKNOWN, f"the search was given up ({type(error).__name__})")


def _load_once(claim: Expr) -> None:
    """Rather than in every child process."""
    whole_library()
    if claim.has(SUM):
        import_module("symeht.expressions.sympy_edge")


def related(free: Iterable[Expr], conditions: Sequence[Expr]) -> list[Expr]:
    """The conditions that can bear on these symbols."""
    symbols, size = set(free), -1
    while size < len(symbols):
        size = len(symbols)
        symbols |= symbols_in(*(part for part in conditions if not symbols.isdisjoint(part.symbols)))
    return [condition for condition in conditions if not symbols.isdisjoint(condition.symbols)]


def _out_of_time(seconds: float) -> Decision:
    return Decision(Verdict.UNKNOWN, f"stopped at the time limit of {seconds:g} s")


def decisions(question: Question) -> Iterator[Decision]:
    """Better and better answers; the last one in time counts."""
    bearing = related(question.claim.symbols, question.conditions)
    for group in ([condition for condition in question.conditions if condition not in bearing], bearing):
        domain = domain_for((), group)
        witness = Refuter(relation(0, "=", 0), group, domain)
        if not any(witness.admits(point) for point in witness.quick_points() if point is not None):
            subject = "nothing" if domain.is_empty or FALSE in group else "no point was found that"
            yield Decision(Verdict.UNKNOWN, f"{subject} satisfies the assumptions")
            return
    yield from _Attempts(question._replace(conditions=tuple(bearing))).decisions()


class _Attempts:
    """Each has a share of the time, and yields what it finds."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._claim, self._conditions, self._seconds = question
        self._domain = domain_for(self._claim.symbols, self._conditions)
        self._refuter = Refuter(self._claim, self._conditions, self._domain)
        self._obstacle = NOT_FOUND

    def decisions(self) -> Iterator[Decision]:
        refuter = self._refuter
        early = [self._proofs(Search(), 0.1), self._by_closed_forms()]
        for attempt in (
            self._refutations(refuter, refuter.quick_points(), 0.1),
            *(early[::-1] if series_in(self._claim) else early),  # no sample point says anything of a series
            self._proofs(Search(estimates_only=True), 0.15),
            self._refutations(refuter, refuter.thorough_points(), 0.1),
            self._proofs(Search(), 0.4),
            self._refutations(refuter, refuter.thorough_points(), 0.1),
        ):
            found = Verdict.UNKNOWN
            for decision in attempt:
                found = decision.verdict
                yield decision
            if found != Verdict.UNKNOWN:
                return
        yield Decision(Verdict.UNKNOWN, self._why_not(), points=refuter.tried)

    def _why_not(self) -> str:
        if self._refuter.undefined is None:
            return self._obstacle
        point, cause = self._refuter.undefined
        return (
            f"a side is undefined at {point_text(_named(point))}: {cause}" if point else f"a side is undefined: {cause}"
        )

    def _refutations(self, refuter: Refuter, points: Iterator[Sample | None], share: float) -> Iterator[Decision]:
        for point in self._counterexamples(refuter, points, share):
            yield _refuted(refuter.claim, point)
        if refuter.counterexample is None:
            yield replace(_out_of_time(self._seconds), points=self._refuter.tried)

    def _counterexamples(self, refuter: Refuter, points: Iterator[Sample | None], share: float) -> Iterator[Sample]:
        """The first one, and then a simpler one."""
        refuter.counterexample = None
        with at_most(share * self._seconds):
            refuter.counterexample = refuter.first_failure(points)
        if refuter.counterexample is not None:
            yield refuter.counterexample
            smaller = refuter.counterexample
            with at_most(0.2 * self._seconds):
                smaller = refuter.shrunk(smaller)
            if smaller != refuter.counterexample:  # not inside the block, whose deadline would stay on for the caller
                yield smaller

    def _proofs(self, search: Search, share: float) -> Iterator[Decision]:
        if self._refuter.undefined:
            return
        with at_most(share * self._seconds), suppress(RecursionError):
            try:
                yield _proved(prove(self._claim, self._conditions, search), self._question)
            except StuckError as obstacle:
                self._obstacle = str(obstacle)

    def _by_closed_forms(self) -> Iterator[Decision]:
        """A long sum, or a series, can only be evaluated through its closed form. That proposes a point."""
        if not self._claim.has(SUM, PRODUCT) or self._refuter.undefined:
            return
        with at_most(0.2 * self._seconds), suppress(StuckError):
            sides = [canonical(side) for side in self._claim.args]
            domain = knowing_defined(self._domain, *sides)
            closed = self._claim.with_args(with_sums_closed(domain, side).value for side in sides)
            refuter = Refuter(closed, self._conditions, self._domain)
            points, is_refuted = refuter.quick_points(), False
            for _ in range(_MAX_PROPOSALS):
                for point in filter(self._fails_as_written, self._counterexamples(refuter, points, 0.1)):
                    is_refuted = True
                    yield _refuted(closed, point)
                if is_refuted or refuter.counterexample is None:
                    return

    def _fails_as_written(self, point: Sample) -> bool:
        """By adding the terms up, or else by a proof of the opposite, in which each series has to converge."""
        with suppress(UndefinedError, StuckError):
            with suppress(UndecidedError):
                return not holds_at(self._claim, point, 1024, 20_000)
            prove(
                opposite(substituted(self._claim, {name: number(value) for name, value in point.items()})), [], Search()
            )
            return True
        return False


def _proved(proof: Replayed, question: Question) -> Decision:
    moves = [move for derivation in proof.derivations for move in derivation.moves()]
    rules = [rule for move in moves for rule in move.rules]
    rules = [rule for rule in rules if rule not in ROUTINE] or rules or [ROUTINE[0]]
    estimates = [neat(move.estimate, question.claim.symbols) for move in moves if move.estimate is not None]
    facts = map(to_text, [*question.conditions, *estimates])
    return Decision(
        Verdict.PROVED, rules=tuple(dict.fromkeys(rules)), facts=tuple(dict.fromkeys(facts)), _proved=question
    )


def _named(point: Sample) -> dict[str, Fraction]:
    return {symbol.name: Fraction(int(point[symbol].p), int(point[symbol].q)) for symbol in ordered(point)}


def _refuted(claim: Expr, point: Sample) -> Decision:
    values = None
    with suppress(ArithmeticError):
        values = sides_at(claim, point)
    return Decision(Verdict.REFUTED, counterexample=_named(point), values=values)
