"""The values that the model's symbols may take."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from symeht.errors import InputError
from symeht.expressions.arranging import arranged
from symeht.expressions.conditions import FALSE, IN_INTEGERS, TRUE, integer
from symeht.expressions.evaluation import holds_at
from symeht.expressions.text import to_text
from symeht.expressions.tree import ONE, ZERO, Expr, ordered, simplified, substituted
from symeht.expressions.values import UndecidedError, UndefinedError
from symeht.runtimes.lemmas.symbols import L, d, d1, d2, gamma, k, k1, k2, lam, mu, n1, n2, p, q, t
from symeht.runtimes.model.algorithm import MAX_POPULATION
from symeht.runtimes.model.space import MAX_L, MAX_POSITIONS

# Each integer symbol's least and greatest value.
RANGES: dict[Expr, tuple[int | None, Expr | None]] = {
    n1: (0, None),
    n2: (0, None),
    L: (1, None),
    lam: (1, None),
    mu: (1, None),
    q: (1, n1 + n2),
    d: (0, n1 + n2),
    d1: (0, n1),
    d2: (0, n2),
    gamma: (1, lam),
    t: (0, None),
    k: (None, None),
    k1: (None, None),
    k2: (None, None),
}
LIMITS = {n1: MAX_POSITIONS, n2: MAX_POSITIONS, L: MAX_L, lam: MAX_POPULATION}
_SMALL = 3


@cache
def conditions_on(*symbols: Expr) -> tuple[Expr, ...]:
    """The ranges of these symbols, and of the space, which every formula is about."""
    wanted = {n1, n2, L, *symbols}
    conditions = []
    for symbol, (least, most) in RANGES.items():
        if symbol in wanted:
            conditions.append(integer(symbol))
            if least is not None:
                conditions.append(symbol >= least)
            if most is not None:
                conditions.append(symbol <= most)
    conditions.append(n1 + n2 >= 1)
    if p in wanted:
        conditions += [p > 0, p <= 1]
    return tuple(conditions)


def remaining(conditions: Iterable[Expr], values: Mapping[Expr, Expr]) -> tuple[Expr, ...]:
    """The conditions that the values leave open. One that they break is an error."""
    left = []
    for condition in conditions:
        involved = ordered(condition.symbols & values.keys())
        reduced = _decided(substituted(condition, values)) if involved else condition
        if reduced is FALSE:
            given = ", ".join(f"{symbol.name} = {to_text(arranged(values[symbol]))}" for symbol in involved)
            raise InputError(f"impossible parameters: {given}, but the model needs {_need(condition)}")
        if reduced is not TRUE:
            left.append(reduced)
    return tuple(dict.fromkeys(left))


def forced(conditions: Collection[Expr]) -> dict[Expr, Expr]:
    """The symbols that the conditions leave only the value 0: without operations, none is wrong."""
    return {count: ZERO for count in (d1, d2) if {count >= 0, count <= 0} <= set(conditions)}


def is_special_case(values: Mapping[Expr, Expr]) -> bool:
    """Whether a formula may be much simpler at these values than in general."""
    has_one_kind = values.get(L) is ONE or any(values.get(count) is ZERO for count in (n1, n2, d1, d2))
    if has_one_kind or values.get(q) is ONE:
        return True
    # On one given space, the few terms that these would remove are not worth the time.
    is_small = any(name in values and abs(values[name].value) <= _SMALL for name in (q, k, k1, k2))
    return is_small and not {n1, n2} <= values.keys()


def _decided(condition: Expr) -> Expr:
    if not condition.symbols:
        try:
            return TRUE if holds_at(condition, {}) else FALSE
        except UndefinedError:
            return FALSE
        except UndecidedError:
            pass
    return simplified(condition)


def _need(condition: Expr) -> str:
    if condition.head is IN_INTEGERS:
        return f"a whole number for {to_text(arranged(condition.args[0]))}"
    return to_text(arranged(condition))
