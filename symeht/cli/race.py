"""The `race` command."""

from typing import Annotated

import typer

from symeht.cli.model import Model, with_model
from symeht.cli.options import Device, Format, Plot, Seed, Threads, whole
from symeht.cli.output import progress_bar, require_plot_name, show
from symeht.cli.own_options import require_used, varied


@with_model
def race(
    model: Model,
    algorithms: Annotated[
        list[str],
        typer.Argument(
            metavar="A B ...",
            help="Each is random, or its own options: bitwise,lambda=20 or mu=100,survival=aging,tournament=10.",
        ),
    ],
    evaluations: Annotated[int, whole(help="The budget of each, with its first population.")],
    runs: Annotated[int, whole(help="For an algorithm whose chain is too large.")] = 10_000,
    plot: Plot = None,
    seed: Seed = 0,
    device: Device = "auto",
    threads: Threads = None,
    style: Format = "text",
) -> None:
    """Compare algorithms for one budget of evaluations: the chance of a hit, and the mean best fitness."""
    from symeht.comparing import race as racing

    require_plot_name(plot)
    models = [None if text.strip().lower() == racing.RANDOM else varied(model, text) for text in algorithms]
    require_used(model, [own for own in models if own], "algorithm")
    landscape = model.landscape()
    with progress_bar("race") as progress:
        result = racing.race(
            landscape,
            [own.algorithm() if own else racing.RANDOM for own in models],
            evaluations,
            runs=runs,
            seed=seed,
            device=device,
            threads=threads,
            progress=progress,
        )
    if plot:
        result.plot(plot)
    show(result, style)
