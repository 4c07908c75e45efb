"""Looking for the members of the order classes that prove a claim, or for the values at which it fails."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count, islice, product
from typing import NamedTuple

from symeht.expressions.arithmetic import EXP, LN, MUL
from symeht.expressions.text import to_text
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, Head, node, number, simplified
from symeht.papers.proof_kernel.orders.by_series import Choice, require_fails, require_holds
from symeht.papers.proof_kernel.orders.members import (
    BIG_O,
    BIG_OMEGA,
    SMALL_O,
    SMALL_OMEGA,
    THETA,
    orders_in,
    with_members,
)
from symeht.papers.proof_kernel.series.cases import Case
from symeht.papers.proof_kernel.series.eventually import Growth
from symeht.papers.proof_kernel.series.expansion import Expander
from symeht.papers.proof_kernel.series.scale import OpenSignError
from symeht.papers.proof_kernel.terms import StuckError
from symeht.papers.proof_search.asymptotics.expansions import written_monomial
from symeht.papers.proof_search.neatening import neat

_MAX_LEFT_CHOICES = 27


class Failure(NamedTuple):
    members: list[tuple[Expr, Expr]]  # each order term on the left, with the member for which the claim fails
    true_order: str  # may be empty


def choices(claim: Expr) -> Iterator[Choice]:
    orders = orders_in(claim.args[1])
    for place in (*range(len(orders)), None):
        others = len(orders) - (place is not None)
        yield from (Choice(place, drops) for drops in ((True, False) if others else (True,)))


def obstacles_by_case(growth: Growth, claim: Expr, depth: int) -> list[Case[str]]:
    """The obstacle is empty in each case in which the claim holds."""
    return growth.by_cases(partial(_obstacle, claim, depth))


def _obstacle(claim: Expr, depth: int, growth: Growth) -> str:
    errors: list[StuckError] = []
    for choice in choices(claim):
        try:
            require_holds(growth.expander(depth), claim, choice)
            return ""
        except StuckError as error:
            errors.append(error)
    for open_sign in (each for each in errors if isinstance(each, OpenSignError)):
        raise open_sign
    return str(errors[0])


def failure_of(growth: Growth, claim: Expr, depth: int) -> Failure | None:
    """Of a claim in the variable alone."""
    on_right = orders_in(claim.args[1])
    for left, members in _left_sides(claim.args[0], growth.variable):
        for place in (*range(len(on_right)), None):
            with suppress(StuckError):
                expander = growth.expander(depth)
                value = require_fails(expander, claim.with_args([left, claim.args[1]]), place)
                subject = _subject(claim.args[1], None if place is None else on_right[place])
                return Failure(members, _true_order(expander, subject, value, growth.variable))
    return None


def _left_sides(written: Expr, variable: Expr) -> Iterator[tuple[Expr, list[tuple[Expr, Expr]]]]:
    orders = orders_in(written)
    for factors in islice(product(*(_factors(order.head, variable) for order in orders)), _MAX_LEFT_CHOICES):
        places, members = count(), list[tuple[Expr, Expr]]()
        yield with_members(written, partial(_member, factors, places, members)), members


def _member(factors: tuple[Expr, ...], places: Iterator[int], members: list[tuple[Expr, Expr]], order: Expr) -> Expr:
    members.append((order, node(MUL, factors[next(places)], order.args[0])))
    return members[-1][1]


def _factors(head: Head, variable: Expr) -> list[Expr]:
    """Some by which the argument of an order term can be multiplied to give a member."""
    slow, fast = LN(LN(LN(LN(variable)))), EXP(EXP(variable))
    return {
        BIG_O: [ONE, MINUS_ONE, ZERO, number(100)],
        THETA: [ONE, number(100), ONE / 100],
        SMALL_O: [1 / slow, -1 / slow, ZERO],
        BIG_OMEGA: [ONE, variable**10, ONE / 100, fast],
        SMALL_OMEGA: [slow, variable**10, fast],
    }[head]


def _subject(right: Expr, solved: Expr | None) -> str:
    if solved is None:
        return "the left side minus the right is"
    return "the left side is" if solved is right else f"{to_text(solved)} would have to be"


def _true_order(expander: Expander, subject: str, value: Expr, variable: Expr) -> str:
    with suppress(StuckError):
        series = expander.trimmed(expander.series(value))
        if not series.terms:
            return f"{subject} 0"
        monomial, coefficient = series.terms[0]
        size, sign = written_monomial(monomial, variable), "-" * (expander.scale.sign(coefficient) < 0)
        if size.symbols <= {variable}:
            leader = to_text(neat(coefficient * simplified(size), [variable]))
            exactly = "" if coefficient.symbols or coefficient is ONE else f", with the leading term {leader}"
            return f"{subject} {sign}Theta({to_text(size)}){exactly}"
    return ""
