"""Reading one expression or one list of assumptions, in either syntax."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symeht.errors import InputError, LimitError
from symeht.expressions.tree import Expr, symbols_in
from symeht.expressions.uninterpreted import functions_in, has_unbased_log
from symeht.papers.parsing.claims import ClaimGrammar, claim_tokens
from symeht.papers.parsing.displays import statements
from symeht.papers.parsing.grammar import Grammar, Names
from symeht.papers.parsing.latex import LatexGrammar
from symeht.papers.parsing.spellings import spellings
from symeht.papers.tex_source.cleaning import cleaned
from symeht.papers.tex_source.documents import DISPLAYS, Item, items
from symeht.papers.tex_source.expansion.api import Macros, Manuscript
from symeht.papers.tex_source.tokens import PROBLEM, ReadError, Token
from symeht.papers.tex_source.vocabulary import GAP, ROW

MAX_TEXT = 100_000
_ENVIRONMENTS = "|".join(DISPLAYS)
_OPENS_FORMULA = re.compile(rf"(?<!\\)(\$|\\[\[(])|\\begin\{{({_ENVIRONMENTS}|math)\*?\}}")


def is_latex(text: str) -> bool:
    """With no command or brace to tell, `2n` and `n(n-1)` are LaTeX provided that every name is one letter."""
    if len(text) > MAX_TEXT:
        raise LimitError(f"the text is past the limit of {MAX_TEXT:,} characters")
    if "\n" not in text.strip() and re.search(r"(?<!\\)%(?!\s*symeht)", text):
        raise InputError("% starts a comment, which would hide the rest: write 5/100 for five per cent")
    if re.search(r"[\\{}$&⌊⌈∑∏]|_[+-]", text):
        return True
    words = re.sub(r"(?<![\w.])(?:\d+\.?\d*|\.\d+)[eE][+-]?\d+", "0", text)
    if re.search(r"[A-Za-z]{2}|[A-Za-z][0-9]|\*|_\w\w|=>", words):
        return False
    if not re.search(r"[\w)] *[A-Za-zα-ω]|[0-9)] *\(|[a-z]\([^()]*[-+]|\|.+\|", words):
        return False
    if unclear := re.search(r"!=|\^\w\w|\d +\d", text):
        raise InputError(f"{unclear[0]} means one thing in LaTeX and another in the claim syntax: write * or braces")
    return True


def formula_item(text: str) -> Item:
    """A LaTeX formula, without the dollars or the environment around it."""
    if not _OPENS_FORMULA.search(re.sub(r"\\text\w*\{[^{}]*\}", "", text)):
        return Item("display", Token(""), Macros().formula(text))
    found = [item for item in items(Manuscript(text).tokens) if item.kind != "words" or item.token.text.strip(" .,{}")]
    for item in found:
        if item.kind == "problem":
            raise ReadError(item.token.text.removeprefix(PROBLEM), item.token)
    if len(found) != 1 or found[0].kind not in ("display", "inline"):
        others = [item for item in found if item.kind == "words"] or found[1:] or found
        raise ReadError("expected one formula, with no text around it", others[0].token if others else Token(""))
    return found[0]._replace(kind="display")


def read_expression(text: str, names: Names | None = None) -> Expr:
    r"""The expression exactly as written: nothing in it is simplified, so x/x is still undefined at 0.

    >>> read_expression(r"\frac12 \binom nk") is read_expression("1/2 * binomial(n, k)")
    True
    """
    sides, signs = read_chain(text, names)
    if signs:
        raise InputError("expected one expression, with no relation in it")
    return sides[0]


def read_chain(text: str, names: Names | None = None) -> tuple[list[Expr], list[str]]:
    """Expressions, and the relation signs between them."""
    if is_latex(text):
        formula = formula_item(text)
        found = statements(formula.tokens, formula.token.text)
        for statement in found:
            if statement.problem:
                raise statement.problem
        if len(found) != 1 or found[0].conditions or found[0].remarks or found[0].joint:
            raise InputError("expected one formula, with no conditions or remarks")
        sides, signs = _chain(LatexGrammar(found[0].tokens, names))
        if special := special_letters(sides):
            sides, signs = _chain(LatexGrammar(found[0].tokens, replace(names or Names(), special=special)))
    else:
        sides, signs = _chain(ClaimGrammar(claim_tokens(text), names))
    _require_bases(sides)
    return sides, signs


def special_letters(sides: Sequence[Expr]) -> set[str]:
    """Those of Gamma, W and the like that were read as unknown functions, and nowhere as symbols."""
    functions = {name for side in sides for name in functions_in(side)}
    return (functions & spellings().spoken.keys()) - {symbol.name for symbol in symbols_in(*sides)}


def _chain(grammar: Grammar) -> tuple[list[Expr], list[str]]:
    sides, signs = [grammar.expression()], []
    while grammar.peek() in grammar.signs:
        signs.append(grammar.signs[grammar.take().text])
        sides.append(grammar.expression())
    grammar.expect("")
    return sides, signs


def _require_bases(parts: Sequence[Expr]) -> None:
    if any(map(has_unbased_log, parts)):
        raise InputError(r"\log has no base: write \ln or \log_2")


def grammar_for(text: str, names: Names | None, start: Token, macros: Macros | None = None) -> Grammar:
    """The reader of a line of assumptions or of a directive."""
    if not is_latex(text):
        return ClaimGrammar(claim_tokens(text.rstrip(" ."), start), names)
    text = re.sub(r"(?<![\\\w{])(in|and)\b(?! *\})", lambda word: {"in": r"\in", "and": r"\land"}[word[0]], text)
    tokens = cleaned((macros or Macros()).formula(text.rstrip(" .").replace("$", " "), start))
    kept = [token._replace(text=";") if token.text in (GAP, ROW) else token for token in tokens]
    kept = [token for place, token in enumerate(kept) if token.text != ";" or _separates(kept, place)]
    upright = re.findall(r"\\(?:mathrm|operatorname)\{(\w+)\}", text)  # as in X \sim \mathrm{Bin}(n, p)
    for place in range(len(kept) - 1):
        word = "".join(token.text for token in kept[place : place + 3])
        is_word = word.isalpha() and len(word) == 3 and kept[place + 2].column == kept[place].column + 2
        if is_word and not any(word in name for name in upright):
            raise ReadError("a word cannot be read as LaTeX: use one syntax throughout", kept[place])
    return LatexGrammar(kept, names)


def growing_symbols(grammar: Grammar) -> tuple[Expr, ...]:
    """As in `--as n,lambda`."""
    start, symbols = grammar.token(), grammar.listed()
    grammar.expect("")
    if not all(each.is_symbol for each in symbols) or len(set(symbols)) < len(symbols):
        raise ReadError("name the symbols that grow, each once, as in n or n,lambda", start)
    return tuple(symbols)


def _separates(tokens: list[Token], place: int) -> bool:
    """A gap between two conditions is a comma, and one beside a comma or a sign is nothing."""
    beside = [token.text for token in (*tokens[max(0, place - 1) : place], *tokens[place + 1 : place + 2])]
    if len(beside) < 2 or beside[0] == ";":
        return False
    return not any(word in (",", "and", r"\in", *LatexGrammar.signs) for word in beside)


def read_assumptions(text: str, names: Names | None = None) -> list[Expr]:
    """Relations, their alternatives, and that a value is whole or real.

    >>> read_assumptions("n in Z, 0 < p < 1")
    [in Z(n), <(0, p), <(p, 1)]
    """
    if not text.strip():
        return []
    grammar = grammar_for(text, names, Token(""))
    conditions = grammar.conditions()
    grammar.expect("")
    _require_bases(conditions)
    return conditions
