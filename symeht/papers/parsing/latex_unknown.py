"""Notation that is not known. In a paper it is a quantity known by its text, and the step's reading is a guess."""

from abc import abstractmethod
from collections.abc import Callable

from symeht.expressions.tree import Expr
from symeht.expressions.uninterpreted import INDEFINITE_SOURCE, SOURCE
from symeht.papers.parsing.brackets import OPENERS, nesting
from symeht.papers.parsing.latex_events import SET_OPERATORS
from symeht.papers.parsing.latex_letters import SIGNS
from symeht.papers.parsing.latex_ranges import RangeGrammar
from symeht.papers.parsing.respelled_sums import typed
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.expansion.standard import is_standard
from symeht.papers.tex_source.tokens import ReadError, ReadLimitError, commands
from symeht.papers.tex_source.vocabulary import CONNECTIVES, TEXT

INFIX = commands("circ odot otimes oplus ominus oslash star bullet diamond sqcup uplus boxplus")
_PREFIX = commands(
    "sec csc coth deg dim ker gcd arg partial Re Im neg bigotimes bigoplus bigvee bigwedge oint iint iiint"
)
_NO_VALUE = commands(
    "choose over atop brace brack in notin ni quad pm mp dots vdots ddots mid nmid to gets mapsto rightarrow leftarrow "
    "longrightarrow longmapsto xrightarrow uparrow downarrow nearrow searrow leadsto subset subseteq subsetneq supset "
    "supseteq equiv cong doteq prec preceq succ succeq preccurlyeq succcurlyeq perp parallel not forall exists colon "
    "bmod pmod mod cdot rangle top because therefore lessgtr gtrless nless ngtr lneq gneq "
    "wedge vee"
)
_NO_VALUE |= {*SIGNS, *CONNECTIVES, *SET_OPERATORS, *INFIX, *OPENERS.values()}


def may_have_value(word: str) -> bool:
    """Whether it is a command or an environment that is not known to be a relation, an operator or a closer."""
    return word.startswith(r"\begin{") or (word[:1] == "\\" and word[1:].isalpha() and word not in _NO_VALUE)


class UnknownGrammar(RangeGrammar):
    @abstractmethod
    def factor(self) -> Expr: ...

    def unknown_error(self) -> ReadError:
        word = self.peek()
        if word == r"\dots":
            return ReadError(r"cannot tell what the dots stand for: use \sum or \prod", self.token())
        if word[1:].isalpha() and word[0] == "\\" and word not in SIGNS:
            problem = f"cannot read {word} here" if is_standard(word) else f"unknown command {word[:30]}"
            return ReadError(problem, self.token())
        if word == r"\begin{matrix}":
            return ReadError("an array inside a formula, such as a matrix, is not read", self.token())
        return self.unexpected("a number, a name or a bracket")

    def unknown_atom(self) -> Expr:
        """A command with its arguments, or an environment. One with a subscript or a round bracket is a name."""
        start, word, error = self.place, self.peek(), self.unknown_error()
        if not (self.may_guess and may_have_value(word)):
            raise error
        self.guess(f"{word[:30]} is not known", self.token())
        if nesting(word) > 0:
            self.take_group()
            return self.source_from(start)
        if word not in _PREFIX and (self.peek(1) == "_" or (self.peek(1) == "(" and not self.token(1).spaced)):
            self.tokens[start : start + 1] = typed(rf"\mathtt{{{word[1:]}}}", self.token())
            return self.factor()
        self.take()
        if word not in _PREFIX and self.peek() == "[":
            self.take_group()
        while word not in _PREFIX and self.peek() == "{":
            argument(self)
        self.skip_scripts("_", "'", "^" if word in _PREFIX else "_")
        if self.peek() == "(" and not self.token().spaced:
            self.take_group()
        elif word in _PREFIX and self.starts_factor():
            self.term()
        return self.source_from(start)

    def words(self) -> Expr:
        """Words that stand for a quantity. Without an argument, and beside others, they may be "lower-order terms"."""
        start, token = self.place, self.take()
        self.guess(f"cannot read the words '{token.text.removeprefix(TEXT)[:30]}' inside a formula", token)
        self.skip_scripts("_", "'")
        if self.peek() in ("(", "["):
            self.take_group()
        return self.source_from(start, INDEFINITE_SOURCE if self.place == start + 1 and self.tokens[1:] else SOURCE)

    def skip_scripts(self, *signs: str) -> None:
        while self.peek() in signs:
            if self.take().text != "'":
                argument(self)

    def group_or_source(self, start: int, parse: Callable[[], Expr]) -> Expr:
        """What `parse` makes of the next brackets. If they hold a tuple or the like, the text from `start`."""
        opener = self.place
        try:
            return parse()
        except ReadError as error:
            self.place = opener
            if not self.may_guess or isinstance(error, ReadLimitError) or nesting(self.peek()) <= 0:
                raise
            try:
                inside = self.take_group()
            except ReadError:
                raise error from None
            # Anything else is more likely a slip of the pen, which the author wants to hear of.
            if not any(token.text in (",", ":", ";", "&", "|") or token.text in _NO_VALUE for token in inside):
                raise
            self.guess(error.problem, error.token)
            return self.source_from(start)
