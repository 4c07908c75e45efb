"""A name with what it acts on: an expectation, a probability, an unknown function or an array."""

import re
from abc import abstractmethod
from itertools import pairwise
from string import ascii_lowercase

from symeht.expressions.arithmetic import ADD, MUL, raised
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import Expr, call, node, number
from symeht.expressions.uninterpreted import (
    APPLIED,
    EXPECTATION,
    FAMILY,
    GIVEN,
    INDICATOR,
    LIST,
    PROBABILITY,
)
from symeht.papers.parsing.brackets import depths, nesting, split_at
from symeht.papers.parsing.latex_families import FamilyGrammar, stands_alone_in
from symeht.papers.parsing.latex_letters import (
    ACCENTS,
    LETTERS,
    Name,
    is_letter,
    starts_name,
    take_name,
)
from symeht.papers.parsing.operator_names import INDICATOR_LETTER, OPERATORS, PLAIN_OPERATORS, Operator, usual_operator
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.tokens import ReadError, Token, spelled
from symeht.papers.tex_source.vocabulary import TEXT

_STARTS_RANDOM, _MAY_START_RANDOM = re.compile(r"[XYZ]|e\^"), re.compile(r"[A-DF-W]|\\(xi|eta|tau)")
_AFTER_A_NUMBER = ("", "+", "-", ")", "}", "/", r"\cdot")
_COEFFICIENTS = frozenset(ascii_lowercase) - {"p", "q"}  # which stand for no probability
_EVENT_SIGNS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\mid", ",")


