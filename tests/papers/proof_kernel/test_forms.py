"""What the kernel does to terms, on random trees and against the twin."""

from contextlib import suppress
from fractions import Fraction

import pytest
import twin
from sequents import given, term
from twin_values import count_equal, tricky_point, tricky_trees, values_of, x

from symeht.expressions.conditions import AND, SIGNS, TRUE, relation
from symeht.expressions.tree import node, symbol
from symeht.papers.proof_kernel.axioms import read_conditions
from symeht.papers.proof_kernel.context import Sequent
from symeht.papers.proof_kernel.definedness import is_defined, knowing_defined
from symeht.papers.proof_kernel.derivatives import derivative, is_differentiable
from symeht.papers.proof_kernel.equality import reduced, settled
from symeht.papers.proof_kernel.limits import limit_at_infinity
from symeht.papers.proof_kernel.normal_form import NormalForm
from symeht.papers.proof_kernel.terms import StuckError, canonical

CONTEXTS = [
    given(f"n, k in Z{more}")
    for more in ("", ", n >= 2, k >= 0, x > 0, y > 0", ", n >= k, k >= 0, x >= 0, y <= 0", ", n >= 0, x < 0, y != 0")
]


def written_cases(count, seed):
    """A tree, a context, and some points in that."""
    for rng, tree in tricky_trees(count, seed):
        context, points = rng.choice(CONTEXTS), []
        while len(points) < 4:
            point = tricky_point(rng)
            if all(twin.holds(relation(gap, sign, 0), point) for gap, sign in context.facts if sign != "whole"):
                points.append(point)
        yield tree, context, points


def cases(count, seed):
    """The tree is canonical, and the context has only the points where it is defined."""
    for tree, context, points in written_cases(count, seed):
        yield canonical(tree), knowing_defined(context, canonical(tree)), points


def test_canonical_keeps_the_value():
    compared = 0
    for rng, tree in tricky_trees(800, 10):
        compared += count_equal(canonical(tree), tree, [tricky_point(rng) for _ in range(3)])
    assert compared > 1000


def test_what_is_defined_has_a_value():
    shown = 0
    for tree, context, points in written_cases(500, 11):
        if is_defined(context, tree):
            shown += 1
            for point in points:
                with suppress(twin.UnsureError):
                    twin.value(tree, point)
    assert shown > 80


def test_settled_and_the_normal_form_keep_the_value():
    compared = 0
    for tree, context, points in cases(400, 13):
        if not any(values_of(tree, points)):
            continue
        compared += count_equal(settled(context, tree), tree, points)
        with suppress(StuckError):
            normal = NormalForm(context, [tree])
            top, bottom = normal.ratios[0].top, normal.ratios[0].bottom
            compared += count_equal(normal.factored(normal.ratios[0]), tree, points)
            # As written, since a division by 0 must not cancel.
            for point, value in values_of(tree, points):
                with suppress(twin.UnsureError), twin.mp.workdps(twin.DIGITS):
                    above, below = (twin.real(twin.steady_value(normal.expression(p), point)) for p in (top, bottom))
                    assert twin.is_close(above / below, value), (tree, point)
    assert compared > 1200


@pytest.mark.parametrize("conditions", ["k in Z", "k in Z, k >= 2", "k in Z, k < 0", "x, k in Z, x < 0, k >= 1"])
def test_binomials_with_any_upper_entry_keep_their_values(conditions):
    context, k = given(conditions), symbol("k")
    tree = term(
        "binomial(x, k) + 2*binomial(x - 1, k) + 3*binomial(x + 2, k - 1) + 5*binomial(k - x, k + 1)"
        " + 7*binomial(x - 1, k - 2) + 11*binomial(-1/2, k) + 13*(x^2)^(k^2)"
    )
    normal = NormalForm(context, [tree])
    points = [{x: Fraction(top, 2), k: Fraction(bottom)} for top in range(-8, 9) for bottom in range(-3, 6)]
    points = [point for point in points if twin.holds(node(AND, TRUE, *read_conditions(conditions)), point)]
    assert count_equal(normal.factored(normal.ratios[0]), tree, points) == len(points) > 10


def sign_of(value):
    return 0 if twin.is_close(value, Fraction(0), 1e-22) else 1 if value > 0 else -1


@pytest.mark.parametrize("sign", [">=", ">", "=", "!="])
def test_reduced_and_holds_are_enough_for_the_sign(sign):
    compared = 0
    for tree, context, points in cases(110, 14 + len(sign) + ord(sign[0])):
        failing = [point for point, value in values_of(tree, points) if sign_of(value) not in SIGNS[sign]]
        failing = [point for point in failing if isinstance(twin.value(tree, point), Fraction) or 0 in SIGNS[sign]]
        with suppress(StuckError, twin.UnsureError):
            if failing:
                assert not context.holds(tree, sign), tree
                gap, _ = reduced(Sequent(context, tree, sign))
            for point in failing:
                assert sign_of(twin.steady_value(gap, point)) not in SIGNS[sign], (tree, point)
                compared += 1
    assert compared > 10


def test_a_derivative_is_the_slope():
    step, compared = Fraction(1, 10**12), 0
    for tree, context, points in cases(500, 15):
        with suppress(StuckError):
            if x in tree.symbols and is_differentiable(context, tree, x):
                for point, here in values_of(tree, points):
                    for _, there in values_of(tree, [point | {x: point[x] + step}]):
                        with suppress(twin.UnsureError), twin.mp.workdps(twin.DIGITS):
                            slope = twin.real(twin.steady_value(derivative(tree, x), point))
                            rise = twin.real(twin.minus(there, here) / step)
                            assert twin.is_close(slope, rise, 1e-4), (tree, point)
                            compared += 1
    assert compared > 100


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("(2*x + y)/(3*x - 1)", True),
        ("H(2*x) - ln(x + y)", True),
        ("H(x)*(x + 1)/x - ln(x)", True),
        ("ln(x^2 + 1) - 2*ln(y*x)", True),
        ("x^3*y^x + ln(x)/x", True),
        ("(-y)^x + erf(x) + zeta(x + 1)", True),
        ("ln(x)", False),
        ("H(x) - ln(x^2)", False),
        ("x*(H(x) - ln(x))", False),
        ("x*(H(x) - ln(x) - H(2*x) + ln(2*x))", True),
        ("(-1)^x", False),
        ("(2*y)^x", False),
        ("x/((2*y - 1)^2*x + 1)", False),
        ("(1 + 1/x)^x", True),
        ("erf((2*y - 1)*x)", False),
        ("y^(x^2 - x)/y^(x^2)", False),
    ],
)
def test_a_limit_is_near_the_values_far_out(text, is_found):
    context, curve = given("x in Z, x >= 1, 0 < y < 1"), term(text)
    if not is_found:
        with pytest.raises(StuckError):
            limit_at_infinity(context, curve, x)
        return
    point = {x: Fraction(10**8), symbol("y"): Fraction(2, 3)}
    assert abs(twin.value(curve - limit_at_infinity(context, curve, x), point)) < 1e-6
