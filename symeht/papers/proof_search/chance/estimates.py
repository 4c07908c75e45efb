"""Facts about expectations that have no formula.

Nearly all come from one principle: what is not negative at any outcome has no negative expectation. Markov's,
Chebyshev's and Jensen's inequalities and the union bound only differ in the term that is proposed for it.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, permutations
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD
from symeht.expressions.conditions import IF, is_relation, relation
from symeht.expressions.functions import ABS, INFINITY
from symeht.expressions.tree import ONE, ZERO, Expr, node, ordered
from symeht.papers.proof_kernel.chance.space import Space
from symeht.papers.proof_kernel.chance.tails import TailBound, lower_tail_bounds, upper_tail_bounds
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.derivatives import derivative
from symeht.papers.proof_kernel.ratios import RationalForm
from symeht.papers.proof_kernel.terms import StuckError, canonical, put
from symeht.papers.proof_search.side_claims import is_proved

MONOTONICITY = "monotonicity of expectation"
_SECONDS_FOR_A_SIGN = 0.2
_MAX_COMPARED = 4


class Estimate(NamedTuple):
    name: str
    fact: Expr


class Estimator:
    def __init__(self, space: Space, seconds: float) -> None:
        self._space, self._means, self._seconds = space, space.means, seconds
        self.known: list[Expr] = []  # simple facts about the unknowns

    def holds_throughout(self, term: Expr, sign: str = ">=", seconds: float | None = None) -> bool:
        """At every outcome, and whatever the unknowns are."""
        conditions = [*self._space.outcome_conditions(), *self.known]
        return is_proved(relation(term, sign, 0), conditions, seconds or self._seconds)

    def learn_ranges(self) -> None:
        """An expectation lies between any two constants between which its variable lies."""
        for name, (integrand, *_) in list(self._means.unknowns.items()):
            for direction in (1, -1):
                for edge in self._edges(integrand, direction):
                    signs = (">", ">=")
                    gap = direction * (integrand - edge)
                    if sign := next((x for x in signs if self.holds_throughout(gap, x, _SECONDS_FOR_A_SIGN)), None):
                        self.known.append(relation(direction * (name - edge), sign, 0))
            if any(self._means.context.holds(canonical(bound.value), ">") for bound in self.tail_bounds(name, -1)):
                self.known.append(name > 0)

    def _edges(self, integrand: Expr, direction: int) -> list[Expr]:
        stated = [each.args for each in self._space.conditions if is_relation(each) and integrand in each.args]
        sides = [side for pair in stated for side in pair if not self._means.is_random(side)]
        return list(dict.fromkeys([ZERO, *([ONE] if direction < 0 else []), *map(canonical, sides)]))

    def tangent_of(self, gap: Expr) -> Expr:
        """A term whose expectation is the gap: in it, each unknown gives way to its variable to the first order."""
        unknowns = self._means.unknowns
        names = ordered(gap.symbols & unknowns.keys())
        return ADD(gap, *(derivative(gap, name) * (unknowns[name].integrand - name) for name in names))

    def estimates(self, gap: Expr) -> Iterator[Estimate]:
        for name, term in chain(self._for_numerator(gap), self._proposals()):
            with suppress(StuckError):
                if self.holds_throughout(term):
                    yield Estimate(name, self._means.of(canonical(term)) >= 0)

    def _for_numerator(self, gap: Expr) -> Iterator[tuple[str, Expr]]:
        """A conditional expectation is a quotient."""
        with suppress(StuckError):
            form = RationalForm([gap])
            if not form.expression(form.ratios[0].bottom).symbols.isdisjoint(self._means.unknowns):
                tangent = self.tangent_of(form.expression(form.ratios[0].top))
                yield from ((MONOTONICITY, sign * tangent) for sign in (1, -1))

    def _proposals(self) -> Iterator[tuple[str, Expr]]:
        for event in filter(is_relation, self._space.events):
            yield from self._for_tail(event)
        integrands = [each.integrand for each in self._means.unknowns.values()]
        for first, second in permutations(integrands[:_MAX_COMPARED], 2):
            yield from ((MONOTONICITY, first + sign * second) for sign in (-1, 1))
        for variable in (each for each in integrands if each.is_symbol and each**2 in integrands):
            for low, high in permutations(self._edges(variable, -1), 2):
                yield MONOTONICITY, (variable - low) * (high - variable)
        for integrand in integrands:
            variables = integrand.symbols & self._means.random
            if len(variables) == 1 and not integrand.is_symbol:
                yield from self._for_curve(integrand, next(iter(variables)))

    def _for_tail(self, event: Expr) -> Iterator[tuple[str, Expr]]:
        value, level = sorted(event.args, key=self._means.is_random, reverse=True)
        if self._means.is_random(level):
            return
        for happens in (node(IF, event, ONE, ZERO), node(IF, event, ZERO, ONE)):
            yield "Markov's inequality", value / level - happens
            yield "Markov's inequality", value - happens
            yield "Chebyshev's inequality", canonical(_without_bars(value)) ** 2 / level**2 - happens
            with suppress(StuckError):
                mean = self._means.of(canonical(value))
                yield "Chebyshev's inequality", (value - mean) ** 2 / (level - mean) ** 2 - happens

    def _for_curve(self, function: Expr, variable: Expr) -> Iterator[tuple[str, Expr]]:
        with suppress(StuckError):
            mean = {variable: self._means.of(variable)}
            tangent = put(function, mean) + put(derivative(function, variable), mean) * (variable - mean[variable])
            yield "Jensen's inequality", function - tangent
            yield "Jensen's inequality", tangent - function

    def tail_bounds(self, name: Expr, direction: int) -> list[TailBound]:
        """Of the unknown from above (1) or from below (−1), if it is a tail of a named law."""
        level = self._means.unknowns[name].level
        if level is None or (level.sign == "=" and direction < 0):
            return []
        law, value = self._means.laws[level.variable], level.value
        if direction > 0:
            bounds = [*upper_tail_bounds(law, value), *(lower_tail_bounds(law, value) if level.sign == "=" else ())]
            bounds += [TailBound(law.name, 1 - law.mass(law.lowest), [value > law.lowest])] if law.mass else []
        else:
            is_whole = level.sign == ">=" and law.mass is not None and self._means.context.is_integer(value)
            lower = lower_tail_bounds(law, value - 1 if is_whole else value)
            bounds = [bound._replace(value=1 - bound.value) for bound in lower]
            if law.mass and law.highest is not INFINITY:
                bounds.append(TailBound(law.name, law.mass(law.highest), [relation(law.highest, level.sign, value)]))
        conditions = self._space.conditions
        bounds = [each for each in bounds if is_defined(self._means.context, each.value)]
        return [each for each in bounds if all(is_proved(x, conditions, _SECONDS_FOR_A_SIGN) for x in each.conditions)]


def _without_bars(value: Expr) -> Expr:
    return value.args[0] if value.head is ABS else value
