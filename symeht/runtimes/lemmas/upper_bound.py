"""Upper bounds on E[T] in closed form, for Hamming fitness.

Each adds up the times to leave the distances d = 1..n, so it holds from every first population and for every tie rule.
"""

from typing import NamedTuple

from symeht.errors import InputError
from symeht.expressions.arithmetic import EXP, LN, E
from symeht.expressions.arranging import arranged
from symeht.expressions.functions import HARMONIC, MIN
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, TWO, Expr, ordered
from symeht.grades import Grade
from symeht.runtimes.lemmas.closed_bound import ClosedBound, is_over_n, require_standard
from symeht.runtimes.lemmas.closed_times import MEAN_TIME
from symeht.runtimes.lemmas.definitions import put_in, used_definitions
from symeht.runtimes.lemmas.domain import conditions_on
from symeht.runtimes.lemmas.groups import Groups
from symeht.runtimes.lemmas.operators import Operator
from symeht.runtimes.lemmas.statement import Reason
from symeht.runtimes.lemmas.symbols import L, Q, d, k, lam, n, n1, n2, p, q, s, t, w, x, y
from symeht.runtimes.model.rate import read_number
from symeht.typesetting.prose import Prose, listed_prose, prose

_HALF, _THIRD = ONE / 2, ONE / 3
_TIGHT = (
    r", and from a random start $\Theta\bigl(@growth\bigr)$ by the lower bound if $\ln @lambda$ is at most $\sqrt{@n}$"
)


class _Theorem(NamedTuple):
    bound: Expr
    growth: Expr
    reasons: list[Reason]
    fixed: tuple[Expr, ...] = (L,)  # what the order's constant depends on
    conditions: tuple[Expr, ...] = conditions_on(lam)
    is_tight: bool = False  # the lower bound has the same order


def require_one_position(given_q: object) -> None:
    if given_q is None or read_number("q", given_q) != 1:
        raise InputError(
            "q-bit mutation has an upper bound only for q = 1: with a larger q, a population at distance 1 "
            "never improves, so E[T] is infinite"
        )


def upper_bound(groups: Groups, operator: Operator, rate: Expr | None) -> ClosedBound:
    """For `q-bit`, it takes q to be 1."""
    require_standard(operator)
    if rate is not None:
        theorem = _with_copies(rate)
    else:
        theorem = _without_copies(Q if operator.name == "offspring-fair" else L * n)
    setting = prose(
        r"On Hamming fitness, the $(@lambda + @lambda)$ algorithm with @operator mutation@rate takes "
        r"$O\bigl(@growth\bigr)$ generations on average for fixed @fixed@tight. "
        "From every first population,",
        tight=prose(_TIGHT, growth=arranged(theorem.growth)) if theorem.is_tight else "",
        operator=operator.name,
        rate="" if rate is None else prose(" of rate $@rate$", rate=arranged(rate)),
        growth=arranged(theorem.growth),
        fixed=listed_prose([prose("$@each$", each=each) for each in theorem.fixed]),
    )
    return ClosedBound(
        title=f"Upper bound in closed form, {operator.name}, Hamming fitness",
        grade=Grade.PROVED,
        _conditions=conditions_on(lam, q) if operator.name == "q-bit" else theorem.conditions,
        _reasons=tuple(theorem.reasons),
        _hypotheses=groups.words(Prose(), prose("Let no position have more than $@L + 1$ values. ")) + setting,
        _lhs=MEAN_TIME,
        _relation=r"\le",
        _body=theorem.bound,
        _definitions=used_definitions(theorem.bound, [(w, (1 - p) ** n), *groups.space_names]),
        _growth=theorem.growth,
        _order_conditions=tuple(f"fixed {each.name}" for each in theorem.fixed),
        _is_tight=theorem.is_tight,
    )


