"""The part of TeX that decides which tokens are typeset.

Whatever cannot be followed is never guessed. A command whose meaning depends on it becomes `Uncertain`, and a formula
that depends on it gets a PROBLEM token, or an UNSURE one if the document gives the command a meaning.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from symeht.papers.tex_source.documents import DISPLAY_CLOSERS
from symeht.papers.tex_source.expansion import grouping, standard, unknown
from symeht.papers.tex_source.expansion.meanings import (
    Builtin,
    Macro,
    Meaning,
    NotFollowedError,
    Uncertain,
    moved,
    perhaps,
)
from symeht.papers.tex_source.expansion.state import Arguments, State
from symeht.papers.tex_source.expansion.stream import ExhaustedError, RunawayError
from symeht.papers.tex_source.expansion.unknown import not_followed
from symeht.papers.tex_source.lexer import SPACE
from symeht.papers.tex_source.tokens import ReadError, ReadLimitError, Token, is_command

_MAX_IN_PACKAGE = 200_000  # each test that is not followed doubles the work, so a loop over one has no end
MAX_DOUBTS = 30  # inside one another

Handler = Callable[["Machine", Token], None]


class Primitives(NamedTuple):
    r"""The commands that are built in. \edef carries out the `expandable` ones."""

    expandable: Mapping[str, Handler]
    executed: Mapping[str, Handler]
    macros: Mapping[str, Meaning]


class Machine(State):
    def __init__(self, primitives: Primitives, folder: Path | None, in_math: bool = False) -> None:
        super().__init__({name for table in primitives for name in table}, primitives.macros, folder, in_math)
        self.primitives = primitives

    def typeset(self, token: Token) -> None:
        """A token that does not expand."""
        if not grouping.typeset(self, token):
            self._unknown_command(token)

    def run(self) -> None:
        kept, level = len(self.out), len(self.groups)
        while self.stream.place:
            if self.stream.place.is_typed and not self._doubts:
                self.stream.renew_allowance()
                kept, level = len(self.out), len(self.groups)
            token = self.stream.pop()
            try:
                if self.stream.recent_work > _MAX_IN_PACKAGE and self.in_package:
                    raise RunawayError(f"a command of a package takes more than {_MAX_IN_PACKAGE:,} tokens", token)
                self._step(token)
            except ReadLimitError:
                raise
            except RunawayError as error:
                if self._doubts:
                    raise
                self.stream.drop_produced()
                self.leave_groups(level)
                del self.out[kept:]
                self.problem(error.problem, error.token)
            except ReadError as error:
                if self._doubts and isinstance(error, ExhaustedError):
                    raise
                self.problem(error.problem, error.token)

    def _step(self, token: Token) -> None:
        if token.text == SPACE:
            self._space_pending = True
            return
        meaning = self.meaning(token.text)
        if token.text.isalnum() and isinstance(meaning, Builtin) and meaning.name == token.text:
            self.typeset(token)  # most of a document is plain letters
        elif isinstance(meaning, Uncertain):
            self._uncertain(token, meaning)
        elif isinstance(meaning, Macro) and self.in_math and unknown.draws_a_sign(meaning.body):
            self.unsure(f"what {token.text} draws is not followed", token)
            self.emit(token)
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
        floor, self.floor = self.floor, len(self.groups)
        self._doubts.append(reason)
        try:
            with self.reading(tokens, typed=True):
                self.run()
        except ExhaustedError:
            return True
        finally:
            self.leave_groups(self.floor)
            self.floor = floor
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
        if isinstance(self.meaning(use.text), Uncertain):  # those in its arguments are yet to be read, with that doubt
            displays = [token for token in displays if (token.line, token.column) == (use.line, use.column)]
        if in_trial:
            self.out += displays
        elif displays:
            self.problem(f"a display depends on {reason}", use)

    def _uncertain(self, token: Token, meaning: Uncertain) -> None:
        if token.text.startswith(r"\if") and not meaning.candidates:
            self.primitives.expandable[r"\ifunknown"](self, token)
        elif self.in_math and meaning.candidates:  # the document is meant to be right with each of them
            self.unsure(f"{token.text} depends on {meaning.reason}", token)
            self.stream.push(meaning.candidates[-1].expansion(self.stream, token))
        elif self.in_math and not is_command(token.text):
            self.unsure(f"{token.text} depends on {meaning.reason}", token)
            self.typeset(token)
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
        if unknown.may_define(word):
            self._doubt_next_name(token)
        takes_file = self.stream.peek() in ("{", "[", "*") or is_command(self.stream.peek())
        if (
            unknown.may_input(word) and takes_file and not self.in_math and not self._names_no_text()
        ) or word in unknown.CHANGES_SCOPES:
            self._doubt_everything(token)
        if unknown.may_hide(word) and not self.in_math:
            self.arguments = Arguments(reason, may_be_hidden=True)
        elif unknown.may_take_code(word) and not self.in_math:
            self.arguments = Arguments(reason, may_be_hidden=False)

    def _names_no_text(self) -> bool:
        """Whether the next braces hold mathematics, or a name such as Treap.add(x) that is not that of TeX source."""
        name, cell = "", self.stream.place
        while cell and len(name) < 200 and not name.endswith("}"):
            name, cell = name + cell.token.text, cell.rest
        if name.startswith("{") and "$" in name:  # as after the \Input of an algorithm
            return True
        is_last = cell is None or cell.token.text != "{"
        if not is_last or self.folder is None or not unknown.is_no_source_name(name):
            return False
        return not any(os.path.isfile(self.folder / (name[1:-1] + ending)) for ending in ("", ".tex"))

    def _doubt_everything(self, token: Token) -> None:
        if not self.in_package:
            self.problem(f"what is typeset from here on depends on {not_followed(token)}", token)
            self.doubt_all_macros(not_followed(token))
            if token.text == r"\globaldefs":
                self.files[0].doubt = not_followed(token)

    def doubt_all_macros(self, reason: str) -> None:
        for name, meaning in list(self.meanings.items()):
            if "@" not in name:
                self.define(name, perhaps(meaning, meaning, reason))

    def looks_like_conditional(self, word: str) -> bool:
        r"""Whether a command that has just been read, and is not known, will be followed by a \fi."""
        return word.startswith(r"\if") and word != r"\iff" and self.stream.peek() not in ("{", "}")

    def _doubt_next_name(self, definer: Token) -> None:
        place = self.stream.place
        self.stream.accept("*")
        self.stream.accept("{")
        self.stream.skip_spaces()
        name = self.stream.peek()
        if definer.text.startswith(r"\cs") and name.isalpha():  # as in \csedef{name}
            name = "\\"
            while self.stream.peek().isalnum():
                name += self.stream.pop().text
        self.stream.place = place
        is_own = name in self.meanings or not (self.in_package and standard.is_standard(name))
        if is_command(name) and is_own and not self.in_math and name not in self.built_in:
            self.define(name, Uncertain(not_followed(definer)))
