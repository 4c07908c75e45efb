"""Symbolic nodes, weights and rates against the numeric models that they stand for, and `lambdify`."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from symeht import Algorithm, InputError, Mutation, Space, eht, formula
from symeht.cli.counts import read_counts

SPACE = Space(2, 2, 3)
SIZES = {"n1": 2, "n2": 2, "L": 3}


def custom(text):
    return Mutation("custom", counts=read_counts(text))


def test_symbolic_nodes_give_the_cells_sizes():
    law = formula("step", "q-bit", nodes="v")
    assert {"n1", "n2"}.isdisjoint(law.symbols)
    state = {"q": 2, "d1": 4, "d2": 2, "k": -2}
    assert law.at(v=7, L=2, **state).expr == formula("step", 3, Space.preset("nasbench101"), **state).expr
    with pytest.raises(InputError, match="impossible"):
        law.at(v=3, d2=2)


@pytest.mark.parametrize(
    ("text", "values", "numeric"),
    [
        ("1:a,2:b", {"a": 3, "b": 1}, {1: 3, 2: 1}),
        ("k^(-beta)", {"beta": 2}, {count: Fraction(1, count**2) for count in range(1, 5)}),
        ("1 + c*d/k", {"c": 1}, lambda n, d: {count: 1 + Fraction(d, count) for count in range(1, n + 1)}),
    ],
)
def test_symbolic_weights_give_the_numeric_operator(text, values, numeric):
    for name, state in ("elitist-drift", {"d1": 2, "d2": 1}), ("drift", {"d1": 0, "d2": 0}):
        expected = formula(name, Mutation("custom", counts=numeric), SPACE, **state).expr
        assert formula(name, custom(text)).at(**SIZES, **state, **values).expr == expected


def test_negative_weights_are_refused():
    with pytest.raises(InputError, match="impossible"):
        formula("drift", custom("c - k"), SPACE, c=3)


def test_a_rate_can_be_a_formula_in_n():
    state = {"d1": 1, "d2": 1}
    free = formula("elitist-drift", Mutation(4, rate="p"), SPACE, **state).expr
    drift = formula("elitist-drift", Mutation(4, rate="ln(n)/n"), SPACE, **state)
    assert float(drift.evalf()) == pytest.approx(float(free.subs("p", math.log(4) / 4)))
    with pytest.raises(InputError, match="impossible"):
        formula("drift", Mutation(4, rate="ln(n)/n"), Space(1))
    with pytest.raises(InputError, match="a number is needed"):
        eht(SPACE, Algorithm(Mutation(4, rate="ln(n)/n")))


@pytest.mark.parametrize(("name", "mutation"), [("step", 3), ("drift-bound", 4), ("mean-time", 2), ("subspace", 1)])
def test_lambdify_gives_the_exact_value_in_every_module(name, mutation):
    general = formula(name, mutation)
    point = SIZES | {"d1": 2, "d2": 1, "k": -1, "d": 2, "gamma": 1, "q": 2, "lambda": 2}
    point = {key: point[key] for key in general.symbols}
    for module in None, "math", "mpmath":
        function = sympy.lambdify(list(general.symbols.values()), general.expr, module)
        assert float(function(*point.values())) == pytest.approx(float(general.at(**point).expr), rel=1e-14)


def test_lambdify_takes_arrays_and_survives_cancellation():
    function = sympy.lambdify(sympy.symbols("n1 n2 L"), formula("mean-time").expr)
    expected = [n * (float(mpmath.harmonic(n)) - math.log(2)) for n in (100, 200)]
    assert function(np.array([100, 200]), 0, 1) == pytest.approx(expected, rel=1e-12)


def test_an_exported_binomial_equals_sympys_own():
    assert formula("count", n2=0).expr - sympy.binomial(*sympy.symbols("n1 d")) == 0


def test_a_series_of_a_sum_with_symbolic_limits_is_refused():
    with pytest.raises(NotImplementedError, match=r"symeht\.expand"):
        sympy.series(formula("elitist-drift", Mutation(4, rate="p")).expr, sympy.Symbol("p"), 0, 2)
