"""The `drift` command."""

from typing import Annotated

import typer

from symeht.cli.model import Model
from symeht.cli.options import TEXT_WIDTH, Assume, Format, Timeout, Width, whole
from symeht.cli.output import show_formula


def drift(
    theorem: Annotated[
        str, typer.Argument(help="additive, additive-lower, multiplicative, variable or fitness-levels.")
    ],
    drift: Annotated[
        str, typer.Option(metavar="FORMULA", help="The drift in state d, or d1 and d2, or a bound on it.")
    ],
    bound: Annotated[str | None, typer.Option(metavar="FORMULA", help="The theorem's delta, or its h in x.")] = None,
    potential: Annotated[str, typer.Option(metavar="FORMULA", help="Of state d.")] = "d",
    start: Annotated[str, typer.Option(metavar="FORMULA", help="The first state.")] = "n",
    assume: Assume = None,
    mutation: Annotated[str | None, typer.Option(metavar="NAME", help="Check the drift against this operator.")] = None,
    rate: Annotated[str | None, typer.Option("--rate", metavar="RATE", help="Its rate, if it is bitwise.")] = None,
    space: Annotated[
        str | None, typer.Option(metavar="NAME", help="nasbench101, nasbench201 or macro; states are then d1, d2.")
    ] = None,
    nodes: Annotated[int | None, whole(help="Or the nodes of a cell.")] = None,
    n1: Annotated[int | None, whole(help="Or the numbers of edges,")] = None,
    n2: Annotated[int | None, whole(help="and of operations,")] = None,
    highest: Annotated[int | None, whole("--L", help="and the highest operation.")] = None,
    genes: Annotated[
        str | None, typer.Option(metavar="GROUPS", help="Or groups, such as 21x2,5x3,4x5, with states d1, d2, d3.")
    ] = None,
    conclude: Annotated[str | None, typer.Option(metavar="FORMULA", help="A simpler bound that is to follow.")] = None,
    timeout: Timeout = 10.0,
    width: Width = TEXT_WIDTH,
    style: Format = "text",
) -> int:
    """Apply a drift theorem, and check its hypotheses."""
    from symeht.drift.api import drift_theorem

    operator = Model(mutation=mutation, rate=rate).operator() if mutation or rate else None
    model = Model().with_options(space=space, nodes=nodes, n1=n1, n2=n2, L=highest, genes=genes)
    result = drift_theorem(
        theorem,
        drift,
        bound,
        potential=potential,
        start=start,
        assume=assume or (),
        mutation=operator,
        space=model.search_space() if model.given() else None,
        conclude=conclude,
        timeout=timeout,
    )
    show_formula(result, style, "theorem" if style == "latex" else None, width, {})
    return 3 if result.premises else 0
