"""JSON, architecture strings, cell tables and tfrecord."""

import json
import pickle
import random
from itertools import permutations

import numpy as np
import pytest
import tfrecords
from host_cuda import HostCupy
from support import SHARED, needs_shared

from symeht import Algorithm, InputError, LimitError, Space, Table, bounds, eht, race, simulate
from symeht.runtimes.model.cells import cells_of
from symeht.runtimes.simulation import cuda

NASBENCH101, NASBENCH201 = Space.preset("nasbench101"), Space.preset("nasbench201")
BEST_CELL = [
    "100111100001000010101 02010",
    "101011100000100010101 02100",
    "110011000101000100101 10200",
    "110011010000010100101 01200",
]
CELLS = "vertices,edges,ops,acc\n2,1,,1\n3,101,0,2\n3,101,1,3\n3,111,0,4\n3,111,1,5\n"


def read(tmp_path, name, content, column=None, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Table.read(tmp_path / name, column, **options)


def architecture(genotype):
    return "|{}~0|+|{}~0|{}~1|+|{}~0|{}~1|{}~2|".format(*(NASBENCH201.operations[value] for value in genotype))


@pytest.mark.parametrize("form", ["csv", "json"])
def test_architecture_strings(tmp_path, form):
    fitness = {
        architecture(genotype): -sum(abs(a - b) for a, b in zip(genotype, [3, 3, 0, 1, 2, 4], strict=True))
        for genotype in NASBENCH201.genotypes()
    }
    text = (
        json.dumps(fitness)
        if form == "json"
        else "Arch Str\tacc\n" + "".join(f"{key}\t{value}\n" for key, value in fitness.items())
    )
    assert read(tmp_path, f"table.{form}", text).optima == ((3, 3, 0, 1, 2, 4),)


@pytest.mark.parametrize(
    ("stored", "column"),
    [
        ({"1": 2.5, "0": None, "2": 1}, None),
        ({"1": "10.5", "0": None, "2": "9"}, None),
        ({"0": None, "1": {"acc": [1, 4], "size": 1}, "2": {"acc": [2, 2, 2], "size": 9}}, "ACC"),
        ({"0": {"c10": {"acc": None}}, "1": {"c10": {"acc": 3}}, "2": {"c10": {"acc": 2}}}, "c10.acc"),
        ([{"genotype": "2", "acc": 1}, {"genotype": 1, "acc": 2}, {"genotype": "0", "acc": None}], None),
    ],
)
def test_forms_of_json(tmp_path, stored, column):
    assert read(tmp_path, "table.JSON", json.dumps(stored), column)._ranks.tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.json", '{"0": 1,\n "1": }', "line 2"),
        ("t.json", '{"0": 1, "1": 2, "0": 3}', r"entry 1 \(0\) and entry 3"),
        ("t.json", '{"0": 1, "1": NaN}', "not a number"),
        ("t.json", '{"0": 1, "1": 1e999999}', "not a number"),
        ("t.json", '{"0": {"a": 1, "b": 2}, "1": {"a": 1}}', "choose a column from a, b"),
        ("t.json", "[" * 100_000, "nested"),
        ("t.json", "[1]", "none of the keys"),
        ("t.csv", "arch,acc\n|none~0|+|conv~0|,1\n", "line 2: .* NAS-Bench-201"),
        ("t.csv", pickle.dumps({"0": 1}), "pickle.*CSV"),
        ("t.pth", b"PK", "pickle.*CSV"),
        ("t.csv", CELLS.replace("3,101,1,3\n", ""), "1 of the 5 cells .* 101 1"),
        ("t.csv", CELLS + "3,10,0,7\n", "line 2 and line 7"),
        ("t.csv", CELLS + "3,100,0,7\n", "line 7: this cell has no path"),
        ("t.csv", CELLS + "3,1011,0,7\n", "line 7: edges"),
        ("t.tfrecord", b"genotype,acc\n0,1\n", "choose a column from valid_acc, test_acc"),
    ],
    ids=range(15),
)
def test_malformed_files_name_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content)


def test_targets_and_direction(tmp_path):
    text = "genotype,error\n00,5.5\n01,5.3\n10,\n11,5.1\n"
    table = read(tmp_path, "t.csv", text, minimize=True)
    assert table._ranks.tolist() == [2, 1, 3, 0] and read(tmp_path, "t.csv", text).optima == ((0, 0),)
    assert table.with_target(within="0.2").optima == table.with_target(top=2).optima == ((0, 1), (1, 1))
    assert table.with_target(within=0.19).optima == table.optima and table.with_target(top=9)._ranks.tolist() == [
        0,
        0,
        1,
        0,
    ]


def naive_cell(space, genotype):
    adjacency, operations = space.decode(genotype)
    nodes = range(len(adjacency))

    def leads(a, b):
        return a == b or any(adjacency[a][c] and leads(c, b) for c in nodes)

    kept = [node for node in nodes if leads(0, node) and leads(node, nodes[-1])]
    if not kept or sum(adjacency[a][b] for a in kept for b in kept) > 9:
        return None
    orders = ([0, *inner, kept[-1]] for inner in permutations(kept[1:-1]))
    return min(
        (tuple(adjacency[a][b] for a in order for b in order), tuple(operations[a - 1] for a in order[1:-1]))
        for order in orders
    )


