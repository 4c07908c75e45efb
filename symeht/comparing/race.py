"""Algorithms side by side, for the same number of evaluations."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from symeht.errors import InputError, LimitError, require_integer
from symeht.grades import Grade
from symeht.runtimes.lemmas.budgets import computed_budget, random_search
from symeht.runtimes.lemmas.hitting_time import QUICK_SECONDS
from symeht.runtimes.lemmas.quantity import Quantity
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.budget import MAX_BUDGET, Budget, draw_curves
from symeht.runtimes.model.landscape import Landscape, describe, require_model, space_of
from symeht.runtimes.simulation.batch import Progress
from symeht.runtimes.simulation.budgets import Share
from symeht.runtimes.simulation.monte_carlo import checked_device, simulate
from symeht.typesetting.blocks import table
from symeht.typesetting.numerals import decimal_latex
from symeht.typesetting.text import escape

RANDOM = "random"
MAX_ENTRIES = 10
_DIGITS = 6


class Entry(NamedTuple):
    algorithm: Algorithm | str
    within_budget: Quantity | Share
    budget: Budget

    @property
    def label(self) -> str:
        return "random search" if self.algorithm == RANDOM else str(self.algorithm)

    def _chance_text(self) -> str:
        chance = self.within_budget
        return chance._text() if isinstance(chance, Share) else f"{Decimal(chance.approx):.{_DIGITS}g}"


@dataclass(frozen=True, repr=False, kw_only=True)
class Race:
    """What each algorithm achieves in the whole generations that fit into `evaluations`."""

    landscape: Landscape
    evaluations: int
    entries: tuple[Entry, ...]
    """Each has `algorithm`, `within_budget` and `budget`, in the order given."""
    runs: int
    seed: int

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the chance of a hit and the best fitness against evaluations, into a PDF, PNG or SVG file."""
        draw_curves(Path(path), {entry.label: entry.budget for entry in self.entries})

    def to_json(self) -> dict[str, object]:
        entries = [
            {
                "label": entry.label,
                "model": None if isinstance(entry.algorithm, str) else describe(self.landscape, entry.algorithm),
                "within_budget": entry.within_budget.to_json(),
                "budget": entry.budget.to_json(),
            }
            for entry in self.entries
        ]
        return {"evaluations": self.evaluations, "entries": entries, "runs": self.runs, "seed": self.seed}

    def latex(self) -> str:
        def cell(text: str) -> str:
            return "$" + decimal_latex(text.partition(" (")[0]).replace("±", r"\pm") + "$"

        rows = [
            [
                escape(entry.label),
                str(entry.budget.curve[-1].generation),
                cell(entry._chance_text()),
                cell(entry.budget._best_text()),
                entry.budget.grade,
            ]
            for entry in self.entries
        ]
        return table("lrrrl", ["Algorithm", "Generations", "Chance of a hit", "Mean best fitness", "Grade"], rows)

    def __repr__(self) -> str:
        lines = [f"in {self.evaluations:,} evaluations:"]
        for entry in self.entries:
            last = entry.budget.curve[-1]
            lines += [
                entry.label,
                f"  P(T <= {last.generation}) ≈ {entry._chance_text()}  [{entry.within_budget.grade}]",
                f"  mean best fitness ≈ {entry.budget._best_text()}  [{entry.budget.grade}]",
            ]
        if any(entry.budget.grade == Grade.EMPIRICAL for entry in self.entries):
            lines.append(f"± is the standard error of {self.runs:,} runs, seed {self.seed}")
        return "\n".join(lines)


def race(
    landscape: Landscape,
    algorithms: Sequence[Algorithm | str],
    evaluations: int,
    *,
    runs: int = 10_000,
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Race:
    """The chance of a hit and the mean best fitness of each algorithm, within so many evaluations.

    They are computed where the chain takes only seconds, and else simulated. `"random"` stands for random search,
    which draws every genotype independently.

    >>> from symeht import Space
    >>> [entry.within_budget.value for entry in race(Space.bits(2), [Algorithm(), "random"], 2).entries]
    [1/2, 7/16]
    """
    space_of(landscape)
    evaluations, device = require_integer("evaluations", evaluations, 1, MAX_BUDGET), checked_device(device)
    runs, seed = require_integer("runs", runs, 2), require_integer("the seed", seed, 0, 2**64 - 1)
    if isinstance(algorithms, str) or not isinstance(algorithms, Sequence) or not 1 <= len(algorithms) <= MAX_ENTRIES:
        raise InputError(f"a race takes a list of 1 to {MAX_ENTRIES} algorithms")
    budgets = [_generations_in(evaluations, landscape, algorithm) for algorithm in algorithms]
    advance, entries = progress or (lambda _: None), list[Entry]()
    for algorithm, budget in zip(algorithms, budgets, strict=True):
        if isinstance(algorithm, str):
            entries.append(Entry(algorithm, *random_search(landscape, budget)))
            continue
        try:
            entries.append(Entry(algorithm, *computed_budget(landscape, algorithm, budget, None, QUICK_SECONDS)))
        except LimitError:
            batch = simulate(
                landscape,
                algorithm,
                runs=runs,
                seed=(seed + (len(entries) << 40)) % 2**64,  # so that the entries' errors are independent
                max_generations=budget,
                budget=budget,
                device=device,
                threads=threads,
                progress=lambda done: advance((len(entries) + done) / len(budgets)),
            )
            assert batch.within_budget is not None and batch.budget is not None
            entries.append(Entry(algorithm, batch.within_budget, batch.budget))
    advance(1.0)
    return Race(landscape=landscape, evaluations=evaluations, entries=tuple(entries), runs=runs, seed=seed)


def _generations_in(evaluations: int, landscape: Landscape, algorithm: Algorithm | str) -> int:
    if isinstance(algorithm, str):
        if algorithm != RANDOM:
            raise InputError(f"a race takes algorithms and {RANDOM!r}, not {algorithm[:40]!r}")
        return evaluations - 1
    require_model(landscape, algorithm)
    if evaluations < algorithm.population:
        raise InputError(f"a first population of {algorithm.population} takes more than {evaluations} evaluations")
    return (evaluations - algorithm.population) // algorithm.children
