"""What a sign such as ≈ or ≲ usually means. It states no error, so this only serves for testing."""

from symeht.expressions.arithmetic import ADD, MUL
from symeht.expressions.tree import ONE, node
from symeht.expressions.uninterpreted import ORDERS, has_indefinite
from symeht.papers.steps.claim import Relation

_ORDER_OF_THE_RIGHT = {r"\lesssim": "O", r"\gtrsim": "Omega", r"\asymp": "Theta", r"\ll": "o", r"\gg": "omega"}
_EQUIVALENT = (r"\approx", r"\sim", r"\simeq")


def in_the_limit(relation: Relation, word: str) -> Relation | None:
    """`word` is its sign in LaTeX."""
    lhs, _, rhs = relation
    if not lhs.symbols & rhs.symbols or has_indefinite(lhs) or has_indefinite(rhs):
        return None
    if word in _ORDER_OF_THE_RIGHT:
        return Relation(lhs, "=", node(ORDERS[_ORDER_OF_THE_RIGHT[word]], rhs))
    if word in _EQUIVALENT:
        return Relation(lhs, "=", node(MUL, rhs, node(ADD, ONE, node(ORDERS["o"], ONE))))
    return None
