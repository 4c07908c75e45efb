"""Which of the paper's definitions and earlier results a step is likely to use.

Most of them have nothing to do with it, or give its letters the meaning of another chapter. Those that it does use
show by what they do: put into the step, they leave its two sides with more of the same ingredients.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symeht.deadline import check_time
from symeht.expressions import uninterpreted as opaque
from symeht.expressions.tree import ZERO, Expr, substituted, subtrees, symbols_in
from symeht.papers.steps.claim import Claim, Definition, Relation
from symeht.papers.steps.testing.candidates import candidates_for, is_identity
from symeht.papers.steps.testing.ingredients import cancelled, ingredients, unknown_quantities
from symeht.papers.steps.testing.lemmas import MADE_UP, SLACK, Instance
from symeht.papers.steps.testing.letters import INDEXED, is_capital, name_of
from symeht.papers.steps.testing.naming import Naming
from symeht.papers.steps.testing.roles import Roles

_MAX_BRIDGES = 12
_MAX_INSTANCES = 5  # in one bridge
_BEAM = 4  # bridges of each length that are built on
_MAX_SIZE = 1500  # nodes of a step with its definitions put in
_MAX_NESTING = 6
_NEAR = 40  # lines


class Bridge(NamedTuple):
    """Definitions that may lead from one side of a step to the other."""

    definitions: tuple[Definition, ...]
    unfolded: Relation  # the step with them put in
    gap: int  # in how many ingredients its sides then differ


def bridges_for(claim: Claim, stated: Sequence[Definition], roles: Roles) -> list[Bridge]:
    """The likeliest first. `stated` are the equations among its hypotheses, the nearest last."""
    candidates = [each for each in candidates_for(claim, stated, roles) if not (each and _ends_chance(each[0], roles))]
    bridges = [each for each in _Search(claim, candidates, roles).best() if not _is_far_fetched(each, claim)]
    found = [each for bridge in bridges for each in (bridge, *_with_first_values(bridge, claim.definitions))]
    if first := tuple(each for each in claim.definitions if _is_a_term_of_its_sums(each, claim, roles)):
        found.append(Bridge(first, claim.relation, 0))
    return found


def _is_a_term_of_its_sums(definition: Definition, claim: Claim, roles: Roles) -> bool:
    """As the a_0 = 1 just before a sum over a_t is."""
    use, body, place = definition.use, definition.body, definition.place
    is_near = place.is_near(claim.place, _NEAR)
    return is_near and use.is_symbol and use.name[-1].isdigit() and name_of(use) in roles.families and not body.symbols


def _is_far_fetched(bridge: Bridge, claim: Claim) -> bool:
    """A bound on the X of another chapter may well be below this one. So a remote line must explain every letter."""
    if (
        not bridge.gap
        or is_identity(claim.relation)
        or all(each.place not in claim.remote for each in bridge.definitions)
    ):
        return False
    brought = [part for each in bridge.definitions for part in (each.use, each.body)]
    return symbols_in(*brought) - {SLACK} != claim.relation.both_sides.symbols


def _ends_chance(definition: Definition, roles: Roles) -> bool:
    """The X = 1 or X = x of some event is no formula for the X of E[X]. With it, most slips would hold."""
    use, body = definition.use, definition.body
    is_variable = use.is_symbol and is_capital(use.name) and name_of(use) in roles.random
    return is_variable and not opaque.has_opaque(body) and not any(is_capital(each.name) for each in body.symbols)


def _with_first_values(bridge: Bridge, definitions: Sequence[Definition]) -> Iterator[Bridge]:
    """The a_0 = 0 of a recurrence stands nowhere in a step about a_t."""
    recurring = {
        name_of(each.use) for each in bridge.definitions if name_of(each.use) in map(name_of, subtrees(each.body))
    }
    first = [each for each in definitions if not each.parameters and each not in bridge.definitions]
    if first := [each for each in first if name_of(each.use) in recurring - {""} and not each.body.symbols]:
        yield bridge._replace(definitions=(*bridge.definitions, *first))


def unfolded(relation: Relation, definitions: Sequence[Definition], roles: Roles) -> Relation:
    """It shows what the sides are made of, but is not to be computed: a recurrence is put in only once."""
    naming = Naming(definitions, roles.families, roles.letters)
    return Relation(_put_in(relation.lhs, naming), relation.sign, _put_in(relation.rhs, naming))


class _Search:
    def __init__(self, claim: Claim, candidates: list[Instance], roles: Roles) -> None:
        self._relation, self._candidates, self._roles = claim.relation, candidates, roles
        self._remote = set(claim.remote)
        definitions = [each for instance in candidates for each in instance]
        parts = [part for each in definitions for part in (each.use, *subtrees(each.body))]
        self._families = roles.families | {name_of(part) for part in parts if part.head in INDEXED}
        self._start = Bridge((), claim.relation, self._gap(claim.relation))

    def best(self) -> list[Bridge]:
        found: dict[frozenset[Definition], Bridge] = {}
        seen: set[frozenset[Definition]] = set()
        beam = [(self._start, self._start.gap)]  # each with the least gap on the way to it
        for _ in range(_MAX_INSTANCES):
            longer: list[tuple[Bridge, int]] = []
            for bridge, least in beam:
                is_of_use = not bridge.definitions or frozenset(bridge.definitions) in found
                for step in self._continuations(bridge, seen):
                    longer.append((step, min(least, step.gap)))
                    if step.gap < least or (step.gap == least and is_of_use and self._may_matter(bridge, step)):
                        found[frozenset(step.definitions)] = step
            beam = sorted(longer, key=lambda pair: self._cost(pair[0]))[:_BEAM]
        return sorted(found.values(), key=self._cost)[:_MAX_BRIDGES]

    def _cost(self, bridge: Bridge) -> int:
        """A letter that stays unexplained counts as much as a remote line, or as two near ones."""
        sources = {(each.place, each.rule) for each in bridge.definitions}
        remote = sum(place in self._remote for place, _ in sources)
        return 2 * (bridge.gap + remote) + len(sources)

    def _continuations(self, bridge: Bridge, seen: set[frozenset[Definition]]) -> Iterator[Bridge]:
        parts = {part for side in (bridge.unfolded.lhs, bridge.unfolded.rhs) for part in subtrees(side)}
        letters = {name_of(part).partition("_")[0] for part in parts}
        taken = {each.use for each in bridge.definitions}
        for instance in self._candidates:
            check_time()
            first, definitions = instance[0], bridge.definitions + instance
            is_in_step = name_of(first.use).partition("_")[0] in letters if first.parameters else first.use in parts
            if is_in_step and first.use not in taken and frozenset(definitions) not in seen:
                seen.add(frozenset(definitions))
                relation = unfolded(self._relation, definitions, self._roles)
                is_new = relation != bridge.unfolded and relation.lhs.size + relation.rhs.size < _MAX_SIZE
                if is_new and not _is_circular(definitions, relation):
                    yield Bridge(definitions, relation, self._gap(relation))

    def _may_matter(self, before: Bridge, after: Bridge) -> bool:
        """Of a definition that leaves the gap as it was. Both sides may have an f, and only its formula compares them.

        A value that is put in takes the place of its letter. Where the letter stays, the value is a bystander.
        """
        newest = after.definitions[-1]
        if newest.parameters:
            return not newest.body.symbols.isdisjoint(newest.parameters)
        sides = before.unfolded.lhs, before.unfolded.rhs
        if not name_of(newest.use) and not all(newest.use in subtrees(side) for side in sides):
            return True  # a mean or a sum, which tells the sides apart though its letters do not
        left, right = map(self._names, sides)
        own, brought = self._names(newest.use), self._names(newest.body)
        return not own <= left & right or (not before.definitions and bool(brought) and brought <= left | right)

    def _gap(self, relation: Relation) -> int:
        """What stays different once the common parts are cancelled counts again."""
        gap = 0
        for lhs, _, rhs in (relation, cancelled(relation)):
            gap += len(self._names(lhs) ^ self._names(rhs)) + len(_operators(lhs) ^ _operators(rhs))
        return gap

    def _names(self, side: Expr) -> set[str]:
        return ingredients(side, self._families) - MADE_UP


def _is_circular(definitions: Sequence[Definition], unfolded: Relation) -> bool:
    """What they define is then still there once they are put in."""
    whole = unfolded.both_sides
    left = {*whole.symbols, *(part for part in subtrees(whole) if part.args)}
    return any(each.use in left for each in definitions if not each.parameters)


def _operators(side: Expr) -> set[str]:
    """Such as an expectation, or the size of a set."""
    quantities = unknown_quantities(side)
    return {each.head.name for each in quantities if not name_of(each) and not each.head.binds}


def _put_in(expr: Expr, naming: Naming, active: frozenset[Expr] = frozenset()) -> Expr:
    """`active` are the names that are being put in, or are bound, and so stay as they are."""
    if len(active) > _MAX_NESTING or expr.size > _MAX_SIZE:
        return expr
    if expr in naming.by_use and expr not in active:
        return _put_in(naming.by_use[expr].body, naming, active | {expr})
    if name_of(expr) and (formula := naming.formula_for(member := naming.member(expr))):
        definition, pairs = formula.definition, list(zip(formula.slots, member.indices, strict=True))
        if definition.use not in active and all(each is not None or at is index for (each, at), index in pairs):
            values = {each: _less(index, shift) for (each, shift), index in pairs if each is not None}
            return _put_in(substituted(definition.body, values), naming, active | {definition.use})
    if expr.head is opaque.SOURCE or not expr.args:
        return expr
    if expr.head.binds:
        term, variable, *others = expr.args
        outside = [_put_in(each, naming, active) for each in others]
        return expr.with_args([_put_in(term, naming, active | {variable}), variable, *outside])
    fixed = 1 if expr.head in INDEXED else 0  # the letter is no name of its own
    return expr.with_args([*expr.args[:fixed], *(_put_in(each, naming, active) for each in expr.args[fixed:])])


def _less(index: Expr, shift: Expr) -> Expr:
    return index if shift is ZERO else index - shift
