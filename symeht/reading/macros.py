r"""Expanding a document's own macros, and its `\input` files."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from symeht.errors import InputError, LimitError
from symeht.reading.lexer import latex_tokens
from symeht.reading.tokens import MAX_CHARACTERS, ReadError, ReadLimitError, Token, spelled, with_spaces

MAX_EXPANSION = 20_000  # tokens that one use of a macro may produce, with the macros that it uses
MAX_TOTAL_EXPANSION = 1_000_000
MAX_INPUTS = 200
PROBLEM = "%problem:"  # a token that stands where something could not be expanded

_FROZEN = "\\frozen:"
_NEW = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_CONDITIONALS = {f"\\if{test}" for test in ("", "x", "num", "dim", "odd", "case", "defined", "mmode", "csname")}


class _Macro(NamedTuple):
    body: list[Token]
    arity: int = 0
    default: list[Token] | None = None


def file_tokens(path: Path) -> list[Token]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_CHARACTERS:
        raise LimitError(f"{path} is past the limit of {MAX_CHARACTERS:,} bytes")
    try:
        return latex_tokens(path.read_text(encoding="utf-8-sig"), Token("", file=str(path)))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None


class Macros:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder, self._inputs, self._total = folder, 0, 0
        self._macros: dict[str, _Macro] = {}
        self._delimiters: dict[str, tuple[list[Token], list[Token]]] = {}
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        self._stack: list[Token] = []

    def expand(self, tokens: Sequence[Token]) -> list[Token]:
        """The tokens with macros expanded and inputs read. What fails leaves a PROBLEM token in its place."""
        self._stack = list(reversed(tokens))
        out: list[Token] = []
        floor, kept, spent = len(self._stack), 0, 0
        while self._stack:
            if len(self._stack) <= floor:  # the next token was typed, not produced by a macro
                floor, kept, spent = len(self._stack), len(out), 0
            token = self._stack.pop()
            if self._total > MAX_TOTAL_EXPANSION:
                raise ReadLimitError(f"macros expand past the limit of {MAX_TOTAL_EXPANSION:,} tokens", token)
            try:
                produced = self._step(token)
                floor = min(floor, len(self._stack))
                if produced is None:
                    out.append(token._replace(text=token.text.replace(_FROZEN, "")))
                    continue
                self._stack += reversed(produced)
                if token.text not in self._macros and token.text not in self._delimiters:
                    floor = len(self._stack) if not spent else floor
                    continue
                spent += len(produced) + 1
                self._total += len(produced) + 1
                if spent > MAX_EXPANSION:
                    del self._stack[floor:], out[kept:]
                    raise ReadLimitError(f"{token.text} expands past the limit of {MAX_EXPANSION:,} tokens", token)
            except ReadError as error:
                out.append(error.token._replace(text=PROBLEM + error.problem))
        return out

    def _step(self, token: Token) -> list[Token] | None:
        """What replaces this token and the arguments that it takes; None if it stays."""
        word = token.text
        if word[0] != "\\":
            return None
        if word in self._macros:
            return self._use(token)
        if word in self._delimiters:
            self._accept("*")
            self._optional(token)
            left, right = ([_moved(part, token) for part in side] for side in self._delimiters[word])
            return [*left, *self._argument(token), *right]
        if word in (r"\input", r"\include", r"\subfile"):
            return self._input(token)
        if word in _NEW:
            self._new_command(token)
        elif word in (r"\def", r"\gdef"):
            self._def(token)
        elif word == r"\let":
            name = spelled(self._argument(token))
            self._accept("=")
            other = self._argument(token)
            # The marker keeps the old meaning of a built-in command, should that be redefined afterwards.
            frozen = [part._replace(text=_FROZEN + part.text) for part in other]
            self._macros[name] = self._macros.get(spelled(other), _Macro(frozen))
        elif word == r"\DeclareMathOperator":
            self._accept("*")
            name, text = spelled(self._argument(token)), self._argument(token)
            self._macros[name] = _Macro([Token(r"\operatorname"), Token("{"), *text, Token("}")])
        elif word == r"\DeclarePairedDelimiter":
            name = spelled(self._argument(token))
            self._delimiters[name] = self._argument(token), self._argument(token)
        elif word in (r"\newenvironment", r"\renewenvironment"):
            name = spelled(self._argument(token))
            self._new_macro(f"\\begin{{{name}}}", token)
            self._macros[f"\\end{{{name}}}"] = _Macro(self._argument(token))
        elif word == r"\newif":
            self._switches[spelled(self._argument(token))] = False
        elif word in self._switches:
            return self._branch(self._switches[word])
        elif (setting := re.fullmatch(r"\\(\w+)(true|false)", word)) and rf"\if{setting[1]}" in self._switches:
            self._switches[rf"\if{setting[1]}"] = setting[2] == "true"
        else:
            return None
        return []

    def _accept(self, text: str) -> bool:
        return bool(self._stack and self._stack[-1].text == text and self._stack.pop())

    def _until(self, closer: str, owner: Token) -> list[Token]:
        inside: list[Token] = []
        depth = 0
        while self._stack:
            token = self._stack.pop()
            if not depth and token.text == closer:
                return inside
            depth += (token.text == "{") - (token.text == "}")
            inside.append(token)
        self._stack += reversed(inside)
        self._total += len(inside)
        raise ReadError(f"an argument of {owner.text} has no closing {closer}", owner)

    def _argument(self, owner: Token) -> list[Token]:
        if not self._stack:
            raise ReadError(f"{owner.text} lacks an argument", owner)
        return self._until("}", owner) if self._accept("{") else [self._stack.pop()]

    def _optional(self, owner: Token) -> list[Token] | None:
        return self._until("]", owner) if self._accept("[") else None

    def _new_command(self, token: Token) -> None:
        self._accept("*")
        name = spelled(self._argument(token))
        earlier = self._macros.get(name)
        self._new_macro(name, token)
        if earlier and token.text == r"\providecommand":
            self._macros[name] = earlier

    def _new_macro(self, name: str, token: Token) -> None:
        count = spelled(self._optional(token) or [Token("0")])
        if count not in list("0123456789"):
            raise ReadError("a macro takes 0 to 9 arguments", token)
        default = self._optional(token)
        self._macros[name] = _Macro(self._argument(token), int(count), default)

    def _def(self, token: Token) -> None:
        name, pattern = spelled(self._argument(token)), ""
        while self._stack and self._stack[-1].text != "{" and len(pattern) < 100:
            pattern += self._stack.pop().text
        body = self._argument(token)
        if len(pattern) % 2 == 0 and "#1#2#3#4#5#6#7#8#9".startswith(pattern):
            self._macros[name] = _Macro(body, len(pattern) // 2)
        else:
            self._macros[name] = _Macro([Token(rf"{PROBLEM}{name} has delimited parameters, which are not read")])

    def _use(self, token: Token) -> list[Token]:
        macro, arguments = self._macros[token.text], []
        if macro.default is not None:
            given = self._optional(token)
            arguments.append([_moved(part, token) for part in macro.default] if given is None else given)
        while len(arguments) < macro.arity:
            arguments.append(self._argument(token))
        produced: list[Token] = []
        parts = iter(macro.body)
        for part in parts:
            number = next(parts, part).text if part.text == "#" else ""
            if number and number in "123456789"[: len(arguments)]:
                produced += arguments[int(number[0]) - 1]
            else:
                produced.append(_moved(part, token))
            if len(produced) > MAX_EXPANSION:
                break
        return produced

    def _branch(self, chosen: bool) -> list[Token]:
        r"""Take a conditional up to its \fi, and return the part before \else or the one after it."""
        branches: list[list[Token]] = [[]]
        depth = 1
        while self._stack:
            token = self._stack.pop()
            depth += (token.text in _CONDITIONALS or token.text in self._switches) - (token.text == r"\fi")
            if not depth:
                break
            if token.text == r"\else" and depth == 1:
                branches.append([])
            else:
                branches[-1].append(token)
        self._total += len(branches[0]) * chosen
        return [*branches, []][not chosen]

    def _input(self, token: Token) -> list[Token]:
        name = self._argument(token)
        while len(name) and name[0].spaced and self._stack and not self._stack[-1].spaced:  # \input file
            name.append(self._stack.pop())
        text = with_spaces(name).strip()
        if self._folder is None:
            raise ReadError(f"{token.text} is only read in a file", token)
        self._inputs += 1
        if self._inputs > MAX_INPUTS:
            raise ReadLimitError(f"past the limit of {MAX_INPUTS} input files: does one input itself?", token)
        try:
            path = self._folder / (text if text.endswith(".tex") else text + ".tex")
            if not path.resolve().is_relative_to(self._folder.resolve()):
                raise InputError(f"{text[:60]} is outside the document's folder")
            exact = self._folder / text
            if not path.is_file() and exact.resolve().is_relative_to(self._folder.resolve()) and exact.is_file():
                path = exact
            tokens = file_tokens(path)
        except (ValueError, OSError, RuntimeError) as error:
            raise ReadError(f"cannot input: {error}", token) from None
        self._total += len(tokens)
        return tokens


def _moved(part: Token, use: Token) -> Token:
    """A token of a macro's body counts as typed where the macro is used."""
    return use._replace(text=part.text, spaced=part.spaced)
