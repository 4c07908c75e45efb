"""Tournaments, comma selection, aging, mixed alphabets, a start and a budget: enumeration, chain and simulation."""

import math
import random
from fractions import Fraction

import naive
import pytest
from support import fraction, reference

from symeht import Algorithm, InputError, Mutation, Problem, Space, Table, bounds, eht, eht_in_rate, race, simulate
from symeht.runtimes.bounds.api import NEEDS, PROVED_METHODS
from symeht.runtimes.chains import evolution

SPACES = [Space(3), Space(1, 1, 2), Space.genes("1x3,1x2"), Space.genes("1x3,1x4"), Space.genes("1x2,1x3,1x2")]
MUTATIONS = [Mutation(1), Mutation(2), Mutation(3, q=2), Mutation(4), Mutation("custom", counts={0: 1, 1: 2, 2: 1})]
SIZES = {"plus": [(1, 1), (1, 2), (2, None), (2, 1), (2, 2), (3, 1)], "comma": [(1, 1), (1, 3), (2, 2)]}
SIZES["aging"] = [(1, 1), (2, 1), (2, 2)]


def random_model(seed):
    chance = random.Random(seed)
    survival = ("plus", "comma", "aging")[seed % 3]
    parents, offspring = chance.choice(SIZES[survival])
    space = chance.choice([space for space in SPACES if space.size**parents <= 220])
    fitness = [chance.choice([None, -3, -2, -2, -1]) for _ in range(space.size)]
    fitness[chance.randrange(space.size)] = 0
    problems = [Problem(name, space) for name in ("leadingones", "needle", "jump:2")]
    start = chance.choice(list(space.genotypes())) if chance.random() < 0.4 else None
    algorithm = Algorithm(
        chance.choice(MUTATIONS),
        parents,
        offspring=offspring,
        ties=chance.choice(["offspring", "parents", "uniform"]),
        init="iid" if start else chance.choice(["iid", "multiset"]),
        survival=survival,
        tournament=chance.choice([1, 2, 3]) if offspring else 1,
        start=start,
    )
    return chance.choice([space, space, Table(space, fitness), *problems]), algorithm


def assert_close(batch, time):
    """Within five standard errors."""
    for seen, exact in zip(batch.budget.curve, time.budget.curve, strict=True):
        chance = exact.hit_probability
        assert abs(seen.hit_probability - chance) <= 5 * math.sqrt(chance * (1 - chance) / batch.runs) + 2 / batch.runs
        assert abs(seen.best_fitness - exact.best_fitness) <= 5 * seen.error + 20 / batch.runs


@pytest.mark.parametrize("seed", range(75))
def test_the_three_routes_agree(seed):
    landscape, algorithm = random_model(seed)
    process, time = naive.Process(landscape, algorithm), eht(landscape, algorithm, variance=True, budget=4)
    hit, mean, variance = process.moments()
    assert fraction(time.hit_probability.value) == hit and bool(time.trap) == (hit < 1)
    if hit:
        assert (fraction(time.given_hit.value), fraction(time.variance.value)) == (mean, variance)
    else:
        assert time.given_hit is None and time.to_json()["given_hit"] is None
    hits = [1 - sum(law.values()) for law in process.laws(5)]
    assert fraction(time.within_budget.value) == hits[-1]
    assert [point.hit_probability for point in time.budget.curve] == pytest.approx(hits, abs=1e-12)
    for level, quantile in time.budget.quantiles.items():
        first = next((t for t, chance in enumerate(hits) if chance >= Fraction(str(level))), None)
        assert quantile == first if first is not None else quantile is None or quantile > 4
        assert (quantile == math.inf) == (hit < Fraction(str(level)))
    if not isinstance(landscape, Table):
        offset = landscape.n if isinstance(landscape, Space) else 0  # the twin counts right positions
        for point, best in zip(time.budget.curve, process.best_fitness(5), strict=True):
            assert abs(Fraction(point.best_fitness) + offset - best) <= point.error + 1e-15 and point.error < 1e-10
    assert_close(simulate(landscape, algorithm, runs=20_000, seed=seed, max_generations=4, budget=4), time)
    for bound in bounds(landscape, algorithm, PROVED_METHODS).bounds:
        assert float(bound) <= float(time) if bound.side == "lower" else float(bound) >= float(time), bound


@pytest.mark.parametrize("row", reference("algorithms.json", folder="cases"))
def test_the_shared_cases(row, cli):
    options = [f"--{name}={value}" for name, value in row.items() if name not in ("time", "within_budget")]
    exact, batch = cli("eht --format json", *options).json, cli("simulate --runs 1e5 --format json", *options).json
    assert float(exact["approx"]) == pytest.approx(row["time"], rel=1e-9)
    assert float(exact["within_budget"]["approx"]) == pytest.approx(row["within_budget"], rel=1e-9)
    assert abs(batch["mean"] - row["time"]) < 5 * batch["stderr"]
    assert abs(float(batch["within_budget"]["approx"]) - row["within_budget"]) < 5 * batch["within_budget"]["stderr"]


