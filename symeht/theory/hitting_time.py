"""The expected hitting time, from a closed form where there is one and from the chain otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from flint import fmpq

from symeht.algebra.numbers import to_fmpq
from symeht.errors import LimitError, require_integer
from symeht.exact.chain import Chain
from symeht.exact.cost import MAX_SECONDS, require_affordable
from symeht.exact.evolution import generation_laws
from symeht.exact.individuals import individuals
from symeht.exact.moments import Moments, enclosed_moments, exact_moments
from symeht.model.algorithm import Algorithm
from symeht.model.landscape import Landscape, Table, describe
from symeht.model.space import Space
from symeht.theory.catalogue import formula
from symeht.theory.closed_times import HAVE_CLOSED_TIMES
from symeht.theory.quantity import INFINITY, MAX_DIGITS, Quantity, quantity
from symeht.theory.statement import Formula

Trap = tuple[tuple[tuple[int, ...], ...], ...]

_MAX_CLOSED_FORM_TERMS = 1_000_000
_MAX_GENERATIONS = 100_000
_SHOWN_OF_TRAP = 6


@dataclass(frozen=True, kw_only=True)
class Generation:
    t: int
    survival: Quantity
    """P(T > t)."""
    occupancy: Mapping[tuple[int, int], Quantity]
    """π_t(χ_d^γ) by (d, γ), where it is positive and d ≥ 1."""
    average_drift: Quantity | None
    """The expected fall in distance in this generation, given T > t; None if that cannot be."""

    def to_json(self) -> dict[str, Any]:
        return {
            "t": self.t,
            "survival": self.survival.to_json(),
            "average_drift": self.average_drift and self.average_drift.to_json(),
            "occupancy": [{"d": d, "gamma": gamma, **mass.to_json()} for (d, gamma), mass in self.occupancy.items()],
        }


@dataclass(frozen=True, repr=False, kw_only=True)
class HittingTime(Quantity):
    """E[T], which is `oo` exactly when there is a trap."""

    landscape: Landscape
    algorithm: Algorithm
    hit_probability: Quantity
    given_hit: Quantity
    """E[T | T < oo]."""
    variance: Quantity | None
    """Var[T | T < oo], if it was asked for."""
    trap: Trap
    """Populations that lead only to each other. Members are classes (d1, d2), or genotypes on a table."""
    closed_form: Formula | None
    generations: tuple[Generation, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            **super().to_json(),
            "hit_probability": float(self.hit_probability),
            "hit": self.hit_probability.to_json(),
            "given_hit": self.given_hit.to_json(),
            "variance": self.variance and self.variance.to_json(),
            "trap": [[list(member) for member in population] for population in self.trap],
            "closed_form": self.closed_form and self.closed_form.to_json()["value"],
            "generations": [generation.to_json() for generation in self.generations],
            "latex": self.latex(),
            "model": describe(self.landscape, self.algorithm),
        }

    def latex(self) -> str:
        text = rf"\mathbb{{E}}[T] {self._relation_latex()}"
        return text + rf", \quad \Pr[T < \infty] {self.hit_probability._relation_latex()}" * bool(self.trap)

    def _repr_latex_(self) -> str:
        return rf"${self.latex()} \quad \text{{({self.grade})}}$"

    def __repr__(self) -> str:
        lines = [f"E[T] = {super().__repr__()}"]
        if self.trap:
            lines += [
                f"P(T < oo) = {self.hit_probability!r}",
                f"E[T | T < oo] = {self.given_hit!r}",
                f"trap: {trap_text(self)}",
            ]
        if self.variance:
            lines.append(f"Var[T{' | T < oo' * bool(self.trap)}] = {self.variance!r}")
        lines += [f"{'t':>5}  {'P(T > t)':<18}average drift"] * bool(self.generations)
        for each in self.generations:
            drift = f"{float(each.average_drift):.10g}" if each.average_drift else ""
            lines.append(f"{each.t:>5}  {float(each.survival):<18.10g}{drift}")
        return "\n".join(lines)


def trap_text(time: HittingTime) -> str:
    on_table = isinstance(time.landscape, Table)

    def population_text(population: tuple[tuple[int, ...], ...]) -> str:
        members = ", ".join("".join(map(str, member)) if on_table else str(member) for member in population)
        return members if len(population) == 1 else f"[{members}]"

    shown = ", ".join(map(population_text, time.trap[:_SHOWN_OF_TRAP]))
    more = len(time.trap) - _SHOWN_OF_TRAP
    return "(d1, d2) = " * (not on_table) + shown + f" and {more:,} more" * (more > 0)


def eht(
    landscape: Landscape,
    algorithm: Algorithm,
    *,
    digits: int | None = None,
    variance: bool = False,
    generations: int = 0,
) -> HittingTime:
    """The expected number of generations until a target is in the population.

    It is a rational; with `digits`, an enclosure will do. Whether it is infinite is always decided exactly.
    For each t < `generations` the result also has P(T > t), π_t and the average drift.

    >>> eht(Space(2, 1, 2), Algorithm("one-bit")).value
    659/120
    >>> eht(Space(21, 5, 2), Algorithm("bitwise", 20))
    Traceback (most recent call last):
    symeht.errors.LimitError: the exact chain is past the limit of 400,000 states and lambda = 64: use `bounds` or `simulate` instead
    """  # noqa: E501
    if digits is not None:
        digits = require_integer("digits", digits, 1, MAX_DIGITS)
    generations = require_integer("generations", generations, 0, _MAX_GENERATIONS)
    closed_form = _closed_form(landscape, algorithm)
    if closed_form and isinstance(landscape, Space) and not variance and not generations:
        if (landscape.n1 + 1) * (landscape.n2 + 1) > _MAX_CLOSED_FORM_TERMS:
            raise LimitError(f"the closed form is past the limit of {_MAX_CLOSED_FORM_TERMS:,} terms")
        mean = closed_form.at(n1=landscape.n1, n2=landscape.n2, L=landscape.L).expr
        return _result(landscape, algorithm, Moments(fmpq(1), to_fmpq(mean), None), (), digits)
    chain = build_chain(landscape, algorithm, not digits)
    history = tuple(
        Generation(
            t=t,
            survival=quantity(law.survival, digits),
            occupancy={cell: quantity(mass, digits) for cell, mass in law.occupancy.items()},
            average_drift=None if law.drift is None else quantity(law.drift, digits),
        )
        for t, law in enumerate(generation_laws(chain, generations, digits))
    )
    return replace(time_of_chain(landscape, algorithm, chain, digits, variance), generations=history)


def build_chain(landscape: Landscape, algorithm: Algorithm, rational: bool, seconds: float = MAX_SECONDS) -> Chain:
    members = individuals(landscape, algorithm.mutation)
    require_affordable(members, algorithm, rational, seconds)
    return Chain(members, algorithm)


def time_of_chain(
    landscape: Landscape, algorithm: Algorithm, chain: Chain, digits: int | None, variance: bool = False
) -> HittingTime:
    moments = enclosed_moments(chain, digits, variance) if digits else exact_moments(chain, variance)
    trap = tuple(tuple(chain.members.labels[kind] for kind in state) for state in chain.trap())
    return _result(landscape, algorithm, moments, trap, digits)


def _closed_form(landscape: Landscape, algorithm: Algorithm) -> Formula | None:
    if isinstance(landscape, Space) and algorithm.population == 1 and algorithm.mutation.name in HAVE_CLOSED_TIMES:
        return formula("mean-time", algorithm.mutation)
    return None


def _result(
    landscape: Landscape, algorithm: Algorithm, moments: Moments, trap: Trap, digits: int | None
) -> HittingTime:
    given_hit = quantity(moments.mean, digits)
    mean = INFINITY if trap else given_hit
    return HittingTime(
        value=mean.value,
        approx=mean.approx,
        interval=mean.interval,
        landscape=landscape,
        algorithm=algorithm,
        hit_probability=quantity(moments.hit_probability, digits),
        given_hit=given_hit,
        variance=None if moments.variance is None else quantity(moments.variance, digits),
        trap=trap,
        closed_form=_closed_form(landscape, algorithm),
    )
