"""`expand`: the leading terms of a formula."""

from dataclasses import replace
from typing import TYPE_CHECKING

from symeht.checking.formulas import formulas_of, with_usual_range
from symeht.errors import InputError, require_integer
from symeht.expanding.fitting import FEWEST_VALUES, fitted
from symeht.expanding.result import Expansion
from symeht.expressions.conditions import relation
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, number, symbols_in
from symeht.papers.parsing.inputs import ConditionalFormula, assumptions_of, growing_of, is_sympy, tree_of
from symeht.papers.proof_kernel.series.scale import OpenSignError
from symeht.papers.proof_kernel.terms import StuckError, require
from symeht.papers.proof_search.asymptotics.expansions import leading_terms
from symeht.papers.proof_search.asymptotics.regimes import regime_of
from symeht.papers.proof_search.decision import SECONDS, require_timeout
from symeht.papers.proof_search.neatening import neat
from symeht.papers.proof_search.time_limit import result_in_time

if TYPE_CHECKING:
    from symeht.expanding.times import Family

MAX_TERMS = 20


def expand(
    formula: object, growing: str = "n", terms: int = 3, *, assume: object = (), timeout: float = SECONDS
) -> Expansion:
    """The first terms of a formula's asymptotic series, with exact coefficients and the order of the rest.

    The formula is text, LaTeX, SymPy or a `Formula`. Its other symbols are fixed, within what `assume` says. It may
    also be a function from n to a space or problem and an algorithm, whose expected time is then expanded.

    >>> expand("n*H(n)", "n", 2)
    n*H(n) = n*ln(n) + euler*n + O(1)  [proved]
      as n grows, for n in Z, n >= 2
    """
    require_timeout(timeout)
    count, (variable, *others) = require_integer("terms", terms, 1, MAX_TERMS), growing_of(growing)
    if others:
        raise InputError("a series is taken as one symbol grows, such as n")
    if callable(formula) and not is_sympy(formula) and not isinstance(formula, ConditionalFormula):
        if assumptions_of(assume):
            raise InputError("assumptions are for formulas: the time of a model has no other symbols")
        return _of_time(formula, variable, count, timeout)
    (written,), conditions = formulas_of([formula], with_usual_range(assumptions_of(assume, formula), variable))
    if written.symbols and variable not in symbols_in(written, *(x for x in conditions if x.symbols & written.symbols)):
        raise InputError(f"{variable.name} is said to grow, but the formula has no such symbol")
    empty = Expansion(variable.name, tuple(map(to_text, conditions)), _formula=tree_of(formula))
    found = result_in_time(_expanded, empty, written, conditions, variable, count, seconds=timeout)
    return replace(empty, reason=f"stopped at the time limit of {timeout:g} s") if found is None else found


def _of_time(family: "Family", variable: Expr, count: int, seconds: float) -> Expansion:
    from symeht.expanding.times import closed_time, exact_times  # only a model needs the lemmas and the chains
    from symeht.runtimes.lemmas.closed_times import MEAN_TIME

    if (closed := closed_time(family, variable)) is not None:
        return replace(expand(closed, variable.name, count, timeout=seconds), _formula=MEAN_TIME)
    times, empty = exact_times(family, seconds), Expansion(variable.name, (), _formula=MEAN_TIME)
    if len(times) < FEWEST_VALUES:
        return replace(empty, reason=f"a fit needs {FEWEST_VALUES} exact times, and {len(times)} were found in time")
    empty = replace(empty, fitted_to=(min(times), max(times)))
    if (fit := fitted(times, count)) is None:
        return replace(empty, reason="the exact times fit no series in powers and one logarithm")
    terms = tuple((number(each.value), neat(fit.monomial(each.shape, variable), [variable])) for each in fit.terms)
    errors = tuple(each.error for each in fit.terms)
    return replace(
        empty, _terms=terms, _errors=errors, _remainder=neat(fit.monomial(fit.remainder, variable), [variable])
    )


def _expanded(empty: Expansion, written: Expr, conditions: list[Expr], variable: Expr, count: int) -> Expansion:
    try:
        regime = regime_of(relation(written, "=", 0), conditions, [variable])
        tied = [each.name for each in regime.varying if each in regime.claim.symbols]
        require(not tied, f"the assumptions tie {', '.join(tied)} to {variable.name} without saying how")
        terms, remainder = leading_terms(regime.growth(), regime.claim.args[0], count)
    except OpenSignError as error:
        gap = to_text(neat(error.gap, error.gap.symbols))
        return replace(empty, reason=f"it depends on whether {gap} is positive, 0 or negative: assume one of them")
    except (StuckError, RecursionError) as error:
        return replace(empty, reason=str(error))
    return replace(empty, _terms=tuple(terms), _remainder=remainder)
