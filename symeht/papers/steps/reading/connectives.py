"""What "and", "or", "unless" and implications ask of each statement that they join."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from symeht.expressions.conditions import AND, OR
from symeht.expressions.tree import Expr, node
from symeht.papers.parsing.displays import Statement
from symeht.papers.steps.claim import Logic
from symeht.papers.tex_source.tokens import ReadError, Token
from symeht.papers.tex_source.vocabulary import IFF, IMPLIED, IMPLIES


class Junction(NamedTuple):
    """Statements, by their places, of which all hold or at least one does."""

    places: tuple[int, ...]
    is_choice: bool = False


class Obligation(NamedTuple):
    """The statement at `place` must hold wherever `supposed` does and none of `alternatives` does."""

    place: int
    supposed: Junction = Junction(())
    alternatives: tuple[int, ...] = ()
    may_use_more: bool = False  # a statement further up may be a hypothesis too
    is_hypothesis: bool = False  # nothing asserts it, but it may hold a calculation

    @property
    def others(self) -> tuple[int, ...]:
        return (*self.supposed.places, *self.alternatives)

    @property
    def doubt(self) -> str:
        return "an earlier statement may be among its hypotheses" if self.may_use_more else ""


def obligations(joints: Sequence[Token | None]) -> Iterator[Obligation]:
    """`joints` has the connective before each statement, or None where a new sentence starts."""
    starts = [place for place, joint in enumerate(joints) if joint is None or not place]
    for start, end in pairwise([*starts, len(joints)]):
        arrows = [(at, joint) for at in range(start + 1, end) if (joint := joints[at]) and _is_arrow(joint)]
        borders = [start, *(at for at, _ in arrows), end]
        junctions = [_junction(joints, first, last) for first, last in pairwise(borders)]
        has_earlier = (start > 0 and bool(arrows)) or _is_arrow(joints[start] or Token(""))
        for junction in junctions[1:-1]:
            if len(junction.places) > 1 and not junction.is_choice:
                raise ReadError("cannot tell which implication this belongs to: give each a row", arrows[0][1])
        if (opening := joints[start]) and opening.text not in ("and", IMPLIES, IFF):
            raise ReadError("nothing comes before this connective", opening)
        if not arrows:
            yield from _asserted(junctions[0], Junction(()), has_earlier)
        for (_, arrow), (left, right) in zip(arrows, pairwise(junctions), strict=True):
            may_use_more = has_earlier or len(arrows) > 1
            if arrow.text != IMPLIED:
                yield from _asserted(right, left, may_use_more)
            if arrow.text != IMPLIES:
                yield from _asserted(left, right, may_use_more)


def with_calculations_in_hypotheses(display: Sequence[Statement]) -> list[Obligation]:
    """The obligations of a paper's display. In x = A = B ⇒ …, the link A = B is meant to hold in any case."""
    found = list(obligations([statement.joint for statement in display]))
    supposed = {place for each in found for place in each.supposed.places} - {each.place for each in found}
    chains = [place for place in sorted(supposed) if _may_calculate(display[place])]
    return sorted([*(Obligation(place, is_hypothesis=True) for place in chains), *found], key=_first_place)


def _may_calculate(chain: Statement) -> bool:
    return len(chain.signs) > 2 or any(sign.text == "=" for sign in chain.signs[1:])


def _first_place(obligation: Obligation) -> int:
    return min([obligation.place, *obligation.others])


def is_in_implication(display: Sequence[Statement], obligation: Obligation) -> bool:
    joint = display[obligation.place].joint
    return bool(obligation.supposed.places) or (joint is not None and _is_arrow(joint))


def _is_arrow(joint: Token) -> bool:
    return joint.text in (IMPLIES, IMPLIED, IFF)


def _junction(joints: Sequence[Token | None], first: int, last: int) -> Junction:
    inner = [joint for joint in joints[first + 1 : last] if joint]
    if len({joint.text for joint in inner}) > 1 or (len(inner) > 1 and inner[0].text == "unless"):
        raise ReadError(
            f"'{inner[0].text}' and '{inner[-1].text}' can be grouped in two ways: split the claim", inner[-1]
        )
    return Junction(tuple(range(first, last)), bool(inner) and inner[0].text != "and")


def _asserted(junction: Junction, supposed: Junction, may_use_more: bool) -> Iterator[Obligation]:
    if junction.is_choice:
        yield Obligation(junction.places[0], supposed, junction.places[1:], may_use_more)
    else:
        yield from (Obligation(place, supposed, (), may_use_more) for place in junction.places)


def logic_of(obligation: Obligation, conditions_at: Callable[[int], list[Expr]]) -> Logic:
    """`conditions_at` gives the relations that make up the statement at a place."""
    parts = [conditions_at(place) for place in obligation.supposed.places]
    if obligation.supposed.is_choice:
        supposed = [node(OR, *(node(AND, *part) for part in parts))]
    else:
        supposed = [condition for part in parts for condition in part]
    return Logic(tuple(supposed), tuple(node(AND, *conditions_at(place)) for place in obligation.alternatives))
