"""The names of the expectation, the probability and their relatives."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symeht.expressions.tree import Expr, Head, call
from symeht.expressions.uninterpreted import (
    COVARIANCE,
    EXPECTATION,
    INDICATOR,
    PROBABILITY,
    VARIANCE,
)
from symeht.papers.parsing.brackets import split_at
from symeht.papers.parsing.latex_letters import (
    Name,
)
from symeht.papers.tex_source.tokens import Token, spelled
from symeht.papers.tex_source.vocabulary import TEXT


class Operator(NamedTuple):
    head: Head
    letter: Expr


INDICATOR_LETTER = call("1", tex=r"\mathbb{1}")
VARIANCE_LETTERS = {name: call(name, tex=rf"\operatorname{{{name}}}") for name in ("Var", "var")}
OPERATORS = {
    "Pr": Operator(PROBABILITY, call("Pr", tex=r"\Pr")),
    "Prob": Operator(PROBABILITY, call("Prob", tex=r"\operatorname{Prob}")),
    **{name: Operator(VARIANCE, letter) for name, letter in VARIANCE_LETTERS.items()},
    "cov": Operator(COVARIANCE, call("cov", tex=r"\operatorname{cov}")),
    "Cov": Operator(COVARIANCE, call("Cov", tex=r"\operatorname{Cov}")),
    "mathbb_1": Operator(INDICATOR, INDICATOR_LETTER),
}
for _font in ("mathbb", "mathbf", "mathds"):
    OPERATORS[f"{_font}_E"] = Operator(EXPECTATION, call("E", tex=rf"\{_font}{{E}}"))
    OPERATORS[f"{_font}_P"] = Operator(PROBABILITY, call("P", tex=rf"\{_font}{{P}}"))
PLAIN_OPERATORS = {"E": Operator(EXPECTATION, call("E")), "P": Operator(PROBABILITY, call("P"))}  # or symbols

_PROBABILITIES = {letter: Operator(PROBABILITY, call(letter)) for letter in "Pp"}  # if an event follows
_PROBABILITIES["mathcal_P"] = Operator(PROBABILITY, call("P", tex=r"\mathcal{P}"))
_CONDITIONAL = re.compile(r"P\([A-Z]\\mid")
_OF_EVENTS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\cup", r"\cap", "and", "or", r"\&")


def usual_operator(name: Name, inside: Sequence[Token], formula: Sequence[Token]) -> Operator | None:
    r"""E(X), P(A), P(A \cap B) and p(X > 0), which could also be values of functions."""
    if name.text == "I" and len(split_at(inside, _OF_EVENTS)) > 1:
        return OPERATORS["mathbb_1"]
    if name.base == "E" and not name.below and len(split_at(inside, [","])) == 1:
        return PLAIN_OPERATORS["E"]
    is_event = len(split_at(inside, _OF_EVENTS)) > 1 or spelled(inside[:1]).startswith((TEXT, r"\bigcup", r"\bigcap"))
    is_capital = name.text == "P" and re.fullmatch(
        r"(\\(bar|overline) ?\{?)?[A-F]{1,3}(?![A-Za-z(]).*", spelled(inside)
    )
    is_beside_others = name.text == "P" and spelled(inside).isupper() and _CONDITIONAL.search(spelled(formula))
    return _PROBABILITIES.get(name.base) if is_event or is_capital or is_beside_others else None
