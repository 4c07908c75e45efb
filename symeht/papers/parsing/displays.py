r"""Splitting a display into statements, and a statement into the sides of its chain.

Rows continue one another when they start with a relation or an operator. A comma, a gap or a new column
starts another statement, a remark, or conditions such as `\text{for } n \ge 2`. Every part must be one of these:
a statement beside one that is not gets a `problem`, since that part may belong to it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symeht.papers.parsing.brackets import depths, split_at
from symeht.papers.parsing.latex_letters import SIGNS, starts_name
from symeht.papers.parsing.rows import OPERATORS, Break, Part, Row, ends_in_operator, has_sign, rows_of
from symeht.papers.tex_source.cleaning import cleaned
from symeht.papers.tex_source.double_duty import CONNECTIVE_OF
from symeht.papers.tex_source.lexer import latex_tokens
from symeht.papers.tex_source.tokens import ReadError, Token, commands, spelled
from symeht.papers.tex_source.vocabulary import (
    ARROWS,
    CONNECTIVES,
    GUESS,
    NOTE,
    PROSE,
    QUALIFIER,
    ROW,
    TEXT,
    USUAL_LIMIT,
)

_CONDITION = re.compile(
    r"[,;(]? *(?:for(?: all| every| any| each)?|if|when(?:ever)?|where|with|w\.p|provided(?: that)?"
    r"|für(?: alle)?|falls|wenn|pour(?: tout)?|para(?: todo)?|per ogni|при|для(?: всех| любого)?|если|где)\b(.*)",
    re.IGNORECASE,
)
_FOR_ALL = re.compile("all|every|any|each|tout|todo|ogni|всех|любого")
_LEADS_ON = re.compile(r"[,;.]? *(and )?(so|hence|thus|then|therefore|we have|it holds that)( that)?[,:]?", re.I)
_GIVES_REASON = re.compile(r"[,;]? *(\$?[(\[]|(by|since|as|because|using|from|see|due|cf|via|recall)\b)", re.IGNORECASE)
_CHANGES_CLAIM = re.compile(
    r"\b(no|not|never|neither|nor|false|wrong|fails?|or|unless|except|only|but|iff|impl(y|ies)|exactly|equality"
    r"|mod(ulo)?|times|plus|minus|percent|thousand|million|billion|squared|less|more|greater)\b|n't\b"
)
_DENIES = re.compile(r"^\W*(or|unless|except|but|only|not|false|wrong|mod(ulo)?)\b")  # even in brackets
_ASYMPTOTIC = re.compile(r"(\b[Oo]|\\Theta|\\[Oo]mega)\}?\(|\\(sim|approx|asymp|to|rightarrow)\b")
_NOT_AND = set(CONNECTIVES) - {"and"}
_FACTOR_OR_SIDE = r"a row without a sign may be a factor or start a new chain: put \cdot or a comma before it"
_BETWEEN_ROWS = (r"\downarrow", r"\vdots")  # a reason for the next link, or links that are left out
_OTHER_RELATIONS = ARROWS | commands("subset subseteq supset supseteq notin perp mapsto xrightarrow")
_ONE_FORMULA = (r"\begin{multline}", r"\begin{multlined}", r"\begin{dmath}")


class Remark(NamedTuple):
    """Words beside a formula, with any mathematics in them."""

    tokens: list[Token]
    is_reason: bool  # as "by Lemma 2" is; other words may qualify the claim

    @property
    def states_something(self) -> bool:
        text = " ".join(token.text for token in self.tokens)
        return bool(re.search(r"[=<>]|\\(le|ge|ne)q?(slant)?\b|\\(in|to|approx)\b", text))


@dataclass
class Statement:
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    joint: Token | None = None  # the connective before it
    conditions: list[list[Token]] = field(default_factory=list)
    unannounced: list[list[Token]] = field(default_factory=list)  # the conditions that are its own only by a guess
    remarks: list[Remark] = field(default_factory=list)
    may_share_conditions: bool = False  # another part of the display may be a condition of it
    doubt: str = ""  # why its rows may belong together in another way
    guess: str = ""  # why TeX may typeset something else here
    problem: ReadError | None = None
    is_problem_local: bool = False  # the links away from it may still mean what they say

    @property
    def tokens(self) -> list[Token]:
        rest = zip(self.signs, self.sides[1:], strict=True)
        return [*self.sides[0], *(token for sign, side in rest for token in (sign, *side))]

    @property
    def is_open(self) -> bool:
        """Whether it cannot end here."""
        return not self.sides[-1] or ends_in_operator(self.sides[-1])

    def signs_at_problem(self) -> list[Token]:
        """Those of the side that the unreadable part stands in or beside."""
        assert self.problem
        place = self.problem.token.line, self.problem.token.column
        before = sum((sign.line, sign.column) < place for sign in self.signs)
        return self.signs[max(0, before - 1) : before + 1]

    def extend(self, tokens: list[Token]) -> None:
        side = self.sides[-1]
        if ends_in_operator(side) and tokens and side[-1].text == tokens[0].text and tokens[0].text != "/":
            if tokens[0].text == "-":
                raise ReadError("this minus may repeat the one before the break, or negate: use brackets", tokens[0])
            tokens = tokens[1:]  # the operator is repeated after the break
        if not side and self.signs and tokens and tokens[0].text == self.signs[-1].text:
            tokens = tokens[1:]
        for token, depth in zip(tokens, depths(tokens), strict=True):
            if token.text in SIGNS and depth <= 0:
                self.signs.append(token)
                self.sides.append([])
            else:
                self.sides[-1].append(token)

    def skip_omitted_links(self) -> None:
        r"""a \le \dots \le b says that a \le b. A reason may stand there too, as in a = [j = n - i] = b."""
        for place in range(len(self.signs) - 1, 0, -1):
            is_omitted = spelled(self.sides[place]) == r"\dots" or _is_comment(self.sides[place])
            if is_omitted and self.signs[place - 1].text == self.signs[place].text and self.sides[place + 1]:
                note = self.sides[place][0]._replace(text=f"{GUESS}what stands between the two signs is left out")
                self.sides[place + 1].append(note)
                del self.sides[place], self.signs[place - 1]


def statements(tokens: Sequence[Token], opener: str = "") -> list[Statement]:
    """Several statements of one display share the conditions that come after them."""
    whole = cleaned(tokens)
    plain = _rows_of_a_system(whole) or whole
    notes = [token for token in plain if token.text.startswith(NOTE)]
    splitter = _Splitter(any(word in _ONE_FORMULA for word in (opener, *(token.text for token in tokens))))
    rows = rows_of([token for token in plain if not token.text.startswith(NOTE)])
    for place, row in enumerate(rows):
        below = (rows[at].first_word for at in range(place + 1, len(rows)))
        splitter.read(row, sign_follows=next((word for word in below if word not in OPERATORS), "") in SIGNS)
    found = splitter.finished()
    words = [note._replace(text=TEXT + note.text.removeprefix(QUALIFIER).removeprefix(NOTE)) for note in notes]
    for statement in found:
        statement.remarks += [Remark([each], is_reason=True) for each in words]
        if any(note.text.startswith(QUALIFIER) for note in notes):
            statement.doubt = "the mark on a sign may change its meaning"
        if plain is not whole:
            statement.doubt = "a system of relations may be one to solve"
    return found


def doubt_about_connectives(display: Sequence[Statement], written: Sequence[Token]) -> str:
    r"""n - 1 \le n \wedge 2n = n may be one chain. An implication is about statements, and so is x = 1 \vee x = -1."""
    joints = {statement.joint.text for statement in display if statement.joint}
    has_two_uses = any(token.text in CONNECTIVE_OF for token in written)
    subjects = {spelled(statement.sides[0]) for statement in display}
    if has_two_uses and joints and joints <= {"and", "or"} and len(subjects) > 1:
        return r"\wedge and \vee may also take a minimum and a maximum: \land and \lor only join statements"
    return ""


def _rows_of_a_system(tokens: list[Token]) -> list[Token]:
    """Cases that are the whole display have no value: their rows are relations. Empty for any other display."""
    words = [token.text for token in tokens]
    if words[:1] != [r"\begin{cases}"] or words.count(r"\end{cases}") != 1:
        return []
    end = words.index(r"\end{cases}")
    is_all = all(word in (",", ".", ROW) or word.startswith(NOTE) for word in words[end + 1 :])
    left, *others = split_at(tokens[1:end], SIGNS)
    has_condition = any(token.text in ("&", ROW) or token.text.startswith(TEXT) for token in left[1:-1])
    return tokens[1:end] if is_all and others and not has_condition else []


class _Splitter:
    def __init__(self, is_one_formula: bool) -> None:
        self._is_one_formula = is_one_formula
        self._found: list[Statement] = []
        self._leading: list[list[Token]] = []  # conditions that come before any statement
        self._prose: list[Remark] = []
        self._joint: Token | None = None
        self._has_columns = False  # the last row with a statement in it had several, side by side
        self._is_left_aligned = False  # the last statement began after an &
        self._follows_stop = self._sign_follows = False  # of the rows above and below
        self._lone_side_indent: str | None = None  # of the last statement's first row, if that has no sign
        self._in_row: list[Statement] = []
        self._mode = ""  # what the rest of the row is: "conditions" or "reasons"

    def read(self, row: Row, sign_follows: bool) -> None:
        self._in_row, self._mode, self._sign_follows = [], "", sign_follows
        words = [spelled(part.tokens) for part in row.parts]
        is_between_links = row.first_word in _BETWEEN_ROWS or words == [r"\dots"]
        if is_between_links and sign_follows and self._found and not self._found[-1].is_open:
            mark = row.parts[0].tokens[0]
            self._found[-1].sides[-1].append(mark._replace(text=f"{GUESS}the row with {mark.text} is not read"))
            return
        if words == [r"\vdots"] and self._found and not self._found[-1].is_open:
            return
        if self._found and row.first_word == r"\forall":
            row = _with_its_claim_first(row)
        for place, part in enumerate(row.parts):
            tokens = part.tokens
            if tokens[0].text in CONNECTIVES:
                if self._joint and (place or self._joint.text != tokens[0].text):  # it may be repeated after a break
                    raise ReadError("two connectives follow one another", tokens[0])
                if tokens[0].text == "or" and self._mode == "conditions":
                    self._refuse(self._found[-1:], "'or' may join conditions or claims: state each case", tokens[0])
                self._joint, tokens = tokens[0], tokens[1:]
            if tokens and _LEADS_ON.fullmatch(_words(tokens[0])):
                self._mode, tokens = "", tokens[1:]
            if tokens:
                self._take(part._replace(tokens=tokens), row.parts[place + 1 :])
        self._follows_stop = row.ends_in_stop

    def finished(self) -> list[Statement]:
        if self._joint and self._joint.text != "and":
            self._refuse(self._found[-1:], "nothing follows this connective", self._joint)
        if self._leading and not self._found:
            raise ReadError("cannot tell where the conditions end and the claim begins", self._leading[0][0])
        for place, statement in enumerate(self._found):
            if not statement.conditions and any(earlier.conditions for earlier in self._found[:place]):
                statement.may_share_conditions = True
        for statement in self._found:
            statement.conditions += self._leading
            statement.skip_omitted_links()
        return self._found

    def _take(self, part: Part, later: list[Part]) -> None:
        tokens, is_apart = part.tokens, part.after != "row" and bool(self._found)
        bare = without_brackets(tokens) if is_apart or (part.after == "row" and _is_worded(tokens[1:])) else tokens
        is_conjoined = self._joint is None or self._joint.text == "and"
        if tokens[0].text.startswith(PROSE):
            self._prose.append(Remark([tokens[0]._replace(text=TEXT + tokens[0].text.removeprefix(PROSE))], True))
            for statement in self._found[-1:]:
                statement.remarks.append(self._prose[-1])
        elif (condition := _condition(bare)) is not None:
            self._mode = "conditions"
            self._add_condition(condition)
        elif self._found and _is_worded(bare) and (is_apart or not has_sign(bare)) and not self._joint:
            is_reason = bare is not tokens or bare[0].text == r"\because" or bool(_GIVES_REASON.match(_words(bare[0])))
            self._add_remark(bare, is_reason, after=part.after)
        elif is_apart and bare is not tokens and _is_tag(bare):
            pass
        elif is_apart and _names_the_limit_of(bare, self._found[-1]) and not self._joint:
            for side in (side for statement in self._found for side in statement.sides if side):
                side.append(bare[0]._replace(text=f"{GUESS}it may be meant only in the limit"))
        elif self._mode == "reasons" and is_conjoined:
            self._add_remark(tokens, is_reason=True)
        elif self._mode == "conditions" and is_conjoined and self._goes_on_with_conditions(bare, later):
            self._add_condition(bare)
        elif is_apart and self._is_unannounced_condition(bare, bare is not tokens):
            self._add_condition(bare, announced=False)
        elif is_apart and bare is not tokens and has_sign(bare) and not self._joint:
            self._add_remark(bare, is_reason=True)
        elif self._found and not self._joint and self._continues(part):
            self._found[-1].extend([tokens[0]._replace(spaced=True), *tokens[1:]])
            self._in_row = self._in_row or self._found[-1:]
            if part.indent and tokens[0].text in SIGNS:
                self._is_left_aligned = False
        else:
            self._start(part)

    def _start(self, part: Part) -> None:
        statement = Statement(joint=self._joint, remarks=[*self._prose])
        statement.extend(part.tokens)
        neighbours = self._in_row[-1:] or self._found[-1:]
        is_lone_side = part.after == "row" and not statement.signs and self._sign_follows
        if is_lone_side and neighbours and neighbours[0].signs and (self._follows_stop or self._is_laid_out_anew(part)):
            if not self._follows_stop and not self._joint:
                statement.doubt = neighbours[0].doubt = _FACTOR_OR_SIDE
            neighbours = []
        self._lone_side_indent = part.indent if is_lone_side else None
        is_operand = self._joint is not None and self._joint.text not in ("and", "or", "unless")
        for other in neighbours:
            if (other.signs and statement.signs) or is_operand or _states_membership(other, statement):
                continue
            if all(each.signs or has_sign(each.tokens, _OTHER_RELATIONS) for each in (other, statement)):
                other.may_share_conditions = statement.may_share_conditions = True
            else:
                stray = (statement if other.signs else other).sides[0][0]
                problem = "this part has no relation sign, and may belong to its neighbour"
                self._refuse([other, statement], problem, stray, is_local=True)
        if self._in_row and not self._joint and _sets_symbol_of(statement, self._in_row[-1]):
            statement.may_share_conditions = self._in_row[-1].may_share_conditions = True
        self._has_columns = part.after == "column" or (self._has_columns and bool(self._in_row))
        self._is_left_aligned = bool(part.indent) if part.after == "row" else False
        self._found.append(statement)
        self._in_row.append(statement)
        self._joint, self._mode = None, ""

    def _continues(self, part: Part) -> bool:
        last, first = self._found[-1], part.tokens[0]
        if part.after != "row":
            return first.text in SIGNS or (first.text in OPERATORS and not has_sign(part.tokens))
        may_be_new = has_sign(part.tokens) and bool(last.signs) and not last.is_open
        if first.text in SIGNS or last.is_open or (first.text in OPERATORS and not (first.text == "-" and may_be_new)):
            if self._has_columns:
                raise ReadError("cannot tell which of the columns above this goes on with", first)
            return True
        if last.signs and (self._follows_stop or self._is_laid_out_anew(part)):
            return False
        is_indented = bool(part.indent) and not (self._is_left_aligned and part.indent == "&")
        if not may_be_new:  # a product, broken between its factors
            if last.signs and self._sign_follows and not self._is_one_formula:
                last.doubt = _FACTOR_OR_SIDE
            return is_indented or self._is_one_formula
        if first.text == "-" and (is_indented or self._is_one_formula):
            return True
        if is_indented or (self._is_one_formula and not part.indent) or (first.text == "-" and part.indent):
            doubt = "this row may start a formula or go on with the one above: start it with a sign"
            if has_sign(part.tokens[:-1]):
                self._refuse([last], doubt, first, is_local=True)
            else:  # its only sign leads to the next row
                last.sides[-1].append(first._replace(text=GUESS + doubt))
            return True
        return False

    def _is_laid_out_anew(self, part: Part) -> bool:
        """Whether the row stands as the first one of the chain above does: by itself, over a sign."""
        is_lone_side = self._sign_follows and not has_sign(part.tokens) and part.tokens[0].text not in OPERATORS
        return is_lone_side and part.indent == self._lone_side_indent and not self._is_one_formula

    def _goes_on_with_conditions(self, tokens: list[Token], later: list[Part]) -> bool:
        if not self._found:  # after \forall, the last part is the claim
            return bool(later) and _is_range(tokens)
        if later and _condition(later[0].tokens) is not None and not _is_range(tokens):
            return False
        if not _is_range(tokens):
            self._refuse(self._found[-1:], "this may be a condition or another claim: give it a row", tokens[0])
        return True

    def _is_unannounced_condition(self, tokens: list[Token], in_brackets: bool) -> bool:
        r"""As in `…, \quad n \ge 2`."""
        last = self._found[-1]
        if (self._joint and not (self._joint.text == "and" and last.unannounced)) or not _is_simple(tokens):
            return False
        if not in_brackets and _is_simple(last.tokens) and all(map(is_single, last.sides)):
            self._refuse([last], r"this may be a condition or another claim: write \text{for} or \text{and}", tokens[0])
        return bool(last.signs)

    def _add_condition(self, condition: list[Token], announced: bool = True) -> None:
        self._joint = None
        if not condition:
            return
        if not self._found:
            self._leading.append(condition)
        if any(_CHANGES_CLAIM.search(_words(token)) or token.text in _NOT_AND for token in condition):
            self._refuse(self._found[-1:], "cannot read these words", condition[0])
        for statement in self._found:
            is_last = statement is self._found[-1]
            if is_last or not statement.conditions:
                statement.conditions.append(condition)
                if not announced or not (is_last or statement in self._in_row):
                    statement.unannounced.append(condition)

    def _add_remark(self, tokens: list[Token], is_reason: bool, after: Break = "word") -> None:
        last, self._joint = self._found[-1], None
        last.remarks.append(Remark(tokens, is_reason))
        mathematics = [token for token in tokens if not token.text.startswith(TEXT)]
        words = " ".join(map(_words, tokens))
        may_go_on = (mathematics or "$" in words) and after != "column"
        if mathematics and mathematics[0].text in (*OPERATORS, *SIGNS):
            self._refuse([last], "cannot read these words inside a formula", tokens[0], is_local=True)
        elif (
            _DENIES.search(words)
            or tokens[0].text in _NOT_AND
            or (not is_reason and (may_go_on or _CHANGES_CLAIM.search(words)))
        ):
            is_local = not (_DENIES.search(words) or _CHANGES_CLAIM.search(words) or tokens[0].text in _NOT_AND)
            problem = f"cannot read the words '{words.strip()[:30]}'"
            if is_local and after in ("gap", "punctuation") and last.signs and not last.is_open:
                last.sides[-1].append(tokens[0]._replace(text=GUESS + problem))  # the formula has ended before them
            else:
                self._refuse([last], problem, tokens[0], is_local)
        if is_reason and has_sign(tokens):
            self._mode = "reasons"

    @staticmethod
    def _refuse(affected: Sequence[Statement], problem: str, token: Token, is_local: bool = False) -> None:
        error = ReadError(problem, token)
        if not affected:
            raise error
        for statement in affected:
            statement.is_problem_local = is_local and statement.problem is None
            statement.problem = statement.problem or error


def _with_its_claim_first(row: Row) -> Row:
    r"""Of \forall x > 0, f(x) \le 1. That quantifier is no condition of the row above."""
    quantifier, *others = row.parts
    if len(others) != 1 or not has_sign(others[0].tokens) or _is_range(others[0].tokens):
        return row
    return row._replace(parts=[Part(others[0].tokens, "row"), Part(quantifier.tokens, "word")])


def _words(token: Token) -> str:
    return token.text.removeprefix(TEXT) if token.text.startswith(TEXT) else ""


def _is_worded(tokens: list[Token]) -> bool:
    r"""Whether it starts with words, rather than with a name such as \text{cost}(x)."""
    if not tokens or not (_words(tokens[0]) or tokens[0].text in (r"\ref", r"\eqref", r"\because")):
        return False
    is_name = _words(tokens[0]).isalnum() and not _GIVES_REASON.match(_words(tokens[0]))
    return not (is_name and tokens[1:] and tokens[1].text in ("(", "[", "_", *SIGNS))


def _is_comment(side: list[Token]) -> bool:
    """Several words, or brackets around words or a relation."""
    is_enclosed = len(side) > 2 and side[0].text in ("[", r"\{", r"\langle") and all(depths(side)[:-1])
    inside = side[1:-1] if is_enclosed else side
    if is_enclosed and (has_sign(inside) or _words(inside[0])):
        return not has_sign(inside, (":", "|", r"\mid"))
    return len(side) == 1 and " " in _words(side[0]).strip()


def without_brackets(tokens: list[Token]) -> list[Token]:
    enclosed = len(tokens) > 2 and tokens[0].text in ("(", "[") and all(depths(tokens)[:-1])
    return tokens[1:-1] if enclosed else tokens


def _is_tag(tokens: list[Token]) -> bool:
    """As in (3) or (*), set apart from the formula."""
    return all(token.text.isdigit() or token.text in (".", r"\cdot", r"\star", r"\dagger") for token in tokens)


def _has_membership(tokens: Sequence[Token]) -> bool:
    return has_sign(tokens, [r"\in"])


def _states_membership(*found: Statement) -> bool:
    return all(statement.signs or _has_membership(statement.tokens) for statement in found)


def _sets_symbol_of(statement: Statement, other: Statement) -> bool:
    r"""As in `n^2 = 4, \quad n = 2`, where the second may be a condition."""
    name = statement.sides[0]
    is_equation = [sign.text for sign in statement.signs] == ["="] and is_single(name) and starts_name(name[0].text)
    return is_equation and any(token.text == name[0].text for token in other.tokens)


def _is_simple(tokens: list[Token]) -> bool:
    """Whether it only gives the range of symbols."""
    words = [token.text for token in tokens]
    if _has_membership(tokens) or _counts_through(words):
        return True
    simple = not any(word in ("(", r"\frac", "^", r"\sum", r"\binom", r"\ln", "=", "[") for word in words)
    return simple and any(word in SIGNS for word in words) and words[0] not in SIGNS


def _names_the_limit_of(tokens: list[Token], statement: Statement) -> bool:
    r"""As n \to \infty does beside a formula with an order term."""
    return bool(USUAL_LIMIT.fullmatch(spelled(tokens)) and _ASYMPTOTIC.search(spelled(statement.tokens)))


def _counts_through(words: list[str]) -> bool:
    r"""As i = 1, \dots, n does."""
    return words[1:2] == ["="] and words.count("=") == 1 and "," in words and r"\dots" in words and words[2].isdigit()


def is_single(side: list[Token]) -> bool:
    """A number, or a name."""
    words = "".join(token.text for token in side)
    is_name = bool(side) and starts_name(side[0].text) and (len(side) == 1 or side[1].text == "_")
    return is_name or bool(re.fullmatch(r"-?[\d.]+", words))


def _is_range(tokens: list[Token]) -> bool:
    statement = Statement()
    statement.extend(tokens)
    return _is_simple(tokens) or any(is_single(side) and starts_name(side[0].text) for side in statement.sides)


def _condition(part: list[Token]) -> list[Token] | None:
    r"""The tokens of the condition in `\text{for all } n \ge 2`; none for `\forall n`; None if this is no condition."""
    if part[0].text == r"\forall":
        tokens = part[1:]
    elif match := _CONDITION.match(_words(part[0])):
        words = match[1].strip(" .,)")
        if words and not re.fullmatch(r"\$[^$]*\$", words):
            return part  # a condition in words, which the grammar will refuse
        tokens = cleaned(latex_tokens(words.strip("$"), part[0])) + part[1:]
    else:
        return None
    is_universal = part[0].text == r"\forall" or bool(_FOR_ALL.search(_words(part[0])))
    only_names = all(is_single([token]) or token.text in (",", "_") for token in tokens)
    return [] if is_universal and only_names else tokens or part
