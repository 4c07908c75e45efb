"""Solving a claim for one order term on its right side: f = A + B·O(g) becomes (f − A)/B = O(g)."""

from collections.abc import Callable
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, EXP, LN, MUL, POW
from symeht.expressions.conditions import REVERSED
from symeht.expressions.tree import Expr, symbol
from symeht.papers.proof_kernel.terms import StuckError, canonical, require

HOLE = symbol("the order")  # in the place of the order term that is solved for


class Solved(NamedTuple):
    """If `value sign HOLE`, and the bases are positive, the claim holds."""

    value: Expr
    sign: str  # =, <= or >=: a member can always be changed a little, so strictness does not matter
    bases: tuple[Expr, ...] = ()  # terms in HOLE, of logarithms and powers, whose sign does not follow
    doubtful_bases: tuple[Expr, ...] = ()  # if these are positive, the converse holds too


def solved_for_hole(value: Expr, sign: str, written: Expr, sign_of: Callable[[Expr], int]) -> Solved:
    """HOLE stands once in the right side as written. `sign_of` is strict, and shows that its term is defined."""
    require(sign != "!=", "!= is not read between orders")
    found = Solved(value, {"<": "<=", ">": ">="}.get(sign, sign))
    while written is not HOLE:
        inner = next(arg for arg in written.args if HOLE in arg.symbols)
        found, written = _undone(found, written, inner, sign_of), inner
    return found


def _undone(found: Solved, outer: Expr, inner: Expr, sign_of: Callable[[Expr], int]) -> Solved:
    """From `value sign outer` to `value sign inner`."""
    value, others = found.value, [canonical(arg) for arg in outer.args if arg is not inner]
    if outer.head is ADD:
        return found._replace(value=value - ADD(*others))
    if outer.head is MUL:
        return _turned(found, value / MUL(*others), sign_of(MUL(*others)))
    if outer.head is LN:
        return _inside_base(found._replace(value=EXP(value)), inner)
    if outer.head not in (EXP, POW):
        raise StuckError(f"an order term inside {outer.head.name} is not solved for")
    require(sign_of(value) > 0, "a power is compared with something that is not positive")
    if outer.head is EXP:
        return found._replace(value=LN(value))
    (other,) = others
    if inner is outer.args[1]:
        require(sign_of(other) > 0, "a power may be undefined")
        return _turned(found, LN(value) / LN(other), sign_of(LN(other)))
    root = _inside_base(_turned(found, value ** (1 / other), sign_of(other)), inner)
    is_only_root = other.is_rational and (not other.is_integer or (found.sign == "=" and other.value.p % 2 == 1))
    return root if is_only_root else root._replace(doubtful_bases=(*root.doubtful_bases, inner))


def _turned(found: Solved, value: Expr, direction: int) -> Solved:
    require(direction != 0, "an order term has no effect")
    return found._replace(value=value, sign=found.sign if direction > 0 else REVERSED[found.sign])


def _inside_base(found: Solved, base: Expr) -> Solved:
    """The value is positive, so the base is too, unless it only has to be smaller."""
    return found._replace(bases=(*found.bases, base)) if found.sign == ">=" else found
