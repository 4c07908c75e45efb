"""The leading terms of a formula, and series in the words of the claim syntax."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, coefficient_and_rest, terms_of
from symeht.expressions.conditions import AND, OR, relation
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import SUM, is_range
from symeht.expressions.tree import ONE, Expr, node, subtrees
from symeht.papers.proof_kernel.orders.members import AllMembers, with_orders_outside_sums
from symeht.papers.proof_kernel.series.eventually import Growth
from symeht.papers.proof_kernel.series.expansion import Expander
from symeht.papers.proof_kernel.series.scale import Monomial, OpenSignError
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, parts, require, with_limits
from symeht.papers.proof_search.closed_forms import closed_form
from symeht.papers.proof_search.domain import domain_of
from symeht.papers.proof_search.neatening import neat

DEPTHS = (2, 4, 8)
_SPARE_TERMS = (1, 3, 7)


class Leading(NamedTuple):
    """The sum of coefficient·monomial, plus O(remainder)."""

    terms: list[tuple[Expr, Expr]]
    remainder: Expr | None


def growths(growth: Growth, *written: Expr) -> Iterator[Growth]:
    """The growth itself, and then with the closed forms of the sums in these terms, if they have any."""
    yield growth
    closed = growth
    for total in dict.fromkeys(_sums_in(written, growth.variable)):
        domain = domain_of(growth.context.symbols | total.symbols, ()).given(*growth.context.facts)
        with suppress(StuckError):
            if found := closed_form(domain, total):
                closed = closed.with_closed_form(total, found.value, found.prove(domain))
    if closed is not growth:
        yield closed


def _sums_in(written: Sequence[Expr], variable: Expr) -> Iterator[Expr]:
    """And the series of which they are partial sums."""
    for part in (part for each in written for part in subtrees(each, is_leaf=is_range) if is_range(part)):
        with suppress(StuckError):
            for total in filter(is_range, parts(canonical(part))):
                yield total
                if (
                    total.head is SUM
                    and variable not in (series := with_limits(total, total.args[2], INFINITY)).symbols
                ):
                    yield series


def written_monomial(monomial: Monomial, variable: Expr) -> Expr:
    term = monomial.at(variable)
    return neat(term, term.symbols)


def leading_terms(growth: Growth, written: Expr, count: int) -> Leading:
    """Up to so many. There are fewer if the formula has no more, or if the next coefficient is not constant."""
    best, obstacle = None, StuckError("no series was found")
    for each in growths(growth, written):
        for spare in _SPARE_TERMS:
            try:
                found = _leading(each.expander(count + spare), written, each.variable, count)
            except OpenSignError:
                raise
            except StuckError as error:
                obstacle = error
                continue
            if len(found.terms) == count or found.remainder is None:
                return found
            best = found if best is None or len(found.terms) > len(best.terms) else best
    if best is None:
        raise obstacle
    return best


def _leading(expander: Expander, written: Expr, variable: Expr, count: int) -> Leading:
    members = AllMembers(expander)
    term = members.of(with_orders_outside_sums(expander.context, written))
    require(members.has_series(term), "an Ω or ω has no series")
    series, scale = expander.series(term), expander.scale
    terms, rest = list[tuple[Expr, Expr]](), series.remainder
    for monomial, coefficient in series.terms:
        if _is_zero(expander, coefficient):
            continue
        if len(terms) == count or not scale.is_fixed(coefficient):
            rest = monomial
            break
        terms.append((neat(coefficient, coefficient.symbols), written_monomial(monomial, variable)))
    found = Leading(terms, None if rest is None else written_monomial(rest, variable))
    shown = [*(monomial for _, monomial in terms), found.remainder or ONE]
    require(all(map(scale.is_fixed, shown)), "the order itself oscillates")
    return found


def _is_zero(expander: Expander, coefficient: Expr) -> bool:
    with suppress(StuckError):
        return expander.scale.sign(coefficient) == 0
    return False


def condition_of(fact: Fact) -> Expr:
    """With the terms on the sides where they are positive, and a lone number on the right."""
    terms = terms_of(neat(fact.gap, fact.gap.symbols))
    above = ADD(0, *(term for term in terms if coefficient_and_rest(canonical(term))[0] > 0))
    below = ADD(0, *(-canonical(term) for term in terms if coefficient_and_rest(canonical(term))[0] < 0))
    if above.symbols:
        return relation(above, fact.sign, below)
    return relation(below, fact.sign.replace(">", "<"), above)


def condition_for(cases: Sequence[tuple[Fact, ...]]) -> Expr:
    """That one of the cases applies. Two that differ in a last > and = are joined."""
    joined = list(cases)
    for case in cases:
        *same, (gap, sign) = case
        ties = [(*same, Fact(side, "=")) for side in (gap, -gap)]
        if sign == ">" and (tie := next((each for each in ties if each in joined), None)):
            joined[joined.index(case)] = (*same, Fact(gap))
            joined.remove(tie)
    return node(OR, *(node(AND, *map(condition_of, case)) for case in joined))
