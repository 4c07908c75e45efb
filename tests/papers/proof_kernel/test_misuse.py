"""One misuse for each side condition of each rule. Each would conclude something false, and the rule refuses it."""

import pytest
from flint import fmpq
from sequents import by, fact, given, is_accepted, sequent, term, written

from symeht.expressions.conditions import OR
from symeht.expressions.tree import ONE, ZERO, node, number, symbol
from symeht.papers.proof_kernel.axioms import axiom, read_conditions
from symeht.papers.proof_kernel.boxes import Span
from symeht.papers.proof_kernel.context import Sequent
from symeht.papers.proof_kernel.path_rules import Concave, FallingToLimit, Induction, Monotone
from symeht.papers.proof_kernel.range_rules import Exchange, Member, PartialSums, SameRange, Split, Summand, Termwise
from symeht.papers.proof_kernel.replay import RULES, replay
from symeht.papers.proof_kernel.rules import Axiom, Cases, Cover, Defined, Have, Instance, Reduce, Restate, Rewrite
from symeht.papers.proof_kernel.series_rules import EvenAndOdd, InTheLimit, PowerTest, RatioTest
from symeht.papers.proof_kernel.terms import Fact, StuckError, term_at

n, t, x, y = map(symbol, "ntxy")
NATURAL = "n in Z, n >= 0"
UNDEFINED, IN_USE, OTHER, NOT_EVIDENT = "undefined", "in use", "something else", "not evident"
NOT_WHOLE, NOT_SMOOTH = "may not be whole", "not be smooth"


def about(rule, conditions="", sign=">="):
    """The rule with the goal that it concludes, so that only a side condition can be at fault."""
    if isinstance(rule, SameRange):
        gap = rule.large - rule.small
    elif isinstance(rule, Member):
        gap = rule.maximum - term_at(rule.maximum, rule.place)
    else:
        gap = rule.gap if isinstance(rule, Termwise | Split | EvenAndOdd) else rule.at(rule.end)
    return rule, Sequent(given(conditions), gap, sign)


def termwise(*sums, antidifference="0", index=t):
    return Termwise(
        index, tuple(Summand(term(w), term(total), *back) for w, total, *back in sums), term(antidifference)
    )


def cover(low, high, is_whole=False, name=x):
    return Cover((Span(name, fmpq(low), fmpq(high), is_whole),), fmpq(1, 1000), 500)


def partial_sums(series, closed, start="1", index=t):
    return PartialSums(term(series), index, term(closed), term(start))


def converging(test, series, argument, conditions=""):
    return test(term(series), t, term(argument)), Sequent(given(conditions), term(series), "defined")


def in_the_limit(weight, series, rest, conditions="sum(2^(-k), k, 1, oo) > 0", sign=">="):
    rule = InTheLimit(t, ONE, (Summand(term(weight), term(series)),), term(rest))
    return rule, Sequent(given(conditions), term(weight) * term(series) + term(rest), sign)


def as_written(text, conditions="", sign=">="):
    return Sequent(given(conditions), written(text), sign)


def elsewhere(pair):
    rule, goal = pair
    return rule, goal._replace(gap=goal.gap - 1)


