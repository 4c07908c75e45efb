"""The relations so far, filed by what they are about, so that a claim gets those that it may be using."""

import re
from collections import defaultdict, deque
from itertools import islice

from symeht.expressions.tree import CALL, Expr, subtrees, symbol
from symeht.expressions.uninterpreted import FAMILY, OF_RANDOM_VARIABLES, has_opaque, opaque_in, outer_symbols
from symeht.papers.steps.claim import Known, Relation
from symeht.papers.steps.processes import bounds_leaving_a_level, is_about_progress, is_expected_time
from symeht.papers.steps.reading.likeness import features_of, letter_of, most_alike

MAX_KNOWN = 8
_MAX_ALIKE = 5  # further ones, from anywhere before it
_MAX_FILED = 40  # under one topic
_MAX_WITH_SIDE = 2  # of them, that have one of the step's quantities as their left side
_MAX_ON_PROGRESS = 3

Topic = Expr | str  # an opaque quantity or a symbol; or only its letter, since a lemma on T_i is used for T_k


def _quantities(relation: Relation) -> set[Expr]:
    return opaque_in(relation.lhs) | opaque_in(relation.rhs)


def _letters(relation: Relation) -> set[str]:
    """Of its functions, families and subscripted symbols, and of the capitals in its opaque quantities."""
    parts = [part for quantity in _quantities(relation) for part in subtrees(quantity)]
    operators = {part.args[0] for part in parts if part.head in OF_RANDOM_VARIABLES}
    names = {part.name for part in parts if part.head is CALL and part not in operators}
    names |= {part.name for part in parts if part.is_symbol and part.name[0].isupper()}
    names |= {each.name for each in relation.both_sides.symbols if letter_of(each.name) != each.name}
    names |= {each.name for each in relation.symbols if re.search(r"[_\d]", each.name)}
    return set(map(letter_of, names))


def _subject_of(relation: Relation) -> Topic:
    side = relation.lhs.args[0] if relation.lhs.head is FAMILY else relation.lhs
    return letter_of(side.name) if side.name else side


def _one_sided(relation: Relation) -> frozenset[Expr]:
    """The symbols that a step brings in or removes, which takes a fact about them."""
    return outer_symbols(relation.lhs) ^ outer_symbols(relation.rhs)


class Facts:
    def __init__(self) -> None:
        self._about: defaultdict[Topic, deque[Known]] = defaultdict(lambda: deque(maxlen=_MAX_FILED))
        self._with_side: defaultdict[Expr, deque[Known]] = defaultdict(lambda: deque(maxlen=_MAX_WITH_SIDE))
        self._ages: dict[Known, int] = {}
        self._on_progress: deque[Known] = deque(maxlen=_MAX_ON_PROGRESS)
        self._constraints: set[Known] = set()  # such as p + q = 1, which matter wherever all their symbols do

    def add(self, known: Known, is_claim: bool) -> None:
        relation = known.relation
        if known in self._ages:
            return
        self._ages[known] = len(self._ages)
        is_plain = not has_opaque(relation.lhs) and not has_opaque(relation.rhs)
        if is_plain and not is_claim and len(relation.symbols) > 1:
            self._constraints.add(known)
        topics: set[Topic] = {*_quantities(relation), *_letters(relation), *_one_sided(relation)}
        for topic in topics:
            self._about[topic].append(known)
        self._with_side[relation.lhs].append(known)
        if is_about_progress(relation.lhs) or bounds_leaving_a_level(relation):
            self._on_progress.append(known)

    def bearing_on(self, relation: Relation) -> tuple[list[Known], list[Known]]:
        """The near ones, and those further back that look like it. The nearest and the most alike come last."""
        candidates = self._candidates_for(relation)
        features = ((each, features_of(each.relation.lhs, each.relation.rhs)) for each in candidates[MAX_KNOWN:])
        alike = most_alike(features, features_of(relation.lhs, relation.rhs))[:_MAX_ALIKE]
        near = {*candidates[:MAX_KNOWN], *self._for_runtime_theorems(relation)}
        return sorted(near, key=self._ages.__getitem__), [each for each in alike[::-1] if each not in near]

    def _for_runtime_theorems(self, relation: Relation) -> list[Known]:
        """If it has an expected time: the latest bounds on progress, and those on where their processes start."""
        if not any(map(is_expected_time, _quantities(relation))):
            return []
        starts = {symbol(f"{letter}0") for each in self._on_progress for letter in _letters(each.relation)}
        return [*self._on_progress, *(each for start in starts for each in self._with_side.get(start, ()))]

    def about_parts_of(self, formula: Expr) -> list[Known]:
        """The nearest few that have one of its quantities or families as their left side."""
        alone = Relation(formula, "=", formula)
        topics: set[Topic] = {*_quantities(alone), *_letters(alone)}
        own = (each for each in self._filed_under(topics) if _subject_of(each.relation) in topics)
        return list(islice(own, _MAX_WITH_SIDE))

    def _candidates_for(self, relation: Relation) -> list[Known]:
        """Those that bound its quantities have priority, then those that have them."""
        constraints = [
            known
            for known in self._filed_under({*relation.symbols})
            if known in self._constraints and known.relation.symbols <= relation.symbols
        ]
        bounds = {known for quantity in _quantities(relation) for known in self._with_side.get(quantity, ())}
        candidates = [
            *sorted(bounds, key=self._ages.__getitem__, reverse=True)[: MAX_KNOWN // 2],
            *self._filed_under({*_quantities(relation)}),
            *constraints,
            *self._filed_under({*_letters(relation), *_one_sided(relation)}),
            *self._filed_under({*relation.lhs.symbols ^ relation.rhs.symbols}),
        ]
        different: dict[Relation, Known] = {}
        for known in candidates:
            different.setdefault(known.relation, known)
        return list(different.values())

    def _filed_under(self, topics: set[Topic]) -> list[Known]:
        """The nearest first."""
        found = {known for topic in topics for known in self._about.get(topic, ())}
        return sorted(found, key=self._ages.__getitem__, reverse=True)
