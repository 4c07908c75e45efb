"""Signs of a slip that come from the rest of the paper, and so also work in a step that uses a fact."""

import pytest

from symeht import check
from symeht.papers.steps.reading import paper
from symeht.papers.steps.results import FAULT


def steps_of(folder, passage):
    (folder / "a.tex").write_text(passage, encoding="utf-8")
    return check(folder / "a.tex", timeout=2).steps


def findings_in(folder, passage):
    return [step for step in steps_of(folder, passage) if step.status in ("suspect", "refuted")]


DRIFT = r"""\begin{align} E[T] &\le \sum_{i=1}^{m-1} \frac{a_i}{p_i} + c \\
    &SIGN \sum_{i=1}^{m-1} \frac{e n a_i}{n - i} + c \\
    &\le \sum_{i=START}^{m-1} \frac{e n b}{n - i} + c \end{align}"""
LEMMA = r"\[ \Pr[X_t \ge (1 + \delta) \mu_t] SIGN \exp(-\delta^2 \mu_t / 3) \]"


def drift(sign=r"\le", start="1"):
    return DRIFT.replace("SIGN", sign).replace("START", start)


@pytest.mark.parametrize(
    "passage",
    [
        drift(),
        r"Let $p_i$ be as above. \[ E[X_{t+1}] \le (1 - \delta) E[X_t] \] \[ E[X_t] \le (1 - \delta)^t E[X_0] \]",
        r"\[ S(n, k) = \sum_{j=0}^{k} \binom{k}{j} a_j \] \[ 2 S(n, k+1) = \sum_{j=0}^{k+1} \binom{k+1}{j} b_j \]",
        r"If \[ a_i \le b_i \] we stop. If \[ a_i \ge b_i \] we go on.",
        r"\[ \sum_{i=1}^n E[X_i] = n E[X_i] \]",
        r"\[ \mathrm{Var}(X) = n p (1 - p) \] \[ \mathrm{Var}(2 Y) = 4 \mathrm{Var}(Y) \]",
    ],
)
def test_what_is_meant_is_left_alone(tmp_path, passage):
    assert findings_in(tmp_path, passage) == []


@pytest.mark.parametrize(
    ("passage", "line", "words"),
    [
        (drift(start="2"), 3, r"looks like a copy of `\sum_{i=1}`"),
        (drift(sign=r"\ge"), 2, "its chain also has the opposite relation"),
        (LEMMA.replace("SIGN", r"\le") * 2 + "\n" + LEMMA.replace("SIGN", r"\ge"), 2, "the other way round"),
        (r"\[ \frac{1}{n} E[Z] = \frac{1}{i} \sum_{i=1}^n E[Z_i] \]", 1, "the index `i` also stands outside its sum"),
        (r"\[ \Pr[X \ge a + b] < \Pr[X - a \ge b] \]", 1, "it is not strict"),
    ],
)
def test_a_slip_is_found_at_its_line(tmp_path, passage, line, words):
    (finding,) = findings_in(tmp_path, passage)
    assert (finding.line, finding.verdict) == (line, "unknown")
    assert words in finding.reason


def test_a_miscopy_gets_a_repair_only_if_that_holds(tmp_path):
    bound = (
        r"\[ \frac{n - i}{n} (1 - \frac{1}{n})^{n-1} q_i \ge \frac{n SIGN i}{e n} q_i \] Here $n - i$ bits are wrong."
    )
    (finding,) = findings_in(tmp_path, bound.replace("SIGN", "+"))
    assert finding.repair.endswith(">= (n - i)/(e*n)*q_i")


def test_the_variance_of_one_variable_says_nothing_of_another(tmp_path):
    passage = r"\[ \mathrm{Var}(X) = n p (1 - p) \] \[ \mathrm{Var}(Y) = n p (1 - p) \]"
    assert steps_of(tmp_path, passage)[-1].status == "premise"


@pytest.mark.parametrize(
    "words", ["This happens with a probability of", "The probability that it fails is at most", "The drift is"]
)
def test_an_estimate_in_the_text_is_a_claim(tmp_path, words):
    (true,) = steps_of(tmp_path, rf"{words} $(1 - 1/n)^n \le (1 - 1/n)^{{n-1}}$.")
    (false,) = steps_of(tmp_path, rf"{words} $(1 - 1/n)^n \ge (1 - 1/n)^{{n-1}}$.")
    assert (true.status, false.status) == ("tested", "suspect")


