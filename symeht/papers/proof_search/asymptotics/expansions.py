"""The leading terms of a formula, and series in the words of the claim syntax."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, EXP, LN, MUL, coefficient_and_rest, terms_of
from symeht.expressions.conditions import AND, OR, relation
from symeht.expressions.tree import ONE, Expr, node, symbols_in
from symeht.papers.proof_kernel.orders.members import AllMembers, with_orders_outside_sums
from symeht.papers.proof_kernel.series.eventually import Growth
from symeht.papers.proof_kernel.series.expansion import Expander
from symeht.papers.proof_kernel.series.scale import Monomial, OpenSignError
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, require
from symeht.papers.proof_search.asymptotics.sum_forms import growths
from symeht.papers.proof_search.neatening import neat

DEPTHS = (2, 4, 8)
_SPARE_TERMS = (1, 3, 7)


class Leading(NamedTuple):
    """The sum of coefficient·monomial, plus O(remainder)."""

    terms: list[tuple[Expr, Expr]]
    remainder: Expr | None


def written_monomial(monomial: Monomial, variable: Expr) -> Expr:
    """With 4^n and n^n, rather than exponentials of logarithms."""
    factors = [Monomial(monomial.powers).at(variable)]
    for size, weight in monomial.exponent:
        rate, base = size.at(variable), EXP(weight)
        if base.is_rational:
            factors.append(base**rate)
        else:
            factors.append(
                variable ** (weight * rate / LN(variable))
                if LN(variable) in rate.args and rate.head is MUL
                else EXP(weight * rate)
            )
    return neat(MUL(*factors), symbols_in(*factors))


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
