"""Inequalities that point the other way from their chain, or from the same relation elsewhere in the paper."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from symeht.papers.parsing.displays import Statement
from symeht.papers.steps.reading.copying.phrases import Words, printed
from symeht.papers.tex_source.tokens import Token, spelled

_DIRECTIONS = {"<": -1, r"\le": -1, ">": 1, r"\ge": 1}
_LEAST_WORDS = 24  # in both sides; a shorter relation and its opposite are usually two cases

_Comparison = tuple[Words, int, Words]
_STRICT = ("<", ">")


def _direction(sign: Token) -> int:
    return _DIRECTIONS.get(sign.text, 0)


def _rank(sign: Token) -> int:
    """Its direction, doubled if it is strict. A ≥ B and A < B are the two sides of a case distinction."""
    return _direction(sign) * (2 if sign.text in _STRICT else 1)


def _comparisons(statement: Statement, place: int) -> Iterator[_Comparison]:
    """Those that rest on that link alone: its own, and that of the chain's ends if the other links are equations."""
    sides, sign = statement.sides, statement.signs[place]
    pairs = [(sides[place], sides[place + 1])]
    if len(sides) > 2 and all(other is sign or other.text == "=" for other in statement.signs):
        pairs.append((sides[0], sides[-1]))
    return ((printed(left).words, _rank(sign), printed(right).words) for left, right in pairs)


def _whole_chain(statement: Statement) -> Iterator[_Comparison]:
    signs = list(filter(_direction, statement.signs))
    if len(signs) > 1 and len(set(map(_direction, signs))) == 1:
        yield printed(statement.sides[0]).words, max(map(_rank, signs), key=abs), printed(statement.sides[-1]).words


class Directions:
    def __init__(self, statements: Iterable[Statement]) -> None:
        self._stated = Counter[_Comparison]()
        for statement in statements:
            self._stated.update(_whole_chain(statement))
            for place, sign in enumerate(statement.signs):
                if _direction(sign) or sign.text == "=":
                    self._stated.update(_comparisons(statement, place))

    def objection_to(self, sign: Token, statement: Statement) -> str:
        """Empty if there is none."""
        if not _direction(sign) or sign not in statement.signs:
            return ""
        links = zip(statement.signs, statement.sides[1:], strict=True)
        chain = [each for each, side in links if not _is_remark(each, side, statement)]
        if sign in chain and _is_outvoted(sign, chain):
            return "its chain also has the opposite relation, and so says nothing of its ends"
        for left, rank, right in _comparisons(statement, statement.signs.index(sign)):
            is_long = len(left) + len(right) >= _LEAST_WORDS
            is_half_of_an_equation = self._stated[left, 0, right] > 0
            if is_half_of_an_equation and sign.text in _STRICT and is_long:
                return "the paper also has these two sides as equal"
            if (
                is_long
                and not is_half_of_an_equation
                and self._stated[left, -rank, right] >= self._stated[left, rank, right] > 0
            ):
                return "the paper also has this relation the other way round"
        return ""


def _is_remark(sign: Token, side: Sequence[Token], statement: Statement) -> bool:
    """As "< ∞" is, and the "> 0" with which a chain of upper bounds ends."""
    is_about_the_sign = spelled(side) == "0" and _direction(sign) > 0 and sign is statement.signs[-1]
    return spelled(side).lstrip("+") == r"\infty" or is_about_the_sign


def _is_outvoted(sign: Token, chain: Sequence[Token]) -> bool:
    votes = Counter(map(_direction, chain))
    return votes[-_direction(sign)] >= votes[_direction(sign)]
