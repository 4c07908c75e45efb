"""The expression tree. Every formula, term and condition is an `Expr`: a `Head` applied to arguments.

Equal trees are one object, so `is` compares them. `node` builds a tree as it is written. `applied` and the operators
also simplify it, which keeps its value wherever it has one, but may give it a value in more places: x/x becomes 1.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from symeht.errors import LimitError
from symeht.expressions.values import ZERO_VALUE, Value, computing_with

MAX_NODES = 50_000  # once every name is replaced by its definition
MAX_DEPTH = 120
_FOLDED_BITS = 3000  # a function of numbers is worked out if that gives a rational of at most this length

Operand: TypeAlias = "Expr | int | fmpq | Fraction"
HEADS: dict[str, "Head"] = {}


@dataclass(frozen=True, eq=False, repr=False)
class Head:
    """All that is known about one function or operator. Each callable field is given the arguments of a use."""

    name: str
    """In the claim syntax. No two heads share one."""
    arity: int | None = 1
    """None stands for one or more."""
    text: str = ""
    """Its text form if that is not `name(…)`. #1, #2, … stand for the arguments."""
    latex: str = ""
    spoken: str = ""
    """What a paper calls it, if its letter often means something else."""
    sympy: str = ""
    """The name of its class in SymPy."""
    is_condition: bool = False
    binds: bool = False
    """Whether the second argument is a symbol that is bound in the first."""
    combines: "Head | None" = None
    """Over a range of integers: the operation that joins the terms."""
    empty: int | None = None
    """Over a range of integers: the value if there is no term."""

    value: Callable[..., Value] | None = None
    """From values to a value. Raises `UndefinedError` where there is none."""
    simplify: Callable[..., "Expr | None"] | None = None
    definition: Callable[..., "Expr"] | None = None
    """The same in terms of other functions, so that proofs need nothing more of this one."""
    domain: Callable[..., Sequence["Expr"]] | None = None
    """Conditions that are enough for it to have a value. If it has a derivative, it is continuous there."""
    derivatives: Callable[..., Sequence["Expr | None"]] | None = None
    """By each argument. One is valid wherever it is defined; None is one that is not known."""
    is_increasing: bool = False
    """Strictly, wherever it is defined."""
    is_whole: bool = False
    """Whatever its arguments are."""
    keeps_whole: bool = False
    """Whether it is whole if all its arguments are."""
    facts: Callable[..., Sequence["Expr"]] | None = None
    """Conditions that hold wherever it is defined. It is given the whole use first."""
    special_cases: Callable[..., Sequence[tuple[Sequence["Expr"], "Expr"]]] | None = None
    """Conditions, each with what it equals under them."""
    recurrence: Callable[["Expr", "Expr"], "Expr"] | None = None
    """f(x + 1), from f(x) and x."""
    at_infinity: Callable[["Expr", int, "Expr"], "Expr"] | None = None
    """What it equals for large x, with about so many terms, in a quantity that stays bounded as x grows.

    A function that has this is smooth inside its domain.
    """

    def __post_init__(self) -> None:
        if HEADS.setdefault(self.name, self) is not self:
            raise ValueError(f"there is a head called {self.name} already")

    def __call__(self, *args: Operand) -> "Expr":
        return applied(self, *map(as_expr, args))

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Callable[[str], "Head"], tuple[str]]:
        return _head_called, (self.name,)


def _head_called(name: str) -> Head:
    return HEADS[name]


NUMBER = Head("a number", 0)
SYMBOL = Head("a symbol", 0)
INDEX = Head("a numbered index", 0)  # a symbol that no name of a user's can be confused with
CALL = Head("a named function", None)  # it has a name and arguments, but no formula


