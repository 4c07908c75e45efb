"""The part of TeX that decides which tokens are typeset.

Whatever cannot be followed is never guessed. A command whose meaning depends on it becomes `Uncertain`, and a formula
that depends on it gets a PROBLEM token.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from symeht.reading.documents import DISPLAY_CLOSERS, STRUCTURE
from symeht.reading.expansion import standard
from symeht.reading.expansion.meanings import (
    Builtin,
    Macro,
    Meaning,
    NotFollowedError,
    Uncertain,
    moved,
    perhaps,
)
from symeht.reading.expansion.stream import END_OF_FILE, ExhaustedError, RunawayError, Stream
from symeht.reading.lexer import DIRECTIVE, SPACE
from symeht.reading.tokens import PROBLEM, ReadError, ReadLimitError, Token, is_command

MAX_GROUPS = 255  # as in TeX
MAX_DOUBTS = 30  # inside one another
_MATH_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_MAY_DEFINE = re.compile(r"def|new|let|set(?!len)|macro|command|cmd|declare|(app|pre|pend|add)to(?!len)|read", re.I)
_MAY_CHOOSE = re.compile(r"\\@?(if(?!f$)|If|while|for(?!all)|repeat|only|alt$)")
_RUNS_LATER = re.compile(r"\\(At[A-Z]|AddToHook|every|after)")

Handler = Callable[["Machine", Token], None]


class Primitives(NamedTuple):
    r"""The commands that are built in. \edef carries out the `expandable` ones."""

    expandable: Mapping[str, Handler]
    executed: Mapping[str, Handler]
    macros: Mapping[str, Meaning]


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
    kind: Literal["text", "package", "subfile"] = "text"
    folders: tuple[Path, ...] = ()  # where its own inputs are looked for first
    options: Sequence[str] = ()
    declared_options: dict[str, list[Token]] = field(default_factory=dict)
    doubt: str = ""  # why the rest of it may not be read


class Machine:
    def __init__(self, primitives: Primitives, folder: Path | None, in_math: bool = False) -> None:
        self.primitives, self.folder = primitives, folder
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
        self._doubts: list[str] = []
        self._floor = 1  # the groups below it cannot be closed from here
        self._in_trial = False
        self._space_pending = False

    # Meanings and groups

    def meaning(self, name: str) -> Meaning:
        return self.meanings.get(name) or self.primitives.macros.get(name) or Builtin(name)

    @property
    def in_math(self) -> bool:
        return self.groups[-1].is_math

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
        if self.in_package and self._only_changes_layout(name, meaning):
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
        if any(name in table for table in self.primitives):
            return True
        plain = isinstance(meaning, Macro) and not self.uses_internals(meaning)
        return name in STRUCTURE and bool(self.doubt or not plain)

    def uses_internals(self, macro: Macro) -> bool:
        names = (token.text for token in macro.body if "@" in token.text and len(token.text) > 2)
        return any(name not in self.meanings and not any(name in table for table in self.primitives) for name in names)

    def open(self, closer: str, token: Token, is_math: bool | None = None, doubt: str = "") -> None:
        if len(self.groups) > MAX_GROUPS:
            raise RunawayError(f"groups are nested past the limit of {MAX_GROUPS} levels", token)
        outer = self.groups[-1]
        self.groups.append(Group(closer, outer.is_math if is_math is None else is_math, doubt or outer.doubt))

    def close(self, closer: str) -> None:
        """Leave the innermost such group, if there is one."""
        for level in reversed(range(self._floor, len(self.groups))):
            if self.groups[level].closer == closer:
                self._leave_groups(level)
                return

    def _leave_groups(self, level: int) -> None:
        while len(self.groups) > level:
            group = self.groups.pop()
            for name, old in group.saved.items():
                inner = self.meanings.pop(name)
                if old is not None:
                    self.meanings[name] = old
                if group.argument_of:
                    self.define(name, perhaps(self.meaning(name), inner, group.argument_of.reason))
            self.arguments = group.argument_of

    # Reading

    def run(self) -> None:
        kept, level = len(self.out), len(self.groups)
        while self.stream.place:
            if self.stream.place.is_typed and not self._doubts:
                self.stream.renew_allowance()
                kept, level = len(self.out), len(self.groups)
            token = self.stream.pop()
            try:
                self._step(token)
            except ReadLimitError:
                raise
            except RunawayError as error:
                if self._doubts:
                    raise
                self.stream.drop_produced()
                self._leave_groups(level)
                del self.out[kept:]
                self.problem(error.problem, error.token)
            except ReadError as error:
                if self._doubts and isinstance(error, ExhaustedError):
                    raise
                self.problem(error.problem, error.token)

    def _step(self, token: Token) -> None:
        if token.text == SPACE:
            self._space_pending = True
            if self.arguments and not self.arguments.may_be_hidden:
                self.arguments = None
            return
        meaning = self.meaning(token.text)
        if isinstance(meaning, Uncertain):
            self._uncertain(token, meaning)
        elif isinstance(meaning, Macro) and token.text in self.meanings and self.uses_internals(meaning):
            self._internal(token, meaning)
        elif not self.expand(token):
            assert isinstance(meaning, Builtin)
            if handler := self.primitives.executed.get(meaning.name):
                self.arguments = None
                handler(self, token)
            else:
                self.typeset(token._replace(text=meaning.name))

    def expand(self, token: Token) -> bool:
        """Put back what the token expands to; False if it does not expand."""
        meaning = self.meaning(token.text)
        if isinstance(meaning, Uncertain):
            raise NotFollowedError(f"{token.text} depends on {meaning.reason}", token)
        if isinstance(meaning, Macro):
            produced = meaning.expansion(self.stream, token)
            self._space_pending |= token.spaced
            self.stream.push(produced)
        elif handler := self.primitives.expandable.get(meaning.name):
            handler(self, token)
        else:
            return False
        return True

    def next_unexpandable(self, owner: Token) -> Token:
        while self.expand(token := self.stream.take(owner)):
            pass
        return token

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        r"""As \edef expands them."""
        found: list[Token] = []
        with self.reading(tokens):
            while self.stream.place:
                token = self.stream.pop()
                meaning = self.meaning(token.text)
                if meaning == Builtin(r"\noexpand"):
                    found.append(self.stream.take(token))
                elif meaning == Builtin(r"\unexpanded"):
                    found += self.stream.argument(token)
                elif (isinstance(meaning, Macro) and meaning.is_protected) or not self.expand(token):
                    found.append(token)
        return found

    def text_of(self, tokens: Sequence[Token]) -> str:
        """The name of a file, an environment or an option."""
        found = self.expanded(tokens)
        for token in found:
            if is_command(token.text) and token.text not in (r"\_", r"\relax"):
                raise NotFollowedError(f"a name depends on {token.text}, which is not followed", token)
        return "".join(token.text.replace(r"\relax", "").lstrip("\\") for token in found).strip()

    @contextmanager
    def reading(self, tokens: Sequence[Token], typed: bool = False) -> Iterator[None]:
        """These tokens alone, as if nothing came after them."""
        place, conditionals, files = self.stream.place, self.open_conditionals, len(self.files)
        self.stream.place, self.open_conditionals = None, 0
        was_only_expanding, self.is_only_expanding = self.is_only_expanding, not typed
        try:
            self.stream.push(tokens, typed)
            yield
        finally:
            self.stream.place, self.open_conditionals = place, conditionals
            self.is_only_expanding = was_only_expanding
            del self.files[files:]

    # What cannot be followed

    def run_one_of(self, branches: Sequence[Sequence[Token]], reason: str) -> None:
        """Read branches of which TeX takes at most one. One that ends early takes what follows as its arguments."""
        ended_early = [self._run_perhaps(branch, reason) for branch in branches if branch]
        self.arguments = Arguments(reason, may_be_hidden=True) if any(ended_early) else None

    def _run_perhaps(self, tokens: Sequence[Token], reason: str) -> bool:
        if len(self._doubts) >= MAX_DOUBTS:
            raise RunawayError(f"what cannot be followed is nested past the limit of {MAX_DOUBTS} levels", tokens[0])
        floor, self._floor = self._floor, len(self.groups)
        self._doubts.append(reason)
        try:
            with self.reading(tokens, typed=True):
                self.run()
        except ExhaustedError:
            return True
        finally:
            self._leave_groups(self._floor)
            self._floor = floor
            self._doubts.pop()
        return self.arguments is not None and self.arguments.may_be_hidden

    def _trial(self, macro: Macro, use: Token, reason: str) -> None:
        """Find what the macro could define or display, and leave its arguments to be read as text."""
        place, out, in_trial = self.stream.place, self.out, self._in_trial
        self.out, self._in_trial = [], True
        try:
            try:
                produced = macro.expansion(self.stream, use)
            except ExhaustedError:
                produced = [moved(part, use) for part in macro.body]
            self.stream.place = place
            self.run_one_of([produced], reason)
        except RunawayError:
            if in_trial:
                raise
        finally:
            shown, self.out, self._in_trial = self.out, out, in_trial
        displays = [token for token in shown if token.text in DISPLAY_CLOSERS]
        if in_trial:
            self.out += displays
        elif displays:
            self.problem(f"a display depends on {reason}", use)

    def _uncertain(self, token: Token, meaning: Uncertain) -> None:
        if token.text.startswith(r"\if") and not meaning.candidates:
            self.primitives.expandable[r"\ifunknown"](self, token)
        elif self.in_math:
            self.problem(f"{token.text} depends on {meaning.reason}", token)
        else:
            for macro in meaning.candidates:
                self._trial(macro, token, meaning.reason)
            self.emit(token._replace(text=r"\uncertain"))
            self.arguments = Arguments(
                meaning.reason, may_be_hidden=any(each.parameters for each in meaning.candidates)
            )

    def _internal(self, token: Token, macro: Macro) -> None:
        """LaTeX's internals are not followed, so neither is a macro that is made of them."""
        if standard.is_standard(token.text):
            self.typeset(token)
        elif self.in_math or self._in_trial:
            self.expand(token)
        else:
            reason = not_followed(token)
            self._trial(macro, token, reason)
            self.emit(token)
            self.arguments = Arguments(reason, may_be_hidden=False)

    def _unknown_command(self, token: Token) -> None:
        word, reason = token.text, not_followed(token)
        if self.looks_like_conditional(word):
            self.primitives.expandable[r"\ifunknown"](self, token)
            return
        self.emit(token)
        if _MAY_DEFINE.search(word):
            self._doubt_next_name(token)
        if _MAY_CHOOSE.match(word) and not self.in_math:
            self.arguments = Arguments(reason, may_be_hidden=True)
        elif _RUNS_LATER.match(word) or not standard.is_standard(word):
            self.arguments = Arguments(reason, may_be_hidden=False)

    def looks_like_conditional(self, word: str) -> bool:
        r"""Whether a command that has just been read, and is not known, will be followed by a \fi."""
        return word.startswith(r"\if") and word != r"\iff" and self.stream.peek() not in ("{", "}")

    def _doubt_next_name(self, definer: Token) -> None:
        place = self.stream.place
        self.stream.accept("*")
        self.stream.accept("{")
        self.stream.skip_spaces()
        name = self.stream.peek()
        self.stream.place = place
        is_own = name in self.meanings or not (self.in_package and standard.is_standard(name))
        if is_command(name) and is_own and not self.in_math and not any(name in table for table in self.primitives):
            self.define(name, Uncertain(not_followed(definer)))

    # Output

    def emit(self, token: Token) -> None:
        if self._in_trial or not self.in_package:
            self.out.append(token._replace(spaced=True) if self._space_pending and not token.spaced else token)
        self._space_pending = False

    def problem(self, text: str, token: Token) -> None:
        self.emit(token._replace(text=PROBLEM + text))

    def typeset(self, token: Token) -> None:
        """Pass on a token that does not expand, and keep track of the groups that it opens or closes."""
        word, arguments, self.arguments = token.text, self.arguments, None
        if word == END_OF_FILE:
            self.files.pop()
        elif word.startswith(DIRECTIVE):
            self.at_directives.setdefault(token, []).append(self.doubt or dict(self.meanings))
            self.out.append(token)
            self.arguments = arguments
        elif word == "{":
            self._open_braces(token, arguments)
        elif word == "$":
            self._dollar(token)
        elif word in _MATH_CLOSERS:
            self.emit(token)
            self.open_math(_MATH_CLOSERS[word], token)
        elif word in ("}", r"\)", r"\]", r"\right"):
            self._close_with([token], word)
        elif word in ("&", "\\\\") and self.in_math and self.groups[-1].closer.startswith(r"\end"):
            cell = self.groups[-1]
            self._leave_groups(len(self.groups) - 1)
            self.open(cell.closer, token, True, cell.doubt)
            self.emit(token)
        elif word == r"\left":
            self.emit(token)
            self.open(r"\right", token)
        elif word in standard.ARGUMENT_COUNTS:
            self.emit(token)
            self._brace_macro_arguments(token)
        elif is_command(word):
            self._unknown_command(token)
        else:
            self.emit(token)

    def open_math(self, closer: str, token: Token) -> None:
        self.open(closer, token, is_math=True)
        if self.doubt and closer not in ("$", r"\)"):
            self.problem(f"whether this is typeset depends on {self.doubt}", token)

    def _close_with(self, tokens: list[Token], closer: str) -> None:
        if self.doubt and closer in ("$", r"\)"):  # at the end, where it does not hide what the formula is about
            self.problem(f"whether this is typeset depends on {self.doubt}", tokens[0])
        for token in tokens:
            self.emit(token)
        self.close(closer)

    def _open_braces(self, token: Token, arguments: Arguments | None) -> None:
        is_text = bool(self.out) and self.out[-1].text in standard.TEXT_BOXES
        doubt = arguments.reason if arguments and arguments.may_be_hidden else ""
        self.emit(token)
        self.open("}", token, False if is_text else None, doubt)
        self.groups[-1].argument_of = arguments

    def _dollar(self, token: Token) -> None:
        opened = next((group.closer for group in reversed(self.groups) if group.closer in ("$", "$$")), "")
        doubled = not (self.in_math and opened == "$") and self.stream.peek() == "$"
        tokens = [token, self.stream.pop()] if doubled else [token]
        if self.in_math and opened:
            self._close_with(tokens, opened)
            return
        for each in tokens:
            self.emit(each)
        self.open_math("$" * len(tokens), token)

    def _brace_macro_arguments(self, command: Token) -> None:
        r"""\frac\a\b is \frac{\a}{\b}, even if \a stands for 12."""
        start, braced = self.stream.place, list[Token]()
        has_macro = False
        for _ in range(standard.ARGUMENT_COUNTS[command.text]):
            self.stream.skip_spaces()
            has_macro |= self.stream.peek() in self.meanings
            try:
                braced += [command._replace(text="{"), *self.stream.argument(command), command._replace(text="}")]
            except ReadLimitError:
                raise
            except ReadError:
                has_macro = False
                break
        if has_macro:
            self.stream.push(braced)
        else:
            self.stream.place = start


def not_followed(token: Token) -> str:
    place = f"{Path(token.file).name}:{token.line}" if token.file else f"line {token.line}"
    return f"{token.text} ({place}), which is not followed"
