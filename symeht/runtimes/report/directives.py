"""The comments by which `check` knows what the report's names mean (docs/context.md).

Snippets have none, because they would stay in force in the user's paper.
"""

from symeht.expressions.arranging import arranged
from symeht.expressions.text import to_text
from symeht.expressions.tree import CALL, Expr, subtrees
from symeht.runtimes.lemmas.headings import heading
from symeht.runtimes.lemmas.statement import Formula
from symeht.typesetting.own_names import Renaming
from symeht.typesetting.prose import prose
from symeht.typesetting.writer import to_latex

RESET = "% symeht: reset\n"

# By a quantity's name and number of arguments: how it is written, and what it means. Drifts and generating functions
# have their definitions rather than their formulas, so that `check` recomputes them from the laws.
_COUNTS = {("C", 1): ("@C(d)", "count(d)")}
_OF_AN_OPERATOR = {
    ("P", 1): ("@P(k)", "step(k)"),
    ("Pm", 2): (r"@P^{\mathrm{m}}(k_1, k_2)", "transition(k1, k2)"),
    ("Pe", 1): (r"@P^{\mathrm{e}}(k)", "elitist_step(k)"),
    ("Pe", 2): (r"@P^{\mathrm{e}}(k_1, k_2)", "elitist_transition(k1, k2)"),
    ("G", 1): ("@G(z)", "sum(step(k)*z^k, k, -d, n - d)"),
    ("G", 2): ("@G(x, y)", "sum(sum(transition(k1, k2)*x^k1*y^k2, k1, -d1, n1 - d1), k2, -d2, n2 - d2)"),
    ("drift", 0): (r"@Delta^{\mathrm{m}}", "-sum(k*step(k), k, -d, n - d)"),
    ("elitist_drift", 0): (r"@Delta^{\mathrm{e}}", "sum(j*step(-j), j, 1, d)"),
}
_RANGES = "k in Z, k1 in Z, k2 in Z, x > 0, y > 0, z > 0"


def meanings(formula: Formula, ties: str) -> str:
    """For a statement and its proof. The directives cannot name a custom operator, or mixed alphabets."""
    if formula._groups.space:
        return RESET
    operator = heading(formula.title).operator
    known = _COUNTS if operator in (None, "custom") else _COUNTS | _OF_AN_OPERATOR
    trees = [formula._lhs, formula._body, *(reason.lhs for reason in formula._reasons if reason.lhs is not None)]
    used = {(part.name, len(part.args)) for tree in trees for part in subtrees(tree) if part.head is CALL}
    rename = Renaming(formula._own_names())
    lets = [f"let {prose(name).latex(rename)} = {meaning}" for key, (name, meaning) in known.items() if key in used]
    if not lets:
        return RESET
    model = {None: "one-bit", "custom": "one-bit", "bitwise": "bitwise rate=p"}.get(operator, operator)
    return _comments([f"model {model} ties={ties}", f"assume {_RANGES}", *lets])


def hypotheses(theorem: Formula) -> str:
    """For a proof that stands apart from its theorem."""
    rename = Renaming(theorem._own_names())
    names = [(rename(name), value) for name, value in reversed(theorem._definitions) if name.is_symbol]
    lets = [f"let {to_latex(name)} = {_text(value)}" for name, value in names]
    return _comments([f"assume {', '.join(map(_text, theorem._conditions))}", *lets])


def _text(expr: Expr) -> str:
    return to_text(arranged(expr))


def _comments(lines: list[str]) -> str:
    return RESET + "".join(f"% symeht: {line}\n" for line in lines)