class Expr:
    """An immutable node. `<`, `<=`, `>` and `>=` build conditions."""

    __slots__ = ("__weakref__", "args", "depth", "head", "key", "name", "size", "symbols", "tex", "value")
    head: Head
    args: tuple["Expr", ...]
    value: fmpq
    """Of a number."""
    name: str
    """Of a symbol or a named function."""
    tex: str
    """How that is typeset, if its name does not say. #1, #2, … stand for the arguments."""
    symbols: frozenset["Expr"]
    """The free ones."""
    size: int
    depth: int
    key: tuple[object, ...]
    """Orders all trees, the same way in every run."""

    @property
    def is_rational(self) -> bool:
        """Whether it is one number, as `is_integer` and `is_symbol` are about this very node too."""
        return self.head is NUMBER

    @property
    def is_integer(self) -> bool:
        return self.head is NUMBER and self.value.q == 1

    @property
    def is_symbol(self) -> bool:
        return self.head is SYMBOL or self.head is INDEX

    def has(self, *heads: Head) -> bool:
        return not heads_in(self).isdisjoint(heads)

    def with_args(self, args: Iterable["Expr"]) -> "Expr":
        """As written."""
        return _interned(self.head, tuple(args), self.name, self.tex, self.value)

    def __add__(self, other: Operand) -> "Expr":
        return HEADS["+"](self, other)

    def __radd__(self, other: Operand) -> "Expr":
        return HEADS["+"](other, self)

    def __mul__(self, other: Operand) -> "Expr":
        return HEADS["*"](self, other)

    def __rmul__(self, other: Operand) -> "Expr":
        return HEADS["*"](other, self)

    def __pow__(self, other: Operand) -> "Expr":
        return HEADS["^"](self, other)

    def __rpow__(self, other: Operand) -> "Expr":
        return HEADS["^"](other, self)

    def __neg__(self) -> "Expr":
        return self * MINUS_ONE

    def __sub__(self, other: Operand) -> "Expr":
        return self + -as_expr(other)

    def __rsub__(self, other: Operand) -> "Expr":
        return -self + other

    def __truediv__(self, other: Operand) -> "Expr":
        return self * as_expr(other) ** MINUS_ONE

    def __rtruediv__(self, other: Operand) -> "Expr":
        return self**MINUS_ONE * other

    def __lt__(self, other: Operand) -> "Expr":
        return node(HEADS["<"], self, as_expr(other))

    def __le__(self, other: Operand) -> "Expr":
        return node(HEADS["<="], self, as_expr(other))

    def __gt__(self, other: Operand) -> "Expr":
        return node(HEADS[">"], self, as_expr(other))

    def __ge__(self, other: Operand) -> "Expr":
        return node(HEADS[">="], self, as_expr(other))

    def __bool__(self) -> bool:
        if self.head.is_condition:
            raise TypeError("a condition is not true or false until it is evaluated")
        return True

    def __repr__(self) -> str:
        if self.head is NUMBER:
            return str(self.value)
        label = self.name or self.head.name
        return f"{label}({', '.join(map(repr, self.args))})" if self.args else label

    def __reduce__(self) -> tuple[Callable[..., "Expr"], tuple[object, ...]]:
        return _interned, (self.head, self.args, self.name, self.tex, self.value)


_made: WeakValueDictionary[tuple[object, ...], Expr] = WeakValueDictionary()
_making = threading.RLock()  # two objects for one symbol would make a substitution miss one


def _forget_other_threads() -> None:
    global _making
    _making = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)


def _interned(head: Head, args: tuple[Expr, ...], name: str = "", tex: str = "", value: fmpq = ZERO_VALUE) -> Expr:
    identity = (int(value.p), int(value.q)) if head is NUMBER else (head, args, name, tex)
    with _making:
        made = _made.get(identity)
        if made is None:
            made = _made[identity] = _new(head, args, name, tex, value)
    return made


def _new(head: Head, args: tuple[Expr, ...], name: str, tex: str, value: fmpq) -> Expr:
    if head.combines and not args[1].is_symbol:
        raise ValueError("the index of a range must be a symbol")
    made = Expr()
    made.head, made.args, made.name, made.tex, made.value = head, args, name, tex, value
    made.size = 1 + sum([arg.size for arg in args])
    made.depth = 1 + max([arg.depth for arg in args], default=0)
    if head is NUMBER:
        made.symbols, made.key = frozenset(), (0, value)
    elif made.is_symbol:
        made.symbols, made.key = frozenset([made]), (1, name, tex, head.name)
    else:
        inside = [arg.symbols for arg in args]
        if head.binds:
            inside[:2] = [inside[0] - inside[1]]
        made.symbols = frozenset().union(*inside)
        made.key = (2, head.name, name, tex, tuple([arg.key for arg in args]))
    return made


def number(value: int | fmpq | Fraction) -> Expr:
    if not isinstance(value, fmpq):
        value = fmpq(value.numerator, value.denominator)
    return _interned(NUMBER, (), value=value)


def as_expr(value: Operand) -> Expr:
    return value if isinstance(value, Expr) else number(value)


def symbol(name: str, tex: str = "") -> Expr:
    return _interned(SYMBOL, (), name, tex)


