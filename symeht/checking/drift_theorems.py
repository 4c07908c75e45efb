"""The standard drift theorems, with their hypotheses sent to the checker."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy

from symeht.algebra.ranges import FiniteSum
from symeht.algebra.symbols import d, n, x
from symeht.checking.inputs import assumptions_of, expression_of, tidied
from symeht.errors import InputError, choose
from symeht.grades import Grade
from symeht.model.mutation import Mutation, as_mutation
from symeht.proof.clock import last_result
from symeht.proof.decision import SECONDS, Verdict, decide, point_text
from symeht.proof.terms import StuckError, as_term, as_written
from symeht.proof.wording import show
from symeht.reading.written import RELATIONS, build, integer, negated, quotient, substituted, symbols_in
from symeht.tex.printer import to_latex
from symeht.tex.text import escape
from symeht.theory.catalogue import rate_expression
from symeht.theory.closed_times import MEAN_TIME
from symeht.theory.statement import Formula, Step

THEOREMS = ("additive", "additive-lower", "multiplicative", "variable", "fitness-levels")


class _Hypothesis(NamedTuple):
    lhs: Any
    sign: str
    rhs: Any
    within: tuple[Any, ...]


@dataclass
class _Setting:
    potential: Any
    drift: Any
    start: Any
    assumptions: tuple[Any, ...]
    seconds: float

    def g(self, state: Any) -> Any:
        return substituted(self.potential, {d: sympy.S(state, strict=True)})

    def always(self, lhs: Any, sign: str, rhs: Any) -> _Hypothesis:
        return _Hypothesis(lhs, sign, rhs, ())

    def in_every_state(self, lhs: Any, sign: str, rhs: Any) -> _Hypothesis:
        return _Hypothesis(lhs, sign, rhs, (integer(d), d >= 1, d <= n))

    def of_potential(self) -> Iterator[_Hypothesis]:
        yield self.always(self.g(0), "=", 0)
        yield self.in_every_state(self.potential, ">=", self.g(1))
        yield self.always(self.g(1), ">", 0)


def _times(*factors: Any) -> Any:
    return build(sympy.Mul, *factors)


def _additive(setting: _Setting, rate: Any, sign: str) -> tuple[Any, list[_Hypothesis]]:
    hypotheses = [
        *setting.of_potential(),
        setting.always(rate, ">", 0),
        setting.in_every_state(setting.drift, sign, rate),
    ]
    return quotient(setting.g(setting.start), rate), hypotheses


def _multiplicative(setting: _Setting, rate: Any) -> tuple[Any, list[_Hypothesis]]:
    drifts = setting.in_every_state(setting.drift, ">=", _times(rate, setting.potential))
    logarithm = build(sympy.log, tidied(quotient(setting.g(setting.start), setting.g(1))))
    return quotient(1 + logarithm, rate), [*setting.of_potential(), setting.always(rate, ">", 0), drifts]


def _variable(setting: _Setting, rate: Any) -> tuple[Any, list[_Hypothesis]]:
    def h(value: Any) -> Any:
        return substituted(rate, {x: value})

    least, most = setting.g(1), setting.g(n)
    potentials = (build(sympy.Ge, x, least), build(sympy.Le, x, most))
    try:
        rising = _Hypothesis(as_written(as_term(rate).diff(x)), ">=", 0, potentials)
    except StuckError:
        other = sympy.Symbol("x'")
        rising = _Hypothesis(h(other), ">=", rate, (*potentials, other >= x, build(sympy.Le, other, most)))
    hypotheses = [
        *setting.of_potential(),
        setting.in_every_state(setting.potential, "<=", most),
        _Hypothesis(rate, ">", 0, potentials),
        rising,
        setting.in_every_state(setting.drift, ">=", h(setting.potential)),
    ]
    if (primitive := _primitive(setting, quotient(sympy.S.One, rate), potentials)) is not None:
        integral = substituted(primitive, {x: setting.g(setting.start)}) - substituted(primitive, {x: least})
        return quotient(least, h(least)) + integral, hypotheses
    if setting.potential != d:
        raise InputError("no integral of 1/h could be verified: with the potential d, a sum is used instead")
    return build(FiniteSum, quotient(sympy.S.One, h(d)), d, sympy.S.One, setting.start), hypotheses


def _primitive(setting: _Setting, integrand: Any, within: tuple[Any, ...]) -> Any:
    """SymPy proposes an integral; the checker must find it defined, and its derivative right."""
    try:
        proposed = last_result(
            lambda: iter([sympy.integrate(as_term(integrand), x, conds="none")]), None, setting.seconds
        )
        if proposed is None:
            return None
        claims = [(as_written(as_term(proposed).diff(x)), integrand), (proposed, proposed)]
    except (StuckError, ValueError, TypeError, NotImplementedError):
        return None
    verdicts = (decide(lhs, "=", rhs, (*setting.assumptions, *within), setting.seconds).verdict for lhs, rhs in claims)
    return proposed if all(verdict == Verdict.PROVED for verdict in verdicts) else None


def _fitness_levels(setting: _Setting, rate: Any) -> tuple[Any, list[_Hypothesis]]:
    if setting.potential != d:
        raise InputError("fitness levels take no potential")
    hypotheses = [setting.in_every_state(rate, ">", 0), setting.in_every_state(setting.drift, ">=", rate)]
    return build(FiniteSum, quotient(sympy.S.One, rate), d, sympy.S.One, setting.start), hypotheses


def _of_model(setting: _Setting, mutation: Mutation, levels: bool) -> Iterator[_Hypothesis]:
    """On OneMax no step is lost, so the drift is at least that from flipping one wrong bit and no other."""
    chance, gain = d / n, build(sympy.Add, setting.potential, negated(setting.g(d - 1)))
    if mutation.rate:
        rate = rate_expression(mutation.rate)
        chance = d * rate * (1 - rate) ** (n - 1)
        yield from (setting.always(rate, ">", 0), setting.always(rate, "<=", 1))
    elif mutation.number > 2:
        raise InputError("the drift can be checked against one-bit and bitwise mutation")
    yield setting.in_every_state(gain, ">=", 0)
    yield setting.in_every_state(chance if levels else _times(chance, gain), ">=", setting.drift)


def drift_theorem(
    theorem: str,
    drift: Any,
    bound: Any = None,
    *,
    potential: Any = "d",
    start: Any = "n",
    assume: Any = (),
    mutation: Mutation | str | int | None = None,
    conclude: Any = None,
    timeout: float = SECONDS,
) -> Formula:
    """Bound the time that a process on the states d = 0..n takes from `start` to 0.

    `drift`, in d, is at most the expected fall of `potential` in a step; for `additive-lower` it is at least that,
    and for `fitness-levels` it is at most the probability of moving to a better level, where none gets worse.
    `bound` is what the theorem needs: δ for `additive`, `additive-lower` and `multiplicative`; h, in x, for
    `variable`; a probability, in d, for `fitness-levels`. With `mutation`, `drift` itself is checked, against
    the (1+1) algorithm on OneMax. `conclude` is a simpler bound that is to follow.

    The result is `proved`, or `conditional` on the hypotheses left open. A false one is an error.

    >>> drift_theorem("fitness-levels", "d/n", mutation="one-bit", conclude="n*H(n)").grade == "proved"
    True
    """
    theorem = choose("drift theorem", theorem, THEOREMS)
    given = [drift, potential, start, *[each for each in (bound, conclude) if each is not None]]
    assumptions = tuple(dict.fromkeys([integer(n), n >= 1, *assumptions_of(assume, *given)]))
    setting = _Setting(expression_of(potential), expression_of(drift), expression_of(start), assumptions, timeout)
    if bound is None and theorem != "fitness-levels":
        raise InputError(f"the {theorem} theorem needs a bound: {'h, in x' if theorem == 'variable' else 'delta'}")
    rate = setting.drift if bound is None else expression_of(bound)
    _require_roles(theorem, setting, rate)
    lower = theorem == "additive-lower"
    if theorem.startswith("additive"):
        time, hypotheses = _additive(setting, rate, "<=" if lower else ">=")
    else:
        time, hypotheses = {"multiplicative": _multiplicative, "variable": _variable}.get(theorem, _fitness_levels)(
            setting, rate
        )
    hypotheses += [setting.always(setting.start, ">=", 1), setting.always(setting.start, "<=", n)]
    hypotheses += [setting.always(build(sympy.floor, setting.start), "=", setting.start)]
    subject = "any process whose " + ("chance of improving" if theorem == "fitness-levels" else "drift")
    subject += f" is at {'most' if lower else 'least'} {show(setting.drift)}"
    if mutation is not None:
        if lower:
            raise InputError("only a lower bound on the drift can be checked against an operator")
        hypotheses += _of_model(setting, as_mutation(mutation), theorem == "fitness-levels")
        subject = f"the (1+1) algorithm on OneMax with {as_mutation(mutation)} mutation"
    if conclude is not None:
        hypotheses.append(setting.always(time, ">=" if lower else "<=", expression_of(conclude)))
    steps, premises = _checked(setting, hypotheses)
    relation = r"\ge" if lower else r"\le"
    opening = Step(
        f"The state is $d$, from ${to_latex(tidied(setting.start))}$ down to $0$; its potential is ${to_latex(tidied(setting.potential))}$."
    )
    return Formula(
        title=f"{theorem.removesuffix('-lower').replace('-', ' ')}: {subject}",
        conditions=tuple(each for each in assumptions if not each.has(sympy.S.Reals)),
        derivation=(opening, *steps, Step(f"The {_NAMES[theorem]} gives", MEAN_TIME, tidied(time), relation)),
        grade=Grade.CONDITIONAL if premises else Grade.PROVED,
        premises=premises,
        _lhs=MEAN_TIME,
        _relation=relation,
        _body=tidied(time if conclude is None else expression_of(conclude)),
    )


_NAMES = {name: f"{name.removesuffix('-lower')} drift theorem" for name in THEOREMS} | {
    "fitness-levels": "fitness-level method"
}


def _require_roles(theorem: str, setting: _Setting, rate: Any) -> None:
    """The state d and the potential x are the theorem's own variables: no assumption may narrow them."""
    outside = [setting.start, *setting.assumptions]
    if any(symbols_in(each) & {d, x} for each in outside) or x in symbols_in(setting.potential) | symbols_in(
        setting.drift
    ):
        raise InputError("d is the state and x the argument of h: neither can be in the start or the assumptions")
    own = {"variable": {x}, "fitness-levels": {d}}.get(theorem, set())
    if stranger := symbols_in(rate) & {d, x} - own:
        raise InputError(f"the bound of the {theorem} theorem cannot depend on {min(map(str, stranger))}")


