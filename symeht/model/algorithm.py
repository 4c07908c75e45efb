"""The mutation operators and the (λ+λ) algorithm."""

from dataclasses import dataclass
from fractions import Fraction

from symeht.errors import InputError, require_integer
from symeht.model.rate import Rate
from symeht.model.space import MAX_POSITIONS, Space

OPERATORS = ("one-bit", "offspring-fair", "q-bit", "bitwise")
TIES = ("offspring", "parents", "uniform")
INITS = ("iid", "multiset")
MAX_POPULATION = 1_000_000


def choose(what: str, value: object, choices: tuple[str, ...]) -> str:
    name = str(value).strip().lower()
    if name not in choices:
        raise InputError(f"unknown {what} {value!r}: choose from {', '.join(choices)}")
    return name


@dataclass(frozen=True, init=False)
class Mutation:
    """One of the four operators, by name or by number. A mutated position takes another value uniformly.

    1. `one-bit`: one position, uniformly.
    2. `offspring-fair`: one of the n1 + L·n2 neighbours, uniformly.
    3. `q-bit`: q distinct positions, uniformly.
    4. `bitwise`: each position independently, with probability `rate` (1/n unless given).

    >>> print(Mutation(4, rate="2/n"))
    bitwise (rate 2/n)
    """

    name: str
    q: int | None
    rate: Rate | None

    def __init__(
        self, name: str | int, *, q: int | None = None, rate: str | float | Fraction | Rate | None = None
    ) -> None:
        numbered = {str(number): operator for number, operator in enumerate(OPERATORS, 1)}
        name = choose("mutation", numbered.get(str(name), name), OPERATORS)
        if q is not None and name != "q-bit":
            raise InputError(f"q belongs to q-bit mutation, not to {name}")
        if rate is not None and name != "bitwise":
            raise InputError(f"a rate belongs to bitwise mutation, not to {name}")
        if name == "bitwise":
            rate = Rate.read("1/n" if rate is None else rate)
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "q", None if q is None else require_integer("q", q, 1, 2 * MAX_POSITIONS))
        object.__setattr__(self, "rate", rate)

    @property
    def number(self) -> int:
        return OPERATORS.index(self.name) + 1

    def __str__(self) -> str:
        if self.q is not None:
            return f"{self.name} (q = {self.q})"
        return f"{self.name} (rate {self.rate})" if self.rate else self.name


def as_mutation(mutation: Mutation | str | int) -> Mutation:
    return mutation if isinstance(mutation, Mutation) else Mutation(mutation)


def strength(mutation: Mutation, space: Space) -> int | Fraction:
    """How many positions mutate (an int), or each position's probability of mutating (a Fraction)."""
    if mutation.rate:
        return mutation.rate.at(space.n)
    if mutation.name != "q-bit":
        return 1
    if mutation.q is None:
        raise InputError("q-bit mutation needs q, the number of positions to mutate")
    if mutation.q > space.n:
        raise InputError(f"q = {mutation.q} exceeds the number of positions, n = {space.n}")
    return mutation.q


@dataclass(frozen=True, init=False)
class Algorithm:
    """The (λ+λ) algorithm: each of `population` parents has one mutated child, and the best half survive.

    `ties` says who is preferred at equal fitness: `offspring`, `parents` or neither (`uniform`). What
    remains is broken uniformly at random. `init` draws the first population's members independently
    (`iid`), or uniformly among all multisets (`multiset`).
    """

    mutation: Mutation
    population: int
    ties: str
    init: str

    def __init__(
        self,
        mutation: Mutation | str | int = "one-bit",
        population: int = 1,
        *,
        ties: str = "offspring",
        init: str = "iid",
    ) -> None:
        object.__setattr__(self, "mutation", as_mutation(mutation))
        object.__setattr__(self, "population", require_integer("lambda", population, 1, MAX_POPULATION))
        object.__setattr__(self, "ties", choose("tie rule", ties, TIES))
        object.__setattr__(self, "init", choose("initialisation", init, INITS))

    def __str__(self) -> str:
        size = self.population
        return f"({size}+{size}), {self.mutation}, ties: {self.ties}, init: {self.init}"
