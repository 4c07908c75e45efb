"""The drift of a population, the average drift lemma, and Theorems 1 to 4."""

from dataclasses import replace
from functools import cache

from symeht.errors import InputError
from symeht.expressions.arranging import arranged
from symeht.expressions.conditions import IF
from symeht.expressions.functions import INFINITY, MAX, MIN
from symeht.expressions.ranges import MAXIMUM, SUM
from symeht.expressions.text import to_text
from symeht.expressions.tree import ONE, ZERO, Expr, ordered, simplified, substituted, symbol
from symeht.grades import Grade
from symeht.runtimes.lemmas import counting
from symeht.runtimes.lemmas.building import derived
from symeht.runtimes.lemmas.closed_times import MEAN_TIME
from symeht.runtimes.lemmas.definitions import Definition, notation, put_in, unfolded
from symeht.runtimes.lemmas.groups import Groups
from symeht.runtimes.lemmas.operators import Operator
from symeht.runtimes.lemmas.statement import Formula, Reason
from symeht.runtimes.lemmas.step_laws import step_law
from symeht.runtimes.lemmas.symbols import L, d, gamma, i, j, k, lam, n, n1, n2, s, t
from symeht.typesetting.prose import prose

DRIFT_BOUND = notation("U", "@U(#1, #2)")
OCCUPANCY = notation("pi_t", r"@pi_{#1}(@chi_{#2}^{#3})")
FINISHED = notation("pi_t_hit", r"@pi_{#1}(@chi_0)")
_BEST_STEP = notation("P_best", "@P_{#1}(#2)")
_REACH = notation("R", "@R(#1, #2)")
_FARTHER_REACH = notation("R_far", r"@R_{+}(#1, #2)")
_ASSUMED = notation("f", "@f(#1, #2)")
_HIGHEST = notation("c", "@c")()
_c, _start = symbol("c"), symbol("d0")

GAMMA_PREMISE = "within a distance d, γ is distributed as over all populations, in proportion to the subspaces' sizes"

_TELESCOPE = (
    r"Let $@Delta_@t$ be the expected fall in distance in generation $@t$, given $@T > @t$. "
    r"If $\mathbb{E}[@T]$ is finite "
    r"the distance falls to $0$, so the falls add up to its initial mean: that mean is the sum over $@t$ of "
    r"$@Delta_@t \Pr[@T > @t]$, while $\mathbb{E}[@T]$ is the sum of $\Pr[@T > @t]$."
)


def _lemma_1(title: str, relation: str, premise: str, ending: str) -> Formula:
    return Formula(
        title=title,
        _conditions=(_c > 0, _start >= 0),
        _reasons=(Reason(prose(_TELESCOPE)), Reason(prose(ending))),
        grade=Grade.CONDITIONAL,
        premises=("d0 is the expected initial distance", f"in every generation the average drift is {premise} c"),
        _lhs=MEAN_TIME,
        _relation=relation,
        _body=_start / _c,
    )


def lemma_1_lower() -> Formula:
    ending = r"That gives the lower bound, which is trivial if $\mathbb{E}[@T]$ is infinite."
    return _lemma_1("Average drift, lower bound", r"\ge", "at most", ending)


def lemma_1_upper() -> Formula:
    ending = "Finite or not, no partial sum exceeds the initial mean, which gives the upper bound."
    return _lemma_1("Average drift, upper bound", r"\le", "at least", ending)


@cache
def _drift_bound_names(groups: Groups, operator: Operator) -> tuple[Definition, ...]:
    law = unfolded(step_law(groups, operator), operator.names(groups))
    best_split = put_in(law, groups.easiest_split())
    most = operator.most_positions
    if most is ONE:
        return ((DRIFT_BOUND(d, gamma), 1 - (1 - put_in(best_split, {k: -ONE})) ** gamma),)
    nearest, farthest = (ZERO, n) if most is INFINITY else (MAX(0, d - most), MIN(n, j + most))
    misses = (1 - _REACH(d, j)) ** gamma * (1 - _FARTHER_REACH(d, j)) ** (lam - gamma)
    return (
        (DRIFT_BOUND(d, gamma), SUM(1 - misses, j, nearest, d - 1)),
        (_FARTHER_REACH(d, j), IF(d < farthest, MAXIMUM(_REACH(i, j), i, d + 1, farthest), 0)),
        (_REACH(d, j), SUM(_BEST_STEP(d, -s), s, d - j, MIN(d, most))),
        (_BEST_STEP(d, k), best_split),
    )


