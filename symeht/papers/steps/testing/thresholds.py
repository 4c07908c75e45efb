"""Two probabilities that differ only in a threshold, as when Pr[X > a] is brought into the form of a tail bound.

A variable with a few values seldom falls between two thresholds, so these are compared themselves.
"""

from typing import NamedTuple

from symeht.expressions.conditions import REVERSED
from symeht.expressions.functions import CEIL, FLOOR
from symeht.expressions.tree import Expr, substituted
from symeht.expressions.uninterpreted import GIVEN, PROBABILITY
from symeht.papers.steps.claim import Relation


class Thresholds(NamedTuple):
    whole: Relation
    relation: Relation  # between the thresholds; it implies the whole

    def put_back(self, changed: Relation) -> Relation:
        """The whole, with the thresholds of a repair."""
        (lhs, sign, rhs), old = self.whole, self.relation
        return Relation(_with(lhs, old.lhs, changed.lhs), sign, _with(rhs, old.rhs, changed.rhs))


def thresholds_in(step: Relation) -> Thresholds | None:
    lhs, sign, rhs = step
    if lhs.head is not PROBABILITY or rhs.head is not PROBABILITY or lhs.args[0] is not rhs.args[0]:
        return None
    left, right = _event_of(lhs), _event_of(rhs)
    if left.head is not right.head or left.head.name not in ("<", "<=", ">", ">=") or sign not in ("=", "<=", ">="):
        return None
    if left.args[0] is not right.args[0] or left is right or substituted(lhs, {left: right}) is not rhs:
        return None
    if any(event.args[1].has(FLOOR, CEIL) or not event.args[1].args for event in (left, right)):
        return None  # the variable may be whole
    is_upper_tail = left.head.name.startswith(">")
    return Thresholds(step, Relation(left.args[1], REVERSED[sign] if is_upper_tail else sign, right.args[1]))


def _event_of(probability: Expr) -> Expr:
    argument = probability.args[1]
    return argument.args[0] if argument.head is GIVEN else argument


def _with(probability: Expr, old: Expr, new: Expr) -> Expr:
    event = _event_of(probability)
    return probability if old is new else substituted(probability, {event: event.with_args([event.args[0], new])})
