"""Displays of a paper without a relation sign. An arrow or an interval may state something all the same."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symeht.papers.parsing.brackets import depths, split_at
from symeht.papers.parsing.displays import Statement, is_single, without_brackets
from symeht.papers.parsing.latex_letters import SIGNS
from symeht.papers.parsing.rows import has_sign
from symeht.papers.tex_source.cleaning import cleaned
from symeht.papers.tex_source.expansion.standard import is_standard
from symeht.papers.tex_source.tokens import Token, at_face_value, spelled
from symeht.papers.tex_source.vocabulary import ARROWS, CONNECTIVES, GAP, GUESS, TENDS

_NAMES_A_LIMIT = re.compile(r"\\(to|rightarrow)\b")
_OBJECTIVE = re.compile(r"\\(?:arg)?(?:min|max|inf|sup)(?![a-z])|[Mm](?:in|ax)imi[sz]e")
_SUBJECT_TO = re.compile(r"s\. ?t\.|[Ss]ubject ?to")
_MAY_RELATE = re.compile(
    r"[=<>]|%text|%prose|\\(n?(le|ge|in|ni|to|mid)|gets|notin|mod|pmod)$"
    r"|\\.*(eq|less|gtr|sim|prec|succ|subset|supset|arrow|approx|asymp|dash|models|perp|parallel|cong|prop|ll$|gg$)"
)


def states_nothing(formula: Sequence[Token]) -> bool:
    r"""Whether it is a term, a list or an x \mapsto y, with no sign or unknown command that could be a relation."""
    words = [token.text for token in cleaned(formula)]
    return all(is_standard(word) and not _MAY_RELATE.match(word) and word not in CONNECTIVES for word in words)


def is_an_optimisation_problem(formula: Sequence[Token]) -> bool:
    """An objective and its constraints assert nothing."""
    if not _SUBJECT_TO.search(spelled(formula)):
        return False
    tokens = cleaned(at_face_value(formula)[0])
    before_any_sign = split_at(tokens, SIGNS)[0]
    outside = spelled(
        [token for token, depth in zip(before_any_sign, depths(before_any_sign), strict=True) if not depth]
    )
    return bool(_OBJECTIVE.search(outside) and _SUBJECT_TO.search(outside))


def is_no_step(statement: Statement) -> bool:
    r"""As a row of \vdots is, which stands for others, and f : A \to B, which only introduces a map."""
    words = {token.text for token in statement.tokens}
    name, *sets = split_at(statement.tokens, [":", r"\colon"])
    is_a_map = not statement.signs and bool(sets) and is_single(name) and has_sign(sets[0], ARROWS)
    return is_a_map or (r"\vdots" in words and words <= {r"\vdots", "&", GAP, "=", r"\le", r"\ge"})


def with_its_relation(statement: Statement) -> Statement:
    r"""That of (1 - 1/n)^n \to 1/e, or the two of (1 - 1/n)^n \in [1/4, 1/e]. f: A \to B and x \in [0, 1] have none."""
    tokens = statement.sides[0]
    left, *rest = split_at(tokens, [*ARROWS, r"\xrightarrow", r"\in"])
    if statement.signs or len(rest) != 1 or not left or is_single(left) or has_sign(left, (",", ":", r"\colon")):
        return statement
    sign = tokens[len(left)]
    found = (
        _between_bounds(statement, left, sign, rest[0])
        if sign.text == r"\in"
        else _tending(statement, left, sign, rest[0])
    )
    return found or statement


def _tending(statement: Statement, left: list[Token], arrow: Token, right: list[Token]) -> Statement | None:
    if arrow.text == r"\xrightarrow":
        length = next((place + 1 for place, depth in enumerate(depths(right)) if not depth), 0)
        if not _NAMES_A_LIMIT.search(spelled(right[:length])):  # it may converge in probability
            return None
        right = right[length:]
    return replace(statement, sides=[left, right], signs=[arrow._replace(text=TENDS)])


def _between_bounds(statement: Statement, value: list[Token], member: Token, interval: list[Token]) -> Statement | None:
    inside = without_brackets(interval)
    ends = split_at(inside, [","])
    if inside is interval or len(ends) != 2 or not all(ends):
        return None
    doubt = member._replace(text=f"{GUESS}the interval is taken for two bounds")
    signs = [token._replace(text=r"\le") for token in (member, inside[len(ends[0])])]
    return replace(statement, sides=[ends[0], [*value, doubt], ends[1]], signs=signs)
