"""Proving a claim from bounds on its parts that come from elsewhere. The proof names each bound that it uses."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from symeht.expressions.arithmetic import difference
from symeht.expressions.conditions import relation
from symeht.expressions.tree import Expr, fresh_symbol, substituted, subtrees, symbols_in
from symeht.papers.proof_search.decision import Decision, Verdict, decide
from symeht.papers.proof_search.side_claims import is_proved

_WEAK = {"<": "<=", "<=": "<=", ">": ">=", ">=": ">="}
_MOST_CHOICES = 16
_SECONDS_A_NEED = 1.0


class GivenBound(NamedTuple):
    """Wherever all of `needs` hold, the part and the bound are defined, and `part sign bound`."""

    part: Expr
    sign: str
    bound: Expr
    needs: tuple[Expr, ...]
    rule: str  # says how it is known

    def applies(self, conditions: Sequence[Expr]) -> bool:
        return all(need in conditions or is_proved(need, conditions, _SECONDS_A_NEED) for need in self.needs)


def proof_from_bounds(
    claim: Expr, conditions: Sequence[Expr], given: Sequence[GivenBound], seconds: float
) -> Decision | None:
    """The inequality holds with a bound in the place of each part, and going from there to the part only helps."""
    sign, parts, deadline = claim.head.name, set(subtrees(claim)), time.monotonic() + seconds
    choices: dict[Expr, list[GivenBound]] = {}
    for each in given if sign in _WEAK else ():
        if each.part in parts and each.applies(conditions):
            choices.setdefault(each.part, []).append(each)
    names: dict[Expr, Expr] = {}
    for part in choices:
        names[part] = fresh_symbol("lemma", symbols_in(claim, *conditions, *names.values()))
    # A part under a sum over one of its symbols is left in place.
    general = substituted(claim, names)

    def proof(lhs: Expr, sign: str, rhs: Expr, facts: Sequence[Expr] = ()) -> Decision | None:
        left = deadline - time.monotonic()
        decision = decide(lhs, sign, rhs, [*conditions, *facts], left) if left > 0 else None
        return decision if decision is not None and decision.verdict == Verdict.PROVED else None

    def only_helps(chosen: Sequence[GivenBound], ends: Sequence[Expr]) -> bool:
        pairs = [(names[each.part], each.sign, end) for each, end in zip(chosen, ends, strict=True)]
        at_ends = substituted(general, {name: end for name, _, end in pairs})
        facts = [relation(*pair) for pair in pairs]
        return proof(difference(*general.args), _WEAK[sign], difference(*at_ends.args), facts) is not None

    # It is easier to show for any bounds at all, but it may depend on their signs.
    any_bounds = [fresh_symbol(f"bound{place}", symbols_in(claim, *conditions)) for place in range(len(names))]
    for chosen in islice(product(*choices.values()), _MOST_CHOICES if choices else 0):
        if not (only_helps(chosen, any_bounds) or only_helps(chosen, [each.bound for each in chosen])):
            continue
        lhs, rhs = substituted(general, {names[each.part]: each.bound for each in chosen}).args
        if (decision := proof(lhs, sign, rhs)) is not None:
            rules = (*(each.rule for each in chosen), *decision.rules)
            return replace(decision, rules=rules, _proved=None, _sketch=("By " + "; ".join(rules) + ".",))
    return None
