"""The inequalities from which a claim with order terms follows, with constants that depend on no symbol."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, MUL, POW, base_and_exponent, factors_of, negated
from symeht.expressions.conditions import relation
from symeht.expressions.tree import ONE, ZERO, Expr, Head, node, rewritten, substituted, symbol
from symeht.papers.proof_kernel.orders.by_series import Choice, with_hole
from symeht.papers.proof_kernel.orders.members import (
    BIG_O,
    BIG_OMEGA,
    SIGNLESS,
    SMALL_O,
    SMALL_OMEGA,
    THETA,
    with_members,
)
from symeht.papers.proof_kernel.orders.solving import HOLE, solved_for_hole
from symeht.papers.proof_kernel.ratios import Ratio, RationalForm
from symeht.papers.proof_kernel.terms import canonical, require

_BOUNDED_ABOVE, _BOUNDED_BELOW = (BIG_O, SMALL_O, THETA), (BIG_OMEGA, SMALL_OMEGA, THETA)


class Bound(NamedTuple):
    """`value sign C·size` for some C > 0. If it `vanishes`, the ratio has to tend to 0 for <=, or to ∞ for >=."""

    value: Expr
    sign: str
    size: Expr
    vanishes: bool = False

    def inequality(self, constant: Expr, slack: Expr = ONE) -> Expr:
        """The slack is a term that tends to infinity if the bound vanishes."""
        return relation(self.value, self.sign, constant * self.size * slack ** (-1 if self.sign == "<=" else 1))


class Sufficient(NamedTuple):
    """The claim holds if all the bounds and all the inequalities do."""

    bounds: list[Bound]
    inequalities: list[Expr]


def sufficient_for(claim: Expr, choice: Choice, sign_of: Callable[[Expr], int]) -> Sufficient:
    """`sign_of` only guesses: each guess becomes an inequality."""
    inequalities: list[Expr] = []
    classes: dict[Expr, Head] = {}
    places = count()

    def noted_sign(term: Expr) -> int:
        require(term.symbols.isdisjoint(classes), "an order term on the left stands where a sign is needed")
        inequalities.append(relation(term, ">" if (sign := sign_of(term)) > 0 else "<", 0))
        return 1 if sign > 0 else -1

    def noted_size(order: Expr) -> Expr:
        require(order.args[0].symbols.isdisjoint(classes), "an order term stands inside another")
        inequalities.append(relation(order.args[0], ">=" if order.head in SIGNLESS else ">", 0))
        return order.args[0]

    def any_member(order: Expr) -> Expr:
        size, factor = noted_size(order), symbol(f"bounded {next(places)}")
        classes[factor] = order.head
        return node(MUL, factor, size)

    def witness(order: Expr) -> Expr:
        require(order.head is not SMALL_OMEGA, "an ω has no plain member")
        size = noted_size(order)
        return ZERO if order.head is SMALL_O or (order.head is BIG_O and choice.drops) else size

    left = with_members(rewritten(claim.args[0], _without_small_errors), any_member)
    right, order = with_hole(claim.args[1], choice.solved, witness)
    require(order is not None, "the right side has no order term")
    assert order is not None
    for side in (substituted(left, dict.fromkeys(classes, ONE)), substituted(right, {HOLE: ONE})):
        inequalities.append(relation(side, "=", side))  # that it is defined
    solved = solved_for_hole(canonical(left), claim.head.name, right, noted_sign)
    require(not solved.bases, "a power may be undefined")
    size = canonical(noted_size(order))
    pieces = list(_pieces(solved.value, classes, left))
    bounds = list(_bounds(pieces, solved.sign, order.head, size, inequalities))
    return Sufficient(bounds, inequalities)


def _without_small_errors(part: Expr) -> Expr:
    """1 + o(1) and 1 − o(1) are Θ(1)."""
    error = node(SMALL_O, ONE)
    match part.args:
        case (level, rest) if part.head is ADD and level.is_rational and level.value > 0:
            return node(THETA, ONE) if rest in (error, negated(error)) else part
    return part


class _Piece(NamedTuple):
    """A term without members, times a product of powers of them."""

    term: Expr
    is_bounded_above: bool  # these are about that product; the first is about its absolute value
    is_bounded_below: bool  # by a positive number
    vanishes: bool


def _pieces(value: Expr, classes: dict[Expr, Head], written: Expr) -> Iterator[_Piece]:
    if not classes:
        yield _Piece(value, True, True, False)
        return
    require(_is_polynomial(written, classes), "an order term on the left is neither a summand nor a factor")
    form = RationalForm([value])
    factors = [atom for atom in form.atoms if not atom.symbols.isdisjoint(classes)]
    below = form.factored(Ratio(form.ratios[0].bottom))
    require(set(factors) <= set(classes) and below.symbols.isdisjoint(classes), "an order term is not a factor")
    for product, weight in form.collected(form.ratios[0].top, factors).items():
        heads = [classes[base_and_exponent(factor)[0]] for factor in factors_of(product) if factor is not ONE]
        is_above, is_below = (all(head in kind for head in heads) for kind in (_BOUNDED_ABOVE, _BOUNDED_BELOW))
        yield _Piece(weight / below, is_above, is_below, is_above and SMALL_O in heads)


def _is_polynomial(written: Expr, classes: dict[Expr, Head]) -> bool:
    """So that it is defined for all members if it is for one."""
    if written.is_symbol or written.symbols.isdisjoint(classes):
        return True
    is_whole_power = written.head is POW and written.args[1].is_integer and written.args[1].value > 0
    return (is_whole_power or written.head in (ADD, MUL)) and all(_is_polynomial(arg, classes) for arg in written.args)


def _bounds(pieces: list[_Piece], sign: str, head: Head, size: Expr, inequalities: list[Expr]) -> Iterator[Bound]:
    if sign != ">=" and head in _BOUNDED_ABOVE:
        yield from _from_above(pieces, 1, head, size)
    if sign != "<=" and head in SIGNLESS:
        yield from _from_above(pieces, -1, head, size)
    elif sign != "<=":
        require(all(piece.is_bounded_below for piece in pieces), "an O on the left may be negative")
        inequalities += [piece.term >= 0 for piece in pieces if len(pieces) > 1]
        yield Bound(sum((piece.term for piece in pieces), ZERO), ">=", size, head is SMALL_OMEGA)


def _from_above(pieces: list[_Piece], direction: int, head: Head, size: Expr) -> Iterator[Bound]:
    for piece in pieces:
        require(piece.is_bounded_above, "an Ω on the left has no upper bound")
        for own_sign in (direction,) if piece.is_bounded_below else (1, -1):
            yield Bound(own_sign * piece.term, "<=", size, head is SMALL_O and not piece.vanishes)
