"""What else a step may mean, with one guess changed at a time. It is suspect only if it fails under all of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, LN, POW, E
from symeht.expressions.conditions import integer
from symeht.expressions.functions import ABS, BINOMIAL, CEIL, FACTORIAL, FLOOR, INFINITY, MAX, MIN
from symeht.expressions.ranges import SUM, is_range
from symeht.expressions.text import to_text
from symeht.expressions.tree import ONE, ZERO, Expr, node, number, ordered, subtrees, symbol, symbols_in
from symeht.papers.steps.claim import Claim, Definition, Relation
from symeht.papers.steps.testing.domains import (
    cases_of_an_extreme,
    exponents_of_minus_one,
    forward_ranges,
    fractional_limits,
    making_whole,
    positive_differences,
    positive_logarithms,
    rounded_halves,
)
from symeht.papers.steps.testing.entries import OF_VECTORS
from symeht.papers.steps.testing.events import is_race
from symeht.papers.steps.testing.interpretations import (
    NEGATIVE_SUPPORT,
    SYMMETRIC_SUPPORT,
    Interpretation,
    also,
    bearing_on,
)
from symeht.papers.steps.testing.large_enough import with_one_letter_large
from symeht.papers.steps.testing.lemmas import with_subscripts_as_indices
from symeht.papers.steps.testing.letters import (
    TWO_VALUES,
    as_product,
    may_have_two_values,
    name_of,
    named_parts,
)
from symeht.papers.steps.testing.roles import OF_CHANCE, OVER_SETS, PIECEWISE, Roles
from symeht.papers.steps.testing.shapes import shapes_for

_RANDOM_SIGNS = ("sigma", "epsilon", "varepsilon", "xi", "delta")  # their usual names
_OFFSPRING = symbol("Offspring")  # its capital makes it random
_N = symbol("n")
_PARTIAL = (ABS, MAX, MIN, LN, BINOMIAL, FACTORIAL)  # an identity with these may need a sign


def other_interpretations(claim: Claim, main: Sequence[Interpretation], roles: Roles) -> Iterator[Interpretation]:
    """Each changes one guess."""
    sides = claim.relation.lhs, claim.relation.rhs
    is_identity = claim.relation.sign == "=" and not any(side.has(*opaque.ORDERS.values()) for side in sides)
    for start in main[: 3 if is_identity else 2]:  # an inequality too often holds by chance
        yield from narrower_interpretations(claim, start)
        for shape in shapes_for(claim.relation, roles):
            yield replace(start, shape=shape, proviso=also(start, f"if {shape.letter} is {shape.course}"))
        other_values = _other_values(start, claim.relation, is_identity)
        for changed in chain(_changes(start, sides, roles, is_identity), other_values):
            yield replace(changed, proviso=also(start, changed.proviso))


def narrower_interpretations(claim: Claim, start: Interpretation) -> Iterator[Interpretation]:
    """In the ranges that the text has named somewhere, and in those that the formula suggests."""
    sides = claim.relation.lhs, claim.relation.rhs
    possible = bearing_on(sides, [each.condition for each in claim.paper.possible] if claim.paper else [])
    named = [each for each in possible if each.head.name != "=" and each not in start.conditions]
    own = _nearest_ranges([each for each in named if each.symbols <= symbols_in(*sides)])
    for conditions in dict.fromkeys(filter(None, [tuple(named), own])):
        yield _within(start, conditions, "in the ranges named above")
    if above_one := tuple(positive_logarithms(sides)):
        yield _within(start, above_one, "if its logarithms are positive")
    is_about_a_sign = ZERO in sides or (claim.relation.sign == "=" and not any(side.has(*_PARTIAL) for side in sides))
    if not is_about_a_sign and (positive := tuple(positive_differences(sides))):
        yield _within(start, positive, "if its differences are positive")
        if own:
            yield _within(start, positive + own, "in the ranges named above, if its differences are positive")


def with_weights_as_a_law(start: Interpretation, roles: Roles) -> Iterator[Interpretation]:
    if roles.weights:
        yield replace(start, weights_add_to_one=True, proviso="if the weights add up to 1")


def _within(start: Interpretation, conditions: tuple[Expr, ...], proviso: str) -> Interpretation:
    return replace(start, conditions=start.conditions + conditions, proviso=also(start, proviso))


def _nearest_ranges(conditions: Sequence[Expr]) -> tuple[Expr, ...]:
    """The last two about the same symbols, which may be the ends of a range. Earlier ones are often of other cases."""
    by_symbols: dict[frozenset[Expr], list[Expr]] = {}
    for condition in conditions:
        by_symbols.setdefault(condition.symbols, []).append(condition)
    return tuple(each for each in conditions if each in by_symbols[each.symbols][-2:])


def _changes(start: Interpretation, sides: Sequence[Expr], roles: Roles, is_identity: bool) -> Iterator[Interpretation]:
    if any(side.has(*OF_CHANCE) for side in sides):
        yield replace(start, support=(0, 1, 2), proviso="if the variables start at 0")
        if is_identity:
            yield replace(start, support=NEGATIVE_SUPPORT, proviso="with negative variables")
        yield replace(start, dependence="independent", proviso="if the variables are independent")
        yield replace(start, dependence="identical", proviso="if the variables are independent copies")
        yield replace(start, support=(0, 1), proviso="if the variables are 0 or 1")
        if is_identity and all(side.has(opaque.PROBABILITY) for side in sides) and not start.definitions:
            yield replace(start, events_are_arbitrary=True, proviso="whatever its events are")
        if is_identity and any(side.has(opaque.UNION, opaque.UNION_OVER) for side in sides):
            yield replace(start, events_are_disjoint=True, proviso="if the events are disjoint")
        if is_identity and any(is_race(part, roles) for side in sides for part in subtrees(side)):
            yield replace(start, ties_are_broken=True, proviso="if the variables that it compares are never equal")
        for definition, course in _monotone_steps(sides, roles):
            yield replace(start, definitions=(*start.definitions, definition), proviso=f"if the process never {course}")
        if not roles.inside_chance.isdisjoint(_RANDOM_SIGNS):
            yield replace(start, support=(-1, 1), dependence="identical", proviso="if the variables are random signs")
        yield from _with_symmetric_variables(start, sides)
        if roles.inside_chance != roles.random:
            yield replace(start, is_all_random=True, proviso="if every letter inside E and Pr is random")
    for letters in _possible_factors(sides, is_identity):
        yield replace(start, factors=letters, proviso="if a letter before a bracket is a factor")
    if (whole := _whole_set(sides)) is not None:
        yield replace(start, full_set=name_of(whole), proviso=f"if {to_text(whole)} has every index")
    if any(side.has(opaque.UPPER_INDEX) for side in sides):
        yield replace(start, upper_indices_are_powers=True, proviso="if the upper indices are powers")
    if all(side.has(*opaque.LIMITS) for side in sides):
        yield replace(start, limits_are_reached=True, proviso="if its limits exist")
    yield from with_weights_as_a_law(start, roles)
    if roles.has_case_sums:
        yield replace(start, sums_are_exhaustive=True, proviso="if its sums go through all cases")
    for exponent in ordered(exponents_of_minus_one(sides) or rounded_halves(sides))[:1]:
        for parity, remainder in (("even", 0), ("odd", 1)):
            condition = integer((exponent + remainder) / 2)
            yield replace(start, conditions=(*start.conditions, condition), proviso=f"for {parity} {to_text(exponent)}")
    yield from _with_whole_limits(start, sides)
    if is_identity and (roles.summable or any(side.has(opaque.SUCH_THAT) for side in sides)):
        yield replace(start, starts_at_zero=True, proviso="if its indices start at 0, and what is before them is 0")
    for case in cases_of_an_extreme(sides) if is_identity else ():
        yield replace(start, conditions=(*start.conditions, case), proviso=f"if {to_text(case)}")
    if (same := _equal_sizes(sides)) and is_identity:
        yield replace(start, definitions=(*start.definitions, same), proviso="if all its indices have one range")
    if forwards := tuple(ordered(forward_ranges(sides))):
        yield replace(start, conditions=start.conditions + forwards, proviso="if no index lies past the end of its sum")
    complements = tuple(_complements(sides))
    if complements:
        yield replace(start, definitions=start.definitions + complements, proviso="if q = 1 - p")
    if any(side.has(opaque.UNBASED_LOG, opaque.UNBASED_LG) for side in sides) and start.log_base is E and is_identity:
        yield replace(start, log_base=number(10), proviso=r"if \log has base 10")


def _with_symmetric_variables(start: Interpretation, sides: Sequence[Expr]) -> Iterator[Interpretation]:
    """For Pr[|X| ≥ t], and for the generating function of a centred variable at a small argument."""
    symmetric = replace(start, support=SYMMETRIC_SUPPORT, dependence="identical")
    parts = [part for side in sides for part in subtrees(side)]
    if any(part.head is opaque.PROBABILITY and part.has(ABS, opaque.SIZE) for part in parts):
        yield replace(symmetric, proviso="if the variables are symmetric")
    elif any(part.head is opaque.EXPECTATION and part.has(EXP) for part in parts):
        yield replace(symmetric, magnitudes="all real", proviso="if the variables are symmetric, for values below 1")


def _with_whole_limits(start: Interpretation, sides: Sequence[Expr]) -> Iterator[Interpretation]:
    ends, proviso = ordered(fractional_limits(sides)), "if the limits of its sums are whole"
    if ends and not any(end.has(*opaque.LOGARITHMS) for end in ends):
        yield replace(start, conditions=(*start.conditions, *map(integer, ends)), proviso=proviso)
    if ends and (definition := making_whole(min(ends, key=lambda end: end.size), start.log_base)):
        yield replace(start, definitions=(*start.definitions, definition), proviso=proviso)


def _equal_sizes(sides: Sequence[Expr]) -> Definition | None:
    """A sum over j : i ∈ S_j does not say that j ends at m, and would run up to n."""
    parts = [part for side in sides for part in subtrees(side)]
    unlimited = {part.args[1] for part in parts if part.head is opaque.SUCH_THAT}
    limits = {part.args[3]: part.args[1] for part in parts if is_range(part) and part.args[3].is_symbol}
    others = [limit for limit, index in limits.items() if index in unlimited and limit is not _N]
    return Definition(others[0], (), _N) if others and _N in limits else None


def _other_values(start: Interpretation, step: Relation, is_identity: bool) -> Iterator[Interpretation]:
    """These come last, since an inequality may hold by them alone."""
    sides = step.lhs, step.rhs
    if not is_identity:
        yield replace(start, magnitudes="large sizes", proviso="for large sizes")
        yield from with_one_letter_large(start, step)
    yield replace(start, magnitudes="reals above 1", proviso="for real numbers above 1")
    if not is_identity or any(side.has(*PIECEWISE, INFINITY.head) for side in sides):  # else only rounding would help
        yield replace(start, magnitudes="tiny reals", proviso="for small real numbers")
    yield replace(start, magnitudes="all real", proviso="for values between 0 and 1")
    if is_identity and (letters := _bits_or_signs(sides)):
        for kind, values in TWO_VALUES.items():
            yield replace(start, two_valued=(letters, values), proviso=f"for {kind} {' and '.join(sorted(letters))}")
    if any(side.has(FLOOR, CEIL) for side in sides):
        yield replace(start, magnitudes="all whole", proviso="for whole numbers")
    if is_identity and all(side.has(opaque.PROBABILITY) for side in sides):
        yield replace(start, magnitudes="counts in any order", proviso="for small sizes")


def _bits_or_signs(sides: Sequence[Expr]) -> frozenset[str]:
    """Those with a subscript or in an exponent. A plain x is more often a real number."""
    if any(side.has(*OF_CHANCE, *OF_VECTORS) for side in sides):
        return frozenset()
    exponents = symbols_in(*(part.args[-1] for side in sides for part in subtrees(side) if part.head in (POW, EXP)))
    names = [name for side in sides for name in named_parts(side) if may_have_two_values(name)]
    return frozenset(name_of(each) for each in names if name_of(each) != each.name or each in exponents)


def _whole_set(sides: Sequence[Expr]) -> Expr | None:
    """The one from which others are taken away, or else its only one."""
    parts = [part for side in sides for part in subtrees(side)]
    diminished = {part.args[0] for part in parts if part.head is opaque.SET_DIFFERENCE}
    used = {part.args[-1] for part in parts if part.head in (*OVER_SETS, opaque.ELEMENT)}
    named = [each for each in diminished or used if name_of(each)]
    return named[0] if len(named) == 1 and not any(side.has(opaque.COMPLEMENT) for side in sides) else None


def _possible_factors(sides: Sequence[Expr], is_identity: bool) -> list[frozenset[str]]:
    """The letters that stand only before sums, as the d of d (f(u) - f(v)) does. Then all before a bracket.

    In an inequality not the f of f(n), since f(n - 1) ≤ f(n) would then hold for any f.
    """
    uses = [(name_of(part), factors[1]) for side in sides for part in subtrees(side) if (factors := as_product(part))]
    letters = frozenset(letter for letter, _ in uses)
    functions = {letter for letter, inside in uses if inside.head not in (ADD, SUM)}
    applied = set() if is_identity else {letter for letter, inside in uses if not inside.args}
    return [each for each in dict.fromkeys([letters - functions, letters - applied]) if each]


def _monotone_steps(sides: Sequence[Expr], roles: Roles) -> Iterator[tuple[Definition, str]]:
    """An elitist algorithm keeps the better of X_t and some offspring."""
    parts = {with_subscripts_as_indices(part): part for side in sides for part in named_parts(side)}
    for later in (each for each in parts if each.head is opaque.FAMILY and name_of(each) in roles.random):
        letter, time = later.args
        if time.head is ADD and time.args[1:] == (ONE,) and (now := parts.get(later.with_args([letter, time.args[0]]))):
            for head, course in ((MIN, "rises"), (MAX, "falls")):
                yield Definition(parts[later], (), node(head, now, _OFFSPRING)), course
            return


def _complements(sides: Sequence[Expr]) -> Iterator[Definition]:
    for each in ordered(sides[0].symbols | sides[1].symbols):
        if name_of(each).rstrip("'") == "q":
            yield Definition(each, (), ONE - symbol("p" + each.name[1:]))
