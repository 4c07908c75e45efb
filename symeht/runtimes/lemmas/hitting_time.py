"""The expected hitting time, from a closed form where there is one and from the chain otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from flint import fmpq

from symeht.errors import InputError, LimitError, require_integer
from symeht.runtimes.chains.cost import MAX_SECONDS
from symeht.runtimes.chains.evolution import generation_laws
from symeht.runtimes.chains.moments import Moments
from symeht.runtimes.chains.times import Solution, build_chain, solve_time
from symeht.runtimes.lemmas.catalogue import formula
from symeht.runtimes.lemmas.closed_times import HAVE_CLOSED_TIMES
from symeht.runtimes.lemmas.quantity import INFINITY, MAX_DIGITS, Quantity, quantity
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.budget import Budget, checked_budget
from symeht.runtimes.model.landscape import Landscape, Problem, costs_by_distance, describe, require_model
from symeht.runtimes.model.needs import ONE_PLUS_ONE, UNIFORM_START, meets
from symeht.runtimes.model.space import Genotype, Space, is_mixed

QUICK_DIGITS = 10
QUICK_SECONDS = 5.0
_CLOSED_FORM_TERMS_A_SECOND = 10_000
_MAX_GENERATIONS = 100_000
_SHOWN_OF_TRAP = 6


@dataclass(frozen=True, kw_only=True)
class Basin:
    trap: tuple[Genotype, ...]
    probability: Quantity
    """That a run ends in this trap: the share of the space that drains into it."""

    def to_json(self) -> dict[str, Any]:
        return {"trap": [_digits(genotype) for genotype in self.trap], "probability": self.probability.to_json()}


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
    given_hit: Quantity | None
    """E[T | T < oo]; None only if a given start never leads to a hit."""
    variance: Quantity | None
    """Var[T | T < oo], if it was asked for."""
    trap: tuple[tuple[tuple[int, ...], ...], ...]
    """Populations that lead only to each other. Members are classes (d1, d2), leading ones, or genotypes."""
    basins: tuple[Basin, ...]
    """For the (1+1) on a table, every trap, the likeliest first."""
    closed_form: Formula | None
    generations: tuple[Generation, ...] = ()
    within_budget: Quantity | None = None
    """P(T ≤ budget), if one was given."""
    budget: Budget | None = None

    @property
    def evaluations(self) -> Quantity:
        """μ + λ·E[T]."""
        return self._scaled(self.algorithm.children, self.algorithm.population)

    def to_json(self) -> dict[str, Any]:
        return {
            **super().to_json(),
            "hit_probability": float(self.hit_probability),
            "hit": self.hit_probability.to_json(),
            "given_hit": self.given_hit and self.given_hit.to_json(),
            "variance": self.variance and self.variance.to_json(),
            "trap": [[list(member) for member in population] for population in self.trap],
            "basins": [basin.to_json() for basin in self.basins],
            "closed_form": self.closed_form and self.closed_form.to_json()["value"],
            "generations": [generation.to_json() for generation in self.generations],
            "evaluations": self.evaluations.to_json(),
            "within_budget": self.within_budget and self.within_budget.to_json(),
            "budget": self.budget and self.budget.to_json(),
            "latex": self.latex(),
            "model": describe(self.landscape, self.algorithm),
        }

    def latex(self) -> str:
        return r", \quad ".join(f"{name} {value._relation_latex()}" for name, value in self._parts())

    def _parts(self) -> list[tuple[str, Quantity]]:
        parts: list[tuple[str, Quantity]] = [(r"\mathbb{E}[T]", self)]
        if self.trap:
            parts.append((r"\Pr[T < \infty]", self.hit_probability))
        if self.budget and self.within_budget:
            parts.append((rf"\Pr[T \le {self.budget.curve[-1].generation}]", self.within_budget))
        return parts

    def _repr_latex_(self) -> str:
        shown = (rf"{name} {value._relation_latex()} \quad \text{{({value.grade})}}" for name, value in self._parts())
        return "$" + r", \quad ".join(shown) + "$"

    def __repr__(self) -> str:
        lines = [f"E[T] = {super().__repr__()}"]
        if self.trap:
            lines.append(f"P(T < oo) = {self.hit_probability!r}")
            if self.given_hit:
                lines.append(f"E[T | T < oo] = {self.given_hit!r}")
            lines.append(f"trap: {trap_text(self)}")
        if self.basins:
            lines.append(f"traps: {len(self.basins):,}; a run ends in the likeliest with probability")
            for basin in self.basins[:_SHOWN_OF_TRAP]:
                lines.append(f"  {basin.probability.approx:<18}{_digits(basin.trap[0])}{_more(len(basin.trap) - 1)}")
        if self.variance:
            lines.append(f"Var[{'T | T < oo' if self.trap else 'T'}] = {self.variance!r}")
        if self.budget:
            lines += [f"P(T <= {self.budget.curve[-1].generation}) = {self.within_budget!r}", repr(self.budget)]
        if self.generations:
            lines.append(f"{'t':>5}  {'P(T > t)':<18}average drift")
        for each in self.generations:
            drift = f"{float(each.average_drift):.10g}" if each.average_drift else ""
            lines.append(f"{each.t:>5}  {float(each.survival):<18.10g}{drift}")
        return "\n".join(lines)


def _digits(genotype: Genotype) -> str:
    return ("" if max(genotype) < 10 else " ").join(map(str, genotype))


def _more(count: int) -> str:
    return f" and {count:,} more" if count > 0 else ""


def trap_text(time: HittingTime) -> str:
    names = ", ".join(f"d{place + 1}" for place in range(len(time.trap[0][0])))
    kind = f"({names}) = " if costs_by_distance(time.landscape) else ""
    if isinstance(time.landscape, Problem) and not kind and len(time.trap[0][0]) < time.landscape.space.n:
        kind = "leading ones: "

    def population_text(population: tuple[tuple[int, ...], ...]) -> str:
        members = ", ".join(str(member) if kind.startswith("(") else _digits(member) for member in population)
        return members if len(population) == 1 else f"[{members}]"

    shown = ", ".join(map(population_text, time.trap[:_SHOWN_OF_TRAP]))
    return kind + shown + _more(len(time.trap) - _SHOWN_OF_TRAP)


def eht(
    landscape: Landscape,
    algorithm: Algorithm,
    *,
    digits: int | None = None,
    variance: bool = False,
    generations: int = 0,
    budget: int | None = None,
) -> HittingTime:
    """The expected number of generations until a target is in the population.

    It is a rational; with `digits`, and on a large table, it is an enclosure. Whether it is infinite is always
    decided exactly. For each t < `generations` the result also has P(T > t), π_t and the average drift.
    With a `budget` of generations it has P(T ≤ budget), quantiles of T, and the mean best fitness until then.

    >>> eht(Space(2, 1, 2), Algorithm("one-bit")).value
    659/120
    >>> eht(Space(21, 5, 2), Algorithm("bitwise", 20))
    Traceback (most recent call last):
    symeht.errors.LimitError: the exact chain is past the limit of 400,000 states and 64 members: use `bounds` or `simulate` instead
    """  # noqa: E501
    require_model(landscape, algorithm)
    if digits is not None:
        digits = require_integer("digits", digits, 1, MAX_DIGITS)
    generations = require_integer("generations", generations, 0, _MAX_GENERATIONS)
    if algorithm.mutation.rate and algorithm.mutation.rate.symbol:
        raise InputError("the rate is symbolic: eht_in_rate gives the time as a function of it")
    laws = generation_laws(build_chain(landscape, algorithm), generations, digits) if generations else []
    history = tuple(
        Generation(
            t=t,
            survival=quantity(law.survival, digits),
            occupancy={cell: quantity(mass, digits) for cell, mass in law.occupancy.items()},
            average_drift=None if law.drift is None else quantity(law.drift, digits),
        )
        for t, law in enumerate(laws)
    )
    if budget is not None:
        budget = checked_budget(budget)
    time = replace(_time(landscape, algorithm, digits, variance, MAX_SECONDS), generations=history)
    if budget is None:
        return time
    from symeht.runtimes.lemmas.budgets import computed_budget  # scipy takes long to load

    within, achieved = computed_budget(landscape, algorithm, budget, digits, MAX_SECONDS)
    return replace(time, within_budget=within, budget=achieved)


@lru_cache(maxsize=64)
def quick_time(landscape: Landscape, algorithm: Algorithm, digits: int | None = QUICK_DIGITS) -> HittingTime | str:
    """The time if that takes only seconds, else the reason. The (1+1) on a table is worth its wait."""
    try:
        return _time(landscape, algorithm, digits, False, QUICK_SECONDS)
    except LimitError as refusal:
        return str(refusal).split(":")[0]


def _time(
    landscape: Landscape, algorithm: Algorithm, digits: int | None, variance: bool, seconds: float
) -> HittingTime:
    closed_form = None
    if (
        isinstance(landscape, Space)
        and not is_mixed(landscape)
        and meets(algorithm, *ONE_PLUS_ONE, UNIFORM_START)
        and algorithm.mutation.name in HAVE_CLOSED_TIMES
    ):
        closed_form = formula("mean-time", algorithm.mutation)
    if closed_form and isinstance(landscape, Space) and not variance:
        length = 1 + (landscape.n / 5000) ** 2  # longer rationals make each term slower
        if (landscape.n1 + 1) * (landscape.n2 + 1) * length > _CLOSED_FORM_TERMS_A_SECOND * seconds:
            raise LimitError(
                f"the closed form would take longer than the limit of {seconds:g} s: use `simulate` instead"
            )
        mean = closed_form.at(n1=landscape.n1, n2=landscape.n2, L=landscape.L)._tree
        solution = Solution(Moments(fmpq(1), mean.value, None), digits, [], [])
    else:
        solution = solve_time(landscape, algorithm, digits, variance, seconds)
    moments, digits = solution.moments, solution.digits
    given_hit = None if moments.mean is None else quantity(moments.mean, digits)
    shown = given_hit if given_hit and not solution.trap else INFINITY
    return HittingTime(
        _rational=shown._rational,
        approx=shown.approx,
        interval=shown.interval,
        landscape=landscape,
        algorithm=algorithm,
        hit_probability=quantity(moments.hit_probability, digits),
        given_hit=given_hit,
        variance=None if moments.variance is None else quantity(moments.variance, digits),
        trap=tuple(solution.trap),
        basins=tuple(
            Basin(trap=tuple(trap), probability=quantity(chance, digits or QUICK_DIGITS))
            for trap, chance in solution.basins
        ),
        closed_form=closed_form,
    )
