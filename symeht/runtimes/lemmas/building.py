"""Assembling a `Formula` from a derivation."""

from collections.abc import Iterable, Sequence

from symeht.expressions.tree import Expr
from symeht.runtimes.lemmas.definitions import Definition, used_definitions
from symeht.runtimes.lemmas.domain import conditions_on
from symeht.runtimes.lemmas.estimate import Estimate
from symeht.runtimes.lemmas.statement import Formula, Reason
from symeht.runtimes.lemmas.symbols import L, Q, d, d1, d2, n, n1, n2

SPACE_NAMES = ((n, n1 + n2), (Q, n1 + L * n2))
CLASS_NAMES = ((d, d1 + d2), *SPACE_NAMES)


def derived(
    title: str,
    lhs: Expr,
    body: Expr,
    symbols: Iterable[Expr],
    reasons: Sequence[Reason],
    definitions: Sequence[Definition] = SPACE_NAMES,
    relation: str = "=",
    estimates: tuple[Estimate, ...] = (),
) -> Formula:
    return Formula(
        title=title,
        _conditions=conditions_on(*symbols),
        _reasons=tuple(reasons),
        _lhs=lhs,
        _relation=relation,
        _body=body,
        _definitions=used_definitions(body, definitions),
        _estimates=estimates,
    )
