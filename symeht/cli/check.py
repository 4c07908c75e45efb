"""The `check` command."""

from typing import Annotated

import typer

import symeht
from symeht.cli.options import Assume, Format, Timeout
from symeht.cli.output import show

_STATUS = {"proved": 0, "assumed": 0, "refuted": 1, "unknown": 3}


def check(
    claim: Annotated[str, typer.Argument(metavar="CLAIM|FILE.tex", help="In the claim syntax or in LaTeX.")],
    assume: Assume = None,
    timeout: Timeout = 10.0,
    style: Format = "text",
) -> int:
    """Check a claim or a hand proof: each step is proved, refuted, assumed or unknown."""
    proof = symeht.check(claim, assume or (), timeout=timeout)
    show(proof, style)
    # A claim that is only a premise has not been decided.
    return 3 if proof.verdict == "assumed" and not proof.steps[0].file else _STATUS[proof.verdict]
