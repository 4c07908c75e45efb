"""Cases of the fixed symbols, so that each sign that a series needs is known in each."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.series.scale import OpenSignError
from symeht.papers.proof_kernel.terms import Fact, require

_MAX_SPLITS = 4
Result = TypeVar("Result")


class Case(NamedTuple, Generic[Result]):
    facts: tuple[Fact, ...]
    result: Result


def by_cases(context: Context, work: Callable[[Context], Result], splits: int = _MAX_SPLITS) -> list[Case[Result]]:
    """Together they cover the context."""
    try:
        return [Case((), work(context))]
    except OpenSignError as error:
        gap = error.gap
    require(splits > 0, "the answer depends on the constants in too many ways")
    found = []
    for fact in (Fact(gap, ">"), Fact(gap, "="), Fact(-gap, ">")):
        if not (inside := context.given(fact)).is_empty:
            found += [Case((fact, *facts), result) for facts, result in by_cases(inside, work, splits - 1)]
    require(bool(found), "nothing satisfies the assumptions")
    return found
