"""Goals with large whole exponents. A symbol takes the place of each, so that no power is multiplied out."""

import math
from collections.abc import Iterator

from symeht.expressions.arithmetic import ADD, MUL, POW
from symeht.expressions.tree import Expr, node, number
from symeht.papers.proof_kernel.terms import Fact, put
from symeht.papers.proof_search.goals import Goal, Kind, Move
from symeht.papers.proof_search.shapes import parts_with
from symeht.papers.proof_search.trees import instance

GENERAL_EXPONENT = "treating a large exponent as a variable"
_LARGE_EXPONENT = 8
_MAX_DEGREE, _MAX_TERMS = 40, 200  # of what polynomial arithmetic settles quickly


def _large_powers(gap: Expr) -> list[Expr]:
    powers = (power for power in parts_with(gap, POW) if power.symbols and power.args[1].is_integer)
    return [power for power in powers if abs(power.args[1].value) >= _LARGE_EXPONENT]


def is_too_large_to_expand(goal: Goal) -> bool:
    powers = _large_powers(goal.gap) if goal.sign in (">", ">=") else []
    degree = _MAX_DEGREE if len(goal.gap.symbols) == 1 else _MAX_DEGREE // 2
    return any(abs(power.args[1].value) > degree or _terms_in(power) > _MAX_TERMS for power in powers)


def _terms_in(term: Expr) -> int:
    """At most so many, when it is multiplied out."""
    if term.head in (ADD, MUL):
        counts = [_terms_in(arg) for arg in term.args]
        return sum(counts) if term.head is ADD else math.prod(counts)
    if term.head is POW and term.args[1].is_integer:
        exponent = min(abs(int(term.args[1].value.p)), _MAX_DEGREE)
        return math.comb(_terms_in(term.args[0]) + exponent - 1, exponent)
    return 1


def general_exponent_moves(goal: Goal) -> Iterator[Move]:
    """Each new symbol lies between two equal bounds, since an equation would at once be solved and put in again."""
    domain, powers = goal.domain, _large_powers(goal.gap)
    if not powers or goal.sign not in (">", ">="):
        return
    # The sign of a power of a negative base depends on the exponent's parity, so that has to stay in sight.
    step = 1 if all(domain.holds(power.args[0]) for power in powers) else 2
    symbols: dict[int, Expr] = {}
    general = {}
    for power in powers:
        exponent = int(power.args[1].value.p)
        size, remainder = divmod(abs(exponent), step)
        if size not in symbols:
            symbols[size] = domain.fresh_index()
            domain = domain.given(Fact(symbols[size], "whole"))
            domain = domain.given(Fact(symbols[size] - size), Fact(size - symbols[size]))
        general[power] = node(POW, power.args[0], (step * symbols[size] + remainder) * (1 if exponent > 0 else -1))
    values = {symbol: number(size) for size, symbol in symbols.items()}
    rest = goal.about(put(goal.gap, general), domain)
    cost = 0 if is_too_large_to_expand(goal) else 1
    yield Move(
        Kind.SUFFICIENT, (GENERAL_EXPONENT,), [rest], lambda proofs: instance(goal.domain, proofs[0], values), cost
    )
