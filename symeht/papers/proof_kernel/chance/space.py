"""A claim about random variables, as one about numbers.

An event without a formula, such as A in Pr[A], is that a random variable of its own is positive.
"""

from collections.abc import Sequence

from symeht.expressions.arithmetic import MUL, quotient
from symeht.expressions.conditions import AND, IF, OR, integer, is_relation, operands, opposite
from symeht.expressions.evaluation import holds_at
from symeht.expressions.functions import INFINITY
from symeht.expressions.laws import HAS_LAW, INDEPENDENT, is_about_chance, law_of
from symeht.expressions.ranges import SUM, is_range
from symeht.expressions.text import to_text
from symeht.expressions.tree import ONE, ZERO, Expr, node, ordered, substituted, subtrees, symbol, symbols_in
from symeht.expressions.uninterpreted import (
    COMPLEMENT,
    COVARIANCE,
    ELEMENT,
    EXPECTATION,
    GIVEN,
    INDICATOR,
    INTEGER_RANGE,
    INTERSECTION,
    LIMIT,
    LIST,
    ORDERS,
    PROBABILITY,
    SET_DIFFERENCE,
    UNION,
    UNION_OVER,
    has_indefinite,
    has_opaque,
    is_opaque,
)
from symeht.papers.proof_kernel.chance.laws import Law, law_named
from symeht.papers.proof_kernel.chance.means import Means, Tails
from symeht.papers.proof_kernel.chance.notation import (
    common_condition,
    indicator_of,
    is_quantity,
    listed,
    named_events,
    occurrences,
    outside_quantities,
    quantities_in,
    require_one_measure,
    variables_taken_out,
    with_constants_outside,
    with_sum_inside,
)
from symeht.papers.proof_kernel.context import Context, context_of
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.replay import alternatives
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, require

_CONSTANTS = ("a", "b", "c")
_FAR = 10**30
_EVENT_HEADS = (UNION, INTERSECTION, COMPLEMENT, SET_DIFFERENCE, ELEMENT, UNION_OVER)


