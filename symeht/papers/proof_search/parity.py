"""Closed forms of sums over the even or the odd places of another sum, and of alternating series."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from symeht.expressions.arithmetic import base_and_exponent, factors_of
from symeht.expressions.functions import BINOMIAL, FACTORIAL, INFINITY
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import MINUS_ONE, ONE, TWO, ZERO, Expr
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import is_zero, settled
from symeht.papers.proof_kernel.range_rules import Summand, Termwise
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.series_rules import EvenAndOdd
from symeht.papers.proof_kernel.terms import StuckError, ranged, term_at
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.equations import Equation, Step, by_combination, term_by_term
from symeht.papers.proof_search.known_sums import known_sum
from symeht.papers.proof_search.shapes import is_sign, linear_in
from symeht.papers.proof_search.trees import by

_PARITY = "separating even and odd terms"


def every_other_term(domain: Domain, total: Expr) -> Equation | None:
    """For a sum of f(2·k + c), from closed forms for f(j) and (−1)^j·f(j)."""
    index = domain.fresh_index()
    for offset in _offsets(term_at(total, index), index):
        term = term_at(total, (index - offset) / 2)
        for lower, upper in _wider_limits(domain, total, offset):
            with suppress(StuckError):
                plain = ranged(SUM, term, index, lower, upper)
                if is_defined(domain.over(index, lower, upper), term):
                    remainder = int(offset.value.p) % 2
                    found = _by_the_other_half(domain, total, plain, remainder) if upper is INFINITY else None
                    return found or _by_signs(domain, total, plain, remainder)
    return None


def _offsets(term: Expr, index: Expr) -> list[Expr]:
    """Each number c for which 2·index + c is the lower entry of a binomial, a factorial's, or the base of a power."""
    bases = [base_and_exponent(factor)[0] for factor in factors_of(term)]
    entries = [base.args[-1] if base.head in (BINOMIAL, FACTORIAL) else base for base in bases]
    pairs = [pair for entry in entries if (pair := linear_in(entry, index))]
    return list(dict.fromkeys(offset for slope, offset in pairs if slope is TWO and offset.is_integer))


def _wider_limits(domain: Domain, total: Expr, offset: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Between which the places 2·k + offset are every other one. A binomial's upper entry makes the best end."""
    _, _, first, last = range_of(total)
    lower = ZERO if 2 * first + offset is ONE and last is not INFINITY else 2 * first + offset
    if last is INFINITY:
        yield lower, last
        return
    tops = [factor.args[0] for factor in factors_of(total.args[0]) if factor.head is BINOMIAL]
    for top in tops:
        if total.args[1] not in top.symbols and domain.is_integer(top):
            half = EvenAndOdd(ranged(SUM, ONE, domain.fresh_index(), lower, top), domain.fresh_index())
            if is_zero(domain, range_of(half.half(int(offset.value.p) % 2)).length - range_of(total).length):
                yield lower, top
    yield lower, 2 * last + offset + 1


def _separating(rule: EvenAndOdd) -> Callable[[Domain], ProofTree]:
    return lambda context: by(context, rule.gap, "=", rule)


def _same_terms(index: Expr, first: Expr, second: Expr) -> Callable[[Domain], ProofTree]:
    """That first − second is 0. Of two series, it is the second that has to be known to converge."""
    return term_by_term(Termwise(index, (Summand(ONE, first), Summand(MINUS_ONE, second))))


def _by_signs(domain: Domain, total: Expr, plain: Expr, remainder: int) -> Equation | None:
    """The mean of f(j) and ±(−1)^j·f(j) is f(j) at the places that count, and 0 at the others."""
    index = domain.fresh_index()
    term = term_at(plain, index)
    signed = ranged(SUM, MINUS_ONE**index * term, index, *plain.args[2:])
    first = known_sum(domain, plain)
    second = known_sum(domain, signed) if first else None
    if first is None or second is None:
        return None
    sign = MINUS_ONE**remainder
    mean = ranged(SUM, term * (1 + sign * MINUS_ONE**index) / 2, index, *plain.args[2:])
    rule = EvenAndOdd(mean, index)
    zeros = Termwise(index, (Summand(ONE, rule.half(1 - remainder)),))
    halves = Termwise(index, (Summand(ONE, mean), Summand(-ONE / 2, plain), Summand(-sign / 2, signed)))
    value = (first.value + sign * second.value) / 2
    steps: list[Step] = [
        (ONE / 2, first.prove),
        (sign / 2, second.prove),
        (ONE, term_by_term(halves)),
        (MINUS_ONE, term_by_term(zeros)),
        (MINUS_ONE, _separating(rule)),
        (ONE, _same_terms(index, total, rule.half(remainder))),
    ]
    rules = (_PARITY, *first.rules, *second.rules)
    return Equation(total, value, rules, lambda within: by_combination(within, total - value, steps))


def _by_the_other_half(domain: Domain, total: Expr, plain: Expr, remainder: int) -> Equation | None:
    """For 1/(2·k + 1)^s, since 1/(2·k)^s is a multiple of 1/k^s."""
    index = domain.fresh_index()
    rule = EvenAndOdd(plain, index)
    whole, other = known_sum(domain, plain), known_sum(domain, rule.half(1 - remainder))
    if whole is None or other is None:
        return None
    value = whole.value - other.value
    steps: list[Step] = [
        (ONE, whole.prove),
        (MINUS_ONE, other.prove),
        (MINUS_ONE, _separating(rule)),
        (ONE, _same_terms(index, total, rule.half(remainder))),
    ]
    return Equation(total, value, (_PARITY, *whole.rules), lambda within: by_combination(within, total - value, steps))


def alternating_series(domain: Domain, series: Expr) -> Equation | None:
    """If the series without the signs is known, and so is its half at the even places."""
    index = domain.fresh_index()
    term = term_at(series, index)
    signs = [factor for factor in factors_of(term) if is_sign(factor)]
    if len(signs) != 1 or not (shift := signs[0].args[1] - index).is_integer:
        return None
    plain = ranged(SUM, term / signs[0], index, *series.args[2:])
    signed, unsigned = EvenAndOdd(series, index), EvenAndOdd(plain, index)
    whole, evens = known_sum(domain, plain), known_sum(domain, unsigned.half(0))
    if whole is None or evens is None:
        return None
    sign = MINUS_ONE**shift
    value = settled(domain, sign * (2 * evens.value - whole.value))
    steps: list[Step] = [(-sign, whole.prove), (2 * sign, evens.prove), (sign, _separating(unsigned))]
    for remainder, weight in enumerate((-sign, sign)):
        same = Termwise(index, (Summand(ONE, signed.half(remainder)), Summand(weight, unsigned.half(remainder))))
        steps.append((ONE, term_by_term(same)))
    steps.append((ONE, _separating(signed)))
    rules = (_PARITY, *whole.rules)
    return Equation(series, value, rules, lambda within: by_combination(within, series - value, steps))
