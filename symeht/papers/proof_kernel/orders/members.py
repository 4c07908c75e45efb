"""An order term stands for any function of its class. These are terms that cover a whole class, or name a member.

With θ bounded and s growing slowly, O(g) is θ·g, Θ(g) is θ·g with θ > 0, and o(g) is θ·g/s. Ω(g) and ω(g) are w·g,
where w has no upper bound, so a term that holds w has no series: it only lies between two that have.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, EXP, LN, MUL, POW
from symeht.expressions.functions import MAX
from symeht.expressions.ranges import SUM, range_of
from symeht.expressions.tree import ONE, ZERO, Expr, node, substituted, symbol
from symeht.expressions.uninterpreted import ORDERS
from symeht.papers.proof_kernel.context import Context
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.series.eventually import require_defined_in_the_end
from symeht.papers.proof_kernel.series.expansion import SLOW, Expander
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, require

BIG_O, SMALL_O, BIG_OMEGA, SMALL_OMEGA, THETA = (ORDERS[name] for name in ("O", "o", "Omega", "omega", "Theta"))
SIGNLESS = (BIG_O, SMALL_O)  # the members of the other classes are positive
_INSIDE_A_BINDER = "an order term stands inside a sum or a product, and is no factor of terms of one sign"
_TOO_WILD = "an Ω or ω may be so large that a side is undefined or changes its sign"


def has_orders(expr: Expr) -> bool:
    return expr.has(*ORDERS.values())


def with_members(expr: Expr, member_of: Callable[[Expr], Expr]) -> Expr:
    """As written, with a member for each order term: inner ones first, and then from the left."""
    if not has_orders(expr):
        return expr
    require(not expr.head.binds, _INSIDE_A_BINDER)
    inside = expr.with_args([with_members(arg, member_of) for arg in expr.args])
    return member_of(inside) if expr.head in ORDERS.values() else inside


def orders_in(expr: Expr) -> list[Expr]:
    """Each occurrence, in the order of `with_members`."""
    found = [order for arg in expr.args if has_orders(arg) for order in orders_in(arg)]
    return [*found, expr] if expr.head in ORDERS.values() else found


def with_orders_outside_sums(context: Context, expr: Expr) -> Expr:
    """An order term is uniform along a sum. So Σ c·O(g) is O(Σ c·g), and Σ c·(1 + o(1)) is (1 + o(1))·Σ c.

    Both need terms that are not negative.
    """
    if not has_orders(expr):
        return expr
    if expr.head is not SUM:
        return expr.with_args([with_orders_outside_sums(context, arg) for arg in expr.args])
    term, bound, lower, upper = range_of(expr)
    require(not has_orders(lower) and not has_orders(upper), _INSIDE_A_BINDER)
    factors = _written_factors(term)
    steady = [factor for factor in factors if has_orders(factor) and bound not in factor.symbols]
    orders = [factor for factor in factors if has_orders(factor) and factor not in steady]
    require(len(orders) <= 1 and all(each.head in (BIG_O, BIG_OMEGA, THETA) for each in orders), _INSIDE_A_BINDER)
    sizes = [order.args[0] for order in orders]
    plain = node(MUL, *(factor for factor in factors if not has_orders(factor)), *sizes or [ONE])
    index = context.fresh_index(expr)
    inner = context.over(index, canonical(lower), canonical(upper))
    for part in (substituted(each, {bound: index}) for each in (plain, *sizes)):
        require(not has_orders(part) and is_defined(inner, part) and inner.holds(canonical(part)), _INSIDE_A_BINDER)
    total = expr.with_args([plain, bound, lower, upper])
    return node(MUL, *steady, node(orders[0].head, total) if orders else total)


def _written_factors(term: Expr) -> list[Expr]:
    return [factor for arg in term.args for factor in _written_factors(arg)] if term.head is MUL else [term]


class Ends(NamedTuple):
    """None is no bound."""

    low: Expr | None
    high: Expr | None

    def scaled(self, factor: Expr, sign: int) -> "Ends":
        low, high = (None if end is None else factor * end for end in self)
        return Ends(low, high) if sign > 0 else Ends(high, low)


class AllMembers:
    """What holds from some point on, whichever members are chosen."""

    def __init__(self, expander: Expander) -> None:
        self.expander = expander
        self._least: dict[Expr, Expr] = {}  # for each symbol without an upper bound

    def of(self, written: Expr) -> Expr:
        """A canonical term that covers all the choices."""
        term = with_members(written, self.any_member)
        self.require_defined(term)
        return canonical(term)

    def any_member(self, order: Expr) -> Expr:
        size, scale = order.args[0], self.expander.scale
        if order.head in SIGNLESS:
            factor = scale.new_bounded()
            return node(MUL, factor / SLOW if order.head is SMALL_O else factor, size)
        self.require_positive(size)
        factor = scale.new_bounded(lambda factor: [Fact(factor, ">")])
        if order.head is THETA:
            return node(MUL, factor, size)
        unbounded = symbol(f"unbounded {len(self._least)}")
        self._least[unbounded] = factor * SLOW if order.head is SMALL_OMEGA else factor
        scale.context = scale.context.given(Fact(unbounded, ">"))
        return node(MUL, unbounded, size)

    def require_positive(self, written: Expr) -> None:
        self.require_defined(written)
        require(self.sign(canonical(written)) > 0, "a term that has to be positive is not")

    def require_defined(self, written: Expr) -> None:
        if self.has_series(written):
            require_defined_in_the_end(self.expander, written)
            return
        require(written.is_symbol or written.head in (ADD, MUL, EXP, LN, POW, MAX), _TOO_WILD)
        for arg in written.args:
            self.require_defined(arg)
        if written.head in (LN, POW):
            require(self.sign(canonical(written.args[0])) > 0, _TOO_WILD)

    def has_series(self, term: Expr) -> bool:
        return term.symbols.isdisjoint(self._least)

    def sign(self, term: Expr) -> int:
        if self.has_series(term):
            return self.expander.sign(self.expander.series(term))
        if term.is_symbol or term.head is EXP or (term.head is POW and self.sign(term.args[0]) > 0):
            return 1
        if term.head is MUL:
            return int(MUL(*map(self.sign, term.args)).value.p)
        low, high = self.ends(term)
        with suppress(StuckError):
            if low is not None and self.sign(low) > 0:
                return 1
        require(high is not None and self.sign(high) < 0, _TOO_WILD)
        return -1

    def ends(self, term: Expr) -> Ends:
        """Two terms that have series, and between which it lies."""
        if self.has_series(term):
            return Ends(term, term)
        if term.is_symbol:
            return Ends(self._least[term], None)
        if term.head is MUL:
            return self._of_product(term)
        if term.head is POW:
            return self._of_power(*term.args)
        require(term.head in (ADD, MAX, EXP, LN), _TOO_WILD)
        lows, highs = zip(*map(self.ends, term.args), strict=True)
        high = None if None in highs else term.head(*highs)
        if None in lows or (term.head is LN and self.sign(lows[0]) <= 0):
            return Ends(ZERO if term.head is EXP else None, high)
        return Ends(term.head(*lows), high)

    def _of_product(self, product: Expr) -> Ends:
        steady = MUL(1, *filter(self.has_series, product.args))
        wild = [factor for factor in product.args if not self.has_series(factor)]
        sign = self.sign(steady)
        if sign == 0:
            return Ends(ZERO, ZERO)
        if len(wild) == 1:
            return self.ends(wild[0]).scaled(steady, sign)
        low: Expr | None = ONE
        high: Expr | None = ONE
        for factor in wild:
            own_sign = self.sign(factor)
            least, most = self.ends(factor).scaled(ZERO + own_sign, own_sign)
            low = ZERO if low is None or least is None or self.sign(least) <= 0 else low * least
            high = None if high is None or most is None else high * most
            steady, sign = steady * own_sign, sign * own_sign
        return Ends(low, high).scaled(steady, sign)

    def _of_power(self, base: Expr, exponent: Expr) -> Ends:
        require(self.sign(base) > 0, _TOO_WILD)
        return self.ends(node(EXP, exponent * LN(base)))
