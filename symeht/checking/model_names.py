"""What `% symeht: model …` brings in: symbols with their ranges, and the true formulas."""

import re
from collections.abc import Sequence
from itertools import product

from symeht.checking.lemma_bounds import bounds_of
from symeht.errors import InputError, choose
from symeht.expressions.arithmetic import quotient
from symeht.expressions.arranging import arranged
from symeht.expressions.conditions import AND, IF, UNDEFINED, cases, is_relation
from symeht.expressions.evaluation import holds_at
from symeht.expressions.tree import ONE, Expr, node, rewritten, substituted, subtrees, symbol, symbols_in
from symeht.papers.parsing.grammar import Meaning, Names
from symeht.papers.parsing.text import read_expression
from symeht.papers.proof_search.given_bounds import GivenBound
from symeht.papers.steps.claim import Relation
from symeht.runtimes.lemmas.catalogue import NAMES, formula
from symeht.runtimes.lemmas.domain import conditions_on
from symeht.runtimes.lemmas.statement import Formula
from symeht.runtimes.lemmas.symbols import L, d, d1, d2, gamma, k, k1, k2, lam, n1, n2, p, q, t
from symeht.runtimes.model.algorithm import INITS, TIES
from symeht.runtimes.model.mutation import Mutation

_DEFAULT_RATE = symbol("rate'")  # stands for p in a step that mentions p, and else for 1/n
_ARGUMENTS = (d1, d2, d, gamma, k1, k2, k, t)
_USAGE = "write it like `model one-bit`, `model q-bit q=2` or `model bitwise rate=1/n`"


class ModelNames:
    def __init__(self, text: str) -> None:
        name, *settings = re.sub(r"\s*=\s*", "=", text.replace(",", " ")).split() or [""]
        options = dict(setting.partition("=")[::2] for setting in settings)
        if options.keys() - {"q", "rate", "ties", "init"} or len(options) < len(settings):
            raise InputError(f"cannot read the model's options: {_USAGE}")
        kind = Mutation(name).name
        if ("q" in options and kind != "q-bit") or ("rate" in options and kind != "bitwise"):
            raise InputError(f"{kind} mutation has no such option: {_USAGE}")
        self._mutation = Mutation(kind, rate="p") if kind == "bitwise" else Mutation(kind)
        self._ties = choose("tie rule", options.get("ties", "offspring"), TIES)
        self._init = choose("initialisation", options.get("init", "iid"), INITS)
        self.values = {"n": n1 + n2, "d": d1 + d2, "Q": n1 + L * n2}
        for option, letter in (("q", q), ("rate", p)):
            if options.get(option, letter.name) != letter.name:
                self.values[letter.name] = read_expression(options[option], Names(dict(self.values)))
        self._given = {symbol(name): value for name, value in self.values.items()}
        own = {"q-bit": [q], "bitwise": [p]}.get(kind, [])
        self.conditions = [substituted(part, self._given) for part in conditions_on(d1, d2, lam, gamma, *own)]
        if kind == "bitwise" and "rate" not in options:
            self._given[p] = _DEFAULT_RATE
        self._uses: dict[Expr, tuple[Formula, dict[Expr, Expr]]] = {}  # each lemma that was read, with its values

    def functions(self) -> dict[str, Meaning | None]:
        return {name.replace("-", "_"): self._meaning(name) for name in NAMES}

    def _meaning(self, name: str) -> Meaning:
        def meaning(arguments: Sequence[Expr]) -> Expr:
            found = formula(name, self._mutation, ties=self._ties, init=self._init)
            parameters = [each for each in _ARGUMENTS if each.name in found.symbols]
            if len(arguments) > len(parameters):
                raise InputError(f"{name} takes at most these arguments: ({', '.join(map(str, parameters))})")
            given = dict(zip(parameters[len(parameters) - len(arguments) :], arguments, strict=True))
            moved = {parameter for parameter, value in given.items() if value is not parameter}
            # Outside its range a formula is not the model's, so it has no value there.
            limits = [part for part in found._conditions if is_relation(part) and part.symbols & moved]
            value = cases([(arranged(found._tree), node(AND, *limits))]) if limits else arranged(found._tree)
            use = rewritten(substituted(value, self._given | given), _without_settled_case)
            self._uses[use] = found, self._given | given
            return use

        return meaning

    def spelled_as_calls(self, text: str) -> str:
        """`elitist-drift` as `elitist_drift()`, which the claim syntax can read."""
        names = "|".join(name.replace("-", "[-_]") for name in sorted(NAMES, key=len, reverse=True))
        pattern = rf"(?<![\w\\])({names})\b(\s*\()?"
        return re.sub(pattern, lambda use: use[1].replace("-", "_") + (use[2] or "()"), text)

    def with_rate(self, relation: Relation, conditions: Sequence[Expr]) -> Relation:
        """Bitwise mutation has rate 1/n, unless the step or an assumption speaks of p."""
        own = [part for part in conditions if part not in self.conditions]
        rate = {_DEFAULT_RATE: p if p in relation.symbols | symbols_in(*own) else quotient(ONE, self.values["n"])}
        return Relation(substituted(relation.lhs, rate), relation.sign, substituted(relation.rhs, rate))

    def bounds_in(self, relation: Relation) -> tuple[GivenBound, ...]:
        """Those that the lemmas in a step carry. The step has its rate already."""
        parts, found = {*subtrees(relation.lhs), *subtrees(relation.rhs)}, list[GivenBound]()
        for (use, (lemma, values)), rate in product(self._uses.items(), (p, quotient(ONE, self.values["n"]))):
            if (part := substituted(use, {_DEFAULT_RATE: rate})) in parts:
                with_rate = {name: substituted(value, {_DEFAULT_RATE: rate}) for name, value in values.items()}
                found += bounds_of(lemma, part, with_rate)
        return tuple(dict.fromkeys(found))


def _without_settled_case(part: Expr) -> Expr:
    if part.head is not IF or not all(side.is_rational for side in part.args[0].args):
        return part
    condition, yes, no = part.args
    if holds_at(condition, {}):
        return yes
    return part if no is UNDEFINED else no
