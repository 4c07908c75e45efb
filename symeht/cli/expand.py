"""The `expand` command."""

from typing import TYPE_CHECKING, Annotated

import typer

from symeht.cli.model import Model, with_model
from symeht.cli.options import Assume, Format, Timeout, whole
from symeht.cli.output import show
from symeht.errors import InputError

if TYPE_CHECKING:
    from symeht.expanding.times import Family
    from symeht.runtimes.model.algorithm import Algorithm
    from symeht.runtimes.model.landscape import Landscape


@with_model
def expand(
    model: Model,
    formula: Annotated[str, typer.Argument(help="In the claim syntax or in LaTeX; or @time for the model's E[T].")],
    growing: Annotated[str, typer.Option("--as", metavar="SYMBOL", help="The symbol that grows.")] = "n",
    terms: Annotated[int, whole(help="How many leading terms to give.")] = 3,
    assume: Assume = None,
    timeout: Timeout = 10.0,
    style: Format = "text",
) -> int:
    """Give the leading terms of a formula as a symbol grows, with exact coefficients and the order of the rest."""
    from symeht.expanding import api

    if formula.startswith("@") and formula != "@time":
        raise InputError("expand takes a formula, or @time")
    if formula != "@time" and (given := model.given()):
        raise InputError(f"{given[0]} describes the model of @time; for a formula, use --assume")
    subject = _family(model, growing) if formula == "@time" else formula
    result = api.expand(subject, growing, terms, assume=assume or (), timeout=timeout)
    show(result, style)
    return 0 if result.grade else 3


def _family(model: Model, growing: str) -> "Family":
    """With `--as n` the positions that no option counts make up the rest; edges if neither kind is given."""
    if growing not in ("n", "n1", "n2"):
        raise InputError("the time is expanded as n, n1 or n2 grows")
    if fixed := next(
        (name for name in model.given() if name in ("--space", "--nodes", "--genes", "--table", "--start")), None
    ):
        raise InputError(f"{fixed} fixes the size, which has to grow here")
    option = growing if growing != "n" else "n1" if model.n1 is None else "n2"
    if getattr(model, option) is not None:
        raise InputError(f"{option} grows, so it cannot be given")
    if option == "n1" and model.L is not None and not model.n2:
        raise InputError("--L is about operations: give --n2, or let them grow with --n1 0")
    others = (model.n1 or 0) + (model.n2 or 0) if growing == "n" else 0
    algorithm = model.algorithm()

    def at(size: int) -> "tuple[Landscape, Algorithm]":
        return model.with_options(**{option: size - others}).landscape(), algorithm

    return at
