"""States that are classes: d1 wrong edges and d2 wrong operations. The theorems speak of d and n, which are sums."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symeht.errors import InputError
from symeht.expressions.tree import Expr, number, substituted, symbols_in
from symeht.runtimes.lemmas.building import CLASS_NAMES
from symeht.runtimes.lemmas.definitions import put_in, used_definitions
from symeht.runtimes.lemmas.domain import conditions_on, remaining
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.lemmas.symbols import L, d, d1, d2, n1, n2
from symeht.runtimes.model.space import Space


@dataclass(frozen=True)
class Classes:
    space: Space | None  # None for any space

    def __post_init__(self) -> None:
        if self.space is not None and not isinstance(self.space, Space):
            raise InputError("a drift theorem takes a Space, with Hamming fitness")

    @property
    def _sizes(self) -> dict[Expr, Expr]:
        space = self.space
        return {} if space is None else {n1: number(space.n1), n2: number(space.n2), L: number(space.L)}

    @property
    def _values(self) -> dict[Expr, Expr]:
        return {name: put_in(meaning, self._sizes) for name, meaning in CLASS_NAMES} | self._sizes

    def spelled_out(self, claim: Expr, conditions: Sequence[Expr]) -> tuple[Expr, tuple[Expr, ...]]:
        """In d1, d2, n1, n2 and L, and with their ranges."""
        state = (d1, d2) if symbols_in(claim, *conditions) & {d, d1, d2} else ()
        return substituted(claim, self._values), remaining([*conditions, *conditions_on(*state)], self._values)

    def on_the_space(self, result: Formula) -> Formula:
        names = {name: meaning for name, meaning in CLASS_NAMES if name is not d}
        result = replace(
            result,
            _conditions=remaining([*conditions_on(), *result._conditions[2:]], names),  # those two are about n
            _definitions=used_definitions(result._body, tuple(names.items())),
        )
        return (
            result.at(**{name.name: int(size.value.p) for name, size in self._sizes.items()}) if self.space else result
        )
