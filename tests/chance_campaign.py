"""Seeded probability claims, each a true one with a small change or none, and a judge that only enumerates."""

import itertools
import math
import re
from fractions import Fraction

import mpmath
from mpmath import mp, mpf
from order_campaign import python_of

_CHANCES = [Fraction(1, 100), Fraction(1, 4), Fraction(1, 2), Fraction(9, 10)]
_SIZES = (1, 2, 3, 7, 30)
# For each law: the assumptions, the values that the judge tries, and true claims.
NAMED = {
    "Bin": (
        "X ~ Bin(n, p), n in Z, n >= 1, 0 < p < 1, k in Z, 1 <= k <= n, 0 < t < 1",
        {"n": _SIZES, "p": _CHANCES, "k": (1, 2, 7), "t": _CHANCES[1:]},
        """E[X^2] = n*p*(1-p) + n^2*p^2; Var[2*X+1] = 4*n*p*(1-p); E[X*(X-1)] = n*(n-1)*p^2; E[2^X] = (1+p)^n
        E[exp(t*X)] <= exp(n*p*(exp(t)-1)); Pr[X >= 1] <= n*p; Pr[X >= 1] >= n*p/(1+n*p); Pr[X = 1] = n*p*(1-p)^(n-1)
        Pr[X >= k] <= binomial(n,k)*p^k; Pr[X >= k] <= (e*n*p/k)^k; Pr[X >= 2*n*p] <= exp(-n*p/3)
        Pr[X <= (1-t)*n*p] <= exp(-t^2*n*p/2); Pr[X >= n*p + t*n] <= exp(-2*t^2*n); E[X | X >= 1] <= 1 + n*p
        Pr[abs(X-n*p) >= k] <= n*p*(1-p)/k^2; E[1/(X+1)] <= 1/((n+1)*p); Pr[X > k-1] = 1 - Pr[X <= k-1]
        E[max(X-1, 0)] = n*p - 1 + (1-p)^n; Pr[X < 2] = (1-p)^n + n*p*(1-p)^(n-1); E[X | X >= k] >= k
        Pr[X = k] = binomial(n,k)*p^k*(1-p)^(n-k); Pr[X >= 1/2] = 1 - (1-p)^n; Pr[X = 1 or X = 0] = Pr[2*X < 3]""",
    ),
    "Geom": (
        "X ~ Geom(p), 0 < p < 1, k in Z, k >= 1",
        {"p": _CHANCES[1:], "k": (1, 2, 7)},
        """E[X] = 1/p; Var[X] = (1-p)/p^2; Pr[X > k] = (1-p)^k; Pr[X >= k+1] <= exp(-p*k); E[X | X > k] = k + 1/p
        E[min(X, k)] = (1-(1-p)^k)/p; E[(1/2)^X] = p/(1+p); Pr[X = k] = p*(1-p)^(k-1); Pr[X <= k] <= k*p
        Pr[X > k+2 | X > 2] = Pr[X > k]""",
    ),
    "Poisson": (
        "X ~ Poisson(m), m > 0, k in Z, k >= 1",
        {"m": (Fraction(1, 20), Fraction(1, 2), 1, 3, 12), "k": (1, 2, 7)},
        """E[X^2] = m + m^2; Var[3*X] = 9*m; Pr[X = k] = exp(-m)*m^k/factorial(k); Pr[X >= 2] <= m^2/2; E[2^X] = exp(m)
        Pr[X >= 2*m] <= (e/4)^m; E[X | X >= 1] = m/(1-exp(-m)); Pr[X <= m/2] <= exp(-m/8); Pr[X >= k] <= m/k""",
    ),
    "Hyp": (
        "X ~ Hyp(n, d, q), n in Z, d in Z, q in Z, n >= 2, 1 <= d <= n, 1 <= q <= n",
        {"n": _SIZES[1:], "d": (1, 2, 6, 15), "q": (1, 2, 5, 15)},
        """E[X] = q*d/n; Var[X] = q*d/n*(1-d/n)*(n-q)/(n-1); Pr[X = 0] = binomial(n-d,q)/binomial(n,q)
        Pr[X >= 1] <= q*d/n; Pr[X >= 2*q*d/n] <= exp(-q*d/(3*n)); E[X*(X-1)] = q*(q-1)*d*(d-1)/(n*(n-1))""",
    ),
}
ARBITRARY = (
    "X > 0, a > 0",
    {"a": (Fraction(1, 2), 1, 2, 3)},
    """Pr[X >= a] <= E[X]/a; Pr[abs(Y - E[Y]) >= a] <= Var[Y]/a^2; E[X^2] >= E[X]^2; E[1/X] >= 1/E[X]
    E[2*X + 3*Y] = 2*E[X] + 3*E[Y]; Var[2*Y + 1] = 4*Var[Y]; Pr[X >= 2 or Y >= 1] <= Pr[X >= 2] + Pr[Y >= 1]
    Pr[Y >= 1] = 1 - Pr[Y < 1]; E[ln(X)] <= ln(E[X]); Pr[X >= 3] <= Pr[X > 2]; Var[X+Y] <= 2*Var[X] + 2*Var[Y]
    E[X | X >= 2] >= 2; Pr[X >= 2*E[X]] <= 1/2; E[exp(Y)] >= exp(E[Y]); Pr[X >= 1 and Y >= 1] <= Pr[X >= 1]
    E[X*Y] = E[X]*E[Y] + E[(X-E[X])*(Y-E[Y])]""",
)
_CHANGES = [("<=", "<"), ("<=", ">="), (">=", ">"), (">=", "<="), (" > ", " >= "), ("+", "-"), ("-", "+"), ("1", "2")]
_CHANGES += [("2", "3"), ("2", "1"), ("3", "2"), ("k", "(k+1)"), ("/", "/2/"), (" = ", " <= "), (" or ", " and ")]
_TOLERANCE = mpf(10) ** -25


