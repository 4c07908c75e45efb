"""Paragraph-level LaTeX that needs nothing beyond the base distribution."""

from collections.abc import Iterable, Sequence

PREAMBLE = r"""\usepackage{amsmath,amssymb,amsthm,graphicx}
\IfFileExists{booktabs.sty}{\usepackage{booktabs}}{%
  \providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}\providecommand{\bottomrule}{\hline}}
\ifdefined\lemma\else\newtheorem{lemma}{Lemma}\fi
\ifdefined\theorem\else\newtheorem{theorem}{Theorem}\fi
\ifdefined\proposition\else\newtheorem{proposition}{Proposition}\fi
\ifdefined\corollary\else\newtheorem{corollary}{Corollary}\fi
\providecommand{\symehtfit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}% shrinks to the line
\providecommand{\symehtdir}{.}% the folder that holds figures/
"""


def environment(name: str, body: str, title: str = "", label: str = "") -> str:
    option = f"[{{{title}}}]" if title else ""
    if label:
        option += rf"\label{{{label}}}"
    return f"\\begin{{{name}}}{option}\n{body}\n\\end{{{name}}}"


def table(columns: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [r"\toprule", _row(head), r"\midrule", *map(_row, rows), r"\bottomrule"]
    return f"\\begin{{tabular}}{{{columns}}}\n" + "\n".join(lines) + "\n\\end{tabular}"


def floating_table(name: str, caption: str, tabular: str, is_wide: bool = True) -> str:
    """A wide one spans both columns, where there are two."""
    return _floating(
        "table", is_wide, [rf"\caption{{{caption}}}\label{{tab:{name}}}", r"\smallskip\small", _fit(tabular)]
    )


def figure(name: str, caption: str, is_wide: bool = True) -> str:
    picture = _fit(rf"\includegraphics{{\symehtdir/figures/{name}.pdf}}")
    return _floating("figure", is_wide, [picture, rf"\caption{{{caption}}}\label{{fig:{name}}}"])


def _floating(kind: str, is_wide: bool, lines: Sequence[str]) -> str:
    name = f"{kind}*" if is_wide else kind
    return "\n".join([rf"\begin{{{name}}}[tbp]", r"\centering", *lines, rf"\end{{{name}}}"])


def _fit(box: str) -> str:
    return rf"\symehtfit{{{box}}}"


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"
