"""A sum of a monotone term differs from its integral by something between its first and its last term."""

from typing import NamedTuple, TypeVar

from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import ONE, Expr
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.derivatives import derivative, is_continuous, is_differentiable
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.terms import Fact, put, ranged, require, term_at

_Context = TypeVar("_Context", bound=Context)


class MonotoneSum(NamedTuple):
    total: Expr
    place: Expr  # a fresh symbol, which runs through the real numbers
    direction: int  # 1 if the term rises, −1 if it falls
    weight: Expr = ONE  # a positive factor, in the place, that is left out of the term

    @property
    def term(self) -> Expr:
        return term_at(self.total, self.place) / self.weight

    @property
    def slope(self) -> Expr:
        """What has to be at least 0 between the limits."""
        return self.direction * derivative(self.term, self.place)

    def between_the_limits(self, context: _Context, sign: str = ">") -> _Context:
        _, _, lower, upper = range_of(self.total)
        return context.given(Fact(self.place - lower, sign), Fact(upper - self.place, sign))

    def ends(self, context: Context, primitive: Expr | None) -> tuple[Expr, Expr]:
        """Two terms, in either order, between which the sum lies if the slope is right.

        Without a primitive, they only put the first or the last term in the place of each.
        """
        _, _, lower, upper = range_of(self.total)
        require(self.total.head is SUM and upper is not INFINITY and self.direction in (1, -1), "not a finite sum")
        require(self.place.is_symbol and self.place not in context.symbols | self.total.symbols, "an index is in use")
        are_whole = context.is_integer(lower) and context.is_integer(upper)
        require(are_whole and context.holds(upper - lower), "the range may be empty")
        inside, with_ends = self.between_the_limits(context), self.between_the_limits(context, ">=")

        def require_smooth(function: Expr) -> None:
            is_smooth = is_continuous(with_ends, function, self.place) and is_differentiable(
                inside, function, self.place
            )
            require(is_smooth, "a term may not be smooth")

        require_smooth(self.term)
        require(is_defined(with_ends, self.weight) and with_ends.holds(self.weight, ">"), "a weight may be negative")
        first, last = (put(self.term, {self.place: end}) for end in (lower, upper))
        if primitive is None or self.weight is not ONE:
            weights = ranged(SUM, self.weight, self.place, lower, upper)
            return weights * first, weights * last
        require_smooth(primitive)
        require(is_zero(inside, derivative(primitive, self.place) - self.term), "that is not its primitive")
        integral = put(primitive, {self.place: upper}) - put(primitive, {self.place: lower})
        return integral + first, integral + last
