r"""What a document does with its own letters: whether \pi is the constant, p_i^j a power, and A a number.

These are guesses from the whole text. Each but `special` only ever keeps a step from being decided.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from symeht.papers.parsing.brackets import depths
from symeht.papers.parsing.grammar import EULER_NAME
from symeht.papers.parsing.latex_letters import starts_name, take_name
from symeht.papers.parsing.spellings import spellings
from symeht.papers.tex_source.cleaning import argument, cleaned
from symeht.papers.tex_source.documents import RELATION_SIGNS, Item
from symeht.papers.tex_source.lexer import DIRECTIVE, latex_tokens
from symeht.papers.tex_source.tokens import Cursor, ReadError, Token, at_face_value, spelled
from symeht.papers.tex_source.vocabulary import CONNECTIVES, FONTS, GAP, ROW, TEXT

# In the text that the patterns see, §7 stands for the inline formula that is item 7, and ¤7 for a display.
_LIST = r"(?P<names>§\d+(?:\s*(?:,|and|, and)\s*§\d+)*)"
_IS = r"\s*,?\s*(?:to )?(?:be|is|are|denotes?|denoting|stands? for|for|as)\s+(?:(?!of\b)[\w§,-]+\s+){0,5}"
_NOT_A_NUMBER = r"(?:matri(?:x|ces)|vectors?|operators?|quaternions?|permutations?|tensors?|hessian|jacobian)\b"
_NON_SCALAR = (
    re.compile(rf"{_NOT_A_NUMBER}\s+{_LIST}"),
    re.compile(rf"\bcomplex(?: \w+)?\s+{_LIST}"),
    re.compile(rf"{_LIST}{_IS}(?:{_NOT_A_NUMBER}|(?:sub)?sets?\b|complex\b|elements? of (?:an?|the) (?:group|ring))"),
)
_INTRODUCED = (
    re.compile(rf"\b(?:let|fix|write|define|call|put|set|(?:denoted?|denoting) by|all|any|every|each|some)\s+{_LIST}"),
    re.compile(rf"{_LIST}\s*(?:to )?(?:be|denotes?|stands?|represents?)\b"),
)
_DESCRIBED = re.compile(rf"{_LIST}\s*(?:is|are|as|for) (?:the|an?|its|their)\b")
_DEFINING = re.compile(r"\b(?:defined?|let|set|put|where|denoted?|write)\b[^.]*$")
_USUAL_MEANING = re.compile(r"euler|napier|base of|logarithm|circle|circumference|harmonic|irrational")
_USED_AS_NUMBER = re.compile(r"\b(?:factor(?: of)?|(?<!denote )(?<!denoted )by|most|least|than|to|base|about)\s*$")
_BEFORE_A_NAME = r"\b(?:the|usual|standard|euler|riemann)(?:'s)?\s+"  # the Ihara zeta function is another
_CONSTANTS = {"e": 2.718281828, "pi": 3.141592654}
_USUAL_VALUES = (r"\lim", r"\sum", r"\exp", "2.7", "3.1")  # how a statement of their usual values begins
_NUMBERS = {"e", "n", "m", "N", "L", "lambda", "mu"}  # whose upper index is a power, even if they always have one
_STRUCTURED_SET = re.compile(
    r"\\(?:math\w+ ?\{?)?(?:[CFHK]\b|Z\}?_\{?[a-z2-9])|GL|SO|SL|\bM_|S_\{?[nmk]|mathfrak|\\times|\\cdot"
)
_LEAST_APPLICATIONS = 4
_INDEX = re.compile(r"(?:[ijklmst]|\\ell ?)(?:[+-]\d)?")
_TRANSPOSED = re.compile(r"\\top|\\intercal|\\dagger|\\math\w+ ?\{?T\}?")
_HARMONIC_SIDE = re.compile(r"\\sum.{0,25}(?:\\frac ?\{?1|1/|\^\{-1)|1\+|H|\\ln|\\log|\\Theta|O|\\int|\\psi")

_OF_RESIDUES = re.compile(
    r"(?:\\math(?:bb|ds) ?\{?[FZ]\}?|\\(?:Z|ZZ|FF))(?:_\{?[a-z2-9]|/)|\\F_\{?[pq2-9]|GF\}?\(|\\p?mod\b|\\equiv.*mod"
)
_TOPICS = {
    "complex numbers": re.compile(r"complex\s+(number|plane|conjugate)|imaginary\s+(part|unit)"),
    "cross products": re.compile(r"cross[\s-]+product"),
}
_OF_BITS = re.compile(r"(?<![\\\w])((?:[a-zA-Z](?:_\w|'*),)*[a-zA-Z](?:_\w|'*))\\in\{?\\\{0,1\\\}")


@dataclass
class Notation:
    own: set[str] = field(default_factory=set)  # those of e, pi, H and H_ (subscripted) that are not the usual ones
    upper_indexed: set[str] = field(default_factory=set)  # x for x^t, and p_ for p_i^j
    non_scalar: set[str] = field(default_factory=set)
    bit_strings: set[str] = field(default_factory=set)  # the x of x ∈ {0,1}^n or of x_i ∈ {0,1}
    factors: set[str] = field(default_factory=set)  # names that are numbers, though a bracket may follow them
    functions: set[str] = field(default_factory=set)  # names that a bracket nearly always follows
    special: set[str] = field(default_factory=set)  # letters such as Gamma and W that are their special functions
    topics: set[str] = field(default_factory=set)  # keys of _TOPICS
    has_residues: bool = False  # it computes modulo some number, or in a finite field


class _Use(NamedTuple):
    """A name in a formula."""

    base: str
    is_subscripted: bool
    above: str  # its superscript
    start: int
    end: int
    text: str  # the name of its symbol

    @property
    def family(self) -> str:
        return self.base + "_" if self.is_subscripted else self.base


def notation_of(found: Sequence[Item], is_paper: bool) -> Notation:
    notation = Notation()
    formulas = {place: _plain(item) for place, item in enumerate(found) if item.kind != "words"}
    uses = {place: list(_uses(tokens)) for place, tokens in formulas.items()}
    for place, tokens in formulas.items():
        _read_formula(notation, tokens, uses[place], is_definite=_is_definite(found, place))
        for listed in _OF_BITS.findall(spelled(tokens)):
            notation.bit_strings.update(name[0] for name in listed.split(","))
    pieces = {"words": "{text}", "inline": "§{place}", "display": "¤{place} ."}
    text = " ".join(pieces.get(item.kind, ".").format(text=item.token.text, place=at) for at, item in enumerate(found))
    text = re.sub(r"\\[a-z]+|[{}~]", " ", text.lower())
    subjects = {place: _subjects(formulas[place], uses[place]) for place in formulas}
    sentences = re.split(r"(?<!\.\w)[.;](?!\w)", text)
    notation.special = {
        letter
        for letter, words in spellings().spoken.items()
        if _is_special_function(letter, words, sentences, formulas, uses)
    }
    if "euler's constant" in text:
        notation.special.add(EULER_NAME)
    for sentence in sentences:
        _read_sentence(notation, sentence, subjects, formulas)
        if re.search(r"matri(x|ces)", sentence):
            for number in re.findall(r"¤(\d+)", sentence):
                notation.non_scalar |= {use.base for use in uses.get(int(number), ()) if use.base.isupper()}
    if "entropy" in text:
        for place, tokens in formulas.items():
            applied = (use for use in uses[place] if spelled(tokens[use.end : use.end + 1]) == "(")
            notation.own |= {use.family for use in applied if use.base == "H"}
    if is_paper:
        every = [use for each in uses.values() for use in each]
        notation.topics = {topic for topic, words in _TOPICS.items() if words.search(text)}
        notation.has_residues = any(_OF_RESIDUES.search(spelled(tokens)) for tokens in formulas.values())
        notation.functions, numbers = _functions_and_numbers(formulas, uses)
        notation.factors = {*_factors(formulas, uses), *(numbers - {"E", "Delta"})}
        raised = {use.family for use in every if _INDEX.fullmatch(use.above)}
        notation.upper_indexed |= raised - {use.family for use in every if not use.above} - _NUMBERS
    return notation


def _functions_and_numbers(formulas: dict[int, list[Token]], uses: dict[int, list[_Use]]) -> tuple[set[str], set[str]]:
    """A function is also named by itself, and in a subscript. A number that is a factor stands elsewhere too.

    Nobody multiplies as in e(t), so such uses weigh more.
    """
    applied, to_one_letter, bare = (Counter[tuple[str, str]]() for _ in range(3))
    names = defaultdict(set)
    for place, tokens in formulas.items():
        for use in uses[place]:
            following, kind = tokens[use.end : use.end + 1], (use.family, use.above)
            is_subscript = "_" in (token.text for token in tokens[max(0, use.start - 2) : use.start])
            if spelled(following) == "(" and not following[0].spaced:
                applied[kind] += 1
                to_one_letter[kind] += spelled(tokens[use.end + 2 : use.end + 3]) == ")"
                names[kind].add(use.text)
            elif not is_subscript and (use.start or spelled(following) not in ("", ":", r"\colon", ",", ".")):
                bare[kind] += 1
    usual = (kind for kind, count in applied.items() if count >= _LEAST_APPLICATIONS + 4 * bare[kind])
    evident = (kind for kind, count in to_one_letter.items() if count >= _LEAST_APPLICATIONS + bare[kind])
    usual_names = {name for kind in usual for name in names[kind]} - {"e", "n", "pi"}
    numbers = (kind for kind, count in applied.items() if not to_one_letter[kind] and bare[kind] >= 4 * count + 4)
    functions = usual_names | {name for kind in evident for name in names[kind]}
    return functions, {name for kind in numbers for name in names[kind]} - functions


def _words_after(letter: str, formulas: dict[int, list[Token]], uses: dict[int, list[_Use]]) -> list[str]:
    own = ((place, use) for place in uses for use in uses[place] if use.family == letter)
    return [spelled(formulas[place][use.end : use.end + 1]) for place, use in own]


def _factors(formulas: dict[int, list[Token]], uses: dict[int, list[_Use]]) -> Iterator[str]:
    """An expectation mostly has a bracket after it, and the Δ of a difference always has its quantity."""
    after_e, after_delta = _words_after("E", formulas, uses), _words_after("Delta", formulas, uses)
    if 2 * sum(word in ("(", "[", r"\{", "X", "Y", "Z") for word in after_e) < len(after_e):
        yield "E"
    if 3 * sum(word in ("", ")", "}", "+", "-", "/", *RELATION_SIGNS) for word in after_delta) > len(after_delta):
        yield "Delta"


def _is_special_function(
    letter: str, words: str, sentences: list[str], formulas: dict[int, list[Token]], uses: dict[int, list[_Use]]
) -> bool:
    """Whether the text names it, and nowhere else speaks of that letter or uses it without an argument."""
    name = re.escape(words.lower())
    naming = [sentence for sentence in sentences if re.search(rf"{_BEFORE_A_NAME}{name}\b|\b{name}'s", sentence)]
    if not naming:
        return False
    beside_name = {int(place) for sentence in naming for place in re.findall(r"§(\d+)", sentence)}
    inline = {int(place) for sentence in sentences for place in re.findall(r"§(\d+)", sentence)}
    for place, tokens in formulas.items():
        for use in (use for use in uses[place] if use.family == letter):
            is_bare = spelled(tokens[use.end : use.end + 1]) != "("
            is_subject = place in inline and use.start == 0
            if place not in beside_name and (is_bare or is_subject):
                return False
    return True


def _is_definite(found: Sequence[Item], place: int) -> bool:
    """An inline formula or a directive says what is so. A display may be a false claim, unless it is introduced."""
    lead = found[place - 1].token.text[-60:].lower() if place and found[place - 1].kind == "words" else ""
    return found[place].kind != "display" or bool(_DEFINING.search(lead))


def _plain(item: Item) -> list[Token]:
    tokens, _ = at_face_value(item.tokens)
    if item.kind == "directive":
        words = item.token.text.removeprefix(DIRECTIVE).strip().partition(" ")[2]
        tokens = latex_tokens(re.sub(r"(?<!\\)\b(in|pi)\b", r"\\\1", words))
    with suppress(ReadError):
        return cleaned(tokens)
    return tokens


def _uses(tokens: list[Token]) -> Iterator[_Use]:
    for place, token in enumerate(tokens):
        in_font = any(earlier.text in FONTS for earlier in tokens[max(0, place - 2) : place])
        if starts_name(token.text) and not in_font:
            with suppress(ReadError):
                cursor = Cursor(tokens[place : place + 30])
                name = take_name(cursor)
                above = spelled(argument(cursor)) if cursor.accept("^") else name.text.partition("^")[2]
                yield _Use(name.base, bool(name.below), above, place, place + cursor.place, name.text)


def _subjects(tokens: list[Token], uses: list[_Use], start: int = 0) -> list[_Use]:
    r"""The names that a formula starts with, as in `A, B \in …`, `H(p) = …`, or just `A`."""
    by_start, listed = {use.start: use for use in uses}, []
    while start in by_start:
        listed.append(by_start[start])
        start = listed[-1].end
        following = tokens[start].text if start < len(tokens) else ""
        if following != ",":
            return listed if following in ("", "(", ":", ".", r"\colon", r"\sim", *RELATION_SIGNS) else []
        start += 1
    return listed


def _read_formula(notation: Notation, tokens: list[Token], uses: list[_Use], is_definite: bool) -> None:
    for use in uses:
        before = tokens[use.start - 1].text if use.start else ""
        following = tokens[use.end].text if use.end < len(tokens) else ""
        if use.is_subscripted and use.above in ("0", "1") and use.base != "H":
            notation.upper_indexed.add(use.family)
        if use.base == "H" and re.match(r"\([^()]*[,|]|\([A-Z]\)", spelled(tokens[use.end : use.end + 9])):
            notation.own.add(use.family)
        transposed = use.above == "T" and (use.base[0].isupper() or starts_name(following)) and use.base != "e"
        if transposed or _TRANSPOSED.fullmatch(use.above) or use.above in ("top", "intercal") or before == r"\det":
            notation.non_scalar.add(use.base)
        if before in ("", ",", "&", ROW, GAP, "and", r"\forall") or before.startswith(TEXT):
            _read_declaration(notation, tokens, _subjects(tokens, uses, use.start), is_definite)
        elif is_definite and before in RELATION_SIGNS and use.family in _CONSTANTS and not use.above:
            with suppress(ValueError):
                if not _compares(float(spelled(tokens[: use.start - 1])), before, _CONSTANTS[use.base]):
                    notation.own.add(use.base)
            _read_declaration(notation, tokens, _subjects(tokens, uses, use.start), is_definite)


def _read_declaration(notation: Notation, tokens: list[Token], names: list[_Use], is_definite: bool) -> None:
    if not names:
        return
    rest = tokens[names[-1].end :]
    has_parameter = len(rest) > 3 and [rest[0].text, rest[2].text] == ["(", ")"] and starts_name(rest[1].text)
    rest = rest[3:] if has_parameter else rest
    if not rest:
        return
    sign, right = rest[0].text, rest[1:]
    ends = (at for at, depth in enumerate(depths(right)) if depth <= 0 and _ends_side(right[at].text))
    right = right[: next(ends, None)]
    if (sign == r"\in" and _is_structured(right)) or (sign in ("=", r"\coloneqq") and "matrix" in spelled(right[:2])):
        notation.non_scalar |= {use.base for use in names}
    for use in names:
        if use.above and not use.above.isdigit() and (sign == r"\coloneqq" or (sign == r"\in" and is_definite)):
            notation.upper_indexed.add(use.family)
        if use.above:
            continue
        if use.family in _CONSTANTS and _sets_constant(use.base, sign, right, is_definite):
            notation.own.add(use.base)
        is_applied = has_parameter or (use.is_subscripted and starts_name(tokens[use.end - 1].text))
        defines = sign in (r"\coloneqq", ":", r"\colon") or (
            sign == "=" and (has_parameter or (is_applied and is_definite))
        )
        if use.base == "H" and defines and not _HARMONIC_SIDE.match(spelled(right)):
            notation.own.add(use.family)


def _ends_side(word: str) -> bool:
    return word in (",", ";", ":", "&", ROW, GAP, *RELATION_SIGNS, *CONNECTIVES) or word.startswith(TEXT)


def _is_structured(members: list[Token]) -> bool:
    r"""Whether a set is one of tuples, matrices or residues, such as \{0, 1\}^n."""
    outside = [token for token, depth in zip(members, depths(members), strict=True) if depth <= 0]
    if members and members[0].text in FONTS and _STRUCTURED_SET.match(spelled(members)):
        return True
    raised = next((at for at, token in enumerate(members) if token.text == "^" and token in outside), None)
    if raised is not None:
        return not re.match(r"\{?(?:[+>0-]|\\ge|\\cdot)", spelled(members[raised + 1 :]))
    return bool(_STRUCTURED_SET.search(spelled(outside)))


def _sets_constant(name: str, sign: str, right: list[Token], is_definite: bool) -> bool:
    text = spelled(right).rstrip(".,")
    if sign in (r"\coloneqq", r"\in", ":", r"\colon", r"\sim"):
        return not text.startswith(_USUAL_VALUES)
    if sign == "=":
        has_names = any(starts_name(token.text) for token in right)
        return (is_definite or has_names) and not text.startswith(_USUAL_VALUES)
    try:
        return is_definite and not _compares(_CONSTANTS[name], sign, float(text))
    except ValueError:
        return is_definite and sign in ("<", r"\le") and bool(re.fullmatch(r"1/.+|\\frac ?\{?1.+", text))


def _compares(left: float, sign: str, right: float) -> bool:
    if sign in ("<", r"\le"):
        return left < right
    return left > right if sign in (">", r"\ge") else True


def _read_sentence(
    notation: Notation, sentence: str, subjects: dict[int, list[_Use]], formulas: dict[int, list[Token]]
) -> None:
    def named_by(*patterns: re.Pattern[str]) -> list[_Use]:
        lists = " ".join(match["names"] for pattern in patterns for match in pattern.finditer(sentence))
        return [use for place in re.findall(r"§(\d+)", lists) for use in subjects.get(int(place), ())]

    notation.non_scalar |= {use.base for use in named_by(*_NON_SCALAR)}
    introduced = named_by(*_INTRODUCED)
    notation.upper_indexed |= {use.family for use in introduced if _INDEX.fullmatch(use.above) or use.above == "1"}
    described = [*introduced, *named_by(_DESCRIBED)]
    for match in re.finditer(r"§(\d+)", sentence):
        tokens, names = formulas.get(int(match[1]), []), subjects.get(int(match[1]), [])
        is_alone = bool(names) and names[-1].end >= len(tokens)
        for use in names:
            if is_alone and use.is_subscripted and use.above and not use.above.isdigit():
                notation.upper_indexed.add(use.family)
            if use.above or _USUAL_MEANING.search(sentence):
                continue
            is_named = is_alone and not _USED_AS_NUMBER.search(sentence[: match.start()])
            if (use.base == "H" and use in described) or (use.family in _CONSTANTS and (is_named or use in described)):
                notation.own.add(use.family)
    notation.upper_indexed.discard("e")
