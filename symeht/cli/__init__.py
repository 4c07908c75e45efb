"""The `symeht` command. Commands import what they need when they run, so that `--help` is quick."""

import io
import os
import sys
import traceback
from collections.abc import Sequence

import typer

from symeht.cli.check import check
from symeht.cli.commands import app
from symeht.cli.compare import compare
from symeht.cli.drift import drift
from symeht.cli.expand import expand
from symeht.cli.latex import latex
from symeht.cli.race import race
from symeht.errors import InputError

BAD_INPUT, INTERNAL_ERROR, INTERRUPTED, CLOSED_PIPE = 2, 4, 130, 141

for command in check, compare, expand, latex:
    app.command(context_settings={"ignore_unknown_options": True})(command)  # a formula may start with a minus sign
app.command()(drift)
app.command()(race)


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 fine, 1 refuted or mismatch, 2 bad input or past a limit, 3 undecided, 4 a fault in symeht."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_unwritten_output()
        return CLOSED_PIPE
    except KeyboardInterrupt:
        return INTERRUPTED
    except typer.TyperException as error:
        return _fail("error", error.format_message(), BAD_INPUT)
    except InputError as error:
        return _fail("error", str(error), BAD_INPUT)
    except OSError as error:
        _drop_unwritten_output()
        return _fail("error", f"{error.filename}: {error.strerror}" if error.filename else str(error), BAD_INPUT)
    except MemoryError:
        return _fail("error", "this needs more memory than there is", BAD_INPUT)
    except Exception as error:
        if os.environ.get("SYMEHT_TRACEBACK"):
            traceback.print_exc()
        summary = f"{type(error).__name__}: {str(error)[:200]} (set SYMEHT_TRACEBACK=1 to see the traceback)"
        return _fail("internal error", summary, INTERNAL_ERROR)
    return status


def _run(arguments: list[str]) -> int:
    """Typer's own way to run a command would turn a closed pipe into status 1, which means "refuted"."""
    command = typer.main.get_command(app)
    try:
        with command.make_context("symeht", arguments or ["--help"]) as context:
            return int(command.invoke(context) or 0)
    except typer.Exit as stop:
        return stop.exit_code
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # Rich does the same as it prints the help
            raise stop.__context__ from None
        raise


def _drop_unwritten_output() -> None:
    """Python would try to write it again as it ends, and fail with a status of its own."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(kind: str, message: str, status: int) -> int:
    print(f"symeht: {kind}:", " ".join(message.split()), file=sys.stderr)
    return status
