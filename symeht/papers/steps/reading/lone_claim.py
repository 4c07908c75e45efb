"""The steps of one LaTeX formula. Its names are all symbols, its ranges are all given, and all of it is claimed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr
from symeht.papers.parsing.displays import Statement, doubt_about_connectives, statements
from symeht.papers.parsing.grammar import Names
from symeht.papers.parsing.spellings import spellings
from symeht.papers.parsing.text import special_letters
from symeht.papers.steps.claim import Claim, Relation, SpecialReading
from symeht.papers.steps.reading.connectives import Obligation, obligations
from symeht.papers.steps.reading.hypotheses import always_applied, read_conditions
from symeht.papers.steps.reading.name_doubts import with_doubts_about_names
from symeht.papers.steps.reading.scope import Origin, Scope, defined_name
from symeht.papers.steps.reading.settled import ReadStep, definition_step, guessed_condition, place_of
from symeht.papers.steps.reading.statements import (
    UnreadLink,
    first_doubt,
    links_of,
    read_logic,
    read_side,
    require_few_steps,
    require_sound_without_sign,
    statements_for,
)
from symeht.papers.steps.results import ProofStep
from symeht.papers.tex_source.documents import Item
from symeht.papers.tex_source.prose import remark_setting
from symeht.papers.tex_source.tokens import ReadError

_FUNCTION_NAME = re.compile(r"(?:[fghBFGPT]|phi|varphi|psi|Phi|Psi)(?:[\d_'^].*)?")


def lone_claim_steps(formula: Item, scope: Scope) -> list[ReadStep]:
    display = statements(formula.tokens, formula.token.text)
    require_few_steps(display)
    if doubt := doubt_about_connectives(display, formula.tokens):
        display = [replace(statement, doubt=doubt) for statement in display]
    asked = list(obligations([statement.joint for statement in display]))
    return [step for obligation in asked for step in _statement_steps(display, obligation, scope)]


def _statement_steps(display: list[Statement], obligation: Obligation, scope: Scope) -> Iterator[ReadStep]:
    involved = statements_for(display, obligation)
    statement = involved[0]
    for each in involved:
        _require_only_reasons(each)
    local: list[Expr] = []
    for tokens in (tokens for each in involved for tokens in each.conditions):
        conditions = read_conditions(tokens, scope.names())
        if tokens in statement.unannounced:
            yield guessed_condition(conditions, tokens[0])
        local += [condition for condition in conditions if condition not in local]
    logic, doubt = read_logic(display, obligation, scope.names()), first_doubt(statement, obligation)
    applied = frozenset(filter(_is_usually_a_function, always_applied(statement.sides)))
    if not statement.signs:
        require_sound_without_sign(statement.tokens, obligation, scope.names(applied))
    for link in links_of(statement.sides, statement.signs):
        names = scope.names(applied)
        if link.sign == ":=":
            yield _definition(link, scope, names, is_partial=bool(local or doubt))
            continue
        relation = link.read(names)
        claim = Claim(
            relation=relation,
            place=place_of(link.token),
            stated=tuple(scope.conditions),
            local=tuple(local),
            logic=logic,
            doubt=doubt,
            special=_special_reading(link, relation, names),
        )
        yield with_doubts_about_names(claim, scope, names)


def _require_only_reasons(statement: Statement) -> None:
    for remark in statement.remarks:
        if not remark.is_reason or remark.states_something or remark_setting(remark.tokens).doubt:
            raise ReadError("this remark would not be checked: leave it out, or use --assume", remark.tokens[0])


def _is_usually_a_function(name: str) -> bool:
    return bool(_FUNCTION_NAME.fullmatch(name)) or re.split(r"[\d_'^]", name)[0] in spellings().spoken


def _definition(link: UnreadLink, scope: Scope, names: Names, is_partial: bool) -> ProofStep:
    defined = defined_name(link.left, scope.notation.own)
    if defined is None:
        relation = link.read(names)
        return definition_step(to_text(relation.lhs), relation.rhs, link.token)
    body = read_side(link.right, link.token, names, defined.indices)
    if is_partial:
        scope.forget(defined)
    else:
        scope.define(defined, body, Origin(link.token.line, is_explicit=True))
    return definition_step(defined.text, body, link.token)


def _special_reading(link: UnreadLink, relation: Relation, names: Names) -> SpecialReading | None:
    """No text says whether Γ is the gamma function, so the judge is given both readings."""
    letters = special_letters([relation.lhs, relation.rhs]) - names.functions.keys()
    with suppress(ReadError):
        if letters and (other := link.read(replace(names, special=letters))) != relation:
            return SpecialReading(other, tuple(sorted(letters)))
    return None
