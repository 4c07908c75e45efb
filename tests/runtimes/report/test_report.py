import json
import re

import pytest
from support import compile_latex, require_tex_package

import symeht
from symeht.runtimes.report import study


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "out"
    assert symeht.report(symeht.Space(6, 2, 2), folder, samples=20_000, width=22).passed
    return folder


def test_the_report_compiles_within_its_margins(folder):
    assert compile_latex(folder / "report.tex") == []


@pytest.mark.parametrize("kind", ["article", "IEEEtran"])
def test_the_snippets_fit_two_columns_from_another_folder(folder, kind):
    require_tex_package(kind, "cls")
    snippets = sorted(path.name for path in (folder / "snippets").iterdir() if path.stem != "preamble")
    assert {"step-bitwise.tex", "upper-bound-bitwise.tex", "figure-operators.tex", "values-bounds.tex"} <= set(snippets)
    paper = folder.parent / f"{kind}-paper.tex"
    paper.write_text(
        rf"\documentclass[twocolumn]{{{kind}}}\newcommand{{\symehtdir}}{{out}}\input{{out/snippets/preamble}}"
        + r"\begin{document}"
        + "\n\n".join(rf"\input{{out/snippets/{name}}}" for name in snippets)
        + r"\end{document}"
    )
    assert compile_latex(paper) == []


def test_labels_are_distinct_and_references_have_one(folder):
    snippets = [path.read_text() for path in (folder / "snippets").iterdir()]
    for text in (folder / "report.tex").read_text(), *snippets:
        assert set(re.findall(r"\\ref\{(.*?)\}", text)) <= set(re.findall(r"\\label\{(.*?)\}", text))
    labels = re.findall(r"\\label\{(.*?)\}", "".join(snippets))
    assert len(labels) == len(set(labels)) and "symeht:" not in "".join(snippets)


def test_the_report_opens_with_its_results(folder):
    opening = (folder / "report.tex").read_text().partition(r"\section{Model}")[0]
    theorems = re.findall(r"\\label\{thm:(.*?)\}", opening)
    assert len(theorems) == 7 and "upper-bound-bitwise" in theorems and "upper-bound-q-bit" not in theorems
    assert "operators.pdf" in opening and r"\begin{proof}" not in opening
    time = float(symeht.eht(symeht.Space(6, 2, 2), symeht.Algorithm("bitwise")))
    assert f"${time:.5g}$" in opening


def test_check_follows_the_report_and_finds_a_changed_drift(folder, tmp_path):
    text = (folder / "report.tex").read_text()
    part = text[text.index(r"\subsection{One-bit") : text.index(r"\subsection{Offspring-fair")]
    (tmp_path / "right.tex").write_text(part)
    statuses = [step["status"] for step in symeht.check(tmp_path / "right.tex", timeout=0.5).to_json()["steps"]]
    assert len(statuses) == 4 and set(statuses) <= {"proved", "tested"}
    (tmp_path / "wrong.tex").write_text(part.replace(r"+ \frac{d_2}{L} - n}{n}", r"+ d_2 - n}{n}"))
    assert symeht.check(tmp_path / "wrong.tex", timeout=0.5).verdict.value == "refuted"


def test_the_results_are_versioned(folder):
    results = json.loads((folder / "results.json").read_text())
    assert (results["format"], results["version"], results["verification"]["passed"]) == (
        "symeht-results",
        1,
        True,
    )
    assert results["formulas"]["elitist-drift-offspring-fair"]["value"] == "(d1 + d2)/(n1 + L*n2)"
    assert [time["value"] == "oo" for time in results["times"]] == [False, False, True, False]


def test_aging_on_mixed_alphabets_with_a_budget(tmp_path, cli):
    model = "--genes 2x2,1x3,1x4 --mutation 1 --mu 2 --survival aging --tournament 2 --budget 10"
    assert cli(f"report --samples 2000 {model} -o", tmp_path).status == 0
    assert compile_latex(tmp_path / "report.tex") == []
    text, results = (tmp_path / "report.tex").read_text(), json.loads((tmp_path / "results.json").read_text())
    (chosen,) = results["chosen"]
    assert chosen["exact"]["approx"] == cli(f"eht {model} --format json").json["approx"]
    assert {bound["method"] for bound in chosen["bounds"]} == {"repairs", "envelope"}
    assert "thm:repair-bound-one-bit" in text and "budget.pdf" in text and "n_1" not in text
    assert text.count(r"\frac{1 - r_{\mathrm{one}}}{\lambda r_{\mathrm{one}}}") == 2


def test_a_tables_name_is_escaped(tmp_path, cli):
    table = tmp_path / "50%_of #1 & {é}.csv"
    table.write_text("genotype,\\input{x}$\n00,1\n01,3\n10,2\n11,0\n")
    assert cli("report --samples 2000 --mutation 4 --lambda 2 -o", tmp_path / "out", "--table", table).status == 0
    assert compile_latex(tmp_path / "out/report.tex") == []
    assert r"\textbackslash{}input\{x\}\$" in (tmp_path / "out/report.tex").read_text()


def test_someone_elses_report_is_not_replaced(tmp_path, cli):
    (tmp_path / "report.tex").write_text("mine")
    assert cli("report --n1 3 -o", tmp_path).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failure_leaves_nothing_behind(tmp_path, cli, monkeypatch):
    assert cli("report --n1 3 --q 4 -o", tmp_path / "a/b").status == 2
    assert cli("report --n1 3 --width 5 -o", tmp_path / "a/b").status == 2

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(study.Document, "finish", interrupt)
    assert cli("report --n1 2 --mutation 1 --samples 100 -o", tmp_path / "a/b").status == 130
    assert not list(tmp_path.iterdir())
