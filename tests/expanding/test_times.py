"""`expand @time`: closed forms against exact chains, and fits against known series."""

from fractions import Fraction

import mpmath
import pytest
from support import fraction

from symeht import Algorithm, Mutation, Problem, Space, eht
from symeht.expanding.fitting import fitted
from symeht.expanding.times import closed_time
from symeht.expressions.evaluation import evaluate
from symeht.expressions.tree import symbol


def leading_ones(n):
    return Problem("leadingones", Space.bits(n))


@pytest.mark.parametrize(
    ("landscape", "algorithm"),
    [
        (Space.bits, Algorithm("one-bit")),
        (lambda n: Space(0, n, 3), Algorithm("one-bit", ties="parents")),
        (lambda n: Space(0, n, 2), Algorithm("offspring-fair")),
        (lambda n: Space(n, 2, 1), Algorithm("offspring-fair")),
        (leading_ones, Algorithm("one-bit")),
        (leading_ones, Algorithm("bitwise", ties="parents")),
        (leading_ones, Algorithm(Mutation("bitwise", rate="3/(2n)"), ties="uniform")),
    ],
)
def test_a_closed_form_is_the_exact_time(landscape, algorithm):
    n = symbol("n")
    closed = closed_time(lambda size: (landscape(size), algorithm), n)
    for size in (2, 3, 6):
        value = evaluate(closed, {n: size})
        assert Fraction(int(value.p), int(value.q)) == fraction(eht(landscape(size), algorithm, variance=True).value)


def test_a_time_with_a_closed_form_is_proved(cli):
    found = cli("expand @time --mutation one-bit --terms 3 --format json").json
    assert (found["grade"], [each["exact"] for each in found["terms"]]) == ("proved", ["1", "euler - ln(2)", "1/2"])


def test_the_published_series_of_onemax(cli):
    """Hwang, Panholzer, Rolin, Tsai and Chen (2018)."""
    found = cli("expand @time --mutation bitwise --terms 4 --timeout 60 --format json").json
    published = {"n*ln(n)": mpmath.e, "n": -1.8925417883, "ln(n)": mpmath.e / 2, "1": 0.59789875}
    assert (found["grade"], found["remainder"]) == ("empirical", "O(ln(n)/n)")
    assert [each["term"] for each in found["terms"]] == list(published)
    for each in found["terms"]:
        assert abs(float(each["coefficient"]) - published[each["term"]]) < 1e-7 and 0 < each["error"] < 1e-7


def values_of(function):
    with mpmath.workdps(130):
        return {n: Fraction(mpmath.nstr(function(mpmath.mpf(n)), 120)) for n in range(30, 200, 7)}


@pytest.mark.parametrize(
    ("function", "base", "series"),
    [
        (lambda n: n * mpmath.harmonic(n), 1, [(1, 1, 1), (1, 0, float(mpmath.euler)), (0, 0, 0.5)]),
        (lambda n: n**2 / (1 + 3 / mpmath.sqrt(n)) ** 0.5, 1, [(2, 0, 1), (1.5, 0, -1.5), (1, 0, 3.375)]),
        (lambda n: 3**n * n / (n + 2), 3, [(0, 0, 1), (-1, 0, -2), (-2, 0, 4)]),
    ],
)
def test_a_fit_finds_a_known_series_within_its_errors(function, base, series):
    fit = fitted(values_of(function), 3)
    assert (fit.base, [tuple(each.shape) for each in fit.terms]) == (base, [row[:2] for row in series])
    assert all(abs(each.value - row[2]) <= each.error + 1e-15 for each, row in zip(fit.terms, series, strict=True))


def test_values_that_depend_on_parity_fit_nothing():
    assert fitted(values_of(lambda n: n * (2 + (-1) ** n)), 3) is None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("@time --space nasbench101", "fixes the size"),
        ("@time --n1 3 --n2 3 --L 2", "cannot be given"),
        ("@time --L 2", "about operations"),
        ("@time --as lambda", "n, n1 or n2"),
        ("@time --q 2", "infinite"),
        ("@time --assume n>3", "no other symbols"),
        ("@relay", "or @time"),
        ("n^2 --lambda 2", "model of @time"),
    ],
)
def test_bad_requests(cli, arguments, words):
    outcome = cli(f"expand {arguments}")
    assert outcome.status == 2 and words in outcome.err
