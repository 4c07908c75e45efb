"""Tables with a column for each layer, with names for operations, and with lists as genotypes."""

import json
import random

import pytest

from symeht import Algorithm, InputError, Space, Table, eht

SPACE = Space.genes("2x3,1x2,1x4")
NAMES = [("conv-3x3", "max_pool", "skip")] * 2 + [("gelu", "relu"), ("8", "16", "32", "128")]
FITNESS = random.Random(0).sample(range(500, 999), SPACE.size)
NUMBERED = [[str(value) for value in genotype] for genotype in SPACE.genotypes()]
NAMED = [[own[value] for own, value in zip(NAMES, genotype, strict=True)] for genotype in SPACE.genotypes()]


def text(header, cells, separator=","):
    rows = [[*own, str(fitness / 10)] for own, fitness in zip(cells, FITNESS, strict=True)]
    random.Random(1).shuffle(rows)
    return "".join(separator.join(row) + "\n" for row in [[*header, "acc"], *rows])


def keyed(form, rows=NAMED):
    return text(["genotype"], [[form(row)] for row in rows])


def read(tmp_path, content, column="acc", name="t.csv", **options):
    (tmp_path / name).write_text(content)
    return Table.read(tmp_path / name, column, **options)


LAYERS = ["layer1", "layer2", "layer3", "layer4"]
FREE = ["first op", "second op", "activation", "width"]


@pytest.mark.parametrize(
    "content",
    [
        text(LAYERS, NUMBERED),
        text(LAYERS, NAMED),
        text(FREE, NAMED),
        text(["Op 11", "Op 10", "Op 9", "Op 8"], [row[::-1] for row in NAMED]),
        text(FREE, NAMED, "\t"),
        text(FREE, NAMED, ";").replace(".", ","),
        "Results, run 3\n\n" + text(FREE, NAMED),
        "Results,,,,\n,,,,\n" + text(FREE, NAMED),
        text(LAYERS, NAMED).replace("skip,skip", " Skip,SKIP"),
        text(LAYERS, [[f"{int(value) + 1}.0" for value in row] for row in NUMBERED]),
        text(["", *FREE], [[str(place), *row] for place, row in enumerate(NAMED)]),
        text(["params", "dataset", *FREE], [[str(row.count("skip")), "cifar10", *row] for row in NAMED]),
        text(["big", *LAYERS], [[str(row[3] in ("32", "128")), *row] for row in NAMED]),
        keyed("".join, NUMBERED),
        keyed(lambda row: f'"[{", ".join(row)}]"', NUMBERED),
        keyed(lambda row: f"[{', '.join(row)}]", NUMBERED),
        keyed(lambda row: f"[{' '.join(row)}]", NUMBERED),
        keyed("-".join, NUMBERED),
        keyed(lambda row: " ".join(str(8 << int(value)) for value in row), NUMBERED),
        keyed(lambda row: f'"{tuple(row)}"'),
        keyed(lambda row: f'"{["input", *row, "output"]}"'),
        keyed("|".join),
        keyed(" ".join),
    ],
    ids=range(23),
)
def test_each_form_gives_the_same_table(tmp_path, content):
    table = read(tmp_path, content)
    assert (table.space, table._ranks.tolist()) == (SPACE, Table(SPACE, FITNESS)._ranks.tolist())


@pytest.mark.parametrize(
    "entry",
    [
        lambda row, acc: {"genotype": row, "acc": acc},
        lambda row, acc: {**dict(zip(FREE, row, strict=True)), "acc": acc},
        lambda row, acc: {"config": dict(zip(FREE, row, strict=True)), "acc": acc},
    ],
)
def test_json(tmp_path, entry):
    table = read(tmp_path, json.dumps(list(map(entry, NAMED, FITNESS))), None, "t.json")
    assert (table.choices, table._ranks.tolist()) == (tuple(NAMES), Table(SPACE, FITNESS)._ranks.tolist())


def test_a_start_is_written_as_in_the_table(tmp_path):
    table = read(tmp_path, text(FREE, NAMED), None)
    by_number = eht(Table(SPACE, FITNESS), Algorithm(4, start="2012"), digits=8)
    assert eht(table, Algorithm(4, start="Skip, conv-3x3, relu, 32"), digits=8).approx == by_number.approx
    with pytest.raises(InputError, match="8, 16, 32, 128"):
        eht(table, Algorithm(4, start="2012"))


def test_layers_can_be_named_and_ordered(tmp_path):
    content = text(["big", *FREE], [[str(row[3] in ("32", "128")), *row] for row in NAMED])
    with pytest.raises(InputError, match=r"the layers are the columns big, first op.*--layers"):
        read(tmp_path, content)
    assert read(tmp_path, content, layers=["Width", *FREE[:3]]).space == Space.genes("1x4,2x3,1x2")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (text(FREE, NAMED).rsplit("\n", 2)[0] + "\n", r"1 of its 72 have no row, such as \[\w"),
        (text(LAYERS, NAMED).replace("gelu", "glue", 1), "no other row has 'glue' as its layer3"),
        (text(FREE, NAMED) + "mean,,,,70\n", "line 74"),
        (text(LAYERS, NAMED).replace("gelu", "", 1), "layer3 is blank"),
        (text(["seed", *FREE[1:]], NAMED), "the same genotype different fitnesses"),
        (keyed("|".join).replace("|gelu", "", 1), "has 3 values|has 4 values"),
        ("model,acc\na,1\nb,2\n", "no genotypes found"),
    ],
    ids=range(7),
)
def test_faults_name_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)
