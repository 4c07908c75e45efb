"""The commands that work on a model: arguments in, results out."""

from pathlib import Path
from typing import Annotated

import typer

from symeht.cli.model import Model, with_model
from symeht.cli.options import (
    TEXT_WIDTH,
    Budget,
    Degree,
    Device,
    Family,
    Format,
    Names,
    Plot,
    Samples,
    Seed,
    Threads,
    Width,
    assignments,
    whole,
    whole_numbers,
)
from symeht.cli.output import progress_bar, require_plot_name, show, show_formula, show_now
from symeht.errors import InputError
from symeht.version import __version__

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"symeht {__version__}")
        raise typer.Exit


@app.callback()
def _symeht(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Symbolic runtime analysis of evolutionary algorithms, checked against Monte Carlo."""


@app.command()
@with_model
def report(
    model: Model,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")] = Path("report"),
    samples: Samples = 1_000_000,
    seed: Seed = 0,
    device: Device = "auto",
    threads: Threads = None,
    budget: Budget = None,
    width: Width = TEXT_WIDTH,
    style: Format = "text",
) -> int:
    """Derive the lemmas, check them against Monte Carlo, and write report.tex and results.json."""
    from symeht.runtimes.model.landscape import space_of
    from symeht.runtimes.report import study

    landscape = model.landscape()
    algorithms = model.algorithms(space_of(landscape))
    with progress_bar("report") as progress:
        result = study.report(
            landscape,
            output,
            algorithms,
            samples=samples,
            seed=seed,
            device=device,
            threads=threads,
            progress=progress,
            width=width,
            budget=budget,
        )
    show(result, style)
    return 0 if result.passed else 1


@app.command()
@with_model
def formula(
    model: Model,
    name: Annotated[
        str,
        typer.Argument(
            help="count, subspace, subspace-total, initial-tail, initial-distance, step, transition, "
            "elitist-step, elitist-transition, drift, elitist-drift, drift-bound, lemma-1-lower, lemma-1-upper, "
            "theorem, time, mean-time, lower-bound, repair-bound or upper-bound."
        ),
    ],
    at: Annotated[list[str] | None, typer.Option(metavar="VALUES", help="Such as d1=4,d2=2,k=-1.")] = None,
    environment: Annotated[
        str | None, typer.Option(metavar="KIND", help="Print LaTeX as a lemma, theorem, ... with its proof.")
    ] = None,
    width: Width = TEXT_WIDTH,
    name_as: Names = None,
    style: Format = "text",
) -> None:
    """Derive a formula. What is not given a value stays symbolic."""
    result = model.formula(name, assignments("--at", ",".join(at or []).split(",")))
    show_formula(result, style, environment, width, assignments("--name", name_as))


def _require_budget_to_plot(budget: int | None, plot: Path | None) -> None:
    if plot and budget is None:
        raise InputError("--plot draws what happens within a budget: give --budget")
    require_plot_name(plot)


@app.command()
@with_model
def eht(
    model: Model,
    digits: Annotated[int | None, whole(help="An enclosure with this many digits will do.")] = None,
    variance: Annotated[bool, typer.Option("--variance", help="Also compute the variance.")] = False,
    generations: Annotated[int, whole(help="Also P(T > t), the law and the average drift for t below N.")] = 0,
    budget: Budget = None,
    plot: Plot = None,
    style: Format = "text",
) -> None:
    """The exact expected hitting time; if it is infinite, the hitting probability and a trap.

    With a symbolic --rate, the time as a function of it, and the best rate.
    """
    from symeht.runtimes.chains.table_chain import MAX_GENOTYPES

    _require_budget_to_plot(budget, plot)
    landscape, algorithm = model.landscape(MAX_GENOTYPES), model.algorithm()
    if not (algorithm.mutation.rate and algorithm.mutation.rate.symbol):
        from symeht.runtimes.lemmas import hitting_time

        result = hitting_time.eht(
            landscape, algorithm, digits=digits, variance=variance, generations=generations, budget=budget
        )
        if plot and result.budget:
            result.budget.plot(plot)
        show(result, style)
    elif variance or generations or budget is not None:
        raise InputError("--variance, --generations and --budget need a rate that is a number")
    else:
        from symeht.runtimes.lemmas.rate_function import eht_in_rate

        show(eht_in_rate(landscape, algorithm, digits=12 if digits is None else digits), style)


@app.command()
@with_model
def bounds(
    model: Model,
    method: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only these methods.")] = None,
    assume_occupancy: Annotated[
        str | None, typer.Option(metavar="FORMULA", help="The law of d and gamma, for assumed-drift.")
    ] = None,
    occupancy: Annotated[Path | None, typer.Option(metavar="FILE", help="Samples saved by `sample`.")] = None,
    family: Family = "polynomial",
    degree: Degree = None,
    runs: Annotated[int, whole(help="Runs for each lambda, for the empirical methods.")] = 1000,
    seed: Seed = 0,
    device: Device = "auto",
    threads: Threads = None,
    style: Format = "text",
) -> None:
    """Every bound on the hitting time that applies, with its grade."""
    from symeht.runtimes.bounds import api
    from symeht.runtimes.bounds.occupancy import Occupancy

    with progress_bar("bounds") as progress:
        result = api.bounds(
            model.landscape(),
            model.algorithm(),
            ",".join(method).split(",") if method else method,
            assume=assume_occupancy,
            occupancy=Occupancy.load(occupancy) if occupancy else None,
            family=family,
            degree=degree,
            runs=runs,
            seed=seed,
            device=device,
            threads=threads,
            progress=progress,
            on_result=show_now if style == "text" else None,
        )
    if style == "text":
        for line in result._summary():
            print(line)
    else:
        show(result, style)


@app.command()
@with_model
def sample(
    model: Model,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to save the samples.")],
    lambdas: Annotated[str, typer.Option(metavar="LIST", help="Such as 1,5,20 or 1..30.")] = "1,2,5,10,20,50,100",
    runs: Annotated[int, whole(help="Runs for each lambda.")] = 1000,
    generations: Annotated[int, whole(help="Generations to follow.")] = 1000,
    family: Family = "polynomial",
    degree: Degree = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the envelopes and the surface.")] = None,
    seed: Seed = 0,
    device: Device = "auto",
    threads: Threads = None,
    style: Format = "text",
) -> None:
    """Sample the population's law for a range of lambda, save it, and fit a surface above it."""
    from symeht.runtimes.bounds.occupancy import require_replaceable, sample_occupancy

    require_replaceable(output)
    require_plot_name(plot)
    if plot and plot.resolve() == output.resolve():
        raise InputError("--plot and --output name the same file")
    sizes = whole_numbers(lambdas) + ([] if model.population is None else [model.population])
    with progress_bar("sample") as progress:
        samples = sample_occupancy(
            model.landscape(),
            model.algorithm(),
            sizes,
            runs=runs,
            seed=seed,
            generations=generations,
            device=device,
            threads=threads,
            progress=progress,
        )
    surface = samples.fit("upper", family, degree)
    if plot:
        samples.plot(plot, surface)
    samples.save(output)
    show(surface, style)


@app.command()
@with_model
def simulate(
    model: Model,
    runs: Annotated[int, whole(help="Independent runs.")] = 10_000,
    seed: Seed = 0,
    max_generations: Annotated[int, whole(help="A run that has not hit by then is unfinished.")] = 1_000_000,
    occupancy: Annotated[int, whole(help="Count (d, gamma) in the first N generations, for the JSON.")] = 0,
    budget: Budget = None,
    plot: Plot = None,
    device: Device = "auto",
    threads: Threads = None,
    style: Format = "text",
) -> None:
    """Estimate the hitting time by Monte Carlo on real genotypes."""
    from symeht.runtimes.simulation import monte_carlo

    _require_budget_to_plot(budget, plot)
    with progress_bar("simulate") as progress:
        result = monte_carlo.simulate(
            model.landscape(),
            model.algorithm(),
            runs=runs,
            seed=seed,
            max_generations=max_generations,
            occupancy=occupancy,
            budget=budget,
            device=device,
            threads=threads,
            progress=progress,
        )
    if plot and result.budget:
        result.budget.plot(plot)
    show(result, style)


@app.command()
@with_model
def verify(
    model: Model,
    samples: Samples = 1_000_000,
    seed: Seed = 0,
    false_alarm_rate: Annotated[float, typer.Option(help="For all tests together.")] = 0.001,
    budget: Annotated[int | None, whole(help="Also test P(T <= N), and the best fitness in N generations.")] = None,
    device: Device = "auto",
    threads: Threads = None,
    style: Format = "text",
) -> int:
    """Test every exact value against Monte Carlo, for all four operators unless one is named."""
    from symeht.runtimes.model.landscape import space_of
    from symeht.runtimes.report import verification

    landscape = model.landscape()
    with progress_bar("verify") as progress:
        result = verification.verify(
            landscape,
            model.algorithms(space_of(landscape)),
            samples=samples,
            seed=seed,
            false_alarm_rate=false_alarm_rate,
            budget=budget,
            device=device,
            threads=threads,
            progress=progress,
        )
    show(result, style)
    return 0 if result.passed else 1
