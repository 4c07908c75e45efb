"""The `compare` command."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from symeht.cli.model import Model, with_model
from symeht.cli.options import Assume, Format, Timeout, assignments, whole_numbers
from symeht.cli.output import show
from symeht.cli.own_options import require_used, varied
from symeht.errors import InputError, choose

if TYPE_CHECKING:
    from symeht.comparing.api import Varying
    from symeht.comparing.result import Comparison
    from symeht.expressions.tree import Expr
    from symeht.runtimes.bounds.result import Bound, Bounds
    from symeht.runtimes.lemmas.quantity import Quantity
    from symeht.runtimes.lemmas.statement import Formula

_SWEPT = {"n": "n1", "n1": "n1", "n2": "n2", "L": "L", "nodes": "nodes", "lambda": "population", "mu": "mu", "q": "q"}
_TIMES = {"time": "E[T]", "exact": "E[T]", "evaluations": "evaluations"}
_RELATIONS_OF_A_BOUND = {"lower": ("<", "<=", "="), "upper": (">", ">=", "=")}


@with_model
def compare(
    model: Model,
    bounds: Annotated[
        list[str],
        typer.Argument(
            metavar="A B ...",
            help="Formulas; or @time, @evaluations, a method such as @relay, or a formula such as @elitist-drift. "
            "Each can have its own options, as in @time:bitwise or @time:bitwise,mu=2,survival=aging.",
        ),
    ],
    assume: Assume = None,
    limit: Annotated[str | None, typer.Option("--as", metavar="SYMBOL", help="Also compare as this grows.")] = None,
    over: Annotated[str | None, typer.Option(metavar="n=2..50", help="Compare at these values of the model.")] = None,
    side: Annotated[Literal["lower", "upper"] | None, typer.Option(help="Test A as such a bound on B.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw them.")] = None,
    timeout: Timeout = 10.0,
    style: Format = "text",
) -> int:
    """Order bounds: which is smaller, where they cross, how they grow, and how they stand to the exact time."""
    from symeht.comparing import api
    from symeht.runtimes.bounds.api import METHODS

    if option := next((text for text in bounds if text.startswith("--")), None):
        raise InputError(f"no such option: {option[:40]}")
    sweep = {name: whole_numbers(values) for name, values in assignments("--over", [over] if over else None).items()}
    named = [text for text in bounds if text.startswith("@")]
    _require_options_used(model, named)
    assumptions: list[object] = [*(assume or [])]
    if any(text[1:].partition(":")[0] in (*_TIMES, "theorem", *METHODS) for text in named):
        operands: list[object] = [_varying(text, model, next(iter(sweep), None)) for text in bounds]
    else:
        if twice := sorted(sweep.keys() & {symbol.name for symbol in _given_values(model)}):
            raise InputError(f"--over gives {twice[0]}, so no other option can")
        operands = [_named_formula(text, model) if text in named else _in_model(text, model) for text in bounds]
        assumptions = [condition for text in assume or [] for condition in _assumed_in_model(text, model)]
    result = api.compare(*operands, assume=assumptions, limit=limit, over=sweep or None, timeout=timeout)
    violation = result.first_violation(side) if side else None
    if plot:
        result.plot(plot)
    if violation is not None:
        place = f": the first violation is at {result.symbol} = {violation}" if result.symbol else ""
        result = replace(result, notes=(*result.notes, f"it is no {side} bound{place}"))
    show(result, style)
    if violation is not None:
        return 1
    return 0 if _is_decided(result, side, limit) else 3


def _is_decided(result: "Comparison", side: str | None, limit: str | None) -> bool:
    if side and result.relation not in _RELATIONS_OF_A_BOUND[side]:
        return False
    pairs = (result, *result.others)
    if limit:
        return all(pair.ratio_limit is not None for pair in pairs)
    return all(pair.relation != "unknown" for pair in pairs)


def _require_options_used(model: Model, named: list[str]) -> None:
    if not named:
        if given := model.given():
            raise InputError(f"{given[0]} describes the model of an @ bound; for formulas, use --assume or --over")
        return
    require_used(model, [_with_own_options(text, model)[1] for text in named], "bound")


def _given_values(model: Model) -> "dict[Expr, Expr]":
    """The symbols that the options give a value, which they have in the user's own formulas too."""
    from symeht.expressions.arranging import arranged
    from symeht.expressions.tree import number, symbol
    from symeht.runtimes.lemmas.catalogue import rate_expression
    from symeht.runtimes.lemmas.definitions import put_in
    from symeht.runtimes.lemmas.symbols import n, n1, n2, p
    from symeht.runtimes.model.rate import Rate

    sizes = model.dimensions()
    values = {**sizes, "lambda": model.population, "mu": model.mu, "q": model.q}
    if "n1" in sizes and "n2" in sizes:
        values["n"] = sizes["n1"] + sizes["n2"]
    elif mixed := model.mixed_space():
        values["n"] = mixed.n
    found = {symbol(name): number(value) for name, value in values.items() if value is not None}
    if model.rate is not None:
        found[p] = arranged(put_in(put_in(rate_expression(Rate.read(model.rate)), {n: found.get(n, n1 + n2)}), found))
    return found


