"""How many genotypes and populations lie at each distance, and the initial distance."""

from functools import cache

from symeht.expressions.functions import BINOMIAL
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, Expr, symbol
from symeht.runtimes.lemmas.building import derived
from symeht.runtimes.lemmas.definitions import Definition, notation, put_in
from symeht.runtimes.lemmas.groups import Groups
from symeht.runtimes.lemmas.series import Power, coefficient, product
from symeht.runtimes.lemmas.statement import Formula, Reason
from symeht.runtimes.lemmas.symbols import d, gamma, i, j, lam, n, s, x
from symeht.typesetting.prose import prose

COUNT = notation("C", "@C(#1)")
AT_LEAST = notation("A", "@A(#1)")
SIZE = notation("S", r"\lvert @S \rvert")()
SUBSPACE = notation("chi", r"\lvert @chi_{#1}^{#2} \rvert")
LEVEL = notation("chi", r"\lvert @chi_{#1} \rvert")
INITIAL_TAIL = notation("initial_tail", r"\Pr[@d(@xi0) \ge #1]")
INITIAL_DISTANCE = notation("initial_distance", r"\mathbb{E}[@d(@xi0)]")()


def _positions(groups: Groups) -> list[Power]:
    """The first group comes last, so that its count is the one that the others fix."""
    indices = groups.words([i, j], [symbol(f"j{place + 1}") for place in range(len(groups.alphabets))])
    pairs = zip(groups.alphabets, indices, strict=True)
    return [Power(1 + alphabet.others * x, alphabet.size, (index,)) for alphabet, index in pairs][::-1]


def _multisets(kinds: Expr, size: Expr) -> Expr:
    return BINOMIAL(kinds + size - 1, size)


@cache
def counting_names(groups: Groups) -> tuple[Definition, ...]:
    return (
        (AT_LEAST(d), SUM(COUNT(i), i, d, n)),
        (COUNT(d), coefficient(_positions(groups), {x: d})),
        (SIZE, put_in(product(_positions(groups)), {x: ONE})),
        *groups.space_names,
    )


def count(groups: Groups) -> Formula:
    ways = groups.words(
        "An edge is wrong in one way and an operation in $@L$ ways", "One with $@L + 1$ values is wrong in $@L$ ways"
    )
    taken = groups.words("$@j$ wrong operations and $@d - @j$ wrong edges", "$@j_@g$ wrong positions of group $@g$")
    reasons = [
        Reason(
            prose(f"Let $@x$ mark a wrong position. {ways}, so"),
            SUM(COUNT(d) * x**d, d, 0, n),
            product(_positions(groups)),
        ),
        Reason(prose(f"The coefficient of $@x^@d$ takes {taken}.")),
    ]
    return derived(
        groups,
        "Genotypes at distance d",
        COUNT(d),
        dict(counting_names(groups))[COUNT(d)],
        [d],
        reasons,
        groups.space_names,
    )


def subspace(groups: Groups) -> Formula:
    reason = Reason(
        prose(
            r"A population in $@chi_@d^@gamma$ is a multiset of $@gamma$ of the $@C(@d)$ genotypes at distance $@d$, "
            r"together with a multiset of $@lambda - @gamma$ of the $@A(@d+1)$ genotypes farther away. "
            r"There are $\binom{@a+@k-1}{@k}$ multisets of $@k$ out of $@a$ things."
        )
    )
    body = _multisets(COUNT(d), gamma) * _multisets(AT_LEAST(d + 1), lam - gamma)
    title = "Populations with gamma members at their least distance d"
    return derived(groups, title, SUBSPACE(d, gamma), body, [d, gamma, lam], [reason], counting_names(groups))


def subspace_total(groups: Groups) -> Formula:
    reason = Reason(
        prose(
            r"Summing $\lvert@chi_@d^@gamma\rvert$ over $@gamma = 1, \dots, @lambda$ counts the populations with no "
            "member closer than $@d$, less those with no member closer than $@d + 1$."
        )
    )
    body = _multisets(AT_LEAST(d), lam) - _multisets(AT_LEAST(d + 1), lam)
    return derived(groups, "Populations at distance d", LEVEL(d), body, [d, lam], [reason], counting_names(groups))


def _tail(init: str, least: Expr) -> tuple[Expr, str]:
    if init == "iid":
        return (AT_LEAST(least) / SIZE) ** lam, r"The $@lambda$ members are independent and uniform"
    return _multisets(AT_LEAST(least), lam) / _multisets(SIZE, lam), "All multisets are equally likely"


_TAIL_REASON = ", and the population's distance is at least $@d$ when all are among the $@A(@d)$ genotypes that far"


def initial_tail(groups: Groups, init: str) -> Formula:
    body, reason = _tail(init, d)
    reasons = [Reason(prose(f"{reason}{_TAIL_REASON}."))]
    return derived(
        groups,
        f"Law of the initial distance ({init})",
        INITIAL_TAIL(d),
        body,
        [d, lam],
        reasons,
        counting_names(groups),
    )


def initial_distance(groups: Groups, init: str) -> Formula:
    tail, reason = _tail(init, d)
    reasons = [
        Reason(prose(f"{reason}{_TAIL_REASON}:"), INITIAL_TAIL(d), tail),
        Reason(prose("The mean of a non-negative integer is the sum of its tail probabilities.")),
    ]
    body = SUM(_tail(init, s)[0], s, 1, n)
    return derived(
        groups, f"Expected initial distance ({init})", INITIAL_DISTANCE, body, [lam], reasons, counting_names(groups)
    )
