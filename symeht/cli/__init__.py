"""The `symeht` command. Commands import what they need when they run, so that `--help` is quick."""

import os
import sys
from collections.abc import Sequence

import typer

from symeht.cli.check import check
from symeht.cli.commands import app
from symeht.cli.compare import compare
from symeht.cli.drift import drift
from symeht.cli.latex import latex
from symeht.errors import InputError

for command in check, compare, latex:
    app.command(context_settings={"ignore_unknown_options": True})(command)  # a formula may start with a minus sign
app.command()(drift)


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 fine, 1 refuted or mismatch, 2 bad input or past a limit, 3 undecided."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return int(app(list(arguments) or ["--help"], prog_name="symeht", standalone_mode=False) or 0)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except typer.TyperException as error:
        message = error.format_message()
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    print("symeht: error:", " ".join(message.split()), file=sys.stderr)
    return 2
