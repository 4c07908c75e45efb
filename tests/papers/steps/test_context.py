"""What the reading of a paper gives a claim, and what it must never make of a guess."""

import pickle

import pytest

from symeht import InputError, check
from symeht.checking.model_names import ModelNames
from symeht.expressions.text import to_text
from symeht.papers.steps.claim import Claim
from symeht.papers.steps.reading.latex_source import read_latex

TRUE = r" \[ 1 < 2 \]"


@pytest.fixture
def paper(tmp_path):
    def write(text):
        (tmp_path / "a.tex").write_text(text.replace("¶", "\n"), encoding="utf-8")
        return tmp_path / "a.tex"

    return write


@pytest.fixture
def claims(paper):
    return lambda text: [step for step in read_latex(paper(text), (), ModelNames).steps if isinstance(step, Claim)]


def definitions(claim):
    return [f"{to_text(each.use)} := {to_text(each.body)}" for each in claim.definitions]


def test_a_chain_goes_on_across_rows_and_displays(claims):
    first, second, third, other = claims(
        r"\begin{align} X &= a(a+1) \\ &= a^2 + a \\ &\le a^2 + 2a \end{align} and so \[ \le (a+1)^2. \] \[ a^3 > a \]"
    )
    assert (first.before.text, first.after) == ("X = a*(a + 1)", second.relation)
    assert (second.before, second.after) == (first.relation, third.relation)
    assert (third.after, other.before) == (None, None)


def test_a_name_on_both_sides_makes_a_claim(claims):
    assert len(claims(r"\[ X = \mathbb{E}[X] + 1 \] \[ y = 2y - y \]")) == 2


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (r"There are $n(n-1)/2 = \binom{n}{2}$ pairs.", 1),
        (r"They have $\sum_{k=1}^{n} k = n(n-1)/2$ ends.", 1),
        (r"Since $X = q - q^2 = q(1-q) \le q + q^2 \ln 2$, we are done.", 2),
        (r"Recall $(1 - 1/n)^n \le 1/e$.", 1),
        (r"For $x > 0$, $\ln x \le x - 1$ holds.", 1),
        (r"This gives $3 \cdot 4 = 12$ cases.", 1),
        (r"We use $c = 2$, $p + q = 1$, $k \le n - k$ and $0 \le i \le n$.", 0),
        (r"Let $x^2 = 2x$.", 0),
        (r"If $\ln x \le x/9$, then we stop.", 0),
        (r"Suppose further that $2^n \le n^2$.", 0),
        (r"Either $3 \cdot 5 < 14$ or we stop.", 0),
        (r"The event $X^2 = 2X$ is rare.", 0),
        (r"Take $x$ such that for every $y$, $e^x \le xy$ holds.", 0),
        (r"Consider the function $f(x) = x^2$.", 0),
        (r"Lengths are $|101| = 3$, and $1^3 = 111$, and $1 + 1 = 0$.", 0),
        (r"Then $\frac{1}{ = 2$ is broken.", 0),
    ],
)
def test_which_inline_relations_are_claims(claims, text, count):
    assert sum(claim.inline for claim in claims(TRUE + text)) == count


@pytest.mark.parametrize(
    ("text", "is_refuted"),
    [
        (r"Hence $3 \cdot 4 = 13$.", True),
        (r"For all $x \in \mathbb{R}$ we have $(x+1)^2 = x^2 + 1$.", True),
        (r"So $(x+1)^2 = x^2 + 1$.", False),
        (r"This takes $2^{10} = 1$ KB.", False),
        (r"A share of $1/4 = 25$\%.", False),
        (r"That makes $100/3 = 33$.", False),
        (r"Prove or disprove that $2^{10} < 10^3$.", False),
        (r"For all $x > 0$ we have $x^2 \ge 2x$, provided the step succeeds.", False),
        (r"Modulo five, $3 + 4 = 2$.", False),
        (r"Then $2 \cdot 3 = 7$, which is absurd.", False),
        (r"We get $2 + 3 = 4$ $+ 1$.", False),
        (r"Let $f(x) := x^2$. Then \[ f(3) = 10. \]", False),
        (r"Let $f(x) := x^2$. \[ Y := f(3) \] \[ Y = 10 \]", False),
        (r"We use $c = 2$. \[ c^2 = 5 \]", False),
    ],
)
def test_only_the_plainest_text_refutes(paper, text, is_refuted):
    assert (check(paper(text + TRUE), jobs=1).verdict == "refuted") == is_refuted


