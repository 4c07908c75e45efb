"""The value of a tree to a given number of correct bits."""

from flint import arb, fmpq

from symeht.errors import InputError, LimitError
from symeht.expressions.evaluation import MAX_EXACT_TERMS, Point, evaluate
from symeht.expressions.numbers import ends
from symeht.expressions.tree import Expr
from symeht.expressions.values import TooLongError, UndecidedError, UndefinedError

_SPARE_BITS = (64, 1024, 16_384)  # against cancellation


def close_rational(expr: Expr, point: Point, bits: int) -> fmpq | None:
    """Its value, with a relative error below 2^-bits. None if it is undefined."""
    for spare in _SPARE_BITS:
        try:
            value = evaluate(expr, point, bits + spare, MAX_EXACT_TERMS)
        except UndefinedError:
            return None
        except TooLongError:
            raise InputError("the formula has a part that is unknown, endless or too long to evaluate") from None
        except UndecidedError:
            continue
        if not isinstance(value, arb):
            return value
        if value.rel_accuracy_bits() >= bits:
            return ends(value)[0]
    raise LimitError("the value cannot be found to that many digits")
