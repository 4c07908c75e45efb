r"""Sets and events as values: A \cup B, \{1, \dots, n\}, and what stands in \Pr[X > 0 \wedge Y > 0 \mid \bar{A}]."""

import re
from collections.abc import Sequence
from functools import reduce

from symeht.expressions.arithmetic import MUL, POW
from symeht.expressions.conditions import AND, OR
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import PRODUCT
from symeht.expressions.tree import ONE, Expr, Head, node, symbol
from symeht.expressions.uninterpreted import (
    COMPLEMENT,
    ELEMENT,
    FAMILY,
    GIVEN,
    INTEGER_RANGE,
    INTERSECTION,
    INTERSECTION_OVER,
    INTERVAL,
    LIST,
    LISTED_SET,
    SET_DIFFERENCE,
    SUCH_THAT,
    UNION,
    UNION_OVER,
    UNSTATED,
    as_list,
)
from symeht.papers.parsing.brackets import depths, is_enclosed, split_at
from symeht.papers.parsing.dots import extreme_over
from symeht.papers.parsing.latex_letters import SIGNS, is_letter, starts_name, take_name
from symeht.papers.parsing.latex_sets import SetGrammar
from symeht.papers.parsing.subscripts import with_runs_as_ranges
from symeht.papers.tex_source.tokens import Cursor, ReadError, ReadLimitError, Token, spelled
from symeht.papers.tex_source.vocabulary import TEXT

SET_OPERATORS = {r"\cup": UNION, r"\setminus": SET_DIFFERENCE, r"\cap": INTERSECTION}  # the loosest first
_CONNECTIVES = {"or": UNION, "and": INTERSECTION, r"\&": INTERSECTION}
_QUANTIFIERS = {r"\exists": UNION_OVER, r"\forall": INTERSECTION_OVER}
_SUCH_THAT = (":", ",", r"\colon", TEXT + "s.t.", TEXT + "such that", TEXT + "with")
_MEMBERSHIPS = (r"\in", r"\notin")
_OF_CONDITIONS = {UNION: OR, INTERSECTION: AND}
_BEFORE_AN_OPERAND = (*SIGNS, *SET_OPERATORS, *_CONNECTIVES, "+", "-", "/", ",", r"\cdot")


def states_event(tokens: Sequence[Token]) -> bool:
    """Whether it has a relation outside all brackets."""
    return len(split_at(tokens, (*SIGNS, *_MEMBERSHIPS))) > 1


def _has_no_separator(tokens: Sequence[Token], *separators: str) -> bool:
    """Outside all brackets. A bar without a partner is one too."""
    return len(split_at(tokens, separators)) == 1 and len(split_at(tokens, ["|"])) % 2 == 1


def _with_given_bar(tokens: Sequence[Token]) -> list[Token]:
    r"""Of the bars in E[|X| | Y], the one that has no partner becomes \mid."""
    outside = [place for place, depth in enumerate(depths(tokens)) if not depth and tokens[place].text == "|"]
    marked, is_open = list(tokens), False
    for place in outside if len(outside) % 2 else ():
        after_operand = (
            place and tokens[place - 1].text not in _BEFORE_AN_OPERAND and not tokens[place - 1].text.isdigit()
        )
        if not is_open and (after_operand or place == outside[-1]):
            marked[place] = tokens[place]._replace(text=r"\mid")
            break
        is_open = not is_open
    return marked


def _has_words(tokens: Sequence[Token]) -> bool:
    r"""Other than a label, or a name such as \text{cost}(x)."""
    words = ["", *(token.text for token in tokens), ""]
    return any(
        words[place].startswith(TEXT)
        and not depth
        and words[place - 1] not in ("_", "^")
        and not (words[place].removeprefix(TEXT).isalnum() and words[place + 1] in ("(", "[", "_", *SIGNS))
        for place, depth in enumerate(depths(tokens), 1)
    )


def _is_capital(value: Expr) -> bool:
    """A to F, with any accent, index or mark."""
    while value.head in (FAMILY, POW):
        value = value.args[0]
    return bool(re.fullmatch(r"(bar_|overline_)?[A-F](?![A-Za-z]).*", value.name))


def _joined(head: Head, parts: Sequence[Expr]) -> Expr:
    if head in _OF_CONDITIONS and all(part.head.is_condition for part in parts):
        return node(_OF_CONDITIONS[head], *parts)
    return reduce(lambda left, right: node(head, left, right), parts)


