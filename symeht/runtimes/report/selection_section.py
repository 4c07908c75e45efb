"""The report's section on algorithms that are not (λ+λ) from a random start, and on a budget."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from symeht.errors import InputError
from symeht.runtimes.bounds.api import NEEDS, PROVED_METHODS, Methods
from symeht.runtimes.bounds.result import Bounds, best_finite_lower
from symeht.runtimes.lemmas.catalogue import formula, require_applicable
from symeht.runtimes.lemmas.groups import groups_of
from symeht.runtimes.lemmas.hitting_time import HittingTime
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.budget import Budget, draw_curves
from symeht.runtimes.model.landscape import Landscape, describe, space_of
from symeht.runtimes.model.mutation import Mutation
from symeht.runtimes.model.needs import LAMBDA_PLUS_LAMBDA, UNIFORM_START, meets, unmet
from symeht.runtimes.model.selection import Selection
from symeht.runtimes.model.written import as_text
from symeht.runtimes.report.bound_sections import RUNS, affordable_generations, bound_cell, time_cell
from symeht.runtimes.report.document import Document
from symeht.runtimes.report.inline_math import mathematical, number
from symeht.runtimes.simulation.monte_carlo import simulate
from symeht.typesetting.blocks import figure, floating_table, table
from symeht.typesetting.text import escape, sentence

_SURVIVORS = {
    "plus": r"The best $\mu$ of parents and children survive.",
    "comma": r"The best $\mu$ of the children survive, and no parent.",
    "aging": r"All but the $\lambda$ oldest members survive.",
}


@dataclass(frozen=True)
class Outcome:
    """Of one algorithm, whatever its selection and start."""

    algorithm: Algorithm
    bounds: Bounds

    def to_json(self, landscape: Landscape) -> dict[str, Any]:
        return {"model": describe(landscape, self.algorithm), **self.bounds.to_json()}


def is_standard(algorithm: Algorithm) -> bool:
    """Whether the rest of the report is about it."""
    return meets(algorithm, *LAMBDA_PLUS_LAMBDA, UNIFORM_START)


def outcome(
    landscape: Landscape,
    algorithm: Algorithm,
    time: HittingTime | str,
    samples: int,
    budget: int | None,
    seed: int,
    device: str,
    threads: int | None,
) -> Outcome:
    found, omitted = Methods(landscape, algorithm.mutation).apply(PROVED_METHODS, algorithm)
    generations = max(budget or 0, affordable_generations(algorithm, samples))
    simulated = simulate(
        landscape,
        algorithm,
        runs=RUNS,
        max_generations=generations,
        budget=budget,
        seed=seed,
        device=device,
        threads=threads,
    )
    exact = None if isinstance(time, str) else time
    return Outcome(algorithm, Bounds(bounds=found, omitted=omitted, exact=exact, simulated=simulated))


def theorems_for_any_selection(landscape: Landscape, outcomes: Sequence[Outcome]) -> dict[str, Formula]:
    """By snippet name, for the algorithms that start at random and are not (λ+λ)."""
    found = {}
    for algorithm in (each.algorithm for each in outcomes):
        if meets(algorithm, UNIFORM_START) and not is_standard(algorithm):
            name = algorithm.mutation.name
            with suppress(InputError):
                require_applicable("repair-bound", landscape)
                general = Mutation(name, rate="p") if name == "bitwise" else Mutation(name)
                found[f"repair-bound-{name}"] = formula("repair-bound", general, groups_of(space_of(landscape)).space)
    return found


def selection_section(document: Document, outcomes: Sequence[Outcome], theorems: Mapping[str, Formula]) -> None:
    if not outcomes:
        return
    document.section("The chosen algorithms", "chosen")
    rules = dict.fromkeys(_rules(each.algorithm.selection) for each in outcomes if each.algorithm.offspring)
    document.add(
        " ".join(rules) + r" Table~\ref{tab:chosen} has their times. Each evaluates its first population and all "
        r"children up to generation $T$. The other sections are about $(\lambda+\lambda)$ from a random start."
    )
    document.snippet("values-chosen", _table(outcomes))
    for name, theorem in theorems.items():
        document.result(name, theorem)
    if budgets := _budgets(outcomes):
        draw_curves(document.figure_path("budget"), budgets)
        caption = f"The chance of a hit and the mean best fitness so far, from {RUNS:,} runs each."
        document.snippet("figure-budget", figure("budget", caption))
    reasons = {unmet(each.algorithm, NEEDS[method]) for each in outcomes for method in PROVED_METHODS}
    document.add(" ".join(f"A method is left out where {sentence(why)}." for why in sorted(filter(None, reasons))))


def _rules(selection: Selection) -> str:
    parent = "a uniformly chosen parent"
    if selection.tournament > 1:
        parent = f"the best of {selection.tournament} parents drawn with replacement"
    return (
        rf"With $\mu = {selection.parents}$ and $\lambda = {selection.children}$, each of the $\lambda$ children "
        f"comes from {parent}. {_SURVIVORS[selection.survival]}"
    )


def label(algorithm: Algorithm) -> str:
    """In LaTeX, without the tie rule and the initialisation, which a report's algorithms share."""
    parts = [str(algorithm.mutation)]
    if algorithm.survival != "plus":
        parts.append(algorithm.survival)
    if algorithm.offspring:
        parts.append(f"mu = {algorithm.population}")
    parts.append(f"lambda = {algorithm.children}")
    if algorithm.tournament > 1:
        parts.append(f"tournaments of {algorithm.tournament}")
    start = "" if algorithm.start is None else f", from {escape(as_text(algorithm.start))}"
    return mathematical(", ".join(parts)) + start


def _budgets(outcomes: Sequence[Outcome]) -> dict[str, Budget]:
    batches = ((each.algorithm, each.bounds.simulated) for each in outcomes)
    return {str(algorithm): batch.budget for algorithm, batch in batches if batch and batch.budget}


def _table(outcomes: Sequence[Outcome]) -> str:
    head, rows = ["Algorithm", "Best lower", r"$\mathbb{E}[T]$", "Best upper", "Evaluations"], []
    for each in outcomes:
        found, batch = each.bounds, each.bounds.simulated
        assert batch is not None
        evaluations = float(found.exact.evaluations) if found.exact else batch.evaluations
        spent = "--" if evaluations is None or math.isinf(evaluations) else number(evaluations, 4)
        rows.append(
            [
                label(each.algorithm),
                bound_cell(best_finite_lower(found)),
                time_cell(found),
                bound_cell(found.upper),
                spent,
            ]
        )
        if batch.budget and batch.within_budget:
            head[5:] = [rf"$\Pr[T \le {batch.budget.curve[-1].generation}]$"]
            rows[-1].append("$" + batch.within_budget._relation_latex().removeprefix(r"\approx ") + "$")
    caption = (
        r"The expected numbers of generations and evaluations, between the best finite proved bounds. A value with "
        rf"$\pm$ is from {RUNS:,} runs, with its standard error."
    )
    return floating_table("chosen", caption, table("l" + "r" * (len(head) - 1), head, rows))
