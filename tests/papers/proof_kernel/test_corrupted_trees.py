"""Real proofs, corrupted. The kernel must refuse most, and what it accepts must be true by the twin."""

import dataclasses
import random
from contextlib import suppress
from functools import cache

import pytest
from flint import fmpq
from sequents import is_accepted
from twin import counterexample

from symeht.expressions.arithmetic import inverse
from symeht.expressions.tree import ONE, ZERO, Expr, number, ordered, subtrees
from symeht.papers.proof_kernel import rules
from symeht.papers.proof_kernel.axioms import AXIOMS, read_conditions, sequent_of
from symeht.papers.proof_kernel.context import QUICK_SECONDS, Context, context_of
from symeht.papers.proof_kernel.path_rules import Concave, FallingToLimit, Induction, Monotone
from symeht.papers.proof_kernel.range_rules import SameRange, Split, Termwise
from symeht.papers.proof_kernel.replay import RULES, ProofTree, replay
from symeht.papers.proof_kernel.terms import StuckError, canonical
from symeht.papers.proof_search.proving import prove
from symeht.papers.proof_search.search import Search

# A true claim with its conditions, and edits that each make it false.
CLAIMS = {
    "(1 - 1/n)^n <= 1/e | n in Z, n >= 1": [("1/e", "0.36"), ("^n", "^(n - 1)"), ("n >= 1", "n >= 0")],
    "1 - x >= 4^(-x) | 0 <= x <= 1/2": [(">= 4", "> 4"), ("1/2", "0.51"), ("4", "3.9")],
    "1 - exp(-x) >= x/2 | 0 <= x <= 1": [("<= 1", "<= 1.6"), ("0 <=", "-1 <="), (">=", ">")],
    "(1 - p)^n >= 1 - n*p | n in Z, n >= 0, 0 <= p <= 1": [("n in Z, ", ""), ("p <= 1", "p <= 4")],
    "H(2*n) - H(n) <= ln(2) | n in Z, n >= 1": [("ln(2)", "0.69"), ("2*n", "2*n + 1")],
    "sum(k*x^k, k, 1, oo) = x/(1 - x)^2 | 0 < x < 1": [("k, 1", "k, 2"), ("x < 1", "x <= 1"), (")^2", ")^3")],
    "sum(1/factorial(k), k, 0, n) <= e | n in Z, n >= 0": [("<= e", "<= 2.7"), ("k, 0", "k, -1")],
    "sum(sum(j/i, j, 1, i), i, 1, n) = n*(n + 3)/4 | n in Z, n >= 1": [("n in Z, ", ""), ("j, 1, i", "j, 1, n")],
    "sum(k*binomial(n, k), k, 0, n) = n*2^(n - 1) | n in Z, n >= 0": [("k, 0", "k, 2"), ("n >= 0", "n >= -1")],
    "sum(sum(j*binomial(n, k - j), j, 0, n), k, 0, 2*n) = 2^n*n*(n + 1)/2 | n in Z, n >= 0": [("k, 0", "k, 2")],
    "prod(1 - 1/k, k, 2, n) = 1/n | n in Z, n >= 1": [("k, 2", "k, 1"), ("n >= 1", "n >= 0")],
    "k^(-b) <= ((k - 1)^(1 - b) - k^(1 - b))/(b - 1) | k in Z, k >= 2, b > 1": [("k >= 2", "k >= 1"), ("<=", ">=")],
    "maximum(k^2, k, 1, n) >= n^2 | n in Z, n >= 1": [("n in Z, ", ""), (">= n^2", "> n^2")],
    "sum(1/factorial(k)^2, k, 0, oo) >= 1 | ": [(">= 1", ">= 3"), ("k, 0", "k, 2")],
    "sum(1/(k^2 + 1), k, 0, oo) >= 0 | ": [],  # the twin cannot add up so slow a series
    "sum(binomial(n, 2*k), k, 0, n) = 2^(n - 1) | n in Z, n >= 1": [("n >= 1", "n >= 0"), ("k, 0", "k, 1")],
    "ln(exp(x) - x) >= 0 | ": [(">=", ">"), ("- x", "- x - 1")],
}
SIGNS = (">=", ">", "=", "!=", "whole", "defined", "<")
MUTANTS_OF_EACH = 150


def read(text):
    statement, conditions = text.split(" | ")
    return *read_conditions(statement), read_conditions(conditions)


@cache
def proofs_of(text):
    return prove(*read(text), Search()).trees


def nodes_of(trees):
    found, pending = {}, list(trees)
    while pending:
        tree = pending.pop()
        if tree is not None and tree not in found:
            found[tree] = None
            pending += tree.premises
    return list(found)


def test_the_proofs_use_every_rule():
    assert {type(tree.rule) for text in CLAIMS for tree in nodes_of(proofs_of(text))} == set(RULES)


@pytest.mark.parametrize(("text", "old", "new"), [(text, *edit) for text, edits in CLAIMS.items() for edit in edits])
def test_a_proof_does_not_serve_for_a_false_neighbour(text, old, new):
    false = text.replace(old, new)
    assert counterexample(sequent_of(*false.split(" | ")), 200, 1) is not None
    with pytest.raises(StuckError):
        replay(*read(false), proofs_of(text))


def mapped(item, change, done):
    """A copy of a whole tree, with `change` applied to each expression and each context in it."""
    if id(item) not in done:
        if isinstance(item, Context):
            copy = change(context_of(mapped(item.facts, change, done)))
        elif dataclasses.is_dataclass(item) and not isinstance(item, Expr):
            copy = type(item)(*(mapped(getattr(item, field.name), change, done) for field in dataclasses.fields(item)))
        elif isinstance(item, tuple):
            parts = [mapped(part, change, done) for part in item]
            copy = type(item)(*parts) if hasattr(item, "_fields") else tuple(parts)
        else:
            copy = change(item) if isinstance(item, Expr) else item
        done[id(item)] = copy
    return done[id(item)]


