"""The proof of a drift bound as it is built up. Each hypothesis is proved, or becomes a premise, or is an error."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symeht.checking.tidying import tidied
from symeht.drift.theorems import Process, Requirement
from symeht.errors import InputError
from symeht.expressions.arithmetic import E
from symeht.expressions.arranging import arranged
from symeht.expressions.conditions import is_relation
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr
from symeht.papers.parsing.text import read_assumptions
from symeht.papers.proof_search.decision import ROUTINE, Verdict, decide, point_text
from symeht.runtimes.lemmas.statement import Reason
from symeht.typesetting.prose import Prose, listed, prose
from symeht.typesetting.text import escape
from symeht.typesetting.writer import to_latex

SIGN_LATEX = {"<=": r"\le", ">=": r"\ge"}


class Premise(NamedTuple):
    text: str
    sentence: Prose


def shown(expr: Expr) -> Expr:
    return arranged(tidied(expr))


class Argument:
    def __init__(self, process: Process) -> None:
        self._process = process
        self.reasons: list[Reason] = []  # the steps that a reader would want to see
        self.premises: list[Premise] = []

    def require(self, requirements: Iterable[Requirement]) -> None:
        for requirement in dict.fromkeys(requirements):
            self._require(*requirement)

    def _require(self, claim: Expr, within: tuple[Expr, ...], purpose: str) -> None:
        (lhs, rhs), sign = claim.args, claim.head.name
        asked, conditions = claim, (*self._process.assumptions, *within)
        if self._process.classes is not None:
            asked, conditions = self._process.classes.spelled_out(claim, conditions)
        decision = decide(asked.args[0], sign, asked.args[1], conditions, self._process.seconds)
        if decision.verdict == Verdict.REFUTED:
            place = f" at {point_text(decision.counterexample)}" if decision.counterexample else ""
            meaning = f"that {purpose} fails: " if purpose else ""
            raise InputError(f"the hypothesis {meaning}{to_text(claim)} is false{place}")
        ranges = [condition for condition in within if is_relation(condition)]
        rules = [_rule_latex(rule) for rule in decision.rules if rule not in ROUTINE]
        if decision.verdict != Verdict.PROVED:
            self.premises.append(_premise(claim, ranges))
            rules = ["a premise"]
        elif _is_obvious(tidied(lhs), tidied(rhs)) or not (rules or within):
            return
        sentence = _lead_in(rules, ranges) + (f", {purpose}, because" if purpose else ",")
        self.reasons.append(Reason(sentence, tidied(lhs), tidied(rhs), SIGN_LATEX.get(sign, sign)))


def _lead_in(rules: Sequence[str], ranges: Sequence[Expr]) -> Prose:
    if not rules:
        return "For " + _between(ranges)
    by = prose("By @rules", rules=listed(rules))
    return by + ", for " + _between(ranges) if ranges else by


def _between(ranges: Sequence[Expr]) -> Prose:
    """The first two are a symbol's lower and upper bound."""
    (symbol, low), (_, high) = ranges[0].args, ranges[1].args
    return prose(r"$@low \le @symbol \le @high$", low=shown(low), symbol=symbol, high=shown(high))


def _premise(claim: Expr, ranges: Sequence[Expr]) -> Premise:
    text, sentence = to_text(claim), prose("Assume $@claim$", claim=shown(claim))
    if ranges:
        text += f" for {', '.join(map(to_text, ranges))}"
        sentence += " for " + _between(ranges)
    for more in ranges[2:]:
        sentence += prose(" and $@more$", more=shown(more))
    return Premise(text, sentence + ".")


def _is_obvious(lhs: Expr, rhs: Expr) -> bool:
    return all(not side.args or side is E for side in (lhs, rhs)) or (lhs - rhs).is_rational


def _rule_latex(rule: str) -> str:
    """A rule is named in words, or by its inequality."""
    try:
        return f"${to_latex(shown(read_assumptions(rule)[0]))}$"
    except InputError:
        return escape(rule)
