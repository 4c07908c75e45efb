"""Formulas as `compare` and `expand` take them: they may hold expectations and probabilities under named laws."""

from collections.abc import Sequence

from symeht.errors import InputError
from symeht.expressions.conditions import RELATIONS, integer, relation
from symeht.expressions.laws import is_about_chance
from symeht.expressions.tree import Expr
from symeht.expressions.uninterpreted import OF_RANDOM_VARIABLES
from symeht.papers.parsing.inputs import expression_of, tree_of
from symeht.papers.proof_kernel.chance.space import Space
from symeht.papers.proof_kernel.terms import StuckError
from symeht.papers.proof_search.neatening import neat


def formulas_of(given: Sequence[object], assumptions: Sequence[Expr]) -> tuple[list[Expr], list[Expr]]:
    """The formulas, which can be evaluated, and the conditions on their symbols."""
    formulas, conditions = [], [each for each in assumptions if not is_about_chance(each)]
    trees = list(map(tree_of, given))
    if len(conditions) < len(assumptions) and not any(tree.has(*OF_RANDOM_VARIABLES) for tree in trees):
        raise InputError("the assumptions are about random variables, but no formula has E, Var or Pr in it")
    for tree in trees:
        if tree.has(*OF_RANDOM_VARIABLES) and (space := _exact_space(tree, assumptions)):
            tree = neat(space.claim.args[0], tree.symbols)
            conditions += [each for each in space.conditions if each not in conditions]
        formulas.append(expression_of(tree))
    return formulas, conditions


def _exact_space(tree: Expr, assumptions: Sequence[Expr]) -> Space | None:
    try:
        space = Space(relation(tree, "=", 0), assumptions, "upper sums")
    except StuckError:
        return None
    return space if space.is_exact else None


def with_usual_range(conditions: Sequence[Expr], growing: Expr) -> list[Expr]:
    """Unless its range is given, what grows is a whole number from 2 on."""
    has_range = any(growing in each.symbols and each.head is not RELATIONS["="] for each in conditions)
    return [*conditions] if has_range else [*conditions, integer(growing), growing >= 2]
