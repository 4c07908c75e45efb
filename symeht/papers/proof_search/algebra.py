"""Moves that put a goal into another form."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from symeht.expressions.arithmetic import LN, MUL, base_and_exponent, factors_of, terms_of
from symeht.expressions.functions import BINOMIAL, FACTORIAL
from symeht.expressions.tree import MINUS_ONE, ONE, ZERO, Expr
from symeht.papers.proof_kernel.context import Sequent
from symeht.papers.proof_kernel.equality import reduced
from symeht.papers.proof_kernel.replay import ProofTree
from symeht.papers.proof_kernel.rules import Cases, Reduce
from symeht.papers.proof_kernel.terms import Fact, parts, put
from symeht.papers.proof_search.equations import Equation, by_rewriting
from symeht.papers.proof_search.goals import NORMAL_FORM, Goal, Kind, Move
from symeht.papers.proof_search.shapes import expanded, factorised, is_algebra, is_sign, linear_in, parts_with
from symeht.papers.proof_search.trees import A, B, has_sign, instance, plainly, restated

LOGARITHMS = "taking logarithms"


def reduction(goal: Goal) -> Move:
    domain = goal.domain
    gap, numerators = reduced(Sequent(domain, goal.gap, goal.sign))
    if goal.sign == ">=" and not domain.may_hold(gap, ">="):
        domain = domain.given(*(Fact(factor, "!=") for factor in numerators if is_algebra(factor)))
    rest = Goal(domain, gap, goal.sign, is_reduced=True)
    return Move(Kind.SUFFICIENT, (NORMAL_FORM,), [rest], goal.by_rule(Reduce()), 0)


def with_plain_signs(goal: Goal) -> Iterator[Move]:
    """Without (−1)^(2·k), and without negative upper entries, for which the library has no bounds."""
    signs = {sign: factorised(goal.domain, sign) for sign in parts(goal.gap) if is_sign(sign)}
    equations = [_evidently_equal(old, new, ()) for old, new in signs.items() if new.is_rational]
    for binomial in parts_with(goal.gap, BINOMIAL) if goal.sign != "=" else ():
        top, bottom = binomial.args
        if goal.domain.is_integer(top) and goal.domain.holds(-top, ">") and goal.domain.holds(bottom):
            mirrored = MINUS_ONE**bottom * BINOMIAL(bottom - top - 1, bottom)
            equations.append(_evidently_equal(binomial, mirrored, ("negating the upper entry",)))
    for equation in equations[:1]:
        yield rewriting(goal, [equation], put(goal.gap, {equation.old: equation.value}))


def _evidently_equal(old: Expr, new: Expr, rules: tuple[str, ...]) -> Equation:
    return Equation(old, new, rules, lambda within: restated(within, old - new, "=", None))


def rewriting(goal: Goal, equations: Sequence[Equation], gap: Expr) -> Move:
    """To the gap that is left when each equation has been used."""

    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        return by_rewriting(goal.domain, goal.gap, goal.sign, equations, proofs[0])

    rules = tuple(rule for equation in equations for rule in equation.rules)
    subjects = tuple(side for equation in equations for side in (equation.old, equation.value))
    return Move(Kind.REPLACING, rules, [goal.about(gap)], justify, 0, subjects)


def by_either_sign(goal: Goal) -> Iterator[Move]:
    """For !=."""
    for side in (1, -1):
        lemma = plainly(has_sign(A, "!="), A * side > 0)

        def justify(proofs: Sequence[ProofTree], lemma: ProofTree = lemma) -> ProofTree:
            return instance(goal.domain, lemma, {A: goal.gap}, *proofs)

        yield Move(Kind.SUFFICIENT, (), [Goal(goal.domain, goal.gap * side, ">")], justify, 0)


def by_both_inequalities(goal: Goal) -> Move:
    """For =."""
    lemma, goals = (
        plainly(has_sign(A, "="), A >= 0, A <= 0),
        [Goal(goal.domain, goal.gap), Goal(goal.domain, -goal.gap)],
    )
    return Move(Kind.ALL_OF, (), goals, lambda proofs: instance(goal.domain, lemma, {A: goal.gap}, *proofs), 2)


def logarithm_moves(goal: Goal) -> Iterator[Move]:
    """Compare the logarithms of a term with a power or a factorial in it, and of the rest."""
    groups: dict[Expr, Expr] = {}
    for piece in terms_of(goal.gap):
        growing = MUL(1, *filter(_grows, factors_of(piece)))
        groups[growing] = groups.get(growing, ZERO) + piece
    if goal.sign not in (">", ">=") or len(groups) < 2:
        return
    candidates = [piece for growing, piece in groups.items() if growing is not ONE]
    for piece in candidates[:1] if len(groups) == 2 else candidates[:3]:
        rest = goal.gap - piece
        large, small = (piece, -rest) if 1 in goal.domain.signs_seen(piece) else (rest, -piece)
        yield _by_logarithms(goal, large, small, cost=0 if len(groups) == 2 else 1)


def _by_logarithms(goal: Goal, large: Expr, small: Expr, cost: int) -> Move:
    # Where the small side is not positive, there is nothing more to show.
    domain, is_positive = goal.domain, Fact(small, ">")
    inner = domain if domain.holds(*is_positive) else domain.given(is_positive)

    def justify(proofs: Sequence[ProofTree]) -> ProofTree:
        values = {A: large, B: small}
        lemma = plainly(has_sign(A - B, goal.sign), A > 0, B > 0, has_sign(LN(A) - LN(B), goal.sign))
        compared = instance(inner, lemma, values, proofs[0], None, proofs[1])
        if inner is domain:
            return compared
        elsewhere = instance(domain.given(is_positive.negated()), plainly(A > B, A > 0, B <= 0), values, proofs[0])
        return goal.by(Cases(is_positive), compared, elsewhere)

    goals = [Goal(domain, large, ">"), goal.about(LN(large) - LN(small), inner)]
    return Move(Kind.SUFFICIENT, (LOGARITHMS,), goals, justify, cost)


def _grows(factor: Expr) -> bool:
    base, exponent = base_and_exponent(factor)
    return bool(factor.symbols) and (not exponent.is_integer or base.head is FACTORIAL)


def with_logarithms_merged(goal: Goal) -> Iterator[Goal]:
    """ln a = ln(a/b) + ln b, where that makes ln b cancel: the library bounds a quotient near 1 more tightly."""
    logarithms = [part for part in parts_with(goal.gap, LN) if part.symbols]
    for first, second in combinations(logarithms[:4], 2):
        in_first = linear_in(goal.gap, first)
        in_second = linear_in(in_first[1], second) if in_first else None
        if in_first and in_second and expanded(in_first[0] + in_second[0]) is ZERO:
            slope, rest = in_first[0], in_second[1]
            yield goal.about(slope * LN(first.args[0] / second.args[0]) + rest)
            yield goal.about(-slope * LN(second.args[0] / first.args[0]) + rest)
