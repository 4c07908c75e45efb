"""The ranges that a formula suggests and its paper leaves unsaid: n - k is positive, and n/2 is whole."""

from collections.abc import Iterator, Sequence

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, LN, MUL, POW, coefficient_and_rest
from symeht.expressions.functions import BINOMIAL, CEIL, FACTORIAL, FLOOR
from symeht.expressions.ranges import is_range
from symeht.expressions.tree import MINUS_ONE, Expr, ordered, simplified, subtrees, symbols_in

_MAX_DIFFERENCE = 30  # nodes
_OF_POSITIVE_NUMBERS = (MUL, POW, LN, opaque.UNBASED_LOG, BINOMIAL, FACTORIAL)


def positive_differences(sides: Sequence[Expr]) -> list[Expr]:
    """The conditions that each a - b which is a factor, a base, an exponent or the like is above 0."""
    free = symbols_in(*sides)
    found = {
        simplified(part)
        for side in sides
        for part in _operands_outside_chance(side)
        if _is_difference(part) and part.symbols and part.symbols <= free
    }
    return [each > 0 for each in ordered(found) if each.symbols and -each not in found]


def _operands_outside_chance(side: Expr) -> Iterator[Expr]:
    for part in subtrees(side, is_leaf=lambda part: part.head in opaque.OF_RANDOM_VARIABLES):
        if part.head in _OF_POSITIVE_NUMBERS:
            yield from part.args


def _is_difference(part: Expr) -> bool:
    if part.head is not ADD or part.size > _MAX_DIFFERENCE or opaque.has_indefinite(part):
        return False
    return any(coefficient_and_rest(term)[0] < 0 for term in part.args)


def exponents_of_minus_one(sides: Sequence[Expr]) -> set[Expr]:
    free = symbols_in(*sides)
    powers = [
        part for side in sides for part in subtrees(side) if part.head is POW and simplified(part.args[0]) is MINUS_ONE
    ]
    return {power.args[1] for power in powers if power.args[1].symbols <= free}


def rounded_halves(sides: Sequence[Expr]) -> set[Expr]:
    """The p of ⌊p/2⌋."""
    rounded = {part.args[0] for side in sides for part in subtrees(side) if part.head in (FLOOR, CEIL)}
    return {each for each in symbols_in(*sides) if any(simplified(half) is each / 2 for half in rounded)}


def fractional_limits(sides: Sequence[Expr]) -> set[Expr]:
    """Such as n/2."""
    free = symbols_in(*sides)
    ends = {end for side in sides for part in subtrees(side) if is_range(part) for end in part.args[2:]}
    divided = {end for end in ends for part in subtrees(end) if part.head is POW or part.is_rational != part.is_integer}
    return {end for end in divided if not end.has(FLOOR, CEIL) and end.symbols <= free}


def forward_ranges(sides: Sequence[Expr]) -> set[Expr]:
    """The conditions that no range between two different letters runs backwards, or leaves out what it never has."""
    free = symbols_in(*sides)
    ranges = [part for side in sides for part in subtrees(side) if is_range(part)]
    ends = [each.args[2:] for each in ranges]
    ends += [(index, each.args[3]) for each in ranges for index in _left_out_of(each)]
    return {
        low <= high
        for low, high in ends
        if low.symbols - high.symbols and high.symbols and symbols_in(low, high) <= free
    }


def _left_out_of(total: Expr) -> list[Expr]:
    """The k of a sum over j ≠ k."""
    tests = (part for part in subtrees(total.args[0]) if part.head.name == "!=")
    return [test.args[1] for test in tests if test.args[0] is total.args[1]]
