"""How fast a function grows that is given by a recurrence such as T(n) = 2 T(n/2) + O(n) or T(n) = T(n − 1) + n."""

from collections.abc import Iterator
from contextlib import suppress
from math import log

from flint import arb, fmpq

from symeht.expressions.arithmetic import EXP, LN, POW, E, coefficient_and_rest, terms_of
from symeht.expressions.evaluation import evaluate
from symeht.expressions.functions import CEIL, FLOOR
from symeht.expressions.tree import CALL, MINUS_ONE, ONE, ZERO, Expr, number, rewritten, simplified, subtrees
from symeht.expressions.uninterpreted import ORDERS, has_opaque, with_log_base
from symeht.papers.proof_search.shapes import linear_in
from symeht.papers.steps.claim import Claim, Relation
from symeht.papers.steps.testing.growth import with_ordinary_orders
from symeht.papers.steps.testing.lemmas import Rule
from symeht.papers.steps.testing.solutions import relations_before

_HUGE = 10**300  # so that a logarithm hardly changes the degree
_TOLERANCE = 0.02


def by_the_master_theorem(claim: Claim) -> Iterator[tuple[Expr, Rule]]:
    """For the latest recurrence of a side of a step with order terms. It gives that up to a constant factor."""
    value = claim.relation.lhs
    if value.head is not CALL or len(value.args) != 1 or claim.relation.rhs.head not in ORDERS.values():
        return
    about_it = [each for each in relations_before(claim) if each.relation.lhs is value]
    recurrences = [each for each in about_it if _uses_in(each.relation.rhs, value) and each.relation.sign[0] in "<=>"]
    for known in sorted(recurrences, key=lambda each: each.place.line)[-1:]:
        with suppress(ArithmeticError, TypeError):
            if (growth := _growth_of(value, known.relation.rhs)) is not None:
                yield value, Rule(_sign_of(known.relation), growth, "by its recurrence", known.place)


def _sign_of(recurrence: Relation) -> str:
    if recurrence.sign != "=" or not recurrence.rhs.has(ORDERS["O"], ORDERS["Omega"]):
        return recurrence.sign
    return "<=" if recurrence.rhs.has(ORDERS["O"]) else ">="


def _uses_in(formula: Expr, value: Expr) -> list[Expr]:
    return [part for part in subtrees(formula) if part.head is CALL and part.name == value.name]


def _growth_of(value: Expr, formula: Expr) -> Expr | None:
    """None unless the formula is a toll plus multiples of the value at n − 1, or of those at fixed shares of n."""
    [size] = value.args
    unrounded = rewritten(formula, lambda part: part.args[0] if part.head in (FLOOR, CEIL) else part)
    terms = terms_of(simplified(with_log_base(with_ordinary_orders(unrounded), E)))
    calls = [coefficient_and_rest(term) for term in terms if _uses_in(term, value)]
    toll = sum((term for term in terms if not _uses_in(term, value)), ZERO)
    if (degree := _degree_of(toll, size)) is None or any(count < 1 or each.head is not CALL for count, each in calls):
        return None
    lines = [(count, linear_in(each.args[0], size)) for count, each in calls]
    if [line for _, line in lines] == [(ONE, MINUS_ONE)]:
        return size * toll if calls[0][0] == 1 else number(calls[0][0]) ** size
    shares = [(count, line[0].value) for count, line in lines if line and line[0].is_rational and 0 < line[0].value < 1]
    if len(shares) != len(calls):
        return None
    ratio = sum(float(count) * float(share) ** degree for count, share in shares)  # of a level's cost to that above it
    if ratio < 1 + _TOLERANCE:
        return toll if ratio < 1 - _TOLERANCE else toll * LN(size)
    return None if shares[1:] else size ** (LN(number(shares[0][0])) / LN(number(1 / shares[0][1])))


def _degree_of(toll: Expr, size: Expr) -> float | None:
    """None unless it is positive, and grows like a power of n or not at all. Its other letters are constants."""
    exponents = (part.args[-1] for part in subtrees(toll) if part.head in (POW, EXP))
    if has_opaque(toll) or any(exponent.symbols for exponent in exponents):
        return None
    value = arb(evaluate(toll, dict.fromkeys(toll.symbols, fmpq(1)) | {size: fmpq(_HUGE)}))
    return float(value.log()) / log(_HUGE) if value > 1 / log(_HUGE) else None
