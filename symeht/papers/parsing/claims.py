"""The claim syntax.

term  := unary (("*" | "/") unary)*        unary := sign* power
power := atom "!"? ("^" unary)?            atom  := number | name | name "(" list ")" | "(" expression ")"
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from symeht.expressions.arithmetic import MUL, POW, negated, raised
from symeht.expressions.conditions import AND, OR, RELATIONS
from symeht.expressions.functions import FACTORIAL, INFINITY, named_functions
from symeht.expressions.laws import LAW_NAMES
from symeht.expressions.ranges import RANGES
from symeht.expressions.tree import HALF, ZERO, Expr, call, node, symbol
from symeht.expressions.uninterpreted import (
    COMPLEMENT,
    COVARIANCE,
    EXPECTATION,
    INTERSECTION,
    LIMIT,
    ORDERS,
    PROBABILITY,
    UNION,
    VARIANCE,
    as_list,
)
from symeht.papers.parsing.brackets import depths, split_at
from symeht.papers.parsing.grammar import Link, divided, plain_name
from symeht.papers.parsing.insides import InsideGrammar
from symeht.papers.parsing.spellings import spellings
from symeht.papers.tex_source.lexer import GREEK
from symeht.papers.tex_source.tokens import ReadError, Token
from symeht.papers.tex_source.vocabulary import CONNECTIVES, IFF, IMPLIES

Sentence = list[tuple[Token | None, list[Link]]]  # chains, each with the connective before it

_TOKEN = re.compile(
    r"(?:[0-9]+\.(?!\.)[0-9]*|\.?[0-9]+)(?:[eE][+-]?[0-9]+)?|[A-Za-zα-ωΑ-Ω][A-Za-z0-9_]*|\*\*|<=>|=>|[<>=!]=|\.\.|\S"
)
_TYPED = {"**": "^", "==": "=", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-"}
_TYPED |= {"·": "*", "⋅": "*", "×": "*", "∈": "in", "ℤ": "Z", "ℕ": "N", "ℝ": "R", "∞": "oo"}
_TYPED |= dict.fromkeys(("=>", "⇒", "implies"), IMPLIES) | dict.fromkeys(("<=>", "⇔", "iff"), IFF)
_OPERATORS = {"E": EXPECTATION, "Pr": PROBABILITY, "P": PROBABILITY, "Var": VARIANCE, "Cov": COVARIANCE}
_BINDERS = {**RANGES, "limit": LIMIT}


def claim_tokens(text: str, start: Token = Token("")) -> list[Token]:  # noqa: B008
    tokens = []
    for match in _TOKEN.finditer(text):
        word = GREEK.get(match[0][0], match[0][0]) + match[0][1:]
        spaced = text[match.start() - 1 : match.start()].isspace()
        tokens.append(start._replace(text=_TYPED.get(word, word), column=start.column + match.start(), spaced=spaced))
    for place in range(len(tokens) - 2):  # f in O(g) is f = O(g)
        if tokens[place].text == "in" and tokens[place + 1].text in ORDERS and tokens[place + 2].text == "(":
            tokens[place] = tokens[place]._replace(text="=")
    return tokens


def _is_name(text: str) -> bool:
    return text[:1].isalpha() and text.isascii() and text not in ("in", *CONNECTIVES)


def _needs_arguments(name: str) -> bool:
    """`ln` is no name for a symbol, but H, W and zeta are."""
    if name == "sqrt" or name in RANGES:
        return True
    head = named_functions().get(name)
    return head is not None and name.islower() and not head.spoken


class ClaimGrammar(InsideGrammar):
    signs = {sign: sign for sign in RELATIONS}  # noqa: RUF012
    member = "in"

    def sentence(self) -> Sentence:
        found: Sentence = [(None, self.chain())]
        while self.peek() in CONNECTIVES:
            found.append((self.take(), self.chain()))
        self.expect("")
        for link in (link for _, links in found for link in links):
            # No factorial is 0.
            if link.sign == "!=" and not link.token.spaced and link.rhs is not ZERO:
                raise ReadError("!= may be a factorial here: write n! = m, or n != m", link.token)
        return found

    def term(self) -> Expr:
        factors = [self._unary()]
        while self.peek() in ("*", "/"):
            divide, factor = self.take().text == "/", self._unary()
            factors = divided(factors, factor) if divide else [*factors, factor]
        if _is_name(self.peek()) or self.peek() == "(" or self.peek()[:1].isdigit():
            raise self.unexpected("an operator such as *")
        return node(MUL, *factors)

    def _unary(self) -> Expr:
        negative, value = self.minus_signs(), self._atom()
        if self.accept("!"):
            value = node(FACTORIAL, value)
        if self.accept("^"):
            with self.nested():
                value = raised(value, self._unary())
        return negated(value) if negative else value

    def _atom(self) -> Expr:
        token = self.token()
        if self.accept("("):
            value = self.expression()
            self.expect(")")
            return value
        if re.match(r"\.?[0-9]", token.text):
            return self.number(self.take().text, token)
        if not _is_name(token.text):
            raise self.unexpected("a number, a name or '('")
        name = self.take().text
        if self.peek() == "(":
            return self._binder(name) if name in _BINDERS else self._call(token)
        if name in _OPERATORS and self.peek() == "[":
            return self._operator(name)
        if _needs_arguments(name):
            raise self.unexpected(f"'(' after {name}")
        if name.lower() in ("inf", "infty", "infinity"):
            raise ReadError(f"write oo for infinity, not {name}", token)
        return INFINITY if name == "oo" else self._subscripted(token)

    def _subscripted(self, token: Token) -> Expr:
        """H_n is a function of n, x_k a member of a family if k is an index, and any other name a symbol."""
        name = token.text
        base, _, below = name.partition("_")
        spelling = spellings().names.get(base)
        is_function = spelling is not None and not spelling.has_brackets and not spelling.head.spoken
        if spelling and is_function and below.isalnum() and plain_name(name) not in self.names.values:
            if below.isdigit():
                return node(spelling.head, self.number(below, token))
            if not (re.fullmatch(r"[A-Za-z]\d*", below) or below in GREEK.values()):
                raise ReadError(f"{name[:30]} can be read in two ways: write {base}(…)", token)
            return node(spelling.head, self.named(below))
        if below in self.bound:
            return self.called(base + "_", [self.named(below)], token)
        if name not in self.bound and len(below) <= 3 and (inner := sorted(set(below) & set(self.bound))):
            raise ReadError(f"cannot tell whether {name[:30]} depends on the index {inner[0]}", token)
        return self.named(name)

    def _operator(self, name: str) -> Expr:
        """E[…] and its relatives. An interval inside may have square brackets that do not match."""
        start, depth = self.place - 1, 0
        while self.peek() and (self.peek() != "]" or depth > 1):
            if self.peek() == "[" and self.peek(-1) in _OPERATORS:
                depth += 1
            elif self.peek() == "]":
                depth -= 1
            self.take()
        inside = self.tokens[start + 2 : self.place]
        self.expect("]")
        letter = call(name, tex=rf"\operatorname{{{name}}}" if len(name) > 1 else "")
        return self.parsed_or_source(start, lambda: node(_OPERATORS[name], letter, self.operand_of(inside)))

    def _call(self, token: Token) -> Expr:
        name = token.text
        if plain_name(name) in self.names.functions:
            return self.called(plain_name(name), self.arguments(), token)
        if name in ORDERS and not self._is_a_symbol_here(name):
            return node(ORDERS[name], *self._counted_arguments(token, 1))
        if name in LAW_NAMES:  # as in Pr[Bin(n, p) = 0]
            return call(name, *self.arguments())
        if name == "sqrt":
            return node(POW, *self._counted_arguments(token, 1), HALF)
        head = named_functions().get(name)
        if head is None or (head.spoken and self._is_a_symbol_here(name)):
            hint = "write ln(x), or ln(x)/ln(2)" if name.startswith("log") else f"for a product, write {name[:30]}*("
            raise ReadError(f"{name[:30]} is not a function: {hint}", token)
        return node(head, *self._counted_arguments(token, head.arity))

    def _is_a_symbol_here(self, name: str) -> bool:
        """As W is in W(1 - p) = W - W*p."""
        words = [*(token.text for token in self.tokens), ""]
        is_bare = any(word == name and following != "(" for word, following in pairwise(words))
        return is_bare or name in self.names.declared or name in self.names.values

    def _counted_arguments(self, function: Token, count: int | None) -> list[Expr]:
        arguments = self.arguments()
        if not arguments or count not in (None, len(arguments)):
            wanted = "1 argument" if count == 1 else f"{count or 'some'} arguments"
            raise ReadError(f"{function.text} takes {wanted}", function)
        return arguments

    def _binder(self, name: str) -> Expr:
        self.expect("(")
        # The index comes after the term, but decides what its name means there.
        term_length = len(split_at(self.tokens[self.place :], [","])[0])
        index = self.peek(term_length + 1)
        with self.binding(plain_name(index)):
            term = self.expression()
        self.expect(",")
        if not _is_name(index) or self.peek() != index:
            example = f"{name}(k^2, k, 1, n)" if name in RANGES else "limit(1/k, k, oo)"
            raise self.unexpected(f"the name of an index, as in {example}")
        self.take()
        ends = []
        for _ in range(2 if name in RANGES else 1):
            self.expect(",")
            ends.append(self.expression())
        self.expect(")")
        return node(_BINDERS[name], term, symbol(plain_name(index)), *ends)

    def item(self, tokens: Sequence[Token]) -> Expr:
        """A value, or an event, which may have `or`, `and` and `not` in it."""
        with self.nested():
            for word, of_relations, of_events in (("or", OR, UNION), ("and", AND, INTERSECTION)):
                if len(parts := split_at(tokens, [word])) > 1:
                    events = [self.item(part) for part in parts]
                    if all(event.head.is_condition for event in events):
                        return node(of_relations, *events)
                    return as_list(events, of_events)
            if tokens and tokens[0].text == "not":
                return node(COMPLEMENT, self.item(tokens[1:]))
            is_enclosed = len(tokens) > 2 and tokens[0].text == "(" and all(depths(tokens)[:-1])
            return self.item(tokens[1:-1]) if is_enclosed else super().item(tokens)

    def membership(self, value: Expr) -> list[Expr]:
        if self.peek() in ("[", "(", "]"):
            return self.in_interval(value)
        token = self.take()
        return self.in_number_set(value, token.text, token)
