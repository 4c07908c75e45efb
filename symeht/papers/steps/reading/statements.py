"""What reading a statement of a display takes, in a paper and in a lone claim alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from symeht.errors import LimitError
from symeht.expressions.conditions import is_relation
from symeht.expressions.tree import Expr
from symeht.papers.parsing.displays import Statement
from symeht.papers.parsing.grammar import Names
from symeht.papers.parsing.latex import LatexGrammar
from symeht.papers.parsing.latex_letters import SIGNS
from symeht.papers.parsing.sides import left_side, right_side
from symeht.papers.steps.claim import Logic, Relation
from symeht.papers.steps.reading.connectives import Obligation, logic_of
from symeht.papers.steps.reading.hypotheses import always_applied, read_conditions
from symeht.papers.tex_source.tokens import ReadError, Token

MAX_STEPS = 2000


class UnreadLink(NamedTuple):
    """Two neighbouring sides of a chain. `sign` is a key of RELATIONS, or := or ~."""

    left: list[Token]
    sign: str
    right: list[Token]
    token: Token

    def read(self, names: Names) -> Relation:
        return Relation(read_side(self.left, self.token, names), self.sign, read_side(self.right, self.token, names))


def require_few_steps(statements: Sequence[Statement]) -> None:
    if sum(len(statement.signs) for statement in statements) > MAX_STEPS:
        raise LimitError(f"the document is past the limit of {MAX_STEPS:,} steps")


def links_of(sides: Sequence[list[Token]], signs: Sequence[Token]) -> Iterator[UnreadLink]:
    for left, token, right in zip(sides, signs, sides[1:], strict=False):
        if SIGNS[token.text] == "=:":
            yield UnreadLink(right, ":=", left, token)
        else:
            yield UnreadLink(left_side(left), SIGNS[token.text], right_side(right), token)


def read_side(tokens: Sequence[Token], sign: Token, names: Names, bound: Sequence[str] = ()) -> Expr:
    if not tokens:
        raise ReadError("a side of this relation is missing", sign)
    key = tuple(tokens), tuple(bound), names.meanings
    if key not in names.readings:  # a side belongs to two links, and is read again for each miscopy of its neighbours
        grammar = LatexGrammar(tokens, replace(names, guesses=None if names.guesses is None else []))
        with grammar.binding(*bound):
            names.readings[key] = grammar.whole_expression(), grammar.names.guesses or []
    value, guesses = names.readings[key]
    if names.guesses is not None:
        names.guesses += guesses
    return value


def require_sound_without_sign(tokens: list[Token], obligation: Obligation, names: Names) -> None:
    """A statement with no relation claims nothing, but it must be a formula."""
    if tokens:
        read_side(tokens, tokens[0], names)
        if obligation.others:
            raise ReadError("a connective joins relations, and this is none", tokens[0])


def statements_for(display: Sequence[Statement], obligation: Obligation) -> list[Statement]:
    """Its own, and then its hypotheses and alternatives."""
    involved = [display[place] for place in (obligation.place, *obligation.others)]
    for statement in involved:
        if statement.problem:
            raise statement.problem
    return involved


def first_doubt(statement: Statement, obligation: Obligation) -> str:
    """Why the layout of its display would keep a counterexample from counting."""
    if doubt := obligation.doubt or statement.doubt:
        return doubt
    if statement.may_share_conditions:
        return "another part of its display may be a condition of it"
    for remark in statement.remarks:
        if not remark.is_reason:
            return f"the remark at column {remark.tokens[0].column} may qualify it"
    return ""


def read_logic(display: Sequence[Statement], obligation: Obligation, names: Names) -> Logic:
    def relations(place: int) -> list[Expr]:
        tokens, joint = display[place].tokens, display[place].joint
        conditions = read_conditions(tokens, replace(names, applied=always_applied([tokens])))
        if joint is not None and joint.text in ("or", "unless") and not all(map(is_relation, conditions)):
            raise ReadError("an alternative must be a relation such as = or <=", tokens[0])
        return conditions

    return logic_of(obligation, relations)
