"""Random claims about sums whose only bad points are hidden from the sampler, and their plain evaluation.

The size of each range is `abs(n - 5003)`, which no sample point makes small. So the rules themselves must notice
where a range is empty or a term is undefined.
"""

import math
import random
import re
from fractions import Fraction

HIDDEN = 5003
SIZE = f"abs(n - {HIDDEN})"
# Each sum or product in k and m, with what it equals, or is near, when m is large.
RANGED = [
    ("sum(1, k, 1, m)", "m"),
    ("sum(k, k, 1, m)", "m*(m + 1)/2"),
    ("sum(k, k, 2, m)", "m*(m + 1)/2 - 1"),
    ("sum(k, k, 3, m + 1)", "(m + 1)*(m + 2)/2 - 3"),
    ("sum(k^2, k, 1, m)", "m^3/3"),
    ("sum(k^3, k, 0, m - 1)", "m^4/4"),
    ("sum(1/k, k, 1, m)", "H(m)"),
    ("sum(1/k^2, k, 2, m)", "1 - 1/m"),
    ("sum(1/(k*(k + 1)), k, 1, m - 1)", "1 - 1/m"),
    ("sum(1/(k + m), k, 1, m)", "1/2"),
    ("sum(1/(m - k), k, 0, m - 1)", "H(m)"),
    ("sum(2^k, k, 1, m - 1)", "2^m - 2"),
    ("sum(k*2^k, k, 2, m)", "(m - 1)*2^(m + 1)"),
    ("sum((1 - 1/m)^k, k, 0, m - 1)", "m*(1 - (1 - 1/m)^m)"),
    ("sum(binomial(m, k), k, 1, m - 1)", "2^m - 2"),
    ("sum(k*binomial(m, k), k, 2, m)", "m*2^(m - 1) - m"),
    ("sum(k*binomial(m, k)*(1/m)^k*(1 - 1/m)^(m - k), k, 1, m)", "1"),
    ("sum(binomial(m, k)*binomial(m, m - k), k, 1, m - 1)", "binomial(2*m, m) - 2"),
    ("sum(H(k), k, 1, m - 1)", "m*H(m) - m"),
    ("sum(sum(1/m, j, 1, k), k, 1, m)", "(m + 1)/2"),
    ("prod(1 + 1/k, k, 1, m - 1)", "m"),
    ("prod(1 - 1/k, k, 2, m)", "1/m"),
    ("prod(k/m, k, 1, m)", "factorial(m)/m^m"),
    ("prod(m, k, 1, m - 1)", "m^(m - 1)"),
    ("maximum(k/m, k, 1, m)", "1"),
    ("maximum(-k, k, 2, m)", "-2"),
]
WEIGHTS = ["1", "1", "1/m", "1/m^2", "1/m^3", "1/(m - 1)", "m/(m - 2)"]
SCALED = [("1/m", "1", "1"), ("k/m^2", "1/2", "1"), ("k^2/m^3", "1/3", "1"), ("k^3/m^4", "1/4", "1")]


def claim_in_m(rng):
    sign = rng.choice(["=", "=", "<=", ">=", ">=", ">", "<"])
    if rng.random() < 0.2:
        term, lower, upper = rng.choice(SCALED)
        return f"sum({term}, k, {rng.choice('011')}, m)", sign, upper if "<" in sign else lower
    ranged, value = rng.choice(RANGED)
    weight = rng.choice(WEIGHTS)
    if not ranged.startswith("sum") or weight == "1":
        return ranged, sign, value
    # The weight goes inside, where an empty range hides that it is undefined, and is cancelled on the other side.
    term, _, limits = ranged[4:].rpartition(", k, ")
    other = f"({value})*{weight}" if rng.random() < 0.4 else rng.choice(["0", "1", "1/2", "1/3", "(m + 1)/2"])
    return f"sum(({term})*{weight}, k, {limits}", sign, other


def claims(seed, count):
    rng = random.Random(seed)
    return [claim_in_m(rng) for _ in range(count)]


def hidden(text):
    return "".join(SIZE if word == "m" else word for word in _words(text))


def _words(text):
    return re.findall(r"[A-Za-z]+|\d+|.", text)


def value_at(text, m):
    """By Python's own arithmetic on fractions. Raises ZeroDivisionError or ValueError where it is undefined."""

    def ranged(combine, empty):
        def over(term, lower, upper):
            values = [term(Fraction(k)) for k in range(math.ceil(lower), math.floor(upper) + 1)]
            return combine(values) if values else Fraction(empty)

        return over

    names = {"sum": ranged(sum, 0), "prod": ranged(math.prod, 1), "maximum": ranged(max, 0), "F": Fraction}
    names["H"] = lambda n: sum((Fraction(1, k) for k in range(1, int(n) + 1)), Fraction())
    names["factorial"] = lambda n: Fraction(math.factorial(int(n)))
    names["binomial"] = lambda n, k: Fraction(math.comb(int(n), int(k)) if k >= 0 else 0)
    return eval(_python(text), names | {"m": Fraction(m)})


def _python(text):
    """`sum(f, k, a, b)` as `sum(lambda k: f, a, b)`."""
    out, open_calls = [], []
    for word in _words(text):
        if word == "(":
            open_calls.append((len(out) + 1, out[-1] in ("sum", "prod", "maximum") if out else False, []))
        if word == "," and open_calls[-1][1]:
            open_calls[-1][2].append(len(out))
        if word == ")" and (call := open_calls.pop())[1]:
            start, _, (first, second, _) = call
            out[start:second] = ["lambda", *out[first + 1 : second], ":", *out[start:first]]
        out.append(f"F({word})" if word.isdigit() else "**" if word == "^" else word)
    return "".join(out)
