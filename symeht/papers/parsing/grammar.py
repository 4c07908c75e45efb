"""What the claim syntax and LaTeX have in common: names, sums of terms, chains and conditions.

conditions := condition ("," condition)*
condition  := list ("in" set | (relation list)+)        list := expression ("," expression)*
chain      := expression (relation expression)*
expression := sign* term (sign+ term)*

Both build trees as they are written, so that x/x is still undefined at 0.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, Self

from flint import fmpq

from symeht.errors import LimitError
from symeht.expressions.arithmetic import ADD, E, inverse, negated, quotient
from symeht.expressions.conditions import RELATIONS, integer, real, relation
from symeht.expressions.functions import EULER, INFINITY, PI
from symeht.expressions.laws import HAS_LAW, INDEPENDENT, LAWS, law_of
from symeht.expressions.tree import ONE, Expr, call, node, number, require_small, symbol
from symeht.expressions.uninterpreted import FAMILY, as_list, has_opaque
from symeht.papers.tex_source.tokens import MAX_DIGITS, Cursor, ReadError, ReadLimitError, Token
from symeht.papers.tex_source.vocabulary import TEXT

Meaning = Callable[[Sequence[Expr]], Expr]
EULER_NAME = "gamma_E"  # in a document that speaks of Euler's constant; a bare γ has too many other uses
_CONSTANTS = {"e": E, "pi": PI}


@dataclass
class Names:
    """What the names in a formula stand for."""

    values: dict[str, Expr] = field(default_factory=dict)
    functions: dict[str, Meaning | None] = field(default_factory=dict)  # None: opaque; "p_": p_k is p_(k)
    declared: set[str] = field(default_factory=set)  # symbols, which are never taken for an operator like E or O
    applied: frozenset[str] = frozenset()  # undeclared, but taken for opaque functions since a bracket always follows
    rounding: Expr | None = None  # a symbol between -1 and 1, if decimals are to be read as rounded
    own: Collection[str] = ()  # those of e, pi and H that are the author's, and not the usual ones
    special: Collection[str] = ()  # letters such as Gamma and W that stand for their special functions
    upper_indexed: Collection[str] = ()  # x if x^t is no power, and p_ if p_i^j is none
    non_scalar: Collection[str] = ()  # letters of vectors and matrices, whose ^T is no power
    factors: Collection[str] = ()  # names that the document uses as numbers, though a bracket may follow them
    guesses: list[str] | None = None  # collects the doubts about the usual reading; with None, a doubt is an error
    readings: dict[Hashable, tuple[Expr, list[str]]] = field(default_factory=dict)  # of sides, with their guesses

    @property
    def meanings(self) -> Hashable:
        """All that a reading depends on."""
        tables = self.values.items(), self.functions.items()
        kinds = self.declared, self.applied, self.own, self.special, self.upper_indexed, self.non_scalar, self.factors
        return *map(frozenset, (*tables, *kinds)), self.rounding, self.guesses is None


class Link(NamedTuple):
    """One relation of a chain. `sign` is a key of RELATIONS, or := or ~ (approximately)."""

    lhs: Expr
    sign: str
    rhs: Expr
    token: Token


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """n_1 and n1 are one symbol."""
    return re.sub(r"^([A-Za-z]+)_(\d+)$", r"\1\2", name)


def is_constant(value: Expr) -> bool:
    return not value.symbols and not has_opaque(value)


def unknown_function(name: str, arguments: Sequence[Expr]) -> Expr:
    """A name that ends in _ is that of a family."""
    if name.endswith("_"):
        return node(FAMILY, call(name[:-1]), as_list(arguments))
    return call(name, *arguments)


def divided(factors: list[Expr], divisor: Expr) -> list[Expr]:
    """The factors of a product after one more division. It stays flat, however many there are."""
    if len(factors) == 1 and (factors[0] is ONE or (factors[0].is_rational and divisor.is_rational)):
        return [quotient(factors[0], divisor)]
    return [*factors, inverse(divisor)]


class Grammar(Cursor, ABC):
    signs: Mapping[str, str]
    member: str
    lists_between_bounds = False  # whether 1 <= i, j <= n certainly bounds both i and j

    def __init__(self, tokens: Sequence[Token], names: Names | None = None) -> None:
        super().__init__(tokens)
        self.names = names or Names()
        self.bound: list[str] = []

    @abstractmethod
    def term(self) -> Expr: ...

    @abstractmethod
    def membership(self, value: Expr) -> list[Expr]:
        """Read a set, and return the conditions for `value` to lie in it."""

    def reader_of(self, tokens: Sequence[Token]) -> Self:
        """For a part of the formula, where the same names and indices are in force."""
        reader = type(self)(tokens, self.names)
        reader.bound, reader._depth = self.bound, self._depth
        return reader

    @property
    def may_guess(self) -> bool:
        return self.names.guesses is not None

    def guess(self, doubt: str, token: Token) -> None:
        """Go on with the reading that authors usually mean, if a guess is allowed."""
        if self.names.guesses is None:
            raise ReadError(doubt, token)
        self.names.guesses.append(doubt)

    def whole_expression(self) -> Expr:
        value = self.expression()
        self.expect("")
        return value

    def expression(self) -> Expr:
        terms: list[Expr] = []
        with self.nested():
            while not terms or self.peek() in ("+", "-"):
                terms.append(self.signed_term())
        return self.small(node(ADD, *terms))

    def signed_term(self) -> Expr:
        return negated(self.term()) if self.minus_signs() else self.term()

    def small(self, value: Expr) -> Expr:
        try:
            return require_small(value)
        except LimitError as error:
            raise ReadLimitError(str(error), self.token()) from None

    def minus_signs(self) -> bool:
        """Whether the signs that come next negate."""
        negative = False
        while self.peek() in ("+", "-"):
            if self.take().text == "-":
                negative = not negative
        return negative

    def listed(self) -> list[Expr]:
        values = [self.expression()]
        while self.accept(","):
            values.append(self.expression())
        return values

    def arguments(self) -> list[Expr]:
        self.expect("(")
        values = [] if self.peek() == ")" else self.listed()
        self.expect(")")
        return values

    def chain(self) -> list[Link]:
        links, lhs = [], self.expression()
        while self.peek() in self.signs:
            token, rhs = self.take(), self.expression()
            links.append(Link(lhs, self.signs[token.text], rhs, token))
            lhs = rhs
        if not links:
            raise self.unexpected("a relation such as = or <=")
        return links

    def conditions(self) -> list[Expr]:
        found = self.condition()
        while self.accept(",", ";", "and"):
            self.accept("and")
            if self.peek():
                found += self.condition()
        return found

    def condition(self) -> list[Expr]:
        if self.peek() == "independent" and self.peek(1) == "(":
            self.take()
            return [node(INDEPENDENT, *self._variables(self.token(), self.arguments()))]
        first, left = self.token(), self.listed()
        if self.accept("~", r"\sim"):
            law = self._law()
            return [node(HAS_LAW, variable, law) for variable in self._variables(first, left)]
        if len(left) > 1 and any(map(is_constant, left)):
            raise ReadError("a list holds names only: write a number without commas, as in 1500 or 0.5", first)
        if enumerated := self.enumeration(left):
            return enumerated
        found: list[Expr] = []
        while self.signs.get(self.peek()) in RELATIONS:
            sign = self.signs[self.take().text]
            right = self._right_of(sign, middle=not found and len(left) == 1 and is_constant(left[0]))
            found += [relation(lhs, sign, rhs) for lhs in left for rhs in right]
            left = right
        if self.accept(self.member):
            start = self.place
            for value in left:
                self.place = start
                found += self.membership(value)
        if not found:
            raise self.unexpected("a condition such as n >= 2 or n in Z")
        return found

    def enumeration(self, names: list[Expr]) -> list[Expr]:
        """The conditions of a list of values that comes next, if the notation has such lists."""
        return []

    def _variables(self, start: Token, listed: list[Expr]) -> list[Expr]:
        if not listed or not all(each.is_symbol for each in listed):
            raise ReadError("a random variable has a plain name, such as X", start)
        return listed

    def _law(self) -> Expr:
        start, name = self.token(), ""
        while self.peek() not in ("(", ""):
            name += re.sub(r"\\(math[a-z]+|operatorname)|[{}]", "", self.take().text.removeprefix(TEXT))
        law = call(name, *self.arguments()) if self.peek() else ONE
        if not law_of(law):
            raise ReadError(f"the laws are {LAWS}", start)
        return law

    def _right_of(self, sign: str, middle: bool) -> list[Expr]:
        """`0 < p, q < 1` may bound both p and q, or be two conditions. In `0 < p, q > 1` a new one starts at q."""
        value, after, comma = self.expression(), self.place, self.token()
        if middle and sign[0] in "<>" and value.is_symbol and self.accept(",") and self.peek() not in ("", "and"):
            more, end = self.listed(), self.place
            is_list = all(each.is_symbol for each in more) and value not in more
            if is_list and self.signs.get(self.take().text, "").startswith(sign[0]):
                bounds_itself = not self.expression().symbols.isdisjoint([value, *more])
                if self.lists_between_bounds and not bounds_itself:
                    self.place = end
                    return [value, *more]
                if not bounds_itself or self.member != "in":
                    advice = "give each symbol its own bounds, and join conditions by 'and'"
                    raise ReadError(f"this comma may end a condition or list symbols: {advice}", comma)
        self.place = after
        return [value]

    def in_number_set(self, value: Expr, letter: str, token: Token) -> list[Expr]:
        conditions = {"R": [real(value)], "Z": [integer(value)], "N": [integer(value), value >= 0]}
        if letter not in conditions:
            raise ReadError("the sets are Z, N, R and intervals", token)
        return conditions[letter]

    def in_interval(self, value: Expr) -> list[Expr]:
        above = ">=" if self.take().text == "[" else ">"
        lower = self.expression()
        whole = self.accept("..")
        if not whole:
            self.expect(",")
        upper = self.expression()
        if self.peek() not in ("]", ")", "["):
            raise self.unexpected("the end of the interval")
        below = "<=" if self.take().text == "]" else "<"
        conditions = [integer(value) if whole else real(value)]
        if lower is not negated(INFINITY):
            conditions.append(relation(value, above, lower))
        if upper is not INFINITY:
            conditions.append(relation(value, below, upper))
        return conditions

    def number(self, text: str, token: Token) -> Expr:
        digits, _, exponent = text.lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 5 or abs(int(exponent or 0)) > MAX_DIGITS:
            raise ReadLimitError(f"a number is past the limit of {MAX_DIGITS:,} digits", token)
        whole, _, decimals = digits.partition(".")
        if len(whole) > 1 and whole[0] == "0":
            raise ReadError("a number cannot start with 0: write it without commas, as in 1024", token)
        return number(int(whole + decimals) * fmpq(10) ** (int(exponent or 0) - len(decimals)))

    def named(self, name: str) -> Expr:
        name = plain_name(name)
        if name in self.bound:
            return symbol(name)
        if name in self.names.values:
            return self.names.values[name]
        if name in _CONSTANTS and name not in self.names.own:
            return _CONSTANTS[name]
        return EULER if name == EULER_NAME and name in self.names.special else symbol(name)

    def called(self, name: str, arguments: Sequence[Expr], token: Token) -> Expr:
        """A function or a family of the user's own."""
        meaning = self.names.functions.get(name)
        try:
            return unknown_function(name, arguments) if meaning is None else self.small(meaning(arguments))
        except ReadError:
            raise
        except ValueError as error:
            raise ReadError(str(error), token) from None

    @contextmanager
    def binding(self, *indices: str) -> Iterator[None]:
        outer, self.bound = self.bound, [*self.bound, *indices]
        try:
            yield
        finally:
            self.bound = outer
