r"""Opaque operators that bind a variable: sums and extremes over a set, and \lim."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from symeht.expressions import uninterpreted
from symeht.expressions.arithmetic import ADD, MUL
from symeht.expressions.functions import INFINITY
from symeht.expressions.tree import CALL, Expr, Head, node, subtrees, symbol
from symeht.expressions.uninterpreted import SUCH_THAT, UNSTATED, as_list
from symeht.papers.parsing.brackets import is_enclosed, split_at
from symeht.papers.parsing.latex_events import EventGrammar
from symeht.papers.parsing.latex_letters import ACCENTS, SIGNS, starts_name, take_name
from symeht.papers.parsing.latex_sets import has_bare_naturals
from symeht.papers.parsing.subscripts import first_term, inside_norm, several_indices, term_ahead
from symeht.papers.tex_source.tokens import Cursor, ReadError, Token, commands, spelled
from symeht.papers.tex_source.vocabulary import ARROWS, FONTS, TEXT

_OVER_SETS = {
    r"\sum": uninterpreted.SUM_OVER,
    r"\prod": uninterpreted.PRODUCT_OVER,
    r"\max": uninterpreted.MAXIMUM_OVER,
    r"\min": uninterpreted.MINIMUM_OVER,
    r"\sup": uninterpreted.SUPREMUM,
    r"\inf": uninterpreted.INFIMUM,
    r"\argmax": uninterpreted.MAXIMISER,
    r"\argmin": uninterpreted.MINIMISER,
    r"\bigcup": uninterpreted.UNION_OVER,
    r"\bigcap": uninterpreted.INTERSECTION_OVER,
}
OF_EVENTS = (r"\bigcup", r"\bigcap")
_ONLY_IN_PAPERS = (r"\argmax", r"\argmin", *OF_EVENTS)
_TENDS_TO = ARROWS | commands("downarrow searrow uparrow nearrow")
_LIMITS = {r"\lim": uninterpreted.LIMIT, r"\limsup": uninterpreted.UPPER_LIMIT, r"\liminf": uninterpreted.LOWER_LIMIT}
BINDERS = frozenset([*_OVER_SETS, *_LIMITS, r"\int"])
_MAY_GO_ON = frozenset([*commands("sum max min sup inf argmax argmin"), *_LIMITS])
_FUNCTIONS, _INDICES = ("f", "g", "h"), ("i", "j", "k")
_BETWEEN_CONDITIONS = (",", ";", ":", r"\mid")
_LATER_TERMS_REACH = 200  # tokens


class Binding(NamedTuple):
    head: Head
    variable: Expr
    others: tuple[Expr, ...]  # the arguments after the variable
    is_function: bool = False  # as the f of \sup_{f \in F} f(x) is


def _is_in_other_name(before: str, after: str) -> bool:
    r"""Of the letter between these words, as the x of \bar x and of max is."""
    return before in ACCENTS or before in FONTS or (before.isalpha() and after.isalpha())


def _only_counts(index: Expr, names: Collection[Expr]) -> bool:
    r"""As the i of \sum_i 1/n does. Beside another index or a subscript, it is more likely mistyped."""
    return index.name in _INDICES and not any(each.name in _INDICES or "_" in each.name for each in names)


def _without_set_braces(below: list[Token]) -> list[Token]:
    r"""The subscript \{x \mid x > 0\} says x : x > 0."""
    parts = split_at(below[1:-1], [":", r"\mid"])
    if not is_enclosed(below, r"\{") or below[-1].text != r"\}" or len(parts) != 2:
        return below
    return [*parts[0], below[0]._replace(text=":"), *parts[1]]


class BinderGrammar(EventGrammar):
    def opaque_operator(self, start: int, below: list[Token], upper: Expr | None) -> Expr:
        """The operator at `start`, whose scripts have been read, with its term."""
        operator = self.tokens[start].text
        if operator in _ONLY_IN_PAPERS and not (operator in OF_EVENTS and upper is not None):
            self.guess(f"{operator} is not known", self.tokens[start])
        if self.may_guess and upper is None and operator in _OVER_SETS:
            below = _without_set_braces(below)
            if (value := self._over_several(start, below)) is not None:
                return value
            below = below or self._implicit_index((*_INDICES, "n"))
        elif self.may_guess and upper is None:
            below = below or self._implicit_index(["n"])
        binding = None
        if upper is None and not any(token.text in BINDERS for token in below):
            with suppress(ReadError):
                binding = self._limit(operator, below) if operator in _LIMITS else self._over_set(operator, below)
        elif upper is not None and operator in OF_EVENTS and len(sides := split_at(below, ["="])) == 2:
            with suppress(ReadError):
                members = node(uninterpreted.INTEGER_RANGE, self.reader_of(sides[1]).whole_expression(), upper)
                binding = Binding(_OVER_SETS[operator], self.new_variable(sides[0]), (members,))
        if binding is None and self.may_guess and operator in _OVER_SETS and upper is None:
            with suppress(ReadError):
                binding = self._over_unread_set(operator, below)
        return self.with_term(start, binding)

    def _over_unread_set(self, operator: str, below: list[Token]) -> Binding | None:
        r"""From S \subseteq V or 1 \le k_1 < \dots < k_m. The first name that the term has too is the variable."""
        term = spelled(term_ahead(self.tokens[self.place :]))
        cursor = Cursor(below)
        while cursor.peek():
            start = cursor.place
            if not starts_name(cursor.peek()) or cursor.peek().startswith(TEXT):
                cursor.take()
                continue
            name = take_name(cursor)
            is_new = name.text not in (*self.bound, *self.names.values) and not name.has_formula_below
            if is_new and spelled(cursor.tokens[start : cursor.place]) in term:
                self.guess(f"{name.text} is taken to run over some set", name.token)
                return Binding(_OVER_SETS[operator], symbol(name.text), (self.source_of(below),))
        return None

    def _implicit_index(self, letters: Collection[str]) -> list[Token]:
        r"""The i of \sum p_i^2, or the n of \limsup a_n. A sum runs over n only if it has no other index."""
        ahead = [token for token in self.tokens[self.place : self.place + 30] if token.text != "{"]
        lowered = [index for sign, index in pairwise(ahead) if sign.text == "_" and index.text not in self.bound]
        for index in sorted((each for each in lowered if each.text in letters), key=lambda each: each.text == "n"):
            self.guess(f"{index.text} is taken for the index", index)
            return [index]
        return []

    def _over_several(self, start: int, below: list[Token]) -> Expr | None:
        head, indices = (
            _OVER_SETS[self.tokens[start].text],
            several_indices(below, term_ahead(self.tokens[self.place :])),
        )
        if indices is None or not 1 < len(indices.names) == len(set(indices.names) - set(self.bound)) < 5:
            return None
        self.guess("each letter of the subscript is taken for an index", below[0])
        *outer, last = map(symbol, indices.names)
        with self.binding(*indices.names):
            term = self._term_of(start, indices.names)

        def parse() -> Expr:
            members = innermost = self.set_of(indices.members) if indices.members else UNSTATED
            if indices.conditions:
                with self.binding(*indices.names):
                    conditions = [self.item(part) for part in indices.conditions]
                membership = [node(uninterpreted.ELEMENT, last, members)] if indices.members else []
                innermost = node(SUCH_THAT, as_list([*membership, *conditions]), last)
            value = node(head, term, last, innermost)
            for index in reversed(outer):
                value = node(head, value, index, members)
            return value

        used = {*outer, last} & term.symbols
        is_clear = len(used) == len(indices.names) or (not used and bool(indices.conditions or indices.members))
        return self.parsed_or_source(start, parse) if is_clear else self.source_from(start)

    def terms_while_using(self, variables: set[str]) -> Expr:
        r"""The next term, and in a paper those after it that have a variable too, as in \sum_k k + k^2."""
        terms = [self.signed_term()]
        while self.may_guess and self._later_term_uses(variables):
            self.guess("the operator is taken to go on while its variable comes again", self.token())
            terms.append(self.signed_term())
        return node(ADD, *terms)

    def _later_term_uses(self, variables: set[str]) -> bool:
        ahead = self.tokens[self.place : self.place + _LATER_TERMS_REACH]
        while ahead and ahead[0].text in ("+", "-"):
            words = ["", *(token.text for token in term_ahead(ahead[1:]) if token.text != "{"), ""]
            if any(word in BINDERS for word in words):
                return False
            neighbourhoods = zip(words, words[1:], words[2:], strict=False)
            letters = (word for before, word, after in neighbourhoods if not _is_in_other_name(before, after))
            if any(word.lstrip("\\") in variables for word in letters):
                return True
            ahead = ahead[1 + len(first_term(ahead[1:])) :]
        return False

    def _term_of(self, start: int, variables: Collection[str] = ()) -> Expr:
        """`variables` are those that it binds, and that were not in force before."""
        if self.tokens[start].text not in OF_EVENTS:
            return self.terms_while_using(set(variables) if self.tokens[start].text in _MAY_GO_ON else set())
        if self.peek() in ("(", "[", r"\{"):
            first, inside = self.place, self.take_group()
            self.factor_count = 1
            return self.parsed_or_source(first, lambda: self.as_event(self.item(inside)))
        return self.as_event(self.signed_term())

    @contextmanager
    def _in_force(self, binding: Binding) -> Iterator[None]:
        """A bound function hides any formula that its letter has."""
        name, outer = binding.variable.name, self.names
        if binding.is_function:
            self.names = replace(outer, functions={**outer.functions, name: None})
        try:
            with self.binding(*([] if binding.is_function else [name])):
                yield
        finally:
            self.names = outer

    def with_term(self, start: int, binding: Binding | None) -> Expr:
        if binding is None:
            self._term_of(start)
            return self.source_from(start)
        fresh = {binding.variable.name} - set(self.bound)
        with self._in_force(binding):
            term = self._term_of(start, fresh)
        last = term
        while last.head is MUL and self.factor_count > 1:
            last = last.args[-1]
        # A last factor without the variable may stand after the operator's term. A subscript may be no variable.
        if binding.variable not in last.symbols and not binding.is_function:
            names = term.symbols | {symbol(part.name) for part in subtrees(term) if part.head is CALL and not part.tex}
            is_unclear = binding.variable not in names and UNSTATED in binding.others
            if not self.may_guess or (is_unclear and not _only_counts(binding.variable, names)):
                return self.source_from(start)
            self.guess(f"{self.tokens[start].text} is taken to act on the whole product", self.tokens[start])
        return self.parsed_or_source(start, lambda: node(binding.head, term, binding.variable, *binding.others))

    def _is_applied_ahead(self, letter: str) -> bool:
        words = (token.text for token in self.tokens[self.place :])
        return any(word == letter and following in ("(", "[") for word, following in pairwise(words))

    def new_variable(self, tokens: Sequence[Token], may_be_bound: bool = False) -> Expr:
        """A number that is about to be bound. An index that is in force already may be meant as that one."""
        cursor = Cursor(tokens)
        if not starts_name(cursor.peek()):
            raise cursor.unexpected("a variable")
        name = take_name(cursor)
        cursor.expect("")
        is_function = self._is_applied_ahead(tokens[-1].text)
        if is_function and self.may_guess and name.base not in _FUNCTIONS:
            self.guess(f"{name.text} is taken for a number, though a bracket follows it", name.token)
            is_function = False
        if (name.text in self.bound and not may_be_bound) or name.has_formula_below or is_function:
            raise ReadError("this may be no new variable", name.token)
        return symbol(name.text)

    def _limit(self, operator: str, below: list[Token]) -> Binding | None:
        if self.may_guess and spelled(below).endswith(("^+", "^{+}", "^-", "^{-}")):
            self.guess("a limit from one side is taken for a limit", below[0])
            below = below[: -4 if below[-1].text == "}" else -2]
        sides = split_at(below, _TENDS_TO)
        if self.may_guess and spelled(below) in ("n", "k", "m", "t", "N", "T"):
            self.guess("the limit is taken at infinity", below[0])
            return Binding(_LIMITS[operator], self.new_variable(below), (INFINITY,))
        if len(sides) == 2 and below[len(sides[0])].text not in (r"\to", r"\rightarrow"):
            self.guess("a limit from one side is taken for a limit", below[0])
        if len(sides) != 2:
            return None
        return Binding(_LIMITS[operator], self.new_variable(sides[0]), (self.reader_of(sides[1]).whole_expression(),))

    def _over_set(self, operator: str, below: list[Token]) -> Binding:
        r"""From the subscripts i, i \in S, i : x_i > 0, i \ne j and 0 \le i \le 1."""
        head, parts, sides = _OVER_SETS[operator], split_at(below, [":", r"\in"]), split_at(below, SIGNS)
        if self.may_guess and (binding := self._over_functions(head, below) or self._over_ball(head, below)):
            return binding
        if self.may_guess and len(outside := split_at(below, [r"\notin"])) == 2 and len(parts) == len(sides) == 1:
            self.guess("the index is taken to run over the rest of some set", below[0])
            members = node(uninterpreted.COMPLEMENT, self.set_of(outside[1]))
            return Binding(head, self.new_variable(outside[0]), (members,))
        if len(parts) == 1 and len(sides) == 1:
            return Binding(head, self.new_variable(below), (UNSTATED,))
        if len(parts) > 1:
            variable, rest = self.new_variable(parts[0]), below[len(parts[0]) + 1 :]
            if below[len(parts[0])].text == r"\in":
                if not self.may_guess or len(split_at(rest, _BETWEEN_CONDITIONS)) == 1:
                    return Binding(head, variable, (self.set_of(rest),))
                rest = self._as_conditions(below)
        else:
            variable, rest = self.new_variable(sides[1] if len(sides) == 3 else sides[0]), below
        with self.binding(variable.name):
            conditions = as_list(self.items_of(rest))
        return Binding(head, variable, (node(SUCH_THAT, conditions, variable),))

    def _over_functions(self, head: Head, below: list[Token]) -> Binding | None:
        r"""From the subscripts f and f \in F."""
        letter, *sets = split_at(below, [r"\in"])
        name = spelled(letter)
        if name not in _FUNCTIONS or name in (*self.bound, *self.names.values) or not self._is_applied_ahead(name):
            return None
        self.guess(f"{name} is taken to run over functions", below[0])
        return Binding(head, symbol(name), (self.set_of(below[2:]) if sets else UNSTATED,), is_function=True)

    def _over_ball(self, head: Head, below: list[Token]) -> Binding | None:
        r"""From the subscript \|w\| \le B."""
        sides = split_at(below, SIGNS)
        inside = inside_norm(sides[0])
        if inside is None or len(sides) != 2:
            return None
        variable = self.new_variable(inside)
        self.guess(f"{variable.name} is taken for the variable", below[0])
        with self.binding(variable.name):
            return Binding(head, variable, (node(SUCH_THAT, self.item(below), variable),))

    def _as_conditions(self, below: list[Token]) -> list[Token]:
        r"""The subscript i \in S : x_i > 0 as a list of conditions on i. That of i \in S, j \in T is none."""
        first, *others = split_at(below, _BETWEEN_CONDITIONS)
        if has_bare_naturals(first):
            raise ReadError("this range may start at 0 or at 1", below[0])
        listed = list(first)
        for part in others:
            if spelled(part[1:2]) == r"\in" or first[0].text not in (token.text for token in part):
                raise ReadError("this may bring another index", below[0])
            listed += [part[0]._replace(text=","), *part]
        return listed

    def coefficient(self, start: int, power: Expr) -> Expr:
        """[w^q] takes a coefficient of the term that follows."""
        variable, exponent = power.args
        if variable.name in self.bound:
            return self.with_term(start, None)
        return self.with_term(start, Binding(uninterpreted.COEFFICIENT, variable, (exponent,)))