def test_a_fault_in_reading_costs_one_display(tmp_path, monkeypatch):
    read = paper.PaperReader._display

    def failing(reader, item, display, setting):
        if display[0].tokens[0].text == "x":
            raise IndexError
        read(reader, item, display, setting)

    monkeypatch.setattr(paper.PaperReader, "_display", failing)
    monkeypatch.delenv("SYMEHT_TRACEBACK", raising=False)
    first, second = steps_of(tmp_path, r"\[ x + x = 2x \] \[ 1 + 1 = 2 \]")
    assert (first.status, first.reason, second.status) == ("unchecked", f"{FAULT} (IndexError)", "proved")


@pytest.mark.parametrize(
    ("equation", "is_refuted"),
    [(r"1 - \frac{H_i}{H_t} = 0.32", False), (r"H_1 = \frac{9}{10} H_0", False), (r"H_{n+1} = H_n + 1", True)],
)
def test_an_h_that_may_be_the_authors_own_is_not_refuted(tmp_path, equation, is_refuted):
    steps = steps_of(tmp_path, rf"For all integers $n \ge 1$, \[ {equation} \]")
    assert (steps[-1].status == "refuted") == is_refuted


def test_a_letter_that_is_a_function_elsewhere_may_be_a_factor_and_proves_nothing(tmp_path):
    uses = " ".join(f"$p({letter})$" for letter in "abcdstuvwxyz")
    step = steps_of(tmp_path, rf"Consider {uses}. \[ p(1-p)^2 = p(1-p) \cdot p(1-p) \]")[-1]
    assert step.verdict != "proved"


@pytest.mark.parametrize("reason", ["since $n = 2$", "due to $n = 2$", "using the choice above"])
def test_a_reason_that_is_not_read_keeps_its_step_from_being_refuted(tmp_path, reason):
    step = steps_of(tmp_path, rf"For all integers $n \ge 1$, \[ n^2 = 4 (\text{{{reason}}}) \]")[-1]
    assert step.verdict not in ("refuted", "proved")


@pytest.mark.parametrize(
    "sentence", ["Suppose that $n > 0$, DISPLAY.", "If $n > 0$, DISPLAY, then we stop.", "We stop if $n > 0$, DISPLAY."]
)
def test_a_display_in_a_list_of_conditions_is_no_claim(tmp_path, sentence):
    assert steps_of(tmp_path, sentence.replace("DISPLAY", r"\[ n^2 \ge 5 n \]"))[-1].status == "premise"


THEOREM = r"""\begin{theorem} \[ E[T] \le BOUND \] \end{theorem}
\begin{proof} \[ E[T] \le \sum_{i=1}^n \frac{e n}{i} \le 3 n (\ln n + 1) \] \end{proof}"""


@pytest.mark.parametrize(
    ("bound", "status"),
    [
        (r"3 n (\ln n + 1)", "tested"),
        (r"4 n \ln n + 3 n", "tested"),
        (r"3 n (\ln n - 1)", "suspect"),
        (r"2 n (\ln n + 1)", "suspect"),
        (r"k n", "premise"),
    ],
)
def test_a_theorem_is_compared_with_what_its_proof_arrives_at(tmp_path, bound, status):
    theorem, first_link, *_ = steps_of(tmp_path, THEOREM.replace("BOUND", bound))
    assert (theorem.status, first_link.status) == (status, "premise")
    assert theorem.repair == ("E[T] <= 3*n*(ln(n) + 1)" if status == "suspect" else None)


@pytest.mark.parametrize(
    ("display", "column"),
    [
        (r"2 (a + 1)) = 2 a + 2", 13),
        (r"(a + 1)^2 = (a + 1 (a + 1)", 16),
        (r"x \in (0, 1] \to y", None),
        (r"f(x) = y \to \left] 0, 1 \right[ \ni", None),
    ],
)
def test_a_bracket_without_a_partner(tmp_path, display, column):
    findings = findings_in(tmp_path, rf"\[ {display} \]")
    assert [step.reason.partition(" at ")[2] for step in findings] == (
        [] if column is None else [f"line 1, column {column} has no partner"]
    )


def test_an_unpaired_bracket_is_reported_and_can_be_accepted(tmp_path):
    (tmp_path / "a.tex").write_text(r"\[ a = (b + c \]")
    report = repr(check(tmp_path / "a.tex"))
    assert "suspect" in report and "has no partner" in report and "None" not in report
    assert findings_in(tmp_path, "% symeht: accept\n" + r"\[ a = (b + c \]") == []
