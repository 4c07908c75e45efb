"""Which members of a family are the entries of a vector or a matrix that the same step has as a whole."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import MUL
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import is_range
from symeht.expressions.tree import Expr, number, subtrees, symbol
from symeht.papers.steps.testing.letters import indices_of, is_capital, letter_and_subscript, name_of, named_parts

OF_VECTORS = (
    opaque.NORM,
    opaque.NAMED_NORM,
    opaque.INNER_PRODUCT,
    opaque.TRANSPOSE,
    opaque.TRACE,
    opaque.DETERMINANT,
    opaque.GRADIENT,
)


class Entries(NamedTuple):
    member: Expr
    totals: tuple[Expr, ...]  # the sum that goes through the rows, and for a matrix that through the columns


def entries_in(sides: Sequence[Expr], sets: Collection[str]) -> dict[Expr, Entries]:
    """For x by x_i, for p_t by p_{t,i} or p_t(i), and for A by A_{ij}, if the whole stands in a norm or the like."""
    wholes = {
        each for side in sides for part in subtrees(side) for each in _wholes_in(part) if name_of(each) not in sets
    }
    members = [pair for side in sides for pair in _summed_members(side, {}) if pair[0] not in wholes] if wholes else []
    found: dict[Expr, Entries] = {}
    for (member, totals), whole in product(members, wholes):
        (letter, own), (of_member, indices) = _taken_apart(whole), _taken_apart(member)
        further = [index for index in indices if index not in own]
        count = 2 if is_capital(letter) else 1
        if letter == of_member and len(set(further)) == count == len(indices) - len(own) and {*further} <= {*totals}:
            found.setdefault(whole, Entries(member, tuple(totals[index] for index in further)))
    return found


def _wholes_in(part: Expr) -> list[Expr]:
    """What stands in a norm or the like, or is multiplied by a transpose."""
    if part.head is MUL and any(factor.head is opaque.TRANSPOSE for factor in part.args):
        return [factor for factor in part.args if name_of(factor)]
    return [*named_parts(part)] if part.head in (*OF_VECTORS, opaque.NAMED_SIZE) else []


def _summed_members(expr: Expr, totals: dict[Expr, Expr]) -> Iterator[tuple[Expr, dict[Expr, Expr]]]:
    """Each with the finite sums around it, by their indices."""
    if indices_of(expr) and totals:
        yield expr, totals
    if (is_range(expr) and INFINITY not in expr.args) or expr.head is opaque.SUM_OVER:
        yield from _summed_members(expr.args[0], {**totals, expr.args[1]: expr})
    else:
        yield from (pair for arg in expr.args for pair in _summed_members(arg, totals))


def _taken_apart(name: Expr) -> tuple[str, list[Expr]]:
    """Its letter and its indices. Outside a sum over t, the readers take p_t for one word."""
    letter, subscript = letter_and_subscript(name.name or name_of(name))
    written = [number(int(subscript)) if subscript.isdigit() else symbol(subscript)] if subscript else []
    return letter, [*written, *indices_of(name)]
