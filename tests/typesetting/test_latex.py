import re

import pytest
import sympy
from support import compile_latex

from symeht import InputError, Mutation, Space, formula, latex
from symeht.expressions.arranging import arranged
from symeht.expressions.sympy_edge import from_sympy
from symeht.expressions.sympy_ranges import FiniteSum
from symeht.expressions.tree import simplified
from symeht.runtimes.lemmas.catalogue import NAMES
from symeht.typesetting.blocks import PREAMBLE, environment
from symeht.typesetting.writer import to_latex

n, k, p, lam = sympy.symbols("n k p lambda")


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (sympy.E * n * sympy.log(n), r"e n \ln n"),
        (n * sympy.harmonic(n), "n H_n"),
        (sympy.binomial(n, k) * (1 - p) ** (n - k) * p**k, r"\binom{n}{k} p^k (1 - p)^{n - k}"),
        ((1 - 1 / n) ** (n - 1), r"\left( 1 - \frac{1}{n} \right)^{n - 1}"),
        (n**2 / 2 - 3 * n + 1, r"\frac{n^2}{2} - 3 n + 1"),
        (n * sympy.log(n) / lam, r"\frac{n \ln n}{\lambda}"),
        (FiniteSum(n / k - 1, k, 1, n), r"\sum_{k=1}^n \left( \frac{n}{k} - 1 \right)"),
        (sympy.log(n) ** 2 * sympy.factorial(n - 1), r"(n - 1)! (\ln n)^2"),
        (sympy.Symbol("cost") * 2**n * 3, r"3 \mathit{cost} \cdot 2^n"),
    ],
)
def test_formulas_as_an_author_would_write_them(expr, text):
    assert to_latex(arranged(simplified(from_sympy(expr)))) == text


ONLY = {
    "time": [1, 2],
    "mean-time": [1, 2],
    "lower-bound": [1, 2, 3, 4],
    "repair-bound": [1, 2, 3, 4],
    "upper-bound": [1, 2, 4, Mutation(4, rate="c/n")],
}


def catalogue():
    for name in NAMES:
        for mutation in ONLY.get(name, [1, 2, 3, 4, Mutation("custom", counts={1: 2, 2: 1, 3: 1})]):
            for init in "iid", "multiset":
                yield formula(name, mutation, init=init)
    yield formula("step", 4, Space(21, 5, 2), d1=4, d2=2, k=-1)
    yield formula("step", Mutation(4, rate="p"), Space(21, 5, 2), d1=4, d2=2, k=-1)
    yield formula("initial-distance", space=Space(6, 2, 2))


@pytest.mark.parametrize(
    "names", [None, {"n1": r"N_{\mathrm{edge}}", "lambda": r"\nu", "d": r"\delta", "p": "p^*", "L": r"\ell"}]
)
def test_the_catalogue_fits_two_columns(tmp_path, names):
    theorems = dict.fromkeys(each.theorem(width=22, names=names) for each in catalogue())
    (tmp_path / "two.tex").write_text(
        r"\documentclass[twocolumn]{article}\sloppy" + PREAMBLE + environment("document", "\n\n".join(theorems))
    )
    assert compile_latex(tmp_path / "two.tex") == []


def test_a_huge_rational_is_abbreviated_and_says_so():
    huge = formula("initial-distance", space=Space(21, 5, 2), lambda_=800)
    assert r"\approx 5.9" in huge.statement() and len(huge.statement()) < 200 < len(huge.latex())


@pytest.mark.parametrize("names", [{"n1": r"\input{x}"}, {"n1": "a$"}, {"n1": "L"}, {"n1": "m", "n2": "m"}])
def test_bad_names_are_refused(names):
    with pytest.raises(InputError):
        formula("count").statement(names=names)


def test_the_command_typesets_a_lemma(cli):
    text = cli("formula count --environment proposition --name n1=m --name", r"L=\ell").out
    assert text.startswith(r"\begin{proposition}") and r"\binom{m}{d - j}" in text and r"$\ell$ ways" in text


def test_a_users_formula_with_a_named_part(cli):
    text = cli("latex (1-1/n)^(n-1)*(-k+n)/n --where s=(1-1/n)^(n-1) --name", r"k=\ell").out
    assert r"\frac{s (n - \ell)}{n}" in text and r"s = \left( 1 - \frac{1}{n} \right)^{n - 1}" in text
    assert cli("latex n+1 --where s=k").status == cli("latex n+1 --where n=n").status == 2


def test_every_theorem_has_a_label_a_number_and_a_setting():
    for each in catalogue():
        title, _, setting = each.theorem().splitlines()[:3]
        assert re.search(r"\\label\{lem:[\w=/-]+\}$", title) and not re.search("exact|proved|conditional", title)
        assert setting.startswith(("Genotypes have", "Let $T$")) and r"\begin{equation}\label{eq:" in each.theorem()


def test_each_operator_has_its_own_names():
    assert r"\Delta_{\mathrm{one}}^{\mathrm{m}} =" in formula("drift", "one-bit").theorem()
    assert r"R_{\mathrm{bw},+}(d, j)" in formula("drift-bound", "bitwise").theorem()
    assert r"D^{\mathrm{m}} =" in formula("drift", "bitwise").theorem(names={"Delta": "D"})
    assert r"p = \frac{c}{n}" in formula("drift-bound", Mutation(4, rate="c/n")).theorem()


def test_a_special_case_still_states_its_setting():
    text = formula("step", "bitwise", Space(21, 5, 2), d1=4, d2=2, k=-1).theorem()
    assert "bitwise mutation at rate $p$" in text and r"$p = \frac{1}{26}$" in text
    assert "the parent wins" in formula("elitist-transition", ties="parents").theorem()
    assert "multisets" in formula("theorem", init="multiset").theorem()


def test_plain_text_has_no_names_from_the_code():
    assert not re.search("initial_|_hit|_far|_best|elitist_", "".join(map(repr, catalogue())))
    assert repr(formula("theorem")).startswith("E[T] >= E[d(xi0)]/c")


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("E[T] = e*n*ln(n) - 1.89*n + O(ln(n))", r"\mathbb{E}[T] = e n \ln n - 1.89 n + O(\ln n)"),
        ("O(n) - O(n)", "O(n) - O(n)"),
        ("Pr[X >= k] <= exp(-k)", r"\Pr[X \ge k] \le e^{-k}"),
        ("E[X | Y > 0] <= n", r"\mathbb{E}[X \mid Y > 0] \le n"),
        (r"\mathbb{E}[X_{t+1} \mid X_t = s] \le s - 1", r"\mathbb{E}[X_{t + 1} \mid X_t = s] \le s - 1"),
        (r"\lVert A B - B A \rVert", r"\lVert A B - B A \rVert"),
    ],
)
def test_orders_and_probabilities_stay_as_written(given, text):
    assert latex(given) == f"\\[\n{text}\n\\]"


def test_long_orders_and_events_are_broken_and_can_have_named_parts(tmp_path):
    terms = "+".join(f"n^{power}" for power in range(2, 14))
    body = latex(f"Pr[X > {terms} and Y < 1 | Z = {terms}] <= O({terms})", 22)
    (tmp_path / "a.tex").write_text(r"\documentclass[twocolumn]{article}" + PREAMBLE + environment("document", body))
    assert compile_latex(tmp_path / "a.tex") == []
    assert "O(s) - O(s)" in latex("O(n*ln(n)) - O(n*ln(n))", where={"s": "n*ln(n)"})
    with pytest.raises(InputError, match="cannot be read"):
        latex("E[X_(t+1)]")