class Space:
    """`claim` and `conditions` have no expectation or probability in them, but may have the unknowns of `means`."""

    def __init__(self, claim: Expr, assumptions: Sequence[Expr], tails: Tails) -> None:
        require_one_measure(claim, assumptions)
        self._events_by_name = named_events(claim)
        has_laws = any(each.head is HAS_LAW for each in assumptions) or any(map(law_of, subtrees(claim)))
        self._common = None if has_laws else common_condition(claim)
        stated = [each for each in assumptions if is_about_chance(each)] if self._common is None else []
        self.conditions = [each for each in assumptions if not is_about_chance(each) and not has_opaque(each)]
        self.is_complete = len(stated) + len(self.conditions) == len(assumptions)  # no assumption was left out
        self.events: list[Expr] = []  # whose probability is asked for
        self._names: dict[Expr, Expr] = {}  # a symbol for each opaque thing
        about_means = [each for each in stated if each.head not in (HAS_LAW, INDEPENDENT)]
        self._constant = {part for each in (claim, *about_means) for part in outside_quantities(each)}
        self._laws = self._named_laws([claim, *about_means], stated)
        numbers = symbols_in(*self.conditions)
        for part in variables_taken_out(claim):
            require(part in numbers, f"{to_text(part)} stands inside an expectation and outside, and may be random")
        groups = [frozenset(map(self._name_of, each.args)) for each in stated if each.head is INDEPENDENT]
        self.means = Means(_context_of(self.conditions), self._laws, groups, tails)
        self.claim = self._outer(claim)
        for each in about_means:
            try:
                self.conditions.append(self._outer(each))
            except StuckError:
                self.is_complete = False

    @property
    def is_exact(self) -> bool:
        """Whether the claim is just as true as the original."""
        return self.is_complete and not self.means.unknowns and self._names.keys() <= self._with_laws

    def _named_laws(self, formulas: list[Expr], stated: list[Expr]) -> dict[Expr, Law]:
        """A later law for a name replaces an earlier one."""
        used = {part for each in formulas for part in subtrees(each)}
        calls = {each.args[0]: each.args[1] for each in stated if each.head is HAS_LAW and each.args[0] in used}
        calls |= {part: part for each in formulas for part in ordered(subtrees(each)) if law_of(part)}
        self._with_laws = set(calls)
        for unused in (each.args[1] for each in stated if each.head is HAS_LAW and each.args[0] not in used):
            if not any(map(has_opaque, unused.args)):  # its parameters may be those of another
                self.conditions += law_named(unused, [canonical(arg) for arg in unused.args]).conditions
        laws = {}
        for variable, named in calls.items():
            require(variable not in self._constant, f"{to_text(variable)} is random, but stands outside E and Pr")
            mentioned = any(variable in condition.symbols for condition in self.conditions)
            require(not mentioned, f"{to_text(variable)} has a law, so a condition on it belongs inside E[… | …]")
            is_plain = not any(map(has_opaque, named.args)) and named.symbols.isdisjoint(calls)
            require(is_plain, "a parameter of a law is random or opaque")
            laws[self._name_of(variable)] = law = law_named(named, [canonical(arg) for arg in named.args])
            self._constant |= named.symbols
            self.conditions += [each for each in law.conditions if each not in self.conditions and each.symbols]
            is_valid = all(holds_at(each, {}) for each in law.conditions if not each.symbols)
            require(is_valid, "a parameter of a law is out of its range")
            defined = all(is_defined(_context_of(self.conditions), arg) for arg in named.args)
            require(defined, "a parameter of a law may be undefined")
        return laws

    def outcome_conditions(self) -> list[Expr]:
        """What holds at every outcome."""
        found = list(self.conditions)
        for variable, law in self._laws.items():
            found += [integer(variable)] if law.mass else []
            found += [variable >= law.lowest, *([] if law.highest is INFINITY else [variable <= law.highest])]
        return found

    def _name_of(self, thing: Expr) -> Expr:
        if thing.is_symbol:
            return thing
        require(not has_indefinite(thing), "an order term stands inside something opaque")
        return self._names.setdefault(thing, symbol(f"[{len(self._names)}: {to_text(thing)[:40]}]"))

    def _outer(self, written: Expr) -> Expr:
        """Of a formula that is a number."""
        if not has_opaque(written):
            return written
        if is_quantity(written):
            return self._quantity(written)
        if written.head in (SUM, LIMIT) and self._laws and quantities_in(written):
            return self._under_binder(written)
        if written.head is SUM and (moved := with_sum_inside(written)) is not None:
            return self._quantity(moved)
        if written.head in ORDERS.values():
            return written.with_args(map(self._outer, written.args))
        if is_opaque(written) or written.head.binds:
            require(written.head is not LIMIT, "a limit is only taken of what has a formula")
            return self._name_of(written)
        return written.with_args(map(self._outer, written.args))

    def _under_binder(self, written: Expr) -> Expr:
        """A sum of formulas, or their limit as a parameter of a law grows."""
        term, bound, *ends = written.args
        outer, known = self.means.context, (len(self.means.unknowns), len(self._names), len(self.conditions))
        require(not any(map(has_opaque, ends)), "a limit of a sum is opaque")
        if written.head is SUM:
            index = outer.fresh_index(written)
            term, bound = substituted(term, {bound: index}), index
            self.means.context = outer.over(index, *map(canonical, ends))
        else:
            require(ends == [INFINITY] and not outer.given(Fact(bound - _FAR)).is_empty, "that limit is not taken")
        self._constant.add(bound)
        formula, self.means.context = self._outer(term), outer
        require(known == (len(self.means.unknowns), len(self._names), len(self.conditions)), "a term has no formula")
        return node(written.head, formula, bound, *ends)

    def _quantity(self, quantity: Expr) -> Expr:
        inside, given = quantity.args[1], None
        if inside.head is GIVEN:
            inside, given = inside.args[0], None if self._common is not None else self._condition(inside.args[1])
        for law in filter(law_of, subtrees(inside)):
            require(occurrences(law, quantity) == 1, "two draws from one law may be the same or not")
        if quantity.head is PROBABILITY:
            self.events.append(event := self._event(inside))
            return self._mean(node(IF, event, ONE, ZERO), given)
        values = [self._value(each) for each in (inside.args if inside.head is LIST else [inside])]
        require(len(values) == 1 + (quantity.head is COVARIANCE), "it has the wrong number of arguments")
        if quantity.head is EXPECTATION:
            return self._mean(values[0], given)
        first, last = values[0], values[-1]
        return self._mean(node(MUL, first, last), given) - self._mean(first, given) * self._mean(last, given)

    def _mean(self, value: Expr, given: Expr | None) -> Expr:
        require(self.means.is_random(value), "nothing in an expectation or a probability is known to be random")
        if given is None:
            outcomes = _context_of(self.outcome_conditions()).given(*self.means.context.facts)
            require(is_defined(outcomes, value), "a random quantity may be undefined")
            return self.means.of(canonical(value))
        chance = self._mean(node(IF, given, ONE, ZERO), None)
        if given.symbols.isdisjoint(self._laws):  # who conditions on an event says that it can happen
            self.conditions.append(chance > 0)
        return quotient(self._mean(node(IF, given, value, ZERO), None), chance)

    def _value(self, written: Expr) -> Expr:
        """Of a formula that may depend on the outcome."""
        if is_quantity(written):
            return self._quantity(written)
        if written.head is INDICATOR:
            return node(IF, self._event(written.args[1]), ONE, ZERO)
        if written.head is SUM and has_opaque(written):
            factor, total = with_constants_outside(written, self._constant)
            return node(MUL, self._value(factor), self._atom(total))
        if written.is_symbol or is_opaque(written) or (is_range(written) and has_opaque(written)):
            return self._atom(written)
        require(written.head not in (LIST, GIVEN), "a list stands where a value is due")
        if is_range(written):
            self.means.random |= {each for each in written.symbols if self._is_random(each)}
            return written
        return written.with_args(map(self._value, written.args))

    def _atom(self, thing: Expr) -> Expr:
        name = self._name_of(thing)
        if self._is_random(thing):
            self.means.random.add(name)
        return name

    def _is_random(self, thing: Expr) -> bool:
        """Beside a named law, every small letter is a parameter."""
        if thing in self._constant or (thing.is_symbol and thing.name in _CONSTANTS and thing not in self._with_laws):
            return False
        return thing in self._with_laws or not (self._laws and thing.is_symbol and thing.name[0].islower())

    def _condition(self, written: Expr) -> Expr:
        for part in listed(written):
            is_event = part.head.is_condition or part.head in _EVENT_HEADS or part in self._events_by_name
            require(is_event, "conditioning on a variable, rather than on an event, is not read")
        return self._event(written)

    def _event(self, written: Expr) -> Expr:
        head = written.head
        if is_relation(written):
            return written.with_args(map(self._value, written.args))
        if head in (AND, LIST, INTERSECTION, OR, UNION):
            return node(OR if head in (OR, UNION) else AND, *map(self._event, written.args))
        if head is COMPLEMENT:
            return opposite(self._event(written.args[0]))
        if head is SET_DIFFERENCE:
            return node(AND, self._event(written.args[0]), opposite(self._event(written.args[1])))
        if head is UNION_OVER and written.args[2].head is INTEGER_RANGE:
            return self._some_event(*written.args[:2], *written.args[2].args)
        require(written.is_symbol or is_opaque(written), "that is no event")
        require(written not in self._with_laws, "a variable stands where an event is due")
        self.means.random.add(name := self._name_of(indicator_of(written)))
        return name > 0

    def _some_event(self, event: Expr, index: Expr, first: Expr, last: Expr) -> Expr:
        """That the number of those that happen is at least 1."""
        count = self._value(node(SUM, indicator_of(event), index, first, last))
        self.conditions.append(count >= 0)
        return count >= 1


def _context_of(conditions: Sequence[Expr]) -> Context:
    (facts,) = alternatives([part for each in conditions for part in operands(AND, each) if part.head is not OR])
    return context_of(()).given(*facts)
