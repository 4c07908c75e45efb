"""Computing an expression in a world. Functions have the values of their records; other notation has `NOTATIONS`."""

import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple, cast

from flint import arb, arb_mat, fmpq

from symeht.deadline import check_time
from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, LN, MUL
from symeht.expressions.conditions import IF
from symeht.expressions.tree import CALL, NUMBER, ZERO, Expr, Head, ordered, symbol
from symeht.expressions.values import UndecidedError, UndefinedError, Value, raised, whole, whole_or_none
from symeht.papers.steps.claim import Definition
from symeht.papers.steps.testing.entries import Entries
from symeht.papers.steps.testing.interpretations import USUAL_SUPPORT
from symeht.papers.steps.testing.lemmas import SLACK
from symeht.papers.steps.testing.letters import INDEXED, as_product, name_of
from symeht.papers.steps.testing.naming import Formula, Naming
from symeht.papers.steps.testing.roles import SET_OPERATIONS
from symeht.papers.steps.testing.worlds import Key, MeaninglessError, Object, World

_SPREAD_SUPPORT = range(1, 15)  # so that variables fall on both sides of a threshold such as n
LAST_MEMBER = 10  # a family in a series is 0 from there on, so that the series converges
_LOOSE = fmpq(1, 1000)
_MAX_UNFOLDING = 24
_LEAST_ARGUMENT = fmpq(1, 4)  # there a recurrence such as T(n) = 2 T(n/2) + n ends
_LAST_ARGUMENT = 14  # and there one that gives T_i by T_{i+1}
_MAX_ENTRIES, _MAX_WEIGHTS = 20, 400
_REFERS_TO_ITSELF = "a definition refers to itself"
TOO_LONG = "testing it takes too long"
_MAX_WORK = 15_000  # parts computed for one answer; a count, so that a busy machine gives the same results


class Frame(NamedTuple):
    """What is in force inside sums, definitions and expectations."""

    bound: Mapping[Expr, Object] = {}
    outcome: Mapping[Key, int] | None = None  # which way each source of chance has gone so far
    unfolding: int = 0
    subject: tuple[Expr | Object, ...] = ()  # what is being unfolded, so that two variables with one law stay two
    variants: Mapping[str, tuple[str, int]] = {}  # which member of which class a function or a vector is

    def varying(self, name: str, member: tuple[str, int]) -> "Frame":
        return self._replace(variants={**self.variants, name: member})

    def binding(self, variable: Expr, value: Object) -> "Frame":
        return Frame({**self.bound, variable: value}, *self[1:])


Notation = Callable[["Computer", Expr, Frame], Object]


