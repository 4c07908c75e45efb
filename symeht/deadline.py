"""Sharing out time: `at_most` stops a part of the work at its next call of `check_time`."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar

_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))
_deadline_of_processor: ContextVar[float] = ContextVar("deadline of the processor", default=float("inf"))


class OutOfTimeError(Exception):
    pass


def check_time() -> None:
    if time.monotonic() > _deadline.get() or time.process_time() > _deadline_of_processor.get():
        raise OutOfTimeError


def at_most(seconds: float) -> AbstractContextManager[None]:
    """Leave the block, with no error, at the first `check_time` after so long."""
    return _until(time.monotonic() + seconds, _deadline)


def working_at_most(seconds: float) -> AbstractContextManager[None]:
    """The same, but waiting for a core does not count. So a busy machine gets as far as an idle one."""
    return _until(time.process_time() + seconds, _deadline_of_processor)


@contextmanager
def _until(end: float, deadline: ContextVar[float]) -> Iterator[None]:
    token = deadline.set(min(deadline.get(), end))
    try:
        with suppress(OutOfTimeError):
            yield
    finally:
        deadline.reset(token)
