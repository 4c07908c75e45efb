"""Steps with ≈ and its relatives. They state no error, so only a gross one counts against them."""

from dataclasses import replace

from flint import fmpq

from symeht.expressions.arithmetic import ADD, EXP, MUL, POW, difference
from symeht.expressions.functions import ABS
from symeht.expressions.tree import ONE, ZERO, Expr, node, subtrees, symbol
from symeht.expressions.uninterpreted import ORDERS
from symeht.papers.steps.claim import Claim, Relation, Rounding
from symeht.papers.steps.testing.subject import Subject
from symeht.papers.steps.testing.trials import Trial

CLOSE = ONE / 50  # as a share of the right side
_MAX_DECIMALS = 12
_ERROR = symbol("error of an approximation")
_NEARLY_ONE = node(ADD, ONE, node(ORDERS["o"], ONE))


def within(claim: Claim, share: Expr) -> Subject:
    """As an equation that may be off by this share of its right side, and by half of its last digit."""
    lhs, _, rhs = claim.relation
    allowed = node(ADD, node(MUL, share, node(ABS, rhs)), _last_digit(rhs) / 2)
    rounding = Rounding(node(ADD, difference(lhs, rhs), node(MUL, allowed, _ERROR)), _ERROR)
    return Subject(replace(claim, relation=Relation(lhs, "=", rhs), rounding=rounding, miscopies=()))


def far_off(claim: Claim) -> Expr:
    """The share that no rounding explains. Who writes two decimal places means them."""
    unit = _last_digit(claim.relation.rhs)
    return ONE / 20 if unit is not ZERO and unit.value < fmpq(1, 10) else ONE / 5


def _last_digit(side: Expr) -> Expr:
    """What a 1 in its place is worth; 0 unless the side is a whole number or a short decimal."""
    units = (ONE / 10**places for places in range(_MAX_DECIMALS))
    return next((unit for unit in units if side.is_rational and (side / unit).is_integer), ZERO)


def approach_one_from_both_sides(claim: Claim, trial: Trial) -> bool:
    """As 1 - s and e^s do, whose ratio tends to 1 all the same."""
    lhs, _, rhs = claim.relation
    powers = [part for side in (lhs, rhs) for part in subtrees(side) if part.head in (EXP, POW)]
    if not any(power.args[-1].symbols for power in powers) or symbol("e") in claim.relation.symbols:
        return False  # it may only be so for the sizes that were guessed
    product = node(MUL, difference(lhs, ONE), difference(rhs, ONE))
    tends_to_one = trial.tally(Relation(rhs, "=", _NEARLY_ONE), 3, patience=1).holds
    return tends_to_one and trial.tally(Relation(product, ">=", ZERO), 8).always_fails
