"""A sum or product with a value that equals it, and rewriting by such equations."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from symeht.expressions.tree import Expr
from symeht.papers.proof_kernel.range_rules import Termwise
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.rules import Have, Rewrite
from symeht.papers.proof_kernel.terms import Fact, put
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.shapes import series_in
from symeht.papers.proof_search.trees import by, combined, restated

Step = tuple[Expr, Callable[[Domain], ProofTree]]  # a weight, and a way to prove that some gap is 0


class Equation(NamedTuple):
    """`prove` shows `old − value = 0`, in the domain where it was found or in a part of it."""

    old: Expr
    value: Expr
    rules: tuple[str, ...]
    prove: Callable[[Domain], ProofTree]


def term_by_term(rule: Termwise) -> Callable[[Domain], ProofTree]:
    """For sums whose terms evidently add up to 0."""
    return lambda domain: by(domain, rule.gap, "=", rule, None, None)


def by_combination(
    domain: Domain, gap: Expr, steps: Sequence[Step], shown: Sequence[tuple[Expr, ProofTree]] = ()
) -> ProofTree:
    """That the gap is 0, being the weighted sum of the steps' gaps. Each may use that earlier series converge."""
    if not steps:
        return restated(domain, gap, "=", combined(domain, shown))
    weight, prove = steps[0]
    proof = prove(domain)
    if not series_in(proof.goal.gap):
        return by_combination(domain, gap, steps[1:], [*shown, (weight, proof)])
    converging = Fact(proof.goal.gap, "defined")
    rest = by_combination(domain.given(converging), gap, steps[1:], [*shown, (weight, proof)])
    return by(domain, gap, "=", Have(converging), proof, rest)


def by_rewriting(
    domain: Domain, gap: Expr, sign: str, equations: Sequence[Equation], rest: ProofTree | None
) -> ProofTree:
    """`rest` proves the goal that is left when each equation has been used in turn."""
    if not equations:
        return restated(domain, gap, sign, rest)
    old, value, _, prove = equations[0]
    later = by_rewriting(domain, put(gap, {old: value}), sign, equations[1:], rest)
    return by(domain, gap, sign, Rewrite(old, value), prove(domain), later)
