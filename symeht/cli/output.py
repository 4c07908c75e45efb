"""Results go to standard output, progress to standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_QUIET_SECONDS = 1.0
_LOG_SECONDS = 10.0


def show(result: Any, style: str) -> None:
    if style == "json":
        print(json.dumps(result.to_json(), allow_nan=False))
    else:
        print(result.latex() if style == "latex" else repr(result))


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """A bar once the work has lasted a second; in a log file, a line every ten seconds."""
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(title, total=1.0)
    last = time.monotonic()
    with ExitStack() as stack:

        def report(done: float) -> None:
            nonlocal last
            bar.update(task, completed=done)
            waited = time.monotonic() - last
            if not sys.stderr.isatty():
                if waited > _LOG_SECONDS:
                    last += waited
                    print(f"{title}: {done:.0%}", file=sys.stderr, flush=True)
            elif waited > _QUIET_SECONDS and not bar.live.is_started:
                stack.enter_context(bar)

        yield report
