"""The formulas by name."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from symeht.errors import InputError, choose
from symeht.expressions.conditions import integer
from symeht.expressions.tree import Expr, ordered, simplified, symbol, symbols_in
from symeht.runtimes.lemmas import closed_times, counting, step_laws, theorems
from symeht.runtimes.lemmas.definitions import put_in, used_definitions
from symeht.runtimes.lemmas.domain import conditions_on, remaining
from symeht.runtimes.lemmas.estimate import estimates_at
from symeht.runtimes.lemmas.groups import Groups, groups_of
from symeht.runtimes.lemmas.lower_bound import lower_bound, repair_bound
from symeht.runtimes.lemmas.operators import Operator, operator_of
from symeht.runtimes.lemmas.own_formulas import node_count
from symeht.runtimes.lemmas.own_formulas import rate_expression as rate_expression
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
    "count": (counting.count, ("groups",)),
    "subspace": (counting.subspace, ("groups",)),
    "subspace-total": (counting.subspace_total, ("groups",)),
    "initial-tail": (counting.initial_tail, ("groups", "init")),
    "initial-distance": (counting.initial_distance, ("groups", "init")),
    "step": (step_laws.step, ("groups", "mutation")),
    "transition": (step_laws.transition, ("groups", "mutation")),
    "elitist-step": (step_laws.elitist_step, ("groups", "mutation")),
    "elitist-transition": (step_laws.elitist_transition, ("groups", "mutation", "ties")),
    "drift": (step_laws.drift, ("groups", "mutation")),
    "elitist-drift": (step_laws.elitist_drift, ("groups", "mutation")),
    "drift-bound": (theorems.drift_bound, ("groups", "mutation")),
    "lemma-1-lower": (theorems.lemma_1_lower, ()),
    "lemma-1-upper": (theorems.lemma_1_upper, ()),
    "theorem": (theorems.theorem, ("groups", "mutation", "init", "occupancy")),
    "time": (closed_times.time, ("groups", "mutation")),
    "mean-time": (closed_times.mean_time, ("groups", "mutation")),
    "lower-bound": (lower_bound, ("groups", "mutation", "rate")),
    "repair-bound": (repair_bound, ("groups", "mutation", "rate")),
    "upper-bound": (upper_bound, ("groups", "mutation", "rate")),
}
NAMES = tuple(_BUILDERS)
# These are about one parent on Hamming fitness. The others hold for any λ, and all but `upper-bound`
# for any fitness with one optimum.
_AFTER_SELECTION = ("elitist-step", "elitist-transition", "elitist-drift", "time", "mean-time")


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
    `nodes="v"` writes n1 and n2 in the number v of a cell's nodes.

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
    if "nodes" in values:
        if space is not None or values.keys() & {"n1", "n2"}:
            raise InputError("the number of nodes gives n1 and n2, so nothing else can")
        nodes = values.pop("nodes")
        if isinstance(nodes, str) and nodes not in values:
            return _on_cells(formula(name, mutation, None, ties=ties, init=init, occupancy=occupancy, **values), nodes)
        cell = Space.cell(_whole_nodes(values.pop(nodes) if isinstance(nodes, str) else nodes), 1)
        values |= {"n1": cell.n1, "n2": cell.n2}
    if name in _AFTER_SELECTION and read_number("lambda", values.get("lambda", 1)) != 1:
        others = "eht, bounds or simulate" if name.endswith("time") else "the formula drift-bound, or eht"
        raise InputError(f"{name} is about the (1+1) algorithm: for a larger lambda, use {others}")
    groups = groups_of(space)
    fixed: dict[str, object] = {} if space is None or groups.space else {"n1": space.n1, "n2": space.n2, "L": space.L}
    if mutation.q is not None:
        fixed["q"] = mutation.q
    if twice := sorted(fixed.keys() & values.keys()):
        raise InputError(f"{twice[0]} is given twice")
    sizes = [read_number(size, (fixed | values)[size]) for size in ("n1", "n2") if size in fixed | values]
    known = Space(int(sizes[0]), int(sizes[1])) if len(sizes) == 2 and callable(mutation.counts) else None
    operator, rate = operator_of(mutation, groups.space or known), mutation.rate
    if "p" in values and rate == Mutation("bitwise").rate:
        rate = Rate.read("p")
    options = choose("tie rule", ties, TIES), choose("initialisation", init, INITS)
    if occupancy is not None and name != "theorem":
        raise InputError("only the formula `theorem` takes an occupancy")
    assumed = None if occupancy is None else simplified(theorems.as_occupancy(occupancy))
    if name == "upper-bound" and operator.name == "q-bit":
        require_one_position(mutation.q or values.get("q"))
    if groups.space:
        _require_free_on(groups, mutation, assumed)
    general = _general(name, groups, operator, rate, *options, assumed)
    if not (values := fixed | values):
        return general
    # The model's options are checked even where this formula does not depend on them.
    model = [parameter for parameter in operator.parameters if parameter is not p]
    if "lambda" in values:
        model.append(lam)
    named = {n1, n2, L, *map(symbol, values)}
    extra = groups.on_the_space(condition for condition in conditions_on(*model) if condition.symbols <= named)
    return replace(general, _conditions=tuple(dict.fromkeys((*general._conditions, *extra)))).at(**values)


def _require_free_on(groups: Groups, mutation: Mutation, occupancy: Expr | None) -> None:
    """A mixed space has no n1, n2 or L, and its formulas number their indices."""
    own = [rate_expression(mutation.rate) if mutation.rate else None, occupancy]
    used = symbols_in(*(part for part in own if part is not None)) | getattr(mutation.counts, "symbols", frozenset())
    for name in (each.name for each in ordered(used)):
        if re.fullmatch(r"n1|n2|L|[abdjksx]\d", name):
            raise InputError(f"{name} cannot be used with the {groups.space}")


def _whole_nodes(given: object) -> int:
    if (nodes := read_number("the number of nodes", given)).denominator != 1:
        raise InputError(f"the number of nodes must be whole, not {nodes}")
    return int(nodes)


def _on_cells(general: Formula, name: str) -> Formula:
    nodes = node_count(name)
    if name in general._symbols:
        raise InputError(f"the number of nodes cannot be called {name}: the formula has that symbol already")
    sizes = {n1: nodes * (nodes - 1) / 2, n2: nodes - 2}
    of_any_space = [condition for condition in conditions_on() if L not in condition.symbols]
    others = remaining([each for each in general._conditions if each not in of_any_space], sizes)
    return replace(
        general,
        _conditions=(integer(nodes), nodes >= 2, *others),
        _definitions=used_definitions(general._body, (*general._definitions, *sizes.items())),
        _estimates=estimates_at(general._estimates, sizes),
    )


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
def _general(
    name: str, groups: Groups, operator: Operator, rate: Rate | None, ties: str, init: str, occupancy: Expr | None
) -> Formula:
    builder, wanted = _BUILDERS[name]
    options = {"groups": groups, "mutation": operator, "ties": ties, "init": init, "occupancy": occupancy}
    options["rate"] = rate_expression(rate) if rate and "rate" in wanted else None
    built = builder(*(options[option] for option in wanted))
    built = replace(built, _groups=groups) if wanted else built
    if "mutation" in wanted:
        built = with_rate(built, rate) if rate else replace(built, _conditions=built._conditions + operator.conditions)
    return replace(built, _conditions=groups.on_the_space(built._conditions))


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
    space_names = general._groups.space_names
    others = [definition for definition in general._definitions if definition not in space_names]
    definitions = used_definitions(general._body, (*others, (p, value), *space_names))
    estimates = estimates_at(general._estimates, {p: put_in(value, {n: dict(space_names)[n]})})
    return replace(general, _conditions=conditions, _definitions=definitions, _estimates=estimates)
