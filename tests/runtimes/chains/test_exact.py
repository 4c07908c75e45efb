from fractions import Fraction

import naive
import pytest
import sympy
from hypothesis import given, settings
from strategies import models
from support import algorithm_in, fraction, reference, space_in

from symeht import Algorithm, LimitError, Mutation, Space, Table, eht, formula
from symeht.runtimes.chains.laws import ClassLaw


@settings(max_examples=250)
@given(models())
def test_the_chain_matches_one_matrix_on_real_populations(model):
    process = naive.Process(*model)
    hit, mean, variance = process.moments()
    result = eht(*model, variance=True)
    assert [fraction(part.value) for part in (result.hit_probability, result.given_hit, result.variance)] == [
        hit,
        mean,
        variance,
    ]
    assert result.value == (mean if hit == 1 else sympy.oo) and bool(result.trap) == (hit < 1)

    enclosed = eht(*model, digits=30, variance=True)
    for part, exact in (
        (enclosed.hit_probability, hit),
        (enclosed.given_hit, mean),
        (enclosed.variance, variance),
    ):
        low, high = map(Fraction, part.interval)
        assert low <= exact <= high and high - low <= exact / 10**29


@given(models())
def test_a_trap_is_closed_and_holds_no_target(model):
    process, trap = naive.Process(*model), set(eht(*model).trap)

    def label(genotype):
        if isinstance(model[0], Table) or getattr(model[0], "name", "") == "leadingones":
            whole = any(len(member) == len(genotype) > 1 for state in trap for member in state) or isinstance(
                model[0], Table
            )
            return genotype if whole or model[1].population > 1 else (naive.standard_fitness(model[0], genotype),)
        return naive.class_of(process.space, genotype)

    inside = [state for state in process.states if sorted(map(label, state)) in map(sorted, trap)]
    assert bool(inside) == bool(trap)
    assert all(other in inside for state in inside for other in process.moves[state])


@pytest.mark.parametrize("space", [Space(4, 3, 3), Space(0, 3, 2), Space(5, 0, 4), Space(2, 2, 1)], ids=str)
@pytest.mark.parametrize("mutation", ["one-bit", "offspring-fair"])
def test_closed_forms_match_the_chain(space, mutation):
    closed, chain = eht(space, Algorithm(mutation)), eht(space, Algorithm(mutation), variance=True)
    starts = [naive.class_of(space, genotype) for genotype in space.genotypes()]
    times = {(d1, d2): formula("time", mutation, space, d1=d1, d2=d2).expr for d1, d2 in set(starts)}
    assert closed.value == chain.value == sum(map(times.get, starts)) / space.size
    assert closed.closed_form.expr.subs({"n1": space.n1, "n2": space.n2, "L": space.L}) == chain.value


@pytest.mark.parametrize("row", reference("values.json", "eht"))
def test_reference_times(row):
    result = eht(space_in(row), algorithm_in(row)).to_json()
    key = "value" if "value" in row else "approx"
    assert (result[key], result["grade"]) == (row[key], "exact")


@pytest.mark.parametrize(
    ("space", "algorithm", "advice"),
    [
        (Space(21, 5, 2), Algorithm("bitwise", 3), "`bounds` or `simulate`"),
        (Space(10**6, 10**6, 10**6), Algorithm(Mutation(3, q=10**6), 10**6), "`bounds` or `simulate`"),
        (Space.bits(700), Algorithm("bitwise"), "--digits"),
    ],
)
def test_hopeless_chains_are_refused_before_they_are_built(space, algorithm, advice):
    with pytest.raises(LimitError, match=advice):
        eht(space, algorithm)


@pytest.mark.parametrize("rate", ["1/n", "1/2", "99/100"])
def test_the_enclosed_law_holds_the_exact_one_tightly(rate):
    space, mutation = Space(30, 6, 3), Mutation(4, rate=rate)
    for parent in (0, 0), (1, 6), (17, 2), (30, 6):
        exact, enclosed = (ClassLaw(space, mutation, balls).classes(parent) for balls in (False, True))
        assert exact.keys() == enclosed.keys()
        assert all(ball.contains(exact[child]) and ball.rel_accuracy_bits() > 40 for child, ball in enclosed.items())
