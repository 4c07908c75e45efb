"""States that are classes, such as d1 wrong edges and d2 wrong operations. The theorems speak of their sum d."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symeht.errors import InputError
from symeht.expressions.tree import Expr, number, ordered, substituted, symbols_in
from symeht.runtimes.lemmas.definitions import put_in, used_definitions
from symeht.runtimes.lemmas.domain import conditions_on, remaining
from symeht.runtimes.lemmas.groups import Groups, groups_of
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.lemmas.symbols import L, d, n1, n2
from symeht.runtimes.model.space import Space


@dataclass(frozen=True)
class Classes:
    space: Space | None  # None for any space of edges and operations

    def __post_init__(self) -> None:
        if self.space is not None and not isinstance(self.space, Space):
            raise InputError("a drift theorem takes a Space, with Hamming fitness")

    @property
    def groups(self) -> Groups:
        return groups_of(self.space)

    @property
    def _sizes(self) -> dict[Expr, Expr]:
        if self.space is None or self.groups.space:
            return {}
        return {n1: number(self.space.n1), n2: number(self.space.n2), L: number(self.space.L)}

    @property
    def _values(self) -> dict[Expr, Expr]:
        return {name: put_in(meaning, self._sizes) for name, meaning in self.groups.class_names} | self._sizes

    def spelled_out(self, claim: Expr, conditions: Sequence[Expr]) -> tuple[Expr, tuple[Expr, ...]]:
        """In the numbers of wrong positions and the space's sizes, and with their ranges."""
        groups, used = self.groups, symbols_in(claim, *conditions)
        if groups.space and (strangers := ordered(used & {n1, n2})):
            raise InputError(f"{strangers[0].name} cannot be used with the {groups.space}")
        ranges = groups.on_the_space(groups.conditions(*(groups.wrong if used & {d, *groups.wrong} else ())))
        return substituted(claim, self._values), remaining([*conditions, *ranges], self._values)

    def on_the_space(self, result: Formula) -> Formula:
        names, own = dict(self.groups.space_names), result._conditions[2:]  # those two are about n
        result = replace(
            result,
            _conditions=remaining([*self.groups.on_the_space(conditions_on()), *own], names),
            _definitions=used_definitions(result._body, self.groups.space_names),
        )
        return (
            result.at(**{name.name: int(size.value.p) for name, size in self._sizes.items()}) if self.space else result
        )
