"""The options that one of several algorithms has of its own, in `compare` and `race`."""

import re
from collections.abc import Sequence

from symeht.cli.model import Model
from symeht.cli.options import whole_number
from symeht.errors import InputError, choose
from symeht.runtimes.model.mutation import Mutation

_OF_AN_ALGORITHM = (
    "mutation",
    "q",
    "rate",
    "counts",
    "mu",
    "lambda",
    "survival",
    "tournament",
    "ties",
    "init",
    "start",
)
_OWNERS = {"q": "q-bit", "rate": "bitwise", "counts": "custom"}  # the operator that each option belongs to
_WHOLE = ("q", "mu", "lambda", "tournament")


def varied(model: Model, text: str) -> Model:
    """With one algorithm's own options, such as `bitwise,mu=5,survival=aging`."""
    options: dict[str, object] = {}
    for part in re.split(r"[,\s]\s*(?=[A-Za-z]+\s*=)", text.strip()):
        name, equals, value = (each.strip(", ") for each in part.partition("="))
        name, value = (choose("option", name, _OF_AN_ALGORITHM), value) if equals else ("mutation", name)
        if _field(name) in options:
            raise InputError(f"{name} is given twice in {text[:60]!r}")
        options[_field(name)] = whole_number(value) if name in _WHOLE else value
    if "mutation" in options:
        given = str(options["mutation"])
        kind = options["mutation"] = Mutation(given, counts={1: 1} if given == "custom" else None).name
        options = {option: None for option, owner in _OWNERS.items() if owner != kind} | options
    return model.on_the_same_table(**options)


def require_used(model: Model, models: Sequence[Model], what: str) -> None:
    """An option that each of these overrides would be ignored."""
    for option in _OF_AN_ALGORITHM:
        value = getattr(model, _field(option))
        if f"--{option}" in model.given() and all(getattr(own, _field(option)) != value for own in models):
            raise InputError(f"--{option} is used by no {what}: each has its own, or has no use for it")


def _field(option: str) -> str:
    return "population" if option == "lambda" else option
