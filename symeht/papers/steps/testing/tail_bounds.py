"""Rules for the probability of an event: the union bound, and the inequalities named after Markov and others."""

from collections.abc import Iterator

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, MUL, factors_of, terms_of
from symeht.expressions.conditions import AND, OR, REVERSED, TRUE, cases, is_relation, opposite, relation
from symeht.expressions.functions import ABS, INFINITY
from symeht.expressions.ranges import FILLED_MAXIMUM, MAXIMUM, SUM
from symeht.expressions.tree import ONE, ZERO, Expr, call, fresh_symbol, node, simplified, subtrees, symbol
from symeht.expressions.uninterpreted import EXPECTATION, GIVEN, PROBABILITY, VARIANCE
from symeht.papers.steps.testing.lemmas import Rule
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.linearity import is_random, mean_of
from symeht.papers.steps.testing.roles import Roles

MEAN, PR, VAR = call("E"), call("Pr"), call("Var")
FOR_COUNTS = "if the variable counts"
_MU, _N = symbol("mu"), symbol("n")
_CHEBYSHEV, _CHERNOFF = "by Chebyshev's inequality", "if Chernoff's bound applies"
_AVERAGES = ("bar_", "overline_", "hat_", "widehat_")


def about_a_chance(letter: Expr, event: Expr, roles: Roles) -> Iterator[Rule]:
    """`letter` is that of the operator. A bound on the opposite event is one from the other side."""
    yield from _about_an_event(letter, event, roles)
    yield from map(_for_the_opposite, _about_an_event(letter, negation(event), roles))


def exponential_bounds(event: Expr, roles: Roles) -> Iterator[Rule]:
    """Those of Chernoff and Hoeffding, in the strongest usual forms, from which the others follow."""
    if not is_relation(event) or event.head.name[0] not in "<>" or is_random(event.args[1], roles):
        return
    for bounds in (_by_chernoff, _by_hoeffding):
        yield from bounds(event, roles)
        yield from map(_for_the_opposite, bounds(opposite(event), roles))


def negation(event: Expr) -> Expr:
    if is_relation(event):
        return opposite(event)
    if event.head is opaque.COMPLEMENT:
        return event.args[0]
    if event.head in (opaque.INTERSECTION, AND):
        return node(OR if event.head is AND else opaque.UNION, *map(negation, event.args))
    if event.head is opaque.INTERSECTION_OVER:
        return node(opaque.UNION_OVER, negation(event.args[0]), *event.args[1:])
    return node(opaque.COMPLEMENT, event)


def chance(variable: Expr, sign: str, value: Expr) -> Expr:
    return node(PROBABILITY, PR, relation(variable, sign, value))


def second_moment(variable: Expr, roles: Roles) -> Expr:
    """By its variance and its mean, which for X − E[X] is 0."""
    letter = next((part.args[0] for part in subtrees(variable) if part.head is EXPECTATION), MEAN)
    return _variance_of(variable, roles) + simplified(mean_of(letter, variable, roles)) ** 2


def _for_the_opposite(rule: Rule) -> Rule:
    """A bound of 1 or more says nothing of it."""
    return rule._replace(sign=REVERSED[rule.sign], body=cases([(ONE - rule.body, relation(rule.body, "<", ONE))]))


def _about_an_event(letter: Expr, event: Expr, roles: Roles) -> Iterator[Rule]:
    if event.head in (opaque.UNION, OR):
        yield Rule("<=", node(ADD, *(node(PROBABILITY, letter, each) for each in _joined_in(event))))
    elif event.head is opaque.UNION_OVER:
        each, index, members = event.args
        term = node(PROBABILITY, letter, each)
        is_range = members.head is opaque.INTEGER_RANGE
        yield Rule(
            "<=", node(SUM, term, index, *members.args) if is_range else node(opaque.SUM_OVER, term, index, members)
        )
    elif event.head in (opaque.INTERSECTION, AND) and len(event.args) == 2:
        for first, second in (event.args, event.args[::-1]):
            yield Rule("=", node(PROBABILITY, letter, first) * node(PROBABILITY, letter, node(GIVEN, second, first)))
    elif is_relation(event) and not is_random(event.args[1], roles):
        yield from _about_a_tail(event.args[0], event.head.name, event.args[1], roles)


