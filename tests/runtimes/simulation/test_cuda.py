"""The CUDA source must compile for an H100, and count exactly what the CPU kernel counts."""

import itertools
import random
import sys
from pathlib import Path
from types import SimpleNamespace

import naive
import pytest
from host_cuda import HostCupy
from support import missing

from symeht import Algorithm, InputError, Mutation, Problem, Space, Table, simulate, simulate_step, verify
from symeht.runtimes.simulation import cuda, monte_carlo
from symeht.runtimes.simulation.plan import make_plan

MUTATIONS = [Mutation(1), Mutation(2), Mutation(3, q=3), Mutation(4), Mutation(4, rate="0.6")]
MUTATIONS += [Mutation(4, rate="1/500")]
MUTATIONS += [
    Mutation("custom", counts={0: 1, 2: 2, 7: 1}),
    Mutation("custom", counts=lambda n, d: {1: 3, (d + 1) // 2: 1}),
]
_chance = random.Random(1)
RUGGED = Table(Space(4, 3, 2), [_chance.choice([None, *range(200)]) for _ in range(432)])
LANDSCAPES = [Space(21, 5, 2), Space(0, 8, 15), Space(40, 6, 4), Space(64, 0, 1), Space(70, 50, 255), RUGGED]
MIXED = [Space.genes("3x5,9x2,2x3"), Space.genes("30x2,9x200,7x3,3x17")]
MIXED_TABLE = Table(Space.genes("1x5,4x2,2x3"), [_chance.choice([None, *range(400)]) for _ in range(720)])
PROBLEMS = [
    Problem("leadingones", Space(3, 70, 1)),
    Problem("leadingones", Space(5, 3, 2)),
    Problem("jump:2", Space(9)),
]


@pytest.fixture(scope="module")
def host_cupy(tmp_path_factory):
    return HostCupy(tmp_path_factory.mktemp("kernels"))


@pytest.fixture(params=["host", pytest.param("device", marks=pytest.mark.gpu)])
def gpu(request, monkeypatch):
    if request.param == "host":
        stand_in = request.getfixturevalue("host_cupy")
        monkeypatch.setattr(cuda, "load_cupy", lambda: stand_in)
        monkeypatch.setattr(cuda, "TALLY_CAPACITY", 512)  # so lanes do several runs, and the tally fills up
        return
    try:
        cuda.load_cupy()
    except InputError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize(
    ("space", "shared"),
    [(Space(21, 5, 2), True), (Space(40, 6, 4), False), (Space(300), True), (Space(0, 4096, 255), False)],
    ids=str,
)
def test_nvrtc_compiles_for_sm_90_without_spills(space, shared):
    try:
        from cupy.cuda import nvrtc
    except ImportError:
        missing("CuPy")
    source = cuda.source(make_plan(space, Algorithm(), runs=1, seed=0), shared)
    program = nvrtc.createProgram(source, "kernel.cu", [], [])
    nvrtc.compileProgram(program, ["-arch=sm_90", "--ptxas-options=-v"])
    report = nvrtc.getProgramLog(program)
    assert "warning" not in report and report.count(" 0 bytes stack frame, 0 bytes spill stores") == 2, report
    binary = nvrtc.getCUBIN(program)
    assert b"advance_runs" in binary and b"advance_steps" in binary


def test_the_extra_brings_the_headers_that_cupy_compiles_with():
    try:
        from cuda.pathfinder import find_nvidia_header_directory  # CuPy asks this
    except ImportError:
        missing("CuPy")
    folder = Path(find_nvidia_header_directory("cudart"))
    assert folder.is_relative_to(sys.prefix) and (folder / "cuda_fp16.h").exists()


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("landscape", LANDSCAPES + PROBLEMS, ids=str)
@pytest.mark.parametrize("size", [1, 2, 7, 40])
def test_runs_are_identical(landscape, size):
    broods = itertools.cycle([None, 1, None, 9, None])
    rules = itertools.cycle(itertools.product(["offspring", "parents", "uniform"], ["iid", "multiset"]))
    for mutation, (ties, init) in zip(MUTATIONS + MUTATIONS[:4], rules, strict=False):
        algorithm = Algorithm(mutation, size, offspring=next(broods), ties=ties, init=init)
        options = {"runs": 300, "seed": 2**64 - size, "max_generations": 400 // size + 20, "occupancy": 15}
        on_cpu, on_gpu = (simulate(landscape, algorithm, device=device, **options) for device in ("cpu", "cuda"))
        assert on_gpu.device == "cuda" and on_gpu.histogram == on_cpu.histogram, algorithm
        assert on_gpu.occupancy.tolist() == on_cpu.occupancy.tolist(), algorithm


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("landscape", [LANDSCAPES[0], *MIXED, MIXED_TABLE, PROBLEMS[1]], ids=str)
@pytest.mark.parametrize(
    ("survival", "parents", "children"),
    [("plus", 7, 3), ("comma", 1, 1), ("comma", 1, 6), ("comma", 5, 9), ("aging", 1, 1), ("aging", 7, 3)],
)
def test_other_selection_a_start_and_a_budget_are_identical(landscape, survival, parents, children):
    n = landscape.n if isinstance(landscape, Space) else landscape.space.n
    starts = itertools.cycle([{}, {"start": [0] * n}, {"init": "multiset"}])
    for mutation, tournament, start in zip(MUTATIONS, itertools.cycle([1, 4]), starts, strict=False):
        algorithm = Algorithm(mutation, parents, offspring=children, survival=survival, tournament=tournament, **start)
        options = {"runs": 100, "max_generations": 230, "occupancy": 5, "budget": 205}
        on_cpu, on_gpu = (simulate(landscape, algorithm, device=device, **options) for device in ("cpu", "cuda"))
        assert (on_gpu.histogram, on_gpu.budget) == (on_cpu.histogram, on_cpu.budget), algorithm
        assert on_gpu.occupancy.tolist() == on_cpu.occupancy.tolist(), algorithm


@pytest.mark.usefixtures("gpu")
@pytest.mark.parametrize("space", LANDSCAPES[:-1] + MIXED, ids=str)
def test_steps_are_identical(space):
    parent = naive.genotype_of(space, *(count // 2 for count, _ in space.groups))
    for mutation, ties in zip(MUTATIONS, itertools.cycle(["uniform", "offspring", "parents"]), strict=False):
        algorithm = Algorithm(mutation, ties=ties)
        on_cpu, on_gpu = (
            simulate_step(space, algorithm, parent, samples=5000, device=device) for device in ("cpu", "cuda")
        )
        assert (on_gpu.children, on_gpu.survivors) == (on_cpu.children, on_cpu.survivors), algorithm


def test_without_a_gpu_auto_takes_the_cpu_and_cuda_is_refused(cli):
    if simulate(Space.bits(2), Algorithm(), runs=1000, threads=1).device == "cuda":
        pytest.skip("there is a GPU")
    status, out, err = cli("simulate --n1 3 --device cuda")
    assert (status, out, err.count("\n")) == (2, "", 1) and "GPU" in err


@pytest.mark.usefixtures("gpu")
def test_auto_takes_the_gpu_only_for_work_that_fills_it():
    def device(runs):
        return simulate(Space(21, 5, 2), Algorithm(), runs=runs, threads=1).device

    assert (device(127), device(1000)) == ("cpu", "cuda")
    assert verify(Space(2), [Algorithm()], samples=10_000, threads=1).device == "cuda"
    assert cuda.most_threads(make_plan(Space(0, 4096, 255), Algorithm(4, 4096), runs=10**6, seed=0)) < 128


def fail(*_):
    raise Exception('cannot open source file "cuda_fp16.h"\nand many more lines')


@pytest.mark.parametrize("stage", ["probe", "kernel"])
def test_a_gpu_that_fails_costs_one_line(stage, tmp_path, monkeypatch, caplog, cli):
    if stage == "probe":
        runtime = SimpleNamespace(driverGetVersion=lambda: 13000)
        monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(cuda=SimpleNamespace(runtime=runtime), arange=fail))
    else:
        monkeypatch.setattr(HostCupy, "RawKernel", fail)
        monkeypatch.setattr(cuda, "load_cupy", lambda: HostCupy(tmp_path))
    monte_carlo._log_once.cache_clear()
    assert [simulate(Space(3), Algorithm(), threads=1).device for _ in range(2)] == ["cpu", "cpu"]
    reason = 'device cuda: the GPU cannot be used (cannot open source file "cuda_fp16.h")'
    assert caplog.messages == [f"{reason}; using the CPU"]
    status, out, err = cli("simulate --n1 3 --device cuda")
    assert (status, out, err.count("\n")) == (2, "", 1) and reason in err
