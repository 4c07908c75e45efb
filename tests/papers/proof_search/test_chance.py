"""Claims about random variables, and the records of the laws, against enumeration."""

import itertools
import random
from fractions import Fraction

import chance_campaign
import mpmath
import pytest
import twin
from mpmath import mp
from support import claims_by_setting

from symeht import InputError, check
from symeht.expressions.evaluation import holds_at
from symeht.expressions.tree import call, number
from symeht.papers.proof_kernel.chance.laws import law_named
from symeht.papers.proof_kernel.chance.tails import lower_tail_bounds, upper_tail_bounds

BINOMIAL = "X ~ Bin(n, p), n >= 1, 0 < p < 1"
LAWS = [
    *(("Bin", {"n": n, "p": Fraction(p, 10)}) for n in (1, 4, 25) for p in (1, 5, 9)),
    *(("Geom", {"p": Fraction(p, 10)}) for p in (5, 9)),
    *(("Poisson", {"m": Fraction(m, 4)}) for m in (1, 4, 30)),
    *(("Hyp", dict(zip("ndq", values, strict=True))) for values in ((5, 2, 4), (30, 3, 10), (30, 20, 25), (3, 3, 1))),
]


@pytest.mark.parametrize(("is_true", "claim", "assume", "growing"), claims_by_setting("chance.txt"))
def test_listed_claims(is_true, claim, assume, growing):
    assert check(claim, assume, growing=growing).verdict == ("proved" if is_true else "refuted")


def test_perturbed_claims_get_no_wrong_verdict():
    generator, decided = random.Random(1), 0
    for _ in range(25):
        law, assume, claim = chance_campaign.perturbed(generator)
        (step,) = check(claim, assume, timeout=4).steps
        assert not chance_campaign.is_wrong(law, claim, step, generator), claim
        decided += step.verdict in ("proved", "refuted")
    assert decided >= 16


def law_and_weights(name, parameters):
    values = [number(value) for value in parameters.values()]
    point = {key: twin.real(Fraction(value)) for key, value in parameters.items()}
    return law_named(call(name, *values), values), {x: w for w, (x, _) in chance_campaign.outcomes_of(name, point)}


def value_of(term):
    return twin.real(twin.value(term, {}))


@pytest.mark.parametrize(("name", "parameters"), LAWS)
def test_a_laws_record(name, parameters):
    with mp.workdps(40):
        law, weights = law_and_weights(name, parameters)
        assert mpmath.almosteq(value_of(law.mean), sum(x * weight for x, weight in weights.items()), 1e-20)
        for x, weight in itertools.islice(weights.items(), 6):
            assert mpmath.almosteq(value_of(law.mass(number(int(x)))), weight, 1e-20)
        for order, base in itertools.product(range(4), (Fraction(1), Fraction(1, 3), Fraction(-1, 2), Fraction(6, 5))):
            found = law.falling_moment(order, number(base)) if order <= parameters.get("n", order) else None
            if found and all(holds_at(condition, {}) for condition in found[1]):
                exact = sum(mpmath.ff(x, order) * twin.real(base) ** int(x) * w for x, w in weights.items())
                assert mpmath.almosteq(value_of(found[0]), exact, 1e-15, 1e-20)


