"""Where a step fails, in the author's notation."""

import re
from fractions import Fraction
from typing import NamedTuple

from flint import arb, arb_mat, fmpq

from symeht.papers.steps.testing.trials import FailingWorld
from symeht.papers.steps.testing.worlds import Key, Object
from symeht.typesetting.letters import name_latex

_MAX_SHOWN = 8


class Witness(NamedTuple):
    point: dict[str, Fraction] | None
    values: tuple[str, str] | None  # of the two sides
    text: str


FAILS_IN_THE_LIMIT = Witness(None, None, "it fails as the size grows")
NOT_SHOWN_TO_HOLD = Witness(None, None, "testing could neither confirm nor contradict it")
TIE = Witness(None, None, "the two sides are equal at every point tried")


def witness_of(failure: FailingWorld) -> Witness:
    if failure.sides is None:
        return FAILS_IN_THE_LIMIT
    drawn = {key: value for key, value in failure.values.items() if isinstance(value, fmpq)}
    keys = sorted(drawn, key=lambda key: (len(key), str(key)))
    point = {_name(key, latex=False): Fraction(int(drawn[key].p), int(drawn[key].q)) for key in keys}
    shown = [f"{_name(key, latex=True)} = {_drawn_text(drawn[key])}" for key in keys[:_MAX_SHOWN]]
    if len(keys) > _MAX_SHOWN or not failure.is_complete or len(drawn) < len(failure.values):
        shown.append("and random values for the rest" if shown else "random values")
    left, right = map(_value_text, failure.sides)
    values = f"the left side is {left}, the right side is {right}".replace("~", "about ")
    return Witness(point, (left, right), f"at {', '.join(shown)}: {values}" if shown else values)


def _drawn_text(value: fmpq) -> str:
    return re.sub(r"^(\d)(0{9,})$", lambda parts: rf"{parts[1]} \cdot 10^{{{len(parts[2])}}}", str(value))


def _name(key: Key, latex: bool) -> str:
    letter, indices = str(key[0]), ", ".join(map(str, key[1:]))
    if latex:
        return f"{name_latex(letter)}_{{{indices}}}" if indices else name_latex(letter)
    return f"{letter}_({indices})" if indices else letter


def _value_text(value: Object) -> str:
    if isinstance(value, arb_mat):
        return f"({', '.join(map(_value_text, value.entries()[:3]))}{', …' if len(value.entries()) > 3 else ''})"
    if isinstance(value, fmpq) and value.height_bits() < 24:
        return str(value)
    return "~" + str(arb(value).mid().str(6, radius=False))
