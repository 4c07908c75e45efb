"""What grows, what stays, and what may change along with it; and ways to infinity that the assumptions allow."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from symeht.expressions.arithmetic import LN, POW, coefficient_and_rest
from symeht.expressions.conditions import AND, IN_INTEGERS, IN_REALS, OR, RELATIONS, integer, is_relation
from symeht.expressions.functions import CEIL, FLOOR
from symeht.expressions.tree import HALF, Expr, number, ordered, substituted, subtrees, symbols_in
from symeht.expressions.uninterpreted import has_opaque
from symeht.papers.proof_kernel.context import context_of
from symeht.papers.proof_kernel.orders.members import has_orders
from symeht.papers.proof_kernel.series.eventually import Growth, far_out, require_defined_in_the_end
from symeht.papers.proof_kernel.terms import StuckError, canonical, fact_of, require
from symeht.papers.proof_search.decision import related
from symeht.papers.proof_search.domain import domain_for
from symeht.papers.proof_search.sampling import Sample

Values = dict[Expr, Expr]
_MAX_POINTS, _MAX_PATHS = 6, 60


class Regime(NamedTuple):
    claim: Expr
    conditions: tuple[Expr, ...]
    variable: Expr
    varying: tuple[Expr, ...]  # no constant may depend on these
    is_complete: bool = True  # no assumption was left out, so that a failure counts

    @property
    def symbols(self) -> frozenset[Expr]:
        return symbols_in(self.claim, *self.conditions)

    @property
    def fixed(self) -> list[Expr]:
        return ordered(self.symbols - {self.variable, *self.varying})

    def growth(self) -> Growth:
        """For a claim without the varying symbols."""
        context = domain_for((), self.conditions)
        return far_out(context_of(context.facts), self.variable, self.claim.symbols.intersection(self.fixed))

    def at(self, values: Mapping[Expr, Expr]) -> "Regime":
        conditions = [substituted(condition, values) for condition in self.conditions]
        varying = tuple(each for each in self.varying if each not in values)
        return self._replace(claim=substituted(self.claim, values), conditions=tuple(conditions), varying=varying)

    def paths(self, extra: Sequence[Expr] = ()) -> Iterator[tuple[Values, Values]]:
        """Values of the fixed symbols, and terms in the variable for the varying ones, that the assumptions allow."""
        if not self.is_complete:
            return
        fixed = self.fixed
        own = [condition for condition in (*self.conditions, *extra) if condition.symbols <= set(fixed)]
        points = sorted(domain_for(fixed, own).points, key=lambda point: sum(x.height_bits() for x in point.values()))
        for point in _spread(points) if fixed else [{}]:
            values = {each: number(point[each]) for each in fixed}
            pinned = self.at(values)
            for terms in islice(product(*map(pinned._courses, self.varying)), _MAX_PATHS):
                path = dict(zip(self.varying, terms, strict=True))
                if pinned.at(path).lets_grow():
                    yield values, path

    def subsequences(self) -> list[Values]:
        """Along which a rounding or a sign may settle."""
        n = self.variable
        roundings = [part for part in subtrees(self.claim) if part.head in (FLOOR, CEIL) and n in part.symbols]
        has_signs = any(
            part.head is POW and part.args[0].is_rational and part.args[0].value < 0 for part in subtrees(self.claim)
        )
        places = [2 * n, 2 * n + 1] if roundings or has_signs else []
        places += [3 * n + 1, n**2, n**2 + 1, n**2 - 1, 2**n, 2**n - 1] if roundings else []
        return [{n: place} for place in places if self.at({n: place}).lets_grow()]

    def _courses(self, varying: Expr) -> list[Expr]:
        """If it can grow it does, so that a failure counts whether or not all the symbols are meant to be large."""
        n = self.variable
        growing = [n, n**2, CEIL(LN(LN(n))), CEIL(n**HALF), CEIL(n / 2), n - 1, n**4, 2**n]
        others = [1 / n, HALF, 1 - 1 / n, 1 / n**2, number(1), number(2), 1 / (2 * n)]
        can_grow = not domain_for((), [*self.conditions, varying >= 10**6]).is_empty
        own = [condition for condition in self.conditions if condition.symbols <= {varying, n}]
        alone = Regime(self.claim, tuple(own), n, ())
        return [term for term in (growing if can_grow else others) if alone.at({varying: term}).lets_grow()]

    def lets_grow(self) -> bool:
        """Whether conditions on the variable alone hold at values as large as one likes."""
        return all(holds_in_the_end(condition, self.variable, self.conditions) for condition in self.conditions)


def _spread(points: list[Sample]) -> list[Sample]:
    """The simplest ones, and some of the others."""
    half = _MAX_POINTS // 2
    return [*points[:half], *points[half :: max(1, len(points) // half)]]


def holds_in_the_end(condition: Expr, variable: Expr, conditions: Sequence[Expr]) -> bool:
    """For all large values of the variable, or for all large multiples of some number."""
    if condition.head in (AND, OR):
        return (all if condition.head is AND else any)(
            holds_in_the_end(x, variable, conditions) for x in condition.args
        )
    own = [each for each in conditions if variable not in each.symbols and each.symbols]
    context = context_of(domain_for((), [*own, integer(variable)]).facts)
    expander = far_out(context, variable, ()).expander(4)
    with suppress(StuckError):
        for side in condition.args:
            require_defined_in_the_end(expander, side)
        if condition.head is IN_INTEGERS:
            term = canonical(condition.args[0])
            return context.is_integer(term) or coefficient_and_rest(term)[1] is variable
        return condition.head is IN_REALS or (is_relation(condition) and expander.holds(*fact_of(condition)))
    return False


def regime_of(claim: Expr, conditions: Sequence[Expr], growing: Sequence[Expr]) -> Regime:
    """A symbol that the assumptions tie to the variable, as p ≤ 1/n does, cannot stay, so it varies."""
    variable, *others = growing
    bearing = related({*claim.symbols, variable}, conditions)
    regime = Regime(claim, tuple(each for each in bearing if not has_opaque(each)), variable, tuple(others))
    for condition in filter(has_opaque, bearing):
        regime = _with_assumed_order(regime, condition)
    while defining := next(_definitions(regime), None):
        regime = regime._replace(conditions=tuple(each for each in regime.conditions if each is not defining[0]))
        regime = regime.at(defining[1])
    varying = set(regime.varying)
    for condition in (each for each in regime.conditions if variable in each.symbols):
        if varying.isdisjoint(condition.symbols) and not holds_in_the_end(condition, variable, regime.conditions):
            require(condition.symbols != {variable}, f"the assumptions do not let {variable.name} grow")
            varying |= condition.symbols - {variable}
    while tied := _tied_to(varying, regime):
        varying |= tied
    regime = regime._replace(varying=tuple(ordered(varying & regime.symbols)))
    require(not regime.growth().context.is_empty, f"the assumptions do not let {variable.name} grow")
    return regime


def _with_assumed_order(regime: Regime, condition: Expr) -> Regime:
    """After k = O(n), k may vary. On the left it may give way to O(n), where every member has to do."""
    varying = {*regime.varying, *condition.symbols} - {regime.variable}
    regime = regime._replace(varying=tuple(ordered(varying)), is_complete=False)
    left, right = regime.claim.args
    if condition.head is not RELATIONS["="] or not (name := condition.args[0]).is_symbol:
        return regime
    is_inside_a_sum = any(part.head.binds and name in part.symbols for part in subtrees(left))
    if name is regime.variable or name in right.symbols or is_inside_a_sum or not has_orders(condition.args[1]):
        return regime
    return regime._replace(claim=regime.claim.with_args([substituted(left, {name: condition.args[1]}), right]))


def _definitions(regime: Regime) -> Iterator[tuple[Expr, Values]]:
    """Conditions such as p = 1/n."""
    for condition in (each for each in regime.conditions if each.head is RELATIONS["="]):
        for name, body in (condition.args, condition.args[::-1]):
            if name.is_symbol and name is not regime.variable and name not in body.symbols:
                yield condition, {name: body}


def _tied_to(varying: set[Expr], regime: Regime) -> set[Expr]:
    """The symbols that share an equation with a varying one."""
    equations = [each for each in regime.conditions if each.head is RELATIONS["="] and each.symbols & varying]
    return set(symbols_in(*equations)) - varying - {regime.variable}
