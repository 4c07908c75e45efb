"""Which member of which family a name is, and which definition applies to it."""

import re
from collections.abc import Collection, Iterable, Sequence
from string import ascii_letters, digits
from typing import NamedTuple

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.conditions import IF
from symeht.expressions.laws import law_of
from symeht.expressions.tree import ONE, ZERO, Expr, number, ordered, simplified, subtrees, symbol
from symeht.papers.proof_search.shapes import linear_in
from symeht.papers.steps.claim import Definition
from symeht.papers.steps.testing.letters import INDEXED, base_letter, indices_of, letter_and_subscript, name_of
from symeht.typesetting.letters import GREEK

_MARKS = frozenset(opaque.INDEX_MARKS.values())
_WITH_EVENTS = (*opaque.OF_RANDOM_VARIABLES, opaque.INDICATOR, opaque.SUCH_THAT, IF)


class Member(NamedTuple):
    label: str  # the letter, with all of its name that is no index
    indices: tuple[Expr, ...]


class Slot(NamedTuple):
    """An index on the left of a definition, as `parameter + shift`. Without a parameter it is just `shift`."""

    parameter: Expr | None
    shift: Expr


class Formula(NamedTuple):
    """A definition of a function or a family."""

    definition: Definition
    slots: tuple[Slot, ...]
    is_recurrence: bool


class Inputs(NamedTuple):
    """All that the value of an expression may depend on, through its subscripts and its definitions too."""

    symbols: frozenset[Expr]
    letters: frozenset[str]
    draws: bool  # whether it has an event or a law, which are random whatever their letters


class Naming:
    """`families` are letters whose subscripts are indices, and `letters` the names that a subscript may be."""

    def __init__(self, definitions: Sequence[Definition], families: Iterable[str], letters: Collection[str]) -> None:
        self.by_use = {each.use: each for each in definitions if not each.parameters}
        self._families = {*families, *(name_of(each.use) for each in definitions if each.parameters)}
        self._letters = letters
        self._members: dict[Expr, Member] = {}
        self._inputs: dict[Expr, Inputs] = {}
        self._formulas: dict[tuple[str, int], Formula] = {}
        for definition in (each for each in definitions if each.parameters):
            label, indices = self.member(definition.use)
            slots = [slot for index in indices if (slot := _slot(index, definition.parameters))]
            if len(slots) == len(indices):
                is_recurrence = any(name_of(part) == name_of(definition.use) for part in subtrees(definition.body))
                self._formulas[label, len(indices)] = Formula(definition, tuple(slots), is_recurrence)

    def formula_for(self, member: Member) -> Formula | None:
        return self._formulas.get((member.label, len(member.indices)))

    def inputs_of(self, expr: Expr) -> Inputs:
        if expr not in self._inputs:
            parts = self._parts_reached(expr)
            self._inputs[expr] = Inputs(
                frozenset(part for part in parts if part.is_symbol),
                frozenset(map(name_of, parts)),
                any(part.head in _WITH_EVENTS or law_of(part) for part in parts),
            )
        return self._inputs[expr]

    def _parts_reached(self, expr: Expr) -> set[Expr]:
        reached, pending = set[Expr](), [expr]
        while pending:
            if (part := pending.pop()) in reached:
                continue
            reached.add(part)
            pending += part.args
            if part in self.by_use:
                pending.append(self.by_use[part].body)
            if name_of(part):
                pending += self.member(part).indices
                if formula := self.formula_for(self.member(part)):
                    pending += (formula.definition.use, formula.definition.body)
        return reached

    def member(self, name: Expr) -> Member:
        """s1 and s_k are members of the family s, if there is such a family."""
        if name not in self._members:
            self._members[name] = self._spelled_out(name)
        return self._members[name]

    def _spelled_out(self, name: Expr) -> Member:
        core = name
        while core.head in INDEXED or core.head is opaque.SOURCE:
            core = core.args[0]
        marks = "".join(index.head.text for index in indices_of(name) if index in _MARKS)
        indices = tuple(index for index in indices_of(name) if index not in _MARKS)
        if name.head is opaque.SOURCE:
            return Member(core.name, _mentioned_in(core.name, indices))
        letter, subscript = letter_and_subscript(core.name)
        if subscript and letter in self._families and (own := self._subscript(subscript)):
            return Member(letter, (*own, *indices))
        return Member(core.name + marks, indices)

    def _subscript(self, text: str) -> list[Expr]:
        """Empty for a word."""
        factor, letters = text.rstrip(ascii_letters), text.lstrip(digits)
        if not letters:
            return [number(int(text))]
        names = [letters] if letters in self._letters or letters in (*GREEK, "ell") else list(letters)
        if len(names) > 2:
            return []
        return [symbol(name) * int(factor) if factor else symbol(name) for name in names]


def _mentioned_in(text: str, indices: Sequence[Expr]) -> tuple[Expr, ...]:
    """An unread text has all indices in force, outermost first. Sums may be exchanged, and it uses only some."""
    letters = {word.lstrip("\\") for word in re.findall(r"\\[A-Za-z]+|[A-Za-z]", text)}
    used = [index for index in indices if not index.is_symbol or base_letter(index) in letters]
    return tuple(used if any(not index.is_symbol for index in used) else ordered(used))


def _slot(index: Expr, parameters: Collection[Expr]) -> Slot | None:
    """None for an index such as i + j, which does not tell its parameters."""
    own = [each for each in parameters if each in index.symbols]
    if not own:
        return Slot(None, index)
    if index.is_symbol:
        return Slot(index, ZERO)
    line = linear_in(simplified(index), own[0]) if len(own) == 1 else None
    return Slot(own[0], line[1]) if line and line[0] is ONE else None
