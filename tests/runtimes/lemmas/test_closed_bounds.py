"""The closed-form theorems. test_bounds.py also holds them against exact times on random small models."""

import json
import math
import random

import pytest

from symeht import Algorithm, InputError, Mutation, Problem, Space, Table, bounds, check, eht, formula, simulate
from symeht.cli import main
from symeht.expressions.arranging import arranged
from symeht.expressions.functions import MIN
from symeht.expressions.text import to_text

CLOSED = ["closed-lower", "closed-upper"]
WHOLE = "n1 in Z, n1 >= 3, lambda in Z, lambda >= 1"


def random_model(seed):
    draw = random.Random(seed)
    space = Space(draw.choice([0, 3, 20, 60]), draw.randint(3, 12), draw.choice([1, 2, 5]))
    mutation = draw.choice([Mutation(1), Mutation(2), Mutation(4), Mutation(4, rate="1/(2n)"), Mutation(4, rate="2/n")])
    ties, init = draw.choice(["offspring", "parents", "uniform"]), draw.choice(["iid", "multiset"])
    return space, Algorithm(mutation, draw.choice([1, 2, 5, 20, 100]), ties=ties, init=init)


def value(name, space, algorithm):
    return float(formula(name, algorithm.mutation, space, lambda_=algorithm.population).evalf())


@pytest.mark.parametrize("seed", range(30))
def test_they_bracket_simulated_times(seed):
    space, algorithm = random_model(seed)
    runs = simulate(space, algorithm, runs=200, seed=seed, device="cpu", threads=1)
    assert value("lower-bound", space, algorithm) < runs.mean < value("upper-bound", space, algorithm)


@pytest.mark.parametrize("space", [Space.bits(200), Space(0, 60, 4), Space(21, 5, 2)], ids=str)
@pytest.mark.parametrize("mutation", [1, 2, 4])
def test_one_parent_is_within_a_small_factor(space, mutation):
    algorithm = Algorithm(mutation)
    time = float(eht(space, algorithm, digits=10))
    assert time / 4 < value("lower-bound", space, algorithm) < time < value("upper-bound", space, algorithm) < 5 * time


def test_the_race_holds_where_it_beats_one_lineage():
    # With many values for an operation, that happens at a size that can be simulated.
    space, algorithm = Space(0, 30, 200), Algorithm("one-bit", 64)
    race = value("upper-bound", space, algorithm)
    assert race < 0.75 * value("upper-bound", space, Algorithm("one-bit"))
    assert simulate(space, algorithm, runs=40, seed=1, device="cpu", threads=1).mean < race


@pytest.mark.parametrize("seed", range(30))
def test_they_are_as_sharp_as_the_plain_arguments(seed):
    space, algorithm = random_model(seed)
    n, values, size, mutation = space.n, space.L, algorithm.population, algorithm.mutation
    neighbours, harmonic = space.n1 + values * space.n2, sum(1 / d for d in range(1, n + 1))
    patience = 1 / mutation.rate.at(n) if mutation.rate else {1: n, 2: neighbours}[mutation.number]
    wrong = space.n1 / 2 + space.n2 * values / (values + 1)
    repairing = (patience - 1) / size * (math.log(wrong / (1 + math.log(size))) - 1 / math.e)
    plain_lower = max(math.log2(space.size / size) - 1, repairing)
    assert max(value("lower-bound", space, algorithm), 0) >= plain_lower - 1e-9
    takeover = math.e * values * n * harmonic / size + n * (1 + math.e + 4 * math.log2(4 * math.e * values))
    plain = {Mutation(1): n * values * harmonic, Mutation(2): neighbours * harmonic, Mutation(4): takeover}
    assert value("upper-bound", space, algorithm) <= plain.get(mutation, math.inf) + 1e-9


