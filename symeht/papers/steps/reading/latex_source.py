"""The steps of LaTeX source, which is either a paper or a lone claim."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symeht.errors import InputError
from symeht.papers.parsing.inputs import assumptions_of, other_spellings
from symeht.papers.parsing.notation import notation_of
from symeht.papers.parsing.text import formula_item
from symeht.papers.steps.reading.addresses import located
from symeht.papers.steps.reading.directives import ModelProvider
from symeht.papers.steps.reading.evidence import Evidence
from symeht.papers.steps.reading.lone_claim import lone_claim_steps
from symeht.papers.steps.reading.marks import Marks, is_mark
from symeht.papers.steps.reading.paper import PaperReader
from symeht.papers.steps.reading.scope import Scope
from symeht.papers.steps.reading.settings_file import settings_for
from symeht.papers.steps.reading.settled import ReadStep
from symeht.papers.tex_source.citations import citations
from symeht.papers.tex_source.documents import Item, items_and_keys, without_keys
from symeht.papers.tex_source.expansion.api import Manuscript
from symeht.papers.tex_source.tokens import with_spaces


class NothingToCheckError(InputError):
    """Among several files, this is no error."""


class Reading(NamedTuple):
    steps: list[ReadStep]
    unchecked: int = 0  # relations in the running text and in remarks


def read_latex(
    source: Path | str, assume: object, models: ModelProvider, settings: Path | None = None, macros: Sequence[Path] = ()
) -> Reading:
    """Without `settings`, those of a file are in the `symeht.toml` beside it, if there is one."""
    chosen = settings_for(source, settings)
    manuscript = Manuscript(source, (*chosen.macros, *macros))
    with_keys = list(items_and_keys(manuscript.tokens))
    found = list(without_keys(with_keys))
    is_paper = isinstance(source, Path) or _is_passage(found)
    if not is_paper:
        found = [formula_item(str(source))]
    formulas = " ".join(with_spaces(item.tokens) for item in found)
    notation = notation_of([*chosen.items, *(item for item in found if not is_mark(item))], is_paper)
    scope = Scope(assumptions_of(assume, formulas), notation, other_spellings(formulas))
    chosen.obey(scope)
    if is_paper:
        marks = Marks(found, located(chosen.entries, source, manuscript.tokens, found), chosen.log)
        reader = PaperReader(manuscript, found, scope, models, marks, Evidence(citations(with_keys)))
        reading = Reading(reader.steps(), reader.unchecked_relations())
        marks.require_all_used()
    else:
        reading = Reading(lone_claim_steps(found[0], scope))
    if not reading.steps:
        raise NothingToCheckError("found no relation to check: it has no display, and no claim in its text")
    return reading


def _is_passage(found: list[Item]) -> bool:
    """Whether it is more than one formula."""
    kinds = [item.kind for item in found]
    return "directive" in kinds or kinds.count("display") > 1 or ("display" in kinds and "inline" in kinds)
