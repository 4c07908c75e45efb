"""Laws that a paper gives in words, as in "$X$ is binomially distributed with parameters $n$ and $p$"."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from symeht.papers.tex_source.documents import Item
from symeht.papers.tex_source.lexer import latex_tokens
from symeht.papers.tex_source.sentences import Unit, sentences
from symeht.papers.tex_source.tokens import Token

# In the text that the patterns see, § stands for a formula.
_WORDS = r"(?:(?!not |by |approximately |dominat)[a-z,-]+ )"
_LAWS = {  # how the law's word begins, and what follows the "with"
    "Bin": ("binomial", r"parameters (?P<first>§) and (?P<second>§)"),
    "Ber": ("bernoulli", r"(?:parameter|(?:success )?probability|mean) (?P<first>§)"),
    "Geom": ("geometric", r"(?:parameter|success (?:probability|rate)) (?P<first>§)"),
    "Poisson": ("poisson", r"(?:parameter|mean|expectation) (?P<first>§)"),
    "Exponential": ("exponential", r"(?:parameter|rate) (?P<first>§)"),
    "Normal": ("(?:normal|gaussian)", r"(?:mean|expectation) (?P<first>§) and variance (?P<second>§)"),
}
_PATTERNS = [
    (name, re.compile(pattern + parameters))
    for name, (word, parameters) in _LAWS.items()
    for pattern in (
        rf"(?P<variable>§) {_WORDS}{{0,5}}(?:be|is|are|follows?|has) {_WORDS}{{0,4}}{word}\S* {_WORDS}{{0,4}}with ",
        rf"\b{word}\S* (?:distributed )?(?:random )?variable (?P<variable>§) with ",
    )
]


def laws_in_words(found: Sequence[Item]) -> dict[int, list[Token]]:
    r"""Each as a formula such as X \sim \mathrm{Bin}(n, p), by the `id` of the item that has its variable."""
    whole = (sentence for sentence in sentences(found) if isinstance(sentence, list) and "with" in sentence)
    return dict(law for sentence in whole for law in _laws_in(sentence))


def _laws_in(sentence: Sequence[Unit]) -> Iterator[tuple[int, list[Token]]]:
    text = " ".join(unit if isinstance(unit, str) else "§" for unit in sentence)
    formulas = [unit for unit in sentence if isinstance(unit, Item)]
    for name, pattern in _PATTERNS:
        for match in pattern.finditer(text):
            variable, *parameters = (formulas[text.count("§", 0, match.start(group))] for group in match.groupdict())
            yield id(variable), _formula(variable, name, parameters)


def _formula(variable: Item, law: str, parameters: Sequence[Item]) -> list[Token]:
    """Of a parameter such as p = 1/n it takes the name."""

    def typed(text: str) -> list[Token]:
        return [variable.token._replace(text=token.text, spaced=False) for token in latex_tokens(text)]

    listed: list[Token] = []
    for each in parameters:
        listed += [*typed(","), *takewhile(lambda token: token.text not in ("=", ">", r"\in"), each.tokens)]
    return [*variable.tokens, *typed(rf"\sim \mathrm{{{law}}}("), *listed[1:], *typed(")")]
