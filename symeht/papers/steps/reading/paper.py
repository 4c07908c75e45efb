"""The steps of a paper: each display and inline claim in turn, under the directives and definitions before it."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from symeht.errors import InputError
from symeht.expressions.tree import Expr
from symeht.expressions.uninterpreted import ORDERS
from symeht.papers.parsing.displays import Statement, doubt_about_connectives, statements
from symeht.papers.parsing.grammar import Names
from symeht.papers.parsing.latex_letters import SIGNS
from symeht.papers.parsing.signless import is_an_optimisation_problem, is_no_step, states_nothing, with_its_relation
from symeht.papers.steps.claim import Claim, Place, Relation
from symeht.papers.steps.reading.background import Background
from symeht.papers.steps.reading.chains import LinkJoiner
from symeht.papers.steps.reading.conclusions import Conclusions
from symeht.papers.steps.reading.connectives import Obligation, with_calculations_in_hypotheses
from symeht.papers.steps.reading.copying.phrases import Phrases
from symeht.papers.steps.reading.directions import Directions
from symeht.papers.steps.reading.directives import ModelProvider, is_reset, obey
from symeht.papers.steps.reading.evidence import Evidence
from symeht.papers.steps.reading.hypotheses import always_applied, subjects_of
from symeht.papers.steps.reading.inline import inline_statement, may_be_claim, standing_alone, with_inline_doubt
from symeht.papers.steps.reading.marks import Marks, is_mark
from symeht.papers.steps.reading.narrowing import narrowed
from symeht.papers.steps.reading.paper_statement import Overview, PaperStatement
from symeht.papers.steps.reading.scope import Scope, defined_name
from symeht.papers.steps.reading.settled import ReadStep, is_unreadable, place_of, unreadable
from symeht.papers.steps.reading.statements import UnreadLink, links_of, require_few_steps, require_sound_without_sign
from symeht.papers.steps.reading.text_definitions import TextDefinitions
from symeht.papers.steps.reading.unpaired import finding_about, pairs_up_nearby, unpaired_bracket
from symeht.papers.steps.results import FAULT, assumed
from symeht.papers.tex_source.cleaning import cleaned
from symeht.papers.tex_source.constants import called_constant
from symeht.papers.tex_source.documents import COMPARISONS, Item
from symeht.papers.tex_source.expansion.api import Manuscript
from symeht.papers.tex_source.mentions import Mention
from symeht.papers.tex_source.prose import Surroundings, settings
from symeht.papers.tex_source.spoken_laws import laws_in_words
from symeht.papers.tex_source.tokens import PROBLEM, ReadError, Token, at_face_value, spelled

_ORDER_OR_ITS_DEFINITION = re.compile(r"(?:(?<![A-Za-z])[Oo]|\\Theta|\\[Oo]mega)\}?\(|exist|\\lim")


class PaperReader:
    """What cannot be read becomes an unreadable step, and the reading goes on."""

    def __init__(
        self,
        manuscript: Manuscript,
        found: Sequence[Item],
        scope: Scope,
        models: ModelProvider,
        marks: Marks,
        evidence: Evidence,
    ) -> None:
        self._manuscript, self._items, self._models, self._marks = manuscript, found, models, marks
        self._steps: list[ReadStep] = []
        self._background, self._text_definitions = Background(), TextDefinitions()
        self._chain = LinkJoiner(self._steps)  # of the displays
        self._conclusions, self._evidence = Conclusions(), evidence
        self._in_theorem = False  # in its statement
        self._standing_alone = standing_alone(found)
        self._looked_at: set[int] = set()
        self._inline_claims = 0  # formulas that have one
        self._first_scope, self._scope = scope, scope.copy()
        self._outer: Scope | None = None  # as it was when the present theorem began
        self._last_side: list[Token] = []  # a chain may go on from it after some words
        self._errors: set[tuple[Token, str]] = set()
        self._displays: dict[int, list[Statement]] = {}
        for place, item in enumerate(found):
            if item.kind == "display":
                with suppress(ReadError):
                    self._displays[place] = _statements_of_display(item)
        self._statements = [statement for display in self._displays.values() for statement in display]
        require_few_steps(self._statements)
        functions = (_defined_function(statement, scope.notation.own) for statement in self._statements)
        has_directives = any(item.kind == "directive" and not is_mark(item) for item in found)
        phrases = Phrases(list(_formulas(found, self._displays)))
        self._overview = Overview(
            has_directives,
            tuple(filter(None, functions)),
            _equated(found),
            phrases,
            Directions(self._statements),
            _constants(found),
        )

    def unchecked_relations(self) -> int:
        """How many in the running text and in remarks have given no step. Ask after `steps`."""
        inline = [item for item in self._items if item.kind == "inline" and _has_any(item.tokens, COMPARISONS)]
        remarks = {each.tokens[0] for part in self._statements for each in part.remarks if each.states_something}
        return len(inline) - self._inline_claims + len(remarks)

    def steps(self) -> list[ReadStep]:
        around, laws = settings(self._items), laws_in_words(self._items)
        for place, item in enumerate(self._items):
            self._marks.enter(item)
            self._evidence.enter(item)
            if item.kind == "inline" and place:
                self._text_definitions.forget_reintroduced(item, self._items[place - 1].token.text, self._scope)
            try:
                if id(item) in laws:
                    self._learn_definitions(laws[id(item)])
                if item.kind == "display" and _is_only_a_problem(item, self._displays.get(place, [])):
                    self._last_side = []
                    self._add(assumed("(not read)", place_of(item.tokens[0]), "an optimisation problem"), self._chain)
                elif item.kind == "display":
                    display = self._displays.get(place) or _statements_of_display(item)
                    self._display(item, display, around.get(id(item), Surroundings()))
                elif item.kind == "inline" and id(item) in around:
                    self._inline(item, around[id(item)])
                else:
                    self._note(item)
            except ReadError as error:
                self._pass_over(item.tokens, error)
            except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
                is_fault = item.kind in ("display", "inline") and not isinstance(error, InputError)
                if not is_fault or os.environ.get("SYMEHT_TRACEBACK"):
                    raise
                self._pass_over(item.tokens, ReadError(f"{FAULT} ({type(error).__name__})", item.token))
        return [
            self._with_hindsight(step, number) if isinstance(step, Claim) else step
            for number, step in enumerate(self._steps)
        ]

    def _with_hindsight(self, claim: Claim, number: int) -> Claim:
        """With what later parts of the paper say."""
        return narrowed(self._conclusions.given_to(self._evidence.given_to(claim, number), number))

    def _note(self, item: Item) -> None:
        if item.kind in ("open", "proof", "close"):
            self._in_theorem = item.kind == "open"
        if item.kind == "problem":
            raise ReadError(item.token.text.removeprefix(PROBLEM), item.token)
        if is_mark(item):
            self._marks.obey(item)
        elif item.kind == "directive":
            self._obey(item.token)
        elif item.kind == "section":
            self._scope.forget_displayed()
            self._last_side = []
            self._chain = LinkJoiner(self._steps)
            self._background.start_section()
        elif item.kind == "open":
            self._outer = self._scope.copy()
        elif item.kind == "close" and self._outer:
            self._scope.forget_displayed(self._outer)
            self._outer = None

    def _obey(self, directive: Token) -> None:
        try:
            macros = self._manuscript.macros_at(directive)
            if is_reset(directive):
                self._scope, self._outer = self._first_scope.copy(), None
                self._background = Background()
            else:
                obey(directive, self._scope, macros, self._models)
        except ReadError:
            self._scope.is_broken = True
            raise

    def _display(self, item: Item, display: list[Statement], setting: Surroundings) -> None:
        self._look_ahead(setting)
        start = len(self._steps)
        for obligation in with_calculations_in_hypotheses(display):
            try:
                self._statement(display, obligation, setting)
            except ReadError as error:
                self._last_side = []
                if not states_nothing(at_face_value(item.tokens)[0]) and not is_no_step(display[obligation.place]):
                    self._pass_over(display[obligation.place].tokens, error)
        self._explain_unread(item, display, start)

    def _explain_unread(self, item: Item, display: list[Statement], start: int) -> None:
        """The first of the display's steps that is unreadable becomes a finding, if a bracket is missing."""
        unread = [at for at in range(start, len(self._steps)) if is_unreadable(self._steps[at])]
        signs = [sign for statement in display for sign in statement.signs]
        if unread and signs and (bracket := unpaired_bracket(item.tokens)) and not pairs_up_nearby(item, self._items):
            self._steps[unread[0]] = self._marks.applied_to(finding_about(bracket, signs), self._scope)

    def _statement(self, display: list[Statement], obligation: Obligation, setting: Surroundings) -> None:
        written, lost = display[obligation.place], list[Token]()
        if (problem := written.problem) and written.is_problem_local and written.signs_at_problem() != written.signs:
            lost, written = written.signs_at_problem(), replace(written, problem=None, guess=problem.problem)
            display = [written if place == obligation.place else each for place, each in enumerate(display)]
        sides = [written.sides[0] or self._last_side, *written.sides[1:]]
        self._last_side = sides[-1] if len(display) == 1 else []
        self._text_definitions.forget_unapplied(written, self._scope)
        statement = PaperStatement(display, obligation, sides, setting, self._scope, self._overview)
        for premise in statement.guessed_conditions:
            self._add(premise)
        if not written.signs:
            require_sound_without_sign(sides[0], obligation, statement.names)
        for left, link in zip(sides, links_of(sides, written.signs), strict=False):
            try:
                if problem and link.token in lost:
                    raise problem
                self._link(statement, link)
            except ReadError as error:
                self._pass_over([*left, link.token], error)

    def _link(self, statement: PaperStatement, link: UnreadLink) -> None:
        names = statement.names
        relation: Relation | None = None
        with suppress(ReadError):  # the left side of a definition need not be a formula yet
            relation, _ = statement.read(link)
        premises = self._text_definitions.used_in(link, self._scope)
        step = statement.step(link, self._background.is_familiar)
        self._text_definitions.list_in(self._steps, premises)
        if self._in_theorem and isinstance(step, Claim) and not step.definition:
            self._conclusions.add_theorem(step, len(self._steps))
        self._add(step, self._chain, relation, link.token.text)
        if relation is not None and not statement.is_joined:
            self._learn(link, relation, names, isinstance(step, Claim), self._chain)
            if summary := self._chain.summary():
                self._conclusions.add_chain(summary, place_of(link.token), self._chain.start)

    def _learn(self, link: UnreadLink, relation: Relation, names: Names, is_claim: bool, chain: LinkJoiner) -> None:
        self._evidence.add(self._background.learn(link, relation, names, is_claim))
        if summary := chain.summary():
            self._evidence.add([self._background.learn_summary(summary, place_of(link.token))])

    def _inline(self, item: Item, setting: Surroundings) -> None:
        """What cannot be read here is only counted."""
        written = inline_statement(item)
        if written is None:
            return
        self._look_ahead(setting)
        self._text_definitions.forget_unapplied(written, self._scope)
        self._text_definitions.note(written, setting.purpose, self._scope)
        names = self._scope.names(always_applied(written.sides), self._overview.functions)
        chain, count = LinkJoiner(self._steps), len(self._steps)
        statement: PaperStatement | None = None
        for link in links_of(written.sides, written.signs):
            with suppress(ReadError):
                relation = link.read(replace(names, guesses=[]))
                is_claim = may_be_claim(link, relation, setting.purpose)
                if is_claim:
                    statement = statement or PaperStatement(
                        [written], Obligation(0), written.sides, setting, self._scope, self._overview
                    )
                    claim = with_inline_doubt(statement.claim(link), setting.purpose, id(item) in self._standing_alone)
                    self._text_definitions.list_in(self._steps, self._text_definitions.used_in(link, self._scope))
                    self._add(claim, chain, claim.relation, link.token.text)
                else:
                    chain.extend(relation, word=link.token.text)
                if setting.purpose != "case":
                    self._learn(link, relation, names, is_claim, chain)
        if len(self._steps) > count and _has_any(item.tokens, COMPARISONS):
            self._inline_claims += 1

    def _look_ahead(self, setting: Surroundings) -> None:
        """A name is often explained only after the formula that uses it."""
        for item in (each for each in setting.explanations if id(each) not in self._looked_at):
            self._looked_at.add(id(item))
            self._learn_definitions(item.tokens, item.token.text)

    def _learn_definitions(self, formula: Sequence[Token], opener: str = "") -> None:
        with suppress(ReadError):
            for written in statements(formula, opener):
                names = self._scope.names(always_applied(written.sides), self._overview.functions)
                for link in links_of(written.sides, written.signs[:1]):
                    self._background.learn_definitions(link, names)

    def _add(
        self, step: ReadStep, chain: LinkJoiner | None = None, relation: Relation | None = None, word: str = ""
    ) -> None:
        if isinstance(step, Claim):
            step = self._background.given_to(step)
            self._evidence.add_step(len(self._steps))
        self._steps.append(self._marks.applied_to(step, self._scope))
        if chain is not None:
            chain.extend(step.relation if isinstance(step, Claim) else relation, len(self._steps) - 1, word)

    def _pass_over(self, tokens: Sequence[Token], error: ReadError) -> None:
        """What could not be read may have given a name a new meaning, and no chain goes on from it."""
        self._last_side = []
        start = 0
        for place, token in enumerate(tokens):
            if token.text in ("=", ":", r"\coloneqq"):
                with suppress(ReadError):
                    defined = defined_name(cleaned([part for part in tokens[start:place] if part.text != "&"]))
                    if defined and self._scope.origin_of(defined):
                        self._scope.forget(defined)
            if token.text in ("\\\\", ",", r"\quad", r"\qquad") or token.text.startswith(PROBLEM):
                start = place + 1
        if (error.token, error.problem) not in self._errors:  # a side belongs to two links
            self._errors.add((error.token, error.problem))
            self._add(unreadable(error), self._chain)


