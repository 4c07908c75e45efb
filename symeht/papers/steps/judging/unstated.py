"""A paper states much in words. A counterexample counts only if no such words could rule it out."""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

from symeht.expressions.conditions import IN_INTEGERS, IN_REALS, integer
from symeht.expressions.evaluation import holds_at
from symeht.expressions.functions import BINOMIAL, FACTORIAL, HARMONIC, INFINITY
from symeht.expressions.ranges import is_range
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, number, ordered, substituted, symbols_in
from symeht.expressions.uninterpreted import outer_subtrees, outer_symbols
from symeht.papers.proof_search.decision import Decision, Verdict, domain_for, point_text, related
from symeht.papers.proof_search.time_limit import result_in_time
from symeht.papers.steps.claim import Claim, Hypothesis, PaperContext, Relation, cited
from symeht.papers.steps.judging.relations import judge_relation
from symeht.papers.steps.testing.domains import may_be_fractional
from symeht.papers.steps.testing.letters import TWO_VALUES, may_have_two_values

_COUNTERS = ("n", "m", "k", "i", "j", "d", "N", "L", "t", "q", "r", "ell", "lambda", "mu")  # usually whole numbers
_OF_COUNTS = (BINOMIAL, FACTORIAL, HARMONIC)  # papers write these of whole numbers only
_ORDINARY = [Fraction(value) for value in ("2", "7", "1/3", "1000", "1/1000", "9/10", "1000000000")]
_MAX_TRIALS, _MAX_BITS = 24, 4
_HINT = "say so with `% symeht: assume`"


def judge_in_paper(claim: Claim, context: PaperContext, seconds: float) -> tuple[Decision, list[Hypothesis]]:
    """The verdict, and the hypotheses from the text that it rests on."""
    relation, explicit = claim.relation, claim.conditions
    extra = [each for each in context.given if each.condition not in explicit]
    bearing = related(relation.symbols, [*explicit, *(each.condition for each in extra)])
    extra = [each for each in extra if each.condition in bearing]
    if not context.has_directives:
        reason = "it counts something, and has no stated type"
        extra += [Hypothesis(part, claim.place, reason) for part in _counts(relation, bearing)]
    conditions = [*explicit, *(each.condition for each in extra)]
    decision = judge_relation(relation, conditions, seconds)
    if decision.verdict == Verdict.PROVED and extra:
        alone = judge_relation(relation, explicit, min(seconds, 1.0))
        return (alone, []) if alone.verdict == Verdict.PROVED else (decision, extra)
    if decision.verdict in (Verdict.PROVED, Verdict.ASSUMED):
        return decision, []
    decision, conditions = _for_whole_numbers(claim, decision, conditions, seconds)
    if decision.counterexample is not None:
        decision, conditions = _within_possible(claim, decision, conditions, context.possible, seconds)
    decision = _despite_unstated(claim, context, decision, conditions, seconds)
    return decision if context.has_directives else _despite_rounding(relation, decision), []


def _despite_rounding(relation: Relation, decision: Decision) -> Decision:
    """Who sums up to log n or ε n takes that for a whole number."""
    if (point := decision.counterexample) is None:
        return decision
    ranges = [part for side in (relation.lhs, relation.rhs) for part in outer_subtrees(side) if is_range(part)]
    for lower, upper in (each.args[2:] for each in ranges):
        fractional = [end for end in (lower, upper) if may_be_fractional(end)]
        is_meant = [*map(integer, fractional), *([lower <= upper] if fractional and upper is not INFINITY else [])]
        if not all(_certainly_holds(condition, point) for condition in is_meant):
            reason = f"it fails at {point_text(point)}, where {to_text(fractional[0])} may not be a limit that is meant"
            return Decision(Verdict.UNKNOWN, f"{reason}; to claim it there too, {_HINT}")
    return decision


def _typed(conditions: Sequence[Expr]) -> set[Expr]:
    return {condition.args[0] for condition in conditions if condition.head in (IN_INTEGERS, IN_REALS)}


def is_count(part: Expr) -> bool:
    """Whether its limits or its arguments are whole in a paper."""
    return is_range(part) or part.head in _OF_COUNTS


