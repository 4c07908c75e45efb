"""Deciding a claim with order terms by series, as one symbol grows.

It holds if for every choice of members on the left there is one on the right such that the relation holds from some
point on. The search says which choice to try; each function here raises `StuckError` if that settles nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from symeht.expressions.arithmetic import MUL
from symeht.expressions.conditions import OPPOSITES, SIGNS
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, Head, node, substituted
from symeht.papers.proof_kernel.orders.members import (
    BIG_OMEGA,
    SIGNLESS,
    SMALL_O,
    SMALL_OMEGA,
    AllMembers,
    has_orders,
    with_members,
)
from symeht.papers.proof_kernel.orders.solving import HOLE, Solved, solved_for_hole
from symeht.papers.proof_kernel.series.algebra import Series, single
from symeht.papers.proof_kernel.series.expansion import SLOW, Expander
from symeht.papers.proof_kernel.series.scale import Monomial
from symeht.papers.proof_kernel.terms import StuckError, canonical, require


class Choice(NamedTuple):
    """Of the members on the right side."""

    solved: int | None  # the place of the order term that takes what is left over
    drops: bool  # whether the other O and o terms are 0, rather than as large as they look


def require_holds(expander: Expander, claim: Expr, choice: Choice) -> None:
    members = AllMembers(expander)
    left = members.of(claim.args[0])
    right, order = with_hole(claim.args[1], choice.solved, lambda each: _witness(members, each, choice.drops))
    if order is None:
        members.require_defined(right)
        require(_has_sign(members, left - canonical(right), claim.head.name), "the relation fails for these members")
        return
    solved = _solved(members, left, claim.head.name, right, order)
    for base in solved.bases:
        # Between a member that makes the base positive and one that makes it small enough, some member does both.
        witnesses = (substituted(base, {HOLE: _witness(members, order, drops)}) for drops in (True, False))
        require(any(_is_positive(members, witness) for witness in witnesses), "a power may be undefined")
    ends = members.ends(solved.value)
    for direction in _directions(solved.sign):
        end = ends.high if direction > 0 else ends.low
        require(_is_matched(members, end, direction, order), "no member of the class will do")


def require_fails(expander: Expander, claim: Expr, solved_place: int | None) -> Expr:
    """From some point on, whichever members are chosen on the right. The left side has no order terms.

    It returns what the order term would have to be, or else the difference of the sides.
    """
    require(not has_orders(claim.args[0]), "the members on the left have not been chosen")
    members = AllMembers(expander)
    left = members.of(claim.args[0])
    right, order = with_hole(claim.args[1], solved_place, members.any_member)
    if order is None:
        members.require_defined(right)
        require(_has_sign(members, left - canonical(right), OPPOSITES[claim.head.name]), "it may hold")
        return left - canonical(right)
    solved = _solved(members, left, claim.head.name, right, order)
    for base in solved.doubtful_bases:
        members.require_positive(substituted(base, {HOLE: members.any_member(order)}))
    ends = members.ends(solved.value)
    for direction in _directions(solved.sign):
        end = ends.low if direction > 0 else ends.high
        with suppress(StuckError):
            if end is not None and not _is_matched(members, end, direction, order):
                return solved.value
    raise StuckError("it may hold")


def with_hole(written: Expr, place: int | None, member_of: Callable[[Expr], Expr]) -> tuple[Expr, Expr | None]:
    """With HOLE for the order term at that place, and that term."""
    places, hidden = count(), []

    def member_or_hole(order: Expr) -> Expr:
        require(HOLE not in order.symbols, "an order term inside another is not solved for")
        if next(places) != place:
            return member_of(order)
        hidden.append(order)
        return HOLE

    return with_members(written, member_or_hole), next(iter(hidden), None)


def _witness(members: AllMembers, order: Expr, drops: bool) -> Expr:
    size = order.args[0]
    members.require_defined(size)
    if order.head not in SIGNLESS:
        members.require_positive(size)
    elif drops:
        return ZERO
    return node(MUL, size, {SMALL_O: 1 / SLOW, SMALL_OMEGA: SLOW}.get(order.head, ONE))


def _solved(members: AllMembers, left: Expr, sign: str, right: Expr, order: Expr) -> Solved:
    for part in (order.args[0], *_beside_hole(right)):
        members.require_defined(part)
    require(members.has_series(order.args[0]), "an Ω or ω stands inside an order term")
    if order.head not in SIGNLESS:
        members.require_positive(order.args[0])
    return solved_for_hole(left, sign, right, members.sign)


def _beside_hole(written: Expr) -> Iterator[Expr]:
    for arg in written.args:
        yield from _beside_hole(arg) if HOLE in arg.symbols else [arg]


def _is_positive(members: AllMembers, written: Expr) -> bool:
    with suppress(StuckError):
        members.require_positive(written)
        return True
    return False


def _has_sign(members: AllMembers, gap: Expr, sign: str) -> bool:
    if members.has_series(gap):
        return members.expander.holds(gap, sign) if sign in (">=", ">") else members.sign(gap) in SIGNS[sign]
    return members.sign(gap) in SIGNS[sign]


def _directions(sign: str) -> tuple[int, ...]:
    """1 asks for a member above the value, and −1 for one below it. If both exist, the value is a member."""
    return {"=": (1, -1), "<=": (1,), ">=": (-1,)}[sign]


def _is_matched(members: AllMembers, end: Expr | None, direction: int, order: Expr) -> bool:
    """Whether a member lies beyond the end. If the end is a term, False means that none does, from some point on."""
    expander, head = members.expander, order.head
    if direction > 0 and head in (BIG_OMEGA, SMALL_OMEGA):
        return True
    if end is None:
        return False
    size = expander.trimmed(expander.series(canonical(order.args[0]))).size
    series = expander.series(end)
    if direction > 0 or head in SIGNLESS:
        outward = series if direction > 0 else expander.times(single(MINUS_ONE), series)
        return _is_within(expander, outward, size, head)
    assert size is not None
    least = 1 if head is SMALL_OMEGA else 0
    if series.size is None or expander.scale.compare(series.size, size) < least:
        return False
    series = expander.trimmed(series)
    return expander.sign(series) > 0 and expander.scale.compare(series.terms[0].monomial, size) >= least


def _is_within(expander: Expander, series: Series, size: Monomial | None, head: Head) -> bool:
    """Whether its positive part is O, or o, of the monomial."""
    most = -1 if head is SMALL_O else 0
    for monomial, coefficient in series.terms:
        if size is not None and expander.scale.compare(monomial, size) <= most:
            return True
        if sign := expander.scale.sign(coefficient):
            return sign < 0
    if series.remainder is not None:
        is_small = size is not None and expander.scale.compare(series.remainder, size) <= most
        require(is_small, "all the terms that were worked out cancel")
    return True
