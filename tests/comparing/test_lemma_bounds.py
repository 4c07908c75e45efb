"""The bounds that lemmas carry: against the lemmas' exact values, and in `compare` and `check`."""

from fractions import Fraction
from itertools import product

import pytest
from flint import arb

from symeht import InputError, Mutation, Space, check, compare, formula
from symeht.expressions.evaluation import evaluate, holds_at
from symeht.expressions.tree import symbol

OPERATORS = [1, 2, 3, 4, Mutation(4, rate="p"), Mutation("custom", counts={0: 1, 1: 2, 3: 1})]
VALUES = {"n1": range(4), "n2": range(3), "L": (1, 3), "d1": range(4), "d2": range(3), "q": (1, 2, 4), "p": (1, "2/5")}


@pytest.mark.parametrize(
    ("name", "mutation"),
    [*(("elitist-drift", each) for each in OPERATORS), ("time", 1), ("mean-time", 1), ("mean-time", 2)],
    ids=str,
)
def test_each_bound_holds_on_the_smallest_spaces(name, mutation):
    lemma = formula(name, mutation)
    names, tree, tried = list(lemma.symbols), lemma._tree, 0
    for values in product(*(VALUES[each] for each in names)):
        point = dict(zip(map(symbol, names), map(Fraction, values), strict=True))
        if all(holds_at(condition, point) for condition in lemma._conditions):
            value = evaluate(tree, point)
            for sign, bound, _ in lemma._estimates:
                gap = evaluate(bound, point) - value
                assert arb(gap if sign == "<=" else -gap) >= 0, (sign, point)
                tried += 1
    assert tried


def test_compare_reads_n_and_d_as_the_models():
    assert compare(formula("elitist-drift", L=1), "d/n").relation == "="


def test_on_a_mixed_space_they_are_those_of_all_its_groups():
    space = Space.genes("2x2,2x3,2x5")
    assert compare(formula("elitist-drift", 2, space), "d/Q").relation == "="
    assert compare(formula("elitist-drift", 1, space), "d/n").relation == "<="
    assert compare(formula("elitist-drift", 1, space), "d/(L*n)").relation == ">="


def test_compare_names_the_bound_that_it_rests_on():
    result = compare(formula("elitist-drift", 3), "q*d/n")
    assert result.relation == "<=" and "not replayed by the kernel" in result.notes[0]


def test_a_theorem_without_an_occupancy_is_refused_in_plain_words():
    with pytest.raises(InputError, match="population's law"):
        compare(formula("theorem"), "n")


def test_check_proves_what_follows_from_the_lemmas_and_nothing_stronger(tmp_path):
    paper = tmp_path / "paper.tex"
    paper.write_text(r"""
        % symeht: model bitwise
        % symeht: let D = elitist-drift
        \[ D \le \frac{d}{n} \]
        \[ D \le \frac{d}{L n} \]
    """)
    verdicts = [step.verdict for step in check(paper, jobs=1, timeout=30).steps]
    assert verdicts == ["proved", "refuted"]
