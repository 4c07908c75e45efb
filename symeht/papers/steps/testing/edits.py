"""The small changes that turn a step into a slip, and so a slip back into its step."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, MUL, POW, E, inverse, is_divisor, negated, terms_of
from symeht.expressions.conditions import IF, OPPOSITES, REVERSED, is_relation, relation
from symeht.expressions.functions import CEIL, FLOOR, INFINITY, MAX, MIN
from symeht.expressions.ranges import PRODUCT, SUM, is_range
from symeht.expressions.tree import (
    CALL,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    Expr,
    node,
    number,
    ordered,
    subtrees,
    symbol,
    symbols_in,
)
from symeht.papers.steps.testing.letters import INDEXED, letter_and_subscript, name_of, named_parts
from symeht.papers.steps.testing.regrouping import regrouped
from symeht.papers.steps.testing.roles import COUNTERS, OF_CHANCE

_TWINS = {FLOOR: CEIL, CEIL: FLOOR, MAX: MIN, MIN: MAX, SUM: PRODUCT, PRODUCT: SUM}
_MAX_LETTERS = 10


class EditKind(IntEnum):
    """The likelier slips first."""

    SIGN = 0
    NUMBER = 1
    SHIFT = 2  # of an index, a limit, an exponent or an argument, by one
    OPERATION = 3
    LETTER = 4
    FACTOR = 5
    BRACKET = 6
    OMISSION = 7


class Edit(NamedTuple):
    """`whole` has `new` in the place of `old`. Those are large enough to be found in the source."""

    whole: Expr
    old: Expr
    new: Expr
    kind: EditKind
    removed: Expr = ZERO  # the smallest part that was replaced
    added: Expr = ZERO  # and by what
    is_in_index: bool = False  # of a family, or the argument of an unknown function


def edits_of(side: Expr, letters: Sequence[Expr]) -> Iterator[Edit]:
    """`letters` are those that may have been meant in the place of another: symbols, and those of families."""
    yield from _inside(side, list(letters), is_counted=False)
    yield Edit(_without_minus(side) or negated(side), side, _without_minus(side) or negated(side), EditKind.SIGN)
    for factor in (TWO, inverse(TWO)):
        yield Edit(node(MUL, factor, side), side, node(MUL, factor, side), EditKind.FACTOR)


def _inside(expr: Expr, letters: list[Expr], is_counted: bool) -> Iterator[Edit]:
    for new, kind in _changes(expr, letters, is_counted):
        yield Edit(new, expr, new, kind, expr, new, is_in_index=new.head is opaque.FAMILY)
    is_indexed, drawn = expr.head in INDEXED or expr.head is CALL, _drawn_in(expr)
    for place in _editable(expr):
        own = [expr.args[1], *letters] if expr.head.binds and place == 0 else letters
        if is_range(expr) and place > 1:  # a fraction would leave it empty, which makes too many things true
            own = [letter for letter in letters if name_of(letter) in COUNTERS]
        counts = is_indexed or (is_range(expr) and place > 1) or (expr.head is POW and place == 1)
        counts = counts or (expr.head.value is not None and expr.head not in (ADD, MUL, POW, EXP))
        for edit in _inside(expr.args[place], own, counts or (is_counted and expr.head is opaque.LIST)):
            if expr.head.binds and place == 0 and expr.args[1] in expr.args[0].symbols - edit.whole.symbols:
                continue  # a term that no longer varies makes too many things true
            if drawn and drawn & (expr.args[place].symbols - edit.whole.symbols):
                continue  # and so does a mean without its variable
            if is_range(expr) and place > 1 and edit.kind is EditKind.OPERATION:
                continue  # a far larger limit may take in every case
            if is_range(expr) and place == 3 and _is_negated(edit.whole) and not _is_negated(expr.args[3]):
                continue  # and a negative one leaves none
            if expr.head is opaque.FAMILY and _is_negated(edit.whole) and not _is_negated(expr.args[place]):
                continue  # nobody means a negative index
            if expr.head is POW and place == 0 and edit.whole is ONE:
                continue  # a power of 1 makes too many things true
            whole = expr.with_args([*expr.args[:place], edit.whole, *expr.args[place + 1 :]])
            if edit.old is expr.args[place] and _is_hard_to_find(edit.old):
                edit = edit._replace(old=expr, new=whole)
            yield edit._replace(whole=whole, is_in_index=edit.is_in_index or is_indexed)


def _is_negated(limit: Expr) -> bool:
    return all(_without_minus(term) for term in terms_of(limit) if term.symbols) and bool(limit.symbols)


def _is_hard_to_find(part: Expr) -> bool:
    return not part.args or part.head is opaque.LIST or is_divisor(part)


def _drawn_in(operator: Expr) -> frozenset[Expr]:
    """The x of an E_{x ~ p}."""
    laws = subtrees(operator.args[0]) if operator.head in OF_CHANCE else ()
    return symbols_in(*(each.args[0] for each in laws if each.head is opaque.DRAWN))


def _editable(expr: Expr) -> Sequence[int]:
    if expr.head in (opaque.SOURCE, opaque.INDEFINITE_SOURCE) or expr is E:
        return ()
    if expr.head in (*OF_CHANCE, opaque.INDICATOR, opaque.FAMILY):
        return (1,)
    is_extreme = expr.head in (opaque.SUPREMUM, opaque.INFIMUM)  # a smaller range may well have the same one
    if is_divisor(expr) or expr.head is opaque.NAMED_NORM or is_extreme:
        return (0,)
    return [place for place in range(len(expr.args)) if not (expr.head.binds and place == 1)]


def _without_minus(term: Expr) -> Expr | None:
    if term.is_rational and term.value < 0:
        return number(-term.value)
    return node(MUL, *term.args[1:]) if term.head is MUL and term.args[0] is MINUS_ONE else None


def _shifted(expr: Expr) -> Iterator[Expr]:
    last = expr.args[-1] if expr.head is ADD else ZERO
    if not last.is_rational or last is ZERO:  # otherwise that number is changed instead
        yield from (node(ADD, *(expr.args if expr.head is ADD else [expr]), step) for step in (ONE, MINUS_ONE))


def _changes(expr: Expr, letters: list[Expr], is_counted: bool) -> Iterator[tuple[Expr, EditKind]]:
    head, args = expr.head, expr.args
    if expr.is_rational:
        yield from _other_numbers(expr, is_counted)
    elif expr.is_symbol or (is_counted and head in (ADD, MUL)):
        yield from ((new, EditKind.SHIFT if is_counted else EditKind.FACTOR) for new in _shifted(expr))
    if name_of(expr) and head is not opaque.SOURCE:
        yield from ((letter, EditKind.LETTER) for letter in _with_other_letters(expr, letters) if letter is not expr)
        yield node(POW, expr, TWO), EditKind.OPERATION
    yield from ((new, EditKind.BRACKET) for new in regrouped(expr))
    if expr.is_symbol:
        yield from ((new, EditKind.SHIFT) for new in _neighbouring_members(expr))
    elif head is ADD:
        yield from _other_sums(expr)
    elif head is MUL:
        yield from _other_products(expr)
    elif head is POW and args[1] is not MINUS_ONE and args[1].head is not opaque.SOURCE:  # that may be a transpose
        yield args[0], EditKind.NUMBER
        yield node(POW, args[0], _without_minus(args[1]) or negated(args[1])), EditKind.SIGN
    elif head is EXP and expr is not E:
        yield node(EXP, _without_minus(args[0]) or negated(args[0])), EditKind.SIGN
    elif head in _TWINS and INFINITY not in args and not expr.has(IF):  # one case of 0 would end a product
        yield node(_TWINS[head], *args), EditKind.OPERATION
    elif is_relation(expr):
        signs = {REVERSED[head.name], OPPOSITES[head.name], OPPOSITES[REVERSED[head.name]]} - {head.name}
        yield from ((relation(args[0], sign, args[1]), EditKind.SIGN) for sign in sorted(signs))


def _with_other_letters(expr: Expr, letters: Sequence[Expr]) -> list[Expr]:
    if expr.head is opaque.FAMILY and expr.args[0].head is CALL:
        return [expr.with_args([letter, expr.args[1]]) for letter in letters if letter.head is CALL]
    return [letter for letter in letters if letter.is_symbol and expr.is_symbol]


def _neighbouring_members(member: Expr) -> Iterator[Expr]:
    """The readers take a_m and a_1 for plain symbols."""
    letter, subscript = letter_and_subscript(member.name)
    if len(subscript) == 1:
        indices = (
            [number(int(subscript) + step) for step in (1, -1)] if subscript.isdigit() else _shifted(symbol(subscript))
        )
        yield from (node(opaque.FAMILY, symbol(letter), index) for index in indices)


def _other_numbers(given: Expr, is_counted: bool) -> Iterator[tuple[Expr, EditKind]]:
    top, bottom = given.value.p, given.value.q
    others = [given.value + step / (ONE.value * bottom) for step in (1, -1)] + [given.value * 2, given.value / 2]
    if bottom > 1:
        others += [ONE.value * top / (bottom + step) for step in (1, -1)]
    for value in dict.fromkeys(others):
        if (value != 0 or (is_counted and bottom == 1)) and (value.q == 1 or bottom > 1):
            yield number(value), EditKind.NUMBER


def _other_sums(total: Expr) -> Iterator[tuple[Expr, EditKind]]:
    for place, term in reversed(list(enumerate(total.args))):  # a first term is seldom negative
        before, after = total.args[:place], total.args[place + 1 :]
        yield node(ADD, *before, _without_minus(term) or negated(term), *after), EditKind.SIGN
        if term in (ONE, MINUS_ONE):
            yield node(ADD, *before, *after), EditKind.SHIFT
        elif not term.is_rational:
            positive = _without_minus(term)
            for factor in (TWO, inverse(TWO)):
                scaled = negated(node(MUL, factor, positive)) if positive else node(MUL, factor, term)
                yield node(ADD, *before, scaled, *after), EditKind.FACTOR


def _other_products(product: Expr) -> Iterator[tuple[Expr, EditKind]]:
    if positive := _without_minus(product):
        yield positive, EditKind.SIGN
    for place, factor in enumerate(product.args):
        if factor is not MINUS_ONE:
            before, after = product.args[:place], product.args[place + 1 :]
            divides = is_divisor(factor)
            yield node(MUL, *before, factor.args[0] if divides else inverse(factor), *after), EditKind.OPERATION
            if factor.is_rational:
                yield node(MUL, *before, *after), EditKind.NUMBER


def letters_of(*sides: Expr) -> list[Expr]:
    return ordered({part for side in sides for part in named_parts(side) if part.is_symbol})[:_MAX_LETTERS]


def families_of(*sides: Expr) -> list[Expr]:
    members = [part for side in sides for part in named_parts(side) if part.head is opaque.FAMILY]
    return ordered({member.args[0] for member in members if member.args[0].head is CALL})[:_MAX_LETTERS]
