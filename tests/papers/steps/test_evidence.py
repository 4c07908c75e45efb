"""A display is tested with what it cites, and keeps its readable links beside a part that is not."""

import pytest

from symeht import check

BOUND = r"\begin{equation}\label{eq:cost} f(n) \le \sqrt{n} \end{equation}"
LEMMA = r"\begin{lemma}\label{lem:cost} We have $f(n) \le \sqrt{n}$. \end{lemma}"
USE = r"\[ a f(n) + b \le a \sqrt{n} + b \]"
OTHERS = "\n".join(rf"\[ f(n) + {shift} \ge g_{{{shift}}}(n) + f(n - {shift}) \]" for shift in range(1, 10))


def steps_of(folder, *lines):
    (folder / "a.tex").write_text("\n".join(lines), encoding="utf-8")
    return check(folder / "a.tex", timeout=4).steps


def status_of_use(folder, *lines):
    (use,) = [step for step in steps_of(folder, *lines) if step.claim and step.claim.startswith("a*f(n)")]
    return use.status


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ((r"By \eqref{eq:cost},", USE, r"\section{Appendix}", BOUND), "tested"),
        ((USE, r"by Lemma~\ref{lem:cost}.", r"\section{Appendix}", LEMMA), "tested"),
        ((r"\[ a f(n) + b \stackrel{\eqref{eq:cost}}{\le} a \sqrt{n} + b \]", r"\section{Appendix}", BOUND), "tested"),
        (("So", USE, r"\section{Appendix}", BOUND), "premise"),
        ((r"To prove \eqref{eq:cost}, note that", USE, r"\section{Appendix}", BOUND), "premise"),
        ((USE, r"and hence \eqref{eq:cost}.", r"\section{Appendix}", BOUND), "premise"),
    ],
)
def test_a_later_result_counts_only_if_it_is_cited_as_a_reason(tmp_path, lines, status):
    assert status_of_use(tmp_path, *lines) == status


def test_a_citation_reaches_back_past_nearer_results(tmp_path):
    assert status_of_use(tmp_path, BOUND, OTHERS, r"Using \eqref{eq:cost},", USE) == "tested"


@pytest.mark.parametrize(
    ("end", "statuses"),
    [(r"\quad \tau", ["tested", "suspect", "unchecked"]), (r"\quad \text{is not} \quad x", ["unchecked"])],
)
def test_a_stray_part_costs_only_the_link_beside_it(tmp_path, end, statuses):
    steps = steps_of(tmp_path, rf"\[ (x + 1)^2 = (x + 1)(x + 1) = x^2 + 3x + 1 \le y {end} \]")
    assert [step.status for step in steps] == statuses


def test_a_display_that_states_nothing_is_no_step_and_ends_a_chain(tmp_path):
    (step,) = steps_of(tmp_path, r"\[ 1 + 1 \]", r"\[ \langle 1, 2 \rangle \]", r"\[ = 3 \]")
    assert (step.line, step.status) == (3, "unchecked")


def test_the_calculation_in_a_hypothesis_is_tested(tmp_path):
    steps = steps_of(tmp_path, r"\[ y = (x + 1)^2 = x^2 + 3x + 1 \Rightarrow y \ge 0 \]")
    assert [step.status for step in steps[:2]] == ["premise", "suspect"]


@pytest.mark.parametrize(
    "passage",
    [
        r"\newcommandx{\f}[2][1=2]{(#1 + #2)} \[ \f{3} \cdot \f[1]{1} = 10 \]",
        r"\newcommandx{\f}[2][2=5]{(#1 + #2)} \[ \f{3} \cdot \f{1}[1] = 16 \]",
        r"\newcommand{\x}{2} \SetKwInOut{Input}{Input} \Input{a size} \[ \x + \x = 4 \]",
        r"\newcommand{\x}{2} \Input{a size $n$} \[ \x + \x = 4 \]",
    ],
)
def test_the_macros_of_xargs_and_of_algorithms_leave_a_proof_certain(tmp_path, passage):
    assert [step.status for step in steps_of(tmp_path, passage)] == ["proved"]
