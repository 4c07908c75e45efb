"""`check`: from a claim or a .tex file to a verdict on each step."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from symeht.checking.sources import read, with_setting
from symeht.errors import InputError, require_integer, require_kind
from symeht.papers.findings.proof import Proof
from symeht.papers.proof_search.decision import SECONDS, require_timeout
from symeht.papers.proof_search.verdicts import Verdict
from symeht.papers.steps.claim import DEFINED_IN_THE_TEXT
from symeht.papers.steps.results import ProofStep, Status
from symeht.papers.steps.running.api import judged
from symeht.papers.steps.running.cache import user_folder

__all__ = ["Proof", "ProofStep", "check"]
MAX_JOBS = 256
FileName = str | os.PathLike[str]


def check(
    claim: object,
    assume: object = (),
    *,
    growing: str | None = None,
    timeout: float = SECONDS,
    macros: FileName | Sequence[FileName] = (),
    settings: FileName | None = None,
    jobs: int | None = None,
    cache: bool = False,
    progress: Callable[[float], None] | None = None,
    on_result: Callable[[ProofStep], None] | None = None,
) -> Proof:
    """Decide each link of a claim, or each step of a .tex file, in at most `timeout` seconds each.

    A claim is text in the claim syntax or LaTeX, a SymPy relation, a path, or a list of paths. `assume` is text, a
    SymPy relation, or a list of those. Symbols are real unless declared. `on_result` is given each step, in order.

    In an order, `growing="n"` says that n grows and the other symbols are fixed; with "n,lambda" no constant may
    depend on lambda either.

    A file is read after the definitions in the files `macros`, and under the directives in the file `settings`. It is
    judged by `jobs` processes, one for each core unless given. With `cache`, verdicts are kept on disk.

    >>> check("H(n) <= 1 + ln(n)", "n in Z, n >= 1").verdict == "proved"
    True
    >>> check("H(n) <= 10", "n in Z, n >= 1").steps[0].counterexample
    {'n': Fraction(12367, 1)}
    """
    require_timeout(timeout)
    require_kind("cache", cache, bool)
    if jobs is not None:
        jobs = require_integer("jobs", jobs, 1, MAX_JOBS)
    macro_files = [_file("macros", name) for name in (macros if isinstance(macros, list | tuple) else [macros])]
    reading = read(claim, assume, macro_files, None if settings is None else _file("settings", settings))
    steps = with_setting(reading.steps, growing)
    found, left_out = list[ProofStep](), reading.unchecked
    with closing(judged(steps, timeout, jobs, user_folder() if cache else None, progress)) as verdicts:
        for *hypotheses, step in verdicts:
            is_open = step.status in (Status.PREMISE, Status.UNCHECKED)
            if step.inline and is_open and step.reason != DEFINED_IN_THE_TEXT:
                left_out += 1  # running text is full of relations that claim nothing
                continue
            if step.inline and step.status == Status.TESTED:
                step = replace(step, verdict=Verdict.ASSUMED)  # so that it does not make a proved paper undecided
            for each in (*hypotheses, step):
                found.append(each)
                if on_result:
                    on_result(each)
    if not found and not isinstance(claim, list | tuple):
        raise InputError("found no relation to check: it has no display, and no claim in its text could be checked")
    return Proof(tuple(found), left_out)


def _file(what: str, name: object) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"{what} takes the name of a file, not {type(name).__name__}")
    if not os.path.isfile(name):
        raise InputError(f"{name}: no such file")
    return Path(name)
