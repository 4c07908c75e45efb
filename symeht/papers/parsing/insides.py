"""The inside of opaque notation, such as the event of Pr[X > k | Y].

A reader first finds where the notation ends, and then parses what is inside. If that fails, the node holds the source
text instead, so the step is not lost. One node is one quantity, so two spellings get the same node only if they
certainly mean the same.
"""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from symeht.expressions.conditions import AND, RELATIONS, relation
from symeht.expressions.tree import CALL, Expr, Head, call, node, subtrees, symbol
from symeht.expressions.uninterpreted import ELEMENT, FAMILY, GIVEN, INDEFINITE_SOURCE, SOURCE, as_list
from symeht.papers.parsing.brackets import split_at
from symeht.papers.parsing.grammar import Grammar
from symeht.papers.tex_source.tokens import ReadError, Token, spelled
from symeht.papers.tex_source.vocabulary import TEXT
from symeht.typesetting.text import escape

_MARKED = re.compile(r"(\w+?)(?:'+|\^\*|\d+)")  # x', x^* and x_0 are other names than x
_MAY_BE_INDEFINITE = re.compile(r"\\(?:pm|mp)\b|(?:(?<![A-Za-z])[Oo]|\\Theta|\\[Oo]mega)\}*\(")


def _letters_in(tokens: Sequence[Token], indices: Collection[str]) -> set[str]:
    """x' counts as a use of x, unless it is an index of its own."""
    words = [token.text.lstrip("\\") for token in tokens]
    return {word + "'" if after == "'" and word + "'" in indices else word for word, after in pairwise([*words, ""])}


def _with_bare_scripts(tokens: Sequence[Token]) -> list[Token]:
    """x_{k} and x_k are one text."""
    kept: list[Token] = []
    for token in tokens:
        is_lone_script = [each.text for each in kept[-3:-1]] in (["_", "{"], ["^", "{"]) and token.text == "}"
        if is_lone_script:
            del kept[-2]
        else:
            kept.append(token)
    return kept


class InsideGrammar(Grammar):
    def parsed_or_source(self, start: int, parse: Callable[[], Expr], source: Head = SOURCE) -> Expr:
        """What was read since `start`, as `parse` gives it, or else as its text."""
        tokens = self.tokens[start : self.place]
        try:
            value = self.small(parse())
        except ReadError:
            return self.source_of(tokens, source)
        # An index that became part of a name, as in \hat{k}, would make the node look constant along its sum.
        indices = {*self.bound, *(part.args[1].name for part in subtrees(value) if part.head.binds)}
        mentioned = _letters_in(tokens, indices).intersection(self.bound)
        if hidden := sorted(index for index in mentioned if symbol(index) not in value.symbols):
            letters = {part.name for part in subtrees(value) if part.head is CALL}
            names = {*indices, *(each.name for each in value.symbols)}
            letters |= {match[1] for each in names if (match := _MARKED.fullmatch(each))}
            if not self.may_guess or not letters.issuperset(hidden):
                return self.source_of(tokens, source)
            self.guess(f"{hidden[0]} is taken for a part of another name", tokens[0])  # as in \sum_x \sum_i x_i
        return value

    def source_from(self, start: int, source: Head = SOURCE) -> Expr:
        return self.source_of(self.tokens[start : self.place], source)

    def source_of(self, tokens: Sequence[Token], source: Head = SOURCE) -> Expr:
        """One opaque quantity, which may depend on every index in force."""
        text = spelled(_with_bare_scripts(tokens)).replace(TEXT, "")
        if _MAY_BE_INDEFINITE.search(text):
            source = INDEFINITE_SOURCE
        # In braces of their own, these are not taken for the brackets and slots of a template.
        printed = re.sub(r"[()\[\]@]|\\[{}]", r"{\g<0>}", escape(text))
        return node(source, call(text, tex=rf"\texttt{{{printed}}}"), as_list([*map(symbol, self.bound)]))

    def as_event(self, value: Expr) -> Expr:
        """The value, read where an event is due."""
        return value

    def operand_of(self, tokens: Sequence[Token]) -> Expr:
        """Values or events, and what they are conditioned on."""
        sides = split_at(tokens, [r"\mid"])
        if len(sides) == 1:
            sides = split_at(tokens, ["|"])
        if len(sides) == 2:
            return node(GIVEN, as_list(self.items_of(sides[0])), as_list(self.items_of(sides[1])))
        return as_list(self.items_of(tokens))

    def items_of(self, tokens: Sequence[Token]) -> list[Expr]:
        """Values or events, with commas between them."""
        if self.may_guess and len(split_at(tokens, [";"])) > 1:
            self.guess("a semicolon is taken for a comma", tokens[0])
        return [self.item(part) for part in split_at(tokens, [",", ";"] if self.may_guess else [","])]

    def item(self, tokens: Sequence[Token]) -> Expr:
        """A value or an event."""
        reader = self.reader_of(tokens)
        value = reader.expression()
        if reader.accept(self.member):
            return node(ELEMENT, value, self.set_of(reader.tokens[reader.place :]))
        relations = []
        while self.signs.get(reader.peek()) in RELATIONS:
            sign, following = self.signs[reader.take().text], reader.expression()
            relations.append(relation(value, sign, following))
            value = following
        reader.expect("")
        return node(AND, *relations) if relations else value

    def set_of(self, tokens: Sequence[Token]) -> Expr:
        """A set by its name, or else by its text."""
        try:
            members = self.reader_of(tokens).whole_expression()
        except ReadError:
            return self.source_of(tokens)
        is_named = members.is_symbol or members.head in (CALL, FAMILY, SOURCE)
        return members if is_named else self.source_of(tokens)
