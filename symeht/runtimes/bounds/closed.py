"""The closed-form theorems, at a model's values."""

from flint import arb

from symeht.errors import InputError
from symeht.expressions.evaluation import evaluate
from symeht.runtimes.bounds.reach import PRECISION, Inapplicable
from symeht.runtimes.bounds.result import Bound, rounded_outwards
from symeht.runtimes.lemmas.catalogue import formula
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape, space_of
from symeht.runtimes.model.space import Space
from symeht.runtimes.model.table import Table

SIDES = {"closed-lower": "lower", "closed-upper": "upper"}


def closed_form(method: str, landscape: Landscape, algorithm: Algorithm) -> Bound:
    side = SIDES[method]
    if side == "upper" and not isinstance(landscape, Space):
        raise Inapplicable("it needs Hamming fitness, on which a closer genotype always wins")
    if isinstance(landscape, Table) and len(landscape.optima) > 1:
        raise Inapplicable("it needs a fitness with one optimum")
    space, rate = space_of(landscape), algorithm.mutation.rate
    if side == "upper" and rate and rate.at(space.n) == 1:
        raise Inapplicable("at rate 1 no child is a copy")
    try:
        theorem = formula(f"{side}-bound", algorithm.mutation, space, lambda_=algorithm.population)
    except InputError as refusal:
        raise Inapplicable(str(refusal)) from None
    return rounded_outwards(method, side, arb(evaluate(theorem._tree, {}, PRECISION)))
