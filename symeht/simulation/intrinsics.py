"""Machine operations for the CPU kernel, so that it can treat int64 as 64 plain bits.

Mixing uint64 with int64 would make numba compute in floating point.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Pointer(Protocol):
    """Indexing a pointer has no wrap-around test and no reference count, unlike indexing an array."""

    def __getitem__(self, index: int) -> int: ...
    def __setitem__(self, index: int, value: int) -> None: ...


def inlined(function: _Function) -> _Function:
    return cast(_Function, numba.njit(function, forceinline=True, error_model="numpy", _nrt=False))


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """A full disk costs the next run its compilation, and nothing more."""

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def entry_point(function: _Function) -> _Function:
    dispatcher: Any = numba.njit(function, nogil=True, error_model="numpy", _nrt=False)
    with suppress(RuntimeError):  # no folder can be written to
        dispatcher._cache = _OptionalCache(function)
    return cast(_Function, dispatcher)


def _on_words(emit: Callable[..., Any], count: int) -> tuple[Any, Any]:
    return types.int64(*[types.int64] * count), lambda _context, builder, _signature, args: emit(builder, *args)


def _full_product(builder: Any, left: Any, right: Any) -> tuple[Any, Any]:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.trunc(builder.lshr(product, wide(64)), left.type), builder.trunc(product, left.type)


def _high_product(builder: Any, left: Any, right: Any) -> Any:
    return _full_product(builder, left, right)[0]


def _folded_product(builder: Any, left: Any, right: Any) -> Any:
    return builder.xor(*_full_product(builder, left, right))


def _address(_typing: Any, array: Any) -> tuple[Any, Any]:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), emit


def _select(builder: Any, condition: Any, chosen: Any, other: Any) -> Any:
    result = builder.select(builder.icmp_unsigned("!=", condition, condition.type(0)), chosen, other)
    result.set_metadata("unpredictable", builder.module.add_metadata([]))
    return result


address: Callable[[Any], Pointer] = intrinsic(_address)
shift_right: Callable[[int, int], int] = intrinsic(lambda _, word, bits: _on_words(ir.IRBuilder.lshr, 2))
popcount: Callable[[int], int] = intrinsic(lambda _, word: _on_words(ir.IRBuilder.ctpop, 1))
# Numba marks its own signed arithmetic as free of overflow, so sums and products that wrap come from here.
wrapping_add: Callable[[int, int], int] = intrinsic(lambda _, left, right: _on_words(ir.IRBuilder.add, 2))
wrapping_mul: Callable[[int, int], int] = intrinsic(lambda _, left, right: _on_words(ir.IRBuilder.mul, 2))
high_product: Callable[[int, int], int] = intrinsic(lambda _, left, right: _on_words(_high_product, 2))
folded_product: Callable[[int, int], int] = intrinsic(lambda _, left, right: _on_words(_folded_product, 2))
select: Callable[[int, int, int], int] = intrinsic(lambda _, condition, chosen, other: _on_words(_select, 3))
"""`chosen if condition else other` without a branch: a random condition cannot be predicted."""
