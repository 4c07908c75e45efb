"""A judgement as JSON, with no places in it. Reading one builds only the types that are listed here."""

from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import TypeVar

from symeht.expressions.tree import CALL, HEADS, SYMBOL, Expr, call, node, number, numbered_index, symbol
from symeht.papers.proof_search.verdicts import Question, Verdict
from symeht.papers.steps.claim import Hypothesis, Place
from symeht.papers.steps.judging.verdicts import Judgement
from symeht.papers.steps.results import ProofStep, Status
from symeht.papers.steps.running.fingerprints import Fingerprint, with_lines_changed

Kind = TypeVar("Kind")
_RECORDS: dict[str, type] = {kind.__name__: kind for kind in (Judgement, ProofStep, Hypothesis, Question)}
_CHOICES: dict[str, type[Verdict] | type[Status]] = {"Verdict": Verdict, "Status": Status}
_OWN_PLACE = ("file", "line", "column")  # of a step, which are those of its claim


def encoded(value: object, claim: Fingerprint) -> object:
    """Raises `ValueError` for what cannot be stored. A list starts with the name of a type."""
    kind = type(value).__name__
    if kind in _CHOICES:
        return [kind, str(value)]
    if isinstance(value, str):
        return with_lines_changed(value, claim.rank_of)
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Place):
        return [kind, claim.places.index(value)]
    if isinstance(value, Fraction):
        return [kind, value.numerator, value.denominator]
    if isinstance(value, Expr):
        if value.is_rational:
            return ["number", int(value.value.p), int(value.value.q)]
        return [kind, value.head.name, value.name, value.tex, *(encoded(arg, claim) for arg in value.args)]
    if isinstance(value, dict):
        return [kind, *(encoded(item, claim) for item in value.items())]
    if kind in _RECORDS and is_dataclass(value):
        names = [field.name for field in fields(value) if field.name not in _OWN_PLACE]
        return [kind, {name: encoded(getattr(value, name), claim) for name in names}]
    if kind in (*_RECORDS, "tuple", "list") and isinstance(value, tuple | list):
        return [kind, *(encoded(item, claim) for item in value)]
    raise ValueError(f"a {kind} cannot be stored")


def decoded(data: object, claim: Fingerprint, own: Place) -> object:
    """The inverse, for a claim that stands at `own`. Raises `ValueError`, `TypeError` or `LookupError`."""

    def each(items: list[object]) -> list[object]:
        return [decoded(item, claim, own) for item in items]

    match data:
        case str():
            return with_lines_changed(data, claim.lines.__getitem__)
        case None | int() | float():
            return data
        case [str(kind), str(name)] if kind in _CHOICES:
            return _CHOICES[kind](name)
        case ["Place", int(place)]:
            return claim.places[place]
        case ["Fraction", int(top), int(bottom)]:
            return Fraction(top, bottom)
        case ["number", int(top), int(bottom)]:
            return number(Fraction(top, bottom))
        case ["Expr", str(head), str(name), str(tex), *args]:
            return _tree(head, name, tex, [_of_type(Expr, arg) for arg in each(args)])
        case ["tuple", *items]:
            return tuple(each(items))
        case ["list", *items]:
            return each(items)
        case ["dict", *items]:
            return dict(_of_type(tuple, item) for item in each(items))
        case [str(kind), dict(named)]:
            return _RECORDS[kind](**{name: decoded(item, claim, own) for name, item in named.items()}, **own._asdict())
        case [str(kind), *items]:
            return _RECORDS[kind](*each(items))
    raise ValueError("this is no record")


def _tree(head: str, name: str, tex: str, args: list[Expr]) -> Expr:
    if not name and not tex:
        return node(HEADS[head], *args)
    if HEADS[head] is SYMBOL:
        return symbol(name, tex)
    if HEADS[head] is CALL:
        return call(name, *args, tex=tex)
    return numbered_index(int(name.removeprefix("i_")))


def _of_type(kind: type[Kind], value: object) -> Kind:
    if not isinstance(value, kind):
        raise TypeError(f"this is no {kind.__name__}")
    return value
