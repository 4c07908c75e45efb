"""Checking a document: each display in turn, under the directives and definitions before it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

import sympy
from flint import arb

from symeht.checking.hypotheses import Hypotheses, always_applied, hypotheses_in, read_conditions, subjects_of
from symeht.checking.inputs import other_spellings
from symeht.checking.logic import Logic, Obligation, logic_of, obligations
from symeht.checking.results import ProofStep
from symeht.checking.scope import Head, Origin, Scope, head_of
from symeht.checking.steps import doubted, judge, non_scalars_in, opaque_in, step_of, with_alternatives_defined
from symeht.checking.unstated import Context, Hypothesis, judge_in_paper
from symeht.errors import InputError, LimitError
from symeht.proof.decision import Decision, Verdict
from symeht.proof.values import evaluate
from symeht.proof.wording import show
from symeht.reading.cleaning import cleaned
from symeht.reading.displays import Statement, statements
from symeht.reading.documents import COMPARISONS, Item
from symeht.reading.expansion.api import Document
from symeht.reading.grammar import Link, Names
from symeht.reading.latex import LatexGrammar
from symeht.reading.latex_names import SIGNS
from symeht.reading.lexer import DIRECTIVE
from symeht.reading.notation import notation_of
from symeht.reading.prose import Mention, Setting, remark_setting, settings
from symeht.reading.tokens import PROBLEM, ReadError, Token, with_spaces
from symeht.reading.written import build, negated, quotient, substituted, symbols_in

MAX_STEPS = 2000
_Read = TypeVar("_Read")


def unreadable(error: ReadError) -> ProofStep:
    token = error.token
    return ProofStep(
        verdict=Verdict.UNKNOWN, claim=None, file=token.file, line=token.line, column=token.column, reason=error.problem
    )


class _Place(NamedTuple):
    """What is known where a statement stands, besides the scope."""

    local: list[Any]  # its own conditions
    logic: Logic
    text: Hypotheses
    doubt: str  # why a counterexample would not count
    words: str  # the text's, which may restrict its symbols
    supposed: bool
    is_joined: bool  # by a connective, so that it defines nothing


class DocumentCheck:
    """With `paper` false the items are one claim, whose names are all symbols and whose ranges are all given."""

    def __init__(
        self, document: Document, found: Sequence[Item], conditions: Sequence[Any], seconds: float, paper: bool
    ) -> None:
        self._document, self._items, self._seconds, self._paper = document, found, seconds, paper
        spellings = other_spellings(" ".join(with_spaces(item.tokens) for item in found))
        self._first_scope = Scope([*conditions], notation_of(found, paper), spellings)
        self._scope = self._first_scope.copy()
        self._outer: Scope | None = None
        self._listed: set[Hypothesis] = set()
        self._applied: frozenset[str] = frozenset()
        self._last_side: list[Token] = []
        self._displays: dict[int, list[Statement]] = {}
        self._equated: set[str] = set()
        for place, item in enumerate(found):
            if item.kind == "display":
                with suppress(ReadError):
                    self._displays[place] = statements(item.tokens, item.token.text)
            elif item.kind == "inline" and any(token.text == "=" for token in item.tokens):
                self._equated |= {symbol.name for symbol in subjects_of(Mention(item.tokens, "aside"), Names())}
        self._steered = any(item.kind == "directive" for item in found)
        every = [statement for display in self._displays.values() for statement in display]
        self._sign_count = sum(len(statement.signs) for statement in every)
        if self._sign_count > MAX_STEPS:
            raise LimitError(f"the document is past the limit of {MAX_STEPS:,} steps")
        own = self._scope.notation.own
        self._functions = [name for statement in every if paper and (name := _defined_function(statement, own))]

    def unchecked_relations(self) -> int:
        """How many there are in the running text and in remarks."""
        inline = [item for item in self._items if item.kind == "inline"]
        remarks = {
            remark.tokens[0]
            for display in self._displays.values()
            for statement in display
            for remark in statement.remarks
            if remark.states_something
        }
        return len(remarks) + sum(any(token.text in COMPARISONS for token in item.tokens) for item in inline)

    def steps(self, advance: Callable[[float], None]) -> Iterator[ProofStep]:
        around = settings(self._items) if self._paper else {}
        done, errors = 0, set()
        for place, item in enumerate(self._items):
            for outcome in self._outcomes(place, item, around.get(id(item), Setting())):
                if isinstance(outcome, ProofStep):
                    done += 1
                    yield outcome
                elif not self._paper:
                    raise outcome
                elif (outcome.token, outcome.problem) not in errors:  # a side belongs to two links
                    errors.add((outcome.token, outcome.problem))
                    yield unreadable(outcome)
                advance(min(1.0, done / max(1, self._sign_count)))
        if not done and not errors:
            raise InputError("found no relation to check: only displayed formulas are read")

    def _outcomes(self, place: int, item: Item, setting: Setting) -> Iterator[ProofStep | ReadError]:
        try:
            if item.kind == "display":
                yield from self._display(self._displays.get(place) or statements(item.tokens, item.token.text), setting)
            else:
                self._note(item)
        except ReadError as error:
            self._pass_over(item.tokens)
            yield error

    def _pass_over(self, tokens: Sequence[Token]) -> None:
        """What could not be read may have given a name a new meaning, and no chain goes on from it."""
        self._last_side = []
        start = 0
        for place, token in enumerate(tokens):
            if token.text in ("=", ":", r"\coloneqq"):
                with suppress(ReadError):
                    head = head_of(cleaned([part for part in tokens[start:place] if part.text != "&"]))
                    if head and self._scope.origin_of(head):
                        self._scope.forget(head)
            if token.text in ("\\\\", ",", r"\quad", r"\qquad") or token.text.startswith(PROBLEM):
                start = place + 1

    def _note(self, item: Item) -> None:
        if item.kind == "problem":
            raise ReadError(item.token.text.removeprefix(PROBLEM), item.token)
        if item.kind == "directive":
            try:
                macros = self._document.macros_at(item.token)
                if item.token.text.removeprefix(DIRECTIVE).partition("%")[0].strip() == "reset":
                    self._scope, self._outer = self._first_scope.copy(), None
                else:
                    self._scope.obey(item.token, macros)
            except ReadError:
                self._scope.broken = True
                raise
        elif item.kind == "section":
            self._scope.forget_displayed()
            self._last_side = []
        elif item.kind == "open":
            self._outer = self._scope.copy()
        elif item.kind == "close" and self._outer:
            self._scope.forget_displayed(self._outer)
            self._outer = None

    def _read(self, tokens: Sequence[Token], sign: Token, bound: Sequence[str] = (), rounding: Any = None) -> Any:
        if not tokens:
            raise ReadError("a side of this relation is missing", sign)
        grammar = LatexGrammar(
            tokens, replace(self._scope.names(self._functions), applied=self._applied, rounding=rounding)
        )
        with grammar.binding(*bound):
            value = grammar.expression()
        grammar.expect("")
        return value

    def _display(self, found: list[Statement], setting: Setting) -> Iterator[ProofStep | ReadError]:
        asked = list(obligations([statement.joint for statement in found]))
        for obligation in asked:
            statement = found[obligation.place]
            try:
                for place in (obligation.place, *obligation.supposed.places, *obligation.alternatives):
                    self._require_plain(found[place])
                yield from self._statement(found, obligation, setting)
            except ReadError as error:
                self._pass_over(statement.tokens)
                yield error

    def _require_plain(self, statement: Statement) -> None:
        """In a paper a remark is the author's aside. In a lone claim, everything is claimed."""
        if statement.problem:
            raise statement.problem
        for remark in statement.remarks if not self._paper else ():
            if not remark.is_reason or remark.states_something or remark_setting(remark.tokens).doubt:
                raise ReadError("this remark would not be checked: leave it out, or use --assume", remark.tokens[0])

    def _statement(
        self, found: list[Statement], obligation: Obligation, setting: Setting
    ) -> Iterator[ProofStep | ReadError]:
        statement = found[obligation.place]
        sides = [statement.sides[0] or self._last_side, *statement.sides[1:]]  # a chain may go on after some words
        self._last_side = sides[-1] if len(found) == 1 else []
        names = self._scope.names(self._functions)
        remarks = [remark_setting(remark.tokens) for remark in statement.remarks]
        text = hypotheses_in([each for part in (setting, *remarks) for each in part.mentions], names)
        self._scope.in_text = {symbol.name for each in text.given for symbol in symbols_in(each.condition)}
        self._applied = always_applied(sides, self._paper) - self._scope.in_text
        doubts = [obligation.doubt, "a directive before it could not be read" if self._scope.broken else ""]
        if statement.may_share_conditions:
            doubts.append("a condition further up may apply to it too")
        for remark in statement.remarks:
            if not remark.is_reason:
                doubts.append(f"the remark at column {remark.tokens[0].column} may qualify it")
        local: list[Any] = []
        others = [found[place] for place in (*obligation.supposed.places, *obligation.alternatives)]
        for tokens in [*statement.conditions, *(each for other in others for each in other.conditions)]:
            conditions = self._unless_unreadable(partial(read_conditions, tokens, names), doubts) or []
            if conditions and tokens in statement.unannounced:
                yield _premise(conditions, tokens[0], "read as a condition of the formula before it")
            local += [condition for condition in conditions if condition not in local]
        logic = self._unless_unreadable(partial(logic_of, obligation, partial(_relations, found, names)), doubts)
        words = next((part.doubt for part in (*remarks, setting) if part.doubt), "")
        if not words and not self._steered and len(statement.signs) == 1:
            words = setting.lead
        doubt = next(filter(None, doubts), "")
        place = _Place(local, logic or Logic(), text, doubt, words, setting.supposed, bool(others))
        if not statement.signs and sides[0]:
            self._read(sides[0], sides[0][0])
            if others:
                raise ReadError("a connective joins relations, and this is none", sides[0][0])
        for at, sign in enumerate(statement.signs):
            try:
                yield from self._link(sides[at], sign, sides[at + 1], place)
            except ReadError as error:
                self._pass_over([*sides[at], sign])
                yield error

    def _unless_unreadable(self, read: Callable[[], _Read], doubts: list[str]) -> _Read | None:
        """Without one of its conditions a step of a paper may still be proved, but not refuted."""
        try:
            return read()
        except ReadError as error:
            if not self._paper:
                raise
            doubts.append(f"its condition at column {error.token.column} could not be read")
            return None

    def _link(self, left: list[Token], token: Token, right: list[Token], place: _Place) -> list[ProofStep]:
        sign, scope = SIGNS[token.text], self._scope
        if sign == "=:":
            left, sign, right = right, ":=", left
        head = head_of(left, scope.notation.own) if (self._paper and not place.is_joined) or sign == ":=" else None
        if head and sign in ("=", ":="):
            step = self._definition(head, sign, right, token, bool(place.local or place.doubt))
            if step is not None:
                return [step]
        link = Link(self._read(left, token), sign.replace(":=", "="), self._read(right, token), token)
        if sign == ":=":
            return [step_of(link, Decision(Verdict.ASSUMED, "a definition"))]
        conditions = [*scope.conditions, *place.local, *place.logic.conditions]
        if not self._paper:
            return [self._step(link, judge(link, conditions, self._seconds), place, place.doubt)]
        for side, other in ((link.lhs, link.rhs), (link.rhs, link.lhs)):
            alone = side.is_Symbol and not any(side in symbols_in(part) for part in (other, *conditions))
            if (
                alone
                and not place.is_joined
                and side.name not in scope.notation.own
                and (side is link.lhs or sign == "=")
            ):
                return [step_of(link, Decision(Verdict.ASSUMED, f"a premise about {side}, which has no formula"))]
        if place.supposed:
            return [step_of(link, Decision(Verdict.ASSUMED, "the text supposes it"))]
        steps = self._claim(self._with_rate(link), head if sign == "=" else None, place)
        if sign == "=" and steps[-1].verdict == Verdict.REFUTED and self._may_be_rounded(left, right, steps[-1]):
            reason = r"it holds only up to the rounding of its decimals: write \approx"
            return [step_of(link, Decision(Verdict.UNKNOWN, reason), place.logic)]
        return steps

    def _may_be_rounded(self, left: list[Token], right: list[Token], refuted: ProofStep) -> bool:
        rounding = sympy.Symbol("rounding error")
        with suppress(ReadError, ArithmeticError, KeyError):
            lhs, rhs = (self._read(side, side[0], rounding=rounding) for side in (left, right))
            point = {sympy.Symbol(name): value for name, value in (refuted.counterexample or {}).items()}
            gap = evaluate(build(sympy.Add, lhs, negated(rhs)), point | {rounding: arb(0, 1)})
            return rounding in symbols_in(lhs) | symbols_in(rhs) and bool(arb(gap).contains(0))
        return False

    def _claim(self, link: Link, head: Head | None, place: _Place) -> list[ProofStep]:
        scope, text, doubt = self._scope, place.text, place.doubt
        context = Context(
            stated=scope.conditions,
            local=place.local,
            supposed=place.logic.conditions,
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
        return [*premises, self._step(link, decision, place, doubt)]

    def _step(self, link: Link, decision: Decision, place: _Place, doubt: str) -> ProofStep:
        """The verdict took every name for a real number, and the author's e and pi for any."""
        scope = self._scope
        conditions = [*scope.conditions, *place.local, *(each.condition for each in place.text.given)]
        decision = with_alternatives_defined(decision, place.logic, conditions, self._seconds)
        typed = {
            part.args[0].name for part in conditions if isinstance(part, sympy.Contains) and part.args[0].is_Symbol
        }
        suspects = (
            non_scalars_in([link.lhs, link.rhs, *place.logic.conditions], scope.notation) - typed - scope.declared
        )
        if suspects and decision.verdict in (Verdict.PROVED, Verdict.REFUTED):
            reason = f"{min(suspects)} may be a matrix, a vector or something else that is no real number"
            decision = Decision(Verdict.UNKNOWN, reason)
        for name in sorted({symbol.name for symbol in link.symbols} & scope.notation.own - scope.declared):
            doubt = doubt or f"{name} is the author's own elsewhere, and may be the usual one here"
        return step_of(link, doubted(decision, doubt), place.logic)

    def _definition(
        self, head: Head, sign: str, right: list[Token], token: Token, is_partial: bool
    ) -> ProofStep | None:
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
        if is_partial:  # one that holds only under a condition is not used, but may replace an earlier one
            scope.forget(head)
        else:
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


def _relations(found: list[Statement], names: Names, place: int) -> list[Any]:
    tokens = found[place].tokens
    conditions = read_conditions(tokens, replace(names, applied=always_applied([tokens])))
    is_alternative = (joint := found[place].joint) is not None and joint.text in ("or", "unless")
    if is_alternative and not all(part.is_Relational for part in conditions):
        raise ReadError("an alternative must be a relation such as = or <=", tokens[0])
    return conditions


def _premise(conditions: Sequence[Any], token: Token, reason: str) -> ProofStep:
    claim = ", ".join(map(show, conditions))
    return ProofStep(
        verdict=Verdict.ASSUMED, claim=claim, file=token.file, line=token.line, column=token.column, reason=reason
    )


def _defined_function(statement: Statement, own: Collection[str]) -> str | None:
    """f, if the statement starts `f(a, b) =` and f is not a factor on the other side."""
    head = (
        head_of(statement.sides[0], own) if statement.signs and SIGNS[statement.signs[0].text] in ("=", ":=") else None
    )
    if head is None or head.parameters is None:
        return None
    letter, right = statement.sides[0][0].text, statement.sides[1]
    bare = any(
        token.text == letter and after.text not in "(^_"
        for token, after in zip(right, [*right[1:], Token(" ")], strict=False)
    )
    return None if bare and len(head.name) == len(letter.lstrip("\\")) else head.name
