"""The report's sections on counting, mutation, the (1+1) times and the tests."""

from collections.abc import Iterable, Mapping, Sequence

from symeht.expressions.arranging import arranged
from symeht.expressions.tree import symbol
from symeht.runtimes.lemmas.catalogue import formula
from symeht.runtimes.lemmas.closed_times import HAVE_CLOSED_TIMES, MEAN_TIME
from symeht.runtimes.lemmas.counting import INITIAL_DISTANCE
from symeht.runtimes.lemmas.groups import groups_of
from symeht.runtimes.lemmas.headings import own_names
from symeht.runtimes.lemmas.hitting_time import HittingTime, trap_text
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.model.algorithm import INITS, Algorithm
from symeht.runtimes.model.mutation import Mutation
from symeht.runtimes.model.space import Space
from symeht.runtimes.report import selection_section
from symeht.runtimes.report.document import Document
from symeht.runtimes.report.figures import draw_laws
from symeht.runtimes.report.inline_math import mathematical, number
from symeht.runtimes.report.verification import Check, Verification
from symeht.typesetting.blocks import environment, figure, floating_table, table
from symeht.typesetting.equations import TEXT_WIDTH, display
from symeht.typesetting.letters import with_subscripts_joined
from symeht.typesetting.own_names import Renaming
from symeht.typesetting.prose import prose
from symeht.typesetting.text import escape

_LONGEST_FRACTION = 14
_DRIFTS = {"drift": r"$@Delta^{\mathrm{m}}$", "elitist-drift": r"$@Delta^{\mathrm{e}}$"}


def general_formulas(space: Space, algorithms: Sequence[Algorithm]) -> dict[str, Formula]:
    """What the report states, by snippet name, with q and p symbolic."""
    mixed, found = groups_of(space).space, {name: formula(name) for name in ("lemma-1-lower", "lemma-1-upper")}
    found |= {name: formula(name, space=mixed) for name in ("count", "subspace", "subspace-total")}
    found |= {f"initial-distance-{init}": formula("initial-distance", space=mixed, init=init) for init in INITS}
    for algorithm in algorithms:
        name = algorithm.mutation.name
        mutation = algorithm.mutation if name == "custom" else Mutation(name, rate="p" if name == "bitwise" else None)
        where = space if callable(mutation.counts) else mixed
        kinds = ["step", "transition", "drift", "elitist-step", "elitist-transition", "elitist-drift"]
        kinds += ["drift-bound", "theorem"]
        if name in HAVE_CLOSED_TIMES:
            kinds += ["time", "mean-time"]
        found |= {
            f"{kind}-{name}": formula(kind, mutation, where, ties=algorithm.ties, init=algorithm.init) for kind in kinds
        }
    return found


def average_drift_lemma(document: Document, formulas: Mapping[str, Formula]) -> None:
    lower, upper = formulas["lemma-1-lower"], formulas["lemma-1-upper"]
    statement = [
        "Let $T$ be the first generation in which a process has distance $0$, and $d(\\xi_0)$ its initial distance. If "
        "for every $t$ the expected fall in distance in generation $t$, given $T > t$, is at most $c > 0$, then",
        display(MEAN_TIME, arranged(INITIAL_DISTANCE / symbol("c")), TEXT_WIDTH, r"\ge", ".", "eq:lemma-1"),
        "If it is always at least $c$, the reverse inequality holds.",
    ]
    proof = "\n".join(dict.fromkeys(reason.sentence.latex() for reason in (*lower._reasons, *upper._reasons)))
    claim = environment("lemma", "\n".join(statement), "Average drift; He and Yao", "lem:lemma-1")
    document.add("Several bounds rest on the following lemma.")
    document.snippet("lemma-1", f"{claim}\n{environment('proof', proof)}")


