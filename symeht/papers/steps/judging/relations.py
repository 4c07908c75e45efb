"""The verdict on one relation, which may hold opaque quantities or a logarithm with no base."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symeht.expressions.arithmetic import E, difference
from symeht.expressions.ranges import is_range, range_of
from symeht.expressions.text import to_text
from symeht.expressions.tree import TWO, Expr, fresh_symbol, number, ordered, simplified, substituted, symbol
from symeht.expressions.uninterpreted import (
    UNBASED_LG,
    UNBASED_LOG,
    has_indefinite,
    opaque_in,
    outer_subtrees,
    with_log_base,
)
from symeht.papers.proof_search.decision import Decision, Verdict, decide, point_text
from symeht.papers.steps.claim import Relation
from symeht.typesetting.writer import factor_latex


def judge_relation(relation: Relation, conditions: Sequence[Expr], seconds: float) -> Decision:
    lhs, sign, rhs = relation
    if sign == "~":
        return Decision(Verdict.ASSUMED, "an approximation states no error, so it is not checked")
    if opaque_in(lhs) or opaque_in(rhs):
        return _with_stand_ins(relation, conditions, seconds)
    return for_each_base(relation, lambda each, share: decide(*each, conditions, share), seconds)


def for_each_base(relation: Relation, judge: Callable[[Relation, float], Decision], seconds: float) -> Decision:
    """`judge` is given relations in which each logarithm has a base, and its share of the time."""
    lhs, sign, rhs = relation
    if not (lhs.has(UNBASED_LOG, UNBASED_LG) or rhs.has(UNBASED_LOG, UNBASED_LG)):
        return judge(relation, seconds)

    def to_base(base: Expr) -> Decision:
        return judge(Relation(with_log_base(lhs, base), sign, with_log_base(rhs, base)), seconds / 2)

    natural, binary = to_base(E), to_base(TWO)
    if lhs.has(UNBASED_LG) or rhs.has(UNBASED_LG):
        if natural.verdict == binary.verdict != Verdict.UNKNOWN:
            return _with_note(natural, r"with \lg to base 10; base 2 agrees")
        return Decision(Verdict.UNKNOWN, rf"{natural.verdict} if \lg has base 10, {binary.verdict} if 2: say which")
    if natural.verdict != binary.verdict:
        reason = rf"{natural.verdict} if \log is \ln, {binary.verdict} if it is \log_2: say which"
        return Decision(Verdict.UNKNOWN, reason)
    if natural.verdict == Verdict.UNKNOWN:
        return natural
    if natural.verdict == Verdict.PROVED:
        return _with_note(replace(natural, constants=None), r"whether \log has base e or 2")
    if to_base(number(10)).verdict != Verdict.REFUTED:
        return Decision(Verdict.UNKNOWN, r"it fails if \log has base e or 2, but may hold for base 10: say which")
    return _with_note(natural, r"that is with \log to base e; bases 2 and 10 fail too")


def _with_note(decision: Decision, note: str) -> Decision:
    return replace(decision, reason="; ".join(filter(None, [decision.reason, note])))


def _with_stand_ins(relation: Relation, conditions: Sequence[Expr], seconds: float) -> Decision:
    """If both sides have the same opaque quantities, the step may hold whatever their values are."""
    left, right = opaque_in(relation.lhs), opaque_in(relation.rhs)
    names = ", ".join(sorted({to_text(part) for part in left | right}))
    if left != right or any(map(has_indefinite, left)):
        return Decision(Verdict.ASSUMED, f"a premise about {names}")
    if _varies_along_a_sum(relation.lhs) or _varies_along_a_sum(relation.rhs):
        return Decision(Verdict.UNKNOWN, f"sums over {names}, which is opaque, are not compared")
    stand_ins: dict[Expr, Expr] = {}
    for part in ordered(left):  # two of them may print alike
        stand_ins[part] = symbol(fresh_symbol(f"[{to_text(part)}]", stand_ins.values()).name, factor_latex(part, False))
    lhs, rhs = substituted(relation.lhs, stand_ins), substituted(relation.rhs, stand_ins)
    decision = judge_relation(Relation(lhs, relation.sign, rhs), conditions, seconds)
    if decision.verdict == Verdict.REFUTED and simplified(difference(lhs, rhs)).symbols & {*stand_ins.values()}:
        reason = f"both sides are about {names}, and the step does not hold for every value of that"
        return Decision(Verdict.UNKNOWN, f"{reason} ({point_text(decision.counterexample or {})})")
    return decision


def _varies_along_a_sum(side: Expr) -> bool:
    ranges = [range_of(part) for part in outer_subtrees(side) if is_range(part)]
    return any(each.bound in quantity.symbols for each in ranges for quantity in opaque_in(each.term))
