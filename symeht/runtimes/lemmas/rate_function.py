"""The hitting time as a function of the mutation rate."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from flint import arb, fmpq, fmpq_poly, fmpz_poly

from symeht.errors import InputError, require_integer
from symeht.expressions.arithmetic import ADD
from symeht.expressions.arranging import arranged
from symeht.expressions.export import SympyExpr, exported
from symeht.expressions.numbers import to_fmpq
from symeht.expressions.precision import working_precision
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, symbol
from symeht.grades import Grade
from symeht.runtimes.chains.parametric import best_rate, time_polynomials
from symeht.runtimes.lemmas.own_formulas import require_free_name
from symeht.runtimes.lemmas.quantity import INFINITY, Quantity, quantity
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape, describe, require_model, space_of
from symeht.runtimes.model.rate import read_number
from symeht.typesetting.writer import to_latex

_MAX_DIGITS = 100
_READABLE_DEGREE = 24


@dataclass(frozen=True, repr=False, kw_only=True)
class RateFunction:
    """E[T] = `expr`, a rational function of `symbol`, wherever the rate lies in (0, 1] and it is finite."""

    landscape: Landscape
    algorithm: Algorithm
    best: Quantity
    """The value of `symbol` with the least time. Its interval is certain to hold every such value."""
    least_time: Quantity
    grade: Grade = field(default=Grade.EXACT, init=False)
    _symbol: Expr
    _polynomials: tuple[fmpz_poly, fmpz_poly]
    _highest: fmpq  # the value of `symbol` at which the rate is 1

    @cached_property
    def _tree(self) -> Expr:
        top, bottom = (
            ADD(*(int(factor) * self._symbol**power for power, factor in enumerate(polynomial.coeffs())))
            for polynomial in self._polynomials
        )
        return top / bottom

    @property
    def expr(self) -> SympyExpr:
        return exported(self._tree)

    @property
    def symbol(self) -> SympyExpr:
        return exported(self._symbol)

    def at(self, value: object) -> Quantity:
        """The exact time at this value of `symbol`."""
        point = to_fmpq(read_number(self._symbol.name, value))
        if not 0 < point <= self._highest:
            raise InputError(f"{self._symbol.name} must lie in (0, {self._highest}], not at {point}")
        top, bottom = (polynomial(point) for polynomial in self._polynomials)
        return quantity(fmpq(top) / bottom) if bottom else INFINITY

    def latex(self) -> str:
        return rf"\mathbb{{E}}[T] = {to_latex(arranged(self._tree))}"

    def to_json(self) -> dict[str, Any]:
        return {
            "value": to_text(arranged(self._tree)),
            "approx": None,
            "hit_probability": 1.0,
            "grade": self.grade,
            "symbol": self._symbol.name,
            "best": self.best.to_json(),
            "least_time": self.least_time.to_json(),
            "model": describe(self.landscape, self.algorithm),
        }

    def _degrees(self) -> tuple[int, int]:
        return self._polynomials[0].degree(), self._polynomials[1].degree()

    def _repr_latex_(self) -> str | None:
        return rf"$\displaystyle {self.latex()}$" if max(self._degrees()) <= _READABLE_DEGREE else None

    def __repr__(self) -> str:
        top, bottom = self._degrees()
        if max(top, bottom) <= _READABLE_DEGREE:
            value = to_text(arranged(self._tree))
        else:
            value = f"a rational function of {self._symbol.name}, of degree {top} over {bottom}"
        return (
            f"E[T] = {value}  [{self.grade}]\n"
            f"best {self._symbol.name} = {self.best!r}\nleast E[T] = {self.least_time!r}"
        )


def eht_in_rate(landscape: Landscape, algorithm: Algorithm, *, digits: int = 12) -> RateFunction:
    """E[T] for bitwise mutation with a symbolic rate, such as `p` or `c/n`, and the best rate to `digits` digits.

    >>> from symeht import Mutation, Space
    >>> eht_in_rate(Space.bits(1), Algorithm(Mutation("bitwise", rate="p"))).expr
    1/(2*p)
    """
    require_model(landscape, algorithm)
    rate, digits = algorithm.mutation.rate, require_integer("digits", digits, 1, _MAX_DIGITS)
    if not rate or not rate.symbol:
        raise InputError("this needs bitwise mutation with a symbolic rate, such as p or c/n")
    require_free_name(rate)
    top, bottom = time_polynomials(landscape, algorithm)
    if not top:
        raise InputError("every genotype is a target, so T = 0 at every rate")
    (low, high), least = best_rate(top, bottom, int(3.33 * digits) + 16)
    unit = to_fmpq(rate.factor) / (space_of(landscape).n if rate.over_n else 1)
    scaled = [fmpq_poly(polynomial)(fmpq_poly([0, unit])) for polynomial in (top, bottom)]
    top, bottom = scaled[0].numer() * scaled[1].denom(), scaled[1].numer() * scaled[0].denom()
    common = top.content().gcd(bottom.content())
    with working_precision(4 * digits + 64):
        best = low / unit if low == high else arb(low / unit).union(arb(high / unit))
    return RateFunction(
        landscape=landscape,
        algorithm=algorithm,
        _symbol=symbol(rate.symbol),
        best=quantity(best, digits),
        least_time=quantity(least, digits),
        _polynomials=(top // common, bottom // common),
        _highest=1 / unit,
    )