class EventGrammar(SetGrammar):
    def as_event(self, value: Expr) -> Expr:
        """Where a set or an event is due, a bar or a raised c is the complement."""
        if value.head in (LIST, GIVEN):
            return value.with_args(map(self.as_event, value.args))
        if not self.may_guess:
            return value
        if value.head is MUL and all(map(_is_capital, value.args)):
            self.guess("a product of events is taken for their intersection", self.token())
            return _joined(INTERSECTION, [*map(self.as_event, value.args)])
        if value.head is PRODUCT and _is_capital(value.args[0]):
            self.guess("a product of events is taken for their intersection", self.token())
            return node(INTERSECTION_OVER, *value.args[:2], node(INTEGER_RANGE, *value.args[2:]))
        accent, _, name = value.name.partition("_")
        if value.is_symbol and accent in ("bar", "overline") and name:
            self.guess("a bar is taken for the complement", self.token())
            return node(COMPLEMENT, symbol(name))
        if value.head is POW and value.args[1] in (symbol("c"), symbol("C")):
            self.guess("a raised c is taken for the complement", self.token())
            return node(COMPLEMENT, value.args[0])
        return value

    def operand_of(self, tokens: Sequence[Token]) -> Expr:
        if not self.may_guess:
            return super().operand_of(tokens)
        return super().operand_of(tokens if len(split_at(tokens, [r"\mid"])) > 1 else _with_given_bar(tokens))

    def items_of(self, tokens: Sequence[Token]) -> list[Expr]:
        if self.may_guess and tokens and tokens[0].text in _QUANTIFIERS:  # its comma starts no further item
            return [self.item(tokens)]
        if is_enclosed(tokens, "{") and len(split_at(tokens[1:-1], [",", ";", r"\|"])) > 1:  # braces do not print
            tokens = tokens[1:-1]
        elif is_enclosed(tokens, "(", r"\{") and all(map(states_event, split_at(tokens[1:-1], [","]))):
            tokens = tokens[1:-1] if _has_no_separator(tokens[1:-1], ":", r"\mid") else tokens
        for separator in (";", r"\|"):  # as in f(x; θ) and D(p ‖ q)
            if self.may_guess and len(parts := split_at(tokens, [separator])) == 2:
                self.guess(f"{separator} is taken for a comma", tokens[0])
                with self.nested():
                    return [item for part in parts for item in self.items_of(part)]
        if self.may_guess and any(spelled(part) == r"\dots" for part in split_at(tokens, [","])):
            if (tokens_with_ranges := with_runs_as_ranges(tokens)) is None:
                return [self.source_of(tokens)]
            self.guess("the dots are taken to count up in ones", tokens[0])
            return super().items_of(tokens_with_ranges)
        return super().items_of(tokens)

    def item(self, tokens: Sequence[Token]) -> Expr:
        with self.nested():
            value = self._compound_event(tokens)
            return super().item(tokens) if value is None else value

    def _compound_event(self, tokens: Sequence[Token]) -> Expr | None:
        if is_enclosed(tokens, "(", "[", r"\{", "{") and _has_no_separator(tokens[1:-1], ",", ":", r"\mid"):
            inside = tokens[1:-1]
            if states_event(inside) or len(split_at(inside, [*SET_OPERATORS, *_CONNECTIVES])) > 1:
                return self.item(inside)
        if self.may_guess and tokens and tokens[0].text in _QUANTIFIERS:
            return self._quantified(tokens)
        is_about_sets = len(split_at(tokens, _MEMBERSHIPS)) == 2
        operators = _CONNECTIVES if is_about_sets else _CONNECTIVES | SET_OPERATORS
        if (split := self._split(tokens, operators)) is not None:
            if self.may_guess and r"\dots" in map(spelled, split[1]):
                return self._joined_with_dots(*split)
            return _joined(split[0], [self.as_event(self.item(part)) for part in split[1]])
        if self.may_guess and _has_words(tokens):
            self.guess("words are taken for an event or a quantity", tokens[0])
            return self.source_of(tokens)
        if len(sides := split_at(tokens, [r"\notin"])) == 2:
            element = node(ELEMENT, self.reader_of(sides[0]).whole_expression(), self.set_of(sides[1]))
            return node(COMPLEMENT, element)
        if tokens and tokens[0].text == r"\neg":
            return node(COMPLEMENT, self.item(tokens[1:]))
        if tokens and tokens[0].text in (r"\overline", r"\bar") and is_enclosed(tokens[1:], "{"):
            inside = tokens[2:-1]
            if states_event(inside) or len(split_at(inside, SET_OPERATORS)) > 1:
                self.guess("a bar is taken for the complement", tokens[0])
                return node(COMPLEMENT, self.item(inside))
        return None

    def _joined_with_dots(self, head: Head, parts: list[list[Token]]) -> Expr:
        gap = list(map(spelled, parts)).index(r"\dots")
        before, after = ([self.item(part) for part in each] for each in (parts[:gap], parts[gap + 1 :]))
        if (run := extreme_over(before, after)) is None:
            raise ReadError("cannot tell what the dots stand for", parts[gap][0])
        self.guess("the dots are taken to go on with the pattern", parts[gap][0])
        event, counter, lower, upper = run
        over = UNION_OVER if head is UNION else INTERSECTION_OVER
        return node(over, self.as_event(event), counter, node(INTEGER_RANGE, lower, upper))

    def _quantified(self, tokens: Sequence[Token]) -> Expr:
        r"""\exists i \in S : X_i > 0 is a union of events. With \exists t \le T it is over t = 1, …, T."""
        binder = split_at(tokens[1:], _SUCH_THAT)[0]
        event, lower = tokens[len(binder) + 2 :], ONE
        if len(ends := split_at(binder, [r"\le"])) == 3:  # 0 \le t \le T
            lower, binder = self.reader_of(ends[0]).whole_expression(), binder[len(ends[0]) + 1 :]
        letter, *_ = split_at(binder, [r"\in", r"\le", r"\ge"])
        cursor = Cursor(letter)
        name = take_name(cursor).text if starts_name(cursor.peek()) else ""
        if not event or not name or cursor.peek() or name in self.bound:
            raise ReadError("cannot tell what this quantifier runs over", tokens[0])
        self.guess(f"{tokens[0].text} is taken to reach to the end of the event", tokens[0])
        members = UNSTATED
        sign, rest = spelled(binder[len(letter) : len(letter) + 1]), binder[len(letter) + 1 :]
        if sign == r"\le":
            members = node(INTEGER_RANGE, lower, self.reader_of(rest).whole_expression())
        elif sign == r"\ge":
            members = node(INTEGER_RANGE, self.reader_of(rest).whole_expression(), INFINITY)
        elif sign:
            members = self.set_of(rest)
        with self.binding(name):
            return node(_QUANTIFIERS[tokens[0].text], self.item(event), symbol(name), members)

    def _split(self, tokens: Sequence[Token], operators: dict[str, Head]) -> tuple[Head, list[list[Token]]] | None:
        """At the loosest of these operators."""
        present = [word for word in operators if len(split_at(tokens, [word])) > 1]
        if not present:
            return None
        if len(present) > 1:
            self.guess(f"{present[0]} and {present[1]} can be grouped in two ways: use brackets", tokens[0])
        return operators[present[0]], split_at(tokens, present[:1])

    def set_of(self, tokens: Sequence[Token]) -> Expr:
        try:
            with self.nested():
                members = self._written_set(tokens)
        except ReadLimitError:
            raise
        except ReadError:
            return self.source_of(tokens)
        return super().set_of(tokens) if members is None else members

    def _written_set(self, tokens: Sequence[Token]) -> Expr | None:
        if (split := self._split(tokens, SET_OPERATORS)) is not None:
            return self.small(_joined(split[0], [self.as_event(self.set_of(part)) for part in split[1]]))
        if is_enclosed(tokens, r"\{") and tokens[-1].text == r"\}":
            return self._in_braces(tokens[1:-1]) or self.source_of(tokens)
        if not is_enclosed(tokens, "(", "["):
            return None
        brackets = tokens[0].text + tokens[-1].text
        parts = split_at(tokens[1:-1], [",", ".."])
        if brackets == "()" and len(parts) == 1:
            return self.set_of(parts[0])
        ends = [self.reader_of(part).whole_expression() for part in parts]
        if len(split_at(tokens[1:-1], [","])) == 1 and len(ends) <= 2:
            return node(INTEGER_RANGE, *[ONE, *ends][-2:]) if brackets == "[]" else self.source_of(tokens)
        if len(ends) != 2:
            return self.source_of(tokens)
        open_ends = [end for end, bracket in zip(ends, brackets, strict=False) if bracket in "()"]
        closed = node(INTERVAL, *ends)
        return node(SET_DIFFERENCE, closed, node(LISTED_SET, as_list(open_ends))) if open_ends else closed

    def _in_braces(self, inside: Sequence[Token]) -> Expr | None:
        if len(sides := split_at(inside, [":", r"\mid"])) == 2:
            return self._such_that(*sides)
        parts = split_at(inside, [",", r"\dots", ".."])
        members = [self.reader_of(part).whole_expression() for part in parts if part]
        if len(parts) == len(split_at(inside, [","])):
            return node(LISTED_SET, as_list(members))
        if len(members) < 2 or not parts[-1] or (parts[-2] and inside[-len(parts[-1]) - 1].text == ","):
            return None
        first, listed = members[0], members[:-1]
        counts_up = first.is_integer and listed == [first + step for step in range(len(listed))]
        is_plain = len(listed) == 1 and not any(token.text in ("_", "^", "(", "/", r"\frac") for token in parts[0])
        if not counts_up and is_plain and first.symbols:
            self.guess("the dots are taken to count up in ones", inside[0])
        return node(INTEGER_RANGE, first, members[-1]) if counts_up or (is_plain and first.symbols) else None

    def _such_that(self, left: list[Token], right: list[Token]) -> Expr | None:
        if not left or not is_letter(left[0].text) or (left[1:] and left[1].text != r"\in"):
            return None
        variable = symbol(left[0].text.lstrip("\\"))
        if variable.name in self.bound:
            return None
        with self.binding(variable.name):
            conditions = [self.item(left)] if left[1:] else []
            return node(SUCH_THAT, as_list([*conditions, *self.items_of(right)]), variable)
