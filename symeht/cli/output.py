"""Results go to standard output, progress and notes to standard error."""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from symeht.cli.options import TEXT_WIDTH
from symeht.errors import InputError

if TYPE_CHECKING:
    from symeht.runtimes.lemmas.statement import Formula

_QUIET_SECONDS = 1.0
_LOG_SECONDS = 10.0


class Result(Protocol):
    """What a command prints. Its `repr` is its text."""

    def to_json(self) -> Mapping[str, object]: ...

    def latex(self) -> str: ...


def show(result: Result, style: str) -> None:
    if style == "json":
        print(json.dumps(result.to_json(), allow_nan=False))
    else:
        print(result.latex() if style == "latex" else repr(result))


def show_formula(formula: "Formula", style: str, environment: str | None, width: float, names: dict[str, str]) -> None:
    """An environment, a width and names are about LaTeX, which the JSON holds too."""
    if style == "json":
        typeset = {
            "latex": formula.latex(names=names),
            "statement": formula.statement(width, names=names),
            "proof": formula.proof(width, names=names),
        }
        if environment:
            typeset["theorem"] = formula.theorem(environment, width, names=names)
        print(json.dumps(formula.to_json() | typeset, allow_nan=False))
    elif environment:
        print(formula.theorem(environment, width, names=names))
    elif style == "latex":
        print(formula.statement(width, names=names))
    elif names or width != TEXT_WIDTH:
        raise InputError(f"{'--name' if names else '--width'} is about LaTeX: add --format latex")
    else:
        show(formula, style)


def require_plot_name(plot: Path | None) -> None:
    """Before the work, not after it."""
    if plot:
        from symeht.plotting import require_figure_name

        require_figure_name(plot)


def show_now(part: object) -> None:
    """A finished part of a result that is still growing."""
    print(repr(part), flush=True)


def note(text: str) -> None:
    print(f"symeht: note: {text}", file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """A bar once the work has lasted a second; in a log file, a line every ten seconds, even if no step has ended."""
    from rich.console import Console
    from rich.progress import Progress

    # On a terminal, results are printed above the bar.
    bar = Progress(console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=sys.stdout.isatty())
    task = bar.add_task(title, total=1.0)
    finished, start = threading.Event(), time.monotonic()

    def watch() -> None:
        if not sys.stderr.isatty():
            while not finished.wait(_LOG_SECONDS):
                line = f"{title}: {bar.tasks[0].completed:.0%} after {time.monotonic() - start:.0f} s"
                print(line, file=sys.stderr, flush=True)
        elif not finished.wait(_QUIET_SECONDS):
            with bar:
                finished.wait()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield lambda done: bar.update(task, completed=done)
    finally:
        finished.set()
        watcher.join()
