"""A formula together with how it is known."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from symeht.errors import InputError, LimitError, choose, require_integer
from symeht.expressions.approximation import close_rational
from symeht.expressions.arranging import arranged
from symeht.expressions.conditions import IF, IN_INTEGERS, TRUE, integer, rows_of
from symeht.expressions.export import SympyExpr, exported
from symeht.expressions.indicators import without_cases
from symeht.expressions.numbers import decimal
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, number, ordered, symbols_in
from symeht.grades import Grade
from symeht.runtimes.lemmas.definitions import Definition, Named, at_values, put_in, unfolded, worked_out
from symeht.runtimes.lemmas.domain import LIMITS, forced, is_special_case, remaining
from symeht.runtimes.lemmas.estimate import Estimate, estimates_at
from symeht.runtimes.lemmas.groups import EDGES_AND_OPERATIONS, Groups
from symeht.runtimes.lemmas.headings import heading, space_sentences
from symeht.runtimes.lemmas.quantity import APPROX_DIGITS, MAX_DIGITS, rational_text
from symeht.runtimes.lemmas.symbols import n1, p
from symeht.runtimes.model.rate import read_number
from symeht.typesetting.blocks import environment
from symeht.typesetting.equations import TEXT_WIDTH, conditions_clause, display, equation, where_list
from symeht.typesetting.letters import with_subscripts_joined
from symeht.typesetting.own_names import Renaming
from symeht.typesetting.plain_names import with_plain_names
from symeht.typesetting.prose import Prose, listed
from symeht.typesetting.text import sentence
from symeht.typesetting.writer import to_latex

_LABELS = {"lemma": "lem", "theorem": "thm", "proposition": "prop", "corollary": "cor"}


class Reason(NamedTuple):
    """A sentence of a derivation, and the equation of simplified trees that ends it. The relation is in LaTeX."""

    sentence: Prose
    lhs: Expr | None = None
    rhs: Expr | None = None
    relation: str = "="


class Step(NamedTuple):
    """A `Reason` as users get it: the sentence in LaTeX, and the equation in SymPy."""

    text: str
    lhs: SympyExpr = None
    rhs: SympyExpr = None
    relation: str = "="


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Formula:
    """A SymPy expression `expr`, with the conditions under which it holds, its grade and its derivation."""

    title: str
    grade: Grade = Grade.EXACT
    premises: tuple[str, ...] = ()
    # The trees are simplified. They are arranged when they are printed.
    _conditions: tuple[Expr, ...]
    _reasons: tuple[Reason, ...]
    _hypotheses: Prose | None = None  # opens the statement, and covers the premises
    _lhs: Expr
    _relation: str = "="
    _body: Expr  # may use the names in `_definitions`
    _definitions: tuple[Definition, ...] = ()
    _given: tuple[Definition, ...] = ()
    _estimates: tuple[Estimate, ...] = ()
    _groups: Groups = EDGES_AND_OPERATIONS

    @property
    def _tree(self) -> Expr:
        """The right-hand side, self-contained."""
        whole = unfolded(self._body, self._definitions)
        return worked_out(whole) if self._given else whole

    @property
    def _symbols(self) -> dict[str, Expr]:
        return {symbol.name: symbol for symbol in ordered(symbols_in(self._tree, *self._conditions))}

    @property
    def expr(self) -> SympyExpr:
        """The right-hand side, self-contained. `subs` makes it a rational once every symbol has a value."""
        return exported(self._tree)

    @property
    def symbols(self) -> dict[str, SympyExpr]:
        """The symbols that can still be given a value, by name."""
        return {name: exported(symbol) for name, symbol in self._symbols.items()}

    @property
    def conditions(self) -> tuple[SympyExpr, ...]:
        return tuple(map(exported, self._conditions))

    @property
    def derivation(self) -> tuple[Step, ...]:
        return tuple(
            Step(words.latex(), exported(lhs), exported(rhs), relation) for words, lhs, rhs, relation in self._reasons
        )

    def at(self, **values: object) -> "Formula":
        """Give any of the symbols values (λ is `lambda_`). Decimals are read exactly."""
        known, given = self._symbols, {}
        for name, value in values.items():
            symbol = known.get(name.removesuffix("_"))
            if symbol is None:
                choices = f"its symbols are {', '.join(known)}" if known else "it has none left"
                raise InputError(f"this formula has no symbol {name[:40]!r}: {choices}")
            given[symbol] = number(read_number(symbol.name, value))
            if symbol in LIMITS and given[symbol].value > LIMITS[symbol]:
                raise LimitError(f"{symbol.name} is past the limit of {LIMITS[symbol]:,}")
        conditions = remaining(self._conditions, given)
        body, definitions = named = at_values(Named(self._body, self._definitions), given | forced(conditions))
        if not self._groups.space and is_special_case(dict(self._given) | given) and unfolded(*named).symbols:
            from symeht.runtimes.lemmas.simplifying.special_cases import in_simplest_form  # z3 is slow to load

            body, definitions = in_simplest_form(named, conditions)
        if p in dict(self._definitions) and p not in dict(definitions):  # the statement must still say what the rate is
            given[p] = worked_out(put_in(unfolded(p, self._definitions), given))
        return replace(
            self,
            _conditions=conditions,
            _lhs=put_in(self._lhs, given),
            _body=body,
            _definitions=definitions,
            _given=self._given + tuple(given.items()),
            _estimates=estimates_at(self._estimates, given),
        )

    def evalf(self, digits: int = 15) -> Any:
        """The value as an mpmath number with `digits` correct digits, rounded from the exact one."""
        import mpmath

        if missing := ordered(self._tree.symbols):
            raise InputError(f"give a value to {', '.join(symbol.name for symbol in missing)} first")
        digits = require_integer("digits", digits, 1, MAX_DIGITS)
        value = close_rational(self._tree, {}, 4 * (digits + 10))
        if value is None:
            raise InputError("the formula is undefined at these values")
        with mpmath.workdps(digits):
            return mpmath.mpf(mpmath.libmp.from_rational(int(value.p), int(value.q), mpmath.mp.prec, "n"))

    def latex(self, *, names: Mapping[str, str] | None = None) -> str:
        r"""The right-hand side alone, on one line and in full. `names` renames symbols: {"n1": "m", "L": r"\ell"}."""
        return to_latex(Renaming(names)(arranged(self._tree)))

    def statement(self, width: float = TEXT_WIDTH, *, names: Mapping[str, str] | None = None) -> str:
        """A LaTeX display of the whole equation, `width` em wide, then its named parts and conditions."""
        return self._statement(width, Renaming(names))

    def _statement(self, width: float, rename: Renaming, label: str = "") -> str:
        """With a label, the displays are numbered."""

        def shown(expr: Expr) -> Expr:
            return rename(arranged(expr))

        definitions = [(shown(name), shown(value)) for name, value in self._definitions]
        paragraphs, clauses = where_list(definitions, width, label)
        if self._given:
            values = [f"${to_latex(shown(name))} = {to_latex(shown(value))}$" for name, value in self._given]
            clauses.append(f"at {listed(values)}")
        if self._conditions:
            clauses.append(f"for {conditions_clause([shown(condition) for condition in self._conditions])}")
        ending = "" if paragraphs or clauses else "."
        lines = [display(shown(self._lhs), shown(self._body), width, self._relation, ending, label), *paragraphs]
        if clauses:
            lines.append(", ".join(clauses) + ".")
        if self._hypotheses:
            lines.insert(0, self._hypotheses.latex(rename))
        else:
            lines += [f"Premise: {sentence(premise)}." for premise in self.premises]
        return "\n".join(lines)

    def proof(self, width: float = TEXT_WIDTH, *, names: Mapping[str, str] | None = None) -> str:
        """The derivation as LaTeX paragraphs. It is of the general formula, whatever values were given."""
        rename, lines = Renaming(names), []
        for words, lhs, rhs, relation in self._reasons:
            lines.append(words.latex(rename))
            if lhs is not None and rhs is not None:
                lines.append(display(rename(arranged(lhs)), rename(arranged(rhs)), width, relation, "."))
        return "\n".join(lines)

    def theorem(self, kind: str = "lemma", width: float = TEXT_WIDTH, *, names: Mapping[str, str] | None = None) -> str:
        """The statement in a `lemma`, `theorem`, `proposition` or `corollary` environment, and then its proof.

        It has labels and states its setting. An operator's quantities have the operator as a subscript.
        """
        return f"{self._claim(kind, width, names)}\n{environment('proof', self._own_proof(width, names))}"

    def _claim(self, kind: str, width: float, names: Mapping[str, str] | None = None, is_alone: bool = True) -> str:
        """One that is not alone is part of a text that has described the space and the algorithm."""
        label, rename, words = self._label(kind), Renaming(self._own_names(names)), heading(self.title, self._groups)
        lines = [f"% Grade: {self.grade}"]
        has_space = self._groups.space or integer(n1) in self._conditions or n1 in dict(self._given)
        if words.setting and has_space and is_alone:
            lines.append((space_sentences(self._groups) + words.setting).latex(rename))
        elif words.setting and not self._hypotheses:
            lines.append(words.setting.latex(rename))
        lines.append(self._statement(width, rename, f"eq:{label.partition(':')[2]}"))
        return environment(kind, with_subscripts_joined("\n".join(lines)), words.title, label)

    def _own_proof(self, width: float, names: Mapping[str, str] | None = None) -> str:
        return with_subscripts_joined(self.proof(width, names=self._own_names(names)))

    def _own_names(self, names: Mapping[str, str] | None = None) -> dict[str, str]:
        """A parameter, such as the c of a rate c/n, keeps its letter."""
        own = {letter: name for letter, name in heading(self.title).names.items() if letter not in self._symbols}
        return {**own, **(names or {})}

    def _label(self, kind: str) -> str:
        """Special cases of one formula have labels of their own."""
        prefix = _LABELS[choose("environment", kind, tuple(_LABELS))]
        values = "".join(f"-{name.name}={value.value}" for name, value in self._given if value.is_rational)
        return f"{prefix}:{heading(self.title).label}{values}"

    def to_json(self) -> dict[str, Any]:
        tree = self._tree
        return {
            "value": self._claim_text(tree),
            "approx": decimal(tree.value, APPROX_DIGITS) if tree.is_rational else None,
            "latex": self.latex(),
            "grade": self.grade,
            "title": self.title,
            "conditions": [self._claim_text(condition) for condition in self._conditions],
            "premises": list(self.premises),
            "statement": self.statement(),
            "proof": self.proof(),
        }

    def _claim_text(self, expr: Expr) -> str:
        integers = {condition.args[0] for condition in self._conditions if condition.head is IN_INTEGERS}
        return to_text(arranged(without_cases(expr, integers)))

    def _repr_latex_(self) -> str:
        main = equation(arranged(self._lhs), arranged(self._body), 2 * TEXT_WIDTH, self._relation)
        rows = [rf"{main} \qquad \text{{({self.grade})}}"]
        rows += [rf"\quad {to_latex(name)} = {to_latex(arranged(value))}" for name, value in self._definitions]
        return r"$\displaystyle \begin{aligned} &" + r" \\ &".join(rows) + r" \end{aligned}$"

    def _sympy_(self) -> SympyExpr:
        return self.expr

    def __repr__(self) -> str:
        relation = {r"\le": "<=", r"\ge": ">="}.get(self._relation, "=")
        value = rational_text(self._body.value) if self._body.is_rational else _readable(self._body)
        lines = [f"{_readable(self._lhs)} {relation} {value}  [{self.grade}]"]
        lines += [f"  where {_readable(name)} = {_readable(value)}" for name, value in self._definitions]
        if self._conditions:
            lines.append("  for " + ", ".join(map(_readable, self._conditions)))
        return "\n".join(lines + [f"  if {premise}" for premise in self.premises])


def _readable(expr: Expr) -> str:
    expr = with_plain_names(arranged(expr))
    if expr.head is not IF:
        return to_text(expr)
    return "; ".join(
        f"{to_text(value)} otherwise" if condition is TRUE else f"{to_text(value)} if {to_text(condition)}"
        for value, condition in rows_of(expr)
    )
