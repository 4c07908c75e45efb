"""Binomial identities. Each is given a sum and what is known outside it, and returns an equal term or None."""

from itertools import permutations

from symeht.expressions.arithmetic import ADD, MUL, base_and_exponent, factors_of
from symeht.expressions.conditions import operands
from symeht.expressions.functions import BINOMIAL, HARMONIC, MAX, MIN
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr
from symeht.runtimes.lemmas.definitions import put_in
from symeht.runtimes.lemmas.simplifying.knowledge import Knowledge


def with_powers_joined(product: Expr) -> Expr:
    """x^a·x^b = x^(a + b), wherever the left side has a value."""
    exponents: dict[Expr, list[Expr]] = {}
    for base, exponent in (base_and_exponent(factor) for factor in factors_of(product) if not factor.is_rational):
        if base.is_rational and base is not ZERO and 1 / base in exponents:
            base, exponent = 1 / base, -exponent
        exponents.setdefault(base, []).append(exponent)
    numbers = [factor for factor in factors_of(product) if factor.is_rational]
    return MUL(1, *numbers, *(base ** ADD(*own) for base, own in exponents.items()))


def _choosing(term: Expr, index: Expr, known: Knowledge) -> Expr | None:
    """A factor binomial(m, index), with a natural m that does not depend on the index."""
    for factor in factors_of(term):
        is_choice = factor.head is BINOMIAL and factor.args[1] is index
        if is_choice and index not in factor.args[0].symbols and known.is_natural(factor.args[0]):
            return factor
    return None


def vandermonde(total: Expr, known: Knowledge) -> Expr | None:
    """Σ_j C(A, j)·C(B, t − j) = C(A + B, t), for j from 0 to A."""
    term, index, lower, upper = range_of(total)
    factors = factors_of(term)
    if lower is not ZERO or len(factors) != 2 or any(factor.head is not BINOMIAL for factor in factors):
        return None
    for (size, bottom), (other, rest) in permutations(factor.args for factor in factors):
        chosen = rest + index
        is_convolution = bottom is index and size is upper and index not in other.symbols | chosen.symbols
        if is_convolution and known.is_natural(size) and known.is_natural(other) and known.is_whole(chosen):
            return BINOMIAL(size + other, chosen)
    return None


def double_vandermonde(total: Expr, known: Knowledge) -> Expr | None:
    """Σ_a Σ_r C(A, a)·C(B, r)·f(a + r) = Σ_a C(A + B, a)·f(a), where other limits on r are limits on a + r."""
    outer_term, outer, lower, size = range_of(total)
    sums = [factor for factor in factors_of(outer_term) if factor.head is SUM]
    if lower is not ZERO or len(sums) != 1:
        return None
    inner_term, inner, inner_lower, inner_upper = range_of(sums[0])
    if inner in outer_term.symbols | total.symbols | {outer} or outer in size.symbols:
        return None
    term = with_powers_joined(outer_term / sums[0] * inner_term)
    first, second = _choosing(term, outer, known), _choosing(term, inner, known)
    if first is None or second is None or first.args[0] is not size or outer in second.symbols:
        return None
    weight = put_in(term / first / second, {outer: outer - inner})
    least = [limit + outer for limit in operands(MAX, inner_lower) if limit is not ZERO]
    most = [limit + outer for limit in operands(MIN, inner_upper) if limit is not second.args[0]]
    if inner in weight.symbols or any(outer in limit.symbols for limit in (*least, *most)):
        return None
    both = size + second.args[0]
    return SUM(BINOMIAL(both, outer) * weight, outer, MAX(0, *least), MIN(both, *most))


def alternating_harmonic(total: Expr, known: Knowledge) -> Expr | None:
    """Σ_a C(m, a)·(−1)^(a+1)·x^a/a = H(m) − Σ_a (1 − x)^a/a, for a from 1 to m."""
    term, index, lower, size = range_of(total)
    choice = _choosing(term, index, known)
    if lower is not ONE or choice is None or choice.args[0] is not size:
        return None
    scale, ratio = ONE, MINUS_ONE
    for factor in factors_of(term * index / choice):
        base, exponent = base_and_exponent(factor)
        steady = put_in(exponent, {index: ZERO})
        rise = (exponent - steady) / index
        if index in base.symbols or not (rise.is_integer and steady.is_integer):
            return None
        scale, ratio = scale * base**steady, ratio * base**rise
    if not (known.has_value(scale) and known.has_value(ratio)):
        return None
    rest = ZERO if ratio is ONE else SUM((1 - ratio) ** index / index, index, 1, size)
    return -scale * (HARMONIC(size) - rest)