def _counted(relation: Relation) -> frozenset[Expr]:
    """The free symbols in the limits of sums, and in functions of whole numbers."""
    counts: list[Expr] = []
    for part in (*outer_subtrees(relation.lhs), *outer_subtrees(relation.rhs)):
        if is_range(part):
            counts += part.args[2:]
        elif part.head in _OF_COUNTS:
            counts += part.args
    return relation.symbols & frozenset().union(*map(outer_symbols, counts))


def _is_counter(symbol: Expr) -> bool:
    return symbol.name.rstrip("0123456789") in _COUNTERS


def _names(symbols: Sequence[Expr]) -> str:
    return ", ".join(symbol.name for symbol in symbols)


def _counts(relation: Relation, conditions: Sequence[Expr]) -> Iterator[Expr]:
    """What goes without saying: the n of a sum up to n is a natural number."""
    for symbol in ordered(filter(_is_counter, _counted(relation) - _typed(conditions))):
        yield integer(symbol)
        if symbol not in symbols_in(*conditions):
            yield symbol >= 0


def _for_whole_numbers(
    claim: Claim, decision: Decision, conditions: list[Expr], seconds: float
) -> tuple[Decision, list[Expr]]:
    """A refutation has to give whole values to the symbols that look like counts."""
    undirected = claim.relation.symbols - symbols_in(*claim.stated)
    wholes = ordered((_counted(claim.relation) | set(filter(_is_counter, undirected))) - _typed(conditions))
    narrowed, point = [*conditions, *map(integer, wholes)], decision.counterexample
    if not wholes or (point is not None and all(point[symbol.name].denominator == 1 for symbol in wholes)):
        return decision, narrowed
    again = judge_relation(claim.relation, narrowed, seconds)
    if again.verdict == Verdict.PROVED:
        return Decision(Verdict.UNKNOWN, f"it holds for whole {_names(wholes)}; if that is meant, {_HINT}"), narrowed
    return again, narrowed


def _within_possible(
    claim: Claim, decision: Decision, conditions: list[Expr], possible: Sequence[Hypothesis], seconds: float
) -> tuple[Decision, list[Expr]]:
    """A refutation has to respect whatever else the text may be assuming."""
    bearing = related(claim.relation.symbols, [*conditions, *(each.condition for each in possible)])
    doubtful = [each for each in possible if each.condition in bearing and each.condition not in conditions]
    if not doubtful:
        return decision, conditions

    rivals: list[Hypothesis] = []
    with suppress(ArithmeticError, ValueError, RecursionError):
        candidates = [each.condition for each in doubtful]
        if (choice := result_in_time(_consistent, conditions, candidates, seconds=seconds)) is None:
            doubtful = doubtful[::-1]
        else:
            doubtful, rivals = ([doubtful[place] for place in places] for places in choice)
    narrowed = [*conditions, *(each.condition for each in doubtful)]
    again = judge_relation(claim.relation, narrowed, seconds)
    if again.verdict == Verdict.REFUTED and not rivals:
        return again, narrowed
    if again.verdict == Verdict.REFUTED:  # which of them is meant was a guess
        decision, doubtful = again, rivals
    point = decision.counterexample or {}
    broken = [each for each in doubtful if certainly_fails(each.condition, point)] or doubtful
    if not broken:
        return decision, conditions
    says = f"{cited([broken[0].place], claim.place)} has {to_text(broken[0].condition)}"
    return Decision(Verdict.UNKNOWN, f"it fails at {point_text(point)}, but {says}; if that applies, {_HINT}"), narrowed


def _consistent(conditions: list[Expr], candidates: list[Expr]) -> tuple[list[int], list[int]]:
    """The places of the nearest candidates that can hold together, and of those that only these exclude."""

    def can_hold(*places: int) -> bool:
        together = [*conditions, *(candidates[at] for at in places)]
        return not domain_for(symbols_in(*together), together).is_empty

    kept, rivals = list[int](), list[int]()
    for place in reversed(range(len(candidates))):
        if can_hold(*kept, place):
            kept.append(place)
        elif can_hold(place):
            rivals.append(place)
    return kept, rivals


def _certainly_holds(condition: Expr, point: Mapping[str, Fraction]) -> bool:
    return _truth_of(condition, point) is True


def certainly_fails(condition: Expr, point: Mapping[str, Fraction]) -> bool:
    return _truth_of(condition, point) is False


