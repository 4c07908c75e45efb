"""Bounds against their one symbol."""

import math
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import sympy
from flint import fmpq
from matplotlib.mathtext import MathTextParser

from symeht.comparing.result import Comparison, Label, formula_label, middle
from symeht.plotting import panels


def draw(path: Path, comparison: Comparison) -> None:
    places = [float(row.at) for row in comparison.rows]
    with panels(path, 1, height=3.0) as (axis,):
        for column, label in enumerate(comparison.labels):
            values = [row.values[column] for row in comparison.rows]
            (line,) = axis.plot(
                places, list(map(middle, values)), label=_legend(label), marker="." * (len(places) < 40) or None
            )
            if any(math.isnan(middle(value)) for value in values):
                low, high = (
                    [middle((end, end)) if isinstance(end, fmpq) else math.nan for end in ends]
                    for ends in zip(*values, strict=True)
                )
                axis.fill_between(places, low, high, color=line.get_color(), alpha=0.25)
        for crossing in comparison.crossings[:10]:
            if places[0] <= (place := Fraction(crossing[0] if isinstance(crossing, tuple) else crossing)) <= places[-1]:
                axis.axvline(float(place), color="0.6", linewidth=0.5)
        heights = [height for row in comparison.rows for value in row.values if math.isfinite(height := middle(value))]
        for name, numbers in ("xscale", places), ("yscale", heights):
            axis.set(**{name: "log" if numbers and 0 < 50 * min(numbers) < max(numbers) else "linear"})
        axis.set_xlabel(_legend(formula_label(sympy.Symbol(comparison.symbol))))


def _legend(label: Label) -> str:
    """As mathematics, if matplotlib's part of LaTeX is enough. A leading space keeps `_name` from being hidden."""
    with suppress(ValueError):
        if label.latex.startswith("$") and len(label.latex) < 200:
            MathTextParser("path").parse(label.latex)
            return label.latex
    return " " + label.text[:60].replace("$", r"\$")
