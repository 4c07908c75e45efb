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
from symeht.runtimes.lemmas.symbols import L, d, d1, d2, n, n1, n2, x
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
    classes: Classes | None = None  # if a state is a class (d1, d2), of which d is the distance

    @property
    def is_by_distance(self) -> bool:
        return self.potential.symbols.isdisjoint((d1, d2))

    def g(self, state: Operand) -> Expr:
        """A potential of the class is only asked for at the distances 0, n and 1, where it is the lesser of two."""
        state = as_expr(state)
        if self.is_by_distance:
            return substituted(self.potential, {d: state})
        if state is ONE:
            return node(MIN, self.in_class(ONE, ZERO), self.in_class(ZERO, ONE))
        if state not in (ZERO, n):
            raise InputError("with a potential in d1 and d2, the start is n: all positions are wrong")
        return self.in_class(n1, n2) if state is n else self.in_class(ZERO, ZERO)

    def in_class(self, edges: Expr, operations: Expr) -> Expr:
        return substituted(self.potential, {d1: edges, d2: operations, d: edges + operations})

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
    edges, operations = _repair_chances(mutation, process.classes is not None)
    if process.is_by_distance:
        chance = arranged(d * edges if process.classes is None else d1 * edges + d2 * operations)
        gain = difference(process.potential, process.g(difference(d, ONE)))
        yield in_every_state(gain >= 0)
        yield in_every_state((chance if by_levels else node(MUL, chance, gain)) >= process.drift)
        return
    if mutation.rate:
        raise InputError("bitwise mutation can trade a wrong edge for a wrong operation: write the potential in d")
    terms = []
    for wrong, chance, after in (d1, edges, (d1 - 1, d2)), (d2, operations, (d1, d2 - 1)):
        gain = difference(process.potential, process.in_class(*after))
        terms.append(node(IF, wrong >= 1, node(MUL, arranged(wrong * chance), gain), ZERO))
    # These operators make no other move, so this is the drift itself.
    yield in_every_state(node(ADD, *terms) >= process.drift)


def _repair_chances(mutation: Mutation, has_operations: bool) -> tuple[Expr, Expr]:
    """That a given wrong edge, or a given wrong operation, is repaired and nothing else changes."""
    if mutation.rate:
        rate = rate_expression(mutation.rate)
        alone = rate * (1 - rate) ** (n - 1)
        return alone, alone / L
    if mutation.number > 2:
        raise InputError("the drift can be checked against one-bit, offspring-fair and bitwise mutation")
    if mutation.name == "offspring-fair" and has_operations:
        return 1 / (n1 + L * n2), 1 / (n1 + L * n2)
    return 1 / n, 1 / (L * n)


THEOREMS: dict[str, Callable[[Process, Expr], Application]] = {
    "additive": _additive,
    "additive-lower": partial(_additive, sign="<="),
    "multiplicative": _multiplicative,
    "variable": _variable,
    "fitness-levels": _fitness_levels,
}
