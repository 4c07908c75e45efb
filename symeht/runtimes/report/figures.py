"""Figures for the report."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path

from matplotlib.ticker import MaxNLocator

from symeht.plotting import Panel, panels
from symeht.runtimes.bounds.result import Bounds, best_finite_lower
from symeht.runtimes.report.verification import Check

_CURVES: dict[str, dict[str, str | int]] = {
    "proved upper": {"color": "#a63603"},
    "proved lower": {"color": "#08519c"},
    "average drift": {"color": "#31a354", "linestyle": "--"},
    "fitted drift": {"color": "#756bb1", "linestyle": "-."},
    "worst drift": {"color": "0.5", "linestyle": ":"},
    "simulated": {"color": "k", "linestyle": "", "marker": "."},
    "exact": {"color": "k", "linestyle": "", "marker": "o", "fillstyle": "none"},
    "unfinished runs": {"color": "#cb181d", "linestyle": "", "marker": "^", "markersize": 4},
    "infinite": {"color": "#cb181d", "linestyle": "", "marker": r"$\infty$", "markersize": 9, "markeredgewidth": 0},
}
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")  # Okabe and Ito's
_CLOSED = {"closed-lower": ("lower bound", "--"), "closed-upper": ("upper bound", ":")}
_OFF_SCALE = ("unfinished runs", "infinite")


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


def is_endless(point: Bounds) -> bool:
    return bool((point.exact and point.exact.trap) or (point.lower and point.lower.approx == "oo"))


def draw_operators(path: Path, sweeps: Mapping[str, Mapping[int, Bounds]], width: float) -> None:
    """All on one pair of axes: a colour for each operator, and a kind of line for the time and for each bound."""
    with panels(path, 1, height=2.9, width=width, xscale="log", yscale="log") as (axis,):
        for (title, points), colour, marker in zip(sweeps.items(), cycle(_COLOURS), cycle("os^Dv"), strict=False):
            _draw_operator(axis, title, points, colour, marker)
        methods = {bound.method for points in sweeps.values() for point in points.values() for bound in point.bounds}
        for method, (label, line) in _CLOSED.items():
            if method in methods:
                axis.plot([], [], color="k", linestyle=line, linewidth=0.9, label=label)
        sizes = [size for points in sweeps.values() for size in points]
        axis.set(xlabel=r"population size $\lambda$", ylabel="generations", xlim=(0.8, 1.25 * max(sizes)))
        axis.xaxis.set_major_formatter("{x:g}")


def _draw_operator(axis: Panel, title: str, points: Mapping[int, Bounds], colour: str, marker: str) -> None:
    times = {size: time for size, point in points.items() if (time := _finite_time(point))}
    endless = [size for size, point in points.items() if is_endless(point)]
    if endless:
        edge = {"transform": axis.get_xaxis_transform(), "clip_on": False, "color": colour}
        axis.plot(endless, [1.0] * len(endless), label=None if times else title, **_CURVES["infinite"] | edge)
    if times or not endless:
        axis.plot(list(times), list(times.values()), label=title, color=colour, marker=marker, markersize=3.5)
    for method, (_, line) in _CLOSED.items():
        found = ((size, bound) for size, point in points.items() for bound in point.bounds if bound.method == method)
        values = {size: float(bound) for size, bound in found if float(bound) > 0}
        axis.plot(list(values), list(values.values()), color=colour, linestyle=line, linewidth=0.9)


def _finite_time(point: Bounds) -> float | None:
    if is_endless(point):
        return None
    if point.exact:
        return float(point.exact)
    return point.simulated.mean if point.simulated else None


def draw_sweeps(path: Path, sweeps: Mapping[str, Mapping[int, Bounds]]) -> None:
    """Times that are infinite or unknown are marked along the top edge."""
    with panels(path, len(sweeps), height=1.65, xscale="log", yscale="log") as axes:
        for axis, (title, points) in zip(axes, sweeps.items(), strict=True):
            curves: dict[str, dict[int, float]] = {label: {} for label in _CURVES}
            for size, point in points.items():
                named = {"proved lower": best_finite_lower(point), "proved upper": point.upper}
                for label, bound in (named | {bound.method.replace("-", " "): bound for bound in point.bounds}).items():
                    if label in curves and bound and 0 < float(bound) < math.inf:
                        curves[label][size] = float(bound)
                mean = point.simulated and point.simulated.mean
                if point.exact and not point.exact.trap and float(point.exact):
                    curves["exact"][size] = float(point.exact)
                if is_endless(point):
                    curves["infinite"][size] = 1.0
                elif mean is None:
                    curves["unfinished runs"][size] = 1.0
                elif mean:
                    curves["simulated"][size] = mean
            for label, curve in curves.items():
                edge = {"transform": axis.get_xaxis_transform(), "clip_on": False} if label in _OFF_SCALE else {}
                if curve:
                    axis.plot(list(curve), list(curve.values()), label=label, linewidth=1, **_CURVES[label], **edge)
            axis.set(xlabel=r"$\lambda$", ylabel="generations")
            axis.set_title(title, pad=8)
            axis.xaxis.set_major_formatter("{x:g}")
