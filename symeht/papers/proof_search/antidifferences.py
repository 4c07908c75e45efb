"""Guessing an A with A(k + 1) − A(k) = f(k). Whoever uses one checks it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, LN, MUL, factors_of, is_divisor, terms_of
from symeht.expressions.conditions import IF, relation
from symeht.expressions.functions import FACTORIAL, HARMONIC
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, node, substituted, symbol
from symeht.papers.proof_kernel.equality import settled
from symeht.papers.proof_kernel.normal_form import NormalForm
from symeht.papers.proof_kernel.ratios import Ratio, RationalForm
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, put, require
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.gosper import Telescoper
from symeht.papers.proof_search.shapes import expanded, factorised, is_algebra, linear_in

_MAX_DEGREE = 12
TELESCOPING = "telescoping"


class Run(NamedTuple):
    """A linear term is `scale` times `position`, which runs through positive integers in this direction."""

    scale: Expr
    position: Expr
    direction: int

    def accumulated(self, total: Expr) -> Expr:
        """The antidifference, from a `total` in the position that adds up its first so many terms."""
        return total if self.direction > 0 else -total

    @property
    def count_before(self) -> Expr:
        return self.position - 1 if self.direction > 0 else self.position


def run_of(domain: Domain, linear: Expr, index: Expr, lower: Expr, upper: Expr) -> Run | None:
    pair = linear_in(linear, index)
    if pair is None or not pair[0].is_rational or pair[0] is ZERO:
        return None
    offset = expanded(pair[1] / pair[0])
    if not domain.is_integer(offset):
        return None
    if domain.holds(lower + offset - 1):
        return Run(pair[0], index + offset, 1)
    return Run(-pair[0], -index - offset, -1) if domain.holds(-upper - offset - 1) else None


def elementary(domain: Domain, term: Expr, index: Expr, lower: Expr, upper: Expr) -> tuple[Expr, str] | None:
    """For 1/k, ln k, or a term that is 0 except in one place; with the name of the rule."""
    if is_divisor(term) and (run := run_of(domain, term.args[0], index, lower, upper)):
        return run.accumulated(HARMONIC(run.count_before)) / run.scale, "the definition of H"
    if term.head is LN and (run := run_of(domain, term.args[0], index, lower, upper)) and run.scale is ONE:
        return run.accumulated(LN(FACTORIAL(run.count_before))), "the definition of n!"
    for cases in [factor for factor in factors_of(term) if factor.head is IF and factor.args[0].head.name == "="]:
        test, special, usual = cases.args[0].args[0], put(term, {cases: cases.args[1]}), cases.args[2]
        pair = linear_in(test, index)
        if pair and pair[0] in (ONE, MINUS_ONE) and domain.is_integer(place := -pair[1] * pair[0]):
            elsewhere = domain.over(index, lower, upper).given(Fact(test, "!="))
            if settled(elsewhere, usual) is ZERO:
                if_inside = node(IF, relation(place, ">=", lower), put(special, {index: place}), ZERO)
                return canonical(node(IF, index > place, if_inside, ZERO)), "a single term"
    return None


def falling(value: Expr, order: int) -> Expr:
    return MUL(1, *(value - place for place in range(order)))


def differences_at_zero(polynomial: Expr, index: Expr) -> list[Expr]:
    """The c with polynomial = Σ c_j·binomial(index, j). Raises `StuckError` if it is no polynomial."""
    values = [put(polynomial, {index: ZERO + place}) for place in range(len(coefficients_in(polynomial, index)))]
    found = []
    while values:
        found.append(values[0])
        values = [values[place + 1] - values[place] for place in range(len(values) - 1)]
    return found


def of_polynomial(polynomial: Expr, index: Expr) -> Expr:
    """The one that is 0 at 0."""
    weights = enumerate(differences_at_zero(polynomial, index), 1)
    return ADD(*(weight * falling(index, order) / FACTORIAL(order) for order, weight in weights))


def by_parts(domain: Domain, term: Expr, index: Expr) -> Expr | None:
    """For a polynomial times H(k), by Abel's summation."""
    with suppress(StuckError):
        below = of_polynomial(term / HARMONIC(index), index)
        rest = factorised(domain, put(below, {index: index + 1}) / (index + 1))
        return below * HARMONIC(index) - of_polynomial(rest, index)
    return None


def telescoping(domain: Domain, term: Expr, index: Expr) -> Iterator[Expr]:
    """The domain keeps the index away from the ends of its range, where a certificate may have poles."""
    with suppress(StuckError):
        yield factorised(domain, of_polynomial(term, index))
        return
    # The term may be a difference already.
    pieces = terms_of(expanded(factorised(domain, term))) if term.head is LN else ()
    for piece in term.args if term.head is ADD and not is_algebra(term) else pieces:
        for guess in (-piece, put(piece, {index: index - 1})):
            if domain.may_hold(put(guess, {index: index + 1}) - guess - term, "="):
                yield guess
    with suppress(StuckError):
        certificate = _certificate(domain, term, index)
        if certificate is not None:
            yield certificate * term
            yield factorised(domain, certificate * term)


def _certificate(domain: Domain, term: Expr, index: Expr) -> Expr | None:
    """A rational R such that R·term should be an antidifference."""
    normal = NormalForm(domain, [index, term, put(term, {index: index + 1})])
    certificate = Telescoper(_rational_quotient(normal, 2), 0).certificate()
    return None if certificate is None else normal.factored(certificate)


def recurrence_factor(domain: Domain, term: Expr, index: Expr, following: Expr) -> Expr | None:
    """A c without the index such that following − c·term should telescope. This is creative telescoping."""
    normal = NormalForm(domain, [index, term, put(term, {index: index + 1}), following])
    factor = Telescoper(_rational_quotient(normal, 2), 0).recurrence(_rational_quotient(normal, 3))
    return None if factor is None else normal.factored(factor)


def _rational_quotient(normal: NormalForm, place: int) -> Ratio:
    """Of a later term by the second, in a form whose first term is the index."""
    index, quotient = normal.atoms[0], normal.ratios[place] * normal.ratios[1] ** -1
    degrees = zip(normal.atoms, quotient.top.degrees(), quotient.bottom.degrees(), strict=False)
    used = {atom: max(above, below) for atom, above, below in degrees if above > 0 or below > 0}
    is_rational = all(index not in atom.symbols for atom in used if atom is not index)
    require(is_rational and used.get(index, 0) <= _MAX_DEGREE, "the term is not hypergeometric")
    return quotient


def partial_fractions(term: Expr, index: Expr) -> list[Expr]:
    """Of a rational function, as SymPy proposes them."""
    import sympy

    from symeht.expressions.sympy_edge import from_sympy, to_sympy

    names = {each: symbol(f"x{place}") for place, each in enumerate(term.symbols)}
    found = sympy.apart(to_sympy(substituted(term, names)), to_sympy(names[index]))
    return list(terms_of(put(from_sympy(found), {name: each for each, name in names.items()})))


def coefficients_in(polynomial: Expr, index: Expr) -> list[Expr]:
    """From the constant one up. Raises `StuckError` if it is no polynomial in the index."""
    form = RationalForm([index, polynomial])
    top, bottom = form.ratios[1].top, form.expression(form.ratios[1].bottom)
    require(all(index not in other.symbols for other in (bottom, *form.atoms[1:])), "not a polynomial")
    groups = form.collected(top, [index])
    return [groups.get(index**power, ZERO) / bottom for power in range(max(0, int(top.degrees()[0])) + 1)]
