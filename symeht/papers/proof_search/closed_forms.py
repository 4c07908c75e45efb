"""Closed forms of sums and products. Each is equal to its sum throughout the domain, empty ranges included."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, EXP, MUL, E, base_and_exponent, factors_of, terms_of
from symeht.expressions.conditions import IF
from symeht.expressions.functions import BINOMIAL, FACTORIAL, INFINITY
from symeht.expressions.ranges import MAXIMUM, PRODUCT, SUM, is_range, range_of
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, node, number
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import is_zero, settled
from symeht.papers.proof_kernel.limits import limit_at_infinity
from symeht.papers.proof_kernel.normal_form import NormalForm
from symeht.papers.proof_kernel.path_rules import Induction
from symeht.papers.proof_kernel.range_rules import Exchange, PartialSums, SameRange, Split, Summand, Termwise
from symeht.papers.proof_kernel.ratios import Ratio
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.rules import Cases
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, parts, put, ranged, term_at, with_limits
from symeht.papers.proof_search import antidifferences
from symeht.papers.proof_search.cases import zero_by_cases
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.equations import Equation, Step, by_combination, by_rewriting, term_by_term
from symeht.papers.proof_search.known_sums import known_sum
from symeht.papers.proof_search.parity import alternating_series, every_other_term
from symeht.papers.proof_search.shapes import expanded, factorised, is_algebra, parts_with, steady_and_varying
from symeht.papers.proof_search.trees import by, combined, induction_with_factor, restated

_TRIMS = ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (1, 2))  # terms left out at each end, where a certificate has poles


class Closed(NamedTuple):
    value: Expr
    equations: tuple[Equation, ...]

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(rule for equation in self.equations for rule in equation.rules)


def with_sums_closed(domain: Domain, term: Expr) -> Closed:
    """The term with a closed form in the place of each sum and product that has one."""
    equations = []
    for part in reversed(parts(term)):
        if is_range(part) and part in parts(term) and (found := closed_form(domain, part)):
            term = put(term, {part: found.value})
            equations.append(found)
    return Closed(term, tuple(equations))


def closed_form(domain: Domain, over_range: Expr) -> Equation | None:
    def work_out() -> Equation | None:
        with suppress(StuckError):
            found = _closed(domain, over_range)
            if found and is_defined(domain, found.value):
                return found
        return None

    return domain.remembered(("closed", over_range), work_out)


def _equation(old: Expr, value: Expr, rules: tuple[str, ...], *steps: Equation) -> Equation:
    """One whose gap is the sum of those of the steps, as far as the kernel's normal form sees."""

    def prove(within: Domain) -> ProofTree:
        proof = combined(within, [(ONE, step.prove(within)) for step in steps]) if steps else None
        return restated(within, old - value, "=", proof)

    return Equation(old, value, (*rules, *(rule for step in steps for rule in step.rules)), prove)


def _closed(domain: Domain, over_range: Expr) -> Equation | None:
    if over_range.args[3] is INFINITY:
        return _series(domain, over_range) if over_range.head is SUM and domain.is_integer(over_range.args[2]) else None
    plain = settled(domain, over_range)
    if plain is over_range:
        first = _with_inner_sums_closed(domain, over_range)
    else:
        first = _equation(over_range, plain, ("simplifying the terms",))
    if first is None:
        first = _in_the_other_order(domain, over_range) or _as_a_rectangle(domain, over_range)
    if first is None:
        return None if over_range.head is MAXIMUM else _finite_or_empty(domain, over_range)
    rest = closed_form(domain, first.value) if is_range(first.value) else None
    return _equation(over_range, rest.value, (), first, rest) if rest else first


def _with_inner_sums_closed(domain: Domain, over_range: Expr) -> Equation | None:
    index, inner = domain.running(*over_range.args[2:])
    closed = with_sums_closed(inner, term_at(over_range, index))
    return _with_other_term(over_range, index, closed) if closed.equations else None


