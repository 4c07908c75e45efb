"""Named parts of a formula: unfolding them, and giving values to the symbols of a formula that has some."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from symeht.errors import InputError
from symeht.expressions.conditions import IF, UNDEFINED
from symeht.expressions.evaluation import NotRationalError, evaluate, exact_value
from symeht.expressions.ranges import is_range, range_of
from symeht.expressions.tree import (
    CALL,
    Expr,
    Operand,
    as_expr,
    call,
    node,
    number,
    rebuilt,
    rewritten,
    simplified,
    substituted,
    subtrees,
)
from symeht.expressions.values import UndecidedError, UndefinedError

Definition = tuple[Expr, Expr]
"""A symbol, or a named function of its parameters, and what that means. It may use the definitions after it."""

_SHORT_SUM = 30  # terms


class Named(NamedTuple):
    """A formula, and the definitions of the names in it."""

    body: Expr
    definitions: tuple[Definition, ...] = ()


def notation(name: str, tex: str) -> Callable[..., Expr]:
    """A named quantity. In `tex`, #1, #2, … stand for its arguments, and @P is a letter that users may rename."""

    def use(*arguments: Operand) -> Expr:
        return call(name, *map(as_expr, arguments), tex=tex)

    return use


def put_in(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Substitute and simplify."""
    return simplified(substituted(expr, values))


@lru_cache(maxsize=256)
def unfolded(expr: Expr, definitions: tuple[Definition, ...]) -> Expr:
    for name, meaning in definitions:
        expr = substituted(expr, {name: meaning}) if name.is_symbol else _with_uses_replaced(expr, name, meaning)
    return simplified(expr)


def _with_uses_replaced(expr: Expr, name: Expr, meaning: Expr) -> Expr:
    def change(part: Expr) -> Expr:
        return substituted(meaning, dict(zip(name.args, part.args, strict=True))) if is_use(part, name) else part

    return rewritten(expr, change)


def is_use(part: Expr, name: Expr) -> bool:
    return part.head is CALL and (part.name, part.tex) == (name.name, name.tex)


def uses(expr: Expr, name: Expr) -> bool:
    return name in expr.symbols if name.is_symbol else any(is_use(part, name) for part in subtrees(expr))


def used_definitions(body: Expr, definitions: Sequence[Definition]) -> tuple[Definition, ...]:
    """The definitions that `body` needs, directly or through one another."""
    used: list[Definition] = []
    for name, meaning in definitions:
        users = [body, *(other for owner, other in used if name not in owner.args)]
        if any(uses(user, name) for user in users):
            used.append((name, meaning))
    return tuple(used)


def at_values(formula: Named, given: Mapping[Expr, Expr]) -> Named:
    """With these numbers for symbols, and whatever has become a rational worked out."""
    general = unfolded(*formula)
    if general.symbols <= given.keys():
        try:
            return Named(number(exact_value(general, {symbol: value.value for symbol, value in given.items()})))
        except NotRationalError:
            pass
    if _is_undefined(substituted(general, given)):  # before simplifying, which would turn 0/0 into 0
        raise InputError("the formula is undefined at these values")
    values = dict(given)
    definitions: list[Definition] = []
    for name, meaning in reversed(formula.definitions):
        outside = {symbol: value for symbol, value in values.items() if symbol not in name.args}
        meaning = worked_out(put_in(meaning, outside))
        if name.is_symbol and not meaning.args:
            values[name] = meaning
        else:
            definitions.insert(0, (name, meaning))
    body = worked_out(put_in(formula.body, values))
    whole = worked_out(unfolded(body, tuple(definitions)))
    written = _without_short_ranges(whole)
    if written is not whole or not (whole.symbols or _has_range(whole)):
        return Named(written)
    return Named(body, used_definitions(body, definitions))


def _is_undefined(expr: Expr) -> bool:
    """Whether a part that is always needed certainly has no value."""
    if expr.symbols:
        return expr.head is not IF and not expr.head.binds and any(map(_is_undefined, expr.args))
    try:
        evaluate(expr, {})
    except UndefinedError:
        return True
    except UndecidedError:
        pass
    return False


@lru_cache(maxsize=2000)
def worked_out(expr: Expr) -> Expr:
    """Each part that has no symbols and is rational becomes that number."""
    if expr.args and not expr.symbols and not expr.head.is_condition and not expr.has(CALL):
        try:
            return number(exact_value(expr, {}))
        except NotRationalError:
            pass
    return rebuilt(expr, [worked_out(arg) for arg in expr.args])


def _has_range(expr: Expr) -> bool:
    return any(map(is_range, subtrees(expr)))


def _without_short_ranges(expr: Expr) -> Expr:
    """Term by term, if all ranges have numbers as limits and few terms are enough; else as it is."""
    written, terms_left = expr, _SHORT_SUM
    while ranges := [indices for part in subtrees(written) if (indices := _indices(part)) is not None]:
        terms_left -= sum(max(0, indices.stop - indices.start) for indices in ranges)
        if terms_left < 0:
            return expr
        written = worked_out(simplified(rewritten(written, _written_out)))
    return expr if _has_range(written) else written


def _indices(part: Expr) -> range | None:
    if not is_range(part):
        return None
    _, _, lower, upper = range_of(part)
    if not (lower.is_rational and upper.is_rational):
        return None
    return range(int(lower.value.ceil()), int(upper.value.floor()) + 1)


def _written_out(part: Expr) -> Expr:
    indices = _indices(part)
    if indices is None:
        return part
    if not indices:
        return UNDEFINED if part.head.empty is None else number(part.head.empty)
    assert part.head.combines
    term, index, _, _ = range_of(part)
    return node(part.head.combines, *(substituted(term, {index: number(value)}) for value in indices))