def test_an_inline_claim_has_the_hypotheses_of_its_case_and_is_not_one_of_them(claims):
    first, second = claims(r"Let $y > 0$. If $x > 1$ then $e^x y > x y$, and if $x < 0$ then $e^x y > x^3 y$.")
    assert [to_text(each.condition) for each in first.paper.given] == ["y > 0", "x > 1"]
    assert [to_text(each.condition) for each in second.paper.given] == ["y > 0", "x < 0"]


def test_a_paper_in_which_nothing_can_be_checked_is_refused(paper):
    with pytest.raises(InputError, match="no relation"):
        check(paper(r"Since $f(x) + 1 \le g(x)$ for $x = 2$, we win."), jobs=1)


@pytest.mark.parametrize(
    ("text", "premises"),
    [
        (r"Writing $g(x) := 2x$, \[ g(x+1) - g(x) = 2. \]", ["g(x) := 2*x"]),
        (r"Let $p_i = 2i$. Then \[ p_{i+1} - p_i = p_1. \]", ["p_i := 2*i"]),
        (r"Let $f(x) = 2x$ and $g(x) = f(x) + 1$. Then \[ g(1) = 3. \]", ["f(x) := 2*x", "g(x) := 2*x + 1"]),
        (r"Define $q = 1 - p$. Then \[ p + q = 1. \]", ["q = 1 - p"]),
        (r"Writing $q := 1 - p$, we go on. Then \[ p + q = 1. \]", ["q = 1 - p"]),
        (r"Let $c = 2$. Now let $c = 3$. Then \[ c^2 = 9. \]", ["c = 3"]),
        (r"Let $g(x) := 2x$. Then \[ 1 < 2. \]", []),
    ],
)
def test_a_proof_lists_the_definitions_from_the_text(paper, text, premises):
    proof = check(paper(text), jobs=1)
    assert (proof.verdict, [step.claim for step in proof.premises]) == ("proved", premises)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $f(x) := x$ if $x > 0$, and 0 otherwise. \[ f(-1) + 1 = 0 \]",
        r"Let $p_0 := 1$ and $p_i := i$. \[ p_0 + 1 = 1 \]",
        r"Let $f(x) := x$. Now let $f(x) = 0$. \[ f(1) + 1 = 2 \]",
        r"Let $x$ be such that $f(x) = x$. \[ f(1) + 1 = 2 \]",
        r"Let $f(x) := x$. \section{Other} \[ f(1) + 1 = 2 \]",
        r"\begin{lemma} Let $f(x) := x$. \end{lemma} \[ f(1) + 1 = 2 \]",
        r"Let $f(x) = x^2$. For every function $f$, \[ f(2) + 1 = 5 \]",
        r"Let $x_k = 2^k$. Let $x_1, x_2$ be the roots. \[ x_1 + x_2 = 6 \]",
        r"Let $p(x) = x + 1$. Then \[ p(1-p) = 2 - p \]",
        r"Then $i := i + 1$. \[ i^2 + 1 = 0 \]",
        r"\[ V(S) := \bar S + S \] \[ V(T) - T = \bar S \]",
    ],
)
def test_an_uncertain_definition_proves_nothing(paper, text):
    assert not {"proved", "refuted"} & {step.verdict.value for step in check(paper(text), jobs=1).steps}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (r"We set $q = 1 - p$ and $r = 2q$, and $s = p$. \[ r^2 \le 4p \]", ["q := 1 - p", "r := 2*q"]),
        (r"\[ a^2 \le b + a, \] where $b = a^2$.", ["b := a^2"]),
        (r"\[ a^2 \le b + a, \] where \[ b = a^2. \]", ["b := a^2"]),
        (r"\[ X = 2n \] \section{Later} \[ X + 1 \le 3n \]", ["X := 2*n"]),
        (r"Set $b = a$. Set $b = 2a$. \[ a^2 \le b + a \]", ["b := 2*a"]),
        (r"\[ f(x) := a x \] \[ f(2) \le 2a \]", ["f(x) := a*x"]),
        (r"Here $p_i = i/n$. \[ n p_1 \le 1 \]", ["p_(i) := i/n", "p1 := 1/n"]),
        (r"Here $p_0 = 1$ and $p_{t+1} = p_t/2$. \[ 4 p_{t+2} \le 1 \]", ["p0 := 1", "p_(t + 1) := p_(t)/2"]),
        (r"Here $w_i^j := i + j$. \[ 2 w_{k+1}^{k} \le k \]", ["w_(i)^[j] := i + j"]),
        (r"We use $c = 2$. \[ c^2 \le 4 \]", ["c := 2"]),
        (r"We use $c = 2$. \[ c^2 = 2c \]", []),
        (r"We use $c = 2$. \section{Later} \[ c^2 \le 4 \]", []),
        (r"If $b = a$, we stop. \[ a^2 \le b + a \]", []),
    ],
)
def test_the_definitions_that_a_claim_is_given(claims, text, wanted):
    assert definitions([claim for claim in claims(text) if not claim.definition][-1]) == wanted


