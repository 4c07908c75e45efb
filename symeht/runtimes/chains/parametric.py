"""E[T] as a rational function of the mutation rate, and the rate that minimises it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz, fmpz_poly

from symeht.errors import LimitError
from symeht.expressions.precision import working_precision
from symeht.runtimes.chains.chain import Chain, SparseRow
from symeht.runtimes.chains.cost import require_affordable, widest_block
from symeht.runtimes.chains.individuals import individuals
from symeht.runtimes.chains.solvers import FractionFreeSolver
from symeht.runtimes.chains.weights import Weight, whole
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape, space_of
from symeht.runtimes.model.mutation import Mutation
from symeht.runtimes.model.needs import UNIFORM_START, require
from symeht.runtimes.model.rate import Rate
from symeht.runtimes.model.space import most_others

MAX_DEGREE = 4000
_MAX_BLOCK = 40

Interval = tuple[fmpq, fmpq]


@dataclass(frozen=True)
class _Indeterminate(Rate):
    """p = 2^bits. Weights are polynomials in p with small coefficients, so these are its digits in that base."""

    bits: int = 0

    def at(self, n: int) -> Fraction:
        return Fraction(2**self.bits)

    def polynomial(self, weight: Weight) -> fmpz_poly:
        """Digits run from -p/2 up to p/2, as coefficients may be negative."""
        coefficients, half, rest = [], 1 << (self.bits - 1), int(whole(weight))
        while rest:
            digit = ((rest + half) & (2 * half - 1)) - half
            coefficients.append(digit)
            rest = (rest - digit) >> self.bits
        return fmpz_poly(coefficients)


class _PolynomialSolver(FractionFreeSolver[fmpz_poly]):
    def __init__(self, chain: Chain, rate: _Indeterminate) -> None:
        rows = [SparseRow(row.states, list(map(rate.polynomial, row.weights))) for row in chain.rows]
        super().__init__(chain, rows, fmpz_poly)

    def _solve_block(
        self, matrix: list[list[fmpz_poly]], sources: list[fmpz_poly]
    ) -> tuple[list[fmpz_poly], fmpz_poly]:
        """Fraction-free Gauss-Jordan. No pivot is 0, as the matrix is diagonally dominant for 0 < p < 1."""
        rows, previous = [[*row, source] for row, source in zip(matrix, sources, strict=True)], fmpz_poly(1)
        for place in range(len(rows)):
            pivot = rows[place]
            for row in rows:
                if row is not pivot:
                    pairs = zip(row, pivot, strict=True)
                    row[:] = [(pivot[place] * own - row[place] * other) // previous for own, other in pairs]
            previous = pivot[place]
        return [row[-1] for row in rows], previous


def time_polynomials(landscape: Landscape, algorithm: Algorithm) -> tuple[fmpz_poly, fmpz_poly]:
    """E[T]'s numerator and denominator in lowest terms, for bitwise mutation with 0 < p < 1."""
    # From a given start, the time at rate 1 need not be the limit of the times below it.
    require("the time as a function of the rate", algorithm, UNIFORM_START)
    space, children = space_of(landscape), algorithm.children

    def with_rate(rate: Rate) -> Algorithm:
        return replace(algorithm, mutation=Mutation("bitwise", rate=rate))

    ordinary = with_rate(Rate(Fraction(1, 2**20)))
    members = individuals(landscape, ordinary)
    require_affordable(members, ordinary, rational=False, seconds=10)
    if (
        members.count**algorithm.population * space.n * children > MAX_DEGREE * algorithm.population
        or round(widest_block(members, algorithm)) > _MAX_BLOCK
    ):
        raise LimitError(
            f"the time as a function of the rate is past the limit of degree {MAX_DEGREE:,}: give the rate a value"
        )
    # All weights of a row together have coefficients that sum, in absolute value, to less than 2^bits.
    members_bits = (algorithm.population + children) * (2 + (algorithm.population + children).bit_length())
    members_bits += children * algorithm.tournament * algorithm.population.bit_length()
    position_bits = (4 * most_others(space) + 4).bit_length()
    rate = _Indeterminate(Fraction(1), bits=(children + 1) * space.n * position_bits + members_bits + 8)
    chain = Chain(individuals(landscape, with_rate(rate)), with_rate(rate))
    chain.can_hit = [True] * len(chain.states)
    solver = _PolynomialSolver(chain, rate)
    numerator, denominator = solver.initial_ratio(solver.solve(solver.reward([1] * len(chain.states))))
    common = numerator.gcd(denominator)
    if denominator(fmpq(1, 2)) * common(fmpq(1, 2)) <= 0:  # so that the denominator comes out positive
        common = -common
    return numerator // common, denominator // common


def best_rate(numerator: fmpz_poly, denominator: fmpz_poly, bits: int) -> tuple[Interval, arb]:
    """An interval that holds every rate in (0, 1] with the least time, and a ball that holds that time.

    The time is finite inside (0, 1) and grows without bound towards 0, so it is least where its slope is 0 or at 1.
    """
    slope = numerator.derivative() * denominator - numerator * denominator.derivative()
    slope //= slope.gcd(slope.derivative())
    candidates = [_narrowed(slope, *interval, bits) for interval in _isolated_roots(slope, fmpq(0), fmpq(1))]
    if denominator(1) != 0:
        candidates.append((fmpq(1), fmpq(1)))
    with working_precision(4 * bits):
        times = [_range(numerator, *interval) / _range(denominator, *interval) for interval in candidates]
        best = [place for place, time in enumerate(times) if _may_be_least(time, times)]
        least = times[best[0]]
        for place in best:
            least = least.min(times[place])
        return (min(candidates[place][0] for place in best), max(candidates[place][1] for place in best)), least


def _may_be_least(time: arb, times: list[arb]) -> bool:
    return not any(other < time for other in times)


def _on(polynomial: fmpz_poly, low: fmpq, high: fmpq) -> fmpq_poly:
    return fmpq_poly(polynomial)(fmpq_poly([low, high - low]))


def _range(polynomial: fmpz_poly, low: fmpq, high: fmpq) -> arb:
    """Shifting first, exactly, keeps the huge coefficients from cancelling inside the balls."""
    shifted = _on(polynomial, low, high)
    return arb(arb_poly(shifted.numer().coeffs())(arb(0).union(1)) / shifted.denom())


def _isolated_roots(polynomial: fmpz_poly, low: fmpq, high: fmpq) -> Iterator[Interval]:
    """Open intervals with one root each, or roots themselves, by Descartes' rule of signs and bisection."""
    mapped = fmpz_poly(_on(polynomial, low, high).numer().coeffs()[::-1])(fmpz_poly([1, 1]))
    signs = [coefficient > 0 for coefficient in mapped.coeffs() if coefficient]
    changes = sum(first != second for first, second in pairwise(signs))
    if changes == 1 and polynomial(low) and polynomial(high):
        yield low, high
    elif changes:
        middle = (low + high) / 2
        yield from _isolated_roots(polynomial, low, middle)
        if polynomial(middle) == 0:
            yield middle, middle
        yield from _isolated_roots(polynomial, middle, high)


def _narrowed(polynomial: fmpz_poly, low: fmpq, high: fmpq, bits: int) -> Interval:
    rising = polynomial(high) > 0
    while high - low > high / fmpz(2) ** bits:
        middle = (low + high) / 2
        value = polynomial(middle)
        if value == 0:
            return middle, middle
        if (value > 0) == rising:
            high = middle
        else:
            low = middle
    return low, high