def test_cells_match_pruning_and_isomorphism_by_hand():
    cells, chance = cells_of(7, 2), random.Random(3)
    assert cells.counts == {2: 1, 3: 6, 4: 84, 5: 2441, 6: 62010, 7: 359082}
    genotypes = [
        (*(int(chance.random() < 0.3) for _ in range(21)), *chance.choices(range(3), k=5)) for _ in range(4000)
    ]
    array = np.array(genotypes)
    ours = cells.cell_of[cells.labelled(array[:, :21] @ 2 ** np.arange(21), array[:, 21:])].tolist()
    pairs = set(zip(ours, (naive_cell(NASBENCH101, genotype) for genotype in genotypes), strict=True))
    assert (0, None) in pairs and len(pairs) == len(dict(pairs)) == len({theirs for _, theirs in pairs})


@needs_shared
def test_the_cells_expand_to_the_published_genotypes():
    for column in "valid_acc", "test_acc":
        cells, genotypes = (Table.read(SHARED / f"data/ecnas_5v_{kind}.csv", column) for kind in ("cells", "genotypes"))
        assert cells.space == genotypes.space and (cells._ranks == genotypes._ranks).all()


def test_random_search_on_cells_counts_every_genotype(tmp_path):
    cells = read(tmp_path, "t.csv", CELLS)
    listed = Table(cells.space, [[5, 4, 3, 2, 1, None][rank] for rank in cells._ranks])
    first, second = (race(table, ["random"], 7).entries[0] for table in (cells, listed))
    assert (first.within_budget.value, first.budget) == (second.within_budget.value, second.budget)


def test_a_damaged_tfrecord_is_refused(tmp_path):
    whole = b"".join(tfrecords.record(*cell, 0.5) * 3 for cell in tfrecords.every_cell(3))
    assert read(
        tmp_path, "t.tfrecord", tfrecords.record("0100", "input,output", 0.9, epochs=4) + whole, "test_acc"
    ).space == Space.cell(3, 2)
    one = len(tfrecords.record("0100", "input,output", 0.5))
    for content, cause in (
        (whole[:-1], "middle of record 21"),
        (whole[one:], "fewer records"),
        (whole.replace(b"maxpool", b"minpool"), "record"),
        (b"x" * 99, "length"),
    ):
        with pytest.raises(InputError, match=cause):
            read(tmp_path, "t.tfrecord", content, "valid_acc")


def test_nasbench101_at_full_size(tmp_path, monkeypatch):
    """Each cell gets its number of edges plus a little noise, and the published best cell gets most."""
    path, chance = tmp_path / "nasbench_only108.tfrecord", random.Random(0)
    best = naive_cell(NASBENCH101, BEST_CELL[0])
    with path.open("wb") as file:
        for adjacency, operations in tfrecords.every_cell(7):
            accuracy = (adjacency.count("1") + chance.random()) / 11
            if (
                len(adjacency) == 49
                and adjacency.count("1") == 9
                and sorted(operations) == sorted(",".join(["input", *(tfrecords.NAMES[o] for o in best[1]), "output"]))
            ):
                matrix = [[int(digit) for digit in adjacency[row : row + 7]] for row in range(0, 49, 7)]
                if sorted(map(sum, matrix)) == sorted(sum(best[0][row : row + 7]) for row in range(0, 49, 7)):
                    accuracy = (
                        1.0
                        if naive_cell(NASBENCH101, NASBENCH101.encode(matrix, operations.split(","))) == best
                        else accuracy
                    )
            file.write(tfrecords.record(adjacency, operations, accuracy) * 3)
    table = Table.read(path, "valid_acc")
    path.unlink()
    assert table.space == NASBENCH101 and table.optima == tuple(map(NASBENCH101.genotype, BEST_CELL))
    counts = table._distance_counts()
    assert counts[:2] == [4, 4 * 31] and sum(counts) == NASBENCH101.size

    # Half the cells as targets: a first genotype hits as often as the table says, by an independent count.
    cells, easy = table._cells, table.with_target(top=200_000)
    masks, repeats = np.unique(cells.first_labelled << 5 | cells.inner_kept, return_counts=True)
    rows = (masks >> 5)[:, None] + cells.operation_offsets(masks[:, None] & 31, cells.every_operation())
    share = repeats @ (easy._row_ranks[cells.cell_of[rows]] == 0).sum(axis=1) / NASBENCH101.size
    first = simulate(easy, Algorithm(), runs=400_000, max_generations=0)
    assert abs(first.histogram[0] / 400_000 - share) < 0.003

    options = {"runs": 200, "max_generations": 50, "occupancy": 51}
    on_cpu = simulate(table, Algorithm("bitwise", 5), device="cpu", **options)
    monkeypatch.setattr(cuda, "load_cupy", lambda stand_in=HostCupy(tmp_path): stand_in)  # noqa: B008
    assert (
        simulate(table, Algorithm("bitwise", 5), device="cuda", **options).occupancy.tolist()
        == on_cpu.occupancy.tolist()
    )
    start = on_cpu.occupancy[on_cpu.occupancy[:, 0] == 0]
    assert 7 < start[:, 1] @ start[:, 3] / 200 < 11 and bounds(table, Algorithm(4), "envelope").lower
    with pytest.raises(LimitError):
        eht(table, Algorithm())
