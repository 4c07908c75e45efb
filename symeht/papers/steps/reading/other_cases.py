"""Whether the text has gone on to another case, as from "let x ≤ 1" to "now suppose x > 1"."""

from symeht.expressions.conditions import REVERSED, is_relation
from symeht.expressions.tree import Expr


def is_other_case(later: Expr, earlier: Expr) -> bool:
    """Whether it questions a symbol's value, or puts it past its bound. A remark on n = 1 does not end n ≥ 2."""
    if later is earlier or not is_relation(later) or not is_relation(earlier):
        return False
    for name in (side for side in later.args if side.is_symbol and side in earlier.args):
        (sign, bound), (earlier_sign, earlier_bound) = _as_bound_on(name, later), _as_bound_on(name, earlier)
        if earlier_sign == "=":
            return earlier_bound.is_rational and bound.is_rational and (sign, bound) != ("=", earlier_bound)
        if (earlier_sign[0], sign[0]) == ("<", ">"):
            return _is_at_most(earlier_bound, bound)
        if (earlier_sign[0], sign[0]) == (">", "<"):
            return _is_at_most(bound, earlier_bound)
    return False


def _as_bound_on(name: Expr, relation: Expr) -> tuple[str, Expr]:
    left, right = relation.args
    sign = relation.head.name
    return (sign, right) if left is name else (REVERSED.get(sign, sign), left)


def _is_at_most(first: Expr, second: Expr) -> bool:
    return first is second or (first.is_rational and second.is_rational and first.value <= second.value)
