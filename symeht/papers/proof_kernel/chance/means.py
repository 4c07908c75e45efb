"""The expectation of a term: linear in its monomials, each of which has a formula or is an unknown number."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from symeht.expressions.arithmetic import ADD, EXP, MUL, E, base_and_exponent, factors_of
from symeht.expressions.conditions import IF, relation
from symeht.expressions.functions import MAX
from symeht.expressions.tree import ONE, SYMBOL, ZERO, Expr, node, ordered, subtrees, symbol
from symeht.papers.proof_kernel.chance.formulas import Formulas, Level
from symeht.papers.proof_kernel.chance.laws import Law
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.ratios import Ratio, RationalForm
from symeht.papers.proof_kernel.terms import Fact, canonical, fact_of, put, require

# How a tail of a named law is written: as a sum from the level up, as the rest of a sum up to it, or not at all.
Tails = Literal["upper sums", "lower sums", "unknown"]
_MAX_TESTS = 8


class Unknown(NamedTuple):
    """An expectation without a formula."""

    integrand: Expr
    level: Level | None  # if it is the probability of just this
    is_probability: bool


class Means:
    """The context has the facts about the symbols that are not random. Each expectation is taken to be finite."""

    def __init__(
        self, context: Context, laws: Mapping[Expr, Law], independent: Sequence[frozenset[Expr]], tails: Tails
    ) -> None:
        self.context, self.laws, self._independent, self._tails = context, laws, independent, tails
        self.random: set[Expr] = set(laws)
        self.unknowns: dict[Expr, Unknown] = {}
        self.rules: list[str] = []  # what was used
        self._events: dict[Expr, Expr | Level] = {}  # by the symbol of their indicator

    def is_random(self, term: Expr) -> bool:
        return not (term.symbols.isdisjoint(self.random) and term.symbols.isdisjoint(self._events))

    def of(self, term: Expr) -> Expr:
        """Of a canonical term that is defined at every outcome."""
        found = [weight * self._of_product(product) for product, weight in self._monomials(self._lifted(term)).items()]
        return ADD(0, *found)

    def _monomials(self, term: Expr) -> dict[Expr, Expr]:
        form = RationalForm([term])
        below = form.factored(Ratio(form.ratios[0].bottom))
        if not self.is_random(below):
            groups = form.collected(form.ratios[0].top, [atom for atom in form.atoms if self.is_random(atom)])
            return {product: weight / below for product, weight in groups.items()}
        found: dict[Expr, Expr] = {}
        for summand in _multiplied_out(term):
            product = MUL(1, *filter(self.is_random, factors_of(summand)))
            found[product] = found.get(product, ZERO) + summand / product
        return found

    def _lifted(self, term: Expr, depth: int = 0) -> Expr:
        """With an indicator for each test that depends on the outcome."""
        forks = [part for part in subtrees(term) if self._is_fork(part)]
        if not forks:
            return term
        require(depth < _MAX_TESTS, "an event is too involved")
        fork = min(forks, key=lambda part: (part.size, part.key))
        if fork.head is MAX:
            yes, no = fork.args[0], MAX(*fork.args[1:])
            indicator = self._indicator(Fact(yes - no, ">"))
        else:
            indicator, yes, no = self._indicator(fact_of(fork.args[0])), fork.args[1], fork.args[2]
        cases = [self._lifted(put(term, {fork: branch}), depth + 1) for branch in (yes, no)]
        return indicator * cases[0] + (1 - indicator) * cases[1]

    def _is_fork(self, part: Expr) -> bool:
        """An inner one comes first, and none that depends on the index of a sum is lifted out of that sum."""
        is_free = all(each.head is SYMBOL for each in part.symbols)
        if part.head is MAX:
            return is_free and len(own := part.symbols & self.random) == 1 and own <= self.laws.keys()
        return is_free and part.head is IF and self.is_random(part.args[0]) and not self._has_inner_fork(part.args[0])

    def _has_inner_fork(self, test: Expr) -> bool:
        return any(map(self._is_fork, subtrees(test)))

    def _indicator(self, test: Fact) -> Expr:
        """Of `gap > 0` or `gap = 0`."""
        variables = test.gap.symbols & self.random
        if len(variables) == 1 and (variable := next(iter(variables))) in self.laws:
            linear = self._monomials(test.gap)
            slope = linear.get(variable, ZERO)
            if linear.keys() <= {variable, ONE} and (direction := self.context.strict_sign(slope)):
                value = -linear.get(ONE, ZERO) / slope
                if test.sign == "=" or direction > 0:
                    return self._symbol_for(self._level(variable, test.sign, value))
                return 1 - self._symbol_for(self._level(variable, ">=", value))
        gap = min(test.gap, -test.gap, key=lambda each: each.key) if test.sign == "=" else test.gap
        return self._symbol_for(relation(gap, test.sign, 0))

    def _level(self, variable: Expr, sign: str, value: Expr) -> Level:
        if sign == ">" and self.laws[variable].mass and self.context.is_integer(value):
            return Level(variable, ">=", value + 1)
        return Level(variable, sign, value)

    def _symbol_for(self, event: Expr | Level) -> Expr:
        known = next((name for name, each in self._events.items() if each == event), None)
        name = symbol(f"event {len(self._events)}") if known is None else known
        self._events[name] = event
        return name

    def _of_product(self, product: Expr) -> Expr:
        constant, functions, events = ONE, list[Expr](), list[Expr | Level]()
        for factor in (piece for each in factors_of(product) for piece in self._pieces(each)):
            if (base := base_and_exponent(factor)[0]) in self._events:
                events.append(self._events[base])
            elif self.is_random(factor):
                functions.append(factor)
            else:
                constant *= factor
        owners = [self._variables_of(each) for each in (*functions, *events)]
        variables = frozenset().union(*owners)
        is_product = len(variables) > 1 and all(len(each) == 1 for each in owners)
        if not (is_product and any(variables <= group for group in self._independent)):
            return constant * self._of_monomial(MUL(1, *functions), events, variables)
        self.rules.append("independence")
        for variable in ordered(variables):
            own = MUL(1, *(each for each in functions if variable in each.symbols))
            own_events = [each for each in events if variable in self._variables_of(each)]
            constant *= self._of_monomial(own, own_events, frozenset([variable]))
        return constant

    def _pieces(self, factor: Expr) -> Iterator[Expr]:
        """exp(t·(X − a)) is exp(t·X) times exp(−t·a)."""
        base, exponent = base_and_exponent(factor)
        if self.is_random(base) or not self.is_random(exponent) or not (base is E or self.context.holds(base, ">")):
            yield factor
            return
        for product, weight in self._monomials(exponent).items():
            yield EXP(weight * product) if base is E else base ** (weight * product)

    def _variables_of(self, part: Expr | Level) -> frozenset[Expr]:
        return frozenset([part.variable]) if isinstance(part, Level) else part.symbols & self.random

    def _of_monomial(self, function: Expr, events: list[Expr | Level], variables: frozenset[Expr]) -> Expr:
        if not variables:
            return function
        levels = self._strictest([each for each in events if isinstance(each, Level)])
        tests = [each for each in events if not isinstance(each, Level)]
        if len(variables) == 1 and (law := self.laws.get(variable := next(iter(variables)))):
            formulas = Formulas(self.context, law, variable)
            if self._tails != "unknown" or (not events and formulas.moment(function) is not None):
                value = formulas.of(_restricted(function, tests), levels, self._tails == "lower sums")
                if value is not None:
                    self.rules.append(law.name)
                    return value
        integrand = _restricted(function, [*tests, *(level.event for level in levels)])
        is_tail = function is ONE and not tests and len(levels) == 1
        return self._unknown(Unknown(integrand, levels[0] if is_tail else None, is_probability=function is ONE))

    def _strictest(self, levels: list[Level]) -> list[Level]:
        """Without those that another one implies."""
        kept = list(levels)
        for level in levels:
            if any(other is not level and self._implies(other, level) for other in kept):
                kept.remove(level)
        return kept

    def _implies(self, first: Level, second: Level) -> bool:
        if first.variable is not second.variable or second.sign == "=":
            return False
        return self.context.holds(first.value - second.value, ">" if second.sign == ">" != first.sign else ">=")

    def _unknown(self, unknown: Unknown) -> Expr:
        known = next((name for name, each in self.unknowns.items() if each.integrand is unknown.integrand), None)
        name = symbol(f"mean {len(self.unknowns)}") if known is None else known
        self.unknowns[name] = unknown
        return name


def _restricted(function: Expr, tests: list[Expr]) -> Expr:
    if function is ONE:
        return MUL(1, *(canonical(node(IF, test, ONE, ZERO)) for test in tests))
    for test in ordered(tests):
        function = node(IF, test, function, ZERO)
    return canonical(function)


def _multiplied_out(term: Expr) -> list[Expr]:
    if term.head is ADD:
        return [summand for arg in term.args for summand in _multiplied_out(arg)]
    products = [ONE]
    for factor in factors_of(term):
        pieces = _multiplied_out(factor) if factor.head is ADD else [factor]
        products = [product * piece for product in products for piece in pieces]
    return products
