"""The `expand` command."""

from typing import Annotated

import typer

from symeht.cli.options import Assume, Format, Timeout, whole
from symeht.cli.output import show


def expand(
    formula: Annotated[str, typer.Argument(help="In the claim syntax or in LaTeX.")],
    growing: Annotated[str, typer.Option("--as", metavar="SYMBOL", help="The symbol that grows.")] = "n",
    terms: Annotated[int, whole(help="How many leading terms to give.")] = 3,
    assume: Assume = None,
    timeout: Timeout = 10.0,
    style: Format = "text",
) -> int:
    """Give the leading terms of a formula as a symbol grows, with exact coefficients and the order of the rest."""
    from symeht.expanding import api

    result = api.expand(formula, growing, terms, assume=assume or (), timeout=timeout)
    show(result, style)
    return 0 if result.grade else 3
