"""Bounds on a sum by an integral. Each term is compared with a rise of the antiderivative, which needs no trust."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from symeht.expressions.arithmetic import ADD, LN, terms_of
from symeht.expressions.ranges import range_of
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.derivatives import derivative, is_continuous, is_differentiable
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.path_rules import Monotone
from symeht.papers.proof_kernel.range_rules import Summand, Termwise
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.rules import Cases
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, put, require, term_at, with_limits
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.goals import Goal
from symeht.papers.proof_search.range_bounds import RangeBound
from symeht.papers.proof_search.shapes import expanded, factorised, linear_in, powers_in, steady_and_varying
from symeht.papers.proof_search.trees import by

INTEGRAL = "comparing a sum with its integral"
# The term at k is compared with the integral from k + shift on; so many terms at each end are kept as they are.
_PLACINGS = ((-1, 0, 0), (0, 0, 0), (-1, 1, 0), (0, 1, 0), (0, 0, 1))
_MAX_PARTS = 4  # integrations by parts


def antiderivative_of(domain: Domain, term: Expr, index: Expr) -> Expr | None:
    """For sums of c·L^a·ln(M)^b, where L is linear in the index and M is a multiple of a power of L."""
    with suppress(StuckError):
        return ADD(*(_of_product(domain, piece, index) for piece in terms_of(expanded(term))))
    return None


def _of_product(domain: Domain, product: Expr, index: Expr) -> Expr:
    scale, varying = steady_and_varying(product, index)
    powers = {}
    for base, exponent in powers_in(varying).items():
        require(index not in exponent.symbols, "no antiderivative is known")
        if index in base.symbols:
            powers[base] = exponent
        else:
            scale *= base**exponent
    logarithm = next((base for base in powers if base.head is LN), ONE)
    count = powers.pop(logarithm, ZERO)
    inside = [base for base in powers_in(logarithm.args[0]) if index in base.symbols] if count is not ZERO else []
    linear = [*powers, *inside, index][0]
    pair = linear_in(linear, index)
    if pair is None or len(powers) > 1:
        raise StuckError("no antiderivative is known")
    rate = factorised(domain, derivative(logarithm, index) * linear / pair[0])
    require(index not in rate.symbols, "no antiderivative is known")
    return scale * _by_linear(domain, linear, powers.get(linear, ZERO), logarithm, count, rate) / pair[0]


def _by_linear(domain: Domain, linear: Expr, exponent: Expr, logarithm: Expr, count: Expr, rate: Expr) -> Expr:
    """∫ L^exponent·logarithm^count dL, where the logarithm's derivative is rate/L."""
    if exponent is MINUS_ONE:
        if count is ZERO:
            return LN(linear)
        return (LN(logarithm) if count is MINUS_ONE else logarithm ** (count + 1) / (count + 1)) / rate
    require(count.is_integer and 0 <= count.value <= _MAX_PARTS and domain.holds(exponent + 1, "!="), "too involved")
    rest = ZERO if count is ZERO else count * rate * _by_linear(domain, linear, exponent, logarithm, count - 1, rate)
    return (linear ** (exponent + 1) * logarithm**count - rest) / (exponent + 1)


def integral_bounds(domain: Domain, total: Expr, direction: int) -> Iterator[RangeBound]:
    """Upper bounds if the direction is 1, and lower bounds if it is −1."""
    index, inner = domain.running(*total.args[2:])
    antiderivative = antiderivative_of(inner, term_at(total, index), index)
    if antiderivative is not None:
        for shift, first, last in _PLACINGS:
            yield _bound(domain, total, direction, canonical(antiderivative), shift, (first, last))


def _bound(
    domain: Domain, total: Expr, direction: int, antiderivative: Expr, shift: int, kept: tuple[int, int]
) -> RangeBound:
    _, _, lower, upper = range_of(total)
    rest = with_limits(total, lower + kept[0], upper - kept[1])
    length, (index, inner) = range_of(rest).length, domain.running(*rest.args[2:])
    rule = Termwise(index, (Summand(-ONE * direction, rest),), put(antiderivative, {index: index + shift}) * direction)
    integral = (rule.gap + rest * direction) * direction
    try:
        need, compare = _by_monotonicity(inner, index, term_at(total, index), antiderivative, shift, direction)
    except StuckError:
        need, compare = Goal(inner, rule.term), _as_it_is

    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        compared = by(domain.given(Fact(length, ">")), rule.gap, ">=", rule, None, compare(proofs[1]))
        return by(domain, rule.gap, ">=", Cases(Fact(length, ">")), compared, proofs[2])

    # Where no term is compared, the antiderivative may be undefined, and its pole may have cancelled.
    none_compared = Goal(domain.given(Fact(length, "=")), integral * direction)
    ends = [lower] * kept[0] + [upper] * kept[1]
    value = ADD(integral, *(term_at(total, place) for place in ends))
    return RangeBound(value, (Goal(domain, length), need, none_compared), INTEGRAL, justify)


def _as_it_is(proof: ProofTree) -> ProofTree:
    return proof


def _by_monotonicity(
    inner: Domain, index: Expr, term: Expr, antiderivative: Expr, shift: int, direction: int
) -> tuple[Goal, Callable[[ProofTree], ProofTree]]:
    """The goal that the integrand stays on one side of the term, and how the comparison follows from that."""
    moving, start = inner.fresh_index(), index + shift
    closed, inside = (inner.given(Fact(moving - start, sign), Fact(start + 1 - moving, sign)) for sign in (">=", ">"))
    excess = (put(term, {index: moving}) - term) * direction
    require(inside.may_hold(excess, ">=") and is_defined(inside, excess), "the term is not monotone")
    rise = put(antiderivative, {index: moving}) - put(antiderivative, {index: start})
    rule = Monotone(moving, (rise - term * (moving - start)) * direction, start + 1, start, 1, False)
    is_smooth = is_continuous(closed, rule.curve, moving) and is_differentiable(inside, rule.curve, moving)
    require(is_smooth and is_zero(inside, derivative(rule.curve, moving) - excess), "the guess is wrong")
    return Goal(inside, excess), lambda proof: by(inner, rule.at(rule.end), ">=", rule, None, proof)
