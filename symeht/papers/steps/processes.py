"""The quantities that a runtime theorem connects. They seldom share a letter, so they are told by their form."""

import re

from symeht.expressions.arithmetic import ADD
from symeht.expressions.tree import ONE, Expr, subtrees
from symeht.expressions.uninterpreted import EXPECTATION, FAMILY, GIVEN
from symeht.papers.steps.claim import Relation

_TIME = re.compile(r"(T|tau)(_?\w+)?'?")
_OF_A_LEVEL = re.compile(r"[pqs]_[dijk]")


def is_expected_time(quantity: Expr) -> bool:
    """As E[T] and E[τ | X_0] are."""
    if quantity.head is not EXPECTATION:
        return False
    variable = _unconditioned(quantity)
    return variable.is_symbol and bool(_TIME.fullmatch(variable.name))


def is_about_progress(quantity: Expr) -> bool:
    """As E[X_t − X_{t+1} | X_t] is."""
    if quantity.head is not EXPECTATION:
        return False
    indices = (part.args[1] for part in subtrees(_unconditioned(quantity)) if part.head is FAMILY)
    return any(index.head is ADD and index.args[1:] == (ONE,) for index in indices)


def bounds_leaving_a_level(fact: Relation) -> bool:
    """As p_i ≥ (n − i)/(e n) may."""
    return fact.sign[0] == ">" and fact.lhs.is_symbol and bool(_OF_A_LEVEL.fullmatch(fact.lhs.name))


def _unconditioned(mean: Expr) -> Expr:
    return mean.args[1].args[0] if mean.args[1].head is GIVEN else mean.args[1]
