"""A lower bound on E[T] in closed form, for any fitness with one optimum."""

from dataclasses import replace

from symeht.errors import InputError
from symeht.expressions.arithmetic import ADD, EXP, LN
from symeht.expressions.arranging import arranged
from symeht.expressions.functions import MAX
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import TWO, Expr, ordered, symbol
from symeht.grades import Grade
from symeht.runtimes.lemmas.closed_bound import MODERATE_POPULATION, ClosedBound, is_over_n, require_standard
from symeht.runtimes.lemmas.closed_times import MEAN_TIME
from symeht.runtimes.lemmas.counting import SIZE
from symeht.runtimes.lemmas.definitions import Definition, put_in, used_definitions
from symeht.runtimes.lemmas.domain import conditions_on
from symeht.runtimes.lemmas.groups import Groups
from symeht.runtimes.lemmas.operators import Operator
from symeht.runtimes.lemmas.statement import Reason
from symeht.runtimes.lemmas.symbols import L, Q, k, lam, mu, n, p, q, r, t, x, y, z
from symeht.typesetting.prose import prose

m = symbol("m")
# The chances that one mutation repairs a given edge and a given operation.
_REPAIR = {
    "one-bit": (1 / n, 1 / (L * n)),
    "offspring-fair": (1 / Q, 1 / Q),
    "q-bit": (q / n, q / (L * n)),
    "bitwise": (p, p / L),
}


def lower_bound(groups: Groups, operator: Operator, rate: Expr | None) -> ClosedBound:
    by_repairs = _by_repairs(groups, operator, rate, first_members=lam)
    body, growth = MAX(LN(SIZE / lam) / LN(2) - 1, by_repairs._body), by_repairs._growth + n
    setting = prose(
        r"On any fitness with one optimum and from a uniformly random start, "
        r"the $(@lambda + @lambda)$ algorithm with @operator mutation takes "
        r"$\Omega\bigl(@growth\bigr)$ generations on average if $\ln @lambda$ is at most $\sqrt{@n}$. "
        r"For every $@lambda$,",
        operator=operator.name,
        growth=arranged(growth),
    )
    return replace(
        by_repairs,
        title=f"Lower bound in closed form, {operator.name}, any fitness with one optimum",
        _reasons=(*_doubling(), *by_repairs._reasons, Reason(prose(_ORDER))),
        _hypotheses=setting,
        _body=body,
        _definitions=used_definitions(body, _names(groups, operator)),
        _growth=growth,
        _order_conditions=(MODERATE_POPULATION,),
    )


def repair_bound(groups: Groups, operator: Operator, rate: Expr | None) -> ClosedBound:
    """For μ first members and λ children in a generation, whoever has them and whoever survives."""
    bound = _by_repairs(groups, operator, rate, first_members=mu)
    setting = prose(
        r"Let an algorithm start from $@mu$ genotypes, and make $@lambda$ children in each generation by @operator "
        r"mutation, with any choice of parents and any survival rule. On any fitness with one optimum it takes "
        r"$\Omega\bigl(@growth\bigr)$ generations on average if $\ln @mu$ is at most $\sqrt{@n}$. For every $@mu$,",
        operator=operator.name,
        growth=arranged(bound._growth),
    )
    order = prose("The order follows because $@m$ is at least $@n/2$, and $@r$ is at most an edge's chance of repair.")
    return replace(bound, _hypotheses=setting, _reasons=(*bound._reasons, Reason(order)))


def _by_repairs(groups: Groups, operator: Operator, rate: Expr | None, first_members: Expr) -> ClosedBound:
    require_standard(operator)
    if rate is not None and (taken := ordered(rate.symbols & {m, first_members})):
        raise InputError(f"the rate cannot be called {taken[0].name}: that name has another meaning here")
    body = (1 - r) / (r * lam) * LN(m / (1 + LN(first_members)))
    return ClosedBound(
        title=f"Lower bound for any selection, {operator.name}, any fitness with one optimum",
        grade=Grade.PROVED,
        _conditions=conditions_on(lam, first_members, *operator.parameters),
        _reasons=tuple(_repairing(groups, *_REPAIR[operator.name], first_members)),
        _lhs=MEAN_TIME,
        _relation=r"\ge",
        _body=body,
        _definitions=used_definitions(body, _names(groups, operator)),
        _growth=_waiting_time(_REPAIR[operator.name][0], rate) * LN(n) / lam,
        _order_conditions=("ln(mu) <= sqrt(n)",),
    )


