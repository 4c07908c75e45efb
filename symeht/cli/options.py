"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from symeht.errors import InputError
from symeht.runtimes.model.rate import read_number

TEXT_WIDTH = 34.0  # em
_LONGEST_LIST = 10_000


def whole_number(text: str) -> int:
    """Also 1e6 and 1_000_000."""
    try:
        number = read_number("it", str(text).replace("_", ""))
    except InputError:
        number = None
    if number is None or number.denominator != 1:
        raise typer.BadParameter(f"{str(text)[:40]!r} is not a whole number")
    return int(number)


def whole_numbers(text: str) -> list[int]:
    """Such as 1,2,5..10."""
    numbers: list[int] = []
    for part in text.split(","):
        first, dots, last = part.partition("..")
        low, high = whole_number(first), whole_number(last if dots else first)
        if not 0 <= high - low < _LONGEST_LIST - len(numbers):
            raise InputError(
                f"{part.strip()[:40]!r} must be an ascending range, in a list of at most {_LONGEST_LIST:,}"
            )
        numbers += range(low, high + 1)
    return numbers


def assignments(option: str, texts: list[str] | None) -> dict[str, str]:
    """Texts such as d1=4."""
    found: dict[str, str] = {}
    for text in filter(str.strip, texts or []):
        name, equals, value = map(str.strip, text.partition("="))
        name = re.sub(r"^([a-z])_(\d)$", r"\1\2", {"λ": "lambda", "γ": "gamma"}.get(name, name))
        if not equals or not name:
            raise InputError(f"{option} takes NAME=VALUE, not {text[:40]!r}")
        if name in found:
            raise InputError(f"{name} is given twice")
        found[name] = value
    return found


def whole(*names: str, help: str) -> object:
    return typer.Option(*names, parser=whole_number, metavar="N", help=help)


Format = Annotated[Literal["text", "latex", "json"], typer.Option("--format", help="How to print the result.")]
Seed = Annotated[int, whole(help="One seed gives the same counts on every device.")]
Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="auto takes a GPU if there is one.")]
Threads = Annotated[int | None, whole(help="CPU threads; all cores unless given.")]
Family = Annotated[Literal["gaussian", "polynomial"], typer.Option(help="The fitted surface's form.")]
Degree = Annotated[int | None, whole(help="Its degree: 5 for polynomial, 1 in ln(lambda) for gaussian.")]
Width = Annotated[float, typer.Option(help="Break LaTeX to this many em; 22 suits two columns.")]
Names = Annotated[list[str] | None, typer.Option("--name", metavar="OLD=NEW", help="Rename a symbol in LaTeX: n1=m.")]
Samples = Annotated[int, whole(help="Children in each one-step batch.")]
Assume = Annotated[list[str] | None, typer.Option(metavar="TEXT", help='Such as "n in Z, n >= 2, 0 < p < 1".')]
Budget = Annotated[int | None, whole(help="Also P(T <= N), quantiles of T, and the best fitness in N generations.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the budget's curves against evaluations.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="The time limit of each step.")]
