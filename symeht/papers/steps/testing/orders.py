"""Order terms, along a growing symbol.

Each term on the left is given a value of its order. Those on the right may be anything within a constant C of theirs.
The step fails if the C that it needs grows with the symbol, or for o and ω if it does not shrink.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product

from flint import arb, fmpq

from symeht.deadline import at_most
from symeht.expressions import uninterpreted as opaque
from symeht.expressions.arithmetic import ADD, MUL
from symeht.expressions.conditions import integer
from symeht.expressions.ranges import PRODUCT, SUM
from symeht.expressions.tree import Expr, ordered, rewritten, subtrees, symbol, symbols_in
from symeht.expressions.values import UndecidedError, UndefinedError, Value, computing_with
from symeht.papers.proof_kernel.terms import StuckError, canonical
from symeht.papers.proof_search.closed_forms import with_sums_closed
from symeht.papers.proof_search.domain import domain_for
from symeht.papers.steps.claim import Relation
from symeht.papers.steps.testing.computing import Computer, Frame
from symeht.papers.steps.testing.letters import name_of
from symeht.papers.steps.testing.worlds import MeaninglessError

ORDERS = tuple(opaque.ORDERS.values())
_PRECISION = 3500
_MAX_TERMS = 3
_STEPS = 32  # in which a constant is doubled
_SMALLEST, _LARGEST = -64 * _STEPS, 40 * _STEPS
_SHRINKING = 0.9  # ln ln ln n / ln ln n does so much between the far sizes
# Two sizes, and by how much more than this C may grow between them. ln n grows eightfold between the first two.
_FAR, _NEAR = (fmpq(10) ** 40, fmpq(10) ** 320, 2.0), (fmpq(20), fmpq(320), 2.5)


def holds_in_the_limit(relation: Relation, computer: Computer) -> bool:
    """As n grows; in a step without n, as one of its symbols grows or vanishes."""
    terms = [part for side in (relation.lhs, relation.rhs) for part in subtrees(side) if part.head in ORDERS]
    free = relation.lhs.symbols | relation.rhs.symbols
    candidates = [symbol("n")] if symbol("n") in free else ordered(symbols_in(*terms) & free or free)[:3]
    if not candidates:
        raise MeaninglessError("an order term has no symbol that could grow")
    for growing in candidates:
        is_count = computer.world.roles.is_whole(name_of(growing), by_convention=True)
        for exponent in (1,) if is_count else (1, -1):
            if _Growth(relation, computer, growing, exponent).holds():
                return True
    return False


class _Growth:
    def __init__(self, relation: Relation, computer: Computer, growing: Expr, exponent: int) -> None:
        self._sign, self._computer, self._growing, self._exponent = relation.sign, computer, growing, exponent
        self._terms: list[dict[Expr, Expr]] = [{}, {}]  # of each side, by the symbol that stands for it
        self._sides = [self._with_stand_ins(side, place) for place, side in enumerate((relation.lhs, relation.rhs))]
        self._fixed: dict[Expr, Expr] = {}  # the parts on the right that no constant changes, by their stand-ins
        self._sides[1] = self._with_fixed_parts(self._sides[1])
        kinds = {term.head.name for term in self._terms[1].values()}
        self._must_shrink = bool(kinds) and kinds <= {"o", "omega"}
        if len(self._terms[1]) > _MAX_TERMS:
            raise MeaninglessError("there are too many order terms")

    def _with_stand_ins(self, side: Expr, place: int) -> Expr:
        def change(part: Expr) -> Expr:
            if part.head not in ORDERS:
                return self._closed(part) if part.head in (SUM, PRODUCT) else part
            self._terms[place][stand_in := symbol(f"order term {place} {len(self._terms[place])}")] = part
            return stand_in

        return rewritten(side, change)

    def _with_fixed_parts(self, part: Expr) -> Expr:
        if part.args and part.symbols.isdisjoint(self._terms[1]):
            self._fixed[stand_in := symbol(f"fixed part {len(self._fixed)}")] = part
            return stand_in
        return part.with_args([*map(self._with_fixed_parts, part.args)]) if part.head in (ADD, MUL) else part

    def _closed(self, total: Expr) -> Expr:
        roles = self._computer.world.roles
        wholes = [each for each in total.symbols if roles.is_whole(name_of(each), by_convention=True)]
        return _closed_form(total, tuple(ordered(wholes)), self._growing)

    def holds(self) -> bool:
        with computing_with(_PRECISION, _PRECISION):
            try:
                return self._is_bounded(*_FAR)
            except MeaninglessError:
                return self._is_bounded(*_NEAR)

    def _is_bounded(self, small: fmpq, large: fmpq, allowed: float) -> bool:
        after = self._exponent_needed(large)
        if after is None or after == _SMALLEST:
            return after is not None
        before = self._exponent_needed(small)
        growth = _SHRINKING if self._must_shrink else allowed
        return before is None or bool(_constant(after) < growth * _constant(before))

    def _exponent_needed(self, size: fmpq) -> int | None:
        frame = Frame().binding(self._growing, size**self._exponent)
        if self._computer.world.interpretation.magnitudes == "large sizes":  # the other sizes grow too
            sizes = {symbol("lambda"), symbol("mu"), symbol("m"), *symbols_in(*self._terms[1].values())}
            for other in sizes - {self._growing}:
                frame = frame.binding(other, fmpq(size.p.isqrt()))
        slowly, self._computer.work = arb(size).log(), 0
        for stand_in, term in self._terms[0].items():
            scale = {"o": 1 / slowly, "omega": slowly}.get(term.head.name, arb(1))
            frame = frame.binding(stand_in, self._computer.number(term.args[0], frame) * scale)
        left = self._computer.number(self._sides[0], frame)
        for stand_in, part in self._fixed.items():
            frame = frame.binding(stand_in, self._computer.value(part, frame))
        margin, smallest = (arb(1), _SMALLEST) if self._must_shrink else (slowly.sqrt(), 0)
        return _least(lambda constant: self._is_within(left, frame, constant, margin), smallest)

    def _is_within(self, left: Value, frame: Frame, constant: arb, slowly: arb) -> bool:
        values = list(self._right_values(frame, constant, slowly, _beyond(left)))
        if not values:
            return bool(constant > 1)  # it is so large that the right side can be anything
        is_above, is_below = all(left > value for value in values), all(left < value for value in values)
        return not ((is_above and ">" not in self._sign) or (is_below and "<" not in self._sign))

    def _right_values(self, frame: Frame, constant: arb, slowly: arb, huge: arb) -> Iterator[Value]:
        """With each order term at the ends of its range, and at its most ordinary."""
        ends = {
            "O": (-constant, constant),
            "o": (-constant / slowly, constant / slowly),
            "Theta": (1 / constant, constant),
            "Omega": (1 / constant, huge),
            "omega": (slowly / constant, huge),
        }
        for factors in product(*((*ends[term.head.name], None) for term in self._terms[1].values())):
            corner = frame
            for (stand_in, term), factor in zip(self._terms[1].items(), factors, strict=True):
                usual = 1 / huge if term.head.name in "Oo" else 1 / constant
                size = abs(arb(self._computer.number(term.args[0], corner)))
                if factor is huge:  # however small its argument is, such a term has no upper limit
                    size = size.max(1)
                corner = corner.binding(stand_in, size * (usual if factor is None else factor))
            with suppress(UndecidedError, UndefinedError):
                yield self._computer.number(self._sides[1], corner)


@lru_cache(maxsize=256)
def _closed_form(total: Expr, wholes: tuple[Expr, ...], growing: Expr) -> Expr:
    """The sum itself if none is found."""
    conditions = [*map(integer, wholes), *(each > 0 for each in total.symbols), growing >= 1000]
    with at_most(0.3), suppress(StuckError, KeyError):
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
