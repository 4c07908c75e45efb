"""Seeded order claims, most of them nearly true, and a judge that only evaluates them far out with mpmath."""

import re

import mpmath
from mpmath import mp, mpf

import symeht

WHOLE = "n in Z, n >= 20"
_FAR = (10**30 + 1, 10**120 + 7, 10**480 + 3)
_LEAVES = [
    "n",
    "n",
    "(n+1)",
    "(2*n-3)",
    "n^2",
    "sqrt(n)",
    "ln(n)",
    "H(n)",
    "(n/ln(n))",
    "(1+1/n)",
    "(1-2/n)",
    "3",
    "(1/2)",
]
_SHAPES = [
    *(
        "({a}+{b})",
        "({a}+{b})",
        "({a}*{b})",
        "({a}/{b})",
        "sqrt({a})",
        "({a})^3",
        "ln(2+{a})",
        "H({a})",
        "max({a},{b})",
    ),
    *("min({a},{b})", "exp(1/(1+{a}))", "(1+1/n)^(n+{s})", "(1-{s}/n)^n", "(1+1/sqrt(n))^sqrt(n)", "ceil({a})"),
    *("(binomial(2*n,n)/4^n)", "(factorial(n)*e^n/n^n)", "binomial(n,3)", "ln(factorial(n))", "(n+{s})^(1/n)"),
    *("(Gamma(n+{s})/Gamma(n))", "(H(2*n)-H(n))", "(sqrt(n+{s})-sqrt(n))", "({a}*(2+(-1)^n))", "ln(1+{s}/n)"),
]
_SHIFTS = ["1", "1", "1", "ln(n)", "1/ln(n)", "sqrt(n)", "1/sqrt(n)", "sqrt(ln(n))", "1/n"]
_FUNCTIONS = {"ln": mpmath.log, "exp": mpmath.exp, "sqrt": mpmath.sqrt, "H": mpmath.harmonic, "ceil": mpmath.ceil}
_FUNCTIONS |= {"binomial": mpmath.binomial, "factorial": mpmath.factorial, "Gamma": mpmath.gamma, "zeta": mpmath.zeta}
_FUNCTIONS |= {"e": mpmath.e, "pi": mpmath.pi, "euler": mpmath.euler, "mpf": mpf}
_FITS = {"O": "level falls", "o": "falls", "Theta": "level", "Omega": "level grows", "omega": "grows"}


def python_of(text):
    """Of a text that was made here."""
    return re.sub(r"(?<![\w.])\d+(\.\d+)?", r"mpf('\g<0>')", text).replace("^", "**")


def value(text, n):
    return eval(python_of(text), {**_FUNCTIONS, "n": mpf(n)})


def positive_formula(generator, depth=2):
    if depth == 0:
        return generator.choice(_LEAVES)
    first, second = (positive_formula(generator, generator.randrange(depth)) for _ in "ab")
    return generator.choice(_SHAPES).format(a=first, b=second, s=generator.choice(["1", "2", "(1/2)"]))


def claim_and_truth(generator):
    """The truth is None if the values do not tell. symeht's own series only serves to make the claim a close call."""
    formula = positive_formula(generator, generator.choice([1, 2, 2, 3]))
    series = symeht.expand(formula, "n", 3, assume=WHOLE).to_json()["terms"] or [{"term": "n", "exact": "1"}]
    kept = generator.randrange(len(series))
    main = [f"({each['exact']})*({each['term']})" for each in series[:kept]]
    if main and generator.random() < 0.25:
        main[-1] += generator.choice(["*2", "*(1+1/ln(n))", "*0.999"])
    if any("euler" in each for each in main):  # which the claim syntax has no name for
        main, kept = [], 0
    order, size = generator.choice(list(_FITS)), f"({series[kept]['term']})*{generator.choice(_SHIFTS)}"
    sign, side = generator.choice(["=", "=", "<=", ">="]), generator.choice("++-")
    claim = f"{formula} {sign} {'+'.join(main) or '0'} {side} {order}({size})"
    return claim, _truth(f"{side}({formula} - ({'+'.join(main) or '0'}))/({size})", order, sign, side)


def _truth(ratio, order, sign, side):
    with mp.workdps(3000):
        ratios = [value(ratio, n) for n in _FAR]
    if not all(ratios) or min(map(abs, ratios)) < mpf(10) ** -2000 or (ratios[1] > 0) != (ratios[2] > 0):
        return None
    slope, is_positive = mpmath.log(ratios[2] / ratios[1]), ratios[2] > 0
    trend = "level" if abs(slope) < 0.02 else "grows" if slope > 0.5 else "falls" if slope < -0.5 else None
    if trend is None or ("ceil" in ratio and trend != "level"):  # three values say little of a rounding error
        return None
    is_small = trend in _FITS["o" if order == "o" else "O"]
    has_member_above = order in ("Omega", "omega") or is_small or not is_positive
    has_member_below = (is_small or is_positive) if order in ("O", "o") else None
    if has_member_below is None:
        has_member_below = is_positive and trend in _FITS["omega" if order == "omega" else "Omega"]
    if sign == "=":
        return has_member_above and has_member_below
    return has_member_above if (sign == "<=") == (side == "+") else has_member_below
