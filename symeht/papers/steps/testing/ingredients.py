"""What the two sides of a step are made of, once what they share has been cancelled."""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL, factors_of, terms_of
from symeht.expressions.conditions import REVERSED
from symeht.expressions.laws import law_of
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr, Head, node, simplified, subtrees
from symeht.papers.steps.claim import Relation
from symeht.papers.steps.testing.letters import letter_and_subscript, name_of, named_parts


def cancelled(relation: Relation) -> Relation:
    """Without common terms and factors, and without an operator that stands around both sides."""
    lhs, sign, rhs = relation
    if lhs.head is rhs.head and lhs.head not in (ADD, MUL) and not name_of(lhs) and len(lhs.args) == len(rhs.args):
        different = [pair for pair in zip(lhs.args, rhs.args, strict=True) if pair[0] is not pair[1]]
        is_monotone = sign == "=" or lhs.head.is_increasing or lhs.head.binds
        if len(different) == 1 and is_monotone and not different[0][0].head.is_condition:
            return cancelled(Relation(different[0][0], sign, different[0][1]))
    for head, neutral in ((ADD, ZERO), (MUL, ONE)):
        left, right = flat_operands(head, lhs), flat_operands(head, rhs)
        shared = [part for part in left if part in right]
        if shared and lhs is not rhs:
            sides = [[part for part in parts if part not in shared] or [neutral] for parts in (left, right)]
            is_negated = head is MUL and MINUS_ONE in shared
            return cancelled(
                Relation(node(head, *sides[0]), REVERSED.get(sign, sign) if is_negated else sign, node(head, *sides[1]))
            )
    return relation


def flat_operands(head: Head, expr: Expr) -> list[Expr]:
    parts = terms_of(expr) if head is ADD else factors_of(expr)
    return [expr] if len(parts) == 1 else [each for part in parts for each in flat_operands(head, part)]


def without_idle_parts(side: Expr) -> Expr:
    """As the d of d + x − d is."""
    with suppress(ArithmeticError, TypeError):
        if (plainer := simplified(side)).symbols < side.symbols:
            return plainer
    return side


@lru_cache(maxsize=4096)
def _different_names(side: Expr) -> frozenset[Expr]:
    return frozenset(named_parts(side))


def ingredients(side: Expr, families: Collection[str]) -> set[str]:
    """Its symbols by their whole names, and its families and unknown functions by their letters."""
    found = set()
    for part in _different_names(side):
        letter, subscript = letter_and_subscript(part.name)
        if part.is_symbol and not (subscript and letter in families):
            found.add(part.name)
        else:
            found.add(name_of(part) + "_")
            if part.is_symbol and subscript.isalpha():
                found.add(subscript)
    return found


@lru_cache(maxsize=4096)
def unknown_quantities(side: Expr) -> frozenset[Expr]:
    """The parts of which the paper may know more than testing does."""
    settled = {inner for part in subtrees(side) if _rests_on_laws(part) for inner in subtrees(part)}
    unknown = (part for part in subtrees(side) if opaque.is_opaque(part) and part.head not in opaque.DETERMINED)
    return frozenset(unknown) - settled


def _rests_on_laws(part: Expr) -> bool:
    """As Pr[Bin(n, p) >= k] does, which has a value as soon as n, p and k have."""
    has_law = part.head in opaque.OF_RANDOM_VARIABLES and any(map(law_of, subtrees(part)))
    return has_law and all(each.is_symbol and not each.name[0].isupper() for each in named_parts(part))
