"""Applying a drift theorem: its hypotheses go to the checker, and what is left open becomes a premise."""

from symeht.checking.tidying import tidied
from symeht.drift.argument import SIGN_LATEX, Argument, shown
from symeht.drift.classes import Classes
from symeht.drift.theorems import THEOREMS, Process, Requirement, of_operator
from symeht.errors import InputError, choose
from symeht.expressions.conditions import IN_REALS, integer, relation
from symeht.expressions.functions import FLOOR
from symeht.expressions.tree import Expr, node, ordered, simplified, symbols_in
from symeht.grades import Grade
from symeht.papers.parsing.inputs import assumptions_of, expression_of, refuse_chance
from symeht.papers.proof_search.decision import SECONDS, require_timeout
from symeht.runtimes.lemmas.closed_times import MEAN_TIME
from symeht.runtimes.lemmas.statement import Formula, Reason
from symeht.runtimes.lemmas.symbols import d, d1, d2, n, x
from symeht.runtimes.model.mutation import Mutation, as_mutation
from symeht.runtimes.model.space import Space
from symeht.typesetting.prose import Prose, joined, prose
from symeht.typesetting.text import escape


def drift_theorem(
    theorem: str,
    drift: object,
    bound: object = None,
    *,
    potential: object = "d",
    start: object = "n",
    assume: object = (),
    mutation: Mutation | str | int | None = None,
    space: Space | None = None,
    conclude: object = None,
    timeout: float = SECONDS,
) -> Formula:
    """Bound the time that a process on the states d = 0..n takes from `start` to 0.

    `drift`, in d, is at most the expected fall of `potential` in a step; for `additive-lower` it is at least that,
    and for `fitness-levels` it is at most the probability of moving to a better level, where none gets worse.
    `bound` is what the theorem needs: δ for `additive`, `additive-lower` and `multiplicative`; h, in x, for
    `variable`; a probability, in d, for `fitness-levels`. With `mutation`, `drift` itself is checked, against
    the (1+1) algorithm on OneMax. `conclude` is a simpler bound that is to follow.

    With a `space`, or with d1 or d2 in the drift or the potential, a state is a class of d1 wrong edges and d2 wrong
    operations. Then d = d1 + d2 and n = n1 + n2, and the fitness is Hamming's.

    The result is `proved`, or `conditional` on the hypotheses left open. A false one is an error.

    >>> drift_theorem("fitness-levels", "d/n", mutation="one-bit", conclude="n*H(n)").grade == "proved"
    True
    """
    theorem = choose("drift theorem", theorem, tuple(THEOREMS))
    by_levels, is_lower = theorem == "fitness-levels", theorem == "additive-lower"
    given = [each for each in (drift, potential, start, bound, conclude) if each is not None]
    assumptions = tuple(dict.fromkeys([integer(n), n >= 1, *assumptions_of(assume, *given)]))
    refuse_chance(assumptions, "a drift theorem")
    potential, drift, start = map(expression_of, (potential, drift, start))
    classes = Classes(space) if space is not None or symbols_in(potential, drift) & {d1, d2} else None
    process = Process(potential, drift, start, assumptions, require_timeout(timeout), classes)
    if bound is None and not by_levels:
        raise InputError(f"the {theorem} theorem needs a bound: {'h, in x' if theorem == 'variable' else 'delta'}")
    rate = process.drift if bound is None else expression_of(bound)
    _require_roles(theorem, process, rate)
    time, requirements = THEOREMS[theorem](process, rate)

    argument, subject = Argument(process), "any process"
    if mutation is None:
        ending = prose(", and that $@d$ never grows.") if by_levels else "."
        supposed = prose(r"Suppose that in each state $@d \ge 1$ ") + _drift_clause(theorem, process) + ending
        opening = [_states_sentence(process, by_levels), supposed]
    elif is_lower:
        raise InputError("only a lower bound on the drift can be checked against an operator")
    else:
        fitness, unit = ("OneMax", "bit") if classes is None else ("Hamming fitness", "position")
        subject = f"the (1+1) algorithm on {fitness} with {as_mutation(mutation)} mutation"
        meaning = prose(f"Let $@d$ be the number of wrong {unit}s of @subject.", subject=escape(subject))
        opening = [meaning, _states_sentence(process, by_levels)]
        argument.reasons.append(Reason(prose(f"No step is lost, so it is enough to count flips of one wrong {unit}.")))
        argument.require(of_operator(process, as_mutation(mutation), by_levels))
        argument.reasons.append(Reason(prose("In state $@d$ ") + _drift_clause(theorem, process) + "."))
    argument.require([*requirements, *_of_start(process.start)])

    sign, name = ">=" if is_lower else "<=", theorem.removesuffix("-lower")
    method = "fitness-level method" if by_levels else f"{name} drift theorem"
    argument.reasons.append(Reason(prose(f"The {method} gives"), MEAN_TIME, tidied(time), SIGN_LATEX[sign]))
    if conclude is not None:
        if strangers := ordered(expression_of(conclude).symbols & ({d, *process.groups.wrong} if classes else {d})):
            raise InputError(f"the conclusion cannot depend on the state {strangers[0].name}")
        argument.require([Requirement(relation(time, sign, expression_of(conclude)))])
        time = expression_of(conclude)
    result = Formula(
        title=f"fitness levels: {subject}" if by_levels else f"{name} drift: {subject}",
        grade=Grade.CONDITIONAL if argument.premises else Grade.PROVED,
        premises=tuple(premise.text for premise in argument.premises),
        _conditions=tuple(tidied(each) for each in assumptions if each.head is not IN_REALS),
        _reasons=tuple(argument.reasons),
        _hypotheses=joined(" ", [*opening, *(premise.sentence for premise in argument.premises), "Then"]),
        _lhs=MEAN_TIME,
        _relation=SIGN_LATEX[sign],
        _body=simplified(tidied(time)),
    )
    return result if classes is None else classes.on_the_space(result)