def _statements_of_display(display: Item) -> list[Statement]:
    tokens, guess = at_face_value(display.tokens)
    found = statements(tokens, display.token.text)
    guess = guess or doubt_about_connectives(found, tokens)
    found = [replace(statement, guess=guess) for statement in found]
    return [with_its_relation(found[0])] if len(found) == 1 else found


def _is_only_a_problem(item: Item, display: Sequence[Statement]) -> bool:
    """One whose constraints have no calculation in them."""
    return is_an_optimisation_problem(item.tokens) and all(len(statement.signs) < 3 for statement in display)


def _formulas(found: Sequence[Item], displays: dict[int, list[Statement]]) -> Iterator[Sequence[Token]]:
    for place, item in enumerate(found):
        if item.kind == "inline":
            yield item.tokens
        yield from (side for statement in displays.get(place, ()) for side in statement.sides)


def _has_any(tokens: Sequence[Token], words: Collection[str]) -> bool:
    return any(token.text in words for token in tokens)


def _equated(found: Sequence[Item]) -> frozenset[str]:
    equations = [item for item in found if item.kind == "inline" and _has_any(item.tokens, ["="])]
    return frozenset(each.name for item in equations for each in subjects_of(Mention(item.tokens, "aside"), Names()))


def _constants(found: Sequence[Item]) -> dict[Expr, Place]:
    items = [*called_constant(found)][::-1]
    return {
        each: place_of(item.token) for item in items for each in subjects_of(Mention(item.tokens, "aside"), Names())
    }


def _is_about_orders(name: str, statement: Statement) -> bool:
    """O(n) = o(n²) defines no function O, nor does the definition of Ω(g) as a set. o(x) = x + 1 does."""
    name, rest = name.removeprefix("mathcal_"), spelled(statement.tokens[len(statement.sides[0]) :])
    is_a_class = name in ("O", "o") and rest.startswith(r"=\{")
    return is_a_class or (name in ORDERS and bool(_ORDER_OR_ITS_DEFINITION.search(rest)))


def _defined_function(statement: Statement, own: Collection[str]) -> str | None:
    """f, if the statement starts `f(a, b) =` and f is not a factor on the other side."""
    if not statement.signs or SIGNS[statement.signs[0].text] not in ("=", ":="):
        return None
    defined = defined_name(statement.sides[0], own)
    if defined is None or defined.parameters is None:
        return None
    if _is_about_orders(defined.name, statement):
        return None
    letter, words = statement.sides[0][0].text, [*(token.text for token in statement.sides[1]), " "]
    is_factor = any(word == letter and following not in "(^_" for word, following in pairwise(words))
    return None if is_factor and len(defined.name) == len(letter.lstrip("\\")) else defined.name
