"""Every field of every record, against the twin. A new record is tested here as soon as it is made."""

import dataclasses
import random
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import pytest
import twin
from flint import fmpq
from twin import NoValueError, UnsureError, is_close, minus
from twin_values import assert_contains

from symeht.expressions.arithmetic import E
from symeht.expressions.evaluation import evaluate, sign_at
from symeht.expressions.tree import HEADS, Head, node, number, symbol
from symeht.expressions.values import UndecidedError, UndefinedError

FUNCTIONS = [head for head in HEADS.values() if head.value or head.domain]
SMALL = [Fraction(text) for text in ("-2", "-1", "-1/2", "0", "1/3", "1", "2", "5/2", "4")]
NEAR = [centre + side * Fraction(1, 10**9) for centre in (-1, 0, 1, 2) for side in (-1, 1)]
MANY = sorted({*SMALL, *NEAR, *map(Fraction, ("-41/2", "-7", "-0.36788", "-0.36787", "1/2", "3", "7", "60", "251"))})
STEP = Fraction(1, 10**15)


def having(field):
    return pytest.mark.parametrize("head", [head for head in FUNCTIONS if getattr(head, field)], ids=repr)


def use_of(head, count=None):
    return node(head, *[symbol(f"x{place}") for place in range(count or (2 if head.arity is None else head.arity))])


def points_for(use):
    rng = random.Random(0)
    points = list(product(MANY if len(use.args) == 1 else SMALL[:: len(use.args) - 1 or 1], repeat=len(use.args)))
    points += [[Fraction(rng.randint(-999, 999), rng.choice((10, 300, 1000))) for _ in use.args] for _ in range(12)]
    return [dict(zip(use.args, point, strict=True)) for point in points]


@cache
def table(head):
    """Uses of the head, each with a point and the twin's value there."""
    rows = []
    for use in [use_of(head)] if head.arity is not None else [use_of(head, 2), use_of(head, 3)]:
        for point in points_for(use):
            with suppress(NoValueError, UnsureError):
                rows.append((use, point, twin.value(use, point)))
    assert rows
    return rows


def test_no_field_is_left_out():
    about_writing = {"name", "arity", "text", "latex", "spoken", "sympy", "is_condition", "binds", "combines", "empty"}
    untested = {field.name for field in dataclasses.fields(Head) if f"test_{field.name}" not in globals()}
    assert untested <= about_writing


@having("value")
def test_value(head):
    use = use_of(head)
    for point in points_for(use):
        with suppress(UnsureError, UndecidedError):
            try:
                wanted = twin.value(use, point)
            except NoValueError:
                with pytest.raises(UndefinedError):
                    evaluate(use, point)
            else:
                assert_contains(evaluate(use, point), wanted, point)


@having("value")
def test_simplify(head):
    """At numbers, where a value may be folded too. Trees are in test_tree.py."""
    for use, point, wanted in table(head):
        assert is_close(twin.value(head(*map(number, point.values())), {}), wanted), point
        for kept in use.args:
            args = [arg if arg is kept else number(point[arg]) for arg in use.args]
            assert is_close(twin.value(head(*args), point), wanted), point
    if head.arity == 1:
        x = symbol("x")
        for arg in (E, -x, 1 - x, E**x):
            with suppress(NoValueError, UnsureError):
                wanted = twin.value(node(head, arg), {x: Fraction(1, 4)})
                assert is_close(twin.value(head(arg), {x: Fraction(1, 4)}), wanted), arg


@having("definition")
def test_definition(head):
    for use, point, wanted in table(head):
        assert is_close(twin.value(head.definition(*use.args), point), wanted), point


@having("domain")
def test_domain(head):
    use = use_of(head)
    inside = [point for point in points_for(use) if all(twin.holds(each, point) for each in head.domain(*use.args))]
    assert inside
    for point in inside:
        twin.value(use, point)
        evaluate(use, point)


@having("derivatives")
def test_derivatives(head):
    compared = 0
    for use, point, here in table(head):
        for arg, partial in zip(use.args, head.derivatives(*use.args), strict=True):
            with suppress(NoValueError, UnsureError), twin.mp.workdps(twin.DIGITS):
                if partial is not None:
                    slope = twin.real(twin.value(partial, point))
                    rise = minus(twin.value(use, point | {arg: point[arg] + STEP}), here)
                    assert abs(twin.real(rise / STEP) - slope) <= 1e-5 * (1 + abs(slope)), (arg, point)
                    compared += 1
    assert compared >= 15


@having("is_increasing")
def test_is_increasing(head):
    rows = {point[use.args[0]]: (use, point) for use, point, _ in table(head) if abs(point[use.args[0]]) < 8}
    values = [twin.value(*rows[place]) for place in sorted(rows)]
    assert all(minus(later, earlier) > 0 for earlier, later in pairwise(values))


@having("is_whole")
def test_is_whole(head):
    assert all(value == int(value) for _, _, value in table(head))


@having("keeps_whole")
def test_keeps_whole(head):
    for _, point, value in table(head):
        assert value == int(value) or any(each.denominator > 1 for each in point.values()), point


def holds_nearly(condition, point):
    """A tie that floating point cannot settle is allowed in a weak relation, and skipped in a hypothesis."""
    if condition.head.name in ("and", "or"):
        return (all if condition.head.name == "and" else any)(holds_nearly(part, point) for part in condition.args)
    try:
        return twin.holds(condition, point)
    except UnsureError:
        sides = [twin.value(side, point, 400) for side in condition.args]
        with twin.mp.workdps(400):
            gap = minus(*sides)
        if abs(gap) < twin.mpf(10) ** -380:
            return 0 in twin.SIGNS[condition.head.name] or max(map(abs, point.values())) > 25
        return (1 if gap > 0 else -1) in twin.SIGNS[condition.head.name]


@having("facts")
def test_facts(head):
    for use, point, _ in table(head):
        for fact in head.facts(use, *use.args):
            assert holds_nearly(fact, point), (fact, point)


@having("special_cases")
def test_special_cases(head):
    met = set()
    for use, point, wanted in table(head):
        for place, (conditions, value) in enumerate(head.special_cases(*use.args)):
            if all(twin.holds(condition, point) for condition in conditions):
                assert is_close(twin.value(value, point), wanted), (conditions, point)
                met.add(place)
    assert met == set(range(len(head.special_cases(*use.args))))


@having("recurrence")
def test_recurrence(head):
    for use, point, _ in table(head):
        (x,) = use.args
        assert is_close(twin.value(head.recurrence(use, x), point), twin.value(node(head, x + 1), point)), point


@having("at_infinity")
def test_at_infinity(head):
    """The quantity that makes the series exact lies between −200 and 200, at small and at large arguments."""
    use = use_of(head)
    for count, size in product((1, 2, 3, 6), (12, 30) if head.name in ("erf", "zeta") else (20, 1000, 10**6)):
        gaps = [use - head.at_infinity(use.args[0], count, number(bound)) for bound in (-200, 200)]
        assert {sign_at(gap, {use.args[0]: fmpq(size)}, (4096,)) for gap in gaps} == {-1, 1}, (count, size)
