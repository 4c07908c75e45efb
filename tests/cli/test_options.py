"""No command ignores a model option: it is refused, or it changes the result, or the result cannot depend on it."""

import inspect
import json
from functools import cache
from types import SimpleNamespace

import pytest
import typer

import symeht
from symeht import Algorithm, InputError, Problem, Space, Table
from symeht.cli import app
from symeht.cli.model import Model
from symeht.runtimes.model.landscape import describe

SPACE = "--n1 3 --n2 0 --L 1"
WITH_OPERATIONS = "--n1 2 --n2 1 --L 2"
TABLE = "--rate 1/3 --table t.csv --column a"
LAYERS = "--rate 1/3 --table layers.csv"
FITNESS = {"a": "5.04 1 2 5.01 3 0 4 9", "b": "1 2 3 4 8 7 6 5"}
# For each option, a model without it and one with it. Rounding and ties matter on the table.
MODELS = {
    "space": ("--n1 0 --n2 2 --L 2", "--space macro"),
    "nodes": ("--nodes 2 --L 1", "--nodes 3 --L 1"),
    "n1": (SPACE, "--n1 4 --n2 0 --L 1"),
    "n2": (WITH_OPERATIONS, "--n1 2 --n2 2 --L 2"),
    "L": (WITH_OPERATIONS, "--n1 2 --n2 1 --L 3"),
    "genes": ("--genes 1x3,1x2", "--genes 1x4,1x2"),
    "fitness": (SPACE, f"{SPACE} --fitness leadingones"),
    "table": (f"{SPACE} --rate 1/3", TABLE),
    "column": (TABLE, "--rate 1/3 --table t.csv --column b"),
    "layers": (f"{LAYERS} --layers x,y --start 01", f"{LAYERS} --layers y,x --start 01"),
    "minimize": (TABLE, f"{TABLE} --minimize"),
    "within": (TABLE, f"{TABLE} --within 4"),
    "top": (TABLE, f"{TABLE} --top 2"),
    "round": (f"{TABLE} --top 2", f"{TABLE} --top 2 --round 0"),
    "mutation": (WITH_OPERATIONS, f"{WITH_OPERATIONS} --mutation offspring-fair"),
    "q": (f"{SPACE} --q 1", f"{SPACE} --q 3"),
    "rate": (f"{SPACE} --rate 1/2", f"{SPACE} --rate 1/5"),
    "counts": (f"{SPACE} --counts 1:1,2:1", f"{SPACE} --counts 1:5,2:1"),
    "mu": (f"{SPACE} --lambda 2", f"{SPACE} --lambda 2 --mu 1"),
    "population": (SPACE, f"{SPACE} --lambda 2"),
    "survival": (f"{SPACE} --mu 2", f"{SPACE} --mu 2 --survival aging"),
    "tournament": (f"{SPACE} --mu 2", f"{SPACE} --mu 2 --tournament 3"),
    "start": (f"{SPACE} --start 011", f"{SPACE} --start 000"),
    "ties": (f"{SPACE} --fitness needle --rate 1/4", f"{SPACE} --fitness needle --rate 1/4 --ties parents"),
    "init": (f"{SPACE} --lambda 2", f"{SPACE} --lambda 2 --init multiset"),
}
COMMANDS = {
    "eht": "eht",
    "bounds": "bounds --runs 60",
    "simulate": "simulate --runs 200 --max-generations 300",
    "sample": "sample -o pi.json --lambdas 1 --runs 100 --generations 5 --degree 0",
    "verify": "verify --samples 100",
    "race": "race --evaluations 9 ties=offspring init=iid",
    "report": "report -o out --samples 100",
    "expand": "expand @time",
    "expand a formula": "expand n+1",
    "compare": "compare @time 7",
    "compare formulas": "compare n 7",
    "compare @formula": "compare @mean-time x --assume x>0",
    **{
        f"formula {name}": f"formula {name}" for name in ("mean-time", "elitist-drift", "elitist-transition", "theorem")
    },
}
# Results that hold whatever the option's value is.
OF_A_TABLE = ("column", "minimize", "table")
INDEPENDENT = {"formula theorem": ("fitness", "ties", *OF_A_TABLE)}


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = zip(*(column.split() for column in FITNESS.values()), strict=True)
    (tmp_path / "t.csv").write_text("genotype,a,b\n" + "".join(f"{at:03b},{a},{b}\n" for at, (a, b) in enumerate(rows)))
    (tmp_path / "layers.csv").write_text("x,y,a\n0,0,1\n0,1,4\n1,0,2\n1,1,3\n")

    def model_alone(landscape, _folder, algorithms, **_):
        """A whole report takes seconds."""
        return SimpleNamespace(passed=True, to_json=lambda: {"of": [describe(landscape, each) for each in algorithms]})

    monkeypatch.setattr("symeht.runtimes.report.study.report", model_alone)

    @cache
    def result(command, model):
        """None if it is refused. What merely echoes the model is left out."""
        status, out, err = cli(f"{command} {model} --format json")
        assert status in (0, 1, 2, 3), err
        if status == 2:
            return None
        found = {key: value for key, value in json.loads(out).items() if key not in ("model", "seconds")}
        if command.startswith("sample"):
            return found, json.loads((tmp_path / "pi.json").read_text())["counts"]
        return found

    return result


