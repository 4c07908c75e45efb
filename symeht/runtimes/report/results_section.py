"""The report's opening: the theorems in closed form, beside the time itself."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from symeht.errors import InputError
from symeht.expressions.precision import working_precision
from symeht.runtimes.bounds.closed import SIDES, closed_form
from symeht.runtimes.bounds.reach import PRECISION, Inapplicable
from symeht.runtimes.bounds.result import Bounds, best_finite_lower
from symeht.runtimes.lemmas.catalogue import formula, require_applicable
from symeht.runtimes.lemmas.groups import groups_of
from symeht.runtimes.lemmas.hitting_time import HittingTime
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.landscape import Landscape, space_of
from symeht.runtimes.model.mutation import Mutation
from symeht.runtimes.report.bound_sections import Sweep, bound_cell, time_cell
from symeht.runtimes.report.document import Document
from symeht.runtimes.report.figures import draw_operators
from symeht.runtimes.report.inline_math import mathematical
from symeht.runtimes.report.lemma_sections import by_operator
from symeht.runtimes.report.model_section import fitness_words, groups_words
from symeht.runtimes.report.selection_section import is_standard
from symeht.runtimes.report.verification import Verification
from symeht.typesetting.blocks import environment, figure, floating_table, table

_SIZES = (1, 10, 100)  # in the table, beside those that the user asked for
_INCHES_PER_EM = 10 / 72.27
_WIDEST_FIGURE = 4.6  # inches


def closed_theorems(landscape: Landscape, algorithms: Sequence[Algorithm]) -> dict[str, Formula]:
    """Those that hold on this fitness, by snippet name. Several rates share one theorem in p."""
    found = {}
    for name, mutations in by_operator(algorithms).items():
        lower = upper = mutations[0]
        if name == "q-bit":
            lower, upper = Mutation(name), min(mutations, key=lambda mutation: mutation.q or 0)
        elif name == "bitwise" and len(set(mutations)) > 1:
            lower = upper = Mutation(name, rate="p")
        for kind, mutation in ("lower-bound", lower), ("upper-bound", upper):
            with suppress(InputError):
                require_applicable(kind, landscape)
                found[f"{kind}-{name}"] = formula(kind, mutation, groups_of(space_of(landscape)).space)
    return found


def abstract(document: Document, landscape: Landscape, verification: Verification) -> None:
    failed = sum(not check.passed for check in verification.checks)
    verdict = rf"\textbf{{{failed} of them failed}}" if failed else "all of them passed"
    text = (
        "We bound the expected number of generations that an elitist evolutionary algorithm needs to find an optimal "
        f"architecture, and set the bounds beside the true time in a space of {space_of(landscape).n} positions. The "
        "laws of mutation and the drifts are derived in closed form. A simulator that reads no formula put them to "
        f"{len(verification.checks)} tests, and {verdict}."
    )
    document.add(environment("abstract", text))


def results_section(
    document: Document,
    landscape: Landscape,
    algorithms: Sequence[Algorithm],
    theorems: Mapping[str, Formula],
    times: Mapping[Algorithm, HittingTime | str],
    sweeps: Sequence[Sweep],
) -> None:
    asked = {algorithm.mutation for algorithm in algorithms}
    points = {each.mutation: each.points for each in sweeps if each.mutation in asked} or _unswept(landscape, times)
    setting = f"{mathematical(str(space_of(landscape)))}, where fitness is {fitness_words(landscape)}"
    exhibits = r"and Figure~\ref{fig:operators} set" if sweeps else "sets"
    document.section("Results", "results")
    genotypes = document.groups.words(
        "$n_1$ binary positions and $n_2$ positions with $L + 1$ values. "
        "Each has $n = n_1 + n_2$ positions and $Q = n_1 + L n_2$ neighbours",
        groups_words(space_of(landscape)),
    )
    document.add(
        rf"The space $S$ consists of genotypes with {genotypes}. The $(\lambda+\lambda)$ algorithm "
        r"starts from $\lambda$ uniform genotypes. In each generation every parent has one mutated child, and the best "
        r"$\lambda$ survive. It finds the optimum in generation $T$, whose subscript names the mutation. Hamming "
        r"fitness is minus the number of positions that differ from the optimum, and $H_n$ is the harmonic number. "
        r"Section~\ref{sec:model} has the details. "
        rf"Table~\ref{{tab:results}} {exhibits} the bounds beside the time itself."
    )
    if sweeps:
        width = min(document.line_width * _INCHES_PER_EM, _WIDEST_FIGURE)
        draw_operators(document.figure_path("operators"), {mathematical(str(m)): p for m, p in points.items()}, width)
        caption = rf"The expected time of each operator, with its bounds in closed form, for {setting}."
        document.snippet("figure-operators", figure("operators", caption, is_wide=False))
    document.snippet("values-results", _table(points, {*_SIZES, *(each.population for each in algorithms)}, setting))
    for name, theorem in theorems.items():
        document.result(name, theorem)
    if not theorems:
        document.add("No theorem in closed form applies to this model.")


def proofs_section(document: Document, theorems: Mapping[str, Formula]) -> None:
    if theorems:
        document.section("Proofs of the results", "proofs")
        for theorem in theorems.values():
            document.proof_of_result(theorem)


def _unswept(landscape: Landscape, times: Mapping[Algorithm, HittingTime | str]) -> dict[Mutation, dict[int, Bounds]]:
    """The closed forms and the exact times alone, which are in reach in any space."""
    points: dict[Mutation, dict[int, Bounds]] = {}
    for algorithm, time in times.items():
        if not is_standard(algorithm):
            continue
        bounds = []
        for method in SIDES:
            with suppress(Inapplicable), working_precision(PRECISION):
                bounds.append(closed_form(method, landscape, algorithm))
        exact = None if isinstance(time, str) else time
        point = Bounds(bounds=tuple(bounds), omitted={}, exact=exact, simulated=None)
        points.setdefault(algorithm.mutation, {})[algorithm.population] = point
    return points


def _table(points: Mapping[Mutation, Mapping[int, Bounds]], sizes: set[int], setting: str) -> str:
    rows = []
    for mutation, of_size in points.items():
        for size in sorted(sizes & of_size.keys()):
            point = of_size[size]
            methods = {bound.method: bound for bound in point.bounds}
            lower = [bound_cell(methods.get("closed-lower")), bound_cell(best_finite_lower(point))]
            upper = [bound_cell(point.upper), bound_cell(methods.get("closed-upper"))]
            rows.append([mathematical(str(mutation)) if size == 1 else "", str(size), *lower, time_cell(point), *upper])
    head = ["Mutation", r"$\lambda$", "Theorem", "Best lower", r"$\mathbb{E}[T]$", "Best upper", "Theorem"]
    caption = (
        f"The expected time for {setting}, between the theorems' lower and upper bounds and the best finite ones that "
        r"any method proves. Bounds are rounded outwards. "
        r"A time with $\pm$ is a simulated mean with its standard error; the "
        "others are computed."
    )
    return floating_table("results", caption, table("lrrrrrr", head, rows))
