"""Sums, products, powers, exp and ln, which simplify one another, and the same operations as they are written."""

from collections.abc import Sequence

from flint import arb, fmpq

from symeht.expressions import values
from symeht.expressions.conditions import AND, implies, operands, relation
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, Head, folded, node, number, ordered
from symeht.expressions.values import ONE_VALUE, ZERO_VALUE, Value

_MAX_POWER_BITS = 200_000


def terms_of(expr: Expr) -> tuple[Expr, ...]:
    return operands(ADD, expr)


def factors_of(expr: Expr) -> tuple[Expr, ...]:
    return operands(MUL, expr)


def is_divisor(factor: Expr) -> bool:
    return factor.head is POW and factor.args[1] is MINUS_ONE


def coefficient_and_rest(expr: Expr) -> tuple[fmpq, Expr]:
    """Of a simplified term: 2·x·y gives 2 and x·y."""
    if expr.is_rational:
        return expr.value, ONE
    if expr.head is MUL and expr.args[0].is_rational:
        return expr.args[0].value, node(MUL, *expr.args[1:])
    return ONE_VALUE, expr


def base_and_exponent(expr: Expr) -> tuple[Expr, Expr]:
    if expr.head is EXP:
        return E, expr.args[0]
    return (expr.args[0], expr.args[1]) if expr.head is POW else (expr, ONE)


def _scaled(coefficient: fmpq, factors: Sequence[Expr]) -> Expr:
    if coefficient == 1 and factors:
        return node(MUL, *factors)
    return node(MUL, number(coefficient), *factors)


def _sum(*args: Expr) -> Expr:
    coefficients: dict[Expr, fmpq] = {}
    for arg in args:
        for term in terms_of(arg):
            coefficient, rest = coefficient_and_rest(term)
            coefficients[rest] = coefficients.get(rest, ZERO_VALUE) + coefficient
    terms = [
        _scaled(coefficients[rest], () if rest is ONE else factors_of(rest))
        for rest in ordered(coefficients)
        if coefficients[rest] != 0
    ]
    return node(ADD, *terms) if terms else ZERO


def _product(*args: Expr) -> Expr:
    """Powers of one base are joined if their exponents are multiples of one another."""
    coefficient = ONE_VALUE
    groups: dict[tuple[Expr, Expr], list[Expr]] = {}
    for factor in [factor for arg in args for factor in factors_of(arg)]:
        if factor.is_rational:
            coefficient *= factor.value
        else:
            base, exponent = base_and_exponent(factor)
            groups.setdefault((base, coefficient_and_rest(exponent)[1]), []).append(factor)
    if coefficient == 0:
        return ZERO
    factors = [_joined_powers(base, group) for (base, _), group in groups.items()]
    if any(len(group) > 1 for group in groups.values()):
        return MUL(coefficient, *factors)
    if len(factors) == 1 and factors[0].head is ADD and coefficient != 1:
        return ADD(*(term * coefficient for term in factors[0].args))
    return _scaled(coefficient, ordered(factors))


def _joined_powers(base: Expr, powers: Sequence[Expr]) -> Expr:
    if len(powers) == 1:
        return powers[0]
    return base ** ADD(*(base_and_exponent(power)[1] for power in powers))


def _power(base: Expr, exponent: Expr) -> Expr | None:
    if exponent is ZERO or base is ONE:
        return ONE
    if exponent is ONE:
        return base
    if base.is_rational and exponent.is_rational:
        return folded(POW, (base, exponent), _MAX_POWER_BITS)
    if base.head is EXP:
        return EXP(base.args[0] * exponent)
    if base.head is MUL and exponent.is_integer:
        return MUL(*(factor**exponent for factor in base.args))
    if base.head is POW:
        inner, first = base.args
        is_root = first.is_rational and not first.is_integer
        if exponent.is_integer or is_root or (inner.is_rational and inner.value > 0):
            return inner ** (first * exponent)
    return None


