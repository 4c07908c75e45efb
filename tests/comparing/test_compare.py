import random
from fractions import Fraction
from itertools import product

import pytest
import sympy
from support import compile_latex

from symeht import Algorithm, InputError, Space, bounds, compare, eht, formula
from symeht.typesetting.blocks import PREAMBLE, environment

WHOLE = "n in Z, n >= 1"


@pytest.mark.parametrize(
    ("first", "second", "assume", "relation"),
    [
        ("H(n)", "1 + ln(n)", WHOLE, "<="),
        ("H(n)", "ln(n)", WHOLE, ">"),
        (r"\frac{n(n-1)}{2}", r"\binom{n}{2}", WHOLE, "="),
        ("(1 - p)^n", "1 - n*p", WHOLE + ", 0 < p < 1", ">="),
        ("1/(n - 3)", "1", WHOLE, "unknown"),
    ],
)
def test_relations(first, second, assume, relation):
    assert compare(first, second, assume=assume).relation == relation


@pytest.mark.parametrize(
    ("first", "second", "crossings"),
    [("H(n)", "10", (12367,)), ("2^n", "n^10", (2, 59)), ("n^2", "100*n*ln(n)", (2, 648))],
)
def test_integer_crossings_are_found_and_shown_to_be_all(first, second, crossings):
    found = compare(first, second, assume=WHOLE)
    assert (found.relation, found.crossings, found.complete) == ("crosses", crossings, True)


@pytest.mark.parametrize("seed", range(6))
def test_regions_of_random_polynomials_agree_with_evaluation(seed):
    generator = random.Random(seed)
    roots = [Fraction(generator.randint(2, 900), generator.choice([1, 2, 3])) for _ in range(3)]
    found = compare("*".join(f"(n - {root})" for root in roots), "0", assume=WHOLE)
    assert found.relation == "crosses"
    for first, last, relation in found.regions if found.complete else found.regions[:1]:
        for n in range(first or 1, (last or 1000) + 1):
            value = (n - roots[0]) * (n - roots[1]) * (n - roots[2])
            assert relation == {-1: "<", 0: "=", 1: ">"}[sympy.sign(value)]


def test_a_dip_between_the_probes_is_never_called_complete():
    found = compare("(n - 10)*(n - 1000001)*(n - 1000005)", "0", assume=WHOLE, timeout=2)
    assert found.crossings == (11, 1000002, 1000006) or not found.complete


def test_real_crossings_are_exact_or_certified():
    assert compare("x^2", "x", assume="x >= 0").crossings == (("1", "1"),)
    found = compare("x^2", "2", assume="x > 0")
    ((low, high),) = found.crossings
    assert Fraction(low) ** 2 < 2 < Fraction(high) ** 2 < 2 + 1e-13 and found.complete


def test_endless_crossings_are_cut_off_and_incomplete():
    found = compare("n - 2*floor(n/2)", "1/2", assume=WHOLE)
    assert found.crossings == tuple(range(2, 52)) and not found.complete


def test_a_crossing_beyond_all_floats():
    (crossing,) = compare("1000", "ln(n)", assume=WHOLE, timeout=4).crossings
    assert crossing == sympy.ceiling(sympy.exp(1000).evalf(600))


def test_when_one_bit_improves_more_often_than_offspring_fair():
    one, fair = (formula("step", mutation, k=-1) for mutation in (1, 2))
    condition = compare(one, fair).condition
    assert condition.is_polynomial()
    for values in product(range(3), range(1, 3), range(1, 4), range(3), range(3)):
        point = dict(zip(sympy.symbols("n1 n2 L d1 d2"), values, strict=True))
        if values[3] <= values[0] and values[4] <= values[1]:
            assert sympy.sign(condition.subs(point)) == sympy.sign((one.expr - fair.expr).subs(point))


@pytest.mark.parametrize(
    ("first", "second", "assume", "limit", "asymptotic", "leading"),
    [
        ("n*H(n)", "e*n*ln(n)", (), "1/e", "Theta", "n*ln(n)"),
        ("n*(H(n) - ln(2) - H(n/2))", "1", (), "-1/2", "Theta", "-1/2"),  # SymPy says -oo
        ("sum(k^2, k, 1, n)", "n^2", (), "oo", "omega", "n^3/3"),
        ("n*ln(n)/lambda + n", "n*ln(n)", "lambda = n", "0", "o", "n"),
        ("n*ln(n)/lambda + n", "n*ln(n)", "lambda >= 1", "1/lambda", "Theta", "n*ln(n)/lambda"),
        ("binomial(2*n, n)", "4^n/sqrt(n)", (), "1/sqrt(pi)", "Theta", "4^n/(sqrt(pi)*sqrt(n))"),
    ],
)
def test_limits(first, second, assume, limit, asymptotic, leading):
    found = compare(first, second, assume=assume, limit="n", timeout=30)
    stored = found.to_json()
    assert (stored["ratio_limit"], found.asymptotic, stored["leading"][0]) == (limit, asymptotic, leading)
    assert isinstance(found.ratio_limit, sympy.Expr) and isinstance(found.leading[0], sympy.Expr)


