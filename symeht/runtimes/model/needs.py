"""What a bound or a solver can need of an algorithm. Each lists its needs, and nothing applies by default."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from symeht.errors import InputError
from symeht.runtimes.model.algorithm import Algorithm


class Need(NamedTuple):
    is_met_by: Callable[[Algorithm], bool]
    reason: str  # for leaving out what needs it


ELITISM = Need(lambda algorithm: algorithm.selection.is_elitist, "it relies on the best members surviving")
PAIRING = Need(lambda algorithm: algorithm.selection.paired, "it relies on each parent having exactly one child")
ONE_PARENT = Need(lambda algorithm: algorithm.population == 1, "it relies on there being one parent")
ONE_CHILD = Need(lambda algorithm: algorithm.children == 1, "it relies on there being one child")
UNIFORM_START = Need(lambda algorithm: algorithm.start is None, "it relies on a uniformly random start")

LAMBDA_PLUS_LAMBDA = (ELITISM, PAIRING)
ONE_PLUS_ONE = (ELITISM, ONE_PARENT, ONE_CHILD)


def unmet(algorithm: Algorithm, needs: Iterable[Need]) -> str | None:
    """The reason of the first need that the algorithm does not meet."""
    return next((need.reason for need in needs if not need.is_met_by(algorithm)), None)


def meets(algorithm: Algorithm, *needs: Need) -> bool:
    return unmet(algorithm, needs) is None


def require(what: str, algorithm: Algorithm, *needs: Need) -> None:
    if reason := unmet(algorithm, needs):
        raise InputError(f"{what} does not apply to this algorithm: {reason}")
