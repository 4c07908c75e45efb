"""A changed token in a step that uses a fact from elsewhere, and so cannot be tested."""

import random

import pytest

from symeht import check
from symeht.papers.steps.reading.copying.phrases import Phrases, context_of
from symeht.papers.tex_source.lexer import latex_tokens

WEIGHT = r"\binom{n-1}{i} \frac{q_{i,j}}{2 k}"
DERIVATION = r"""The drift is a sum of terms $WEIGHT$, and each $WEIGHT$ is small. So are $\Pr[A_i]$ and $\Pr[B_i]$.
\begin{align}
  \sum_{i=1}^{m} FIRST \Pr[A_i] + c
  &= \sum_{i=1}^{m} SECOND \Pr[B_i] + c \\
  &= \sum_{i=1}^{m} WEIGHT r_i + c
\end{align}"""


def findings_in(folder, passage):
    (folder / "a.tex").write_text(passage, encoding="utf-8")
    return [step for step in check(folder / "a.tex", timeout=2).steps if step.status in ("suspect", "refuted")]


def derivation(first=WEIGHT, second=WEIGHT):
    return DERIVATION.replace("FIRST", first).replace("SECOND", second).replace("WEIGHT", WEIGHT)


def test_a_faithful_copy_is_left_alone(tmp_path):
    assert findings_in(tmp_path, derivation()) == []


@pytest.mark.parametrize("place", ["first", "second"])
@pytest.mark.parametrize(
    ("original", "written", "mended"),
    [("n-1", "n+1", "n-1"), ("n-1", "n", "{n-1}"), ("2 k", "3 k", "2k"), ("i,j", "i,k", "i,j"), ("i,j", "i+1,j", "i,")],
)
def test_a_changed_token_is_found_on_either_side(tmp_path, place, original, written, mended):
    findings = findings_in(tmp_path, derivation(**{place: WEIGHT.replace(original, written)}))
    assert findings[0].line == 4
    assert mended in findings[0].reason.partition("looks like a copy of")[2]


def test_a_change_that_every_line_keeps_is_meant(tmp_path):
    shifted = WEIGHT.replace("n-1", "n-2")
    assert findings_in(tmp_path, derivation(shifted, shifted).replace(WEIGHT + " r_i", shifted + " r_i")) == []


@pytest.mark.parametrize(
    ("passage", "words"),
    [
        (derivation(second=WEIGHT.replace("2 k", "3 k")).replace("+ c", r"+ \dots"), "looks like a copy"),
        (r"\[ a + \dots \le b + \dots \ge c + \dots \le d + \dots \]", "its chain also has the opposite relation"),
    ],
)
def test_the_text_speaks_where_a_step_has_no_value(tmp_path, passage, words):
    (finding,) = findings_in(tmp_path, passage)
    assert words in finding.reason
    assert (finding.verdict, finding.counterexample) == ("unknown", None)


@pytest.mark.parametrize(
    "passage",
    [
        " ".join(rf"\[ \Pr[Y_{{t+1}} = k {sign} 1 \mid Y_t = k] = \frac{{k (n - k)}}{{n^2}} \]" for sign in "+-"),
        " ".join(rf"\[ \sum_{{t=1}}^h g^t L_{{a,t}}(m) + c_0 {sign} V(a) + b \]" for sign in (r"\ge", "<")),
        r"\[ \int_a^b \int_0^h |f(z - u)| \, du \, dz + g(h) = \int_0^h \int_a^b |f(z - u)| \, dz \, du + r(h) \]",
        r"Let $\pi^{(t)}$ be the law, with $\pi^{(t)} > 0$. \[ \pi^{(t+1)} = \pi^{(t)} P \]",
    ],
)
def test_parallel_cases_and_recurrences_are_meant(tmp_path, passage):
    assert findings_in(tmp_path, passage) == []


def test_both_halves_of_an_equation_may_be_shown_in_turn(tmp_path):
    halves = [rf"\[ g(D_0, x) {sign} c |A \setminus B| + 2 c (|B| - 1) + u_0 \]" for sign in ("=", r"\le", r"\ge")]
    assert findings_in(tmp_path, " ".join(halves)) == []
    assert len(findings_in(tmp_path, " ".join(halves[1:]))) == 2


@pytest.mark.parametrize("seed", range(5))
def test_counts_and_contexts_against_a_plain_search(seed):
    generator = random.Random(seed)
    formulas = ["".join(generator.choices("xyz", k=generator.randint(5, 25))) for _ in range(8)]
    phrases = Phrases(list(map(latex_tokens, formulas)))

    def count(text):
        return sum(formula.startswith(text, at) for formula in formulas for at in range(len(formula)))

    for _ in range(30):
        ahead, piece, behind = ("".join(generator.choices("xyz", k=length)) for length in (5, 1, 5))
        assert phrases.count(phrases.phrase(tuple(ahead))) == count(ahead)
        found = [(i, j) for i in range(6) for j in range(6) if count(ahead[5 - i :] + piece + behind[:j])]
        longest, between = max(map(sum, found)), max((i + j for i, j in found if i and j), default=-1)
        assert context_of(piece, ahead, behind, count) == (longest, between)


@pytest.mark.parametrize(
    "passage",
    [
        r"\[ \Pr[A] \le \varepsilon f(a) = \varepsilon C > 0 \]",
        r"\begin{align} x &= E[ a + \\ &\phantom{= E[} b ] + \exists \end{align}",
    ],
)
def test_a_last_remark_and_a_hidden_bracket_are_no_slips(tmp_path, passage):
    assert findings_in(tmp_path, passage) == []