def _require_roles(theorem: str, process: Process, rate: Expr) -> None:
    """The state d and the potential x are the theorem's own variables: no assumption may narrow them."""
    if symbols_in(process.start, *process.assumptions) & {d, x}:
        raise InputError("d is the state and x the argument of h: neither can be in the start or the assumptions")
    if process.classes is not None and symbols_in(rate, process.start, *process.assumptions) & {*process.groups.wrong}:
        raise InputError(
            "d1 and d2 are the state: they can be in the drift and the potential, but give a bound without"
        )
    if x in symbols_in(process.potential, process.drift):
        raise InputError("write the drift and the potential in the state d: x is the argument of h")
    own = {"variable": {x}, "fitness-levels": {d}}.get(theorem, set())
    if strangers := ordered(rate.symbols & {d, x} - own):
        raise InputError(f"the bound of the {theorem} theorem cannot depend on {strangers[0].name}")


def _of_start(start: Expr) -> list[Requirement]:
    return [Requirement(start >= 1), Requirement(start <= n), Requirement(relation(node(FLOOR, start), "=", start))]


def _states_sentence(process: Process, by_levels: bool) -> Prose:
    states = prose("The state $@d$ runs from $@start$ down to $0$", start=shown(process.start))
    if process.classes is not None:
        classes = process.groups.words(
            "A class has $@d1$ wrong edges and $@d2$ wrong operations, and $@d = @d1 + @d2$. ",
            "A class has $@d_@g$ wrong positions in each group $@g$, and $@d$ is their sum. ",
        )
        states = prose(classes) + states
    return states + ("." if by_levels else prose(", and its potential is $@g$.", g=shown(process.potential)))


def _drift_clause(theorem: str, process: Process) -> Prose:
    measure = "chance of improving" if theorem == "fitness-levels" else "drift"
    side = "most" if theorem == "additive-lower" else "least"
    return prose(f"the {measure} is at {side} $@drift$", drift=shown(process.drift))
