"""The figures' common frame. It uses no global matplotlib state and needs no display."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import matplotlib
from matplotlib.figure import Figure

from symeht.errors import InputError
from symeht.files import staged

Panel: TypeAlias = Any  # matplotlib's Axes, or the untyped Axes3D for projection="3d"

_LEGEND_ENTRY = 1.2  # inches
_STYLE: Any = {  # the type of its keys differs between versions of matplotlib
    "font.size": 8,
    "axes.titlesize": 8,
    "font.family": "serif",
    "mathtext.fontset": "dejavuserif",
    "pdf.fonttype": 42,  # journals reject Type 3 fonts
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def require_figure_name(path: Path) -> None:
    if path.suffix not in (".pdf", ".png", ".svg"):
        raise InputError(f"a figure's name must end in .pdf, .png or .svg, unlike {path.name!r}")


@contextmanager
def panels(
    path: Path, count: int, height: float = 1.9, width: float = 6.0, legend_columns: int = 0, **options: str
) -> Iterator[list[Panel]]:
    """`count` axes in two columns, saved on leaving with one legend for all."""
    require_figure_name(path)
    with matplotlib.rc_context(_STYLE):
        columns = min(count, 2)
        rows = -(-count // columns)
        figure = Figure(figsize=(width, 0.4 + height * rows), layout="constrained")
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
                ncols=legend_columns or min(int(width / _LEGEND_ENTRY), len(entries)),
                frameon=False,
            )
        # In memory first: a PDF that fails half-way raises something other than the cause.
        drawn, metadata = io.BytesIO(), {"CreationDate": None} if path.suffix == ".pdf" else None
        figure.savefig(drawn, format=path.suffix[1:], dpi=200, metadata=metadata)
        with staged(path.parent) as stage:
            (stage / path.name).write_bytes(drawn.getvalue())
