r"""What stands in brackets or braces: a formula, a relation, \over and \choose, or the list of a \max."""

from symeht.expressions.arithmetic import ADD, MUL, POW, quotient
from symeht.expressions.functions import BINOMIAL, MAX, MIN
from symeht.expressions.tree import Expr, Head, node
from symeht.expressions.uninterpreted import (
    INDICATOR,
    INTEGER_RANGE,
    MAXIMUM_OVER,
    MINIMUM_OVER,
    UNBASED_LG,
    UNBASED_LOG,
)
from symeht.papers.parsing.brackets import OPENERS, depths, split_at
from symeht.papers.parsing.dots import extreme_over
from symeht.papers.parsing.latex_binders import BINDERS
from symeht.papers.parsing.latex_events import states_event
from symeht.papers.parsing.latex_letters import SIGNS
from symeht.papers.parsing.latex_vectors import VectorGrammar
from symeht.papers.parsing.operator_names import INDICATOR_LETTER
from symeht.papers.parsing.spellings import spellings
from symeht.papers.tex_source.tokens import spelled

_UNBASED = {r"\log": UNBASED_LOG, r"\lg": UNBASED_LG}
_LATTICE_IN_BRACKETS = {"and": MIN, "or": MAX}  # there they have been taken for connectives


def prefix_function(word: str) -> Head | None:
    r"""One whose argument needs no brackets, as that of \ln does not."""
    return _UNBASED.get(word) or spellings().prefixes.get(word)


def is_command_with_value(word: str) -> bool:
    is_function = word in spellings().with_braces or word in spellings().with_lists or bool(prefix_function(word))
    return is_function or word in BINDERS or word in (r"\frac", r"\sqrt", r"\infty")


class GroupGrammar(VectorGrammar):
    def of_list(self, head: Head) -> Expr:
        start = self.place
        if not self.may_guess or head not in (MAX, MIN) or self.peek() not in ("(", r"\{"):
            return node(head, *self._list())
        parts = split_at(self.take_group(), [",", ";"])
        if len(parts) == 2 and self.tokens[start + len(parts[0]) + 1].text == ";":
            self.guess("; is taken for a comma", self.tokens[start])
            return node(head, *(self.reader_of(part).whole_expression() for part in parts))
        gaps = [place for place, part in enumerate(parts) if spelled(part) == r"\dots"]
        if len(gaps) == 1:
            values = [self.reader_of(part).whole_expression() for place, part in enumerate(parts) if place != gaps[0]]
            if run := extreme_over(values[: gaps[0]], values[gaps[0] :]):
                self.guess("the dots are taken to go on with the pattern", self.tokens[start])
                term, counter, lower, upper = run
                over = MAXIMUM_OVER if head is MAX else MINIMUM_OVER
                return node(over, term, counter, node(INTEGER_RANGE, lower, upper))
        self.place = start
        return node(head, *self._list())

    def _list(self) -> list[Expr]:
        if self.peek() not in OPENERS:
            raise self.unexpected("a bracket")
        with self.nested():
            closer = OPENERS[self.take().text]
            values = self._list() if closer == "}" and self.peek() in ("(", r"\{") else self.listed()
            self.expect(closer)
            return values

    def bracket(self, coefficient: bool = True) -> Expr:
        start, opener = self.place, self.take().text
        outer, self.open_bar = self.open_bar, ""
        try:
            return self._in_brackets(start, opener, coefficient)
        finally:
            self.open_bar = outer

    def iverson_bracket(self) -> Expr | None:
        start, opener, inside = self.place, self.token(), self.take_group()
        if not states_event(inside) or len(split_at(inside, [",", ":", "|", r"\mid"])) > 1:
            self.place = start
            return None
        self.guess("a relation in brackets is taken for 1 where it holds, and 0 elsewhere", opener)
        return node(INDICATOR, INDICATOR_LETTER, self.item(inside))

    def _in_brackets(self, start: int, opener: str, coefficient: bool) -> Expr:
        value = self.expression()
        while self.may_guess and opener in ("(", "{") and self.peek() in _LATTICE_IN_BRACKETS:
            self.guess("this sign is taken for a minimum or a maximum", self.token())
            value = node(_LATTICE_IN_BRACKETS[self.take().text], value, self.expression())
        if (opener == "{" or self.may_guess) and self.peek() in (r"\choose", r"\over"):
            if opener != "{":
                self.guess(f"{self.peek()} is taken to end at the brackets", self.token())
            choose = self.take().text == r"\choose"
            value = node(BINOMIAL, value, self.expression()) if choose else quotient(value, self.expression())
        elif opener == "{" and self._needs_brackets(value, start) and not self._is_argument(start):
            self.guess("braces do not print: use brackets around what they hold", self.tokens[start])
        self.expect(OPENERS[opener])
        if coefficient and opener == "[" and value.head is POW and value.args[0].is_symbol and self.starts_factor():
            return self.coefficient(start, value)
        inside = self.tokens[start + 1 : self.place - 1]
        groups = (
            value.head is ADD or any(token.text in ("(", "[", "-", *BINDERS) for token in inside) or self.peek() == "^"
        )
        if coefficient and opener in ("[", r"\{") and not groups:
            self.guess("these brackets may be a set, a floor or a fractional part: use ( )", self.tokens[start])
            if opener == r"\{" and self._is_whole_term(start):
                return self.source_from(start)
        return node(spellings().around[opener], value) if opener in spellings().around else value

    def _is_whole_term(self, start: int) -> bool:
        r"""Whether brackets from `start` to here have nothing to set apart, as those of x - \{x\} have not."""
        before = self.tokens[start - 1].text if start else ""
        return before in ("+", "-", "(") and self.peek() in ("", "+", "-", *OPENERS.values())

    def _needs_brackets(self, value: Expr, start: int) -> bool:
        """Whether a reader of the page, who sees no braces, would group this differently."""
        inside = self.tokens[start + 1 : self.place]
        if inside[0].text in OPENERS and all(depths(inside)[:-1]):
            return False
        several = (value.head is MUL or value.is_rational) and inside[0].text not in (r"\frac", r"\binom")
        is_natural = value.is_integer and value.value >= 0
        return value.head is ADD or (several and self.peek(1) in ("^", "!") and not is_natural)

    def _is_argument(self, start: int) -> bool:
        """Whether the braces at `start` belong to a command, or hold everything between two brackets."""
        before = self.tokens[start - 1].text if start else "("
        if before in (r"\over", r"\choose") and self.peek(1) == "}":
            return True
        if before in ("^", "_", "}", "]") or is_command_with_value(before):
            return True
        if start > 1 and self.tokens[start - 2].text in (r"\frac", *spellings().with_braces):
            return True
        ends = ("", "+", "-", ",", *SIGNS, *OPENERS.values())
        return before in ("+", ",", *SIGNS, *OPENERS) and self.peek(1) in ends
