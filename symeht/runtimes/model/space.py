"""Search spaces and their genotypes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, combinations, groupby, islice, product
from math import prod
from typing import NamedTuple, NoReturn

from symeht.errors import InputError, LimitError, require_integer
from symeht.runtimes.model.written import values_in

Genotype = tuple[int, ...]
Class = tuple[int, ...]  # how many positions of each group are wrong

MAX_POSITIONS = 1_000_000
MAX_L = 1_000_000
MAX_GROUPS = 256

_GROUP = re.compile(r"\s*(\d{1,9})\s*[x×*]\s*(\d{1,9})\s*", re.IGNORECASE)


class Group(NamedTuple):
    """Adjacent positions that each have this many values."""

    positions: int
    values: int

    @property
    def others(self) -> int:
        return self.values - 1


@dataclass(frozen=True)
class Space:
    """Genotypes of n1 binary positions (edges) followed by n2 positions over {0..L} (operations).

    >>> Space.preset("nasbench101")
    Space(n1=21, n2=5, L=2)
    >>> Space(3, 2, 2).size
    72
    """

    n1: int
    n2: int = 0
    L: int = 1
    operations: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    """Optional names of the operations 0..L."""

    def __post_init__(self) -> None:
        for name, least, most in (("n1", 0, MAX_POSITIONS), ("n2", 0, MAX_POSITIONS), ("L", 1, MAX_L)):
            object.__setattr__(self, name, require_integer(name, getattr(self, name), least, most))
        if self.n == 0:
            raise InputError("the space has no positions: n1 + n2 must be at least 1")
        if self.operations and len(set(self.operations)) != self.L + 1:
            raise InputError(f"L = {self.L} needs {self.L + 1} distinct operation names")

    @classmethod
    def cell(cls, nodes: int, L: int) -> "Space":
        """A cell of `nodes` nodes, input and output included, with L + 1 operations to choose from."""
        nodes = require_integer("the number of nodes", nodes, 2, 1000)
        return cls(nodes * (nodes - 1) // 2, nodes - 2, L)

    @classmethod
    def layers(cls, count: int, L: int) -> "Space":
        """`count` layers or blocks, each one of L + 1 choices."""
        return cls(0, count, L)

    @classmethod
    def bits(cls, length: int) -> "Space":
        """Bit strings."""
        return cls(length)

    @classmethod
    def genes(cls, groups: str | Iterable[tuple[int, int]]) -> "Space":
        """Groups of positions, each as a count and a number of values. Adjacent groups with equal alphabets join.

        Unless they are edges followed by one kind of operation, the space has no n1, n2 and L.

        >>> Space.genes("21x2,5x3"), Space.genes([(2, 3), (1, 5)])
        (Space(n1=21, n2=5, L=2), Space.genes('2x3,1x5'))
        """
        joined = _joined(_read_groups(groups))
        edges = joined.pop(0).positions if joined[0].values == 2 else 0
        if len(joined) > 1:
            return _MixedSpace((Group(edges, 2), *joined) if edges else tuple(joined))
        return Space(edges, joined[0].positions, joined[0].others) if joined else Space(edges)

    @classmethod
    def preset(cls, name: str) -> "Space":
        """The space of `nasbench101`, `nasbench201` or `macro`."""
        if name.lower() not in _PRESETS:
            raise InputError(f"unknown space {name!r}: choose from {', '.join(_PRESETS)}")
        return _PRESETS[name.lower()]

    @property
    def groups(self) -> tuple[Group, ...]:
        """Pairs of a count and a number of values. With n1, n2 and L there are two, even if one is empty."""
        return Group(self.n1, 2), Group(self.n2, self.L + 1)

    @cached_property
    def n(self) -> int:
        return sum(group.positions for group in self.groups)

    @property
    def size(self) -> int:
        return int(prod(values**positions for positions, values in self.groups))

    @property
    def radices(self) -> tuple[int, ...]:
        """How many values each position can take."""
        return tuple(chain.from_iterable((values,) * positions for positions, values in self.groups))

    def genotypes(self) -> Iterator[Genotype]:
        """All genotypes, in lexicographic order."""
        return product(*map(range, self.radices))

    def genotype(self, values: str | Sequence[int | str]) -> Genotype:
        """Check a genotype given as digits (spaces are ignored), or as a list of integers and operations' names."""
        genotype = tuple(map(self._operation_number, values_in(values)))
        if len(genotype) != self.n:
            raise InputError(f"a genotype of this space has {self.n} positions, not {len(genotype)}")
        for position, (value, radix) in enumerate(zip(genotype, self.radices, strict=True), 1):
            if value >= radix:
                raise InputError(f"position {position} takes the values 0 to {radix - 1}, not {value}")
        return genotype

    def encode(self, adjacency: Sequence[Sequence[int]], operations: Sequence[int | str]) -> Genotype:
        """The genotype of a cell: the upper triangle row by row, then the inner nodes' operations.

        Operations are numbers or names; `input` and `output` may stand at the ends.

        >>> Space.cell(3, 2).encode([[0, 1, 0], [0, 0, 1], [0, 0, 0]], [2])
        (1, 0, 1, 2)
        """
        nodes = self._nodes()
        if len(adjacency) != nodes or any(len(row) != nodes for row in adjacency):
            raise InputError(f"the adjacency matrix must be {nodes} by {nodes}")
        if any(adjacency[row][column] for row in range(nodes) for column in range(row + 1)):
            raise InputError("the adjacency matrix must be strictly upper triangular")
        if len(operations) == nodes and (operations[0], operations[-1]) == ("input", "output"):
            operations = operations[1:-1]
        edges = [adjacency[row][column] for row, column in combinations(range(nodes), 2)]
        return self.genotype([*edges, *map(self._operation_number, operations)])

    def decode(self, genotype: str | Sequence[int]) -> tuple[list[list[int]], list[int]]:
        """The adjacency matrix and the inner nodes' operation numbers: the inverse of `encode`."""
        nodes, values = self._nodes(), self.genotype(genotype)
        adjacency = [[0] * nodes for _ in range(nodes)]
        for (row, column), edge in zip(combinations(range(nodes), 2), values[: self.n1], strict=True):
            adjacency[row][column] = edge
        return adjacency, list(values[self.n1 :])

    def _nodes(self) -> int:
        nodes = self.n2 + 2
        if self.n1 != nodes * (nodes - 1) // 2:
            raise InputError(f"{self} is not a cell space, so it has no adjacency matrix")
        return nodes

    def _operation_number(self, operation: int | str) -> int:
        if not isinstance(operation, str):
            return operation
        if operation not in self.operations:
            known = ", ".join(self.operations) or f"the numbers 0 to {most_others(self)}"
            raise InputError(f"unknown operation {operation[:40]!r}: use {known}")
        return self.operations.index(operation)

    def __str__(self) -> str:
        return f"(n1, n2, L) = ({self.n1}, {self.n2}, {self.L})"


