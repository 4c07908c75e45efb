"""The verdicts on a list of steps, in order."""

import os
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from symeht.expressions.text import to_text
from symeht.papers.proof_search.library import whole_library
from symeht.papers.proof_search.verdicts import Verdict
from symeht.papers.steps.claim import SUPPOSED_IN_THE_TEXT, Claim, Hypothesis
from symeht.papers.steps.judging.statuses import examine
from symeht.papers.steps.judging.verdicts import Judgement
from symeht.papers.steps.results import FAULT, ProofStep, assumed
from symeht.papers.steps.running.cache import CacheEntry, prune
from symeht.papers.steps.running.pool import in_parallel, usable_cores
from symeht.papers.steps.running.processes import Failure

_MINUTES, _WEEK = 600, 7 * 86_400


class _Outcome(NamedTuple):
    judgement: Judgement
    lifetime: float | None  # for how many seconds it may be reused; None for good


def judged(
    steps: Sequence[Claim | ProofStep],
    seconds: float,
    jobs: int | None = None,
    cache: Path | None = None,
    progress: Callable[[float], None] | None = None,
) -> Generator[list[ProofStep], None, None]:
    """For each step its verdict, after those hypotheses from the text that it is the first to use.

    Ctrl-C yields the verdicts that are finished, even those after a gap, before it is raised again.
    """
    claims = {number: step for number, step in enumerate(steps) if isinstance(step, Claim)}
    ready = {number: Judgement(step, []) for number, step in enumerate(steps) if isinstance(step, ProofStep)}
    listed: set[Hypothesis] = set()
    with closing(_judgements(claims, seconds, jobs, cache)) as arriving:
        try:
            for number in range(len(steps)):
                while number not in ready:
                    ready.update([next(arriving)])
                    if progress and number not in ready:
                        progress((number + len(ready)) / len(steps))
                yield _with_premises(ready.pop(number), listed)
                if progress:
                    progress((number + 1 + len(ready)) / len(steps))
        except KeyboardInterrupt:
            arriving.close()
            for number in sorted(ready):
                yield _with_premises(ready[number], listed)
            raise


def _with_premises(judgement: Judgement, listed: set[Hypothesis]) -> list[ProofStep]:
    fresh = [each for each in judgement.hypotheses if each not in listed]
    listed.update(fresh)
    premises = [
        assumed(
            ", ".join(to_text(each.condition) for each in group),
            place,
            reason or SUPPOSED_IN_THE_TEXT,
            inline=not reason,
        )
        for (place, reason), group in groupby(fresh, lambda each: (each.place, each.reason))
    ]
    return [*premises, judgement.step]


def _judgements(
    claims: Mapping[int, Claim], seconds: float, jobs: int | None, cache: Path | None
) -> Generator[tuple[int, Judgement], None, None]:
    """In any order."""
    entries = {number: CacheEntry(cache, claim, seconds) for number, claim in claims.items()} if cache else {}
    new = dict(claims)
    for number, entry in entries.items():
        if judgement := entry.load():
            del new[number]
            yield number, judgement
    if not new:
        return
    if cache:
        prune(cache)
    with closing(_outcomes(new, seconds, jobs)) as outcomes:
        for number, (judgement, lifetime) in outcomes:
            if cache and lifetime != 0:
                entries[number].store(judgement, lifetime)
            yield number, judgement


def _outcomes(
    claims: Mapping[int, Claim], seconds: float, jobs: int | None
) -> Generator[tuple[int, _Outcome], None, None]:
    if jobs is None and not any(claim.place.file for claim in claims.values()):
        for number, claim in claims.items():  # a lone claim is not worth a process
            yield number, _outcome(claim, seconds)
        return
    whole_library()  # once, rather than in every process
    work = {number: partial(_outcome, claim, seconds) for number, claim in claims.items()}
    with closing(in_parallel(work, jobs or usable_cores(), _hang_limit(seconds))) as results:
        for number, result in results:
            yield number, _failed(claims[number], result) if isinstance(result, Failure) else result


def _hang_limit(seconds: float) -> float:
    """A step may be decided under several readings, each within the time limit."""
    return 8 * seconds + 30


def _outcome(claim: Claim, seconds: float) -> _Outcome:
    start, work_before = time.monotonic(), _processor_seconds()
    judgement = examine(claim, seconds)
    judgement = judgement._replace(step=replace(judgement.step, inline=claim.inline))
    taken = time.monotonic() - start
    if judgement.step.verdict == Verdict.PROVED or taken < min(seconds, 1) / 20:
        return _Outcome(judgement, None)
    # Some attempt may have run out of its share of the time, and may do better on an idle machine.
    was_crowded = _processor_seconds() - work_before < 0.7 * taken
    return _Outcome(judgement, _MINUTES if was_crowded else _WEEK)


def _processor_seconds() -> float:
    """Of this process and its finished children."""
    return sum(os.times()[:4])


def _failed(claim: Claim, failure: Failure) -> _Outcome:
    file, line, column = claim.place
    step = ProofStep(
        verdict=Verdict.UNKNOWN,
        claim=claim.logic.around(claim.relation.text),
        file=file,
        line=line,
        column=column,
        reason=f"{FAULT} ({failure.cause})",
        inline=claim.inline,
    )
    return _Outcome(Judgement(step, []), _MINUTES if failure.is_hang else 0)
