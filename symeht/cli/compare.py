"""The `compare` command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import symeht
from symeht.cli.model import Model, with_model
from symeht.cli.options import Assume, Format, Timeout, assignments, whole_numbers
from symeht.cli.output import show
from symeht.errors import InputError, choose

if TYPE_CHECKING:
    from symeht.comparing.api import Varying

_SWEPT = {"n": "n1", "n1": "n1", "n2": "n2", "L": "L", "nodes": "nodes", "lambda": "population", "mu": "mu", "q": "q"}
_TIME = ("time", "exact")


@with_model
def compare(
    model: Model,
    bounds: Annotated[
        list[str],
        typer.Argument(
            metavar="A B ...",
            help="Formulas; or @time, a method such as @relay, or a formula such as @elitist-drift, "
            "each with its own operator if followed by :OPERATOR.",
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
    from symeht.bounding.api import METHODS

    if option := next((text for text in bounds if text.startswith("--")), None):
        raise InputError(f"no such option: {option[:40]}")
    sweep = {name: whole_numbers(values) for name, values in assignments("--over", [over] if over else None).items()}
    if any(text.startswith("@") and text[1:].partition(":")[0] in (*_TIME, *METHODS) for text in bounds):
        operands: list[Any] = [_varying(text, model, next(iter(sweep), None)) for text in bounds]
    else:
        operands = [_named_formula(text, model) if text.startswith("@") else text for text in bounds]
    result = symeht.compare(*operands, assume=assume or (), limit=limit, over=sweep or None, timeout=timeout)
    violation = side and result.first_violation(side)
    if plot:
        result.plot(plot)
    if violation is not None:
        place = f": the first violation is at {result.symbol} = {violation}" * bool(result.symbol)
        result = replace(result, notes=(*result.notes, f"it is no {side} bound{place}"))
    show(result, style)
    undecided = (each.ratio_limit is None if limit else each.relation == "unknown" for each in (result, *result.others))
    unsettled = side and result.relation not in {"lower": ("<", "<=", "="), "upper": (">", ">=", "=")}[side]
    return 1 if violation is not None else 3 if unsettled or any(undecided) else 0


def _with_operator(text: str, model: Model) -> tuple[str, Model]:
    name, colon, operator = text[1:].partition(":")
    if not colon:
        return name, model
    kind = symeht.Mutation(operator, counts={1: 1} if operator == "custom" else None).name
    options = {"q": "q-bit", "rate": "bitwise", "counts": "custom"}
    unused: dict[str, Any] = {option: None for option, owner in options.items() if owner != kind}
    return name, replace(model, mutation=kind, **unused)


def _named_formula(text: str, model: Model) -> Any:
    name, own = _with_operator(text, model)
    return own.formula(name, {})


def _varying(text: str, model: Model, swept: str | None) -> "Varying":
    from symeht.bounding.api import PROVED_METHODS
    from symeht.checking.inputs import expression_of
    from symeht.comparing.api import Varying
    from symeht.comparing.result import Label, formula_label
    from symeht.tex.text import escape
    from symeht.theory.hitting_time import quick_time

    field = (
        swept
        and _SWEPT[{name.lower(): name for name in _SWEPT}[choose("symbol", swept, tuple(map(str.lower, _SWEPT)))]]
    )
    if field and (getattr(model, field) is not None or (swept == "n" and model.dimensions())):
        raise InputError(f"--over gives {swept}, so no other option can" + " (n is for bit strings)" * (swept == "n"))
    name, own = _with_operator(text, model) if text.startswith("@") else (None, model)

    def at(value: Any) -> tuple[Any, dict[str, Any]]:
        here = (
            replace(own, **{field: value}) if field and (field != "q" or own.mutation in (None, "3", "q-bit")) else own
        )
        landscape, values = here.landscape(), here.values() | ({swept: value} if swept else {})
        if name is None:
            return expr, values
        if name in _TIME:
            for digits in (None, 15) if values["n"] <= 40 else (15,):
                if not isinstance(time := quick_time(landscape, here.algorithm(), digits), str):
                    return time, values
            return symeht.bounds(landscape, here.algorithm(), PROVED_METHODS), values
        if name not in PROVED_METHODS:
            return here.formula(name, {}, defaults=True), values
        found = symeht.bounds(landscape, here.algorithm(), [name])
        if found.omitted:
            raise InputError(f"{name} does not apply: {found.omitted[name]}")
        return found[name], values

    if name is None:
        return Varying(formula_label(expr := expression_of(text)), at)
    title = ("E[T]" if name in _TIME else name) + f" of {own.mutation}" * (":" in text)
    return Varying(Label(title, escape(title)), at)
