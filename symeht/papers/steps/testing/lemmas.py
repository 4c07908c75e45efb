"""An earlier relation as definitions of the parts of a step that it is about."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, LN, POW
from symeht.expressions.conditions import REVERSED, is_relation
from symeht.expressions.functions import ABS
from symeht.expressions.tree import (
    CALL,
    ONE,
    ZERO,
    Expr,
    call,
    node,
    number,
    ordered,
    rewritten,
    simplified,
    substituted,
    subtrees,
    symbol,
    symbols_in,
)
from symeht.papers.proof_search.shapes import linear_in
from symeht.papers.steps.claim import NOWHERE, Definition, Known, Place
from symeht.papers.steps.testing.growth import ORDERS, SLOWLY, with_ordinary_orders
from symeht.papers.steps.testing.ingredients import unknown_quantities
from symeht.papers.steps.testing.letters import letter_and_subscript, name_of
from symeht.typesetting.letters import GREEK

SLACK = symbol("slack of a bound")  # 1 where a known bound is tight. Elsewhere it is 1/2, or vanishes in a limit
SPREAD = "place in a range"  # a function with values from 0 to 1
MADE_UP = {SLACK.name, SLOWLY.name, SPREAD + "_"}  # no ingredients of a step
_LABELS = frozenset("abcdefghpqw")  # as the e of N_e is
_INVERTIBLE = (POW, EXP, LN)
_MAX_SOLVED = 120  # nodes of an equation that is still solved for one of its parts

Instance = tuple[Definition, ...]  # all the places in a step where one relation applies


class Rule(NamedTuple):
    """A quantity stands in this relation to the body."""

    sign: str
    body: Expr
    name: str = ""  # as a reason gives it; one that always holds needs none
    place: Place = NOWHERE  # of the line to which it is applied


def instances_of(known: Known, sides: Sequence[Expr]) -> Iterator[Instance]:
    """E[X_i] = 1/i defines the E[X_{k+1}] of a step as 1/(k + 1). Either side of it may be the one that is used.

    One with order terms, such as λ = O(ln n), only serves a step that has some too.
    """
    (lhs, sign, rhs), place, _ = known
    is_about_orders = any(side.has(*ORDERS) for side in sides) and not rhs.has(opaque.INDEFINITE_SOURCE)
    if (
        sign not in REVERSED
        or sign == "!="
        or opaque.has_indefinite(lhs)
        or (opaque.has_indefinite(rhs) and not is_about_orders)
    ):
        return
    for use, towards, body in ((lhs, sign, rhs), (rhs, REVERSED[sign], lhs)):
        if (use.is_symbol or unknown_quantities(use)) and use not in subtrees(body) and not opaque.has_indefinite(use):
            bound = with_ordinary_orders(within(towards, body))
            matches = tuple(_matches(use, bound, sides, place))
            yield matches or (Definition(use, (), bound, place),)
            if matches[1:] and use.head is CALL and any(part.name == use.name for part in subtrees(body)):
                yield matches[:1]  # a recurrence is put into itself once
            elif matches[1:] and name_of(use) and name_of(use) in map(name_of, subtrees(body)):
                yield (max(matches, key=lambda each: each.use.size),)  # a_{T+1} by a_1, which stays as it is


def within(sign: str, bound: Expr) -> Expr:
    """A value that stands in this relation to the bound: the bound itself in every other world, and else off it."""
    if sign == "=":
        return bound
    is_upper = sign.startswith("<")
    if bound.has(*ORDERS):
        return bound * SLACK if is_upper else bound / SLACK
    size = ONE if bound is ZERO else ABS(bound)
    return node(ADD, bound, -((1 - SLACK) * size) if is_upper else (1 - SLACK) / (2 * SLACK) * size)


def _matches(use: Expr, body: Expr, sides: Sequence[Expr], place: Place) -> Iterator[Definition]:
    pattern, general = with_subscripts_as_indices(use), with_subscripts_as_indices(body)
    if pattern.is_symbol:
        return
    # A bound on Pr[X > n] that does not mention n says nothing of Pr[X > m]. One on E[X_i] holds for each i.
    indices = {index for part in subtrees(pattern) if part.head is opaque.FAMILY for index in part.args[1].symbols}
    indices = {each for each in indices if each.name not in _LABELS}
    variables = {each for each in pattern.symbols & (general.symbols | indices) if each.name.islower()}
    in_step = symbols_in(*sides)
    for part in dict.fromkeys(part for side in sides for part in subtrees(side)):
        values: dict[Expr, Expr] = {}
        if part is use:
            yield Definition(part, (), body, place)
        elif _is_instance(with_subscripts_as_indices(part), pattern, variables, values):
            yield Definition(part, (), substituted(general, values), place)
        elif solved := _at_its_threshold(with_subscripts_as_indices(part), pattern, variables - in_step, place):
            yield Definition(part, (), substituted(general, {solved.use: solved.body}), place)


def _at_its_threshold(tail: Expr, pattern: Expr, variables: set[Expr], place: Place) -> Definition | None:
    """The δ for which Pr[X ≥ (1 + δ) μ] is the Pr[X ≥ 2 μ] of a step. The step must have no δ of its own."""
    if tail.head is not opaque.PROBABILITY or pattern.head is not tail.head:
        return None
    own, general = tail.args[1], pattern.args[1]
    if not is_relation(own) or not is_relation(general) or own.args[0] is not general.args[0]:
        return None
    free = variables & (general.args[1].symbols - own.args[0].symbols)
    if len(free) != 1 or own.head.name[0] != general.head.name[0] or own.head.name == "=":
        return None
    with suppress(ArithmeticError, TypeError):
        return solved_for(free.pop(), simplified(general.args[1]) - simplified(own.args[1]), place)
    return None


def _is_instance(expr: Expr, pattern: Expr, variables: set[Expr], values: dict[Expr, Expr]) -> bool:
    """It fills in `values`."""
    if pattern in variables:
        return values.setdefault(pattern, expr) is expr
    if pattern.head is ADD and pattern.args[0] in variables - values.keys() and pattern.args[1:] == (ONE,):
        values[pattern.args[0]] = simplified(expr) - ONE  # a lemma on t + 1 is also one on t
        return True
    if pattern.head is expr.head and pattern.head in opaque.OF_RANDOM_VARIABLES:
        is_plain = not pattern.args[0].args and not expr.args[0].args  # then P and Pr are one operator
        if is_plain:
            return _is_instance(expr.args[1], pattern.args[1], variables, values)
    if pattern.head is expr.head and pattern.head.binds and pattern.args[1] is not expr.args[1]:
        renamed = substituted(pattern.args[0], {pattern.args[1]: expr.args[1]})
        pattern = pattern.with_args([renamed, expr.args[1], *pattern.args[2:]])
    if pattern.symbols.isdisjoint(variables):
        return pattern is expr
    if (pattern.head, pattern.name, len(pattern.args)) != (expr.head, expr.name, len(expr.args)):
        return False
    return all(_is_instance(*pair, variables, values) for pair in zip(expr.args, pattern.args, strict=True))


@lru_cache(maxsize=4096)
def with_subscripts_as_indices(expr: Expr) -> Expr:
    """The readers take p_i for one symbol, unless something binds i."""
    binders = {part.args[1] for part in subtrees(expr) if part.head.binds}

    def change(part: Expr) -> Expr:
        letter, subscript = letter_and_subscript(part.name)
        is_index = len(subscript) == 1 or subscript in GREEK
        if not is_index or part in binders or not (part.is_symbol or (part.head is CALL and part.args)):
            return part
        member = node(opaque.FAMILY, call(letter), number(int(subscript)) if subscript.isdigit() else symbol(subscript))
        return node(opaque.APPLIED, member, opaque.as_list(part.args)) if part.args else member

    return rewritten(expr, change)


def solutions_of(known: Known, sides: Sequence[Expr]) -> Iterator[Definition]:
    """For each symbol or unknown quantity of the step that can be isolated. So a step may be its rearrangement."""
    (lhs, sign, rhs), place, _ = known
    is_definite = not opaque.has_indefinite(lhs) and not opaque.has_indefinite(rhs)
    if sign not in REVERSED or sign == "!=" or lhs.size + rhs.size > _MAX_SOLVED or not is_definite:
        return
    in_step = {part for side in sides for part in subtrees(side)}
    with suppress(ArithmeticError, TypeError):
        lhs, rhs = simplified(lhs), simplified(rhs)
        for part in ordered({*opaque.outer_symbols(lhs - rhs), *opaque.opaque_in(lhs - rhs)} & in_step - {lhs, rhs}):
            gap = lhs - within(sign, rhs) if part in subtrees(lhs) else rhs - within(REVERSED[sign], lhs)
            if definition := solved_for(part, gap, place):
                yield definition


def solved_for(unknown: Expr, gap: Expr, place: Place) -> Definition | None:
    """The equation gap = 0, if it is linear in that, or in a power or logarithm of something that can be solved."""
    if line := linear_in(gap, unknown):
        return Definition(unknown, (), -line[1] / line[0], place) if line[0] is not ZERO else None
    for part in subtrees(gap):
        if part.head in _INVERTIBLE and unknown in subtrees(part) and (line := linear_in(gap, part)):
            if line[0] is ZERO or any(unknown in subtrees(each) for each in line):
                return None
            inner = _undone(part, -line[1] / line[0], unknown)
            return None if inner is None else solved_for(unknown, inner, place)
    return None


def _undone(part: Expr, value: Expr, unknown: Expr) -> Expr | None:
    """What is 0 if the part has this value. Of two roots it takes the positive one."""
    if part.head is EXP:
        return part.args[0] - LN(value)
    if part.head is LN:
        return part.args[0] - EXP(value)
    base, exponent = part.args
    if unknown not in subtrees(exponent):
        return base - value ** (1 / exponent)
    return None if unknown in subtrees(base) else exponent - LN(value) / LN(base)