def perturbed(generator):
    """The name of a law or None, the assumptions, and the claim."""
    law = generator.choice([*NAMED, "Bin", None, None])
    assume, _, claims = NAMED.get(law, ARBITRARY)
    claim = generator.choice(re.split(r"; |\n +", claims))
    places = [(found.start(), old, new) for old, new in _CHANGES for found in re.finditer(re.escape(old), claim)]
    if generator.random() < 0.8:
        at, old, new = generator.choice(places)
        claim = claim[:at] + new + claim[at + len(old) :]
    return law, assume, claim


def outcomes_of(law, point):
    """Pairs of a weight and the values of X and Y."""
    n, p, m, d, q = (point.get(name) for name in "npmdq")
    if law == "Bin":
        weights = {k: math.comb(int(n), k) * p**k * (1 - p) ** (int(n) - k) for k in range(int(n) + 1)}
    elif law == "Geom":
        weights = {k: p * (1 - p) ** (k - 1) for k in range(1, int(110 / p) + 20)}
    elif law == "Poisson":
        weights = {k: mpmath.exp(-m) * m**k / mpmath.factorial(k) for k in range(int(8 * m) + 60)}
    else:
        ways = {k: math.comb(int(d), k) * math.comb(int(n - d), int(q) - k) for k in range(int(q) + 1)}
        weights = {k: mpf(count) / math.comb(int(n), int(q)) for k, count in ways.items() if count}
    return [(weight, (mpf(k), None)) for k, weight in weights.items()]


def _as_python(side):
    side = re.sub(r"(?<![<>!])=", "==", python_of(side))
    while found := re.search(r"(E|Pr|Var)\[([^\[\]]*)\]", side):
        inside, _, given = found[2].partition("|")
        side = side.replace(found[0], f"{found[1]}(lambda X, Y: {inside}, lambda X, Y: {given or True})")
    return side


def holds(claim, point, outcomes):
    """None if a side is undefined, or if the two are too close to tell."""
    depths = list(itertools.accumulate({"[": 1, "]": -1}.get(letter, 0) for letter in claim))
    sign = next(found for found in re.finditer("[<>]=?|=", claim) if not depths[found.start()])

    def mean(function, given):
        kept = [(weight, values) for weight, values in outcomes if given(*values)]
        return mpmath.fsum(w * function(*values) for w, values in kept) / mpmath.fsum(w for w, _ in kept)

    def variance(function, given):
        return mean(lambda *values: function(*values) ** 2, given) - mean(function, given) ** 2

    names = {"E": mean, "Pr": mean, "Var": variance, "mpf": mpf, "e": mpmath.e, "ln": mpmath.log, **point}
    names |= {name: getattr(mpmath, name) for name in ("exp", "binomial", "factorial")}
    try:
        left, right = (eval(_as_python(side), names) for side in (claim[: sign.start()], claim[sign.end() :]))
        if abs(left - right) < _TOLERANCE:
            return True if "=" in sign[0] and abs(left) > 1e-20 else None
        return sign[0] != "=" and (left < right) == ("<" in sign[0])
    except (ZeroDivisionError, TypeError):
        return None


def is_wrong(law, claim, step, generator):
    """A proved claim must hold at every point tried, and a refuted one must fail at its counterexample."""
    with mp.workdps(40):
        if step.verdict == "refuted":
            point = _exact({"k": 1, "t": Fraction(1, 2)} | step.counterexample)
            is_tie = step.values and step.values[0] == step.values[1]
            return law is None or (not is_tie and holds(claim, point, outcomes_of(law, point)) is True)
        return step.verdict == "proved" and any(holds(claim, *each) is False for each in _worlds(law, generator))


def _exact(point):
    return {name: mpf(Fraction(value).numerator) / Fraction(value).denominator for name, value in point.items()}


def _worlds(law, generator):
    axes = NAMED.get(law, ARBITRARY)[1]
    points = [_exact(dict(zip(axes, values, strict=True))) for values in itertools.product(*axes.values())]
    points = [point for point in points if all(point.get(name, 0) <= point.get("n", math.inf) for name in "kdq")]
    if law:
        return [(point, outcomes_of(law, point)) for point in generator.sample(points, min(len(points), 30))]
    return [(generator.choice(points), _any_outcomes(generator)) for _ in range(150)]


def _any_outcomes(generator):
    def draw():
        return mpf(generator.choice([0.25, 0.5, 1, 2, 3, 8])), mpf(generator.choice([-3, -1, 0, 1, 2]))

    return [(mpf(generator.choice([1, 1, 2, 16])), draw()) for _ in range(generator.randint(1, 4))]
