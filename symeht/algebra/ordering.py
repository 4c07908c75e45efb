"""The order in which people write terms and factors: n - k rather than -k + n."""

from typing import Any

import sympy

from symeht.algebra.ranges import OverRange

_SERIES_VARIABLES = frozenset(sympy.symbols("w x y z"))
_TERM_ORDER = "lambda n n1 n2 Q d d1 d2 q k k1 k2 gamma".split()  # noqa: SIM905
_FACTOR_ORDER = "lambda gamma q p L n n1 n2 Q d d1 d2".split()  # noqa: SIM905


def _places(expr: Any, order: list[str]) -> list[tuple[int, str]]:
    names = (symbol.name for symbol in expr.free_symbols)
    return sorted((order.index(name) if name in order else len(order), name) for name in names)


def is_negative_term(term: Any) -> bool:
    return bool(term.as_coeff_Mul()[0].is_extended_negative)


def _degree(term: Any) -> int:
    """A monomial's total degree, or -1 for any other term."""
    powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(term) if not factor.is_Number]
    plain = all(
        base.is_Symbol and base not in _SERIES_VARIABLES and power.is_Integer and power > 0 for base, power in powers
    )
    return sum(int(power) for _, power in powers) if plain else -1


def ordered_terms(expr: Any) -> list[Any]:
    """Plus before minus and constants last, but a series variable's powers after the rest: 1 - p + p z.

    A polynomial with terms of three or more degrees goes by falling degree.
    """

    def key(term: Any) -> Any:
        return (
            bool(term.free_symbols & _SERIES_VARIABLES),
            is_negative_term(term),
            term.has(OverRange),
            term.is_Number or (isinstance(term, sympy.log) and len(expr.args) == 2),  # 1 + ln n
            _places(term, _TERM_ORDER),
            sympy.default_sort_key(term),
        )

    degrees = {term: _degree(term) for term in sympy.Add.make_args(expr)}
    if len(degrees) > 2 and all(degree >= 0 for degree in degrees.values()) and len(set(degrees.values())) > 2:
        return sorted(
            degrees, key=lambda term: (-degrees[term], _places(term, _TERM_ORDER), sympy.default_sort_key(term))
        )
    terms = sorted(sympy.Add.make_args(expr), key=key)
    leader = next((term for term in terms if not is_negative_term(term)), terms[0])
    return [leader, *(term for term in terms if term is not leader)]


def ordered_factors(factors: list[Any]) -> list[Any]:
    """Numbers, symbols, brackets, then each binomial with the powers that belong to it, and sums last."""
    bottoms = sorted(
        {factor.args[1] for factor in factors if isinstance(factor, sympy.binomial)},
        key=lambda bottom: (len(bottom.free_symbols), sympy.default_sort_key(bottom)),
    )

    def key(factor: Any) -> Any:
        base, exponent = factor.as_base_exp()
        kind, group = 4, 0
        if factor.is_number or getattr(factor, "tex", "").startswith("["):  # [w^q] acts on what follows
            kind = 0
        elif isinstance(factor, OverRange):
            kind = 6
        elif isinstance(factor, sympy.binomial):
            kind, group = 3, 2 * bottoms.index(factor.args[1])
        elif not exponent.is_number:
            owners = [place for place, bottom in enumerate(bottoms) if bottom.free_symbols <= exponent.free_symbols]
            kind, group = (3, 2 * owners[-1] + 1) if owners else (2, 0) if base == -1 else (3, 2 * len(bottoms))
        elif isinstance(base, sympy.log):
            kind = 5
        elif base.is_Symbol:
            kind = 5 if base in _SERIES_VARIABLES else 1
        elif base.is_Add:
            kind = 2
        size = len(exponent.free_symbols)
        return kind, group, size, _places(base, _FACTOR_ORDER), sympy.default_sort_key(factor)

    return sorted(factors, key=key)
