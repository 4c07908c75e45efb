r"""\sum, \prod, \max and \min over a range of integers. Over anything else they are opaque."""

import re
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, MUL, POW, is_divisor, negated, terms_of
from symeht.expressions.conditions import AND, RELATIONS, TRUE, cases, integer, is_relation
from symeht.expressions.functions import CEIL, FLOOR, INFINITY
from symeht.expressions.ranges import FILLED_MAXIMUM, PRODUCT, SUM
from symeht.expressions.tree import CALL, MINUS_ONE, ONE, TWO, ZERO, Expr, Head, node, number, subtrees, symbol
from symeht.expressions.uninterpreted import outer_symbols
from symeht.papers.parsing.brackets import depths
from symeht.papers.parsing.grammar import is_constant
from symeht.papers.parsing.latex_binders import OF_EVENTS
from symeht.papers.parsing.latex_calculus import CalculusGrammar
from symeht.papers.parsing.latex_letters import SIGNS, starts_name, take_name
from symeht.papers.parsing.latex_sets import has_bare_naturals
from symeht.papers.parsing.subscripts import only_starts, term_ahead, with_index
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.tokens import Cursor, ReadError, Token, commands
from symeht.papers.tex_source.vocabulary import GAP

BIG = commands("sum prod")
_WHOLE = ("i", "j", "k", "m", "n", "d", "ell")
_HEADS = {r"\sum": SUM, r"\prod": PRODUCT, r"\max": FILLED_MAXIMUM, r"\min": FILLED_MAXIMUM}


class _Limits(NamedTuple):
    variable: Expr
    lower: Expr
    upper: Expr


class _Subscript(NamedTuple):
    ranges: list[_Limits]  # outermost first
    filters: list[Expr]  # further conditions on the indices


class _Order(NamedTuple):
    """An inequality, whichever way round it was written."""

    smaller: Expr
    larger: Expr
    is_strict: bool
    condition: Expr


class _Reach(NamedTuple):
    """Where the term of an operator ended."""

    end: int
    indices: frozenset[str]
    doubtful_factor: Token | None  # the last factor, if it does not depend on the index


def _name_that_hides(indices: list[str], term: Expr) -> str:
    r"""As the x_k of a definition does once it is put under \sum_k, and \overline{xk}. \hat{k} is a name of its own."""
    own = "|".join(map(re.escape, indices))
    hiding = re.compile(rf"(?!(?:wide)?(?:hat|bar|tilde|overline|math[a-z]+)_[A-Za-z]$).+_\$?.?(?:{own}).?\$?['*^]*")
    names = (part.name for part in subtrees(term) if part.is_symbol or part.head is CALL)
    return next((name for name in names if hiding.fullmatch(name) and not name.endswith(("min", "max"))), "")


