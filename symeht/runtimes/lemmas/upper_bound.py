"""Upper bounds on E[T] in closed form, for Hamming fitness.

Each adds up the times to leave the distances d = 1..n, so it holds from every first population and for every tie rule.
"""

from typing import NamedTuple

from symeht.errors import InputError
from symeht.expressions.arithmetic import EXP, LN, E
from symeht.expressions.arranging import arranged
from symeht.expressions.functions import HARMONIC, MIN
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, Expr, ordered
from symeht.grades import Grade
from symeht.runtimes.lemmas.building import SPACE_NAMES
from symeht.runtimes.lemmas.closed_bound import ClosedBound, is_over_n, require_standard
from symeht.runtimes.lemmas.closed_times import MEAN_TIME
from symeht.runtimes.lemmas.definitions import put_in, used_definitions
from symeht.runtimes.lemmas.domain import conditions_on
from symeht.runtimes.lemmas.operators import Operator
from symeht.runtimes.lemmas.statement import Reason
from symeht.runtimes.lemmas.symbols import L, Q, d, k, lam, n, n1, n2, p, s, t, w, x, y
from symeht.runtimes.model.rate import read_number
from symeht.typesetting.prose import listed_prose, prose

_HALF, _THIRD = ONE / 2, ONE / 3


class _Theorem(NamedTuple):
    bound: Expr
    growth: Expr
    reasons: list[Reason]
    fixed: tuple[Expr, ...] = (L,)  # what the order's constant depends on
    conditions: tuple[Expr, ...] = ()


def require_one_position(given_q: object) -> None:
    if given_q is None or read_number("q", given_q) != 1:
        raise InputError(
            "q-bit mutation has an upper bound only for q = 1: with a larger q, a population at distance 1 "
            "never improves, so E[T] is infinite"
        )


def upper_bound(operator: Operator, rate: Expr | None) -> ClosedBound:
    """For `q-bit`, it takes q to be 1."""
    require_standard(operator)
    if rate is not None:
        theorem = _with_copies(rate)
    else:
        theorem = _without_copies(Q if operator.name == "offspring-fair" else L * n)
    setting = prose(
        r"On Hamming fitness, the $(@lambda + @lambda)$ algorithm with @operator mutation@rate needs "
        r"$O(@growth)$ generations for fixed @fixed. From every first population,",
        operator=operator.name,
        rate="" if rate is None else prose(" of rate $@rate$", rate=arranged(rate)),
        growth=arranged(theorem.growth),
        fixed=listed_prose([prose("$@each$", each=each) for each in theorem.fixed]),
    )
    return ClosedBound(
        title=f"Upper bound in closed form, {operator.name}, Hamming fitness",
        grade=Grade.PROVED,
        _conditions=(*conditions_on(lam, *operator.parameters), *theorem.conditions),
        _reasons=tuple(theorem.reasons),
        _hypotheses=setting,
        _lhs=MEAN_TIME,
        _relation=r"\le",
        _body=theorem.bound,
        _definitions=used_definitions(theorem.bound, [(w, (1 - p) ** n), *SPACE_NAMES]),
        _growth=theorem.growth,
        _order_conditions=tuple(f"fixed {each.name}" for each in theorem.fixed),
    )


def _with_copies(rate: Expr) -> _Theorem:
    """Copies of the best member take over, and then all of them try to improve."""
    growth = n * LN(n) / lam + n
    if rate is 1 / n:
        bound = E * L * n * HARMONIC(n) / lam + n * (13 + 6 * LN(L))
        opening = [
            Reason(prose(r"As $@n \ge 2$, a child is a copy with probability"), (1 - 1 / n) ** n, ONE / 4, r"\ge"),
            Reason(
                prose("A parent at distance $@d$ improves if one position alone mutates and is repaired, with chance"),
                d / (L * n) * (1 - 1 / n) ** (n - 1),
                d / (E * L * n),
                r"\ge",
            ),
        ]
        reasons = [*opening, *_takeover(copy=ONE / 4, patience=E * L * n, bound=bound)]
        return _Theorem(bound, growth, reasons, conditions=(n1 + n2 >= 2,))
    bound = n + (L * HARMONIC(n) / lam + 2) / (p * w) + n * LN(E * L) / (w * LN(2))
    sentence = prose(
        "A child is a copy with probability $@w$. A parent at distance $@d$ improves if just one position mutates and "
        "is repaired, which has chance at least $@d @p @w / @L$."
    )
    reasons = [Reason(sentence), *_takeover(copy=w, patience=L / (p * w), bound=bound)]
    # At rate 1 there are no copies. A condition on p itself would be dropped where the rate depends on n.
    can_copy = put_in(rate, {n: n1 + n2}) < 1 if n in rate.symbols else p < 1
    if is_over_n(rate):
        return _Theorem(bound, growth, reasons, (L, *ordered(rate.symbols - {n})), (can_copy,))
    growth = put_in((LN(n) / (p * lam) + 1 / p + n) / (1 - p) ** n, {p: rate})
    return _Theorem(bound, growth, reasons, conditions=(can_copy,))