def _with_copies(rate: Expr) -> _Theorem:
    """Copies of the best member take over, and then all of them try to improve."""
    growth = n * LN(n) / lam + n
    if rate is ONE:
        raise InputError("the upper bound needs a rate below 1, so that a child can be a copy")
    if rate is 1 / n:
        return _at_the_standard_rate(growth)
    bound = n + (L * HARMONIC(n) / lam + 2) / (p * w) + n * LN(E * L) / (w * LN(2))
    opening = prose(
        "A child is a copy with probability $@w$. A parent at distance $@d$ improves if one position alone mutates "
        "and is repaired, which has probability at least $@d @p @w / @L$."
    )
    reasons = [Reason(opening), *_takeover(copy=w, patience=L / (p * w))]
    conditions = (*conditions_on(lam), p > 0)
    if not _is_always_below_one(rate):
        conditions += (put_in(rate, {n: n1 + n2}) < 1,)
    if is_over_n(rate):
        return _Theorem(bound, growth, reasons, (L, *ordered(rate.symbols - {n})), conditions, is_tight=True)
    growth = put_in((LN(n) / (p * lam) + 1 / p + n) / (1 - p) ** n, {p: rate})
    return _Theorem(bound, growth, reasons, conditions=conditions)


def _is_always_below_one(rate: Expr) -> bool:
    return any(factor.is_rational and factor.value < 1 for factor in (rate, rate * n))


def _at_the_standard_rate(growth: Expr) -> _Theorem:
    per_distance = 13 + 6 * LN(L)
    copying = prose(r"Let $@n \ge 2$. A child is a copy with probability")
    improving = prose(
        r"Let $@d \ge 1$. A parent at distance $@d$ improves if one position alone mutates and is repaired, which "
        r"has probability at least"
    )
    reasons = [
        Reason(copying, (1 - 1 / n) ** n, ONE / 4, r"\ge"),
        Reason(improving, d / (L * n) * (1 - 1 / n) ** (n - 1), d / (E * L * n), r"\ge"),
        *_takeover(copy=ONE / 4, patience=E * L * n),
        Reason(prose("Finally,"), 1 + 2 * E + 4 * LN(E * L) / LN(2), per_distance, r"\le"),
    ]
    bound = E * L * n * HARMONIC(n) / lam + n * per_distance
    conditions = tuple(n1 + n2 >= 2 if each is (n1 + n2 >= 1) else each for each in conditions_on(lam))
    return _Theorem(bound, growth, reasons, conditions=conditions, is_tight=True)


def _takeover(copy: Expr, patience: Expr) -> list[Reason]:
    """A child is a copy with probability at least `copy`, and improves on distance d with at least d/`patience`."""
    doubling = prose(
        r"Suppose that the least distance is $@d$, and write $@k$ for the smaller of $@lambda$ and "
        r"$\lceil @L @n / (2 @d) \rceil$. Truncation keeps up to $@lambda$ members within distance $@d$. "
        r"Let $@x$ be the share of them that is copied in one generation. For $0 \le @x \le 1$, the binary logarithm "
        r"of their number grows by"
    )
    waiting = prose(
        r"That is a drift of at least $@copy$. Counting only copies, their number at most doubles, "
        r"so if it starts below $@k$, it first reaches $@k$ at no more than $@L @n / @d$. "
        r"By additive drift that takes at most $@time$ generations on average. "
        r"From then on, $@k$ members try to improve, each with probability at least $@s = @chance$. "
        r"For $0 < @s \le 1$ and an integer $@k \ge 1$, the mean wait is at most",
        copy=arranged(copy),
        time=arranged(LN(L * n / d) / (copy * LN(2))),
        chance=arranged(d / patience),
    )
    adding = prose(
        r"Here $1/@k$ is at most $1/@lambda + 2 @d / (@L @n)$, so the wait is at most $@wait$. The least distance "
        r"never grows. Add both times for every $@d$, with",
        wait=arranged(1 + patience / (d * lam) + 2 * patience / (L * n)),
    )
    return [
        Reason(doubling, LN(1 + x) / LN(2), x, r"\ge"),
        Reason(waiting, 1 / (1 - (1 - s) ** k), 1 + 1 / (k * s), r"\le"),
        Reason(adding, SUM(LN(L * n / d), d, 1, n), n * LN(E * L), r"\le"),
    ]


