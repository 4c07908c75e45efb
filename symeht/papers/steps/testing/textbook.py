"""Rules that authors use without a word. They lead from a quantity of a step to those that the paper has bounded."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, POW, factors_of, terms_of
from symeht.expressions.conditions import OR, REVERSED, TRUE, cases, is_relation, opposite, relation
from symeht.expressions.functions import ABS, INFINITY
from symeht.expressions.ranges import FILLED_MAXIMUM, MAXIMUM, PRODUCT, SUM
from symeht.expressions.tree import ONE, TWO, ZERO, Expr, call, fresh_symbol, node, simplified, substituted, subtrees
from symeht.expressions.uninterpreted import EXPECTATION, GIVEN, PROBABILITY, VARIANCE
from symeht.papers.steps.claim import NOWHERE, Claim, Known, Place, Relation
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.linearity import SUMS, is_random, mean_of, sum_by_terms
from symeht.papers.steps.testing.roles import Roles, as_event

_E, _PR, _VAR = call("E"), call("Pr"), call("Var")
_FOR_COUNTS, _FOR_INDEPENDENT = "if the variable counts", "for independent terms"


class Rule(NamedTuple):
    """A quantity stands in this relation to the body."""

    sign: str
    body: Expr
    name: str = ""  # as a reason gives it; one that always holds needs none
    place: Place = NOWHERE  # of the line to which it is applied


def rules_for(claim: Claim, roles: Roles) -> Iterator[tuple[Expr, Rule]]:
    """For each quantity of the step."""
    formulas = {each.use: each.body for each in claim.definitions if each.body.head in (ADD, *SUMS)}
    events = {each.use: event for each in claim.definitions if (event := as_event(each.body)) is not None}
    sides = claim.relation.lhs, claim.relation.rhs
    for part in dict.fromkeys(part for side in sides for part in subtrees(side)):
        with suppress(ArithmeticError, TypeError):
            rules = [*_about(part, roles)]
            if part.head in opaque.OF_RANDOM_VARIABLES and (whole := substituted(part, formulas)) is not part:
                capitals = {name_of(each) for each in subtrees(whole.args[1]) if name_of(each)[:1].isupper()}
                rules += _about(whole, Roles(random=roles.random | capitals))
            if part.head is PROBABILITY and (whole := substituted(part, events)) is not part:
                rules += [Rule("=", whole), *_about(whole, roles)]
            if part.head is PROBABILITY and any(map(_has_exponential, sides)):
                rules += _by_chernoff(part.args[1], roles)
            yield from ((part, rule) for rule in rules if part not in subtrees(rule.body))


def consequences_of(known: Known) -> Iterator[Known]:
    """What a statement about a probability or a conditional mean also says."""
    lhs, sign, rhs = known.relation
    if lhs.head not in (PROBABILITY, EXPECTATION) or sign not in REVERSED or sign == "!=":
        return
    letter, inside = lhs.args
    if lhs.head is EXPECTATION and inside.head is GIVEN and (value := _in_any_state(rhs, inside.args[1])):
        mean = lhs.with_args([letter, inside.args[0]])
        yield known._replace(relation=Relation(mean, sign, node(EXPECTATION, letter, value)))
    if lhs.head is PROBABILITY and inside.head is GIVEN and sign[0] != "<":
        chance, condition = (lhs.with_args([letter, each]) for each in inside.args)
        yield known._replace(relation=Relation(chance, ">=", rhs * condition))
    if lhs.head is PROBABILITY and is_relation(inside):
        other_way = Relation(lhs.with_args([letter, opposite(inside)]), REVERSED[sign], ONE - rhs)
        yield known._replace(relation=other_way)
        yield from (known._replace(relation=mean) for tail in (known.relation, other_way) for mean in _least_mean(tail))
        if inside.head.name == "=" and inside.args[1] is ONE:  # its variable is most likely an indicator
            yield known._replace(relation=Relation(node(EXPECTATION, _E, inside.args[0]), sign, rhs))


def _least_mean(tail: Relation) -> Iterator[Relation]:
    """Pr[T ≥ t] ≥ q gives E[T] ≥ t q, since a time or a count is not negative."""
    event = tail.lhs.args[1]
    if event.head.name[0] == ">" and tail.sign[0] != "<" and name_of(event.args[0]) and event.args[1] is not ZERO:
        yield Relation(node(EXPECTATION, _E, event.args[0]), ">=", event.args[1] * tail.rhs)


def _in_any_state(bound: Expr, given: Expr) -> Expr | None:
    """The bound as a random variable, if it is given X_t, or X_t = s for an s that it has."""
    if name_of(given):
        return bound
    is_a_state = given.head.name == "=" and given.args[1].is_symbol and given.args[1] in bound.symbols
    return substituted(bound, {given.args[1]: given.args[0]}) if is_a_state else None


def _about(part: Expr, roles: Roles) -> Iterator[Rule]:
    if part.head in SUMS and opaque.has_opaque(part.args[0]):
        yield Rule("=", sum_by_terms(part))
    elif part.head is opaque.SUM_OVER and part.args[1] not in part.args[0].symbols:
        yield from _about_a_count(part.args[0], part.args[2])
    elif part.head in opaque.OF_RANDOM_VARIABLES and part.args[1].head is not GIVEN:
        letter, inside = part.args
        if part.head is EXPECTATION:
            yield from _about_a_mean(letter, inside, roles)
        elif part.head is VARIANCE:
            yield from _about_a_variance(inside, roles)
        elif part.head is PROBABILITY:
            yield from _about_a_chance(letter, inside, roles)


def _about_a_count(term: Expr, collection: Expr) -> Iterator[Rule]:
    """Of a sum of equal terms."""
    if collection.head is opaque.SET_DIFFERENCE:
        yield Rule("<=", term * node(opaque.SIZE, collection.args[0]))
    elif name_of(collection):
        yield Rule("=", term * node(opaque.SIZE, collection))


def _about_a_mean(letter: Expr, variable: Expr, roles: Roles) -> Iterator[Rule]:
    yield Rule("=", mean_of(letter, variable, roles))
    if variable.head is POW and variable.args[1] is TWO:
        yield Rule("=", _second_moment(variable.args[0], roles))
    elif name_of(variable):
        value = fresh_symbol("k", variable.symbols)
        yield Rule("=", node(SUM, value * _chance(variable, "=", value), value, ZERO, INFINITY), _FOR_COUNTS)
        yield Rule("=", node(SUM, _chance(variable, ">=", value), value, ONE, INFINITY), _FOR_COUNTS)
        yield Rule("=", node(SUM, _chance(variable, ">", value), value, ZERO, INFINITY), _FOR_COUNTS)
    elif variable.head is EXP and (total := _sum_in(variable.args[0])):
        term = substituted(variable, {total: total.args[0]})
        yield Rule("=", node(PRODUCT, node(EXPECTATION, letter, term), *total.args[1:]), _FOR_INDEPENDENT)


def _about_a_variance(variable: Expr, roles: Roles) -> Iterator[Rule]:
    if variable.head in SUMS:
        term, *run = variable.args
        yield Rule("=", variable.with_args([node(VARIANCE, _VAR, term), *run]), _FOR_INDEPENDENT)
    else:
        yield Rule("=", mean_of(_E, variable**2, roles) - mean_of(_E, variable, roles) ** 2)


def _about_a_chance(letter: Expr, event: Expr, roles: Roles) -> Iterator[Rule]:
    """The union bound, and the inequalities of Markov and Chebyshev."""
    if event.head in (opaque.UNION, OR):
        yield Rule("<=", node(ADD, *(node(PROBABILITY, letter, each) for each in _joined_in(event))))
    elif event.head is opaque.UNION_OVER:
        each, index, members = event.args
        term = node(PROBABILITY, letter, each)
        is_range = members.head is opaque.INTEGER_RANGE
        yield Rule(
            "<=", node(SUM, term, index, *members.args) if is_range else node(opaque.SUM_OVER, term, index, members)
        )
    elif is_relation(event) and not is_random(event.args[1], roles):
        yield from _about_a_tail(event.args[0], event.head.name, event.args[1], roles)


def _about_a_tail(variable: Expr, sign: str, threshold: Expr, roles: Roles) -> Iterator[Rule]:
    if sign == "=" and threshold is ZERO:
        yield Rule("<=", _variance_of(variable, roles) / mean_of(_E, variable, roles) ** 2)
    if sign not in (">", ">="):
        return
    if variable.head in (MAXIMUM, FILLED_MAXIMUM):
        yield Rule("<=", node(SUM, _chance(variable.args[0], sign, threshold), *variable.args[1:]))
    elif variable.head is ABS and threshold is not ZERO:
        yield Rule("<=", _second_moment(variable.args[0], roles) / threshold**2, "by Chebyshev's inequality")
    elif threshold is not ZERO:
        yield Rule("<=", mean_of(_E, variable, roles) / threshold, "by Markov's inequality")
    elif sign == ">":
        yield Rule("<=", mean_of(_E, variable, roles), _FOR_COUNTS)
    if name_of(variable):
        value, first = fresh_symbol("k", variable.symbols | threshold.symbols), threshold + int(sign == ">")
        yield Rule("=", node(SUM, _chance(variable, "=", value), value, first, INFINITY), _FOR_COUNTS)


def _by_chernoff(event: Expr, roles: Roles) -> Iterator[Rule]:
    """In its strongest usual form, from which the others follow."""
    if is_relation(event) and event.head.name[0] in "<>" and not is_random(event.args[1], roles):
        mean, threshold = mean_of(_E, event.args[0], roles), event.args[1]
        bound = EXP(threshold - mean) * (mean / threshold) ** threshold
        is_in_the_tail = relation(threshold, event.head.name[0] + "=", mean)
        yield Rule("<=", cases([(bound, is_in_the_tail), (ONE, TRUE)]), "if Chernoff's bound applies")


def _has_exponential(side: Expr) -> bool:
    return any(part.head in (EXP, POW) and part.args[-1].symbols for part in subtrees(side))


def _sum_in(exponent: Expr) -> Expr | None:
    return next((each for each in factors_of(exponent) if each.head is SUM), None)


def _second_moment(variable: Expr, roles: Roles) -> Expr:
    """By its variance and its mean, which for X − E[X] is 0."""
    letter = next((part.args[0] for part in subtrees(variable) if part.head is EXPECTATION), _E)
    return _variance_of(variable, roles) + simplified(mean_of(letter, variable, roles)) ** 2


def _variance_of(variable: Expr, roles: Roles) -> Expr:
    """A constant term does not change it."""
    random = [term for term in terms_of(variable) if is_random(term, roles)]
    return node(VARIANCE, _VAR, node(ADD, *random) if random else variable)


def _chance(variable: Expr, sign: str, value: Expr) -> Expr:
    return node(PROBABILITY, _PR, relation(variable, sign, value))


def _joined_in(union: Expr) -> list[Expr]:
    return [each for part in union.args for each in _joined_in(part)] if union.head in (opaque.UNION, OR) else [union]
