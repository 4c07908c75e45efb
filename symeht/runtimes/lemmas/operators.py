"""The four operators as one construction: choose positions, multiply their generating functions.

A mutated position contributes a factor whose exponent is the change in the number of wrong positions.
The operators differ only in how they choose.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from symeht.errors import InputError
from symeht.expressions.arithmetic import ADD
from symeht.expressions.conditions import AND, TRUE, cases, relation
from symeht.expressions.functions import BINOMIAL, INFINITY, MAX
from symeht.expressions.ranges import MAXIMUM, SUM
from symeht.expressions.tree import ONE, ZERO, Expr, number, simplified
from symeht.runtimes.lemmas.definitions import Definition, notation, put_in
from symeht.runtimes.lemmas.groups import Groups, Positions
from symeht.runtimes.lemmas.own_formulas import CountFormula
from symeht.runtimes.lemmas.polynomials import collected, expanded, laurent_terms, with_common_factor
from symeht.runtimes.lemmas.series import Power, coefficient, product
from symeht.runtimes.lemmas.symbols import L, Q, d, k, n, n1, n2, p, q, w, z
from symeht.runtimes.model.mutation import CountLaw, Mutation, strength
from symeht.runtimes.model.space import Space

SELECTED = notation("coefficient", r"[@w^{#1}]")  # written before the series that it acts on


def of_changes(name: str, tex: str, first: int, count: int) -> Callable[..., Expr]:
    """A name whose `count` last arguments, from number `first` on, stand in brackets."""
    return notation(name, f"{tex}({', '.join(f'#{place}' for place in range(first, first + count))})")


def class_degrees(groups: Groups) -> dict[Expr, Expr]:
    return dict(zip(groups.marks, groups.changes, strict=True))


def _given_count(count: Expr, *changes: Expr) -> Expr:
    name, tex = ("P_q", "@P_{#1}") if len(changes) == 1 else ("Pm_q", r"@P^{\mathrm{m}}_{#1}")
    return of_changes(name, tex, 2, len(changes))(count, *changes)


class Operator(ABC):
    """A way of choosing positions. `degrees` maps each series variable to the change that it marks."""

    name: str
    parameters: tuple[Expr, ...] = ()
    conditions: tuple[Expr, ...] = ()
    choice: str  # completes "The operator ...", as a template for `prose`
    reading: str  # how the law is read off the generating function
    most_positions: Expr = INFINITY

    @abstractmethod
    def generating_function(self, positions: Sequence[Positions], variables: Sequence[Expr]) -> Expr:
        """E[Π variable^change], for display."""

    @abstractmethod
    def law(self, positions: Sequence[Positions], degrees: Mapping[Expr, Expr]) -> Expr:
        """The probability of these changes."""

    @abstractmethod
    def expected_mutations(self, positions: Positions) -> Expr:
        """How many of these positions mutate on average."""

    def lone_repair(self, groups: Groups) -> Expr:
        """At most the probability that one position mutates, no other does, and it is repaired."""
        return ZERO

    def names(self, groups: Groups) -> tuple[Definition, ...]:
        """Definitions that its laws use."""
        return ()

    def drift(self, groups: Groups) -> Expr:
        """-G'(1). By the product rule each position adds its chance to mutate times its own -g'(1)."""
        total = ADD(*(-self.expected_mutations(kind) * _mean_exponent(kind.factor) for kind in groups.by_distance))
        scale = self.expected_mutations(Positions(ONE, ONE, ONE, ()))
        return scale * expanded(total / scale)


def _mean_exponent(factor: Expr) -> Expr:
    """The derivative at z = 1."""
    return ADD(*(exponent * weight for (exponent,), weight in laurent_terms(factor, [z]).items()))


class OnePosition(Operator):
    reading = "Its coefficients are the probabilities"
    most_positions = ONE

    def __init__(self, name: str, choice: str, *, by_neighbour: bool) -> None:
        self.name, self.choice, self._by_neighbour = name, choice, by_neighbour
        self._total = Q if by_neighbour else n

    def expected_mutations(self, positions: Positions) -> Expr:
        return (positions.neighbours if self._by_neighbour else positions.size) / self._total

    def _terms(self, positions: Sequence[Positions], variables: Sequence[Expr]) -> dict[tuple[int, ...], Expr]:
        weighted = ADD(*(self.expected_mutations(kind) * self._total * kind.factor for kind in positions))
        return {
            exponents: _tidy(weight) / self._total for exponents, weight in laurent_terms(weighted, variables).items()
        }

    def generating_function(self, positions: Sequence[Positions], variables: Sequence[Expr]) -> Expr:
        return ADD(*(self.expected_mutations(kind) * kind.factor for kind in positions))

    def law(self, positions: Sequence[Positions], degrees: Mapping[Expr, Expr]) -> Expr:
        rows = []
        for exponents, value in self._terms(positions, list(degrees)).items():
            changes = zip(degrees.values(), exponents, strict=True)
            rows.append((value, AND(*(relation(change, "=", exponent) for change, exponent in changes))))
        return cases([*rows, (ZERO, TRUE)])


def _tidy(weight: Expr) -> Expr:
    """The shorter of two equal forms that have no fraction inside a fraction."""
    forms = [with_common_factor(weight)]
    if all(exponent >= 0 for (exponent,) in laurent_terms(weight, [L])):
        forms.insert(0, collected(weight, [L]))
    return min(forms, key=lambda form: form.size)


class _Product(Operator):
    """Operators whose generating function is one power for each kind of position."""

    @abstractmethod
    def _base(self, factor: Expr, variables: Sequence[Expr]) -> Expr: ...

    def _powers(self, positions: Sequence[Positions], variables: Sequence[Expr]) -> list[Power]:
        return [Power(self._base(kind.factor, variables), kind.size, kind.indices) for kind in positions]


class Subset(_Product):
    name, parameters = "q-bit", (q,)
    choice = r"mutates one of the $\binom{@n}{@q}$ sets of $@q$ positions, which $@w^@q$ selects"
    reading = (
        "Expand each power by the multinomial theorem, with $@a$ edges repaired and $@r$ operations repaired; "
        "the exponents fix the other counts"
    )
    most_positions = q

    def _base(self, factor: Expr, variables: Sequence[Expr]) -> Expr:
        return 1 + w * factor

    def expected_mutations(self, positions: Positions) -> Expr:
        return positions.size * q / n

    def generating_function(self, positions: Sequence[Positions], variables: Sequence[Expr]) -> Expr:
        return SELECTED(q) * product(self._powers(positions, variables)) / BINOMIAL(n, q)

    def law(self, positions: Sequence[Positions], degrees: Mapping[Expr, Expr]) -> Expr:
        return coefficient(self._powers(positions, list(degrees)), {w: q, **degrees}) / BINOMIAL(n, q)


class Independent(_Product):
    name, parameters = "bitwise", (p,)
    choice = "mutates each position independently with probability $@p$"
    reading = (
        "Expand each power by the binomial theorem, with $@a$ edges repaired and $@r$ operations repaired; "
        "the exponents fix the number of right positions that are spoilt"
    )

    def _base(self, factor: Expr, variables: Sequence[Expr]) -> Expr:
        return collected(1 - p + p * factor, variables)

    def expected_mutations(self, positions: Positions) -> Expr:
        return positions.size * p

    def lone_repair(self, groups: Groups) -> Expr:
        return groups.repairable * p * (1 - p) ** (n - 1)

    def generating_function(self, positions: Sequence[Positions], variables: Sequence[Expr]) -> Expr:
        return product(self._powers(positions, variables))

    def law(self, positions: Sequence[Positions], degrees: Mapping[Expr, Expr]) -> Expr:
        return coefficient(self._powers(positions, list(degrees)), degrees)


class _Mixture(Operator):
    """q positions, with q drawn from a law that may depend on the distance."""

    name = "custom"
    choice = r"mutates $@q$ distinct positions with probability $@omega(@q)$, and $@w^@q$ selects the sets of that size"
    reading = Subset.reading

    @abstractmethod
    def _mean(self, quantity: Callable[[Expr], Expr]) -> Expr:
        """Of a function of q."""

    def expected_mutations(self, positions: Positions) -> Expr:
        return positions.size * self._mean(lambda count: count) / n

    def lone_repair(self, groups: Groups) -> Expr:
        return groups.repairable / n * self._mean(lambda count: BINOMIAL(0, count - 1))

    def drift(self, groups: Groups) -> Expr:
        return put_in(Subset().drift(groups), {q: self._mean(lambda count: count)})

    def generating_function(self, positions: Sequence[Positions], variables: Sequence[Expr]) -> Expr:
        weight = notation("omega", r"@omega(#1)")(q)
        return SUM(weight * Subset().generating_function(positions, variables), q, 0, n)

    def law(self, positions: Sequence[Positions], degrees: Mapping[Expr, Expr]) -> Expr:
        return self._mean(lambda count: _given_count(count, *degrees.values()))

    def names(self, groups: Groups) -> tuple[Definition, ...]:
        return (
            (_given_count(q, k), Subset().law(groups.by_distance, {z: k})),
            (_given_count(q, *groups.changes), Subset().law(groups.by_class, class_degrees(groups))),
        )


class NumericMixture(_Mixture):
    def __init__(self, law: CountLaw) -> None:
        self._law, self.most_positions = law, number(max(2, law.most))
        self.conditions = (n1 + n2 >= law.most,)

    def _mean(self, quantity: Callable[[Expr], Expr]) -> Expr:
        """Distances with the same law share a case."""
        rows = []
        for row, distances in groupby(range(len(self._law.rows)), self._law.at):
            value = ADD(*(chance * quantity(number(count)) for count, chance in row))
            rows.append((value, d <= max(distances)))
        return simplified(cases([*rows[:-1], (rows[-1][0], TRUE)]))


class SymbolicMixture(_Mixture):
    def __init__(self, counts: CountFormula) -> None:
        self._counts = counts
        if counts.general is None:
            most = counts.listed[-1][0]
            self.most_positions = number(max(2, most))
            signs = [n >= most, *(_at_every_distance(weight, ">=") for _, weight in counts.listed)]
        else:
            signs = [_at_every_distance(-MAXIMUM(-simplified(counts.general), k, 1, n), ">=")]
        signs.append(_at_every_distance(self._weighted(lambda _: ONE), ">"))
        self.conditions = tuple(put_in(sign, {n: n1 + n2}) for sign in signs if simplified(sign) is not TRUE)

    def _weighted(self, quantity: Callable[[Expr], Expr]) -> Expr:
        """A run ends at distance 0, so the weights there are those at distance 1."""
        general, distance = self._counts.general, {d: MAX(1, d)}
        if general is None:
            return ADD(*(put_in(weight, distance) * quantity(number(count)) for count, weight in self._counts.listed))
        return SUM(put_in(general, {k: q} | distance) * quantity(q), q, 1, n)

    def _mean(self, quantity: Callable[[Expr], Expr]) -> Expr:
        return self._weighted(quantity) / self._weighted(lambda _: ONE)


def _at_every_distance(weight: Expr, sign: str) -> Expr:
    weight = simplified(weight)
    return relation(-MAXIMUM(-weight, d, 1, n) if d in weight.symbols else weight, sign, 0)


_STANDARD = (
    OnePosition("one-bit", "mutates one of the $@n$ positions uniformly", by_neighbour=False),
    OnePosition(
        "offspring-fair",
        "picks one of the $@Q$ neighbours uniformly, so an operation is $@L$ times as likely as an edge to mutate",
        by_neighbour=True,
    ),
    Subset(),
    Independent(),
)
_mixture = lru_cache(maxsize=32)(NumericMixture)
_symbolic_mixture = lru_cache(maxsize=32)(SymbolicMixture)


def operator_of(mutation: Mutation, space: Space | None) -> Operator:
    if mutation.counts is None:
        return _STANDARD[mutation.number - 1]
    if not callable(mutation.counts):
        return _mixture(CountLaw((mutation.counts,)))
    if isinstance(mutation.counts, CountFormula) and (space is None or mutation.counts.has_parameters):
        return _symbolic_mixture(mutation.counts)
    if space is None:
        raise InputError("counts that are a function of n and d need n1 and n2")
    return _mixture(strength(mutation, space))