class _MixedSpace(Space):
    """Whatever still asks for n1, n2 or L is refused, and cannot go wrong unnoticed."""

    _groups: tuple[Group, ...]

    def __init__(self, groups: tuple[Group, ...]) -> None:
        object.__setattr__(self, "_groups", groups)

    @property
    def groups(self) -> tuple[Group, ...]:
        return self._groups

    def _refuse(self) -> NoReturn:
        raise InputError(f"this needs edges and one kind of operation, (n1, n2, L), and not the {self}")

    n1 = n2 = L = property(_refuse)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Space) and self.groups == other.groups

    def __hash__(self) -> int:
        return hash(self.groups)

    def __repr__(self) -> str:
        return f"Space.genes({genes_text(self)!r})"

    def __str__(self) -> str:
        return f"genes {genes_text(self)}"


def _read_groups(given: str | Iterable[tuple[int, int]]) -> list[Group]:
    pairs: list[Sequence[int]] = []
    if isinstance(given, str):
        for part in re.split("[,;+]", given):
            if not (match := _GROUP.fullmatch(part)):
                raise InputError(f"write the genes as count x values, such as 21x2,5x3,4x5, not {part[:40]!r}")
            pairs.append((int(match[1]), int(match[2])))
    elif isinstance(given, Iterable):
        pairs += given
    if not pairs or not all(isinstance(pair, Sequence) and len(pair) == 2 for pair in pairs):
        raise InputError("the genes are pairs of a count and a number of values")
    return [
        Group(
            require_integer("a group's count", positions, 1, MAX_POSITIONS),
            require_integer("a position's number of values", values, 2, MAX_L + 1),
        )
        for positions, values in pairs
    ]


def _joined(groups: list[Group]) -> list[Group]:
    runs = groupby(groups, lambda group: group.values)
    joined = [Group(sum(group.positions for group in run), values) for values, run in runs]
    if len(joined) > MAX_GROUPS:
        raise LimitError(f"the genes are past the limit of {MAX_GROUPS} groups")
    return joined


def is_mixed(space: Space) -> bool:
    return isinstance(space, _MixedSpace)


def genes_text(space: Space) -> str:
    return ",".join(f"{positions}x{values}" for positions, values in space.groups if positions)


def most_others(space: Space) -> int:
    return max(group.others for group in space.groups if group.positions)


def neighbours_in(space: Space) -> int:
    """Q."""
    return sum(group.positions * group.others for group in space.groups)


def by_alphabet(space: Space) -> Space:
    """With its positions sorted by their numbers of values, which changes no distance."""
    counts: Counter[int] = Counter()
    for positions, values in space.groups:
        counts[values] += positions
    return Space.genes([(positions, values) for values, positions in sorted(counts.items()) if positions])


def count_by_group(space: Space, marks: Iterable[bool]) -> Class:
    """How many of each group's positions are marked."""
    rest = iter(marks)
    return tuple(sum(islice(rest, group.positions)) for group in space.groups)


def class_of(space: Space, genotype: Genotype) -> Class:
    """Against the optimum of all ones."""
    return count_by_group(space, (value != 1 for value in genotype))


def classes_in(space: Space) -> int:
    return prod(group.positions + 1 for group in space.groups)


_PRESETS = {
    "nasbench101": Space(21, 5, 2, operations=("conv3x3-bn-relu", "conv1x1-bn-relu", "maxpool3x3")),
    "nasbench201": Space(0, 6, 4, operations=("none", "skip_connect", "nor_conv_1x1", "nor_conv_3x3", "avg_pool_3x3")),
    "macro": Space(0, 8, 2),
}
