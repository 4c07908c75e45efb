"""Explicit constants and thresholds: samples propose them, and the inequalities are then proved."""

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from flint import arb, fmpq

from symeht.expressions.arithmetic import LN, terms_of
from symeht.expressions.evaluation import evaluate, holds_at, sign_at
from symeht.expressions.tree import HALF, ONE, Expr, number, substituted
from symeht.expressions.values import UndefinedError
from symeht.papers.proof_kernel.orders.by_inequalities import Bound, Sufficient, sufficient_for
from symeht.papers.proof_kernel.terms import StuckError, require
from symeht.papers.proof_search.asymptotics.regimes import Regime
from symeht.papers.proof_search.asymptotics.series_search import choices
from symeht.papers.proof_search.domain import domain_for
from symeht.papers.proof_search.sampling import Sample
from symeht.papers.proof_search.side_claims import is_proved

_LADDER = (1, 2, 3, 4, 5, 7, 10, 16, 30, 100, 1000, 10**4, 10**6, 10**9)
_MAX_TERMS = 1000
_POINTS_PER_RUNG = 10
_LARGEST_CONSTANT = 10**4
_FARTHEST = 2**200  # for a threshold


class Constants(NamedTuple):
    start: int  # all holds from this value of the variable on
    bounds: list[tuple[Bound, Fraction, Expr]]  # each with its constant, and the inequality that was proved


def constants_for(regime: Regime, seconds: float) -> Constants | None:
    """Which depend on no symbol. Each inequality is given so many seconds."""
    samples = list(_samples(regime))
    for choice in choices(regime.claim) if samples else ():
        with suppress(StuckError, ArithmeticError):
            sufficient = sufficient_for(regime.claim, choice, partial(sign_at, point=samples[-1]))
            return _Finder(regime, samples, sufficient, seconds).constants()
    return None


def _samples(regime: Regime) -> Iterator[Sample]:
    """In the order of the variable."""
    others = regime.symbols - {regime.variable}
    for size in map(number, _LADDER):
        conditions = [substituted(each, {regime.variable: size}) for each in regime.conditions]
        points = domain_for(others, conditions).points if others else [{}]
        for point in points[:: max(1, len(points) // _POINTS_PER_RUNG)]:
            whole = {**point, regime.variable: size.value}
            if all(_is_true(condition, whole) for condition in regime.conditions):
                yield whole


def _is_true(condition: Expr, point: Sample) -> bool | None:
    """None if that cannot be told."""
    try:
        return holds_at(condition, point, 256, _MAX_TERMS)
    except UndefinedError:
        return False
    except ArithmeticError:
        return None


class _Finder:
    def __init__(self, regime: Regime, samples: list[Sample], sufficient: Sufficient, seconds: float) -> None:
        self._regime, self._sufficient, self._seconds = regime, sufficient, seconds
        variable = regime.variable
        needs = [*sufficient.inequalities]
        for bound in sufficient.bounds:
            needs += [bound.size > 0, *([bound.value > 0] if bound.sign == ">=" else [])]
            needs += [variable >= 16] if bound.vanishes else []  # so that each slack is positive
        bad = [point[variable] for point in samples if any(_is_true(need, point) is False for need in needs)]
        self._samples = [point for point in samples if not bad or point[variable] > bad[-1]]
        require(bool(self._samples), "no sample fits")
        self._start = int(self._samples[0][variable].p)

    def constants(self) -> Constants:
        found = [each for bound in self._sufficient.bounds for each in self._settled(bound)]
        require(all(map(self._is_proved, dict.fromkeys(self._sufficient.inequalities))), "a sign is not known")
        return Constants(self._start, found)

    def _is_proved(self, inequality: Expr) -> bool:
        regime = self._regime
        return is_proved(inequality, [*regime.conditions, regime.variable >= self._start], self._seconds)

    def _settled(self, bound: Bound) -> list[tuple[Bound, Fraction, Expr]]:
        variable = self._regime.variable
        for slack in (variable**HALF, LN(variable), LN(LN(variable))) if bound.vanishes else (ONE,):
            for constant in self._guesses(bound, slack):
                if self._is_proved(inequality := bound.inequality(number(constant), slack)):
                    return [(bound, constant, inequality)]
        summands = terms_of(bound.value)
        require(bound.sign == "<=" and len(summands) > 1, "no constant was found")
        return [each for summand in summands for each in self._settled(bound._replace(value=summand))]

    def _guesses(self, bound: Bound, slack: Expr) -> list[Fraction]:
        """None if the ratio seems to have no bound."""
        value, size = bound.inequality(ONE, slack).args
        ratio, ratios = value / size if bound.sign == "<=" else size / value, []
        for point in self._samples:
            with suppress(ArithmeticError):
                ratios.append(float(arb(evaluate(ratio, point, 128, _MAX_TERMS)).mid()))
        if not ratios or not max(ratios) < _LARGEST_CONSTANT:
            return []
        largest = Fraction(max(0, math.ceil(max(ratios) - 1e-9)))
        guesses = [largest, 4 * largest] if largest else [largest, Fraction(1)]
        return guesses if bound.sign == "<=" else [1 / guess for guess in guesses if guess]


def threshold_of(regime: Regime, seconds: float) -> int | None:
    """From where on a relation without order terms holds. It has no symbol but the variable."""
    variable, claim = regime.variable, regime.claim

    def fails(size: int) -> bool:
        return _is_true(claim, {variable: fmpq(size)}) is False

    sizes = sorted({*range(64), *(int(1.25**step) for step in range(18, 622))})
    low = max((size for size in sizes if size < _FARTHEST and fails(size)), default=-1)
    high = next((size for size in sizes if size > low), _FARTHEST)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fails(middle) else (low, middle)
    for start in (high, 2 * high + 2, 10 * high + 100):
        if is_proved(claim, [*regime.conditions, variable >= start], seconds):
            return start
    return None
