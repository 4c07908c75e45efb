"""Every equation so far that may define a name. Whether it applies to a later claim is left to the tester."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile

from symeht.expressions.arithmetic import ADD
from symeht.expressions.laws import continuous_law_of, law_of
from symeht.expressions.tree import (
    CALL,
    NUMBER,
    SYMBOL,
    Expr,
    call,
    node,
    number,
    ordered,
    substituted,
    subtrees,
    symbol,
)
from symeht.expressions.uninterpreted import (
    APPLIED,
    FAMILY,
    LIST,
    SIDE_BY_SIDE,
    UPPER_INDEX,
    UPPER_INDEX_IN_BRACKETS,
    has_indefinite,
    has_opaque,
)
from symeht.papers.parsing.grammar import Names
from symeht.papers.parsing.latex_letters import is_letter, starts_name, word_of
from symeht.papers.steps.claim import Definition, Relation
from symeht.papers.steps.reading.likeness import features_of, most_alike
from symeht.papers.steps.reading.settled import place_of
from symeht.papers.steps.reading.statements import UnreadLink, read_side
from symeht.papers.tex_source.tokens import ReadError, Token

MAX_DEFINITIONS = 18
_MAX_FILED = 40  # of one letter, that later ones may have replaced
_MAX_REPLACED = 4  # of them, for one step
_MAX_USES = 4  # of one letter: a recurrence, its first values, a closed form
_MAX_NAME = 30  # tokens
_WITH_INDICES = (CALL, FAMILY, UPPER_INDEX, UPPER_INDEX_IN_BRACKETS, APPLIED)
_IN_A_USE = (*_WITH_INDICES, LIST, SIDE_BY_SIDE, ADD, SYMBOL, NUMBER)
_MEMBER = re.compile(r"(?P<letter>.+?)(?:_(?P<index>[A-Za-z]+)|_?(?P<number>\d{1,6}))")  # the symbols p_k and p1


def definitions_in(link: UnreadLink, names: Names) -> list[Definition]:
    """What the link would define, if it were a definition: `X = …`, `f(x) = …`, `p_{i+1} = …` or `… = X`."""
    names = replace(names, guesses=[])
    if link.token.text == r"\sim":  # X ~ Bin(n, p)
        laws = _defined_by(link.left, link.right, link.token, names)
        return [each._replace(is_law=True) for each in laws if law_of(each.body) or continuous_law_of(each.body)]
    if link.sign not in ("=", ":="):
        return []
    found = list(_defined_by(link.left, link.right, link.token, names))
    if not found:
        found = [each for each in _defined_by(link.right, link.left, link.token, names) if each.body.symbols]
    return [each for each in found if not has_indefinite(each.body) and each.use not in subtrees(each.body)]


def _defined_by(left: list[Token], right: list[Token], sign: Token, names: Names) -> Iterator[Definition]:
    if not left or len(left) > _MAX_NAME or not starts_name(left[0].text):
        return
    undefined = replace(names, values={}, functions=dict.fromkeys(names.functions))
    scripts = dropwhile(lambda token: token.text not in ("_", "^", "("), left)
    letters = list(dict.fromkeys(word_of([token]) for token in scripts if is_letter(token.text)))
    with suppress(ReadError):
        plain = read_side(left, sign, undefined)
        if plain.is_symbol:
            yield Definition(plain, (), read_side(right, sign, names), place_of(sign))
        use = read_side(left, sign, undefined, letters)
        if use.head in _WITH_INDICES and all(part.head in _IN_A_USE for part in subtrees(use)):
            parameters = tuple(symbol(letter) for letter in letters if symbol(letter) in use.symbols)
            body = read_side(right, sign, names, [each.name for each in parameters])
            if not plain.is_symbol or not body.symbols.isdisjoint(parameters):  # the e of N_e may be a label
                yield Definition(use, parameters, body, place_of(sign))


def is_setting(definition: Definition) -> bool:
    """As c = 2 is, which is more often an example than a definition."""
    return definition.use.is_symbol and not definition.body.symbols and not has_opaque(definition.body)


def _letter_of(use: Expr) -> str:
    while use.head is not CALL:
        use = use.args[0]
    return use.name


class Glossary:
    """The latest definition of each symbol, the latest few of each function or family, and those that they replaced."""

    def __init__(self) -> None:
        self._of_symbols: dict[Expr, Definition] = {}
        self._of_letters: dict[str, dict[Expr, Definition]] = {}
        self._ages: dict[Definition, int] = {}
        self._settings: list[Definition] = []
        self._all_of: defaultdict[str, deque[Definition]] = defaultdict(lambda: deque(maxlen=_MAX_FILED))

    def add(self, definition: Definition) -> None:
        use = definition.use
        self._ages.setdefault(definition, len(self._ages))
        if is_setting(definition):
            self._settings.append(definition)
        else:
            self._all_of[use.name if use.is_symbol else _letter_of(use)].append(definition)
        if not use.is_symbol:
            self._add_use(_letter_of(use), definition)
            return
        self._of_symbols[use] = definition
        if (member := _MEMBER.fullmatch(use.name)) and member["number"]:  # a recurrence may start from it
            self._add_use(member["letter"], definition)

    def _add_use(self, letter: str, definition: Definition) -> None:
        uses = self._of_letters.setdefault(letter, {})
        uses.pop(definition.use, None)
        uses[definition.use] = definition
        if len(uses) > _MAX_USES:
            del uses[next(iter(uses))]

    def forget_settings(self) -> None:
        for setting in self._settings:
            if self._of_symbols.get(setting.use) == setting:
                del self._of_symbols[setting.use]
        self._settings = []

    def bearing_on(self, relation: Relation, others: Sequence[Expr]) -> tuple[Definition, ...]:
        """Those of the names in it and in the other formulas, then of the names in these. The nearest comes last."""
        shared = relation.lhs.symbols & relation.rhs.symbols
        ages: dict[Definition, int] = {}
        pending = [(side, frozenset[Expr]()) for side in (relation.lhs, relation.rhs, *others)]
        for part, parameters in pending:
            for definition, age in self._of_names_in(part, parameters):
                # A slip in an identity for all c may well vanish at c = 1.
                is_example = is_setting(definition) and definition.use in shared
                if definition not in ages and not is_example and len(ages) < MAX_DEFINITIONS:
                    ages[definition] = age
                    pending.append((definition.body, frozenset(definition.parameters)))
        return tuple(sorted(ages, key=ages.__getitem__))

    def alike(self, relation: Relation) -> list[Definition]:
        """Of those that were replaced. A step may go back to any, and then has its letters. The most alike is last."""
        features = features_of(relation.lhs, relation.rhs)
        filed = [each for name in features if isinstance(name, str) for each in self._all_of.get(name, ())]
        latest_first = sorted(set(filed), key=self._ages.__getitem__, reverse=True)
        bodies = ((each, features_of(each.body) - features_of(*each.parameters)) for each in latest_first)
        best: dict[Expr, Definition] = {}
        for definition in most_alike(bodies, features):
            best.setdefault(definition.use, definition)
        return [each for each in best.values() if not self._is_current(each)][:_MAX_REPLACED][::-1]

    def _is_current(self, definition: Definition) -> bool:
        use = definition.use
        return self._of_symbols.get(use) == definition if use.is_symbol else definition in self._uses(_letter_of(use))

    def _of_names_in(self, expr: Expr, parameters: frozenset[Expr]) -> Iterator[tuple[Definition, int]]:
        for name in ordered(expr.symbols - parameters):
            if name in self._of_symbols:
                yield self._of_symbols[name], self._ages[self._of_symbols[name]]
            elif member := _MEMBER.fullmatch(name.name):
                index = number(int(member["number"])) if member["number"] else symbol(member["index"])
                for family in self._uses(member["letter"]):
                    if family.parameters:
                        yield family, self._ages[family]
                    if family.parameters and family.use is node(FAMILY, call(member["letter"]), family.parameters[0]):
                        body = substituted(family.body, {family.parameters[0]: index})
                        yield family._replace(use=name, parameters=(), body=body), self._ages[family]
        for part in subtrees(expr):
            if part.head is CALL and not part.tex:
                member = _MEMBER.fullmatch(part.name)  # g_k(x) may have a formula for every k
                uses = [*self._uses(part.name), *(self._uses(member["letter"]) if member and part.args else ())]
                yield from ((each, self._ages[each]) for each in uses)

    def _uses(self, letter: str) -> Sequence[Definition]:
        return list(self._of_letters.get(letter, {}).values())
