"""Orders and limits: listed claims, the shared samples, and perturbed claims against values far out."""

import json
import random
from fractions import Fraction

import order_campaign
import pytest
from support import SHARED, claims_by_setting, needs_shared

from symeht import InputError, check
from symeht.papers.proof_search.asymptotics import orders

WHOLE = "n in Z, n >= 2"


@pytest.fixture
def without_constants(monkeypatch):
    """The search for them would take most of the time."""
    monkeypatch.setattr(orders._Attempts, "_with_constants", lambda _, proof: proof)


def step_of(claim, assume=WHOLE, growing="n"):
    (step,) = check(claim, assume, growing=growing, timeout=30).steps
    return step


@pytest.mark.usefixtures("without_constants")
@pytest.mark.parametrize(("is_true", "claim", "assume", "growing"), claims_by_setting("orders.txt"))
def test_listed_claims(is_true, claim, assume, growing):
    assert step_of(claim, assume, growing).verdict == ("proved" if is_true else "refuted")


@needs_shared
@pytest.mark.usefixtures("without_constants")
def test_the_shared_samples():
    for row in json.loads((SHARED / "cases" / "orders.json").read_text()):
        assert step_of(row["claim"], row["assume"], row.get("as")).verdict == (
            "proved" if row["true"] else "refuted"
        ), row


@pytest.mark.usefixtures("without_constants")
def test_perturbed_claims_get_no_wrong_verdict():
    generator, agreements = random.Random(1), 0
    for _ in range(30):
        claim, truth = order_campaign.claim_and_truth(generator)
        verdict = step_of(claim, order_campaign.WHOLE).verdict
        assert verdict != {True: "refuted", False: "proved"}.get(truth), claim
        agreements += verdict == {True: "proved", False: "refuted"}.get(truth)
    assert agreements >= 24


@pytest.mark.parametrize(
    ("claim", "assume", "growing"),
    [
        ("ln(1 - n) - ln(1 - n) = O(1)", WHOLE, "n"),  # undefined as written
        ("n = O(1)", "1 <= n <= 10", "n"),
        ("1/n = o(1)", "1 <= n <= 10", "n"),
        ("-n = Theta(n)", WHOLE, "n"),  # true of absolute values
        ("1/n^2 >= 1/O(n)", WHOLE, "n"),  # true only with a negative member
        ("(1 - Omega(1/n))^n = O(1)", WHOLE, "n"),  # the base may be far below −1
        ("n + lambda = o(n*lambda)", f"{WHOLE}, lambda >= 1", "n,lambda"),  # true only if both are large
        ("n = O(k)", "k = O(n)", "n"),
        ("k^2 = O(n)", "k = O(n), k^2 = O(n)", "n"),
        ("n >= O(n^2)", WHOLE, "n"),
        ("O(n) < O(n^2)", WHOLE, "n"),
        ("k*n = O(n)", WHOLE, None),
        ("exp(x) = 1 + O(x)", "", None),  # x may tend to 0
        ("limit(abs(x)/x, x, 0) = 1", "", None),
        ("limit((-1)^n, n, oo) = 1", "", None),
        ("limit((1-p)^n, n, oo) = 0", "0 < p < 1, p <= 1/n", None),
        ("limit(n, n, oo) - limit(n, n, oo) = 0", "", None),
        ("sum(o(1/k), k, 1, n) = o(1)", WHOLE, "n"),
    ],
)
def test_what_is_doubtful_gets_no_verdict(claim, assume, growing):
    assert check(claim, assume, growing=growing, timeout=3).verdict == "unknown"


@pytest.mark.parametrize(
    ("claim", "assume", "words"),
    [
        ("n*H(n) = O(n)", WHOLE, "the left side is Theta(n*ln(n))"),
        ("(1-1/n)^n = 1/e + O(1/n^2)", WHOLE, "O(1/n^2) would have to be -Theta(1/n)"),
        ("n^c = O(n^2)", WHOLE, "it holds if c <= 2"),
        ("n*q^n = o(1)", f"{WHOLE}, q > 0", "it holds if ln(q) < 0"),
        ("(1 + (-1)^n)*n = Theta(n)", WHOLE, "2*n + 1 in the place of n"),
    ],
)
def test_a_refutation_names_the_true_order_or_the_condition(claim, assume, words):
    step = step_of(claim, assume)
    assert step.verdict == "refuted" and words in step.reason


