"""Finding the calculation steps of a paper, and planting one-token slips in their source. No verdict is used here."""

import random
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from symeht.papers.parsing.displays import statements
from symeht.papers.tex_source.documents import items
from symeht.papers.tex_source.lexer import GREEK
from symeht.papers.tex_source.tokens import ReadError, Token, at_face_value

REVERSED = {"=": "<", "<": ">", ">": "<", r"\le": r"\ge ", r"\ge": r"\le "}
SPELLINGS = {r"\le": (r"\leqslant", r"\leq", r"\le"), r"\ge": (r"\geqslant", r"\geq", r"\ge")}
OPERATIONS = {"+", "-", "/", "^", "!", *(rf"\{name}" for name in "frac cdot times sum prod int binom sqrt".split())}  # noqa: SIM905
ORDERS = {"O", "o", r"\Omega", r"\omega", r"\Theta"}
RANGES = {r"\sum", r"\prod", r"\int"}
FONTS = {rf"\{name}" for name in "mathrm mathbb mathcal operatorname mathsf mathbf mathit text".split()}  # noqa: SIM905
GREEK_LETTERS = {rf"\{name}" for name in (*GREEK.values(), "varepsilon", "varphi", "ell")}


class Link(NamedTuple):
    left: list[Token]
    sign: Token
    right: list[Token]
    following: Token | None  # the sign of the next link, which has `right` too


class Slip(NamedTuple):
    link: Link
    kind: str
    token: Token
    old: str
    new: str

    def planted_in(self, text):
        lines = text.split("\n")
        line, start = lines[self.token.line - 1], self.token.column - 1
        lines[self.token.line - 1] = line[:start] + self.new + line[start + len(self.old) :]
        return "\n".join(lines)

    @property
    def lines(self):
        """Where a finding counts."""
        signs = [self.link.sign] if self.kind == "relation" else [self.link.sign, self.link.following]
        return {token.line for token in (self.token, *signs) if token}

    @property
    def is_surely_false(self):
        """A changed inequality often stays true, unless it is reversed."""
        return not self.keeps_the_meaning and (self.link.sign.text == "=" or self.kind == "relation")

    @property
    def keeps_the_meaning(self):
        """As 1 - o(1) does for 1 + o(1), and A < O(n) for A = O(n)."""
        if self.kind == "relation":
            return self.old == "=" and self.may_be_absorbed
        following = [token.text for token in self.link.right[self.link.right.index(self.token) + 1 :][:2]]
        return self.old in "+-" and following in (["O", "("], ["o", "("])

    @property
    def may_be_absorbed(self):
        """By an order term: n + O(1) = n + 2 + O(1) holds."""
        sides = self.link.left, self.link.right
        return any(one.text in ORDERS and other.text in "(}" for side in sides for one, other in pairwise(side))


def links_in(tokens):
    """The links of all displays, and the number of displays that could not be split into sides."""
    links, displays, split = [], [item for item in items(tokens) if item.kind == "display"], 0
    for display in displays:
        with suppress(ReadError):
            for chain in statements(at_face_value(display.tokens)[0], display.token.text):
                links += map(Link, chain.sides, chain.signs, chain.sides[1:], [*chain.signs[1:], None])
            split += 1
    return links, len(displays) - split


def is_calculation(link):
    """Both sides have an operation, and more than half of the link's letters are on both."""
    left, right = ({token.text for token in side if is_letter(token)} for side in (link.left, link.right))
    are_compound = all(OPERATIONS & {token.text for token in side} for side in (link.left, link.right))
    return link.sign.text in REVERSED and are_compound and 2 * len(left & right) > len(left | right)


def is_letter(token):
    return token.text in GREEK_LETTERS or (len(token.text) == 1 and token.text.isalpha())


def a_slip(link, generator: random.Random):
    """In the sign or the right side. Each kind that is possible is equally likely. None if macros hide it all."""
    slips = list(possible_slips(link))
    if not slips:
        return None
    kind = generator.choice(sorted({slip.kind for slip in slips}))
    return generator.choice([slip for slip in slips if slip.kind == kind])


def possible_slips(link):
    if typed := as_typed(link.sign):
        yield Slip(link, "relation", link.sign, typed, REVERSED[link.sign.text])
    side = link.right
    roles = roles_in(side)
    variables = [token for token, role in zip(side, roles, strict=True) if is_letter(token) and role != "fixed"]
    for place, (token, role) in enumerate(zip(side, roles, strict=True)):
        word, before = token.text, side[place - 1].text if place else ""
        if role == "fixed" or not as_typed(token):
            continue
        if word in ("+", "-"):
            yield Slip(link, role or "sign", token, word, "-" if word == "+" else "+")
        elif word.isdigit() and len(word) == 1:
            yield Slip(link, role or "constant", token, word, "8" if word == "9" else str(int(word) + 1))
        elif token in variables and role and before != "^":
            if [each.text for each in side[place + 1 : place + 2]] in ([], ["}"]) or before == "_":
                yield Slip(link, role, token, word, f"{{{word}+1}}" if before == "_" else f"{word}+1")
        elif token in variables and role and before == "^":
            yield Slip(link, role, token, word, f"{{{word}-1}}")
        elif token in variables and word not in "deEP":  # these are seldom variables
            for other in sorted({each.text for each in variables if as_typed(each)} - {word, *"deEP"}):
                yield Slip(link, "letter", token, word, f" {other} ")


def roles_in(side):
    """For each token: limit, index, exponent, nothing, or `fixed` in a name or in an order term, which hides slips."""
    roles = [""] * len(side)
    limits_at = None
    for place, token in enumerate(side):
        if token.text in RANGES or (token.text == r"\limits" and limits_at == place):
            limits_at = place + 1
        elif token.text in ("_", "^") and roles[place] != "fixed":
            end = group_end(side, place + 1)
            role = "index" if token.text == "_" else "exponent"
            if limits_at == place:
                role, limits_at = "limit", end
            roles[place + 1 : end] = [role] * (end - place - 1)
        elif token.text in FONTS or token.text in ORDERS:
            end = group_end(side, place + 1)
            roles[place:end] = ["fixed"] * (end - place)
    return roles


def group_end(side, start):
    depth = 0
    for place in range(start, len(side)):
        depth += {"{": 1, "(": 1, "}": -1, ")": -1}.get(side[place].text, 0)
        if depth <= 0:
            return place + 1
    return len(side)


def as_typed(token):
    """Its spelling in the source; None if it comes from a macro."""
    rest = lines_of(token.file)[token.line - 1][token.column - 1 :]
    return next((word for word in SPELLINGS.get(token.text, [token.text]) if rest.startswith(word)), None)


@cache
def lines_of(file):
    return Path(file).read_text(encoding="utf-8-sig", errors="replace").split("\n")