class Computer:
    """`notations` say how to compute what is not a function of numbers."""

    def __init__(self, world: World, naming: Naming, notations: Mapping[Head, Notation]) -> None:
        self.world, self._naming, self._notations = world, naming, notations
        self.work = 0
        self._is_all_entangled = bool(world.roles.entries) or world.interpretation.weights_add_to_one
        self._known: dict[Expr, Object] = {}
        self.means: dict[Hashable, Value] = {}  # so that an expectation inside another is computed once
        self._recurred: dict[Hashable, Object] = {}

    def number(self, expr: Expr, frame: Frame) -> Value:
        found = self.value(expr, frame)
        if isinstance(found, arb_mat):
            raise MeaninglessError("a vector stands where a number is needed")
        return found

    def value(self, expr: Expr, frame: Frame) -> Object:
        if expr.head is NUMBER:
            return expr.value
        if expr in frame.bound:
            return frame.bound[expr]
        if (frame.bound or frame.variants or frame.outcome is not None) and self._varies(expr, frame):
            return self._computed(expr, frame)
        if expr not in self._known:
            self._known[expr] = self._computed(expr, Frame(unfolding=frame.unfolding, subject=frame.subject))
        return self._known[expr]

    def _varies(self, expr: Expr, frame: Frame) -> bool:
        """Most of a term is the same for each index and each outcome."""
        if not expr.symbols.isdisjoint(frame.bound) or frame.variants or self._is_all_entangled:
            return True
        inputs = self._naming.inputs_of(expr)
        if frame.outcome is not None and (inputs.draws or not inputs.letters.isdisjoint(self.world.random_letters)):
            return True
        return not inputs.symbols.isdisjoint(frame.bound)

    def bound_in(self, expr: Expr, frame: Frame) -> Mapping[Expr, Object]:
        """The indices in force on which it may depend."""
        symbols = frame.bound if self._is_all_entangled else self._naming.inputs_of(expr).symbols
        return {index: value for index, value in frame.bound.items() if index in symbols}

    def _computed(self, expr: Expr, frame: Frame) -> Object:
        self.work += 1
        if self.work > _MAX_WORK:
            raise TooMuchWorkError(TOO_LONG)
        if expr in self._naming.by_use and expr.name not in frame.variants:
            return self._unfolded(self._naming.by_use[expr], {}, frame)
        if expr.head in self._notations:
            return self._notations[expr.head](self, expr, frame)
        if expr.is_symbol or expr.head in (*INDEXED, CALL, opaque.SOURCE):
            return self.named(expr, frame)
        if expr.head in (opaque.UNBASED_LOG, opaque.UNBASED_LG):
            base = self.world.interpretation.log_base
            return self.applied(LN, [self.number(expr.args[0], frame)]) / self.applied(LN, [self.number(base, Frame())])
        if expr.head.value is None or expr.head is IF:
            raise MeaninglessError(f"{expr.head.name} cannot be computed")
        return self.applied(expr.head, [self.number(arg, frame) for arg in expr.args])

    @staticmethod
    def applied(head: Head, arguments: Sequence[Value]) -> Value:
        assert head.value
        value = head.value(*arguments)
        if isinstance(value, arb) and not value.is_finite():
            raise UndecidedError
        return value

    def combined(self, head: Head, operands: Sequence[Object]) -> Object:
        """A sum, product or maximum. In the first two, vectors and matrices may take part."""
        if arb_mat not in map(type, operands):
            return self.applied(head, cast("Sequence[Value]", operands))
        numbers = [each for each in operands if not isinstance(each, arb_mat)]
        tensors = [each for each in operands if isinstance(each, arb_mat)]
        if head is ADD and all(each == 0 for each in numbers):
            return reduce(operator.add, tensors)
        if head is not MUL:
            raise MeaninglessError("a vector is added to a number")
        product = tensors[0] * arb(self.applied(MUL, numbers or [fmpq(1)]))
        for tensor in tensors[1:]:
            product = product[0, 0] * tensor if len(entries_of(product)) == 1 else product * tensor
        return product[0, 0] if len(entries_of(product)) == 1 else product

    def _unfolded(self, definition: Definition, arguments: Mapping[Expr, Object], frame: Frame) -> Object:
        if frame.unfolding >= _MAX_UNFOLDING:
            raise MeaninglessError(_REFERS_TO_ITSELF)
        check_time()
        bound, subject = {**frame.bound, **arguments}, (definition.use, *arguments.values())
        inside = Frame(bound, frame.outcome, frame.unfolding + 1, subject, frame.variants)
        try:
            return self.value(definition.body, inside)
        except RecursionError:  # a deep body fills the stack before the count is reached
            raise MeaninglessError(_REFERS_TO_ITSELF) from None

    def formula_of(self, name: Expr) -> Expr | None:
        """As its definition has it."""
        formula = self._naming.formula_for(self._naming.member(name))
        definition = self._naming.by_use.get(name) or (formula.definition if formula else None)
        return definition.body if definition else None

    def has_formula_for(self, use: Expr) -> bool:
        return self._naming.formula_for(self._naming.member(use)) is not None

    def _by_formula(self, formula: Formula, indices: Sequence[Object], frame: Frame) -> Object | None:
        """None where it says nothing: at other fixed indices, and before a recurrence starts."""
        arguments: dict[Expr, Object] = {}
        for (parameter, shift), index in zip(formula.slots, indices, strict=True):
            if parameter is None or parameter in arguments:
                if index != (self.value(shift, frame) if parameter is None else arguments[parameter]):
                    return None
            else:
                arguments[parameter] = index if shift is ZERO else index - self.number(shift, frame)
        if not formula.is_recurrence:
            return self._unfolded(formula.definition, arguments, frame)
        positive = [index for index in indices if isinstance(index, fmpq) and index > 0]
        if len(positive) < len(indices) or max(positive) < _LEAST_ARGUMENT:
            return None
        if max(positive) > _LAST_ARGUMENT and _goes_up(formula.definition, arguments, frame):
            return None
        try:
            return self._recurrence(formula.definition, arguments, frame)
        except (UndefinedError, ZeroDivisionError):
            if any(value == 0 for value in arguments.values()):  # it may only start at 1
                return None
            raise

    def _recurrence(self, definition: Definition, arguments: Mapping[Expr, Object], frame: Frame) -> Object:
        if frame.outcome is not None or frame.variants:
            return self._unfolded(definition, arguments, frame)
        bound = {**frame.bound, **arguments}
        key = definition.use, *(str(bound.get(each)) for each in ordered({*definition.body.symbols, *arguments}))
        if key not in self._recurred:
            self._recurred[key] = self._unfolded(definition, arguments, frame)
        return self._recurred[key]

    def _defined(self, expr: Expr, indices: Sequence[Object], frame: Frame) -> Object | None:
        """A first value such as x_1 = 0 goes before the formula for x_t."""
        member = self._naming.member(expr)
        if len(indices) == 1 and self._naming.by_use and isinstance(indices[0], fmpq):
            first = self._naming.by_use.get(symbol(f"{member.label}{indices[0]}"))
            if first is not None:
                return self._unfolded(first, {}, frame)
        formula = self._naming.formula_for(member)
        return None if formula is None else self._by_formula(formula, indices, frame)

    def unknown(self, expr: Expr, frame: Frame) -> Value:
        """A value for what cannot be computed. It depends on the indices that stand in it."""
        indices = [frame.bound[each] for each in ordered(expr.symbols) if each in frame.bound]
        return self.world.function(repr(expr), [entry for index in indices for entry in entries_of(index)])

    def named(self, expr: Expr, frame: Frame) -> Object:
        """A symbol, a member of a family, or the value of an unknown function."""
        world, letter = self.world, name_of(expr)
        if expr in world.roles.entries and expr.name not in frame.variants:
            return self._from_entries(world.roles.entries[expr], frame)
        if expr is SLACK:
            return _LOOSE if world.interpretation.bounds_are_loose else fmpq(1, 1 + world.seed % 2)
        if expr.head is opaque.UPPER_INDEX and world.interpretation.upper_indices_are_powers:
            return raised(self.number(expr.args[0], frame), self.number(expr.args[1], frame))
        if letter in world.interpretation.factors and (factors := as_product(expr)):
            return self.combined(MUL, [self.value(factor, frame) for factor in factors])
        label, indices = self.label_and_indices(expr, frame)
        if member := frame.variants.get(expr.name) or frame.variants.get(letter):
            label, indices = member[0], [fmpq(member[1]), *indices]
        elif world.interpretation.definitions and (value := self._defined(expr, indices, frame)) is not None:
            return value
        numbers = [entry for index in indices for entry in entries_of(index)]
        if (shape := world.interpretation.shape) and shape.letter == letter:
            if shape.course != "symmetric":
                return world.shaped(shape.course, label, numbers)
            numbers.sort(key=lambda each: float(arb(each)))
        wholes = [whole_or_none(index) if isinstance(index, fmpq) else None for index in numbers]
        is_function = expr.head is opaque.APPLIED or (expr.head is CALL and bool(expr.args))
        if letter in world.roles.summable and any(each and abs(each) > LAST_MEMBER for each in wholes):
            return fmpq(0)
        if world.interpretation.starts_at_zero and any(each and each < 0 for each in wholes):
            return fmpq(0)
        if is_function and letter in world.roles.processes:
            is_function = False
        is_weight = world.interpretation.weights_add_to_one and letter in world.roles.weights
        if None in wholes or (is_function and letter not in world.roles.wholes and not is_weight):
            return world.function(label, numbers) if expr.is_symbol else world.function_value(letter, label, numbers)
        key: Key = (label, *[each for each in wholes if each is not None])
        return self.member(letter, key, frame)

    def _from_entries(self, entries: Entries, frame: Frame) -> arb_mat:
        """A vector or a matrix, as large as the sums over its entries are long."""
        rows = self._frames_of(entries.totals[0], frame)
        table = [self._frames_of(entries.totals[1], row) if entries.totals[1:] else [row] for row in rows]
        if len(set(map(len, table))) != 1:
            raise MeaninglessError("the rows of a matrix differ in length")
        return arb_mat([[self.number(entries.member, each) for each in row] for row in table])

    def _frames_of(self, total: Expr, frame: Frame) -> list[Frame]:
        places = self._places_of(total, frame)
        if len(places) > _MAX_ENTRIES:
            raise MeaninglessError("a vector has too many entries")
        return [frame.binding(total.args[1], fmpq(place)) for place in places]

    def label_and_indices(self, expr: Expr, frame: Frame) -> tuple[str, list[Object]]:
        label, indices = self._naming.member(expr)
        return label, [(self.unknown if _is_no_number(index) else self.value)(index, frame) for index in indices]

    def member(self, letter: str, key: Key, frame: Frame) -> Object:
        world = self.world
        if letter in world.random_letters:
            return fmpq(self.random_value(key, frame))
        if world.interpretation.weights_add_to_one and len(key) > 1 and letter in world.roles.weights:
            places = self._places_of(world.roles.weights[letter], frame)
            weights = [entries_of(world.value(letter, (*key[:-1], place)))[0] for place in places]
            return entries_of(world.value(letter, key))[0] / self.applied(ADD, weights)
        return world.value(letter, key)

    def _places_of(self, total: Expr, frame: Frame) -> range:
        if total.head is opaque.SUM_OVER:
            return self.world.universe()
        first, last = (whole(self.number(end, frame)) for end in total.args[2:])
        if not 0 <= last - first < _MAX_WEIGHTS:
            raise MeaninglessError("a sum has no terms, or too many")
        return range(first, last + 1)

    def random_value(self, key: Key, frame: Frame) -> int:
        """Dependent variables all read one source of chance, and independent ones each their own."""
        support, self.world.has_more = self.world.interpretation.support, True
        if self.world.interpretation.dependence != "any":
            return support[self.way_of(key, frame)]
        is_spread = support == USUAL_SUPPORT and self.world.roles.has_thresholds
        return self.world.choice(_SPREAD_SUPPORT if is_spread else support, key, self.way_of(COMMON_SOURCE, frame))

    def way_of(self, source: Key, frame: Frame) -> int:
        if frame.outcome is None:  # outside every expectation, one outcome is fixed
            return self.world.generator("outcome", source).randrange(self.ways_of(source))
        if source not in frame.outcome:
            raise UndrawnError(source)
        return frame.outcome[source]

    def ways_of(self, source: Key) -> int:
        return _COMMON_WAYS if source == COMMON_SOURCE else len(self.world.interpretation.support)


