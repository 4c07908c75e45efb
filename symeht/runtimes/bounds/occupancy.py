"""Sampling π_t for a range of population sizes, and keeping it in a file."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from symeht.errors import InputError, LimitError, choose, require_integer
from symeht.files import staged
from symeht.grades import Grade
from symeht.runtimes.model.algorithm import Algorithm, resized
from symeht.runtimes.model.landscape import Landscape, describe, require_model
from symeht.runtimes.model.needs import LAMBDA_PLUS_LAMBDA, meets
from symeht.runtimes.simulation.batch import Progress
from symeht.runtimes.simulation.monte_carlo import simulate
from symeht.runtimes.simulation.plan import MAX_GENERATIONS, MAX_POPULATION, MAX_POSITIONS, MAX_RUNS

if TYPE_CHECKING:  # matplotlib and scipy take long to load
    from symeht.runtimes.bounds.figures import Envelopes
    from symeht.runtimes.bounds.surface import Surface

FORMAT, FORMAT_VERSION = "symeht-occupancy", 1
POPULATIONS = (1, 2, 5, 10, 20, 50, 100)
LEAST_ALIVE = 50  # runs, for a generation's frequencies to count as an estimate
_MAX_BYTES = 2**29

Rows = NDArray[np.int64]


class Generations(NamedTuple):
    """The generations with enough live runs: the first `len(alive)`."""

    rows: Rows
    alive: Rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Occupancy:
    """Where the runs that had not yet hit were, generation by generation, for each population size."""

    model: Mapping[str, Any]
    runs: int
    seed: int
    generations: int
    counts: Mapping[int, Rows]
    """For each λ, sorted rows (t, d, γ, count) with t < `generations` and d ≥ 1."""
    grade: Grade = field(default=Grade.EMPIRICAL, init=False)

    def pi(self, population: int, t: int, d: int, gamma: int | None = None) -> Fraction:
        """The frequency of χ_d, or of χ_d^γ, in generation t. All runs that have hit are in χ_0."""
        if population not in self.counts or not 0 <= t < self.generations or (d == 0 and gamma is not None):
            raise InputError(f"this was sampled for lambda in {list(self.counts)}, t < {self.generations} and d ≥ 1")
        rows = self.counts[population]
        rows = rows[rows[:, 0] == t]
        if d == 0:
            return 1 - Fraction(int(rows[:, 3].sum()), self.runs)
        rows = rows[rows[:, 1] == d]
        if gamma is not None:
            rows = rows[rows[:, 2] == gamma]
        return Fraction(int(rows[:, 3].sum()), self.runs)

    def _usable(self, population: int) -> Generations:
        rows = self.counts[population]
        alive = np.bincount(rows[:, 0], rows[:, 3]).astype(np.int64)
        alive = alive[alive >= LEAST_ALIVE]
        return Generations(rows[rows[:, 0] < len(alive)], alive)

    def _extremes(self, side: str) -> Iterator[tuple[int, int, int, int]]:
        """(d, λ, count, live runs) in the generation where χ_d is most or least common among the live runs."""
        pick = np.argmax if choose("side", side, ("lower", "upper")) == "upper" else np.argmin
        for population in self.counts:
            rows, alive = self._usable(population)
            if not len(alive):
                continue
            for d in range(1, _positions_in(self.model) + 1):
                here = rows[rows[:, 1] == d]
                counts = np.bincount(here[:, 0], here[:, 3], minlength=len(alive))
                t = pick(counts / alive)
                yield d, population, int(counts[t]), int(alive[t])

    def envelope(self, side: str = "upper") -> dict[tuple[int, int], Fraction]:
        """By (d, λ), the greatest or least frequency over t of χ_d given T > t, as the theorems need it."""
        return {(d, population): Fraction(count, alive) for d, population, count, alive in self._extremes(side)}

    def fit(self, side: str = "upper", family: str = "polynomial", degree: int | None = None) -> "Surface":
        """The least-squares surface in (d, λ) that lies above, or below, every point of an envelope."""
        from symeht.runtimes.bounds.surface import fit_surface

        return fit_surface(self.envelope(side), side.lower(), family, degree)

    def plot(self, path: str | os.PathLike[str], surface: "Surface | None" = None) -> None:
        """Draw both envelopes over (d, λ), and a fitted surface if given, into a PDF, PNG or SVG file."""
        from symeht.runtimes.bounds.figures import draw_envelopes

        draw_envelopes(Path(path), {"": self._panel(surface)})

    def _panel(self, surface: "Surface | None") -> "Envelopes":
        from symeht.runtimes.bounds.figures import Envelopes, Wireframe

        wireframe = Wireframe(surface._height, surface.populations) if surface else None
        return Envelopes({side: self.envelope(side) for side in ("upper", "lower")}, list(self.counts), wireframe)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "model": dict(self.model),
            "runs": self.runs,
            "seed": self.seed,
            "generations": self.generations,
            "counts": {str(population): rows.tolist() for population, rows in self.counts.items()},
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Only an earlier occupancy file is replaced."""
        require_replaceable(Path(path))
        with staged(Path(path).parent) as stage:
            (stage / Path(path).name).write_text(json.dumps(self.to_json(), separators=(",", ":")), encoding="utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Occupancy":
        try:
            if Path(path).stat().st_size > _MAX_BYTES:
                raise LimitError(f"the file is past the limit of {_MAX_BYTES >> 20} MiB")
            return _from_json(json.loads(Path(path).read_bytes()))
        except InputError as error:
            raise type(error)(f"{path}: {error}") from None
        except OSError as error:
            raise InputError(f"{path}: {str(error.strerror).lower()}") from None
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
            raise InputError(f"{path}: this is not an intact occupancy file") from None

    def __repr__(self) -> str:
        sizes = ", ".join(map(str, self.counts))
        source = f"[{self.grade}: {self.runs:,} runs each, seed {self.seed}]"
        return f"π_t for λ = {sizes} and t < {self.generations:,}  {source}"


def require_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(200)
        if not start or re.match(rf'\s*{{\s*"format"\s*:\s*"{FORMAT}"'.encode(), start):
            return
    raise InputError(f"{path} exists and is not an occupancy file: choose another name")


def sampled_model(landscape: Landscape, algorithm: Algorithm) -> dict[str, Any]:
    """What must agree for samples to be about this model. A table may have been renamed."""
    return {key: value for key, value in describe(landscape, algorithm).items() if key not in ("lambda", "table")}


def sample_occupancy(
    landscape: Landscape,
    algorithm: Algorithm,
    populations: Sequence[int] = POPULATIONS,
    *,
    runs: int = 1000,
    seed: int = 0,
    generations: int = 1000,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Occupancy:
    """Count π_t(χ_d^γ) for t < `generations` in `runs` runs of the algorithm at each of the population sizes.

    If the algorithm has a population of more than one, that size is sampled too.
    """
    require_model(landscape, algorithm)
    runs, seed = require_integer("runs", runs, LEAST_ALIVE), require_integer("the seed", seed, 0, 2**64 - 1)
    generations = require_integer("generations", generations, 1, MAX_GENERATIONS)
    sizes = sorted({require_integer("lambda", size, 1, MAX_POPULATION) for size in populations})
    if not meets(algorithm, *LAMBDA_PLUS_LAMBDA):
        raise InputError("the occupancy is sampled for (lambda+lambda): with mu, use the occupancy of simulate")
    if not sizes:
        raise InputError("give at least one population size")
    if algorithm.population > 1:
        sizes = sorted({*sizes, require_integer("lambda", algorithm.population, 1, MAX_POPULATION)})
    counts: dict[int, Rows] = {}
    for size in sizes:
        share = None if progress is None else lambda done, size=size: progress((sum(counts) + done * size) / sum(sizes))
        counts[size] = simulate(
            landscape,
            resized(algorithm, size),
            runs=runs,
            seed=(seed + (size << 40)) % 2**64,
            max_generations=generations - 1,
            occupancy=generations,
            device=device,
            threads=threads,
            progress=share,
        ).occupancy
    return Occupancy(
        model=sampled_model(landscape, algorithm), runs=runs, seed=seed, generations=generations, counts=counts
    )


def _positions_in(model: Mapping[str, Any]) -> Any:
    return model["n"] if "genes" in model else model["n1"] + model["n2"]


def _from_json(stored: Any) -> Occupancy:
    """`stored` is whatever the file held."""
    if stored["format"] != FORMAT:
        raise ValueError
    if stored["version"] != FORMAT_VERSION:
        raise InputError(f"it has format version {stored['version']}, and this symeht reads {FORMAT_VERSION}")
    runs = require_integer("runs", stored["runs"], 1, MAX_RUNS)
    generations = require_integer("generations", stored["generations"], 1, MAX_GENERATIONS)
    n = require_integer("n", _positions_in(stored["model"]), 1, MAX_POSITIONS)
    counts = {}
    for key, listed in stored["counts"].items():
        size = require_integer("lambda", int(key), 1, MAX_POPULATION)
        rows = np.array(listed or np.zeros((0, 4), np.int64)).astype(np.int64, casting="safe")
        if (
            rows.shape[1:] != (4,)
            or (rows < [0, 1, 1, 1]).any()
            or (rows > [min(generations, len(rows)) - 1, n, size, runs]).any()
        ):
            raise ValueError
        if (np.diff(np.bincount(rows[:, 0], rows[:, 3]), prepend=runs) > 0).any():
            raise ValueError
        counts[size] = rows
    seed = require_integer("the seed", stored["seed"], 0)
    return Occupancy(
        model=stored["model"], runs=runs, seed=seed, generations=generations, counts=dict(sorted(counts.items()))
    )