def _about_a_tail(variable: Expr, sign: str, threshold: Expr, roles: Roles) -> Iterator[Rule]:
    mean = mean_of(MEAN, variable, roles)
    if sign == "=" and threshold is ZERO:
        yield Rule("<=", _variance_of(variable, roles) / mean**2)
    if sign[0] in "<>" and name_of(variable):
        bound = _variance_of(variable, roles) / (threshold - mean) ** 2
        yield Rule("<=", _in_the_tail(bound, threshold, sign, mean), _CHEBYSHEV)
    if sign[0] != ">":
        return
    if variable.head in (MAXIMUM, FILLED_MAXIMUM):
        yield Rule("<=", node(SUM, chance(variable.args[0], sign, threshold), *variable.args[1:]))
    elif variable.head is ABS and threshold is not ZERO:
        yield Rule("<=", second_moment(variable.args[0], roles) / threshold**2, _CHEBYSHEV)
    elif threshold is not ZERO:
        yield Rule("<=", mean / threshold, "by Markov's inequality")
    elif sign == ">":
        yield Rule("<=", mean, FOR_COUNTS)
    if name_of(variable):
        value, first = fresh_symbol("k", variable.symbols | threshold.symbols), threshold + int(sign == ">")
        yield Rule("=", node(SUM, chance(variable, "=", value), value, first, INFINITY), FOR_COUNTS)


def _in_the_tail(bound: Expr, threshold: Expr, sign: str, mean: Expr) -> Expr:
    """It says nothing of a threshold on the wrong side of the mean."""
    return cases([(bound, relation(threshold, sign[0] + "=", mean)), (ONE, TRUE)])


def _by_chernoff(tail: Expr, roles: Roles) -> Iterator[Rule]:
    """What is taken off the variable between bars is its mean, and so is a μ in its threshold."""
    (variable, threshold), sign = tail.args, tail.head.name

    def bound(mean: Expr, end: Expr) -> Expr:
        return EXP(end - mean) * (mean / end) ** end

    if variable.head is not ABS:
        for mean in (mean_of(MEAN, variable, roles), *threshold.symbols & {_MU}):
            yield Rule("<=", _in_the_tail(bound(mean, threshold), threshold, sign, mean), _CHERNOFF)
    elif sign[0] == ">" and (centre := _constant_part(variable.args[0], roles)) is not ZERO:
        mean = -centre
        below = cases([(bound(mean, mean - threshold), threshold < mean), (EXP(-mean), TRUE)])
        yield Rule("<=", bound(mean, mean + threshold) + below, _CHERNOFF)


def _by_hoeffding(tail: Expr, roles: Roles) -> Iterator[Rule]:
    """For a sum or an average of n terms between 0 and 1. In X − a ≥ t, the a is taken for the mean."""
    (variable, threshold), sign = tail.args, tail.head.name
    sides = 2 if variable.head is ABS else 1
    variable = variable.args[0] if variable.head is ABS else variable
    if sides == 2 and sign[0] == "<":
        return
    is_centred = _constant_part(variable, roles) is not ZERO
    mean = ZERO if is_centred or sides == 2 else mean_of(MEAN, variable, roles)
    random = [term for term in terms_of(variable) if is_random(term, roles)]
    if len(random) == 1 and (is_centred or sides == 1):
        bound = sides * EXP(-2 * simplified(threshold - mean) ** 2 / _squared_ranges(random[0]))
        tail_of = bound if is_centred else _in_the_tail(bound, simplified(threshold - mean), sign, ZERO)
        yield Rule("<=", tail_of, "if Hoeffding's bound applies")


def _squared_ranges(total: Expr) -> Expr:
    """Their sum over its terms: n for a sum of n, and 1/n for their average."""
    sums = [each for each in factors_of(total) if each.head is SUM]
    if len(sums) != 1:
        return 1 / _N if name_of(total).startswith(_AVERAGES) else _N
    scale = node(MUL, ONE, *(each for each in factors_of(total) if each is not sums[0]))
    return scale**2 * (sums[0].args[3] - sums[0].args[2] + 1)


def _constant_part(variable: Expr, roles: Roles) -> Expr:
    return sum((term for term in terms_of(variable) if not is_random(term, roles)), ZERO)


def _variance_of(variable: Expr, roles: Roles) -> Expr:
    """A constant term does not change it."""
    random = [term for term in terms_of(variable) if is_random(term, roles)]
    return node(VARIANCE, VAR, node(ADD, *random) if random else variable)


def _joined_in(union: Expr) -> list[Expr]:
    return [each for part in union.args for each in _joined_in(part)] if union.head in (opaque.UNION, OR) else [union]
