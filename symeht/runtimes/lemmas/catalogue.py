"""The formulas by name."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from symeht.errors import InputError, choose
from symeht.expressions.tree import Expr, number, simplified, symbol
from symeht.runtimes.lemmas import closed_times, counting, step_laws, theorems
from symeht.runtimes.lemmas.building import SPACE_NAMES
from symeht.runtimes.lemmas.definitions import put_in, used_definitions
from symeht.runtimes.lemmas.domain import conditions_on, remaining
from symeht.runtimes.lemmas.lower_bound import lower_bound
from symeht.runtimes.lemmas.operators import Operator, operator_of
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.lemmas.symbols import L, lam, n, n1, n2, p
from symeht.runtimes.lemmas.upper_bound import require_one_position, upper_bound
from symeht.runtimes.model.algorithm import INITS, TIES
from symeht.runtimes.model.mutation import Mutation, as_mutation
from symeht.runtimes.model.rate import Rate, read_number
from symeht.runtimes.model.space import Space

if TYPE_CHECKING:
    from symeht.runtimes.model.landscape import Landscape

# Each formula's builder, and the options that it takes.
_BUILDERS: dict[str, tuple[Callable[..., Formula], tuple[str, ...]]] = {
    "count": (counting.count, ()),
    "subspace": (counting.subspace, ()),
    "subspace-total": (counting.subspace_total, ()),
    "initial-tail": (counting.initial_tail, ("init",)),
    "initial-distance": (counting.initial_distance, ("init",)),
    "step": (step_laws.step, ("mutation",)),
    "transition": (step_laws.transition, ("mutation",)),
    "elitist-step": (step_laws.elitist_step, ("mutation",)),
    "elitist-transition": (step_laws.elitist_transition, ("mutation", "ties")),
    "drift": (step_laws.drift, ("mutation",)),
    "elitist-drift": (step_laws.elitist_drift, ("mutation",)),
    "drift-bound": (theorems.drift_bound, ("mutation",)),
    "lemma-1-lower": (theorems.lemma_1_lower, ()),
    "lemma-1-upper": (theorems.lemma_1_upper, ()),
    "theorem": (theorems.theorem, ("mutation", "init", "occupancy")),
    "time": (closed_times.time, ("mutation",)),
    "mean-time": (closed_times.mean_time, ("mutation",)),
    "lower-bound": (lower_bound, ("mutation", "rate")),
    "upper-bound": (upper_bound, ("mutation", "rate")),
}
NAMES = tuple(_BUILDERS)
# These are about one parent on Hamming fitness. The others hold for any λ, and all but `upper-bound`
# for any fitness with one optimum.
_AFTER_SELECTION = ("elitist-step", "elitist-transition", "elitist-drift", "time", "mean-time")

# Symbols and indices of the formulas, and the words of the claim syntax.
_TAKEN = (
    "n n1 n2 L Q q lambda gamma d d1 d2 k k1 k2 a b i j r s t w x y z "
    "e pi oo H ln exp sqrt sum prod min max floor ceil binomial factorial"
)


def formula(
    name: str,
    mutation: Mutation | str | int = "one-bit",
    space: Space | None = None,
    *,
    ties: str = "offspring",
    init: str = "iid",
    occupancy: object = None,
    **values: object,
) -> Formula:
    """Derive a formula. Symbols without a value, from `space`, `mutation` or a keyword, stay symbolic.

    `occupancy` is for `theorem`: an expression in d and gamma to put in the place of π_t(χ_d^γ).

    >>> formula("step", "offspring-fair", k=-1).expr
    (d1 + d2)/(L*n2 + n1)
    >>> formula("step", Mutation("q-bit", q=2), Space(21, 5, 2), d1=4, d2=2, k=-2)
    P(-2) = 41/1300 ≈ 0.03153846154  [exact]
    """
    name, mutation = choose("formula", name, NAMES), as_mutation(mutation)
    if space is not None and not isinstance(space, Space):
        raise InputError("a formula takes a Space; for a Problem or a Table, use eht, bounds or simulate")
    if {"lambda", "lambda_"} <= values.keys():
        raise InputError("lambda is given twice")
    values = {key.removesuffix("_"): value for key, value in values.items()}
    if name in _AFTER_SELECTION and read_number("lambda", values.get("lambda", 1)) != 1:
        others = "eht, bounds or simulate" if name.endswith("time") else "the formula drift-bound, or eht"
        raise InputError(f"{name} is about the (1+1) algorithm: for a larger lambda, use {others}")
    fixed: dict[str, object] = {} if space is None else {"n1": space.n1, "n2": space.n2, "L": space.L}
    if mutation.q is not None:
        fixed["q"] = mutation.q
    if twice := sorted(fixed.keys() & values.keys()):
        raise InputError(f"{twice[0]} is given twice")
    sizes = [read_number(size, (fixed | values)[size]) for size in ("n1", "n2") if size in fixed | values]
    known = Space(int(sizes[0]), int(sizes[1])) if len(sizes) == 2 and callable(mutation.counts) else None
    operator, rate = operator_of(mutation, known), mutation.rate
    if "p" in values and rate == Mutation("bitwise").rate:
        rate = Rate.read("p")
    options = choose("tie rule", ties, TIES), choose("initialisation", init, INITS)
    if occupancy is not None and name != "theorem":
        raise InputError("only the formula `theorem` takes an occupancy")
    assumed = None if occupancy is None else simplified(theorems.as_occupancy(occupancy))
    if name == "upper-bound" and operator.name == "q-bit":
        require_one_position(mutation.q or values.get("q"))
    general = _general(name, operator, rate, *options, assumed)
    if not (values := fixed | values):
        return general
    # The model's options are checked even where this formula does not depend on them.
    model = [parameter for parameter in operator.parameters if parameter is not p]
    if "lambda" in values:
        model.append(lam)
    named = {n1, n2, L, *map(symbol, values)}
    extra = [condition for condition in conditions_on(*model) if condition.symbols <= named]
    return replace(general, _conditions=tuple(dict.fromkeys((*general._conditions, *extra)))).at(**values)


def require_applicable(name: str, landscape: "Landscape") -> None:
    """Refuse a fitness on which the formula would not hold."""
    from symeht.runtimes.model.table import Table

    name = choose("formula", name, NAMES)
    if name in (*_AFTER_SELECTION, "upper-bound") and not isinstance(landscape, Space):
        raise InputError(f"{name} holds on Hamming fitness only: for another, use eht, bounds or simulate")
    if isinstance(landscape, Table) and not name.startswith("lemma-1") and len(landscape.optima) > 1:
        raise InputError(
            f"{name} needs a fitness with one optimum, and this table has {len(landscape.optima):,}: "
            "use eht, bounds or simulate"
        )


@lru_cache(maxsize=256)
def _general(name: str, operator: Operator, rate: Rate | None, ties: str, init: str, occupancy: Expr | None) -> Formula:
    builder, wanted = _BUILDERS[name]
    options = {"mutation": operator, "ties": ties, "init": init, "occupancy": occupancy}
    options["rate"] = rate_expression(rate) if rate and "rate" in wanted else None
    built = builder(*(options[option] for option in wanted))
    if "mutation" not in wanted:
        return built
    return with_rate(built, rate) if rate else replace(built, _conditions=built._conditions + operator.conditions)


def require_free_name(rate: Rate) -> None:
    if rate.symbol in _TAKEN.split():
        raise InputError(f"the rate cannot be called {rate.symbol}: that name has another meaning here")
    if rate.symbol == "p" and rate.over_n:
        raise InputError("p is the rate itself: call the factor something else, as in c/n")


def rate_expression(rate: Rate) -> Expr:
    require_free_name(rate)
    return number(rate.factor) * (symbol(rate.symbol) if rate.symbol else 1) / (n if rate.over_n else 1)


def with_rate(general: Formula, rate: Rate) -> Formula:
    """Define p as the given rate."""
    if (value := rate_expression(rate)) is p:
        return general
    if rate.over_n and not rate.symbol:
        conditions = tuple(condition for condition in general._conditions if p not in condition.symbols)
        if rate.factor > 1:  # else the rate is at most 1 for every n
            conditions += (rate.factor / (n1 + n2) <= 1,)
    else:
        conditions = remaining(general._conditions, {p: put_in(value, {n: n1 + n2})})
    others = [definition for definition in general._definitions if definition not in SPACE_NAMES]
    definitions = used_definitions(general._body, (*others, (p, value), *SPACE_NAMES))
    return replace(general, _conditions=conditions, _definitions=definitions)