def _goes_up(recurrence: Definition, arguments: Mapping[Expr, Object], frame: Frame) -> bool:
    """Whether it asks for itself at a larger argument."""
    pairs = zip(arguments.values(), frame.subject[1:], strict=False)
    is_larger = any(isinstance(now, fmpq) and isinstance(before, fmpq) and now > before for now, before in pairs)
    return is_larger and frame.subject[0] is recurrence.use


COMMON_SOURCE: Key = ()
_COMMON_WAYS = 9


class TooMuchWorkError(MeaninglessError):
    pass


class UndrawnError(Exception):
    """The nearest expectation has to try each way that this source of chance can go."""

    def __init__(self, source: Key, weights: Sequence[Value] = ()) -> None:
        self.source, self.weights = source, weights  # without weights, the expectation makes some up


class ImpossibleConditionError(UndefinedError):
    """Something is conditioned on an event of probability 0."""


def _is_no_number(argument: Expr) -> bool:
    """As those of f(X ∪ {v}) and of H(X | Y) are not. Each is then given some number."""
    return argument.head in (*SET_OPERATIONS, opaque.LISTED_SET, opaque.GIVEN) or argument.head.is_condition


def entries_of(value: Object) -> list[Value]:
    return list(value.entries()) if isinstance(value, arb_mat) else [value]