@pytest.mark.parametrize(
    ("landscape", "algorithm"),
    [
        (Space(4), Algorithm(4, 4, offspring=3, survival="aging", tournament=2, init="multiset")),
        (Space(3, 1, 2), Algorithm(1, 3, offspring=5, survival="comma", tournament=4)),
        (Space(30), Algorithm(4, 1, offspring=20, survival="comma")),
        (Space.genes("12x2,2x3,2x200,2x5"), Algorithm(2)),
        (Space.genes("2x9,9x2,3x3"), Algorithm(4, start=[0] * 14)),
        (Space.genes([(1, 5), (1, 3)] * 11), Algorithm(1, start=[1, 0] * 11)),
        (Problem("leadingones", Space.genes("3x3,4x2,2x4")), Algorithm(4, 1, offspring=3)),
    ],
    ids=str,
)
def test_larger_chains_against_simulation(landscape, algorithm):
    time = eht(landscape, algorithm, digits=8, budget=250)
    batch = simulate(landscape, algorithm, runs=20_000, budget=250)
    assert abs(batch.mean - float(time)) < 5 * batch.stderr
    assert batch.evaluations == pytest.approx(float(time.evaluations), rel=0.05)
    assert batch.budget.quantiles[0.5] == pytest.approx(time.budget.quantiles[0.5], rel=0.05, abs=1)
    assert_close(batch, time)


def test_the_enclosure_of_the_chance_holds_the_rational(monkeypatch):
    model = Space(6, 2, 2), Algorithm(4)
    exact = fraction(eht(*model, budget=40).within_budget.value)
    monkeypatch.setattr(evolution, "_QUICK_WORK", 0)
    enclosed = eht(*model, budget=40).within_budget
    low, high = map(Fraction, enclosed.interval)
    assert enclosed.grade == "enclosed" and low <= exact <= high < low + Fraction(1, 10**10)


def test_the_best_fitness_goes_on_rising_after_a_target():
    table = Table(Space(2), [0, 5, None, 10])
    easy, algorithm = table.with_target(within=5), Algorithm(1, start="00")
    time = eht(easy, algorithm, budget=2)
    # After 01 the next child is 11 or 00. The invalid 10 is rejected.
    assert [point.best_fitness for point in time.budget.curve] == [0, 2.5, 5] and float(time.within_budget) == 0.75
    assert_close(simulate(easy, algorithm, budget=2), time)


@pytest.mark.parametrize("start", ["0120", "2312"])
@pytest.mark.parametrize("ties", ["offspring", "uniform"])
def test_a_start_on_a_mixed_table(start, ties):
    space, chance = Space.genes("1x3,1x4,1x3,1x3"), random.Random(2)
    table = Table(space, [chance.randrange(30) for _ in range(space.size)])
    for algorithm in Algorithm(4, ties=ties, start=start), Algorithm(4, ties=ties):
        exact, enclosed = (eht(table, algorithm, digits=digits, variance=True) for digits in (None, 12))
        for rational, ball in (exact, enclosed), (exact.variance, enclosed.variance):
            assert Fraction(ball.interval[0]) <= fraction(rational.value) <= Fraction(ball.interval[1])


@pytest.mark.parametrize("survival", ["plus", "comma", "aging"])
def test_the_time_in_the_rate(survival):
    def algorithm(rate):
        return Algorithm(Mutation(4, rate=rate), 2, offspring=2, survival=survival, tournament=9)

    space = Space(2) if survival == "aging" else Space.genes("1x3,1x2")
    assert eht_in_rate(space, algorithm("p")).at("2/7").value == eht(space, algorithm("2/7")).value


def test_a_bound_is_left_out_where_its_proof_fails():
    def methods(**options):
        found = bounds(Space(21, 5, 2), Algorithm(4, 10, **options), PROVED_METHODS)
        assert all(found.omitted.values())
        return {bound.method for bound in found.bounds}

    for rule in {"survival": "aging"}, {"survival": "comma"}, {"tournament": 3}:
        assert methods(offspring=10, **rule) == {"repairs", "envelope"} == {m for m in NEEDS if not NEEDS[m]}
    assert methods() - methods(start="0" * 26) == {"closed-lower", "tree", "combined", "relay"}


