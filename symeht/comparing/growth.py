"""The limit of a ratio, and leading terms, from series with rigorous remainders."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symeht.comparing.result import Comparison
from symeht.expressions.arithmetic import quotient
from symeht.expressions.conditions import relation
from symeht.expressions.functions import INFINITY
from symeht.expressions.text import to_text
from symeht.expressions.tree import ZERO, Expr, node, simplified
from symeht.expressions.uninterpreted import LIMIT
from symeht.papers.proof_kernel.terms import StuckError, require
from symeht.papers.proof_search.asymptotics.expansions import condition_for, leading_terms
from symeht.papers.proof_search.asymptotics.limits import limit_by_case
from symeht.papers.proof_search.asymptotics.regimes import regime_of
from symeht.papers.proof_search.side_claims import is_proved
from symeht.papers.proof_search.time_limit import last_result


def with_growth(
    pair: Comparison, first: Expr, second: Expr, symbol: Expr, conditions: list[Expr], seconds: float
) -> Comparison:
    """Whatever is not proved in time is left out."""
    pair = replace(pair, limit_symbol=symbol.name)
    return last_result(partial(_findings, pair, (first, second), symbol, conditions, seconds), pair, 2 * seconds)


def _findings(
    pair: Comparison, sides: tuple[Expr, Expr], symbol: Expr, conditions: list[Expr], seconds: float
) -> Iterator[Comparison]:
    with suppress(StuckError, RecursionError):
        cases = limit_by_case(node(LIMIT, quotient(*sides), symbol, INFINITY), conditions)
        limits = list(dict.fromkeys(case.result for case in cases))
        if len(limits) > 1:
            wheres = [condition_for([case.facts for case in cases if case.result is limit]) for limit in limits]
            notes = [
                f"the ratio tends to {to_text(x)} if {to_text(where)}" for x, where in zip(limits, wheres, strict=True)
            ]
            yield replace(pair, notes=(*pair.notes, *notes))
            return
        limit = simplified(limits[0])
        pair = replace(pair, _ratio_limit=limit, asymptotic=_relation(limit, conditions, seconds))
        yield pair
        yield replace(pair, _leading=tuple(_leading_term(side, symbol, conditions) for side in sides))


def _relation(limit: Expr, conditions: list[Expr], seconds: float) -> str | None:
    if limit is ZERO:
        return "o"
    if limit in (INFINITY, -INFINITY):
        return "omega"
    return "Theta" if is_proved(relation(limit, "!=", 0), conditions, seconds / 5) else None


def _leading_term(side: Expr, symbol: Expr, conditions: list[Expr]) -> Expr | None:
    with suppress(StuckError):
        terms, _ = leading_terms(regime_of(relation(side, "=", 0), conditions, [symbol]).growth(), side, 1)
        require(bool(terms), "it has no leading term")
        return simplified(terms[0][0]) * simplified(terms[0][1])
    return None