def replaced(expr, old, new):
    """With no care for bound symbols, and simplifying nothing."""
    return new if expr is old else expr.with_args([replaced(arg, old, new) for arg in expr.args])


class Mutator:
    def __init__(self, seed, others):
        self.random, self.others = random.Random(seed), others

    def mutant(self, tree):
        ways = [self._goal, self._goal, self._parameter, self._parameter, self._rule, self._everywhere]
        if tree.premises:
            ways.append(self._premises)
        if tree.goal.context.facts:
            ways += [self._fact, self._fact]
        return self.random.choice(ways)(tree)

    def changed(self, item):
        pick = self.random.choice
        if isinstance(item, Expr):
            part = pick([each for each in subtrees(item) if not each.head.is_condition])
            other = pick([*ordered(item.symbols), ZERO, ONE])
            new = pick([part + 1, part - 1, -part, 2 * part, part + number(fmpq(1, 2)), other, inverse(other)])
            wrong = replaced(item, part, new)
            return canonical(wrong) if self.random.random() < 0.8 else wrong
        if isinstance(item, bool):
            return not item
        if isinstance(item, int | fmpq):
            return pick([-item, item + 1, item - 1, 2 * item])
        if isinstance(item, str):
            return pick(SIGNS if item in SIGNS else list(AXIOMS))
        if isinstance(item, Context):
            return context_of(self.changed(item.facts))
        if not item:
            return item
        place = self.random.randrange(len(item))
        if hasattr(item, "_fields"):
            return item._replace(**{item._fields[place]: self.changed(item[place])})
        kept = () if self.random.random() < 0.3 else (self.changed(item[place]),)
        return (*item[:place], *kept, *item[place + 1 :])

    def _goal(self, tree):
        field = self.random.choice(["gap", "gap", "sign"])
        return dataclasses.replace(tree, goal=tree.goal._replace(**{field: self.changed(getattr(tree.goal, field))}))

    def _rule(self, tree):
        return dataclasses.replace(tree, rule=self.random.choice(self.others).rule)

    def _parameter(self, tree):
        """The goal is changed to fit, or else nearly all of these would fail at the first check."""
        if not dataclasses.fields(tree.rule):
            return self._goal(tree)
        name = self.random.choice(dataclasses.fields(tree.rule)).name
        rule, gap = dataclasses.replace(tree.rule, **{name: self.changed(getattr(tree.rule, name))}), tree.goal.gap
        if isinstance(rule, Termwise | Split):
            gap = rule.gap
        elif isinstance(rule, Induction | Monotone | Concave | FallingToLimit):
            gap = rule.at(rule.end)
        elif isinstance(rule, SameRange):
            gap = rule.large - rule.small
        premises = tree.premises if self.random.random() < 0.5 else (None,) * len(tree.premises)
        return ProofTree(tree.goal._replace(gap=gap), rule, premises)

    def _premises(self, tree):
        premises, place = list(tree.premises), self.random.randrange(len(tree.premises))
        match self.random.randrange(3):
            case 0:
                del premises[place]
            case 1:
                premises[place] = self.random.choice(self.others)
            case 2:
                premises.reverse()
        return dataclasses.replace(tree, premises=tuple(premises))

    def _fact(self, tree):
        """One fact is dropped or changed in every context."""
        old = self.random.choice(tree.goal.context.facts)
        new = self.changed((old,))

        def change(item):
            if isinstance(item, Expr):
                return item
            return context_of(tuple(each for fact in item.facts for each in (new if fact == old else (fact,))))

        return mapped(tree, change, {})

    def _everywhere(self, tree):
        """One part of the gap is changed in every expression."""
        old = self.random.choice([each for each in subtrees(tree.goal.gap) if not each.head.is_condition])
        new = self.changed(old)
        return mapped(tree, lambda item: replaced(item, old, new) if isinstance(item, Expr) else item, {})


def is_same(mutant, tree):
    def plain(each):
        return each.goal.context.facts, each.goal[1:], repr(each.rule), [bool(p) and p.goal[1:] for p in each.premises]

    return plain(mutant) == plain(tree)


@pytest.mark.parametrize("text", CLAIMS)
def test_a_mutant_is_refused_or_true(text, record_property, monkeypatch):
    nodes = nodes_of(proofs_of(text))
    monkeypatch.setattr(rules, "PATIENT_SECONDS", QUICK_SECONDS)  # z3 would spend them on what is false
    mutator, accepted, tried, true = Mutator(text, nodes), 0, 0, set()
    kinds = list(dict.fromkeys(type(tree.rule) for tree in nodes))
    while tried < MUTANTS_OF_EACH:
        kind = mutator.random.choice(kinds)
        tree = mutant = mutator.random.choice([each for each in nodes if type(each.rule) is kind])
        with suppress(StuckError, ValueError, IndexError):  # a change that does not give a tree at all
            mutant = mutator.mutant(tree)
        if is_same(mutant, tree):
            continue
        tried += 1
        if is_accepted(mutant):
            accepted += 1
            for each in nodes_of([mutant]):
                key = each.goal.context.facts, each.goal.gap, each.goal.sign
                assert key in true or counterexample(each.goal, 12) is None, (key, each.rule)
                true.add(key)
    record_property("accepted", accepted)
    assert accepted < tried * 0.4
