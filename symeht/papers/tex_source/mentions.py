"""An inline formula, with how surely it is in force at a step."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from symeht.papers.tex_source.documents import RELATION_SIGNS
from symeht.papers.tex_source.tokens import Token

Role = Literal["universal", "given", "condition", "aside", "existential", "described", "introduced", "forgotten"]


class Mention(NamedTuple):
    """An inline formula. It is `given` or `universal` if it is certainly in force, and a `condition` if it may be.

    It is `described` if something that is not read is said of its symbols, as in "let $x$ be a bit".
    A name is `introduced` if that makes it something new, of which earlier hypotheses do not speak.
    A `forgotten` one stands for all that were dropped up to there, which may have restricted any symbol.
    """

    tokens: Sequence[Token]
    role: Role
    starts_anew: bool = False  # it follows "let" or "for all" at once, so its range may be wider than an earlier one
    comes_later: bool = False  # it stands after the step, in another clause of its sentence

    @property
    def is_certain(self) -> bool:
        return self.role in ("given", "universal", "introduced")

    @property
    def subject(self) -> Sequence[Token]:
        r"""The k of k \ge 1, of 1 \le k, and of 1 \le k \le n."""
        signs = [place for place, token in enumerate(self.tokens) if token.text in RELATION_SIGNS]
        sides = [self.tokens[start + 1 : end] for start, end in pairwise([-1, *signs, len(self.tokens)])]
        starts_with_number = all(token.text in "0123456789./-" for token in sides[0])
        if len(sides) > 2 or (len(sides) == 2 and starts_with_number):
            return sides[1]
        return sides[0]


def demoted(mentions: Sequence[Mention]) -> list[Mention]:
    """What was certain may now be in force or not."""
    return [each._replace(role="condition") if each.role in ("given", "universal") else each for each in mentions]
