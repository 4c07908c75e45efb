"""A letter with its indices below and above, as a member of a family."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, takewhile

from symeht.expressions.arithmetic import factors_of
from symeht.expressions.tree import Expr, call, node
from symeht.expressions.uninterpreted import (
    APPLIED,
    DRAWN,
    FAMILY,
    INDEX_MARKS,
    SIDE_BY_SIDE,
    SOURCE,
    UPPER_INDEX,
    UPPER_INDEX_IN_BRACKETS,
    arguments_of,
    as_list,
)
from symeht.papers.parsing.brackets import nesting, split_at
from symeht.papers.parsing.insides import InsideGrammar
from symeht.papers.parsing.latex_letters import (
    Name,
    is_bold,
    is_digit,
    is_letter,
    starts_name,
    take_name,
    word_of,
)
from symeht.papers.parsing.operator_names import OPERATORS
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.tokens import Cursor, ReadError, ReadLimitError, Token, commands, spelled

_COUNTED_UP = re.compile(r"\((?:[a-zA-Z]|\\ell ?)[+-]\d\)|\([^()]*,[^()]*\)")  # as in x^{(t+1)}
_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "phi", "varphi", "psi", "Phi")  # whose ^{-1} is an inverse
_LONGEST_NAME = 30  # tokens
_LABELS = commands("pi theta mu nu")  # as the policy of V^π(s)
_PLAIN_LETTER = re.compile(r"[A-Za-z][A-Za-z0-9_]*(?:(?<=_)[*+-])?'*(?:\^[A-Za-z*+-]+)?")


def _side_by_side(tokens: Sequence[Token], with_primes: bool) -> list[list[Token]]:
    """The indices of p_{ij} or p_{ik'}. Empty for anything else, as for x_{2i}, which has one."""
    indices: list[list[Token]] = []
    for token in tokens:
        if with_primes and token.text == "'" and indices:
            indices[-1].append(token)
        elif is_letter(token.text) or (is_digit(token.text) and (indices or token.text in "01")):
            indices.append([token])
        else:
            return []
    return indices if any(is_letter(token.text) for token in tokens) else []


def _is_list(inside: Sequence[Token]) -> bool:
    """As the arguments x, y and x | y are."""
    return len(split_at(inside, [","])) > 1 or len(split_at(inside, ["|", r"\mid"])) == 2


def stands_alone_in(name: Name, tokens: Sequence[Token]) -> bool:
    """As p does in the bracket of p(1 - p)."""
    words = [*(token.text for token in tokens), ""]
    return any(word == name.token.text and after not in ("(", "_", "{") for word, after in pairwise(words))


class FamilyGrammar(InsideGrammar):
    def is_known(self, name: Name) -> bool:
        """Whether it is certainly a number."""
        return name.text in self.bound or name.text in self.names.values or name.text in self.names.declared

    def varies(self, name: Name) -> bool:
        """Whether its subscript has an index that is in force."""
        is_word = name.has_label and word_of(name.below).isalnum()
        return not is_word and any(word_of([token]) in self.bound for token in name.below)

    def as_member(self, name: Name, letter: Expr | None = None) -> Expr:
        """The name as a letter with indices. A subscript that is constant stays a part of the letter."""
        marks, _, above = name.marks.partition("^(")
        is_indexed = self.varies(name) or name.has_formula_below
        if letter is None:
            text = name.base + marks if is_indexed else name._replace(marks=marks).text
            if not _PLAIN_LETTER.fullmatch(text):
                raise ReadError("this name may hold more than a letter", name.token)
            letter = call(text)
        elif marks:
            raise ReadError("this mark may change the operator", name.token)
        else:
            is_indexed = bool(name.below)
        value = node(FAMILY, letter, self._below(name)) if is_indexed else letter
        if not above:
            return value
        return node(UPPER_INDEX_IN_BRACKETS, value, self.indices_of([name.token._replace(text=above[:-1])]))

    def _below(self, name: Name) -> Expr:
        r"""The indices, or the law in \mathbb{E}_{x \sim D}."""
        is_law = any(
            each.text in (r"\sim", r"\dots", r"\in", r"\{", "(", r"\gets", r"\leftarrow") for each in name.below
        )
        if self.may_guess and is_law and name.base in (*OPERATORS, "E"):
            self.guess(f"the subscript of {name.token.text} is taken for a law", name.token)
            with suppress(ReadError):
                if name.base != "Pr":
                    return as_list([self._drawn(part) for part in split_at(name.below, [",", ";"])])
            return self.source_of(name.below)
        return self.indices_of(name.below)

    def _drawn(self, tokens: Sequence[Token]) -> Expr:
        r"""x \sim p, a \sim \pi(\cdot \mid s), or a density such as q(z \mid x)."""
        *before, written = split_at(tokens, [r"\sim"])
        if len(before) > 1 or not written or not all(before):
            raise ReadError("this is no law", self.token())
        if not before:
            density = self._index(written)
            variables = [each for factor in factors_of(density) for each in arguments_of(factor)[0]]
            if not all(arguments_of(factor)[0] for factor in factors_of(density)) or density.has(SOURCE):
                raise ReadError("this is no density", written[0])
            return node(DRAWN, as_list(variables), density)
        filled = list(written)
        for place in reversed(range(1, len(written))):
            if spelled(written[place - 1 : place + 1]) == r"(\cdot":
                filled[place : place + 1] = before[0]
        variable, law = self._index(before[0]), self._index(filled)
        is_name = law.is_symbol or law.head in (FAMILY, UPPER_INDEX, UPPER_INDEX_IN_BRACKETS)
        if variable.has(SOURCE) or not (is_name or arguments_of(law)[0] == [variable]):
            raise ReadError("this law has parameters", written[0])
        return node(DRAWN, variable, law)

    def indices_of(self, tokens: Sequence[Token]) -> Expr:
        """An index may be a mere label, as the m of p^m may, so no definition is put in for it."""
        if self.may_guess and re.fullmatch(r"\([^()]+\)|\[[^][,]+\]", spelled(tokens)):
            self.guess("the brackets around an index are left out", tokens[0])
            tokens = tokens[1:-1]
        if len(letters := _side_by_side(tokens, with_primes=self.may_guess)) > 1:
            return as_list([*map(self.indices_of, letters)], SIDE_BY_SIDE)
        if self.may_guess and (marked := self._marked_indices(tokens)) is not None:
            return marked
        return as_list([self._index(part) for part in split_at(tokens, [","])])

    def _index(self, tokens: Sequence[Token]) -> Expr:
        """In a paper, one that cannot be read is known by its text, as the * of m_{*,s} and the : of M_{i,:} are."""
        reader = self.reader_of(tokens)
        reader.names = replace(self.names, values={}, functions={})
        try:
            if tokens and (tokens[0].text in ("(", "[", r"\{", "+") or any(token.text == "." for token in tokens)):
                raise ReadError("x_{(i)}, x_{+i} and x_{1.0} need not be x_i and x_1", tokens[0])
            return reader.whole_expression()
        except ReadError as error:
            if not self.may_guess or not tokens or isinstance(error, ReadLimitError):
                raise
            self.guess(f"{spelled(tokens)[:30]} is taken for an index", tokens[0])
            return self.source_of(tokens)

    def _marked_indices(self, tokens: Sequence[Token]) -> Expr | None:
        r"""Those of p_{i \to j}, x_{1:t} or p_{\ge i}."""
        parts = split_at(tokens, (*INDEX_MARKS, r"\rightarrow"))
        if len(parts) != 2 or not parts[1]:
            return None
        mark = INDEX_MARKS.get(tokens[len(parts[0])].text, INDEX_MARKS[r"\to"])
        before = [self.indices_of(parts[0])] if parts[0] else []
        return as_list([*before, mark, self.indices_of(parts[1])], SIDE_BY_SIDE)

    def has_upper_index(self, name: Name) -> bool:
        if self.peek() != "^":
            return False
        raised = self.past_brace(1)
        if self.may_guess and (raised == r"\top" or self._is_transposed_or_inverted(name)):
            return False
        if name.family in self.names.upper_indexed and name.base not in self.bound:
            return True
        if name.text == "e" or self.is_known(name):
            return False
        start = self.place
        self.take()
        script = argument(self)
        above, has_commas = spelled(script), self.may_guess and len(split_at(script, [","])) > 1  # n^{t,a}
        is_function = self.is_application() or (above == "-1" and self.peek() == "(")  # f^2(x), or an inverse
        has_list = self.may_guess and self.peek() == "(" and _is_list(self.peek_group())  # P^n(i, j)
        is_marked = name.base in _FUNCTION_LETTERS or (self.may_guess and above in _LABELS)
        is_applied = is_letter(above) and self.has_lone_name_ahead()  # U^j(t)
        self.place = start
        is_index = has_commas or bool(_COUNTED_UP.fullmatch(above))
        return is_index or has_list or is_applied or (is_marked and is_function)

    def _is_transposed_or_inverted(self, name: Name) -> bool:
        """By the superscript that comes next. The T of x^T may also be the last of the times t of x^t."""
        cursor = Cursor(self.tokens[self.place + 1 : self.place + _LONGEST_NAME])
        with suppress(ReadError):
            above, is_non_scalar = spelled(argument(cursor)), name.base in self.names.non_scalar
            if above == "T":
                return is_bold(name.base) or (is_non_scalar and (starts_name(cursor.peek()) or cursor.peek() == "("))
            return above in ("-1", "-T") and (is_bold(name.base) or is_non_scalar) and cursor.peek() != "("
        return False

    def upper_indexed(self, name: Name, start: int) -> Expr:
        self.take()
        above = argument(self)
        is_inverse = name.base in _FUNCTION_LETTERS and spelled(above) == "-1" and self.peek() == "("
        inside = self.take_group() if is_inverse or self.is_application() or self._takes_arguments(name) else None

        def parse() -> Expr:
            if len(above) > 2 and (above[0].text, above[-1].text) == ("(", ")"):
                value = node(UPPER_INDEX_IN_BRACKETS, self.as_member(name), self.indices_of(above[1:-1]))
            else:
                value = node(UPPER_INDEX, self.as_member(name), self.indices_of(above))
            return value if inside is None else node(APPLIED, value, self.operand_of(inside))

        return self.parsed_or_source(start, parse)

    def _takes_arguments(self, name: Name) -> bool:
        """Of a name with an upper index: a list or a name comes next, or a shifted time as in A^j(t - 1)."""
        if not self.may_guess or self.peek() != "(" or self.token().spaced:
            return False
        inside = self.peek_group()
        is_shifted = re.fullmatch(r"[tsk][+-]\d", spelled(inside)) and not stands_alone_in(name, inside)
        if not (_is_list(inside) or self.has_lone_name_ahead() or (is_shifted and name.text in self.names.applied)):
            return False
        self.guess(f"{name.text} is taken for a function", name.token)
        return True

    def is_application(self) -> bool:
        """Nobody puts brackets around a single factor, as in T(n) or f(2), in order to multiply."""
        if self.peek() != "(" or self.token().spaced:
            return False
        inside = "".join(takewhile(lambda word: word != ")", map(self.peek, range(1, 9))))
        return is_letter(inside) or bool(re.fullmatch(r"\d+|[a-zA-Z]_(\w|\{[^{}]+\})", inside))

    def has_lone_name_ahead(self) -> bool:
        r"""In brackets, as in n(t_\ell) or h(\hat\theta)."""
        if not self.may_guess or self.peek() != "(" or self.token().spaced or not starts_name(self.peek(1)):
            return False
        with suppress(ReadError):
            cursor = Cursor(self.tokens[self.place + 1 : self.place + _LONGEST_NAME])
            take_name(cursor)
            return cursor.peek() == ")" and cursor.peek(1) not in ("^", "_", "!")
        return False

    def peek_group(self) -> list[Token]:
        start = self.place
        inside = self.take_group()
        self.place = start
        return inside

    def take_group(self) -> list[Token]:
        """What stands between the bracket that comes next and its partner."""
        start, opener, depth = self.place, self.take(), 1
        while depth:
            if not self.peek():
                raise ReadError(f"this {opener.text} is never closed", opener)
            depth += nesting(self.take().text)
        return self.tokens[start + 1 : self.place - 1]
