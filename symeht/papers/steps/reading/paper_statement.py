"""One statement of a paper where it stands: each link is a definition, a premise or a claim."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from symeht.expressions.arithmetic import difference
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, ordered, subtrees, symbol, symbols_in
from symeht.expressions.uninterpreted import FAMILY, INDEFINITE_SOURCE, functions_in, has_indefinite, outer_symbols
from symeht.papers.parsing.displays import Statement
from symeht.papers.parsing.grammar import Names
from symeht.papers.parsing.rivals import rival_spellings
from symeht.papers.steps.claim import Claim, Known, Logic, Miscopy, PaperContext, Place, Relation, Rounding
from symeht.papers.steps.reading.approximations import (
    ROUNDING_ERROR,
    in_the_limit,
    is_about_values,
    rounding_to_a_whole,
)
from symeht.papers.steps.reading.connectives import Junction, Obligation, is_in_implication
from symeht.papers.steps.reading.copying.miscopies import Doubt, all_changes_in, miscopies_in
from symeht.papers.steps.reading.copying.phrases import Phrases
from symeht.papers.steps.reading.directions import Directions
from symeht.papers.steps.reading.hypotheses import HypothesisReader, always_applied, counted_from_one, read_conditions
from symeht.papers.steps.reading.name_doubts import with_doubts_about_names
from symeht.papers.steps.reading.restatements import may_set_anew
from symeht.papers.steps.reading.scope import DefinedName, Origin, Scope, defined_name
from symeht.papers.steps.reading.settled import ReadStep, definition_step, guessed_condition, place_of
from symeht.papers.steps.reading.statements import (
    UnreadLink,
    first_doubt,
    links_of,
    read_logic,
    read_side,
    statements_for,
)
from symeht.papers.steps.reading.text_definitions import text_line
from symeht.papers.steps.results import ProofStep, assumed
from symeht.papers.tex_source.prose import Surroundings, remark_setting
from symeht.papers.tex_source.tokens import ReadError, Token

_FOR_LARGE = re.compile(r"\b(large|big)\b")
_MAX_MISCOPIES = 2  # that are tried in one step
_MAX_CHANGES = 40  # that are read for a pattern of dots
_SUPPOSED = "the text supposes it"


@dataclass(frozen=True)
class Overview:
    """What is known from the whole paper."""

    has_directives: bool
    functions: tuple[str, ...]  # that a display defines
    equated: frozenset[str]  # names that an inline equation sets
    phrases: Phrases
    directions: Directions
    constants: dict[Expr, Place]  # what the text calls a constant, and where it first does
    hypotheses: HypothesisReader = field(default_factory=HypothesisReader)


def _leaves_open(defined: DefinedName, body: Expr, is_explicit: bool) -> bool:
    """T = Ω(n) leaves T open, f(x) = 0 is about one x, and a recurrence does not hold at its first index."""
    is_at_one_point = bool(defined.parameters) and all(each.name not in defined.indices for each in body.symbols)
    return has_indefinite(body) or (not is_explicit and (is_at_one_point or _is_recurrence(defined, body)))


def _is_recurrence(defined: DefinedName, body: Expr) -> bool:
    families = (part.args[0].name + "_" for part in subtrees(body) if part.head is FAMILY)
    return defined.family is not None and defined.family[0] in families


def _has_decimals(link: UnreadLink) -> bool:
    return any(token.text == "." for token in (*link.left, *link.right))


def _relations_of(display: list[Statement], junction: Junction, names: Names) -> Iterator[Known]:
    for statement in (display[place] for place in junction.places if not junction.is_choice):
        applied = replace(names, applied=names.applied | always_applied(statement.sides), guesses=[])
        for link in links_of(statement.sides, statement.signs):
            with suppress(ReadError):
                yield Known(link.read(applied), place_of(link.token))


class PaperStatement:
    """`sides` are those of the statement, of which the first may come from the display before."""

    def __init__(
        self,
        display: list[Statement],
        obligation: Obligation,
        sides: list[list[Token]],
        setting: Surroundings,
        scope: Scope,
        overview: Overview,
    ) -> None:
        self._scope, self._overview = scope, overview
        self._is_supposed = setting.supposed or obligation.is_hypothesis
        self._is_inline = setting.purpose is not None
        self._is_joined = bool(obligation.others) or obligation.is_hypothesis  # so that it defines nothing
        involved = statements_for(display, obligation)
        statement, names = involved[0], scope.names(functions=overview.functions)
        remarks = [remark_setting(remark.tokens) for remark in statement.remarks]
        mentions = [each for part in (setting, *remarks) for each in part.mentions]
        self._text = overview.hypotheses.hypotheses_in(mentions, names)
        self._in_text = {each.name for each in symbols_in(*(given.condition for given in self._text.given))}
        self._applied = always_applied(sides) - self._in_text
        self._words = next((part.doubt for part in (*remarks, setting) if part.doubt), "")
        if not self._words and not overview.has_directives and len(statement.signs) == 1:
            self._words = setting.lead
        self._caveat = next((part.caveat for part in (*remarks, setting) if part.caveat), "")
        self._sought, self._written = setting.sought, statement
        self._is_implied = is_in_implication(display, obligation)
        self._doubt = first_doubt(statement, obligation)
        if scope.is_broken:
            self._doubt = "a directive before it could not be read"
        self._local: list[Expr] = []
        self._unread_hypotheses: tuple[Known, ...] = ()  # of its implication; they are no conditions for a judge
        self._latest: tuple[UnreadLink, Relation, str] | None = None
        self.guessed_conditions = list(self._read_conditions(involved, names))
        try:
            self._logic = read_logic(display, obligation, names)
        except ReadError as error:
            self._logic = Logic()
            self._unread_hypotheses = tuple(_relations_of(display, obligation.supposed, names))
            self._miss_condition(error)

    def _read_conditions(self, involved: list[Statement], names: Names) -> Iterator[ProofStep]:
        for tokens in (tokens for statement in involved for tokens in statement.conditions):
            try:
                conditions = read_conditions(tokens, names)
            except ReadError as error:
                self._miss_condition(error)
                continue
            if tokens in involved[0].unannounced:
                yield guessed_condition(conditions, tokens[0])
            self._text.possible += counted_from_one(conditions, tokens)
            self._local += [condition for condition in conditions if condition not in self._local]

    def _miss_condition(self, error: ReadError) -> None:
        """Without one of its conditions a step may still be proved, but not refuted."""
        self._doubt = self._doubt or f"its condition at column {error.token.column} could not be read"

    @property
    def names(self) -> Names:
        return self._scope.names(self._applied, self._overview.functions)

    @property
    def is_joined(self) -> bool:
        return self._is_joined

    def step(self, link: UnreadLink, is_familiar: Callable[[Expr], bool]) -> ReadStep:
        """A definition enters the scope. If its name has stood in an earlier formula, it can still be tested."""
        may_define = link.sign == ":=" or (link.sign == "=" and not self._is_joined)
        defined = defined_name(link.left, self._scope.notation.own) if may_define else None
        derived = self._as_derived(link, is_familiar) if defined else None
        if defined and (definition := self._definition(defined, link)) is not None:
            if derived is None:
                return definition
            return replace(derived, premise=definition.reason, definition=definition.claim or "")
        relation, _ = self.read(link)
        if link.sign == ":=":
            return definition_step(to_text(relation.lhs), relation.rhs, link.token)
        if (subject := self._subject_without_formula(relation)) is not None:
            reason = f"a premise about {subject.name}, which has no formula"
            if not self._is_supposed:
                return replace(derived or self.claim(link), premise=reason)
            return assumed(relation.text, place_of(link.token), reason)
        if self._is_supposed and self._is_later_calculation(relation, link):
            return replace(self.claim(link), premise=_SUPPOSED)
        if self._is_supposed:
            return assumed(relation.text, place_of(link.token), _SUPPOSED)
        claim = derived or self.claim(link)
        return claim if defined is None else self._restated(defined, claim)

    def _as_derived(self, link: UnreadLink, is_familiar: Callable[[Expr], bool]) -> Claim | None:
        """It has to be read before the name has its new formula."""
        with suppress(ReadError):
            relation, _ = self.read(link)
            if link.sign == "=" and not self._is_supposed and relation.rhs.symbols and is_familiar(relation.lhs):
                return self.claim(link)
        return None

    def read(self, link: UnreadLink) -> tuple[Relation, str]:
        """The relation as it was when first asked for, and why that reading may be wrong."""
        if self._latest is None or self._latest[0] is not link:
            guesses: list[str] = []
            relation = link.read(replace(self.names, guesses=guesses))
            self._latest = link, relation, self._written.guess or next(iter(guesses), "")
        return self._latest[1:]

    def _definition(self, defined: DefinedName, link: UnreadLink) -> ProofStep | None:
        scope, is_explicit = self._scope, link.sign == ":="
        is_product = defined.parameters is not None and defined.name not in self.names.functions
        is_derivative = defined.name.endswith("'") and self.names.functions.get(defined.name.rstrip("'")) is not None
        if not is_explicit and (scope.knows(defined) or is_product or is_derivative):
            return None
        guesses: list[str] = []
        body = read_side(link.right, link.token, replace(self.names, guesses=guesses), defined.indices)
        if not is_explicit and (symbol(defined.name) in body.symbols or defined.name in functions_in(body)):
            return None
        is_uncertain = self._local or self._doubt or guesses or self._written.guess
        if is_uncertain or _leaves_open(defined, body, is_explicit):  # it may still replace an earlier one
            scope.forget(defined)
        else:
            origin = Origin(link.token.line, is_explicit, text_line(link.right, scope))
            scope.define(defined, body, origin, self._in_text)
        return definition_step(defined.text, body, link.token)

    def _subject_without_formula(self, relation: Relation) -> Expr | None:
        """The X of `X <= …`, `X = …` or `… = X`, if nothing else is known of it."""
        if self._is_joined:
            return None
        known = symbols_in(*self._scope.conditions, *self._local, *self._logic.conditions)
        pairs = [(relation.lhs, relation.rhs)]
        if relation.sign == "=":
            pairs.append((relation.rhs, relation.lhs))
        for side, other in pairs:
            if side.is_symbol and side not in known | other.symbols and side.name not in self.names.own:
                return side
        return None

    def claim(self, link: UnreadLink) -> Claim:
        written, guessed = self.read(link)
        relation = self._scope.with_model_rate(written)
        sides = symbols_in(relation.lhs, relation.rhs) if has_indefinite(relation.rhs) else frozenset()
        context = PaperContext(
            given=tuple(self._text.given),
            possible=tuple(self._text.possible),
            quantified=frozenset(self._text.quantified),
            loose=frozenset(self._scope.loose),
            equated=self._overview.equated,
            has_directives=self._overview.has_directives,
            constants=tuple(each for each in self._overview.constants.items() if each[0] in sides),
            topics=frozenset(self._scope.notation.topics),
            bit_strings=frozenset(self._scope.notation.bit_strings & {each.text for each in (*link.left, *link.right)}),
        )
        claim = Claim(
            relation=relation,
            place=place_of(link.token),
            stated=tuple(self._scope.conditions),
            local=tuple(self._local),
            logic=self._logic,
            growing=self._scope.growing,
            is_eventual=bool(_FOR_LARGE.search(self._words)) and self._is_about_growth(relation),
            doubt=self._doubt or self._doubt_from_text(relation, link),
            guessed=guessed,
            paper=context,
            rounding=self._rounding(link, relation),
            in_the_limit=in_the_limit(relation, link.token.text),
            is_rough_value=is_about_values(relation, link.token.text, _has_decimals(link)),
            as_written=self._as_written(link, written),
            rivals=tuple(self._rivals(link, relation)),
            miscopies=() if self._is_inline else tuple(self._miscopies(link)),
            mended_patterns=() if self._is_inline else tuple(self._mended_patterns(link, written)),
            objection=self._overview.directions.objection_to(link.token, self._written),
            bounds=self._scope.model.bounds_in(relation) if self._scope.model else (),
            inline=self._is_inline,
            is_condition=self._is_condition(relation, link),
            is_implied=self._is_implied and not self._sought and not self._caveat,
            known=self._unread_hypotheses,
        )
        return with_doubts_about_names(claim, self._scope, self.names)

    def _as_written(self, link: UnreadLink, relation: Relation) -> Relation | None:
        """Without the definitions that the paper has made. Those of directives stay."""
        names, origins = self.names, self._scope.origins
        values = {name: value for name, value in names.values.items() if name not in origins}
        functions = {name: None if name in origins else meaning for name, meaning in names.functions.items()}
        with suppress(ReadError):
            plain = link.read(replace(names, values=values, functions=functions, guesses=[]))
            return None if plain == relation else self._scope.with_model_rate(plain)
        return None

    def _rivals(self, link: UnreadLink, usual: Relation) -> Iterator[Relation]:
        for left, right in rival_spellings(link.left, link.right):
            with suppress(ReadError):
                rival = link._replace(left=left, right=right).read(replace(self.names, guesses=[]))
                if (rival := self._scope.with_model_rate(rival)) != usual:
                    yield rival

    def _is_about_growth(self, relation: Relation) -> bool:
        """Whether it is clear which symbol is meant to be large."""
        return relation.symbols == {symbol("n")} or not relation.symbols.isdisjoint(self._scope.growing[:1])

    def _is_condition(self, relation: Relation, link: UnreadLink) -> bool:
        """In "solving 0 = A = B", "solving A = B = 0" or "⇒ x ≤ A = B", the link A = B may be a calculation."""
        if self._is_assignment(relation) or (self._caveat and len(self._written.signs) == 1):
            return True
        is_calculation = link.token not in self._written.signs[:1] and bool(relation.rhs.args)
        if self._is_implied and not self._is_later_calculation(relation, link):
            return True
        return bool(self._sought) and not is_calculation

    def _is_later_calculation(self, relation: Relation, link: UnreadLink) -> bool:
        """As the A = B of "suppose that x ≤ A = B" is, and each later link of a long chain."""
        is_later = link.token not in self._written.signs[:1]
        is_derivation = relation.sign == "=" or len(self._written.signs) > 2
        return is_later and is_derivation and bool(relation.lhs.args) and bool(relation.rhs.args)

    def _is_assignment(self, relation: Relation) -> bool:
        """As λ = λ/F is, unless it is an equation for λ."""
        lhs, sign, rhs = relation
        return sign == "=" and len(self._written.signs) == 1 and lhs.is_symbol and lhs in rhs.symbols

    def _doubt_from_text(self, relation: Relation, link: UnreadLink) -> str:
        symbols = relation.symbols
        if self._caveat:
            return f'the text says "{self._caveat}"'
        if self._words and (symbols or self._is_inline):
            return f'the text says "{self._words}"'
        if self._sought and (self._is_inline or (symbols and not self._overview.has_directives)):
            return f'the text says "{self._sought}"'
        if self._is_assignment(relation) and not self._overview.has_directives:
            return f"it may give {relation.lhs.name} a new value"
        if line := text_line([*link.left, *link.right], self._scope):
            return f"it uses the definition in the text at line {line}, which may not apply here"
        restricted = self._text.described | self._text.restricted
        for each in ordered(symbols & restricted.keys()):
            return f"line {restricted[each].line} restricts {each.name} in a way that is not read"
        if (forgotten := self._text.forgotten) and (open_symbols := ordered(symbols - self._text.quantified_since)):
            return f"the text up to line {forgotten.line} is too far back, and may restrict {open_symbols[0].name}"
        return ""

    def _rounding(self, link: UnreadLink, exact: Relation) -> Rounding | None:
        """The decimals of an equation may be rounded."""
        if link.sign != "=":
            return None
        if not _has_decimals(link):
            return rounding_to_a_whole(exact)
        with suppress(ReadError):
            blurred = self._scope.with_model_rate(link.read(replace(self.names, rounding=ROUNDING_ERROR, guesses=[])))
            if ROUNDING_ERROR in blurred.symbols:
                return Rounding(difference(blurred.lhs, blurred.rhs), ROUNDING_ERROR)
            if ROUNDING_ERROR in symbols_in(blurred.lhs, blurred.rhs):  # in an order or an event, where no ball can go
                return Rounding(difference(exact.lhs, exact.rhs), ROUNDING_ERROR)
        return None

    def _miscopies(self, link: UnreadLink) -> Iterator[Miscopy]:
        """A side in the middle of a chain is looked at once, as a right one."""
        doubts_in = partial(miscopies_in, phrases=self._overview.phrases, is_equation=link.sign == "=")
        in_right = doubts_in(link.right, link.left, is_first_side=False)
        found = [(each, link._replace(right=each.mended)) for each in in_right]
        if link.left is self._written.sides[0]:
            # Pr[X = k + 1] = … is no miscopy of the Pr[X = k - 1] = … beside it.
            in_first = doubts_in(link.left, link.right, is_first_side=True)
            found += [(each, link._replace(left=each.mended)) for each in in_first if not each.is_other_formula]
            found = [pair for pair in found if not pair[0].may_be_a_recurrence]
        return self._as_relations(sorted(found, key=lambda pair: -pair[0].odds)[:_MAX_MISCOPIES])

    def _mended_patterns(self, link: UnreadLink, relation: Relation) -> Iterator[Miscopy]:
        """Each change of one token after which the dots of an equation have a clear pattern."""
        unclear = [side for side in (relation.lhs, relation.rhs) if side.has(INDEFINITE_SOURCE)]
        side, other = (link.right, link.left) if unclear == [relation.rhs] else (link.left, link.right)
        if link.sign != "=" or len(unclear) != 1 or r"\dots" not in (token.text for token in side):
            return
        found = [
            (each, link._replace(right=each.mended) if side is link.right else link._replace(left=each.mended))
            for each in all_changes_in(side, other, self._overview.phrases)[:_MAX_CHANGES]
        ]
        for each in self._as_relations(found):
            if not each.mended.lhs.has(INDEFINITE_SOURCE) and not each.mended.rhs.has(INDEFINITE_SOURCE):
                yield each

    def _as_relations(self, found: list[tuple[Doubt, UnreadLink]]) -> Iterator[Miscopy]:
        for change, mended in found:
            with suppress(ReadError):
                relation = self._scope.with_model_rate(mended.read(replace(self.names, guesses=[])))
                yield Miscopy(change.written, change.original, relation, change.odds)

    def _restated(self, defined: DefinedName, claim: Claim) -> Claim:
        """`X = …` for an X that is known is a claim. If it fails, the author may have meant a new X."""
        scope, (lhs, _, rhs) = self._scope, claim.relation
        origin = scope.origin_of(defined)
        if origin and not origin.is_explicit:
            if may_set_anew(claim):
                scope.forget(defined)
            doubt = f"line {origin.line} defines {defined.name} otherwise: write := to define it anew"
            is_another_example = claim.is_condition or not rhs.symbols
            return replace(claim, doubt=doubt, is_condition=is_another_example, is_restatement=True)
        if lhs is symbol(defined.name) and lhs not in outer_symbols(rhs):
            if may_set_anew(claim):
                scope.loose.add(defined.name)
            return replace(claim, doubt=f"if this sets {defined.name}, write := or use `% symeht: let`")
        return claim
