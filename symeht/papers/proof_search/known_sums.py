"""The sums and series that the axioms give, with polynomial weights.

Most of those axioms have a factor binomial(k, j), and a polynomial is a linear combination of such factors.
"""

from contextlib import suppress

from symeht.expressions.arithmetic import ADD
from symeht.expressions.functions import INFINITY, MAX
from symeht.expressions.tree import ONE, ZERO, Expr
from symeht.papers.proof_kernel.axioms import axiom
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import settled
from symeht.papers.proof_kernel.range_rules import Summand, Termwise
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.terms import StuckError, put, term_at, with_limits
from symeht.papers.proof_search.antidifferences import differences_at_zero
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.equations import Equation, Step, by_combination, term_by_term
from symeht.papers.proof_search.shapes import factorised, quotient_of
from symeht.papers.proof_search.sum_patterns import Pattern, patterns
from symeht.papers.proof_search.trees import axiom_proof, instance

_MAX_WEIGHT = 5
_MAX_MISSING = 3


def known_sum(domain: Domain, total: Expr) -> Equation | None:
    """For a sum with whole limits, whose length is not negative."""
    for pattern in patterns(domain, total):
        with suppress(StuckError):
            if found := _by_pattern(domain, total, pattern):
                return found
    return None


def _by_pattern(domain: Domain, total: Expr, pattern: Pattern) -> Equation | None:
    lower, upper = pattern.counting.limits(total)
    full = _completed_range(domain, pattern, lower, upper)
    if full is None:
        return None
    index, inner = domain.running(lower, upper)
    term = pattern.counting.term(total, index)
    order = pattern.order
    kernel = term_at(pattern.sides(pattern.instantiated(domain, order, *full))[0], index)
    weights = _weights(inner, term, kernel, index)
    if not weights or (max(weights) > 0 and not (pattern.has_weights and order is ZERO)):
        return None
    uses = [(weight, pattern.instantiated(domain, order + more, *full)) for more, weight in weights.items()]
    sums, value = [Summand(ONE, total)], ZERO
    for weight, values in uses:
        whole, closed = pattern.sides(values)
        sums.append(Summand(-weight, with_limits(whole, lower, upper), pattern.counting.is_backwards))
        value += weight * (closed - ADD(0, *(term_at(whole, place) for place in _missing(full, lower, upper))))
    if not is_defined(domain, value):
        return None
    value = settled(domain, value)

    def use(weight: Expr, values: dict[Expr, Expr]) -> Step:
        return weight, lambda context: instance(context, axiom_proof(pattern.name), values)

    def prove(within: Domain) -> ProofTree:
        steps = [*(use(*each) for each in uses), (ONE, term_by_term(Termwise(index, tuple(sums))))]
        return by_combination(within, total - value, steps)

    return Equation(total, value, (pattern.title,), prove)


def _weights(inner: Domain, term: Expr, kernel: Expr, index: Expr) -> dict[int, Expr]:
    """The c, by j, with term = kernel·Σ c·binomial(index, j)."""
    if not is_defined(inner, kernel):
        return {}
    polynomial = quotient_of(inner, term, kernel)
    weights = differences_at_zero(polynomial, index)
    if len(weights) > _MAX_WEIGHT + 1 or not is_defined(inner, polynomial):
        return {}
    tidy = [(order, factorised(inner, weight)) for order, weight in enumerate(weights)]
    return {order: weight for order, weight in tidy if weight is not ZERO}


def _completed_range(domain: Domain, pattern: Pattern, lower: Expr, upper: Expr) -> tuple[Expr, Expr] | None:
    """Limits that the axiom allows, if they are at most a few terms further out."""
    if upper is INFINITY:
        values = pattern.instantiated(domain, ZERO, lower, upper)
        conditions = axiom(pattern.name).context.facts
        return (lower, upper) if all(domain.holds(put(gap, values), sign) for gap, sign in conditions) else None
    if not domain.holds(MAX(0, pattern.start) - lower):
        if not (lower.is_integer and lower.value <= _MAX_MISSING):
            return None
        lower = ZERO
    if domain.holds(upper + MAX(*(-end for end in pattern.ends))):
        return lower, upper
    return next(
        ((lower, end) for end in pattern.ends if (end - upper).is_integer and (end - upper).value <= _MAX_MISSING), None
    )


def _missing(full: tuple[Expr, Expr], lower: Expr, upper: Expr) -> list[Expr]:
    if upper is INFINITY:
        return []
    before, after = int((lower - full[0]).value.p), int((full[1] - upper).value.p)
    return [full[0] + place for place in range(before)] + [upper + 1 + place for place in range(after)]
