"""One world: a value for each symbol, member of a family and unknown function, drawn when it is first needed."""

import random
from collections.abc import Sequence
from math import prod

from flint import arb, arb_mat, fmpq

from symeht.expressions.values import Value
from symeht.papers.steps.testing.interpretations import Interpretation
from symeht.papers.steps.testing.roles import SIZES, Roles
from symeht.papers.steps.testing.shapes import Course, value_with

Object = Value | arb_mat  # a number, or a vector or a matrix
Key = tuple[str | int, ...]  # a letter and its indices
_SCALES: dict[str, Value] = {
    "large": fmpq(10**9),  # (1 − 1/n)ⁿ can still be computed
    "huge": fmpq(10**60),  # even ln n is large
    "vast": arb((1, 2**150)),  # 2 to that power, so that ln ln n is large too
}
_DENOMINATORS = (7, 11, 13, 17)
_USUAL_ATTEMPTS = 25  # after so many worlds that break a condition, any magnitudes are tried
_POSITIVE_ATTEMPTS = 75  # and after so many, negative values


class MeaninglessError(ArithmeticError):
    """Some notation cannot be given a meaning that could be computed."""


class World:
    """`restricted` are the letters whose values have broken a condition in earlier attempts."""

    def __init__(
        self, interpretation: Interpretation, roles: Roles, seed: int, attempt: int, restricted: frozenset[str]
    ) -> None:
        self._restricted = restricted
        self.interpretation, self.roles, self.seed, self._attempt = interpretation, roles, seed, attempt
        self.random_letters = roles.inside_chance if interpretation.is_all_random else roles.random
        self.drawn: dict[Key, Object] = {}
        self.has_more = False  # whether functions or random variables were drawn too
        self._waves: dict[Key, list[fmpq]] = {}
        self._events: dict[Key, int] = {}
        self._choices: dict[tuple[Key, int], int] = {}

    def generator(self, *key: object) -> random.Random:
        return random.Random(f"{self.seed} {self._attempt} {key}")

    def choice(self, values: Sequence[int], key: Key, way: int) -> int:
        """The value of a random variable if chance goes this way."""
        if (key, way) not in self._choices:
            self._choices[key, way] = self.generator(key, way).choice(values)
        return self._choices[key, way]

    def place_of_event(self, key: Key) -> int:
        """0 for the first that is asked about, 1 for the next, and so on."""
        self.has_more = True
        return self._events.setdefault(key, len(self._events))

    def value(self, letter: str, key: Key) -> Object:
        if key not in self.drawn:
            generator, size = self.generator(key), self.interpretation.dimension
            if (outsize := self.interpretation.outsize) and key == (outsize.letter,):
                self.drawn[key] = _SCALES[outsize.scale] * generator.randint(1, 9)
            elif (two_valued := self.interpretation.two_valued) and letter in two_valued[0]:
                self.drawn[key] = fmpq(generator.choice(two_valued[1]))
            elif letter in self.interpretation.bit_strings and key != (letter,):
                self.drawn[key] = fmpq(generator.randint(0, 1))
            elif size > 1 and letter in self.roles.matrices | self.roles.vectors:
                self.drawn[key] = self._tensor(letter, generator, size)
            elif letter == "I" and self.roles.matrices | self.roles.vectors:
                self.drawn[key] = fmpq(1)
            elif letter in self.interpretation.signed:
                self.drawn[key] = generator.choice((-1, 1)) * self._number(letter, generator)
            else:
                self.drawn[key] = self._number(letter, generator)
        return self.drawn[key]

    def _tensor(self, letter: str, generator: random.Random, size: int) -> arb_mat:
        if letter == "I":
            return arb_mat([[1 if row == column else 0 for column in range(size)] for row in range(size)])
        columns = size if letter in self.roles.matrices else 1
        tensor = arb_mat([[generator.randint(-9, 9) / 4 for _ in range(columns)] for _ in range(size)])
        if columns > 1 and self.interpretation.matrices_are_definite:
            return tensor * tensor.transpose() + self._tensor("I", generator, size) / 4
        return tensor

    def _number(self, letter: str, generator: random.Random) -> fmpq:
        magnitudes = self.interpretation.magnitudes
        if self._attempt >= _USUAL_ATTEMPTS and letter in self._restricted and generator.random() < 0.6:
            return self._wild_number(letter, generator)
        if magnitudes == "all whole" and letter not in self.roles.shares:
            return fmpq(generator.randint(2, 9))
        if self.roles.is_whole(letter, by_convention=magnitudes != "all real"):
            if magnitudes == "counts in any order":
                return fmpq(generator.randint(1, 8))
            if self.interpretation.dependence != "any":  # each further variable triples the outcomes
                return fmpq(generator.randint(3, 4) if letter in SIZES else generator.randint(1, 3))
            if self.roles.is_deeply_nested and letter in self.roles.limits:
                return fmpq(generator.randint(4, 5) if letter in SIZES else generator.randint(2, 3))
            if letter not in SIZES:
                is_size = letter in self.roles.limits and self.roles.letters.isdisjoint(SIZES - {"m"})
                return fmpq(generator.randint(2, 8) if is_size else generator.randint(1, 4))
            is_main = letter in ("n", "N") or self.roles.letters.isdisjoint(("n", "N"))
            if magnitudes == "large sizes" and is_main:
                return fmpq(generator.randint(150, 300))
            return fmpq(generator.randint(6, 9) if is_main else generator.randint(4, 6))
        bottom = generator.choice(_DENOMINATORS)
        share = fmpq(generator.randint(1, 3 * bottom // 4), bottom)
        if self.roles.has_series and letter in self.roles.shares:  # so that the powers of p and of 1 − p both dwindle
            share = fmpq(2, 5) + share / 3
        if magnitudes == "large sizes" and letter == "p":
            return share / 300
        if magnitudes in ("reals above 1", "huge reals") and letter in self.roles.shares:
            return share
        if magnitudes == "usual" and letter in self.roles.thresholds - self.roles.shares:
            return 1 + 3 * share  # among the values of the random variables
        if magnitudes == "usual" and letter in self.roles.inverse_shares - self.roles.shares:
            return 1 / share
        scaled = {"reals above 1": 2 + 5 * share, "tiny reals": share / 1000, "huge reals": share * 1000}
        return scaled.get(magnitudes, share)

    def _wild_number(self, letter: str, generator: random.Random) -> fmpq:
        size = fmpq(generator.choice((0, 1, 2, 3, 5, 12, 40, 130, 1100)) + generator.randint(0, 3))
        if not self.roles.is_whole(letter, by_convention=generator.random() < 0.8):
            size += fmpq(generator.randint(1, 6), 7)
            size = generator.choice((size, 1 / size, 1 - 1 / (size + 2)))
        return -size if self._attempt >= _POSITIVE_ATTEMPTS and generator.random() < 0.3 else size

    def function(self, letter: str, arguments: Sequence[Value]) -> Value:
        """Smooth, so that it has derivatives and integrals, and between 0.2 and 0.8 unless reals are to be large."""
        share = (5 + 3 * self._wave(letter, arguments)) / 10
        return 2 + 5 * share if self.interpretation.magnitudes == "reals above 1" else share

    def shaped(self, course: Course, label: str, entries: Sequence[Value]) -> Value:
        value = value_with(course, entries, self._parameters(label, 1))
        return 2 + 5 * value if self.interpretation.magnitudes == "reals above 1" else value

    def spread(self, arguments: Sequence[Value]) -> Value:
        """Between 0 and 1. In one world of four it is 1 throughout, and in another next to 0."""
        share = (1 + self._wave("spread", [5 * each for each in arguments])) / 2
        return (share, fmpq(1), share, share / 1000)[self.seed % 4]

    def _wave(self, letter: str, arguments: Sequence[Value]) -> arb:
        phase, *slopes = self._parameters(letter, len(arguments))
        terms = (arb(argument) * slope for argument, slope in zip(arguments, slopes, strict=True))
        return sum(terms, arb(5 * phase)).sin()

    def _parameters(self, letter: str, arguments: int) -> list[fmpq]:
        """One more than the function has arguments."""
        key, self.has_more = (letter, arguments), True
        if key not in self._waves:
            generator = self.generator("function", key)
            self._waves[key] = [fmpq(generator.randint(20, 99), 71) for _ in range(arguments + 1)]
        return self._waves[key]

    def function_value(self, letter: str, label: str, arguments: Sequence[Value]) -> Object:
        """A vector, if the letter stands where one is due."""
        if letter in self.roles.integrable:
            return self.function(label, arguments) * prod(arb(argument).sech() for argument in arguments)
        if self.interpretation.dimension == 1 or letter not in self.roles.vectors:
            return self.function(label, arguments)
        return arb_mat([[self.function(f"{label} {row}", arguments)] for row in range(self.interpretation.dimension)])

    def universe(self) -> range:
        """What an index runs over if nothing says."""
        letter = next((each for each in "nNmKd" if each in self.roles.letters), None)
        size = self.value(letter, (letter,)) if letter else None
        is_usable = isinstance(size, fmpq) and size.q == 1 and 3 <= size <= 20
        last = int(size.p) if is_usable and isinstance(size, fmpq) else 3
        return range(0 if self.interpretation.starts_at_zero else 1, last + 1)
