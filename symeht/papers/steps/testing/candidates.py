"""All that a step may take from earlier lines, as definitions of its parts."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.functions import INFINITY
from symeht.expressions.laws import continuous_law_of
from symeht.expressions.tree import ZERO, Expr, node, ordered, substituted, subtrees, symbol, symbols_in
from symeht.papers.proof_kernel.orders.members import orders_in
from symeht.papers.steps.claim import NOWHERE, Claim, Definition, Known, Relation
from symeht.papers.steps.testing.ingredients import cancelled, unknown_quantities
from symeht.papers.steps.testing.law_facts import facts_from_law
from symeht.papers.steps.testing.lemmas import Instance, instances_of, solutions_of, with_subscripts_as_indices, within
from symeht.papers.steps.testing.letters import count_of, name_of, named_parts
from symeht.papers.steps.testing.master_theorem import by_the_master_theorem
from symeht.papers.steps.testing.member_ranges import members_in_range
from symeht.papers.steps.testing.recurrences import as_recurrence, unrolled
from symeht.papers.steps.testing.roles import Roles
from symeht.papers.steps.testing.runtime_theorems import by_runtime_theorems
from symeht.papers.steps.testing.textbook import consequences_of, rules_for

_MAX_SOLVED = 3  # of the nearest equations, of those with no other names than the step's, and of such inequalities
_TUNED = ("lambda", "eta", "theta", "alpha", "beta", "gamma", "epsilon", "varepsilon", "s", "t")
_TRIED = symbol("value of a parameter")
_MAX_CHAINED = 4  # facts whose other sides are looked up in turn


def candidates_for(claim: Claim, stated: Sequence[Definition], roles: Roles) -> Iterator[Instance]:
    """The nearest first, as far as that is known."""
    relation = claim.relation
    sides = relation.lhs, relation.rhs
    formulas = [each for each in (*claim.definitions, *stated) if not (each.is_law and continuous_law_of(each.body))]
    yield from ((each,) for each in formulas[::-1])
    usable = [each for each in claim.known[::-1] if each.relation.sign == "=" or not is_identity(relation)]
    usable = [each for each in usable if each.relation != relation or each.is_derived]  # a repetition is no evidence
    if not is_identity(relation):
        yield from ((each,) for each in members_in_range(claim, usable[::-1], roles))
    concluded = [each for known in usable for each in consequences_of(known)]
    concluded += [each for law in claim.definitions[::-1] for each in facts_from_law(law)]
    facts = [each for each in (*usable, *concluded) if each.relation.sign == "=" or not is_identity(relation)]
    for known in (*facts, *(each for recurrence in usable for each in unrolled(recurrence))):
        yield from instances_of(known, sides)
    yield from _chained(sides, facts)
    yield from (each for known in usable for each in _at_the_best_value(known, sides))
    yield from _by_rules(claim, facts, roles)
    yield from ((each,) for known in usable for each in as_recurrence(known))
    own_fact = cancelled(relation)
    for known in usable:  # the fact that an earlier step used is often used again
        if (fact := cancelled(known.relation)) not in (known.relation, own_fact):
            yield from instances_of(known._replace(relation=fact), sides)
    for known in _worth_solving(usable, relation):
        yield from ((each,) for each in solutions_of(_for_every_index(known, relation), sides))


def is_identity(relation: Relation) -> bool:
    """No bound can show one, and it does not hold by chance."""
    return relation.sign == "=" and not any(map(opaque.has_indefinite, (relation.lhs, relation.rhs)))


def _chained(sides: Sequence[Expr], facts: Sequence[Known]) -> Iterator[Instance]:
    """E[T] ≤ Σ 1/s_i leads on to what is known of the s_i."""
    bounds = (each for known in facts for instance in instances_of(known, sides) for each in instance)
    for bound in islice(bounds, _MAX_CHAINED):
        if further := _facts_about(bound.body, [each for each in facts if each.place != bound.place], sides):
            yield bound, *further


def _at_the_best_value(known: Known, sides: Sequence[Expr]) -> Iterator[Instance]:
    """A bound such as R ≤ a/η + η T holds for each η, and a step without an η may have taken the best."""
    lhs, sign, rhs = known.relation
    if sign[0] not in "<>" or opaque.has_indefinite(rhs) or not any(lhs in subtrees(side) for side in sides):
        return
    for parameter in ordered(rhs.symbols - symbols_in(lhs, *sides, *opaque.opaque_in(rhs))):
        if parameter.name in _TUNED and count_of(parameter, rhs) > 1:
            optimiser, bound = (
                opaque.MINIMISER if sign[0] == "<" else opaque.MAXIMISER,
                substituted(rhs, {parameter: _TRIED}),
            )
            best = node(optimiser, bound, _TRIED, node(opaque.INTERVAL, ZERO, INFINITY))
            value = Definition(parameter, (), best, rule=f"at the best {parameter.name}")
            yield Definition(lhs, (), within(sign, rhs), known.place), value


def _by_rules(claim: Claim, facts: Sequence[Known], roles: Roles) -> Iterator[Instance]:
    """A rule is of use if it leads to a fact, or if it is a bound in quantities that the step names itself."""
    sides = claim.relation.lhs, claim.relation.rhs
    named = {*(part for side in sides for part in subtrees(side)), *(each.body for each in claim.definitions)}
    for quantity, rule in chain(rules_for(claim, roles), by_runtime_theorems(claim), by_the_master_theorem(claim)):
        if rule.sign == "=" or not is_identity(claim.relation):
            further = _facts_about(rule.body, facts, sides)
            is_news = rule.sign != "=" or rule.place != NOWHERE
            if further or (is_news and opaque.opaque_in(rule.body) <= named):
                yield Definition(quantity, (), within(rule.sign, rule.body), rule.place, rule.name), *further


def _for_every_index(known: Known, step: Relation) -> Known:
    """What holds for the a_t of one round holds for each a_t of a sum over the rounds."""
    lhs, sign, rhs = known.relation
    general = Relation(with_subscripts_as_indices(lhs), sign, with_subscripts_as_indices(rhs))
    return known if _indices_in(step).isdisjoint(general.both_sides.symbols) else known._replace(relation=general)


def _indices_in(step: Relation) -> set[Expr]:
    return {part.args[1] for part in subtrees(step.both_sides) if part.head.binds}


def _worth_solving(facts: Sequence[Known], step: Relation) -> list[Known]:
    equations = [each for each in facts if each.relation.sign == "="]
    further = [each for each in equations[_MAX_SOLVED:] if _has_only_names_of(each.relation, step)]
    bounds = [each for each in facts if each.relation.sign != "=" and _has_only_names_of(each.relation, step)]
    return [*equations[:_MAX_SOLVED], *further[:_MAX_SOLVED], *bounds[:_MAX_SOLVED]]


def _facts_about(formula: Expr, facts: Sequence[Known], sides: Sequence[Expr]) -> list[Definition]:
    """The nearest for each of its unknown quantities. One with order terms needs some in the sides of the step."""
    parts = [formula, *(term for side in sides for term in orders_in(side))]
    quantities = {part for part in subtrees(formula) if unknown_quantities(part)}
    used: dict[Expr, Definition] = {}
    for definition in (each for fact in facts for instance in instances_of(fact, parts) for each in instance):
        if definition.use in quantities:
            used.setdefault(definition.use, definition)
    return list(used.values())


def _has_only_names_of(known: Relation, step: Relation) -> bool:
    """A function or family may stand at another place, as the f(X) of a bound on f(X ∪ {v}) − f(X) does."""
    own, theirs = ({*named_parts(each.both_sides)} for each in (step, known))
    letters = {name_of(each) for each in own if each.args}
    return len(theirs) > 1 and all(name_of(each) in letters for each in theirs - own - _indices_in(step))
