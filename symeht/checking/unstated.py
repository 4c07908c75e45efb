"""A paper states much in words. A counterexample counts only if no such words could rule it out."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import sympy

from symeht.checking.steps import judge
from symeht.proof.decision import Decision, Verdict, point_text
from symeht.reading.grammar import Link
from symeht.reading.written import integer, substituted, symbols_in

_COUNTING_NAMES = frozenset("n m k i j d N L t q r ell lambda mu".split())  # noqa: SIM905
_ORDINARY = [sympy.Rational(value) for value in ("2", "7", "1/3", "1000", "1/1000", "1000000000")]
_HINT = "say so with `% symeht: assume`"


def judge_in_paper(
    link: Link,
    stated: Sequence[Any],
    local: Sequence[Any],
    loose: Collection[str],
    in_prose: Collection[str],
    seconds: float,
) -> Decision:
    """`stated` comes from directives and `local` from the display. An inline equation names those `in_prose`."""
    conditions = [*stated, *local]
    decision = judge(link, conditions, seconds)
    if decision.verdict in (Verdict.PROVED, Verdict.ASSUMED):
        return decision
    free = symbols_in(link.lhs) | symbols_in(link.rhs)
    declared = frozenset().union(*map(symbols_in, conditions))
    unstated = sorted((symbol for symbol in free if symbol not in declared or symbol.name in loose), key=str)
    unstated = [symbol for symbol in unstated if not symbol.name.startswith("[")]
    point = decision.counterexample
    if unstated:
        names = ", ".join(map(str, unstated))
        if point is None:
            return Decision(
                Verdict.UNKNOWN, f"{decision.reason}; if {names} has a range, {_HINT}", points=decision.points
            )
        shared = all(symbol in symbols_in(link.lhs) & symbols_in(link.rhs) for symbol in unstated)
        unbound = not any(symbol.name in in_prose or symbol.name in loose for symbol in unstated)
        if shared and unbound and (ordinary := _fails_everywhere(link, conditions, unstated, seconds)) is not None:
            return ordinary
        return Decision(Verdict.UNKNOWN, f"it fails at {point_text(point)}; if {names} has a range, {_HINT}")
    typed = {condition.args[0] for condition in conditions if isinstance(condition, sympy.Contains)}
    directed = frozenset().union(*map(symbols_in, stated))
    counting = _counted(link.lhs) | _counted(link.rhs)
    counting |= {symbol for symbol in free - directed if symbol.name.rstrip("0123456789") in _COUNTING_NAMES}
    wholes = sorted((counting & free) - typed, key=str)
    if not wholes or (point is not None and all(point[symbol.name].denominator == 1 for symbol in wholes)):
        return decision
    narrowed = judge(link, [*conditions, *map(integer, wholes)], seconds)
    if narrowed.verdict == Verdict.REFUTED:
        return narrowed
    found = "it holds" if narrowed.verdict == Verdict.PROVED else "no counterexample was found"
    return Decision(Verdict.UNKNOWN, f"{found} for whole {', '.join(map(str, wholes))}; if that is meant, {_HINT}")


def _counted(node: Any) -> set[Any]:
    """The symbols in the limits of sums, and in binomials, factorials and harmonic numbers."""
    found: set[Any] = set()
    for part in sympy.preorder_traversal(node):
        if hasattr(part, "keyword") or isinstance(part, sympy.binomial | sympy.factorial | sympy.harmonic):
            found.update(*map(symbols_in, part.args[2:] if hasattr(part, "keyword") else part.args))
    return found


def _fails_everywhere(link: Link, conditions: Sequence[Any], unstated: list[Any], seconds: float) -> Decision | None:
    """A refutation, if the step fails at small, large and fractional values alike, in either order."""
    refutations = []
    for start in range(len(_ORDINARY)):
        for stride in (1, -1, 0, 3)[: 1 if len(unstated) == 1 else 4]:
            point = {
                symbol: _ORDINARY[(start + stride * place) % len(_ORDINARY)] for place, symbol in enumerate(unstated)
            }
            pinned = link._replace(lhs=substituted(link.lhs, point), rhs=substituted(link.rhs, point))
            decision = judge(pinned, conditions, min(seconds, 0.5))
            if decision.verdict == Verdict.PROVED:
                return None
            if decision.counterexample is not None:
                values = {symbol.name: Fraction(value.p, value.q) for symbol, value in point.items()}
                refutations.append(replace(decision, counterexample=values | decision.counterexample))
    return refutations[0] if len(refutations) >= 3 else None
