"""The main job: derive, check against Monte Carlo, and typeset."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symeht.errors import InputError
from symeht.files import staged
from symeht.runtimes.lemmas.groups import groups_of
from symeht.runtimes.lemmas.hitting_time import HittingTime, quick_time
from symeht.runtimes.model.algorithm import Algorithm, one_plus_one
from symeht.runtimes.model.landscape import Landscape, describe, space_of
from symeht.runtimes.model.needs import LAMBDA_PLUS_LAMBDA, meets
from symeht.runtimes.model.space import is_mixed
from symeht.runtimes.model.table import Table
from symeht.runtimes.report import bound_sections, lemma_sections, model_section, results_section, selection_section
from symeht.runtimes.report.document import Document
from symeht.runtimes.report.folder import earlier_report, require_room
from symeht.runtimes.report.inline_math import mathematical
from symeht.runtimes.report.verification import Verification, listed_algorithms, verify
from symeht.runtimes.simulation.batch import Progress
from symeht.typesetting.equations import TEXT_WIDTH, require_width
from symeht.version import __version__

FORMAT, FORMAT_VERSION = "symeht-results", 1
_RATIONAL_TABLE = 300
_SWEEP_POSITIONS = 256


@dataclass(frozen=True, repr=False, kw_only=True)
class Report:
    folder: Path
    verification: Verification
    failed_assumptions: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return self.verification.passed

    def to_json(self) -> dict[str, Any]:
        return {
            "passed": self.passed,
            "report": str(self.folder / "report.tex"),
            "results": str(self.folder / "results.json"),
        }

    def latex(self) -> str:
        return (self.folder / "report.tex").read_text(encoding="utf-8")

    def __repr__(self) -> str:
        wrote = f"wrote report.tex, results.json, snippets and figures to {self.folder}"
        return "\n".join([repr(self.verification), *(f"note: {text}" for text in self.failed_assumptions), wrote])


def report(
    landscape: Landscape,
    folder: str | os.PathLike[str],
    algorithms: Algorithm | Sequence[Algorithm] | None = None,
    *,
    samples: int = 1_000_000,
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
    width: float = TEXT_WIDTH,
    budget: int | None = None,
) -> Report:
    """Write `report.tex`, `results.json`, `snippets/` and `figures/`, by default for all four operators.

    Displays are broken to `width` em; at 24 or less the report has two columns. With a `budget` of generations,
    it has each algorithm's chance of a hit and best fitness until then.
    Nothing is written unless all of it is. An earlier report's files go, and all others stay.
    """
    require_width(width)
    space, folder = space_of(landscape), Path(folder)
    algorithms = listed_algorithms(landscape, algorithms)
    if len({(algorithm.ties, algorithm.init) for algorithm in algorithms}) != 1:
        raise InputError("a report needs algorithms that share one tie rule and one initialisation")
    replaced = earlier_report(folder)
    with staged(folder, replaced) as stage:
        advance = progress or (lambda _: None)
        verification = verify(
            landscape,
            algorithms,
            samples=samples,
            budget=budget,
            seed=seed,
            device=device,
            threads=threads,
            progress=lambda done: advance(0.3 * done),
        )
        formulas, times = lemma_sections.general_formulas(space, algorithms), _exact_times(landscape, algorithms)
        singles = bound_sections.swept_algorithms(landscape, algorithms) if space.n <= _SWEEP_POSITIONS else []
        sizes = [algorithm.population for algorithm in algorithms if meets(algorithm, *LAMBDA_PLUS_LAMBDA)]
        sweeps = []
        for single in singles:
            sweeps.append(bound_sections.sweep(landscape, single, sizes, samples, seed, device, threads))
            advance(0.3 + 0.65 * len(sweeps) / len(singles))
        outcomes = [
            selection_section.outcome(landscape, algorithm, times[algorithm], samples, budget, seed, device, threads)
            for algorithm in algorithms
            if budget is not None or not selection_section.is_standard(algorithm)
        ]
        for_any_selection = selection_section.theorems_for_any_selection(landscape, outcomes)
        document, checks = Document(stage, width, algorithms[0].ties, groups_of(space)), verification.checks
        theorems = results_section.closed_theorems(landscape, algorithms)
        failures = model_section.failed_assumptions(landscape, times, sweeps)
        results_section.abstract(document, landscape, verification)
        results_section.results_section(document, landscape, algorithms, theorems, times, sweeps)
        model_section.assumptions_section(document, failures)
        selection_section.selection_section(document, outcomes, for_any_selection)
        model_section.model_section(document, landscape, algorithms)
        lemma_sections.average_drift_lemma(document, formulas)
        results_section.proofs_section(document, theorems | for_any_selection)
        lemma_sections.counting_section(document, space, formulas, checks)
        lemma_sections.mutation_section(document, space, algorithms, formulas, checks)
        lemma_sections.times_section(document, formulas, times, checks)
        bound_sections.theorems_section(document, formulas)
        if sweeps:
            bound_sections.sweeps_section(document, sweeps)
        else:
            document.add(f"Bounds against $\\lambda$ are drawn only for spaces of up to {_SWEEP_POSITIONS} positions.")
        lemma_sections.verification_section(document, verification)
        lemma_sections.joint_laws_section(document, formulas)
        document.finish(f"Hitting times in the space {'of ' if is_mixed(space) else ''}{mathematical(str(space))}")
        results = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "symeht": __version__,
            "models": [describe(landscape, algorithm) for algorithm in algorithms],
            "failed_assumptions": failures,
            "formulas": {
                name: formula.to_json() for name, formula in (formulas | theorems | for_any_selection).items()
            },
            "times": [time.to_json() for time in times.values() if not isinstance(time, str)],
            "sweeps": [each.to_json() for each in sweeps],
            "chosen": [each.to_json(landscape) for each in outcomes],
            "verification": verification.to_json(),
        }
        (stage / "results.json").write_text(json.dumps(results, indent=1, allow_nan=False), encoding="utf-8")
        require_room(stage, folder, replaced)
    return Report(folder=folder, verification=verification, failed_assumptions=tuple(failures))


def _exact_times(landscape: Landscape, algorithms: Sequence[Algorithm]) -> dict[Algorithm, HittingTime | str]:
    """Each algorithm's time and its (1+1) version's, or why it is out of reach."""
    singles = [one_plus_one(each) for each in algorithms]
    return {algorithm: _exact_time(landscape, algorithm) for algorithm in dict.fromkeys([*singles, *algorithms])}


def _exact_time(landscape: Landscape, algorithm: Algorithm) -> HittingTime | str:
    enclosed = quick_time(landscape, algorithm)
    if isinstance(enclosed, str) or (isinstance(landscape, Table) and landscape.space.size > _RATIONAL_TABLE):
        return enclosed
    return enclosed if isinstance(exact := quick_time(landscape, algorithm, None), str) else exact
