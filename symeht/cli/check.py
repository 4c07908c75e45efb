"""The `check` command."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from symeht.cli.options import Assume, Format, Timeout, whole
from symeht.cli.output import note, progress_bar, show
from symeht.errors import InputError

if TYPE_CHECKING:
    from symeht.checking.api import Proof, ProofStep

_STATUS = {"proved": 0, "assumed": 0, "refuted": 1, "unknown": 3}
_WORST_FIRST = ("refuted", "suspect", "unchecked")

Claims = Annotated[
    list[str], typer.Argument(metavar="CLAIM|FILE.tex...", help="One claim, in the claim syntax or LaTeX; or files.")
]
Growing = Annotated[
    str | None, typer.Option("--as", metavar="SYMBOLS", help="What grows in an order: n, or n,lambda for both at once.")
]
Explain = Annotated[bool, typer.Option("--explain", help="Print each proof; in LaTeX, to paste into a paper.")]
Verbose = Annotated[bool, typer.Option("--verbose", help="Print every step of a file, not only the findings.")]
FailOn = Annotated[
    Literal["refuted", "suspect", "unchecked"] | None,
    typer.Option(help="Exit with 1 if a step is this bad or worse, and else with 0."),
]
Annotate = Annotated[Path | None, typer.Option(metavar="DIR", help="Write a copy with marks in the margin.")]
Macros = Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Read the definitions in this file first.")]
Settings = Annotated[Path | None, typer.Option(metavar="FILE", help="Directives; by default in symeht.toml.")]
Jobs = Annotated[int | None, whole(help="Processes that judge the steps; all cores unless given.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither reuse nor keep a file's verdicts.")]


def check(
    claim: Claims,
    assume: Assume = None,
    growing: Growing = None,
    timeout: Timeout = 10.0,
    style: Format = "text",
    explain: Explain = False,
    verbose: Verbose = False,
    fail_on: FailOn = None,
    annotate: Annotate = None,
    macros: Macros = None,
    settings: Settings = None,
    jobs: Jobs = None,
    no_cache: NoCache = False,
) -> int:
    """Check a claim, or find the slips in a paper: each step is proved, tested, suspect, refuted or left open."""
    from symeht.checking import api
    from symeht.checking.sources import path_of
    from symeht.papers.findings.annotation import Annotation
    from symeht.papers.findings.proof import interrupted

    paper = path_of(claim[0])
    if annotate and (paper is None or len(claim) > 1):
        raise InputError("--annotate takes one .tex file")
    annotation = Annotation(paper, annotate) if paper and annotate else None
    # In a list, a file may have nothing to check. A hook may be given such a file alone.
    subject = claim if len(claim) > 1 or (paper and fail_on) else claim[0]
    printer = _Printer(style, explain, as_they_come=paper is not None and (verbose or explain))
    try:
        with progress_bar("check") as progress:
            proof = api.check(
                subject,
                assume or (),
                growing=growing,
                timeout=timeout,
                macros=macros or (),
                settings=settings,
                jobs=jobs,
                cache=paper is not None and not no_cache,
                progress=progress,
                on_result=printer.step,
            )
    except KeyboardInterrupt:
        if printer.finished:
            printer.rest(interrupted(printer.finished))
        raise
    printer.rest(proof)
    if annotation:
        note(f"wrote {annotation.write(proof.steps)}; compile it twice")
    return _exit_status(proof, fail_on)


def _exit_status(proof: "Proof", fail_on: str | None) -> int:
    if fail_on:
        failing = _WORST_FIRST[: _WORST_FIRST.index(fail_on) + 1]
        return 1 if any(step.status in failing for step in proof.steps) else 0
    # A claim that is only a premise has not been decided.
    return 3 if proof.verdict == "assumed" and not proof._is_paper else _STATUS[proof.verdict]


class _Printer:
    def __init__(self, style: str, explain: bool, as_they_come: bool) -> None:
        self._style, self._explain, self._as_they_come = style, explain, as_they_come and style == "text"
        self.finished: list[ProofStep] = []

    def step(self, step: "ProofStep") -> None:
        self.finished.append(step)
        if self._as_they_come:
            print(step._explained() if self._explain else repr(step), flush=True)

    def rest(self, proof: "Proof") -> None:
        if self._as_they_come:
            print("", *proof._summary(), sep="\n")
        elif not self._explain:
            show(proof, self._style)
        elif self._style != "json":
            print(proof.explain(latex=self._style == "latex"))
        else:
            steps = [
                step.to_json() | {"explanation": step.explain(), "proof": step.explain(latex=True)}
                for step in proof.steps
            ]
            print(json.dumps(proof.to_json() | {"steps": steps}))
