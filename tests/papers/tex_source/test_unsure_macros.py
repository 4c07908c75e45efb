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


@pytest.mark.parametrize(("value", "status"), [(2, "tested"), (1, "suspect")])
def test_of_two_meanings_the_last_is_tested(tmp_path, value, status):
    (step,) = steps_of(tmp_path, rf"\ifdim\textwidth>30em \def\a{{1}} \else \def\a{{2}} \fi \[ \a + x = x + {value} \]")
    assert (step.status, step.verdict) == (status, "unknown")


@pytest.mark.parametrize(("factor", "status"), [(2, "tested"), (3, "suspect")])
@pytest.mark.parametrize(
    "passage",
    [
        r"\ifdim\textwidth>30em \[ |x| + |x| = FACTOR |x| \] \fi",
        r"\ifdim\textwidth>30em \def\new#1{{\bf #1}} \else \def\new#1{#1} \fi \new{So \[ x + x = FACTOR x \]}",
        r"\catcode`\|=\active \[ |x| + |x| = FACTOR |x| \]",
        r"\def\wide#1{\setbox0\hbox{$#1$}\ifdim\wd0>1em a\else b\fi} \[ \wide{x} + \wide{x} = FACTOR \wide{x} \]",
        r"\begin{empheq}[box=\fbox]{align} x + x = FACTOR x \end{empheq}",
    ],
)
def test_a_display_that_may_be_typeset_otherwise_is_tested(tmp_path, passage, factor, status):
    (step,) = steps_of(tmp_path, passage.replace("FACTOR", str(factor)))
    assert step.status == status
    assert step.verdict not in ("proved", "refuted")


def test_the_escape_character_of_a_class_ends_with_its_group(tmp_path):
    (tmp_path / "own.cls").write_text(r"\begingroup \catcode`|=0 \catcode`[=1 \catcode`]=2 |gdef|x[a] |endgroup")
    (step,) = steps_of(tmp_path, r"\documentclass{own} \begin{document} \[ |x| + |x| = 2 |x| \] \end{document}")
    assert step.verdict == "proved"


@pytest.mark.parametrize("figure", [r"\input{plot.pgf}", r"\begin{figure} \input{missing} \end{figure}"])
def test_a_drawing_is_no_step_and_changes_no_macro(tmp_path, figure):
    (tmp_path / "plot.pgf").write_text(r"\begingroup \catcode`\%=\active \endgroup")
    (step,) = steps_of(tmp_path, rf"\def\two{{2}} {figure} \[ x + x = \two x \]")
    assert step.verdict == "proved"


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
