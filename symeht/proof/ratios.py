"""Quotients of polynomials in lowest terms, on FLINT."""

from typing import Any

from flint import fmpq_mpoly_ctx

from symeht.proof.clock import check_time
from symeht.proof.terms import StuckError

MAX_ATOMS = 40
_MAX_PRODUCT = 400_000
RING: Any = fmpq_mpoly_ctx.get(("x", MAX_ATOMS), "deglex")


def _times(first: Any, second: Any) -> Any:
    if len(first) * len(second) > _MAX_PRODUCT:
        raise StuckError
    return first * second


class Ratio:
    def __init__(self, top: Any, bottom: Any = None) -> None:
        top = top if hasattr(top, "context") else RING.constant(top)
        if bottom is None:
            self.top, self.bottom = top, RING.constant(1)
            return
        if bottom.is_zero():
            raise StuckError
        check_time()
        common = top.gcd(bottom)
        common *= (bottom / common).leading_coefficient()
        self.top, self.bottom = top / common, bottom / common

    def __add__(self, other: "Ratio") -> "Ratio":
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, None if self.bottom.is_one() else self.bottom)
        top = _times(self.top, other.bottom) + _times(other.top, self.bottom)
        return Ratio(top, _times(self.bottom, other.bottom))

    def __mul__(self, other: "Ratio") -> "Ratio":
        bottom = _times(self.bottom, other.bottom)
        return Ratio(_times(self.top, other.top), None if bottom.is_one() else bottom)

    def __pow__(self, exponent: int) -> "Ratio":
        result, base = Ratio(1), self if exponent >= 0 else Ratio(self.bottom, self.top)
        for _ in range(abs(exponent)):
            result *= base
        return result

    def factors(self) -> tuple[Any, list[tuple[Any, int]]]:
        """A rational, and irreducible polynomials with their exponents."""
        (above, tops), (below, bottoms) = self.top.factor(), self.bottom.factor()
        return above / below, [*tops, *((factor, -count) for factor, count in bottoms)]
