"""The comments `% symeht: …`, by which an author says what is in force."""

import re
from collections.abc import Callable
from contextlib import suppress

from symeht.errors import InputError
from symeht.expressions.laws import is_about_chance
from symeht.expressions.tree import substituted, symbol
from symeht.expressions.uninterpreted import has_opaque, has_unbased_log
from symeht.papers.parsing.grammar import Grammar, plain_name
from symeht.papers.parsing.text import grammar_for, growing_symbols
from symeht.papers.steps.reading.scope import DefinedName, ModelVocabulary, Scope, defined_name
from symeht.papers.tex_source.cleaning import cleaned
from symeht.papers.tex_source.expansion.api import Macros
from symeht.papers.tex_source.lexer import DIRECTIVE
from symeht.papers.tex_source.tokens import ReadError, Token

ModelProvider = Callable[[str], ModelVocabulary]  # from the text after `model`


def text_of(directive: Token) -> str:
    return directive.text.removeprefix(DIRECTIVE).partition("%")[0].rstrip()


def is_reset(directive: Token) -> bool:
    return text_of(directive).strip() == "reset"


def obey(directive: Token, scope: Scope, macros: Macros, models: ModelProvider | None = None) -> None:
    text = text_of(directive)
    match = re.match(r"\s*(assume|as|let|model|function)\s+(?=\S)", text)
    if not match:
        raise ReadError("the directives are assume, as, let, function, model, log, skip, accept and reset", directive)
    rest, start = text[match.end() :], directive._replace(column=directive.column + match.end())
    try:
        if match[1] == "assume":
            _assume(rest, start, scope, macros)
        elif match[1] == "as":
            scope.growing = growing_symbols(_grammar(rest, start, scope, macros))
        elif match[1] == "let":
            _let(rest, start, scope, macros)
        elif match[1] == "function":
            scope.functions |= {_name(name, start, macros).name: None for name in rest.split(",")}
        elif models is not None:
            _use_model(models(rest), scope)
    except ReadError:
        raise
    except InputError as error:
        raise ReadError(str(error), start) from None


def _grammar(text: str, start: Token, scope: Scope, macros: Macros) -> Grammar:
    names = scope.names()
    if scope.model:
        text, names.functions = scope.model.spelled_as_calls(text), scope.model.functions() | names.functions
    return grammar_for(text, names, start, macros)


def _assume(text: str, start: Token, scope: Scope, macros: Macros) -> None:
    grammar = _grammar(text, start, scope, macros)
    conditions = grammar.conditions()
    grammar.expect("")
    if any((has_opaque(part) and not is_about_chance(part)) or has_unbased_log(part) for part in conditions):
        raise ReadError(r"an assumption cannot be about something opaque, or \log with no base", start)
    scope.conditions += conditions


def _name(text: str, start: Token, macros: Macros) -> DefinedName:
    with suppress(ReadError):
        if defined := defined_name(cleaned(macros.formula(text, start)), ("e", "pi", "H", "H_")):
            return defined
    word = re.fullmatch(r"\s*([A-Za-z]\w*)\s*(?:\(([\w\s,]+)\))?\s*", text)  # as alpha is in the claim syntax
    if not word:
        raise ReadError("expected a name, such as P_0 or f(k)", start)
    parameters = tuple(plain_name(name.strip()) for name in word[2].split(",")) if word[2] else None
    return DefinedName(plain_name(word[1]), parameters)


def _let(text: str, start: Token, scope: Scope, macros: Macros) -> None:
    left, sign, right = text.partition("=")
    if not sign:
        raise ReadError("write it like `let P_- = step(-1)`", start)
    defined = _name(left.removesuffix(":"), start, macros)
    grammar = _grammar(right, start._replace(column=start.column + len(left) + 1), scope, macros)
    with grammar.binding(*defined.indices):
        body = grammar.whole_expression()
    if defined.name in scope.declared and defined.parameters is None:  # the symbol keeps its range
        scope.conditions = [substituted(part, {symbol(defined.name): body}) for part in scope.conditions]
    scope.define(defined, body)


def _use_model(model: ModelVocabulary, scope: Scope) -> None:
    earlier = scope.model.conditions if scope.model else []
    values = {symbol(name): value for name, value in model.values.items()}
    scope.conditions = [substituted(part, values) for part in scope.conditions if part not in earlier]
    scope.conditions += model.conditions
    scope.values = {name: substituted(value, values) for name, value in scope.values.items()} | model.values
    scope.model = model
