"""Time limits that really stop the work: it runs in a child process, which is killed when the time is up.

Within that limit, `symeht.deadline` shares the time out.
"""

import gc
import os
import pickle
import select
import signal
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from symeht.deadline import at_most
from symeht.papers.proof_search import worker

Result = TypeVar("Result")


def last_result(work: Callable[[], Iterator[Result]], first: Result, seconds: float) -> Result:
    """The last result that `work` yields in time; `first` if there is none. It must be possible to pickle `work`."""
    if hasattr(os, "fork"):
        results = _results_from_child(work, seconds)
    elif not worker.is_worker:
        results = worker.results_from_worker(work, seconds)
    else:  # under a limit already
        results = []
        with at_most(seconds):
            results.extend(work())
    last = results[-1] if results else first
    if isinstance(last, Exception):
        raise last
    return last


def result_in_time(function: Callable[..., Result], *arguments: object, seconds: float) -> Result | None:
    """What the function returns, or None if that takes too long."""
    return last_result(partial(_only_result, function, *arguments), None, seconds)


def _only_result(function: Callable[..., Result], *arguments: object) -> Iterator[Result]:
    yield function(*arguments)


def _results_from_child(work: Callable[[], Iterator[Result]], seconds: float) -> list[Result]:
    reader, writer = os.pipe()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # about threads, whose locks the child does not use
        child = os.fork()
    if not child:
        _serve(work, writer, seconds)
    os.close(writer)
    received, end = b"", time.monotonic() + seconds
    try:
        while select.select([reader], [], [], max(0.0, end - time.monotonic()))[0]:
            if not (chunk := os.read(reader, 1 << 16)):
                break
            received += chunk
    finally:
        os.close(reader)
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    results = []
    while len(received) >= 8 + (size := int.from_bytes(received[:8])):
        results.append(pickle.loads(received[8 : 8 + size]))
        received = received[8 + size :]
    return results


def _serve(work: Callable[[], Iterator[object]], writer: int, seconds: float) -> None:
    def send(result: object) -> None:
        data = pickle.dumps(result)
        pipe.write(len(data).to_bytes(8) + data)
        pipe.flush()

    try:
        gc.freeze()  # a collection would touch, and so copy, every page of the parent's objects
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(seconds) + 2)  # in case the parent is killed first
        with open(writer, "wb") as pipe:
            try:
                for result in work():
                    send(result)
            except Exception as error:
                send(error)
    finally:
        os._exit(0)
