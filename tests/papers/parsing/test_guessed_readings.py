"""In a paper, unknown or ambiguous notation gets its usual reading, which never leads to `proved` or `refuted`."""

import random

import pytest

from symeht import check
from symeht.expressions.text import to_text
from symeht.expressions.uninterpreted import INDEFINITE_SOURCE, SOURCE
from symeht.papers.parsing.grammar import Names
from symeht.papers.parsing.latex import LatexGrammar
from symeht.papers.tex_source.cleaning import cleaned
from symeht.papers.tex_source.expansion.api import Macros
from symeht.papers.tex_source.tokens import ReadError
from symeht.typesetting.writer import to_latex

CERTAIN = [
    (r"\|u - v\|^2_2", "norm(u - v, 2)^2"),
    (r"2||x|| \left\Vert y \right\Vert", "2*norm(x)*norm(y)"),
    (r"||x| - |y||", "abs(abs(x) - abs(y))"),
    (r"\Pr\{A \cup B\}", "Pr[union(A, B)]"),
    (r"\Pr[(X > 0) \cap (Y \le 1)]", "Pr[X > 0 and Y <= 1]"),
    (r"\Pr[X > 0 \wedge Y \le 1]", "Pr[X > 0 and Y <= 1]"),
    (r"\Pr[X \in (0, 1]]", "Pr[X in without(interval(0, 1), {0})]"),
    (r"\Pr[X \notin [a..b]]", "Pr[complement(X in [a..b])]"),
    (r"\operatorname*{\mathbb{E}}[|X - 1| | Y]", "E[abs(X - 1) | Y]"),
    (r"\sum_{j \in [n] \setminus \{i\}} x_j", "sum(x_(j), j in without([1..n], {i}))"),
    (r"|\{i \in [n] : x_i = 1\}|", "size({i : i in [1..n], x_(i) = 1})"),
    (r"\sum_{i \in S : x_i > 0} x_i", "sum(x_(i), i in {i : i in S, x_(i) > 0})"),
    (r"\int_1^n \frac{dx}{x^2}", "integral(1/x^2, x, 1, n)"),
    (r"\text{\textsc{OneMax}}(x)", "OneMax(x)"),
]
GUESSED = [
    (r"\arg\min_x f(x)", "argmin(f(x), x in ...)"),
    (r"1 + 2 + \dots + n", "sum(j, j, 1, n)"),
    (r"c + 1 + 3 + \dots + (2n-1)", "c + sum(2*j - 1, j, 1, n)"),
    (r"n (n-1) \cdots (n-k+1)", "prod(n - j + 1, j, 1, k)"),
    (r"a_1 + \dots + a_n", "sum(a_(j), j, 1, n)"),
    (r"a_n + \dots + a_1", "sum(a_(j), j, 1, n)"),
    (r"1 + q + q^2 + \dots", "sum(q^j, j, 0, oo)"),
    (r"\frac11 + \frac12 + \dots + \frac1n", "sum(1/j, j, 1, n)"),
    (r"\frac{1}{n+1} + \dots + \frac{1}{2n}", "sum(1/j, j, 1 + n, 2*n)"),
    (r"\sum_{i=1,\dots,n} i", "sum(i, i, 1, n)"),
    (r"\langle u, v \rangle", "inner(u, v)"),
    (r"x^\top A y + x^{\mathsf T} y", "transpose(x)*A*y + transpose(x)*y"),
    (r"\nabla_\theta L + \tr(AB) + \det A", "gradient(L, theta) + trace(A*B) + det(A)"),
    (r"P(A \mid \overline{B}) + E(X)^2", "P[A | complement(B)] + E[X]^2"),
    (r"\mathbf{Pr}(A) + \E[X]", "Pr[A] + E[X]"),
    (r"\mathbf{1}_{\{X > 0\}} + [i = j]", "1[X > 0] + 1[i = j]"),
    (r"\sum_{i, j \in S} a_{ij}", "sum(sum(a_(i j), j in S), i in S)"),
    (r"\sum p_i^2", "sum(p_(i)^2, i in ...)"),
    (r"\sum_{k=1}^n k + k^2 + n", "sum(k + k^2, k, 1, n) + n"),
    (r"\prod_{i=1}^k p_i \cdot 2", "prod(p_(i), i, 1, k)*2"),
    (r"\frac{d}{dp}\, p (1-p)", "derivative(p*(1 - p), p, p)"),
    (r"\frac{d^{2}}{dx^2} x^3", "derivative(derivative(x^3, x, x), x, x)"),
    (r"\left[ \ln x \right]_1^n", "ln(n) - ln(1)"),
    (r"{t}_{k} + t^2_k", "t_k + t_k^2"),
    (r"1/2n + \ln 2n + n/2 \log n", "1/(2*n) + ln(2*n) + n/2*log(n)"),
    (r"a \bmod n", "a - n*floor(a/n)"),
    (r"\#A + |A \cup B|", "size(A) + size(union(A, B))"),
    (r"fitness(y)", "fitness(y)"),
]
UNKNOWN = [
    r"\foo{a}{b}",
    r"x \otimes y",
    "(a, b)",
    r"\begin{pmatrix} a & \dots & b \end{pmatrix}",
    "(a b^2)'",
]
UNCLEAR = [r"1 + 2 + 5 + \dots + n", r"1 + 3 + \dots + m", r"1 - x + x^3 - \dots", r"x + \dots + x", r"1 + \dots"]


