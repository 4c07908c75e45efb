"""What each drift theorem asks for, and the bound that it then gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from symeht.checking.tidying import tidied
from symeht.drift.calculus import valid_derivative, verified_primitive
from symeht.drift.classes import Classes
from symeht.errors import InputError
from symeht.expressions.arithmetic import ADD, LN, MUL, difference, inverse, negated, quotient
from symeht.expressions.arranging import arranged
from symeht.expressions.conditions import IF, integer, relation
from symeht.expressions.functions import MIN
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, ZERO, Expr, Operand, as_expr, fresh_symbol, node, substituted, symbols_in
from symeht.runtimes.lemmas.catalogue import rate_expression
from symeht.runtimes.lemmas.groups import EDGES_AND_OPERATIONS, Groups
from symeht.runtimes.lemmas.symbols import Q, d, n, x
from symeht.runtimes.model.mutation import Mutation

_RISING = "h does not decrease"


class Requirement(NamedTuple):
    """A hypothesis of a theorem: the relation `claim` holds wherever the conditions `within` do."""

    claim: Expr
    within: tuple[Expr, ...] = ()
    purpose: str = ""


class Application(NamedTuple):
    time: Expr  # the bound
    requirements: list[Requirement]


def in_every_state(claim: Expr) -> Requirement:
    return Requirement(claim, (integer(d), d >= 1, d <= n))


@dataclass(frozen=True)
class Process:
    """What the user says of it. The trees are as written."""

    potential: Expr
    drift: Expr
    start: Expr
    assumptions: tuple[Expr, ...]
    seconds: float
    classes: Classes | None = None  # if a state is a class, such as (d1, d2), of which d is the distance

    @property
    def groups(self) -> Groups:
        return self.classes.groups if self.classes else EDGES_AND_OPERATIONS

    @property
    def is_by_distance(self) -> bool:
        return self.potential.symbols.isdisjoint(self.groups.wrong)

    def g(self, state: Operand) -> Expr:
        """A potential of the class is only asked for at the distances 0, n and 1, where its least value is taken."""
        state = as_expr(state)
        if self.is_by_distance:
            return substituted(self.potential, {d: state})
        if state is ONE:
            wrong = self.groups.wrong
            return node(MIN, *(self.in_class(*(ONE if other is own else ZERO for other in wrong)) for own in wrong))
        if state not in (ZERO, n):
            raise InputError("with a potential in d1 and d2, the start is n: all positions are wrong")
        return self.in_class(*(alphabet.size if state is n else ZERO for alphabet in self.groups.alphabets))

    def in_class(self, *wrong: Expr) -> Expr:
        return substituted(self.potential, {**dict(zip(self.groups.wrong, wrong, strict=True)), d: ADD(*wrong)})

    def of_potential(self) -> list[Requirement]:
        return [
            Requirement(relation(self.g(0), "=", 0)),
            in_every_state(self.potential >= self.g(1)),
            Requirement(self.g(1) > 0),
        ]


def _additive(process: Process, rate: Expr, sign: str = ">=") -> Application:
    requirements = [*process.of_potential(), Requirement(rate > 0), in_every_state(relation(process.drift, sign, rate))]
    return Application(quotient(process.g(process.start), rate), requirements)


def _multiplicative(process: Process, rate: Expr) -> Application:
    drifts = in_every_state(process.drift >= node(MUL, rate, process.potential))
    logarithm = node(LN, arranged(tidied(quotient(process.g(process.start), process.g(1)))))
    time = quotient(node(ADD, ONE, logarithm), rate)
    return Application(time, [*process.of_potential(), Requirement(rate > 0), drifts])


def _variable(process: Process, rate: Expr) -> Application:
    def h(value: Expr) -> Expr:
        return substituted(rate, {x: value})

    least, most = process.g(1), process.g(n)
    potentials = (x >= least, x <= most)
    # The last two are hypotheses of their own.
    known = (*process.assumptions, *potentials, least > 0, rate > 0)
    if (slope := valid_derivative(rate, x, known, process.seconds)) is not None:
        rising = Requirement(slope >= 0, potentials, _RISING)
    else:
        other = fresh_symbol("x'", symbols_in(*known))
        rising = Requirement(h(other) >= rate, (*potentials, other >= x, other <= most), _RISING)
    requirements = [
        *process.of_potential(),
        in_every_state(process.potential <= most),
        Requirement(rate > 0, potentials),
        rising,
        in_every_state(process.drift >= h(process.potential)),
    ]
    if (primitive := verified_primitive(inverse(rate), x, known, process.seconds)) is not None:
        upper, lower = (substituted(primitive, {x: end}) for end in (process.g(process.start), least))
        return Application(node(ADD, quotient(least, h(least)), upper, negated(lower)), requirements)
    if process.potential is not d:
        raise InputError("no integral of 1/h could be verified: with the potential d, a sum is used instead")
    return Application(node(SUM, inverse(h(d)), d, ONE, process.start), requirements)


def _fitness_levels(process: Process, rate: Expr) -> Application:
    if process.potential is not d:
        raise InputError("fitness levels take no potential")
    time = node(SUM, inverse(rate), d, ONE, process.start) if d in rate.symbols else quotient(process.start, rate)
    return Application(time, [in_every_state(rate > 0), in_every_state(process.drift >= rate)])


def of_operator(process: Process, mutation: Mutation, by_levels: bool) -> Iterator[Requirement]:
    """On Hamming fitness no step is lost, so the drift is at least that from repairing one position and no other."""
    if mutation.rate:
        rate = arranged(rate_expression(mutation.rate))
        yield from (Requirement(rate > 0), Requirement(rate <= 1))
    chances = _repair_chances(mutation, process)
    if process.is_by_distance:
        chance = arranged(ADD(*(wrong * chance for wrong, chance in chances.items())))
        gain = difference(process.potential, process.g(difference(d, ONE)))
        yield in_every_state(gain >= 0)
        yield in_every_state((chance if by_levels else node(MUL, chance, gain)) >= process.drift)
        return
    if mutation.rate:
        raise InputError("bitwise mutation can trade a wrong edge for a wrong operation: write the potential in d")
    terms = []
    for wrong, chance in chances.items():
        after = (other - 1 if other is wrong else other for other in chances)
        gain = difference(process.potential, process.in_class(*after))
        terms.append(node(IF, wrong >= 1, node(MUL, arranged(wrong * chance), gain), ZERO))
    # These operators make no other move, so this is the drift itself.
    yield in_every_state(node(ADD, *terms) >= process.drift)


def _repair_chances(mutation: Mutation, process: Process) -> dict[Expr, Expr]:
    """By each group's number of wrong positions: that a given one of them is repaired and nothing else changes."""
    alphabets = process.groups.alphabets
    if mutation.rate:
        rate = rate_expression(mutation.rate)
        alone = rate * (1 - rate) ** (n - 1)
    elif mutation.number > 2:
        raise InputError("the drift can be checked against one-bit, offspring-fair and bitwise mutation")
    elif mutation.name == "offspring-fair" and process.classes is not None:
        return {alphabet.wrong: 1 / dict(process.groups.space_names)[Q] for alphabet in alphabets}
    else:
        alone = 1 / n
    return {d: alone} if process.classes is None else {each.wrong: alone / each.others for each in alphabets}


THEOREMS: dict[str, Callable[[Process, Expr], Application]] = {
    "additive": _additive,
    "additive-lower": partial(_additive, sign="<="),
    "multiplicative": _multiplicative,
    "variable": _variable,
    "fitness-levels": _fitness_levels,
}
