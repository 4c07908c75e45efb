"""Order terms, along a growing symbol.

Each term on the left, or in a lemma, is given a value of its order. Those on the right may be anything within a
constant C of theirs. The step fails if the C that it needs grows with the symbol, or for o and ω if it does not shrink.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from flint import arb, fmpq

from symeht.deadline import check_time, working_at_most
from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL
from symeht.expressions.conditions import IF, integer
from symeht.expressions.functions import ABS
from symeht.expressions.ranges import PRODUCT, SUM
from symeht.expressions.tree import ZERO, Expr, node, ordered, rewritten, symbol
from symeht.expressions.values import UndecidedError, UndefinedError, Value, computing_with
from symeht.papers.proof_kernel.terms import StuckError, canonical
from symeht.papers.proof_search.closed_forms import with_sums_closed
from symeht.papers.proof_search.domain import domain_for
from symeht.papers.steps.claim import Relation
from symeht.papers.steps.testing.bridges import unfolded
from symeht.papers.steps.testing.computing import Computer, Frame
from symeht.papers.steps.testing.growth import ORDERS, SLOWLY, Growth, with_ordinary_orders
from symeht.papers.steps.testing.lemmas import SLACK
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.worlds import MeaninglessError

_PRECISION = 3500
_MAX_TERMS = 3
_STEPS = 32  # in which a constant is doubled
_SMALLEST, _LARGEST = -64 * _STEPS, 40 * _STEPS
_SHRINKING = 0.9  # ln ln ln n / ln ln n does so much between the far sizes
_USUAL_SIZES = (symbol("lambda"), symbol("mu"), symbol("m"))


class _Sizes(NamedTuple):
    small: fmpq
    large: fmpq
    allowed: float  # by how much C may grow between them


_FAR = _Sizes(fmpq(10) ** 40, fmpq(10) ** 320, 2.0)  # ln n grows eightfold
_OF_EXPONENTS = _Sizes(fmpq(92), fmpq(736), 2.0)  # their logarithms
_NEAR = _Sizes(fmpq(20), fmpq(320), 2.5)


class _Term(NamedTuple):
    """An order term on the right, as `factor` times the size of its argument, plus `excess`."""

    kind: str
    factor: Expr
    excess: Expr


def holds_in_the_limit(relation: Relation, computer: Computer) -> bool:
    growth = computer.world.interpretation.growth
    if growth is None:
        raise MeaninglessError("an order term has no symbol that could grow")
    limit = _Limit(relation, computer, growth)
    with computing_with(_PRECISION, _PRECISION):
        try:
            return limit.is_bounded(_OF_EXPONENTS if growth.is_exponent else _FAR)
        except MeaninglessError:
            if growth.is_exponent or growth.vanishes:
                raise
            return limit.is_bounded(_NEAR)


class _Limit:
    def __init__(self, relation: Relation, computer: Computer, growth: Growth) -> None:
        self._sign, self._computer, self._growth = relation.sign, computer, growth
        self._terms: list[_Term] = []
        self._fixed: dict[Expr, Expr] = {}  # the parts on the right that no constant changes, by their stand-ins
        self._left = rewritten(with_ordinary_orders(relation.lhs), self._closed)
        self._right = self._with_fixed_parts(rewritten(rewritten(relation.rhs, self._with_factor), self._closed))
        self._must_shrink = bool(self._terms) and all(term.kind in ("o", "omega") for term in self._terms)
        if len(self._terms) > _MAX_TERMS:
            raise MeaninglessError("there are too many order terms")

    def _with_factor(self, part: Expr) -> Expr:
        if part.head not in ORDERS:
            return part
        factor, excess = (symbol(f"{role} of order term {len(self._terms)}") for role in ("factor", "excess"))
        self._terms.append(_Term(part.head.name, factor, excess))
        return node(ADD, node(MUL, factor, node(ABS, part.args[0])), excess)

    def _with_fixed_parts(self, part: Expr) -> Expr:
        if part.args and all(part.symbols.isdisjoint(term[1:]) for term in self._terms):
            self._fixed[stand_in := symbol(f"fixed part {len(self._fixed)}")] = part
            return stand_in
        is_function = part.head.value is not None and not part.head.binds and part.head is not IF
        return part.with_args([*map(self._with_fixed_parts, part.args)]) if is_function else part

    def _closed(self, part: Expr) -> Expr:
        if part.head not in (SUM, PRODUCT):
            return part
        world = self._computer.world
        total = unfolded(Relation(part, "=", ZERO), world.interpretation.definitions, world.roles).lhs
        total = part if opaque.has_opaque(total) else total
        wholes = [each for each in total.symbols if world.roles.is_whole(name_of(each), by_convention=True)]
        return _closed_form(total, tuple(ordered(wholes)), self._growth.symbol)

    def is_bounded(self, sizes: _Sizes) -> bool:
        smallest = _SMALLEST if self._must_shrink else 0
        is_enough_later = self._test_at(sizes.large)
        if not is_enough_later(_constant(_LARGEST)):
            return False
        if is_enough_later(_constant(smallest)):
            return True
        before = _least(self._test_at(sizes.small), smallest)
        allowed = _SHRINKING if self._must_shrink else sizes.allowed
        return before is None or is_enough_later(allowed * _constant(before))

    def _test_at(self, size: fmpq) -> Callable[[arb], bool]:
        """Whether a constant is enough at that size."""
        check_time()
        computer, slowly = self._computer, arb(size).log()
        slack = fmpq(1) if computer.value(SLACK, Frame()) == 1 else 1 / slowly**2  # else T ≤ n would give T = Ω(n)
        frame, computer.work = Frame({**dict(self._values_at(size)), SLOWLY: slowly, SLACK: slack}), 0
        left = computer.number(self._left, frame)
        for stand_in, part in self._fixed.items():
            frame = frame.binding(stand_in, computer.value(part, frame))
        margin, huge = arb(1) if self._must_shrink else slowly.sqrt(), _beyond(left)

        def is_enough(constant: arb) -> bool:
            computer.work = 0
            values = list(self._right_values(frame, constant, margin, huge))
            if not values:
                return bool(constant > 1)  # it is so large that the right side can be anything
            is_above, is_below = all(left > value for value in values), all(left < value for value in values)
            return not ((is_above and ">" not in self._sign) or (is_below and "<" not in self._sign))

        return is_enough

    def _values_at(self, size: fmpq) -> Iterator[tuple[Expr, fmpq]]:
        growth, interpretation = self._growth, self._computer.world.interpretation
        defined = {each.use for each in interpretation.definitions}
        if interpretation.magnitudes == "large sizes" and not growth.vanishes:
            yield from ((other, fmpq(size.p.isqrt())) for other in {*_USUAL_SIZES, *growth.tracked} - defined)
        elif interpretation.magnitudes == "logarithmic sizes":
            yield from ((other, fmpq(size.p.bit_length())) for other in {*growth.tracked} - defined)
        yield growth.symbol, 1 / size if growth.vanishes else size

    def _right_values(self, frame: Frame, constant: arb, slowly: arb, huge: arb) -> Iterator[Value]:
        """With each order term at the ends of its range, and at its most ordinary."""
        zero = fmpq(0)
        choices: dict[str, list[tuple[Value, Value]]] = {  # of its factor and its excess
            "O": [(-constant, zero), (constant, zero), (1 / huge, zero)],
            "o": [(-constant / slowly, zero), (constant / slowly, zero), (1 / huge, zero)],
            "Theta": [(1 / constant, zero), (constant, zero)],
            "Omega": [(1 / constant, zero), (huge, huge)],  # however small its argument is, it has no upper limit
            "omega": [(slowly / constant, zero), (huge, huge), (1 / constant, zero)],
        }
        for chosen in product(*(choices[term.kind] for term in self._terms)):
            bound = dict(frame.bound)
            for term, values in zip(self._terms, chosen, strict=True):
                bound[term.factor], bound[term.excess] = values
            with suppress(UndecidedError, UndefinedError):
                yield self._computer.number(self._right, Frame(bound))


@lru_cache(maxsize=256)
def _closed_form(total: Expr, wholes: tuple[Expr, ...], growing: Expr) -> Expr:
    """The sum itself if none is found."""
    conditions = [*map(integer, wholes), *(each > 0 for each in total.symbols), growing >= 1000]
    with working_at_most(0.3), suppress(StuckError, KeyError):
        if not opaque.has_opaque(total):
            return with_sums_closed(domain_for(total.symbols, conditions), canonical(total)).value
    return total


def _beyond(value: Value) -> arb:
    """Far larger than the value and its reciprocal, even where that is exponential in the growing symbol."""
    size = abs(arb(value))
    return arb(2) ** 30_000 * (size.max(1 / size) if size > 0 else 1)


def _least(is_enough: Callable[[arb], bool], smallest: int) -> int | None:
    """The least constant that is enough, as an exponent of `_constant`."""
    if is_enough(_constant(smallest)):
        return smallest
    if not is_enough(_constant(_LARGEST)):
        return None
    low, high = smallest, _LARGEST
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(_constant(middle)) else (middle, high)
    return high


def _constant(exponent: int) -> arb:
    return arb(2 ** (exponent / _STEPS))