@pytest.mark.parametrize(("name", "parameters"), [each for each in LAWS if each[0] != "Geom"])
def test_each_tail_bound_is_above_the_tail(name, parameters):
    law, weights = law_and_weights(name, parameters)
    tried = 0
    for level in (Fraction(step, 2) for step in (*range(1, 16), *range(16, 90, 5))):
        for bounds, side in ((upper_tail_bounds, 1), (lower_tail_bounds, -1)):
            tail = sum(weight for x, weight in weights.items() if side * (x - twin.real(level)) >= 0)
            for bound in bounds(law, number(level)):
                if all(holds_at(condition, {}) for condition in bound.conditions):
                    assert tail <= value_of(bound.value) * (1 + 1e-9), (bound, level)
                    tried += 1
    assert tried > 100


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("E[X*Y] = E[X]*E[Y]", ""),
        ("Var[X + Y] = Var[X] + Var[Y]", ""),
        ("Pr[A and B] = Pr[A]*Pr[B]", ""),
        ("E[X*Y] = n*p/p", f"{BINOMIAL}, Y ~ Geom(p)"),
        ("E[X*Y*Z] = E[X]*E[Y]*E[Z]", "independent(X, Y), independent(Y, Z), independent(X, Z)"),
        ("Pr[X >= a] <= E[X]/a", "a > 0"),  # X may be negative
        ("E[X | X < 0] >= 5", "X >= 0"),
        ("E[X] = 3", "E[X] = 1, E[X] = 2"),
        ("m >= 0", "X >= 0, E[X] = m"),
        ("p <= 1", "X ~ Bin(n, p)"),
        ("E[X] = X", ""),
        ("E[X | Y] = E[X]", ""),
        ("E[T] <= n^2", ""),
        ("E[exp(t*X)] = p*exp(t)/(1 - (1-p)*exp(t))", "X ~ Geom(p), 0 < p < 1"),  # it may diverge
        ("E[X] = n*p", f"{BINOMIAL}, X >= 1"),
        ("E[1/X] >= 0", BINOMIAL),
        ("Pr[X = 0] = (1 - m/n)^n", "X ~ IndependentSum(n, m), n >= 1"),
        (r"\mathbb{E}_t[X] + \mathbb{E}[Y] = \mathbb{E}[X + Y]", ""),
        ("E[T] = O(n)", ""),
        ("sum(E[T_(i)], i, 1, n) = O(n)", ""),
        ("E[X*Y] = Y*E[X]", ""),
        ("E[X*Y | Z] = Y*E[X | Z]", ""),
        ("E[sum(X_(i), i, 1, T)] = sum(E[X_(i)], i, 1, T)", ""),
        ("E[sqrt(X)] = O(1)", "X ~ Bin(n, 1/2)"),
    ],
)
def test_what_rests_on_more_than_is_said_gets_no_verdict(claim, assume):
    assert check(claim, assume, timeout=3).verdict in ("unknown", "assumed")


@pytest.mark.parametrize("assume", ["X ~ Normal(0, 1)", "X ~ Bin(n)", "2*X ~ Geom(p)", "independent()"])
def test_a_law_that_is_not_known_is_refused(assume):
    with pytest.raises(InputError, match=r"laws are|plain name"):
        check("E[X] >= 0", assume)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"Let $X \sim \mathrm{Bin}(n,p)$. Then \[ \Pr[X \ge 1] = 1 - (1-p)^n. \]", "proved"),
        (r"Let $X \sim \operatorname{Bin}(n,1/n)$. Then \[ \mathbb{E}[X] = 1. \]", "proved"),
        (r"Let $X \sim \mathrm{Bin}(n,p)$. Then \[ \mathbb{E}[X^2] = n^2 p^2. \]", "refuted"),
        (r"\[ \Pr[\mathrm{Bin}(n,p) = 0] = (1-p)^n \]", "proved"),
        (r"Let $X \sim \mathrm{Geom}(p)$. Then \[ \mathbb{E}[X] = \frac{1-p}{p}. \]", "tested"),
        (r"Let $X \sim \mathrm{Geom}(p)$ count the failures. Then \[ \Pr[X = 0] = 0. \]", "not proved"),
        (r"With $\mathrm{Geom}$ counted from 0, \[ \mathbb{E}[\mathrm{Geom}(p)] = \frac{1}{p}. \]", "not proved"),
        (r"\[ \Pr[\mathrm{Bin}(10, 0.333) = 0] = (2/3)^{10} \]", "not refuted"),
        (r"\[ \Omega(n^{8/3}) = \Omega(n^{2.67}) \]", "not refuted"),
        (r"\[ n^3 = O(n^{2.5}) \]", "refuted"),
        (r"Let $X \sim \mathrm{Bin}(n,p)$. Now let $X$ be the time. Then \[ \mathbb{E}[X] = np^2. \]", "not refuted"),
        (
            r"Let $X \sim \mathrm{Bin}(n,p)$. Let $X \sim \mathrm{Poi}(m)$. Then \[ \mathbb{E}[X^2] = m + m^2. \]",
            "proved",
        ),
        ("% symeht: assume X ~ Geom(p)\n\\[ \\mathbb{E}[X] = \\frac{1}{p} \\]", "proved"),
    ],
)
def test_in_a_paper(tmp_path, text, status):
    (tmp_path / "paper.tex").write_text(text)
    found = check(tmp_path / "paper.tex", jobs=1).steps[-1].status
    assert found != status.removeprefix("not ") if status.startswith("not") else found == status