class RangeGrammar(CalculusGrammar):
    _reaches: tuple[_Reach, ...] = ()

    def big_operator(self, token: Token) -> Expr:
        start = self.place - 1
        below, upper = self._scripts()
        head = _HEADS.get(token.text)
        if self.may_guess and upper is None and (membership := _as_membership(below)) != below:
            self.guess("the dots are taken to count up in ones", token)
            below = membership
        if self.may_guess and token.text in (*BIG, *OF_EVENTS):
            below, upper = self._completed(token, below, upper)
        subscript = self._subscript(below, upper, head) if head else None
        self.accept(GAP)  # a line of `cases` was broken here
        if self.may_guess and self.peek() == r"\cdot":
            self.guess(f"the dot after {token.text} is left out", self.take())
        if self.peek() == "+":
            raise ReadError(f"{token.text} has no term", self.token())
        if token.text == r"\int":
            return self.integral(start, below, upper)
        if head is None or subscript is None:
            return self.opaque_operator(start, below, upper)
        indices = [each.variable.name for each in subscript.ranges]
        fresh = set(indices) - set(self.bound)
        with self.binding(*indices):
            value = self.terms_while_using(fresh if head is not PRODUCT else set())
            if head is PRODUCT and value is ONE and self.may_guess and self.peek() in ("+", "-"):
                self.guess("a product of ones is taken to go on, as if the 1 and the next term had brackets", token)
                value = node(ADD, ONE, self.signed_term())
        self._note_reach(value, subscript.ranges)
        if self.may_guess and (name := _name_that_hides(indices, value)):
            self.guess(f"{name} is taken not to depend on the index", token)
        if head is PRODUCT or (head is FILLED_MAXIMUM and value.head is MUL and value.args[-1].head is not POW):
            self.require_clear_operand()
        outside: list[Expr] = []
        if head is PRODUCT and self._reaches[-1].doubtful_factor:
            value, outside = _outside_product(value, frozenset(map(symbol, indices)))
        ranges = [self._counting_up(each, token) for each in subscript.ranges]
        if subscript.filters:
            value = cases([(value, node(AND, *subscript.filters)), (ONE if head is PRODUCT else ZERO, TRUE)])
        for each in reversed(ranges):
            value = negated(node(head, negated(value), *each)) if token.text == r"\min" else node(head, value, *each)
        return node(MUL, value, *outside)

    def _counting_up(self, limits: _Limits, operator: Token) -> _Limits:
        r"""\sum_{i=n}^{1} is empty to some, and counts down to others."""
        is_from_a_size = (
            self.may_guess and terms_of(limits.lower)[0] is symbol("n") and limits.upper in (ZERO, ONE, TWO)
        )
        if is_from_a_size or (limits.upper in (ZERO, ONE) and limits.lower.is_symbol):
            self.guess("this range may be empty or count down: put the smaller limit below", operator)
            return limits._replace(lower=limits.upper, upper=limits.lower)
        if limits.lower.is_rational and not limits.lower.is_integer and operator.text in BIG:
            raise ReadError("an index takes whole values: start it at one", operator)
        return limits

    def _completed(self, operator: Token, below: list[Token], upper: Expr | None) -> tuple[list[Token], Expr | None]:
        """The scripts, with the index or the limit that the author has left out."""
        term = term_ahead(self.tokens[self.place :])
        if upper is not None:
            taken = {*self.bound, *self.names.values, *(each.name for each in upper.symbols)}
            if full := with_index(below, operator, term, taken):
                self.guess(f"{full[0].text} is taken for the index", operator)
                return full, upper
        elif only_starts(below):
            self.guess(f"{operator.text} is taken to run over all further values of its index", operator)
            is_over_family = below[2].text == "1" and any(token.text == "_" for token in term)
            return (below[:1], None) if is_over_family else (below, INFINITY)
        return below, upper

    def _scripts(self) -> tuple[list[Token], Expr | None]:
        below, upper, seen = list[Token](), None, ""
        while self.peek() in ("_", "^"):
            if self.peek() in seen:
                raise ReadError(f"{self.peek()} comes twice", self.token())
            seen += self.take().text
            if seen[-1] == "^":
                if self.may_guess and below and (self.peek(), self.peek(1), self.peek(2)) == ("{", below[0].text, "="):
                    self.guess("the index is named again above", self.token(1))
                    del self.tokens[self.place + 1 : self.place + 3]
                upper = self.script()
            else:
                below = argument(self)
        return below, upper

    def _note_reach(self, term: Expr, ranges: list[_Limits]) -> None:
        indices = {each.variable for each in ranges}
        product = term.args[-1] if term.head is MUL and term.args[0] is MINUS_ONE else term
        is_steady = self.factor_count > 1 and product.head is MUL and indices.isdisjoint(product.args[-1].symbols)
        reach = _Reach(self.place, frozenset(index.name for index in indices), self.token(-1) if is_steady else None)
        self._reaches = (*(each for each in self._reaches if each.end == self.place), reach)

    def require_clear_operand(self) -> None:
        r"""The 2 of \prod_i x_i \cdot 2 or of 1 / \sum_i x_i \cdot 2 may be inside the operator or after it."""
        for reach in self._reaches[-1:]:
            if reach.end == self.place and reach.doubtful_factor:
                self.guess("cannot tell where the sum, product or maximum ends: use brackets", reach.doubtful_factor)

    def indices_ending_here(self) -> set[str]:
        return {name for reach in self._reaches if reach.end == self.place for name in reach.indices} - {*self.bound}

    def require_unused(self, ended: set[str], term: Expr, start: Token) -> None:
        r"""In \sum_k k + k^2 or \sum_k k + x_k the author may mean the sum to go on."""
        used = {part for each in outer_symbols(term) for part in (each.name, each.name.partition("_")[2])}
        if stray := sorted(ended & used):
            self.guess(f"{stray[0]} comes again after its sum or product has ended: use brackets", start)

    def _subscript(self, below: list[Token], upper: Expr | None, head: Head) -> _Subscript | None:
        """None unless it gives each index a range of integers."""
        reader = self.reader_of(below)
        reader.lists_between_bounds = True
        try:
            indices = self._indices(below)
            with reader.binding(*(index.name for index in indices)):
                conditions = reader.conditions()
            reader.expect("")
        except ReadError:
            return None
        if len(indices) > 1 and any(index.name in self.bound for index in indices):
            return None
        floors = [[order.smaller for order in _orders(conditions) if order.larger is index] for index in indices]
        if has_bare_naturals(below) and [ZERO] in floors:  # nothing else says where the range starts
            return None
        untyped = [index for index in indices if upper is None and integer(index) not in conditions]
        is_extreme = head is FILLED_MAXIMUM
        if is_extreme and any(index.name not in _WHOLE for index in untyped):
            return None  # the largest p(1 − p) is not at a whole p
        subscript = _ranges(indices, conditions, upper, is_extreme)
        if subscript is None:
            return None
        if is_extreme:
            if untyped == indices and any((each.lower, each.upper) == (ZERO, ONE) for each in subscript.ranges):
                return None
            for index in untyped:
                _require_whole(index, conditions, below[0])
        if is_extreme and subscript.filters:
            return None
        return subscript if all(_is_filter(part, indices) for part in subscript.filters) else None

    def _indices(self, below: list[Token]) -> list[Expr]:
        r"""The k of k = 1, k \in [n], k \ge 1 or 1 \le k \le n; both of i, j = 1 or 1 \le i < j \le n.

        A later chain, as in 1 \le i \le n, 1 \le j \le i, brings further ones.
        """
        signs: list[int] = []
        rest: list[Token] = []
        for place, (token, depth) in enumerate(zip(below, depths(below), strict=True)):
            if token.text == ";" or (token.text == "," and not depth and len(signs) > 1):
                rest = below[place + 1 :]
                break
            if not depth and (token.text in SIGNS or token.text == r"\in"):
                signs.append(place)
        is_chain = len(signs) > 1 and below[signs[0]].text not in ("=", r"\in")
        names = Cursor(below[signs[0] + 1 : signs[-1]] if is_chain else below[: min(signs, default=0)])
        indices: list[Expr] = []
        while not indices or names.accept(",", "<", r"\le"):
            if not starts_name(names.peek()):
                raise names.unexpected("an index")
            indices.append(symbol(take_name(names).text))
        names.expect("")
        if sum(token.text in SIGNS for token in rest) > 1 and rest[0].text.isdigit():
            with self.nested():
                indices += self._indices(rest)
        return list(dict.fromkeys(indices))