def test_every_command_and_option_is_covered():
    assert MODELS.keys() == inspect.signature(Model).parameters.keys()
    commands = typer.main.get_command(app).commands
    with_a_model = {name for name, command in commands.items() if "mu" in (option.name for option in command.params)}
    assert with_a_model == {name.split()[0] for name in COMMANDS}


@pytest.mark.parametrize("option", ["space", "nodes", "n1", "n2", "L", "genes"])
def test_drift_takes_the_space_alone(run, option):
    without, given = (run("drift fitness-levels --drift d/Q", model) for model in MODELS[option])
    assert given is not None and given["value"] != without["value"]


@pytest.mark.parametrize("command", COMMANDS)
def test_no_model_option_is_ignored(run, command):
    ignored = []
    for option, (without, given) in MODELS.items():
        result = run(COMMANDS[command], given)
        if result is not None and result == run(COMMANDS[command], without):
            ignored.append(option)
    assert sorted(ignored) == sorted(INDEPENDENT.get(command, ()))


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("formula mean-time --space nasbench101 --lambda 20", "eht, bounds or simulate"),
        ("formula mean-time --n1 10 --n2 0 --at lambda=20", "eht, bounds or simulate"),
        ("formula elitist-step --lambda 2", "drift-bound"),
        ("formula time --fitness needle", "eht, bounds or simulate"),
        ("formula elitist-drift --n1 10 --n2 0 --fitness jump:3 --at d1=3,d2=0", "Hamming"),
        (f"formula count {TABLE} --top 2", "one optimum"),
        ("formula count --fitness bogus", "unknown fitness"),
        ("formula count --name n1=m", "--format latex"),
        ("drift additive --drift 1 --bound 1 --width 20", "--format latex"),
        ("compare lambda*n 5*n --lambda 20", "--assume"),
        ("compare @time:1 @time:2 --n1 3 --q 2", "used by no bound"),
        ("compare @time:1 @time:2 --n1 3 --mutation 4", "used by no bound"),
        ("compare @count 3 --n1 2 --n2 0 --L 1 --over d=0..5", "does not hold at d = 3"),
        ("bounds --n1 3 --method tree --assume-occupancy 1/3", "assumed-drift"),
        ("bounds --n1 3 --method tree --degree 2", "fitted-drift"),
    ],
)
@pytest.mark.usefixtures("run")
def test_a_refusal_says_what_to_use(cli, arguments, advice):
    status, out, err = cli(arguments)
    assert (status, out) == (2, "") and advice in err


def test_the_options_give_values_to_the_users_own_formula(cli):
    result = cli("compare @elitist-drift d1/n --n1 10 --n2 0 --L 1 --assume d2=0 --format json").json
    assert result["relation"] == "="


def test_names_and_width_reach_the_json(cli):
    result = cli("formula count --name n1=m --environment lemma --format json").json
    assert "n_1" not in result["latex"] + result["statement"] and result["theorem"].startswith(r"\begin{lemma}")


def test_a_sampled_algorithm_keeps_its_own_size():
    assert list(symeht.sample_occupancy(Space(3), Algorithm(1, 7), [1], runs=50).counts) == [1, 7]


@pytest.mark.parametrize(
    "call",
    [
        lambda: symeht.formula("mean-time", 1, Table(Space.bits(1), [1, 2])),
        lambda: symeht.formula("mean-time", 1, Problem("needle", Space.bits(2))),
        lambda: symeht.formula("mean-time", lambda_=20),
        lambda: Problem(sum, Space.bits(3)),
        lambda: Problem("needle", 3),
        lambda: Table(Space.bits(1), sum),
        lambda: Table.from_function(Space.bits(1), [1, 2]),
        lambda: symeht.eht("nasbench101", Algorithm()),
        lambda: symeht.eht(Space(3), "one-bit"),
        lambda: symeht.eht_in_rate(Space(3), "bitwise"),
        lambda: symeht.bounds(sum, Algorithm()),
        lambda: symeht.simulate(Space(3), 4),
        lambda: symeht.verify(Space(3), "one-bit"),
        lambda: symeht.AverageDriftLemma(Space(3), None),
        lambda: symeht.simulate_step(Space(3), Algorithm(1, 20), "000"),
    ],
)
def test_the_wrong_kind_of_argument_is_an_input_error(call):
    with pytest.raises(InputError):
        call()
