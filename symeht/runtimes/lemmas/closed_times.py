"""The (1+1) hitting times of the two one-bit operators on Hamming fitness, in closed form."""

from symeht.errors import InputError
from symeht.expressions.functions import BINOMIAL, HARMONIC, MAX
from symeht.expressions.ranges import SUM
from symeht.expressions.tree import ONE, TWO, ZERO, Expr
from symeht.runtimes.lemmas import simple_bounds
from symeht.runtimes.lemmas.building import CLASS_NAMES, derived
from symeht.runtimes.lemmas.counting import COUNT, SIZE, counting_names
from symeht.runtimes.lemmas.definitions import notation
from symeht.runtimes.lemmas.operators import Operator
from symeht.runtimes.lemmas.series import summed
from symeht.runtimes.lemmas.statement import Formula, Reason
from symeht.runtimes.lemmas.symbols import L, Q, a, b, d, d1, d2, n, n1, n2, s
from symeht.typesetting.prose import prose

MEAN_TIME = notation("E[T]", r"\mathbb{E}[@T]")()
_TIME = notation("time", r"\mathbb{E}[@T \mid #1, #2]")
HAVE_CLOSED_TIMES = ("one-bit", "offspring-fair")

_REASONS = {
    "one-bit": Reason(
        prose(
            "A repaired position stays right, so $@T$ is the largest of the wrong positions' times to repair. "
            "Among $@a$ edges and $@b$ operations the first repair takes $@n/(@a + @b/@L)$ generations on average, and "
            "the mean of a maximum is the alternating sum of the means of the minima."
        )
    ),
    "offspring-fair": Reason(
        prose(
            "At distance $@d$ the child is closer with probability $@d/@Q$, and then by one. "
            "The waiting times $@Q/@d$ add up."
        )
    ),
}


def _alternating(edges: Expr, operations: Expr, weight: Expr) -> Expr:
    term = (-1) ** (a + b + 1) * BINOMIAL(edges, a) * BINOMIAL(operations, b) * weight
    return summed(summed(term * n * L / (L * a + b), b, MAX(0, 1 - a), operations), a, ZERO, edges)


def _require_closed(mutation: str) -> None:
    if mutation not in HAVE_CLOSED_TIMES:
        raise InputError(f"the time of {mutation} mutation has no closed form: eht computes it")


def time(operator: Operator) -> Formula:
    mutation = operator.name
    _require_closed(mutation)
    body = _alternating(d1, d2, ONE) if mutation == "one-bit" else Q * HARMONIC(d)
    title = f"(1+1) hitting time from a class, {mutation}"
    bounds = simple_bounds.of_one_bit_time() if mutation == "one-bit" else ()
    return derived(title, _TIME(d1, d2), body, [d1, d2], [_REASONS[mutation]], CLASS_NAMES, estimates=bounds)


def mean_time(operator: Operator) -> Formula:
    mutation = operator.name
    _require_closed(mutation)
    if mutation == "one-bit":
        body = _alternating(n1, n2, TWO**-a * (L / (L + 1)) ** b)
        average = "At the start, $@a$ given edges and $@b$ given operations are all wrong with probability "
        average += "$2^{-@a} (@L/(@L+1))^@b$."
    else:
        body = Q / SIZE * SUM(COUNT(s) * HARMONIC(s), s, 1, n)
        average = r"The start is at distance $@s$ with probability $@C(@s)/\lvert @S \rvert$."
    reasons = [_REASONS[mutation], Reason(prose(average))]
    title, bounds = f"(1+1) hitting time, {mutation}", simple_bounds.of_mean_time(mutation)
    return derived(title, MEAN_TIME, body, [], reasons, counting_names(), estimates=bounds)
