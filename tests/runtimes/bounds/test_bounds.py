from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import naive
import pytest
import sympy
from hypothesis import given, settings
from strategies import models
from support import algorithm_in, compile_latex, fraction, reference, space_in

from symeht import Algorithm, AverageDriftLemma, InputError, Mutation, Space, Table, bounds, eht, formula
from symeht.runtimes.bounds.lower import Tree
from symeht.runtimes.bounds.reach import Reach
from symeht.typesetting.blocks import PREAMBLE, environment

d, gamma, lam, t = sympy.symbols("d gamma lambda t")
PROVED = ["worst-drift", "exact-drift", "envelope", "tree", "combined", "relay", "trap", "lineages", "takeover"]
PROVED += ["closed-lower", "closed-upper"]


def assert_sound(landscape, algorithm):
    time, found = eht(landscape, algorithm).value, bounds(landscape, algorithm, PROVED)
    for bound in found.bounds:
        value = sympy.oo if bound.approx == "oo" else sympy.Rational(bound.approx)
        assert bound.grade == "proved" and (value <= time if bound.side == "lower" else time <= value), bound
    assert {bound.method for bound in found.bounds} | found.omitted.keys() == set(PROVED)
    return found


def test_the_tree_is_rounded_outwards_and_no_further():
    n, missed = 6, [Fraction(min(d, 1)) for d in range(7)]
    for row in Tree(Reach(Space(n), Mutation("one-bit"))).arrivals[:12]:
        exact = 1 - sum(comb(n, d) * missed[d] for d in range(n + 1)) / 2**n
        assert 0 <= Fraction(float(row[0])) - exact < 1e-10
        missed = [own * (d * missed[d - 1] + (n - d) * missed[min(d + 1, n)]) / n for d, own in enumerate(missed)]


@settings(max_examples=300)
@given(models(most_genotypes=(64, 12, 6, 4)))
def test_proved_bounds_bracket_the_exact_time(model):
    assert_sound(*model)


@pytest.mark.parametrize(
    ("space", "size"), [(Space(6, 0, 1), 5), (Space(2, 2, 3), 3), (Space(0, 3, 2), 9), (Space(2, 0, 1), 24)], ids=str
)
@pytest.mark.parametrize("mutation", [Mutation(1), Mutation(2), Mutation(4), Mutation(4, rate="3/4")], ids=str)
def test_upper_bounds_hold_for_larger_populations(space, size, mutation):
    for ties, init in ("parents", "multiset"), ("offspring", "iid"):
        assert assert_sound(space, Algorithm(mutation, size, ties=ties, init=init)).upper


@pytest.mark.parametrize("row", reference("values.json", "bounds"))
def test_reference_bounds(row):
    found = bounds(space_in(row), algorithm_in(row), ["worst-drift", "envelope"])
    for bound in found.bounds:
        assert abs(Fraction(bound.approx) / Fraction(row[bound.method]) - 1) < 1e-22


@pytest.mark.parametrize(
    ("mutation", "size", "combined", "time", "lineages"),
    [
        (1, 1, 83.82, 114.48, 153.66),
        (2, 20, 25.26, 31.86, 48.07),
        (4, 1, 188.77, 240.20, 360.36),
        (4, 20, 25.75, 37.98, 144.62),
    ],
)
def test_the_bracket_on_nasbench101(mutation, size, combined, time, lineages):
    found = bounds(Space(21, 5, 2), Algorithm(mutation, size), PROVED[3:])
    assert [round(float(found[method]), 2) for method in ("combined", "lineages")] == [combined, lineages]
    assert float(found.lower) < time < float(found.upper) < 2.01 * float(found.lower)


@pytest.mark.parametrize("row", reference("values.json", "drift-bound"))
def test_reference_drift_bounds(row):
    values = {"d": row["d"], "gamma": row["gamma"], "lambda": row["lambda"]}
    assert formula("drift-bound", algorithm_in(row).mutation, space_in(row), **values).expr == sympy.Rational(
        row["value"]
    )


@pytest.mark.parametrize("space", [Space(2, 2, 2), Space(0, 3, 2), Space(3, 0, 1)], ids=str)
@pytest.mark.parametrize(
    "mutation", [Mutation(1), Mutation(2), Mutation(3, q=2), Mutation(3, q=3), Mutation(4, rate="4/5")], ids=str
)
def test_the_drift_bound_matches_enumeration(space, mutation):
    reach = Counter()
    for parent, j in product(space.genotypes(), range(space.n)):
        law = naive.children(space, mutation, parent).items()
        key = sum(naive.class_of(space, parent)), j
        reach[key] = max(reach[key], sum(chance for child, chance in law if sum(naive.class_of(space, child)) <= j))
    general = formula("drift-bound", mutation).expr.subs({"n1": space.n1, "n2": space.n2, "L": space.L})
    for far, members in product(range(space.n + 1), (1, 3)):
        farther = [max((reach[e, j] for e in range(far + 1, space.n + 1)), default=0) for j in range(far)]
        bound = sum(1 - (1 - reach[far, j]) ** members * (1 - farther[j]) ** (3 - members) for j in range(far))
        assert fraction(general.subs({d: far, gamma: members, lam: 3})) == bound


