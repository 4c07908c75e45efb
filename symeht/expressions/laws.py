"""The names that papers give to the usual discrete laws, as in Pr[Bin(n, p) >= k], and assumptions about chance."""

import re

from symeht.expressions.tree import CALL, Expr, Head
from symeht.expressions.uninterpreted import OF_RANDOM_VARIABLES

HAS_LAW = Head("has the law", 2, "#1 ~ #2", r"#1 \sim #2", is_condition=True)
INDEPENDENT = Head("independent", None, latex=r"\operatorname{independent}(#1)", is_condition=True)

LAWS = "Bin(n, p), Ber(p), Geom(p), Poisson(m), Hyp(n, d, q) and IndependentSum(n, mean)"
# By the usual name: the number of parameters, and the spellings.
_LAWS = {
    "Bin": (2, re.compile(r"[Bb]in(om(ial)?)?")),
    "Ber": (1, re.compile(r"[Bb]er(n(oulli)?)?")),
    "Geom": (1, re.compile(r"[Gg]eo(m(etric)?)?")),
    "Poisson": (1, re.compile(r"[Pp]oi(s(s(on)?)?)?|Po")),
    "Hyp": (3, re.compile(r"[Hh]yp(er(geom(etric)?)?)?")),  # q draws from n, of which d count: Hyp(n, d, q)
    "IndependentSum": (2, re.compile("IndependentSum")),  # of n variables between 0 and 1, with its mean
}
LAW_NAMES = tuple(_LAWS)
_CONTINUOUS_LAWS = {
    "Normal": (2, re.compile(r"(math\w+_)?N|[Nn]orm(al)?|Gauss(ian)?")),  # by its mean and its variance
    "Exponential": (1, re.compile(r"Exp(o|onential)?")),  # by its rate
    "Uniform": (2, re.compile(r"(math\w+_)?U|[Uu]nif(orm)?")),
}


def law_of(expr: Expr) -> str:
    """The usual name of the discrete law that it names; empty if it names none."""
    return _name_among(_LAWS, expr)


def continuous_law_of(expr: Expr) -> str:
    """The same, for what stands after a ∼. Proofs know nothing of these."""
    return _name_among(_CONTINUOUS_LAWS, expr)


def _name_among(laws: dict[str, tuple[int, re.Pattern[str]]], expr: Expr) -> str:
    if expr.head is not CALL:
        return ""
    fitting = (name for name, (count, _) in laws.items() if count == len(expr.args))
    return next((name for name in fitting if laws[name][1].fullmatch(expr.name)), "")


def is_about_chance(condition: Expr) -> bool:
    """Whether it is an assumption that no point satisfies or violates."""
    return condition.has(HAS_LAW, INDEPENDENT, *OF_RANDOM_VARIABLES)
