"""What the series need to know of a sum: its closed form, or two terms between which it lies."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symeht.deadline import at_most
from symeht.expressions.arithmetic import MUL, base_and_exponent, factors_of
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import SUM, is_range, range_of
from symeht.expressions.tree import ONE, Expr, subtrees
from symeht.papers.proof_kernel.series.eventually import Growth
from symeht.papers.proof_kernel.series.integrals import MonotoneSum
from symeht.papers.proof_kernel.terms import StuckError, canonical, parts, require, term_at, with_limits
from symeht.papers.proof_search.closed_forms import closed_form
from symeht.papers.proof_search.domain import Domain, domain_of
from symeht.papers.proof_search.goals import Goal
from symeht.papers.proof_search.search import Search
from symeht.papers.proof_search.time_limit import result_in_time

_SECONDS = 3.0  # for a primitive, and for the proof that a term is monotone


def growths(growth: Growth, *written: Expr) -> Iterator[Growth]:
    """The growth itself; then with the closed forms of the sums in these terms; then with bounds on the other sums."""
    yield growth
    totals, left_open, closed = list(dict.fromkeys(_sums_in(written))), [], growth
    for total in totals:
        # The limit of a convergent sum is the constant of its series.
        series = with_limits(total, total.args[2], INFINITY)
        if (better := _with_closed_form(closed, total)) is None:
            left_open.append(total)
            better = _with_closed_form(closed, series) if growth.variable not in series.symbols else None
        closed = better or closed
    if closed is not growth:
        yield closed
    for is_weighted in (True, False):
        bounded = closed
        for total in (each for each in left_open if growth.variable in each.args[0].symbols):
            bounded = _with_monotone_term(bounded, total, is_weighted) or bounded
        if bounded is not closed:
            yield bounded


def _sums_in(written: Sequence[Expr]) -> Iterator[Expr]:
    for part in (part for each in written for part in subtrees(each, is_leaf=is_range) if is_range(part)):
        with suppress(StuckError):
            yield from filter(is_range, parts(canonical(part)))


def _domain(growth: Growth, total: Expr) -> Domain:
    return domain_of(growth.context.symbols | total.symbols, ()).given(*growth.context.facts)


def _with_closed_form(growth: Growth, total: Expr) -> Growth | None:
    domain = _domain(growth, total)
    with suppress(StuckError):
        if found := closed_form(domain, total):
            return growth.with_closed_form(total, found.value, found.prove(domain))
    return None


def _with_monotone_term(growth: Growth, total: Expr, is_weighted: bool) -> Growth | None:
    """If it is weighted, only powers such as (1 − 1/n)^k have to be monotone."""
    if total.head is not SUM or range_of(total).upper is INFINITY:
        return None
    domain = _domain(growth, total)
    place = domain.fresh_index(total)
    factors = factors_of(term_at(total, place))
    powers = [x for x in factors if growth.variable in x.symbols and place in base_and_exponent(x)[1].symbols]
    weight = MUL(1, *(each for each in factors if each not in powers)) if is_weighted else ONE
    if is_weighted and (not powers or place not in weight.symbols):
        return None
    for direction in (1, -1):
        with at_most(_SECONDS), suppress(StuckError):
            monotone = MonotoneSum(total, place, direction, weight)
            inner = monotone.between_the_limits(domain)
            if (derivation := Search().derive(Goal(inner, monotone.slope, ">="))) is None:
                continue
            with suppress(StuckError):
                require(not is_weighted, "no primitive is used")
                primitive = result_in_time(_proposed_primitive, monotone.term, place, seconds=_SECONDS)
                return growth.with_monotone_sum(monotone, derivation.tree(), primitive)
            return growth.with_monotone_sum(monotone, derivation.tree(), None)
    return None


def _proposed_primitive(term: Expr, place: Expr) -> Expr | None:
    import sympy  # it is slow to load

    from symeht.expressions.sympy_edge import from_sympy, to_sympy

    proxies = {to_sympy(each): sympy.Dummy(positive=True) for each in term.symbols}
    with suppress(ArithmeticError, ValueError, TypeError, LookupError, NotImplementedError, StuckError):
        primitive = sympy.integrate(to_sympy(term).xreplace(proxies), proxies[to_sympy(place)], conds="none")
        return canonical(from_sympy(primitive.xreplace({proxy: name for name, proxy in proxies.items()})))
    return None
