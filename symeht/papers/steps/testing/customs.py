"""What a letter usually stands for, if the paper does not say."""

from collections.abc import Iterator, Sequence
from functools import partial

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, EXP, LN, POW, E, negated
from symeht.expressions.functions import BINOMIAL, ERF, EULER, GAMMA, HARMONIC, INFINITY, LAMBERT_W, MAX, PI
from symeht.expressions.ranges import MAXIMUM, SUM, is_range
from symeht.expressions.tree import (
    CALL,
    ONE,
    TWO,
    ZERO,
    Expr,
    call,
    node,
    number,
    ordered,
    subtrees,
    symbol,
    symbols_in,
)
from symeht.papers.steps.claim import Definition
from symeht.papers.steps.testing.letters import is_capital, letter_and_subscript, name_of, named_parts

_custom = partial(Definition, is_custom=True)
_X, _N, _K = symbol("x"), symbol("n"), symbol("k")
_ROOT_OF_TWO = TWO ** (ONE / 2)
_CONSTANTS = _custom(symbol("e"), (), E), _custom(symbol("pi"), (), PI)
_EULER = _custom(symbol("gamma"), (), EULER)
_GOLDEN = tuple(_custom(symbol(name), (), (1 + number(5) ** (ONE / 2)) / 2) for name in ("phi", "varphi"))
_IDENTITY = _custom(symbol("I"), (), ONE)
_C_N_K = node(opaque.UPPER_INDEX, node(opaque.FAMILY, call("C"), _N), _K)
_FUNCTIONS = {  # by their letters
    "Gamma": ("the gamma function", {"Gamma": node(GAMMA, _X)}),
    "W": ("Lambert's function", {"W": node(LAMBERT_W, _X)}),
    "H": ("the binary entropy", {"H": -(_X * LN(_X) + (1 - _X) * LN(1 - _X)) / LN(2)}),
    "Phi": (
        "the normal distribution",
        {
            "Phi": (1 + ERF(_X / _ROOT_OF_TWO)) / 2,
            **dict.fromkeys(("phi", "varphi"), EXP(-(_X**2) / 2) / (2 * PI) ** (ONE / 2)),
        },
    ),
}


def usual_meanings(sides: Sequence[Expr]) -> Iterator[tuple[tuple[Definition, ...], str]]:
    """The definitions that may apply to a step, each with the words that say so."""
    free, parts = symbols_in(*sides), [part for side in sides for part in subtrees(side)]
    if any(each.use in free for each in _CONSTANTS):
        yield _CONSTANTS, "with the usual e and pi"
    bases = {part.args[0] for part in parts if part.head is POW}
    if golden := tuple(each for each in _GOLDEN if each.use in bases):
        yield golden, "with the golden ratio"
    if _IDENTITY.use in free and any(is_capital(each.name) for each in free - {_IDENTITY.use}):
        yield (_IDENTITY,), "with I as the identity"
    if _EULER.use in free and any(side.has(HARMONIC, SUM) for side in sides):
        yield (_EULER,), "with Euler's gamma"
    if statistics := tuple(_statistics_of_families(parts, free)):
        yield statistics, "with the usual " + " and ".join(each.use.name for each in statistics)
    if degrees := tuple(_degrees(parts)):
        yield degrees, "with the usual degrees"
    raised = {letter_and_subscript(name_of(part))[0] for part in parts if part.head is opaque.UPPER_INDEX}
    if "C" in raised:
        yield (_custom(_C_N_K, (_N, _K), node(BINOMIAL, _N, _K)),), "with C as a binomial coefficient"
    called = {part.name for part in parts if part.head is CALL and len(part.args) == 1}
    for letter, (meaning, formulas) in _FUNCTIONS.items():
        if letter in called:
            definitions = (_custom(call(name, _X), (_X,), body) for name, body in formulas.items())
            yield tuple(definitions), f"with {letter} as {meaning}"


def positive_and_negative_parts(parts: Sequence[Expr]) -> Iterator[Definition]:
    """x^+ and x^-, or a_i^+ and a_i^-, in a step that has their letter without a sign too. Neither is negative."""
    names = {name_of(part) for part in parts}
    for part in parts:
        stem, _, sign = (part.args[0] if part.head is opaque.FAMILY else part).name.partition("^")
        if sign in ("+", "-") and name_of(symbol(stem)) in names and part.head is not CALL:
            whole = symbol(stem) if part.is_symbol else part.with_args([call(stem), part.args[1]])
            yield _custom(part, (), node(MAX, whole if sign == "+" else -whole, ZERO))


def _degrees(parts: Sequence[Expr]) -> Iterator[Definition]:
    """deg(v), d(v) and d_v count the neighbours N(v) or Γ(v), over which a sum runs."""
    sets = [part.args[2] for part in parts if part.head is opaque.SUM_OVER and part.args[2].head is CALL]
    for neighbours in [each for each in sets if each.name in ("N", "Gamma", "delta") and len(each.args) == 1][:1]:
        count = node(opaque.SUM_OVER, ONE, _K, neighbours.with_args([_X]))
        for use in (call("deg", _X), call("d", _X), node(opaque.FAMILY, call("d"), _X)):
            if any(name_of(part) == name_of(use) for part in parts):
                yield _custom(use, (_X,), count)


def _statistics_of_families(parts: Sequence[Expr], free: frozenset[Expr]) -> Iterator[Definition]:
    r"""w_max is the largest of the w_i that a sum or product goes through, and \bar{w} their mean. So may μ be."""
    members = {
        name_of(member): (member, *total.args[1:])
        for total in parts
        if is_range(total) and total.args[3] is not INFINITY
        for member in named_parts(total.args[0])
        if member.head is opaque.FAMILY and member.args[1] is total.args[1]
    }
    for each in ordered(free):
        letter, subscript = letter_and_subscript(each.name)
        if subscript in ("max", "min") and letter in members:
            member, *run = members[letter]
            largest = node(MAXIMUM, member if subscript == "max" else -member, *run)
            yield _custom(each, (), largest if subscript == "max" else -largest)
        elif (averaged := _averaged_in(letter, parts, each)) in members:
            member, index, lower, upper = members[averaged]
            yield _custom(each, (), node(SUM, member, index, lower, upper) / (upper - lower + 1))


def _averaged_in(letter: str, parts: Sequence[Expr], name: Expr) -> str:
    """The letter under its bar, or that of the family from whose members μ is taken away."""
    accent, _, plain = letter.partition("_")
    if accent in ("bar", "overline"):
        return plain
    deviations = (part for part in parts if part.head is ADD and part.args[1:] == (negated(name),))
    return next((name_of(part.args[0]) for part in deviations if name.name == "mu"), "")
