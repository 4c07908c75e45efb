"""Simplifying a whole formula: its body and its definitions, each under what is known where it is used."""

from collections.abc import Iterator, Sequence
from itertools import product

from symeht.expressions.conditions import AND, IF, TRUE, cases, integer, relation, rows_of
from symeht.expressions.ranges import SUM, is_range
from symeht.expressions.tree import CALL, ZERO, Expr, number, substituted, symbols_in
from symeht.runtimes.lemmas.definitions import Definition, Named, is_use, put_in, unfolded, used_definitions
from symeht.runtimes.lemmas.simplifying.knowledge import Knowledge
from symeht.runtimes.lemmas.simplifying.rewriting import simplest
from symeht.runtimes.lemmas.simplifying.support import window
from symeht.runtimes.lemmas.symbols import d, d1, d2, k, k1, k2, n, n1, n2

_TOTALS = ((d, d1 + d2), (n, n1 + n2))
_LARGEST_CHANGE = 2  # a law with no larger one becomes a table
_MOST_ROWS = 9


def in_simplest_form(formula: Named, conditions: Sequence[Expr]) -> Named:
    """Equal wherever the conditions hold."""
    formula = _rewritten(_with_totals(formula, conditions), conditions)
    for name in [name for name, _ in formula.definitions]:
        meaning = dict(formula.definitions).get(name)
        if meaning is not None and (not meaning.args or (name.args and not meaning.has(SUM))):
            shorter = _rewritten(_with_totals(_inlined(formula, (name, meaning)), conditions), conditions)
            if not _has_cases_inside(shorter):
                formula = min(shorter, formula, key=_size)
    return formula


def _has_cases_inside(formula: Named) -> bool:
    """Cases read well only as the whole of a right-hand side."""
    sides = [formula.body, *(meaning for _, meaning in formula.definitions)]
    return any(value.has(IF) for side in sides for value, _ in rows_of(side))


def _size(formula: Named) -> int:
    return formula.body.size + sum(name.size + meaning.size for name, meaning in formula.definitions)


def _with_totals(formula: Named, conditions: Sequence[Expr]) -> Named:
    """With d and n defined last, so that everything else may use them."""
    free = symbols_in(*conditions)
    totals = [(name, total) for name, total in _TOTALS if total.symbols <= free and name not in free]
    totals = [(name, total) for name, total in totals if dict(formula.definitions).get(name, total) is total]
    return Named(formula.body, (*(each for each in formula.definitions if each not in totals), *totals))


def _inlined(formula: Named, definition: Definition) -> Named:
    place = formula.definitions.index(definition)
    earlier = [
        (name, meaning if definition[0] in name.args else unfolded(meaning, (definition,)))
        for name, meaning in formula.definitions[:place]
    ]
    return Named(unfolded(formula.body, (definition,)), (*earlier, *formula.definitions[place + 1 :]))


def _rewritten(formula: Named, conditions: Sequence[Expr]) -> Named:
    known = _knowledge(formula.definitions, conditions)
    body = _as_table(formula.body, known) or simplest(formula.body, known)
    users, definitions = [(body, known)], []
    for place, (name, meaning) in enumerate(formula.definitions):
        inside = _knowledge(formula.definitions[place + 1 :], conditions)
        if name.args:
            uses = [use for user in users for use in _uses(name, *user)]
            inside = inside.forgetting(*name.args).given(*_ranges_of_parameters(name, uses, inside))
        meaning = _as_table(meaning, inside) or simplest(meaning, inside)
        users.append((meaning, inside))
        definitions.append((name, meaning))
    return Named(body, used_definitions(body, definitions))


def _knowledge(definitions: Sequence[Definition], conditions: Sequence[Expr]) -> Knowledge:
    known = Knowledge().given(*conditions)
    for name, meaning in reversed(definitions):
        if name.is_symbol and known.has_value(meaning):
            whole = [integer(name)] if known.is_whole(meaning) else []
            known = known.given(relation(name, "=", meaning), *whole)
    return known


def _uses(name: Expr, expr: Expr, known: Knowledge) -> Iterator[tuple[Expr, Knowledge]]:
    if not expr.has(CALL):
        return
    if is_use(expr, name):
        yield expr, known
    for place, arg in enumerate(expr.args):
        if place == 0 and is_range(expr):
            yield from _uses(name, arg, known.over(*expr.args[1:]))
        else:
            yield from _uses(name, arg, known.given(expr.args[0]) if place == 1 and expr.head is IF else known)


def _ranges_of_parameters(name: Expr, uses: Sequence[tuple[Expr, Knowledge]], outside: Knowledge) -> list[Expr]:
    """Those of a few usual conditions that every use is shown to meet."""
    usual = [integer(parameter) for parameter in name.args]
    if d in name.args:
        usual += [d >= 0, *(d <= size for size in (n1, n2, n) if size in outside.symbols)]

    def is_met(condition: Expr, use: Expr, known: Knowledge) -> bool:
        return known.shows(substituted(condition, dict(zip(name.args, use.args, strict=True))))

    return [condition for condition in usual if all(is_met(condition, *use) for use in uses)]


def _as_table(law: Expr, known: Knowledge) -> Expr | None:
    """A row for each change that is possible, if those are few and that gets rid of the sums."""
    if not law.has(SUM):
        return None
    changes = [change for change in (k, k1, k2) if change in law.symbols and known.is_whole(change)]
    windows = {change: found for change in changes if (found := window(change, law, known, _LARGEST_CHANGE))}
    points = [dict(zip(windows, map(number, values), strict=True)) for values in product(*windows.values())]
    if not windows or len(points) > _MOST_ROWS:
        return None
    rows = []
    for point in points:
        condition = AND(*(relation(change, "=", value) for change, value in point.items()))
        value = simplest(put_in(law, point), known)
        if value.has(SUM) and len(points) > 1:
            return None
        if value is not ZERO:
            rows.append((value, condition))
    return cases([*rows, (ZERO, TRUE)])