@pytest.mark.parametrize(
    ("claim", "growing", "ratio"),
    [
        ("3*n^2 + 10*n = O(n^2)", "n", lambda n, _: Fraction(3 * n * n + 10 * n, n * n)),
        ("n^2 - 7*n = Theta(n^2)", "n", lambda n, _: Fraction(n * n - 7 * n, n * n)),
        ("n/3 - 4 = Omega(n)", "n", lambda n, _: Fraction(n - 12, 3 * n)),
        ("(n + k)^2 = O(n^2 + k^2)", "n,k", lambda n, k: Fraction((n + k) ** 2, n * n + k * k)),
    ],
)
def test_explicit_constants_hold(claim, growing, ratio):
    constants = step_of(claim, f"{WHOLE}, k >= 1", growing).constants
    ratios = [ratio(n, k) for n in range(int(constants["n0"]), 200) for k in (1, 7, 50, 1000)]
    assert 0 < constants["C"] <= min(ratios) if "Omega" in claim else max(ratios) <= constants["C"]
    assert "Theta" not in claim or 0 < constants["c"] <= min(ratios)


def test_a_threshold_is_where_the_last_failure_ends():
    last = max(n for n in range(1, 500) if n**10 > 2**n)
    assert step_of("n^10 <= 2^n").to_json()["constants"] == {"n0": last + 1}


def test_the_plain_links_of_a_chain_with_an_order_hold_for_all_n():
    steps = check("100*n <= n^2 = O(n^3)", WHOLE, growing="n").steps
    assert [step.verdict for step in steps] == ["refuted", "proved"]


@pytest.mark.parametrize("growing", ["m", "n,n", "2*n", "", 3])
def test_what_grows_must_be_a_symbol_of_the_claim(growing):
    with pytest.raises(InputError, match="grow"):
        check("n = O(n^2)", growing=growing)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"\[ \sum_{i=1}^n \frac{en}{i} = O(n \log n) \]", "proved"),
        (r"\[ n \ln n + n = O(n) \]", "refuted"),
        (r"\[ n \ln n + n = O(\lambda n) \]", "not refuted"),  # λ may be large
        (r"\[ 2^n + 1 = O(1) \]", "not refuted"),  # n may be the constant
        (r"Suppose that \[ n^2 + n = O(n). \]", "not refuted"),
        (r"\[ cn + n = O(n) \]", "not proved"),
        (r"For a constant $c$ we have \[ cn + n = O(n). \]", "proved"),
        (r"Let $k$ be a constant. Then \[ \binom{n}{k} = (1 + o(1)) \frac{n^k}{k!}. \]", "proved"),
        (r"Here $k$ is not a constant. Then \[ kn + n = O(n). \]", "not proved"),
        ("% symeht: as n\n\\[ cn + n = O(n) \\]", "proved"),
        ("% symeht: as n, lambda\n% symeht: assume lambda >= 1\n\\[ \\lambda n + n = O(n) \\]", "refuted"),
        (r"For sufficiently large $n$, \[ (\ln n)^3 \le \sqrt{n}. \]", "proved"),
        (r"\[ \lim_{n \to \infty} (1 - 1/n)^n = 1/e \]", "proved"),
        (r"\[ \lim_{n \to \infty} (1 - 1/n)^n = e \]", "refuted"),
        (r"\[ \lim_{n \to \infty} (1 + 1/n)^n = 2.718 \]", "not refuted"),
        (r"\[ \lim_{n \to \infty} (1 - p)^n = 1/e \]", "not refuted"),  # p may be 1/n
    ],
)
def test_in_a_paper(tmp_path, text, status):
    (tmp_path / "paper.tex").write_text(text)
    found = check(tmp_path / "paper.tex", jobs=1).steps[-1].status
    assert found != status.removeprefix("not ") if status.startswith("not") else found == status


def test_the_command_and_its_explanation(cli):
    outcome = cli("check n*H(n)=O(n*ln(n)) --as n --explain --format json")
    (step,) = outcome.json["steps"]
    assert outcome.status == 0 and "asymptotic series" in step["explanation"] and r"\begin{proof}" in step["proof"]
