"""The hitting probability and the moments of the hitting time, exactly or enclosed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from flint import arb, fmpq

from symeht.errors import LimitError
from symeht.expressions.precision import working_precision
from symeht.runtimes.chains.chain import Chain
from symeht.runtimes.chains.solvers import BallSolver, RationalSolver, Solver
from symeht.runtimes.chains.weights import Value

MAX_EXTRA_BITS = 2**14

_Vector = TypeVar("_Vector")
_Results = TypeVar("_Results", bound=Sequence[Value | None])


class Moments(NamedTuple):
    """Rationals or balls. The mean and the variance are given a hit, which is sure if there is no trap."""

    hit_probability: Value
    mean: Value | None  # None if no run hits
    variance: Value | None  # None unless asked for


def exact_moments(chain: Chain, variance: bool) -> Moments:
    return _moments(chain, RationalSolver(chain), variance)


def enclosed_moments(chain: Callable[[], Chain], digits: int, variance: bool) -> Moments:
    """`chain` is called at each precision that is tried."""

    def compute() -> Moments:
        built = chain()
        return _moments(built, BallSolver(built), variance)

    return to_digits(compute, digits)


def to_digits(compute: Callable[[], _Results], digits: int) -> _Results:
    """Repeat at higher precision until each ball has `digits` digits."""
    bits, extra = int(3.33 * digits) + 8, 64
    while extra <= MAX_EXTRA_BITS:
        with working_precision(bits + extra):
            values = compute()
            balls = [value for value in values if isinstance(value, arb)]
            if all(ball.is_finite() and ball.rel_accuracy_bits() >= bits for ball in balls):
                return values
        extra *= 4
    raise LimitError(f"this chain loses more than {MAX_EXTRA_BITS:,} bits of precision")


def slowest_mean(chain: Chain) -> float:
    """An upper bound on the mean time given a hit, from whichever state is slowest."""

    def means() -> list[arb]:
        solver = BallSolver(chain)
        hits = solver.solve(solver.reward(chain.hit_weights, chain.denominator))
        return [time / hit for time, hit, live in zip(solver.solve(hits), hits, chain.can_hit, strict=True) if live]

    return max((float(mean) * 1.001 for mean in to_digits(means, 6)), default=0.0)


def _moments(chain: Chain, solver: Solver[_Vector], variance: bool) -> Moments:
    # With h the hitting probability and G the solve: E[T; hit] = G h and E[T(T+1)/2; hit] = G G h.
    probability: Value
    if chain.states and not any(chain.can_hit) and sum(chain.start.weights) == chain.start_denominator:
        return Moments(fmpq(), None, None)
    if all(chain.can_hit):
        probability, hits = fmpq(1), solver.reward([1] * len(chain.states))
    else:
        hits = solver.solve(solver.reward(chain.hit_weights, chain.denominator))
        probability = 1 - fmpq(sum(chain.start.weights), chain.start_denominator) + solver.initial_mean(hits)
    times = solver.solve(hits)
    mean = solver.initial_mean(times) / probability
    spread = 2 * solver.initial_mean(solver.solve(times)) / probability - mean - mean * mean if variance else None
    return Moments(probability, mean, spread)
