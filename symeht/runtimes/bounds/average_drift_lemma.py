"""The average drift lemma, applied to one model."""

from functools import cached_property, reduce

from flint import arb, fmpq

from symeht.errors import InputError, LimitError
from symeht.expressions.numbers import decimal, ends, to_fmpq
from symeht.expressions.precision import working_precision
from symeht.grades import Grade
from symeht.runtimes.bounds.reach import PRECISION, Reach
from symeht.runtimes.bounds.result import Bound, rounded_outwards
from symeht.runtimes.chains.chain import Chain
from symeht.runtimes.chains.evolution import Averages, highest_average
from symeht.runtimes.chains.times import build_chain
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape, require_model
from symeht.runtimes.model.needs import LAMBDA_PLUS_LAMBDA, meets
from symeht.runtimes.model.rate import read_number
from symeht.runtimes.model.space import Space

_CHAIN_SECONDS = 20.0


class AverageDriftLemma:
    """Lemma 1 (He and Yao). Let Δ_t be the expected fall in distance in generation t, given T > t.

    If Δ_t ≤ c for every t, then E[T] ≥ E[d(ξ0)]/c. If Δ_t ≥ c > 0 for every t, then E[T] ≤ E[d(ξ0)]/c.
    The hypothesis is checked, on the exact chain where that is within reach. The bound is `proved` if it holds
    and `conditional` if it is undecided. Without c, the best c that can be proved is taken.

    >>> lemma = AverageDriftLemma(Space.bits(4), Algorithm("one-bit"))
    >>> lemma.upper_bound("1/5")
    E[T] <= 10.0001     lemma-1        [proved]
    >>> lemma.lower_bound("1/2")
    Traceback (most recent call last):
    symeht.errors.InputError: the hypothesis is false: the average drift in generation 0 is 0.533333, above c = 1/2
    """

    def __init__(self, landscape: Landscape, algorithm: Algorithm) -> None:
        require_model(landscape, algorithm)
        self._landscape, self._algorithm = landscape, algorithm
        with working_precision(PRECISION):
            self._reach = Reach(landscape, algorithm.mutation)
        if not self._reach.farthest:
            raise InputError("every genotype is a target, so there is no drift")
        if self._reach.start_distance(algorithm) == 0:
            raise InputError("the start is a target, so there is no drift")

    def lower_bound(self, c: object = None) -> Bound:
        return self._bound("lower", c)

    def upper_bound(self, c: object = None) -> Bound:
        return self._bound("upper", c)

    @cached_property
    def _chain(self) -> Chain | None:
        try:
            return build_chain(self._landscape, self._algorithm, _CHAIN_SECONDS)
        except LimitError:
            return None

    def _averages(self, sign: int) -> Averages:
        """Of the drift times `sign`."""
        reach, chain = self._reach, self._chain
        distances = range(1, reach.farthest + 1)
        if chain:
            return highest_average(chain, [arb(sign * fall) / chain.denominator for fall in chain.distance_falls])
        if not meets(self._algorithm, *LAMBDA_PLUS_LAMBDA) or not reach.bounds_apply:
            return Averages([], arb(reach.n))
        if sign > 0:
            return Averages(
                [], reduce(arb.max, (reach.highest_drift_bound(d, self._algorithm.population) for d in distances))
            )
        if isinstance(self._landscape, Space):  # the best member alone, and nothing is ever lost
            return Averages([], -reduce(arb.min, (sum(reach.least[d][:d], arb()) for d in distances)))
        return Averages([], arb(reach.n))

    def _bound(self, side: str, given: object) -> Bound:
        sign = 1 if side == "lower" else -1
        with working_precision(PRECISION):
            averages = self._averages(sign)
            certain = sign * ends(averages.ceiling)[1]
            c = certain if given is None else to_fmpq(read_number("c", given))
            if c <= 0:
                raise InputError("c must be positive" if given is not None else "no positive c can be proved here")
            for t, average in enumerate(averages.first):
                if average > arb(sign * c):
                    drift, place = decimal(sign * ends(average)[0], 6), "above" if sign > 0 else "below"
                    raise InputError(
                        f"the hypothesis is false: the average drift in generation {t} is {drift}, {place} c = {c}"
                    )
            time = sum(self._reach.initial_tail(self._algorithm)[1:], arb()) / arb(c)
            if sign * c >= sign * certain or self._holds_in_every_state(sign, c):
                return rounded_outwards("lemma-1", side, time)
            premise = f"in every generation the average drift is at {'most' if sign > 0 else 'least'} {c}"
            return rounded_outwards("lemma-1", side, time, Grade.CONDITIONAL, premises=(premise,))

    def _holds_in_every_state(self, sign: int, c: fmpq) -> bool:
        """In exact arithmetic, which can see equality."""
        chain = self._chain
        return chain is not None and all(
            sign * fmpq(fall, chain.denominator) <= sign * c for fall in chain.distance_falls
        )
