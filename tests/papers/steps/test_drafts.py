"""Testing finds the slips of a draft, passes its true steps, and leaves its premises alone."""

import pytest
from support import ROOT, SHARED, needs_shared

from symeht import check

NAMES = ("drafts", "notation", "spellings", "measures", "context", "inferences", "habits")
FILES = [ROOT / "tests" / "proofs" / f"{name}.txt" for name in NAMES]
LINES = [line for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]
DRAFTS = [line.split(" | ", 1) for line in LINES if not line.startswith("#")]
ALLOWED = {
    "holds": ("proved", "tested"),
    "slip": ("suspect", "refuted"),
    "quiet": ("premise", "unchecked"),
}
IDIOMS = SHARED / "cases" / "tex" / "idioms.tex"


def last_step(folder, passage):
    (folder / "a.tex").write_text(passage, encoding="utf-8")
    return check(folder / "a.tex", timeout=4).steps[-1]


@pytest.mark.parametrize(("kind", "passage"), DRAFTS)
def test_a_step_of_a_draft(tmp_path, kind, passage):
    step = last_step(tmp_path, passage)
    assert step.status in ALLOWED[kind], step


@pytest.mark.parametrize(
    ("passage", "repair"),
    [
        (r"\[ \sum_{i=1}^{m} (s_{i+1} - s_i) = s_{m+1} + s_1 \]", "sum(s_(i + 1) - s_(i), i, 1, m) = s_(m + 1) - s1"),
        (r"\[ E[(X + 1)^2] = E[X^2] + 3 E[X] + 1 \]", "E[(X + 1)^2] = E[X^2] + 2*E[X] + 1"),
        (r"\[ \Pr[A \cup B] \ge \Pr[A] + \Pr[B] \]", "Pr[union(A, B)] <= Pr[A] + Pr[B]"),
    ],
)
def test_a_suspect_step_has_values_and_a_repair_but_no_verdict(tmp_path, passage, repair):
    step = last_step(tmp_path, passage)
    assert (step.status, step.verdict, step.repair) == ("suspect", "unknown", repair)
    assert step.values[0] != step.values[1]


def test_a_bound_that_only_the_text_contradicts_gets_no_repair_from_drawn_values(tmp_path):
    event = r"\Pr(\hat\theta_{t+1} \in C_{t+1} \cap D_{t+1}, \forall t \ge 1)"
    step = last_step(tmp_path, rf"\[ {event} \le 1 - \delta \] Later, \[ {event} \ge 1 - \delta \]")
    assert (step.status, step.repair) == ("suspect", None)


def test_the_repair_of_a_refuted_claim_is_proved():
    (step,) = check("sum(k, k, 1, n) = n*(n - 1)/2", "n in N").steps
    assert step.verdict == "refuted"
    assert check(step.repair, "n in N").verdict == "proved"


def test_only_a_stated_log_base_decides(tmp_path):
    assert last_step(tmp_path, "% symeht: log 2\n\\[ \\log 8 = 3 \\]").verdict == "proved"
    assert last_step(tmp_path, "% symeht: log e\n\\[ \\log 8 = 3 \\]").verdict == "refuted"
    assert last_step(tmp_path, r"All logarithms are base 2. \[ \log 8 = 3 \]").status == "tested"


@needs_shared
def test_the_reference_draft():
    statuses = {step.line: step.status for step in check(IDIOMS).steps}
    lines = enumerate(IDIOMS.read_text(encoding="utf-8").splitlines(), 1)
    kinds = {
        number: "slip" if "% slip" in line else "holds"
        for number, line in lines
        if "% slip" in line or "% true" in line
    }
    assert len(kinds) > 15
    assert {number for number, kind in kinds.items() if statuses[number] not in ALLOWED[kind]} == set()


def test_the_repair_of_a_threshold_is_the_whole_step(tmp_path):
    step = last_step(tmp_path, r"\[ \Pr[S > n - i \mid A] = \Pr[S > n (1 + i/n) \mid A] \]")
    assert "its thresholds differ" in step.reason
    assert step.repair == "Pr[S > n - i | A] = Pr[S > n*(1 - i/n) | A]"


def test_a_repair_leaves_out_the_long_parts_that_it_keeps(tmp_path):
    term = r"\binom{n}{i} p^i (1 - p)^{n - i}"
    (tmp_path / "a.tex").write_text(rf"\[ p^n + \sum_{{i=0}}^{{n-1}} {term} = \sum_{{i=1}}^{{n}} {term} \]")
    assert r"`\sum_{i=1}^n \dots` should be `\sum_{i=0}^n \dots`" in repr(check(tmp_path / "a.tex", timeout=4))


