"""The model's symbols.

They carry no SymPy assumptions, so that a user's own `Symbol("n1")` or `subs("n1", 3)` matches them.
Their ranges travel with each formula as its conditions.
"""

from typing import Any

from sympy import Function, Symbol, symbols

n1, n2, L, n, Q = symbols("n1 n2 L n Q")
q, p = symbols("q p")
lam, gamma = Symbol("lambda"), Symbol("gamma")
d, d1, d2 = symbols("d d1 d2")
k, k1, k2 = symbols("k k1 k2")
a, b, i, j, r, s = symbols("a b i j r s")
t, x, y, z, w = symbols("t x y z w")


def notation(name: str, tex: str) -> Any:
    """A named quantity. In `tex`, #1, #2, ... stand for its arguments."""
    return Function(name, tex=tex)
