"""What TeX remembers as it reads: meanings, open groups and files, and what has been typeset so far."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from symeht.papers.tex_source.documents import STRUCTURE
from symeht.papers.tex_source.expansion.meanings import (
    Builtin,
    Macro,
    Meaning,
    perhaps,
)
from symeht.papers.tex_source.expansion.stream import RunawayError, Stream
from symeht.papers.tex_source.tokens import PROBLEM, UNSURE, Token

MAX_GROUPS = 255  # as in TeX
_FIGURE_ENDS = (r"\end{figure", r"\end{subfigure", r"\end{wrapfigure", r"\end{tikzpicture")


class Arguments(NamedTuple):
    """Braces after a command that is not followed. They need not be a group, and what they hold may never run."""

    reason: str
    may_be_hidden: bool


@dataclass
class Group:
    closer: str
    is_math: bool
    doubt: str = ""
    argument_of: Arguments | None = None
    saved: dict[str, Meaning | None] = field(default_factory=dict)


@dataclass
class File:
    path: Path | None
    kind: Literal["text", "package", "subfile", "preamble"] = "text"  # a preamble typesets nothing
    folders: tuple[Path, ...] = ()  # where its own inputs are looked for first
    options: Sequence[str] = ()
    declared_options: dict[str, list[Token]] = field(default_factory=dict)
    doubt: str = ""  # why the rest of it may not be read


def _only_changes_spacing(name: str, meaning: Meaning) -> bool:
    r"""As the well-known new \left and \right do, which take the space out of \sin\left(x\right)."""
    words = {token.text for token in meaning.body} if isinstance(meaning, Macro) else set()
    return (name == r"\left" and r"\mathclose" in words) or (name == r"\right" and r"\aftergroup" in words)


class State:
    def __init__(
        self, built_in: Collection[str], macros: Mapping[str, Meaning], folder: Path | None, in_math: bool
    ) -> None:
        self.built_in, self._macros, self.folder = built_in, macros, folder
        self.stream = Stream()
        self.meanings: dict[str, Meaning] = {}
        self.groups = [Group("", in_math)]
        self.files = [File(None)]
        self.open_conditionals = 0
        self.prefixes: set[str] = set()  # such as \global, for the next definition
        self.arguments: Arguments | None = None
        self.unread_packages = {"amsmath", "amssymb", "amsthm"}  # until \documentclass says otherwise
        self.at_directives: dict[Token, list[dict[str, Meaning] | str]] = {}  # the meanings there, or a doubt
        self.out: list[Token] = []
        self.is_only_expanding = False  # as in \edef, where nothing can be read both ways
        self.loaded: set[Path] = set()  # packages
        self.inputs = 0
        self.has_class = False
        self.has_decimal_comma = False
        self._doubts: list[str] = []
        self.floor = 1  # the groups below it cannot be closed from here
        self._in_trial = False
        self._space_pending = False

    def meaning(self, name: str) -> Meaning:
        return self.meanings.get(name) or self._macros.get(name) or Builtin(name)

    @property
    def in_math(self) -> bool:
        return self.groups[-1].is_math

    @property
    def in_figure(self) -> bool:
        return any(group.closer.startswith(_FIGURE_ENDS) for group in self.groups)

    @property
    def in_package(self) -> bool:
        return self._in_trial or any(file.kind == "package" for file in self.files)

    @property
    def doubt(self) -> str:
        """Why TeX may never get to this place."""
        reasons = [*self._doubts, self.groups[-1].doubt, *(file.doubt for file in self.files)]
        return next(filter(None, reasons), "")

    @property
    def is_reading_perhaps(self) -> bool:
        return bool(self._doubts or self.groups[-1].doubt)

    def define(self, name: str, meaning: Meaning) -> None:
        is_global, self.prefixes = r"\global" in self.prefixes, set()
        if _only_changes_spacing(name, meaning) or (self.in_package and self._only_changes_layout(name, meaning)):
            return
        if doubt := self.doubt:
            meaning = perhaps(self.meaning(name), meaning, doubt)
        if is_global:
            for group in self.groups:
                if name in group.saved:
                    group.saved[name] = (
                        perhaps(group.saved[name] or Builtin(name), meaning, doubt) if doubt else meaning
                    )
        else:
            self.groups[-1].saved.setdefault(name, self.meanings.get(name))
        self.meanings[name] = meaning

    def _only_changes_layout(self, name: str, meaning: Meaning) -> bool:
        r"""A class makes its own \section or \equation from LaTeX's internals, and they stay what they were."""
        if name in self.built_in or name == r"\qed":
            return True
        plain = isinstance(meaning, Macro) and not self.uses_internals(meaning)
        return name in STRUCTURE and bool(self.doubt or not plain)

    def uses_internals(self, macro: Macro) -> bool:
        names = (token.text for token in macro.body if "@" in token.text and len(token.text) > 2)
        return any(name not in self.meanings and name not in self.built_in for name in names)

    def open(self, closer: str, token: Token, is_math: bool | None = None, doubt: str = "") -> None:
        if len(self.groups) > MAX_GROUPS:
            raise RunawayError(f"groups are nested past the limit of {MAX_GROUPS} levels", token)
        outer = self.groups[-1]
        self.groups.append(Group(closer, outer.is_math if is_math is None else is_math, doubt or outer.doubt))

    def close(self, closer: str) -> None:
        """Leave the innermost such group, if there is one."""
        for level in reversed(range(self.floor, len(self.groups))):
            if self.groups[level].closer == closer:
                self.leave_groups(level)
                return

    def leave_groups(self, level: int) -> None:
        while len(self.groups) > level:
            group = self.groups.pop()
            for name, old in group.saved.items():
                inner = self.meanings.pop(name)
                if old is not None:
                    self.meanings[name] = old
                if group.argument_of:
                    self.define(name, perhaps(self.meaning(name), inner, group.argument_of.reason))
            self.arguments = group.argument_of

    def emit(self, token: Token) -> None:
        if self._in_trial or not any(file.kind in ("package", "preamble") for file in self.files):
            self.out.append(token._replace(spaced=True) if self._space_pending and not token.spaced else token)
        self._space_pending = False

    def problem(self, text: str, token: Token) -> None:
        self.emit(token._replace(text=PROBLEM + text))

    def unsure(self, text: str, token: Token) -> None:
        self.emit(token._replace(text=UNSURE + text))
