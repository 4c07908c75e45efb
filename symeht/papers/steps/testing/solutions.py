"""A closed form, put into the equation or the recurrence that it is meant to solve."""

from collections.abc import Iterator

from symeht.expressions.tree import Expr, rewritten, subtrees
from symeht.expressions.uninterpreted import has_indefinite
from symeht.papers.steps.claim import Claim, Known, Relation
from symeht.papers.steps.testing.lemmas import instances_of, with_subscripts_as_indices
from symeht.papers.steps.testing.letters import indices_of, name_of, named_parts

_NEAR = 150  # lines
_MAX_EQUATIONS = 3


def equations_solved_by(claim: Claim) -> list[Known]:
    """The nearest that have the name on its left side more than once, or not by itself."""
    name, sign, formula = claim.as_written or claim.relation
    if sign != "=" or not name_of(name) or _uses_of(name, formula) or has_indefinite(formula):
        return []
    unsolved = [each for each in _earlier_equations(claim) if _is_unsolved_for(name, each.relation)]
    return sorted(unsolved, key=lambda each: -each.place.line)[:_MAX_EQUATIONS]


def first_values_for(claim: Claim, recurrence: Known) -> list[Known]:
    """Such as T(0) = 0. They choose among its solutions."""
    name = (claim.as_written or claim.relation).lhs
    later = (each for each in _earlier_equations(claim) if each.place.line >= recurrence.place.line - 5)
    return [each for each in later if _is_first_value(name, each.relation)]


def with_solution(equation: Known, solution: Relation) -> Relation | None:
    """None if it still has the name, as the x_{i+1} of an equation does after x = 1."""
    lhs, sign, rhs = equation.relation
    instances = instances_of(Known(solution, equation.place), (lhs, rhs))
    values = {each.use: each.body for each in next(instances, ())}
    lhs, rhs = (rewritten(side, lambda part: values.get(part, part)) for side in (lhs, rhs))
    identity = Relation(lhs, sign, rhs)
    return None if _uses_of(solution.lhs, identity.both_sides) else identity


def _earlier_equations(claim: Claim) -> Iterator[Known]:
    for each in relations_before(claim):
        if each.relation.sign == "=" and not has_indefinite(each.relation.both_sides):
            yield each


def relations_before(claim: Claim) -> list[Known]:
    """Those that stand not far before it, with its definitions as equations."""
    defined = (Known(Relation(each.use, "=", each.body), each.place) for each in claim.definitions)
    near = (each for each in (*claim.known, *defined) if each.place.is_near(claim.place, _NEAR))
    return [each for each in near if each.place.line <= claim.place.line]


def _uses_of(name: Expr, expr: Expr) -> list[Expr]:
    """The p_s of an equation is not its p_a, but the h_{i+1} belongs to an h_i."""
    alike = [part for part in named_parts(expr) if name_of(part) == name_of(name)]
    is_family = bool(name.args) or any(part.args for part in alike)
    return [part for part in alike if is_family or part is name]


def _is_unsolved_for(name: Expr, equation: Relation) -> bool:
    lhs, _, rhs = equation
    uses = _uses_of(name, lhs) + _uses_of(name, rhs)
    return len(uses) > 1 or (len(uses) == 1 and uses[0] not in (lhs, rhs))


def _is_first_value(name: Expr, equation: Relation) -> bool:
    member = with_subscripts_as_indices(equation.lhs)
    is_fixed = bool(indices_of(member)) and all(each.is_rational for each in indices_of(member))
    return is_fixed and name_of(member) == name_of(name) and name_of(name) not in map(name_of, subtrees(equation.rhs))
