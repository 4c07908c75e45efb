"""Whole runs and one-step batches, on whichever device is asked for."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from symeht.errors import InputError, choose, require_integer
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.budget import checked_budget, stride_for
from symeht.runtimes.model.landscape import Landscape, require_model, without_target
from symeht.runtimes.model.needs import ONE_PLUS_ONE, UNIFORM_START, meets
from symeht.runtimes.model.space import Class, Space, class_of
from symeht.runtimes.simulation import cuda
from symeht.runtimes.simulation.batch import Kernel, Progress, Workers, available_cores, merged, run_batch
from symeht.runtimes.simulation.budgets import simulated_budget
from symeht.runtimes.simulation.plan import Plan, make_plan
from symeht.runtimes.simulation.results import Simulation, StepSample

MAX_THREADS = 1024
_DEVICES = ("auto", "cpu", "cuda")
_GPU_THREADS_A_CORE = 128  # an estimate of how many it takes to keep up with one
_FIELD = 2**13 - 1  # a tally key is three numbers, the last two of 13 bits
_LOW_BITS = 2**26 - 1  # or two numbers


def simulate(
    landscape: Landscape,
    algorithm: Algorithm,
    *,
    runs: int = 10_000,
    seed: int = 0,
    max_generations: int = 1_000_000,
    occupancy: int = 0,
    budget: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Run the algorithm `runs` times, each until it hits or has had `max_generations` generations.

    The counts depend on the seed alone, not on `device` (`auto`, `cpu`, `cuda`) or `threads`. The counts
    for π_t(χ_d^γ) are kept for t < `occupancy`. With a `budget` of generations, the result has P(T ≤ budget),
    quantiles of T, and the mean best fitness until then. `progress` is called with the fraction done.

    >>> simulate(Space.bits(4), Algorithm("q-bit"), runs=10)
    Traceback (most recent call last):
    symeht.errors.InputError: q-bit mutation needs q, the number of positions to mutate
    """
    require_model(landscape, algorithm)
    plan = make_plan(landscape, algorithm, runs=runs, seed=seed, max_generations=max_generations, horizon=occupancy)
    if budget is not None and (budget := checked_budget(budget)) > plan.settings.max_generations:
        raise InputError(f"runs end after max-generations = {max_generations:,}, before the budget is spent")
    workers, share = _workers(plan, "advance_runs", device, threads), 1.0 if budget is None else 0.5
    advance = progress or (lambda _: None)
    keys, counts, seconds = run_batch(workers, plan.settings.runs, lambda done: advance(share * done))
    rows = np.column_stack([keys >> 26, keys >> 13 & _FIELD, keys & _FIELD, counts])
    hits = rows[:, 1] == 0
    result = Simulation(
        landscape=landscape,
        algorithm=algorithm,
        runs=plan.settings.runs,
        seed=int(seed),
        max_generations=plan.settings.max_generations,
        histogram=dict(rows[hits][:, [0, 3]].tolist()),
        occupancy=rows[~hits],
        seconds=seconds,
        device=workers.device,
    )
    if budget is None:
        return result
    # The same runs again. The best fitness goes on rising after a target that is not the best has been hit.
    whole, runs = without_target(landscape), result.runs
    plan = make_plan(
        whole,
        algorithm,
        runs=runs,
        seed=seed,
        max_generations=budget,
        horizon=budget + 1,
        record_stride=stride_for(budget),
    )
    keys, counts, _ = run_batch(
        _workers(plan, "advance_runs", device, threads), runs, lambda done: advance((1 + done) / 2)
    )
    records = np.column_stack([keys >> 26, keys & _LOW_BITS, counts])
    within, achieved = simulated_budget(whole, algorithm, budget, runs, result.histogram, records[records[:, 1] > 0])
    return replace(result, within_budget=within, budget=achieved)


def simulate_step(
    space: Space,
    algorithm: Algorithm,
    parent: str | Sequence[int],
    *,
    samples: int = 1_000_000,
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
) -> StepSample:
    """Mutate the genotype `parent` `samples` times, and let each child compete with it alone.

    >>> simulate_step(Space.bits(3), Algorithm("one-bit"), "000", samples=50).children
    {(2, 0): 50}
    """
    if not isinstance(space, Space):
        raise InputError("one-step batches are on Hamming fitness: give a Space")
    require_model(space, algorithm)
    if not meets(algorithm, *ONE_PLUS_ONE, UNIFORM_START):
        raise InputError(
            "a one-step batch has the given parent and one child: give a (1+1) algorithm with no start, or use simulate"
        )
    genotype = space.genotype(parent)
    plan = make_plan(space, algorithm, runs=samples, seed=seed, parent=genotype)
    workers = _workers(plan, "advance_steps", device, threads)
    keys, counts, seconds = run_batch(workers, plan.settings.runs, progress)
    keys, counts = merged(keys & 2**27 - 1, counts)  # the GPU spreads each key over copies
    parent_class, shape = class_of(space, genotype), [group.positions + 1 for group in space.groups]
    children: Counter[Class] = Counter()
    survivors: Counter[Class] = Counter()
    for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
        child_class = tuple(map(int, np.unravel_index(key & _LOW_BITS, shape)))
        children[child_class] += count
        survivors[child_class if key >> 26 else parent_class] += count
    return StepSample(
        parent=genotype,
        samples=plan.settings.runs,
        seed=int(seed),
        children=dict(sorted(children.items())),
        survivors=dict(sorted(survivors.items())),
        seconds=seconds,
        device=workers.device,
    )


def checked_device(device: str) -> str:
    """Refuses an unknown name, and `cuda` where no GPU works."""
    device = choose("device", device, _DEVICES)
    if device == "cuda":
        cuda.load_cupy()
    return device


def _workers(plan: Plan, kernel: Kernel, device: str, threads: int | None) -> Workers:
    if threads is not None:
        threads = require_integer("threads", threads, 1, MAX_THREADS)
    device, threads = choose("device", device, _DEVICES), threads or available_cores()
    if device == "cuda":
        return cuda.CudaWorkers(plan, kernel)
    if device == "auto" and cuda.most_threads(plan) >= _GPU_THREADS_A_CORE * threads:
        try:
            return cuda.CudaWorkers(plan, kernel)
        except cuda.NoGpuError:
            pass
        except InputError as error:
            _log_once(f"{error}; using the CPU")
    from symeht.runtimes.simulation.cpu import CpuWorkers  # numba is slow to import

    return CpuWorkers(plan, kernel, threads)


@cache
def _log_once(message: str) -> None:
    logging.getLogger("symeht").warning(message)