def _in_model(text: str, model: Model) -> "str | Expr":
    from symeht.expressions.tree import substituted
    from symeht.papers.parsing.inputs import expression_of

    return substituted(expression_of(text), _given_values(model)) if model.given() else text


def _assumed_in_model(text: str, model: Model) -> "list[str | Expr]":
    from symeht.expressions.tree import substituted
    from symeht.papers.parsing.inputs import assumptions_of

    if not model.given():
        return [text]
    return [substituted(condition, _given_values(model)) for condition in assumptions_of(text)]


def _with_own_options(text: str, model: Model) -> tuple[str, Model]:
    name, colon, options = text[1:].partition(":")
    return name, varied(model, options) if colon else model


def _named_formula(text: str, model: Model) -> "Formula":
    name, own = _with_own_options(text, model)
    return own.formula(name, {})


def _swept_option(model: Model, swept: str) -> str:
    """The field of the model that --over gives its values to."""
    options = {symbol.lower(): option for symbol, option in _SWEPT.items()}
    option = options[choose("symbol", swept, tuple(options))]
    if getattr(model, option) is not None or (swept == "n" and (model.dimensions() or model.mixed_space())):
        hint = " (n is for bit strings)" if swept == "n" else ""
        raise InputError(f"--over gives {swept}, so no other option can{hint}")
    return option


def _varying(text: str, model: Model, swept: str | None) -> "Varying":
    from symeht.comparing.api import Varying
    from symeht.comparing.labels import Label, formula_label
    from symeht.papers.parsing.inputs import expression_of
    from symeht.typesetting.text import escape

    option = _swept_option(model, swept) if swept else None
    if text.partition(":")[0] == "@theorem" and not (swept or model.dimensions() or model.mixed_space()):
        raise InputError("the theorem has a value only in one model: give a space, or --over n=2..10")
    if text.startswith("@"):
        name, model = _with_own_options(text, model)
        if swept:
            _swept_option(model, swept)
        title = _TIMES.get(name, name)
        if ":" in text:
            title += f" of {text.partition(':')[2] if '=' in text else model.mutation}"
        expr, label = None, Label(title, escape(title))
    else:
        name, expr = None, expression_of(text)
        label = formula_label(expr)
    if option == "q" and model.mutation not in (None, "3", "q-bit"):
        option = None  # this operator has no q, and is the same all along the sweep

    def at(value: int) -> tuple[object, dict[str, int | Fraction]]:
        here = model.with_options(**{option: value}) if option else model
        values = here.values()
        if swept:
            values[swept] = value
        return (expr if name is None else _named_result(name, here, values["n"])), values

    return Varying(label, at)


def _named_result(name: str, model: Model, n: int | Fraction) -> "Quantity | Bounds | Bound | Formula":
    """What @name stands for in one model. A time that is out of reach gives way to the proved bounds on it."""
    from symeht.runtimes.bounds.api import PROVED_METHODS, bounds
    from symeht.runtimes.bounds.result import in_evaluations
    from symeht.runtimes.lemmas.hitting_time import quick_time

    if name in _TIMES:
        landscape, algorithm = model.landscape(), model.algorithm()
        for digits in (None, 15) if n <= 40 else (15,):
            time = quick_time(landscape, algorithm, digits)
            if not isinstance(time, str):
                return time.evaluations if name == "evaluations" else time
        found = bounds(landscape, algorithm, PROVED_METHODS)
        return in_evaluations(found, algorithm) if name == "evaluations" else found
    method = "exact-drift" if name == "theorem" else name  # the theorem, with the exact law of the population
    if method not in PROVED_METHODS:
        return model.formula(name, {}, defaults=True)
    found = bounds(model.landscape(), model.algorithm(), [method])
    if found.omitted:
        raise InputError(f"{name} does not apply: {found.omitted[method]}")
    return found[method]
