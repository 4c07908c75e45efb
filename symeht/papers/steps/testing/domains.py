"""The ranges that a formula suggests and its paper leaves unsaid: n - k is positive, and n/2 is whole."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, LN, MUL, POW, coefficient_and_rest
from symeht.expressions.functions import BINOMIAL, CEIL, FACTORIAL, FLOOR, MAX, MIN
from symeht.expressions.ranges import is_range
from symeht.expressions.tree import MINUS_ONE, ONE, Expr, ordered, simplified, subtrees, symbol, symbols_in
from symeht.expressions.uninterpreted import LOGARITHMS
from symeht.papers.steps.claim import NOWHERE, Definition
from symeht.papers.steps.testing.lemmas import solved_for
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.roles import COUNTERS, SHARES

_MAX_DIFFERENCE = 30  # nodes
_WHOLE_LIMIT = symbol("k_whole")  # its letter makes it a small count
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


def positive_logarithms(sides: Sequence[Expr]) -> list[Expr]:
    """The conditions that the R of each ln R is above 1, unless it is a count or a share anyway."""
    free = symbols_in(*sides)
    arguments = {part.args[0] for side in sides for part in subtrees(side) if part.head in LOGARITHMS}
    return [each > 1 for each in ordered(arguments & free) if name_of(each) not in COUNTERS | SHARES]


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


def cases_of_an_extreme(sides: Sequence[Expr]) -> list[Expr]:
    """a ≥ b and a ≤ b, if one side has max(a, b) or min(a, b) and the other has no such choice left."""
    extreme, *others = [part for side in sides for part in subtrees(side) if part.head in (MAX, MIN)] or [ONE]
    if others or len(extreme.args) != 2 or opaque.has_opaque(extreme) or not extreme.symbols <= symbols_in(*sides):
        return []
    first, second = extreme.args
    return [first >= second, first <= second]


def may_be_fractional(limit: Expr) -> bool:
    """By its form, as n/2, √n, log n and ε n may, while n − k, 2ᵏ and ⌊n/2⌋ are whole if their letters are."""
    if limit.head is POW:
        base, exponent = limit.args
        return may_be_fractional(base) or may_be_fractional(exponent) or (exponent.is_rational and exponent.value < 0)
    if limit.head is MUL and sum(factor.is_symbol for factor in limit.args) > 1:
        return True
    if limit.head in (ADD, MUL):
        return any(map(may_be_fractional, limit.args))
    return limit.is_rational != limit.is_integer or limit.head in (EXP, *LOGARITHMS)


def fractional_limits(sides: Sequence[Expr]) -> set[Expr]:
    """Such as n/2 and log n."""
    free = symbols_in(*sides)
    ends = {end for side in sides for part in subtrees(side) if is_range(part) for end in part.args[2:]}
    return {end for end in ends if may_be_fractional(end) and end.symbols <= free}


def making_whole(limit: Expr, log_base: Expr) -> Definition | None:
    """Such as n = 2^k for log₂ n, and ε = k/n for ε n. Values that are drawn hardly ever do that."""
    letters = sorted(ordered(limit.symbols), key=lambda each: name_of(each) in COUNTERS)
    with suppress(ArithmeticError, TypeError):
        gap = simplified(opaque.with_log_base(limit, log_base)) - (_WHOLE_LIMIT + 1)
        return solved_for(letters[0], gap, NOWHERE) if letters else None
    return None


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
