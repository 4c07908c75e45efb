"""What ≈, ≲, → or the = of a rounded result usually means. None states an error, so this gives no verdict."""

from contextlib import suppress

from flint import arb

from symeht.expressions.arithmetic import ADD, MUL, difference
from symeht.expressions.evaluation import evaluate
from symeht.expressions.functions import INFINITY
from symeht.expressions.tree import ONE, Expr, node, symbol, symbols_in
from symeht.expressions.uninterpreted import ORDERS, has_indefinite, has_opaque
from symeht.papers.steps.claim import Relation, Rounding
from symeht.papers.tex_source.vocabulary import TENDS

_ORDER_OF_THE_RIGHT = {r"\lesssim": "O", r"\gtrsim": "Omega", r"\asymp": "Theta", r"\ll": "o", r"\gg": "omega"}
_EQUIVALENT = (r"\approx", r"\sim", r"\simeq")
_IN_A_CHAIN = {r"\approx": "=", r"\simeq": "=", r"\lesssim": "<=", r"\gtrsim": ">="}
_VANISHING = node(ORDERS["o"], ONE)
_LEAST_ROUNDED = 20  # below that, nobody writes = for the nearest whole number
ROUNDING_ERROR = symbol("rounding error")


def in_the_limit(relation: Relation, word: str) -> Relation | None:
    """`word` is its sign in LaTeX."""
    lhs, _, rhs = relation
    if has_indefinite(lhs) or has_indefinite(rhs):
        return None
    if word == TENDS:
        return Relation(lhs, "=", _tending_to(rhs)) if lhs.symbols - rhs.symbols and not has_opaque(lhs) else None
    gives_a_law = word == r"\sim" and not lhs.symbols & rhs.symbols  # X ∼ N(0, s)
    if gives_a_law or not lhs.symbols or not rhs.symbols:
        return None
    if word in _ORDER_OF_THE_RIGHT:
        return Relation(lhs, "=", node(ORDERS[_ORDER_OF_THE_RIGHT[word]], rhs))
    if word in _EQUIVALENT:
        return Relation(lhs, "=", node(MUL, rhs, node(ADD, ONE, _VANISHING)))
    return None


def exact_sign_for(word: str) -> str | None:
    """The one that it acts like in a chain."""
    return _IN_A_CHAIN.get(word)


def _tending_to(limit: Expr) -> Expr:
    return node(ORDERS["omega"], ONE) if limit is INFINITY else node(ADD, limit, _VANISHING)


def is_about_values(relation: Relation, word: str, has_decimals: bool) -> bool:
    """Whether it gives a number roughly, as e/2 ≈ 1.36 and ln n ≈ 0.69 log₂ n do."""
    lhs, _, rhs = relation
    if word not in (r"\approx", r"\simeq") or has_indefinite(lhs) or has_indefinite(rhs):
        return False
    return lhs.symbols == rhs.symbols if has_decimals else not symbols_in(lhs, rhs)


def rounding_to_a_whole(equation: Relation) -> Rounding | None:
    """As in 365 ln 2 = 253."""
    lhs, _, rhs = equation
    if lhs.symbols or not rhs.is_integer or abs(rhs.value) < _LEAST_ROUNDED:
        return None
    with suppress(ArithmeticError, KeyError):
        if 0 < abs(arb(evaluate(difference(lhs, rhs), {}, max_terms=100))) < 0.5:
            return Rounding(difference(lhs, rhs) + ROUNDING_ERROR / 2, ROUNDING_ERROR)
    return None