@given(models())
def test_exact_laws_match_enumeration(model):
    process = naive.Process(*model)
    exact, enclosed = (eht(*model, generations=3, digits=digits).generations for digits in (None, 20))
    for generation, ball, law in zip(exact, enclosed, process.laws(3), strict=True):
        cells, alive = Counter(), sum(law.values())
        for state, mass in law.items():
            cells[process.cell(state)] += mass
        assert {cell: fraction(mass.value) for cell, mass in generation.occupancy.items()} == +cells
        assert fraction(generation.survival.value) == alive
        assert Fraction(ball.survival.interval[0]) <= alive <= Fraction(ball.survival.interval[1])
        fall = sum(
            mass * chance * (process.cell(state)[0] - process.cell(other)[0])
            for state, mass in law.items()
            for other, chance in process.moves[state].items()
        )
        assert fraction(generation.average_drift.value) == fall / alive if alive else generation.average_drift is None


def test_the_theorem_with_the_exact_law_is_exact_drift():
    space, algorithm = Space(3, 1, 2), Algorithm("bitwise", 2)
    bound = formula("drift-bound", "bitwise", space, lambda_=2)
    averages = [
        sum(mass.value * bound.at(d=far, gamma=members).expr for (far, members), mass in each.occupancy.items())
        / each.survival.value
        for each in eht(space, algorithm, generations=12).generations
    ]
    expected = formula("initial-distance", space=space, lambda_=2).expr / max(averages)
    assert float(bounds(space, algorithm, "exact-drift").lower) == pytest.approx(float(expected), rel=1e-9)


@pytest.mark.parametrize("occupancy", [d / 50, sympy.exp(-d) / gamma, sympy.binomial(5, d) / 16])
@pytest.mark.parametrize("mutation", [Mutation(2), Mutation(3, q=2)], ids=str)
def test_an_assumed_law_gives_the_theorems_value(mutation, occupancy):
    theorem = formula("theorem", mutation, Space(3, 1, 2), lambda_=2, occupancy=occupancy)
    bound = bounds(Space(3, 1, 2), Algorithm(mutation, 2), "assumed-drift", assume=occupancy)["assumed-drift"]
    assert float(bound) == pytest.approx(float(theorem.evalf()), rel=1e-12)
    assert bound.grade == theorem.grade == "conditional" and len(bound.premises) == 1 + (not occupancy.has(gamma))


def test_assumed_laws_are_checked():
    def assumed(occupancy):
        return bounds(Space(4), Algorithm(), "assumed-drift", assume=occupancy)["assumed-drift"]

    assert "before generation" in assumed(sympy.exp(-d * (t + 1))).premises[-1]
    for occupancy, cause in (
        (d - 2, "negative"),
        (1 / (d - 1), "undefined"),
        (0 * d, "no weight"),
        (sympy.Symbol("u"), "not u"),
    ):
        with pytest.raises(InputError, match=cause):
            assumed(occupancy)


@given(models())
def test_lemma_1_is_sound_in_both_directions(model):
    if isinstance(model[0], Table) and not model[0]._ranks.any():
        return
    lemma, time = AverageDriftLemma(*model), eht(*model).value
    for side in "lower", "upper":
        try:
            bound = getattr(lemma, f"{side}_bound")()
        except InputError as error:
            assert "no positive c" in str(error)
        else:
            assert (
                bound.grade == "proved" and (sympy.Rational(bound.approx) - time) * (1 if side == "upper" else -1) >= 0
            )


def test_lemma_1_checks_its_hypothesis():
    small, large = AverageDriftLemma(Space(4), Algorithm()), AverageDriftLemma(Space(21, 5, 2), Algorithm(4, 20))
    assert small.upper_bound("1/4").grade == small.lower_bound("0.6").grade == "proved"
    with pytest.raises(InputError, match="hypothesis is false"):
        small.upper_bound("0.26")
    with pytest.raises(InputError, match="positive"):
        small.upper_bound(0)
    assert (large.lower_bound(4).grade, large.lower_bound(1).grade, large.upper_bound("1/200").grade) == (
        "proved",
        "conditional",
        "proved",
    )


def test_the_command_lists_every_bound_with_its_grade(cli, tmp_path):
    result = cli("bounds --n1 6 --n2 2 --L 2 --mutation 4 --lambda 5 --format json").json
    grades = {bound["method"]: bound["grade"] for bound in result["bounds"]}
    assert grades["fitted-drift"] == grades["average-drift"] == "empirical" and grades["takeover"] == "proved"
    assert result["omitted"].keys() == {"assumed-drift", "exact-drift", "trap"} and result["simulated"]["mean"]
    (tmp_path / "bounds.tex").write_text(
        r"\documentclass{article}" + PREAMBLE + environment("document", cli("bounds --n1 4 --format latex").out)
    )
    compile_latex(tmp_path / "bounds.tex")


def test_a_trap_makes_every_population_slow():
    assert bounds(Space(21, 5, 2), Algorithm(Mutation(3, q=2), 50), "trap").lower.approx == "oo"