def test_a_limit_that_depends_on_a_constant_is_given_case_by_case():
    found = compare("n^a", "n^2", limit="n")
    assert found.ratio_limit is None
    assert {"the ratio tends to oo if a > 2", "the ratio tends to 0 if a < 2"} <= set(found.notes)


def test_expectations_are_compared_by_their_formulas():
    found = compare("E[X^2]", "n^2", assume="X ~ Bin(n, 1/2)", limit="n")
    assert (found.relation, found.ratio_limit, found.to_json()["ratio_grade"]) == ("<=", sympy.Rational(1, 4), "proved")


def test_a_ratio_that_oscillates_has_no_limit(cli):
    outcome = cli("compare n-2*floor(n/2) 1 --as n --format json")
    assert outcome.status == 3 and outcome.json["ratio_limit"] is None


def test_a_users_bound_against_exact_times(cli):
    times = {n: eht(Space(n, 0, 1), Algorithm("bitwise")).value for n in range(2, 13)}
    first = min(n for n, time in times.items() if time > 4 * n)
    outcome = cli("compare 4*n @time --over n=2..12 --mutation bitwise --side upper --format json")
    assert outcome.status == 1 and outcome.json["first_violation"]["upper"] == first
    ratios = [float(4 * n / time) for n, time in times.items()]
    assert outcome.json["slack"] == pytest.approx([min(ratios), max(ratios)])
    assert cli("compare e*n*H(n) @time --over n=2..12 --mutation bitwise --side upper").status == 0


def test_operators_are_ranked_by_times_and_never_by_lower_bounds(cli):
    assert cli("compare @time:1 @time:2 --space nasbench101 --format json").json["relation"] == ">"
    lower = cli("compare @combined:1 @combined:2 --space nasbench101 --format json").json
    assert lower["relation"] == "<" and "not the algorithms" in lower["notes"][0]
    brackets = [bounds(Space(21, 5, 2), Algorithm(each, 20), ["combined", "lineages"]) for each in (1, 2)]
    assert compare(*brackets).relation == "unknown"


def test_rounding_does_not_make_equal_bounds_differ(cli):
    found = cli("compare @envelope @relay @time --n1 8 --mutation 2 --format json").json
    assert [each["relation"] for each in (found, *found["others"])] == ["unknown", "<=", "<="]


def test_the_table_compiles_and_the_plot_is_drawn(tmp_path):
    found = compare("n^2", "10*n + 24", "n*H(n)", assume=WHOLE)
    found.plot(tmp_path / "bounds.pdf")
    body = found.latex() + "\n\n" + r"\includegraphics[width=\linewidth]{bounds.pdf}"
    assert r"\toprule" in body and r"13 & $169" in body
    (tmp_path / "page.tex").write_text(r"\documentclass{article}" + PREAMBLE + environment("document", body))
    assert max(compile_latex(tmp_path / "page.tex"), default=0) < 20


@pytest.mark.parametrize(
    "words",
    [
        "n",
        "n n+ ",
        "n E[T]",
        "n m --as 2",
        "n @time",
        "m @time --n1 3",
        "n @time --over n=5..2",
        "n @time --over z=1..2",
        "n 1 --timeout 0",
        "n m --plot x.pdf",
        "n 1 --side upper",
        "n @nothing",
    ],
)
def test_bad_requests(cli, words):
    outcome = cli(f"compare {words}")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)


def test_a_comparison_is_not_a_truth_value():
    with pytest.raises(TypeError):
        bool(compare("1", "2"))
    with pytest.raises(InputError):
        compare("1", object())


@pytest.mark.parametrize(("second", "count"), [("p/4 + p^2", 2), ("p/4", 1), ("p/3 + p^2", 2)])
def test_a_crossing_very_near_a_tie_is_found(second, count):
    result = compare("p^(101/100)", second, assume="0 <= p <= 1")
    least = Fraction(1, int(second[2])) ** 100
    assert len(result.crossings) == count and abs(Fraction(result.crossings[0][0]) / least - 1) < 1e-12
    assert [region.relation for region in result.regions[:2]] == ["=", "<"]


def test_crossings_are_not_complete_while_a_gap_is_unproved():
    result = compare("p^(10001/10000)", "p/4 + p^2", assume="0 <= p <= 1", timeout=2)  # they cross near 1e-6021
    assert result.complete is False and "not proved between them" in repr(result)
    assert result.regions[1].first != "0"


def test_a_sweep_with_gaps_speaks_of_its_points_only():
    result = compare("(n - 5)^2", "1", over={"n": [2, 10]})
    assert result.complete is False and "2 given values" in repr(result)


@pytest.mark.parametrize("proof", ["keeps_sign", "is_monotone"])
def test_crossings_are_complete_only_by_the_kernel(monkeypatch, proof):
    monkeypatch.setattr(f"symeht.comparing.completeness.{proof}", lambda *_: False)
    assert compare("x^2", "2", assume="x > 0").complete is False
