"""A bound that a formula carries with it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from symeht.expressions.tree import Expr
from symeht.runtimes.lemmas.definitions import put_in


class Estimate(NamedTuple):
    """The formula is `sign` the self-contained `bound`, wherever the formula's conditions hold."""

    sign: str
    bound: Expr
    reason: str


def estimates_at(estimates: Iterable[Estimate], values: Mapping[Expr, Expr]) -> tuple[Estimate, ...]:
    return tuple(each._replace(bound=put_in(each.bound, values)) for each in estimates)