def test_a_premise_about_a_name_with_a_guessed_definition_can_be_tested(paper, claims):
    text = r"We set $X = 2n$. \[ X \le 3n \] \[ Y \le 3n \]"
    assert [definitions(claim) for claim in claims(text)] == [["X := 2*n"], []]
    assert check(paper(text), jobs=1).verdict == "assumed"


def test_earlier_relations_about_the_same_quantity_are_known(claims):
    last = claims(
        r"Assume $\Pr[A] \le 1/2$ and $\mathbb{E}[Y] \ge 1$. \[ \mathbb{E}[T] \le 2n + n \le 4n \] \[ n^2 \ge n \]"
        r"\[ \Pr[A] \mathbb{E}[T] \le 2n \]"
    )[-1]
    assert [each.relation.text for each in last.known] == ["Pr[A] <= 1/2", "E[T] <= 2*n + n", "E[T] <= 4*n"]


def test_a_claim_has_a_bounded_context(claims):
    text = "".join(rf"Set $a_{{{k + 1}}} = a_{{{k}}} + 1$. \[ \mathbb{{E}}[T] \le {k} n \]" for k in range(1, 30))
    last = claims(text + r"\[ \mathbb{E}[T] \le a_{30} \]")[-1]
    assert (len(last.definitions), len(last.known), last.known[-1].relation.text) == (18, 13, "E[T] <= 29*n")


def test_an_edit_elsewhere_leaves_a_claim_as_it_was(claims):
    step = r"¶Let $n \ge 2$. Then \[ n^2 \ge 2n. \]¶"
    edited = claims(r"Let $x > 0$ and $y = 2x$. All logarithms are natural." + step + r"Here $z = 3$.")[0]
    assert pickle.loads(pickle.dumps(edited)) == claims("Words." + step)[0]


