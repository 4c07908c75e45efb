"""What the formulas say that a display cites. They may stand far before it, or after it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from symeht.papers.steps.claim import Claim, Definition, Known
from symeht.papers.tex_source.citations import Citation
from symeht.papers.tex_source.documents import Item

_MAX_OF_ONE, _MAX_OF_ALL = 3, 8  # statements from one cited formula, and from all


class Evidence:
    """The reader tells it what each formula says. Only at the end can it be given to the claims."""

    def __init__(self, citations: Mapping[int, Sequence[Citation]]) -> None:
        self._citations = citations
        self._said: defaultdict[int, list[Known | Definition]] = defaultdict(list)
        self._formula = 0  # the `id` of the one that is being read
        self._formulas: dict[int, int] = {}  # of the steps, by their numbers

    def enter(self, formula: Item) -> None:
        self._formula = id(formula)

    def add(self, statements: Iterable[Known | Definition]) -> None:
        self._said[self._formula] += statements

    def add_step(self, number: int) -> None:
        self._formulas[number] = self._formula

    def given_to(self, claim: Claim, number: int) -> Claim:
        """They come last, as the nearest would."""
        cited = [each for citation in self._citations.get(self._formulas[number], ()) for each in self._of(citation)]
        cited = list(dict.fromkeys(cited))[:_MAX_OF_ALL][::-1]
        said = [*(each for each in (*claim.known, *claim.definitions) if each not in cited), *cited]
        known = tuple(each for each in said if isinstance(each, Known))
        return replace(claim, known=known, definitions=tuple(each for each in said if isinstance(each, Definition)))

    def _of(self, citation: Citation) -> list[Known | Definition]:
        """Those nearest to its label, and of them the latest."""
        said = self._said[id(citation.formula)][::-1]
        return sorted(said, key=lambda each: abs(each.place.line - citation.line))[:_MAX_OF_ONE]
