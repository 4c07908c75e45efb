"""Time limits that really stop the work: it runs in a child process, which is killed when the time is up.

Where there is no `fork`, the work stops at its next call of `check_time`.
"""

import os
import pickle
import select
import signal
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

Result = TypeVar("Result")
_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


class OutOfTimeError(Exception):
    pass


def check_time() -> None:
    if time.monotonic() > _deadline.get():
        raise OutOfTimeError


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """Leave the block, with no error, at the first `check_time` after so long."""
    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        with suppress(OutOfTimeError):
            yield
    finally:
        _deadline.reset(token)


def last_result(work: Callable[[], Iterator[Result]], first: Result, seconds: float) -> Result:
    """The last result that `work` yields in time; `first` if there is none."""
    if not hasattr(os, "fork"):
        with at_most(seconds):
            for result in work():
                first = result
        return first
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
    while len(received) >= 8 + (size := int.from_bytes(received[:8])):
        first, received = pickle.loads(received[8 : 8 + size]), received[8 + size :]
        if isinstance(first, Exception):
            raise first
    return first


def _serve(work: Callable[[], Iterator[object]], writer: int, seconds: float) -> None:
    def send(result: object) -> None:
        data = pickle.dumps(result)
        pipe.write(len(data).to_bytes(8) + data)
        pipe.flush()

    try:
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
