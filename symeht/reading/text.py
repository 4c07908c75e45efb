"""Reading one expression or one list of assumptions, in either syntax."""

import re
from typing import Any

import sympy

from symeht.errors import InputError, LimitError
from symeht.reading.claims import ClaimGrammar, claim_tokens
from symeht.reading.cleaning import GAP, ROW, cleaned
from symeht.reading.displays import statements
from symeht.reading.documents import items
from symeht.reading.grammar import Grammar, Names
from symeht.reading.latex import LatexGrammar
from symeht.reading.lexer import latex_tokens
from symeht.reading.macros import Macros
from symeht.reading.tokens import ReadError, Token
from symeht.reading.written import UnbasedLog

MAX_TEXT = 100_000


def is_latex(text: str) -> bool:
    """With no command or brace to tell, `2n` and `n(n-1)` are LaTeX provided that every name is one letter."""
    if len(text) > MAX_TEXT:
        raise LimitError(f"the text is past the limit of {MAX_TEXT:,} characters")
    if re.search(r"[\\{}$&⌊⌈∑∏]|_[+-]", text):
        return True
    if re.search(r"[A-Za-z]{2}|[A-Za-z][0-9]|\*|_\w\w", text):
        return False
    return bool(re.search(r"[\w)] *[A-Za-zα-ω]|[0-9)] *\(|[a-z]\([^()]*[-+]|\|.+\|", text))


def formula_tokens(text: str) -> list[Token]:
    """A LaTeX formula without the dollars or the environment around it."""
    tokens = Macros().expand(latex_tokens(text))
    displays = [item for item in items(tokens) if item.kind == "display"]
    if len(displays) > 1:
        raise ReadError("expected one formula", displays[1].token)
    if displays:
        return list(displays[0].tokens)
    if len(tokens) > 1 and (tokens[0].text, tokens[-1].text) in (("$", "$"), (r"\(", r"\)")):
        return tokens[1:-1]
    return tokens


def read_expression(text: str, names: Names | None = None) -> Any:
    r"""The expression exactly as written: nothing in it is simplified, so x/x is still undefined at 0.

    >>> read_expression(r"\frac12 \binom nk") == read_expression("1/2 * binomial(n, k)")
    True
    """
    sides, signs = read_chain(text, names)
    if signs:
        raise InputError("expected one expression, with no relation in it")
    return sides[0]


def read_chain(text: str, names: Names | None = None) -> tuple[list[Any], list[str]]:
    """Expressions, and the relation signs between them."""
    grammar: Grammar
    if is_latex(text):
        found = statements(formula_tokens(text))
        if len(found) != 1 or found[0].conditions:
            raise InputError("expected one formula, with no conditions after it")
        rest = zip(found[0].signs, found[0].sides[1:], strict=True)
        grammar = LatexGrammar([*found[0].sides[0], *(each for sign, side in rest for each in (sign, *side))], names)
    else:
        grammar = ClaimGrammar(claim_tokens(text), names)
    sides, signs = [grammar.expression()], []
    while grammar.peek() in grammar.signs:
        signs.append(grammar.signs[grammar.take().text])
        sides.append(grammar.expression())
    grammar.expect("")
    if any(side.has(UnbasedLog) for side in sides):
        raise InputError(r"\log has no base: write \ln or \log_2")
    return sides, signs


def grammar_for(text: str, names: Names | None, start: Token, macros: Macros | None = None) -> Grammar:
    """The reader of a line of assumptions or of a directive."""
    if not is_latex(text):
        return ClaimGrammar(claim_tokens(text.rstrip(" ."), start), names)
    text = re.sub(r"(?<![\\\w{])(in|and)\b(?! *\})", lambda word: {"in": r"\in", "and": r"\land"}[word[0]], text)
    tokens = cleaned((macros or Macros()).expand(latex_tokens(text.rstrip(" ."), start)))
    kept = [token for token in tokens if token.text not in ("$", GAP, ROW)]
    for place in range(len(kept) - 1):
        word = "".join(token.text for token in kept[place : place + 3])
        if word.isalpha() and len(word) == 3 and kept[place + 2].column == kept[place].column + 2:
            raise ReadError("a word cannot be read as LaTeX: use one syntax throughout", kept[place])
    return LatexGrammar(kept, names)


def read_assumptions(text: str, names: Names | None = None) -> list[Any]:
    """Relations, and `Contains(x, Integers)` or `Contains(x, Reals)`.

    >>> read_assumptions("n in Z, 0 < p < 1")
    [Contains(n, Integers), 0 < p, p < 1]
    """
    if not text.strip():
        return []
    grammar = grammar_for(text, names, Token(""))
    conditions = grammar.conditions()
    grammar.expect("")
    if sympy.Tuple(*conditions).has(UnbasedLog):
        raise InputError(r"\log has no base: write \ln or \log_2")
    return conditions
