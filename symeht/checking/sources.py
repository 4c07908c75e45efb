"""From what `check` is given to the steps that are to be judged."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symeht.errors import InputError
from symeht.expressions.tree import subtrees, symbols_in
from symeht.expressions.uninterpreted import LIMIT, ORDERS
from symeht.papers.parsing.inputs import assumptions_of, growing_of
from symeht.papers.parsing.text import is_latex
from symeht.papers.steps.claim import Claim, with_chance_apart
from symeht.papers.steps.reading.latex_source import NothingToCheckError, Reading, read_latex
from symeht.papers.steps.reading.sentence import sympy_steps, text_steps
from symeht.papers.steps.reading.settled import ReadStep

if TYPE_CHECKING:
    from symeht.checking.model_names import ModelNames


def path_of(claim: object) -> Path | None:
    """None if it is a claim, and no file's name."""
    if isinstance(claim, os.PathLike) or (isinstance(claim, str) and claim.lower().endswith(".tex")):
        return Path(claim)
    return None


def read(claim: object, assume: object, macros: Sequence[Path], settings: Path | None) -> Reading:
    if isinstance(claim, list | tuple):
        return _read_files(claim, assume, macros, settings)
    if path := path_of(claim):
        return read_latex(path, assume, _model, settings, macros)
    if macros or settings:
        raise InputError(f"{'macros' if macros else 'settings'} are for a .tex file, and this is a claim")
    if not isinstance(claim, str):
        return Reading(sympy_steps(claim, assumptions_of(assume, claim)))
    if is_latex(claim):
        return read_latex(claim, assume, _model)
    return Reading(text_steps(claim, assumptions_of(assume, claim)))


def with_setting(steps: Sequence[ReadStep], growing: object) -> list[ReadStep]:
    """A directive in a file comes before `growing`. A lone claim without an order is then one about large values."""
    symbols = () if growing is None else growing_of(growing)
    claims = [step for step in steps if isinstance(step, Claim)]
    sides = [side for claim in claims for side in (claim.relation.lhs, claim.relation.rhs)]
    is_eventual = bool(symbols) and not any(side.has(LIMIT, *ORDERS.values()) for side in sides)

    def settled(claim: Claim) -> Claim:
        claim = replace(with_chance_apart(claim), growing=claim.growing or symbols)
        return replace(claim, is_eventual=is_eventual) if claim.paper is None else claim

    if all(claim.paper is None for claim in claims) and symbols_in(*sides):
        parts = {part for claim in claims for each in (*sides, *claim.conditions) for part in subtrees(each)}
        for absent in (each for each in symbols if each not in parts):
            raise InputError(f"{absent.name} is said to grow, but the claim has no such symbol")
    return [settled(step) if isinstance(step, Claim) else step for step in steps]


def _read_files(names: Sequence[object], assume: object, macros: Sequence[Path], settings: Path | None) -> Reading:
    """A file that another one inputs is checked only there, where its macros and its context are known."""
    readings: dict[Path, Reading] = {}
    for name in names:
        if (path := path_of(name)) is None:
            raise InputError(f"{str(name)[:40]!r} is no .tex file: give several files, or one claim in quotes")
        with suppress(NothingToCheckError):
            readings[path.resolve()] = read(path, assume, macros, settings)
    parts = {part for path, reading in readings.items() for part in _files_of(reading) - {path}}
    # Files that input one another must not hide one another.
    covered = {part for path, reading in readings.items() if path not in parts for part in _files_of(reading) - {path}}
    kept = [reading for path, reading in readings.items() if path not in covered]
    return Reading([step for reading in kept for step in reading.steps], sum(reading.unchecked for reading in kept))


def _files_of(reading: Reading) -> set[Path]:
    names = {step.place.file if isinstance(step, Claim) else step.file for step in reading.steps}
    return {Path(name).resolve() for name in names if name}


def _model(options: str) -> "ModelNames":
    """The lemmas are only loaded for a document that asks for them."""
    from symeht.checking.model_names import ModelNames

    return ModelNames(options)
