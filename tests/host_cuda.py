"""A stand-in for CuPy that compiles the shipped CUDA source for the host and runs its threads in turn."""

import ctypes
import subprocess
from types import SimpleNamespace

import numpy as np
from support import tool

BEFORE = r"""
#include <algorithm>
#include <cstring>
#include <vector>
using std::max; using std::min;
#define __device__
#define __global__
#define __shared__
#define __forceinline__ inline
#define __popc __builtin_popcount
#define __umulhi(a, b) (unsigned)((unsigned long long)(unsigned)(a) * (unsigned)(b) >> 32)
static struct { unsigned x; } threadIdx, blockIdx, blockDim;
template <class T> T atomicAdd(T *place, T value) { T old = *place; *place += value; return old; }
template <class T> T atomicCAS(T *place, T expected, T value) {
    T old = *place;
    if (old == expected) *place = value;
    return old;
}
"""

AFTER = r"""
Word block_cells[128 * 1024 / sizeof(Word)];
extern "C" int launch(int steps, unsigned blocks, unsigned threads, unsigned shared_bytes, i64 *a) {
    blockDim.x = threads;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        memset(block_cells, 0xab, sizeof block_cells);  // shared memory does not outlive a block
        for (threadIdx.x = threads; threadIdx.x--;)
            (steps ? advance_steps : advance_runs)(
                *(Settings *)a[0], (Word *)a[1], (int *)a[2], (int *)a[3], (int *)a[4], (int *)a[5], (int *)a[6],
                (int *)a[7], (int *)a[8], (i64 *)a[9], (Word *)a[10], (Cost *)a[11], (u64 *)a[12],
                a[13], a[14], a[15], a[16]);
        for (unsigned byte = shared_bytes; byte < sizeof block_cells; byte++)
            if (((unsigned char *)block_cells)[byte] != 0xab) return 1;
    }
    return 0;
}
"""

_GUARD = 4096
LIMITS = {"MultiProcessorCount": 1, "MaxSharedMemoryPerBlock": 48 * 1024, "MaxSharedMemoryPerBlockOptin": 227 * 1024}


class HostCupy:
    """Arrays have guard zones, which each launch checks."""

    cuda = SimpleNamespace(
        Device=lambda: SimpleNamespace(attributes=LIMITS),
        driver=SimpleNamespace(occupancyMaxActiveBlocksPerMultiprocessor=lambda kernel, block, shared_bytes: 3),
    )
    asnumpy = staticmethod(np.array)

    def __init__(self, folder):
        self._folder, self._libraries = folder, {}

    def zeros(self, shape, dtype):
        padded = np.full(int(np.prod(shape)) + 2 * _GUARD, 0x55, dtype)
        padded[_GUARD:-_GUARD] = 0
        return padded[_GUARD:-_GUARD].reshape(shape)

    def asarray(self, array):
        copy = self.zeros(array.shape, array.dtype)
        copy[:] = array
        return copy

    def RawKernel(self, source, name):
        if source not in self._libraries:
            path = self._folder / f"kernel{len(self._libraries)}.so"
            checks = [
                "-Wall",
                "-Werror",
                "-Wno-parentheses",
                "-fsanitize=undefined",
                "-fsanitize-undefined-trap-on-error",
            ]
            command = [tool("c++"), "-O1", *checks, "-shared", "-fPIC", "-x", "c++", "-", "-o", path]
            subprocess.run(command, input=BEFORE + source + AFTER, text=True, check=True)
            self._libraries[source] = ctypes.CDLL(str(path))

        def launch(grid, block, arguments, shared_mem):
            assert shared_mem <= launch.max_dynamic_shared_size_bytes
            words = [each.ctypes.data if isinstance(each, np.ndarray) else int(each) for each in arguments]
            packed = (ctypes.c_int64 * len(words))(*words)
            assert self._libraries[source].launch(int(name == "advance_steps"), *grid, *block, shared_mem, packed) == 0
            for each in arguments[1:]:
                if isinstance(each, np.ndarray):
                    assert (each.base[:_GUARD] == 0x55).all() and (each.base[-_GUARD:] == 0x55).all()

        launch.kernel, launch.max_dynamic_shared_size_bytes = SimpleNamespace(ptr=0), LIMITS["MaxSharedMemoryPerBlock"]
        return launch