def read(source):
    guesses = []
    return LatexGrammar(cleaned(Macros().formula(source)), Names(guesses=guesses)).whole_expression(), guesses


@pytest.mark.parametrize(("source", "text"), CERTAIN + GUESSED)
def test_the_usual_reading(source, text):
    value, guesses = read(source)
    assert (to_text(value), bool(guesses)) == (text, (source, text) in GUESSED)
    assert to_latex(value)


@pytest.mark.parametrize("source", UNKNOWN + UNCLEAR)
def test_what_is_not_known_keeps_its_text(source):
    value, guesses = read(source)
    assert guesses and value.head is (SOURCE if source in UNKNOWN else INDEFINITE_SOURCE)


@pytest.mark.parametrize(
    "passage",
    [
        r"\[ 1/2n = \frac{1}{2n} \]",
        r"\[ 2\frac12 = 2.5 \]",
        r"\[ A^\top B = B A^\top \]",
        r"\[ (\foo)^2 \ge 0 \]",
        r"\[ x \otimes y + 1 > x \otimes y \]",
        r"\[ \Pr[X \in (0, 1)] = \Pr[X \in [0, 1]] \]",
        r"\[ c := 2\frac12 \] \[ c + 1 = 2 \]",
        r"\[ 1 + 1 = 3 \to 0 \]",
        r"\[ \int_{y \in A} f(x) \, dx = \int_A f(x) \, dx \]",
        r"\[ \int_0^1 x \, dF(x) = \int_0^1 x F'(x) \, dx \]",
        r"\[ \sum_{x} \sum_{i=1}^n x_i = \sum_{y} \sum_{i=1}^n x_i \]",
        r"\[ \sum_{S \subseteq V} f(S, T) = \sum_{T \subseteq V} f(S, T) \]",
        r"\[ \sum_{i=n}^{2} i = 0 \]",
        r"\begin{align*} 2 = & 1 \\ & (3) = \\ = & 4 \end{align*}",
    ],
)
def test_a_guess_decides_nothing(tmp_path, passage):
    (tmp_path / "a.tex").write_text(passage)
    steps = check(tmp_path / "a.tex", timeout=3).steps
    assert all(step.claim is not None and step.verdict in ("unknown", "assumed") for step in steps)


def test_a_prime_on_a_defined_function_is_its_derivative(tmp_path):
    (tmp_path / "a.tex").write_text(r"\[ f(x) = x^2 \] \[ f'(x) = 2x \]")
    assert check(tmp_path / "a.tex", timeout=3).steps[-1].claim.startswith("derivative(")


@pytest.mark.parametrize("source", [r"1 + \dots + n \ge 0", r"\foo \ge 0", "1/2n > 0", r"x^\top x \ge 0"])
def test_a_lone_claim_is_not_guessed(source):
    with pytest.raises(ValueError, match="column"):
        check(source)


def test_shuffled_formulas_are_read_or_refused():
    draw = random.Random(1)
    pool = [cleaned(Macros().formula(source)) for source in [*dict(CERTAIN + GUESSED), *UNKNOWN, *UNCLEAR]]
    for _ in range(3000):
        tokens, other = list(draw.choice(pool)), draw.choice(pool)
        place, start = draw.randrange(len(tokens)), draw.randrange(len(other))
        tokens[place : place + draw.randrange(3)] = other[start : start + draw.choice([0, 1, 1, 3, 50])]
        try:
            value = LatexGrammar(tokens, Names(guesses=[])).whole_expression()
        except ReadError:
            continue
        assert to_text(value) and to_latex(value)
