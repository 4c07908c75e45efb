"""Putting a name in the place of a part of a formula."""

from symeht.expressions.arithmetic import ADD, MUL, POW, base_and_exponent, coefficient_and_rest, factors_of, terms_of
from symeht.expressions.tree import Expr, number, rebuilt


def with_part_named(expr: Expr, part: Expr, name: Expr, as_written: bool = False) -> Expr:
    """In tidied trees, the part may also be some of the terms of a sum, or some of the factors of a product.

    >>> from symeht.expressions.text import to_text
    >>> from symeht.expressions.tree import symbol
    >>> k, n, s = map(symbol, "kns")
    >>> to_text(with_part_named(1 + k - n, n - k, s)), to_text(with_part_named(2 / (k * n), k * n, s))
    ('1 - s', '2/s')
    """
    if expr is part:
        return name
    if not expr.args or not part.symbols <= expr.symbols:
        return expr
    args = [with_part_named(arg, part, name, as_written) for arg in expr.args]
    if expr.head.binds and expr.args[1] in part.symbols:  # the index is not the symbol that the part has
        args[:2] = expr.args[:2]
    if as_written:
        return expr.with_args(args)
    inner = rebuilt(expr, args) if expr.head in (ADD, MUL, POW) else expr.with_args(args)
    return _among_terms(inner, part, name) if part.head is ADD else _among_factors(inner, part, name)


def _among_terms(expr: Expr, part: Expr, name: Expr) -> Expr:
    if expr.head is ADD and expr.args[0].is_rational and (expr - part).is_rational:  # n + 2, for n + 1
        return expr - part + name
    coefficient, rest = coefficient_and_rest(part.args[-1])
    for own, other in map(coefficient_and_rest, terms_of(expr)):
        multiple = number(own / coefficient)
        if other is rest and set(terms_of(multiple * part)) <= set(terms_of(expr)):
            return expr - multiple * part + multiple * name
    return expr


def _among_factors(expr: Expr, part: Expr, name: Expr) -> Expr:
    rest = coefficient_and_rest(part)[1]
    base, exponent = base_and_exponent(factors_of(rest)[-1])
    for other, own in map(base_and_exponent, factors_of(expr)):
        if (
            other is base
            and (power := own / exponent).is_integer
            and set(factors_of(rest**power)) <= {*factors_of(expr)}
        ):
            return expr / part**power * name**power
    return expr
