"""GPU threads that run kernel.cu through CuPy."""

import warnings
from importlib.resources import files
from types import ModuleType
from typing import cast

import numpy as np

from symeht.errors import InputError
from symeht.runtimes.simulation.batch import DeviceWords, Kernel
from symeht.runtimes.simulation.packing import Words
from symeht.runtimes.simulation.plan import FIRST_TRIES, STEPS_A_STREAM, Plan, Settings

TALLY_CAPACITY = 2**21
_BLOCK = 64
_STATE = 8  # numbers a thread
_POOL_BYTES = 2**30  # also keeps the kernel's cell indices within 32 bits
_WIDE_SETTINGS = "seed", "runs", "max_generations", "horizon"
_SETTINGS = np.dtype([(name, "i8" if name in _WIDE_SETTINGS else "i4") for name in Settings._fields], align=True)
_C_TYPES = {"uint8": "unsigned char", "uint16": "unsigned short", "uint32": "unsigned"}


class NoGpuError(InputError):
    """There is no CuPy or no driver, as opposed to a GPU that fails."""


def load_cupy() -> ModuleType:
    """CuPy, if it can compile for a GPU and run the result. Importing it proves nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            import cupy
    except ImportError:
        raise NoGpuError(
            "device cuda needs a GPU and CuPy, and CuPy is not installed: add the extra cuda12 or cuda13"
        ) from None
    try:
        has_driver = cupy.cuda.runtime.driverGetVersion()
        if has_driver:
            int(cupy.arange(2).sum())
    except Exception as error:
        raise _unusable(error) from None
    if not has_driver:
        raise NoGpuError("device cuda: no GPU driver was found")
    return cast(ModuleType, cupy)


def _unusable(error: Exception) -> InputError:
    """CuPy's errors have no common class but Exception."""
    reason = next(iter(str(error).strip().splitlines()), type(error).__name__)
    return InputError(f"device cuda: the GPU cannot be used ({reason})")


def _cost_type(plan: Plan) -> np.dtype[np.generic]:
    return np.min_scalar_type(plan.highest_cost)


def _members(plan: Plan) -> int:
    settings = plan.settings
    chosen_parents = settings.children if settings.tournament else 0  # each child has a copy of its own
    return settings.population + settings.children + chosen_parents


def _thread_bytes(plan: Plan) -> int:
    return _members(plan) * (4 * plan.words + _cost_type(plan).itemsize)


def most_threads(plan: Plan) -> int:
    """How many the work could keep busy, on a GPU of any size."""
    return min(plan.streams, _POOL_BYTES // _thread_bytes(plan), TALLY_CAPACITY // 4)


def source(plan: Plan, shared_pool: bool) -> str:
    constants = {"WORDS": plan.words, "FIRST_TRIES": FIRST_TRIES, "STEPS_A_STREAM": STEPS_A_STREAM}
    lines = [f"#define {name} {value:d}" for name, value in (constants | {"SHARED_POOL": shared_pool}).items()]
    members = (f"{'long long' if name in _WIDE_SETTINGS else 'int'} {name};" for name in Settings._fields)
    lines += [f"struct Settings {{ {' '.join(members)} }};", f"typedef {_C_TYPES[_cost_type(plan).name]} Cost;"]
    return "\n".join([*lines, files(__package__).joinpath("kernel.cu").read_text(encoding="utf-8")])


class CudaWorkers:
    device = "cuda"

    def __init__(self, plan: Plan, name: Kernel) -> None:
        """Compiles the kernel and launches it once, so that a GPU that fails does so here."""
        self._cupy = load_cupy()
        try:
            self._allocate(plan, min(most_threads(plan), self._compile(plan, name)))
            self.advance(0)
            int(self.states.sum())  # waits for the launch
        except Exception as error:
            raise _unusable(error) from None

    def _compile(self, plan: Plan, name: Kernel) -> int:
        """Returns how many threads of it the GPU holds at once."""
        limits, block_bytes = self._cupy.cuda.Device().attributes, _BLOCK * _thread_bytes(plan)
        # With one block to a multiprocessor, some of its schedulers would have no warp.
        self._shared_bytes = block_bytes if 2 * block_bytes <= limits["MaxSharedMemoryPerBlockOptin"] else 0
        self._kernel = self._cupy.RawKernel(source(plan, bool(self._shared_bytes)), name)
        if self._shared_bytes > limits["MaxSharedMemoryPerBlock"]:
            self._kernel.max_dynamic_shared_size_bytes = self._shared_bytes
        blocks = self._cupy.cuda.driver.occupancyMaxActiveBlocksPerMultiprocessor(
            self._kernel.kernel.ptr, _BLOCK, self._shared_bytes
        )
        return int(limits["MultiProcessorCount"] * blocks * _BLOCK)

    def _allocate(self, plan: Plan, threads: int) -> None:
        cupy, members = self._cupy, _members(plan)
        self.states = cupy.zeros((threads, _STATE), np.int64)
        self.tallies = cupy.zeros((1, 2 * TALLY_CAPACITY + 1), np.int64)
        # A NumPy array of one item is passed by value. The reciprocals wrap around into signed words.
        settings = np.array([tuple(plan.settings)], [(name, "i8") for name in Settings._fields]).astype(_SETTINGS)
        tables = plan.masks, plan.thresholds, plan.copy_thresholds, plan.offsets, plan.ranks, plan.distances
        self._arguments = (
            settings,
            *map(cupy.asarray, (*tables, plan.places, plan.classes)),
            self.states,
            cupy.zeros(threads * members * plan.words, np.uint32),
            cupy.zeros(threads * members, _cost_type(plan)),
            self.tallies,
            *map(np.int32, (TALLY_CAPACITY, members, threads)),
        )

    def advance(self, budget: int) -> None:
        blocks = -(-len(self.states) // _BLOCK)
        self._kernel((blocks,), (_BLOCK,), (*self._arguments, np.int32(budget)), shared_mem=self._shared_bytes)

    def to_host(self, array: DeviceWords) -> Words:
        return np.asarray(self._cupy.asnumpy(array))