def _takeover(copy: Expr, patience: Expr, bound: Expr) -> list[Reason]:
    """A child is a copy with probability at least `copy`, and improves on distance d with at least d/`patience`."""
    doubling = prose(
        r"Let the least distance be $@d$, and let $@k$ be the smaller of $@lambda$ and "
        r"$\lceil @L @n / (2 @d) \rceil$. Truncation keeps up to $@lambda$ members within distance $@d$. If a share "
        r"$@x$ of them is copied, where $0 \le @x \le 1$, the binary logarithm of their number grows by"
    )
    waiting = prose(
        r"That is a drift of at least $@copy$, and their number first reaches $@k$ at no more than $@L @n / @d$. "
        r"So that takes at most $@doubling_time$ generations on average. Then, if each improves with probability "
        r"$@s$, where $0 < @s \le 1$, the mean wait for an improvement is",
        copy=arranged(copy),
        doubling_time=arranged(LN(L * n / d) / (copy * LN(2))),
    )
    adding = prose(
        r"Here $1/@k$ is at most $1/@lambda + 2 @d / (@L @n)$. The least distance never grows, so the times for all "
        r"$@d$ add up to at most"
    )
    level = 1 + patience / (d * lam) + 2 * patience / (L * n) + LN(L * n / d) / (copy * LN(2))
    return [
        Reason(doubling, LN(1 + x) / LN(2), x, r"\ge"),
        Reason(waiting, 1 / (1 - (1 - s) ** k), 1 + 1 / (k * s), r"\le"),
        Reason(adding, SUM(level, d, 1, n), bound, r"\le"),
    ]


def _without_copies(patience: Expr) -> _Theorem:
    """A parent at distance d improves with probability at least d/`patience`.

    The best member's children fill the next distance, and the first of them to improve twice wins. As in the
    birthday problem, k of them are about √k times as fast as one.
    """
    speed_up = (2 / lam) ** _HALF + 1 / lam
    overhead = 11 * L ** (2 * _THIRD) * n if patience is L * n else 11 * (patience**2 * n) ** _THIRD
    bound = MIN(patience * HARMONIC(n), speed_up * patience * HARMONIC(n) + overhead)
    alone = prose(
        r"Let the least distance be $@d$; it never grows. A parent at distance $@d$ or more improves with probability "
        r"at least $@s = @chance$. Waiting for one best member gives the first bound,",
        chance=arranged(d / patience),
    )
    racing = prose(
        r"For the second, let $@k$ be the smaller of $@lambda$ and $\lceil @s^{-2/3} \rceil$. A best member's child "
        r"is within distance $@d + 1$, so after $@k - 1$ generations $@k$ members are. Put a token on each, and pass "
        r"it to the child when that is closer. After truncation the $@j$-th best member is no farther than the "
        r"$@j$-th best token, so the tokens can be put back on distinct members. Thus each token's bound on its "
        r"distance falls by one with probability $@s$ in each generation, independently, and two falls end the wait. "
        r"A token has had fewer than two after $@t + 1$ generations, for an integer $@t \ge 0$ and "
        r"$0 < @s < 1$, with probability"
    )
    jensen = prose(
        r"So the race lasts at most $2 + @X/@s$ generations, where $@X - \ln(1 + @X)$ is exponential with mean $1/@k$. "
        r"That function of $@X$ is convex and increasing, so by Jensen's inequality the mean of $@X$ is at most "
        r"$@y + @y^2/2$ with $@y = \sqrt{2/@k}$, because for $@y \ge 0$"
    )
    adding = prose(
        r"In all, distance $@d$ is left within $@k + 1 + (\sqrt{2/@k} + 1/@k)/@s$ generations on average. That is at "
        r"most $(\sqrt{2/@lambda} + 1/@lambda)/@s$ plus $2 + @s^{-1/3} + (1 + \sqrt{2}) @s^{-2/3}$. Sum over $@d$, "
        r"comparing with integrals: with $@x = @ratio$, so that $@x \ge 1$, these last terms add up to $@n$ "
        "times at most",
        ratio=arranged(patience / n),
    )
    reasons = [
        Reason(alone, SUM(patience / d, d, 1, n), patience * HARMONIC(n)),
        Reason(racing, (1 - s) ** t * (1 + s * t), EXP(-s * t) * (1 + s * t), r"\le"),
        Reason(jensen, LN(1 + y + y**2 / 2), y, r"\le"),
        Reason(
            adding,
            2 + 3 * x**_THIRD / 2 + 3 * (1 + (2 * ONE) ** _HALF) * x ** (2 * _THIRD),
            11 * x ** (2 * _THIRD),
            r"\le",
        ),
    ]
    return _Theorem(bound, n * LN(n) / lam**_HALF + n, reasons)
