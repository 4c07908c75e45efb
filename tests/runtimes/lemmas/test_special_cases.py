"""Lemmas in special cases: what they print, and that the rewriting changed no value."""

import random
from fractions import Fraction
from itertools import islice, product

import pytest

from symeht import Mutation, formula
from symeht.expressions.evaluation import exact_value, holds_at
from symeht.expressions.tree import symbol

FREE_RATE = Mutation("bitwise", rate="p")


@pytest.mark.parametrize(
    ("name", "mutation", "values", "textbook"),
    [
        ("count", 1, {"L": 1}, "binomial(n, d)"),
        ("count", 1, {"n1": 0}, "binomial(n2, d)*L^d"),
        ("step", 1, {"L": 1}, "d/n if k = -1; (n - d)/n if k = 1; 0 otherwise"),
        ("step", 3, {"q": 2, "k": -2, "n2": 0}, "binomial(d1, 2)/binomial(n1, 2)"),
        (
            "step",
            FREE_RATE,
            {"L": 1},
            "sum(binomial(d, a)*binomial(n - d, k + a)*p^(k + 2*a)*(1 - p)^(n - k - 2*a), "
            "a, max(0, -k), min(d, n - d - k))",
        ),
        ("elitist-drift", 3, {"q": 1}, "(d1 + d2/L)/n"),
        ("time", 1, {"L": 1}, "n*H(d)"),
        ("time", 1, {"n1": 0}, "L*n2*H(d2)"),
    ],
)
def test_textbook_forms(name, mutation, values, textbook):
    assert repr(formula(name, mutation, **values)).partition(" = ")[2].partition("  [")[0] == textbook


def points(special, values):
    """Every class and change of the smallest spaces. The rate 1 makes a base 0."""
    sizes = {"n1": range(4), "n2": range(3), "L": (1, 3), "q": (1, 2, 3), "p": (1, Fraction(2, 7)), "lambda": (2,)}
    sizes |= {"d1": range(4), "d2": range(3), "d": range(4), "gamma": (1, 2)}
    sizes |= {"k": range(-3, 4), "k1": range(-2, 3), "k2": range(-1, 2)}
    names, chance = list(special.symbols), random.Random(str(values))
    everything = list(product(*(sizes[name] for name in names)))
    chance.shuffle(everything)
    for chosen in everything:
        point = dict(zip(map(symbol, names), chosen, strict=True))
        if all(holds_at(condition, point) for condition in special._conditions):
            yield point


SPECIAL = [{"n2": 0}, {"n1": 0}, {"L": 1}]
LAWS = [
    *((name, 1, values) for name in ("count", "time", "mean-time", "initial-distance") for values in SPECIAL),
    *(
        (name, mutation, values)
        for name in ("step", "drift-bound")
        for mutation in (3, FREE_RATE)
        for values in SPECIAL
    ),
    *((name, 3, {"q": 1}) for name in ("transition", "elitist-step")),
    ("elitist-drift", 3, {"q": 2}),
    ("step", 3, {"k": -1, "d2": 0}),
    ("step", 4, {"k": -1, "n2": 0}),
    ("elitist-transition", 4, {"n2": 0}),
]


@pytest.mark.parametrize(("name", "mutation", "values"), LAWS, ids=str)
def test_a_special_case_has_the_values_of_the_general_formula(name, mutation, values):
    general, special = formula(name, mutation)._tree, formula(name, mutation, **values)
    given, tree = {symbol(key): value for key, value in values.items()}, special._tree
    tried = list(islice(points(special, values), 60))
    assert tried
    for point in tried:
        assert exact_value(tree, point) == exact_value(general, point | given), point