def _names(groups: Groups, operator: Operator) -> list[Definition]:
    edge, operation = _REPAIR[operator.name]
    mean_repair = edge if edge is operation else edge * (n - m) / m
    mean_wrong = ADD(*(each.others * each.size / (each.others + 1) for each in groups.alphabets))
    return [(r, mean_repair), (m, mean_wrong), (SIZE, groups.size), *groups.space_names]


def _waiting_time(edge: Expr, rate: Expr | None) -> Expr:
    """1/r is at least a constant times this."""
    if rate is None:
        return put_in(1 / edge, {Q: n})
    return n if is_over_n(rate) and rate.symbols == {n} else 1 / rate


def _doubling() -> list[Reason]:
    sentence = prose(
        r"Without selection everyone would stay and have one child in each generation, and the population is part of "
        r"that tree. Mutation is symmetric, so each of its $@lambda 2^{@t}$ members is uniform on $@S$, and "
        r"$\Pr[@T \le @t]$ is at most $@lambda 2^{@t} / \lvert @S \rvert$. Write "
        r"$\log_2(\lvert @S \rvert / @lambda)$ as $@k - @x$; if it is negative, there is nothing to show. "
        r"For an integer $@k \ge 1$ and $0 \le @x \le 1$, the sum of $\Pr[@T > @t]$ is at least"
    )
    return [Reason(sentence, SUM(1 - TWO ** (t - k + x), t, 0, k - 1), k - x - 1, r"\ge")]


def _repairing(groups: Groups, edge: Expr, operation: Expr, first_members: Expr) -> list[Reason]:
    among = groups.words(
        "A given edge is among them with probability $@edge$, and a given operation with probability $@operation$. ",
        "A given position with $@L + 1$ values is among them with probability $@operation$. ",
    )
    descendants = prose(
        r"For the bound in $@r$, decide in advance which positions each mutation would repair if they were wrong. "
        f"{among}"
        r"A first member has $@m$ wrong positions on average, and $@r$ is the mean of these probabilities over them. "
        r"A wrong position that none of the first $@lambda @t$ mutations repairs is wrong in all descendants. The "
        r"repairs of distinct positions are negatively associated, so the chance that a first member has no such "
        r"position is at most a product over the positions. One that is wrong with probability $@y$, and missed by "
        r"all these mutations with probability $@z$, has the factor",
        edge=arranged(edge),
        operation=arranged(operation),
    )
    jensen = prose(
        r"By convexity, the terms $@y @z$ add up to at least $@m (1 - @r)^{@lambda @t}$. So by a union bound over the "
        r"first members, $@m (1 - @r)^{@lambda @T}$ reaches any $@x$ with probability at most $@first e^{-@x}$, and "
        r"its mean is at most $1 + \ln @first$. By Jensen's inequality, so is "
        r"$@m (1 - @r)^{@lambda \mathbb{E}[@T]}$. If $@r$ is $1$, there is nothing to show. Otherwise take "
        r"logarithms, and use that for $0 < @r < 1$",
        first=first_members,
    )
    return [Reason(descendants, 1 - y * z, EXP(-y * z), r"\le"), Reason(jensen, -LN(1 - r), r / (1 - r), r"\le")]


_ORDER = (
    r"The order follows because $@m$ is at least $@n/2$, $\lvert @S \rvert$ is at least $2^{@n}$, $@r$ is at most an "
    r"edge's chance of repair, and the larger of two bounds is at least their mean."
)
