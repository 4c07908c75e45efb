"""Goals, and moves that reduce one goal to others."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from symeht.proof.domain import Domain


class Goal(NamedTuple):
    """`gap sign 0` throughout the domain. A reduced goal is a polynomial in the atoms of the normal form."""

    domain: Domain
    gap: Any
    sign: str = ">="
    reduced: bool = False

    def about(self, gap: Any, domain: Domain | None = None) -> "Goal":
        return Goal(domain or self.domain, gap, self.sign)


class Move(NamedTuple):
    """If all the goals hold, so does the one that the move was made for.

    They are proved in order, so a goal need only be defined where those before it hold.
    """

    rules: tuple[str, ...]
    goals: Sequence[Goal]
    cost: int = 1
    fact: tuple[Any, str, Any] | None = None  # the instance of a library rule
