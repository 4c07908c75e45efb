"""Expectation, probability and variance, on a small finite probability space."""

import re
from collections.abc import Callable

from flint import fmpq

from symeht.deadline import check_time
from symeht.expressions import uninterpreted as opaque
from symeht.expressions.tree import Expr, Head
from symeht.expressions.values import Value
from symeht.papers.steps.testing.computing import Computer, Frame, ImpossibleConditionError, Notation, UndrawnError
from symeht.papers.steps.testing.events import compared, is_true
from symeht.papers.steps.testing.letters import items_of
from symeht.papers.steps.testing.roles import OVER_EVENTS, SET_OPERATIONS
from symeht.papers.steps.testing.worlds import Key, MeaninglessError

_MARK_OF_A_COPY = re.compile(r"(\d+|_[ijkn])?'*$")
_MAX_OUTCOMES = 1500
_OF_EVENTS = (opaque.ELEMENT, opaque.UNION, opaque.INTERSECTION, opaque.COMPLEMENT, *OVER_EVENTS)
_Function = Callable[[Frame], Value]


class _Law:
    """That of one operator, such as E_t[… | Y], at the place where it stands."""

    def __init__(self, computer: Computer, operator: Expr, frame: Frame) -> None:
        self._computer, self._frame = computer, frame
        letter, argument = operator.args
        # E and Pr share a law, and E_t has another.
        self._name = repr(tuple(each for each in letter.args[1:] if each not in computer.world.roles.usual_laws))
        self.argument, given = argument.args if argument.head is opaque.GIVEN else (argument, opaque.UNSTATED)
        self._events = [each for each in items_of(given) if _is_event(each) or each in computer.world.roles.events]
        self._values = [(each, computer.number(each, frame)) for each in items_of(given) if each not in self._events]

    def _weights(self, source: Key) -> list[fmpq]:
        world = self._computer.world
        is_shared = world.interpretation.dependence == "identical"
        generator = world.generator("law", self._name, _original_of(source) if is_shared else source)
        is_fair = sum(world.interpretation.support) == 0
        weights = [1 if is_fair else generator.randint(1, 9) for _ in range(self._computer.ways_of(source))]
        return [fmpq(weight, sum(weights)) for weight in weights]

    def _is_given(self, frame: Frame) -> bool:
        computer = self._computer
        has_values = all(compared(computer.number(each, frame), value) == 0 for each, value in self._values)
        return has_values and all(is_true(computer, event, frame) for event in self._events)

    def mean(self, function: _Function) -> Value:
        """A source of chance is only split into its ways when the function asks for it."""
        total: Value = fmpq(0)
        mass: Value = fmpq(0)
        pending: list[tuple[dict[Key, int], Value]] = [({}, fmpq(1))]
        for _ in range(_MAX_OUTCOMES):
            if not pending:
                if mass == 0:
                    raise ImpossibleConditionError("the condition has probability 0")
                return total / mass
            check_time()
            outcome, weight = pending.pop()
            frame = self._frame._replace(outcome=outcome)
            try:
                if self._is_given(frame):
                    total, mass = total + weight * function(frame), mass + weight
            except UndrawnError as undrawn:
                ways = enumerate(undrawn.weights or self._weights(undrawn.source))
                pending += [({**outcome, undrawn.source: way}, weight * share) for way, share in ways]
        raise MeaninglessError("there are too many random variables")

    def remembered(self, operator: Expr, compute: Callable[[], Value]) -> Value:
        """It depends on the outcome outside only through the values that it is conditioned on."""
        frame, means = self._frame, self._computer.means
        bound = self._computer.bound_in(operator, frame)
        values = [*bound.values(), *(value for _, value in self._values)]
        if not all(isinstance(value, fmpq) for value in values):
            return compute()
        key = operator, *bound, *map(str, values), *frame.variants.items()
        if key not in means:
            means[key] = compute()
        return means[key]

    def covariance(self, first: Expr, second: Expr) -> Value:
        number = self._computer.number
        together = self.mean(lambda frame: number(first, frame) * number(second, frame))
        return together - self.mean(lambda frame: number(first, frame)) * self.mean(lambda frame: number(second, frame))


def _original_of(source: Key) -> Key:
    """X_1, X_i and X' are copies of X."""
    return tuple(_MARK_OF_A_COPY.sub("", str(name)) for name in source[:1])


def _is_event(expr: Expr) -> bool:
    return expr.head.is_condition or expr.head in _OF_EVENTS


def _indicator(computer: Computer, event: Expr, frame: Frame) -> fmpq:
    return fmpq(1 if is_true(computer, event, frame) else 0)


def _joined_events(computer: Computer, event: Expr, frame: Frame) -> fmpq:
    """As the formula of an event's name. Sets are not compared by a single outcome."""
    if frame.outcome is None:
        raise MeaninglessError("a set stands where a number is needed")
    return _indicator(computer, event, frame)


def _expectation(computer: Computer, operator: Expr, frame: Frame) -> Value:
    law = _Law(computer, operator, frame)
    return law.remembered(operator, lambda: law.mean(lambda inner: computer.number(law.argument, inner)))


def _probability(computer: Computer, operator: Expr, frame: Frame) -> Value:
    law = _Law(computer, operator, frame)
    return law.remembered(operator, lambda: law.mean(lambda inner: _indicator(computer, law.argument, inner)))


def _covariance(computer: Computer, operator: Expr, frame: Frame) -> Value:
    law = _Law(computer, operator, frame)
    variables = items_of(law.argument)
    if len(variables) != (1 if operator.head is opaque.VARIANCE else 2):
        raise MeaninglessError("a variance has one variable, and a covariance two")
    return law.remembered(operator, lambda: law.covariance(variables[0], variables[-1]))


OF_CHANCE: dict[Head, Notation] = {
    opaque.EXPECTATION: _expectation,
    opaque.PROBABILITY: _probability,
    opaque.VARIANCE: _covariance,
    opaque.COVARIANCE: _covariance,
    **dict.fromkeys((*SET_OPERATIONS, *OVER_EVENTS), _joined_events),
    opaque.INDICATOR: lambda computer, operator, frame: _indicator(computer, operator.args[1], frame),
}
