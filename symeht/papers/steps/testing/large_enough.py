"""Papers leave it unsaid that n is large, and that a constant is chosen to fit."""

from collections.abc import Iterator, Set
from dataclasses import replace

from symeht.expressions.functions import HARMONIC
from symeht.expressions.tree import Expr, number, ordered, symbol
from symeht.expressions.uninterpreted import LOGARITHMS, has_opaque
from symeht.papers.steps.claim import Definition, Relation
from symeht.papers.steps.testing.ingredients import cancelled
from symeht.papers.steps.testing.interpretations import Interpretation, Outsize, Scale, also
from symeht.papers.steps.testing.letters import is_capital, name_of
from symeht.papers.steps.testing.roles import CONSTANT, COUNTERS, SHARES, SIZES

_MAX_SIZES = 3  # that are each tried as the large one
_N, _LARGE_CONSTANT = symbol("n"), number(1000)


def with_one_letter_large(start: Interpretation, step: Relation) -> Iterator[Interpretation]:
    whole = step.both_sides
    if has_opaque(whole):
        return
    scales: tuple[Scale, ...] = ("large", "huge", "vast") if whole.has(*LOGARITHMS, HARMONIC) else ("large",)
    letters = cancelled(step).both_sides.symbols
    for size in [each for each in ordered(letters) if _may_be_large(each, letters)][:_MAX_SIZES]:
        for scale in scales:
            yield replace(start, outsize=Outsize(size.name, scale), proviso=f"for very large {size.name}")
    constants = [each for each in ordered(step.lhs.symbols & step.rhs.symbols) if CONSTANT.fullmatch(each.name)]
    for constant in constants[:1]:
        definitions = (*start.definitions, Definition(constant, (), _LARGE_CONSTANT))
        beyond_it = Outsize("n", "huge")  # n outgrows any constant
        proviso = f"for a large constant {constant.name}"
        yield replace(start, definitions=definitions, outsize=beyond_it, proviso=proviso)


def _may_be_large(letter: Expr, letters: Set[Expr]) -> bool:
    """An index such as k stays below a size."""
    if letter.name in SIZES or letter.name == "t":
        return True
    return len(letters) == 1 and letter.name not in SHARES and not CONSTANT.fullmatch(letter.name)


def with_constants_beside_n(start: Interpretation, step: Relation) -> Iterator[Interpretation]:
    """If no other letter is one that often depends on n."""
    whole = step.both_sides
    others = whole.symbols - {_N}
    are_constants = all(name_of(each) not in (*COUNTERS, "p", "q") and not is_capital(each.name) for each in others)
    if _N in whole.symbols and are_constants and not has_opaque(whole):
        yield replace(start, outsize=Outsize("n", "large"), proviso=also(start, "for very large n"))
