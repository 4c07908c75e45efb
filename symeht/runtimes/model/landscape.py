"""Fitness: minus the Hamming distance to the optimum (a bare `Space`), a standard `Problem`, or a `Table`."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symeht.errors import InputError, choose, require_integer, require_kind
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.mutation import CountLaw, Counts, strength
from symeht.runtimes.model.space import Genotype, Space, genes_text, is_mixed
from symeht.runtimes.model.table import Table
from symeht.runtimes.model.written import as_text


@dataclass(frozen=True, init=False)
class Problem:
    """A standard problem whose one optimum is all ones, on bit strings or on any other space.

    - `leadingones`: the number of right positions before the first wrong one.
    - `needle`: all genotypes but the optimum tie.
    - `jump:K`: as Hamming fitness, but the distances 1 to K-1 are worst of all, and worse the closer they are.

    >>> print(Problem("jump:3", Space.bits(20)))
    jump:3, (n1, n2, L) = (20, 0, 1)
    """

    name: str
    space: Space
    gap: int | None

    def __init__(self, name: str, space: Space) -> None:
        if not isinstance(name, str):
            raise InputError("a Problem is named by text; for a fitness function of your own, use Table.from_function")
        require_kind("the space", space, Space)
        name, colon, size = name.partition(":")
        name, gap = choose("fitness", name, ("leadingones", "needle", "jump")), None
        if (name == "jump") != bool(colon) or (colon and not (size.strip().isdecimal() and len(size) < 10)):
            raise InputError("write the fitness as hamming, leadingones, needle or jump:K, with a whole number K")
        if colon and (gap := require_integer("the gap K", int(size), 1)) > space.n:
            raise InputError(f"the gap K = {gap} exceeds the number of positions, n = {space.n}")
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "space", space)
        object.__setattr__(self, "gap", gap)

    def __str__(self) -> str:
        return f"{fitness_name(self)}, {self.space}"


Landscape = Space | Problem | Table


def require_model(landscape: Landscape, algorithm: Algorithm) -> None:
    space_of(landscape)
    require_kind("the algorithm", algorithm, Algorithm)
    start_of(landscape, algorithm)


def start_of(landscape: Landscape, algorithm: Algorithm) -> Genotype | None:
    """The genotype of every first member, unless they are random."""
    if algorithm.start is None:
        return None
    try:
        return (landscape.space if isinstance(landscape, Problem) else landscape).genotype(algorithm.start)
    except InputError as error:
        raise InputError(f"the start: {error}") from None


def space_of(landscape: Landscape) -> Space:
    require_kind("the landscape", landscape, Space, Problem, Table)
    return landscape if isinstance(landscape, Space) else landscape.space


def fitness_name(landscape: Landscape) -> str:
    if isinstance(landscape, Problem):
        return f"jump:{landscape.gap}" if landscape.gap else landscape.name
    return "table" if isinstance(landscape, Table) else "hamming"


def costs_by_distance(landscape: Landscape) -> list[int] | None:
    """Each distance's place in the order of fitness, 0 being the best; None if distance does not decide it."""
    n = space_of(landscape).n
    if isinstance(landscape, Space):
        return list(range(n + 1))
    if isinstance(landscape, Table) or landscape.name == "leadingones":
        return None
    gap = landscape.gap
    if gap is None:  # the needle
        return [0] + [1] * n
    in_gap = [n + 1 - d for d in range(1, gap)]
    beyond = [d - gap + 1 for d in range(gap, n + 1)]
    return [0, *in_gap, *beyond]


def without_target(landscape: Landscape) -> Landscape:
    """A table as it was before several fitnesses were made one target."""
    return (isinstance(landscape, Table) and landscape._without_target) or landscape


def fitness_by_cost(landscape: Landscape) -> Sequence[Fraction | int]:
    """An invalid genotype of a table counts as the worst valid one. `jump` has its textbook values."""
    if isinstance(landscape, Table):
        return landscape._fitness_by_rank()
    n = space_of(landscape).n
    if isinstance(landscape, Space):
        return range(0, -n - 1, -1)
    if landscape.name == "leadingones":
        return range(n, -1, -1)
    if landscape.gap is None:
        return [1, 0]
    return [n + landscape.gap, *range(n, 0, -1)]


def describe(landscape: Landscape, algorithm: Algorithm) -> dict[str, object]:
    """The model as it is recorded in JSON. A table is identified by the order of its genotypes' fitnesses."""
    space, mutation = space_of(landscape), algorithm.mutation
    extra: dict[str, object] = {}
    if isinstance(landscape, Table):
        extra |= {"table": landscape.name, "ranks_sha256": landscape._digest()}
    if mutation.counts and isinstance(law := strength(mutation, space), CountLaw):
        extra["counts"] = [_counts_text(row) for row in law.rows]
    if algorithm.offspring:
        extra["mu"] = algorithm.population
    if algorithm.survival != "plus" or algorithm.tournament > 1:
        extra |= {"survival": algorithm.survival, "tournament": algorithm.tournament}
    if start := start_of(landscape, algorithm):
        extra["start"] = as_text(start)
    return {
        **_sizes(space),
        "fitness": fitness_name(landscape),
        "mutation": mutation.name,
        "q": mutation.q,
        "rate": str(mutation.rate) if mutation.rate else None,
        "lambda": algorithm.children,
        "ties": algorithm.ties,
        "init": algorithm.init,
        **extra,
    }


def _sizes(space: Space) -> dict[str, object]:
    if is_mixed(space):
        return {"genes": genes_text(space), "n": space.n}
    return {"n1": space.n1, "n2": space.n2, "L": space.L}


def _counts_text(counts: Counts) -> dict[str, str]:
    return {str(count): str(chance) for count, chance in counts}
