"""Telling a whole proof: its hypotheses, and the arguments by cases, induction or calculus around its chains."""

from collections.abc import Sequence
from contextlib import suppress

from symeht.expressions.conditions import relation
from symeht.expressions.tree import ONE, ZERO, Expr
from symeht.papers.explaining.chains import EULER_LETTER, SIMPLIFYING, ChainTeller, is_direct, is_routine, settled_sides
from symeht.papers.explaining.hypotheses import conditions_in_words
from symeht.papers.explaining.outline import ChainLine, Outline, Passage, Words, listed_words
from symeht.papers.explaining.sides import Sides, sides_of
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import settled
from symeht.papers.proof_kernel.terms import StuckError, canonical, fact_of, put
from symeht.papers.proof_search.algebra import LOGARITHMS
from symeht.papers.proof_search.domain import Domain
from symeht.papers.proof_search.goals import ROUTINE, Derivation, Kind
from symeht.papers.proof_search.series import KNOWN_SERIES, PARTIAL_SUMS
from symeht.papers.proof_search.shapes import factorised

_TRANSFORMATIONS = {
    ROUTINE[0]: SIMPLIFYING,
    LOGARITHMS: "taking logarithms",
    "merging sums": "merging the sums",
    PARTIAL_SUMS: PARTIAL_SUMS,
    KNOWN_SERIES: KNOWN_SERIES,
}


def outline_of(claim: Expr, conditions: Sequence[Expr], derivations: Sequence[Derivation], base: Domain) -> Outline:
    """`base` is where the conditions hold. There are several derivations if they have alternatives."""
    stated = conditions_in_words(conditions)
    outline = [Passage(("Let ", *stated, "."))] if stated else []
    sides = Sides(canonical(claim.args[0]), canonical(claim.args[1]), -1 if "<" in claim.head.name else 1)
    narrator = _Narrator(base, claim)
    for derivation in derivations:
        narrator.tell(derivation, sides, "Then " if stated else "", written=claim.args)
    outline += narrator.outline
    if narrator.uses_euler:
        outline.insert(0, Passage(("We write ", EULER_LETTER, " for Euler's constant.")))
    if derivations and all(passage.first is None for passage in outline):
        outline.append(Passage(("Hence ",), claim.args[0], (ChainLine(claim.head.name, claim.args[1], ("as shown",)),)))
    return outline