def counting_section(
    document: Document, space: Space, formulas: Mapping[str, Formula], checks: Sequence[Check]
) -> None:
    where = mathematical(str(space))
    document.section("Counting", "counting")
    document.add(
        r"These counts give the law of the first population's distance. Table~\ref{tab:counting} compares them with "
        "simulation."
    )
    for name in "count", "subspace", "subspace-total", "initial-distance-iid", "initial-distance-multiset":
        document.statement(name, "proposition", formulas[name])
    rows = [
        (rf"$\mathbb{{E}}[d(\xi_0)]$, {mathematical(check.setting.replace('iid', 'independent'))} start", check)
        for check in _of(checks, "initial-distance")
    ]
    common = sorted(_of(checks, "count", "subspace"), key=lambda check: -check.expected)
    rows += [(f"$C(d)/|S|$, {mathematical(check.at)}", check) for check in _of(common, "count")[:3]]
    for check in _of(common, "subspace")[:3]:
        population = check.setting.split(",")[0]
        rows.append((rf"share of $\chi_d^\gamma$, {mathematical(check.at)}, {mathematical(population)}", check))
    document.snippet("values-counting", _comparison("counting", f"The first population for {where}.", rows))
    laws = {"one genotype, $C(d)/|S|$": _of(checks, "count")}
    if totals := _of(checks, "subspace-total"):
        laws[mathematical(f"{totals[0].setting} start")] = [
            check for check in totals if check.setting == totals[0].setting
        ]
    if all(laws.values()):
        draw_laws(document.figure_path("distances"), laws)
        document.snippet("figure-distances", figure("distances", f"The initial distance for {where}."))


def mutation_section(
    document: Document,
    space: Space,
    algorithms: Sequence[Algorithm],
    formulas: Mapping[str, Formula],
    checks: Sequence[Check],
) -> None:
    document.section("Mutation and drift", "mutation")
    document.add(
        r"A child's distance is $d + k$ with probability $P(k)$. The drift is $\Delta^{\mathrm{m}}$ under "
        r"mutation alone and $\Delta^{\mathrm{e}}$ under $(1+1)$ selection. Each has the operator as a subscript. "
        r"Appendix~\ref{sec:joint} has the joint laws of the changes in "
        + document.groups.words("$d_1$ and $d_2$.", "all $d_g$.")
    )
    laws = {}
    for name, mutations in by_operator(algorithms).items():
        names = own_names(name)
        document.add(rf"\subsection{{{mathematical(name) if name == 'q-bit' else name.capitalize()} mutation}}")
        document.statement(f"step-{name}", "lemma", formulas[f"step-{name}"])
        document.statement(f"drift-{name}", "proposition", formulas[f"drift-{name}"])
        document.statement(f"elitist-drift-{name}", "proposition", formulas[f"elitist-drift-{name}"])
        here = with_subscripts_joined(formula("step", mutations[0], space).statement(document.width, names=names))
        document.snippet_only(
            f"step-{name}-here", f"In this space, {mathematical(str(mutations[0]))} mutation has\n{here}"
        )
        steps = [check for check in _of(checks, "step") if check.setting.startswith(f"{mutations[0]},")]
        if not steps:
            continue
        own = [check for check in checks if check.setting == steps[0].setting]
        laws[mathematical(steps[0].setting)] = _of(own, "step")
        rows = [
            (f"${names['P']}({check.at[4:]})$", check)
            for check in _of(own, "step")
            if check.at[0] == "k" and check.expected > 1e-3
        ]
        rows += [(prose(_DRIFTS[check.quantity]).latex(Renaming(names)), check) for check in _of(own, *_DRIFTS)]
        caption = f"One mutation for {mathematical(f'{space}: {steps[0].setting}')}."
        document.add(rf"Table~\ref{{tab:{name}}} compares these with simulation.")
        document.snippet(f"values-{name}", _comparison(name, caption, rows))
    if laws:
        draw_laws(document.figure_path("steps"), laws)
        document.snippet("figure-steps", figure("steps", "The change of distance in one mutation."))


