"""Every bound that applies to a model."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property

from flint import arb

from symeht.errors import InputError, LimitError, choose, require_kind
from symeht.expressions.precision import working_precision
from symeht.expressions.tree import Expr
from symeht.papers.parsing.inputs import expression_of
from symeht.runtimes.bounds import average_drift, closed, lower, repairs, upper
from symeht.runtimes.bounds.occupancy import POPULATIONS, Occupancy, sample_occupancy, sampled_model
from symeht.runtimes.bounds.reach import PRECISION, Inapplicable, Reach
from symeht.runtimes.bounds.result import Bound, Bounds, rounded_outwards
from symeht.runtimes.bounds.surface import Refit, Surface, refits
from symeht.runtimes.chains.times import build_chain
from symeht.runtimes.lemmas.hitting_time import QUICK_SECONDS, quick_time
from symeht.runtimes.lemmas.theorems import as_occupancy
from symeht.runtimes.model.algorithm import Algorithm, resized
from symeht.runtimes.model.landscape import Landscape, require_model
from symeht.runtimes.model.mutation import Mutation
from symeht.runtimes.model.needs import ELITISM, LAMBDA_PLUS_LAMBDA, UNIFORM_START, Need, meets, unmet
from symeht.runtimes.model.space import Space
from symeht.runtimes.simulation.batch import Progress
from symeht.runtimes.simulation.monte_carlo import checked_device, simulate

# Each method, and what its proof needs of the algorithm.
NEEDS: dict[str, tuple[Need, ...]] = {
    "worst-drift": LAMBDA_PLUS_LAMBDA,
    "assumed-drift": LAMBDA_PLUS_LAMBDA,
    "average-drift": LAMBDA_PLUS_LAMBDA,
    "fitted-drift": LAMBDA_PLUS_LAMBDA,
    "exact-drift": LAMBDA_PLUS_LAMBDA,
    "closed-lower": (*LAMBDA_PLUS_LAMBDA, UNIFORM_START),
    "repairs": (),
    "envelope": (),
    "tree": (*LAMBDA_PLUS_LAMBDA, UNIFORM_START),
    "combined": (*LAMBDA_PLUS_LAMBDA, UNIFORM_START),
    "relay": (*LAMBDA_PLUS_LAMBDA, UNIFORM_START),
    "trap": (ELITISM, UNIFORM_START),
    "closed-upper": LAMBDA_PLUS_LAMBDA,
    "lineages": LAMBDA_PLUS_LAMBDA,
    "takeover": LAMBDA_PLUS_LAMBDA,
}
METHODS = tuple(NEEDS)
_SAMPLED = ("average-drift", "fitted-drift")
PROVED_METHODS = tuple(method for method in METHODS if method not in (*_SAMPLED, "assumed-drift"))
_METHODS_SHARE = 0.7  # of the progress; the time itself takes the rest
_OFFSPRING = 2 * 10**9  # for the simulated time, if no run finishes


class Methods:
    """What the methods share across population sizes, for one landscape and operator."""

    def __init__(self, landscape: Landscape, mutation: Mutation) -> None:
        self.landscape = landscape
        self.assumed: Expr | None = None
        self.samples: Occupancy | None = None
        self.form: tuple[str, int | None] = ("polynomial", None)
        self.surface: Surface | None = None
        self._refits: list[Refit] = []
        with working_precision(PRECISION):
            self.reach = Reach(landscape, mutation)

    @cached_property
    def _tree(self) -> lower.Tree:
        return lower.Tree(self.reach)

    def apply(
        self, methods: Sequence[str], algorithm: Algorithm, finished: Callable[[str, Bound | None], None] | None = None
    ) -> tuple[tuple[Bound, ...], dict[str, str]]:
        """The bounds, and the methods that give none with the reason. `finished` is told of each in turn."""
        found, omitted = [], {}
        with working_precision(PRECISION):
            envelope = lower.Envelope(self.reach, algorithm)
        for method in methods:
            try:
                with working_precision(PRECISION):
                    found.append(self._apply(method, algorithm, envelope))
            except Inapplicable as reason:
                omitted[method] = str(reason)
            if finished:
                finished(method, None if method in omitted else found[-1])
        return tuple(found), omitted

    def _apply(self, method: str, algorithm: Algorithm, envelope: lower.Envelope) -> Bound:
        reach = self.reach
        if not reach.farthest:
            raise Inapplicable("every genotype is a target, so T = 0")
        if reach.start_distance(algorithm) == 0:
            raise Inapplicable("the start is a target, so T = 0")
        if reason := unmet(algorithm, NEEDS[method]):
            raise Inapplicable(reason)
        if not reach.bounds_apply:
            raise Inapplicable("the operator depends on the distance, and there are several optima")
        if method in closed.SIDES:
            return closed.closed_form(method, self.landscape, algorithm)
        lowers: dict[str, Callable[[], arb]] = {
            "worst-drift": lambda: lower.worst_drift(reach, algorithm),
            "repairs": lambda: repairs.repairs(reach, algorithm),
            "envelope": envelope.mean,
            "tree": lambda: lower.tree_bound(self._tree, algorithm),
            "combined": lambda: lower.combined(self._tree, envelope, algorithm),
            "relay": lambda: lower.relay(self._tree, envelope, algorithm),
        }
        if method in lowers:
            return rounded_outwards(method, "lower", lowers[method]())
        if method in ("lineages", "takeover"):
            if not isinstance(self.landscape, Space):
                raise Inapplicable("it needs Hamming fitness, on which a closer genotype always wins")
            upper_bound = upper.lineages if method == "lineages" else upper.takeover
            return rounded_outwards(method, "upper", upper_bound(reach, algorithm))
        if method == "trap":
            single = quick_time(self.landscape, resized(algorithm)) if _can_be_trapped(algorithm, reach) else None
            if isinstance(single, str):
                raise Inapplicable(single)
            if not (single and single.trap):
                raise Inapplicable("the (1+1) algorithm has no trap")
            return rounded_outwards(method, "lower", arb.pos_inf())
        if method == "exact-drift":
            try:
                chain = build_chain(self.landscape, algorithm, QUICK_SECONDS)
            except LimitError:
                raise Inapplicable("the exact chain is too large") from None
            return average_drift.exact_drift(reach, algorithm, chain)
        if method == "assumed-drift":
            if self.assumed is None:
                raise Inapplicable("no formula for the occupancy was given")
            return average_drift.assumed_drift(reach, algorithm, self.assumed)
        if self.samples is None:
            raise Inapplicable("the model is past the simulator's limits")
        if method == "average-drift":
            return average_drift.average_drift(reach, algorithm, self.samples)
        if not self.samples.envelope():
            raise Inapplicable("too few runs started without a target")
        self.surface = self.surface or self.samples.fit("upper", *self.form)
        self._refits = self._refits or refits(self.samples._extremes("upper"), self.surface.family, self.form[1])
        return average_drift.fitted_drift(reach, algorithm, self.samples, self.surface, self._refits)


def _can_be_trapped(algorithm: Algorithm, reach: Reach) -> bool:
    rate = algorithm.mutation.rate
    return rate is None or rate.at(reach.n) == 1


def bounds(
    landscape: Landscape,
    algorithm: Algorithm,
    methods: Sequence[str] | None = None,
    *,
    assume: object = None,
    occupancy: Occupancy | None = None,
    family: str = "polynomial",
    degree: int | None = None,
    runs: int = 1000,
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
    on_result: Callable[[Bound], None] | None = None,
) -> Bounds:
    """Bound E[T] by the given methods, or by all of them beside the exact or simulated time.

    `assume` is the formula for π_t that `assumed-drift` takes. The empirical methods use `occupancy`, or else
    sample `runs` runs for each λ; `family` and `degree` are those of the surface fitted to it. `on_result` is
    given each bound as soon as it is known.

    >>> bounds(Space(21, 5, 2), Algorithm("bitwise", 20), ["relay", "takeover"])
    E[T] >= 26.9612     relay          [proved]
    E[T] <= 53.8230     takeover       [proved]
    proved: 26.9612 <= E[T] <= 53.8230
    """
    require_model(landscape, algorithm)
    if isinstance(methods, str):
        methods = [methods]
    wanted = METHODS if methods is None else [choose("method", name, METHODS) for name in methods]
    for option, is_given, users in (
        ("an assumed occupancy", assume is not None, ("assumed-drift",)),
        ("a sampled occupancy", occupancy is not None, _SAMPLED),
        ("the form of a surface", (family, degree) != ("polynomial", None), ("fitted-drift",)),
    ):
        if is_given and set(users).isdisjoint(wanted):
            raise InputError(f"{option} is only used by {' and '.join(users)}, which is not among the methods")
    if occupancy is not None:
        require_kind("the occupancy", occupancy, Occupancy)
    if occupancy and occupancy.model != (model := sampled_model(landscape, algorithm)):
        key = next(key for key in {**model, **occupancy.model} if occupancy.model.get(key) != model.get(key))
        raise InputError(f"the occupancy was sampled with {key} = {occupancy.model.get(key)}, not {model.get(key)}")
    shared, size = Methods(landscape, algorithm.mutation), algorithm.population
    shared.form = family, degree
    if assume is not None:
        shared.assumed = as_occupancy(assume if isinstance(assume, Surface) else expression_of(assume))
    advance = progress or (lambda _: None)

    def finished(method: str, bound: Bound | None) -> None:
        advance(_METHODS_SHARE * (wanted.index(method) + 1) / len(wanted))
        if on_result and bound:
            on_result(bound)

    if set(wanted) & set(_SAMPLED):
        device = checked_device(device)
        with suppress(LimitError):
            if meets(algorithm, *NEEDS["average-drift"]):
                sizes = [size, *POPULATIONS] if "fitted-drift" in wanted else [size]
                shared.samples = occupancy or sample_occupancy(
                    landscape, algorithm, sizes, runs=runs, seed=seed, device=device, threads=threads
                )
    found, omitted = shared.apply(wanted, algorithm, finished)
    exact = simulated = None
    if methods is None:
        time = quick_time(landscape, algorithm)
        exact = None if isinstance(time, str) else time
    if methods is None and exact is None:
        with suppress(LimitError):
            simulated = simulate(
                landscape,
                algorithm,
                runs=runs,
                seed=seed,
                device=device,
                threads=threads,
                max_generations=max(1000, _OFFSPRING // (runs * algorithm.children)),
                progress=lambda done: advance(_METHODS_SHARE + (1 - _METHODS_SHARE) * done),
            )
    advance(1.0)
    return Bounds(bounds=found, omitted=omitted, exact=exact, simulated=simulated)
