r"""What the dots of 1 + 2 + \dots + n or n (n-1) \cdots (n-k+1) stand for.

A part of a term beside the dots is taken for a counter. The pattern that explains the most neighbours wins.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from symeht.expressions.arithmetic import ADD, LN, MUL, POW, E
from symeht.expressions.functions import INFINITY
from symeht.expressions.ranges import PRODUCT, SUM, is_range
from symeht.expressions.tree import (
    CALL,
    MINUS_ONE,
    ONE,
    ZERO,
    Expr,
    Head,
    call,
    fresh_symbol,
    node,
    number,
    rewritten,
    simplified,
    substituted,
    subtrees,
    symbol,
    symbols_in,
)
from symeht.expressions.uninterpreted import APPLIED, FAMILY, as_list, has_indefinite
from symeht.papers.parsing.series import power_series
from symeht.typesetting.letters import STYLES

_MAX_SIZE = 40  # of a term; the search is cubic in it
_MAX_NEIGHBOURS = 6
_SUBSCRIPTED = re.compile(rf"((?:(?:{STYLES})_)?[A-Za-z]+?)_?(?:(\d+)|(?<=_)([A-Za-z]|ell|lambda|mu|delta|tau|nu))")


class _Pattern(NamedTuple):
    """The term before the dots is `term` at `start`, and the one after them is `term` at `end`."""

    term: Expr
    counter: Expr
    start: Expr
    end: Expr

    def at(self, value: Expr) -> Expr:
        return _normal(substituted(self.term, {self.counter: value}))

    def explains(self, neighbours: Sequence[Expr], first: Expr, step: int) -> int:
        """How many of them it explains, going away from the dots; 0 if one that looks alike breaks it."""
        for place, neighbour in enumerate(neighbours):
            if self.at(first + step * place) is not _normal(neighbour):
                return 0 if not place or _look_alike(neighbour, neighbours[place - 1]) else place
        return len(neighbours)


class _Match(NamedTuple):
    before: int  # how many terms it explains on each side
    after: int
    pattern: _Pattern

    @property
    def limits(self) -> tuple[Expr, Expr]:
        """Of the counter, over the dots and the terms that it explains."""
        _, _, start, end = self.pattern
        return _normal(start - (self.before - 1)), _normal(end + (self.after - 1))


def filled_in(joint: Head, parts: Sequence[Expr], gaps: Sequence[int]) -> Expr | None:
    """The sum or product (`joint` is ADD or MUL) that has dots after so many parts. None if a pattern is not clear."""
    done = list(parts[: gaps[0]])
    for start, end in pairwise([*gaps, len(parts)]):
        if start == end < len(parts):
            return None
        is_general_term = start != gaps[0] and is_range(done[-1])  # as the i of 1 + … + i + … + n was
        joined = _further(done, parts[start:end]) if is_general_term else _across_gap(joint, done, parts[start:end])
        if joined is None:
            return None
        done = joined
    return node(joint, *done)


def _further(done: Sequence[Expr], after: Sequence[Expr]) -> list[Expr] | None:
    """The last of them runs on to the term after the dots, or without end."""
    *earlier, run = done
    term, counter, lower, upper = run.args
    if not after:
        return [*earlier, run.with_args([term, counter, lower, INFINITY])] if upper.is_symbol else None
    pattern, last = _Pattern(term, counter, lower, upper), _with_members(after[0])
    for end in filter(_may_count, subtrees(last)):
        if pattern.at(end) is _normal(last):
            return [*earlier, run.with_args([term, counter, lower, end]), *after[1:]]
    return None


def _across_gap(joint: Head, before: Sequence[Expr], after: Sequence[Expr]) -> list[Expr] | None:
    for left, right in ((before, after), (after[::-1], before[::-1])):
        if not left or (match := _best_match(left, right)) is None:
            continue
        (term, counter, _, _), (lower, upper) = match.pattern, match.limits
        whole = node(SUM if joint is ADD else PRODUCT, term, counter, lower, upper if right else INFINITY)
        if left is before:
            return [*left[: len(left) - match.before], whole, *right[match.after :]]
        return [*reversed(right[match.after :]), whole, *reversed(left[: len(left) - match.before])]
    if joint is ADD and not after and (series := power_series(before)):
        return [series]
    if joint is ADD and len(after) == 1 and (geometric := _geometric_sum(before, after[0])):
        return [geometric]
    return None


def _geometric_sum(first_terms: Sequence[Expr], last: Expr) -> Expr | None:
    """Such as n + n/2 + n/4 + … + 1, whose last term shows no counter."""
    terms = [simplified(each) for each in first_terms]
    if len(terms) < 3 or ZERO in (*terms, simplified(last)) or not symbols_in(terms[0], last) or has_indefinite(last):
        return None
    ratio, *others = {later / earlier for earlier, later in pairwise(terms)}
    if others or not ratio.is_rational or ratio.value <= 0 or ratio is ONE:
        return None
    counter, span = fresh_symbol("j", symbols_in(terms[0], last)), simplified(last) / terms[0]
    count = LN(span) / LN(ratio) if ratio.value > 1 else LN(1 / span) / LN(1 / ratio)
    return node(SUM, terms[0] * ratio**counter, counter, ZERO, count)


def _best_match(before: Sequence[Expr], after: Sequence[Expr]) -> _Match | None:
    left = [_with_members(term) for term in before[::-1][:_MAX_NEIGHBOURS]]
    right = [_with_members(term) for term in after[:_MAX_NEIGHBOURS]]
    if any(term.size > _MAX_SIZE for term in (left[0], *right[:1])):
        return None
    matches = []
    counter = fresh_symbol("j", symbols_in(*left, *right))
    patterns = _patterns(left[0], right[0] if right else None, counter)
    for pattern in chain(patterns, _with_several_counters(left, right[0], counter) if right and left[1:] else ()):
        explained = pattern.explains(left, pattern.start, -1)
        following = pattern.explains(right, pattern.end, 1) if explained else 0
        if following or (not right and explained > (1 if left[0].head is FAMILY else 2)):
            matches.append(_Match(explained, following, pattern))
    return max(matches, key=lambda match: match.before + match.after, default=None)


def extreme_over(first: Sequence[Expr], last: Sequence[Expr]) -> tuple[Expr, ...] | None:
    r"""The term, counter and limits for \max\{x_1, \dots, x_n\}, if they explain the whole list."""
    match = _best_match(first, last) if first and last else None
    if match is None or (match.before, match.after) != (len(first), len(last)):
        return None
    term, counter, _, _ = match.pattern
    return term, counter, *match.limits


def _patterns(last: Expr, following: Expr | None, counter: Expr) -> Iterator[_Pattern]:
    """With the smallest counter first, so that 1 + … + n² is a sum of squares."""
    model = last if following is None else following
    starts = dict.fromkeys([*map(number, range(5)), *filter(_may_count, subtrees(last))])
    for end in sorted(filter(_may_count, subtrees(model)), key=lambda part: part.size):
        everywhere = substituted(model, {end: counter})
        all_but_once = (each for each in _replaced_once(everywhere, counter, end) if counter in each.symbols)
        for term in dict.fromkeys([everywhere, *_replaced_once(model, end, counter), *all_but_once]):
            if following is None:
                yield _Pattern(term, counter, end, end)
                continue
            for start in (each for each in starts if not _are_of_one_family(each, end)):
                length = _normal(end - start)
                if length.value > 0 if length.is_rational else not (end.is_rational or _is_negative(length)):
                    yield _Pattern(term, counter, start, end)


def _are_of_one_family(start: Expr, end: Expr) -> bool:
    """As Z_{1i} and Z_{ni} are. It is their subscripts that count up."""
    return "_" in start.name and start.name.rpartition("_")[0] == end.name.rpartition("_")[0]


def _with_several_counters(before: Sequence[Expr], following: Expr, counter: Expr) -> Iterator[_Pattern]:
    """As in n/k · (n - 1)/(k - 1) ⋯ (n - k + 1)/1. The two terms before the dots show what goes up or down by one."""
    moving: list[Expr] = []

    def continued(last: Expr, earlier: Expr) -> Expr:
        step = _normal(last - earlier)
        if step in (ONE, MINUS_ONE) and _may_count(last):
            moving.append(node(ADD, last, step * counter))
            return moving[-1]
        is_alike = last.head is earlier.head and len(last.args) == len(earlier.args) and not last.head.binds
        return last.with_args(map(continued, last.args, earlier.args)) if is_alike else last

    term = continued(before[0], before[1])
    for part in moving[:1]:
        for end in filter(_may_count, subtrees(following)):
            yield _Pattern(term, counter, ZERO, _normal((end - part.args[0]) * part.args[1] / counter))


def _may_count(part: Expr) -> bool:
    if part.is_rational:
        return part.is_integer and part is not MINUS_ONE
    alternates = any(each.head is POW and each.args[0] is MINUS_ONE for each in subtrees(part))
    return part is not E and bool(part.symbols) and not part.has(FAMILY) and not alternates


def _is_negative(length: Expr) -> bool:
    """As 1 - k is, if its symbols are large."""
    terms = [term for term in (length.args if length.head is ADD else [length]) if term.symbols]
    return all(term.head is MUL and term.args[0].is_rational and term.args[0].value < 0 for term in terms)


def _replaced_once(whole: Expr, part: Expr, counter: Expr) -> Iterator[Expr]:
    if whole is part:
        yield counter
    elif not whole.head.binds:
        for place, argument in enumerate(whole.args):
            for changed in _replaced_once(argument, part, counter):
                yield whole.with_args([*whole.args[:place], changed, *whole.args[place + 1 :]])


def _with_members(term: Expr) -> Expr:
    """Outside a sum, a_1 and a_n are read as symbols. The index of a sum, such as i_1, has to stay one."""
    return rewritten(substituted(term, {each: _as_member(each) for each in term.symbols}), _as_applied_member)


def _as_applied_member(part: Expr) -> Expr:
    """Of M_1(t)."""
    if part.head is not CALL or not part.args or (member := _as_member(symbol(part.name))).is_symbol:
        return part
    return node(APPLIED, member, as_list(part.args))


def _as_member(part: Expr) -> Expr:
    match = _SUBSCRIPTED.fullmatch(part.name)
    if match is None or re.fullmatch(STYLES, match[1]):
        return part
    return node(FAMILY, call(match[1]), number(int(match[2])) if match[2] else symbol(match[3]))


def _look_alike(one: Expr, other: Expr) -> bool:
    if one.head is FAMILY and other.head is FAMILY:
        return one.args[0] is other.args[0]
    return one.head is other.head and one.symbols == other.symbols


def _normal(value: Expr) -> Expr:
    """Simplified, with numbers multiplied into sums."""

    def spread(part: Expr) -> Expr:
        if part.head is MUL and len(part.args) == 2 and part.args[0].is_rational and part.args[1].head is ADD:
            return ADD(*(part.args[0] * term for term in part.args[1].args))
        return part

    return simplified(rewritten(simplified(value), spread))