def _without_copies(patience: Expr) -> _Theorem:
    """A parent at distance d improves with probability at least d/`patience`.

    The best member's children fill the next distance, and the first of them to improve twice wins. As in the
    birthday problem, k of them are about √k times as fast as one.
    """
    alone = patience * HARMONIC(n)
    overhead = 11 * L ** (2 * _THIRD) * n if patience is L * n else 11 * (patience**2 * n) ** _THIRD
    bound = MIN(alone, ((2 / lam) ** _HALF + 1 / lam) * alone + overhead)
    waiting = prose(
        r"Suppose that the least distance is $@d$; it never grows. A parent at distance $@d$ or more improves with "
        r"probability at least $@s = @chance$. Waiting for one best member at each distance takes at most",
        chance=arranged(d / patience),
    )
    reasons = [Reason(waiting, SUM(patience / d, d, 1, n), alone), *_race(), *_overhead(patience)]
    return _Theorem(bound, n * LN(n) / lam**_HALF + n, reasons)


def _race() -> list[Reason]:
    tokens = prose(
        r"For the bound in $@lambda$, write $@k$ for the smaller of $@lambda$ and $\lceil @s^{-2/3} \rceil$. A best "
        r"member's child is within distance $@d + 1$, so after $@k - 1$ generations $@k$ members are. Put a token on "
        r"each, and pass it to the child when that is closer. After truncation the $@j$-th closest member is no "
        r"farther than the $@j$-th closest token, so the tokens can be put back on distinct members. Thus in each "
        r"generation the bound on each token's distance falls by one with probability at least $@s$, independently, "
        r"and two falls of one token end the wait. For $0 < @s \le 1$ and an integer $@t \ge 0$, a token has had fewer "
        r"than two in $@t + 1$ generations with probability at most"
    )
    jensen = prose(
        r"So the race is no longer than $2 + @X/@s$, where $@X - \ln(1 + @X)$ is exponential with mean $1/@k$. "
        r"That function of $@X$ is convex and increasing, so by Jensen's inequality the mean of $@X$ is at most "
        r"$\sqrt{2/@k} + 1/@k$. This uses, with $\sqrt{2/@k}$ for $@y$, that for $@y \ge 0$"
    )
    return [
        Reason(tokens, (1 - s) ** t * (1 + s * t), EXP(-s * t) * (1 + s * t), r"\le"),
        Reason(jensen, LN(1 + y + y**2 / 2), y, r"\le"),
    ]


def _overhead(patience: Expr) -> list[Reason]:
    adding = prose(
        r"In all, distance $@d$ is left within $@k + 1 + (\sqrt{2/@k} + 1/@k)/@s$ generations on average. That is at "
        r"most $(\sqrt{2/@lambda} + 1/@lambda)/@s$ plus the overhead $2 + @s^{-1/3} + (1 + \sqrt{2}) @s^{-2/3}$. "
        r"Add these times for every $@d$, with"
    )
    total = prose(
        r"Write $@x$ for $@ratio$. For $@x \ge 1$, the overheads add up to $@n$ times at most",
        ratio=arranged(patience / n),
    )
    larger = x ** (2 * _THIRD)
    return [
        Reason(adding, SUM(d**-_THIRD, d, 1, n), 3 * n ** (2 * _THIRD) / 2, r"\le"),
        Reason(prose("Likewise,"), SUM(d ** (-2 * _THIRD), d, 1, n), 3 * n**_THIRD, r"\le"),
        Reason(total, 2 + 3 * x**_THIRD / 2 + 3 * (1 + TWO**_HALF) * larger, 11 * larger, r"\le"),
    ]
