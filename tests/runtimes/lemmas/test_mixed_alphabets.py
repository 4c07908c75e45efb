"""The lemmas on spaces of several alphabets, against enumeration, the chain and simulation."""

import random
from collections import Counter
from itertools import product

import naive
import pytest
from support import compile_latex, fraction

from symeht import Algorithm, Mutation, Space, bounds, eht, formula, simulate, verify
from symeht.runtimes.lemmas.catalogue import NAMES
from symeht.typesetting.blocks import PREAMBLE

SPACES = [Space.genes("2x2,1x3,2x4"), Space.genes("2x4,2x2"), Space.genes("1x3,1x2,1x5,1x3")]
MUTATIONS = [Mutation(1), Mutation(2), Mutation(3, q=3), Mutation(4), Mutation("custom", counts={0: 1, 2: 3})]


def numbered(letter, values):
    return {f"{letter}{place}": value for place, value in enumerate(values, 1)}


def value(lemma, **values):
    return fraction(lemma.at(**values).expr)


@pytest.mark.parametrize("space", SPACES, ids=str)
def test_counts(space):
    counts = Counter(sum(naive.class_of(space, genotype)) for genotype in space.genotypes())
    assert {d: value(formula("count", space=space), d=d) for d in range(space.n + 1)} == counts
    first = naive.first_populations(space, 2, "multiset")
    mean = sum(chance * min(sum(naive.class_of(space, g)) for g in pair) for pair, chance in first.items())
    assert value(formula("initial-distance", space=space, init="multiset"), lambda_=2) == mean


@pytest.mark.parametrize("space", SPACES, ids=str)
@pytest.mark.parametrize("mutation", MUTATIONS, ids=str)
def test_laws_and_drifts(space, mutation):
    names = "step", "transition", "drift", "elitist-drift", "drift-bound"
    step, transition, drift, elitist_drift, drift_bound = (formula(name, mutation, space) for name in names)
    classes = list(product(*(range(count + 1) for count, _ in space.groups)))
    for wrong in [classes[-1], *random.Random(0).sample(classes, 2)]:
        joint, steps, at = Counter(), Counter(), numbered("d", wrong)
        for child, chance in naive.children(space, mutation, naive.genotype_of(space, *wrong)).items():
            change = tuple(new - old for new, old in zip(naive.class_of(space, child), wrong, strict=True))
            joint[change] += chance
            steps[sum(change)] += chance
        assert all(value(step, **at, k=k) == steps[k] for k in range(-space.n, space.n + 1))
        for child in classes:
            change = tuple(new - old for new, old in zip(child, wrong, strict=True))
            assert value(transition, **at, **numbered("k", change)) == joint[change]
        assert value(drift, **at) == sum(-k * chance for k, chance in steps.items())
        gain = sum(-k * chance for k, chance in steps.items() if k < 0)
        assert value(elitist_drift, **at) == gain <= value(drift_bound, d=sum(wrong), gamma=1, lambda_=1)


@pytest.mark.parametrize("space", SPACES, ids=str)
@pytest.mark.parametrize("mutation", ["one-bit", "offspring-fair"])
def test_closed_times(space, mutation):
    assert formula("mean-time", mutation, space).expr == eht(space, Algorithm(mutation)).value
    wrong = [count for count, _ in space.groups]
    from_the_farthest = eht(space, Algorithm(mutation, start=[0] * space.n))
    assert formula("time", mutation, space, **numbered("d", wrong)).expr == from_the_farthest.value


def test_verify_covers_mixed_alphabets_and_other_selection():
    algorithms = [Algorithm(2, 2, offspring=1, survival="aging", tournament=2), Algorithm(4, start="0023")]
    result = verify(Space.genes("1x2,1x3,2x4"), algorithms, samples=20_000, budget=9)
    tested = {(check.quantity, check.setting) for check in result.checks}
    assert result.passed and not result.skipped
    assert {(name, str(each)) for name in ("eht", "within-budget", "best-fitness") for each in algorithms} <= tested


@pytest.mark.parametrize("mutation", [1, 2, 4])
def test_the_bound_for_any_selection(mutation):
    space = Space.genes("40x2,10x3,6x5")
    algorithm = Algorithm(mutation, 20, offspring=2, survival="aging", tournament=20)
    closed = float(formula("repair-bound", mutation, space, mu=20, lambda_=2).evalf())
    assert 0 < closed < float(bounds(space, algorithm, "repairs").lower) < simulate(space, algorithm, runs=300).mean


def test_every_lemma_compiles(tmp_path):
    space, theorems = SPACES[0], []
    for name in NAMES:
        for mutation in ["one-bit"] if name.endswith("time") else ["one-bit", "bitwise"]:
            theorems.append(formula(name, mutation, space).theorem("lemma"))
    assert not any(word in theorem for theorem in theorems for word in ("n_1", "wrong edge", "operations"))
    body = "\n".join(theorems)
    (tmp_path / "all.tex").write_text(rf"\documentclass{{article}}{PREAMBLE}\begin{{document}}{body}\end{{document}}")
    assert max(compile_latex(tmp_path / "all.tex"), default=0) < 10
