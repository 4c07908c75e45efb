"""The (1+1) hitting times of the two one-bit operators on Hamming fitness, in closed form."""

from symeht.errors import InputError
from symeht.expressions.arithmetic import ADD
from symeht.expressions.functions import BINOMIAL, HARMONIC, MAX
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, TWO, ZERO, Expr
from symeht.runtimes.lemmas import simple_bounds
from symeht.runtimes.lemmas.building import derived
from symeht.runtimes.lemmas.counting import COUNT, SIZE, counting_names
from symeht.runtimes.lemmas.definitions import notation
from symeht.runtimes.lemmas.groups import Alphabet, Groups
from symeht.runtimes.lemmas.operators import Operator
from symeht.runtimes.lemmas.series import summed
from symeht.runtimes.lemmas.statement import Formula, Reason
from symeht.runtimes.lemmas.symbols import L, Q, a, b, d, n, s
from symeht.typesetting.prose import prose

MEAN_TIME = notation("E[T]", r"\mathbb{E}[@T]")()
HAVE_CLOSED_TIMES = ("one-bit", "offspring-fair")


def _reason(groups: Groups, mutation: str) -> Reason:
    if mutation == "offspring-fair":
        return Reason(
            prose(
                "At distance $@d$ the child is closer with probability $@d/@Q$, and then by one. "
                "The waiting times $@Q/@d$ add up."
            )
        )
    first_repair = groups.words(
        "Among $@a$ edges and $@b$ operations the first repair takes $@n/(@a + @b/@L)$",
        r"Among $@a_@g$ positions of each group $@g$, with $@L_@g + 1$ values, the first repair takes "
        r"$@n/\sum_@g (@a_@g/@L_@g)$",
    )
    return Reason(
        prose(
            "A repaired position stays right, so $@T$ is the largest of the wrong positions' times to repair. "
            f"{first_repair} generations on average, and "
            "the mean of a maximum is the alternating sum of the means of the minima."
        )
    )


def _alternating(groups: Groups, from_the_start: bool) -> Expr:
    """Over the sets of wrong positions that are not empty. Before the start, any position may turn out wrong."""
    indices = groups.words([a, b], [alphabet.repaired[0] for alphabet in groups.alphabets])
    pairs = list(zip(groups.alphabets, indices, strict=True))
    common = groups.words(L, ONE)  # keeps a fraction in L out of the denominator
    rate = ADD(*(common / alphabet.others * index for alphabet, index in pairs))
    term = (-1) ** (ADD(*indices) + 1) * n * common / rate
    for alphabet, index in reversed(pairs):
        top = alphabet.size if from_the_start else alphabet.wrong
        term *= BINOMIAL(top, index) * (_all_wrong(alphabet, index) if from_the_start else ONE)
        term = summed(term, index, MAX(0, 1 - ADD(*indices[:-1])) if index is indices[-1] else ZERO, top)
    return term


def _all_wrong(alphabet: Alphabet, count: Expr) -> Expr:
    return TWO**-count if alphabet.others is ONE else (alphabet.others / (alphabet.others + 1)) ** count


def _require_closed(mutation: str) -> None:
    if mutation not in HAVE_CLOSED_TIMES:
        raise InputError(f"the time of {mutation} mutation has no closed form: eht computes it")


def time(groups: Groups, operator: Operator) -> Formula:
    mutation = operator.name
    _require_closed(mutation)
    body = _alternating(groups, from_the_start=False) if mutation == "one-bit" else Q * HARMONIC(d)
    title = f"(1+1) hitting time from a class, {mutation}"
    arguments = ", ".join(f"#{place + 1}" for place in range(len(groups.wrong)))
    lhs = notation("time", rf"\mathbb{{E}}[@T \mid {arguments}]")(*groups.wrong)
    bounds = simple_bounds.of_one_bit_time(groups) if mutation == "one-bit" else ()
    return derived(
        groups, title, lhs, body, groups.wrong, [_reason(groups, mutation)], groups.class_names, estimates=bounds
    )


def mean_time(groups: Groups, operator: Operator) -> Formula:
    mutation = operator.name
    _require_closed(mutation)
    if mutation == "one-bit":
        body = _alternating(groups, from_the_start=True)
        average = groups.words(
            "At the start, $@a$ given edges and $@b$ given operations are all wrong with probability "
            "$2^{-@a} (@L/(@L+1))^@b$.",
            "At the start, each position of group $@g$ is wrong with probability $@L_@g/(@L_@g+1)$, independently.",
        )
    else:
        body = Q / SIZE * SUM(COUNT(s) * HARMONIC(s), s, 1, n)
        average = r"The start is at distance $@s$ with probability $@C(@s)/\lvert @S \rvert$."
    reasons = [_reason(groups, mutation), Reason(prose(average))]
    title, bounds = f"(1+1) hitting time, {mutation}", simple_bounds.of_mean_time(groups, mutation)
    return derived(groups, title, MEAN_TIME, body, [], reasons, counting_names(groups), estimates=bounds)
