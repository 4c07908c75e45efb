"""Trying a relation in several worlds of one interpretation."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from flint import arb, arb_mat

from symeht.deadline import check_time
from symeht.expressions.conditions import SIGNS
from symeht.expressions.tree import Expr
from symeht.expressions.uninterpreted import PROBABILITY
from symeht.expressions.values import computing_with
from symeht.papers.steps.claim import Claim, Relation
from symeht.papers.steps.testing.computing import Computer, Frame, TooMuchWorkError, entries_of
from symeht.papers.steps.testing.events import compared, is_true
from symeht.papers.steps.testing.growth import ORDERS
from symeht.papers.steps.testing.interpretations import Interpretation
from symeht.papers.steps.testing.meanings import NOTATIONS
from symeht.papers.steps.testing.naming import Naming
from symeht.papers.steps.testing.orders import holds_in_the_limit
from symeht.papers.steps.testing.roles import Roles
from symeht.papers.steps.testing.worlds import Key, MeaninglessError, Object, World

_PRECISION, _EXACT_BITS = 192, 3000
_MAX_ATTEMPTS = 120
_FOR_REPAIRS = 30  # worlds
_ENOUGH_WORK, _FEWEST_ANSWERS = 20_000, 5  # a costly step is tried in fewer worlds
_MAX_SILENT = 6  # worlds without an answer, before the first that has one
NO_POINT = "no point was found that satisfies its conditions"
NO_VALUE = "it has no value that could be computed at the points tried"
_ROUGH_TIE = arb(1) / 2000  # relative; the error of an integral over a narrow peak may be estimated at so much
_ROUNDING = arb(1) / 200  # relative; what rounding in earlier steps may have left


class FailingWorld(NamedTuple):
    values: dict[Key, Object]
    is_complete: bool  # the values are all that was drawn
    sides: tuple[Object, Object] | None  # None for order terms


class TrialTally(NamedTuple):
    held: int
    tied: int  # those of them where the sides of an inequality are equal
    failures: list[FailingWorld]
    obstacle: str  # why some world gave no answer

    @property
    def holds(self) -> bool:
        return self.held >= 3 and not self.failures

    @property
    def always_fails(self) -> bool:
        return len(self.failures) >= 3 and self.held == self.tied


def _is_met(condition: Expr, computer: Computer) -> bool:
    with suppress(ArithmeticError, ValueError):
        return is_true(computer, condition, Frame())
    return False


class Trial:
    """Its worlds are kept, with what was computed in them, so that a changed copy of a step costs little."""

    def __init__(self, interpretation: Interpretation, roles: Roles, claim: Claim) -> None:
        self.interpretation, self._roles, self._claim = interpretation, roles, claim
        self._naming = Naming(interpretation.definitions, roles.families, roles.letters)
        self._conditions = sorted(interpretation.conditions, key=lambda each: each.size)  # the quickest to fail first
        self._computers: list[Computer | None] = []
        self.work = 0  # parts computed so far

    def _worlds(self, count: int) -> Iterator[Computer]:
        for seed in range(count):
            if seed == len(self._computers):
                self._computers.append(self._admissible(seed))
            computer = self._computers[seed]
            if computer is not None:
                yield computer
            elif seed and not any(self._computers):
                return

    def _admissible(self, seed: int) -> Computer | None:
        restricted = frozenset[str]()
        for attempt in range(_MAX_ATTEMPTS):
            check_time()
            world = World(self.interpretation, self._roles, seed, attempt, restricted)
            computer = Computer(world, self._naming, NOTATIONS)
            broken = next((each for each in self._conditions if not _is_met(each, computer)), None)
            if broken is None:
                return computer
            restricted |= self._naming.inputs_of(broken).letters
        return None

    def tally(self, relation: Relation, count: int, patience: int | None = None) -> TrialTally:
        """It stops after `patience` failures."""
        tied = 0
        held, failures, obstacle = 0, list[FailingWorld](), NO_POINT
        has_orders = relation.lhs.has(*ORDERS) or relation.rhs.has(*ORDERS)
        count, enough_work = min(count, 3) if has_orders else count, self.work + _ENOUGH_WORK
        with computing_with(_PRECISION, _EXACT_BITS):
            for place, computer in enumerate(self._worlds(3 * count)):  # in some a side is undefined
                answers = held + len(failures)
                if len(failures) == patience or answers == count or (place == _MAX_SILENT and not answers):
                    break
                if self.work > enough_work and (answers >= _FEWEST_ANSWERS or not answers):
                    break
                check_time()
                try:
                    failure = self._failure(relation, computer, has_orders)
                except TooMuchWorkError as error:
                    return TrialTally(held, tied, failures, str(error))
                except MeaninglessError as error:
                    obstacle = str(error)
                except (ArithmeticError, ValueError, RecursionError):
                    obstacle = NO_VALUE
                else:
                    if failure:
                        failures.append(failure)
                    else:
                        held += 1
                        if relation.sign != "=" and not has_orders and self._is_tie(relation, computer):
                            tied += 1
                finally:
                    self.work += computer.work
        return TrialTally(held, tied, failures, obstacle)

    @property
    def has_worlds(self) -> bool:
        with computing_with(_PRECISION, _EXACT_BITS):
            return next(self._worlds(2), None) is not None

    def has_answers(self, relation: Relation) -> bool:
        tally = self.tally(relation, 2, patience=1)
        return bool(tally.held or tally.failures)

    def _failure(self, relation: Relation, computer: Computer, has_orders: bool) -> FailingWorld | None:
        computer.work, world = 0, computer.world
        if has_orders:
            return None if holds_in_the_limit(relation, computer) else FailingWorld({}, False, None)
        if (rounding := self._claim.rounding) and relation == self._claim.relation:
            gap = computer.number(rounding.gap, Frame().binding(rounding.error, arb(0, 1)))
            if arb(gap).contains(0):
                return None
        sides = computer.value(relation.lhs, Frame()), computer.value(relation.rhs, Frame())
        return (
            None if self._holds(relation.sign, *sides) else FailingWorld(dict(world.drawn), not world.has_more, sides)
        )

    def _is_tie(self, relation: Relation, computer: Computer) -> bool:
        with suppress(ArithmeticError, ValueError):
            return compared(computer.number(relation.lhs, Frame()), computer.number(relation.rhs, Frame())) == 0
        return False

    def _holds(self, sign: str, left: Object, right: Object) -> bool:
        if isinstance(left, arb_mat) or isinstance(right, arb_mat):
            if sign != "=" or len(entries_of(left)) != len(entries_of(right)):
                raise MeaninglessError("vectors are compared with something that they cannot equal")
            return all(compared(*pair) == 0 for pair in zip(entries_of(left), entries_of(right), strict=True))
        if self._claim.rounding and abs(arb(left - right)) <= _ROUNDING * abs(arb(left)):
            return True
        # Whether an inequality is strict is left to proofs: a tie may only be due to the small values that are drawn.
        return compared(left, right, _ROUGH_TIE) in (*SIGNS[sign], 0)

    def mends(self, relation: Relation, copy: Relation) -> bool:
        """Whether the copy holds where the relation fails, and not only where both are trivial."""
        mended = 0
        with computing_with(_PRECISION, _EXACT_BITS):
            for computer in self._worlds(_FOR_REPAIRS):
                with suppress(ArithmeticError, ValueError):
                    if self._failure(copy, computer, has_orders=False):
                        return False
                    if self._failure(relation, computer, has_orders=False):
                        mended += 1
        return mended >= 3

    def is_trivial(self, relation: Relation) -> bool:
        """Whether the left side is 0 in all of the first worlds, or a probability that is 0 or 1 in each."""
        trivial = (0, 1) if relation.lhs.head is PROBABILITY else (0,)
        with computing_with(_PRECISION, _EXACT_BITS):
            for computer in self._worlds(_MAX_SILENT):
                computer.work = 0
                with suppress(ArithmeticError, ValueError):
                    if computer.value(relation.lhs, Frame()) not in trivial:
                        return False
        return True
