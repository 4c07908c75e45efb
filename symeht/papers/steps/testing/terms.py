"""The terms of a step whose sides stand under the same limit, sum, integral or mean."""

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import MUL
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import Expr, rewritten
from symeht.papers.steps.claim import Relation
from symeht.papers.steps.testing.ingredients import flat_operands

_MONOTONE_OPERATORS = (
    SUM,
    opaque.SUM_OVER,
    opaque.INTEGRAL,
    opaque.INTEGRAL_OVER,
    opaque.PRIMITIVE,
    opaque.LIMIT,
    opaque.UPPER_LIMIT,
    opaque.LOWER_LIMIT,
    opaque.SUPREMUM,
    opaque.INFIMUM,
    opaque.EXPECTATION,
)


def inside_operators(relation: Relation) -> Relation:
    """What is left if the same limits, sums, integrals and means are taken off both sides. It implies the whole."""
    lhs, sign, rhs = _without_common_factors(relation)
    if lhs.head is not rhs.head or lhs.head not in _MONOTONE_OPERATORS or lhs is rhs:
        return relation
    place = 0 if lhs.head.binds else 1
    left, right = lhs.args[place], rhs.args[place]
    if lhs.with_args([right if at == place else arg for at, arg in enumerate(lhs.args)]) is not rhs:
        return relation
    is_conditioned = opaque.GIVEN in (left.head, right.head)
    return relation if is_conditioned else inside_operators(Relation(left, sign, right))


def _without_common_factors(relation: Relation) -> Relation:
    """Only if one factor remains of each side. A negative one would turn an inequality round."""
    left, right = flat_operands(MUL, relation.lhs), flat_operands(MUL, relation.rhs)
    pairs = [pair for pair in zip(left, right, strict=False) if pair[0] is not pair[1]]
    if len(left) != len(right) or len(pairs) != 1 or relation.sign != "=":
        return relation
    return Relation(pairs[0][0], relation.sign, pairs[0][1])


def with_terms(whole: Relation, terms: Relation) -> Relation:
    """With these in the place of those that `inside_operators` gives."""
    old = inside_operators(whole)
    return Relation(_with(whole.lhs, old.lhs, terms.lhs), whole.sign, _with(whole.rhs, old.rhs, terms.rhs))


def _with(side: Expr, old: Expr, new: Expr) -> Expr:
    """The new part is under the same sums and limits as the old one."""
    return rewritten(side, lambda part: new if part is old else part)
