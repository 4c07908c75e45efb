"""The model's symbols. Their ranges travel with each formula, as its conditions."""

from symeht.expressions.tree import symbol

n1, n2, L, n, Q = map(symbol, ["n1", "n2", "L", "n", "Q"])
q, p = map(symbol, "qp")
lam, mu, gamma = map(symbol, ["lambda", "mu", "gamma"])
d, d1, d2 = map(symbol, ["d", "d1", "d2"])
k, k1, k2 = map(symbol, ["k", "k1", "k2"])
a, b, i, j, r, s = map(symbol, "abijrs")
t, x, y, z, w = map(symbol, "txyzw")
