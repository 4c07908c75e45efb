"""Which of two formulas is smaller, and where."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symeht.comparing.crossings import with_crossings
from symeht.comparing.line import Line
from symeht.comparing.result import Comparison
from symeht.expressions.arithmetic import ADD, POW, difference, factors_of
from symeht.expressions.conditions import RELATIONS, relation
from symeht.expressions.tree import ONE, ZERO, Expr, node, simplified, substituted, symbols_in
from symeht.papers.proof_search.decision import Decision, Verdict, decide, point_text
from symeht.papers.proof_search.given_bounds import GivenBound, proof_from_bounds
from symeht.papers.proof_search.time_limit import result_in_time


def with_equations_used(exprs: list[Expr], conditions: list[Expr], keep: Expr | None) -> tuple[list[Expr], list[Expr]]:
    """Use each assumption such as lambda = n to remove a symbol other than `keep`."""
    for condition in (each for each in conditions if each.head is RELATIONS["="]):
        for symbol, value in (condition.args, condition.args[::-1]):
            if symbol.is_symbol and symbol is not keep and symbol not in value.symbols:
                rest = [substituted(other, {symbol: value}) for other in conditions if other is not condition]
                return with_equations_used([substituted(expr, {symbol: value}) for expr in exprs], rest, keep)
    return exprs, conditions


def with_order(
    pair: Comparison, first: Expr, second: Expr, conditions: list[Expr], given: Sequence[GivenBound], seconds: float
) -> Comparison:
    def ask(sign: str) -> Decision:
        proof = proof_from_bounds(relation(first, sign, second), conditions, given, seconds / 2)
        return decide(first, sign, second, conditions, seconds) if proof is None else proof

    failures = {}
    for weak, strict in ("<=", "<"), (">=", ">"):
        failures[weak] = decision = ask(weak)
        if decision.verdict == Verdict.PROVED:
            for sign in "=", strict:
                if (sharper := ask(sign)).verdict == Verdict.PROVED:
                    return _proved(pair, sign, sharper)
            return _proved(pair, weak, decision)
    symbols = symbols_in(first, second)
    related = [condition for condition in conditions if condition.symbols & symbols]
    refuted = [failure.counterexample or {} for failure in failures.values() if failure.verdict == Verdict.REFUTED]
    is_line = len(symbols | symbols_in(*related)) == 1
    # A line's probes reach farther than the checker's, so it may find the second order by itself.
    if refuted and is_line and (crossing := with_crossings(pair, Line(first, second, related, seconds))) is not None:
        return crossing
    if len(refuted) < 2:
        return replace(pair, notes=tuple(f"{sign}: {_outcome(failure)}" for sign, failure in failures.items()))
    notes = f"larger at {point_text(refuted[0])}", f"smaller at {point_text(refuted[1])}"
    if is_line:
        return replace(pair, relation="crosses", notes=notes, complete=False)
    return replace(pair, relation="crosses", notes=notes, _condition=_condition(first, second, conditions, seconds))


def _proved(pair: Comparison, sign: str, proof: Decision) -> Comparison:
    return replace(pair, relation=sign, notes=(f"by {'; '.join(proof.rules)}",))


def _outcome(decision: Decision) -> str:
    return f"false at {point_text(decision.counterexample)}" if decision.counterexample else decision.reason


def _condition(first: Expr, second: Expr, conditions: Sequence[Expr], seconds: float) -> Expr | None:
    """An expression with the sign of first - second: its factors, less those that are proved to keep one sign."""
    from symeht.comparing.proposals import factored  # SymPy is slow to load

    def proved(lhs: Expr, sign: str, rhs: Expr) -> bool:
        return decide(lhs, sign, rhs, conditions, seconds / 4).verdict == Verdict.PROVED

    product = None
    with suppress(ArithmeticError, ValueError, TypeError, RecursionError):
        product = result_in_time(factored, difference(first, second), seconds=seconds)
    if product is None or not proved(first, "=", node(ADD, second, product)):
        return None
    kept = ONE
    for factor in factors_of(product):
        if proved(factor, "<", ZERO):
            kept = -kept
        elif not proved(factor, ">", ZERO):
            is_divisor = factor.head is POW and factor.args[1].is_integer and factor.args[1].value < 0
            kept *= 1 / simplified(factor) if is_divisor else simplified(factor)
    return kept
