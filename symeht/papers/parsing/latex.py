r"""Formulas in LaTeX.

term   := factor (("\cdot" | "/")? factor)*         factor := atom ("^" script | "!")*
atom   := number | name | bracket | \frac | \binom | \sqrt | function | \min | \max | \sum | \prod | cases

A sum takes the rest of its term. What readers would take in two ways, such as 1/2n, is refused, or in a paper
gets its usual reading as a guess.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial

from symeht.expressions.arithmetic import (
    ADD,
    LN,
    MUL,
    POW,
    E,
    difference,
    factors_of,
    inverse,
    negated,
    quotient,
    raised,
)
from symeht.expressions.functions import BINOMIAL, FACTORIAL, FLOOR, INFINITY, MAX, MIN
from symeht.expressions.ranges import PRODUCT
from symeht.expressions.tree import MINUS_ONE, ONE, TWO, ZERO, Expr, Head, fresh_symbol, node, subtrees
from symeht.expressions.uninterpreted import (
    APPLIED,
    DERIVATIVE,
    FAMILY,
    INDEFINITE_SOURCE,
    MINUS_OR_PLUS,
    ORDERS,
    PLUS_OR_MINUS,
    UPPER_INDEX,
    UPPER_INDEX_IN_BRACKETS,
    has_opaque,
)
from symeht.papers.parsing.brackets import OPENERS, split_at
from symeht.papers.parsing.dots import filled_in
from symeht.papers.parsing.entries import entry_of, has_entries
from symeht.papers.parsing.grammar import Names, divided
from symeht.papers.parsing.latex_binders import BINDERS
from symeht.papers.parsing.latex_cases import CaseGrammar
from symeht.papers.parsing.latex_events import SET_OPERATORS
from symeht.papers.parsing.latex_functions import TESTED_FUNCTIONS, tested_function
from symeht.papers.parsing.latex_groups import GroupGrammar, is_command_with_value, prefix_function
from symeht.papers.parsing.latex_letters import ACCENTS, SIGNS, is_digit, is_letter, starts_name
from symeht.papers.parsing.latex_numbers import NumberGrammar
from symeht.papers.parsing.latex_ranges import BIG
from symeht.papers.parsing.latex_unknown import INFIX, may_have_value
from symeht.papers.parsing.latex_vectors import BARS, MATRICES, braced_norm_length
from symeht.papers.parsing.respelling import braced_name_length, respelled
from symeht.papers.parsing.spellings import spellings
from symeht.papers.tex_source.cleaning import argument
from symeht.papers.tex_source.tokens import ReadError, Token, commands, spelled
from symeht.papers.tex_source.vocabulary import GUESS, TEXT

_EITHER_SIGN = {r"\pm": PLUS_OR_MINUS, r"\mp": MINUS_OR_PLUS}
_ENDS = {*SIGNS, *OPENERS.values(), *commands("choose over in quad pm mp")}
_SIZE = re.compile(r"[nmN](\d|_\w)?")
_AFTER_A_POINT = ("(", r"\frac", r"\sqrt", *"0123456789")
_ENTRIES = ("i", "j", "k", "l", r"\ell")
_LATTICE = {r"\wedge": MIN, r"\vee": MAX}


def _falling_power(base: Expr, count: Expr) -> Expr:
    return node(MUL, node(BINOMIAL, base, count), node(FACTORIAL, count))


def _double_factorial(top: Expr) -> Expr:
    counter = fresh_symbol("j", top.symbols)
    return node(PRODUCT, top - 2 * counter, counter, ZERO, node(FLOOR, (top - 1) / 2))


def _may_have_falling_power(base: Expr, count: str) -> bool:
    """As the (n - 1) of (n - 1)_k may. The subscript of (Ax)_i picks an entry."""
    if count in ("2", "3", "4") and base.head is not ADD and not base.has(MUL):  # (x)_2 would else be written x_2
        return True
    is_linear = all(part.args[0].is_rational for part in subtrees(base) if part.head is MUL)
    return is_linear and not has_opaque(base) and any(_SIZE.fullmatch(each.name) for each in base.symbols)


class LatexGrammar(GroupGrammar, NumberGrammar, CaseGrammar):
    signs = SIGNS
    member = r"\in"

    def __init__(self, tokens: Sequence[Token], names: Names | None = None) -> None:
        super().__init__(tokens, names)
        for mark in [token for token in self.tokens if token.text.startswith(GUESS)]:
            self.guess(mark.text.removeprefix(GUESS), mark)
            self.tokens.remove(mark)
        if self.may_guess:
            self.tokens = respelled(self.tokens, self.guess)

    def starts_factor(self) -> bool:
        word = self.peek()
        if word.startswith(TEXT) and self.in_cases:
            return False
        if word in ("|", r"\|"):
            return word != self.open_bar and not (self.may_guess and self._is_evaluation_bar())
        if self.may_guess and (word == r"\#" or may_have_value(word)):
            return True
        return word in OPENERS or is_digit(word) or starts_name(word) or is_command_with_value(word)

    def expression(self) -> Expr:
        with self.nested():
            value = self._sum()
            while self.may_guess and self.peek() in SET_OPERATORS:
                self.guess("it has a set", self.token())
                head = SET_OPERATORS[self.take().text]
                value = self.small(node(head, self.as_event(value), self.as_event(self._sum())))
        return value

    def _sum(self) -> Expr:
        first, terms, gaps = self.place, list[Expr](), list[int]()
        ended: set[str] = set()
        subtracts_dots = False
        while not terms or self.peek() in ("+", "-", r"\pm", r"\mp"):
            if terms and self.may_guess and self.peek(1) == r"\dots":
                subtracts_dots |= self.peek() == "-"
                self.place += 2
                gaps.append(len(terms))
                if self.starts_factor():
                    self.guess("a + is taken to be missing after the dots", self.token())
                    terms.append(self.term())
                continue
            start = self.token(1)
            terms.append(self._signed_term())
            self.require_unused(ended, terms[-1], start)
            ended |= self.indices_ending_here()
        total = self.small(self._with_dots(ADD, terms, gaps, first))
        breaks_pattern = subtracts_dots and not any(map(_may_be_subtracted, terms))
        return self.source_from(first, INDEFINITE_SOURCE) if breaks_pattern else total

    def _with_dots(self, joint: Head, parts: list[Expr], gaps: list[int], start: int) -> Expr:
        """`gaps` are the numbers of parts before each use of dots."""
        if not gaps:
            return node(joint, *parts)
        self.guess("the dots are taken to go on with the pattern", self.tokens[start])
        value = filled_in(joint, parts, gaps)
        return self.source_from(start, INDEFINITE_SOURCE) if value is None else value

    def _signed_term(self) -> Expr:
        if self.peek() not in _EITHER_SIGN:
            return self.signed_term()
        head, term = _EITHER_SIGN[self.take().text], self.term()
        has_either_sign = any(factor.head in (ORDERS["O"], ORDERS["o"]) for factor in factors_of(term))
        return term if has_either_sign and self.may_guess else node(head, term)

    def term(self) -> Expr:
        start, factors, gaps = self.place, [self.factor()], list[int]()
        is_unknown = False
        while True:
            word = self.peek()
            if self._has_dots_ahead():
                self.accept(r"\cdot")
                self.take()
                gaps.append(len(factors))
            elif self.accept(r"\cdot"):
                factors.append(self._signed_factor())
            elif self.may_guess and word == "." and (is_letter(self.peek(1)) or self.peek(1) in _AFTER_A_POINT):
                self.guess("the point is taken for a product", self.take())
                factors.append(self.factor())
            elif self.accept("/"):
                factors = divided(factors, self._divisor())
            elif self.may_guess and self._is_evaluation_bar() and not self.is_in_derivative:
                self.take()
                factors = [self.between_ends(node(MUL, *factors)) or self._with_unknown_scripts(start)]
            elif word in _LATTICE:
                self.guess(f"{word} may be a minimum or a maximum: write \\min or \\max", self.take())
                with self.nested():
                    factors = [node(_LATTICE[word], node(MUL, *factors), self.term())]
            elif self.starts_factor():
                follows_dots = bool(gaps) and gaps[-1] == len(factors)
                factors.append(self.factor() if follows_dots else self._next_factor(factors[-1]))
                if self._has_dots_ahead() and len(factors) == 2 and factors[0].is_integer and factors[1].is_symbol:
                    factors = [node(MUL, *factors)]  # 2k is one factor of 2k ⋯ (k + 1)
            elif self.may_guess and word in INFIX:
                self.guess(f"{word} is not known", self.take())
                is_unknown = True
                if not self.accept(r"\dots"):
                    self._signed_factor()
            elif self.may_guess and word == r"\bmod":
                self.guess(r"\bmod is taken to act on the product before it", self.take())
                whole, modulus = node(MUL, *factors), self.factor()
                factors = [self.small(difference(whole, node(MUL, modulus, node(FLOOR, quotient(whole, modulus)))))]
            elif word[:1] == "\\" and word[1:].isalpha() and not self._may_end_term(word):
                raise self.unknown_error()
            else:
                self.factor_count = len(factors)
                return self.source_from(start) if is_unknown else self._with_dots(MUL, factors, gaps, start)

    def _has_dots_ahead(self) -> bool:
        return self.may_guess and (self.peek() == r"\dots" or (self.peek(), self.peek(1)) == (r"\cdot", r"\dots"))

    def _is_evaluation_bar(self) -> bool:
        r"""As in x^2 \big|_0^1."""
        return self.peek() in ("|", r"\rvert") and self.peek(1) == "_" and not self.open_bar

    def _with_unknown_scripts(self, start: int) -> Expr:
        self.guess("a subscript or a prime on a formula is not known", self.token())
        self.skip_scripts("_", "'")
        return self.source_from(start)

    def _may_end_term(self, word: str) -> bool:
        return word in _ENDS or (self.may_guess and word in SET_OPERATORS)

    def _next_factor(self, last: Expr) -> Expr:
        """One with no operator before it."""
        if is_digit(self.peek()) and last.is_integer and self.may_guess and self.peek(1) == "^" and self.token().spaced:
            self.guess("the space between two numbers is taken for a product", self.token())
        elif is_digit(self.peek()) and last.is_integer:
            raise self.unexpected("an operator between two numbers")
        after_letter, token = is_letter(self.peek(-1)), self.token()
        is_fraction = self.past_brace() == r"\frac"
        factor = self.factor()
        if after_letter and is_digit(token.text) and factor.is_rational:
            self.guess(r"a number after a letter can be read in two ways: use _ or \cdot", token)
        if is_fraction and last.is_integer and factor.is_rational and factor.value < 1:
            self.guess(r"a mixed number can be read in two ways: use + or \cdot", token)
        return factor

    def _divisor(self) -> Expr:
        is_bracketed, divisor = self.peek() in OPENERS, self._signed_factor()
        if self.starts_factor() and not self.token().spaced and self.peek() not in BIG:
            self.guess(r"a/bc can be read in two ways: use \frac, brackets or \cdot", self.token())
            if not is_bracketed:
                divisor = self._with_letters(divisor)
        self.require_clear_operand()
        return divisor

    def _with_letters(self, first: Expr) -> Expr:
        r"""Authors mean the n of 1/2n and of \ln 2n to go with the 2, but not a bracket or a function."""
        factors = [first]
        while (is_letter(self.peek()) or self.peek() == r"\sqrt") and not self.token().spaced:
            if self.peek(1) in ("(", "[") and self.peek() not in self.names.declared and self.peek() in "fghoEHOPT":
                break
            factors.append(self.factor())
        return node(MUL, *factors)

    def _is_set_off_from(self, inside: Expr) -> bool:
        r"""Whether the next factor stands after the logarithm of that letter, as in \log n \sqrt{m} or \log n N_x."""
        return inside.is_symbol and (self.peek() == r"\sqrt" or self.peek(1) == "_")

    def _signed_factor(self) -> Expr:
        return negated(self.factor()) if self.minus_signs() else self.factor()

    def factor(self) -> Expr:
        with self.nested():
            if self.may_guess and (length := braced_name_length(self.tokens[self.place : self.place + 40])):
                self.guess("braces around a name are left out", self.token())
                del self.tokens[self.place + length + 1], self.tokens[self.place]
            elif self.peek() == "{" and (length := braced_norm_length(self.tokens[self.place : self.place + 200])):
                del self.tokens[self.place + length + 1], self.tokens[self.place]
            start, value, last = self.place, self._atom(), ""
            while self.peek() in ("^", "!") or (self.may_guess and self.peek() in ("_", "'")) or self._has_entry(start):
                if self.peek() == "[":
                    value = self._entry_of(value, start)
                    continue
                if sign := self._sign_of_part():
                    value = node(MAX, value if sign == "+" else negated(value), ZERO)
                    continue
                if self.peek(-1) == "]" and self.tokens[start].text == "[" and (ends := self.between_ends(value)):
                    value = ends
                    continue
                if self.peek() == "'" and self.peek(-1) == ")" and (slope := self._derivative_of(value)):
                    value = slope
                    continue
                if self.peek() == "_" and self.peek(-1) == ")" and _may_have_falling_power(value, self.past_brace(1)):
                    self.guess("the subscript is taken for a falling power", self.take())
                    value = _falling_power(value, self.script())
                    continue
                if self.peek() == "_" and self.peek(-1) == ")" and has_entries(value):
                    self.guess("the subscript is taken to pick an entry", self.take())
                    value = self._entry_by_subscript(value, start)
                    continue
                if self.peek() in ("_", "'"):
                    value = self._with_unknown_scripts(start)
                    continue
                if self.peek() == last:
                    self.guess(f"{last} comes twice: use brackets", self.token())
                    if last == "!":
                        self.take()
                        value = _double_factorial(value.args[0])
                        continue
                last = self.take().text
                value = self.small(node(FACTORIAL, value) if last == "!" else self._raised(value, start))
            return value

    def _has_entry(self, start: int) -> bool:
        """Whether the name at `start` goes on as x_t[j] does. Nobody multiplies by [j]."""
        is_index = (self.peek(), self.peek(2)) == ("[", "]") and self.peek(1) in _ENTRIES and not self.token().spaced
        return self.may_guess and is_index and starts_name(self.tokens[start].text)

    def _entry_of(self, vector: Expr, start: int) -> Expr:
        self.guess("these brackets are taken to hold an index", self.token())
        index = self.indices_of(self.take_group())
        if vector.head in (FAMILY, UPPER_INDEX, UPPER_INDEX_IN_BRACKETS):
            return node(APPLIED, vector, index)
        return self.source_from(start)

    def _entry_by_subscript(self, vector: Expr, start: int) -> Expr:
        below = argument(self)
        if len(split_at(below, SIGNS)) > 1:  # (x_i)_{i=1}^n is the whole family
            return self.source_from(start)
        return self.parsed_or_source(start, lambda: entry_of(vector, self.indices_of(below)))

    def _derivative_of(self, bracket: Expr) -> Expr | None:
        """At the prime of (x e^x)', if it is clear what the variable is."""
        usual = [each for each in bracket.symbols if each.name in ("x", "t", "z") or len(bracket.symbols) == 1]
        if len(usual) != 1 or not bracket.args or has_opaque(bracket):
            return None
        self.guess(f"the prime is taken for the derivative by {usual[0].name}", self.take())
        return node(DERIVATIVE, bracket, usual[0], usual[0])

    def _sign_of_part(self) -> str:
        """The sign of (x)_+ or [x]^{-}, if one came next. It is taken."""
        length = 4 if (self.peek(1), self.peek(3)) == ("{", "}") else 2
        sign, is_after_bracket = self.peek(length // 2), self.peek(-1) in (")", "]", r"\rceil", r"\rfloor")
        if not self.may_guess or not is_after_bracket or self.peek() not in ("_", "^") or sign not in ("+", "-"):
            return ""
        if sign == "-" and length == 2 and is_digit(self.peek(2)):  # the braces of ^{-1} were forgotten
            return ""
        self.guess(f"the {sign} is taken for the {'positive' if sign == '+' else 'negative'} part", self.token())
        self.place += length
        return sign

    def _raised(self, base: Expr, start: int) -> Expr:
        if (value := self.transposed(base)) is not None:
            return value
        if self.may_guess and (self.peek(), self.peek(1)) == ("{", r"\underline"):
            self.guess("this is taken for a falling power", self.token())
            return _falling_power(base, self.reader_of(argument(self)[1:]).whole_expression())
        if self.may_guess and self.past_brace() in (*INFIX, r"\cdot", r"\dagger", r"\perp"):
            self.guess(f"a raised {self.past_brace()} is not known", self.token())
            argument(self)
            return self.source_from(start)
        return raised(base, self.script())

    def script(self) -> Expr:
        if self.past_brace() in (r"\underline", r"\overline"):
            raise ReadError("this may be a falling or rising power: write it with factorials", self.token())
        return self._last_argument()

    def _last_argument(self) -> Expr:
        digit, value = self.token(), self._argument()
        runs_on = is_digit(self.peek()) or (self.peek() == "." and is_digit(self.peek(1)))
        is_apart = self.token().spaced or self.token().line != digit.line or self.token().column > digit.column + 1
        if is_digit(digit.text) and runs_on and not is_apart:
            raise ReadError("only the first digit is the argument: put the number in braces", self.token())
        return value

    def _argument(self) -> Expr:
        token = self.token()
        if is_digit(token.text):
            return self.number(self.take().text, token)
        if is_letter(token.text):
            return self.named(self.take().text.lstrip("\\"))
        if token.text != "{" and not token.text[1:].isalpha():
            raise self.unexpected("an argument in braces")
        with self.nested():
            return self._atom()

    def _atom(self) -> Expr:
        token = self.token()
        word = token.text
        if is_digit(word) or (word == "." and is_digit(self.peek(1))):
            return self.decimal()
        if word in ACCENTS and is_digit(self.past_brace(1)):
            raise ReadError("cannot read this mark on a number", token)
        if self.may_guess and (value := self._atom_of_a_paper(word)) is not None:
            return value
        if starts_name(word):
            return self.name()
        if word == r"\begin{cases}":
            return self.group_or_source(self.place, self.by_cases)
        if word in BARS:
            return self.bars()
        if word in OPENERS:
            return self.group_or_source(self.place, self.bracket)
        if not is_command_with_value(word):
            return self.unknown_atom()
        self.take()
        if word == r"\infty":
            return INFINITY
        if word == r"\frac":
            derivative = self.derivative()
            return quotient(self._argument(), self._last_argument()) if derivative is None else derivative
        if word == r"\sqrt":
            degree = self.bracket(coefficient=False) if self.peek() == "[" else TWO
            return node(POW, self._last_argument(), inverse(degree))
        if word == r"\binom" and (value := self._multinomial()) is not None:
            return value
        if head := spellings().with_braces.get(word):
            first = [self._argument() for _ in range(1, head.arity or 1)]
            return node(head, *first, self._last_argument())
        if head := prefix_function(word):
            return self._function(word, partial(node, head))
        if word in spellings().with_lists and (word not in BINDERS or self.peek() in ("(", r"\{", "[", "{")):
            return self.group_or_source(self.place - 1, lambda: self.of_list(spellings().with_lists[word]))
        return self.big_operator(token)

    def _atom_of_a_paper(self, word: str) -> Expr | None:
        """What is only read where a guess is allowed."""
        if word == r"\langle":
            return self.inner_product()
        if word in ("(", "[", r"\{"):
            return self.iverson_bracket()
        if word in MATRICES:
            return self.matrix()
        if word == r"\#":
            return self.counted()
        if word.startswith(TEXT) and not word.removeprefix(TEXT).isalnum():
            return self.words()
        if word in TESTED_FUNCTIONS:
            self.guess(f"{word} is only known to the tests", self.take())
            return self._function(word, partial(tested_function, word))
        if (word, self.peek(1)) == (r"\sqrt", "("):
            self.guess(r"\sqrt is taken to act on the bracket", self.take())
            return node(POW, self.bracket(), inverse(TWO))
        if word == "<":
            return self.inner_product_in_signs()
        return self.vector_operator()

    def _multinomial(self) -> Expr | None:
        r"""After \binom, if a list stands below."""
        start = self.place
        if self.may_guess and self.peek() == "{":
            top, below = argument(self), argument(self)
            if len(split_at(below, [","])) > 1 and r"\dots" not in spelled(below):
                self.guess("this is taken for a multinomial coefficient", below[0])
                counts = [self.reader_of(part).whole_expression() for part in (top, *split_at(below, [","]))]
                return node(MUL, node(FACTORIAL, counts[0]), *(inverse(node(FACTORIAL, each)) for each in counts[1:]))
        self.place = start
        return None

    def _function(self, word: str, function: Callable[[Expr], Expr]) -> Expr:
        if self.may_guess and self.peek() == "^" and self.past_brace(1) in ("+", r"\cdot", r"\star", "("):
            self.guess(f"this mark on {word} is not known", self.token())
            start = self.place - 1
            self.skip_scripts("^", "_")
            marked = self.source_from(start)
            return node(APPLIED, marked, self.bracket(coefficient=False) if self.peek() == "(" else self.factor())
        scripts: dict[str, Expr] = {}
        while self.peek() in ("_", "^") and self.peek() not in scripts:
            sign = self.take().text
            if sign == "^" and [self.peek(), self.peek(1)] == ["{", "("]:
                raise ReadError(f"this may be an iterated {word} or a power: write it out", self.token())
            if self.may_guess and (sign, self.peek()) == ("_", "2") and is_digit(self.peek(1)):
                self.guess("only the 2 is taken for the base", self.take())
                scripts[sign] = TWO
            else:
                scripts[sign] = self._last_argument()
        base, power = scripts.get("_"), scripts.get("^")
        if (base is not None and word != r"\log") or power is MINUS_ONE:
            raise ReadError(f"cannot read this script of {word}", self.token())
        if self.peek() in ("(", "[", r"\{"):
            start, inside = self.place, self.group_or_source(self.place, lambda: self.bracket(coefficient=False))
            is_atom = not inside.args or inside is E
            is_square = is_digit(self.past_brace(1)) and is_atom  # the brackets of \ln(n)^2 have no other use
            if word != r"\exp" and (self.peek() == "!" or (self.peek() == "^" and not is_square)):
                self.guess(f"this may apply inside or outside {word}: use brackets", self.token())
                if self.peek() == "!" or self.past_brace(1) != "2":
                    inside = node(FACTORIAL, inside) if self.take().text == "!" else self._raised(inside, start)
        else:
            braced, inside = self.peek() == "{", self.factor()
            apart = braced or self.token().spaced or bool(prefix_function(self.peek()))
            apart = apart or self.peek() in (*BIG, *TESTED_FUNCTIONS)
            self.require_clear_operand()
            if (self.starts_factor() and not apart) or (self.peek() == "/" and inside.is_integer and not braced):
                self.guess(f"cannot tell where the argument of {word} ends: use brackets", self.token())
                is_reciprocal = inside is ONE and self.accept("/")
                if is_reciprocal:
                    inside = inverse(self._divisor())
                elif word in TESTED_FUNCTIONS or (not inside.args and not self._is_set_off_from(inside)):
                    inside = self._with_letters(inside)
        value = function(inside) if base is None else quotient(node(LN, inside), node(LN, base))
        return value if power is None else node(POW, value, power)


def _may_be_subtracted(term: Expr) -> bool:
    """As -x, ±x and (-1)^k x are."""
    factors = [factor.args[0] if factor.head is POW else factor for factor in factors_of(term)]
    return any(each.head in _EITHER_SIGN.values() or (each.is_rational and each.value < 0) for each in factors)