def _checked(setting: _Setting, hypotheses: list[_Hypothesis]) -> tuple[list[Step], tuple[str, ...]]:
    steps, premises = [], []
    for lhs, sign, rhs, within in dict.fromkeys(hypotheses):
        lhs, rhs = sympy.S(lhs, strict=True), sympy.S(rhs, strict=True)
        decision = decide(lhs, sign, rhs, (*setting.assumptions, *within), setting.seconds)
        claim = show(build(RELATIONS[sign], lhs, rhs))
        if decision.verdict == Verdict.REFUTED:
            place = f" at {point_text(decision.counterexample)}" if decision.counterexample else ""
            raise InputError(f"the hypothesis {claim} is false{place}")
        ranges = [condition for condition in within if condition.is_Relational]
        if decision.verdict != Verdict.PROVED:
            premises.append(claim + f" for {', '.join(map(show, ranges))}" * bool(ranges))
        elif set(decision.rules) <= {"normal form", "polynomial arithmetic", "evaluation"} and not within:
            continue
        reason = "By " + escape("; ".join(decision.rules)) if decision.verdict == Verdict.PROVED else "By a premise"
        where = f", for ${', '.join(to_latex(tidied(each)) for each in ranges)}$" * bool(ranges)
        steps.append(Step(f"{reason}{where},", tidied(lhs), tidied(rhs), {"<=": r"\le", ">=": r"\ge"}.get(sign, sign)))
    return steps, tuple(premises)