def numbered_index(place: int) -> Expr:
    return _interned(INDEX, (), f"i_{place}")


def call(name: str, *args: Expr, tex: str = "") -> Expr:
    return _interned(CALL, args, name, tex)


def node(head: Head, *args: Expr) -> Expr:
    """As written. A sum, product, maximum, "and" or "or" of one thing is that thing."""
    if head.arity is None and len(args) == 1:
        return args[0]
    return _interned(head, args)


ZERO, ONE, TWO, MINUS_ONE, HALF = (number(value) for value in (0, 1, 2, -1, Fraction(1, 2)))


@lru_cache(maxsize=50_000)
def applied(head: Head, *args: Expr) -> Expr:
    """Simplified, if the arguments are."""
    simpler = head.simplify(*args) if head.simplify else None
    if simpler is None and head.value and args and all(arg.is_rational for arg in args):
        simpler = folded(head, args, _FOLDED_BITS)
    return node(head, *args) if simpler is None else simpler


def folded(head: Head, args: Sequence[Expr], bits: int) -> Expr | None:
    """The value at numbers, if that is a rational of at most this length."""
    assert head.value
    try:
        with computing_with(32, bits):
            value = head.value(*(arg.value for arg in args))
    except ArithmeticError:
        return None
    return number(value) if isinstance(value, fmpq) else None


def rebuilt(expr: Expr, args: Sequence[Expr]) -> Expr:
    """With other arguments, and simplified."""
    if expr.name or not args:
        return expr.with_args(args)
    return applied(expr.head, *args)


@lru_cache(maxsize=20_000)
def simplified(expr: Expr) -> Expr:
    return rebuilt(expr, [simplified(arg) for arg in expr.args])


def rewritten(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Apply `change` to each node from the leaves up, simplifying nothing."""
    done: dict[Expr, Expr] = {}

    def visit(part: Expr) -> Expr:
        if part not in done:
            done[part] = change(part.with_args([visit(arg) for arg in part.args]) if part.args else part)
        return done[part]

    return visit(expr)


def substituted(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Replace symbols, or larger parts, all at once and simplifying nothing. A bound symbol is never confused.

    >>> from symeht.expressions.ranges import SUM
    >>> k, n = symbol("k"), symbol("n")
    >>> substituted(node(SUM, n, k, ONE, k), {n: k, k: TWO})
    sum(k, k_, 1, 2)
    """
    if expr in values:
        return values[expr]
    values = {old: new for old, new in values.items() if old.symbols <= expr.symbols and old.size < expr.size}
    if not values:
        return expr
    if not expr.head.binds:
        return expr.with_args([substituted(arg, values) for arg in expr.args])
    body, bound, *others = expr.args
    inner = {old: new for old, new in values.items() if bound not in old.symbols}
    incoming = symbols_in(*inner.values())
    if bound in incoming:
        inner[bound] = fresh_symbol(bound.name, incoming | body.symbols)
    outside = [substituted(other, values) for other in others]
    return expr.with_args([substituted(body, inner), inner.get(bound, bound), *outside])


def fresh_symbol(name: str, taken: Iterable[Expr]) -> Expr:
    names = {each.name for each in taken}
    while name in names:
        name += "_"
    return symbol(name)


def subtrees(expr: Expr, is_leaf: Callable[[Expr], bool] | None = None) -> Iterator[Expr]:
    """Each different one once, a node before its arguments. Those that use a bound symbol are among them."""
    seen, pending = set[Expr](), [expr]
    while pending:
        part = pending.pop()
        if part not in seen:
            seen.add(part)
            yield part
            if is_leaf is None or not is_leaf(part):
                pending += reversed(part.args)


@lru_cache(maxsize=20_000)
def heads_in(expr: Expr) -> frozenset[Head]:
    return frozenset([expr.head]).union(*map(heads_in, expr.args))


def symbols_in(*exprs: Expr) -> frozenset[Expr]:
    return frozenset().union(*(expr.symbols for expr in exprs))


def ordered(exprs: Iterable[Expr]) -> list[Expr]:
    """Numbers, symbols by name, then the rest. The order of a set differs from run to run; this one does not."""
    return sorted(exprs, key=lambda expr: expr.key)


def require_small(expr: Expr) -> Expr:
    if expr.size > MAX_NODES or expr.depth > MAX_DEPTH:
        raise LimitError(f"the formula is past the limit of {MAX_NODES:,} operations or {MAX_DEPTH} levels")
    return expr