def _as_membership(below: list[Token]) -> list[Token]:
    r"""i = 1, \dots, n is i \in \{1, \dots, n\}, and i = 1..n is i \in [1..n]."""
    words = [token.text for token in below]
    if words[1:2] != ["="] or words.count("=") > 1 or {r"\dots", ".."}.isdisjoint(words):
        return below
    member, opener, closer = (r"\in", "[", "]") if ".." in words else (r"\in", r"\{", r"\}")
    sign = below[1]
    return [below[0], sign._replace(text=member), sign._replace(text=opener), *below[2:], sign._replace(text=closer)]


def _outside_product(term: Expr, indices: frozenset[Expr]) -> tuple[Expr, list[Expr]]:
    r"""The last factors of \prod_i x_i \cdot c usually stand after it, but the divisor of \prod_i i/n does not."""
    inside, outside = list(term.args if term.head is MUL else [term]), list[Expr]()
    while len(inside) > 1 and indices.isdisjoint(inside[-1].symbols) and not indices.isdisjoint(term.symbols):
        if is_divisor(inside[-1]):
            break
        outside.insert(0, inside.pop())
    return node(MUL, *inside), outside


def _ranges(indices: list[Expr], conditions: list[Expr], upper: Expr | None, is_extreme: bool) -> _Subscript | None:
    """Each index takes its limits from the conditions, the innermost first."""
    ranges: list[_Limits] = []
    left = [part for part in conditions if part not in map(integer, indices)]
    for place, index in reversed(list(enumerate(indices))):
        limits = _take_limits(index, left, upper)
        if limits is None or not (limits.lower.symbols | limits.upper.symbols).isdisjoint(indices[place:]):
            return None
        if place and limits.upper is not INFINITY and not _bounds_above(indices[place - 1], left, upper):
            # In 1 ≤ i < j ≤ n the limit of j is also one of i, unless j starts below i.
            outer = indices[place - 1]
            if not any(order.larger is index and order.smaller is outer for order in _orders(conditions)):
                return None
            leaves_room = is_extreme and (outer < index) in conditions
            left.append(outer <= (node(ADD, limits.upper, MINUS_ONE) if leaves_room else limits.upper))
        ranges.insert(0, limits)
    return _Subscript(ranges, left)