def _with_other_term(over_range: Expr, index: Expr, closed: Closed) -> Equation:
    term = term_at(over_range, index)
    value = ranged(over_range.head, closed.value, index, *over_range.args[2:])

    def prove(within: Domain) -> ProofTree:
        terms = by_rewriting(within.over(index, *over_range.args[2:]), term - closed.value, "=", closed.equations, None)
        return by(within, over_range - value, "=", SameRange(index, over_range, value), terms, None)

    return Equation(over_range, value, closed.rules, prove)


def _in_the_other_order(domain: Domain, total: Expr) -> Equation | None:
    """A double sum, if its inner sum has a closed form once the two are exchanged."""
    outer = domain.fresh_index(total)
    rule = Exchange(total, outer, domain.fresh_index(total, outer))
    with suppress(StuckError):
        exchanged = rule.exchanged
        if is_defined(domain, exchanged) and (closed := _with_inner_sums_closed(domain, exchanged)):
            step = Equation(
                total, exchanged, ("exchanging the sums",), lambda within: by(within, total - exchanged, "=", rule)
            )
            return _equation(total, closed.value, (), step, closed)
    return None


def _as_a_rectangle(domain: Domain, total: Expr) -> Equation | None:
    """The same for a double sum over a triangle, if its inner sum might as well end with a row of binomials."""
    index, inner = domain.running(*total.args[2:])
    term = term_at(total, index)
    for row in (factor for factor in factors_of(term) if factor.head is SUM and index in factor.args[3].symbols):
        place = inner.fresh_index(row)
        for top, bottom in (binomial.args for binomial in parts_with(term_at(row, place), BINOMIAL)):
            if bottom is place and top.symbols.isdisjoint((index, place)) and (moved := _ending_at(inner, row, top)):
                first = _with_other_term(total, index, Closed(put(term, {row: moved.value}), (moved,)))
                if rest := _in_the_other_order(domain, first.value):
                    return _equation(total, rest.value, (), first, rest)
    return None


def _ending_at(domain: Domain, total: Expr, end: Expr) -> Equation | None:
    """With another upper limit, if the terms past either limit are 0."""
    _, _, lower, upper = range_of(total)
    longer = with_limits(total, lower, upper + end)
    lengths = upper, end, upper - lower + 1, end - lower + 1
    if not (domain.is_integer(end) and all(map(domain.holds, lengths)) and is_defined(domain, longer)):
        return None
    steps: list[Step] = []
    for sign, rule in (MINUS_ONE, Split(longer, upper)), (ONE, Split(longer, end)):
        index, beyond = domain.running(*rule.pieces[1].args[2:])
        tail = Termwise(index, (Summand(ONE, rule.pieces[1]),))
        if not beyond.holds(tail.term, "="):
            return None
        steps += [(sign, partial(by, gap=rule.gap, sign="=", rule=rule)), (sign, term_by_term(tail))]
    value = with_limits(total, lower, end)
    return Equation(
        total, value, ("leaving out zero terms",), lambda within: by_combination(within, total - value, steps)
    )


def _finite_or_empty(domain: Domain, over_range: Expr) -> Equation | None:
    """The rules hold where there is at least one term. Where there is none, a factor of the term may be undefined."""
    has_terms = Fact(range_of(over_range).length, ">")
    if domain.holds(*has_terms):
        return _finite(domain, over_range)
    filled, empty = domain.given(has_terms), number(over_range.head.empty or 0)
    found = (_finite(domain, over_range) if domain.holds(has_terms.gap) else None) or _finite(filled, over_range)
    if found is None:
        return None
    where_empty = None
    if domain.holds(has_terms.gap) and is_defined(domain, found.value):
        where_empty = zero_by_cases(domain.given(Fact(has_terms.gap, "=")), empty - found.value)
    value = found.value if where_empty else canonical(node(IF, has_terms.gap > 0, found.value, empty))

    def prove(within: Domain) -> ProofTree:
        proofs = found.prove(within.given(has_terms)), where_empty.tree() if where_empty else None
        return by(within, over_range - value, "=", Cases(has_terms), *proofs)

    return Equation(over_range, value, found.rules, prove)


def _series(domain: Domain, series: Expr) -> Equation | None:
    return _single_series(domain, series) or _series_in_pieces(domain, series)


