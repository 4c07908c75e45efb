"""Lanes as GPU threads that run kernel.cu through CuPy."""

import warnings
from importlib.resources import files
from typing import Any

import numpy as np

from symeht.errors import InputError
from symeht.simulation.batch import Kernel, initial_states
from symeht.simulation.packing import Words
from symeht.simulation.plan import Plan

TALLY_CAPACITY = 2**21
_BLOCK = 64
_LANES_PER_PROCESSOR = 1024
_SHARED_BYTES = 48 * 1024  # what a block may take without opting in
_POOL_BYTES = 2**30  # also keeps the kernel's cell indices within 32 bits


def load_cupy() -> Any:
    """CuPy, if it can reach a GPU. Importing it proves nothing: that works without a driver."""
    try:
        with warnings.catch_warnings(action="ignore"):
            import cupy
    except ImportError:
        raise InputError(
            "device cuda needs a GPU and CuPy, and CuPy is not installed: add the extra cuda12 or cuda13"
        ) from None
    try:
        cupy.zeros(1).get()
    except (RuntimeError, OSError, ImportError) as error:
        raise InputError(f"device cuda: no usable GPU was found ({str(error).splitlines()[0]})") from None
    return cupy


def source(words: int, narrow: bool, shared_pool: bool) -> str:
    defines = f"#define WORDS {words}\n#define NARROW {narrow:d}\n#define SHARED_POOL {shared_pool:d}\n"
    return defines + files(__package__).joinpath("kernel.cu").read_text(encoding="utf-8")


class CudaLanes:
    device = "cuda"

    def __init__(self, plan: Plan, name: Kernel, cupy: Any) -> None:
        narrow = plan.words == 1 and 0 <= plan.masks[1] < 2**32
        word = np.dtype(np.uint32 if narrow else np.uint64)
        cells = (2 * plan.words + 1) * (plan.settings.population + plan.settings.children)
        block_bytes = _BLOCK * cells * word.itemsize
        self._shared_bytes = block_bytes if block_bytes <= _SHARED_BYTES else 0
        lanes = min(
            plan.settings.runs,
            cupy.cuda.Device().attributes["MultiProcessorCount"] * _LANES_PER_PROCESSOR,
            _POOL_BYTES // (cells * word.itemsize),
            TALLY_CAPACITY // 4,
        )
        self.states = cupy.asarray(initial_states(lanes))
        self.tallies = cupy.zeros((1, 2 * TALLY_CAPACITY + 1), np.int64)
        self._cupy = cupy
        self._kernel = cupy.RawKernel(source(plan.words, bool(narrow), bool(self._shared_bytes)), name)
        self._arguments = (
            cupy.asarray(np.array(plan.settings, np.int64)),
            *map(cupy.asarray, plan[1:]),
            self.states,
            cupy.zeros(cells * lanes, word),
            self.tallies,
            np.int64(TALLY_CAPACITY),
            np.int64(lanes),
        )

    def advance(self, budget: int) -> None:
        blocks = -(-len(self.states) // _BLOCK)
        self._kernel((blocks,), (_BLOCK,), (*self._arguments, np.int64(budget)), shared_mem=self._shared_bytes)

    def to_host(self, array: Any) -> Words:
        return np.asarray(self._cupy.asnumpy(array))
