"""Checking a document: each display in turn, under the directives and definitions before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy

from symeht.checking.results import Proof, ProofStep
from symeht.checking.scope import Head, Origin, Scope, head_of
from symeht.checking.steps import judge, opaque_in, step_of
from symeht.checking.unstated import judge_in_paper
from symeht.errors import InputError, LimitError
from symeht.proof.decision import Decision, Verdict, point_text
from symeht.proof.wording import show
from symeht.reading.displays import Statement, statements
from symeht.reading.documents import Item
from symeht.reading.grammar import Link, plain_name
from symeht.reading.latex import SIGNS, LatexGrammar
from symeht.reading.lexer import DIRECTIVE
from symeht.reading.macros import PROBLEM, Macros
from symeht.reading.tokens import ReadError, Token
from symeht.reading.written import quotient, substituted, symbols_in

MAX_STEPS = 2000


def unreadable(error: ReadError) -> ProofStep:
    token = error.token
    return ProofStep(
        verdict=Verdict.UNKNOWN, claim=None, file=token.file, line=token.line, column=token.column, reason=error.problem
    )


class DocumentCheck:
    """With `paper` false the tokens are one claim, whose names are all symbols and whose ranges are all given."""

    def __init__(self, macros: Macros, conditions: Sequence[Any], seconds: float, paper: bool) -> None:
        self._macros, self._given, self._seconds, self._paper = macros, conditions, seconds, paper
        self._scope = Scope([*conditions])
        self._outer: Scope | None = None
        self._functions: list[str] = []
        self._in_prose: set[str] = set()
        self._last_side: list[Token] = []

    def run(self, found: Sequence[Item]) -> Proof:
        parsed: dict[int, list[Statement]] = {}
        for place, item in enumerate(found):
            with suppress(ReadError):
                parsed[place] = statements(item.tokens) if item.kind == "display" else []
            if item.kind == "inline" and any(token.text == "=" for token in item.tokens):
                self._in_prose |= _names_in(item.tokens)
        every = [statement for display in parsed.values() for statement in display]
        if sum(len(statement.signs) for statement in every) > MAX_STEPS:
            raise LimitError(f"the document is past the limit of {MAX_STEPS:,} steps")
        self._functions = [name for statement in every if self._paper and (name := _defined_function(statement))]
        steps: list[ProofStep] = []
        for place, item in enumerate(found):
            try:
                if item.kind == "display":
                    for statement in parsed.get(place) or statements(item.tokens):
                        steps += self._statement(statement)
                else:
                    self._note(item)
            except ReadError as error:
                steps.append(unreadable(error))
        if not steps:
            raise InputError("found no relation to check: only displayed formulas are read")
        return Proof(tuple(steps), sum(item.kind == "inline" for item in found))

    def _note(self, item: Item) -> None:
        if item.kind == "problem":
            raise ReadError(item.token.text.removeprefix(PROBLEM), item.token)
        if item.kind == "directive" and item.token.text.removeprefix(DIRECTIVE).partition("%")[0].strip() == "reset":
            self._scope, self._outer = Scope([*self._given]), None
        elif item.kind == "directive":
            try:
                self._scope.obey(item.token, self._macros)
            except ReadError:
                self._scope.broken = True
                raise
        elif item.kind == "section":
            self._scope.forget_displayed()
        elif item.kind == "open":
            self._outer = self._scope.copy()
        elif item.kind == "close" and self._outer:
            self._scope.forget_displayed(self._outer)
            self._outer = None

    def _read(self, tokens: Sequence[Token], sign: Token, bound: Sequence[str] = ()) -> Any:
        if not tokens:
            raise ReadError("a side of this relation is missing", sign)
        grammar = LatexGrammar(tokens, self._scope.names(self._functions))
        with grammar.binding(*bound):
            value = grammar.expression()
        grammar.expect("")
        return value

    def _statement(self, statement: Statement) -> Iterator[ProofStep]:
        sides = [statement.sides[0] or self._last_side, *statement.sides[1:]]  # a chain may go on after some words
        self._last_side = sides[-1]
        local, doubt, problems = [], "it is part of an implication" * statement.hypothetical, set()
        for tokens in statement.conditions:
            try:
                grammar = LatexGrammar(tokens, self._scope.names(self._functions))
                conditions = grammar.conditions()
                grammar.expect("")
                if any(map(opaque_in, conditions)):
                    raise ReadError("a condition is about something opaque", tokens[0])
            except ReadError as error:
                doubt = f"its condition at column {error.token.column} could not be read"
                continue
            local += conditions
            if tokens in statement.unannounced:
                note = Decision(Verdict.ASSUMED, "read as a condition of the formula before it")
                yield replace(
                    step_of(Link(sympy.true, "", sympy.true, tokens[0]), note), claim=", ".join(map(show, conditions))
                )
        doubt = "a directive before it could not be read" if self._scope.broken else doubt
        for place, sign in enumerate(statement.signs or sides[0][:1]):
            try:
                if not statement.signs:
                    self._read(sides[0], sign)
                    continue
                yield self._link(sides[place], sign, sides[place + 1], local, doubt)
            except ReadError as error:
                if (error.token, error.problem) not in problems:  # a side belongs to two links
                    problems.add((error.token, error.problem))
                    yield unreadable(error)

    def _link(self, left: list[Token], token: Token, right: list[Token], local: list[Any], doubt: str) -> ProofStep:
        sign, scope = SIGNS[token.text], self._scope
        if sign == "=:":
            left, sign, right = right, ":=", left
        head = head_of(left) if self._paper or sign == ":=" else None
        if head and sign in ("=", ":="):
            step = self._definition(head, sign, right, token, bool(local or doubt))
            if step is not None:
                return step
        link = Link(self._read(left, token), sign.replace(":=", "="), self._read(right, token), token)
        if sign == ":=":
            return step_of(link, Decision(Verdict.ASSUMED, "a definition"))
        if not self._paper:
            return step_of(link, _doubted(judge(link, [*scope.conditions, *local], self._seconds), doubt))
        for side, other in ((link.lhs, link.rhs), (link.rhs, link.lhs)):
            alone = side.is_Symbol and not any(side in symbols_in(part) for part in (other, *scope.conditions, *local))
            if alone and (side is link.lhs or sign == "="):
                return step_of(link, Decision(Verdict.ASSUMED, f"a premise about {side}, which has no formula"))
        link = self._with_rate(link)
        decision = judge_in_paper(link, scope.conditions, local, scope.loose, self._in_prose, self._seconds)
        if head and sign == "=" and decision.verdict == Verdict.REFUTED:
            origin = scope.origin_of(head)
            if origin and not origin.explicit:
                doubt = f"line {origin.line} defines {head.name} otherwise: write := to define it anew"
                scope.forget(head)
            elif link.lhs.is_Symbol and link.lhs.name == head.name and link.lhs not in symbols_in(link.rhs):
                doubt = f"if this sets {head.name}, write := or use `% symeht: let`"
                scope.loose.add(head.name)
        return step_of(link, _doubted(decision, doubt))

    def _definition(self, head: Head, sign: str, right: list[Token], token: Token, partial: bool) -> ProofStep | None:
        scope = self._scope
        is_product = head.parameters is not None and head.name not in (*self._functions, *scope.functions)
        if sign == "=" and (scope.knows(head) or is_product):
            return None
        body = self._read(right, token, head.indices())
        symbol = sympy.Symbol(head.name)
        if sign == "=" and (
            symbol in symbols_in(body) or any(part.func.__name__ == head.name for part in opaque_in(body))
        ):
            return None
        if not partial:  # one that holds only under a condition is not used
            scope.define(head, body, Origin(token.line, sign == ":="))
        name = sympy.Symbol(head.name + (f"({', '.join(head.parameters)})" if head.parameters else ""))
        return step_of(Link(name, ":=", body, token), Decision(Verdict.ASSUMED, "a definition"))

    def _with_rate(self, link: Link) -> Link:
        """Bitwise mutation has rate 1/n, unless the step or an assumption speaks of p."""
        model = self._scope.model
        if model is None:
            return link
        from symeht.checking.model_names import DEFAULT_RATE

        rate = sympy.Symbol("p")
        own = [part for part in self._scope.conditions if part not in model.conditions]
        if not any(rate in symbols_in(part) for part in (link.lhs, link.rhs, *own)):
            rate = quotient(sympy.S.One, model.values["n"])
        return link._replace(
            lhs=substituted(link.lhs, {DEFAULT_RATE: rate}), rhs=substituted(link.rhs, {DEFAULT_RATE: rate})
        )


def _doubted(decision: Decision, doubt: str) -> Decision:
    if decision.counterexample is None or not doubt:
        return decision
    place = f" at {point_text(decision.counterexample)}" * bool(decision.counterexample)
    return Decision(Verdict.UNKNOWN, f"it fails{place}, but {doubt}")


def _names_in(tokens: Sequence[Token]) -> set[str]:
    words = [token.text.lstrip("\\") for token in tokens if token.text not in "{}"]
    indexed = {plain_name(f"{word}_{words[at + 2]}") for at, word in enumerate(words[:-2]) if words[at + 1] == "_"}
    return {*words, *indexed}


def _defined_function(statement: Statement) -> str | None:
    """f, if the statement starts `f(a, b) =` and f is not a factor on the other side."""
    head = head_of(statement.sides[0]) if statement.signs and SIGNS[statement.signs[0].text] in ("=", ":=") else None
    if head is None or head.parameters is None:
        return None
    letter, right = statement.sides[0][0].text, statement.sides[1]
    bare = any(
        token.text == letter and after.text not in "(^_"
        for token, after in zip(right, [*right[1:], Token(" ")], strict=False)
    )
    return None if bare and len(head.name) == len(letter.lstrip("\\")) else head.name
