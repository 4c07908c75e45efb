"""Putting back what one side of an equation has and the other has lost: a factor, a term, an exponent or a function."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, MUL, POW, E
from symeht.expressions.functions import FACTORIAL, INFINITY
from symeht.expressions.tree import MINUS_ONE, Expr, Head, node
from symeht.papers.steps.claim import Claim, Relation
from symeht.papers.steps.testing.edits import Edit, EditKind
from symeht.papers.steps.testing.ingredients import unknown_quantities
from symeht.papers.steps.testing.letters import is_capital, name_of
from symeht.papers.steps.testing.roles import SIZES

_FUNCTIONS = (*opaque.LOGARITHMS, EXP, FACTORIAL)
_OF_LAWS = ("p", "q", "pi")
_SHORT_SIDE, _LONG_PIECE = 6, 10  # nodes
_MAX_PIECES = 6


class _Piece(NamedTuple):
    """`head` joins it to a formula. A function has no operand besides that formula."""

    head: Head
    operand: Expr | None = None

    def joined_to(self, part: Expr) -> Expr:
        if self.operand is None:
            return node(self.head, part)
        return node(self.head, *(part.args if part.head is self.head is not POW else [part]), self.operand)


class _Spot(NamedTuple):
    """A part of a side, with the way to it."""

    part: Expr
    path: tuple[tuple[Expr, int], ...] = ()  # each formula around it and its place there, the outermost first

    @property
    def indices(self) -> set[Expr]:
        return {outer.args[1] for outer, place in self.path if outer.head.binds and place == 0}

    def side_with(self, new: Expr) -> Expr:
        for outer, place in reversed(self.path):
            new = outer.with_args([*outer.args[:place], new, *outer.args[place + 1 :]])
        return new


def restored_copies(claim: Claim) -> Iterator[tuple[Relation, Edit]]:
    lhs, sign, rhs = claim.relation
    yield from ((Relation(lhs, sign, edit.whole), edit) for edit in _restorations(rhs, lhs, claim))
    yield from ((Relation(edit.whole, sign, rhs), edit) for edit in _restorations(lhs, rhs, claim))


def _restorations(side: Expr, other: Expr, claim: Claim) -> Iterator[Edit]:
    if side.size < _SHORT_SIDE:  # it may be a name, with another formula in each case
        return
    spots = list(_spots_in(_Spot(side)))
    lost = _pieces_in(other) - _pieces_in(side)
    for piece in [each for each in lost if not _may_be_neutral(each, side, other, claim)][:_MAX_PIECES]:
        indices = piece.operand.symbols - other.symbols if piece.operand is not None else set()
        for spot in spots:
            if _fits(piece, spot) and indices <= spot.indices:
                new = piece.joined_to(spot.part)
                yield Edit(spot.side_with(new), spot.part, new, EditKind.OMISSION, spot.part, new)


def _spots_in(spot: _Spot) -> Iterator[_Spot]:
    """None lies in a name, an event or the limits of an operator."""
    yield spot
    part = spot.part
    if part.head in (opaque.EXPECTATION, opaque.VARIANCE):
        places = [1]
    elif part.head.binds:
        places = [0]
    elif part.head.value is not None and not part.head.is_condition and part is not E:
        places = list(range(len(part.args)))
    else:
        places = []
    for place in places:
        if part.args[place] is not MINUS_ONE:
            yield from _spots_in(_Spot(part.args[place], (*spot.path, (part, place))))


def _pieces_in(side: Expr) -> Counter[_Piece]:
    pieces = Counter[_Piece]()
    for part in (spot.part for spot in _spots_in(_Spot(side))):
        if part.head in (ADD, MUL):
            pieces.update(_Piece(part.head, each) for each in part.args if each.symbols)
        elif part.head is POW and part.args[1] is not MINUS_ONE:
            pieces[_Piece(POW, part.args[1])] += 1
        elif part.head in _FUNCTIONS and part is not E:
            pieces[_Piece(part.head)] += 1
    return pieces


def _may_be_neutral(piece: _Piece, side: Expr, other: Expr, claim: Claim) -> bool:
    """Whether a fact may make it 0 or 1. Who gives a letter a value says so, and does it throughout."""
    if piece.operand is None or _is_weight_of_a_term(piece, other):
        return False
    if piece.operand.size > _LONG_PIECE or unknown_quantities(piece.operand) or opaque.has_indefinite(piece.operand):
        return True
    letters = piece.operand.symbols & other.symbols
    if len(letters) > 1 or any(is_capital(each.name) and each.name not in SIZES for each in letters):
        return True  # as the p + q of a law is, and a matrix or a set may be
    if piece.head is ADD and letters - side.symbols:
        return True  # it may vanish in a limit, or between two ends
    given_a_value = {*(claim.paper.equated if claim.paper else ()), *(name_of(each.use) for each in claim.definitions)}
    return any(each.name in given_a_value or not each.name.isalpha() for each in letters - side.symbols)


def _is_weight_of_a_term(piece: _Piece, side: Expr) -> bool:
    """As the p_i and the Pr[X = i] under a sum over i are."""
    if piece.head is not MUL or piece.operand is None or piece.operand.symbols <= side.symbols:
        return False
    return piece.operand.head is opaque.PROBABILITY or name_of(piece.operand) in _OF_LAWS


def _fits(piece: _Piece, spot: _Spot) -> bool:
    """A factor is put to a whole product, and a term to a whole sum. An unknown quantity may be its own square."""
    if spot.part is INFINITY:
        return False
    if piece.head in (ADD, MUL):
        return not spot.path or spot.path[-1][0].head is not piece.head
    may_be_a_fact = opaque.has_opaque(spot.part) and (piece.head is POW or not spot.path)
    return bool(spot.part.symbols) and not may_be_a_fact