def _single_series(domain: Domain, series: Expr) -> Equation | None:
    for way in (alternating_series, known_sum, _by_partial_sums, every_other_term):
        with suppress(StuckError):
            if found := way(domain, series):
                return found
    return None


def _series_in_pieces(domain: Domain, series: Expr) -> Equation | None:
    """Pieces that diverge, as 1/k and −1/(k + 1) do, may converge together."""
    index, inner = domain.running(*series.args[2:])
    term = term_at(series, index)
    for pieces in _splittings(inner, term, index):
        if pieces == [term] or not all(is_defined(inner, piece) for piece in pieces):
            continue
        closed, others = [], ZERO
        for piece in pieces:
            if found := _single_series(domain, ranged(SUM, piece, index, *series.args[2:])):
                closed.append(found)
            else:
                others += piece
        rest = [] if others is ZERO else [_single_series(domain, ranged(SUM, others, index, *series.args[2:]))]
        if closed and all(rest) and is_zero(inner, term - ADD(*pieces)):
            return _piece_by_piece(series, index, [*closed, *filter(None, rest)])
    return None


def _by_partial_sums(domain: Domain, series: Expr) -> Equation | None:
    lower = series.args[2]
    last, longer = domain.running(lower + 3, INFINITY)
    partial_sum = closed_form(longer, with_limits(series, lower, last))
    if partial_sum is None:
        return None
    value = limit_at_infinity(longer, partial_sum.value, last)

    def prove(within: Domain) -> ProofTree:
        partial_sums = partial_sum.prove(within.over(last, lower + 3, INFINITY))
        return by(
            within, series - value, "=", PartialSums(series, last, partial_sum.value, lower + 3), partial_sums, None
        )

    return Equation(series, value, (*partial_sum.rules, "the limit of the partial sums"), prove)


def _finite(domain: Domain, over_range: Expr) -> Equation | None:
    if over_range.head is PRODUCT:
        return _product(domain, over_range)
    if found := _single(domain, over_range):
        return found
    index, inner = domain.running(*over_range.args[2:])
    term = term_at(over_range, index)
    for pieces in _splittings(inner, term, index):
        if pieces != [term] and all(is_defined(inner, piece) for piece in pieces):
            sums = [ranged(SUM, piece, index, *over_range.args[2:]) for piece in pieces]
            closed = [found for piece in sums if (found := _single(domain, piece))]
            if len(closed) == len(pieces) and is_zero(inner, term - ADD(*pieces)):
                return _piece_by_piece(over_range, index, closed)
    return None


def _piece_by_piece(total: Expr, index: Expr, pieces: Sequence[Equation]) -> Equation:
    rule = Termwise(index, (Summand(ONE, total), *(Summand(MINUS_ONE, piece.old) for piece in pieces)))
    value = ADD(*(piece.value for piece in pieces))
    steps: list[Step] = [*((ONE, piece.prove) for piece in pieces), (ONE, term_by_term(rule))]
    rules = tuple(rule for piece in pieces for rule in piece.rules)
    return Equation(total, value, rules, lambda within: by_combination(within, total - value, steps))


def _splittings(inner: Domain, term: Expr, index: Expr) -> Iterator[list[Expr]]:
    """Ways to write the term as a sum of simpler ones."""
    yield list(terms_of(expanded(term)))
    for binomial in parts_with(term, BINOMIAL):
        top, bottom = (entry + 1 for entry in binomial.args)
        if {binomial, 1 / bottom} <= set(factors_of(term)) and inner.holds(top, ">"):
            yield [term * bottom / binomial * BINOMIAL(top, bottom) / top]  # absorption
    for factorial in parts_with(term, FACTORIAL):
        count = factorial.args[0] + 1
        if {1 / factorial, 1 / count} <= set(factors_of(term)):
            yield [term * count * factorial / FACTORIAL(count)]
    normal = NormalForm(inner, [term, index])
    above, below = normal.ratios[0].top, normal.factored(Ratio(normal.ratios[0].bottom))
    functions = [atom for atom in normal.atoms if index in atom.symbols and atom is not index]
    for atoms in [functions] if functions else [[], [index]]:
        yield [monomial * weight / below for monomial, weight in normal.collected(above, atoms).items()] or [ZERO]
    steady, varying = steady_and_varying(factorised(inner, term), index)
    rational = MUL(1, *filter(is_algebra, factors_of(varying)))
    if 0 < len(rational.symbols) <= 3 and (rational is varying or _count_of_poles(rational) > 1):
        others = steady * varying / rational
        yield [others * piece for piece in antidifferences.partial_fractions(rational, index)]


