"""A document whose parts are also written as snippets of their own."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from symeht.expressions.tree import CALL, Expr
from symeht.runtimes.lemmas.domain import conditions_on
from symeht.runtimes.lemmas.groups import Groups
from symeht.runtimes.lemmas.headings import heading
from symeht.runtimes.lemmas.statement import Formula, Reason
from symeht.runtimes.lemmas.symbols import p
from symeht.runtimes.report import directives
from symeht.typesetting.blocks import PREAMBLE, environment
from symeht.typesetting.own_names import Renaming
from symeht.typesetting.prose import Prose
from symeht.typesetting.writer import to_latex

MARK = "% Written by symeht"
# The text widths, in em, that the two layouts leave.
_COLUMN, _PAGE = 24.0, 42.0
_TWO_COLUMNS = r"\documentclass[a4paper,twocolumn]{article}\usepackage[margin=17mm,columnsep=6mm]{geometry}"
_ONE_COLUMN = r"\documentclass[a4paper]{article}\usepackage[margin=28mm]{geometry}"
_FEW_PAGES_OF_FLOATS = r"""\renewcommand{\topfraction}{0.85}\renewcommand{\dbltopfraction}{0.85}
\renewcommand{\floatpagefraction}{0.75}\renewcommand{\dblfloatpagefraction}{0.75}\renewcommand{\textfraction}{0.1}"""


@dataclass
class Document:
    """Displays are broken to `width` em. If a column is that wide, the document has two."""

    folder: Path
    width: float
    ties: str
    groups: Groups
    _parts: list[str] = field(default_factory=list)
    _proved: dict[str, Formula] = field(default_factory=dict)  # by the words that refer to it

    def __post_init__(self) -> None:
        self._meanings: dict[str, Expr] = {to_latex(name): value for name, value in self.groups.class_names}

    @property
    def line_width(self) -> float:
        return min(self.width, _PAGE)

    def add(self, text: str) -> None:
        self._parts.append(text)

    def section(self, title: str, label: str) -> None:
        self.add(rf"{directives.RESET}\section{{{title}}}\label{{sec:{label}}}")

    def snippet(self, name: str, text: str) -> None:
        self.snippet_only(name, text)
        self.add(text)

    def snippet_only(self, name: str, text: str) -> None:
        self._write(f"snippets/{name}.tex", text)

    def statement(self, name: str, kind: str, formula: Formula) -> None:
        """With its proof. The snippet stands alone; the document leaves out what it has said."""
        claim, proof = self._claim(name, kind, formula), environment("proof", self._proof(kind, formula))
        self.add(f"{directives.meanings(formula, self.ties)}{claim}\n{proof}")

    def result(self, name: str, formula: Formula) -> None:
        """A theorem whose proof comes later, by `proof_of_result`."""
        self.add(directives.RESET + self._claim(name, "theorem", formula))

    def proof_of_result(self, formula: Formula) -> None:
        title = f"Proof of {reference('theorem', formula)}"
        self.add(directives.hypotheses(formula) + environment("proof", self._proof("theorem", formula), title))

    def _claim(self, name: str, kind: str, formula: Formula) -> str:
        self.snippet_only(name, formula.theorem(kind, self.width))
        rename = Renaming(formula._own_names())
        # Each theorem says for itself what the rate is.
        fresh = tuple(
            (name, value)
            for name, value in formula._definitions
            if self._meanings.get(to_latex(rename(name))) is not value or name is p
        )
        self._meanings |= {to_latex(rename(name)): value for name, value in ((formula._lhs, formula._body), *fresh)}
        conditions = tuple(condition for condition in formula._conditions if condition not in conditions_on())
        shorter = replace(formula, _definitions=fresh, _conditions=conditions)
        return shorter._claim(kind, self.line_width, formula._own_names(), is_alone=False)

    def _proof(self, kind: str, formula: Formula) -> str:
        """A proof that is mostly an earlier one's refers to that, and gives the steps that differ."""
        derived = {reason for earlier in self._proved.values() for reason in earlier._reasons if _defines(reason)}
        reasons = tuple(reason for reason in formula._reasons if reason not in derived)
        for words, earlier in self._proved.items():
            differing = tuple(reason for reason in reasons if reason not in earlier._reasons)
            if _are_siblings(formula, earlier) and 2 * len(differing) < len(reasons):
                opening = f"As for {words}{', except for the following' if differing else ''}."
                reasons = (Reason(Prose((opening,))), *differing)
                break
        self._proved[reference(kind, formula)] = formula
        return replace(formula, _reasons=reasons)._own_proof(self.line_width)

    def figure_path(self, name: str) -> Path:
        return self.folder / "figures" / f"{name}.pdf"

    def finish(self, title: str) -> None:
        self.snippet_only("preamble", PREAMBLE)
        head = [
            _TWO_COLUMNS if self.width <= _COLUMN else _ONE_COLUMN,
            PREAMBLE + r"\setlength{\emergencystretch}{3em}",
            _FEW_PAGES_OF_FLOATS,
            rf"\title{{{title}}}\author{{}}\date{{}}",
        ]
        body = "\n\n".join([r"\maketitle\suppressfloats[t]", *self._parts])
        self._write("report.tex", "\n".join([*head, environment("document", body)]))

    def _write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"{MARK}\n{text.rstrip()}\n", encoding="utf-8")


def reference(kind: str, formula: Formula) -> str:
    return rf"{kind.capitalize()}~\ref{{{formula._label(kind)}}}"


def _defines(reason: Reason) -> bool:
    return reason.lhs is not None and reason.lhs.head is CALL


def _are_siblings(first: Formula, second: Formula) -> bool:
    """Whether they are one result for two operators."""
    titles = {heading(each.title).title.partition(",")[0] for each in (first, second)}
    return len(titles) == 1 and len(first._reasons) == len(second._reasons)
