"""The functions and constants, one record each. The readers, writers, evaluator and prover all work from these.

Proofs trust what a record says, and `tests/expressions/test_functions.py` tests every field of each.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import permutations

from flint import arb, fmpq, fmpz

from symeht.expressions import values
from symeht.expressions.arithmetic import ADD, EXP, LN, E, anywhere, crossing
from symeht.expressions.conditions import AND, OR, implies, integer, operands, relation
from symeht.expressions.tree import HALF, HEADS, ONE, ZERO, Expr, Head, node, number, ordered
from symeht.expressions.values import (
    ONE_VALUE,
    ZERO_VALUE,
    TooLongError,
    UndecidedError,
    UndefinedError,
    Value,
    stays_exact,
    whole,
)

_MAX_FACTORS = 2000  # of a binomial whose upper entry is not whole
_SMALL_BINOMIAL = 2000  # up to this upper entry, a binomial is always exact
_MAX_ORDER = 60  # of a value of zeta that is written with pi
_MAX_POLYLOG_ORDER = 1000

PI = node(Head("pi", 0, "pi", r"\pi", sympy="Pi", value=arb.pi, domain=anywhere))
EULER = node(Head("euler", 0, "euler", r"\gamma", sympy="EulerGamma", value=arb.const_euler, domain=anywhere))
INFINITY = node(Head("oo", 0, "oo", r"\infty", sympy="Infinity"))  # only as the end of a range or an interval


def _extreme(head: Head, direction: int, args: tuple[Expr, ...]) -> Expr:
    """Without the arguments that another one exceeds by a number."""
    kept: list[Expr] = []
    for arg in [part for given in args for part in operands(head, given)]:
        rival = next((other for other in kept if (arg - other).is_rational), None)
        if rival is None:
            kept.append(arg)
        elif direction * (arg - rival).value > 0:
            kept[kept.index(rival)] = arg
    if INFINITY in kept and len(kept) > 1:
        kept = [INFINITY] if direction > 0 else [arg for arg in kept if arg is not INFINITY]
    return node(head, *ordered(kept))


MAX: Head = Head(
    "max",
    None,
    latex=r"\max",
    sympy="Max",
    value=values.larger,
    simplify=lambda *args: _extreme(MAX, 1, args),
    domain=anywhere,
    keeps_whole=True,
    facts=lambda value, *args: [
        *(value >= arg for arg in args),
        node(OR, *(relation(value, "=", arg) for arg in args)),
    ],
    special_cases=lambda *args: [
        ([larger >= smaller], MAX(*(arg for arg in args if arg is not smaller)))
        for larger, smaller in permutations(args, 2)
    ],
)
MIN: Head = Head(
    "min",
    None,
    latex=r"\min",
    sympy="Min",
    value=lambda *args: -values.larger(*(-arg for arg in args)),
    simplify=lambda *args: _extreme(MIN, -1, args),
    definition=lambda *args: -MAX(*(-arg for arg in args)),
    domain=anywhere,
)
ABS = Head("abs", latex=r"\lvert #1 \rvert", sympy="Abs", value=abs, definition=lambda x: MAX(x, -x), domain=anywhere)
FLOOR: Head = Head(
    "floor",
    latex=r"\lfloor #1 \rfloor",
    sympy="floor",
    value=values.rounded_down,
    domain=anywhere,
    is_whole=True,
    facts=lambda value, x: [
        value <= x,
        x < value + 1,
        *(implies(x >= edge, value >= edge) for edge in (-1, 0, 1)),
        *(implies(x < edge, value <= edge - 1) for edge in (-1, 0, 1)),
    ],
    special_cases=lambda x: [([integer(x)], x)],
)
CEIL = Head(
    "ceil",
    latex=r"\lceil #1 \rceil",
    sympy="ceiling",
    value=lambda x: -values.rounded_down(-x),
    definition=lambda x: -FLOOR(-x),
    domain=anywhere,
)


def _factorial(value: Value) -> Value:
    count = whole(value)
    if count < 0:
        raise UndefinedError("the factorial of a negative number")
    return fmpq(fmpz.fac_ui(fmpz(count))) if stays_exact(count * count.bit_length()) else arb(count + 1).gamma()


def _bernoulli_series(x: Expr, count: int, bounded: Expr, weight: Callable[[int], Expr]) -> Expr:
    """The sum of weight(j)·B_j/x^j over the first even j, and what is left of it."""
    places = range(2, count + 2, 2)
    terms = [weight(place) * number(fmpq.bernoulli(place)) / x**place for place in places]
    return ADD(*terms, bounded / x ** (places[-1] + 2))


def _stirling(x: Expr, count: int, bounded: Expr) -> Expr:
    correction = x * _bernoulli_series(x, count, bounded, lambda place: ONE / (place * (place - 1)))
    return (2 * PI * x) ** HALF * EXP(x * LN(x) - x) * EXP(correction)


FACTORIAL = Head(
    "factorial",
    latex="#1!",
    sympy="factorial",
    value=_factorial,
    domain=lambda n: [integer(n), n >= 0],
    is_whole=True,
    facts=lambda value, _: [value >= 1],
    at_infinity=_stirling,
)
# 1/n!, and 0 for n < 0. With it, a binomial is a product of factorials outside its support too.
INVERSE_FACTORIAL = Head(
    "1/factorial",
    text="(1/factorial(#1))",
    latex=r"\frac{1}{#1!}",
    value=lambda n: ZERO_VALUE if whole(n) < 0 else 1 / _factorial(n),
    domain=lambda n: [integer(n)],
    facts=lambda value, n: [implies(n >= 0, value > 0), implies(n < 0, relation(value, "=", 0))],
)


def _binomial(top: Value, bottom: Value) -> Value:
    size = whole(bottom)
    if size < 0:
        return ZERO_VALUE
    if isinstance(top, fmpq) and top.q == 1:
        count = int(top.p)
        return _small_binomial(count, size) if size <= count <= _SMALL_BINOMIAL else _whole_binomial(count, size)
    if size > _MAX_FACTORS:
        raise TooLongError
    product: Value = ONE_VALUE
    for place in range(size):
        product = values.shortened(product * (top - place) / (place + 1))
    return product


@lru_cache(maxsize=50_000)
def _small_binomial(count: int, size: int) -> fmpq:
    """Nested sums ask for the same ones again and again."""
    return fmpq(fmpz.bin_uiui(count, size))


def _whole_binomial(count: int, size: int) -> Value:
    if count < 0:
        mirrored = _whole_binomial(size - count - 1, size)
        return -mirrored if size % 2 else mirrored
    if size > count:
        return ZERO_VALUE
    size = min(size, count - size)
    if stays_exact(min(count, size * (3 * count // (size + 1)).bit_length())):
        return fmpq(fmpz(count - size + 1).rising(size) // fmpz.fac_ui(fmpz(size)))
    return (arb(count + 1).lgamma() - arb(size + 1).lgamma() - arb(count - size + 1).lgamma()).exp()


def _short_binomial(top: Expr, bottom: Expr) -> Expr | None:
    if bottom.is_integer and bottom.value < 0:
        return ZERO
    return {ZERO: ONE, ONE: top}.get(bottom)


def _binomial_facts(value: Expr, top: Expr, bottom: Expr) -> list[Expr]:
    inside = node(AND, bottom >= 0, top >= bottom)
    return [
        implies(inside, value >= 1),
        implies(bottom < 0, relation(value, "=", 0)),
        implies(node(AND, relation(FLOOR(top), "=", top), top >= 0, top < bottom), relation(value, "=", 0)),
    ]


BINOMIAL = Head(
    "binomial",
    2,
    latex=r"\binom{#1}{#2}",
    sympy="binomial",
    value=_binomial,
    simplify=_short_binomial,
    domain=lambda _, bottom: [integer(bottom)],
    keeps_whole=True,
    facts=_binomial_facts,
)


def _harmonic(value: Value) -> Value:
    if value < 0:
        raise UndefinedError("the harmonic number of a negative number")
    if not value >= 0:
        raise UndecidedError
    if isinstance(value, fmpq) and value.q == 1 and stays_exact(3 * value.p):
        return fmpq.harmonic(int(value.p))
    return arb(value + 1).digamma() + arb.const_euler()


def _harmonic_series(x: Expr, count: int, bounded: Expr) -> Expr:
    return LN(x) + EULER + 1 / (2 * x) - _bernoulli_series(x, count, bounded, lambda place: ONE / place)


# H(x) = ψ(x + 1) + γ between the integers.
HARMONIC = Head(
    "H",
    latex="H_{#1}",
    sympy="harmonic",
    value=_harmonic,
    domain=lambda x: [x >= 0],
    is_increasing=True,
    facts=lambda value, x: [*crossing(value, x, 0, 0), *crossing(value, x, 1, 1), value >= 0],
    recurrence=lambda value, x: value + 1 / (x + 1),
    at_infinity=_harmonic_series,
)


def _gamma(value: Value) -> Value:
    if not isinstance(value, fmpq) or value.q != 1:
        return arb(value).gamma()
    if value <= 0:
        raise UndefinedError("Gamma has a pole there")
    return _factorial(value - 1)


def _gamma_of_a_half(x: Expr) -> Expr | None:
    if not (x.is_rational and x.value.q == 2 and 0 < x.value < 100):
        return None
    count = x - HALF
    return FACTORIAL(2 * count) / (4**count * FACTORIAL(count)) * PI**HALF


GAMMA: Head = Head(
    "Gamma",
    latex=r"\Gamma(#1)",
    spoken="gamma function",
    sympy="gamma",
    value=_gamma,
    simplify=_gamma_of_a_half,
    domain=lambda x: [x > 0],
    derivatives=lambda x: [GAMMA(x) * (HARMONIC(x) - 1 / x - EULER)],
    facts=lambda value, x: [implies(x > 0, value > 0)],
    special_cases=lambda x: [([integer(x), x >= 1], FACTORIAL(x - 1))],
    recurrence=lambda value, x: x * value,
    at_infinity=lambda x, count, bounded: _stirling(x, count, bounded) / x,
)


def _erf_series(x: Expr, count: int, bounded: Expr) -> Expr:
    terms = [ONE]
    for place in range(1, count):
        terms.append(terms[-1] * (1 - 2 * place) / (2 * x**2))
    return 1 - EXP(-(x**2)) / (x * PI**HALF) * ADD(*terms, bounded / x ** (2 * count))


ERF: Head = Head(
    "erf",
    latex=r"\operatorname{erf}(#1)",
    sympy="erf",
    value=lambda x: ZERO_VALUE if x == 0 else arb(x).erf(),
    simplify=lambda x: -ERF(-x) if (-x).size < x.size else None,
    domain=anywhere,
    derivatives=lambda x: [2 * EXP(-(x**2)) / PI**HALF],
    is_increasing=True,
    facts=lambda value, x: [value > -1, value < 1, *crossing(value, x, 0, 0)],
    at_infinity=_erf_series,
)


def _zeta(value: Value) -> Value:
    if values.sign(value - 1) == 0:
        raise UndefinedError("zeta has a pole there")
    return arb(value).zeta()


def _zeta_of_an_even_number(s: Expr) -> Expr | None:
    if not (s.is_integer and 0 < s.value <= _MAX_ORDER and s.value.p % 2 == 0):
        return None
    return number(abs(fmpq.bernoulli(int(s.value.p)))) * (2 * PI) ** s / (2 * FACTORIAL(s))


ZETA = Head(
    "zeta",
    latex=r"\zeta(#1)",
    spoken="zeta function",
    sympy="zeta",
    value=_zeta,
    simplify=_zeta_of_an_even_number,
    domain=lambda s: [s > 1],
    facts=lambda value, s: [implies(s > 1, value > 1, value * (s - 1) > 1, (value - 1) * (s - 1) < 1)],
    at_infinity=lambda s, count, bounded: ADD(*(k**-s for k in range(1, count + 1)), bounded * (count + 1) ** -s),
)


def _polylog(order: Value, value: Value) -> Value:
    if not abs(arb(order)) <= _MAX_POLYLOG_ORDER:
        raise TooLongError
    if value == 0:
        return ZERO_VALUE
    if value == 1 and order > 1:
        return _zeta(order)
    if not value < 1:
        raise TooLongError  # it is real there only for some orders
    return arb(value).polylog(arb(order))


POLYLOG: Head = Head(
    "Li",
    2,
    latex=r"\operatorname{Li}_{#1}(#2)",
    sympy="polylog",
    value=_polylog,
    simplify=lambda s, x: ZETA(s) if x is ONE and s.is_rational and s.value > 1 else None,
    domain=lambda _, x: [x < 1],
    derivatives=lambda s, x: [None, POLYLOG(s - 1, x) / x],
    facts=lambda value, _, x: [implies(node(AND, x > 0, x < 1), value > x)],
    special_cases=lambda s, x: [
        ([relation(s, "=", 1), x < 1], -LN(1 - x)),
        ([relation(s, "=", 0), x < 1], x / (1 - x)),
    ],
)


def _lambert(value: Value) -> Value:
    values.require_above(value, -arb(-1).exp(), "W of a number below -1/e")
    return ZERO_VALUE if value == 0 else arb(value).lambertw()


def _lambert_series(x: Expr, _: int, bounded: Expr) -> Expr:
    first, second = LN(x), LN(LN(x))
    return first - second + second / first + bounded * (second / first) ** 2


# The principal branch.
LAMBERT_W: Head = Head(
    "W",
    latex="W(#1)",
    spoken="Lambert",
    sympy="LambertW",
    value=_lambert,
    simplify=lambda x: ONE if x is E else None,
    domain=lambda x: [x >= -1 / E],
    derivatives=lambda x: [1 / (x + EXP(LAMBERT_W(x)))],
    is_increasing=True,
    facts=lambda value, x: [relation(value * EXP(value), "=", x), value >= -1, *crossing(value, x, 0, 0)],
    at_infinity=_lambert_series,
)


def named_functions() -> dict[str, Head]:
    """Those that a user can call by name in the claim syntax."""
    return {name: head for name, head in HEADS.items() if name.isalpha() and head.value and head.arity != 0}
