"""What a name in LaTeX stands for: a symbol, a function, a member of a family, an operator or an order term."""

import re

from symeht.expressions.arithmetic import raised
from symeht.expressions.tree import Expr, Head, fresh_symbol, node, number
from symeht.expressions.uninterpreted import (
    DERIVATIVE,
    INDEFINITE_SOURCE,
    ORDERS,
)
from symeht.papers.parsing.brackets import split_at
from symeht.papers.parsing.grammar import Grammar
from symeht.papers.parsing.latex_functions import loose_order
from symeht.papers.parsing.latex_letters import (
    ACCENTS,
    Name,
    is_letter,
    take_name,
)
from symeht.papers.parsing.latex_operators import OperatorGrammar
from symeht.papers.parsing.operator_names import OPERATORS, usual_operator
from symeht.papers.parsing.spellings import spellings
from symeht.papers.tex_source.tokens import ReadError, ReadLimitError
from symeht.papers.tex_source.vocabulary import TEXT

_ORDER = re.compile(
    r"(?!mathbf_o|boldsymbol_o)(?:\w+_)?(?:mathcal|mathscr|(?:wide)?tilde)?(?:O|o|Theta|Omega|omega|poly|polylog|negl)"
)


class NameGrammar(OperatorGrammar):
    def name(self) -> Expr:
        start, name = self.place, take_name(self)
        if self.peek() == "(" and self._is_function_with_running_index(name):
            inside = self.take_group()
            return self.parsed_or_source(start, lambda: self.on_bracket(name, "(", inside))
        if not self.is_known(name):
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
        if self.has_upper_index(name):
            return self.upper_indexed(name, start)
        if not self.is_known(name) and (value := self.applied(name, start)) is not None:
            return value
        return self._alone(name, start)

    def _is_function_with_running_index(self, name: Name) -> bool:
        r"""What the paper has said of N_k(T) or N^{(k)}(T) is about one k. In a sum, each k has its own function."""
        is_function = name.text in self.names.functions or name.text.rstrip("'") in self.names.functions
        may_vary = self.varies(name) or (name.has_formula_below and bool(self.bound))
        return is_function and (may_vary or name.marks.partition("^(")[2].rstrip(")") in self.bound)

    def _power_of_a_value(self, name: Name, start: int) -> Expr | None:
        """w^2(t) is the square of w(t), if the paper applies w elsewhere or the bracket holds a lone name."""
        if not self.may_guess or self.is_known(name) or name.family in self.names.upper_indexed:
            return None
        script = re.match(r"\^(?:([234])|\{([234])\})\(", "".join(map(self.peek, range(5))))
        if not script or name.base in (*OPERATORS, "E"):
            return None
        after_name, self.place = self.place, self.place + len(script[0]) - 1
        if name.text not in self.names.applied and not self.has_lone_name_ahead():
            self.place = after_name
            return None
        self.guess(f"the power is taken to be that of the value of {name.text}", name.token)
        inside = self.take_group()
        value = self.parsed_or_source(start, lambda: self.on_bracket(name, "(", inside))
        return raised(value, number(int(script[1] or script[2])))

    def _is_only_operator(self, name: Name) -> bool:
        """A display that starts with Var(X) = … gives Var no other meaning, unless it became its formula."""
        if not self.may_guess or self.names.functions[name.text] is not None:
            return False
        return name.base in OPERATORS or usual_operator(name, self.peek_group(), self.tokens) is not None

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
            return self.parsed_or_source(start, lambda: self.on_bracket(name, "(", inside))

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

    def _alone(self, name: Name, start: int) -> Expr:
        """A name that acts on nothing after it."""
        is_known = self.is_known(name)
        if name.below and (self.varies(name) or not is_known):
            if not name.marks and not name.has_label and (value := self._function_of_subscript(name)) is not None:
                return value
            if self.varies(name) or name.has_formula_below:
                return self.parsed_or_source(start, lambda: self.as_member(name))
        if is_known:
            return self.named(name.text)
        if name.token.text in ACCENTS and not name.base.partition("_")[2].isalpha():
            return self.source_from(start)
        if "^(" in name.marks:
            return self.parsed_or_source(start, lambda: self.as_member(name))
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
            if self.may_guess and self.peek() == "^" and self.past_brace(1) in ("p", "r", "s", r"\alpha"):
                self.guess("this may be a sum of powers, and no power of the harmonic number", self.token())
                return None
            if self.peek(-1).isdigit() and is_letter(self.peek()):
                raise ReadError("only the digit is lowered: put the subscript in braces", self.token())
            return node(head, self.reader_of(name.below).whole_expression())
        if name.family in self.names.functions:
            return self.called(name.family, [self.reader_of(name.below).whole_expression()], name.token)
        return None

    # Order terms.

    def _is_order_term(self, name: Name) -> bool:
        r"""As O(n), O_k[n] or \tilde{O}(n) is. \omega_i(…) is more likely a weight."""
        if not _ORDER.fullmatch(name.base) or (name.base == "omega" and (name.below or name.marks == "'")):
            return False
        is_greek = name.base in ("omega", "Omega", "Theta")
        return self.peek() in ("(", "{") or (self.peek() in ("[", r"\{") and not is_greek)

    def _order_term(self, name: Name, start: int) -> Expr:
        reader = self.reader_of(self.take_group())
        head = ORDERS.get(re.sub(r"^math(cal|scr)_", "", name.text))
        letter = name.base.removeprefix("mathcal_")
        if self.may_guess and letter in ORDERS and name.below and not name.marks:
            self.guess(f"the subscript of {letter} is not read", name.token)
            head = ORDERS[letter]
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
