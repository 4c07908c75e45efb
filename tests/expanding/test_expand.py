"""`expand`, against values far out."""

import random

import order_campaign
import pytest
import sympy
from mpmath import mp, mpf
from support import compile_latex

from symeht import InputError, LimitError, expand


def scaled_errors(values, stored, sizes):
    """What is left after the terms, in units of the remainder."""
    main = "+".join(f"({each['exact']})*({each['term']})" for each in stored["terms"]) or "0"
    unit = stored["remainder"].removeprefix("O")
    return [abs(values(n) - order_campaign.value(main, n)) / order_campaign.value(unit, n) for n in sizes]


def test_the_remainder_has_the_order_that_is_stated():
    generator, tried = random.Random(2), 0
    for _ in range(40):
        formula = order_campaign.positive_formula(generator)
        stored = expand(formula, "n", 4).to_json()
        if stored["remainder"] not in (None, "0"):
            with mp.workdps(1500):
                errors = scaled_errors(lambda n: order_campaign.value(formula, n), stored, (10**40 + 1, 10**160))  # noqa: B023
            assert max(errors) < 200, formula
            tried += 1
    assert tried >= 20


@pytest.mark.parametrize(
    "term",
    [
        "1/k^3",
        "sqrt(k)",
        "ln(k)",
        "k*ln(k)",
        "2^k/k",
        "1/factorial(k)",
        "ln(k)/k",
        "exp(sqrt(k))",
        "sqrt(n+k)",
        "exp(-k^2/n)",
    ],
)
def test_sums_against_adding_up(term):
    stored = expand(f"sum({term}, k, 1, n)", "n", 3).to_json()

    def total(n):
        return sum(order_campaign.value(term.replace("k", f"({k})"), n) for k in range(1, n + 1))

    with mp.workdps(250):
        near, far = scaled_errors(total, stored, (25, 100))
    assert stored["terms"] and far < 2 * near + mpf(1) / 10 < 100


def test_the_forms_of_a_result(cli, tmp_path):
    outcome = cli("expand n*H(n) --as n --terms 2 --format json")
    assert (outcome.status, outcome.json["grade"], outcome.json["remainder"]) == (0, "proved", "O(1)")
    assert outcome.json["terms"] == [
        {"term": "n*ln(n)", "coefficient": "1", "exact": "1", "error": 0},
        {"term": "n", "coefficient": "0.577215664901533", "exact": "euler", "error": 0},
    ]
    found = expand("Pr[X = 1]", "n", 2, assume="X ~ Bin(n, 1/n)")
    assert found.terms[1][0] == 1 / (2 * sympy.E) and str(found.remainder) == "n**(-2)"
    body = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}\[{found.latex()}\]\end{{document}}"
    (tmp_path / "series.tex").write_text(body)
    assert compile_latex(tmp_path / "series.tex") == []


def test_a_series_that_depends_on_a_constant_says_so(cli):
    outcome = cli("expand n^a+n --format json")
    assert (outcome.status, outcome.json["grade"]) == (3, None) and "1 - a" in outcome.json["reason"]
    assert [each["term"] for each in expand("n^a + n", assume="a > 1").to_json()["terms"]] == ["n^a", "n"]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (("n", "m"), InputError),
        (("n*k", "n,k"), InputError),
        (("n", "n", 0), InputError),
        (("n", "n", 21), LimitError),
        (("E[X]",), InputError),
    ],
)
def test_bad_requests(arguments, error):
    with pytest.raises(error):
        expand(*arguments)