@pytest.mark.parametrize(
    ("passage", "words"),
    [
        ("\\[ T(n) = T(n-1) + n \\]\nSo \\[ T(n) = n(n+1)/2 \\]", "as a solution of line 1"),
        (r"Since $E[Y] = n/2$, \[ \Pr[Y \le n/4] \le \exp(-n/16) \]", "if Chernoff's bound applies"),
        (r"Since $E[X] \le n$, \[ \Pr[X \ge 2n] \le \frac12 \]", "by Markov's inequality"),
        (r"\[ \sum_{i=1}^n i^2 \le C n^3 \]", "for some constant C"),
        (r"\[ E[X_t - X_{t+1} \mid X_t = s] \ge \Pr[X_{t+1} = s - 1 \mid X_t = s] \]", "if the process never rises"),
    ],
)
def test_the_reason_names_what_a_step_was_granted(tmp_path, passage, words):
    step = last_step(tmp_path, passage)
    assert step.status == "tested"
    assert words in step.reason


def test_a_closed_form_that_misses_its_recurrence_is_repaired(tmp_path):
    step = last_step(tmp_path, r"\[ T(n) = T(n-1) + n \] So \[ T(n) = n(n-1)/2 \]")
    assert (step.status, step.repair) == ("suspect", "T(n) = n*(n + 1)/2")


def test_a_lemma_is_found_behind_many_others(tmp_path):
    others = "".join(rf"\[ E[T] \le {k} a_{k} + b \]" for k in range(1, 12))
    assert last_step(tmp_path, rf"\[ E[T] \le m/p \] {others} \[ p E[T] \le m \]").status == "tested"


def test_a_name_that_is_set_anew_puts_no_condition_on_its_old_formula(tmp_path):
    step = last_step(tmp_path, r"\[ b = 2x \] If it is run with $b = x + 1$, then \[ x^2 = x \]")
    assert step.verdict == "unknown"


def test_all_the_lines_that_a_cached_reason_cites_move_with_an_edit(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    passage = "\\[ E[X] = n^2 \\]\n\\[ E[Y] = n^3 \\]\n\\[ E[X] E[Y] = n^5 \\]"
    for blank_lines, cited in ((0, "given lines 1, 2"), (3, "given lines 4, 5")):
        (tmp_path / "a.tex").write_text("\n" * blank_lines + passage, encoding="utf-8")
        assert cited in check(tmp_path / "a.tex", cache=True).steps[-1].reason


@pytest.mark.parametrize("words", ["because", "weil", "так как"])
def test_a_reason_may_follow_in_another_language(tmp_path, words):
    (tmp_path / "a.tex").write_text(rf"\[ E[X] + n = 3n \] {words} $E[X] = 2n$.", encoding="utf-8")
    assert check(tmp_path / "a.tex").steps[0].status == "tested"


@pytest.mark.parametrize("chain", [r"n - 1 \le n \wedge 2n = n", r"n + 1 \ge n \vee (n - 1) \ge n + 1"])
def test_a_minimum_inside_a_chain_is_not_judged_as_a_connective(tmp_path, chain):
    (tmp_path / "a.tex").write_text(rf"For all $n \ge 1$, \[ {chain} \]", encoding="utf-8")
    statuses = {step.status for step in check(tmp_path / "a.tex", timeout=4).steps}
    assert statuses
    assert statuses.isdisjoint({"proved", "refuted"})


@pytest.mark.parametrize("name", ["N_k", "N_k'", "N^{(k)}"])
@pytest.mark.parametrize("before", [r"\[ NAME(T) = O(T) \]", r"\[ NAME(T) := T + y_k \]", "% symeht: function NAME\n"])
def test_a_function_with_the_index_of_its_sum_is_no_constant(tmp_path, name, before):
    passage = before + r"\[ \sum_{k=1}^3 NAME(T) = 3 NAME(T) \]"
    assert last_step(tmp_path, passage.replace("NAME", name)).status not in ("proved", "tested")


@pytest.mark.parametrize(
    "passage",
    [
        r"\[ S := x_k + y \] \[ \sum_{k=1}^3 S = 3 x_k + 3y \]",
        r"\[ f_{k'}(x) = O(x) \] \[ \sum_{k'=1}^3 f_{k'}(x) = 3 f_{k'}(x) \]",
        r"\[ \sum_{k=1}^3 \overline{xk} = 3 \overline{xk} \]",
        r"\[ \sum_{m=1}^3 x_{mij} = 3 x_{mij} \]",
    ],
)
def test_no_proof_takes_a_name_with_the_index_in_it_for_a_constant(tmp_path, passage):
    assert last_step(tmp_path, passage).status not in ("proved", "refuted")


@pytest.mark.parametrize("name", [r"\hat{i}", "p_{min}", r"p_{\min}"])
def test_a_label_with_the_letter_of_the_index_is_a_constant(tmp_path, name):
    assert last_step(tmp_path, rf"\[ \sum_{{i=1}}^3 {name} = 3 {name} \]").status == "proved"
