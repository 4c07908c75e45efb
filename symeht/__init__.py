"""Symbolic runtime analysis of evolutionary algorithms, checked against Monte Carlo.

The names below are the whole public interface; the subpackages are internal. Each is imported on first
use, because SymPy and numba are slow to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from symeht.version import __version__ as __version__

if TYPE_CHECKING:
    from symeht.checking.api import Proof, ProofStep, check
    from symeht.checking.typeset import latex
    from symeht.comparing.api import compare
    from symeht.comparing.race import Race, race
    from symeht.comparing.result import Comparison
    from symeht.drift.api import drift_theorem
    from symeht.errors import InputError, LimitError
    from symeht.expanding.api import expand
    from symeht.expanding.result import Expansion
    from symeht.grades import Grade
    from symeht.runtimes.bounds.api import bounds
    from symeht.runtimes.bounds.average_drift_lemma import AverageDriftLemma
    from symeht.runtimes.bounds.occupancy import Occupancy, sample_occupancy
    from symeht.runtimes.bounds.result import Bound, Bounds
    from symeht.runtimes.bounds.surface import Surface
    from symeht.runtimes.lemmas.catalogue import formula
    from symeht.runtimes.lemmas.hitting_time import HittingTime, eht
    from symeht.runtimes.lemmas.quantity import Quantity
    from symeht.runtimes.lemmas.rate_function import RateFunction, eht_in_rate
    from symeht.runtimes.lemmas.statement import Formula
    from symeht.runtimes.model.algorithm import Algorithm
    from symeht.runtimes.model.budget import Budget
    from symeht.runtimes.model.landscape import Problem
    from symeht.runtimes.model.mutation import Mutation
    from symeht.runtimes.model.space import Space
    from symeht.runtimes.model.table import Table
    from symeht.runtimes.report.study import Report, report
    from symeht.runtimes.report.verification import Verification, verify
    from symeht.runtimes.simulation.monte_carlo import simulate, simulate_step
    from symeht.runtimes.simulation.results import Simulation, StepSample

__all__ = [
    "Algorithm",
    "AverageDriftLemma",
    "Bound",
    "Bounds",
    "Budget",
    "Comparison",
    "Expansion",
    "Formula",
    "Grade",
    "HittingTime",
    "InputError",
    "LimitError",
    "Mutation",
    "Occupancy",
    "Problem",
    "Proof",
    "ProofStep",
    "Quantity",
    "Race",
    "RateFunction",
    "Report",
    "Simulation",
    "Space",
    "StepSample",
    "Surface",
    "Table",
    "Verification",
    "bounds",
    "check",
    "compare",
    "drift_theorem",
    "eht",
    "eht_in_rate",
    "expand",
    "formula",
    "latex",
    "race",
    "report",
    "sample_occupancy",
    "simulate",
    "simulate_step",
    "verify",
]

_HOMES = {
    "runtimes.bounds.api": "bounds",
    "runtimes.bounds.average_drift_lemma": "AverageDriftLemma",
    "runtimes.bounds.occupancy": "Occupancy sample_occupancy",
    "runtimes.bounds.result": "Bound Bounds",
    "runtimes.bounds.surface": "Surface",
    "checking.api": "Proof ProofStep check",
    "drift.api": "drift_theorem",
    "checking.typeset": "latex",
    "comparing.api": "compare",
    "comparing.race": "Race race",
    "comparing.result": "Comparison",
    "errors": "InputError LimitError",
    "expanding.api": "expand",
    "expanding.result": "Expansion",
    "grades": "Grade",
    "runtimes.model.algorithm": "Algorithm",
    "runtimes.model.budget": "Budget",
    "runtimes.model.landscape": "Problem",
    "runtimes.model.mutation": "Mutation",
    "runtimes.model.space": "Space",
    "runtimes.model.table": "Table",
    "runtimes.report.study": "Report report",
    "runtimes.report.verification": "Verification verify",
    "runtimes.simulation.monte_carlo": "simulate simulate_step",
    "runtimes.simulation.results": "Simulation StepSample",
    "runtimes.lemmas.catalogue": "formula",
    "runtimes.lemmas.hitting_time": "HittingTime eht",
    "runtimes.lemmas.quantity": "Quantity",
    "runtimes.lemmas.rate_function": "RateFunction eht_in_rate",
    "runtimes.lemmas.statement": "Formula",
}

if not TYPE_CHECKING:  # a type checker should still catch a misspelt name

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"symeht.{home}"), name)
        raise AttributeError(f"module 'symeht' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
