"""What the names of a step stand for, as far as their use shows: counts, random variables, vectors or sets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL, POW, factors_of, is_divisor, negated, terms_of
from symeht.expressions.conditions import IF, IN_INTEGERS, IN_REALS, is_relation
from symeht.expressions.functions import ABS, BINOMIAL, CEIL, FACTORIAL, FLOOR, HARMONIC, INFINITY, MAX, MIN
from symeht.expressions.laws import law_of
from symeht.expressions.ranges import SUM, is_range
from symeht.expressions.tree import CALL, MINUS_ONE, ONE, Expr, simplified, subtrees
from symeht.papers.steps.testing.entries import OF_VECTORS, Entries, entries_in
from symeht.papers.steps.testing.letters import (
    INDEXED,
    functions_with_subscript,
    indices_of,
    is_capital,
    items_of,
    name_of,
    named_parts,
    point_of,
)
from symeht.papers.steps.testing.means_as_sums import densities_in, parts_of

SIZES = frozenset(["n", "m", "N", "M", "L", "T", "K", "lambda", "mu"])  # usually the larger whole numbers
COUNTERS = SIZES | {"i", "j", "k", "d", "t", "ell", "l"}
CONSTANT = re.compile(r"[cC]\d*'*")  # the usual names of one that is chosen to fit
SHARES = {"p", "q", "epsilon", "varepsilon", "delta"}  # no whole numbers, even as the index of a family
_WEIGHT = re.compile(r"(\w+_)?(p|q|w|pi|alpha|rho|lambda|nu)(\^.*|'*)")  # in any font, and with any mark
_ESTIMATOR = re.compile(r"(wide)?(hat|tilde)_")
OF_CHANCE = opaque.OF_RANDOM_VARIABLES
OVER_EVENTS = (opaque.UNION_OVER, opaque.INTERSECTION_OVER)
OVER_SETS = (
    opaque.SUM_OVER,
    opaque.PRODUCT_OVER,
    opaque.MAXIMUM_OVER,
    opaque.MINIMUM_OVER,
    opaque.SUPREMUM,
    opaque.INFIMUM,
    opaque.INTEGRAL_OVER,
    opaque.MAXIMISER,
    opaque.MINIMISER,
    *OVER_EVENTS,
)
OF_TWO_SETS = (opaque.UNION, opaque.INTERSECTION, opaque.SET_DIFFERENCE)
SET_OPERATIONS = (opaque.COMPLEMENT, *OF_TWO_SETS)
PIECEWISE = (ABS, MAX, MIN, FLOOR, CEIL, IF, opaque.INDICATOR, opaque.PROBABILITY)
_OF_CALCULUS = (opaque.INTEGRAL, opaque.DERIVATIVE, opaque.PARTIAL_DERIVATIVE, opaque.LIMIT)


@dataclass
class Roles:
    """Sets of letters, as `name_of` gives them, except that `reals` has whole names."""

    families: set[str] = field(default_factory=set)
    wholes: set[str] = field(default_factory=set)  # their use shows it
    limits: set[str] = field(default_factory=set)  # of sums and products, from above
    summable: set[str] = field(default_factory=set)  # families in a series
    integrable: set[str] = field(default_factory=set)  # functions in an integral with an infinite end
    exponents: set[str] = field(default_factory=set)  # sizes that stand as one
    shares: set[str] = field(default_factory=set)  # those that are taken from 1
    inverse_shares: set[str] = field(default_factory=set)  # 1 over them is taken from 1
    thresholds: set[str] = field(default_factory=set)  # a probability compares a variable with them
    reals: set[str] = field(default_factory=set)  # their use, or a condition, shows it
    random: set[str] = field(default_factory=set)
    processes: set[str] = field(default_factory=set)  # random, and applied only to what is not, as in X(t)
    inside_chance: set[str] = field(default_factory=set)  # they stand only inside E, Pr and Var
    vectors: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    sets: set[str] = field(default_factory=set)
    counted: set[str] = field(default_factory=set)  # they stand between bars, which may give the size of a set
    letters: set[str] = field(default_factory=set)
    classes: set[str] = field(default_factory=set)  # functions and families that a sum or an extreme runs over
    derivatives: set[str] = field(default_factory=set)  # f', in a step of calculus that has f too
    entries: dict[Expr, Entries] = field(default_factory=dict)  # of the vectors and matrices that are summed over
    events: set[Expr] = field(default_factory=set)  # names; any other that is conditioned on is a variable
    usual_laws: set[Expr] = field(default_factory=set)  # subscripts of E and Pr that only say what is random
    weights: dict[str, Expr] = field(default_factory=dict)  # a family that may be a law, and a sum over it
    partitions: dict[str, Expr] = field(default_factory=dict)  # a family of events that may be one, and its sum
    parts: tuple[Expr, ...] = ()  # of the step
    densities: frozenset[str] = frozenset()  # letters that may be some
    has_thresholds: bool = False  # whether the values of random variables are only compared, and not gone through
    has_series: bool = False
    has_case_sums: bool = False  # of Pr[X = j] over a set without limits, or of Pr[X ∈ A_j]
    is_deeply_nested: bool = False  # then only small sizes can be computed in time
    counts_bits: bool = False  # whether |x|_1 is about a bit string

    def is_whole(self, letter: str, by_convention: bool) -> bool:
        is_usually_whole = letter in COUNTERS if by_convention else letter in {"n"} | (self.exponents - self.shares)
        return letter in self.wholes or (is_usually_whole and letter not in self.reals)


def roles_in(sides: Sequence[Expr], conditions: Sequence[Expr]) -> Roles:
    roles = Roles()
    for part in (part for expr in (*sides, *conditions) for part in subtrees(expr)):
        _note_use(roles, part)
    roles.letters = {name_of(part) for side in sides for part in named_parts(side)}
    _note_chance(roles, sides)
    parts = [part for side in sides for part in subtrees(side)]
    _note_functions(roles, parts)
    _note_laws(roles, parts)
    roles.parts = parts_of(sides)
    roles.densities = densities_in(roles.parts)
    _note_events(roles, parts)
    roles.entries = entries_in(sides, roles.sets)
    _note_weights(roles, parts)
    signs = {each.head.name for part in parts if part.head in OF_CHANCE for each in subtrees(part) if is_relation(each)}
    has_sums = any(is_range(part) or part.head in OVER_SETS for part in parts)
    roles.has_thresholds = bool(signs) and "=" not in signs and not has_sums
    roles.thresholds = _thresholds_among(parts) - SHARES
    roles.counted = {name_of(part.args[0]) for part in parts if part.head is opaque.SIZE} - {""}
    _note_partitions(roles, parts)
    roles.has_case_sums = bool(roles.partitions) or any(map(_is_case_sum, parts))
    roles.is_deeply_nested = max(map(_loops_around, sides)) > 2
    roles.counts_bits = all(name_of(part.args[0]) for part in parts if part.head is opaque.NAMED_SIZE)
    roles.vectors -= roles.wholes | roles.matrices | {name_of(each) for each in roles.entries}
    return roles


def _thresholds_among(parts: Sequence[Expr]) -> set[str]:
    events = [each for part in parts if part.head is opaque.PROBABILITY for each in subtrees(part) if is_relation(each)]
    return {name_of(each.args[1]) for each in events if each.head.name[0] in "<>" and each.args[1].is_symbol}


def _is_case_sum(total: Expr) -> bool:
    if total.head not in (SUM, opaque.SUM_OVER):
        return False
    events = [each for part in subtrees(total.args[0]) if part.head in OF_CHANCE for each in subtrees(part)]
    signs = {each.head.name for each in events if each.args and total.args[1] in each.args[-1].symbols}
    return opaque.ELEMENT.name in signs or ("=" in signs and total.head is opaque.SUM_OVER)


@lru_cache(maxsize=20_000)
def _loops_around(expr: Expr) -> int:
    """The most sums, products and expectations that stand around a part of it."""
    is_loop = is_range(expr) or expr.head in (*OVER_SETS, *OF_CHANCE)
    return int(is_loop) + max(map(_loops_around, expr.args), default=0)


def _outer_names(expr: Expr) -> set[str]:
    """Those that must be whole for a sum or product of them to be."""
    if expr.head in (ADD, MUL):
        return set().union(*map(_outer_names, expr.args))
    return {name_of(expr)} - {""}


def _note_use(roles: Roles, part: Expr) -> None:
    head, args = part.head, part.args
    counts: Sequence[Expr] = ()
    if is_range(part):
        counts = args[2:]
        roles.limits |= _outer_names(args[3])
        if args[3] is INFINITY:
            roles.has_series = True
            roles.summable |= {name_of(each) for each in named_parts(args[0]) if each.args}
    elif head in OVER_EVENTS and args[2].has(INFINITY.head):
        roles.summable |= {name_of(each) for each in named_parts(args[0]) if each.args}
    elif head is opaque.INTEGRAL and any(end.has(INFINITY.head) for end in args[2:]):
        roles.integrable |= {name_of(each) for each in named_parts(args[0]) if args[1] in each.symbols and each.args}
    elif head in (BINOMIAL, FACTORIAL, HARMONIC, IN_INTEGERS, opaque.INTEGER_RANGE):
        counts = args
    elif head in INDEXED and head is not opaque.APPLIED:
        roles.families.add(name_of(part))
        counts = [each for each in items_of(args[1]) if SHARES.isdisjoint(_outer_names(each))]
    elif head is POW and args[0] is MINUS_ONE:
        counts = args[1:]
    elif head is POW and args[1].is_symbol and name_of(args[1]) in SIZES:
        roles.exponents.add(name_of(args[1]))
    elif head is ADD and args[0] is ONE and len(args) == 2:
        _note_share(roles, simplified(negated(args[1])))
    elif head in OF_CHANCE:
        equations = [each for each in subtrees(args[1]) if each.head.is_condition and each.head.name == "="]
        counts = [each.args[1] for each in equations]
    elif head in (IN_REALS, opaque.DERIVATIVE, opaque.PARTIAL_DERIVATIVE, opaque.PRIMITIVE):
        roles.reals.add(name_of(args[-1]))
    elif head in OVER_SETS or head is opaque.ELEMENT:
        roles.sets.update(map(name_of, _sets_in(args[-1])))
    elif head is opaque.SET_DIFFERENCE and args[1].head is opaque.LISTED_SET:
        counts = items_of(args[1].args[0])
    elif head is opaque.SIZE and args[0].head in OF_TWO_SETS:
        roles.sets.update(map(name_of, named_parts(args[0])))
    elif head is opaque.GRADIENT:
        with_parameter = functions_with_subscript(args[1], args[0])
        roles.families |= with_parameter
        is_named = with_parameter or args[1] in args[0].symbols
        _note_vectors(roles, args[1] if is_named else point_of(args[0]) or args[1])
    elif law_of(part) == "Bin":
        counts = args[:1]
    elif head in OF_VECTORS:
        for arg in args if head is opaque.INNER_PRODUCT else args[:1]:
            _note_vectors(roles, arg)
    roles.wholes.update(*map(_outer_names, counts))


def _note_share(roles: Roles, taken: Expr) -> None:
    if taken.is_symbol or taken.head is opaque.FAMILY:
        roles.shares.add(name_of(taken))
    elif is_divisor(taken) and taken.args[0].is_symbol:
        roles.inverse_shares.add(name_of(taken.args[0]))


def _note_vectors(roles: Roles, expr: Expr) -> None:
    """The last factor of each term is no scalar, nor is a capital letter."""
    for term in terms_of(expr):
        factors = [each for each in factors_of(term) if name_of(each) or each.head in (ADD, MUL, SUM, opaque.GRADIENT)]
        for factor in factors:
            if factor.head is opaque.GRADIENT:
                continue
            if factor.head in (ADD, MUL, SUM):
                if factor is factors[-1]:
                    _note_vectors(roles, factor.args[0] if factor.head is SUM else factor)
            elif is_capital(name_of(factor)):
                roles.matrices.add(name_of(factor))
            elif factor is factors[-1]:
                roles.vectors.add(name_of(factor))


def _note_functions(roles: Roles, parts: Sequence[Expr]) -> None:
    uses = [part for part in parts if part.head is CALL and part.args]
    called = {use.name for use in uses}
    families = {name_of(part) for part in parts if part.head is opaque.FAMILY}
    roles.classes = (called | families) & {part.args[1].name for part in parts if part.head in OVER_SETS}
    if any(part.head in _OF_CALCULUS for part in parts):
        roles.derivatives = {name for name in called if name.endswith("'") and name.rstrip("'") in called}
    # If f has a gradient, it takes a vector wherever it stands.
    with_gradient = {name_of(part.args[0]) for part in parts if part.head is opaque.GRADIENT}
    for part in parts:
        if name_of(part) and name_of(part) in with_gradient and (point := point_of(part)) is not None:
            _note_vectors(roles, point)


def _note_laws(roles: Roles, parts: Sequence[Expr]) -> None:
    r"""E_{x \sim D} and E_\sigma are plain expectations, unless x has another law elsewhere in the step."""
    subscripts = {each for part in parts if part.head in OF_CHANCE for each in part.args[0].args[1:]}
    texts = {each: each.args[0].name for each in subscripts if each.head is opaque.SOURCE}
    for subscript, text in texts.items():
        variable, *law = text.split(r"\sim", 1)
        if not law or not any(other != text and other.startswith(variable + r"\sim") for other in texts.values()):
            roles.usual_laws.add(subscript)
    draws = {item for each in subscripts for item in items_of(each) if item.head is opaque.DRAWN}
    variables = [each.args[0] for each in draws]
    only_laws = {each for each in draws if variables.count(each.args[0]) == 1}
    for subscript in subscripts - texts.keys():
        if all(item in only_laws or name_of(item) in roles.random for item in items_of(subscript)):
            roles.usual_laws.add(subscript)


def _note_events(roles: Roles, parts: Sequence[Expr]) -> None:
    """What has a probability is one. So is the B of Pr[A | B], unless its letter is a number or is given in an E."""
    numbers = {name_of(arg) for part in parts if part.head in (ADD, MUL, POW) or is_relation(part) for arg in part.args}
    conditions = set[Expr]()
    for operator in (part for part in parts if part.head in (*OF_CHANCE, opaque.INDICATOR)):
        inside = operator.args[1]
        subject, given = inside.args if inside.head is opaque.GIVEN else (inside, opaque.UNSTATED)
        if operator.head in (opaque.PROBABILITY, opaque.INDICATOR):
            roles.events.update(items_of(subject))
            conditions.update(items_of(given))
        else:
            numbers.update(map(name_of, (subject, *items_of(given), *_given_in(subject))))
    roles.events.update(arg for part in parts if part.head in SET_OPERATIONS for arg in part.args)
    roles.events |= {each for each in conditions if name_of(each) not in numbers or not name_of(each)}


def _given_in(subject: Expr) -> list[Expr]:
    """The mean of Pr[A | Y] runs over the values of Y."""
    return [each for part in subtrees(subject) if part.head is opaque.GIVEN for each in items_of(part.args[1])]


def _note_weights(roles: Roles, parts: Sequence[Expr]) -> None:
    for total in (part for part in parts if part.head in (SUM, opaque.SUM_OVER) and INFINITY not in part.args):
        for member in named_parts(total.args[0]):
            if _WEIGHT.fullmatch(name_of(member)) and indices_of(member)[-1:] == (total.args[1],):
                roles.weights.setdefault(name_of(member), total)


def _note_partitions(roles: Roles, parts: Sequence[Expr]) -> None:
    """The B_i of a sum over Pr[A | B_i] Pr[B_i] or Pr[A ∩ B_i]."""
    for total in (part for part in parts if part.head in (SUM, opaque.SUM_OVER) and INFINITY not in part.args):
        joints = [each for each in subtrees(total.args[0]) if each.head in (opaque.GIVEN, opaque.INTERSECTION)]
        for event in (each for joint in joints for each in joint.args if each in roles.events):
            if event.head is opaque.FAMILY and indices_of(event) == (total.args[1],):
                roles.partitions.setdefault(name_of(event), total)


def _names_outside_chance(expr: Expr) -> set[str]:
    if expr.head in OF_CHANCE:
        return set()
    own = {name_of(expr)} if name_of(expr) else set()
    return own.union(*map(_names_outside_chance, expr.args))


def _note_chance(roles: Roles, sides: Sequence[Expr]) -> None:
    """A capital that stands only inside E or Pr is random. Where there is none, those with a hat are, or else all."""
    outside = set().union(*map(_names_outside_chance, sides)) | roles.sets
    operators = [part for side in sides for part in subtrees(side) if part.head in OF_CHANCE]
    arguments = [arg for operator in operators for arg in _random_arguments(operator)]
    bound = {name_of(part.args[1]) for side in sides for part in subtrees(side) if part.head.binds}
    arguments = [arg for arg in arguments if not any(map(law_of, subtrees(arg)))]
    insides = [{name_of(part) for part in named_parts(arg)} - outside - bound for arg in arguments]
    roles.inside_chance = set().union(*insides)
    roles.random = {name for name in roles.inside_chance if is_capital(name) or not name[:1].isalpha()}
    for names in insides:
        if names.isdisjoint(roles.random):
            estimators = {name for name in names if _ESTIMATOR.match(name)}
            roles.random |= estimators or (names - COUNTERS - roles.wholes) or names
    applied = [part for arg in arguments for part in named_parts(arg) if part.head in (CALL, opaque.APPLIED)]
    of_random = {name_of(each) for each in applied if not roles.random.isdisjoint(_names_in_indices(each))}
    roles.processes = roles.random & {name_of(each) for each in applied} - of_random


def _sets_in(collection: Expr) -> list[Expr]:
    """The S and T of S ∪ T."""
    if collection.head not in OF_TWO_SETS:
        return [collection]
    return [each for part in collection.args for each in _sets_in(part)]


def _random_arguments(operator: Expr) -> list[Expr]:
    """Each of the two in a covariance has something random."""
    argument = operator.args[1]
    if operator.head is not opaque.COVARIANCE:
        return [argument]
    return [*items_of(argument.args[0]), argument] if argument.head is opaque.GIVEN else items_of(argument)


def _names_in_indices(name: Expr) -> set[str]:
    return {name_of(part) for index in indices_of(name) for part in named_parts(index)}


def as_event(formula: Expr) -> Expr | None:
    r"""The event that a name is defined as, by \{X > t\} or by A \cup B. None for any other formula."""
    if formula.head is opaque.INDICATOR and not formula.args[0].args:
        return formula.args[1]
    return formula if formula.head in (*SET_OPERATIONS, *OVER_EVENTS) else None
