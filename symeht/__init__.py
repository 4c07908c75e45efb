"""Symbolic runtime analysis of evolutionary algorithms, checked against Monte Carlo.

The names below are the whole public interface; the subpackages are internal. Each is imported on first
use, because SymPy and numba are slow to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symeht.bounding.api import bounds
    from symeht.bounding.lemma import AverageDriftLemma
    from symeht.bounding.occupancy import Occupancy, sample_occupancy
    from symeht.bounding.result import Bound, Bounds
    from symeht.bounding.surface import Surface
    from symeht.checking.api import Proof, ProofStep, check
    from symeht.checking.drift_theorems import drift_theorem
    from symeht.checking.typeset import latex
    from symeht.comparing.api import compare
    from symeht.comparing.result import Comparison
    from symeht.errors import InputError, LimitError
    from symeht.grades import Grade
    from symeht.model.algorithm import Algorithm
    from symeht.model.landscape import Problem
    from symeht.model.mutation import Mutation
    from symeht.model.space import Space
    from symeht.model.table import Table
    from symeht.reporting.study import Report, report
    from symeht.reporting.verification import Verification, verify
    from symeht.simulation.monte_carlo import simulate, simulate_step
    from symeht.simulation.results import Simulation, StepSample
    from symeht.theory.catalogue import formula
    from symeht.theory.hitting_time import HittingTime, eht
    from symeht.theory.quantity import Quantity
    from symeht.theory.rate_function import RateFunction, eht_in_rate
    from symeht.theory.statement import Formula

__version__ = "0.1.0"

__all__ = [
    "Algorithm",
    "AverageDriftLemma",
    "Bound",
    "Bounds",
    "Comparison",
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
    "formula",
    "latex",
    "report",
    "sample_occupancy",
    "simulate",
    "simulate_step",
    "verify",
]

_HOMES = {
    "bounding.api": "bounds",
    "bounding.lemma": "AverageDriftLemma",
    "bounding.occupancy": "Occupancy sample_occupancy",
    "bounding.result": "Bound Bounds",
    "bounding.surface": "Surface",
    "checking.api": "Proof ProofStep check",
    "checking.drift_theorems": "drift_theorem",
    "checking.typeset": "latex",
    "comparing.api": "compare",
    "comparing.result": "Comparison",
    "errors": "InputError LimitError",
    "grades": "Grade",
    "model.algorithm": "Algorithm",
    "model.landscape": "Problem",
    "model.mutation": "Mutation",
    "model.space": "Space",
    "model.table": "Table",
    "reporting.study": "Report report",
    "reporting.verification": "Verification verify",
    "simulation.monte_carlo": "simulate simulate_step",
    "simulation.results": "Simulation StepSample",
    "theory.catalogue": "formula",
    "theory.hitting_time": "HittingTime eht",
    "theory.quantity": "Quantity",
    "theory.rate_function": "RateFunction eht_in_rate",
    "theory.statement": "Formula",
}

if not TYPE_CHECKING:  # a type checker should still catch a misspelt name

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"symeht.{home}"), name)
        raise AttributeError(f"module 'symeht' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
