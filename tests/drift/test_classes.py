"""Drift theorems on states (d1, d2), against the exact times."""

import pytest

from symeht import InputError, Space, drift_theorem, formula

SIZES = {"n1": 3, "n2": 2, "L": 2}


def test_a_potential_of_the_class_bounds_the_exact_time():
    bound = drift_theorem("multiplicative", "d/n", "1/(L*n)", potential="d1 + L*d2", mutation="one-bit")
    assert bound.grade == "proved"
    assert formula("time", d1=3, d2=2, **SIZES).evalf() <= bound.at(**SIZES).evalf()


def test_fitness_levels_on_a_space_give_the_exact_time():
    bound = drift_theorem("fitness-levels", "d/Q", mutation="offspring-fair", space=Space(**SIZES))
    assert bound.grade == "proved" and bound.expr == formula("time", 2, d1=3, d2=2, **SIZES).expr


def test_mixed_alphabets_have_a_count_for_each_group():
    space = Space.genes("2x4,3x2,1x3")
    exact = formula("time", 1, space, d1=2, d2=3, d3=1)
    bound = drift_theorem("multiplicative", "d/n", "1/(3*n)", potential="3*d1 + d2 + 2*d3", mutation=1, space=space)
    assert bound.grade == "proved" and exact.evalf() <= bound.evalf() < 3 * exact.evalf()
    levels = drift_theorem("fitness-levels", "d/Q", mutation="offspring-fair", space=space)
    assert levels.grade == "proved" and levels.expr == formula("time", 2, space, d1=2, d2=3, d3=1).expr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"drift": "(d1 + d2)/n", "bound": "1/n", "mutation": 1}, "is false at"),
        ({"drift": "d/(2*n)", "bound": "1/(2*n)", "mutation": 1, "space": Space.genes("1x4,1x3")}, "is false at"),
        ({"drift": "d/n", "bound": "1/n", "assume": "X ~ Bin(3, 1/2)"}, "random variables"),
        ({"drift": "d1/n", "bound": "d1"}, "are the state"),
        ({"drift": "d/n", "bound": "1/n", "assume": "d2 = 0", "space": Space(2)}, "are the state"),
        ({"drift": "1/n", "bound": "1/n", "potential": "d1 + L*d2", "mutation": 4}, "trade"),
        ({"drift": "1/n", "bound": "1/n", "potential": "d1 + L*d2", "start": "2"}, "the start is n"),
    ],
)
def test_what_does_not_follow_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        drift_theorem("multiplicative", **options)
