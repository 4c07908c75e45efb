"""What is known at a place in a formula. Every answer is the proof kernel's, and False only means "not shown"."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from symeht.expressions.conditions import AND, IN_INTEGERS, TRUE, integer, is_relation, operands
from symeht.expressions.functions import INFINITY, MAX, MIN
from symeht.expressions.ranges import MAXIMUM, PRODUCT, SUM
from symeht.expressions.tree import CALL, Expr, simplified, symbols_in
from symeht.papers.proof_kernel.context import Context, context_of
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.replay import alternatives
from symeht.papers.proof_kernel.terms import StuckError, fact_of


def within(index: Expr, lower: Expr, upper: Expr) -> list[Expr]:
    """The conditions for lying between two limits, one for each argument of a max or a min."""
    above = [index >= least for least in operands(MAX, lower)]
    return above + [index <= most for most in operands(MIN, upper) if most is not INFINITY]


def _is_plain(condition: Expr) -> bool:
    is_atomic = is_relation(condition) or condition.head is IN_INTEGERS
    return is_atomic and not condition.has(SUM, PRODUCT, MAXIMUM, CALL)


@dataclass(frozen=True)
class Knowledge:
    conditions: tuple[Expr, ...] = ()

    @cached_property
    def _context(self) -> Context:
        (facts,) = alternatives(self.conditions)
        wholes = [fact for fact in facts if fact.sign == "whole"]
        return context_of(()).given(*wholes).given(*facts)

    @property
    def symbols(self) -> frozenset[Expr]:
        return symbols_in(*self.conditions)

    def given(self, *conditions: Expr) -> "Knowledge":
        parts = [part for condition in conditions for part in operands(AND, condition) if _is_plain(part)]
        return Knowledge(tuple(dict.fromkeys([*self.conditions, *parts])))

    def forgetting(self, *names: Expr) -> "Knowledge":
        """For the inside of a sum or a definition, where these names mean something else."""
        return Knowledge(tuple(each for each in self.conditions if each.symbols.isdisjoint(names)))

    def over(self, index: Expr, lower: Expr, upper: Expr) -> "Knowledge":
        outside = [limit for limit in (lower, upper) if index in limit.symbols]
        return self.forgetting(index).given(integer(index), *([] if outside else within(index, lower, upper)))

    def shows(self, condition: Expr) -> bool:
        if simplified(condition) is TRUE:
            return all(map(self.has_value, condition.args))
        with suppress(StuckError):
            if _is_plain(condition) and all(map(self.has_value, condition.args)):
                return self._context.holds(*fact_of(condition))
        return False

    def is_whole(self, expr: Expr) -> bool:
        return self.shows(integer(expr))

    def is_natural(self, expr: Expr) -> bool:
        return self.is_whole(expr) and self.shows(expr >= 0)

    def has_value(self, expr: Expr) -> bool:
        with suppress(StuckError):
            return is_defined(self._context, expr)
        return False

    @property
    def is_impossible(self) -> bool:
        return self._context.is_empty
