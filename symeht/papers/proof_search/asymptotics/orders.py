"""Deciding a claim about what happens in the end: by series, along a path, or by inequalities."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symeht.deadline import at_most
from symeht.expressions.arithmetic import negated
from symeht.expressions.conditions import RELATIONS, integer, opposite, relation
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, rewritten, simplified
from symeht.papers.proof_kernel.orders.members import (
    BIG_OMEGA,
    SIGNLESS,
    SMALL_OMEGA,
    has_orders,
    orders_in,
    with_members,
    with_orders_outside_sums,
)
from symeht.papers.proof_kernel.series.cases import Case
from symeht.papers.proof_kernel.series.eventually import Growth
from symeht.papers.proof_kernel.terms import Fact, StuckError, require
from symeht.papers.proof_search.asymptotics.constants import Constants, constants_for, threshold_of
from symeht.papers.proof_search.asymptotics.expansions import DEPTHS, condition_for, condition_of
from symeht.papers.proof_search.asymptotics.regimes import Regime, Values, regime_of
from symeht.papers.proof_search.asymptotics.series_search import Failure, failure_of, obstacles_by_case
from symeht.papers.proof_search.asymptotics.sum_forms import growths
from symeht.papers.proof_search.neatening import neat
from symeht.papers.proof_search.side_claims import is_proved
from symeht.papers.proof_search.verdicts import Decision, Question, Verdict

BY_SERIES = "series with rigorous remainders"
_SUM_RULES = {True: "the closed form of a sum", False: "a monotone term against its integral or its ends"}
_SHARE_FOR_CONSTANTS = 0.12  # of the time limit, once the claim is proved
_ONLY_THE_SIGN = "it holds for the absolute value, but the sign is the opposite: Omega, omega and Theta are positive"


def order_decisions(question: Question, growing: Sequence[Expr]) -> Iterator[Decision]:
    """The first symbol grows. No constant may depend on the later ones, and all other symbols are fixed."""
    try:
        _require_plain_meaning(question.claim)
        regime = regime_of(question.claim, question.conditions, growing)
        context = regime.growth().context
        sides = [with_orders_outside_sums(context, side) for side in regime.claim.args]
        for side in sides:
            with_members(side, lambda order: order.args[0])  # which refuses an order term inside a product
    except StuckError as obstacle:
        yield Decision(Verdict.UNKNOWN, str(obstacle))
        return
    yield from _Attempts(regime._replace(claim=regime.claim.with_args(sides)), question.seconds).decisions()


def _require_plain_meaning(claim: Expr) -> None:
    """By the rule these would hold, but for a reason that their author can hardly mean."""
    (left, right), sign = claim.args, claim.head.name
    is_between_orders = has_orders(left) and has_orders(right)
    require(not (is_between_orders and sign in "<>"), f"{sign} between two orders has no agreed meaning")
    require(not (sign[0] == ">" and right.head in SIGNLESS), "O and o bound from above: a lower bound takes Omega")
    is_from_below = right.head in (BIG_OMEGA, SMALL_OMEGA)
    require(not (sign[0] == "<" and is_from_below), "Omega and omega bound from below: an upper bound takes O")


class _Attempts:
    def __init__(self, regime: Regime, seconds: float) -> None:
        self._regime, self._claim, self._seconds = regime, regime.claim, seconds
        self._varying = [each for each in regime.varying if each in regime.claim.symbols]
        self._obstacle = f"no inequality was found that holds for every {_names(self._varying)}"
        self._ruled_out: dict[tuple[Fact, ...], bool] = {}
        self._cases: list[Case[str]] = []

    def decisions(self) -> Iterator[Decision]:
        found = None
        with at_most(0.5 * self._seconds):
            found = self._along_paths() if self._varying else self._by_series()
        if found is not None:
            yield found
            if found.verdict == Verdict.PROVED:
                yield self._with_constants(found)
            return
        yield Decision(Verdict.UNKNOWN, "; ".join(filter(None, [self._obstacle, self._where_it_holds()])))
        if has_orders(self._claim.args[1]) and (constants := constants_for(self._regime, 0.12 * self._seconds)):
            yield self._explicit(self._proved("inequalities with explicit constants"), constants)

    def _by_series(self) -> Decision | None:
        for growth in growths(self._regime.growth(), self._claim):
            for depth in DEPTHS:
                try:
                    self._cases = obstacles_by_case(growth, self._claim, depth)
                except StuckError as obstacle:
                    self._obstacle, self._cases = str(obstacle), []
                if self._cases and all(not case.result or self._is_ruled_out(case.facts) for case in self._cases):
                    return self._proved(*(_SUM_RULES[low is high] for _, (low, high) in growth.sums), BY_SERIES)
                self._obstacle = next((case.result for case in self._cases if case.result), self._obstacle)
                if (refutation := self._at_fixed_values(growth, depth)) is not None:
                    return refutation
        return None

    def _is_ruled_out(self, facts: tuple[Fact, ...]) -> bool:
        """By the whole prover. The series only ask what is evident."""
        if facts and facts not in self._ruled_out:
            *earlier, last = (relation(gap, sign, 0) for gap, sign in facts)
            conditions, seconds = [*self._regime.conditions, *earlier], 0.08 * self._seconds
            self._ruled_out[facts] = self._is_ruled_out(facts[:-1]) or is_proved(opposite(last), conditions, seconds)
        return self._ruled_out.get(facts, False)

    def _at_fixed_values(self, growth: Growth, depth: int) -> Decision | None:
        open_cases = [case.facts for case in self._cases if case.result] or [()]
        for facts in open_cases:
            for values, path in self._regime.paths([condition_of(fact) for fact in facts]):
                pinned = self._regime.at(values | path)
                for each in growths(pinned.growth(), pinned.claim) if growth.sums else [pinned.growth()]:
                    if failure := failure_of(each, pinned.claim, depth):
                        return self._refuted(pinned, values, {}, failure)
                for places in pinned.subsequences():
                    along = pinned.at(places)._replace(conditions=(integer(pinned.variable),))
                    if failure := failure_of(along.growth(), along.claim, depth):
                        return self._refuted(along, values, places, failure)
        return None

    def _along_paths(self) -> Decision | None:
        with at_most(0.15 * self._seconds):
            for values, path in self._regime.paths():
                pinned = self._regime.at(values | path)
                if failure := failure_of(pinned.growth(), pinned.claim, DEPTHS[1]):
                    return self._refuted(pinned, values, path, failure)
        return None

    def _proved(self, *rules: str) -> Decision:
        regime = self._regime
        fixed = [each for each in regime.fixed if each in self._claim.symbols]
        scope = f"as {regime.variable.name} grows" + f", for fixed {_names(fixed)}" * bool(fixed)
        scope += f", uniformly in {_names(self._varying)}" * bool(self._varying)
        if BY_SERIES in rules:
            opening = ("Expanding both sides into asymptotic series as ", regime.variable, " tends to infinity gives ")
        else:
            opening = ("As ", regime.variable, " tends to infinity, we have ")
        facts = tuple(map(to_text, regime.conditions))
        return Decision(Verdict.PROVED, scope, tuple(dict.fromkeys(rules)), facts, _sketch=(*opening, self._claim, "."))

    def _with_constants(self, proof: Decision) -> Decision:
        regime, claim = self._regime, self._claim
        with at_most(_SHARE_FOR_CONSTANTS * self._seconds):
            if has_orders(claim.args[1]) and not has_orders(claim.args[0]) and _has_constants(claim):
                constants = constants_for(regime, _SHARE_FOR_CONSTANTS * self._seconds / 2)
                return proof if constants is None else self._explicit(proof, constants)
        if not has_orders(claim) and claim.symbols == {regime.variable}:
            with at_most(0.4 * self._seconds):
                if (start := threshold_of(regime, 0.15 * self._seconds)) is not None:
                    reason = f"for {regime.variable.name} >= {start}"
                    return replace(proof, reason=reason, constants={"n0": Fraction(start)})
        return proof

    def _explicit(self, proof: Decision, constants: Constants) -> Decision:
        """With the inequalities that were proved. Their constants are named if the claim has just one of each kind."""
        variable = self._regime.variable
        telling = [each for each in constants.bounds if each[1]]
        inequalities = [neat(inequality, inequality.symbols) for _, _, inequality in telling]
        start = variable >= constants.start
        facts = (*proof.facts, *(f"{to_text(each)} for {to_text(start)}" for each in inequalities))
        sketch = [word for each in inequalities for word in (" For ", start, " we have ", each, ".")]
        proof = replace(proof, facts=facts, _sketch=(*proof._sketch, *sketch))
        if has_orders(self._claim.args[0]) or not _has_constants(self._claim):
            return proof
        above = [constant for bound, constant, _ in telling if bound.sign == "<="]
        below = [constant for bound, constant, _ in telling if bound.sign == ">="]
        named = {"C": sum(above, Fraction(0))} if above else {}
        named |= {"c" if above else "C": min(below)} if below else {}
        return replace(proof, constants=named | {"n0": Fraction(constants.start)})

    def _refuted(self, pinned: Regime, values: Values, path: Values, failure: Failure) -> Decision:
        if self._holds_with_the_other_sign(pinned):
            return Decision(Verdict.UNKNOWN, _ONLY_THE_SIGN)
        chosen = [_setting(name, term) for name, term in path.items() if name in self._claim.symbols]
        chosen += [f"{to_text(order)} = {to_text(simplified(member))}" for order, member in failure.members]
        opening = f"as {pinned.variable.name} grows" + f" with {', '.join(chosen)}" * bool(chosen)
        reason = f"{opening}, {failure.true_order or 'it fails from some point on'}"
        point = {name.name: Fraction(int(value.value.p), int(value.value.q)) for name, value in values.items()}
        return Decision(
            Verdict.REFUTED, "; ".join(filter(None, [reason, self._where_it_holds()])), counterexample=point
        )

    def _holds_with_the_other_sign(self, pinned: Regime) -> bool:
        """Some authors' Ω and Θ are about absolute values."""
        left, right = pinned.claim.args
        signed = {order for order in orders_in(right) if order.head not in SIGNLESS}
        if pinned.claim.head is not RELATIONS["="] or not signed:
            return False
        mirrored = pinned.claim.with_args([left, rewritten(right, lambda x: negated(x) if x in signed else x)])
        for growth in growths(pinned.growth(), mirrored):
            with suppress(StuckError):
                if not any(case.result for case in obstacles_by_case(growth, mirrored, DEPTHS[-1])):
                    return True
        return False

    def _where_it_holds(self) -> str:
        good = [case.facts for case in self._cases if case.facts and not case.result]
        return f"it holds if {to_text(condition_for(good))}" if good else ""


def _setting(name: Expr, term: Expr) -> str:
    text = to_text(neat(term, term.symbols))
    return f"{text} in the place of {name.name}" if name in term.symbols else f"{name.name} = {text}"


def _has_constants(claim: Expr) -> bool:
    orders = orders_in(claim.args[1])
    return len(orders) == 1 and orders[0].head.name in ("O", "Omega", "Theta")


def _names(symbols: Sequence[Expr]) -> str:
    return ", ".join(each.name for each in symbols)
