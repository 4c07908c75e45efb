"""Conditions, events and finite sets in a world."""

from collections.abc import Sequence

from flint import arb, fmpq

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import negated
from symeht.expressions.conditions import AND, FALSE, IN_INTEGERS, IN_REALS, OR, SIGNS, TRUE, is_relation
from symeht.expressions.functions import INFINITY
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, number, ordered
from symeht.expressions.values import UndecidedError, Value, rounded_down, sign, whole, whole_or_none
from symeht.papers.steps.testing.computing import COMMON_SOURCE, LAST_MEMBER, Computer, Frame, entries_of
from symeht.papers.steps.testing.letters import is_capital, items_of, name_of
from symeht.papers.steps.testing.roles import OF_TWO_SETS, OVER_EVENTS, Roles, as_event
from symeht.papers.steps.testing.worlds import MeaninglessError

_MAX_MEMBERS = 400
_ALL_VALUES = range(-2, 7)  # of a random variable, and of a sum or difference of two
_AROUND_ZERO = range(-3, 4)  # for a range that may reach to -∞
_NUMBER_SETS = tuple(f"mathbb_{letter}" for letter in "NZQRC")
_RARITY = 6  # a rare event happens in one of so many outcomes
_TIE = arb(10) ** -7  # relative; numerical integrals and series are no better


def compared(left: Value, right: Value, tolerance: arb = _TIE) -> int:
    """The sign of left − right, where a narrow ball around 0 counts as 0."""
    try:
        return sign(left - right)
    except UndecidedError:
        if abs(arb(left - right)).upper() <= tolerance * (abs(arb(left)) + abs(arb(right))).upper() + _TIE**3:
            return 0
        raise


def is_true(computer: Computer, condition: Expr, frame: Frame) -> bool:
    head, args = condition.head, condition.args
    if condition is TRUE or condition is FALSE or head is IN_REALS:
        return condition is not FALSE
    if is_relation(condition) and (args[1] is INFINITY or args[0] is negated(INFINITY)):  # every value is finite
        return -1 in SIGNS[head.name]
    if computer.world.interpretation.events_are_arbitrary and frame.outcome is not None and is_relation(condition):
        return _arbitrary_event(computer, condition, frame)
    if is_relation(condition):
        order = compared(computer.number(args[0], frame), computer.number(args[1], frame))
        if not order and computer.world.interpretation.ties_are_broken and is_race(condition, computer.world.roles):
            order = -1 if to_text(args[0]) < to_text(args[1]) else 1
        return order in SIGNS[head.name]
    if head is IN_INTEGERS:
        return whole_or_none(computer.number(args[0], frame)) is not None
    if head in (AND, opaque.LIST, opaque.INTERSECTION):
        return all(is_true(computer, arg, frame) for arg in args)
    if head in (OR, opaque.UNION):
        return any(is_true(computer, arg, frame) for arg in args)
    if head in OVER_EVENTS:
        frames = (frame.binding(args[1], member) for member in members(computer, args[2], frame))
        return (any if head is opaque.UNION_OVER else all)(is_true(computer, args[0], each) for each in frames)
    if head is opaque.COMPLEMENT:
        return not is_true(computer, args[0], frame)
    if head is opaque.SET_DIFFERENCE:
        return is_true(computer, args[0], frame) and not is_true(computer, args[1], frame)
    if head is opaque.ELEMENT:
        return _contains(computer, args[1], computer.number(args[0], frame), frame)
    if not name_of(condition):
        raise MeaninglessError("this is no event")
    if (formula := computer.formula_of(condition)) is not None:
        if as_event(formula) is not None:
            return computer.number(condition, frame) != 0
        if condition.is_symbol and formula.is_symbol and is_capital(formula.name):
            return is_true(computer, formula, frame)
    return _named_event(computer, condition, frame)


def is_race(event: Expr, roles: Roles) -> bool:
    """As τ_a < τ_b is, between two variables of one family."""
    letters = {name_of(side) for side in event.args} if event.head.name in ("<", ">") else set()
    return len(letters) == 1 and letters <= roles.inside_chance


def _arbitrary_event(computer: Computer, relation: Expr, frame: Frame) -> bool:
    """It mostly happens, whatever it says. So X = 6, Y = 7 can be conditioned on, though no such values are drawn."""
    indices = [str(frame.bound[each]) for each in ordered(relation.symbols) if each in frame.bound]
    computer.world.has_more = True
    way = computer.way_of(COMMON_SOURCE, frame)
    return not way or computer.world.choice(range(3), ("event", to_text(relation), *indices), way) != 0


