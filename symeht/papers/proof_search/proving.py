"""Proving a claim as it was written: find derivations, turn them into proof trees, and have the kernel replay those."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from symeht.expressions.tree import Expr, symbols_in
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.definedness import is_defined, requirements
from symeht.papers.proof_kernel.replay import ProofTree, alternatives, obligations, replay
from symeht.papers.proof_kernel.rules import Defined
from symeht.papers.proof_kernel.terms import StuckError, canonical, require
from symeht.papers.proof_search.domain import Domain, domain_of
from symeht.papers.proof_search.goals import Derivation, Goal
from symeht.papers.proof_search.search import Search
from symeht.papers.proof_search.series import convergence
from symeht.papers.proof_search.shapes import series_in
from symeht.papers.proof_search.trees import by, having

_DEFINEDNESS_DEPTHS = range(3)
DIVERGES = "could not show that each series converges; a side with one that diverges is undefined"
UNDEFINED = "could not show that both sides are defined everywhere"
NOT_FOUND = "no proof was found by normal forms, z3, the library, monotonicity or induction"


class Replayed(NamedTuple):
    """What the kernel accepted. There is a derivation for each way in which the assumptions can hold."""

    derivations: list[Derivation]
    trees: list[ProofTree | None]


def prove(claim: Expr, conditions: Sequence[Expr], search: Search) -> Replayed:
    """Raises `StuckError`, with a reason for the user, unless the kernel accepts a proof."""
    derivations: list[Derivation] = []
    trees: list[ProofTree | None] = []
    for facts in alternatives(conditions):
        domain = domain_of(symbols_in(claim, *conditions), ()).given(*facts)
        if domain.is_empty:
            trees += [None, None, None]
            continue
        trees += [_side_defined(domain, side, search) for side in claim.args]
        context, gap, sign = obligations(claim, domain)[-1]
        derivation = search.derive(Goal(cast(Domain, context), gap, sign))
        if derivation is None:
            raise StuckError(NOT_FOUND)
        derivations.append(derivation)
        trees.append(derivation.tree())
    try:
        replay(claim, conditions, trees)
    except StuckError as refusal:
        raise StuckError(f"the search found a proof, but the kernel did not accept it: {refusal}") from refusal
    return Replayed(derivations, trees)


def _side_defined(domain: Domain, side: Expr, search: Search) -> ProofTree | None:
    if is_defined(domain, side):
        return None
    proofs = []
    for series in series_in(side):
        found = convergence(domain, canonical(series)) if series.symbols <= domain.symbols else None
        if found is None:
            raise StuckError(DIVERGES)
        proofs.append(found)
    return having(domain, side, "defined", proofs, lambda context: _defined(context, side, search))


def _defined(context: Context, expr: Expr, search: Search) -> ProofTree | None:
    if is_defined(context, expr) or context.is_empty:
        return None
    proofs = []
    for inner, gap, sign in requirements(context, expr):
        if sign == "defined":
            proofs.append(_defined(inner, gap, search))
        elif inner.holds(gap, sign) or inner.is_empty:
            proofs.append(None)
        else:
            require(sign != "whole" and inner.may_hold(gap, sign), UNDEFINED)
            derivation = search.derive(Goal(cast(Domain, inner), gap, sign), _DEFINEDNESS_DEPTHS)
            if derivation is None:
                raise StuckError(UNDEFINED)
            proofs.append(derivation.tree())
    return by(context, expr, "defined", Defined(), *proofs)
