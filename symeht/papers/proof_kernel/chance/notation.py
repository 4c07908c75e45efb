"""What the way in which a claim is written says about its expectations and probabilities."""

import re
from collections.abc import Collection, Iterator, Sequence

from symeht.expressions.arithmetic import MUL, factors_of
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import SUM
from symeht.expressions.text import to_text
from symeht.expressions.tree import CALL, ONE, Expr, call, node, numbered_index, simplified, substituted, subtrees
from symeht.expressions.uninterpreted import (
    COMPLEMENT,
    EXPECTATION,
    GIVEN,
    INDICATOR,
    INTERSECTION,
    LIMIT,
    LIST,
    OF_RANDOM_VARIABLES,
    ORDERS,
    PROBABILITY,
    UNION,
    is_opaque,
)
from symeht.papers.proof_kernel.terms import require

_PLAIN_LETTER = re.compile(r"(?:[a-z]+_)?(?:E|Ex|P|Pr|Prob|V|Var|var|Cov|cov)")  # in any font, with no subscript
_LOOKS_RANDOM = re.compile(r"[A-Z]|\btau\b|_\(?t\b")  # a capital, a stopping time, or a process at time t
_COUNTER = numbered_index(99)  # so that sums that differ in the name of their index are one thing


def is_quantity(part: Expr) -> bool:
    return part.head in OF_RANDOM_VARIABLES


def quantities_in(written: Expr) -> list[Expr]:
    return list(filter(is_quantity, subtrees(written)))


def require_one_measure(claim: Expr, assumptions: Sequence[Expr]) -> None:
    """E and E_t may be two, and so may E and 𝔼 in one claim."""
    own = {(part.head, part.args[0]) for part in quantities_in(claim)}
    operators = own | {(part.head, part.args[0]) for each in assumptions for part in quantities_in(each)}
    are_plain = all(each.head is CALL and not each.args and _PLAIN_LETTER.fullmatch(each.name) for _, each in operators)
    is_one_of_each = len(own) == len({head for head, _ in own})
    require(len(operators) == 1 or (are_plain and is_one_of_each), "its operators may belong to different laws")


def common_condition(claim: Expr) -> Expr | None:
    """What everything in it is conditioned on. Given that, it is a claim about one law."""
    insides = [part.args[1] for part in quantities_in(claim)]
    conditions = {inside.args[1] if inside.head is GIVEN else None for inside in insides}
    return conditions.pop() if len(conditions) == 1 else None


def outside_quantities(written: Expr) -> Iterator[Expr]:
    """The symbols and opaque things that stand where a number is due, and so are not random."""
    if written.is_symbol or (is_opaque(written) and written.head not in (LIMIT, *ORDERS.values())):
        yield from [] if is_quantity(written) else [written]
    else:
        bound = written.args[1] if written.head.binds else None
        yield from (part for arg in written.args for part in outside_quantities(arg) if part is not bound)


def variables_taken_out(claim: Expr) -> Iterator[Expr]:
    """What looks random, and stands both outside and in an expectation that is not given it, as Y in E[XY] = Y E[X]."""
    outside = set(outside_quantities(claim))
    for inside in (part.args[1] for part in quantities_in(claim) if part.head is not PROBABILITY):
        value, given = (inside.args[0], listed(inside.args[1])) if inside.head is GIVEN else (inside, [])
        for part in subtrees(substituted(value, dict.fromkeys(given, ONE)), is_leaf=is_quantity):
            if part in outside and _LOOKS_RANDOM.search(to_text(part)):
                yield part


def named_events(claim: Expr) -> set[Expr]:
    """What stands as an event in a probability, and so is an event as a condition too."""
    insides = [part.args[1] for part in quantities_in(claim) if part.head is PROBABILITY]
    unconditioned = [inside for inside in insides if inside.head is not GIVEN]
    return {event for inside in unconditioned for event in _operands(inside)}


def _operands(event: Expr) -> list[Expr]:
    if event.head in (LIST, UNION, INTERSECTION, COMPLEMENT):
        return [part for arg in event.args for part in _operands(arg)]
    return [event]


def listed(items: Expr) -> list[Expr]:
    return [items.args[0], *listed(items.args[1])] if items.head is LIST else [items]


def occurrences(part: Expr, whole: Expr) -> int:
    return 1 if whole is part else sum(occurrences(part, arg) for arg in whole.args)


def indicator_of(event: Expr) -> Expr:
    return node(INDICATOR, call("1"), event)


def with_sum_inside(total: Expr) -> Expr | None:
    """A finite sum of c·E[Y] is E of the sum of c·Y, and Pr[A] is E of an indicator."""
    term, *others = total.args
    found = [factor for factor in factors_of(term) if factor.has(*OF_RANDOM_VARIABLES)]
    if len(found) != 1 or found[0].head not in (EXPECTATION, PROBABILITY) or others[-1] is INFINITY:
        return None
    inside = found[0].args[1]
    value, condition = inside.args if inside.head is GIVEN else (inside, None)
    if condition is not None and others[0] in condition.symbols:
        return None
    value = indicator_of(value) if found[0].head is PROBABILITY else value
    moved = total.with_args([node(MUL, *(value if each is found[0] else each for each in factors_of(term))), *others])
    return node(EXPECTATION, call("E"), moved if condition is None else node(GIVEN, moved, condition))


def with_constants_outside(total: Expr, constants: Collection[Expr]) -> tuple[Expr, Expr]:
    """A factor, and the sum of the rest in a form that other spellings share."""
    term, bound, lower, upper = total.args
    steady = [each for each in factors_of(term) if bound not in each.symbols and _is_plain(each, constants)]
    rest = MUL(1, *(substituted(each, {bound: _COUNTER}) for each in factors_of(term) if each not in steady))
    return node(MUL, ONE, *steady), node(SUM, rest, _COUNTER, simplified(lower), simplified(upper))


def _is_plain(factor: Expr, constants: Collection[Expr]) -> bool:
    return all(part in constants for part in outside_quantities(factor)) and not quantities_in(factor)
