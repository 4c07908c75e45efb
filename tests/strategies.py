"""Small random models, with the edges well represented."""

from fractions import Fraction

from hypothesis import strategies as st

from symeht import Algorithm, Mutation, Problem, Space, Table

BY_DISTANCE = [Mutation("custom", counts=rule) for rule in (lambda n, d: d, lambda n, d: {1: 2, n + 1 - d: d})]


def spaces(most_genotypes):
    shapes = [(n1, n2, L) for n1 in range(7) for n2 in range(4) for L in (1, 2, 3) if n1 + n2]
    return st.sampled_from([Space(*shape) for shape in shapes if Space(*shape).size <= most_genotypes])


def mutations(space):
    rates = [None, Fraction(1), Fraction(1, 2), Fraction(1, 5), Fraction(5, 7)]
    return st.one_of(
        st.sampled_from([Mutation(1), Mutation(2)]),
        st.integers(1, space.n).map(lambda q: Mutation(3, q=q)),
        st.sampled_from(rates).map(lambda rate: Mutation(4, rate=rate)),
        st.dictionaries(st.integers(0, space.n), st.integers(1, 3), min_size=1).map(
            lambda counts: Mutation("custom", counts=counts)
        ),
        st.sampled_from(BY_DISTANCE),
    )


@st.composite
def tables(draw, space):
    values = st.one_of(st.none(), st.integers(0, draw(st.sampled_from([2, 5, 1000]))))
    fitness = draw(st.lists(values, min_size=space.size, max_size=space.size))
    fitness[draw(st.integers(0, space.size - 1))] = draw(st.sampled_from([2, 2000]))
    return Table(space, fitness)


@st.composite
def models(draw, most_genotypes=(36, 9, 4)):
    """A landscape and an algorithm; `most_genotypes` has an entry for each population size."""
    size = draw(st.integers(1, len(most_genotypes)))
    space = draw(spaces(most_genotypes[size - 1]))
    ties, init = (
        draw(st.sampled_from(["offspring", "parents", "uniform"])),
        draw(st.sampled_from(["iid", "multiset"])),
    )
    offspring = draw(st.sampled_from([None, None, 1, 2, 3][: 3 + (space.size <= 12) + (space.size <= 4)]))
    algorithm = Algorithm(draw(mutations(space)), size, offspring=offspring, ties=ties, init=init)
    names = st.sampled_from(["leadingones", "leadingones", "needle", f"jump:{space.n}", f"jump:{min(2, space.n)}"])
    return draw(st.one_of(st.just(space), tables(space), names.map(lambda name: Problem(name, space)))), algorithm
