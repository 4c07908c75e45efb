"""Functions and families that the running text defines for certain, as in "Writing $g(x) := x/(1+x)$".

They are put into the steps after them, and listed as premises before the first of these. A step that uses one is never
refuted. A plain symbol needs none of this: "let $q = 1 - p$" is a hypothesis.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symeht.expressions.text import to_text
from symeht.expressions.tree import CALL, Expr, subtrees, symbol
from symeht.expressions.uninterpreted import has_indefinite
from symeht.papers.parsing.displays import Statement
from symeht.papers.steps.claim import DEFINED_IN_THE_TEXT
from symeht.papers.steps.reading.hypotheses import always_applied, symbols_named
from symeht.papers.steps.reading.scope import DefinedName, Origin, Scope, defined_name
from symeht.papers.steps.reading.settled import ReadStep, place_of
from symeht.papers.steps.reading.statements import UnreadLink, links_of, read_side
from symeht.papers.steps.results import ProofStep, assumed
from symeht.papers.tex_source.documents import Item
from symeht.papers.tex_source.mentions import Mention
from symeht.papers.tex_source.purposes import Purpose
from symeht.papers.tex_source.tokens import ReadError, Token

_INTRODUCES = re.compile(
    r"\b(let|fix|every|all|any|each|some|an?|arbitrary|by|given|be|denote)( [\w-]+){0,2}\s*$", re.I
)


def _from_text(tokens: Sequence[Token], scope: Scope) -> dict[str, Origin]:
    """The names among the tokens whose formula is from the running text, or rests on one that is."""
    origins = {
        name: origin
        for name, origin in scope.origins.items()
        if origin.text_line and (name in scope.values or scope.functions.get(name))
    }
    named = symbols_named(tokens) if origins else set()
    return {name: origin for name, origin in origins.items() if symbol(name.removesuffix("_")) in named}


def text_line(tokens: Sequence[Token], scope: Scope) -> int | None:
    """That of a definition in the running text on which the formula may rest."""
    return next((origin.text_line for origin in _from_text(tokens, scope).values()), None)


class TextDefinitions:
    def __init__(self) -> None:
        self._premises: dict[tuple[str, Origin], list[ProofStep]] = {}  # its own last, after those that it uses
        self._listed: set[ProofStep] = set()

    def note(self, statement: Statement, purpose: Purpose | None, scope: Scope) -> None:
        """An inline formula may define a name, or put its earlier definition in doubt."""
        link = next(links_of(statement.sides, statement.signs))
        if link.sign not in ("=", ":=") or not link.left or purpose in ("remark", "estimate", "assertion"):
            return
        self._forget(_from_text(link.left[:1], scope), scope)
        defined = defined_name(link.left, scope.notation.own)
        if purpose != "definition" or defined is None:
            return
        if scope.origin_of(defined):
            scope.forget(defined)
        if defined.indices and not scope.knows(defined) and not statement.conditions:
            with suppress(ReadError):
                self._define(defined, link, scope)

    def forget_reintroduced(self, formula: Item, words_before: str, scope: Scope) -> None:
        """After "for every function $f$", f is no longer the one that was defined."""
        if _INTRODUCES.search(words_before[-80:]):
            self._forget(_from_text(Mention(formula.tokens, "aside").subject, scope), scope)

    def forget_unapplied(self, statement: Statement, scope: Scope) -> None:
        """Beside a bare p, p(1 - p) is a product."""
        named = _from_text(statement.tokens, scope)
        applied = always_applied(statement.sides) if named else frozenset()
        self._forget({name: origin for name, origin in named.items() if name[-1] != "_" and name not in applied}, scope)

    def _forget(self, origins: dict[str, Origin], scope: Scope) -> None:
        for name, origin in origins.items():
            if (name, origin) in self._premises:
                scope.forget(DefinedName(name))

    def _define(self, defined: DefinedName, link: UnreadLink, scope: Scope) -> None:
        guesses: list[str] = []
        names = replace(scope.names(always_applied([link.right])), guesses=guesses)
        body = read_side(link.right, link.token, names, defined.indices)
        key = defined.keys[-1]
        has_all_indices = body.symbols >= set(map(symbol, defined.indices))  # "let f(x) = 0" chooses an x
        is_fixed_point = body.is_symbol  # "let s solve G(s) = s"
        if guesses or not has_all_indices or is_fixed_point or has_indefinite(body) or _has_letter(body, key):
            return
        origin = Origin(link.token.line, is_explicit=False, text_line=link.token.line)
        premise = assumed(f"{defined.text} := {to_text(body)}", place_of(link.token), DEFINED_IN_THE_TEXT, inline=True)
        self._premises[key, origin] = [*self._used_in(link.right, scope), premise]
        scope.define(defined, body, origin)
        if scope.functions[key] is None:  # it is left to the glossary
            scope.forget(defined)

    def _used_in(self, tokens: Sequence[Token], scope: Scope) -> list[ProofStep]:
        used = (premise for entry in _from_text(tokens, scope).items() for premise in self._premises.get(entry, ()))
        return list(dict.fromkeys(used))

    def used_in(self, link: UnreadLink, scope: Scope) -> list[ProofStep]:
        return self._used_in([*link.left, *link.right], scope)

    def list_in(self, steps: list[ReadStep], premises: Sequence[ProofStep]) -> None:
        """Each only once."""
        steps += [premise for premise in premises if premise not in self._listed]
        self._listed.update(premises)


def _has_letter(body: Expr, key: str) -> bool:
    """Whether it is a recurrence."""
    return any(part.name == key.removesuffix("_") for part in subtrees(body) if part.head is CALL or part.is_symbol)
