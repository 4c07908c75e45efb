"""The ways in which a step may be meant: by itself, and with what the paper has said before it."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL, E
from symeht.expressions.conditions import AND, is_relation, operands, relation
from symeht.expressions.tree import (
    TWO,
    Expr,
    ordered,
    simplified,
    subtrees,
)
from symeht.papers.proof_search.decision import related
from symeht.papers.steps.claim import Claim, Definition, Hypothesis, Known, Place, cited
from symeht.papers.steps.testing.bridges import bridges_for, unfolded
from symeht.papers.steps.testing.customs import positive_and_negative_parts, usual_meanings
from symeht.papers.steps.testing.entries import OF_VECTORS
from symeht.papers.steps.testing.growth import Growth, growths_in
from symeht.papers.steps.testing.lemmas import instances_of, solutions_of, solved_for
from symeht.papers.steps.testing.letters import name_of, named_parts
from symeht.papers.steps.testing.roles import Roles
from symeht.papers.steps.testing.shapes import Shape

_MAX_BOUNDS = 2  # earlier inequalities that are each tried as a condition
USUAL_SUPPORT = (1, 2, 3)  # the values of each random variable
NEGATIVE_SUPPORT = (-2, -1, 1)
SYMMETRIC_SUPPORT = (-2, -1, 1, 2)
_REAL_EXPONENTS = ("alpha", "beta", "gamma", "epsilon", "varepsilon")
Magnitudes = Literal[
    "usual",
    "reals above 1",
    "counts in any order",
    "large sizes",
    "logarithmic sizes",
    "tiny reals",
    "huge reals",
    "all real",
    "all whole",
]
Scale = Literal["large", "huge", "vast"]


class Outsize(NamedTuple):
    """A letter that is far larger than all others."""

    letter: str
    scale: Scale


@dataclass(frozen=True)
class Interpretation:
    conditions: tuple[Expr, ...] = ()
    definitions: tuple[Definition, ...] = ()
    magnitudes: Magnitudes = "usual"
    outsize: Outsize | None = None
    log_base: Expr = E
    dependence: Literal["any", "independent", "identical"] = "any"
    support: tuple[int, ...] = USUAL_SUPPORT
    is_all_random: bool = False  # small letters inside E and Pr too
    dimension: int = 1
    factors: frozenset[str] = frozenset()  # letters that multiply the bracket after them
    upper_indices_are_powers: bool = False
    weights_add_to_one: bool = False
    sums_are_exhaustive: bool = False  # they go through every value of a variable, or through a partition
    events_are_arbitrary: bool = False  # a relation inside Pr says nothing about values
    ties_are_broken: bool = False  # of two random variables, one is always the smaller
    events_are_disjoint: bool = False  # those that have names
    densities: frozenset[str] = frozenset()  # letters for which p(x | y) is p(x, y)/p(y), and adds up to 1
    starts_at_zero: bool = False  # a sum without limits does, and a family is 0 before that
    limits_are_reached: bool = False  # an unknown sequence is as good as its limit
    full_set: str = ""  # the letter of one that has all that an index may run over
    matrices_are_definite: bool = False  # and symmetric
    shape: Shape | None = None  # of one unknown function or family
    bit_strings: frozenset[str] = frozenset()  # letters whose members are 0 or 1
    two_valued: tuple[frozenset[str], tuple[int, int]] | None = None  # letters, and the values that they have
    signed: frozenset[str] = frozenset()  # letters that are as often negative
    bounds_are_loose: bool = False  # each quantity is far from the bound that is known of it
    is_remote: bool = False  # it uses a line that only looks like the step
    growth: Growth | None = None  # of a step with order terms
    proviso: str = ""  # what it assumes that the step does not say

    @property
    def has_only_customs(self) -> bool:
        return all(each.is_custom for each in self.definitions)

    @property
    def is_for_repairs(self) -> bool:
        """Special values and laws make too many false equations true."""
        is_usual = self.magnitudes == "usual" and self.support == USUAL_SUPPORT and self.dependence != "identical"
        is_special = self.events_are_disjoint or self.matrices_are_definite or self.shape is not None
        return is_usual and not is_special and not self.is_remote and not self.two_valued


def plain_interpretation(claim: Claim, roles: Roles) -> Interpretation:
    """The step by itself. A claim outside a paper has its equations put in, since they are certain."""
    conditions = _conditions_of(claim)
    sides = claim.relation.lhs, claim.relation.rhs
    has_vectors = (bool(claim.non_scalar) and claim.relation.sign == "=") or any(
        side.has(*OF_VECTORS) for side in sides
    )
    plain = Interpretation(
        conditions=tuple(each for each in conditions if each.head.name != "="),
        definitions=() if claim.paper else tuple(_solved(conditions, claim.place)),
        log_base=claim.log_base or E,
        upper_indices_are_powers=any(_looks_like_a_power(part) for side in sides for part in subtrees(side)),
        dimension=3 if has_vectors and (roles.vectors | roles.matrices) & roles.letters else 1,
        growth=next(iter(_growths(claim, sides, roles)), None),
    )
    if roles.densities and claim.relation.sign != "=" and not plain.growth:
        return _with_densities(plain, roles.densities)  # with any other values, the reverse may well hold
    return plain


def _growths(claim: Claim, sides: Sequence[Expr], roles: Roles) -> list[Growth]:
    return growths_in(sides, roles, [letter for letter, _ in claim.paper.constants] if claim.paper else [])


def _looks_like_a_power(part: Expr) -> bool:
    """An index counts, as t + 1 does, and is no formula such as 4α − 2."""
    if part.head is not opaque.UPPER_INDEX or part.args[1].head not in (ADD, MUL):
        return False
    return any(each.name in _REAL_EXPONENTS for each in part.args[1].symbols)


def with_one_entry(start: Interpretation) -> Interpretation:
    return replace(start, dimension=1, proviso=also(start, "for vectors of one entry"))


def _with_densities(start: Interpretation, letters: frozenset[str]) -> Interpretation:
    names = " and ".join(sorted(letters))
    words = f"if {names} are densities" if len(letters) > 1 else f"if {names} is a density"
    return replace(start, densities=letters, proviso=also(start, words))


def _with_parts(start: Interpretation, halves: tuple[Definition, ...]) -> Interpretation:
    signed = frozenset(name_of(each.use).partition("^")[0] for each in halves)
    words = also(start, "with positive and negative parts")
    return replace(start, definitions=start.definitions + halves, signed=signed, proviso=words)


def _with_definite_matrices(start: Interpretation) -> Interpretation:
    return replace(start, matrices_are_definite=True, proviso=also(start, "for symmetric positive definite matrices"))


def _conditions_of(claim: Claim) -> list[Expr]:
    given = [each.condition for each in claim.paper.given] if claim.paper else []
    return bearing_on((claim.relation.lhs, claim.relation.rhs), [*claim.conditions, *given])


def main_interpretations(claim: Claim, plain: Interpretation, roles: Roles) -> list[Interpretation]:
    """The step by itself, and with what the paper has said before it."""
    sides = claim.relation.lhs, claim.relation.rhs
    found = [plain, *(_with_the_papers_help(claim, plain, roles) if claim.paper else ())]
    others = _growths(claim, sides, roles)[1:]
    found += [replace(each, growth=other, proviso=also(each, other.text)) for each in found[:2] for other in others]
    for definitions, words in usual_meanings(sides):
        found += [
            replace(each, definitions=each.definitions + definitions, proviso=also(each, words)) for each in found[:3]
        ]
    if roles.densities and not plain.densities and not claim.in_the_limit:
        found += [_with_densities(each, roles.densities) for each in found[:3]]
    numbers = [part for part in roles.parts if name_of(part) not in roles.sets | (roles.counted - roles.random)]
    if halves := tuple(positive_and_negative_parts(numbers)):
        found += [_with_parts(each, halves) for each in found[:3]]
    if bits := _bit_strings_in(claim):
        found += [replace(each, bit_strings=bits, proviso=also(each, "for bit strings")) for each in found[:3]]
    if claim.log_base is None and any(side.has(opaque.UNBASED_LOG, opaque.UNBASED_LG) for side in sides):
        found += [replace(each, log_base=TWO, proviso=also(each, r"if \log has base 2")) for each in found[:3]]
    if plain.dimension > 1:
        starts = found[:3]
        left, right = ({name_of(part) for part in named_parts(side)} - {"I"} for side in sides)
        if left == right and left & roles.matrices:  # else they would only happen to have suitable sizes
            found += map(_with_definite_matrices, starts)
        found += map(with_one_entry, starts)
    return list(dict.fromkeys(found))


def also(start: Interpretation, proviso: str) -> str:
    return ", ".join(filter(None, [start.proviso, proviso]))


def bearing_on(sides: Sequence[Expr], conditions: Sequence[Expr]) -> list[Expr]:
    parts = [part for condition in conditions for part in operands(AND, condition)]
    return related(sides[0].symbols | sides[1].symbols, list(dict.fromkeys(parts)))


def _bit_strings_in(claim: Claim) -> frozenset[str]:
    """Those of which it has single bits."""
    parts = [part for side in (claim.relation.lhs, claim.relation.rhs) for part in named_parts(side)]
    indexed = {name_of(part) for part in parts if part.head is opaque.FAMILY or name_of(part) != part.name}
    return claim.paper.bit_strings & indexed if claim.paper else frozenset()


def _solved(conditions: Sequence[Expr], place: Place) -> Iterator[Definition]:
    """Each equation, solved for a symbol that no earlier one was solved for."""
    taken: set[Expr] = set()
    for condition in conditions:
        if not is_relation(condition) or condition.head.name != "=":
            continue
        gap = simplified(condition.args[0]) - simplified(condition.args[1])
        for unknown in [*condition.args, *ordered(gap.symbols)[::-1]]:
            if unknown.is_symbol and unknown not in taken and (definition := solved_for(unknown, gap, place)):
                taken.add(unknown)
                yield definition
                break


def _with_the_papers_help(claim: Claim, plain: Interpretation, roles: Roles) -> Iterator[Interpretation]:
    certain = tuple(_solved(_conditions_of(claim), claim.place))
    possible = [each for hypothesis in (claim.paper.possible if claim.paper else ()) for each in _values_in(hypothesis)]
    for definitions in (certain, *(each.definitions for each in bridges_for(claim, [*possible, *certain], roles))):
        if definitions:
            lhs, _, rhs = unfolded(claim.relation, definitions, roles) if plain.growth else claim.relation
            growth = next(iter(_growths(claim, (lhs, rhs), roles)), None)  # a definition may bring in n
            is_remote = any(each.place in claim.remote for each in definitions)
            places, rules = {each.place for each in definitions}, {each.rule for each in definitions}
            proviso = also(plain, _given(places - {claim.place}, claim.place, rules))
            yield replace(plain, definitions=definitions, growth=growth, is_remote=is_remote, proviso=proviso)
    for known in _bounds_it_may_follow_from(claim)[-_MAX_BOUNDS:]:
        condition = relation(*known.relation)
        proviso = also(plain, _given({known.place}, claim.place))
        yield replace(plain, conditions=(*plain.conditions, condition), proviso=proviso)


def _values_in(hypothesis: Hypothesis) -> Iterator[Definition]:
    return _solved([hypothesis.condition], hypothesis.place)


def _given(places: Set[Place], step: Place, rules: Set[str] = frozenset()) -> str:
    lines = cited((each for each in places if each.line), step)
    return ", ".join(filter(None, [lines and f"given {lines}", *sorted(rules)]))


def _bounds_it_may_follow_from(claim: Claim) -> list[Known]:
    """Other inequalities between the names of this one. Points are drawn within those that cannot be solved."""
    lhs, sign, rhs = claim.relation
    if sign == "=" or opaque.has_indefinite(lhs) or opaque.has_indefinite(rhs):
        return []
    own, found = {*named_parts(lhs), *named_parts(rhs)}, []
    for known in (each for each in claim.known if each.relation.sign[0] in "<>" and each.place not in claim.remote):
        sides = known.relation.lhs, known.relation.rhs
        names = {part for side in sides for part in named_parts(side)}
        if len(names) < 2 or not names <= own or {*sides} == {lhs, rhs} or any(map(opaque.has_indefinite, sides)):
            continue
        if not any(instances_of(known, (lhs, rhs))) and not any(solutions_of(known, (lhs, rhs))):
            found.append(known)
    return found
