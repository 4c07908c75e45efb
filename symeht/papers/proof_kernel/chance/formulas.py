"""Exact expectations under a named law."""

from functools import cache
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, EXP, MUL, E, base_and_exponent, factors_of
from symeht.expressions.conditions import AND, IF, relation
from symeht.expressions.functions import CEIL, FLOOR, INFINITY, MAX
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, ZERO, Expr, node, number
from symeht.papers.proof_kernel.chance.laws import Law
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import settled
from symeht.papers.proof_kernel.terms import canonical, fact_of, put, ranged

_MAX_WRITTEN_OUT = 8  # terms of a sum
_MAX_MOMENT = 12


class Level(NamedTuple):
    """The event `variable sign value`, where the sign is >=, > or =."""

    variable: Expr
    sign: str
    value: Expr

    @property
    def event(self) -> Expr:
        return relation(self.variable, self.sign, self.value)


class Formulas(NamedTuple):
    context: Context
    law: Law
    variable: Expr

    def of(self, function: Expr, levels: list[Level], from_below: bool) -> Expr | None:
        """E[function, on the event that all levels are met]. `from_below` subtracts the lower tail from the whole."""
        whole = self.moment(function)
        if self.law.mass is None:
            return None if levels else whole
        if not levels:
            return self._sum(function, self.law.lowest, self.law.highest) if whole is None else whole
        if (point := next((level.value for level in levels if level.sign == "="), None)) is not None:
            tests = [relation(point, level.sign, level.value) for level in levels if level.value is not point]
            is_met = all(level.sign != ">" for level in levels if level.value is point)
            value = self._weighted(self.context, function, point) if is_met else ZERO
            return self._plain(node(IF, node(AND, *tests), value, ZERO)) if tests else value
        first = self._plain(MAX(self.law.lowest, *map(self._first_value, levels)))
        if function is ONE and self.law.at_least:
            return self.law.at_least(first)
        is_short = first.is_integer and first.value <= _MAX_WRITTEN_OUT
        if (from_below or is_short or self.law.highest is INFINITY) and whole is not None:
            return whole - self._sum(function, self.law.lowest, first - 1)
        return self._sum(function, first, self.law.highest)

    def moment(self, function: Expr) -> Expr | None:
        """Of X^m·z^X."""
        degree, base = 0, ONE
        for factor in (each for each in factors_of(function) if each is not ONE):
            root, exponent = base_and_exponent(factor)
            rate = exponent / self.variable
            if root is self.variable and exponent.is_integer and 0 < exponent.value <= _MAX_MOMENT:
                degree += int(exponent.value.p)
            elif self.variable in root.symbols | rate.symbols or not (root is E or self._is_power_of(root, rate)):
                return None
            else:
                base *= EXP(rate) if root is E else root**rate
        total = ZERO
        for order in range(min(degree, 1), degree + 1):
            found = self.law.falling_moment(order, base)
            if found is None or not all(self.context.holds(*fact_of(condition)) for condition in found[1]):
                return None
            total += _partitions(degree, order) * found[0]
        return canonical(total)

    def _is_power_of(self, root: Expr, rate: Expr) -> bool:
        """Whether root^(rate·X) is (root^rate)^X."""
        return rate is ONE or self.context.holds(root, ">")

    def _first_value(self, level: Level) -> Expr:
        return FLOOR(level.value) + 1 if level.sign == ">" else canonical(CEIL(level.value))

    def _plain(self, term: Expr) -> Expr:
        return settled(self.context, canonical(term))

    def _sum(self, function: Expr, first: Expr, last: Expr) -> Expr:
        if first.is_integer and last.is_integer and last.value - first.value < _MAX_WRITTEN_OUT:
            places = map(number, range(int(first.value.p), int(last.value.p) + 1))
            return ADD(0, *(self._weighted(self.context, function, place) for place in places))
        index = self.context.fresh_index(function, first, last)
        return ranged(SUM, self._weighted(self.context.over(index, first, last), function, index), index, first, last)

    def _weighted(self, context: Context, function: Expr, place: Expr) -> Expr:
        """The mass at any real place, times the function there."""
        assert self.law.mass is not None
        mass, law = self.law.mass(place), self.law
        tests = [] if context.is_integer(place) else [relation(FLOOR(place), "=", place)]
        if tests or not (law.is_zero_outside and is_defined(context, mass)):
            tests += [place >= law.lowest, *([] if law.highest is INFINITY else [place <= law.highest])]
        tests = [test for test in tests if not context.holds(*fact_of(test))]
        value = MUL(canonical(mass), put(function, {self.variable: place}))
        return canonical(node(IF, node(AND, *tests), value, ZERO)) if tests else value


@cache
def _partitions(items: int, groups: int) -> int:
    """Stirling's number of the second kind, by which powers are sums of falling powers."""
    if items == 0 or groups == 0:
        return int(items == groups)
    return groups * _partitions(items - 1, groups) + _partitions(items - 1, groups - 1)
