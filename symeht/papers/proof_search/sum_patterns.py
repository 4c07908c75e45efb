"""Guessing which axiom a sum is an instance of. `known_sums` checks each guess."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from symeht.expressions.arithmetic import POW, base_and_exponent, factors_of, terms_of
from symeht.expressions.functions import BINOMIAL, FACTORIAL, INFINITY, MAX
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, node, symbol
from symeht.papers.proof_kernel.axioms import axiom
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.terms import put, term_at
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.shapes import expanded, linear_in, powers_in

_THEOREM, _EXPONENTIAL = "the binomial theorem", "the exponential series"
_BINOMIAL_SERIES, _ZETA, _POLYLOG = "the binomial series", "the zeta series", "the polylogarithm's series"
_VANDERMONDE = "Vandermonde's identity"


class Counting(NamedTuple):
    """Where the index of a sum is k, that of an axiom is slope·k + offset. The slope is 1 or −1."""

    slope: Expr
    offset: Expr

    @property
    def is_backwards(self) -> bool:
        return self.slope is MINUS_ONE

    def limits(self, total: Expr) -> tuple[Expr, Expr]:
        _, _, first, last = range_of(total)
        if self.is_backwards:
            return self.offset - last, self.offset - first
        return first + self.offset, last if last is INFINITY else last + self.offset

    def term(self, total: Expr, index: Expr) -> Expr:
        return term_at(total, self.slope * (index - self.offset))


class Pattern(NamedTuple):
    """An axiom with values for its symbols. Its terms are 0 before `start`, and after each of `ends`."""

    name: str
    counting: Counting
    values: dict[str, Expr]
    start: Expr = ZERO
    ends: tuple[Expr, ...] = ()
    order: Expr = ZERO  # the j of a weight binomial(k, j), if that is no number

    @property
    def title(self) -> str:
        return _VANDERMONDE if self.name.startswith(_VANDERMONDE) else self.name

    def instantiated(self, domain: Domain, order: Expr, lower: Expr, upper: Expr) -> dict[Expr, Expr]:
        """With the weight binomial(k, order)."""
        values = self.values | {"j": order, "a": lower}
        if upper is not INFINITY:
            values["b"] = upper
        if self.name == _THEOREM:
            exponent = values["n"] - order
            is_safe = is_defined(domain, node(POW, values["x"] + values["y"], exponent))
            values["m"] = exponent if is_safe else MAX(exponent, 0)
        return {symbol(name): value for name, value in values.items()}

    def sides(self, values: dict[Expr, Expr]) -> tuple[Expr, Expr]:
        gap = axiom(self.name).gap
        total = next(term for term in terms_of(gap) if term.head is SUM and term.args[2] is symbol("a"))
        return put(total, values), put(total - gap, values)

    @property
    def has_weights(self) -> bool:
        return symbol("j") in axiom(self.name).gap.symbols


def patterns(domain: Domain, total: Expr) -> Iterator[Pattern]:
    if total.args[3] is INFINITY:
        yield from exponential_patterns(domain, total)
        yield from _binomial_series(domain, total)
        yield from _zeta_series(domain, total)
    else:
        yield from _convolutions(domain, total)
        yield from binomial_patterns(domain, total)


def _countings(domain: Domain, total: Expr) -> Iterator[tuple[Counting, Expr, Expr]]:
    """From where an entry of a binomial or a factorial is 0. Each comes with the new index and the term there."""
    index = domain.fresh_index()
    bases = [base_and_exponent(factor)[0] for factor in factors_of(term_at(total, index))]
    entries = [base.args[-1] for base in bases if base.head in (BINOMIAL, FACTORIAL)]
    entries += [base.args[0] - base.args[1] for base in bases if base.head is BINOMIAL and total.args[3] is INFINITY]
    for entry in dict.fromkeys(entries):
        slope, offset = linear_in(entry, index) or (ZERO, ZERO)
        if (slope is ONE or (slope is MINUS_ONE and total.args[3] is not INFINITY)) and domain.is_integer(offset):
            counting = Counting(slope, offset)
            yield counting, index, counting.term(total, index)


def _binomials_in(term: Expr) -> list[tuple[Expr, ...]]:
    return [factor.args for factor in factors_of(term) if factor.head is BINOMIAL]


def _order_in(domain: Domain, term: Expr, index: Expr) -> Expr:
    orders = [bottom for top, bottom in _binomials_in(term) if top is index and index not in bottom.symbols]
    return next((order for order in orders if not order.is_rational and _is_natural(domain, order)), ZERO)


def binomial_patterns(domain: Domain, total: Expr) -> Iterator[Pattern]:
    for counting, index, term in _countings(domain, total):
        for size, chosen in _binomials_in(term):
            is_row = chosen is index and index not in size.symbols and _is_natural(domain, size)
            if is_row and (bases := _bases(domain, term, index, size)):
                values = {"n": size, "x": bases[0], "y": bases[1]}
                yield Pattern(_THEOREM, counting, values, ZERO, (size,), _order_in(domain, term, index))


def exponential_patterns(domain: Domain, total: Expr) -> Iterator[Pattern]:
    for counting, index, term in _countings(domain, total):
        if 1 / FACTORIAL(index) in factors_of(term) and (bases := _bases(domain, term, index)):
            yield Pattern(_EXPONENTIAL, counting, {"x": bases[0]}, order=_order_in(domain, term, index))


def _binomial_series(domain: Domain, total: Expr) -> Iterator[Pattern]:
    """binomial(k + r, k) is (−1)^k·binomial(−r − 1, k), and so 1 is (−1)^k·binomial(−1, k)."""
    index = domain.fresh_index()
    term = term_at(total, index)
    if (order := _order_in(domain, term, index)) is not ZERO and (bases := _bases(domain, term, index)):
        yield Pattern(_BINOMIAL_SERIES, Counting(ONE, ZERO), {"n": MINUS_ONE, "x": -bases[0]}, order=order)
    for counting, index, term in _countings(domain, total):
        bases = _bases(domain, term, index)
        if bases is None:
            continue
        for top, _ in _binomials_in(term):
            if index not in top.symbols:
                yield Pattern(_BINOMIAL_SERIES, counting, {"n": top, "x": bases[0]})
            elif index not in (top - index).symbols:
                yield Pattern(_BINOMIAL_SERIES, counting, {"n": index - top - 1, "x": -bases[0]})


def _zeta_series(domain: Domain, total: Expr) -> Iterator[Pattern]:
    """A power of a linear term, with or without a geometric factor."""
    index = domain.fresh_index()
    for base, exponent in powers_in(term_at(total, index)).items():
        slope, rest = linear_in(base, index) or (ZERO, ZERO)
        if slope is ZERO or index in exponent.symbols or not domain.is_integer(offset := expanded(rest / slope)):
            continue
        counting = Counting(ONE, offset)
        if bases := _bases(domain, counting.term(total, index), index):
            yield Pattern(_ZETA if bases[0] is ONE else _POLYLOG, counting, {"s": -exponent, "x": bases[0]})


def _bases(domain: Domain, term: Expr, index: Expr, size: Expr | None = None) -> tuple[Expr, Expr] | None:
    """x and y such that the powers in the term are x^index·y^(size − index), up to a constant."""
    rising = falling = ONE
    for base, exponent in map(base_and_exponent, factors_of(term)):
        if index not in exponent.symbols:
            continue
        pair = linear_in(exponent, index)
        if pair is None or index in base.symbols:
            return None
        is_polynomial = size is None and pair[0].is_integer and pair[0].value > 0
        if size is not None and exponent is size - index:
            falling *= base
        elif exponent is index or is_polynomial or domain.holds(base, "!=" if pair[0].is_integer else ">"):
            rising *= base ** pair[0]
        else:
            return None
    return rising, falling


def _is_natural(domain: Domain, term: Expr) -> bool:
    return domain.is_integer(term) and domain.holds(term)


def _convolutions(domain: Domain, total: Expr) -> Iterator[Pattern]:
    """The quotient of two neighbouring terms tells which instance of Vandermonde's identity a sum may be.

    For binomial(n, k)·binomial(m, t − k) it is (k − n)·(k − t)/((k + 1)·(k + m − t + 1)). As n and m may be negative,
    this covers alternating sums, and those with the index in an upper entry.
    """
    index = domain.fresh_index()
    quotient = _quotient_of_terms(term_at(total, index), index)
    above, below = list((+quotient).elements()), list((-quotient).elements())
    if not len(above) == len(below) == 2:
        return
    found = []
    for first, second in dict.fromkeys(permutations(above)):
        for third, fourth in dict.fromkeys(permutations(below)):
            offset = third - 1
            size, chosen = offset - first, offset - second
            other = fourth - offset + chosen - 1
            if domain.is_integer(offset) and domain.is_integer(chosen):
                found.append(_vandermonde(domain, Counting(ONE, offset), size, other, chosen))
                found.append(_vandermonde(domain, Counting(MINUS_ONE, chosen - offset), other, size, chosen))
    yield from sorted(found, key=lambda each: (each.name != _VANDERMONDE, each.counting != (ONE, ZERO)))


def _vandermonde(domain: Domain, counting: Counting, size: Expr, other: Expr, chosen: Expr) -> Pattern:
    """A natural upper entry makes some terms 0, so that the range may be shorter."""
    values = {"n": size, "m": other, "t": chosen}
    if not _is_natural(domain, size):
        return Pattern(f"{_VANDERMONDE} with two real entries", counting, values, ZERO, (chosen,))
    if not _is_natural(domain, other):
        return Pattern(f"{_VANDERMONDE} with one real entry", counting, values, ZERO, (size, chosen))
    return Pattern(_VANDERMONDE, counting, values, chosen - other, (size, chosen))


def _quotient_of_terms(term: Expr, index: Expr) -> Counter[Expr]:
    """The power of each index + a in term(index + 1)/term(index), by a. Polynomial factors are left out."""
    quotient: Counter[Expr] = Counter()
    for base, exponent in map(base_and_exponent, factors_of(term)):
        if index not in base.symbols | exponent.symbols or base is MINUS_ONE:
            continue
        if not exponent.is_integer:
            return Counter()
        for count, power in _as_factorials(base, exponent):
            slope, rest = linear_in(count, index) or (None, ZERO)
            if slope is ONE:
                quotient[rest + 1] += power
            elif slope is MINUS_ONE:
                quotient[-rest] -= power
            elif slope is not ZERO:
                return Counter()
    return quotient


def _as_factorials(base: Expr, exponent: Expr) -> list[tuple[Expr, int]]:
    """The arguments of factorials, with their exponents."""
    power = int(exponent.value.p)
    if base.head is BINOMIAL:
        top, bottom = base.args
        return [(top, power), (bottom, -power), (top - bottom, -power)]
    if base.head is FACTORIAL:
        return [(base.args[0], power)]
    return [(base, power), (base - 1, -power)] if power < 0 else []
