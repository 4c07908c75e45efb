r"""Numbers in LaTeX: 1{,}024, 1e-3, 0.1\overline{6}, and decimals that may be rounded."""

import re

from flint import fmpq

from symeht.expressions.arithmetic import ADD, MUL
from symeht.expressions.tree import Expr, node, number
from symeht.expressions.uninterpreted import INDEFINITE_SOURCE
from symeht.papers.parsing.insides import InsideGrammar
from symeht.papers.parsing.latex_letters import is_digit
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.tokens import ReadError, Token, commands, spelled
from symeht.papers.tex_source.vocabulary import EXPONENT

_REPEATING = commands("overline bar dot")


class NumberGrammar(InsideGrammar):
    def decimal(self) -> Expr:
        start, token, text = self.place, self.token(), ""
        while True:
            grouped = all(is_digit(self.peek(ahead)) for ahead in range(3)) and not is_digit(self.peek(3))
            if is_digit(self.peek()) and text and self.token().spaced and not grouped:
                break
            if is_digit(self.peek()) or (self.peek() == "." and is_digit(self.peek(1)) and "." not in text):
                text += self.take().text
            elif self.peek() == "{,}" and all(map(is_digit, map(self.peek, (1, 2, 3)))) and text.strip("0"):
                self.take()
            else:
                break
        if self.peek().startswith(EXPONENT):
            exponent = self.take().text[1:]
            value = self.number(text + exponent, token)
            if self.names.rounding is None or "." not in text:
                return value
            last_digit = self.number(re.sub(r"\d", "0", text)[:-1] + "1" + exponent, token)
            return node(ADD, value, node(MUL, last_digit, self.names.rounding))
        if "." in text and self.accept(r"\dots"):  # the digits go on
            return self.source_from(start, INDEFINITE_SOURCE)
        if "." not in text and self.peek() == "." and (self.peek(1) in _REPEATING or self.peek(1) == "("):
            text += self.take().text
        return self._repeating(text, token) if "." in text else self.number(text, token)

    def _repeating(self, text: str, token: Token) -> Expr:
        r"""A decimal, with the period that may follow it as in 0.1\overline{6}."""
        value, unit = self.number(text, token), fmpq(1, 10 ** len(text.partition(".")[2]))
        if self.peek() == "(" and re.match(r"\(\d+\)", "".join(map(self.peek, range(12)))):
            raise ReadError(r"this may be a period or a factor: use \overline or \cdot", self.token())
        if self.peek() in _REPEATING and is_digit(self.past_brace(1)):
            mark, period = self.take(), spelled(argument(self))
            if not period.isdigit() or len(period) > 100 or is_digit(self.peek()) or self.peek() in _REPEATING:
                raise ReadError(r"write the whole period under one \overline", mark)
            return value + unit * fmpq(int(period), 10 ** len(period) - 1)
        is_alone = not self.peek() and all(each.text in "0123456789.-" for each in self.tokens)
        is_mantissa = "".join(map(self.peek, range(4))) == r"\cdot10^"
        if self.names.rounding is None or not (is_alone or is_mantissa or unit < fmpq(1, 10)):
            return value
        # A result may have been cut off rather than rounded.
        return node(ADD, value, node(MUL, number(unit if is_alone or is_mantissa else unit / 2), self.names.rounding))
