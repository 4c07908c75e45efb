"""What a comparison found."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, NoReturn

from flint import fmpq

from symeht.comparing.labels import Label, formula_label
from symeht.comparing.rows import Crossing, Interval, Row, is_unbroken, middle, outer_decimals
from symeht.errors import InputError, choose
from symeht.expressions.arranging import arranged
from symeht.expressions.export import SympyExpr, exported
from symeht.expressions.indicators import without_cases
from symeht.expressions.numbers import decimal
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, symbol
from symeht.grades import Grade
from symeht.typesetting.blocks import table
from symeht.typesetting.numerals import decimal_latex
from symeht.typesetting.text import escape
from symeht.typesetting.writer import to_latex

_GROWTH = {"o": "o", "Theta": r"\Theta", "omega": r"\omega"}
_RELATIONS = {"<=": r"$\le$", ">=": r"$\ge$", "crosses": "crosses", "unknown": "is not known to be above or below"}
_TABLE_ROWS = 14

RegionEnd = int | str | None


class Region(NamedTuple):
    """From `first` to `last`, where None is the end of the domain, the first bound has this relation to the second.

    Integers are included. The ends of a real symbol's region are strings, and are excluded unless they are equal.
    """

    first: RegionEnd
    last: RegionEnd
    relation: str


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison:
    """The first bound against the second. With more than two, `others` has the remaining pairs."""

    labels: tuple[Label, ...]
    relation: str = "unknown"
    """`<`, `<=`, `=`, `>=`, `>`, `crosses` or `unknown`. Every one but the last is proved."""
    symbol: str | None = None
    crossings: tuple[Crossing, ...] = ()
    """The first integer of each new order, or for a real symbol two ends between which the order changes."""
    complete: bool | None = None
    """Whether these are known to be all. If not, the regions only say what was seen at the points tried."""
    regions: tuple[Region, ...] = ()
    limit_symbol: str | None = None
    asymptotic: str | None = None
    """`o`, `Theta` or `omega`."""
    assumptions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    others: tuple["Comparison", ...] = ()
    _swept: bool = False
    # The trees are simplified.
    _condition: Expr | None = None
    _ratio_limit: Expr | None = None
    _leading: tuple[Expr | None, ...] = ()

    @property
    def condition(self) -> SympyExpr:
        """For several symbols: a SymPy expression that is positive exactly where the first is larger. Or None."""
        return exported(self._condition)

    @property
    def ratio_limit(self) -> SympyExpr:
        """Of the first over the second, or None. It is proved."""
        return exported(self._ratio_limit)

    @property
    def leading(self) -> tuple[SympyExpr, ...]:
        """The leading term of each, or None."""
        return tuple(map(exported, self._leading))

    def __bool__(self) -> NoReturn:
        raise TypeError("a comparison is not true or false: look at its relation")

    def first_violation(self, side: str) -> RegionEnd:
        """The first point at which the first is certainly not an `upper` or `lower` bound on the second, or None."""
        if not self._swept:
            raise InputError("a bound is tested against values over a range; `check` tests it against a formula")
        wrong = "<" if choose("side", side, ("lower", "upper")) == "upper" else ">"
        return next((region.first for region in self.regions if region.relation == wrong), None)

    @property
    def slack(self) -> tuple[float, float] | None:
        """Over a range, the least and the greatest ratio of the first to the second."""
        pairs = [[middle(value) for value in row.values[:2]] for row in self.rows if self._swept]
        ratios = [first / second for first, second in pairs if math.isfinite(first) and 0 < second < math.inf]
        return (min(ratios), max(ratios)) if ratios else None

    def to_json(self) -> dict[str, object]:
        violations, rows = None, []
        if self._swept:
            violations = {side: self.first_violation(side) for side in ("lower", "upper")}
            rows = [{"at": row.at, "values": [outer_decimals(value) for value in row.values]} for row in self.rows]
        return {
            "bounds": [label.text for label in self.labels[:2]],
            "relation": self.relation,
            "grade": None if self.relation == "unknown" else Grade.PROVED,
            "symbol": self.symbol,
            "crossings": list(self.crossings),
            "complete": self.complete,
            "regions": [region._asdict() for region in self.regions],
            "condition": _text(self._condition),
            "ratio_limit": _text(self._ratio_limit),
            "ratio_grade": None if self._ratio_limit is None else Grade.PROVED,
            "asymptotic": self.asymptotic,
            "leading": list(map(_text, self._leading)),
            "first_violation": violations,
            "slack": self.slack,
            "rows": rows,
            "assumptions": list(self.assumptions),
            "notes": list(self.notes),
            "others": [other.to_json() for other in self.others],
        }

    def latex(self) -> str:
        """A booktabs table of the values, if there are any, and of what was found."""
        findings = [line for each in (self, *self.others) for line in each._findings_latex()]
        if not self.rows:
            return table("l", ["Comparison"], [[line] for line in findings])
        shown, head = self._shown_rows(), [label.latex for label in self.labels]
        cells = [[_cell(value) for value in row.values] for row in shown]
        if self.symbol:
            head = [formula_label(symbol(self.symbol)).latex, *head]
            cells = [[str(row.at), *values] for row, values in zip(shown, cells, strict=True)]
        return "\n\n".join([table("r" * len(head), head, cells), *findings])

    def _shown_rows(self) -> list[Row]:
        """Evenly spaced ones, the last, and those at which a region starts or ends."""
        step = math.ceil(len(self.rows) / _TABLE_ROWS)
        marked = {self.rows[-1].at, *(end for region in self.regions[:6] for end in (region.first, region.last))}
        return [row for place, row in enumerate(self.rows) if place % step == 0 or row.at in marked]

    def _findings_latex(self) -> list[str]:
        first, second = (label.latex for label in self.labels[:2])
        scope = " at these points" if self._swept and self.symbol else ""
        lines = [f"{first} {_RELATIONS.get(self.relation, f'${self.relation}$')} {second}{scope}."]
        if self.crossings:
            lines.append(escape(f"The {self._crossings_text()}."))
        if self._condition is not None:
            lines.append(f"The first is larger exactly when ${to_latex(arranged(self._condition))} > 0$.")
        if self._ratio_limit is not None:
            growth = f", so the first is ${_GROWTH[self.asymptotic]}$ of the second" if self.asymptotic else ""
            lines.append(f"The ratio tends to ${to_latex(arranged(self._ratio_limit))}${growth}.")
        return lines

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the bounds against their one symbol, into a PDF, PNG or SVG file."""
        from symeht.comparing.figure import draw  # matplotlib is slow to load

        if not (self.rows and self.symbol):
            raise InputError("a plot needs bounds in one symbol, or a range to go over")
        draw(Path(path), formula_label(symbol(self.symbol)), self.labels, self.rows, self.crossings)

    def _crossings_text(self) -> str:
        ending = "there is no other" if self.complete else "there may be others"
        if self._swept:
            ending += " in the range"
        return f"order changes at {self.symbol} = {', '.join(map(_crossing_text, self.crossings))}; {ending}"

    def _repr_latex_(self) -> str:
        return "\n\n".join(self._findings_latex())

    def __repr__(self) -> str:
        lines = [self._headline()]
        if self.assumptions:
            lines.append(f"for {', '.join(self.assumptions)}")
        lines += [*self.notes, *self._region_lines()]
        if self._swept and not self.symbol:
            lines.append(" against ".join(map(_interval_text, self.rows[0].values[:2])))
        elif self.slack:
            lines.append(f"the ratio lies between {self.slack[0]:.4g} and {self.slack[1]:.4g}")
        if self._condition is not None:
            lines.append(f"the first is larger exactly when {_text(self._condition)} > 0")
        if self.limit_symbol:
            lines += self._limit_lines()
        return "\n".join(["\n  ".join(lines), *map(repr, self.others)])

    def _headline(self) -> str:
        first, second = (label.text for label in self.labels[:2])
        scope = ""
        if self._swept and self.symbol:
            span = f"{self.rows[0].at} to {self.rows[-1].at}"
            if is_unbroken(self.rows):
                scope = f" for {self.symbol} = {span}"
            else:
                scope = f" at the {len(self.rows):,} given values of {self.symbol} from {span}"
        if self.relation == "unknown":
            return f"{first} against {second}{scope}  [unknown]"
        return f"{first} {self.relation} {second}{scope}  [{Grade.PROVED}]"

    def _region_lines(self) -> list[str]:
        lines = [f"the {self._crossings_text()}"] if self.crossings else []
        if len(self.regions) > 1:
            if not self.complete and not self._swept:
                lines.append("at the points tried, though not proved between them:")
            lines += [f"  {region.relation} {_span(region)}" for region in self.regions[:_TABLE_ROWS]]
        return lines

    def _limit_lines(self) -> list[str]:
        if self._ratio_limit is None:
            return [f"as {self.limit_symbol} grows, no single limit of the ratio was found"]
        growth = f", so the first is {self.asymptotic} of the second" if self.asymptotic else ""
        line = f"as {self.limit_symbol} grows, the ratio tends to {_text(self._ratio_limit)}{growth}"
        lines = [f"{line}  [{Grade.PROVED}]"]
        if any(term is not None for term in self._leading):
            lines.append("leading terms: " + " and ".join(_text(term) or "unknown" for term in self._leading))
        return lines


def _text(expr: Expr | None) -> str | None:
    return None if expr is None else to_text(arranged(without_cases(expr, frozenset())))


def _crossing_text(crossing: Crossing) -> str:
    if isinstance(crossing, int):
        return str(crossing)
    low, high = crossing
    return low if low == high else f"[{low}, {high}]"


def _interval_text(value: Interval) -> str:
    low, high = outer_decimals(value, 8)
    return low if low == high else f"{low} to {high}"


def _span(region: Region) -> str:
    first, last, _ = region
    if first == last:
        return f"at {first}"
    is_whole = isinstance(first, int) or isinstance(last, int)
    if first is None:
        return f"up to {last}" if is_whole else f"below {last}"
    if last is None:
        return f"from {first}" if is_whole else f"above {first}"
    return f"from {first} to {last}" if is_whole else f"between {first} and {last}"


def _cell(value: Interval) -> str:
    if isinstance(value[0], fmpq) and math.isfinite(middle(value)):
        return f"${decimal_latex(decimal(value[0], 6))}$"
    low, high = map(decimal_latex, outer_decimals(value, 4))
    return f"${low}$" if low == high else f"$[{low}, {high}]$"
