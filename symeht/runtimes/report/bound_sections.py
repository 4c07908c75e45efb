"""The report's sections on the average drift theorems, and on bounds against the population size."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symeht.runtimes.bounds.api import METHODS, Methods
from symeht.runtimes.bounds.closed import SIDES
from symeht.runtimes.bounds.figures import draw_envelopes
from symeht.runtimes.bounds.occupancy import POPULATIONS, Occupancy, sample_occupancy
from symeht.runtimes.bounds.proofs import PROOFS
from symeht.runtimes.bounds.result import Bound, Bounds, best_finite_lower
from symeht.runtimes.bounds.surface import Surface
from symeht.runtimes.lemmas.hitting_time import quick_time
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.model.algorithm import Algorithm, resized
from symeht.runtimes.model.budget import with_error
from symeht.runtimes.model.landscape import Landscape, describe, space_of
from symeht.runtimes.model.mutation import Mutation
from symeht.runtimes.report.document import Document
from symeht.runtimes.report.figures import draw_sweeps, is_endless
from symeht.runtimes.report.inline_math import mathematical, number
from symeht.runtimes.simulation.monte_carlo import simulate
from symeht.typesetting.blocks import figure, floating_table, table
from symeht.typesetting.numerals import decimal_latex
from symeht.typesetting.text import sentence

RUNS = 1000
_LEAST_GENERATIONS = 200
_MOST_Q = 5
_OFFSPRING_PER_SAMPLE = 200  # for one algorithm, if no run finishes
_SHOWN = ("worst-drift", "average-drift", "fitted-drift")
_MOST_ROWS = 32  # of one table, which cannot span pages


@dataclass(frozen=True)
class Sweep:
    """One operator across population sizes."""

    model: dict[str, Any]
    mutation: Mutation
    samples: Occupancy
    surface: Surface | None
    points: dict[int, Bounds]

    def to_json(self) -> dict[str, Any]:
        points = [{"lambda": size, **point.to_json()} for size, point in self.points.items()]
        return {"model": self.model, "surface": self.surface and self.surface.to_json(), "points": points}


def swept_algorithms(landscape: Landscape, algorithms: Sequence[Algorithm]) -> list[Algorithm]:
    """Beside other operators, q-bit appears with each q from 1 to 5."""

    def variants(algorithm: Algorithm) -> Iterator[Mutation]:
        yield algorithm.mutation
        if algorithm.mutation.q and len(algorithms) > 1:
            yield from (Mutation(3, q=q) for q in range(1, min(_MOST_Q, space_of(landscape).n) + 1))

    mutations = sorted(
        {each for algorithm in algorithms for each in variants(algorithm)}, key=lambda m: (m.number, m.q or 0, str(m))
    )
    return [Algorithm(mutation, ties=algorithms[0].ties, init=algorithms[0].init) for mutation in mutations]


def affordable_generations(algorithm: Algorithm, samples: int) -> int:
    """For each of `RUNS` runs."""
    return max(_LEAST_GENERATIONS, samples * _OFFSPRING_PER_SAMPLE // (RUNS * algorithm.children))


def sweep(
    landscape: Landscape,
    single: Algorithm,
    extra_sizes: Sequence[int],
    samples: int,
    seed: int,
    device: str,
    threads: int | None,
) -> Sweep:
    shared = Methods(landscape, single.mutation)
    sizes = sorted({*POPULATIONS, *extra_sizes})
    shared.samples = sample_occupancy(
        landscape,
        single,
        sizes,
        runs=RUNS,
        generations=min(300, 10 + samples // 100),
        seed=seed,
        device=device,
        threads=threads,
    )
    points = {}
    for size in sizes:
        algorithm = resized(single, size)
        time = quick_time(landscape, algorithm) if size == 1 else ""
        skipped = ("assumed-drift", "exact-drift") if size > 1 else ("assumed-drift",)
        found, omitted = shared.apply([method for method in METHODS if method not in skipped], algorithm)
        endless = any(bound.approx == "oo" for bound in found if bound.side == "lower")
        generations = _LEAST_GENERATIONS if endless else affordable_generations(algorithm, samples)
        points[size] = Bounds(
            bounds=found,
            omitted=omitted,
            exact=None if isinstance(time, str) else time,
            simulated=simulate(
                landscape, algorithm, runs=RUNS, max_generations=generations, seed=seed, device=device, threads=threads
            ),
        )
    model = {key: value for key, value in describe(landscape, single).items() if key != "lambda"}
    return Sweep(model, single.mutation, shared.samples, shared.surface, points)


def theorems_section(document: Document, formulas: Mapping[str, Formula]) -> None:
    document.section("Lower bounds by average drift", "drift")
    document.add(
        r"These bounds apply Lemma~\ref{lem:lemma-1}. They depend on the law of the population in each generation, so "
        "they give numbers only once that law is bounded, computed or sampled."
    )
    for name, theorem in formulas.items():
        if name.startswith("theorem-"):
            bound = f"drift-bound-{name.removeprefix('theorem-')}"
            document.statement(bound, "proposition", formulas[bound])
            document.statement(name, "theorem", theorem)


def sweeps_section(document: Document, sweeps: Sequence[Sweep]) -> None:
    document.section("Numerical bounds", "numerical")
    document.add(
        r"Figure~\ref{fig:bounds} and the tables from Table~\ref{tab:bounds-1} on set the methods below beside the "
        "time itself. The tables have the best finite proved bound on each side. The bounds by average and by fitted "
        f"drift are empirical, from {RUNS:,} runs for each $\\lambda$; all others are proved. Where a run is "
        "unfinished, no mean is given. A smaller lower bound does not make a faster algorithm: only exact times or "
        "disjoint brackets rank two operators. The methods are the same for all operators, so we drop the subscripts."
    )
    draw_sweeps(document.figure_path("bounds"), {mathematical(str(each.mutation)): each.points for each in sweeps})
    document.snippet("figure-bounds", figure("bounds", r"Numerical bounds and the time itself against $\lambda$."))
    document.snippet("values-bounds", "\n".join(_tables(sweeps)))
    reasons = {
        (method, why)
        for each in sweeps
        for point in each.points.values()
        for method, why in point.omitted.items()
        if method != "trap" and method not in SIDES
    }
    document.add(
        "\n".join(
            f"Where the method ``{_name(method)}'' is left out, {sentence(why)}." for method, why in sorted(reasons)
        )
    )

    if fitted := {mathematical(str(each.mutation)): each for each in sweeps if each.surface}:
        shown = {title: each for title, each in fitted.items() if each.mutation.q in (None, 2)} or fitted
        panels = {title: each.samples._panel(each.surface) for title, each in shown.items()}
        draw_envelopes(document.figure_path("occupancy"), panels)
        caption = r"The largest and least sampled share of $\chi_d$ among live runs, and a surface above the largest."
        document.snippet("figure-occupancy", figure("occupancy", caption))
        residuals = (
            f"{number(each.surface.rms_residual, 2)} for {title}" for title, each in fitted.items() if each.surface
        )
        document.add(
            r"The fitted surfaces (Figure~\ref{fig:occupancy}) have root-mean-square residuals of "
            f"{', '.join(residuals)}."
        )
    examples = {
        bound.method: bound for each in sweeps[::-1] for point in each.points.values() for bound in point.bounds
    }
    numerical = [method for method in METHODS if method in examples and method not in SIDES]
    document.snippet("methods", "\n\n".join(_method(examples[method]) for method in numerical))


def _name(method: str) -> str:
    """In a paper, `exact` would seem to describe the bound."""
    return "drift along the chain" if method == "exact-drift" else method.replace("-", " ")


def _method(bound: Bound) -> str:
    sentences = [rf"\paragraph{{{_name(bound.method).capitalize()}.}}", PROOFS[bound.method]]
    if bound.method == "average-drift":
        sentences.append("Generations with too few live runs are left out.")
    if bound.method == "fitted-drift":
        sentences += [f"Premise: {sentence(text)}." for text in bound.premises]
    return " ".join(sentences)


def _tables(sweeps: Sequence[Sweep]) -> Iterator[str]:
    """As many whole operators in each as fit a page."""
    drifts = [method.replace("-", " ").capitalize() for method in _SHOWN]
    head = ["Mutation", r"$\lambda$", *drifts, "Best lower", r"$\mathbb{E}[T]$", "Best upper"]
    count = max(1, _MOST_ROWS // len(sweeps[0].points))
    for place, first in enumerate(range(0, len(sweeps), count), 1):
        rows = [
            [mathematical(str(each.mutation)) if size == 1 else "", str(size), *_cells(point)]
            for each in sweeps[first : first + count]
            for size, point in each.points.items()
        ]
        caption = "Lower bounds by drift, the best proved bounds, and the time itself" + (
            ", continued." if first else "."
        )
        yield floating_table(f"bounds-{place}", caption, table("lrrrrrrr", head, rows))


def _cells(point: Bounds) -> list[str]:
    methods = {bound.method: bound for bound in point.bounds}
    lower = [*(methods.get(method) for method in _SHOWN), best_finite_lower(point)]
    return [*map(bound_cell, lower), time_cell(point), bound_cell(point.upper)]


def bound_cell(bound: Bound | None) -> str:
    return f"${decimal_latex(bound._short(4))}$" if bound else "--"


def time_cell(point: Bounds) -> str:
    if is_endless(point):
        return r"$\infty$"
    if point.exact:
        return number(float(point.exact), 5)
    if point.simulated is None:
        return "--"
    if point.simulated.mean is None:
        return f"{point.simulated.unfinished} unfinished"
    return "$" + with_error(point.simulated.mean, point.simulated.stderr).replace("±", r"\pm") + "$"
