"""The CUDA source must compile for an H100, and count exactly what the CPU kernel counts."""

import itertools
import random

import naive
import pytest
from host_cuda import HostCupy
from support import missing

from symeht import Algorithm, InputError, Mutation, Problem, Space, Table, simulate, simulate_step
from symeht.simulation import cuda

MUTATIONS = [Mutation(1), Mutation(2), Mutation(3, q=3), Mutation(4), Mutation(4, rate="0.6")]
MUTATIONS += [
    Mutation("custom", counts={0: 1, 2: 2, 7: 1}),
    Mutation("custom", counts=lambda n, d: {1: 3, (d + 1) // 2: 1}),
]
_chance = random.Random(1)
RUGGED = Table(Space(4, 3, 2), [_chance.choice([None, *range(200)]) for _ in range(432)])
LANDSCAPES = [Space(21, 5, 2), Space(0, 8, 15), Space(40, 6, 4), Space(64, 0, 1), Space(70, 20, 255), RUGGED]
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
    ("words", "narrow", "shared"), [(1, True, True), (1, False, False), (4, False, True), (512, False, False)]
)
def test_nvrtc_compiles_for_sm_90(words, narrow, shared):
    try:
        from cupy.cuda import nvrtc
    except ImportError:
        missing("CuPy")
    program = nvrtc.createProgram(cuda.source(words, narrow, shared), "kernel.cu", [], [])
    try:
        nvrtc.compileProgram(program, ["-arch=sm_90"])
    finally:
        assert nvrtc.getProgramLog(program).strip("\0 \n") == ""
    binary = nvrtc.getCUBIN(program)
    assert b"advance_runs" in binary and b"advance_steps" in binary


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
@pytest.mark.parametrize("space", LANDSCAPES[:-1], ids=str)
def test_steps_are_identical(space):
    parent = naive.genotype_of(space, space.n1 // 2, space.n2 // 2)
    for mutation, ties in zip(MUTATIONS, itertools.cycle(["uniform", "offspring", "parents"]), strict=False):
        algorithm = Algorithm(mutation, ties=ties)
        on_cpu, on_gpu = (
            simulate_step(space, algorithm, parent, samples=5000, device=device) for device in ("cpu", "cuda")
        )
        assert (on_gpu.children, on_gpu.survivors) == (on_cpu.children, on_cpu.survivors), algorithm


def test_without_a_gpu_auto_takes_the_cpu_and_cuda_is_refused(cli):
    if simulate(Space.bits(2), Algorithm(), runs=1).device == "cuda":
        pytest.skip("there is a GPU")
    status, out, err = cli("simulate --n1 3 --device cuda")
    assert (status, out, err.count("\n")) == (2, "", 1) and "GPU" in err
