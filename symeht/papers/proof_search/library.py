"""The inequalities of runtime analysis, from `library.txt`. Each is an axiom, or has a proof in `library_proofs.jsonl`.

A proof that uses a lemma contains the lemma's own, so the kernel replays that too.
"""

import json
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from symeht.expressions.arithmetic import POW
from symeht.expressions.tree import Expr, Head, subtrees
from symeht.papers.proof_kernel.axioms import AXIOMS, read_conditions, sequent_of
from symeht.papers.proof_kernel.context import Sequent
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.terms import canonical, require
from symeht.papers.proof_search.storage import decoded
from symeht.papers.proof_search.trees import axiom_proof

PROOFS = Path(__file__).with_name("library_proofs.jsonl")
FACTOR_AGAINST_EXP, FACTOR_AGAINST_FOUR = "1 + x <= e^x for each factor", "1 - x >= 4^(-x) for each factor"


def power_lemma(moving: str, direction: int, is_strict: bool) -> str:
    """The name of the one about a power as its base or its exponent grows."""
    verb = "rises" if direction > 0 else "falls"
    return f"a power strictly {verb} with its {moving}" if is_strict else f"a power {verb} with its {moving}"


class Lemma:
    def __init__(self, line: str, is_bound: bool) -> None:
        cells = [cell.strip() for cell in line.split("|")]
        self.name, self.text, self.conditions = cells[:3]
        self.hints = [hint.strip() for cell in cells[3:] for hint in cell.split(";")]
        self.is_bound, self.key = is_bound, f"{self.text} | {self.conditions}"
        self.known_proof: ProofTree | None = None

    @cached_property
    def statement(self) -> Sequent:
        return sequent_of(self.text, self.conditions)

    @property
    def axiom_name(self) -> str | None:
        return next((name for name, stated in AXIOMS.items() if stated == (self.text, self.conditions)), None)

    def proof(self) -> ProofTree:
        if self.known_proof is None and self.axiom_name:
            self.known_proof = axiom_proof(self.axiom_name)
        if self.known_proof is None:
            require(self.key in _stored(), "a lemma has not been derived")
            others = {lemma.key: lemma for lemma in whole_library().lemmas}
            self.known_proof = decoded(json.loads(_stored()[self.key]), lambda key: others[key].proof())
        return self.known_proof


@cache
def _stored() -> dict[str, str]:
    """Each line is a JSON list of a lemma's key and its proof. Only a proof that is needed is parsed."""
    lines = (line[1:-1].partition('",') for line in PROOFS.read_text(encoding="utf-8").splitlines())
    return {key[1:]: proof for key, _, proof in lines}


class FunctionBound(NamedTuple):
    """`shape sign value`, by a lemma. `partner` is another use of the function, or a power, if it needs one."""

    lemma: Lemma
    shape: Expr
    sign: str
    value: Expr
    partner: Expr | None


def _bound_of(lemma: Lemma) -> FunctionBound:
    (stated,) = read_conditions(lemma.text)
    shape, value = map(canonical, stated.args)
    uses = [use for use in subtrees(stated.args[1]) if use.head in (shape.head, POW)]
    others = [use for use in uses if use.symbols.isdisjoint(shape.symbols)]
    partner = next((use for use in others if all(arg.is_symbol for arg in use.args)), None)
    return FunctionBound(lemma, shape, stated.head.name, value, partner)


class Library:
    def __init__(self, lemmas: Sequence[Lemma]) -> None:
        self.lemmas = lemmas
        self._bounds = [_bound_of(lemma) for lemma in lemmas if lemma.is_bound]

    def bounds_on(self, head: Head, is_upper: bool) -> list[FunctionBound]:
        return [bound for bound in self._bounds if bound.shape.head is head and ("<" in bound.sign) == is_upper]

    def find(self, name: str) -> Lemma | None:
        return next((lemma for lemma in self.lemmas if lemma.name == name), None)


@cache
def whole_library() -> Library:
    lemmas, section = [], ""
    for line in Path(__file__).with_name("library.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line
        elif line and not line.startswith("#"):
            lemmas.append(Lemma(line, is_bound=section == "[bounds]"))
    return Library(lemmas)
