"""Replaying a proof tree. Nothing in the tree is believed: each node's rule says again what has to be shown."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product

from flint import fmpq

from symeht.expressions.conditions import AND, OR, operands
from symeht.expressions.tree import Expr
from symeht.papers.proof_kernel import path_rules, range_rules, rules, series_rules
from symeht.papers.proof_kernel.boxes import Span
from symeht.papers.proof_kernel.context import Context, Sequent, context_of
from symeht.papers.proof_kernel.definedness import is_defined, knowing_defined
from symeht.papers.proof_kernel.equality import is_zero
from symeht.papers.proof_kernel.rules import Rule, require_evident
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, fact_of, require

RULES = (*rules.RULES, *range_rules.RULES, *series_rules.RULES, *path_rules.RULES)
_MAX_ALTERNATIVES = 16
_SIGNS = {">=", ">", "=", "!=", "whole", "defined"}
_WEAKER = {">": (">=", "!="), "=": (">=",)}


@dataclass(frozen=True, eq=False)
class ProofTree:
    """The goal follows by the rule. There is a proof for each premise of the rule, or None where that is evident."""

    goal: Sequent
    rule: Rule
    premises: tuple["ProofTree | None", ...]


def alternatives(assumptions: Sequence[Expr]) -> list[list[Fact]]:
    """The facts for each way in which the assumptions can hold. Leaving one out only asks for more."""
    conditions = [part for assumption in assumptions for part in operands(AND, assumption)]
    choices = list(islice(product(*(each.args for each in conditions if each.head is OR)), _MAX_ALTERNATIVES + 1))
    found = []
    for chosen in choices if len(choices) <= _MAX_ALTERNATIVES else [()]:
        facts = []
        for condition in [*conditions, *(part for choice in chosen for part in operands(AND, choice))]:
            with suppress(StuckError):
                facts.append(fact_of(condition))
        found.append(sorted(facts, key=lambda fact: fact.sign != "whole"))
    return found


def obligations(claim: Expr, context: Context) -> list[Sequent]:
    """Both sides are defined as they are written, and then the relation holds."""
    sides = [Sequent(context, side, "defined") for side in claim.args]
    return [*sides, Sequent(knowing_defined(context, *map(canonical, claim.args)), *fact_of(claim))]


def replay(claim: Expr, assumptions: Sequence[Expr], proofs: Sequence[ProofTree | None]) -> None:
    """Return if the proofs meet the `obligations` of all `alternatives`, in order. Otherwise raise `StuckError`."""
    contexts = [context_of(()).given(*facts) for facts in alternatives(assumptions)]
    replay_goals([goal for context in contexts for goal in obligations(claim, context)], proofs)


def replay_goals(goals: Sequence[Sequent], proofs: Sequence[ProofTree | None]) -> None:
    try:
        _meet_all(goals, proofs, set())
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, AssertionError) as error:
        raise StuckError(f"the proof is malformed ({type(error).__name__})") from error


def _is_data(item: object) -> bool:
    """Whether it brings no code of its own, as a subclass could. Of a context, only the facts are read."""
    if isinstance(item, tuple):
        return type(item) in (tuple, Fact, Sequent, Span, range_rules.Summand) and all(map(_is_data, item))
    return _is_data(item.facts) if isinstance(item, Context) else type(item) in (Expr, fmpq, int, bool, str)


def _own(goal: Sequent) -> Sequent:
    """With the kernel's own context, in the place of whatever object the search supplied."""
    context, gap, sign = goal
    require({sign, *(fact.sign for fact in context.facts)} <= _SIGNS, "a sign is not known")
    return Sequent(context_of(context.facts), gap, sign)


def _meet_all(goals: Sequence[Sequent], proofs: Sequence[ProofTree | None], checked: set[ProofTree]) -> None:
    require(len(goals) == len(proofs), "a premise has no proof")
    for goal, proof in zip(map(_own, goals), proofs, strict=True):
        if proof is None:
            _require_evident(goal)
            continue
        require(type(proof) is ProofTree and type(proof.rule) in RULES, "a rule is not the kernel's")
        if proof not in checked:
            require(_is_data((proof.goal, *vars(proof.rule).values())), "a rule is given something foreign")
            _meet_all(proof.rule.premises(_own(proof.goal)), proof.premises, checked)
            checked.add(proof)
        _require_consequence(goal, proof.goal)


def _require_evident(goal: Sequent) -> None:
    context, gap, sign = goal
    if Fact(gap, sign) in context.facts:
        return
    if not is_defined(context, gap):
        require(context.is_empty, "a term may be undefined")
        return
    gap = canonical(gap)
    may_be_identity = sign == "=" or (sign == ">=" and not context.holds(gap))
    if not (may_be_identity and is_zero(context, gap)):
        require_evident(context, gap, sign)


def _require_consequence(goal: Sequent, shown: Sequent) -> None:
    """What was shown may have fewer or weaker facts, a stronger sign, and its gap in another form."""
    context = goal.context
    for fact in shown.context.facts:
        _require_evident(Sequent(context, *fact))
    has_sign = goal.sign in (shown.sign, "defined", *_WEAKER.get(shown.sign, ()))
    if has_sign and goal.gap is shown.gap:
        return
    is_same = has_sign and is_defined(context, goal.gap) and is_zero(context, goal.gap - shown.gap)
    require(is_same or context.is_empty, "a proof shows something other than its premise")
