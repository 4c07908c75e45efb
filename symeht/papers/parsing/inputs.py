"""Users' formulas and assumptions as trees, whether they come as text, as numbers, as a `Formula` or in SymPy.

SymPy is slow to load, so that is left until something of its own is given.
"""

import re
from collections.abc import Iterable
from fractions import Fraction
from numbers import Rational, Real
from typing import Protocol, runtime_checkable

from symeht.errors import InputError, LimitError
from symeht.expressions.laws import is_about_chance
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, number, ordered, substituted, symbol, symbols_in
from symeht.expressions.uninterpreted import opaque_in
from symeht.papers.parsing.text import grammar_for, growing_symbols, read_assumptions, read_expression
from symeht.papers.tex_source.tokens import ReadError, Token


@runtime_checkable
class ConditionalFormula(Protocol):
    """A formula that holds under conditions, as a lemma's `Formula` does."""

    @property
    def _tree(self) -> Expr: ...

    @property
    def _conditions(self) -> tuple[Expr, ...]: ...


def is_sympy(given: object) -> bool:
    return any(kind.__module__.startswith("sympy.") for kind in type(given).__mro__)


def expression_of(given: object) -> Expr:
    """As written, with nothing simplified. It can be evaluated."""
    expr = tree_of(given)
    if opaque := ordered(opaque_in(expr)):
        raise InputError(f"{to_text(opaque[0])[:40]} has no formula, so it cannot be evaluated")
    return expr


def tree_of(given: object) -> Expr:
    """As written. It may be opaque."""
    if isinstance(given, Expr):
        return given
    if isinstance(given, str):
        return read_expression(given)
    if isinstance(given, ConditionalFormula):
        return given._tree
    if isinstance(given, Real) and not is_sympy(given):
        return number(_exactly(given))
    from symeht.papers.parsing.sympy_input import formula_of

    return formula_of(given)


def _exactly(given: Real) -> Fraction:
    """A float is the decimal that it prints as."""
    if isinstance(given, Rational) and not isinstance(given, bool):
        return Fraction(int(given.numerator), int(given.denominator))
    if not re.fullmatch(r"-?[\d.]{1,400}(e[+-]?\d{1,3})?", str(given)):
        raise InputError(f"a number must be one such as 3, 0.05 or 1/26, not {str(given)[:40]!r}")
    return Fraction(str(given))


def assumptions_of(assume: object, *formulas: object) -> list[Expr]:
    """With whatever the formulas bring: a `Formula`'s conditions, a SymPy symbol's own assumptions."""
    given = list(assume) if isinstance(assume, Iterable) and not isinstance(assume, str) else [assume]
    conditions = []
    if in_sympy := [each for each in (*given, *formulas) if is_sympy(each)]:
        from symeht.papers.parsing.sympy_input import built_in_conditions

        conditions += built_in_conditions(*in_sympy)
    given += [part for each in formulas if isinstance(each, ConditionalFormula) for part in each._conditions]
    conditions += [condition for each in given for condition in _conditions_of(each)]
    spellings = other_spellings(" ".join(each for each in formulas if isinstance(each, str)))
    used = symbols_in(*conditions)
    renaming = {symbol(old): new for old, new in spellings.items() if new not in used}
    return list(dict.fromkeys(substituted(condition, renaming) for condition in conditions))


def refuse_chance(assumptions: Iterable[Expr], user: str) -> None:
    if any(map(is_about_chance, assumptions)):
        raise InputError(f"{user} takes no assumptions about random variables: those are for `check`")


def growing_of(names: object) -> tuple[Expr, ...]:
    if not isinstance(names, str):
        raise InputError(f"the symbols that grow are given as text, such as 'n', not as {type(names).__name__}")
    try:
        return growing_symbols(grammar_for(names, None, Token("")))
    except ReadError:
        raise InputError("name the symbols that grow, each once, as in n or n,lambda") from None


def _conditions_of(assumption: object) -> list[Expr]:
    if isinstance(assumption, Expr) and assumption.head.is_condition:
        return [assumption]
    if not isinstance(assumption, str):
        from symeht.papers.parsing.sympy_input import conditions_of

        return conditions_of(assumption)
    try:
        return read_assumptions(assumption)
    except ReadError as error:
        kind = LimitError if isinstance(error, LimitError) else InputError
        raise kind(f"in the assumptions, {error}") from None


def other_spellings(text: str) -> dict[str, Expr]:
    """Where formulas have only one of the two epsilons, an assumption may call it by the other's name."""
    has_round = "varepsilon" in text or ("ε" in text and "\\" in text)
    has_lunate = bool(re.search(r"(?<!var)epsilon|ϵ", text))
    if has_round == has_lunate:
        return {}
    return {"epsilon": symbol("varepsilon")} if has_round else {"varepsilon": symbol("epsilon")}
