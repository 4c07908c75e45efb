"""Integrals, derivatives, and the values of a primitive between two ends."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from symeht.expressions import uninterpreted
from symeht.expressions.arithmetic import difference
from symeht.expressions.functions import INFINITY
from symeht.expressions.tree import Expr, node, substituted, symbol
from symeht.papers.parsing.brackets import depths, nesting, split_at
from symeht.papers.parsing.differentials import after_differential, is_free_in, variable_length, with_densities
from symeht.papers.parsing.latex_binders import BinderGrammar, Binding
from symeht.papers.parsing.latex_letters import SIGNS, is_letter
from symeht.papers.parsing.respelled_sums import REACH
from symeht.papers.parsing.subscripts import first_term, term_ahead
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.lexer import latex_tokens
from symeht.papers.tex_source.tokens import ReadError, Token, spelled
from symeht.typesetting.writer import symbol_for

_ENDS_IN_DIFFERENTIAL = re.compile(r"(d|\\mathrm\{d\})([a-z]|\\[a-z]+)$")
_BRACED_DIFFERENTIAL = re.compile(r"\{\\mathrm(\{d\}| d)([a-z]|\\[a-z]+)(_\w)?\}")
_STARTS_A_DERIVATIVE = re.compile(r"\\frac\{\\mathrm(\{d\}| d)")
# As in dW_s and d\hat{F}, which are no variables.
_INTEGRATOR = re.compile(r"(?:[A-Z]|\\[mn]u)(?:_\{?[^\d{]|\^)|\\Pr|\\(?!mathbf|boldsymbol)[a-z]+[{ ](?:[A-Z]|\\[mn]u)")
_DIFFERENTIATED_BY = re.compile(r"(?:[a-zA-Z]|\\[a-z]+)(?:_\w)?(?:\^.+)?|\{?\\(?:mathbf|boldsymbol)\b[^/]+")


def _square_length(tokens: Sequence[Token]) -> int:
    """Of the ^2 or ^{2} that they start with; 0 if there is none."""
    return next((length for length in (2, 4) if spelled(tokens[:length]) in ("^2", "^{2}")), 0)


def _at_end(value: Expr, variable: Expr, end: Expr) -> Expr:
    return node(uninterpreted.LIMIT, value, variable, end) if end is INFINITY else substituted(value, {variable: end})


def _likely_variables(primitive: Expr, ends: Sequence[Token]) -> list[Expr]:
    """A letter of its ends is none, unless it has a subscript there, as the d of d_0 has."""
    pairs = list(pairwise([*(token.text.lstrip("\\") for token in ends), ""]))
    free = [each for each in primitive.symbols if all(word != each.name or after == "_" for word, after in pairs)]
    tiers = ("x",), {word for word, after in pairs if after == "_"}, ("t", "u", "y", "z"), ("s", "r", "v", "w")
    found = ([each for each in free if each.name in tier] for tier in tiers)
    return next(filter(None, found), free if len(primitive.symbols) == 1 else [])


class CalculusGrammar(BinderGrammar):
    is_in_derivative = False  # a bar such as |_{t=0} then ends its term

    def integral(self, start: int, below: list[Token], upper: Expr | None) -> Expr:
        self._open_braced_integrand()
        self._open_braced_differentials()
        self._spell_out_measures(has_ends=upper is not None)
        self._lower_differential()
        if upper is None:
            self._give_each_differential_a_sign()
        self._put_differential_last()
        first, differential = self.place, self._closing_differential()
        if differential is None:
            return self._without_differential(start, below, upper)
        integrand, self.place = self.tokens[first : differential.start], differential.stop
        if not integrand and self.may_guess and not self.starts_factor():
            integrand = [self.token(-1)._replace(text="1")]
        is_factor = self.may_guess and bool(integrand) and self.starts_factor() and not self._has_differential_ahead()
        if is_factor:
            self.guess("the integral is taken to end at its differential", self.token())
        elif not integrand or self.starts_factor() or self.peek() in ("_", "^", "'"):
            self.place = first
            return self.with_term(start, None)

        def parse() -> Expr:
            written = after_differential(self.tokens[differential.start : differential.stop]) or []
            if upper is not None and _INTEGRATOR.match(spelled(written)):
                raise ReadError("the ends belong to the time of this process, or the argument of this law", written[0])
            term, variable = self._integrand_and_variable(integrand, written)
            if upper is not None:
                is_named = self.may_guess and spelled(below[:2]) == self.peek(-1) + "="  # as in \int_{t=1}^T
                lower = self.reader_of(below[2:] if is_named else below).whole_expression()
                return node(uninterpreted.INTEGRAL, term, variable, lower, upper)
            if below:
                return node(uninterpreted.INTEGRAL_OVER, term, variable, self._region(below))
            if variable.tex:
                return node(uninterpreted.INTEGRAL_OVER, term, variable, uninterpreted.UNSTATED)
            return node(uninterpreted.PRIMITIVE, term, variable, self.named(variable.name))

        return self.parsed_or_source(start, parse)

    def _integrand_and_variable(self, integrand: list[Token], written: list[Token]) -> tuple[Expr, Expr]:
        """A variable such as x_{1:n} or z^{k-1} becomes one symbol, which is named by its text."""
        member = self.indices_of(written) if self.may_guess and written[1:] else None
        if member is None or member.is_symbol:
            variable = self.new_variable(written)
            with self.binding(variable.name):
                return self.reader_of(integrand).whole_expression(), variable
        self.guess(f"{spelled(written)[:30]} is taken for one variable", written[0])
        variable = symbol_for(member)
        term = substituted(self.reader_of(integrand).whole_expression(), {member: variable})
        if variable not in term.symbols:
            raise ReadError("the integrand has its variable in another form", written[0])
        return term, variable

    def _has_differential_ahead(self) -> bool:
        """One that no later integral explains, or the bracket of a d f(x)."""
        return self.peek() == "(" or self._closing_differential() is not None

    def _region(self, below: list[Token]) -> Expr:
        r"""The A of \int_A or \int_{x \in A}."""
        parts = split_at(below, [r"\in"])
        if not self.may_guess or len(parts) != 2:
            return self.set_of(below)
        self.guess("the integral is taken to run over the set in its subscript", below[0])
        return self.set_of(parts[1])

    def _without_differential(self, start: int, below: list[Token], upper: Expr | None) -> Expr:
        """An integral whose dx was forgotten."""
        first, letters = self.place, {token.text for token in term_ahead(self.tokens[self.place :])}
        usual = letters & {"x", "t", "u", "z"} - {*self.bound, *(token.text for token in self.tokens[start:first])}
        if not self.may_guess or upper is None or not below or len(usual) != 1 or "d" in letters:
            return self.with_term(start, None)
        variable = symbol(usual.pop())
        self.guess(f"{variable.name} is taken for the variable of the integral", self.tokens[start])
        ends = self.reader_of(below).whole_expression(), upper
        return self.with_term(start, Binding(uninterpreted.INTEGRAL, variable, ends))

    def _open_braced_integrand(self) -> None:
        r"""\int {f(x) dx} prints without its braces."""
        start = self.place
        if self.peek() == "{" and _ENDS_IN_DIFFERENTIAL.search(spelled(inside := argument(self))):
            self.tokens[start : self.place] = inside
        self.place = start

    def _open_braced_differentials(self) -> None:
        r"""Macros give {\mathrm{d}x}. Beside a derivative the braces may be those of its fraction."""
        if not self.may_guess or _STARTS_A_DERIVATIVE.search(spelled(self.tokens)):
            return
        for place in reversed(range(self.place, len(self.tokens))):
            match = _BRACED_DIFFERENTIAL.match(spelled(self.tokens[place : place + 10]))
            if match and self.tokens[place - 1].text not in ("^", "_", r"\frac"):
                self.guess("the braces around a differential are left out", self.tokens[place])
                del self.tokens[place + len(latex_tokens(match[0])) - 1], self.tokens[place]

    def _spell_out_measures(self, has_ends: bool) -> None:
        ahead = self.tokens[self.place :]
        if self.may_guess and (densities := with_densities(ahead, has_ends)) != ahead:
            self.guess("the measure is taken to have a density", ahead[0])
            self.tokens[self.place :] = densities

    def _give_each_differential_a_sign(self) -> None:
        r"""\int f \, dx \, dy becomes \int \int f \, dx \, dy, and \int dx \, f \, dy \, g gets a second sign too."""
        differential = self._closing_differential() if self.may_guess else None
        if differential is None:
            return
        rest = first_term(self.tokens[differential.stop :])
        outside = [place for place, depth in enumerate(depths(rest), differential.stop) if not depth]
        later = [
            each
            for place in outside
            if self._may_start_a_differential(place) and (each := self._differential_at(place))
        ]
        if later and r"\int" not in (token.text for token in rest):
            self.guess("the integral is taken to be over each of its differentials", self.token())
            places = [place for each in (differential, *later) for place in each]
            end = differential.stop + len(rest)
            integrand = [self.tokens[place] for place in range(self.place, end) if place not in places]
            signs = [self.token()._replace(text=r"\int")] * len(later)
            self.tokens[self.place : end] = [*signs, *integrand, *(self.tokens[place] for place in places)]

    def _put_differential_last(self) -> None:
        r"""\int dx f(x) becomes \int f(x) dx, and \int f(x) dx \, g(x) becomes \int f(x) g(x) dx."""
        first, differential = self.place, self._closing_differential()
        if not self.may_guess or differential is None:
            return
        self.place = differential.stop
        rest = first_term(self.tokens[differential.stop :])
        variable = after_differential(self.tokens[differential.start : differential.stop]) or []
        if self.starts_factor() and (differential.start == first or is_free_in(variable, rest)):
            self.guess("the integral is taken to end with the term after its differential", self.tokens[first])
            moved = self.tokens[differential.start : differential.stop]
            self.tokens[differential.start : differential.stop + len(rest)] = [*rest, *moved]
        self.place = first

    def _lower_differential(self) -> None:
        r"""\frac{dx}{x^2} becomes \frac{1}{x^2} dx, and f(x) \frac{x \, dx}{2} becomes f(x) \frac{x}{2} dx."""
        first = self.place
        term = first_term(self.tokens[first:]) if not self._closing_differential() else []
        fractions = [at for at, depth in enumerate(depths(term)) if not depth and term[at].text == r"\frac"]
        self.place = start = first + (fractions[-1] if fractions and r"\int" not in spelled(term) else 0)
        if self.accept(r"\frac") and self.peek() == "{":
            top = argument(self)
            middle = self.place
            argument(self)
            for place in range(max(0, len(top) - 5), len(top)):
                rest = after_differential(top[place:])
                if rest and len(rest) == 1 and is_letter(rest[0].text) and self._ends_integral(self.place):
                    numerator = top[:place] or [top[0]._replace(text="1")]
                    self.tokens[start + 2 : self.place] = [
                        *numerator,
                        *self.tokens[middle - 1 : self.place],
                        *top[place:],
                    ]
                    break
        self.place = first

    def _ends_integral(self, place: int) -> bool:
        """Whether no factor and no other differential comes from there on."""
        here, self.place = self.place, place
        is_last = not self.starts_factor() and self.peek() not in (r"\cdot", "^") and not self._closing_differential()
        self.place = here
        return is_last

    def _closing_differential(self) -> range | None:
        """The places of the dx that ends the integral which starts here."""
        depth, open_integrals = 0, 1
        for place in range(self.place, len(self.tokens)):
            word = self.tokens[place].text
            depth += nesting(word)
            if depth < 0 or (depth == 0 and word in (",", *SIGNS)):
                break
            if depth > 0 or not self._may_start_a_differential(place):
                continue
            if word == r"\int":
                open_integrals += 1
            elif differential := self._differential_at(place):
                open_integrals -= 1
                if not open_integrals:
                    return differential
        return None

    def _may_start_a_differential(self, place: int) -> bool:
        return self.tokens[place - 1].text not in ("_", "^", r"\mathrm")

    def _differential_at(self, place: int) -> range | None:
        """In a paper its variable may have a font, a prime and indices."""
        ahead = self.tokens[place : place + REACH]
        rest = after_differential(ahead)
        if not rest or ahead[0].text == r"\partial":
            return None
        length = variable_length(rest) if self.may_guess else int(is_letter(rest[0].text))
        return range(place, place + len(ahead) - len(rest) + length) if length else None

    def take_scripts(self) -> dict[str, list[Token]]:
        """The subscript and the superscript that come next, by their signs."""
        scripts: dict[str, list[Token]] = {}
        while self.peek() in ("_", "^") and self.peek() not in scripts:
            sign = self.take().text
            scripts[sign] = argument(self)
        return scripts

    def between_ends(self, value: Expr) -> Expr | None:
        """With the scripts of [F(x)]_a^b, or of F(x)|_{x=a}, which come next. None if they are something else."""
        start = self.place
        scripts = self.take_scripts() if self.may_guess else {}
        *named, lower = split_at(scripts.get("_", []), ["="])
        usual = _likely_variables(value, [*lower, *split_at(scripts.get("^", []), ["="])[-1]])
        if len(named) == 1 and len(named[0]) == 1 and is_letter(named[0][0].text):
            usual = [symbol(named[0][0].text.lstrip("\\"))]
        if len(usual) != 1 or not lower or not (named or "^" in scripts):
            self.place = start
            return None
        self.guess(f"the scripts are taken for values of {usual[0].name}", self.tokens[start])
        ends = [split_at(scripts[sign], ["="])[-1] for sign in "^_" if sign in scripts]
        values = [_at_end(value, usual[0], self.reader_of(end).whole_expression()) for end in ends]
        return self.small(difference(*values) if len(values) == 2 else values[0])

    def _are_alike(self, first: Token, second: Token) -> bool:
        """Of the two differentials of a derivative. Authors often set only one of them upright."""
        if self.may_guess and {first.text, second.text} == {"d", r"\mathrm"}:
            self.guess("both kinds of d are taken for the same", first)
            return True
        return first.text == second.text

    def derivative(self) -> Expr | None:
        r"""After \frac: d/dx with the term that follows, or dy/dx. None if it is an ordinary fraction."""
        start = self.place - 1
        top, bottom = argument(self), argument(self)
        above, below = after_differential(top), after_differential(bottom)
        if above is None or below is None or not _DIFFERENTIATED_BY.fullmatch(spelled(below)):
            self.place = start + 1
            return None
        head = uninterpreted.PARTIAL_DERIVATIVE if bottom[0].text == r"\partial" else uninterpreted.DERIVATIVE
        variable, order = None, 1
        if self.may_guess and (square := _square_length(above)) and spelled(below[1:]) in ("^2", "^{2}"):
            self.guess("this is taken for a second derivative", top[0])
            above, below, order = above[square:], below[:1], 2
        if self._are_alike(top[0], bottom[0]) and (len(below) == 1 or below[1].text == "_"):
            with suppress(ReadError):
                variable = self.new_variable(below, may_be_bound=True)
        if variable is not None and above and self.may_guess and self.starts_factor():
            self.guess("the derivative is taken for a factor", self.tokens[start])
        elif variable is None or bool(above) == self.starts_factor():
            if self.starts_factor():
                self.term()
            return self.source_from(start)
        point, name = self.named(variable.name), variable.name

        def differentiated(term: Expr) -> Expr:
            return node(head, node(head, term, variable, variable) if order == 2 else term, variable, point)

        if above:
            reader = self.reader_of(above)
            reader.bound = [*self.bound, name]
            return self.parsed_or_source(start, lambda: differentiated(reader.whole_expression()))
        is_inner, self.is_in_derivative = self.is_in_derivative, True
        try:
            with self.binding(name):
                term = self.term()
        finally:
            self.is_in_derivative = is_inner
        if self.factor_count > 1:  # it may act on the first factor alone
            if not self.may_guess:
                return self.source_from(start)
            self.guess("the derivative is taken to act on the whole product", self.tokens[start])
        return self.parsed_or_source(start, lambda: differentiated(term))
