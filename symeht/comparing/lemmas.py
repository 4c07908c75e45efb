"""What a lemma brings to a comparison: the meaning of n and d, and its own bounds."""

from collections.abc import Sequence, Set
from dataclasses import replace

from symeht.comparing.growth import with_growth
from symeht.comparing.result import Comparison
from symeht.errors import InputError
from symeht.expressions.arithmetic import terms_of
from symeht.expressions.arranging import arranged
from symeht.expressions.conditions import integer, relation
from symeht.expressions.tree import CALL, Expr, ordered, symbols_in
from symeht.papers.proof_search.given_bounds import GivenBound
from symeht.runtimes.lemmas.definitions import put_in, unfolded
from symeht.runtimes.lemmas.domain import forced
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.lemmas.symbols import n1, n2, p


def require_evaluable(lemma: Formula) -> None:
    if lemma._tree.has(CALL):
        raise InputError(
            "the theorem depends on the population's law in each generation, which has no formula: "
            "give it an occupancy, or compare the bound exact-drift, which is its value in one model"
        )


def equations_for(names: Set[Expr], lemmas: Sequence[Formula], growing: Expr | None) -> list[Expr]:
    """Beside a lemma, these names mean what they do in it: n is n1 + n2, and no symbol of its own."""
    equations = []
    for name in ordered(names - symbols_in(*(part for lemma in lemmas for part in lemma._symbols.values()))):
        meanings = {meaning for lemma in lemmas if (meaning := _meanings(lemma).get(name)) is not None}
        if len(meanings) > 1:
            raise InputError(f"{name.name} means different things in these formulas: write it out")
        for meaning in meanings:
            part = next((term for term in terms_of(meaning) if term.is_symbol), None)
            if name is growing and part is not None:  # what grows has to stay
                equations += [integer(name), relation(part, "=", arranged(name - meaning + part))]
            else:
                equations.append(relation(name, "=", arranged(meaning)))
    return equations


def _meanings(lemma: Formula) -> dict[Expr, Expr]:
    own = tuple((name, meaning) for name, meaning in lemma._definitions if name in (p, n1, n2))
    values = dict(lemma._given) | forced(lemma._conditions)
    names = (*own, *lemma._groups.class_names)
    found = {name: put_in(unfolded(name, (*names, *own)), values) for name, _ in names}
    return {name: meaning for name, meaning in found.items() if meaning.symbols <= {*lemma._symbols.values()}}


def with_squeezed_growth(
    pair: Comparison,
    first: Expr,
    second: Expr,
    growing: Expr,
    conditions: list[Expr],
    given: Sequence[GivenBound],
    seconds: float,
) -> Comparison:
    """If the ratio has no limit yet, but has the same one with a lemma's lower and its upper bound in its place."""
    for lemma in (first, second) if pair._ratio_limit is None else ():
        sides = {each.sign: each for each in reversed(given) if each.part is lemma and each.applies(conditions)}
        if len(sides) < 2:
            continue
        ratios = [(each.bound, second) if lemma is first else (first, each.bound) for each in sides.values()]
        low, high = (with_growth(pair, *ratio, growing, conditions, seconds / 2) for ratio in ratios)
        # A divisor may pass through 0 between its bounds, unless both are of the first's order and sign.
        is_between = lemma is first or low.asymptotic == "Theta"
        if low._ratio_limit is not None and low._ratio_limit is high._ratio_limit and is_between:
            note = "the limit is squeezed between " + " and ".join(each.rule for each in sides.values())
            leading = low._leading if low._leading == high._leading else pair._leading
            return replace(low, notes=(*pair.notes, note), _leading=leading)
    return pair
