"""Verdicts on claims, against a plain evaluation that shares nothing with the checker."""

import itertools
import random
import re
from fractions import Fraction

import mpmath
import pytest
import sympy
from support import listed_claims, reference

from symeht import check

ROWS = listed_claims("claims.txt")
WORDS = {"e": mpmath.e, "pi": mpmath.pi, "euler": mpmath.euler, "ln": mpmath.log, "H": mpmath.harmonic}
WORDS |= {name: getattr(mpmath, name) for name in ("exp", "sqrt", "floor", "ceil", "factorial", "mpf")}
WORDS |= {"min": min, "max": max, "binomial": lambda n, k: mpmath.binomial(n, k) if k >= 0 else 0}
WORDS |= {"total": lambda f, a, b: sum(f(mpmath.mpf(k)) for k in range(int(mpmath.ceil(a)), int(mpmath.floor(b)) + 1))}


def python(text):
    text = re.sub(
        r"sum\((.*), (\w), ([^,]+), ([^,()]+)\)", r"total(lambda \2: \1, \3, \4)", text.replace("lambda", "lam")
    )
    text = re.sub(r"(?<![\w.])(\d+(?:\.\d+)?)", r'mpf("\1")', text).replace("^", "**")
    return compile(re.sub(r"(?<![<>!])=", "==", text), "claim", "eval")


def survives_a_grid(claim, assume):
    """How many grid points satisfy the assumptions; the claim must hold at each."""
    lhs, sign, rhs = re.split(r"\s(<=|>=|<|>|=)\s", claim)
    assume = re.sub(r"n, k, m, j in Z", "n in Z, k in Z, m in Z, j in Z", assume).replace("lambda", "lam")
    parts = [part.strip() for part in assume.split(",") if part.strip()]
    conditions, sides = [python(part) for part in parts if " in " not in part], [python(lhs), python(rhs)]
    names = sorted(set(re.findall(r"[a-z]\w*", f"{claim} {assume}".replace("lambda", "lam"))) - {*WORDS, "in", "sum"})
    reals = [-3, -1.5, -1, -0.25, 0, 0.125, 0.5, 0.75, 1, 1.75, 2, 9]
    axes = [[-2, -1, 0, 1, 2, 3, 4, 7, 60] if f"{name} in Z" in parts else reals for name in names]
    points = 0
    with mpmath.workdps(150):
        for values in itertools.product(*(axis[2:9] if len(names) > 2 else axis for axis in axes)):
            scope = WORDS | dict(zip(names, map(mpmath.mpf, values), strict=True))
            if all(eval(condition, scope) for condition in conditions):
                left, right = (eval(side, scope) for side in sides)
                gap = 0 if abs(left - right) <= 1e-130 * (abs(left) + abs(right)) else left - right
                assert {"<": gap < 0, ">": gap > 0, "<=": gap <= 0, ">=": gap >= 0, "=": gap == 0}[sign], values
                points += 1
    return points


@pytest.mark.parametrize("row", reference("claims.json"))
def test_reference_claims(row):
    assert check(row["claim"], row["assume"]).verdict == ("proved" if row["true"] else "refuted")


@pytest.mark.parametrize(("truth", "claim", "assume"), ROWS)
def test_claims_from_the_literature(truth, claim, assume):
    verdict = check(claim, assume, timeout=0.3 if truth == "open" else 30).verdict
    assert verdict in {"true": ["proved"], "false": ["refuted"], "open": ["proved", "unknown"]}[truth]


@pytest.mark.parametrize(("truth", "claim", "assume"), listed_claims("methods.txt"))
def test_claims_for_each_method(truth, claim, assume):
    assert check(claim, assume, timeout=30).verdict == {"true": "proved", "false": "refuted"}[truth]


def perturbed(rng, claim, assume):
    kind = rng.randrange(4)
    if kind == 0:
        parts = assume.split(", ")
        del parts[rng.randrange(len(parts))]
        return claim, ", ".join(parts)
    places = list(re.finditer([r"\b\d+\b", r"(?<=[\w)])[+-]", r"[<>]="][kind - 1], claim))
    if not places:
        return claim, assume
    place = rng.choice(places)
    new = str(int(place[0]) + 1) if kind == 1 else {"+": "-", "-": "+"}.get(place[0], place[0][0])
    return claim[: place.start()] + new + claim[place.end() :], assume


def test_perturbed_claims_that_are_still_proved_survive_a_grid():
    rng, verdicts = random.Random(1), []
    for truth, claim, assume in ROWS[:240]:  # each takes up to half a second
        if truth == "true" and claim.count("sum") < 2 and not re.search("abs|prod|oo|max\\(0", claim):
            claim, assume = perturbed(rng, claim, assume)
            verdicts.append(check(claim, assume, timeout=0.5).verdict.value)
            if verdicts[-1] == "proved":
                survives_a_grid(claim, assume)
    assert {"proved", "refuted"} <= set(verdicts)


@pytest.mark.parametrize(
    "claim",
    [
        "sum(binomial(2,j)*2^j*binomial(3,3-j), j, 0, 2) = 25",
        "sum(binomial(3,k)*binomial(2,4-k), k, 0, 4) = 5",
        "sum(binomial(60,k)/2^60, k, 0, 60) = 1",
        "sum(binomial(3,k)*k^2, k, 0, 2) = 15",
        "sum(k, k, 5, 2) + sum(k, k, 1, 5/2) = 3",
        "sum(0^(4-k), k, 0, 4) = 1",
        r"-\sum_{k=0}^3 \begin{cases} k & k \ge 2 \\ 0 & \text{else} \end{cases} = -5",
        "-1/2 < 10^9*(H(10^9) - ln(2) - H(10^9/2)) < -499/1000",
        "9 < H(10000) < 10",
        "lambda + N + S + gamma + I = I + gamma + S + N + lambda",
        "4724102 < exp(15737/1024) + 10^5",
    ],
)
def test_the_libraries_faults_do_not_show(claim):
    assert check(claim).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "assume", "reason"),
    [
        ("x/x = 1", "", "undefined at x = 0"),
        ("0*ln(x) = 0", "", "undefined"),
        ("sqrt(x)^2 = x", "", "undefined"),
        ("n = n", "n in Z, 0 < n < 1", "nothing satisfies"),
        ("x = x", "y > 1, y < 0", "nothing satisfies"),
        ("sum(1/k, k, 1, oo) = sum(1/k, k, 1, oo)", "", ""),
    ],
)
def test_gaps_and_empty_domains_are_never_proved(claim, assume, reason):
    (step,) = check(claim, assume, timeout=1).steps
    assert step.verdict == "unknown"
    assert reason in step.reason


def test_sympy_relations_keep_their_symbols_assumptions():
    n, k = sympy.Symbol("n", integer=True, positive=True), sympy.Symbol("k")
    assert check(sympy.Eq(sympy.Sum(k, (k, 1, n)), n * (n + 1) / 2, evaluate=False)).verdict == "proved"
    assert check(k**2 >= k, [k >= 0]).steps[0].counterexample == {"k": Fraction(1, 2)}
    with pytest.raises(TypeError):
        bool(check("1 < 2").verdict)
