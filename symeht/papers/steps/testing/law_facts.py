"""What is known of a variable from its law: its moments, and for a continuous law its tails."""

from collections.abc import Iterator
from typing import NamedTuple

from symeht.expressions.arithmetic import EXP, MUL
from symeht.expressions.conditions import TRUE, cases
from symeht.expressions.functions import ABS, ERF, MAX, MIN, PI
from symeht.expressions.laws import continuous_law_of, law_of
from symeht.expressions.tree import ONE, ZERO, Expr, fresh_symbol, node
from symeht.expressions.uninterpreted import EXPECTATION, SIZE, VARIANCE
from symeht.papers.steps.claim import Definition, Known, Relation
from symeht.papers.steps.testing.tail_bounds import MEAN, VAR, chance


class _Moments(NamedTuple):
    mean: Expr
    variance: Expr


def facts_from_law(definition: Definition) -> Iterator[Known]:
    """None unless it gives a variable a law."""
    variable, law = definition.use, definition.body
    if not definition.is_law or (moments := _moments_of(law)) is None:
        return
    facts = [(node(VARIANCE, VAR, variable), moments.variance)]
    mean_of_failures = [moments.mean - 1] if law_of(law) == "Geom" else []  # many count only those
    for mean in (moments.mean, *mean_of_failures):
        facts += [(_mean(variable), mean), (_mean(variable**2), moments.variance + mean**2)]
    if continuous_law_of(law):
        facts += _of_continuous_law(variable, law).items()
    yield from (Known(Relation(quantity, "=", value), definition.place) for quantity, value in facts)


def _moments_of(law: Expr) -> _Moments | None:
    match law_of(law) or continuous_law_of(law), law.args:
        case "Bin", (trials, p):
            return _Moments(trials * p, trials * p * (1 - p))
        case "Ber", (p,):
            return _Moments(p, p * (1 - p))
        case "Geom", (p,):
            return _Moments(1 / p, (1 - p) / p**2)
        case "Poisson", (mean,):
            return _Moments(mean, mean)
        case "Normal", (mean, variance):
            return _Moments(mean, variance)
        case "Exponential", (rate,):
            return _Moments(1 / rate, 1 / rate**2)
        case "Uniform", (low, high):
            return _Moments((low + high) / 2, (high - low) ** 2 / 12)
    return None


def _of_continuous_law(variable: Expr, law: Expr) -> dict[Expr, Expr]:
    """The tails, and the moment generating function. A step may have anything in the place of their argument."""
    point = fresh_symbol("x", variable.symbols | law.symbols)
    below, generating = _distribution_and_generating_function(law, point)
    values = {_mean(node(EXP, node(MUL, point, variable))): generating}
    for sign, value in {"<": below, "<=": below, ">": 1 - below, ">=": 1 - below}.items():
        values[chance(variable, sign, point)] = value
    if continuous_law_of(law) == "Normal" and law.args[0] is ZERO:
        for size in (ABS(variable), node(SIZE, variable)):
            values[_mean(size)] = (2 * law.args[1] / PI) ** (ONE / 2)
            values |= {chance(size, sign, point): 2 * (1 - below) for sign in (">", ">=")}
    return values


def _distribution_and_generating_function(law: Expr, point: Expr) -> tuple[Expr, Expr]:
    if continuous_law_of(law) == "Normal":
        mean, variance = law.args
        below = (1 + ERF((point - mean) / (2 * variance) ** (ONE / 2))) / 2
        return below, EXP(mean * point + variance * point**2 / 2)
    if continuous_law_of(law) == "Exponential":
        [rate] = law.args
        return cases([(1 - EXP(-rate * point), point > 0), (ZERO, TRUE)]), rate / (rate - point)
    low, high = law.args
    below = node(MIN, ONE, node(MAX, ZERO, (point - low) / (high - low)))
    return below, (EXP(high * point) - EXP(low * point)) / ((high - low) * point)


def _mean(variable: Expr) -> Expr:
    return node(EXPECTATION, MEAN, variable)
