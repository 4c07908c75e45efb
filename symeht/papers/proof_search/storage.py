"""A proof tree as JSON: a table whose rows refer to earlier rows by number. The last row is the proof."""

import dataclasses
from collections.abc import Callable, Mapping

from flint import fmpq

from symeht.expressions.tree import HEADS, INDEX, Expr, node, number, numbered_index, symbol
from symeht.papers.proof_kernel import path_rules, range_rules, rules, series_rules
from symeht.papers.proof_kernel.boxes import Span
from symeht.papers.proof_kernel.context import Context, Sequent, context_of
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.terms import Fact

TableRow = list[str | int] | str | int | bool | None
_RECORDS: dict[str, Callable[..., object]] = {
    **{
        name: kind
        for module in (rules, path_rules, range_rules, series_rules)
        for name, kind in vars(module).items()
        if dataclasses.is_dataclass(kind) and isinstance(kind, type)
    },
    **{kind.__name__: kind for kind in (Fact, Sequent, Span, range_rules.Summand, ProofTree)},
    "tuple": lambda *items: items,
    "Context": lambda *facts: context_of(facts),
    "fmpq": fmpq,
    "number": lambda text: number(fmpq(text)),
    "symbol": symbol,
    "index": numbered_index,
}


def encoded(proof: ProofTree, lemmas: Mapping[ProofTree, str]) -> list[TableRow]:
    """The proofs of `lemmas` are referred to by their keys."""
    rows: list[TableRow] = []
    places: dict[str, int] = {}

    def place_of(item: object) -> int:
        kind, fields = _taken_apart(item, lemmas)
        row: TableRow = [kind, *map(place_of, fields)] if kind else item  # type: ignore[assignment]
        if repr(row) not in places:
            places[repr(row)] = len(rows)
            rows.append(row)
        return places[repr(row)]

    place_of(proof)
    return rows


def _taken_apart(item: object, lemmas: Mapping[ProofTree, str]) -> tuple[str, tuple[object, ...]]:
    if isinstance(item, Expr):
        if item.is_rational:
            return "number", (str(item.value),)
        if item.head is INDEX:
            return "index", (int(item.name.removeprefix("i_")),)
        return ("symbol", (item.name,)) if item.is_symbol else (item.head.name, item.args)
    if isinstance(item, ProofTree) and item in lemmas:
        return "lemma", (lemmas[item],)
    if isinstance(item, Context):
        return "Context", item.facts
    if isinstance(item, fmpq):
        return "fmpq", (str(item),)
    if dataclasses.is_dataclass(item):
        return type(item).__name__, tuple(getattr(item, field.name) for field in dataclasses.fields(item))
    return (type(item).__name__, item) if isinstance(item, tuple) else ("", ())


def decoded(rows: list[TableRow], lemma: Callable[[str], ProofTree]) -> ProofTree:
    items: list[object] = []
    builders = _RECORDS | {"lemma": lemma}
    for row in rows:
        if isinstance(row, list):
            kind, fields = str(row[0]), [items[int(place)] for place in row[1:]]
            items.append(builders[kind](*fields) if kind in builders else node(HEADS[kind], *fields))  # type: ignore[arg-type]
        else:
            items.append(row)
    assert isinstance(items[-1], ProofTree)
    return items[-1]