def times_section(
    document: Document,
    formulas: Mapping[str, Formula],
    times: Mapping[Algorithm, HittingTime | str],
    checks: Sequence[Check],
) -> None:
    document.section("Hitting times", "times")
    document.add(
        "With one parent and one mutated position, the expected time on fitness $-d$ has a closed form. The other "
        "times come from solving the algorithm's Markov chain."
    )
    for name, closed in formulas.items():
        if name.startswith(("time-", "mean-time-")):
            document.statement(name, "proposition", closed)
    rows, notes = [], []
    for algorithm, time in times.items():
        label = selection_section.label(algorithm)
        if isinstance(time, str):
            notes.append(f"No exact time for {label}: {escape(time)}.")
            continue
        tests = [check for check in _of(checks, "eht", "hit-probability") if check.setting == str(algorithm)]
        simulated = _simulated(tests[0]) if tests else ["not run", "", ""]
        if time.trap:
            rows.append([label, r"$\mathbb{E}[T]$", r"$\infty$", "exact", "", "", ""])
            notes.append(f"With {label}, a run never leaves the trap {mathematical(trap_text(time))}.")
            if time.basins:
                likeliest = number(float(time.basins[0].probability), 4)
                notes.append(
                    f"It is the likeliest of {len(time.basins):,}: a run ends there with probability {likeliest}."
                )
            label = ""
        shown = time.hit_probability if time.trap else time
        symbol = r"$\Pr[T < \infty]$" if time.trap else r"$\mathbb{E}[T]$"
        rows.append([label, symbol, number(float(shown), 9), shown.grade, *simulated])
    head = ["Algorithm", "", "Value", "Grade", "Simulated", "Detectable", "Test"]
    caption = "Hitting times, computed and simulated."
    tables = [floating_table("times", caption, table("llrlrrl", head, rows))] if rows else []
    document.snippet("values-times", "\n".join(tables + notes))


def verification_section(document: Document, verification: Verification) -> None:
    document.section("Tests against simulation", "tests")
    failed = [check for check in verification.checks if not check.passed]
    verdict = rf"\textbf{{{len(failed)} of them failed.}}" if failed else "All of them passed."
    lines = [
        f"The simulator mutates real genotypes and reads no formula. It ran {len(verification.checks)} tests on "
        f"the {'GPU' if verification.device == 'cuda' else 'CPU'}, with {verification.samples:,} children in each "
        f"one-step batch and seed {verification.seed}. {verdict} Probabilities have exact binomial tests and means "
        "have Bernstein bounds. If every formula is right, the chance that any test fails is at most "
        f"{number(verification.false_alarm_rate)}. Passing is evidence, not proof. The last column of "
        r"Table~\ref{tab:tests} is the largest "
        "detectable error among a quantity's tests.",
        floating_table("tests", "The tests, by quantity.", verification.latex(), is_wide=False),
        *(f"Mismatch: {escape(str(check))}.\n" for check in failed[:20]),
        *(f"Not checked: {escape(reason)}.\n" for reason in verification.skipped),
    ]
    document.snippet("verification", "\n".join(lines))


def joint_laws_section(document: Document, formulas: Mapping[str, Formula]) -> None:
    document.add(r"\appendix")
    document.section("Joint and elitist laws", "joint")
    for name, law in formulas.items():
        if name.startswith(("transition-", "elitist-transition-", "elitist-step-")):
            document.statement(name, "proposition", law)


def by_operator(algorithms: Sequence[Algorithm]) -> dict[str, list[Mutation]]:
    groups: dict[str, list[Mutation]] = {}
    for algorithm in sorted(algorithms, key=lambda algorithm: algorithm.mutation.number):
        groups.setdefault(algorithm.mutation.name, []).append(algorithm.mutation)
    return groups


def _of(checks: Iterable[Check], *quantities: str) -> list[Check]:
    return [check for check in checks if check.quantity in quantities]


def _simulated(check: Check) -> list[str]:
    observed = "unfinished" if check.observed is None else number(check.observed)
    return [observed, number(check.detectable, 2), "passed" if check.passed else r"\textbf{failed}"]


def _comparison(name: str, caption: str, rows: Iterable[tuple[str, Check]]) -> str:
    def fraction(check: Check) -> str:
        short = check.value is not None and len(check.value) <= _LONGEST_FRACTION
        return f"${check.value}$" if short else ""

    cells = [[label, fraction(check), number(check.expected), *_simulated(check)] for label, check in rows]
    head = ["Quantity", "Fraction", "Exact", "Simulated", "Detectable", "Test"]
    if not any(row[1] for row in cells):
        for row in head, *cells:
            del row[1]
    return floating_table(name, caption, table(f"l{'r' * (len(head) - 2)}l", head, cells))
