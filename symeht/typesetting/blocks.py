"""Paragraph-level LaTeX that needs nothing beyond the base distribution."""

from collections.abc import Iterable, Sequence

PREAMBLE = r"""\usepackage{amsmath,amssymb,amsthm,graphicx,longtable}
\IfFileExists{booktabs.sty}{\usepackage{booktabs}}{%
  \providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}\providecommand{\bottomrule}{\hline}}
\ifdefined\lemma\else\newtheorem{lemma}{Lemma}\fi
\ifdefined\theorem\else\newtheorem{theorem}{Theorem}\fi
\ifdefined\proposition\else\newtheorem{proposition}{Proposition}\fi
\ifdefined\corollary\else\newtheorem{corollary}{Corollary}\fi
\providecommand{\symehtdir}{.}% the folder that holds figures/
"""


def environment(name: str, body: str, title: str = "", label: str = "") -> str:
    option = f"[{{{title}}}]" if title else ""
    if label:
        option += rf"\label{{{label}}}"
    return f"\\begin{{{name}}}{option}\n{body}\n\\end{{{name}}}"


def table(columns: str, head: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "tabular") -> str:
    lines = [r"\toprule", _row(head), r"\midrule"]
    if kind == "longtable":
        lines.append(r"\endhead")
    lines += [*map(_row, rows), r"\bottomrule"]
    return f"\\begin{{{kind}}}{{{columns}}}\n" + "\n".join(lines) + f"\n\\end{{{kind}}}"


def figure(name: str, caption: str) -> str:
    picture = rf"\includegraphics[width=\linewidth]{{\symehtdir/figures/{name}.pdf}}"
    return "\n".join([r"\begin{figure}[tbp]", r"\centering", picture, rf"\caption{{{caption}}}", r"\end{figure}"])


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"
