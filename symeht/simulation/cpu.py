"""Lanes as threads that run the numba kernel."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from symeht.simulation import kernel
from symeht.simulation.batch import Kernel, initial_states
from symeht.simulation.packing import Words, move_table
from symeht.simulation.plan import Plan

TALLY_CAPACITY = 2**16
_PADDING = 1024  # keeps different threads' rows a page apart, beyond the reach of prefetching


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class CpuLanes:
    device = "cpu"

    def __init__(self, plan: Plan, name: Kernel, threads: int | None) -> None:
        settings = plan.settings
        lanes, size = min(threads or available_cores(), settings.runs), max(settings.population, settings.children)
        self.states = initial_states(lanes, _PADDING)
        self.tallies = np.zeros((lanes, 2 * TALLY_CAPACITY + 1), np.int64)
        self._pools = np.zeros((lanes, (8 * size + 3) * plan.words + _PADDING), np.int64)
        self._scratch = np.zeros((lanes, (3 + settings.max_count) * size + 2 * _PADDING), np.int32)
        self._plan, self._kernel = plan, getattr(kernel, name)
        small = plan.words == 1 and settings.others < 16
        self._shape = (move_table(plan.fields, settings.others), (0,)) if small else (None, np.zeros(plan.words))
        self._threads = ThreadPoolExecutor(lanes)

    def advance(self, budget: int) -> None:
        def work(*rows: Any) -> None:
            self._kernel(self._plan, *self._shape, *rows, len(self.states), budget)

        # Compiling happens in this thread, where Ctrl-C can reach it.
        spread = self._threads.map if budget and len(self.states) > 1 else map
        list(spread(work, self.states, self._pools, self._scratch, self.tallies))

    def to_host(self, array: Any) -> Words:
        return np.asarray(array)