@pytest.mark.parametrize(
    ("words", "base"),
    [
        ("All logarithms are base 2.", "2"),
        (r"Logarithms are taken to the base~$e$.", "e"),
        (r"Here $\log$ denotes the \emph{natural} logarithm.", "e"),
        (r"We write $\log n$ for the binary logarithm, and $\ln n$ for the natural logarithm.", "2"),
        (r"By $\log$ we denote the binary logarithm.", "2"),
        (r"The base of logarithms in $\log x$ is $10$.", "10"),
        (r"As usual $\log x = \log_2 x$.", "2"),
        (r"We write $\ln$ for the natural logarithm.", None),
        (r"Here $\log_b k$ denotes the base-2 logarithm if $b$ is two.", None),
        ("All logarithms are base 2. Later, logarithms are natural.", None),
        ("All logarithms are base 2. % symeht: log 10¶", "10"),
    ],
)
def test_the_base_of_logarithms(claims, words, base):
    claim = claims(words + r" \[ \log(2n) = 1 + \log n \]")[-1]
    assert (claim.log_base and to_text(claim.log_base), claim.is_log_base_stated) == (base, "%" in words)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (r"Solving \[ 2x + 1 = x - 3 \] gives it.", [True]),
        (r"This is equivalent to \[ x^2 \le x. \]", [True]),
        (r"We need a bound, and we have \[ 2x \le x^2 + 1. \]", [False]),
        (r"At equilibrium we have \[ 2f = f^2 + 1. \]", [True]),
        (r"We need \[ 2^t \ge t^2. \]", [True]),
        (r"Setting the derivative to zero, \[ 0 = 2(x - 1) = 2x - 2. \]", [True, False]),
        (r"\[ x^2 = x \Rightarrow x^3 = x \]", [True]),
        (r"The expected time is at most \[ n + n = 2n. \]", [False]),
        (r"For large $n$, \[ n^2 \ge 9n. \]", [False]),
    ],
)
def test_which_claims_are_conditions(claims, text, flags):
    assert [claim.is_condition for claim in claims(text)] == flags


def test_a_definition_restricts_only_its_own_name(claims):
    assert not claims(r"Let $X = \mathbb{E}[Y] + n$. Then \[ (n+1)^2 = n^2 + 1. \]")[0].doubt
    assert claims(r"Let $f(n) = 0$. Then \[ (n+1)^2 = n^2 + 1. \]")[0].doubt


@pytest.mark.parametrize(
    ("words", "is_proved"),
    [
        (r"Let $x \ge 1$. Now let $x$ be a probability. Then", False),
        (r"Let $x \ge 1$. Now let $x > 0$. Then", False),
        (r"Let $x = 2$. For all $x > 0$,", False),
        (r"Let $x \ge 1$. For all real $x$,", False),
        (r"Let $x \ge 1$. For all $x \in \mathbb{R}$,", False),
        (r"Let $x \ge 1$. Let $x$ and $y$ be real numbers. Then", False),
        (r"Let $x$ be an integer. Let $x$ be a real number. Then", False),
        (r"Let $x \ge 1$. Let $x$ be a bit. " + r"Let $y$ be the root. " * 20, False),
        (r"Let $x \ge 1$. For all $x < 5$,", True),
        (r"Let $x \ge 1$. Let $x$ be even. Then", True),
        (r"Let $x \ge 1$ be a positive real number. Then", True),
        (r"Let $x \ge 1$, and let $x$ be a real number. Then", True),
        (r"Let $x \ge 1$. Let $y$ be a probability. Then", True),
    ],
)
def test_a_name_that_is_introduced_again_loses_its_hypotheses(tmp_path, words, is_proved):
    (tmp_path / "a.tex").write_text(words + r" \[ x^2 \ge x. \]")
    assert (check(tmp_path / "a.tex", timeout=2).steps[-1].verdict == "proved") == is_proved


def test_what_a_proof_takes_from_the_running_text_is_inline(paper):
    steps = check(paper(r"Let $x > 0$, and write $g(y) := 2y$. \[ g(x) > x \]"), jobs=1).steps
    assert [(step.status, step.inline) for step in steps] == [("premise", True), ("premise", True), ("proved", False)]


def test_arithmetic_is_not_refuted_in_a_paper_with_residues(paper):
    for text in (r"Let $s \in \mathbb{Z}_5$.", r"We have $a \equiv b \pmod 5$.", r"Take $\mathbb{F}_5$."):
        assert check(paper(text + r" We get \[ -3 + 1 = 3. \]"), jobs=1).steps[-1].verdict == "unknown"
    for text in (r"Let $s \in \mathbb{Z}$.", r"Take a filtration $\mathcal{F}_t$ and a vector $\mathbf{Z}_t$."):
        assert check(paper(text + r" We get \[ -3 + 1 = 3. \]"), jobs=1).steps[-1].verdict == "refuted"