def drift_bound(groups: Groups, operator: Operator) -> Formula:
    (lhs, body), *names = _drift_bound_names(groups, operator)
    if operator.most_positions is ONE:
        children = "Only the $@gamma$ closest parents can have a closer child."
    else:
        children = (
            "Its child then reaches $@j$ with probability $@R(@d, @j)$; each of the $@lambda - @gamma$ farther "
            "parents does so with probability at most $@R_{+}(@d, @j)$."
        )
    easiest = groups.words(
        "A wrong edge is at least as easy to repair as a wrong operation, so a parent at distance $@d$ does best "
        r"with $\min\{@d, @n1\}$ wrong edges.",
        "The fewer values a position has, the easier it is to repair, so a parent at distance $@d$ does best with its "
        "wrong positions in the smallest alphabets.",
    )
    sentences = [
        "The claim is that for any fitness with one optimum, the drift in $@chi_@d^@gamma$ is at most this. "
        "Selection only discards, so the distance falls to $@j$ or below only if "
        "a child does. The children are independent, and the fall is the number of such $@j$ below $@d$.",
        f"{easiest} {children}",
    ]
    reasons = [Reason(prose(sentence)) for sentence in sentences]
    title, symbols = f"Bound on a population's drift, {operator.name}", [d, gamma, lam, *operator.parameters]
    return derived(groups, title, lhs, body, symbols, reasons, (*names, *groups.space_names))


def as_occupancy(given: object) -> Expr:
    """A user's formula for π_t, in the model's symbols and as written."""
    expr = getattr(given, "_tree", given)
    if not isinstance(expr, Expr):
        expr = _from_sympy(getattr(given, "expr", given))
    expr = substituted(expr, {each: symbol(each.name) for each in expr.symbols})
    if strangers := ordered(expr.symbols - {d, gamma, lam, n, n1, n2, L, t}):
        raise InputError(f"an occupancy may use d, gamma, lambda, t, n, n1, n2 and L, but not {strangers[0].name}")
    return expr


def _from_sympy(given: object) -> Expr:
    """A float stands for the decimal that it prints as."""
    import sympy

    from symeht.expressions.sympy_edge import from_sympy

    if not isinstance(given, sympy.Expr):
        raise InputError("an occupancy must be a formula in d, gamma and lambda")
    return from_sympy(given.xreplace({each: sympy.Rational(str(each)) for each in given.atoms(sympy.Float)}))


def occupancy_premises(occupancy: Expr) -> tuple[str, ...]:
    has_gamma = gamma in occupancy.symbols
    claim = (
        f"in every generation the law of {'d and γ' if has_gamma else 'd'}, given T > t, is at most "
        f"{to_text(arranged(simplified(occupancy)))}, scaled up if that sums to less than 1"
    )
    return (claim,) if has_gamma else (claim, GAMMA_PREMISE)


def _over_cells(term: Expr) -> Expr:
    return SUM(SUM(term, gamma, 1, lam), d, 1, n)


def theorem(groups: Groups, operator: Operator, init: str, occupancy: Expr | None) -> Formula:
    start, bound = counting.initial_distance(groups, init), drift_bound(groups, operator)
    names: list[Definition] = []
    if occupancy is None:
        highest = MAXIMUM(_over_cells(OCCUPANCY(t, d, gamma) * bound._lhs) / (1 - FINISHED(t)), t, 0, INFINITY)
    else:
        highest = _over_cells(_ASSUMED(d, gamma) * bound._lhs) / MIN(1, _over_cells(_ASSUMED(d, gamma)))
        share = (
            ONE
            if gamma in occupancy.symbols
            else counting.subspace(groups)._body / counting.subspace_total(groups)._body
        )
        names = [(_ASSUMED(d, gamma), occupancy * share)]
        if t in occupancy.symbols:
            highest, names = MAXIMUM(unfolded(highest, tuple(names)), t, 0, INFINITY), []
    reasons = [
        Reason(
            prose(
                r"Given $@T > @t$, the population lies in $@chi_@d^@gamma$ with probability "
                r"$@pi_@t(@chi_@d^@gamma)$ over "
                r"$1 - @pi_@t(@chi_0)$, and there its drift is at most $@U(@d, @gamma)$. "
                "So the average drift is at most $@c$ in every generation, and the average drift lemma applies."
            )
        )
    ]
    names = [(_HIGHEST, highest), *names, (start._lhs, start._body), *_drift_bound_names(groups, operator)]
    result = derived(
        groups,
        f"Lower bound on the hitting time, {operator.name}, any fitness with one optimum ({init})",
        MEAN_TIME,
        start._lhs / _HIGHEST,
        [lam, *operator.parameters],
        reasons,
        (*names, *counting.counting_names(groups)),
        r"\ge",
    )
    if occupancy is None:
        return replace(result, grade=Grade.PROVED)
    return replace(result, grade=Grade.CONDITIONAL, premises=occupancy_premises(occupancy))
