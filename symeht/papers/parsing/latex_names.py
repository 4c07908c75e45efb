"""What a name in LaTeX stands for: a symbol, a function, a member of a family, an operator or an order term."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from string import ascii_lowercase
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, MUL, raised
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import Expr, Head, call, fresh_symbol, node, number
from symeht.expressions.uninterpreted import (
    APPLIED,
    COVARIANCE,
    DERIVATIVE,
    EXPECTATION,
    FAMILY,
    GIVEN,
    INDEFINITE_SOURCE,
    INDEX_MARKS,
    INDICATOR,
    LIST,
    ORDERS,
    PROBABILITY,
    SIDE_BY_SIDE,
    UPPER_INDEX,
    UPPER_INDEX_IN_BRACKETS,
    VARIANCE,
    as_list,
)
from symeht.papers.parsing.brackets import depths, nesting, split_at
from symeht.papers.parsing.grammar import Grammar
from symeht.papers.parsing.insides import InsideGrammar
from symeht.papers.parsing.latex_functions import loose_order
from symeht.papers.parsing.latex_letters import (
    ACCENTS,
    LETTERS,
    Name,
    is_bold,
    is_digit,
    is_letter,
    starts_name,
    take_name,
    word_of,
)
from symeht.papers.parsing.spellings import spellings
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.tokens import ReadError, ReadLimitError, Token, spelled
from symeht.papers.tex_source.vocabulary import TEXT


class _Operator(NamedTuple):
    head: Head
    letter: Expr


INDICATOR_LETTER = call("1", tex=r"\mathbb{1}")
VARIANCE_LETTERS = {name: call(name, tex=rf"\operatorname{{{name}}}") for name in ("Var", "var")}
_OPERATORS = {
    "Pr": _Operator(PROBABILITY, call("Pr", tex=r"\Pr")),
    "Prob": _Operator(PROBABILITY, call("Prob", tex=r"\operatorname{Prob}")),
    **{name: _Operator(VARIANCE, letter) for name, letter in VARIANCE_LETTERS.items()},
    "cov": _Operator(COVARIANCE, call("cov", tex=r"\operatorname{cov}")),
    "Cov": _Operator(COVARIANCE, call("Cov", tex=r"\operatorname{Cov}")),
    "mathbb_1": _Operator(INDICATOR, INDICATOR_LETTER),
}
for _font in ("mathbb", "mathbf", "mathds"):
    _OPERATORS[f"{_font}_E"] = _Operator(EXPECTATION, call("E", tex=rf"\{_font}{{E}}"))
    _OPERATORS[f"{_font}_P"] = _Operator(PROBABILITY, call("P", tex=rf"\{_font}{{P}}"))
_PLAIN_OPERATORS = {"E": _Operator(EXPECTATION, call("E")), "P": _Operator(PROBABILITY, call("P"))}  # or symbols

_PROBABILITIES = {letter: _Operator(PROBABILITY, call(letter)) for letter in "Pp"}  # if an event follows
_PROBABILITIES["mathcal_P"] = _Operator(PROBABILITY, call("P", tex=r"\mathcal{P}"))
_OF_EVENTS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\cup", r"\cap", "and", "or", r"\&")

_ORDER = re.compile(r"(?:\w+_)?(?:mathcal|mathscr|(?:wide)?tilde)?(?:O|o|Theta|Omega|omega|poly|polylog|negl)")
_STARTS_RANDOM = re.compile(r"[A-DF-Z]|e\^|\\(xi|eta|tau)")
_COUNTED_UP = re.compile(r"\((?:[a-zA-Z]|\\ell ?)[+-]\d\)|\([^()]*,[^()]*\)")  # as in x^{(t+1)}
_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "phi", "varphi", "psi", "Phi")  # whose ^{-1} is an inverse
_COEFFICIENTS = frozenset(ascii_lowercase) - {"p", "q"}  # which stand for no probability
_EVENT_SIGNS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\mid", ",")
_PLAIN_LETTER = re.compile(r"[A-Za-z][A-Za-z0-9_]*'*(?:\^[A-Za-z*+-]+)?")


def _usual_operator(name: Name, inside: Sequence[Token]) -> _Operator | None:
    r"""E(X), P(A), P(A \cap B) and p(X > 0), which could also be values of functions."""
    if name.text == "I" and len(split_at(inside, _OF_EVENTS)) > 1:
        return _OPERATORS["mathbb_1"]
    if name.base == "E" and not name.below and len(split_at(inside, [","])) == 1:
        return _PLAIN_OPERATORS["E"]
    is_event = len(split_at(inside, _OF_EVENTS)) > 1 or spelled(inside[:1]).startswith((TEXT, r"\bigcup", r"\bigcap"))
    is_capital = name.text == "P" and re.fullmatch(
        r"(\\(bar|overline) ?\{?)?[A-F]{1,3}(?![A-Za-z(]).*", spelled(inside)
    )
    return _PROBABILITIES.get(name.base) if is_event or is_capital else None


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


def _stands_alone_in(name: Name, tokens: Sequence[Token]) -> bool:
    """As p does in the bracket of p(1 - p)."""
    words = [*(token.text for token in tokens), ""]
    return any(word == name.token.text and after not in ("(", "_", "{") for word, after in pairwise(words))


class NameGrammar(InsideGrammar):
    factor_count = 0  # of the last term that was read

    @abstractmethod
    def script(self) -> Expr:
        """The braced expression or single token after ^ or _."""

    @abstractmethod
    def starts_factor(self) -> bool: ...

    def name(self) -> Expr:
        start, name = self.place, take_name(self)
        if not self._is_known(name):
            if (value := self._primed_function(name)) is not None:
                return value
            if self.peek() == "(" and name.text in self.names.functions and not self._is_only_operator(name):
                return self._own_function(name, start)
            if self._is_order_term(name):
                return self._order_term(name, start)
            if (value := self._named_function(name, start)) is not None:
                return value
        if (value := self._power_of_a_value(name, start)) is not None:
            return value
        if self._has_upper_index(name):
            return self._upper_indexed(name, start)
        if not self._is_known(name) and (value := self._applied(name, start)) is not None:
            return value
        return self._alone(name, start)

    def _power_of_a_value(self, name: Name, start: int) -> Expr | None:
        """w^2(t) is the square of w(t), if the paper applies w elsewhere."""
        if not self.may_guess or name.text not in self.names.applied or self._is_known(name):
            return None
        script = re.match(r"\^(?:([23])|\{([23])\})\(", "".join(map(self.peek, range(5))))
        if not script or name.family in self.names.upper_indexed or name.base in (*_OPERATORS, "E"):
            return None
        self.guess(f"the power is taken to be that of the value of {name.text}", self.token())
        self.place += len(script[0]) - 1
        inside = self.take_group()
        value = self.parsed_or_source(start, lambda: self._on_bracket(name, "(", inside))
        return raised(value, number(int(script[1] or script[2])))

    def _is_only_operator(self, name: Name) -> bool:
        """A display that starts with Var(X) = … gives Var no other meaning, unless it became its formula."""
        if not self.may_guess or self.names.functions[name.text] is not None:
            return False
        return name.base in _OPERATORS or _usual_operator(name, self._peek_group()) is not None

    def _own_function(self, name: Name, start: int) -> Expr:
        """A paper may also use its letter with other arguments, as in f(x | y) or f(x_1, …, x_n)."""
        opener = self.place
        try:
            return self.called(name.text, self.arguments(), name.token)
        except ReadError as error:
            if not self.may_guess or isinstance(error, ReadLimitError):
                raise
            self.place = opener
            inside = self.take_group()
            self.guess(error.problem, error.token)
            return self.parsed_or_source(start, lambda: self._on_bracket(name, "(", inside))

    def _primed_function(self, name: Name) -> Expr | None:
        """f'(x) is the derivative of an f that has a formula, unless it has a formula of its own."""
        stem, functions = name.text.rstrip("'"), self.names.functions
        if not self.may_guess or self.peek() != "(" or functions.get(name.text) or not functions.get(stem):
            return None
        self.guess(f"{name.text} is taken for a derivative", name.token)
        point = self.reader_of(self.take_group()).whole_expression()
        variable = fresh_symbol("x", self.called(stem, [point], name.token).symbols | point.symbols)
        value = self.called(stem, [variable], name.token)
        for _ in range(len(name.text) - len(stem) - 1):
            value = self.small(node(DERIVATIVE, value, variable, variable))
        return node(DERIVATIVE, value, variable, point)

    def _is_known(self, name: Name) -> bool:
        """Whether it is certainly a number."""
        return name.text in self.bound or name.text in self.names.values or name.text in self.names.declared

    def _varies(self, name: Name) -> bool:
        """Whether its subscript has an index that is in force."""
        is_word = name.has_label and word_of(name.below).isalnum()
        return not is_word and any(word_of([token]) in self.bound for token in name.below)

    def _alone(self, name: Name, start: int) -> Expr:
        """A name that acts on nothing after it."""
        is_known = self._is_known(name)
        if name.below and (self._varies(name) or not is_known):
            if not name.marks and not name.has_label and (value := self._function_of_subscript(name)) is not None:
                return value
            if self._varies(name) or name.has_formula_below:
                return self.parsed_or_source(start, lambda: self._member(name))
        if is_known:
            return self.named(name.text)
        if name.token.text in ACCENTS and not name.base.partition("_")[2].isalpha():
            return self.source_from(start)
        if "^(" in name.marks:
            return self.parsed_or_source(start, lambda: self._member(name))
        if name.token.text.startswith(TEXT):
            self.guess(f"cannot read the word '{name.base[:30]}' inside a formula", name.token)
        return self.named(name.text)

    # Functions that have a record.

    def _usual_head(self, name: Name) -> Head | None:
        """The function that this letter usually stands for, unless the author means something else by it."""
        spelling = spellings().names.get(name.base)
        if spelling is None or name.marks or name.family in self.names.own:
            return None
        return None if spelling.head.spoken and name.base not in self.names.special else spelling.head

    def _named_function(self, name: Name, start: int) -> Expr | None:
        r"""\operatorname{erf}(x), \operatorname{Li}_s(x), and H(n), which is H_n."""
        head = self._usual_head(name)
        if head is None or self.peek() != "(" or name.family in self.names.functions:
            return None
        spelling = spellings().names[name.base]
        if bool(name.below) != (spelling.has_subscript and spelling.has_brackets):
            return None
        after_name = self.place
        arguments = split_at(self.take_group(), [","])
        if name.below:
            arguments.insert(0, name.below)
        if head.arity not in (None, len(arguments)):
            self.place = after_name
            return None

        def parse() -> Expr:
            return node(head, *(self.reader_of(tokens).whole_expression() for tokens in arguments))

        return self.parsed_or_source(start, parse) if spelling.has_brackets else parse()

    def _function_of_subscript(self, name: Name) -> Expr | None:
        """H_n, or p_k if p_ has been defined."""
        head = self._usual_head(name)
        if head is not None and not spellings().names[name.base].has_brackets:
            if self.peek(-1).isdigit() and is_letter(self.peek()):
                raise ReadError("only the digit is lowered: put the subscript in braces", self.token())
            return node(head, self.reader_of(name.below).whole_expression())
        if name.family in self.names.functions:
            return self.called(name.family, [self.reader_of(name.below).whole_expression()], name.token)
        return None

    # Families.

    def _member(self, name: Name, letter: Expr | None = None) -> Expr:
        """The name as a letter with indices. A subscript that is constant stays a part of the letter."""
        marks, _, above = name.marks.partition("^(")
        is_indexed = self._varies(name) or name.has_formula_below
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
        if self.may_guess and is_law and name.base in (*_OPERATORS, "E"):
            self.guess(f"the subscript of {name.token.text} is taken for a law", name.token)
            return self.source_of(name.below)
        return self.indices_of(name.below)

    def indices_of(self, tokens: Sequence[Token]) -> Expr:
        """An index may be a mere label, as the m of p^m may, so no definition is put in for it."""
        if self.may_guess and re.fullmatch(r"\([^(),]+\)|\[[^][,]+\]", spelled(tokens)):
            self.guess("the brackets around an index are left out", tokens[0])
            tokens = tokens[1:-1]
        if len(letters := _side_by_side(tokens, with_primes=self.may_guess)) > 1:
            return as_list([*map(self.indices_of, letters)], SIDE_BY_SIDE)
        if self.may_guess and (marked := self._marked_indices(tokens)) is not None:
            return marked
        for index in split_at(tokens, [","]):
            if index and (index[0].text in ("(", "[", r"\{", "+") or any(token.text == "." for token in index)):
                raise ReadError("x_{(i)}, x_{+i} and x_{1.0} need not be x_i and x_1", index[0])
        reader = self.reader_of(tokens)
        reader.names = replace(self.names, values={}, functions={})
        indices = reader.listed()
        reader.expect("")
        return as_list(indices)

    def _marked_indices(self, tokens: Sequence[Token]) -> Expr | None:
        r"""Those of p_{i \to j}, x_{1:t} or p_{\ge i}."""
        parts = split_at(tokens, (*INDEX_MARKS, r"\rightarrow"))
        if len(parts) != 2 or not parts[1]:
            return None
        mark = INDEX_MARKS.get(tokens[len(parts[0])].text, INDEX_MARKS[r"\to"])
        before = [self.indices_of(parts[0])] if parts[0] else []
        return as_list([*before, mark, self.indices_of(parts[1])], SIDE_BY_SIDE)

    def _has_upper_index(self, name: Name) -> bool:
        if self.peek() != "^":
            return False
        raised = self.past_brace(1)
        if self.may_guess and (raised == r"\top" or (raised == "T" and is_bold(name.base))):
            return False
        if name.family in self.names.upper_indexed and name.base not in self.bound:
            return True
        if name.text == "e" or self._is_known(name):
            return False
        start = self.place
        self.take()
        above = spelled(argument(self))
        is_function = self._is_application() or (above == "-1" and self.peek() == "(")  # f^2(x), or an inverse
        has_list = self.may_guess and self.peek() == "(" and len(split_at(self._peek_group(), [","])) > 1  # P^n(i, j)
        self.place = start
        return has_list or (name.base in _FUNCTION_LETTERS and is_function) or bool(_COUNTED_UP.fullmatch(above))

    def _upper_indexed(self, name: Name, start: int) -> Expr:
        self.take()
        above = argument(self)
        is_inverse = name.base in _FUNCTION_LETTERS and spelled(above) == "-1" and self.peek() == "("
        inside = self.take_group() if is_inverse or self._is_application() or self._takes_arguments(name) else None

        def parse() -> Expr:
            if len(above) > 2 and (above[0].text, above[-1].text) == ("(", ")"):
                value = node(UPPER_INDEX_IN_BRACKETS, self._member(name), self.indices_of(above[1:-1]))
            else:
                value = node(UPPER_INDEX, self._member(name), self.indices_of(above))
            return value if inside is None else node(APPLIED, value, self.operand_of(inside))

        return self.parsed_or_source(start, parse)

    def _takes_arguments(self, name: Name) -> bool:
        """Of a name with an upper index: a list comes next, or a shifted time such as the t - 1 of A^j(t - 1)."""
        if not self.may_guess or self.peek() != "(" or self.token().spaced:
            return False
        inside = self._peek_group()
        is_shifted = re.fullmatch(r"[tsk][+-]\d", spelled(inside)) and not _stands_alone_in(name, inside)
        if len(split_at(inside, [","])) == 1 and not (is_shifted and name.text in self.names.applied):
            return False
        self.guess(f"{name.text} is taken for a function", name.token)
        return True

    # Operators and unknown functions.

    def _applied(self, name: Name, start: int) -> Expr | None:
        """The name with what it acts on, if it is no mere factor."""
        if self.may_guess and self.peek() == "(" and name.text == "E" and name.text in self.names.factors:
            self.guess(f"{name.text} is taken for a factor", name.token)
            return None
        if self.may_guess and name.below and name.base in _COEFFICIENTS and self._is_iverson_bracket():
            return None
        if self.may_guess and self._is_array(name):
            self.guess("these brackets are taken to hold an index", self.token())
            index = self.take_group()
            return self.parsed_or_source(start, lambda: node(FAMILY, self._member(name), self.indices_of(index)))
        if self.may_guess and self.peek() == "{" and name.base in _OPERATORS:
            self.guess(f"the braces after {name.token.text} are taken for its brackets", name.token)
            inside = self.take_group()
            return self.parsed_or_source(start, lambda: self._on_bracket(name, "[", inside))
        is_function = self.peek() == "(" and name.text in self.names.applied
        if is_function or self._is_operator(name) or self._is_application():
            opener, inside = self.peek(), self.take_group()
            if is_function and self.may_guess and _stands_alone_in(name, inside):
                self.guess(f"{name.text} is taken for a function, though it is also a number", name.token)
            return self.parsed_or_source(start, lambda: self._on_bracket(name, opener, inside))
        if self.may_guess and name.text == "Delta" and name.text in self.names.factors and self._has_factor_ahead():
            self.guess(f"{name.text} is taken for a factor", name.token)
            return None
        if self.may_guess and name.text == "E" and _STARTS_RANDOM.match(self.peek() + self.peek(1)):
            self.guess("E is taken for the expectation", name.token)
            return node(EXPECTATION, _PLAIN_OPERATORS["E"].letter, self.term())
        if name.base in _OPERATORS or name.token.text == r"\operatorname" or name.text == "Delta":
            return self._without_bracket(name, start)
        return None

    def _has_factor_ahead(self) -> bool:
        return self.peek() == "^" or (self.starts_factor() and self.peek() != "(")

    def _is_array(self, name: Name) -> bool:
        """As A is in A[i] and A[i + 1], if the formula has it before a single index in brackets."""
        if self.peek() != "[" or name.below or name.base in (*_OPERATORS, *_PLAIN_OPERATORS, "V", "D"):
            return False
        words = [token.text for token in self.tokens]
        uses = zip(words, words[1:], words[3:], strict=False)
        return is_letter(name.token.text) and (name.token.text, "[", "]") in uses

    def _is_iverson_bracket(self) -> bool:
        """Whether one comes next, as it does after the f_y of f_y [i = y]."""
        if self.peek() != "[":
            return False
        inside = self._peek_group()
        return len(split_at(inside, _EVENT_SIGNS[:-2])) > 1 and len(split_at(inside, [",", "|", r"\mid"])) == 1

    def _on_bracket(self, name: Name, opener: str, inside: list[Token]) -> Expr:
        operator = _OPERATORS.get(name.base)
        has_event = len(split_at(inside, _EVENT_SIGNS[:-1])) > 1
        if operator is None and (opener != "(" or has_event):
            operator = _PLAIN_OPERATORS.get(name.base)
        if operator is None and self.may_guess and (operator := _usual_operator(name, inside)):
            self.guess(f"{name.base} is taken for the {operator.head.name}", name.token)
        if operator is not None:
            operand = self._operand_of_operator(operator, inside)
            if operator.head is EXPECTATION and opener == "(" and self.peek() == "^":
                self.guess("the power may be inside the expectation", self.token())
                if operand.head in (ADD, SUM) and self.accept("^"):  # as in E(X - μ)^2
                    operand = raised(operand, self.script())
            is_event = operator.head in (PROBABILITY, INDICATOR)
            return node(
                operator.head, self._member(name, operator.letter), self.as_event(operand) if is_event else operand
            )
        if opener != "(":
            raise ReadError("these brackets may hold an index or an argument", name.token)
        function, is_conditioned = self._member(name), len(split_at(inside, ["|", r"\mid"])) == 2
        if function.args:
            return node(APPLIED, function, self.operand_of(inside))
        return call(function.name, *([self.operand_of(inside)] if is_conditioned else self.items_of(inside)))

    def _operand_of_operator(self, operator: _Operator, inside: list[Token]) -> Expr:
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
        if self.may_guess and spelled(power) in ("2", "3") and name.base in _OPERATORS and self.peek() in ("(", "["):
            self.guess(f"the power is taken to be that of the value of {name.token.text}", power[0])
            inside = self.take_group()
            value = self.parsed_or_source(start, lambda: self._on_bracket(name, "[", inside))
            return raised(value, number(int(spelled(power))))
        if name.text != "Delta" and self.starts_factor():
            operand = self.term()
            if has_power or (self.factor_count > 1 and not (self.may_guess and name.base in _OPERATORS)):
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
        if operator := _OPERATORS.get(name.base):
            return node(operator.head, self._member(name, operator.letter), operand)
        function = self._member(name)
        return node(APPLIED, function, operand) if function.args else call(function.name, operand)

    def _is_application(self) -> bool:
        """Nobody puts brackets around a single factor, as in T(n) or f(2), in order to multiply."""
        if self.peek() != "(" or self.token().spaced:
            return False
        inside = "".join(takewhile(lambda word: word != ")", map(self.peek, range(1, 9))))
        return is_letter(inside) or bool(re.fullmatch(r"\d+|[a-zA-Z]_\w", inside))

    def _is_operator(self, name: Name) -> bool:
        """Whether this name applies to the bracket that follows, though nothing declares it a function."""
        opener, base = self.peek(), name.base
        if opener not in ("(", "[", r"\{"):
            return False
        is_word = len(base) > 1 and name.token.text not in LETTERS | ACCENTS
        if is_word or base in _OPERATORS or base == "E" or (base == "P" and opener == "["):
            return True
        inside, depth = self._peek_group(), 0
        for part in inside:  # an event or a list is no factor
            depth += nesting(part.text)
            if not depth and (part.text in _EVENT_SIGNS or part.text.startswith(TEXT)):
                return True
        if self.may_guess and any(len(split_at(inside, [bar])) == 2 for bar in ("|", r"\|", ";")):
            return True
        return len(inside) > 1 and inside[0].text == r"\chi" and base == "pi" and name.text != "pi"

    # Order terms.

    def _is_order_term(self, name: Name) -> bool:
        r"""As O(n), O_k[n] or \tilde{O}(n) is. \omega_i(…) is more likely a weight."""
        if not _ORDER.fullmatch(name.base) or (name.below and name.base == "omega"):
            return False
        is_greek = name.base in ("omega", "Omega", "Theta")
        return self.peek() in ("(", "{") or (self.peek() in ("[", r"\{") and not is_greek)

    def _order_term(self, name: Name, start: int) -> Expr:
        reader = self.reader_of(self.take_group())
        head = ORDERS.get(re.sub(r"^math(cal|scr)_", "", name.text))
        if self.may_guess and name.base in ORDERS and name.below and not name.marks:
            self.guess(f"the subscript of {name.base} is not read", name.token)
            head = ORDERS[name.base]
        if head is None:
            return self.parsed_or_source(start, lambda: self._loose_order(name, reader), INDEFINITE_SOURCE)
        return self.parsed_or_source(start, lambda: node(head, reader.whole_expression()), INDEFINITE_SOURCE)

    def _loose_order(self, name: Name, reader: Grammar) -> Expr:
        self.guess(f"{name.text} is taken for an order term", name.token)
        arguments = reader.listed()
        reader.expect("")
        if (value := loose_order(name.text, arguments)) is None:
            raise ReadError("this order term is not known", name.token)
        return value

    def _peek_group(self) -> list[Token]:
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
