"""Typesetting a formula of the user's own."""

from collections.abc import Mapping
from typing import Any

from symeht.checking.inputs import expression_of, tidied
from symeht.errors import InputError
from symeht.tex.display import TEXT_WIDTH, display, fitted, where_list
from symeht.tex.renaming import renamer


def latex(
    formula: Any,
    width: float = TEXT_WIDTH,
    *,
    where: Mapping[str, Any] | None = None,
    names: Mapping[str, str] | None = None,
) -> str:
    r"""A display `width` em wide. `where` gives names to parts of the formula; `names` renames symbols.

    >>> print(latex("(1 - 1/n)^(n-1) * (-k + n)/n", where={"s": "(1 - 1/n)^(n-1)"}))
    \[
    \frac{s (n - k)}{n}
    \]
    where $s = \left( 1 - \frac{1}{n} \right)^{n - 1}$.
    """
    expr, definitions = tidied(expression_of(formula)), []
    for name, part in (where or {}).items():
        symbol, part = expression_of(name), tidied(expression_of(part))
        if not symbol.is_Symbol or expr.has(symbol):
            raise InputError(f"{name[:40]!r} must be a symbol that the formula does not use")
        if not part.free_symbols <= expr.free_symbols or not (named := expr.subs(part, symbol)).has(symbol):
            raise InputError(f"what {symbol} stands for is not a part of the formula, or uses the index of a sum")
        expr = named
        definitions.append((symbol, part))

    def typeset(room: float) -> str:
        paragraphs, clauses = where_list(definitions, room)
        return "\n".join([display(None, expr, room), *paragraphs, *(f"{clause}." for clause in clauses)])

    return fitted(typeset, width, renamer(names))