def _truth_of(condition: Expr, point: Mapping[str, Fraction]) -> bool | None:
    """The point may leave some of its symbols open."""
    with suppress(ArithmeticError, KeyError):
        return holds_at(condition, {symbol: point[symbol.name] for symbol in condition.symbols}, max_terms=100)
    return None


def _despite_unstated(
    claim: Claim, context: PaperContext, decision: Decision, conditions: list[Expr], seconds: float
) -> Decision:
    relation, declared = claim.relation, symbols_in(*claim.stated, *claim.local) | context.quantified
    own = relation.symbols
    free = ordered(own | symbols_in(*related(own, conditions)))  # n ≥ n_0 says nothing until n_0 is known
    unstated = [symbol for symbol in free if symbol not in declared or symbol.name in context.loose]
    if not unstated or _HINT in decision.reason:
        return decision
    advice = f"if {_names(unstated)} {'has' if len(unstated) == 1 else 'have'} a narrower range, {_HINT}"
    if decision.counterexample is None:
        return replace(decision, reason=f"{decision.reason}; {advice}")
    ranged = symbols_in(*(each.condition for each in context.given))
    # Any other symbol may be defined by this very step.
    known = (ranged & own) | _counted(relation) | (outer_symbols(relation.lhs) & outer_symbols(relation.rhs))
    free_to_vary = all(symbol in known and symbol.name not in context.loose | context.equated for symbol in unstated)
    if free_to_vary and (kind := _holds_for_two_values(relation, conditions, unstated)):
        return Decision(Verdict.UNKNOWN, f"it fails at {point_text(decision.counterexample)}, but holds for {kind}")
    if free_to_vary and (ordinary := _fails_everywhere(relation, conditions, unstated, seconds)) is not None:
        return ordinary
    return Decision(Verdict.UNKNOWN, f"it fails at {point_text(decision.counterexample)}; {advice}")


def _holds_for_two_values(relation: Relation, conditions: Sequence[Expr], unstated: list[Expr]) -> str:
    """For which of `TWO_VALUES`, if for any."""
    letters = list(filter(may_have_two_values, unstated))
    for kind, values in TWO_VALUES.items() if 0 < len(letters) <= _MAX_BITS else ():
        points = (dict(zip(letters, map(number, each), strict=True)) for each in product(values, repeat=len(letters)))
        if all(_judged_at(point, relation, conditions, 1.0).verdict == Verdict.PROVED for point in points):
            return kind
    return ""


def _judged_at(point: Mapping[Expr, Expr], relation: Relation, conditions: Sequence[Expr], seconds: float) -> Decision:
    pinned = Relation(substituted(relation.lhs, point), relation.sign, substituted(relation.rhs, point))
    return judge_relation(pinned, [substituted(part, point) for part in conditions], seconds)


def _fails_everywhere(
    relation: Relation, conditions: Sequence[Expr], unstated: list[Expr], seconds: float
) -> Decision | None:
    """A refutation, if the step fails at small, large and fractional values alike, in either order."""
    refutations = []
    for values in _trials(unstated, conditions):
        point = dict(zip(unstated, map(number, values), strict=True))
        decision = _judged_at(point, relation, conditions, min(seconds, 1.0))
        if decision.verdict == Verdict.PROVED:
            return None
        if decision.counterexample is not None:
            named = {symbol.name: value for symbol, value in zip(unstated, values, strict=True)}
            refutations.append(replace(decision, counterexample=named | decision.counterexample))
    return refutations[0] if len(refutations) >= 3 else None


def _trials(symbols: list[Expr], conditions: Sequence[Expr]) -> list[tuple[Fraction, ...]]:
    """Each value of each symbol comes up, with all others at the same rank, before the random mixtures do."""
    axes = [
        [value for value in _ORDINARY if not any(certainly_fails(part, {symbol.name: value}) for part in conditions)]
        for symbol in symbols
    ]
    if not all(axes):
        return []
    generator = random.Random(0)
    trials = [tuple(axis[rank % len(axis)] for axis in axes) for rank in range(len(_ORDINARY))]
    trials += [tuple(map(generator.choice, axes)) for _ in range(10 * _MAX_TRIALS)]
    return list(dict.fromkeys(trials))[:_MAX_TRIALS]