SQUARE, STIRLING = sequent("x^2 >= 0"), axiom("Robbins from below")
ONES, HALVES = "sum(1, k, 1, n)", "sum(2^(-k), k, 1, oo)"
MISUSES = [
    (Axiom("Robbins from below"), STIRLING._replace(gap=STIRLING.gap - 1), OTHER),
    (Axiom("Robbins from below"), STIRLING._replace(sign="="), OTHER),
    (Axiom("Robbins from below"), STIRLING._replace(context=given(NATURAL)), "other conditions"),
    (Exchange(term("prod(sum(j*k, j, 1, n), k, 1, n)"), t, y), sequent("x = 0"), "only sums"),
    (Exchange(term("sum(sum(j*k, j, 1, n)^2, k, 1, n)"), t, y), sequent("x = 0"), "no single sum"),
    (Exchange(term("sum(sum(j*k, j, 1, k), k, 1, n)"), t, y), sequent("x = 0"), "no rectangle"),
    (Exchange(term("sum(sum(j*k, j, 1, oo), k, 1, n)"), t, y), sequent("x = 0"), "no rectangle"),
    (Exchange(term("sum(sum(j*k, j, 1, n), k, 1, n)"), t, t), sequent("x = 0"), IN_USE),
    (Exchange(term("sum(sum(j*k, j, 1, n), k, 1, n)"), n, y), sequent("x = 0"), IN_USE),
    (Exchange(term("sum(sum(k/j, j, 0, n), k, 1, n)"), t, y), sequent("x = 0", NATURAL), UNDEFINED),
    (Exchange(term("sum(sum(j*k, j, 1, n), k, 1, n)"), t, y), sequent("x = 0", NATURAL), OTHER),
    (Defined(), sequent("x > 0"), OTHER),
    (Cases(fact("1/x > 0")), sequent("x != 0"), UNDEFINED),
    (Instance(sequent("x^2 + 1 > 0"), ((ONE, ZERO),)), sequent("x^2 > 0"), "only a symbol"),
    (Instance(SQUARE, ((x, y),)), sequent("y^2 > 0"), OTHER),
    (Instance(SQUARE, ((x, y),)), sequent("y^3 >= 0"), OTHER),
    (Instance(SQUARE, ((x, term("sqrt(y)")),)), sequent("y >= 0"), UNDEFINED),
    (Instance(sequent("y != 0", "x/y > 0"), ((x, y),)), sequent("y != 0"), UNDEFINED),
    (Rewrite(y, x), as_written("x/y", "x = y"), UNDEFINED),
    (Rewrite(x, written("sqrt(x)^2")), sequent("x >= 0"), UNDEFINED),
    (Reduce(), Sequent(given("n in Z"), n / 2, "whole"), OTHER),
    (Reduce(), as_written("x/x"), UNDEFINED),
    (cover(1, 2, name=y), sequent("x > 0", "1 <= y <= 2"), "other symbols"),
    (cover(2, 1), sequent("x < 0", "1 <= x <= 2"), "malformed"),
    (cover(fmpq(1, 2), 2, is_whole=True), sequent("x > 0", "x in Z, 1 <= x <= 2"), "malformed"),
    (cover(1, 2), sequent("x > 0", "x <= 2"), NOT_EVIDENT),
    (cover(1, 2), sequent("x < 3", "x >= 1"), NOT_EVIDENT),
    (cover(0, 1, is_whole=True), sequent("x^2 >= x", "0 <= x <= 1"), NOT_EVIDENT),
    (cover(0, 9, is_whole=True), sequent("2^x >= x^2", "x in Z, 0 <= x <= 9"), "fails at a point"),
    (cover(1, 1, is_whole=True), as_written("1/(ln(4*x) - 2*ln(2))^2", "x in Z, x = 1"), UNDEFINED),
    (cover(1, 2), sequent("x = 0", "1 <= x <= 2"), "do not cover"),
    (cover(0, 2), sequent("x > 0", "0 <= x <= 2"), "do not cover"),
    (cover(-1, 2), sequent("1/x^2 > 0", "-1 <= x <= 2"), "do not cover"),
    (cover(0, 3), sequent("exp(x) >= e*x + 1/10^12", "0 <= x <= 3"), "do not cover"),
    (cover(0, 2), sequent("x - floor(x) < 0.9", "0 <= x <= 2"), "do not cover"),
    (*about(termwise(("1", "prod(0, k, 1, n)")), NATURAL, "="), "sums differ"),
    (*about(termwise(("1", "sum(2^(-k), k, 1, n)"), ("-1", HALVES)), NATURAL), "sums differ"),
    (*about(termwise(("1", ONES), ("-1", "sum(1, k, 0, n)")), NATURAL), "in length"),
    (*about(termwise(("1", "sum(k - t, k, 1, n)")), NATURAL, "="), IN_USE),
    (*about(termwise(("1", ONES)), f"{NATURAL}, t = 0", "="), IN_USE),
    (*about(termwise(("1", ONES), antidifference="-t"), "n >= 0", "="), NOT_WHOLE),
    (*about(termwise(("1", "sum(1, k, 1, floor(1/x))"))), UNDEFINED),
    (*about(termwise(("1", "sum(1/k^2, k, 0, n)")), NATURAL), UNDEFINED),
    (*about(termwise(("1/x^2", ONES)), NATURAL), UNDEFINED),
    (*about(termwise(("1", "sum(0, k, 0, n)"), antidifference="1/(n + 1 - t)"), NATURAL), UNDEFINED),
    (*about(termwise(("1", HALVES, True)), f"{HALVES} > 0"), "no last term"),
    (termwise(("1", HALVES), antidifference="-t"), sequent("0 > 1", f"{HALVES} > 0"), "no last term"),
    (*about(termwise(("1", "sum(1, k, 1, oo)"))), UNDEFINED),
    (*about(termwise(("x", "sum(1, k, 1, oo)")), "x = 0", "="), UNDEFINED),
    (*about(termwise(("1", "sum(1, k, 1, oo)"), ("-1", "sum(1, k, 2, oo)")), "", "="), UNDEFINED),
    (*about(termwise(("1", "sum((-1)^k, k, 1, n)")), NATURAL, "!="), OTHER),
    (*elsewhere(about(termwise(("1", ONES)), NATURAL)), OTHER),
    (*about(Split(term("prod(2, k, 1, n)"), ZERO), NATURAL, "="), "only a sum"),
    (*about(Split(term("sum(1, k, 1, oo)"), ONE), "", "="), UNDEFINED),
    (*about(Split(term(ONES), term("1/2")), "n in Z, n >= 1", "="), NOT_WHOLE),
    (*about(Split(term(ONES), n + 1), NATURAL, "="), NOT_EVIDENT),
    (*about(Split(term(ONES), -ONE), NATURAL, "="), NOT_EVIDENT),
    (*about(Split(term(ONES), ZERO), NATURAL, ">"), OTHER),
    (*about(SameRange(t, term(ONES), term("prod(1, k, 1, n)")), NATURAL), "ranges differ"),
    (*about(SameRange(t, term(ONES), term("sum(1, k, 0, n)")), NATURAL), "ranges differ"),
    (*about(SameRange(t, term("sum(2, k, 1, oo)"), term("sum(1, k, 1, oo)"))), "ranges differ"),
    (*about(SameRange(t, term("sum(k, k, 1, n)"), term("sum(t, k, 1, n)")), NATURAL), IN_USE),
    (*about(SameRange(t, term("sum(1/x + 1, k, 1, n)"), term("sum(1/x, k, 1, n)")), NATURAL), UNDEFINED),
    (*about(SameRange(t, term("sum(2, k, 1, n)"), term(ONES)), NATURAL, ">"), OTHER),
    (*about(Member(term("sum(-1, k, 1, 3)"), ONE)), "not a finite maximum"),
    (*about(Member(term("maximum(k, k, 1, oo)"), ONE)), "not a finite maximum"),
    (*about(Member(term("maximum(1/k, k, 0, 3)"), ONE)), UNDEFINED),
    (*about(Member(term("maximum(k*(3 - k), k, 0, 3)"), term("3/2"))), NOT_EVIDENT),
    (*about(Member(term("maximum(-k, k, 1, 3)"), ZERO)), NOT_EVIDENT),
    (*about(Member(term("maximum(k, k, 1, 3)"), number(4))), NOT_EVIDENT),
    (*about(Member(term("maximum(k, k, 1, 3)"), number(3)), "", ">"), OTHER),
    (partial_sums("sum(2^(-k), k, 1, 3)", "1 - 2^(-t)"), sequent("0 > 1"), "not a series"),
    (partial_sums("prod(1, k, 1, oo)", "1"), sequent("0 > 1"), "not a series"),
    (partial_sums(HALVES, "5"), sequent("0 > 1", "t <= 0"), IN_USE),
    (partial_sums(HALVES, "5", start="t + 1"), sequent("0 > 1"), IN_USE),
    (partial_sums("sum(0, k, 1/2, oo)", "0"), sequent("0 > 1"), NOT_WHOLE),
    (partial_sums("sum(1/k^2, k, 0, oo)", "1"), sequent("0 > 1"), UNDEFINED),
    (partial_sums(HALVES, "5", start="1/x"), sequent("x != 0"), UNDEFINED),
    (partial_sums(HALVES, "1/(t - 3)"), sequent("0 > 1"), UNDEFINED),
    (partial_sums("sum(1/k, k, 1, oo)", "H(t)"), sequent("0 > 1"), "may be infinite"),
    (*about(Induction(t, -t, n, ZERO, 1), f"{NATURAL}, t < 0"), IN_USE),
    (*about(Induction(t, 1 - t, n, ZERO, 1), NATURAL, "!="), OTHER),
    (*about(Induction(t, term("floor(t) - t"), x, ZERO, 1), "x >= 0"), NOT_WHOLE),
    (*about(Induction(t, term("t - floor(t)"), n + 1, term("1/2"), 1), NATURAL, ">"), NOT_WHOLE),
    (*about(Induction(t, term("(-1)^t"), n, ZERO, 2), NATURAL), NOT_WHOLE),
    (*about(Induction(t, t, n, ZERO, 1), "n in Z"), NOT_EVIDENT),
    (*about(Induction(t, -t, n, ZERO, -1), NATURAL), NOT_EVIDENT),
    (*about(Induction(t, written("(t - 1)/(t - 1)"), n, ZERO, 1), NATURAL), UNDEFINED),
    (*about(Induction(t, t**2, term("floor(1/x)^2"), ZERO, 1)), UNDEFINED),
    (*elsewhere(about(Induction(t, t, n, ZERO, 1), NATURAL)), OTHER),
    (*about(Monotone(t, -t, x, ZERO, 1, False), "x >= 0, t < 0"), IN_USE),
    (*about(Monotone(x, -x, x, ZERO, 1, False)), IN_USE),
    (*about(Monotone(t, t, x, ZERO, 1, False), "x >= 0", "="), OTHER),
    (*about(Monotone(t, -t, x, ZERO, 0, False), "x >= 0"), "a direction"),
    (*about(Monotone(t, t, x, ZERO, 1, False)), NOT_EVIDENT),
    (*about(Monotone(t, t, x, ZERO, 1, True), "x >= 0", ">"), NOT_EVIDENT),
    (*about(Monotone(t, -1 / t, x, -ONE, 1, False), "x >= 1"), NOT_SMOOTH),
    (*about(Monotone(t, term("1/2 - sqrt(t^2)"), x, -ONE, 1, False), "x >= 1"), NOT_SMOOTH),
    (*about(Monotone(t, term("y^t - 1"), x, ZERO, 1, False), "x >= 1, y = 0"), NOT_SMOOTH),
    (*about(Monotone(t, term("-floor(t)"), x, ZERO, 1, False), "x >= 0"), "no known derivative"),
    (*about(Monotone(t, term("sum(-1, k, 1, t)"), x, ZERO, 1, False), "x >= 0"), "no known derivative"),
    (*about(Monotone(t, term("sum(-1/t, k, 1, n)"), x, -ONE, 1, False), "x >= 1"), NOT_SMOOTH),
    (*about(Monotone(t, term("sum(1/2 - sqrt(t^2), k, 1, n)"), x, -ONE, 1, False), "x >= 1"), NOT_SMOOTH),
    (*about(Monotone(t, term("sum(y^t - 1, k, 1, n)"), x, ZERO, 1, False), "x >= 1, y = 0"), NOT_SMOOTH),
    (*about(Concave(t, t**2 - 1, x, -ONE, ONE), "-1 <= x <= 1, t > 1"), IN_USE),
    (*about(Concave(t, 1 - t**2, x, -ONE, ONE), "-1 <= x <= 1", "="), OTHER),
    (*about(Concave(t, 1 - t**2, x, -ONE, ONE), "x <= 1"), NOT_EVIDENT),
    (*about(Concave(t, 1 - t**2, x, -ONE, ONE), "x >= -1"), NOT_EVIDENT),
    (*about(Concave(t, term("sqrt(t^2) - 1"), x, -ONE, ONE), "-1 <= x <= 1"), NOT_SMOOTH),
    (*about(Concave(t, term("1 - (t^2)^(3/4)"), x, -ONE, ONE), "-1 <= x <= 1"), NOT_SMOOTH),
    (*about(FallingToLimit(t, -1 / t, x, False), "x >= 1, t < 0"), IN_USE),
    (*about(FallingToLimit(t, 1 / t, x, False), "x >= 1", "!="), OTHER),
    (*about(FallingToLimit(t, 1 / t, x, True), "x >= 1"), NOT_EVIDENT),
    (*about(FallingToLimit(t, 1 / t, x, False), "x <= -1"), UNDEFINED),
    (*about(FallingToLimit(t, -t, x, False), "x >= 1"), "may be infinite"),
    (*converging(RatioTest, "prod(2^(-k), k, 1, oo)", "1/2"), "not a series"),
    (*converging(RatioTest, "sum(1, k, 1, oo)", "1/2", "t < 0"), IN_USE),
    (*converging(RatioTest, "sum(2^(-k)/k, k, 0, oo)", "t/(2*t + 2)"), UNDEFINED),
    (*converging(RatioTest, HALVES, "1/x"), UNDEFINED),
    (*converging(RatioTest, "sum(factorial(k), k, 1, oo)", "t + 1"), "may be infinite"),
    (RatioTest(term(HALVES), t, ONE / 2), sequent(f"{HALVES} = 0"), OTHER),
    (*converging(PowerTest, "sum(1/k, k, 1, oo)", "1"), NOT_EVIDENT),
    (*converging(PowerTest, "sum(1/k, k, 1, oo)", "2"), "may be infinite"),
    (*converging(PowerTest, "sum(k^(-1 - 1/k), k, 1, oo)", "1 + 1/t"), IN_USE),
    (*in_the_limit("-1", "sum(1/k, k, 1, oo)", "x", ""), UNDEFINED),
    (*in_the_limit("-1", "sum(2^(-k), k, 1, n)", "1", NATURAL), "not a series"),
    (*in_the_limit("1/x^2", HALVES, "0"), UNDEFINED),
    (*in_the_limit("-1", HALVES, "0", f"{HALVES} > 0, t < 0"), IN_USE),
    (*in_the_limit("1/t", HALVES, "0"), IN_USE),
    (*in_the_limit("-1", HALVES, "t"), "may be infinite"),
    (*in_the_limit("-1", HALVES, "1", sign=">"), OTHER),
    (*about(EvenAndOdd(term("prod(2, k, 1, n)"), t), NATURAL, "="), "only a sum"),
    (*about(EvenAndOdd(term("sum(k*t, k, 1, n)"), t), NATURAL, "="), IN_USE),
    (*about(EvenAndOdd(term("sum(1/k, k, 0, n)"), t), NATURAL, "="), UNDEFINED),
    (*about(EvenAndOdd(term("sum((-1)^k/k, k, 1, oo)"), t), "sum((-1)^k/k, k, 1, oo) < 0", "="), UNDEFINED),
    (*about(EvenAndOdd(term(ONES), t), NATURAL, ">"), OTHER),
]

