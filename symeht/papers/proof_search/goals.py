"""Goals, the moves that reduce one goal to others, and the derivations that the search builds from them."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from symeht.expressions.tree import Expr
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.rules import Rule
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.trees import by, restated

Justification = Callable[[Sequence[ProofTree]], ProofTree | None]

# Rules that a verdict names only if no other was needed.
NORMAL_FORM, ARITHMETIC, EVALUATION = ROUTINE = ("normal form", "polynomial arithmetic", "evaluation")


class Goal(NamedTuple):
    """`gap sign 0` throughout the domain. A reduced goal is a polynomial in the atoms of the normal form."""

    domain: Domain
    gap: Expr
    sign: str = ">="
    is_reduced: bool = False

    def about(self, gap: Expr, domain: Domain | None = None) -> "Goal":
        return Goal(domain or self.domain, gap, self.sign)

    def by(self, rule: Rule, *premises: ProofTree | None) -> ProofTree:
        return by(self.domain, self.gap, self.sign, rule, *premises)

    def by_rule(self, rule: Rule) -> Callable[[Sequence[ProofTree]], ProofTree]:
        """For a move whose goals are the rule's premises."""
        return lambda proofs: self.by(rule, *proofs)


class Kind(Enum):
    """How a move is told in words. `Move.subjects` are the expressions that are named here."""

    DIRECT = auto()  # it closes the goal
    REPLACING = auto()  # the last goal has other terms in it: each old one with its new one, if they are equal
    SUFFICIENT = auto()  # the last goal is enough; the symbol that is inverted, if one is
    ALL_OF = auto()
    CASES = auto()  # the condition of each
    TERMWISE = auto()
    INDUCTION = auto()  # the symbol, its start, its next value and the factor
    MONOTONE = auto()  # the term, the symbol, its start and the direction
    CONCAVE = auto()  # the term, the symbol and the two ends
    LIMIT = auto()  # the term and the symbol
    DERIVATIVE_AND_LIMIT = auto()  # likewise


class Move(NamedTuple):
    """`justify` turns proofs of the goals into one for the kernel. It is called only for a move that is used."""

    kind: Kind
    rules: tuple[str, ...]
    goals: Sequence[Goal]
    justify: Justification
    cost: int = 1
    subjects: tuple[Expr, ...] = ()
    estimate: Expr | None = None  # the instance of an inequality that it uses


def evident_move(*rules: str) -> Move:
    return Move(Kind.DIRECT, rules, [], lambda _: None, 0)


def restating(goal: Goal) -> Move:
    """To a goal that the kernel sees to be the same."""
    return Move(Kind.REPLACING, (), [goal], lambda proofs: proofs[0], 0)


class Derivation(NamedTuple):
    goal: Goal
    move: Move
    parts: tuple["Derivation", ...]

    def moves(self) -> Iterator[Move]:
        yield self.move
        for part in self.parts:
            yield from part.moves()

    def tree(self) -> ProofTree:
        domain, gap, sign, _ = self.goal
        return restated(domain, gap, sign, self.move.justify([part.tree() for part in self.parts]))
