"""Figures for the report. They use no global matplotlib state and need no display."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from symeht.reporting.verification import Check

_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8,
    "font.family": "serif",
    "mathtext.fontset": "dejavuserif",
    "pdf.fonttype": 42,  # journals reject Type 3 fonts
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@contextmanager
def panels(path: Path, count: int, height: float = 1.9, **options: Any) -> Iterator[list[Any]]:
    """`count` axes in two columns, saved on leaving with one legend for all."""
    with matplotlib.rc_context(_STYLE):
        columns = min(count, 2)
        rows = -(-count // columns)
        figure = Figure(figsize=(6.0, 0.4 + height * rows), layout="constrained")
        axes = [figure.add_subplot(rows, columns, place + 1, **options) for place in range(count)]
        yield axes
        entries = {
            label: handle for axis in axes for handle, label in zip(*axis.get_legend_handles_labels(), strict=True)
        }
        if entries:
            figure.legend(
                entries.values(),
                entries,
                loc="outside lower center",
                ncols=min(5, len(entries)),
                frameon=False,
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=200, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)


def draw_laws(path: Path, laws: Mapping[str, Sequence[Check]]) -> None:
    """Exact probabilities as bars and simulated ones as dots, for checks at `symbol = integer`."""
    with panels(path, len(laws)) as axes:
        for axis, (title, checks) in zip(axes, laws.items(), strict=True):
            shown = [check for check in checks if " = " in check.at and (check.expected or check.observed)]
            places = [int(check.at.split(" = ")[1]) for check in shown]
            axis.bar(places, [check.expected for check in shown], color="#9ecae1", label="exact")
            axis.plot(places, [check.observed for check in shown], "k.", label="simulated")
            axis.set(title=title, xlabel=f"${checks[0].at.split(' = ')[0]}$", ylabel="probability")
            axis.xaxis.set_major_locator(MaxNLocator(integer=True))
