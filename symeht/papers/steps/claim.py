"""A step that has been read and is yet to be judged.

It is plain data, and holds all that its verdict depends on. So steps can be pickled, and judged in any order.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import NamedTuple

from symeht.expressions.conditions import AND, OR, operands, opposite
from symeht.expressions.laws import is_about_chance
from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, node, symbols_in
from symeht.expressions.uninterpreted import OF_RANDOM_VARIABLES, as_list, outer_symbols
from symeht.papers.proof_search.given_bounds import GivenBound


class Place(NamedTuple):
    file: str | None
    line: int
    column: int

    def is_near(self, other: "Place", lines: int) -> bool:
        return self.file == other.file and abs(self.line - other.line) <= lines


NOWHERE = Place(None, 0, 0)  # of what no line of the paper says


def cited(places: Iterable[Place], step: Place) -> str:
    """As the reason of that step names them.

    >>> cited([Place("a.tex", 7, 1), Place("b/c.tex", 9, 1), Place("a.tex", 3, 1)], Place("a.tex", 20, 1))
    'lines 3, 7 and line 9 of c.tex'
    """
    lines_by_file = defaultdict[str, set[int]](set)
    for file, line, _ in places:
        lines_by_file[f" of {PurePath(file).name}" if file and file != step.file else ""].add(line)
    return " and ".join(
        f"{'lines' if len(lines) > 1 else 'line'} {', '.join(map(str, sorted(lines)))}{of_file}"
        for of_file, lines in sorted(lines_by_file.items())
    )


class Relation(NamedTuple):
    """`sign` is a key of RELATIONS, or ~ (approximately)."""

    lhs: Expr
    sign: str
    rhs: Expr

    @property
    def symbols(self) -> frozenset[Expr]:
        """Those outside all opaque quantities."""
        return outer_symbols(self.lhs) | outer_symbols(self.rhs)

    @property
    def both_sides(self) -> Expr:
        """In one tree, to look through."""
        return as_list([self.lhs, self.rhs])

    @property
    def text(self) -> str:
        return f"{to_text(self.lhs)} {self.sign} {to_text(self.rhs)}"


class Logic(NamedTuple):
    """The relation must hold wherever all of `supposed` do, and none of `alternatives` does."""

    supposed: tuple[Expr, ...] = ()
    alternatives: tuple[Expr, ...] = ()

    @property
    def conditions(self) -> list[Expr]:
        failures = [node(OR, *map(opposite, operands(AND, each))) for each in self.alternatives]
        return [*self.supposed, *failures]

    def around(self, claim: str) -> str:
        choices = " or ".join([claim, *map(to_text, self.alternatives)])
        return f"{' and '.join(map(to_text, self.supposed))} => {choices}" if self.supposed else choices


SUPPOSED_IN_THE_TEXT, DEFINED_IN_THE_TEXT = "a hypothesis in the text", "a definition in the text"


class Hypothesis(NamedTuple):
    """A condition that the author did not state by a directive. A proof that uses it lists it as a premise."""

    condition: Expr
    place: Place
    reason: str = ""  # why it is taken for granted, if the text does not state it


@dataclass(frozen=True, kw_only=True)
class PaperContext:
    """What a paper says, or may be saying, about the symbols of a step."""

    given: tuple[Hypothesis, ...]  # for certain
    possible: tuple[Hypothesis, ...]  # perhaps of another case; the nearest comes last
    quantified: frozenset[Expr]  # symbols whose whole range the text gives, with "for all"
    loose: frozenset[str]  # declared, but a display may have narrowed them since
    equated: frozenset[str]  # set by an inline equation somewhere
    has_directives: bool
    constants: tuple[tuple[Expr, Place], ...] = ()  # its symbols that the text calls constants, and where
    bit_strings: frozenset[str] = frozenset()  # those of its letters that the paper somewhere takes from {0,1}^n
    topics: frozenset[str] = frozenset()  # of the paper, by which a formula may not be about real numbers
    laws: tuple[Hypothesis, ...] = ()  # of random variables, for certain
    about_members: tuple[Hypothesis, ...] = ()  # of its families and functions, such as x_i ≤ 1; the nearest comes last


class Definition(NamedTuple):
    """`use` is a symbol, or a function or family at the `parameters`. It is a guess that the paper means it here."""

    use: Expr
    parameters: tuple[Expr, ...]
    body: Expr
    place: Place = NOWHERE
    rule: str = ""  # of the textbooks, as a reason names it
    is_law: bool = False  # the body is the law of a random variable
    is_custom: bool = False  # it is what the letter usually stands for


class Known(NamedTuple):
    """A lemma or premise from further up, or the conclusion of a chain."""

    relation: Relation
    place: Place
    is_derived: bool = False  # it is what a chain says of its two ends


class Rounding(NamedTuple):
    """The left side minus the right, where each decimal is off by `error` times as much as it may be."""

    gap: Expr
    error: Expr  # a symbol between -1 and 1


class SpecialReading(NamedTuple):
    """The same relation, with unknown functions such as Γ taken for the special ones."""

    relation: Relation
    letters: tuple[str, ...]


class Miscopy(NamedTuple):
    """A piece of a side that would be far more usual in the paper with one token changed."""

    written: str  # in LaTeX
    original: str
    mended: Relation
    odds: float  # that it is a slip, by the text alone and as a natural logarithm


@dataclass(frozen=True, kw_only=True)
class Claim:
    relation: Relation
    place: Place  # of its sign
    stated: tuple[Expr, ...] = ()  # conditions from the caller and from directives
    local: tuple[Expr, ...] = ()  # conditions from its own display
    logic: Logic = Logic()  # noqa: RUF009  (it is immutable)
    chance: tuple[Expr, ...] = ()  # laws and other assumptions about random variables, from those two sources
    growing: tuple[Expr, ...] = ()  # the symbol that grows, and those on which no constant may depend
    is_eventual: bool = False  # it is only claimed from some point on
    doubt: str = ""  # why a counterexample would not count
    non_scalar: str = ""  # a name in it that may be no real number, so that neither verdict would count
    guessed: str = ""  # why it may have been misread, so that neither verdict would count
    premise: str = ""  # why it is assumed and only tested: it is about a name whose definition is a guess
    definition: str = ""  # how it is listed if it defines a name; the paper may have derived that formula
    paper: PaperContext | None = None  # None if the conditions above are all that there are
    rounding: Rounding | None = None
    in_the_limit: Relation | None = None  # what its ≈ or ≲ may mean, with an order term
    is_rough_value: bool = False  # its ≈ is about digits, and about no limit
    as_written: Relation | None = None  # if definitions have been put into `relation`; they may be of another case
    rivals: tuple[Relation, ...] = ()  # what other readers would take it for, as they take 1/2 n for n/2
    special: SpecialReading | None = None
    inline: bool = False  # it stands in the running text
    is_condition: bool = False  # the words or the layout say that it is sought or supposed, rather than asserted
    is_implied: bool = False  # it stands after an arrow of implication
    is_restatement: bool = False  # its left side is a name that an earlier equation may have defined
    before: Relation | None = None  # the neighbouring links of its chain
    after: Relation | None = None
    miscopies: tuple[Miscopy, ...] = ()  # the likeliest first
    mended_patterns: tuple[Miscopy, ...] = ()  # after which its dots have a clear pattern
    objection: str = ""  # why its inequality may point the wrong way, by the other signs in the paper
    log_base: Expr | None = None  # if the paper says which it uses
    is_log_base_stated: bool = False  # by a directive; otherwise it is a guess from the words
    definitions: tuple["Definition", ...] = ()  # that may apply to it, and have not been put into it
    known: tuple["Known", ...] = ()  # earlier relations that it may be using
    remote: tuple[Place, ...] = ()  # of the definitions and relations that it only has because they look like it
    bounds: tuple[GivenBound, ...] = ()  # on the model's formulas in it

    @property
    def conditions(self) -> list[Expr]:
        return [*self.stated, *self.local, *self.logic.conditions]


def with_chance_apart(claim: Claim) -> Claim:
    """Assumptions about random variables are kept from all that works with points."""
    chance = tuple(filter(is_about_chance, (*claim.stated, *claim.local)))
    stated, local = (tuple(x for x in each if x not in chance) for each in (claim.stated, claim.local))
    claim = replace(claim, stated=stated, local=local, chance=chance)
    sides = claim.relation.lhs, claim.relation.rhs
    bears_on_it = not symbols_in(*chance).isdisjoint(symbols_in(*sides, *claim.conditions))
    if bears_on_it and not claim.doubt and not any(side.has(*OF_RANDOM_VARIABLES) for side in sides):
        claim = replace(claim, doubt="the assumptions about random variables are only used for E, Var and Pr")
    if claim.paper is None:
        return claim
    laws = tuple(each for each in claim.paper.given if is_about_chance(each.condition))
    given = tuple(each for each in claim.paper.given if each not in laws)
    possible = tuple(each for each in claim.paper.possible if not is_about_chance(each.condition))
    return replace(claim, paper=replace(claim.paper, given=given, possible=possible, laws=laws))
