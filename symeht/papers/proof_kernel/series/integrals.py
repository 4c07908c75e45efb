"""A sum of a monotone term differs from its integral by something between its first and its last term."""

from typing import NamedTuple, TypeVar

from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import Expr
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.derivatives import derivative, is_continuous, is_differentiable
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.terms import Fact, put, require, term_at

_Context = TypeVar("_Context", bound=Context)


class MonotoneSum(NamedTuple):
    total: Expr
    place: Expr  # a fresh symbol, which runs through the real numbers
    direction: int  # 1 if the term rises, −1 if it falls

    @property
    def term(self) -> Expr:
        return term_at(self.total, self.place)

    @property
    def slope(self) -> Expr:
        """What has to be at least 0 between the limits."""
        return self.direction * derivative(self.term, self.place)

    def between_the_limits(self, context: _Context, sign: str = ">") -> _Context:
        _, _, lower, upper = range_of(self.total)
        return context.given(Fact(self.place - lower, sign), Fact(upper - self.place, sign))

    def ends(self, context: Context, primitive: Expr | None) -> tuple[Expr, Expr]:
        """Two terms, in either order, between which the sum lies if the slope is right. They are cruder without a
        primitive."""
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
        first, last = term_at(self.total, lower), term_at(self.total, upper)
        if primitive is None:
            return (upper - lower + 1) * first, (upper - lower + 1) * last
        require_smooth(primitive)
        require(is_zero(inside, derivative(primitive, self.place) - self.term), "that is not its primitive")
        integral = put(primitive, {self.place: upper}) - put(primitive, {self.place: lower})
        return integral + first, integral + last