def _exponential(exponent: Expr) -> Expr | None:
    coefficient, rest = coefficient_and_rest(exponent)
    return rest.args[0] ** coefficient if rest.head is LN else None


def _logarithm(value: Value) -> Value:
    values.require_above(value, 0, "the logarithm of a number that is not positive")
    return ZERO_VALUE if value == 1 else arb(value).log()


def _power_facts(power: Expr, base: Expr, exponent: Expr) -> list[Expr]:
    away = node(MUL, base - 1, exponent)
    return [
        implies(base >= 0, power >= 0),
        implies(relation(base, "!=", 0), relation(power, "!=", 0)),
        *(implies(node(AND, base > 0, relation(away, sign, 0)), relation(power, sign, 1)) for sign in "<=>"),
        implies(relation(exponent, "=", 0), relation(power, "=", 1)),
        implies(node(AND, relation(base, "=", 0), exponent > 0), relation(power, "=", 0)),
        implies(relation(base, "=", 0), exponent >= 0),
    ]


def crossing(function: Expr, argument: Expr, at: int, level: int) -> list[Expr]:
    """The facts that an increasing function is below, at and above `level` as its argument is to `at`."""
    return [implies(relation(argument, sign, at), relation(function, sign, level)) for sign in "<=>"]


def anywhere(*_: Expr) -> list[Expr]:
    """The domain of a function that is defined everywhere."""
    return []


ADD: Head = Head(
    "+",
    None,
    sympy="Add",
    value=values.plus,
    simplify=_sum,
    domain=anywhere,
    derivatives=lambda *terms: [ONE] * len(terms),
    keeps_whole=True,
)
MUL: Head = Head(
    "*",
    None,
    sympy="Mul",
    value=values.times,
    simplify=_product,
    domain=anywhere,
    derivatives=lambda *factors: [MUL(*factors[:at], *factors[at + 1 :]) for at in range(len(factors))],
    keeps_whole=True,
)
POW: Head = Head(
    "^",
    2,
    sympy="Pow",
    value=values.raised,
    simplify=_power,
    domain=lambda base, _: [base > 0],
    derivatives=lambda base, exponent: [
        node(MUL, exponent, node(POW, base, exponent - 1)),
        node(MUL, base**exponent, node(LN, base)),
    ],
    facts=_power_facts,
)
EXP: Head = Head(
    "exp",
    latex=r"\exp(#1)",
    sympy="exp",
    value=lambda x: ONE_VALUE if x == 0 else arb(x).exp(),
    simplify=_exponential,
    domain=anywhere,
    derivatives=lambda x: [EXP(x)],
    is_increasing=True,
    facts=lambda value, x: [value > 0, *crossing(value, x, 0, 1)],
)
LN: Head = Head(
    "ln",
    latex=r"\ln(#1)",
    sympy="log",
    value=_logarithm,
    simplify=lambda x: x.args[0] if x.head is EXP else None,
    domain=lambda x: [x > 0],
    derivatives=lambda x: [node(POW, x, MINUS_ONE)],
    is_increasing=True,
    facts=lambda value, x: crossing(value, x, 1, 0),
)
E = node(EXP, ONE)


# What follows builds expressions as they are written.


def negated(value: Expr) -> Expr:
    return number(-value.value) if value.is_rational else node(MUL, MINUS_ONE, value)


def difference(lhs: Expr, rhs: Expr) -> Expr:
    return node(ADD, lhs, negated(rhs))


def inverse(value: Expr) -> Expr:
    return number(1 / value.value) if value.is_rational and value is not ZERO else node(POW, value, MINUS_ONE)


def quotient(top: Expr, bottom: Expr) -> Expr:
    if top.is_rational and bottom.is_rational and bottom is not ZERO:
        return number(top.value / bottom.value)
    return inverse(bottom) if top is ONE else node(MUL, top, inverse(bottom))


def raised(base: Expr, exponent: Expr) -> Expr:
    return node(EXP, exponent) if base is E else node(POW, base, exponent)
