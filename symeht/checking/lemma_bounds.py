"""A lemma's own bounds, as the prover takes them."""

from collections.abc import Mapping

from symeht.expressions.arranging import arranged
from symeht.expressions.ranges import SUM
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, simplified, substituted
from symeht.papers.proof_search.given_bounds import GivenBound
from symeht.runtimes.lemmas.statement import Formula


def bounds_of(lemma: Formula, part: Expr, values: Mapping[Expr, Expr]) -> list[GivenBound]:
    """`part` is the lemma at these values. A lemma without a sum is left to the prover."""
    if not part.has(SUM):
        return []
    needs = tuple(substituted(condition, values) for condition in lemma._conditions)
    found = []
    for sign, general, reason in lemma._estimates:
        bound = arranged(simplified(substituted(general, values)))
        rule = (
            f"the lemma's bound {sign} {to_text(bound)} "
            f"(derived from the model and tested, not replayed by the kernel: {reason})"
        )
        found.append(GivenBound(part, sign, bound, needs, rule))
    return found
