"""What is taken without proof, besides the functions' records. `proof_search/library.txt` is derived from these."""

from functools import cache

from symeht.expressions.conditions import IN_REALS
from symeht.expressions.functions import EULER
from symeht.expressions.tree import Expr, substituted, symbol
from symeht.papers.parsing.claims import ClaimGrammar, claim_tokens
from symeht.papers.proof_kernel.context import Sequent, context_of
from symeht.papers.proof_kernel.terms import Fact, canonical, fact_of

_VANDERMONDE = (
    "sum(binomial(k, j)*binomial(n, k)*binomial(m, t - k), k, a, b) = binomial(n, j)*binomial(n + m - j, t - j)"
)
# Each name has its statement and conditions. After "where defined", both sides being defined is one more condition.
AXIOMS = {
    "the binomial theorem": (
        "sum(binomial(k, j)*binomial(n, k)*x^k*y^(n - k), k, a, b) = binomial(n, j)*x^j*(x + y)^m",
        "n, j, m, a, b in Z, n >= 0, j >= 0, a <= 0, b >= n, n - j <= m <= max(n - j, 0), where defined",
    ),
    "Vandermonde's identity": (
        _VANDERMONDE,
        "n, m, t, j, a, b in Z, n >= 0, m >= 0, j >= 0, a <= max(0, t - m), b >= min(n, t)",
    ),
    "Vandermonde's identity with one real entry": (
        _VANDERMONDE,
        "n, t, j, a, b in Z, n >= 0, j >= 0, a <= 0, b >= min(n, t)",
    ),
    "Vandermonde's identity with two real entries": (_VANDERMONDE, "t, j, a, b in Z, j >= 0, a <= 0, b >= t"),
    "the binomial series": (
        "sum(binomial(k, j)*binomial(n, k)*x^k, k, a, oo)"
        " = binomial(n, j)*x^j*(1 + x)^(n - j) - sum(binomial(k, j)*binomial(n, k)*x^k, k, 0, a - 1)",
        "j, a in Z, j >= 0, a >= 0, -1 < x < 1",
    ),
    "the zeta series": ("sum(k^(-s), k, a, oo) = zeta(s) - sum(k^(-s), k, 1, a - 1)", "a in Z, a >= 1, s > 1"),
    "the polylogarithm's series": (
        "sum(x^k*k^(-s), k, a, oo) = Li(s, x) - sum(x^k*k^(-s), k, 1, a - 1)",
        "a in Z, a >= 1, s > 0, -1 <= x < 1",
    ),
    "the exponential series": (
        "sum(binomial(k, j)*x^k/k!, k, a, oo) = x^j*exp(x)/j! - sum(binomial(k, j)*x^k/k!, k, 0, a - 1)",
        "j, a in Z, j >= 0, a >= 0",
    ),
    "H from above": ("H(n) < ln(n) + euler + 1/(2*n)", "n > 0"),
    "H from below": ("H(n) > ln(n + 1/2) + euler", "n >= 0"),
    "H rises more slowly than ln": ("H(n) <= H(m) + ln(n) - ln(m)", "m > 0, n >= m"),
    "H rises faster than a shifted ln": ("H(n) >= H(m) + ln(n + 1) - ln(m + 1)", "m >= 0, n >= m"),
    "Robbins from below": ("factorial(n) > sqrt(2*pi*n)*(n/e)^n*exp(1/(12*n + 1))", "n in Z, n >= 1"),
    "Robbins from above": ("factorial(n) < sqrt(2*pi*n)*(n/e)^n*exp(1/(12*n))", "n in Z, n >= 1"),
}


@cache
def axiom(name: str) -> Sequent:
    return sequent_of(*AXIOMS[name])


def read_conditions(text: str) -> list[Expr]:
    grammar = ClaimGrammar(claim_tokens(text))
    found = grammar.conditions() if text.strip() else []
    grammar.expect("")
    return [substituted(each, {symbol("euler"): EULER}) for each in found if each.head is not IN_REALS]


def sequent_of(statement: str, conditions: str) -> Sequent:
    (claim,), (listed, where_defined, _) = read_conditions(statement), conditions.partition(", where defined")
    facts = [fact_of(condition) for condition in read_conditions(listed)]
    if where_defined:
        facts += [Fact(canonical(side), "defined") for side in claim.args]
    return Sequent(context_of(tuple(facts)), *fact_of(claim))
