"""Claims that come up while another is being decided. They run in its process, with a share of its time."""

from collections.abc import Sequence
from contextlib import suppress

from symeht.deadline import at_most
from symeht.expressions.conditions import IN_INTEGERS
from symeht.expressions.tree import Expr
from symeht.papers.proof_kernel.terms import StuckError, fact_of
from symeht.papers.proof_search.decision import related
from symeht.papers.proof_search.domain import domain_for
from symeht.papers.proof_search.proving import prove
from symeht.papers.proof_search.search import Search


def is_proved(claim: Expr, conditions: Sequence[Expr], seconds: float) -> bool:
    conditions = related(claim.symbols, conditions)
    domain = domain_for(claim.symbols, conditions)
    if claim.head is IN_INTEGERS:
        return domain.holds(*fact_of(claim))
    for estimates_only in (False, True):
        with at_most(seconds / 2), suppress(StuckError, RecursionError):
            if not domain.may_hold(*fact_of(claim)):
                return False
            prove(claim, conditions, Search(estimates_only))
            return True
    return False
