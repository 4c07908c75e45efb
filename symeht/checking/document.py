"""Checking a document: each display in turn, under the directives and definitions before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import sympy

from symeht.checking.hypotheses import Hypotheses, always_applied, hypotheses_in, read_conditions, subjects_of
from symeht.checking.results import Proof, ProofStep
from symeht.checking.scope import Head, Origin, Scope, head_of
from symeht.checking.steps import judge, opaque_in, step_of
from symeht.checking.unstated import Context, Hypothesis, judge_in_paper
from symeht.errors import InputError, LimitError
from symeht.proof.decision import Decision, Verdict, point_text
from symeht.proof.wording import show
from symeht.reading.displays import Statement, statements
from symeht.reading.documents import COMPARISONS, Item
from symeht.reading.grammar import Link, Names
from symeht.reading.latex import LatexGrammar
from symeht.reading.latex_names import SIGNS
from symeht.reading.lexer import DIRECTIVE
from symeht.reading.macros import PROBLEM, Macros
from symeht.reading.prose import Mention, Setting, remark_setting, settings
from symeht.reading.tokens import ReadError, Token
from symeht.reading.written import quotient, substituted, symbols_in

MAX_STEPS = 2000


def unreadable(error: ReadError) -> ProofStep:
    token = error.token
    return ProofStep(
        verdict=Verdict.UNKNOWN, claim=None, file=token.file, line=token.line, column=token.column, reason=error.problem
    )


class _Place(NamedTuple):
    """What is known where a statement stands, besides the scope."""

    local: list[Any]  # its own conditions
    text: Hypotheses
    doubt: str  # why a counterexample would not count
    words: str  # the text's, which may restrict its symbols
    supposed: bool


class DocumentCheck:
    """With `paper` false the tokens are one claim, whose names are all symbols and whose ranges are all given."""

    def __init__(self, macros: Macros, conditions: Sequence[Any], seconds: float, paper: bool) -> None:
        self._macros, self._given, self._seconds, self._paper = macros, conditions, seconds, paper
        self._scope = Scope([*conditions])
        self._outer: Scope | None = None
        self._functions: list[str] = []
        self._equated: set[str] = set()
        self._steered = False
        self._listed: set[Hypothesis] = set()
        self._applied: frozenset[str] = frozenset()
        self._last_side: list[Token] = []

    def run(self, found: Sequence[Item]) -> Proof:
        parsed: dict[int, list[Statement]] = {}
        for place, item in enumerate(found):
            with suppress(ReadError):
                parsed[place] = statements(item.tokens) if item.kind == "display" else []
            if item.kind == "inline" and any(token.text == "=" for token in item.tokens):
                self._equated |= {symbol.name for symbol in subjects_of(Mention(item.tokens, "aside"), Names())}
        self._steered = any(item.kind == "directive" for item in found)
        around = settings(found) if self._paper else {}
        every = [statement for display in parsed.values() for statement in display]
        if sum(len(statement.signs) for statement in every) > MAX_STEPS:
            raise LimitError(f"the document is past the limit of {MAX_STEPS:,} steps")
        self._functions = [name for statement in every if self._paper and (name := _defined_function(statement))]
        steps: list[ProofStep] = []
        for place, item in enumerate(found):
            try:
                if item.kind == "display":
                    for statement in parsed.get(place) or statements(item.tokens):
                        steps += self._statement(statement, around.get(id(item), Setting()))
                else:
                    self._note(item)
            except ReadError as error:
                steps.append(unreadable(error))
        if not steps:
            raise InputError("found no relation to check: only displayed formulas are read")
        inline = (item for item in found if item.kind == "inline")
        return Proof(tuple(steps), sum(any(token.text in COMPARISONS for token in item.tokens) for item in inline))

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
        grammar = LatexGrammar(tokens, replace(self._scope.names(self._functions), applied=self._applied))
        with grammar.binding(*bound):
            value = grammar.expression()
        grammar.expect("")
        return value

    def _statement(self, statement: Statement, setting: Setting) -> Iterator[ProofStep]:
        sides = [statement.sides[0] or self._last_side, *statement.sides[1:]]  # a chain may go on after some words
        self._last_side = sides[-1]
        names = self._scope.names(self._functions)
        remarks = [remark_setting(remark) for remark in statement.remarks]
        text = hypotheses_in([each for part in (setting, *remarks) for each in part.mentions], names)
        self._scope.in_text = {symbol.name for each in text.given for symbol in symbols_in(each.condition)}
        self._applied = always_applied(sides) - self._scope.in_text if self._paper else frozenset()
        local, doubt, problems = [], "it is part of an implication" * statement.hypothetical, set()
        for tokens in statement.conditions:
            try:
                conditions = read_conditions(tokens, names)
            except ReadError as error:
                doubt = f"its condition at column {error.token.column} could not be read"
                continue
            local += conditions
            if tokens in statement.unannounced:
                yield _premise(conditions, tokens[0], "read as a condition of the formula before it")
        doubt = "a directive before it could not be read" if self._scope.broken else doubt
        words = next((part.doubt for part in (*remarks, setting) if part.doubt), "")
        words = words or setting.lead * (not self._steered and len(statement.signs) == 1)
        place = _Place(local, text, doubt, words, setting.supposed)
        for at, sign in enumerate(statement.signs or sides[0][:1]):
            try:
                if not statement.signs:
                    self._read(sides[0], sign)
                    continue
                yield from self._link(sides[at], sign, sides[at + 1], place)
            except ReadError as error:
                if (error.token, error.problem) not in problems:  # a side belongs to two links
                    problems.add((error.token, error.problem))
                    yield unreadable(error)

    def _link(self, left: list[Token], token: Token, right: list[Token], place: _Place) -> list[ProofStep]:
        sign, scope = SIGNS[token.text], self._scope
        if sign == "=:":
            left, sign, right = right, ":=", left
        head = head_of(left) if self._paper or sign == ":=" else None
        if head and sign in ("=", ":="):
            step = self._definition(head, sign, right, token, bool(place.local or place.doubt))
            if step is not None:
                return [step]
        link = Link(self._read(left, token), sign.replace(":=", "="), self._read(right, token), token)
        if sign == ":=":
            return [step_of(link, Decision(Verdict.ASSUMED, "a definition"))]
        conditions = [*scope.conditions, *place.local]
        if not self._paper:
            return [step_of(link, _doubted(judge(link, conditions, self._seconds), place.doubt))]
        for side, other in ((link.lhs, link.rhs), (link.rhs, link.lhs)):
            alone = side.is_Symbol and not any(side in symbols_in(part) for part in (other, *conditions))
            if alone and (side is link.lhs or sign == "="):
                return [step_of(link, Decision(Verdict.ASSUMED, f"a premise about {side}, which has no formula"))]
        if place.supposed:
            return [step_of(link, Decision(Verdict.ASSUMED, "the text supposes it"))]
        return self._claim(self._with_rate(link), head if sign == "=" else None, place)

    def _claim(self, link: Link, head: Head | None, place: _Place) -> list[ProofStep]:
        scope, text, doubt = self._scope, place.text, place.doubt
        context = Context(
            stated=scope.conditions,
            local=place.local,
            given=text.given,
            possible=text.possible,
            quantified=text.quantified,
            loose=scope.loose,
            equated=self._equated,
            steered=self._steered,
        )
        decision, hypotheses = judge_in_paper(link, context, self._seconds)
        free = link.symbols
        if free and place.words:
            doubt = doubt or f'the text says "{place.words}"'
        for symbol in sorted(free & text.restricted.keys(), key=str):
            doubt = doubt or f"line {text.restricted[symbol].line} restricts {symbol} in a way that is not read"
        if head and decision.verdict == Verdict.REFUTED:
            origin = scope.origin_of(head)
            if origin and not origin.explicit:
                doubt = f"line {origin.line} defines {head.name} otherwise: write := to define it anew"
                scope.forget(head)
            elif link.lhs.is_Symbol and link.lhs.name == head.name and link.lhs not in symbols_in(link.rhs):
                doubt = f"if this sets {head.name}, write := or use `% symeht: let`"
                scope.loose.add(head.name)
        fresh = [each for each in hypotheses if each not in self._listed]
        self._listed.update(fresh)
        premises = [
            _premise(
                [each.condition for each in group],
                token,
                "it counts something, and has no stated type" if token is link.token else "a hypothesis in the text",
            )
            for token, group in groupby(fresh, lambda each: each.token)
        ]
        return [*premises, step_of(link, _doubted(decision, doubt))]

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


def _premise(conditions: Sequence[Any], token: Token, reason: str) -> ProofStep:
    claim = ", ".join(map(show, conditions))
    return ProofStep(
        verdict=Verdict.ASSUMED, claim=claim, file=token.file, line=token.line, column=token.column, reason=reason
    )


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
