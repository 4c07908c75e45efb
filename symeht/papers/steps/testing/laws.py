"""A random variable with a named law. It is independent of all others."""

from collections.abc import Callable
from math import comb

from flint import arb, fmpq

from symeht.expressions.laws import law_of
from symeht.expressions.tree import Expr
from symeht.expressions.values import UndefinedError, Value, whole
from symeht.papers.steps.testing.computing import Computer, Frame, UndrawnError
from symeht.papers.steps.testing.worlds import MeaninglessError

_MAX_VALUES = 600
_NEGLIGIBLE = 1e-17
_TAIL_ERROR = 200  # times the last weight; the tail of a slow geometric law is 17 times that


def drawn_from_law(computer: Computer, law: Expr, frame: Frame) -> Value:
    name, parameters = law_of(law), [computer.number(arg, frame) for arg in law.args]
    if name not in ("Bin", "Ber", "Geom", "Poisson"):
        raise MeaninglessError("a law is not drawn from")
    if name != "Poisson" and not 0 <= parameters[-1] <= 1:
        raise UndefinedError("a probability is not between 0 and 1")
    source = (name, repr(frame.subject), *map(str, parameters))
    first = 1 if name == "Geom" and computer.world.interpretation.support[0] != 0 else 0
    if frame.outcome is None:
        return fmpq(first + computer.world.generator("outcome", source).randrange(2))
    if source not in frame.outcome:
        raise UndrawnError(source, _weights(name, parameters))
    return fmpq(first + frame.outcome[source])


def _weights(name: str, parameters: list[Value]) -> list[Value]:
    """Of its values, from the smallest on."""
    last = parameters[-1]
    if name == "Geom":
        return _until_negligible(last, lambda _: 1 - last)
    if name == "Poisson":
        return _until_negligible((-arb(last)).exp(), lambda count: last / count)
    trials = whole(parameters[0]) if name == "Bin" else 1
    if not 0 <= trials <= _MAX_VALUES:
        raise MeaninglessError("a law has too many values")
    return [comb(trials, count) * last**count * (1 - last) ** (trials - count) for count in range(trials + 1)]


def _until_negligible(first: Value, ratio: Callable[[int], Value]) -> list[Value]:
    """The last weight is a ball around 0, which stands for the tail."""
    weights = [arb(first)]
    while len(weights) < _MAX_VALUES:
        weights.append(weights[-1] * ratio(len(weights)))
        if abs(weights[-1]) < _NEGLIGIBLE and weights[-1] < weights[-2]:
            return [*weights, arb(0, (_TAIL_ERROR * weights[-1]).upper())]
    raise MeaninglessError("a law has too many values")
