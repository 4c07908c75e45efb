"""Symbolic runtime analysis of evolutionary algorithms, checked against Monte Carlo.

The names below are the whole public interface; the subpackages are internal. Each is imported on first
use, because SymPy and numba are slow to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symeht.checking.api import Proof, ProofStep, check
    from symeht.errors import InputError, LimitError
    from symeht.grades import Grade
    from symeht.model.algorithm import Algorithm, Mutation
    from symeht.model.landscape import Table
    from symeht.model.space import Space
    from symeht.reporting.study import Report, report
    from symeht.reporting.verification import Verification, verify
    from symeht.simulation.monte_carlo import simulate, simulate_step
    from symeht.simulation.results import Simulation, StepSample
    from symeht.theory.catalogue import formula
    from symeht.theory.hitting_time import HittingTime, eht
    from symeht.theory.quantity import Quantity
    from symeht.theory.statement import Formula

__version__ = "0.1.0"

__all__ = [
    "Algorithm",
    "Formula",
    "Grade",
    "HittingTime",
    "InputError",
    "LimitError",
    "Mutation",
    "Proof",
    "ProofStep",
    "Quantity",
    "Report",
    "Simulation",
    "Space",
    "StepSample",
    "Table",
    "Verification",
    "check",
    "eht",
    "formula",
    "report",
    "simulate",
    "simulate_step",
    "verify",
]

_HOMES = {
    "checking.api": "Proof ProofStep check",
    "errors": "InputError LimitError",
    "grades": "Grade",
    "model.algorithm": "Algorithm Mutation",
    "model.landscape": "Table",
    "model.space": "Space",
    "reporting.study": "Report report",
    "reporting.verification": "Verification verify",
    "simulation.monte_carlo": "simulate simulate_step",
    "simulation.results": "Simulation StepSample",
    "theory.catalogue": "formula",
    "theory.hitting_time": "HittingTime eht",
    "theory.quantity": "Quantity",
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
