"""The expected time of a family of models, as a closed form or as exact values."""

import time
from collections.abc import Callable
from fractions import Fraction

from symeht.errors import InputError, LimitError
from symeht.expressions.functions import HARMONIC
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, Expr, fresh_symbol, number
from symeht.runtimes.lemmas.closed_times import HAVE_CLOSED_TIMES
from symeht.runtimes.lemmas.hitting_time import eht
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape, Problem, require_model
from symeht.runtimes.model.needs import ONE_PLUS_ONE, UNIFORM_START, meets
from symeht.runtimes.model.space import Space, is_mixed

Family = Callable[[int], tuple[Landscape, Algorithm]]  # a model for each size
_SIZES = (*range(8, 30), *range(30, 241, 7))  # odd and even, so that a time that depends on parity fits no series
_MOST_VALUES = 32
_DIGITS = 120


def model_at(family: Family, size: int) -> tuple[Landscape, Algorithm]:
    model = family(size)
    if not (isinstance(model, tuple) and len(model) == 2):
        raise InputError("a family of models is a function that returns a space or a problem, and an algorithm")
    require_model(*model)
    return model


def closed_time(family: Family, size: Expr) -> Expr | None:
    """If one formula is that of the family at every size tried."""
    formulas = {_closed_time(*model_at(family, each), each, size) for each in _SIZES[-12:]}
    return formulas.pop() if len(formulas) == 1 else None


def _closed_time(landscape: Landscape, algorithm: Algorithm, value: int, size: Expr) -> Expr | None:
    """Of the (1+1), if all positions have the same alphabet."""
    space = landscape.space if isinstance(landscape, Problem) else landscape
    if not isinstance(space, Space) or is_mixed(space) or not meets(algorithm, *ONE_PLUS_ONE, UNIFORM_START):
        return None
    if space.n1 and space.n2 and space.L > 1:
        return None
    n, wrong_values = size + space.n - value, space.L if space.n2 else 1
    mutation = algorithm.mutation
    if landscape is space and mutation.name in HAVE_CLOSED_TIMES:
        # From distance d the time is n·L·H(d), and H(d) is the sum of (1 − Pr[k given positions are right])/k.
        k = fresh_symbol("k", [size])
        return n * wrong_values * (HARMONIC(n) - SUM((ONE / (wrong_values + 1)) ** k / k, k, 1, n))
    if not (isinstance(landscape, Problem) and landscape.name == "leadingones" and wrong_values == 1):
        return None
    # Each level is visited with probability 1/2, and left with probability 1/n or p·(1 − p)^level.
    if mutation.name in HAVE_CLOSED_TIMES:
        return n**2 / 2
    if mutation.name != "bitwise" or mutation.rate is None or not 0 < mutation.rate.at(space.n) < 1:
        return None
    p = number(mutation.rate.at(space.n) * space.n) / n
    return ((1 - p) ** (1 - n) - (1 - p)) / (2 * p**2)


def exact_times(family: Family, seconds: float) -> dict[int, Fraction]:
    """At the largest sizes that are reached in about so long."""
    times, end, cost = dict[int, Fraction](), time.monotonic() + seconds, 0.0
    for size in _SIZES:
        start = time.monotonic()
        if start + 1.5 * cost > end:
            break
        try:
            approx = eht(*model_at(family, size), digits=_DIGITS).approx
        except InputError as refusal:
            if isinstance(refusal, LimitError):
                break
            if size == _SIZES[-1] or times:
                raise
            continue  # the model needs more positions
        if approx == "oo":
            raise InputError(f"the expected time is infinite at size {size}, so it has no series")
        times[size], cost = Fraction(approx), time.monotonic() - start
    return dict(list(times.items())[-_MOST_VALUES:])
