"""Bars and what goes with vectors: absolute values, sizes, norms, inner products, transposes and gradients."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symeht.expressions.arithmetic import POW, inverse
from symeht.expressions.functions import ABS
from symeht.expressions.tree import Expr, call, node, subtrees
from symeht.expressions.uninterpreted import (
    CELLS,
    DETERMINANT,
    EXPECTATION,
    FAMILY,
    GRADIENT,
    INDEFINITE_SOURCE,
    INNER_PRODUCT,
    MATRIX,
    NAMED_NORM,
    NAMED_SIZE,
    NORM,
    ROWS,
    SIZE,
    SOURCE,
    TRACE,
    TRANSPOSE,
    UNSTATED,
    as_list,
)
from symeht.papers.parsing.brackets import depths, nesting, split_at
from symeht.papers.parsing.latex_events import SET_OPERATORS
from symeht.papers.parsing.latex_letters import is_bold, starts_name, take_name
from symeht.papers.parsing.latex_unknown import UnknownGrammar
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.tokens import Cursor, Token, spelled
from symeht.papers.tex_source.vocabulary import FONTS, ROW

BARS = {"|": "|", r"\|": r"\|", r"\lvert": r"\rvert", r"\lVert": r"\rVert"}
MATRICES = [rf"\begin{{{kind}matrix}}" for kind in ("p", "b", "v", "")]
_MAX_CELLS = 64
_TRACE = re.compile(r"\\(?:mathrm|operatorname)\{(?:[tT]r|[tT]race)\}")
_ACCENT = re.compile(r"^(?:wide)?(?:hat|tilde|bar|acute|grave|check|breve|mathring)_")
_SPACE = re.compile(r"\\math(?:cal|bb|scr)|[FH2]$|L\^|\\ell[_^]")  # no weight, as the A of ⟨x, y⟩_A may be
_MATRIX = re.compile(r"(?:\\(?:mathbf|boldsymbol)[{ ]?)?\\?[A-Z]")
_RAISED_T = re.compile(r"T|\\top|\{-?(?:T|\\top)\}")
_NO_NUMBER = "it has a vector or a matrix"


def braced_norm_length(ahead: Sequence[Token]) -> int:
    r"""The number of tokens between the braces of {\lVert x \rVert}_2; 0 if they hold anything else."""
    if [token.text for token in ahead[:2]] not in (["{", r"\lVert"], ["{", r"\lvert"]):
        return 0
    closer = next((place for place, depth in enumerate(depths(ahead[1:]), 1) if depth <= 0), 0)
    return closer if closer and spelled(ahead[closer + 1 : closer + 2]) == "}" else 0


class VectorGrammar(UnknownGrammar):
    open_bar = ""  # the bar that would close, rather than start a factor

    def bars(self) -> Expr:
        """An absolute value or a norm; of a lone name that nothing declares, it may be the size of a set."""
        start, is_doubled = self.place, self._is_doubled_bar()
        opener = self.take().text
        if is_doubled:
            self.take()
        if opener in ("|", r"\lvert") and self.peek() == r"\{" and (size := self._size_of_set(opener)) is not None:
            return size
        outer, self.open_bar = self.open_bar, opener
        value = self.expression()
        self.expect(BARS[opener])
        if is_doubled:
            self.expect("|")
        self.open_bar = outer
        is_norm = is_doubled or opener in (r"\|", r"\lVert")
        base = value.args[0] if value.head is POW else value
        name = base.name if base.is_symbol else ""
        is_set = name[:1].isupper() or name.startswith(("chi", "mathcal"))
        self._put_subscript_first()
        if self.accept("_"):
            head, below = NAMED_NORM if is_norm else NAMED_SIZE, argument(self)
            if spelled(below) == r"\cdot":  # the star of a dual norm
                return self.parsed_or_source(start, lambda: node(head, value, call("*", tex="*")))
            return self.parsed_or_source(start, lambda: node(head, value, self.indices_of(below)))
        if is_norm:
            return self.parsed_or_source(start, lambda: node(NORM, value))
        if value.head in SET_OPERATORS.values() or (
            is_set and name not in self.names.declared and name not in self.bound
        ):
            return self.parsed_or_source(start, lambda: node(SIZE, value))
        return node(ABS, value)

    def _is_doubled_bar(self) -> bool:
        """||x|| is a norm in a paper, but ||x| - |y|| is none."""
        if not self.may_guess or (self.peek(), self.peek(1)) != ("|", "|"):
            return False
        depth, ahead = 0, 2
        while self.peek(ahead) and (depth or self.peek(ahead) != "|"):
            depth += nesting(self.peek(ahead))
            ahead += 1
        return ahead > 2 and self.peek(ahead + 1) == "|"

    def _size_of_set(self, opener: str) -> Expr | None:
        first = self.place
        self.take_group()
        members = self.tokens[first : self.place]
        if self.may_guess and self.accept(BARS[opener]):
            return self.parsed_or_source(first - 1, lambda: node(SIZE, self.set_of(members)))
        self.place = first
        return None

    def _put_subscript_first(self) -> None:
        start = self.place
        if self.accept("^") and argument(self) and self.peek() == "_":
            middle = self.place
            self.skip_scripts("_")
            self.tokens[start : self.place] = self.tokens[middle : self.place] + self.tokens[start:middle]
        self.place = start

    def counted(self) -> Expr:
        r"""\#A, or \#\{x : …\}."""
        start = self.place
        self.guess(r"\# is taken for the size of a set", self.take())
        if nesting(self.peek()) > 0:
            self.take_group()
        elif starts_name(self.peek()):
            take_name(self)
        else:
            raise self.unexpected("a set")
        return self.parsed_or_source(start, lambda: node(SIZE, self.set_of(self.tokens[start + 1 : self.place])))

    def matrix(self) -> Expr:
        """One with dots or empty cells is known by its text."""
        start, opener = self.place, self.token()
        rows = [split_at(row, ["&"]) for row in split_at(self.take_group(), [ROW]) if row]
        self.guess(_NO_NUMBER, opener)
        if len(set(map(len, rows))) != 1 or len(rows) * len(rows[0]) > _MAX_CELLS:
            return self.source_from(start)

        def parse() -> Expr:
            table = [as_list([self.reader_of(cell).whole_expression() for cell in row], CELLS) for row in rows]
            value = node(MATRIX, as_list(table, ROWS))
            return node(DETERMINANT, value) if opener.text == r"\begin{vmatrix}" else value

        value = self.parsed_or_source(start, parse)
        return self.source_from(start) if value.has(SOURCE, INDEFINITE_SOURCE) else value

    def inner_product(self) -> Expr:
        start, opener = self.place, self.token()
        parts = split_at(self.take_group(), [",", ";"])
        below = argument(self) if self.accept("_") else []  # a law, or the space of the vectors
        if len(parts) == 1 and not {"|", r"\mid"} & {token.text for token in parts[0]}:
            self.guess("angle brackets are taken for the expectation", opener)
            inside, letter = self.reader_of(parts[0]), call("E")
            letter = node(FAMILY, letter, self.source_of(below)) if below else letter
            return self.parsed_or_source(start, lambda: node(EXPECTATION, letter, inside.whole_expression()))
        has_weight = bool(below) and not _SPACE.match(spelled(below))
        if len(parts) != 2 or (has_weight and not _MATRIX.match(spelled(below))):
            self.guess(r"unknown command \langle", opener)
            return self.source_from(start)
        self.guess(_NO_NUMBER, opener)

        def parse() -> Expr:
            first, second = (self.reader_of(part).whole_expression() for part in parts)
            return node(INNER_PRODUCT, first, self.indices_of(below) * second if has_weight else second)

        return self.parsed_or_source(start, parse)

    def inner_product_in_signs(self) -> Expr | None:
        """<a, b>, where a factor is due."""
        inside = split_at(self.tokens[self.place + 1 :], [">"])[0]
        closer = self.place + len(inside) + 1
        if closer >= len(self.tokens) or len(split_at(inside, [","])) != 2:
            return None
        for place, word in (self.place, r"\langle"), (closer, r"\rangle"):
            self.tokens[place] = self.tokens[place]._replace(text=word)
        return self.inner_product()

    def transposed(self, value: Expr) -> Expr | None:
        """After a ^. A plain T is a power, unless the document has vectors of these names."""
        script = _RAISED_T.match("".join(map(self.peek, range(4))))
        if not self.may_guess or script is None:
            return None
        mark = "T" if "T" in script[0] else r"\top"
        letters = (re.split(r"[\d_'^]", _ACCENT.sub("", part.name))[0] for part in subtrees(value))
        if mark == "T" and not any(each in self.names.non_scalar or is_bold(each) for each in letters):
            return None
        self.guess(_NO_NUMBER, self.token())
        argument(self)
        return node(TRANSPOSE, inverse(value) if "-" in script[0] else value)

    def vector_operator(self) -> Expr | None:
        r"""\nabla, \det or a trace, with what it acts on."""
        if not self.may_guess:
            return None
        start, word = self.place, self.peek()
        trace = _TRACE.match(spelled(self.tokens[start : start + 8])) if word in FONTS else None
        if trace is None and word not in (r"\nabla", r"\det"):
            return None
        self.guess(_NO_NUMBER, self.take())
        if trace:
            argument(self)
        if word == r"\nabla":
            return self._gradient(start)
        after_name = self.place
        self.skip_scripts("_", "^")
        has_scripts, operand = self.place > after_name, self.factor()
        return self.source_from(start) if has_scripts else node(TRACE if trace else DETERMINANT, operand)

    def _gradient(self, start: int) -> Expr:
        r"""After \nabla. With a raised 2 it is the gradient of the gradient."""
        scripts = self.take_scripts()
        below, above = scripts.get("_", []), spelled(scripts.get("^", []))
        operand = self._differentiated()
        cursor = Cursor(below)
        variable = self.named(take_name(cursor).text) if starts_name(cursor.peek()) else UNSTATED
        if above not in ("", "2") or cursor.peek():
            return self.source_from(start)
        return node(GRADIENT, node(GRADIENT, operand, variable) if above else operand, variable)

    def _differentiated(self) -> Expr:
        r"""The f(x) of \nabla f(x)^\top, or else the product that follows a number, or else one factor."""
        first = self.place
        if self.peek() == r"\frac" or self.peek().isdigit():
            return self.term()
        name = take_name(self) if starts_name(self.peek()) else None
        if name is None or self.peek() != "(":
            self.place = first
            return self.factor()
        self.take_group()
        reader = self.reader_of(self.tokens[first : self.place])
        reader.names = replace(self.names, applied=self.names.applied | {name.text})
        return self.parsed_or_source(first, reader.whole_expression)
