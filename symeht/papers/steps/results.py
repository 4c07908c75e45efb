"""What a check found about one step."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from textwrap import indent
from typing import NoReturn

from symeht.expressions.tree import Expr
from symeht.papers.explaining.api import explained
from symeht.papers.explaining.outline import Passage
from symeht.papers.explaining.rendering import as_latex, as_text
from symeht.papers.proof_search.verdicts import Question, Verdict, point_text
from symeht.papers.steps.claim import Place

FAULT = "symeht failed on this step"


class Status(StrEnum):
    """What an author is to make of a step. It says more than the verdict, which is only about what is certain."""

    PROVED = "proved"
    REFUTED = "refuted"
    TESTED = "tested"  # it holds at every point and meaning tried, and a changed copy of it fails there
    SUSPECT = "suspect"  # it fails, and looks like a slip
    PREMISE = "premise"  # a definition, a hypothesis, or a use of a fact that it names
    UNCHECKED = "unchecked"


_PLAIN_STATUS = {
    Verdict.PROVED: Status.PROVED,
    Verdict.REFUTED: Status.REFUTED,
    Verdict.ASSUMED: Status.PREMISE,
    Verdict.UNKNOWN: Status.UNCHECKED,
}


@dataclass(frozen=True, kw_only=True, repr=False)
class ProofStep:
    """One link of a chain. `line` and `column` are those of its relation sign, or of what could not be read."""

    verdict: Verdict
    claim: str | None  # as it was understood, in the claim syntax; None if it could not be read
    file: str | None
    line: int
    column: int
    reason: str = ""  # why it is assumed or unknown
    rules: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    counterexample: dict[str, Fraction] | None = field(default=None, hash=False)
    values: tuple[str, str] | None = None  # of the two sides at the counterexample; ~ marks a rounded one
    points: int = 0  # at which no counterexample was found
    inline: bool = False  # it stands in the running text
    repair: str | None = None  # a relation that does hold, in the claim syntax
    constants: dict[str, Fraction] | None = field(default=None, hash=False)  # C, c and n0 of an order
    _tested: Status | None = None  # what testing made of a step that is neither proved nor refuted
    _suspicion: float = 0.0  # from 0 to 1, by which findings are ranked
    _repair_latex: str = ""  # the change in the author's own notation, such as `n + c` should be `n - c`
    _values_latex: str = ""  # the values at which it fails, likewise
    _proved: Question | None = None  # so that its proof can be found again
    _sketch: tuple[str | Expr, ...] = ()  # or else the words and formulas of its proof

    @property
    def status(self) -> Status:
        return self._tested or _PLAIN_STATUS[self.verdict]

    def to_json(self) -> dict[str, object]:
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return public | {
            "verdict": self.verdict.value,
            "status": self.status.value,
            "rules": list(self.rules),
            "facts": list(self.facts),
            "counterexample": _exact(self.counterexample),
            "constants": _exact(self.constants),
            "values": self.values and list(self.values),
        }

    def explain(self, *, latex: bool = False) -> str | None:
        """Its proof in words, or as a `proof` environment for a paper. None unless the step is proved."""
        if self._proved is None and not self._sketch:
            return None
        outline = [Passage(self._sketch)] if self._proved is None else explained(self._proved, self.rules)
        if self.reason:
            outline = [*outline, Passage(("This holds " + self.reason.replace("\\", "") + ".",))]
        return as_latex(outline, f"Proof of line {self.line}" if self.file else "") if latex else as_text(outline)

    def _explained(self) -> str:
        """As `repr`, with the proof in the place of its summary."""
        words = self.explain()
        return repr(self) if words is None else f"{repr(self).splitlines()[0]}\n{indent(words, '  ')}"

    def __repr__(self) -> str:
        if self.claim is None:
            place = f"{self.file}:{self.line}:{self.column}" if self.file else f"column {self.column}"
            return f"{place}: unreadable: {self.reason}"
        place = f"{self.file}:{self.line}: " if self.file else ""
        return "\n  ".join([f"{place}{self.verdict}: {self.claim}", *self._details()])

    def _details(self) -> list[str]:
        if self.status == Status.SUSPECT:
            return ["suspect: it looks like a slip", *self._evidence()]
        if self.status == Status.TESTED:
            return [f"tested at {counted(self.points, 'point')}: {self.reason}"]
        lines = []
        if self.verdict == Verdict.PROVED:
            lines.append("by " + "; ".join(self.rules))
            if self.facts:
                lines.append("using " + ", ".join(self.facts))
        elif self.counterexample is not None and (self.counterexample or self.values):
            lines.append(self._failure(self.counterexample))
        if self.reason and self.points:
            lines.append(f"{self.reason}; {counted(self.points, 'point')} tried")
        elif self.reason:
            lines.append(self.reason)
        return [*lines, *self._repair()]

    def _evidence(self) -> list[str]:
        """Against a finding; in the author's own notation, where that is known."""
        failure = self._values_latex or self._failure(self.counterexample or {})
        return [*filter(None, [failure, self.reason]), *self._repair()]

    def _repair(self) -> list[str]:
        repair = self._repair_latex or self.repair
        return [f"likely repair: {repair}"] if repair else []

    def _failure(self, point: dict[str, Fraction]) -> str:
        parts = [f"at {point_text(point)}"] if point else []
        if self.values:
            left, right = (value.replace("~", "about ") for value in self.values)
            parts.append(f"the left side is {left}, the right side is {right}")
        return ": ".join(parts)

    def __bool__(self) -> NoReturn:
        raise TypeError('a step is not true or false: compare its verdict, as in `step.verdict == "proved"`')


def _exact(numbers: dict[str, Fraction] | None) -> dict[str, int | str] | None:
    if numbers is None:
        return None
    return {name: int(value) if value.denominator == 1 else str(value) for name, value in numbers.items()}


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def assumed(claim: str, place: Place, reason: str, inline: bool = False) -> ProofStep:
    file, line, column = place
    return ProofStep(
        verdict=Verdict.ASSUMED, claim=claim, file=file, line=line, column=column, reason=reason, inline=inline
    )