@pytest.mark.parametrize(
    ("name", "mutation", "calculations"),
    [("lower-bound", 1, 3), ("upper-bound", 2, 6), ("upper-bound", 4, 6), ("upper-bound", Mutation(4, rate="p"), 3)],
)
def test_check_proves_every_calculation_of_the_printed_proof(tmp_path, capsys, name, mutation, calculations):
    found = formula(name, mutation)
    assert sum(step.lhs is not None for step in found.derivation) == calculations
    (tmp_path / "theorem.tex").write_text(found.theorem("theorem"))
    main(["check", str(tmp_path / "theorem.tex"), "--format", "json", "--jobs", "1", "--no-cache"])
    statuses = [step["status"] for step in json.loads(capsys.readouterr().out)["steps"] if not step["inline"]]
    assert statuses.count("proved") == calculations and set(statuses) == {"proved", "premise"}


def on_bit_strings(name, mutation):
    """The theorem in n1, and its order in n1."""
    found = formula(name, mutation, n2=0, L=1)
    return found._tree, found.order.replace("ln(", "LN(").replace("n", "n1").replace("LN(", "ln(")


@pytest.mark.parametrize("mutation", [1, 4])
def test_check_proves_the_upper_order_for_all_population_sizes_at_once(mutation):
    bound, order = on_bit_strings("upper-bound", mutation)
    if bound.head is MIN:
        bound = max(bound.args, key=lambda part: part.size)
    assert check(f"{to_text(arranged(bound))} = {order}", assume=[WHOLE], growing="n1,lambda").verdict == "proved"


@pytest.mark.parametrize("size", ["5", "exp(sqrt(n1))"])
def test_check_proves_the_lower_order_at_both_ends_of_its_range(size):
    bound, order = on_bit_strings("lower-bound", 4)
    claim = f"{to_text(arranged(bound))} = {order}".replace("lambda", size)
    assert check(claim, assume=["n1 in Z, n1 >= 3"], growing="n1").verdict == "proved"


def test_json_has_the_order_and_a_value_rounded_outwards():
    lower, upper = (formula(name, 4, Space(21, 5, 2), lambda_=20) for name in ("lower-bound", "upper-bound"))
    assert (lower.order, upper.order) == ("Omega(n*ln(n)/lambda + n)", "O(n*ln(n)/lambda + n)")
    assert lower.to_json()["order"] == lower.order and lower.to_json()["grade"] == "proved"
    found = bounds(Space(21, 5, 2), Algorithm(4, 20), CLOSED)
    assert [bound.approx for bound in found.bounds] == [lower.to_json()["approx"], upper.to_json()["approx"]]
    assert float(found.lower) == pytest.approx(math.log2(2**21 * 3**5 / 20) - 1)


@pytest.mark.parametrize("q", [2, 3, 4])
def test_more_than_one_position_has_no_upper_bound(q):
    assert float(eht(Space(2, 2, 2), Algorithm(Mutation(3, q=q), 2))) == math.inf
    with pytest.raises(InputError, match="only for q = 1"):
        formula("upper-bound", Mutation(3, q=q))


@pytest.mark.parametrize(
    ("name", "mutation", "space", "message"),
    [
        ("upper-bound", Mutation(3), None, "only for q = 1"),
        ("upper-bound", Mutation(4, rate=1), None, "below 1"),
        ("upper-bound", Mutation(4, rate="2/n"), Space.bits(2), "< 1"),
        ("upper-bound", Mutation(4), Space.bits(1), ">= 2"),
        ("lower-bound", Mutation(4, rate="m/n"), None, "cannot be called m"),
        ("lower-bound", Mutation("custom", counts={1: 1, 2: 1}), None, "operators 1 to 4"),
    ],
)
def test_refusals(name, mutation, space, message):
    with pytest.raises(InputError, match=message):
        formula(name, mutation, space)


def test_bounds_says_why_a_theorem_is_left_out():
    space = Space.bits(3)
    assert bounds(Problem("needle", space), Algorithm(4), CLOSED).omitted.keys() == {"closed-upper"}
    two_optima = Table.from_function(space, lambda rows: rows[:, 0] + rows[:, 1])
    assert "one optimum" in bounds(two_optima, Algorithm(4), CLOSED).omitted["closed-lower"]
    assert bounds(space, Algorithm(4, 2, offspring=3), CLOSED).omitted.keys() == set(CLOSED)