def _count_of_poles(rational: Expr) -> int:
    return sum(base_and_exponent(factor)[1].value < 0 for factor in factors_of(rational))


def _single(domain: Domain, total: Expr) -> Equation | None:
    _, _, lower, upper = range_of(total)
    index, inner = domain.running(lower, upper)
    steady, varying = steady_and_varying(term_at(total, index), index)
    if not is_defined(domain, steady):
        return None
    if varying is ONE:
        return _by_antidifference(domain, total, steady * (index - lower), "a constant term")
    for factor, form in (steady_and_varying(each, index) for each in (varying, factorised(inner, varying))):
        if guess := antidifferences.elementary(domain, form, index, lower, upper):
            return _by_antidifference(domain, total, steady * factor * guess[0], guess[1])
    if known := known_sum(domain, total) or every_other_term(domain, total):
        return known
    generic = domain.over(index, lower + 2, upper - 3)
    if generic.is_empty:
        generic = domain.over(index, lower, upper - 1)
    for antidifference in antidifferences.telescoping(generic, varying, index):
        for trim in _TRIMS:
            if found := _by_antidifference(domain, total, steady * antidifference, antidifferences.TELESCOPING, trim):
                return found
    abel = antidifferences.by_parts(inner, varying, index)
    return None if abel is None else _by_antidifference(domain, total, steady * abel, "summation by parts")


def _by_antidifference(
    domain: Domain, total: Expr, antidifference: Expr, name: str, trim: tuple[int, int] = (0, 0)
) -> Equation | None:
    """The antidifference is a term in the domain's next index. It is used for all but the trimmed terms."""
    _, _, lower, upper = range_of(total)
    first, last = lower + trim[0], upper - trim[1]
    index, inner = domain.running(first, last)
    if not (domain.holds(last - first + 1) and is_defined(domain.over(index, first, last + 1), antidifference)):
        return None
    rule = Termwise(index, (Summand(ONE, with_limits(total, first, last)),), -antidifference)
    step = zero_by_cases(inner, rule.term)
    if step is None:
        return None
    ends = [lower + place for place in range(trim[0])] + [upper - place for place in range(trim[1])]
    steady, rest = steady_and_varying(antidifference, index)
    rise = put(rest, {index: last + 1}) - put(rest, {index: first})
    value = ADD(steady * rise, *(term_at(total, place) for place in ends))

    def prove(within: Domain) -> ProofTree:
        return restated(within, total - value, "=", by(within, rule.gap, "=", rule, None, step.tree()))

    return Equation(total, value, (name,), prove)


def _product(domain: Domain, product: Expr) -> Equation | None:
    """By induction on the last factor, whose place is `last`."""
    _, _, lower, upper = range_of(product)
    index, inner = domain.running(lower, upper)
    last, so_far = inner.fresh_index(), ONE
    for factor in factors_of(factorised(inner, term_at(product, index))):
        base, exponent = base_and_exponent(factor)
        if index not in factor.symbols:
            so_far *= factor ** (last - lower + 1)
        elif exponent.is_integer and (run := antidifferences.run_of(domain, base, index, lower, upper)):
            before, after = (FACTORIAL(put(run.count_before, {index: place})) for place in (lower, last + 1))
            so_far *= (run.scale ** (last - lower + 1) * (after / before) ** run.direction) ** exponent
        elif base is E:
            so_far *= EXP(ranged(SUM, exponent, index, lower, last))
        else:
            return None
    rule = Induction(last, with_limits(product, lower, last) - canonical(so_far), upper, lower - 1, 1)

    def prove(within: Domain) -> ProofTree:
        return induction_with_factor(within, rule, "=", term_at(product, last + 1), None, lambda _: (None, None))

    return Equation(product, put(so_far, {last: upper}), ("the definition of n!",), prove)