# Here the rule applies, and one of its premises is false.
FALSE_PREMISES = [
    (Restate(), sequent("x^2 > 0")),
    (Have(fact("x > 0")), sequent("x >= 0")),
    (Have(Fact(1 / x, "defined")), sequent("x != 0")),
    (Cases(fact("x > 0")), sequent("x^2 > 0")),
    (Cases(fact("n > 0")), sequent("n^2 >= n")),
    (Rewrite(x, y), sequent("x > 0", "y > 0")),
    (Reduce(), sequent("x^2*y > 0", "y > 0")),
    (Reduce(), sequent("x*y > 0", "x >= 0, y > 0")),
    (Reduce(), sequent("y/x >= 0", "x != 0, y > 0")),
    (Reduce(), sequent("x*y != 0", "y > 0")),
    (Instance(sequent("x^2 >= x", "x in Z"), ((x, y),)), sequent("y^2 >= y")),
    about(termwise(("1", ONES)), NATURAL, ">"),
    about(termwise(("1", ONES), antidifference="-t"), "n in Z", "="),
    about(SameRange(t, term("prod(1, k, 1, n)"), term("prod(-2, k, 1, n)")), NATURAL),
    about(Monotone(t, t, x, ZERO, 1, False), "x >= 0", ">"),
    about(Monotone(t, ZERO, x, ZERO, 1, True), "x > 0", ">"),
    about(Concave(t, t**2 - 1, x, -ONE, ONE), "-1 <= x <= 1"),
    about(FallingToLimit(t, 1 / t - 1, x, False), "x >= 1"),
    about(FallingToLimit(t, -1 / t, x, False), "x >= 1"),
    about(FallingToLimit(t, ZERO, x, False), "x >= 1", ">"),
    about(Induction(t, 3 - t, n, ZERO, 1), NATURAL),
    converging(RatioTest, "sum(1/k, k, 1, oo)", "t/(t + 1)"),
    converging(RatioTest, "sum((-1)^k, k, 1, oo)", "-1"),
    converging(RatioTest, "sum(1/k, k, 1, oo)", "1/2"),
    *(
        (Defined(), as_written(text, conditions, "defined"))
        for text, conditions in [
            ("x/x", ""),
            ("0*ln(x)", "x >= 0"),
            ("x^y", "x >= 0"),
            ("x^y", "y >= 0"),
            ("x^n", "n in Z"),
            ("(-8)^(1/3)", ""),
            ("factorial(x)", "x >= 0"),
            ("binomial(n, x)", NATURAL),
            ("sum(1/k, k, 0, n)", NATURAL),
            ("sum(sum(1/(k - j), j, 1, k), k, 1, n)", NATURAL),
            ("sum(k, k, 1, 1/x)", ""),
            ("sum(1/k, k, 1, oo)", f"{HALVES} > 0"),
            ("sum(1/k^2, k, 0, oo)", "sum(1/k^2, k, 1, oo) > 0"),
            ("1/x", "sum(1/x, k, 1, n) >= 0"),
        ]
    ),
]


