"""Deriving the library from the axioms, after a change to `library.txt` or to the kernel.

python -m symeht.papers.proof_search.deriving

A stored proof that the kernel still accepts is kept. Each other lemma is searched for with those known so far.
"""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress

from symeht.deadline import at_most
from symeht.papers.proof_kernel.axioms import AXIOMS, read_conditions
from symeht.papers.proof_kernel.definedness import is_defined
from symeht.papers.proof_kernel.equality import settled
from symeht.papers.proof_kernel.replay import ProofTree, replay_goals
from symeht.papers.proof_kernel.rules import Cases, Have, Restate
from symeht.papers.proof_kernel.terms import Fact, StuckError, canonical, fact_of, require
from symeht.papers.proof_search.domain import Domain, domain_of
from symeht.papers.proof_search.goals import Goal
from symeht.papers.proof_search.library import PROOFS, Lemma, Library, whole_library
from symeht.papers.proof_search.search import Search
from symeht.papers.proof_search.shapes import series_in
from symeht.papers.proof_search.storage import encoded
from symeht.papers.proof_search.trees import axiom_proof, instance, restated

_ROUNDS = ((0, 1), (1, 1), (2, 2), (3, 3), (8, 10))  # depth and seconds, so that short proofs come first


def derive_library() -> list[Lemma]:
    """Writes the proofs, and returns the lemmas that are left without one."""
    lemmas = whole_library().lemmas
    known = [lemma for lemma in lemmas if _is_proved(lemma)]
    for depth, seconds in _ROUNDS:
        size = -1
        while size < len(known):
            size = len(known)
            for lemma in [each for each in lemmas if each not in known]:
                with at_most(seconds):
                    lemma.known_proof = _derived(lemma, Library([each for each in lemmas if each in known]), depth)
                    if lemma.known_proof and _is_proved(lemma):
                        known.append(lemma)
    keys = {lemma.proof(): lemma.key for lemma in known}
    rows = [
        [lemma.key, encoded(lemma.proof(), {proof: key for proof, key in keys.items() if key != lemma.key})]
        for lemma in lemmas
        if lemma in known and not lemma.axiom_name
    ]
    PROOFS.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows), encoding="utf-8")
    return [lemma for lemma in lemmas if lemma not in known]


def _is_proved(lemma: Lemma) -> bool:
    with suppress(StuckError, LookupError, TypeError):
        replay_goals([lemma.statement], [lemma.proof()])
        return True
    lemma.known_proof = None
    return False


def _derived(lemma: Lemma, library: Library, depth: int) -> ProofTree | None:
    context, gap, sign = lemma.statement
    goal = Goal(domain_of(context.symbols | gap.symbols, ()).given(*context.facts), gap, sign)
    with suppress(StuckError):
        return restated(context, gap, sign, _Hinted(library, depth).proof(goal, lemma.hints))
    return None


class _Hinted:
    """A search that takes the steps that hints name first. It raises `StuckError` where it fails."""

    def __init__(self, library: Library, depth: int) -> None:
        self._library, self._search, self._depth = library, Search(library=library), depth

    def proof(self, goal: Goal, hints: Sequence[str] = ()) -> ProofTree:
        if not hints:
            return self._searched(goal)
        hint, domain = hints[0], goal.domain
        if hint.startswith("unless "):
            condition, _, own = hint.removeprefix("unless ").partition(": ")
            fact = fact_of(read_conditions(condition)[0])
            there = self.proof(goal.about(goal.gap, domain.given(fact)), own.split(" & ") if own else ())
            return goal.by(
                Cases(fact), there, self.proof(goal.about(goal.gap, domain.given(fact.negated())), hints[1:])
            )
        if hint.startswith("use "):
            step = self._instance(domain, *hint.removeprefix("use ").split(" at "))
        else:
            step = self._searched(Goal(domain, *fact_of(read_conditions(hint)[0])))
        fact = Fact(settled(domain, step.goal.gap), step.goal.sign)
        if not series_in(fact.gap):
            return goal.by(Have(fact), step, self.proof(goal.about(goal.gap, domain.given(fact)), hints[1:]))
        # Another form of a fact about a series is accepted only once the series is known to converge.
        converging = Fact(step.goal.gap, "defined")
        inner = goal.about(goal.gap, domain.given(converging))
        rest = self.proof(goal.about(goal.gap, inner.domain.given(fact)), hints[1:])
        return goal.by(Have(converging), step, inner.by(Have(fact), step, rest))

    def _searched(self, goal: Goal) -> ProofTree:
        """Arithmetic goes first, since the moves that solve an equation forget what the hints showed."""
        if is_defined(goal.domain, goal.gap) and goal.domain.holds(goal.gap, goal.sign):
            return goal.by(Restate(), None)
        found = self._search.derive(goal, range(self._depth + 1))
        if found is None:
            raise StuckError
        return found.tree()

    def _instance(self, domain: Domain, name: str, values: str = "") -> ProofTree:
        lemma = self._library.find(name)
        require(lemma is not None or name in AXIOMS, "a hint uses a lemma that is not known yet")
        general = lemma.proof() if lemma else axiom_proof(name)
        return instance(domain, general, {each.args[0]: canonical(each.args[1]) for each in read_conditions(values)})


if __name__ == "__main__":
    sys.exit("\n".join(f"not derived: {lemma.key}" for lemma in derive_library()) or None)
