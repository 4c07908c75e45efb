"""The report's section on the model, and where its assumptions fail."""

from collections.abc import Mapping, Sequence

from symeht.runtimes.lemmas.headings import SUBSCRIPTS
from symeht.runtimes.lemmas.hitting_time import HittingTime
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape, Problem, fitness_name, space_of
from symeht.runtimes.model.space import Space, is_mixed, neighbours_in
from symeht.runtimes.model.table import Table
from symeht.runtimes.report.bound_sections import Sweep
from symeht.runtimes.report.document import Document
from symeht.runtimes.report.inline_math import mathematical
from symeht.runtimes.report.lemma_sections import by_operator
from symeht.runtimes.report.selection_section import is_standard
from symeht.runtimes.report.statistics import POWER
from symeht.typesetting.blocks import environment
from symeht.typesetting.prose import listed
from symeht.typesetting.text import escape

_OPERATORS = {
    "one-bit": "One-bit mutation changes one position, chosen uniformly",
    "offspring-fair": "Offspring-fair mutation moves to one of the $Q$ neighbours, chosen uniformly",
    "q-bit": "The $q$-bit mutation changes $q$ distinct positions, chosen uniformly",
    "bitwise": "Bitwise mutation changes each position independently with probability $p$",
    "custom": "The custom mutation draws a number $q$ from a given law, and changes $q$ distinct positions",
}
_TIE_RULES = {
    "offspring": "children are preferred",
    "parents": "parents are preferred",
    "uniform": "nobody is preferred",
}


def fitness_words(landscape: Landscape) -> str:
    if isinstance(landscape, Space):
        return "minus the Hamming distance to the optimum"
    return fitness_name(landscape) if isinstance(landscape, Problem) else f"that of {escape(landscape.name)}"


def groups_words(space: Space) -> str:
    groups = listed([f"${positions}$ with ${values}$ values" for positions, values in space.groups])
    sizes = f"$n = {space.n}$ positions and $Q = {neighbours_in(space)}$ neighbours"
    return f"these groups of positions: {groups}. Each has {sizes}"


def _space_sentences(space: Space) -> str:
    if is_mixed(space):
        return (
            f"Genotypes have {groups_words(space)}. Against the optimum, a genotype has $d_g$ wrong positions in "
            "group $g$, and its distance $d$ is their sum."
        )
    return rf"""A genotype has $n_1$ binary positions (edges) and $n_2$ positions over $\{{0, \dots, L\}}$ (operations).
The formulas hold for all integers $n_1, n_2 \ge 0$ and $L \ge 1$ with $n = n_1 + n_2 \ge 1$; the numbers are for
$n_1 = {space.n1}$, $n_2 = {space.n2}$ and $L = {space.L}$. A genotype has $Q = n_1 + L n_2$ neighbours.
Against the optimum, a genotype has $d_1$ wrong
edges and $d_2$ wrong operations, and its distance is $d = d_1 + d_2$."""


def model_section(document: Document, landscape: Landscape, algorithms: Sequence[Algorithm]) -> None:
    space, algorithm = space_of(landscape), algorithms[0]
    fitness = "Fitness is $-d$."
    if not isinstance(landscape, Space):
        fitness = (
            f"Fitness is {fitness_words(landscape)}. The counts and the laws of mutation concern the distance to one "
            "fixed genotype, and the elitist laws are those of fitness $-d$; the hitting times and the bounds are for "
            "this fitness."
        )
    operators = " ".join(
        rf"{_OPERATORS[name]}; its quantities have the subscript $\mathrm{{{SUBSCRIPTS[name]}}}$."
        for name in by_operator(algorithms)
    )
    start = "independently" if algorithm.init == "iid" else "uniformly among all multisets"
    document.section("Model", "model")
    document.snippet(
        "model",
        rf"""{_space_sentences(space)} {fitness}
A mutated position takes one of its other values uniformly. {operators}
In each generation of the $(\lambda+\lambda)$
algorithm, every parent has one mutated child, and the best $\lambda$ of the $2\lambda$ survive. At equal fitness
{_TIE_RULES[algorithm.ties]}, and what remains is decided uniformly at random. The first population $\xi_0$ is drawn
{start}. A population's distance is the least of its members'; $\chi_d^\gamma$ is the set of populations with
$\gamma$ members at their distance $d$; $T$ is the number of generations until an optimum is in the population.
Empty sums are $0$, $0^0 = 1$, and $\binom{{a}}{{k}} = 0$ for $k < 0$ and for $k > a \ge 0$.""",
    )
    document.add(
        "The model is that of Lv, Qian, Yen and Sun (IEEE TETCI, 2024, "
        "doi: 10.1109/\\allowbreak TETCI.\\allowbreak 2024.3377683). Every "
        "formula here is derived from the definitions above, and may differ in form from theirs; none of the "
        "formulas or figures is taken from that paper."
    )
    document.add(
        r"A number is \emph{exact} if it is a rational or a closed form, and \emph{enclosed} if it lies inside a "
        r"rigorous interval. A bound is \emph{proved} if it holds in this model, \emph{conditional} if it needs "
        r"stated premises, and \emph{empirical} if it rests on samples or a fit. In the tables, the detectable "
        f"error is one that the test would have caught with probability {POWER}."
    )


def failed_assumptions(
    landscape: Landscape, times: Mapping[Algorithm, HittingTime | str], sweeps: Sequence[Sweep]
) -> list[str]:
    """Where the analysis's assumptions do not hold, in plain words."""
    found = []
    if isinstance(landscape, Table) and (optima := landscape._distance_counts()[0]) > 1:
        found.append(
            f"There are {optima:,} optima, and the theorems assume one. The numerical bounds use the distance "
            "to the nearest, and add up a child's chances towards each."
        )
    if not isinstance(landscape, Space):
        found.append("Fitness is not minus the distance, so no upper bound is proved.")
    singles = [*times.values(), *(each.points[1].exact for each in sweeps)]
    computed = [time for time in singles if isinstance(time, HittingTime) and is_standard(time.algorithm)]
    trapped = (str(time.algorithm.mutation) for time in computed if time.trap)
    if names := "; ".join(sorted(set(trapped))):
        found.append(f"The expected time is infinite for {names}: runs can be trapped, so finite bounds say nothing.")
    for each in sweeps:
        sizes = [str(size) for size, point in each.points.items() if point.simulated and point.simulated.unfinished]
        if sizes and str(each.mutation) not in names.split("; "):
            found.append(
                f"Some runs of {each.mutation} were unfinished at λ = {', '.join(sizes)}, so no mean is given."
            )
    return found


def assumptions_section(document: Document, failures: Sequence[str]) -> None:
    if failures:
        items = "\n".join(rf"\item {mathematical(failure.replace('λ', 'lambda'))}" for failure in failures)
        document.snippet("assumptions", "\\paragraph{Where the assumptions fail.}\n" + environment("itemize", items))