class OperatorGrammar(FamilyGrammar):
    factor_count = 0  # of the last term that was read

    @abstractmethod
    def script(self) -> Expr:
        """The braced expression or single token after ^ or _."""

    @abstractmethod
    def starts_factor(self) -> bool: ...

    def applied(self, name: Name, start: int) -> Expr | None:
        """The name with what it acts on, if it is no mere factor."""
        if self.may_guess and self.peek() == "(" and name.text in self.names.factors and self._multiplies(name):
            self.guess(f"{name.text} is taken for a factor", name.token)
            return None
        if self.may_guess and [self.peek(ahead) for ahead in range(4)] == ["(", name.token.text, ")", "_"]:
            self.guess(f"{name.text} is taken for a factor", name.token)  # before a falling power, as in N (N)_2
            return None
        if self.may_guess and name.below and name.base in _COEFFICIENTS and self._is_iverson_bracket():
            return None
        if self.may_guess and self._is_array(name):
            self.guess("these brackets are taken to hold an index", self.token())
            index = self.take_group()
            return self.parsed_or_source(start, lambda: node(FAMILY, self.as_member(name), self.indices_of(index)))
        if self.may_guess and self.peek() == "{" and name.base in OPERATORS:
            self.guess(f"the braces after {name.token.text} are taken for its brackets", name.token)
            inside = self.take_group()
            return self.parsed_or_source(start, lambda: self.on_bracket(name, "[", inside))
        is_function = self.peek() == "(" and name.text in self.names.applied
        if not is_function and self._is_likely_a_function(name):
            self.guess(f"{name.text} is taken for a function", name.token)
            is_function = True
        if is_function or self._is_operator(name) or self.is_application():
            opener, inside = self.peek(), self.take_group()
            if is_function and self.may_guess and stands_alone_in(name, inside):
                self.guess(f"{name.text} is taken for a function, though it is also a number", name.token)
            return self.parsed_or_source(start, lambda: self.on_bracket(name, opener, inside))
        if self.may_guess and name.text == "Delta" and name.text in self.names.factors and self._has_factor_ahead():
            self.guess(f"{name.text} is taken for a factor", name.token)
            return None
        if self.may_guess and name.text == "E" and self._has_random_operand():
            self.guess("E is taken for the expectation", name.token)
            return node(EXPECTATION, PLAIN_OPERATORS["E"].letter, self.term())
        if name.base in OPERATORS or name.token.text == r"\operatorname" or name.text == "Delta":
            return self._without_bracket(name, start)
        return None

    def _is_likely_a_function(self, name: Name) -> bool:
        r"""As n is in n(t_\ell), and f' beside a function f. What is one for certain needs no guess."""
        if not self.may_guess or self.peek() != "(" or self.is_application() or self._is_operator(name):
            return False
        return self.has_lone_name_ahead() or (name.text.rstrip("'") in self.names.applied and not self.token().spaced)

    def _multiplies(self, name: Name) -> bool:
        """Whether a name that is mostly a number in the paper does so here, where it could be taken for a function."""
        if name.text == "E":
            return True
        is_in_doubt = name.text in self.names.applied and name.text != "Delta" and not self._is_operator(name)
        return is_in_doubt and not self.is_application() and not self.has_lone_name_ahead()

    def _has_random_operand(self) -> bool:
        """After an E. That of EV counts edges, if the formula also has it by itself."""
        ahead, words = self.peek() + self.peek(1), [*(token.text for token in self.tokens), ""]
        is_number = any(word == "E" and after in _AFTER_A_NUMBER for word, after in pairwise(words))
        return bool(_STARTS_RANDOM.match(ahead) or (_MAY_START_RANDOM.match(ahead) and not is_number))

    def _has_factor_ahead(self) -> bool:
        return self.peek() == "^" or (self.starts_factor() and self.peek() != "(")

    def _is_array(self, name: Name) -> bool:
        """As A is in A[i] and A[i + 1], if the formula has it before a single index in brackets."""
        if self.peek() != "[" or name.below or name.base in (*OPERATORS, *PLAIN_OPERATORS, "V", "D"):
            return False
        words = [token.text for token in self.tokens]
        uses = zip(words, words[1:], words[3:], strict=False)
        return is_letter(name.token.text) and (name.token.text, "[", "]") in uses

    def _is_iverson_bracket(self) -> bool:
        """Whether one comes next, as it does after the f_y of f_y [i = y]."""
        if self.peek() != "[":
            return False
        inside = self.peek_group()
        return len(split_at(inside, _EVENT_SIGNS[:-2])) > 1 and len(split_at(inside, [",", "|", r"\mid"])) == 1

    def on_bracket(self, name: Name, opener: str, inside: list[Token]) -> Expr:
        operator = OPERATORS.get(name.base)
        has_event = len(split_at(inside, _EVENT_SIGNS[:-1])) > 1
        if operator is None and (opener != "(" or has_event):
            operator = PLAIN_OPERATORS.get(name.base)
        if operator is None and self.may_guess and (operator := usual_operator(name, inside, self.tokens)):
            self.guess(f"{name.base} is taken for the {operator.head.name}", name.token)
        if operator is not None:
            operand = self._operand_of_operator(operator, inside)
            if operator.head is EXPECTATION and opener == "(" and self.peek() == "^":
                self.guess("the power may be inside the expectation", self.token())
                if operand.head in (ADD, SUM) and self.accept("^"):  # as in E(X - μ)^2
                    operand = raised(operand, self.script())
            is_event = operator.head in (PROBABILITY, INDICATOR)
            return node(
                operator.head, self.as_member(name, operator.letter), self.as_event(operand) if is_event else operand
            )
        if opener != "(":
            raise ReadError("these brackets may hold an index or an argument", name.token)
        function, is_conditioned = self.as_member(name), len(split_at(inside, ["|", r"\mid"])) == 2
        if function.args:
            return node(APPLIED, function, self.operand_of(inside))
        return call(function.name, *([self.operand_of(inside)] if is_conditioned else self.items_of(inside)))

    def _operand_of_operator(self, operator: Operator, inside: list[Token]) -> Expr:
        """Some authors double the brackets, and E[X; A] is the expectation of X times the indicator of A."""
        if self.may_guess and spelled(inside[:1]) == "[" and len(inside) > 2 and all(depths(inside)[:-1]):
            inside = inside[1:-1]
        operand = self.operand_of(inside)
        value = operand.args[0] if operand.head is GIVEN else operand
        if operator.head is not EXPECTATION or value.head is not LIST or len(split_at(inside, [";"])) != 2:
            return operand
        truncated = node(MUL, value.args[0], node(INDICATOR, INDICATOR_LETTER, self.as_event(value.args[1])))
        return operand.with_args([truncated, operand.args[1]]) if operand.head is GIVEN else truncated

    def _without_bracket(self, name: Name, start: int) -> Expr | None:
        r"""As in \mathbb{E} X^2 or \Delta t."""
        after_name, has_power = self.place, self.accept("^")
        power = argument(self) if has_power else []
        operand_start = self.place
        if self.may_guess and spelled(power) in ("2", "3") and name.base in OPERATORS and self.peek() in ("(", "["):
            self.guess(f"the power is taken to be that of the value of {name.token.text}", power[0])
            inside = self.take_group()
            value = self.parsed_or_source(start, lambda: self.on_bracket(name, "[", inside))
            return raised(value, number(int(spelled(power))))
        if name.text != "Delta" and self.starts_factor():
            operand = self.term()
            if has_power or (self.factor_count > 1 and not (self.may_guess and name.base in OPERATORS)):
                return self.source_from(start)
            if self.factor_count > 1:  # \mathbb{E} X Y may be E[XY] or E[X] Y
                self.guess(f"{name.token.text} is taken to act on the whole product", name.token)
            return self.parsed_or_source(start, lambda: self._acting_on(name, operand))
        if name.text == "Delta" and self.peek() == "(":
            self.take_group()
        elif name.text == "Delta" and self.starts_factor() and starts_name(self.peek()):
            take_name(self)
        else:
            self.place = after_name
            return None
        if has_power:
            return self.source_from(start)
        reader = self.reader_of(self.tokens[operand_start : self.place])
        return self.parsed_or_source(start, lambda: self._acting_on(name, reader.whole_expression()))

    def _acting_on(self, name: Name, operand: Expr) -> Expr:
        if operator := OPERATORS.get(name.base):
            return node(operator.head, self.as_member(name, operator.letter), operand)
        function = self.as_member(name)
        return node(APPLIED, function, operand) if function.args else call(function.name, operand)

    def _is_operator(self, name: Name) -> bool:
        """Whether this name applies to the bracket that follows, though nothing declares it a function."""
        opener, base = self.peek(), name.base
        if opener not in ("(", "[", r"\{"):
            return False
        is_word = len(base) > 1 and name.token.text not in LETTERS | ACCENTS
        if is_word or base in OPERATORS or base == "E" or (base == "P" and opener == "["):
            return True
        inside, depth = self.peek_group(), 0
        for part in inside:  # an event or a list is no factor
            depth += nesting(part.text)
            if not depth and (part.text in _EVENT_SIGNS or part.text.startswith(TEXT)):
                return True
        if self.may_guess and any(len(split_at(inside, [bar])) == 2 for bar in ("|", r"\|", ";")):
            return True
        return len(inside) > 1 and inside[0].text == r"\chi" and base == "pi" and name.text != "pi"
