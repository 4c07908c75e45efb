"""A piece of a formula that was copied with one token changed.

Most of each line of a calculation is carried over from the line before. A change that the author meant, such as a
shifted index, nearly always gives a phrase that stands elsewhere in the paper too. A slip gives a new one. This
needs no meaning, so it also works where a step uses a fact from elsewhere.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from symeht.papers.parsing.brackets import nesting
from symeht.papers.parsing.latex_letters import is_digit, is_letter
from symeht.papers.steps.reading.phrases import END, END_OF_SCRIPT, START, Phrases, Printed, Words, printed
from symeht.papers.tex_source.cleaning import TEXT
from symeht.papers.tex_source.tokens import Token, spelled

_MAX_SIDE = 600  # tokens
_MAX_NEIGHBOURS = 3  # that it may take to make a new phrase; any long enough phrase is new
# How many words must agree if the source is another formula. Estimates often come in pairs that differ in one sign.
_LEAST_FOR_EQUATIONS, _LEAST_FOR_INEQUALITIES = 8, 12
_SHIFTS = (("+", "1"), ("-", "1"))


class Change(NamedTuple):
    """`mended` is the whole side. The other two are the piece that was changed, as it is and as it was."""

    mended: list[Token]
    written: str
    original: str


class _NearCopy(NamedTuple):
    """From `start` the copy has `written`, and from `source_start` its source has `original`."""

    copy: Words
    start: int
    written: Words
    source: Words
    source_start: int
    original: Words
    before: int  # how many words agree on either side of that
    after: int

    @property
    def agreeing(self) -> int:
        return self.before + self.after

    @property
    def changes_a_letter(self) -> bool:
        return any(map(is_letter, self.written))


def miscopy_in(right: Sequence[Token], left: Sequence[Token], phrases: Phrases, is_equation: bool) -> Change | None:
    """In the right side of a link. Its source is the left side, or else another formula of the paper."""
    if max(len(left), len(right)) > _MAX_SIDE:
        return None
    copy = printed(right)
    found = list(_from_left_side(copy.words, printed(left).words, phrases))
    found = found or list(_from_afar(copy.words, phrases, is_equation))
    return _change(max(found, key=lambda near: near.agreeing), right, copy) if found else None


def _from_left_side(copy: Words, source: Words, phrases: Phrases) -> Iterator[_NearCopy]:
    for start, source_start in product(range(1, len(copy)), range(1, len(source))):
        if copy[start - 1] == source[source_start - 1] or _has_script(copy, start):
            for near in _near_copies(copy, start, source, source_start):
                is_whole_step = near.agreeing == len(copy) - len(near.written) == len(source) - len(near.original)
                if not is_whole_step and _looks_unmeant(near, phrases, _MAX_NEIGHBOURS):
                    yield near


def _has_script(words: Words, place: int) -> bool:
    return words[place + 1 : place + 2] in (("_",), ("^",))


def _from_afar(copy: Words, phrases: Phrases, is_equation: bool) -> Iterator[_NearCopy]:
    """A lemma is applied to other letters, so only numbers and signs count."""
    least = _LEAST_FOR_EQUATIONS if is_equation else _LEAST_FOR_INEQUALITIES
    for start in range(2, len(copy)):
        for source, source_start in phrases.places_after(copy[start - 2 : start]):
            if not _may_differ_slightly(copy[start], source[source_start]):
                continue
            for near in _near_copies(copy, start, source, source_start):
                is_long = near.agreeing >= least and source != copy
                if is_long and not near.changes_a_letter and _looks_unmeant(near, phrases, _MAX_NEIGHBOURS - 1):
                    yield near


@lru_cache(maxsize=4096)
def _may_differ_slightly(word: str, other: str) -> bool:
    """In a number, a sign or a shift. Most pairs do not, so this is asked first."""
    kinds = _kind(word), _kind(other)
    return word != other and ("sign" in kinds or kinds == ("digit", "digit"))


def _near_copies(copy: Words, start: int, source: Words, source_start: int) -> Iterator[_NearCopy]:
    for written, original in _small_changes(copy[start : start + 2], source[source_start : source_start + 2]):
        after = _agreement(copy[start + len(written) :], source[source_start + len(original) :])
        if after:
            before = _agreement(copy[start - 1 :: -1], source[source_start - 1 :: -1])
            yield _NearCopy(copy, start, written, source, source_start, original, before, after)


def _small_changes(written: Words, original: Words) -> Iterator[tuple[Words, Words]]:
    """What the one starts with in the place of what the other does."""
    if written[0] != original[0] and _kind(written[0]) and _kind(written[0]) == _kind(original[0]):
        yield written[:1], original[:1]
    if written in _SHIFTS and _kind(original[0]) != "sign":
        yield written, ()
    if original in _SHIFTS and _kind(written[0]) != "sign":
        yield (), original


def _kind(word: str) -> str:
    if is_digit(word):
        return "digit"
    if word in ("+", "-"):
        return "sign"
    return "letter" if is_letter(word) else ""


def _agreement(first: Words, second: Words) -> int:
    """How many words the two start with in common."""
    differences = (place for place, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differences, min(len(first), len(second)))


def _looks_unmeant(near: _NearCopy, phrases: Phrases, most_neighbours: int) -> bool:
    if _is_unheard_of(near, phrases):
        return True
    neighbours = next((count for count in range(1, most_neighbours + 1) if _is_new_with(count, near, phrases)), None)
    is_new_name = neighbours == 1 and _has_script(near.copy, near.start)
    if neighbours is None or near.agreeing < 2 + neighbours * (2 if near.changes_a_letter and not is_new_name else 1):
        return False
    if (near.changes_a_letter and _is_renaming(near)) or _is_shifted_throughout(near):
        return False
    if is_new_name:
        return True
    rivals = (
        _longest_exact_copy(near.copy, near.start, len(near.written), near.source),
        _longest_exact_copy(near.source, near.source_start, len(near.original), near.copy),
    )
    return max(rivals) < near.agreeing


def _is_unheard_of(near: _NearCopy, phrases: Phrases) -> bool:
    """Whether the letter has a subscript, or an argument, nowhere else."""
    name = near.copy[near.start : near.start + 2]
    return near.changes_a_letter and name[1] in ("_", "(") and phrases.count(name) == 1 and name[0] in near.source


def _is_new_with(neighbours: int, near: _NearCopy, phrases: Phrases) -> bool:
    """Whether the change and so many words beside it stand nowhere else, while the original is usual."""
    for before in range(max(0, neighbours - near.after), min(neighbours, near.before) + 1):
        ahead = near.copy[near.start - before : near.start]
        behind = near.copy[near.start + len(near.written) :][: neighbours - before]
        is_comparable = (ahead and behind) or (near.written and near.original)
        if START in ahead or END in behind or not is_comparable:
            continue
        if phrases.count(ahead + near.written + behind) == 1 and phrases.count(ahead + near.original + behind) > 1:
            return True
    return False


def _is_renaming(near: _NearCopy) -> bool:
    """Who puts j for i does it throughout, and a for A may be a value of that variable."""
    (written,), (original,) = near.written, near.original
    return (written not in near.source and near.copy.count(written) > 1) or written.lower() == original.lower()


def _is_shifted_throughout(near: _NearCopy) -> bool:
    """As k is in a formula that is applied to k + 1."""
    shifted = near.copy[near.start - 1 : near.start + 2]
    count = sum(near.copy[place : place + 3] == shifted for place in range(len(near.copy)))
    return near.written in _SHIFTS and count > 2


def _longest_exact_copy(words: Words, start: int, length: int, other: Words) -> int:
    """The length of the longest run around that piece of `words` that stands in the other side too."""
    longest = 0
    for place in range(1, len(other)):
        after = _agreement(words[start:], other[place:]) if other[place] == words[start] else 0
        if after >= max(1, length):
            before = _agreement(words[start - 1 :: -1], other[place - 1 :: -1])
            longest = max(longest, before + after if before or length else 0)
    return longest


def _change(near: _NearCopy, tokens: Sequence[Token], copy: Printed) -> Change:
    start = copy.places[near.start]
    stop = copy.places[near.start + len(near.written) - 1] + 1 if near.written else start
    here = tokens[min(start, len(tokens) - 1)]
    words = near.original
    if not near.written and copy.words[near.start] == END_OF_SCRIPT and here.text != "}":  # x_i grows into x_{i+1}
        stop, words = start + 1, ("{", here.text, *words, "}")
    original = [here._replace(text=word) for word in words]
    first, last = _piece_around(tokens, start, stop)
    return Change(
        mended=[*tokens[:start], *original, *tokens[stop:]],
        written=_text(tokens[first:last]),
        original=_text([*tokens[first:start], *original, *tokens[stop:last]]),
    )


def _piece_around(tokens: Sequence[Token], start: int, stop: int) -> tuple[int, int]:
    """A little more than that, with whole brackets and with the owners of its scripts."""
    first, last = max(0, start - 1), min(len(tokens), stop + 1)
    while True:
        depth = lowest = 0
        for token in tokens[first:last]:
            depth += nesting(token.text)
            lowest = min(lowest, depth)
        is_cut_short = depth > lowest or tokens[last - 1].text in ("^", "_")
        if first and (lowest < 0 or tokens[first].text in ("^", "_", "{")):
            first -= 1
        elif last < len(tokens) and (is_cut_short or tokens[last].text == "{"):
            last += 1
        else:
            return first, last


def _text(tokens: Sequence[Token]) -> str:
    return spelled(tokens).replace(TEXT, "")
