"""Documents, the readers and the command."""

from pathlib import Path

import pytest
from support import SHARED, needs_shared

import symeht
from symeht import InputError, check
from symeht.reading.text import read_expression
from symeht.tex.printer import to_latex

PAPER = Path(__file__).parent / "proofs" / "onemax.tex"


def verdicts(proof):
    return " ".join(f"{step.line}:{step.verdict if step.claim else 'unreadable'}" for step in proof.steps)


@needs_shared
def test_the_reference_proofs(cli):
    correct, flawed = (cli("check --format json", SHARED / "proofs" / name) for name in ("correct.tex", "flawed.tex"))
    assert (correct.status, len(correct.json["premises"]), flawed.status) == (0, 1, 1)
    assert [step["line"] for step in flawed.json["steps"] if step["verdict"] != "proved"] == [8, 16]


def test_a_paper_saved_on_windows(tmp_path):
    (tmp_path / "a.tex").write_text(PAPER.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert verdicts(check(tmp_path / "a.tex", timeout=3)) == (
        "6:assumed 8:assumed 9:proved 10:refuted 12:proved 12:proved 13:proved 14:unreadable 15:proved 15:unknown"
    )


def test_inputs_stay_below_the_folder_and_macros_are_limited(tmp_path):
    (tmp_path / "paper").mkdir()
    for folder in (tmp_path, tmp_path / "paper"):
        (folder / "part.tex").write_text(r"\[ 1 < 2 \]")
    (tmp_path / "paper" / "a.tex").write_text("\\input{../part}\n\\def\\a{\\a\\a}\\[ \\a = 1 \\]\n\\input{part}")
    assert verdicts(check(tmp_path / "paper" / "a.tex")) == "1:unreadable 2:unreadable 1:proved"


def test_a_report_has_nothing_false_or_unreadable(tmp_path):
    text = "\n\\section{}".join(
        f"{found.statement()}\n{found.proof()}"
        for found in (
            symeht.formula(name, mutation) for name in ("step", "elitist-transition") for mutation in (1, 3, 4)
        )
    )
    (tmp_path / "report.tex").write_text(text)
    assert {step.verdict.value for step in check(tmp_path / "report.tex").steps} == {"assumed"}


def test_what_is_printed_reads_back():
    expr = symeht.formula("count").expr
    point = {"n1": 3, "n2": 2, "L": 2, "d": 3}
    assert read_expression(to_latex(expr)).subs(point) == expr.subs(point) == 25


@pytest.mark.parametrize(
    ("latex", "plain"),
    [(r"v(v-1)/2", "v*(v-1)/2"), (r"{n\choose q}", "binomial(n,q)"), (r"\sqrt[3]{n_{1}}", "n1^(1/3)")],
)
def test_both_syntaxes_agree(latex, plain):
    assert read_expression(latex) == read_expression(plain)


@pytest.mark.parametrize(
    "text",
    ["(n+1)(n-1 = 0", "1/2n = 0", r"\ln 2n = 0", "2^10n = 0", "__import__('os') = 0", "(" * 999, "1e99999 = 0", ""],
)
def test_bad_input_is_refused(cli, text):
    with pytest.raises(InputError):
        check(text)
    assert cli("check", text).status == 2