def _name(case):
    return type(case).__name__ if type(case) in RULES else ""


@pytest.mark.parametrize(("rule", "goal", "reason"), MISUSES, ids=_name)
def test_a_side_condition_is_checked(rule, goal, reason):
    with pytest.raises(StuckError, match=reason):
        rule.premises(goal)


@pytest.mark.parametrize(("rule", "goal"), FALSE_PREMISES, ids=_name)
def test_a_false_goal_has_a_premise_that_is_not_evident(rule, goal):
    assert not is_accepted(by(goal, rule, *[None] * len(rule.premises(goal))))


def test_every_rule_is_misused():
    assert {type(case[0]) for case in MISUSES + FALSE_PREMISES} == set(RULES)


@pytest.mark.parametrize(
    ("goal", "shown"),
    [
        (sequent("x >= 0"), sequent("x >= 0", "x > 1")),
        (sequent("x^2 > 0"), SQUARE),
        (sequent("x^2 = 0"), SQUARE),
        (sequent("x^2 != 0"), SQUARE),
        (sequent("x^2 >= 1"), SQUARE),
        (as_written("x^3/x"), SQUARE),
        (sequent("x^2 >= x"), sequent("x^2 >= x", "x in Z")),
    ],
)
def test_a_proof_of_something_else(goal, shown):
    proof = by(shown, Restate(), None)
    assert is_accepted(proof)
    assert not is_accepted(by(goal, Restate(), proof))


@pytest.mark.parametrize("text", ["x/x = 1", "0 = 0*ln(x), x >= 0"])
def test_a_claim_is_replayed_as_written(text):
    claim, *conditions = read_conditions(text)
    with pytest.raises(StuckError, match=UNDEFINED):
        replay(claim, conditions, [None] * 3)


def test_a_claim_is_replayed_for_each_alternative():
    either = [node(OR, x > 1, x < -1)]
    replay(x**2 > 1, either, [None] * 6)
    for count in (3, 6):
        with pytest.raises(StuckError):
            replay(x > 0, either, [None] * count)
