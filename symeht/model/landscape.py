"""Fitness: minus the Hamming distance to one optimum (a bare `Space`), or a `Table`."""

import hashlib
import os
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symeht.errors import InputError
from symeht.model.algorithm import Algorithm
from symeht.model.space import Genotype, Space
from symeht.model.table_csv import read_csv


class Table:
    """A fitness for every genotype, higher being better, in the order of `space.genotypes()`.

    `None` marks an invalid genotype: these rank below all others and tie with each other.
    Every genotype of the highest fitness is a target.

    >>> Table(Space.bits(2), [1, None, 3, 3]).optima
    ((1, 0), (1, 1))
    """

    def __init__(self, space: Space, fitness: Sequence[float | Fraction | Decimal | None], name: str = "table") -> None:
        if len(fitness) != space.size:
            raise InputError(f"{space} needs a fitness for each genotype, but there are {len(fitness):,}")
        distinct = {value for value in fitness if value is not None}
        if not distinct:
            raise InputError(f"{name}: every genotype is invalid")
        if any(isinstance(value, str) or value != value for value in distinct):
            raise InputError(f"{name}: a fitness must be a number, or None for an invalid genotype")
        rank = {value: place for place, value in enumerate(sorted(distinct, reverse=True))}
        self.space = space
        self.name = name
        self.ranks: NDArray[np.int32] = np.array(
            [len(rank) if value is None else rank[value] for value in fitness], dtype=np.int32
        )
        """Each genotype's place among the distinct fitnesses, 0 being the best."""
        self.ranks.flags.writeable = False

    @classmethod
    def read(cls, path: str | os.PathLike[str], column: str | None = None) -> "Table":
        """Read a `genotype,<columns>` CSV file. `column` may be left out if there is only one."""
        space, fitness, column = read_csv(Path(path), column)
        return cls(space, fitness, f"{Path(path).name}, column {column}")

    @cached_property
    def optima(self) -> tuple[Genotype, ...]:
        return tuple(map(tuple, np.argwhere(self.ranks.reshape(self.space.radices) == 0).tolist()))

    @cached_property
    def distances(self) -> NDArray[np.int32]:
        """Each genotype's Hamming distance to the nearest optimum."""
        nearest = np.where(self.ranks == 0, 0, self.space.n).astype(np.int32).reshape(self.space.radices)
        for position in range(self.space.n):
            nearest = np.minimum(nearest, nearest.min(axis=position, keepdims=True) + 1)
        return nearest.ravel()

    def __repr__(self) -> str:
        return f"<Table {self}>"

    def __str__(self) -> str:
        return f"{self.name}, {self.space}"


Landscape = Space | Table


def space_of(landscape: Landscape) -> Space:
    return landscape.space if isinstance(landscape, Table) else landscape


def describe(landscape: Landscape, algorithm: Algorithm) -> dict[str, Any]:
    """The model as it is recorded in JSON. A table is identified by the order of its genotypes' fitnesses."""
    space, mutation = space_of(landscape), algorithm.mutation
    fitness: dict[str, str] = {"fitness": "hamming"}
    if isinstance(landscape, Table):
        digest = hashlib.sha256(landscape.ranks.astype("<i4").tobytes()).hexdigest()
        fitness = {"fitness": "table", "table": landscape.name, "ranks_sha256": digest}
    return {
        "n1": space.n1,
        "n2": space.n2,
        "L": space.L,
        **fitness,
        "mutation": mutation.name,
        "q": mutation.q,
        "rate": mutation.rate and str(mutation.rate),
        "lambda": algorithm.population,
        "ties": algorithm.ties,
        "init": algorithm.init,
    }
