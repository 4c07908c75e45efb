"""Documents, the readers and the command."""

import random
import re

import pytest
import sympy
from flint import arb, fmpq
from support import ROOT, SHARED, needs_shared, reference

import symeht
from symeht import InputError, check
from symeht.expressions.evaluation import evaluate
from symeht.expressions.sympy_edge import from_sympy, to_sympy
from symeht.papers.parsing.text import read_expression
from symeht.typesetting.writer import to_latex

PAPER = ROOT / "tests" / "proofs" / "onemax.tex"
PASSAGES = [line.split(" | ", 1) for line in PAPER.with_name("passages.txt").read_text("utf-8").splitlines()[1:]]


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
        "6:assumed 8:assumed 9:proved 10:refuted 12:proved 12:proved 13:proved 14:assumed 15:proved 15:unknown"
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
    assert to_sympy(read_expression(to_latex(from_sympy(expr)))).subs(point) == expr.subs(point) == 25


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


@pytest.mark.parametrize(("wanted", "passage"), PASSAGES)
def test_the_words_around_a_display(tmp_path, wanted, passage):
    (tmp_path / "a.tex").write_text(passage.replace("¶", "\n"))
    steps = check(tmp_path / "a.tex").steps
    claims = [step for step in steps if not step.reason.startswith(("a hypothesis in the text", "it counts"))]
    assert [step.verdict.value if step.claim else "unreadable" for step in claims] == wanted.split()


def test_a_proof_from_the_text_lists_what_it_took_from_there(tmp_path):
    (tmp_path / "a.tex").write_text("Let $x > 2$.\nThen \\[ x^2 > 2x \\ge x + x. \\]")
    assert [(step.line, step.claim) for step in check(tmp_path / "a.tex").premises] == [(1, "x > 2")]


def meaning(text):
    """The reference's SymPy notation, as the links of a chain. It is the tests' own data, so it may be evaluated."""
    names = {name: sympy.Symbol(name.rstrip("_")) for name in ("gamma_", "I_", "N", "pi_t", "s_min")}
    names |= {name: sympy.Symbol(name.replace("_", "")) for name in ("n_1", "n_2", "c_1", "s_0")}
    whole = sympy.sympify(text, names | {"lam": sympy.Symbol("lambda"), "And": lambda *links: links})
    return whole if isinstance(whole, tuple) else (whole,)


@pytest.mark.parametrize("row", reference("latex.json"))
def test_reference_latex(row):
    if row["means"] == "REFUSE":
        with pytest.raises(InputError, match="OM"):
            read_expression(row["latex"])
        return
    if "Expect" in row["means"]:
        (step,) = check(row["latex"]).steps
        assert step.verdict == "assumed" and "E" in step.reason
        return
    links = meaning(row["means"])
    if links[0].is_Relational:
        steps = check(row["latex"], timeout=0.1).steps
        read = [re.split(r" ([<>]?=) ", step.claim) for step in steps]
        assert [sign for _, sign, _ in read] == [link.rel_op.replace("==", "=") for link in links]
        pairs = [
            pair for sides, link in zip(read, links, strict=True) for pair in zip(sides[::2], link.args, strict=True)
        ]
    else:
        pairs = [(row["latex"], links[0])]
    rng = random.Random(0)
    for text, wanted in pairs * 12:
        point = {symbol: rng.randint(2, 5) for symbol in sorted(wanted.free_symbols, key=str)}
        got = arb(evaluate(read_expression(text), {from_sympy(symbol): fmpq(value) for symbol, value in point.items()}))
        assert float(got) == pytest.approx(float(wanted.subs(point).doit()), rel=1e-12)


def test_nested_conditionals_count_towards_the_limit_on_macros(tmp_path):
    (tmp_path / "a.tex").write_text(r"\iftrue " * 5000 + r"\[ 1 = 1 \]" + r"\fi " * 5000)
    with pytest.raises(symeht.LimitError):
        check(tmp_path / "a.tex")


def test_many_descriptions_leave_an_early_hypothesis_in_force(tmp_path):
    descriptions = " ".join(f"Let $y_{{{place}}}$ be a bit." for place in range(40))
    (tmp_path / "a.tex").write_text(rf"Let $x \ge 1$. {descriptions} {descriptions} Then \[ x^2 \ge x. \]")
    assert check(tmp_path / "a.tex").steps[-1].verdict == "proved"


@pytest.mark.parametrize("filler", ["Let $y_{PLACE}$ be a bit.", r"We know that $y_{PLACE} \ge 0$."])
@pytest.mark.parametrize("restriction", ["Let $x$ be a bit.", r"Let $x \in \{0, 1\}$."])
@pytest.mark.parametrize(
    ("claim", "is_refuted"),
    [(r"If $x \ge 0$, then \[ x^2 = x. \]", False), (r"For all $z \ge 2$, \[ z^2 = z. \]", True)],
)
def test_a_restriction_far_back_still_keeps_a_step_from_being_refuted(tmp_path, filler, restriction, claim, is_refuted):
    between = " ".join(filler.replace("PLACE", f"{{{place}}}") for place in range(70))
    (tmp_path / "a.tex").write_text(f"{restriction} {between} {claim}")
    assert (check(tmp_path / "a.tex", timeout=2).steps[-1].verdict == "refuted") == is_refuted