@pytest.mark.parametrize("mutation", [1, 2, Mutation(3, q=1), 4])
def test_bounds_bracket_simulated_times(mutation):
    space = Space.genes("3x5,8x2,2x3")
    rules = [{}, {"start": [0] * 13}, {"offspring": 1, "survival": "aging", "tournament": 6}]
    for rule in *rules, {"offspring": 30, "survival": "comma", "tournament": 2}:
        algorithm = Algorithm(mutation, 8, **rule)
        batch, found = simulate(space, algorithm, runs=2000), bounds(space, algorithm, PROVED_METHODS)
        assert batch.mean / 8 < float(found.lower) < batch.interval[1]
        assert found.upper is None or float(found.upper) > batch.interval[0]


@pytest.mark.parametrize("fitness", [None, "leadingones", "needle", "jump:2", "table"])
def test_random_search_is_mutation_that_forgets_the_parent(fitness):
    space = Space.layers(3, 2)
    table = Table(space, [None, *(value % 7 for value in range(26))]).with_target(top=5)
    landscape = {None: space, "table": table}.get(fitness) or Problem(fitness, space)
    drawn, mutated = race(landscape, ["random", Algorithm(Mutation(4, rate="2/3"))], 30).entries
    assert drawn.within_budget.value == mutated.within_budget.value
    assert drawn.budget.quantiles == mutated.budget.quantiles
    for first, second in zip(drawn.budget.curve, mutated.budget.curve, strict=True):
        assert first[:4] == pytest.approx(second[:4])


def test_a_race_gives_each_the_same_evaluations(cli, tmp_path):
    entries = "lambda=7", "mu=100,survival=aging,tournament=10", "bitwise,rate=2/n", "Random"
    outcome = cli("race --n1 12 --evaluations 150 --runs 500 --format json --plot", tmp_path / "race.pdf", *entries)
    budgets = [entry["budget"] for entry in outcome.json["entries"]]
    assert [(each["generations"], each["evaluations"]) for each in budgets] == [
        (20, 147),
        (50, 150),
        (149, 150),
        (149, 150),
    ]
    assert [each["grade"] for each in budgets] == ["empirical", "empirical", "enclosed", "enclosed"]
    assert (tmp_path / "race.pdf").read_bytes().startswith(b"%PDF")


def test_fewer_generations_can_be_more_evaluations(cli):
    for name, relation in ("time", "<"), ("evaluations", ">"):
        outcome = cli(f"compare @{name}:mu=1,lambda=8,survival=comma @{name} --n1 8 --format json")
        assert outcome.json["relation"] == relation


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("eht --n1 3 --mu 3 --lambda 2 --survival comma", "lambda is only 2"),
        ("simulate --n1 3 --mu 2 --lambda 3 --survival aging", "mu is only 2"),
        ("eht --n1 3 --lambda 2 --tournament 2", "--mu"),
        ("bounds --n1 3 --survival aging", "--mu"),
        ("eht --n1 3 --mu 2 --tournament 0", "at least 1"),
        ("eht --n1 3 --start 0000", "3 positions"),
        ("eht --genes 1x2,1x3 --start 03", "values 0 to 2"),
        ("eht --n1 3 --start 000 --init multiset", "either"),
        ("eht --n1 3 --start 000 --rate p", "random start"),
        ("eht --genes 2x3,1x4 --n1 2", "another space"),
        ("eht --genes 2x1", "at least 2"),
        ("eht --genes 2,3", "count x values"),
        ("eht --n1 3 --plot a.pdf", "--budget"),
        ("eht --n1 3 --budget 1e9", "simulate"),
        ("eht --space nasbench101 --mu 100 --survival aging", "simulate"),
        ("simulate --n1 3 --budget 20 --max-generations 10", "before the budget"),
        ("formula lower-bound --mu 5 --survival aging", "repair-bound"),
        ("formula mean-time --n1 3 --start 000", "random start"),
        ("formula step --genes 1x3,1x4 --rate 1/n1", "n1 cannot"),
        ("race --n1 3 --evaluations 5 mu=6", "first population"),
        ("race --n1 3 --evaluations 5 --lambda 2 lambda=3 random", "--lambda is used by no"),
        ("race --n1 3 --evaluations 5 n1=3", "unknown option"),
        ("compare @time:lambda=2 @time --n1 3 --over lambda=1..2", "--over gives lambda"),
    ],
)
def test_bad_combinations_name_the_cause(words, cause, cli):
    status, out, err = cli(words)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err


def test_a_fitness_too_large_to_average_is_refused():
    for route in eht, simulate:
        with pytest.raises(InputError, match="mean best fitness is limited"):
            route(Table(Space(1), [1, 10**999]), Algorithm(), budget=2)


def test_a_mixed_space_has_no_edges_and_operations():
    assert Space.genes("10x2, 11X2,5x3") == Space.preset("nasbench101") != Space.genes("5x3,21x2")
    with pytest.raises(InputError, match="genes 5x3,21x2"):
        _ = Space.genes("5x3,21x2").L
