"""A step that says what the line before it said, with both sides rewritten, shifted or scaled."""

from collections.abc import Iterator

from symeht.expressions.arithmetic import difference, quotient
from symeht.expressions.conditions import REVERSED
from symeht.expressions.functions import INFINITY
from symeht.expressions.tree import Expr, subtrees
from symeht.expressions.uninterpreted import INDICATOR, PROBABILITY, has_indefinite
from symeht.papers.steps.claim import Claim, Known, Relation
from symeht.papers.steps.testing.letters import name_of, named_parts

_NEAR = 25  # lines
_MAX_LINES = 2


def rewritings_of(claim: Claim) -> Iterator[tuple[Relation, Known]]:
    """Identities, each of which makes the step follow from an earlier line."""
    step, place = claim.relation, claim.place
    if any(part.has(INFINITY.head) for part in _chances_in(step)):  # every value that is drawn is finite
        return
    near = [each for each in claim.known if each.place.is_near(place, _NEAR) and each.place.line < place.line]
    near = [each for each in near if not has_indefinite(each.relation.both_sides)]
    for known in sorted(near, key=lambda each: each.place.line)[::-1][:_MAX_LINES]:
        for earlier in _pointing_like(step, known.relation):
            if _has_nearly_the_names_of(earlier, step):
                yield from ((each, known) for each in _identities(step, earlier))


def _pointing_like(step: Relation, earlier: Relation) -> Iterator[Relation]:
    lhs, sign, rhs = earlier
    if (
        sign in REVERSED
        and sign != "!="
        and INFINITY not in (lhs, rhs)
        and not any(map(has_indefinite, (step.lhs, step.rhs)))
    ):
        both_ways = earlier, Relation(rhs, REVERSED[sign], lhs)
        yield from (each for each in both_ways if each.sign[0] == step.sign[0] and each.sign in step.sign)


def _has_nearly_the_names_of(earlier: Relation, step: Relation) -> bool:
    own, theirs = ({name_of(part) for part in named_parts(each.both_sides)} for each in (step, earlier))
    return len(own & theirs) > len(own ^ theirs)


def _chances_in(relation: Relation) -> set[Expr]:
    """Two different ones are often equal only because the values that are drawn make both 0 or 1."""
    return {part for part in subtrees(relation.both_sides) if part.head in (PROBABILITY, INDICATOR)}


def _identities(step: Relation, earlier: Relation) -> Iterator[Relation]:
    """A repetition is no evidence. A quotient keeps an inequality for positive sides, as the values tried are."""
    if step.rhs is earlier.rhs and step.lhs is not earlier.lhs:
        yield Relation(step.lhs, "=", earlier.lhs)
    elif step.lhs is earlier.lhs and step.rhs is not earlier.rhs:
        yield Relation(step.rhs, "=", earlier.rhs)
    elif step.lhs is not earlier.lhs and _chances_in(step) == _chances_in(earlier):
        for joined in (difference, quotient):
            yield Relation(joined(step.lhs, step.rhs), "=", joined(earlier.lhs, earlier.rhs))