def _named_event(computer: Computer, event: Expr, frame: Frame) -> bool:
    """It happens where a random variable of its name misses the smallest of every three values.

    Every other world has rare events instead, so that a union of many is not always certain.
    """
    name, indices = computer.label_and_indices(event, frame)
    is_complement = name.startswith(("bar_", "overline_"))
    key = (name.partition("_")[2] if is_complement else name, *map(str, indices))
    world = computer.world
    if name_of(event) in world.roles.summable and any(isinstance(at, fmpq) and at > LAST_MEMBER for at in indices):
        happens = False
    elif world.interpretation.sums_are_exhaustive and (total := world.roles.partitions.get(name_of(event))):
        cases = _places_of(computer, total, frame)
        happens = bool(cases) and indices == [cases[computer.way_of(COMMON_SOURCE, frame) % len(cases)]]
    elif world.interpretation.events_are_disjoint:
        happens = world.place_of_event(key) == computer.way_of(COMMON_SOURCE, frame)
    elif world.seed % 2 and world.interpretation.dependence == "any":
        world.has_more = True
        happens = world.choice(range(_RARITY), ("event", *key), computer.way_of(COMMON_SOURCE, frame)) == 0
    else:
        happens = (computer.random_value(key, frame) - world.interpretation.support[0]) % 3 != 0
    return happens != is_complement


def _places_of(computer: Computer, total: Expr, frame: Frame) -> Sequence[Value]:
    if total.head is opaque.SUM_OVER:
        return members(computer, total.args[2], frame)
    return integers_between(computer, total.args[2], total.args[3], frame)


def _contains(computer: Computer, collection: Expr, value: Value, frame: Frame) -> bool:
    if collection.head is opaque.INTERVAL:
        low, high = (computer.number(end, frame) for end in collection.args)
        return compared(low, value) <= 0 <= compared(high, value)
    return any(compared(member, value) == 0 for member in members(computer, collection, frame))


def integers_between(computer: Computer, lower: Expr, upper: Expr, frame: Frame) -> list[fmpq]:
    first, last = -_last_up_to(-computer.number(lower, frame)), _last_up_to(computer.number(upper, frame))
    if last - first > _MAX_MEMBERS:
        raise MeaninglessError("a range is too long to add up")
    return [fmpq(place) for place in range(first, last + 1)]


def _last_up_to(limit: Value) -> int:
    """log₂ 8 is computed as a narrow ball around 3."""
    return whole(rounded_down(limit if isinstance(limit, fmpq) else limit + _TIE**3))


def members(computer: Computer, collection: Expr, frame: Frame) -> list[Value]:
    """A set that only has a name is a random part of the world's universe."""
    head, args, universe = collection.head, collection.args, [fmpq(each) for each in computer.world.universe()]
    if computer.world.interpretation.sums_are_exhaustive and (collection is opaque.UNSTATED or name_of(collection)):
        indices = computer.label_and_indices(collection, frame)[1] if name_of(collection) else []
        return [entry for index in indices for entry in entries_of(index)] or [*map(fmpq, _ALL_VALUES)]
    if collection is opaque.UNSTATED:
        return [*universe]
    if head is opaque.COMPLEMENT:
        inside = members(computer, args[0], frame)
        return [each for each in universe if each not in inside]
    if head is opaque.SUCH_THAT:
        first = items_of(args[0])[0]
        is_part = first.head is opaque.ELEMENT and first.args[0] is args[1]
        candidates = members(computer, first.args[1], frame) if is_part else universe
        if not is_part and args[0].has(INFINITY.head) and not computer.world.roles.families:
            candidates = [*map(fmpq, _AROUND_ZERO)]
        return [each for each in candidates if is_true(computer, args[0], frame.binding(args[1], each))]
    if head is opaque.INTEGER_RANGE and args[1] is INFINITY:
        return [*integers_between(computer, args[0], number(LAST_MEMBER), frame)]
    if head in (opaque.INTEGER_RANGE, opaque.INTERVAL):
        return [*integers_between(computer, args[0], args[1], frame)]
    if head is opaque.LISTED_SET:
        return [computer.number(item, frame) for item in items_of(args[0])]
    if head in OF_TWO_SETS:
        left, right = (members(computer, arg, frame) for arg in args)
        if head is opaque.UNION:
            return left + [each for each in right if each not in left]
        return [each for each in left if (each in right) == (head is opaque.INTERSECTION)]
    if head in OVER_EVENTS:
        sets = [members(computer, args[0], frame.binding(args[1], at)) for at in members(computer, args[2], frame)]
        return [each for each in universe if (any if head is opaque.UNION_OVER else all)(each in one for one in sets)]
    if collection.name.startswith(_NUMBER_SETS):
        raise MeaninglessError("a set of numbers is too large to go through")
    if name_of(collection) and name_of(collection) == computer.world.interpretation.full_set:
        return [*universe]
    label, indices = computer.label_and_indices(collection, frame) if name_of(collection) else (repr(collection), [])
    key = label, *map(str, indices)
    return [*sorted(computer.world.generator("set", key).sample(universe, len(universe) - 1))]
