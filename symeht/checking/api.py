"""`check`: from a claim or a .tex file to a verdict on each step."""

import os
from pathlib import Path
from typing import Any

from symeht.checking.from_sympy import links_of
from symeht.checking.inputs import assumptions_of
from symeht.checking.results import Proof, ProofStep
from symeht.checking.steps import judge, step_of
from symeht.errors import InputError, LimitError
from symeht.proof.decision import SECONDS, require_timeout
from symeht.reading.claims import ClaimGrammar, claim_tokens
from symeht.reading.documents import Item, items
from symeht.reading.lexer import latex_tokens
from symeht.reading.macros import Macros, file_tokens
from symeht.reading.text import formula_tokens, is_latex
from symeht.reading.tokens import Token

__all__ = ["Proof", "ProofStep", "check"]

MAX_LINKS = 200


def check(claim: Any, assume: Any = (), *, timeout: float = SECONDS) -> Proof:
    """Decide each link of a claim, or each displayed step of a .tex file, in at most `timeout` seconds each.

    A claim is text in the claim syntax or LaTeX, a path, or a SymPy relation. `assume` is text, a SymPy
    relation, or a list of those. Symbols are real unless declared.

    >>> check("H(n) <= 1 + ln(n)", "n in Z, n >= 1").verdict == "proved"
    True
    >>> check("H(n) <= 10", "n in Z, n >= 1").steps[0].counterexample
    {'n': Fraction(12367, 1)}
    """
    require_timeout(timeout)
    conditions = assumptions_of(assume, claim)
    if isinstance(claim, os.PathLike) or (isinstance(claim, str) and claim.lower().endswith(".tex")):
        return _check_file(Path(claim), conditions, timeout)
    if isinstance(claim, str) and is_latex(claim):
        return _check_latex(claim, conditions, timeout)
    if isinstance(claim, str):
        grammar = ClaimGrammar(claim_tokens(claim))
        links = grammar.chain()
        grammar.expect("")
    else:
        links = links_of(claim)
    if len(links) > MAX_LINKS:
        raise LimitError(f"the chain is past the limit of {MAX_LINKS} links")
    return Proof(tuple(step_of(link, judge(link, conditions, timeout)) for link in links))


def _check_file(path: Path, conditions: list[Any], timeout: float) -> Proof:
    from symeht.checking.document import DocumentCheck

    macros = Macros(path.parent)
    found = list(items(macros.expand(file_tokens(path))))
    return DocumentCheck(macros, conditions, timeout, paper=True).run(found)


def _check_latex(text: str, conditions: list[Any], timeout: float) -> Proof:
    from symeht.checking.document import DocumentCheck

    macros = Macros()
    found = list(items(macros.expand(latex_tokens(text))))
    paper = sum(item.kind == "display" for item in found) > 1 or any(item.kind == "directive" for item in found)
    if not paper:
        found = [Item("display", Token(""), formula_tokens(text))]
    proof = DocumentCheck(macros, conditions, timeout, paper).run(found)
    for step in proof.steps:
        if step.claim is None and not paper:
            kind = LimitError if "past the limit" in step.reason else InputError
            raise kind(f"column {step.column}: {step.reason}")
    return proof
