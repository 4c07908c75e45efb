"""Bounds on sums whose terms fall fast or alternate: by the library's lemmas, a geometric series or Leibniz's rule."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symeht.expressions.arithmetic import ADD, EXP, POW, coefficient_and_rest, factors_of, terms_of
from symeht.expressions.functions import BINOMIAL, FACTORIAL, FLOOR
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import MINUS_ONE, ONE, Expr, symbol
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.limits import limit_at_infinity
from symeht.papers.proof_kernel.range_rules import Summand, Termwise
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.terms import StuckError, put, require, term_at
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.goals import Goal
from symeht.papers.proof_search.library import FunctionBound, Library
from symeht.papers.proof_search.range_bounds import RangeBound
from symeht.papers.proof_search.shapes import factorised, is_sign, parts_with, quotient_of
from symeht.papers.proof_search.sum_patterns import Counting, binomial_patterns, exponential_patterns
from symeht.papers.proof_search.trees import added, by, instance, multiplied

_Values = dict[Expr, Expr]


def tail_bounds(domain: Domain, total: Expr, direction: int, library: Library) -> Iterator[RangeBound]:
    """Upper bounds if the direction is 1, and lower bounds if it is −1."""
    for counting, values in _readings(domain, total):
        lower, upper = counting.limits(total)
        limits = {symbol("a"): lower, symbol("b"): upper, symbol("t"): _unrounded(lower)}
        for bound in library.bounds_on(SUM, is_upper=direction > 0):
            if bound.shape.args[0].symbols - {bound.shape.args[1]} <= values.keys():
                with suppress(StuckError):
                    yield _by_lemma(domain, total, counting, bound, values | limits)
    yield from _by_leibniz(domain, total, direction)
    for step in (1, -1) if direction > 0 else ():
        with suppress(StuckError):
            yield from _by_geometric_series(domain, total, step)


def _readings(domain: Domain, total: Expr) -> Iterator[tuple[Counting, _Values]]:
    """Ways to see its terms as those of a binomial law, from either end, or of the exponential series."""
    for pattern in binomial_patterns(domain, total):
        counting, values = pattern.counting, pattern.values
        size, mass = values["n"], values["x"] + values["y"]
        mirrored = Counting(-counting.slope, size - counting.offset)
        for way, weight in ((counting, values["x"]), (mirrored, values["y"])) if domain.holds(mass, ">") else ():
            yield way, {symbol("n"): size, symbol("p"): weight / mass}
    for pattern in exponential_patterns(domain, total):
        yield pattern.counting, {symbol("x"): pattern.values["x"]}


def _unrounded(limit: Expr) -> Expr:
    """A term without floors that is at most the limit: the threshold that an author had in mind."""
    pieces = []
    for piece in terms_of(limit):
        factor, rest = coefficient_and_rest(piece)
        pieces.append((rest.args[0] - int(factor > 0)) * factor if rest.head is FLOOR else piece)
    return ADD(*pieces)


def _by_lemma(domain: Domain, total: Expr, counting: Counting, bound: FunctionBound, values: _Values) -> RangeBound:
    """The total has to be a multiple of the lemma's sum."""
    facts = bound.lemma.statement.context.facts
    needs = [Goal(domain, put(gap, values), sign) for gap, sign in facts if sign != "whole"]
    require(all(domain.may_hold(need.gap, need.sign) for need in needs), "the lemma does not apply")
    known, (index, inner) = put(bound.shape, values), domain.running(*counting.limits(total))
    require(is_defined(inner, term_at(known, index)), "the lemma does not apply")
    factor = quotient_of(inner, counting.term(total, index), term_at(known, index))
    require(index not in factor.symbols, "the lemma does not apply")
    side = ONE if "<" in bound.sign else MINUS_ONE
    same = Termwise(index, (Summand(-side, total), Summand(side * factor, known, counting.is_backwards)))

    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        scaled = multiplied(domain, factor, proofs[-1], instance(domain, bound.lemma.proof(), values, *proofs[:-1]))
        return added(domain, scaled, by(domain, same.gap, "=", same, None, None))

    return RangeBound(factor * put(bound.value, values), (*needs, Goal(domain, factor)), bound.lemma.name, justify)


def _by_leibniz(domain: Domain, total: Expr, direction: int) -> Iterator[RangeBound]:
    """If the terms alternate and shrink, each one that works against the bound makes up for the next."""
    _, _, lower, upper = range_of(total)
    index, inner = domain.running(lower, upper)
    term = term_at(total, index)
    for sign in filter(is_sign, factors_of(term)):
        seen = inner.signs_seen(term / sign)
        if index in sign.symbols and seen in ({1}, {-1}, {0, 1}, {0, -1}):
            size = term / sign * (-1 if -1 in seen else 1)
            rule = Termwise(index, (Summand(-ONE * direction, total),), -(term * direction + size) / 2)
            value = (rule.gap + total * direction) * direction
            needs = Goal(domain, range_of(total).length), Goal(inner, rule.term)
            yield RangeBound(value, needs, "Leibniz's bound", Goal(domain, rule.gap).by_rule(rule))


def _by_geometric_series(domain: Domain, total: Expr, step: int) -> Iterator[RangeBound]:
    """Each term is at most q times the one before, going up (1) or down (−1). Try the first quotient, and the limit."""
    _, _, lower, upper = range_of(total)
    index, inner = domain.running(lower, upper)
    term, following = term_at(total, index), term_at(total, index + step)
    exponents = [part.args[-1] for part in parts_with(term, POW, EXP, FACTORIAL, BINOMIAL)]
    require(any(index in each.symbols for each in exponents) and is_defined(inner, following), "it falls slowly")
    require(inner.signs_seen(term) <= {0, 1} and inner.may_hold(term - following, ">="), "the terms do not fall")
    quotient = quotient_of(inner, following, term)
    require(index in quotient.symbols, "it has a closed form")
    yield from _with_quotient(domain, total, step, put(quotient, {index: lower if step > 0 else upper}))
    if step > 0:
        yield from _with_quotient(domain, total, step, limit_at_infinity(inner, quotient, index))


def _with_quotient(domain: Domain, total: Expr, step: int, quotient: Expr) -> Iterator[RangeBound]:
    _, _, lower, upper = range_of(total)
    if not (is_defined(domain, quotient) and domain.holds(1 - quotient, ">")):
        return
    index, inner = domain.running(lower, upper)
    scale = 1 / factorised(domain, 1 - quotient)
    antidifference = -term_at(total, index) if step > 0 else term_at(total, index - 1)
    rule = Termwise(index, (Summand(-ONE, total),), antidifference * scale)
    first, beyond = (lower, upper + 1) if step > 0 else (upper, lower - 1)

    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        return added(domain, by(domain, rule.gap, ">=", rule, proofs[0], proofs[1]), proofs[2])

    needs = Goal(domain, range_of(total).length), Goal(inner, rule.term), Goal(domain, term_at(total, beyond) * scale)
    yield RangeBound(term_at(total, first) * scale, needs, "comparing with a geometric series", justify)
