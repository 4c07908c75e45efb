"""The rules. Each keeps a term's value wherever it has one and what is known holds."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from symeht.expressions.arithmetic import ADD, MUL, POW, factors_of
from symeht.expressions.conditions import AND, FALSE, IF, TRUE, is_relation, operands, opposite, relation
from symeht.expressions.functions import BINOMIAL, FLOOR, MAX, MIN
from symeht.expressions.ranges import SUM, is_range, range_of
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, number, rebuilt, rewritten, simplified, subtrees
from symeht.runtimes.lemmas.definitions import put_in
from symeht.runtimes.lemmas.simplifying import identities
from symeht.runtimes.lemmas.simplifying.knowledge import Knowledge, within
from symeht.runtimes.lemmas.simplifying.support import is_guarded, support, vanishes, window

_FEW_TERMS = 3  # a sum whose index is at most this is written out


def simplest(expr: Expr, known: Knowledge) -> Expr:
    """
    >>> from symeht.expressions.conditions import integer
    >>> from symeht.runtimes.lemmas.symbols import d, j, n
    >>> known = Knowledge().given(integer(d), integer(n), d >= 0, d <= n)
    >>> simplest(SUM(BINOMIAL(n, j) * BINOMIAL(0, d - j), j, 0, n), known)
    binomial(n, d)
    """
    return _simplest(simplified(rewritten(expr, _knowing_zero_exponents)), known)


def _knowing_zero_exponents(part: Expr) -> Expr:
    """Beside a factor 0^e, only e = 0 matters."""
    for factor in part.args if part.head is MUL else ():
        if factor.head is POW and factor.args[0] is ZERO and not factor.args[1].is_rational:
            choices = [each for each in part.args if each.head is BINOMIAL and each.args[1] is factor.args[1]]
            return MUL(*(each for each in part.args if each not in choices))
    return part


@lru_cache(maxsize=5000)
def _simplest(expr: Expr, known: Knowledge) -> Expr:
    if not expr.args:
        return expr
    if expr.head is IF:
        return _cases(expr, known)
    if expr.head is SUM:
        return _sum(expr, known)
    if is_range(expr):
        lower, upper = (_simplest(limit, known) for limit in expr.args[2:])
        term, index = expr.args[:2]
        return rebuilt(expr, [_simplest(term, known.over(index, lower, upper)), index, lower, upper])
    expr = rebuilt(expr, [_simplest(arg, known) for arg in expr.args])
    rule = _RULES.get(expr.head)
    return rule(expr, known) if rule else expr


def _with_names(total: Expr, known: Knowledge) -> Expr:
    """d1 + d2 is d, if that is known."""
    for name, meaning in (each.args for each in known.conditions if each.head.name == "="):
        if name.is_symbol and meaning.head is ADD and meaning.args[-1].is_symbol:
            last = meaning.args[-1]
            named = put_in(total, {last: name - meaning + last})
            total = min(total, named, key=lambda form: (form.size, len(form.symbols)))
    return total


def _product(term: Expr, known: Knowledge) -> Expr:
    for factor in filter(is_guarded, term.args):
        condition, value, _ = factor.args
        return _simplest(IF(condition, MUL(value, *(each for each in term.args if each is not factor)), 0), known)
    joined = identities.with_powers_joined(term)
    return term if joined is term else _simplest(joined, known)


def _power(power: Expr, known: Knowledge) -> Expr:
    base, exponent = power.args
    if base is ZERO and known.shows(exponent > 0):
        return ZERO
    may_be_one = base is ZERO or exponent.has(FLOOR)
    return ONE if may_be_one and known.shows(relation(exponent, "=", 0)) else power


def _binomial(choice: Expr, known: Knowledge) -> Expr:
    top, bottom = choice.args
    if top is ZERO and known.shows(relation(bottom, "=", 0)):
        return ONE
    return ONE if top is bottom and known.is_natural(top) else choice


def _extreme(extreme: Expr, known: Knowledge) -> Expr:
    kept, sign = list(extreme.args), ">=" if extreme.head is MAX else "<="
    for arg in reversed(extreme.args):
        if any(other is not arg and known.shows(relation(other, sign, arg)) for other in kept):
            kept.remove(arg)
    return extreme.head(*kept)


def _floor(floor: Expr, known: Knowledge) -> Expr:
    return floor.args[0] if known.is_whole(floor.args[0]) else floor


_RULES = {
    ADD: _with_names,
    MUL: _product,
    POW: _power,
    BINOMIAL: _binomial,
    MAX: _extreme,
    MIN: _extreme,
    FLOOR: _floor,
}


def _cases(cases: Expr, known: Knowledge) -> Expr:
    condition, yes, no = cases.args
    tests = [_simplest(test, known) for test in operands(AND, condition)]
    if FALSE in tests or known.given(*tests).is_impossible:
        return _simplest(no, known)
    yes = _simplest(yes, known.given(*tests))
    no = _simplest(no, known.given(opposite(tests[0])) if len(tests) == 1 and is_relation(tests[0]) else known)
    if yes is ZERO or is_guarded(yes):  # where it is 0, the later cases may say so too
        later, inside = _simplest(cases.args[2], known), known.given(*tests)
        if later is ZERO or (later.head is IF and inside.has_value(later) and vanishes(later, inside)):
            if yes is ZERO:
                return later
            tests, yes, no = [*tests, *operands(AND, yes.args[0])], yes.args[1], later
    tests = list(dict.fromkeys(tests))
    for test in reversed(tests.copy()):
        rest = known.given(*(other for other in tests if other is not test))
        if test is TRUE or rest.shows(test) or (no is ZERO and _is_zero_unless(test, yes, rest)):
            tests.remove(test)
    return IF(AND(TRUE, *tests), yes, no)


def _is_zero_unless(test: Expr, term: Expr, known: Knowledge) -> bool:
    if not (is_relation(test) and all(map(known.has_value, test.args))):
        return False
    failing = known.given(opposite(test))
    return vanishes(term, failing) and failing.has_value(term)


def _sum(total: Expr, known: Knowledge) -> Expr:
    if total.args[1] in total.symbols:  # a limit has a symbol of the index's name
        return total
    if merged := identities.double_vandermonde(total, known):
        return _simplest(merged, known)
    term, index, lower, upper = range_of(total)
    lower, upper = _simplest(lower, known), _simplest(upper, known)
    inside = known.over(index, lower, upper)
    if (single := _only_term(term, index, lower, upper, known)) is not None:
        return single
    term = _simplest(term, inside)
    if narrower := _with_guard_in_limits(term, index, lower, upper, inside):
        return _simplest(narrower, known)
    if (single := _only_term(term, index, lower, upper, known)) is not None:
        return single
    if (places := window(index, term, inside, _FEW_TERMS)) is not None:
        terms = [_simplest(_term_at(term, index, lower, upper, number(place)), known) for place in places]
        if len(terms) <= 1 or not any(each.has(IF, SUM) for each in terms):
            return _simplest(ADD(0, *terms), known)
    steady = [factor for factor in factors_of(term) if index not in factor.symbols and known.has_value(factor)]
    total = SUM(MUL(1, *(factor for factor in factors_of(term) if factor not in steady)), index, lower, upper)
    if total.head is SUM:
        total = identities.vandermonde(total, known) or identities.alternating_harmonic(total, known) or total
    return MUL(total if total.head is SUM else _simplest(total, known), *steady)


def _term_at(term: Expr, index: Expr, lower: Expr, upper: Expr, place: Expr, also: Sequence[Expr] = ()) -> Expr:
    """0 if the place is outside the limits."""
    condition = simplified(AND(TRUE, *also, *within(place, lower, upper)))
    return ZERO if condition is FALSE else IF(condition, put_in(term, {index: place}), 0)


def _edge(condition: Expr, index: Expr) -> tuple[Expr, Expr] | None:
    """For a linear condition, its slope and the place where it begins to hold (slope > 0) or ends (slope < 0)."""
    if condition.head.name not in ("<=", ">="):
        return None
    lhs, rhs = condition.args
    gap = lhs - rhs if condition.head.name == ">=" else rhs - lhs
    rest = put_in(gap, {index: ZERO})
    slope = (gap - rest) / index
    is_linear = slope.is_integer and slope is not ZERO and not any(part.head is POW for part in subtrees(gap))
    return (slope, -rest / slope) if is_linear else None


def _with_guard_in_limits(term: Expr, index: Expr, lower: Expr, upper: Expr, inside: Knowledge) -> Expr | None:
    if not is_guarded(term):
        return None
    tests = operands(AND, term.args[0])
    for test in tests:
        slope, place = _edge(test, index) or (ZERO, ZERO)
        if slope in (ONE, MINUS_ONE) and inside.is_whole(place):
            rest = IF(AND(TRUE, *(other for other in tests if other is not test)), term.args[1], 0)
            limits = (MAX(lower, place), upper) if slope is ONE else (lower, MIN(upper, place))
            return SUM(rest, index, *limits)
    return None


def _only_term(term: Expr, index: Expr, lower: Expr, upper: Expr, known: Knowledge) -> Expr | None:
    """The sum, if its limits and the term's support leave at most one place."""
    own = term.symbols | lower.symbols | upper.symbols | {index}
    conditions = [*within(index, lower, upper), *support(term, known.over(index, lower, upper))]
    edges = [edge for each in conditions if each.symbols <= own and (edge := _edge(each, index))]
    for (rise, first), (fall, last) in product(edges, repeat=2):
        if rise.value > 0 > fall.value and first is last:
            if known.is_whole(first):
                return _simplest(_term_at(term, index, lower, upper, first), known)
            is_whole = relation(FLOOR(first), "=", first)
            return _simplest(_term_at(term, index, lower, upper, FLOOR(first), [is_whole]), known)
    return None
