"""Values for p(x, y), p(x | y) and the like, such that they agree with each other and add up to 1.

Each density is a mixture of products, with one factor for each variable. So a marginal just leaves out factors.
"""

from collections.abc import Iterator, Sequence

from flint import arb, fmpq

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.text import to_text
from symeht.expressions.tree import CALL, Expr, number, subtrees
from symeht.expressions.uninterpreted import arguments_of
from symeht.expressions.values import Value
from symeht.papers.steps.testing.computing import Computer, Frame, entries_of
from symeht.papers.steps.testing.events import integers_between
from symeht.papers.steps.testing.letters import items_of, name_of

_COMPONENTS = 3
_UP_TO = opaque.INDEX_MARKS[":"]
_Variables = dict[str, Value]  # the names say which marginal it is, and their order does not matter


def density(computer: Computer, use: Expr, frame: Frame) -> Value:
    own, given = (_variables(computer, items, frame) for items in arguments_of(use))
    label, indices = computer.label_and_indices(use.with_args([]) if use.head is CALL else use.args[0], frame)
    parameters = [entry for index in indices for entry in entries_of(index)]

    def joint(variables: _Variables) -> Value:
        return sum(_components(computer, label, parameters, variables), arb(0)) / _COMPONENTS

    return joint(own | given) / joint(given)


def _components(computer: Computer, label: str, parameters: list[Value], variables: _Variables) -> Iterator[Value]:
    world = computer.world
    for component in range(_COMPONENTS):
        product = arb(1)
        for name, value in variables.items():
            computer.work += 1
            places = (value, *map(fmpq, world.universe()))
            own, *others = (world.function(f"{label} {component} {name}", [at, *parameters]) ** 3 for at in places)
            product *= own / sum(others, arb(0))
        yield product


def _variables(computer: Computer, items: Sequence[Expr], frame: Frame) -> _Variables:
    return dict(_variable(computer, member, frame) for item in items for member in _members(computer, item, frame))


def _members(computer: Computer, item: Expr, frame: Frame) -> list[Expr]:
    """x_{1:3} stands for x_1, x_2, x_3."""
    indices = items_of(item.args[1]) if item.head is opaque.FAMILY else []
    if len(indices) != 3 or indices[1] is not _UP_TO:
        return [item]
    places = integers_between(computer, indices[0], indices[2], frame)
    return [item.with_args([item.args[0], number(int(place.p))]) for place in places]


def _variable(computer: Computer, item: Expr, frame: Frame) -> tuple[str, Value]:
    if item.head.name == "=" and name_of(item.args[0]):  # as in p(Y = 1 | x)
        return _variable(computer, item.args[0], frame)[0], computer.number(item.args[1], frame)
    if not name_of(item) or any(part.head.is_condition for part in subtrees(item)):
        return to_text(item), computer.unknown(item, frame)
    label, indices = computer.label_and_indices(item, frame)
    return " ".join([label, *map(str, indices)]), entries_of(computer.value(item, frame))[0]
