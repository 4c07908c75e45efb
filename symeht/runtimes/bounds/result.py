"""Bounds, and how each is known."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from flint import arb, fmpq

from symeht.expressions.numbers import decimal, ends, from_decimal
from symeht.grades import Grade
from symeht.runtimes.bounds.proofs import PROOFS
from symeht.runtimes.bounds.reach import Inapplicable
from symeht.runtimes.lemmas.hitting_time import HittingTime
from symeht.runtimes.lemmas.quantity import APPROX_DIGITS
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.simulation.results import Simulation
from symeht.typesetting.blocks import environment, table
from symeht.typesetting.numerals import decimal_latex
from symeht.typesetting.text import escape


@dataclass(frozen=True, repr=False, kw_only=True)
class Bound:
    method: str
    side: str
    """`lower` or `upper`."""
    approx: str
    """A decimal, rounded away from E[T], or `oo`."""
    grade: Grade
    premises: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    seed: int | None = None
    runs: int | None = None
    interval: tuple[float, float] | None = None
    """For an empirical bound, about 95% of the range that other seeds would give."""

    def __float__(self) -> float:
        return math.inf if self.approx == "oo" else float(self.approx)

    @property
    def proof(self) -> str:
        """The method's argument, in LaTeX."""
        return PROOFS[self.method]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def _short(self, digits: int = 6) -> str:
        if self.approx == "oo":
            return self.approx
        return decimal(from_decimal(self.approx), digits, "down" if self.side == "lower" else "up")

    def latex(self) -> str:
        relation = r"\ge" if self.side == "lower" else r"\le"
        return rf"\mathbb{{E}}[T] {relation} {decimal_latex(self._short())}"

    def _repr_latex_(self) -> str:
        return rf"${self.latex()} \quad \text{{({self.method}, {self.grade})}}$"

    def _remarks(self) -> list[str]:
        remarks = [*(f"if {premise}" for premise in self.premises), *self.notes]
        if self.interval:
            remarks.append(
                f"{self.runs:,} runs, seed {self.seed}; other seeds: {self.interval[0]:.4g} to {self.interval[1]:.4g}"
            )
        return remarks

    def __repr__(self) -> str:
        line = f"E[T] {'>=' if self.side == 'lower' else '<='} {self._short():<12}{self.method:<15}[{self.grade}]"
        return "\n".join([line, *(f"    {remark}" for remark in self._remarks())])


def rounded_outwards(
    method: str, side: str, ball: arb, grade: Grade = Grade.PROVED, premises: tuple[str, ...] = ()
) -> Bound:
    if ball == arb.pos_inf():
        return Bound(method=method, side=side, approx="oo", grade=grade, premises=premises)
    if not ball.is_finite():
        raise Inapplicable("its arithmetic loses too much precision here")
    low, high = ends(ball)
    approx = decimal(max(low, fmpq()), APPROX_DIGITS, "down") if side == "lower" else decimal(high, APPROX_DIGITS, "up")
    return Bound(method=method, side=side, approx=approx, grade=grade, premises=premises)


@dataclass(frozen=True, repr=False, kw_only=True)
class Bounds:
    """Every bound that applies, beside the true time where that is within reach.

    A smaller lower bound does not make a faster algorithm: only exact times or disjoint brackets rank two.
    """

    bounds: tuple[Bound, ...]
    omitted: Mapping[str, str]
    """Each method that was left out, with the reason."""
    exact: HittingTime | None
    simulated: Simulation | None

    def __getitem__(self, method: str) -> Bound:
        return {bound.method: bound for bound in self.bounds}[method]

    @property
    def lower(self) -> Bound | None:
        """The best proved lower bound."""
        return max(self._proved("lower"), key=float, default=None)

    @property
    def upper(self) -> Bound | None:
        """The best proved upper bound."""
        return min(self._proved("upper"), key=float, default=None)

    def _proved(self, side: str) -> list[Bound]:
        return [bound for bound in self.bounds if bound.side == side and bound.grade == Grade.PROVED]

    def to_json(self) -> dict[str, Any]:
        simulated = self.simulated and {
            key: value for key, value in self.simulated.to_json().items() if key not in ("histogram", "occupancy")
        }
        return {
            "bounds": [bound.to_json() for bound in self.bounds],
            "omitted": dict(self.omitted),
            "exact": self.exact and self.exact.to_json(),
            "simulated": simulated,
        }

    def _table(self) -> str:
        rows = [[bound.method, f"${bound.latex()}$", bound.grade] for bound in self.bounds]
        if time := self.exact or self.simulated:
            rows.append(["the time itself", f"${time.latex()}$", time.grade])
        return table("lll", ["Method", "Result", "Grade"], rows)

    def latex(self) -> str:
        """A table, then each method's premises and proof."""
        parts = [environment("center", self._table())]
        for bound in self.bounds:
            remarks = "".join(f" {escape(remark[0].upper() + remark[1:])}." for remark in bound._remarks())
            parts.append(rf"\paragraph{{{bound.method}.}} {bound.proof}{remarks}")
        return "\n\n".join(
            parts + [f"Left out: {method}, as {escape(reason)}." for method, reason in self.omitted.items()]
        )

    def _repr_latex_(self) -> str:
        rows = [rf"& {bound.latex()} && \text{{{bound.method}, {bound.grade}}}" for bound in self.bounds]
        if time := self.exact or self.simulated:
            rows.append(rf"& {time.latex()} && \text{{{time.grade}}}")
        return r"$\begin{aligned} " + r" \\ ".join(rows) + r" \end{aligned}$"

    def _summary(self) -> list[str]:
        """The lines that follow the bounds themselves."""
        lines = [f"left out: {method}: {reason}" for method, reason in self.omitted.items()]
        if self.lower and self.upper:
            lines.append(f"proved: {self.lower._short()} <= E[T] <= {self.upper._short()}")
        if time := self.exact or self.simulated:
            lines.append(repr(time))
        return lines

    def __repr__(self) -> str:
        return "\n".join([*map(repr, self.bounds), *self._summary()])


def in_evaluations(found: Bounds, algorithm: Algorithm) -> Bounds:
    """The same bounds on μ + λ·E[T]."""

    def scaled(bound: Bound) -> Bound:
        if bound.approx == "oo":
            return bound
        value = algorithm.population + algorithm.children * from_decimal(bound.approx)
        return replace(bound, approx=decimal(value, APPROX_DIGITS, "down" if bound.side == "lower" else "up"))

    return Bounds(bounds=tuple(map(scaled, found.bounds)), omitted=found.omitted, exact=None, simulated=None)


def best_finite_lower(found: Bounds) -> Bound | None:
    return max((bound for bound in found._proved("lower") if bound.approx != "oo"), key=float, default=None)
