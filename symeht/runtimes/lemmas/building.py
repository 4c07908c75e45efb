"""Assembling a `Formula` from a derivation."""

from collections.abc import Iterable, Sequence

from symeht.expressions.tree import Expr
from symeht.runtimes.lemmas.definitions import Definition, used_definitions
from symeht.runtimes.lemmas.estimate import Estimate
from symeht.runtimes.lemmas.groups import Groups
from symeht.runtimes.lemmas.statement import Formula, Reason


def derived(
    groups: Groups,
    title: str,
    lhs: Expr,
    body: Expr,
    symbols: Iterable[Expr],
    reasons: Sequence[Reason],
    definitions: Sequence[Definition],
    relation: str = "=",
    estimates: tuple[Estimate, ...] = (),
) -> Formula:
    return Formula(
        title=title,
        _conditions=groups.conditions(*symbols),
        _reasons=tuple(reasons),
        _lhs=lhs,
        _relation=relation,
        _body=body,
        _definitions=used_definitions(body, definitions),
        _estimates=estimates,
    )
