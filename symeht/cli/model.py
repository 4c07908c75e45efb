"""The options that describe a model, and the objects that they stand for."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symeht.cli.counts import read_counts
from symeht.cli.options import whole_number
from symeht.cli.output import note
from symeht.errors import InputError, LimitError, choose, require_integer
from symeht.runtimes.model.algorithm import Algorithm
from symeht.runtimes.model.mutation import Mutation
from symeht.runtimes.model.rate import Rate
from symeht.runtimes.model.selection import SURVIVALS, selection_of
from symeht.runtimes.model.space import MAX_POSITIONS, Space, is_mixed

if TYPE_CHECKING:
    from symeht.runtimes.lemmas.statement import Formula
    from symeht.runtimes.model.landscape import Landscape
    from symeht.runtimes.model.table import Table


def _model(*names: str, help: str, metavar: str = "N") -> object:
    parser = whole_number if metavar == "N" else None
    return typer.Option(*names, parser=parser, metavar=metavar, help=help, rich_help_panel="Model")


@dataclass
class Model:
    space: Annotated[str | None, _model(help="nasbench101, nasbench201 or macro.", metavar="NAME")] = None
    nodes: Annotated[
        str | None,
        _model(help="Nodes of a cell, with input and output, or a letter; needs --L.", metavar="V"),
    ] = None
    n1: Annotated[int | None, _model(help="Binary positions (edges).")] = None
    n2: Annotated[int | None, _model(help="Positions over 0..L (operations).")] = None
    L: Annotated[int | None, _model("--L", help="The highest operation.")] = None
    genes: Annotated[
        str | None, _model(help="Groups of positions, as count x values: 21x2,5x3,4x5.", metavar="GROUPS")
    ] = None
    fitness: Annotated[str | None, _model(help="hamming (default), leadingones, needle or jump:K.", metavar="NAME")] = (
        None
    )
    table: Annotated[Path | None, _model(help="A CSV, JSON or tfrecord file; gives the space.", metavar="FILE")] = None
    column: Annotated[str | None, _model(help="The table's column to maximise.", metavar="NAME")] = None
    layers: Annotated[
        str | None, _model(help="The table's columns that hold one layer each, if that is not plain.", metavar="A,B")
    ] = None
    minimize: Annotated[bool, typer.Option("--minimize", help="Lower is better.", rich_help_panel="Model")] = False
    within: Annotated[str | None, _model(help="Targets: all within this of the table's best.", metavar="X")] = None
    top: Annotated[int | None, _model(help="Targets: the table's N best rows.")] = None
    round: Annotated[int | None, _model(help="Round the table's fitnesses to N decimals first.")] = None
    mutation: Annotated[
        str | None, _model(help="one-bit (default), offspring-fair, q-bit, bitwise, or 1-4.", metavar="NAME")
    ] = None
    q: Annotated[int | None, _model("--q", help="Positions that q-bit mutates.")] = None
    rate: Annotated[str | None, _model(help="bitwise rate: 1/n (default), 0.05, ln(n)/n or p.", metavar="RATE")] = None
    counts: Annotated[
        str | None,
        _model(
            help="Your own operator: weights of the number k of mutated positions, as 1:3,2:1 or a formula in k, n, d.",
            metavar="WEIGHTS",
        ),
    ] = None
    mu: Annotated[int | None, _model(help="Parents, who are chosen to have the --lambda children.")] = None
    population: Annotated[int | None, _model("--lambda", help="Population size (default 1).")] = None
    survival: Annotated[str, _model(help="With --mu: plus, comma or aging.", metavar="RULE")] = "plus"
    tournament: Annotated[int, _model(help="With --mu: each parent is the best of N drawn.")] = 1
    ties: Annotated[str, _model(help="offspring, parents or uniform.", metavar="RULE")] = "offspring"
    init: Annotated[str, _model(help="iid or multiset.", metavar="RULE")] = "iid"
    start: Annotated[
        str | None, _model(help="Every first member, as 00230 or as a list of numbers or names.", metavar="GENOTYPE")
    ] = None

    def operator(self) -> Mutation:
        implied = {"q-bit": self.q, "bitwise": self.rate, "custom": self.counts, "one-bit": True}
        name = self.mutation or next(name for name, option in implied.items() if option is not None)
        return Mutation(
            name, q=self.q, rate=self.rate, counts=None if self.counts is None else read_counts(self.counts)
        )

    def algorithm(self, mutation: Mutation | None = None) -> Algorithm:
        size = 1 if self.population is None else self.population
        population, offspring = (size, None) if self.mu is None else (self.mu, size)
        mutation = self._numeric(mutation or self.operator())
        return Algorithm(
            mutation,
            population,
            offspring=offspring,
            ties=self.ties,
            init=self.init,
            survival=self.survival,
            tournament=self.tournament,
            start=self.start,
        )

    def _numeric(self, mutation: Mutation) -> Mutation:
        return Mutation("bitwise", rate=self._rate_value) if mutation.rate and mutation.rate.formula else mutation

    @functools.cached_property
    def _rate_value(self) -> Fraction:
        """Of a rate that is a formula. Chains and runs need a rational."""
        from symeht.expressions.tree import symbol
        from symeht.runtimes.lemmas.own_formulas import DIGITS, rate_expression, rounded_value

        space = self.search_space()
        point = {symbol(name): value for name, value in _sizes(space).items()}
        value, is_rounded = rounded_value("the rate", rate_expression(Rate.read(self.rate)), point)
        if is_rounded:
            note(f"at n = {space.n}, the results are for the rate {self.rate} rounded to {DIGITS} digits: {value}")
        return value

    def search_space(self) -> Space:
        landscape = self.landscape()
        return landscape if isinstance(landscape, Space) else landscape.space

    def algorithms(self, space: Space) -> list[Algorithm]:
        """The one named by --mutation or --counts, or else all four."""
        if self.mutation is not None or self.counts is not None:
            return [self.algorithm()]
        q = min(2, space.n) if self.q is None else self.q
        return list(map(self.algorithm, [Mutation(1), Mutation(2), Mutation(3, q=q), Mutation(4, rate=self.rate)]))

    def has_symbolic_nodes(self) -> bool:
        return str(self.nodes or "")[:1].isalpha()

    def dimensions(self) -> dict[str, int]:
        """Those of n1, n2 and L that the options give. Options that overlap must agree."""
        found = {name: value for name, value in (("n1", self.n1), ("n2", self.n2), ("L", self.L)) if value is not None}
        sources: list[tuple[str, Space, str]] = []
        if self.nodes is not None and not self.has_symbolic_nodes():
            sources.append(("--nodes", Space.cell(whole_number(self.nodes), 1), "n1 n2"))
        if self.space is not None:
            sources.append(("--space", Space.preset(self.space), "n1 n2 L"))
        if self.genes is not None:
            sources.append(("--genes", Space.genes(self.genes), "n1 n2 L"))
        if self._table is not None:
            sources.append(("the table", self._table.space, "n1 n2 L"))
        if mixed := next(((source, space) for source, space, _ in sources if is_mixed(space)), None):
            if found or self.has_symbolic_nodes() or any(space != mixed[1] for _, space, _ in sources):
                raise InputError(f"{mixed[0]} has the {mixed[1]}, but other options give another space")
            return {}
        for source, space, names in sources:
            for name in names.split():
                if found.setdefault(name, getattr(space, name)) != getattr(space, name):
                    raise InputError(
                        f"{source} has {name} = {getattr(space, name)}, but other options give {found[name]}"
                    )
        return found

    def mixed_space(self) -> Space | None:
        """The space, if it has no n1, n2 and L."""
        if self.dimensions() or (self.genes is None and self._table is None):
            return None
        return self._table.space if self._table else Space.genes(str(self.genes))

    def landscape(self, most_genotypes: int | None = None) -> "Landscape":
        """A table that certainly has more than `most_genotypes` is refused before its rows are read."""
        if self.table is not None and most_genotypes is not None:
            from symeht.runtimes.model.formats import least_genotypes

            if (count := least_genotypes(self.table)) > most_genotypes:
                raise LimitError(
                    f"{self.table} has {count:,} rows, past the limit of {most_genotypes:,} genotypes for "
                    "exact times: use `bounds` or `simulate` instead"
                )
        if self.has_symbolic_nodes():
            raise InputError(f"--nodes {str(self.nodes)[:40]} is symbolic, and a whole number is needed here")
        given = self.dimensions()
        if self._table is not None:
            return self._table
        if not given.keys() & {"n1", "n2"} and self.genes is None:
            raise InputError(
                "give a space: --space NAME, --nodes V --L L, --n1 N --n2 N --L L, --genes GROUPS or --table FILE"
            )
        if given.get("n2") and "L" not in given:
            raise InputError("give --L, the highest operation")
        preset = None if self.space is None else Space.preset(self.space)  # which has its operations' names
        space = preset or self.mixed_space() or Space(given.get("n1", 0), given.get("n2", 0), given.get("L", 1))
        return space if self._is_hamming() else self._problem(space)

    def _is_hamming(self) -> bool:
        return self.fitness is None or self.fitness.strip().lower() in ("hamming", "onemax")

    def _problem(self, space: Space) -> "Landscape":
        from symeht.runtimes.model.landscape import Problem

        return Problem(str(self.fitness), space)

    def given(self) -> list[str]:
        """The options that differ from their defaults."""
        changed = [field.name for field in fields(self) if getattr(self, field.name) != field.default]
        return ["--lambda" if name == "population" else f"--{name}" for name in changed]

    def with_options(self, **options: object) -> "Model":
        return replace(self, **options)  # type: ignore[arg-type]  # the names are known only at run time

    def on_the_same_table(self, **options: object) -> "Model":
        """With other options for the algorithm. The table is not read again."""
        model = self.with_options(**options)
        model.__dict__["_table"] = self._table
        return model

    def values(self) -> dict[str, int | Fraction]:
        """What a user's formula can call the model's numbers."""
        space, mutation = self.search_space(), self._numeric(self.operator())
        found: dict[str, int | Fraction] = {**_sizes(space)}
        found["lambda"] = self.population or 1
        found["mu"] = self.mu or found["lambda"]
        if self.q:
            found["q"] = self.q
        if mutation.rate:
            found["p"] = mutation.rate.at(space.n)
        return found

    def formula(self, name: str, at: dict[str, str], defaults: bool = False) -> "Formula":
        """With `defaults`, nothing of the model stays symbolic."""
        from symeht.runtimes.lemmas.catalogue import formula, require_applicable

        values: dict[str, object] = {**self.dimensions()}
        if defaults:
            wanted = ["n1", "n2", "L", "lambda"]
            if _holds_for_any_selection(name):
                wanted.append("mu")
            values = {key: value for key, value in self.values().items() if key in wanted}
        values |= self._selection_for(name)
        if self._table is not None or not self._is_hamming():
            # The space may be left symbolic, and only the kind of fitness matters here.
            require_applicable(name, self._table or self._problem(Space.bits(MAX_POSITIONS)))
        if self.population is not None:
            values["lambda"] = self.population
        if self.has_symbolic_nodes():
            values["nodes"] = self.nodes
        for symbol in at:
            if symbol in ("nodes", "name", "mutation", "space", "ties", "init", "occupancy"):
                raise InputError(f"--at takes values such as d1=4,d2=2,p=0.5, not {symbol}")
            if symbol in values:
                raise InputError(f"{symbol} is given twice")
        return formula(name, self.operator(), self.mixed_space(), ties=self.ties, init=self.init, **values, **at)

    def _selection_for(self, name: str) -> dict[str, int]:
        """The values that a formula takes from the selection. One that it would not hold for is refused."""
        if self.start is not None:
            raise InputError("the formulas are about a random start: with --start, use eht, bounds or simulate")
        if _holds_for_any_selection(name):
            choose("survival rule", self.survival, SURVIVALS)
            require_integer("the tournament's size", self.tournament, 1)
            if self.mu is not None and self.population is not None:
                selection_of(self.mu, self.population, self.survival, self.tournament)
            return {} if self.mu is None else {"mu": self.mu}
        if (self.mu, self.survival.lower(), self.tournament) != (None, "plus", 1):
            raise InputError(
                "the formulas are about (lambda+lambda): with --mu, --survival or --tournament, use the formula "
                "repair-bound, or eht, bounds or simulate"
            )
        return {}

    @functools.cached_property
    def _table(self) -> "Table | None":
        if self.table is None:
            if self.minimize or {self.column, self.layers, self.within, self.top, self.round} != {None}:
                raise InputError("--column, --layers, --minimize, --round, --within and --top need --table")
            return None
        if self.fitness is not None:
            raise InputError("give either --fitness or --table")
        from symeht.runtimes.model.table import Table

        layers = None if self.layers is None else self.layers.split(",")
        table = Table.read(self.table, self.column, minimize=self.minimize, decimals=self.round, layers=layers)
        if self.within is None and self.top is None:
            return table
        return table.with_target(within=self.within, top=self.top)

    def table_notes(self) -> tuple[str, ...]:
        return self._table.notes if self._table else ()


def _sizes(space: Space) -> dict[str, int]:
    return {"n": space.n} if is_mixed(space) else {"n": space.n, "n1": space.n1, "n2": space.n2, "L": space.L}


def _holds_for_any_selection(name: str) -> bool:
    return name.strip().lower() == "repair-bound"


def with_model(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Present a command's first parameter, a `Model`, to Typer as that class's fields."""
    options = inspect.signature(Model).parameters
    own = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def wrapper(**arguments: object) -> int | None:
        model = Model().with_options(**{name: arguments.pop(name) for name in options})
        status = command(model, **arguments)
        for text in model.table_notes():
            note(text)
        return status

    parameters = [*own, *options.values()]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
