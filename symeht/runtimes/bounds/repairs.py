"""A lower bound that holds for every survival rule and parent choice. proofs.py has its proof."""

from collections import Counter
from fractions import Fraction

from flint import arb

from symeht.runtimes.bounds.reach import Inapplicable, Reach, any_of, power
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import start_of
from symeht.runtimes.model.mutation import strength
from symeht.runtimes.model.space import neighbours_in
from symeht.runtimes.model.table import Table

_TERMS = 4000
_TAIL = 14  # the sum ends about where its terms are e^-14


def repairs(reach: Reach, algorithm: Algorithm) -> arb:
    wrong = _wrong_positions(reach, algorithm)
    chances = {values: _repair_chance(reach, values) for values in wrong}
    lineages = 1 if algorithm.start else algorithm.population * reach.optima

    def survival(generation: int) -> arb:
        hit = arb(lineages)
        for values, positions in wrong.items():
            repaired = any_of(chances[values], algorithm.children * generation) if generation else arb()
            hit *= power(repaired if algorithm.start else (1 + (values - 1) * repaired) / values, positions)
        return (1 - hit).max(0)

    slowest = min(map(float, chances.values())) * algorithm.children
    length = float(arb(lineages * reach.n).log() + _TAIL) / max(slowest, 1e-300)
    stride = int(length / _TERMS) + 1
    # P(T > t) falls, so a stride of generations can be charged at its last one.
    return stride * sum((survival(t) for t in range(stride - 1, int(length) + stride, stride)), arb())


def _wrong_positions(reach: Reach, algorithm: Algorithm) -> Counter[int]:
    """How many positions of each alphabet can be wrong in a first member."""
    landscape, radices = reach.landscape, reach.space.radices
    if not (start := start_of(landscape, algorithm)):
        return Counter(radices)
    if reach.optima > 1:
        raise Inapplicable("from a given start, it needs a fitness with one optimum")
    optimum = landscape.optima[0] if isinstance(landscape, Table) else (1,) * reach.n
    return Counter(values for values, own, right in zip(radices, start, optimum, strict=True) if own != right)


def _repair_chance(reach: Reach, values: int) -> arb:
    """That one mutation repairs a given wrong position with this many values."""
    if reach.mutation.name == "offspring-fair":
        return 1 / arb(neighbours_in(reach.space))
    law = strength(reach.mutation, reach.space)
    if not isinstance(law, Fraction) and (law.by_distance or len(law.rows[0]) > 1):
        raise Inapplicable("it needs a fixed number of mutated positions, or independent ones")
    mutates = law if isinstance(law, Fraction) else Fraction(law.most, reach.n)
    return arb(mutates.numerator) / (mutates.denominator * (values - 1))
