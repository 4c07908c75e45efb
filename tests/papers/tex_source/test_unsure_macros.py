"""A macro that something unseen may have changed is read as the document defines it, but decides nothing."""

import pytest

from symeht import check

CAUSES = [
    r"\newcommand{\gap}{(n - 1)} \input{figures/missing}",
    r"\ifdim\textwidth>30em \newcommand{\gap}{(n - 1)} \fi",
]


def steps_of(folder, passage):
    (folder / "a.tex").write_text(passage, encoding="utf-8")
    return check(folder / "a.tex", timeout=2).steps


@pytest.mark.parametrize("cause", CAUSES)
@pytest.mark.parametrize(("sign", "status"), [("-", "tested"), ("+", "suspect")])
def test_a_step_is_tested_but_never_decided(tmp_path, cause, sign, status):
    step = steps_of(tmp_path, rf"{cause} For all integers $n \ge 1$, \[ \gap (n + 1) = n^2 {sign} 1 \]")[-1]
    assert (step.status, step.verdict) == (status, "unknown")


@pytest.mark.parametrize("cause", CAUSES)
def test_its_whole_display_decides_nothing(tmp_path, cause):
    steps = steps_of(tmp_path, rf"{cause} \[ \gap + 2 - n = 1 + 0 = 2 - 1 = 3 \]")
    assert {step.verdict for step in steps} == {"unknown"}


@pytest.mark.parametrize("cause", CAUSES)
@pytest.mark.parametrize("definition", [r"d := \gap", r"\gap =: d", r"d = \gap"])
@pytest.mark.parametrize("claim", ["d + 1 = n", "d + 1 = 6"])
def test_a_definition_with_it_only_ends_the_earlier_one(tmp_path, cause, definition, claim):
    step = steps_of(tmp_path, rf"{cause} \[ d = 5 \] \[ {definition} \] \[ {claim} \]")[-1]
    assert step.verdict not in ("proved", "refuted")


def test_of_two_meanings_neither_is_chosen(tmp_path):
    (step,) = steps_of(tmp_path, r"\ifdim\textwidth>30em \def\a{1} \else \def\a{2} \fi \[ \a + x = x + 1 \]")
    assert (step.status, step.claim) == ("unchecked", None)


def test_the_usual_mend_of_left_and_right_changes_nothing(tmp_path):
    preamble = r"""\let\originalleft\left \let\originalright\right
        \renewcommand{\left}{\mathopen{}\mathclose\bgroup\originalleft}
        \renewcommand{\right}{\aftergroup\egroup\originalright}"""
    (step,) = steps_of(tmp_path, preamble + r"\[ 2 \left(x + 1\right) = 2x + 2 \]")
    assert step.verdict == "proved"


def test_the_box_of_a_class_at_the_end_of_a_display_is_no_part_of_it(tmp_path):
    (tmp_path / "own.cls").write_text(r"\def\qed{\hbox{\rlap{$\sqcap$}$\sqcup$}}")
    (step,) = steps_of(tmp_path, r"\documentclass{own} \begin{document} \[ x + x = 2x. \qquad\qed \] \end{document}")
    assert step.verdict == "proved"
