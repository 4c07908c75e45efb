"""The axioms and the library, against the twin; and the twin, against statements that are only just false."""

import itertools
import json
import subprocess
import sys
from fractions import Fraction

import mpmath
import pytest
from twin import Hunt, real, value

from symeht.expressions.tree import symbol
from symeht.papers.proof_kernel.axioms import AXIOMS, axiom, read_conditions, sequent_of
from symeht.papers.proof_kernel.replay import replay_goals
from symeht.papers.proof_search.library import PROOFS, whole_library

LEMMAS = whole_library().lemmas
BINOMIAL, VANDERMONDE, EXPONENTIAL = "the binomial theorem", "Vandermonde's identity", "the exponential series"
# The twin gives up on these unless their terms fall fast, so they are extrapolated at the points of a grid.
SLOW_SERIES = {
    "the binomial series": {"a": "0 3", "j": "0 2", "n": "-3 -1/2 2", "x": "-3/4 0 1/2"},
    "the zeta series": {"a": "1 2 5", "s": "2 3 7 25/2"},
    "the polylogarithm's series": {"a": "1 3", "s": "1/2 1 2", "x": "-1 0 3/4"},
}


def hunted(sequent, points=120):
    hunt = Hunt(sequent)
    hunt.run(points, descents=2)
    return hunt


@pytest.mark.parametrize("name", [name for name in AXIOMS if name not in SLOW_SERIES])
def test_an_axiom_has_no_counterexample(name):
    hunt = hunted(axiom(name), 200 if name == EXPONENTIAL else 500 if "real" in name else 1200)
    assert hunt.found is None
    assert sum(gap is not None for gap in hunt.seen.values()) >= 80


@pytest.mark.parametrize("name", SLOW_SERIES)
def test_a_slow_series_has_its_value(name):
    series, closed = read_conditions(AXIOMS[name][0])[0].args
    axes = {symbol(letter): list(map(Fraction, values.split())) for letter, values in SLOW_SERIES[name].items()}
    for values in itertools.product(*axes.values()):
        point = dict(zip(axes, values, strict=True))

        def term(place, point=point):
            return real(value(series.args[0], point | {series.args[1]: Fraction(int(place))}))

        assert abs(mpmath.nsum(term, [int(point[symbol("a")]), mpmath.inf]) - real(value(closed, point))) < 1e-8, point


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma.key)
def test_a_lemma_has_a_proof_and_no_counterexample(lemma):
    replay_goals([lemma.statement], [lemma.proof()])
    hunt = Hunt(lemma.statement)
    hunt.run(*(80, 0) if "sum(" in lemma.text else (120, 2))  # a descent along sums is slow
    assert hunt.found is None
    assert sum(gap is not None for gap in hunt.seen.values()) >= 12


def test_each_stored_proof_is_of_one_lemma():
    stored = [json.loads(line)[0] for line in PROOFS.read_text(encoding="utf-8").splitlines()]
    assert sorted(stored) == sorted(lemma.key for lemma in LEMMAS if not lemma.axiom_name)


@pytest.mark.parametrize(
    "false",
    [
        "exp(x) <= 1 + x + x^2 | x <= 1.99",
        "exp(x) <= 1 + x/2 | -2.9 <= x <= 0",
        "exp(x) <= 1 + x + x^2 | x <= 1.7933",
        "exp(x) <= 1 + x/2 | -1.5937 <= x <= 0",
        "exp(x) > 1 + x | ",
        "exp(x) >= 1 + 1.001*x | ",
        "exp(x) <= 1/(1 - x) | x <= 1",
        "exp(x) <= 1 + x + x^2/2 | x <= 1/10^6",
        "ln(x) <= x/e - 1/10^7 | x > 0",
        "x*ln(x) >= -0.367879 | x > 0",
        "ln(x) >= 2*(x - 1)/(x + 1) | x >= 0.9999",
        "b^x >= 1 + x*(b - 1) | b >= 0, x >= 0.999",
        "b^x >= 4^(x*(b - 1)) | b >= 0.4999, b <= 1, x >= 0",
        "b^x < exp(x*(b - 1)) | b >= 0, b != 1, x >= 0",
        "b^x >= 0 | b >= 0",
        "H(n) <= 1 + ln(n) | n >= 0.999",
        "H(n) <= n | n >= 0",
        "binomial(n, k) <= 2^(n - 1) | n, k in Z, n >= 0",
        "binomial(n, k) >= n | n, k in Z, k >= 1, n >= k",
        "factorial(n) <= 2.718*sqrt(n)*(n/e)^n | n in Z, n >= 1",
    ],
)
def test_a_loosened_lemma_is_rejected(false):
    assert hunted(sequent_of(*false.split(" | "))).found is not None


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (BINOMIAL, "n - j <= m <= max(n - j, 0)", "max(m, 0) = max(n - j, 0)"),
        (BINOMIAL, "a <= 0", "a <= 1"),
        (BINOMIAL, "b >= n", "b >= n - 1"),
        (BINOMIAL, "n >= 0", "n >= -1"),
        (VANDERMONDE, "max(0, t - m)", "max(1, t - m)"),
        (VANDERMONDE, "min(n, t)", "min(n, t - 1)"),
        (VANDERMONDE, "m >= 0", "m >= -1"),
        (f"{VANDERMONDE} with one real entry", "a <= 0", "a <= max(0, t - m)"),
        (f"{VANDERMONDE} with one real entry", "n, t, j", "t, j"),
        (f"{VANDERMONDE} with two real entries", "b >= t", "b >= min(n, t)"),
        (EXPONENTIAL, "a >= 0", "a >= -1"),
        (EXPONENTIAL, "a - 1", "a"),
        ("H from above", "2*n", "2.000001*n"),
        ("H from above", "n > 0", "n >= 0"),
        ("H from below", "n + 1/2", "n + 0.500001"),
        ("H rises more slowly than ln", "n >= m", "n >= m - 1/10^6, n > 0"),
        ("H rises faster than a shifted ln", "ln(n + 1) - ln(m + 1)", "ln(n + 0.56) - ln(m + 0.56)"),
        ("Robbins from below", "12*n + 1", "12*n + 1/3"),
        ("Robbins from above", "12*n", "12*n + 1/10^6"),
    ],
)
def test_a_loosened_axiom_is_rejected(name, old, new):
    assert hunted(sequent_of(*(text.replace(old, new) for text in AXIOMS[name])), 1200).found is not None


def test_the_kernel_loads_neither_the_search_nor_sympy():
    script = """
import sys
from symeht.papers.proof_kernel import axioms, replay, rules

for name in axioms.AXIOMS:
    replay.replay_goals([axioms.axiom(name)], [replay.ProofTree(axioms.axiom(name), rules.Axiom(name), ())])
claim, *conditions = axioms.read_conditions("binomial(n, 2) + H(n + 1) = n*(n - 1)/2 + H(n) + 1/(n + 1), n > 1")
replay.replay(claim, conditions, [None] * 3)
print([name for name in sys.modules if name.startswith(("sympy", "mpmath", "symeht.papers.proof_search"))])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
