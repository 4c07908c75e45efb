"""Steps that may fail only because real numbers were put for something else."""

from collections.abc import Sequence

from symeht.expressions.arithmetic import EXP, MUL
from symeht.expressions.functions import PI
from symeht.expressions.tree import Expr, subtrees, symbol
from symeht.expressions.uninterpreted import SOURCE
from symeht.papers.steps.claim import Claim
from symeht.papers.steps.testing.letters import is_capital, name_of

_IMAGINARY_UNITS = frozenset(map(symbol, ("i", "mathrm_i", "mathsf_i", "iota")))
_DIFFERENTIAL = symbol("mathrm_d")
CROSS_PRODUCT = "a product in it may be a cross product"
_VECTOR_MARKS = ("boldsymbol_", "mathbf_", "vec_")


def why_values_may_not_apply(claim: Claim) -> str:
    """Empty if nothing speaks against them."""
    whole = claim.relation.both_sides
    parts, topics = list(subtrees(whole)), claim.paper.topics if claim.paper else ()
    units = whole.symbols & _IMAGINARY_UNITS
    if _has_rotation(units, parts) or ("complex numbers" in topics and _has_imaginary_parts(units, claim, parts)):
        return "i may be the imaginary unit, and only real values are tried"
    if may_have_a_cross_product(claim):
        return CROSS_PRODUCT
    if all(_DIFFERENTIAL in side.symbols for side in (claim.relation.lhs, claim.relation.rhs)):
        return "it is about differentials, and only numbers are tried"
    return ""


def may_have_a_cross_product(claim: Claim) -> bool:
    """Then not even a proof applies, since its factors do not commute."""
    is_a_topic = claim.paper is not None and "cross products" in claim.paper.topics
    return is_a_topic and any(map(_multiplies_vectors, subtrees(claim.relation.both_sides)))


def _has_rotation(units: frozenset[Expr], parts: Sequence[Expr]) -> bool:
    """An i in a power of e, with π or a sine beside it, as in Euler's formula."""
    has_angle = any(part is PI or part.head.name in ("sin", "cos") for part in parts)
    return has_angle and any(part.head is EXP and not units.isdisjoint(part.symbols) for part in parts)


def _has_imaginary_parts(units: frozenset[Expr], claim: Claim, parts: Sequence[Expr]) -> bool:
    """An i that is a factor, where no n suggests that it counts."""
    is_a_factor = any(part.head is MUL and not units.isdisjoint(part.args) for part in parts)
    return is_a_factor and claim.relation.sign == "=" and symbol("n") not in claim.relation.both_sides.symbols


def _multiplies_vectors(part: Expr) -> bool:
    return part.head is MUL and sum(map(_may_be_a_vector, part.args)) > 1


def _may_be_a_vector(factor: Expr) -> bool:
    """A capital may be a point."""
    name = name_of(factor)
    return factor.head is SOURCE or name.startswith(_VECTOR_MARKS) or (factor.is_symbol and is_capital(name))
