"""Rules that authors use without a word. They lead from a quantity of a step to those that the paper has bounded."""

from collections.abc import Iterator
from contextlib import suppress

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, POW, factors_of
from symeht.expressions.conditions import REVERSED, is_relation, opposite
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import PRODUCT, SUM
from symeht.expressions.tree import ONE, TWO, ZERO, Expr, fresh_symbol, node, substituted, subtrees
from symeht.expressions.uninterpreted import EXPECTATION, GIVEN, PROBABILITY, SUMS, VARIANCE
from symeht.papers.steps.claim import Claim, Known, Relation
from symeht.papers.steps.testing.lemmas import Rule
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.linearity import mean_of, sum_by_terms
from symeht.papers.steps.testing.roles import Roles, as_event
from symeht.papers.steps.testing.tail_bounds import (
    FOR_COUNTS,
    MEAN,
    VAR,
    about_a_chance,
    chance,
    exponential_bounds,
    negation,
    second_moment,
)

_FOR_INDEPENDENT = "for independent terms"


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
                rules += exponential_bounds(part.args[1], roles)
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
    if lhs.head is PROBABILITY and inside.head is GIVEN:
        whole, condition = (lhs.with_args([letter, each]) for each in inside.args)
        if sign[0] != "<":
            yield known._replace(relation=Relation(whole, ">=", rhs * condition))
        if sign[0] != ">" and inside.args[1].head is not opaque.LIST:
            failure = lhs.with_args([letter, negation(inside.args[1])])
            yield known._replace(relation=Relation(whole, "<=", rhs + failure))
    if lhs.head is PROBABILITY and (name_of(inside) or inside.head is opaque.COMPLEMENT):
        yield known._replace(relation=Relation(lhs.with_args([letter, negation(inside)]), REVERSED[sign], ONE - rhs))
    if lhs.head is PROBABILITY and is_relation(inside):
        other_way = Relation(lhs.with_args([letter, opposite(inside)]), REVERSED[sign], ONE - rhs)
        yield known._replace(relation=other_way)
        yield from (known._replace(relation=mean) for tail in (known.relation, other_way) for mean in _least_mean(tail))
        if inside.head.name == "=" and inside.args[1] is ONE:  # its variable is most likely an indicator
            yield known._replace(relation=Relation(node(EXPECTATION, MEAN, inside.args[0]), sign, rhs))


def _least_mean(tail: Relation) -> Iterator[Relation]:
    """Pr[T ≥ t] ≥ q gives E[T] ≥ t q, since a time or a count is not negative."""
    event = tail.lhs.args[1]
    if event.head.name[0] == ">" and tail.sign[0] != "<" and name_of(event.args[0]) and event.args[1] is not ZERO:
        yield Relation(node(EXPECTATION, MEAN, event.args[0]), ">=", event.args[1] * tail.rhs)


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
            yield from about_a_chance(letter, inside, roles)


def _about_a_count(term: Expr, collection: Expr) -> Iterator[Rule]:
    """Of a sum of equal terms."""
    if collection.head is opaque.SET_DIFFERENCE:
        yield Rule("<=", term * node(opaque.SIZE, collection.args[0]))
    elif name_of(collection):
        yield Rule("=", term * node(opaque.SIZE, collection))


def _about_a_mean(letter: Expr, variable: Expr, roles: Roles) -> Iterator[Rule]:
    yield Rule("=", mean_of(letter, variable, roles))
    if variable.head is POW and variable.args[1] is TWO:
        yield Rule("=", second_moment(variable.args[0], roles))
    elif name_of(variable):
        value = fresh_symbol("k", variable.symbols)
        yield Rule("=", node(SUM, value * chance(variable, "=", value), value, ZERO, INFINITY), FOR_COUNTS)
        yield Rule("=", node(SUM, chance(variable, ">=", value), value, ONE, INFINITY), FOR_COUNTS)
        yield Rule("=", node(SUM, chance(variable, ">", value), value, ZERO, INFINITY), FOR_COUNTS)
    elif variable.head is EXP and (total := _sum_in(variable.args[0])):
        term = substituted(variable, {total: total.args[0]})
        yield Rule("=", node(PRODUCT, node(EXPECTATION, letter, term), *total.args[1:]), _FOR_INDEPENDENT)


def _about_a_variance(variable: Expr, roles: Roles) -> Iterator[Rule]:
    if variable.head in SUMS:
        term, *run = variable.args
        yield Rule("=", variable.with_args([node(VARIANCE, VAR, term), *run]), _FOR_INDEPENDENT)
    else:
        yield Rule("=", mean_of(MEAN, variable**2, roles) - mean_of(MEAN, variable, roles) ** 2)


def _has_exponential(side: Expr) -> bool:
    return any(part.head in (EXP, POW) and part.args[-1].symbols for part in subtrees(side))


def _sum_in(exponent: Expr) -> Expr | None:
    return next((each for each in factors_of(exponent) if each.head is SUM), None)
