"""Along which symbol a step with order terms is meant: n if it has one, and else its sizes before its constants."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, MUL, POW, inverse
from symeht.expressions.tree import Expr, node, ordered, rewritten, subtrees, symbol, symbols_in
from symeht.papers.proof_kernel.orders.members import orders_in
from symeht.papers.steps.testing.letters import base_letter, name_of
from symeht.papers.steps.testing.roles import SIZES, Roles

ORDERS = tuple(opaque.ORDERS.values())
SLOWLY = symbol("slowly growing factor")  # by which a term of order o or ω differs from its argument
SMALL = ("epsilon", "varepsilon", "delta", "h", "p", "q", "eta", "rho")
_USUALLY_CONSTANT = ("a", "b", "c", "C", "e", "pi", "alpha", "beta", "gamma", "nu", "xi", "chi", "kappa")
_MAX_SYMBOLS = 3  # that are each tried as the one that varies
_N = symbol("n")


class Growth(NamedTuple):
    symbol: Expr
    vanishes: bool = False
    is_exponent: bool = False  # as the t of 2^t is, for which far smaller values are large
    tracked: tuple[Expr, ...] = ()  # the other sizes that the order terms on the right name

    @property
    def text(self) -> str:
        return f"as {self.symbol.name} {'vanishes' if self.vanishes else 'grows'}"


def growths_in(sides: Sequence[Expr], roles: Roles, constants: Collection[Expr]) -> list[Growth]:
    """The likeliest first. `constants` are those that the text calls so."""
    if not any(side.has(*ORDERS) for side in sides):
        return []
    free = symbols_in(*sides)
    named = _in_order_terms(*sides) & free or free
    if _N in free:
        small = [] if _N in _in_order_terms(*sides) else [each for each in ordered(named) if _is_small(each, roles)]
        return [Growth(_N, tracked=_tracked(sides[1], _N, constants)), *(Growth(each, vanishes=True) for each in small)]
    exponents = symbols_in(*(part.args[-1] for side in sides for part in subtrees(side) if part.head in (POW, EXP)))
    found = []
    for each in sorted(ordered(named), key=lambda each: _rank(each, roles, constants))[:_MAX_SYMBOLS]:
        growing = Growth(each, is_exponent=each in exponents, tracked=_tracked(sides[1], each, constants))
        if roles.is_whole(name_of(each), by_convention=name_of(each) not in roles.shares):
            found += [growing, Growth(each, vanishes=True)] if _may_be_a_short_time(each, sides, roles) else [growing]
        elif _is_small(each, roles):
            found += [Growth(each, vanishes=True), growing]
        else:
            found += [growing, Growth(each, vanishes=True)]
    shares = (Growth(each, vanishes=True) for each in ordered(named) if name_of(each) in roles.shares)
    return [*found, *[each for each in shares if each not in found][:_MAX_SYMBOLS]]


def with_ordinary_orders(expr: Expr) -> Expr:
    """With an ordinary member of its order in the place of each order term."""

    def member(part: Expr) -> Expr:
        if part.head not in ORDERS:
            return part
        factor = {"o": inverse(SLOWLY), "omega": SLOWLY}.get(part.head.name)
        return part.args[0] if factor is None else node(MUL, part.args[0], factor)

    return rewritten(expr, member)


def _in_order_terms(*sides: Expr) -> frozenset[Expr]:
    return symbols_in(*(term for side in sides for term in orders_in(side)))


def _is_small(letter: Expr, roles: Roles) -> bool:
    return base_letter(letter) in SMALL or name_of(letter) in roles.shares


def _may_be_a_short_time(letter: Expr, sides: Sequence[Expr], roles: Roles) -> bool:
    """As the t of 1 − λt + o(t) is."""
    return letter.name == "t" and "t" not in roles.wholes and sides[1].head is ADD and sides[0].has(EXP)


def _is_constant(letter: Expr, constants: Collection[Expr]) -> bool:
    return letter in constants or base_letter(letter) in _USUALLY_CONSTANT


def _rank(letter: Expr, roles: Roles, constants: Collection[Expr]) -> tuple[bool, bool, bool]:
    return _is_constant(letter, constants), name_of(letter) not in SIZES, _is_small(letter, roles)


def _tracked(side: Expr, growing: Expr, constants: Collection[Expr]) -> tuple[Expr, ...]:
    """Not the k of n^k, on which the hidden constant usually depends."""
    powers = [part for part in subtrees(side) if part.head is POW and growing in part.args[0].symbols]
    others = (_in_order_terms(side) & side.symbols) - symbols_in(growing, *(power.args[1] for power in powers))
    return tuple(each for each in ordered(others) if not _is_constant(each, constants) and name_of(each) not in SMALL)