def _is_filter(condition: Expr, indices: list[Expr]) -> bool:
    """An equation may give a further index, unless it is about a remainder."""
    is_test = is_relation(condition) and (condition.head is not RELATIONS["="] or condition.has(FLOOR))
    return is_test and not condition.symbols.isdisjoint(indices)


def _require_whole(index: Expr, conditions: list[Expr], token: Token) -> None:
    """The bounds may tell against a letter that usually counts."""
    bounds = [order for order in _orders(conditions) if index in order.condition.args]
    numbers = [(order, side) for order in bounds for side in order.condition.args if is_constant(side)]
    has_fraction = any(not side.is_integer for _, side in numbers)
    has_open_end = any(order.is_strict for order, _ in numbers)
    if has_fraction or (len(numbers) > 1 and (has_open_end or index.name == "d")):
        advice = rf"write {index.name} \in \{{1, \dots, n\}}, or claim a bound for every {index.name}"
        raise ReadError(f"cannot tell whether {index.name} is whole or real: {advice}", token)


def _orders(conditions: list[Expr]) -> list[_Order]:
    found = []
    for condition in conditions:
        sign = condition.head.name
        if sign in ("<", "<=", ">", ">="):
            smaller, larger = condition.args if sign[0] == "<" else reversed(condition.args)
            found.append(_Order(smaller, larger, "=" not in sign, condition))
    return found


def _bounds_above(index: Expr, conditions: list[Expr], upper: Expr | None) -> bool:
    return upper is not None or any(order.smaller is index for order in _orders(conditions))


def _take_limits(index: Expr, conditions: list[Expr], upper: Expr | None) -> _Limits | None:
    """Remove from the conditions one lower and one upper bound on the index."""
    starts = [part for part in conditions if part.head is RELATIONS["="] and part.args[0] is index]
    floors = [order for order in _orders(conditions) if order.larger is index]
    if starts and upper is not None:
        conditions.remove(starts[0])
        return _Limits(index, starts[0].args[1], upper)
    if not floors:
        return None
    conditions.remove(floors[0].condition)
    ceilings = [order for order in _orders(conditions) if order.smaller is index]
    if upper is None and ceilings:
        conditions.remove(ceilings[0].condition)
        upper = _inclusive(ceilings[0].larger, ceilings[0], -1)
    return _Limits(index, _inclusive(floors[0].smaller, floors[0], 1), INFINITY if upper is None else upper)


def _inclusive(bound: Expr, order: _Order, inwards: int) -> Expr:
    if not order.is_strict or bound is INFINITY:
        return bound
    if bound.is_integer:
        return bound + inwards
    return node(ADD, node(FLOOR if inwards > 0 else CEIL, bound), number(inwards))