class _Narrator(ChainTeller):
    def _argue(self, derivation: Derivation, sides: Sides) -> None:
        kind, parts = derivation.move.kind, derivation.parts
        if kind is Kind.SUFFICIENT:
            self._transform(derivation)
        elif kind is Kind.CASES:
            self._cases(derivation, sides)
        elif kind is Kind.INDUCTION:
            self._induction(derivation, sides)
        elif kind is Kind.TERMWISE:
            self._say("We compare term by term.")
            self.tell(parts[0])
            if parts[1].goal.gap is not ZERO and parts[1].goal.gap is not ONE:
                self.tell(parts[1], lead="Besides, ")
        elif kind is Kind.ALL_OF:
            self._say("We show both inequalities.")
            for part in parts:
                self.tell(part)
        else:
            self._calculus(derivation)

    def _transform(self, derivation: Derivation) -> None:
        """Steps that follow one another are told as one, so that no form in between is seen."""
        steps, domain, start = list[Words](), derivation.goal.domain, derivation.goal.gap
        while derivation.move.kind is Kind.SUFFICIENT and not is_direct(derivation):
            if derivation.move.subjects:
                symbol = self._neat(derivation.move.subjects[0])
                steps.append(("replacing ", symbol, " by ", self._neat(1 / derivation.move.subjects[0])))
            steps += [(_TRANSFORMATIONS[rule],) for rule in derivation.move.rules if rule in _TRANSFORMATIONS]
            for need in derivation.parts[:-1]:
                self._aside(need)
            derivation = derivation.parts[-1]
        if (_TRANSFORMATIONS[LOGARITHMS],) in steps:
            steps = [step for step in steps if step != (_TRANSFORMATIONS[ROUTINE[0]],)]
        sides = sides_of(derivation.goal.gap)
        if self._neat(derivation.goal.gap) is not self._neat(start):
            how = ("After ", *listed_words(list(dict.fromkeys(steps))), " it") if steps else ("It",)
            self._say(
                *how,
                " is enough to show ",
                self._relation(sides, derivation.goal.sign),
                *self._scope(derivation.goal),
                ".",
            )
        has_new_symbol = not derivation.goal.domain.symbols <= domain.symbols
        if self._restrictions(derivation.goal.domain) != self._restrictions(domain) and not has_new_symbol:
            self._say("Elsewhere the claim is immediate.")
        self.tell(derivation, sides, "Indeed, ", (self._neat(sides.left), self._neat(sides.right)))

    def _cases(self, derivation: Derivation, sides: Sides) -> None:
        found = [
            pair
            for pair in zip(derivation.move.subjects, derivation.parts, strict=True)
            if not pair[1].goal.domain.is_empty
        ]
        if len(found) > 1:
            self._say("We distinguish cases.")
        for condition, part in found:
            domain, own, (left, right) = part.goal.domain, sides, condition.args
            if left.is_symbol and condition.head.name == "=" and left not in domain.symbols:
                own, condition = sides.at(left, right), relation(self._neat(left), "=", self._neat(right))
            else:
                condition = self._condition(fact_of(condition))
            starts_with_chain = part.move.kind is Kind.REPLACING or is_direct(part)
            if not (starts_with_chain and own is sides):  # a chain states its conditions itself
                self._say("Case " if len(found) > 1 else "Here ", *conditions_in_words([condition]), ".")
            if not own.is_defined_in(domain):
                self.tell(part)
            elif own is sides and own.gap is part.goal.gap:
                self.tell(part, own, "Then ", (self._neat(own.left), self._neat(own.right)))
            else:
                self.tell(part, own if own.gap is part.goal.gap else settled_sides(domain, own), "Then ")

    def _induction(self, derivation: Derivation, sides: Sides) -> None:
        (symbol, start, following, factor), (base, has_sign, step) = derivation.move.subjects, derivation.parts
        name, direction = self._neat(symbol), "" if (following - symbol) is ONE else "downward "
        self._say(
            f"We use {direction}induction on ", name, ", starting at ", relation(name, "=", self._neat(start)), "."
        )
        at_start = sides.at(symbol, start)
        self.tell(base, at_start if at_start.is_defined_in(base.goal.domain) else None, "There ")
        if factor is ONE:
            self._say("For the step to ", self._neat(following), ", we compare how the two sides change.")
        else:
            self._say(
                "For the step to ",
                self._neat(following),
                ", we subtract the hypothesis times ",
                self._neat(factor),
                ".",
            )
        self._aside(has_sign)
        changes = sides.changed(lambda side: put(side, {symbol: following}) - factor * side)
        if changes.is_defined_in(step.goal.domain):
            self.tell(step, changes.changed(lambda side: _shorter(step.goal.domain, side)))
        else:
            self.tell(step)

    def _calculus(self, derivation: Derivation) -> None:
        kind, parts = derivation.move.kind, derivation.parts
        term, symbol, *places = (self._neat(subject) for subject in derivation.move.subjects)
        if derivation.move.subjects[0] is not derivation.goal.gap:
            self._say("We may divide by a positive factor.")
        variable = "the real variable " if kind is not Kind.LIMIT and symbol in derivation.goal.domain.integers else ""
        self._say("Consider the difference ", term, f" as a function of {variable}", symbol, ".")
        if kind is Kind.MONOTONE:
            is_rising = derivation.move.subjects[-1] is ONE
            self._say("It is least at ", relation(symbol, "=", places[0]), ", by the sign of its derivative.")
            self._signed(parts[1], 1 if is_rising else -1)
            self._value(parts[0], relation(symbol, "=", places[0]))
        elif kind is Kind.CONCAVE:
            self._say("It is concave, by the sign of its second derivative, and so it is least at an end.")
            self._signed(parts[2], -1)
            for part, place in zip(parts, places, strict=False):
                self._value(part, relation(symbol, "=", place))
        else:
            evidence = "in each step" if kind is Kind.LIMIT else "by the sign of its derivative"
            self._say(f"It falls {evidence}, and its limit at infinity is ", self._neat(parts[0].goal.gap), ".")
            self._signed(parts[1], 1 if kind is Kind.LIMIT else -1)
            self._aside(parts[0])

    def _signed(self, derivation: Derivation, direction: int) -> None:
        """About a term whose sign is the direction."""
        term = derivation.goal.gap * direction
        if is_direct(derivation):
            term = _shorter(derivation.goal.domain, term)
        self.tell(derivation, Sides(term, ZERO, direction), "Indeed, ")

    def _value(self, derivation: Derivation, place: Expr) -> None:
        value = _shorter(derivation.goal.domain, derivation.goal.gap)
        shown = self._neat(value) if value.is_rational else relation(self._neat(value), derivation.goal.sign, ZERO)
        self._say("At ", place, " the difference is ", shown, ".")
        if not is_routine(derivation):
            self.tell(derivation, Sides(value, ZERO), "Indeed, ")


def _shorter(domain: Domain, term: Expr) -> Expr:
    with suppress(StuckError):
        short = factorised(domain, settled(domain, term))
        if short.size < term.size and is_defined(domain, short):
            return short
    return term
