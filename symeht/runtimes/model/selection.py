"""Selection as a value: who has the children, and who survives."""

from dataclasses import dataclass

from symeht.errors import InputError, choose, require_integer

SURVIVALS = ("plus", "comma", "aging")
MAX_TOURNAMENT = 4096


@dataclass(frozen=True)
class Selection:
    """With `paired`, each parent has one child. Otherwise each child's parent is the best of `tournament` members,
    drawn with replacement; ties are broken uniformly.

    `plus` keeps the best of parents and children, `comma` the best children, and `aging` all but the oldest.
    """

    parents: int
    children: int
    paired: bool
    tournament: int
    survival: str

    @property
    def is_elitist(self) -> bool:
        return self.survival == "plus"

    @property
    def keeps_order(self) -> bool:
        """Whether a population is a sequence, from oldest to youngest, and not a multiset."""
        return self.survival == "aging"

    def __str__(self) -> str:
        sizes = {
            "plus": f"({self.parents}+{self.children})",
            "comma": f"({self.parents},{self.children})",
            "aging": f"aging (mu = {self.parents}, lambda = {self.children})",
        }[self.survival]
        if self.tournament > 1:
            return f"{sizes}, tournaments of {self.tournament}"
        return sizes if self.paired else f"{sizes}, uniform parent choice"


def selection_of(parents: int, offspring: int | None, survival: str, tournament: int) -> Selection:
    """Refuses what is impossible, and gives rules that cannot differ the same value."""
    survival = choose("survival rule", survival, SURVIVALS)
    tournament = require_integer("the tournament's size", tournament, 1, MAX_TOURNAMENT)
    if offspring is None:
        if survival != "plus" or tournament > 1:
            rule = "a tournament" if survival == "plus" else f"{survival} survival"
            raise InputError(f"{rule} needs mu parents and lambda children: give --mu, or offspring= in Python")
        return Selection(parents, parents, paired=True, tournament=1, survival=survival)
    if survival == "comma" and offspring < parents:
        raise InputError(f"comma survival keeps mu = {parents} of the children, but lambda is only {offspring}")
    if survival == "aging" and offspring > parents:
        raise InputError(f"aging replaces the lambda = {offspring} oldest members, but mu is only {parents}")
    is_one_plus_one = parents == offspring == 1 and survival == "plus"
    return Selection(parents, offspring, is_one_plus_one, tournament if parents > 1 else 1, survival)
