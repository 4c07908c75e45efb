"""An algorithm: its mutation, its selection and its start."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from symeht.errors import InputError, choose, require_integer
from symeht.runtimes.model.mutation import Mutation, as_mutation
from symeht.runtimes.model.selection import Selection, selection_of
from symeht.runtimes.model.written import Written, as_text, values_in

TIES = ("offspring", "parents", "uniform")
INITS = ("iid", "multiset")
MAX_POPULATION = 1_000_000


@dataclass(frozen=True, init=False)
class Algorithm:
    """Each of `population` parents has one mutated child, and the best `population` of them all survive.

    With `offspring`, there are that many children instead, each of the best of `tournament` parents drawn with
    replacement. `survival` is then `plus` as above, `comma` (the best children) or `aging` (all but the oldest).
    `ties` says who is preferred at equal fitness: `offspring`, `parents` or neither (`uniform`). What
    remains is broken uniformly at random. `init` draws the first population's members independently
    (`iid`), or uniformly among all multisets (`multiset`); with `start`, all are that genotype.

    >>> print(Algorithm("bitwise", 1, offspring=10))
    (1+10), uniform parent choice, bitwise (rate 1/n), ties: offspring, init: iid
    >>> print(Algorithm("one-bit", 100, offspring=1, survival="aging", tournament=10))
    aging (mu = 100, lambda = 1), tournaments of 10, one-bit, init: iid
    """

    mutation: Mutation
    population: int
    offspring: int | None
    ties: str
    init: str
    survival: str
    tournament: int
    start: Written | None

    def __init__(
        self,
        mutation: Mutation | str | int = "one-bit",
        population: int = 1,
        *,
        offspring: int | None = None,
        ties: str = "offspring",
        init: str = "iid",
        survival: str = "plus",
        tournament: int = 1,
        start: str | Sequence[int | str] | None = None,
    ) -> None:
        population = require_integer("lambda" if offspring is None else "mu", population, 1, MAX_POPULATION)
        if offspring is not None:
            offspring = require_integer("lambda", offspring, 1, MAX_POPULATION)
        selection = selection_of(population, offspring, survival, tournament)
        object.__setattr__(self, "mutation", as_mutation(mutation))
        object.__setattr__(self, "population", population)
        object.__setattr__(self, "offspring", None if selection.paired else offspring)
        object.__setattr__(self, "ties", choose("tie rule", ties, TIES))
        object.__setattr__(self, "init", choose("initialisation", init, INITS))
        object.__setattr__(self, "survival", selection.survival)
        object.__setattr__(self, "tournament", selection.tournament)
        object.__setattr__(self, "start", None if start is None else values_in(start))
        if start is not None and self.init != "iid":
            raise InputError("give either a start or the initialisation multiset")

    @property
    def children(self) -> int:
        """How many children a generation has."""
        return self.offspring or self.population

    @cached_property
    def selection(self) -> Selection:
        return selection_of(self.population, self.offspring, self.survival, self.tournament)

    def __str__(self) -> str:
        ties = f", ties: {self.ties}" if self.selection.is_elitist else ""
        start = f"init: {self.init}" if self.start is None else f"start: {as_text(self.start)}"
        return f"{self.selection}, {self.mutation}{ties}, {start}"


def resized(algorithm: Algorithm, size: int = 1) -> Algorithm:
    """The (size+size) algorithm with the same operator, tie rule and start."""
    return Algorithm(algorithm.mutation, size, ties=algorithm.ties, init=algorithm.init, start=algorithm.start)


def one_plus_one(algorithm: Algorithm) -> Algorithm:
    """With the same operator and tie rule, from a random start."""
    return Algorithm(algorithm.mutation, ties=algorithm.ties, init=algorithm.init)


def evaluations_in(algorithm: Algorithm, generations: int) -> int:
    """The first population counts, and so does the whole of the last generation."""
    return algorithm.population + algorithm.children * generations
