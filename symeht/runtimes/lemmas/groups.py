"""A space's groups of positions as the formulas see them: in n1, n2 and L, or the numbers of one mixed space."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar

from symeht.errors import LimitError
from symeht.expressions.arithmetic import ADD, MUL
from symeht.expressions.conditions import integer
from symeht.expressions.functions import MAX, MIN
from symeht.expressions.tree import ONE, ZERO, Expr, number, symbol
from symeht.runtimes.lemmas.definitions import Definition
from symeht.runtimes.lemmas.domain import conditions_on, remaining
from symeht.runtimes.lemmas.symbols import L, Q, a, b, d, d1, d2, i, k1, k2, n, n1, n2, r, s, x, y, z
from symeht.runtimes.model.space import Space, is_mixed, most_others, neighbours_in

MAX_GROUPS = 8  # each adds one or two nested sums

_Words = TypeVar("_Words")


class Positions(NamedTuple):
    """`size` positions, `neighbours` single changes among them, each with this factor when it mutates."""

    size: Expr
    neighbours: Expr
    factor: Expr
    indices: tuple[Expr, ...]


class Alphabet(NamedTuple):
    """`size` positions with `others` + 1 values, of which `wrong` are wrong. `mark` counts that number's `change`."""

    size: Expr
    others: Expr
    wrong: Expr
    change: Expr
    mark: Expr
    repaired: tuple[Expr, ...]  # indices: how many are repaired, and how many mutate and stay wrong
    spoilt: Expr

    def wrong_positions(self, mark: Expr) -> Positions:
        """One is repaired by one of its other values, and otherwise stays wrong."""
        factor = 1 / (self.others * mark) + 1 - 1 / self.others
        return Positions(self.wrong, self.others * self.wrong, factor, self.repaired)

    @property
    def right_positions(self) -> Positions:
        return Positions(self.size - self.wrong, self.others * (self.size - self.wrong), self.mark, (self.spoilt,))


@dataclass(frozen=True)
class Groups:
    alphabets: tuple[Alphabet, ...]
    space: Space | None = None  # unless they are n1 edges and n2 operations

    @property
    def wrong(self) -> tuple[Expr, ...]:
        return tuple(alphabet.wrong for alphabet in self.alphabets)

    @property
    def changes(self) -> tuple[Expr, ...]:
        return tuple(alphabet.change for alphabet in self.alphabets)

    @property
    def marks(self) -> tuple[Expr, ...]:
        return tuple(alphabet.mark for alphabet in self.alphabets)

    @property
    def size(self) -> Expr:
        """|S|."""
        return MUL(*((alphabet.others + 1) ** alphabet.size for alphabet in self.alphabets))

    @property
    def repairable(self) -> Expr:
        """The mean number of repairs if every position mutates."""
        return ADD(*(alphabet.wrong / alphabet.others for alphabet in self.alphabets))

    @cached_property
    def by_distance(self) -> tuple[Positions, ...]:
        neighbours = ADD(*(alphabet.right_positions.neighbours for alphabet in self.alphabets))
        return *(alphabet.wrong_positions(z) for alphabet in self.alphabets), Positions(n - d, neighbours, z, (b,))

    @cached_property
    def by_class(self) -> tuple[Positions, ...]:
        wrong = (alphabet.wrong_positions(alphabet.mark) for alphabet in self.alphabets)
        return *wrong, *(alphabet.right_positions for alphabet in self.alphabets)

    @cached_property
    def space_names(self) -> tuple[Definition, ...]:
        """In a mixed space, L + 1 is the largest number of values."""
        if self.space is None:
            return (n, n1 + n2), (Q, n1 + L * n2)
        return (n, number(self.space.n)), (Q, number(neighbours_in(self.space))), (L, number(most_others(self.space)))

    @cached_property
    def class_names(self) -> tuple[Definition, ...]:
        return (d, ADD(*self.wrong)), *self.space_names

    def easiest_split(self) -> dict[Expr, Expr]:
        """The class at distance d whose wrong positions have the fewest values."""
        if self.space is None:
            return {d1: MIN(d, n1), d2: d - MIN(d, n1)}
        split, before = {}, ZERO
        for alphabet in sorted(self.alphabets, key=lambda alphabet: alphabet.others.value):
            split[alphabet.wrong] = MIN(alphabet.size, MAX(0, d - before))
            before += alphabet.size
        return split

    def conditions(self, *symbols: Expr) -> tuple[Expr, ...]:
        """The ranges of these symbols. Those that are about n1 + n2 are left for `on_the_space`."""
        if self.space is None:
            return conditions_on(*symbols)
        own: list[Expr] = []
        for alphabet in self.alphabets:
            if alphabet.wrong in symbols:
                own += [integer(alphabet.wrong), alphabet.wrong >= 0, alphabet.wrong <= alphabet.size]
        own += [integer(change) for change in self.changes if change in symbols]
        return *own, *conditions_on(*(each for each in symbols if each not in (*self.wrong, *self.changes)))

    def on_the_space(self, conditions: Iterable[Expr]) -> tuple[Expr, ...]:
        """Conditions that depend on the space only through n1 + n2."""
        if self.space is None:
            return tuple(conditions)
        return remaining(conditions, {n1: number(self.space.n), n2: ZERO, L: ONE})

    def words(self, of_edges_and_operations: _Words, of_any_groups: _Words) -> _Words:
        return of_edges_and_operations if self.space is None else of_any_groups


EDGES_AND_OPERATIONS = Groups((Alphabet(n1, ONE, d1, k1, x, (a,), b), Alphabet(n2, L, d2, k2, y, (r, s), i)))


@lru_cache(maxsize=32)
def groups_of(space: Space | None) -> Groups:
    if space is None or not is_mixed(space):
        return EDGES_AND_OPERATIONS
    if len(space.groups) > MAX_GROUPS:
        raise LimitError(f"formulas are limited to {MAX_GROUPS} groups of positions: use eht, bounds or simulate")
    alphabets = []
    for place, group in enumerate(space.groups, 1):
        wrong, change, mark, repaired, changed, spoilt = (symbol(f"{letter}{place}") for letter in "dkxasb")
        sizes = number(group.positions), number(group.others)
        alphabets.append(Alphabet(*sizes, wrong, change, mark, (repaired, changed), spoilt))
    return Groups(tuple(alphabets), space)
