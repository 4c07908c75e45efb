"""Which files in a report's folder are an earlier report's, and which are the user's."""

import re
from pathlib import Path

from symeht.errors import InputError
from symeht.runtimes.model.mutation import OPERATORS
from symeht.runtimes.report.document import MARK

_FIGURES = ("bounds", "distances", "occupancy", "operators", "steps")
_FOR_EACH_OPERATOR = "(elitist-)?(step|transition|drift)|drift-bound|theorem|(lower|upper)-bound|(mean-)?time|values"
# The mark alone is not enough: a snippet that the user copied under another name has it too.
_SNIPPET = re.compile(
    rf"({_FOR_EACH_OPERATOR})-({'|'.join(OPERATORS)})(-here)?|figure-({'|'.join(_FIGURES)})"
    r"|values-(bounds|counting|results|times)|initial-distance-(iid|multiset)|subspace(-total)?"
    r"|assumptions|count|lemma-1|methods|model|preamble|verification"
)


def earlier_report(folder: Path) -> list[Path]:
    """The files that a new report replaces. Anything else that stands in its way is an error."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder")
    if not _is_marked(folder / "report.tex"):
        for name in "report.tex", "results.json", "snippets", "figures":
            if (folder / name).exists():
                raise _in_the_way(folder / name)
        return []
    snippets = [file for file in folder.glob("snippets/*.tex") if _SNIPPET.fullmatch(file.stem) and _is_marked(file)]
    drawn = [name for name in _FIGURES if folder / "snippets" / f"figure-{name}.tex" in snippets]
    figures = [folder / "figures" / f"{name}.pdf" for name in drawn]
    return [folder / "report.tex", folder / "results.json", *snippets, *figures]


def require_room(stage: Path, folder: Path, replaced: list[Path]) -> None:
    """No staged file may take the place of one of the user's."""
    for file in stage.rglob("*.*"):
        target = folder / file.relative_to(stage)
        if target.exists() and target not in replaced:
            raise _in_the_way(target)


def _is_marked(file: Path) -> bool:
    return file.is_file() and file.read_bytes().startswith(MARK.encode())


def _in_the_way(path: Path) -> InputError:
    return InputError(f"{path} exists and is not part of a symeht report: move it, or choose another folder")
