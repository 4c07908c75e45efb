"""The tokens that open and close groups as they are typeset: braces, dollars, displays and table cells."""

import re

from symeht.papers.tex_source.expansion import standard
from symeht.papers.tex_source.expansion.state import Arguments, State
from symeht.papers.tex_source.expansion.stream import END_OF_FILE
from symeht.papers.tex_source.lexer import DIRECTIVE
from symeht.papers.tex_source.tokens import ReadError, ReadLimitError, Token, is_command

_MATH_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_HAS_CELLS = re.compile(r"\\end\{.*(tabular|longtable|array)")


def typeset(state: State, token: Token) -> bool:
    """Pass the token on. False, with nothing done, for a command that has no bearing on groups."""
    word, arguments, state.arguments = token.text, state.arguments, None
    if arguments and token.spaced and not arguments.may_be_hidden:
        arguments = None
    if word == END_OF_FILE:
        state.files.pop()
    elif word.startswith(DIRECTIVE):
        state.at_directives.setdefault(token, []).append(state.doubt or dict(state.meanings))
        state.out.append(token)
        state.arguments = arguments
    elif word == "{":
        _open_braces(state, token, arguments)
    elif word == "$":
        _dollar(state, token)
    elif word in _MATH_CLOSERS:
        state.emit(token)
        open_math(state, _MATH_CLOSERS[word], token)
    elif word in ("}", r"\)", r"\]", r"\right"):
        _close_with(state, [token], word)
    elif word in ("&", "\\\\") and _is_in_cell(state):
        cell = state.groups[-1]
        state.leave_groups(len(state.groups) - 1)
        state.open(cell.closer, token, cell.is_math, cell.doubt)
        state.emit(token)
    elif word == r"\left":
        state.emit(token)
        state.open(r"\right", token)
    elif word in standard.ARGUMENT_COUNTS:
        state.emit(token)
        _brace_macro_arguments(state, token)
    elif is_command(word):
        return False
    else:
        state.emit(token)
        if word in "=0123456789" and not token.spaced:  # as in \toks0={…}
            state.arguments = arguments
    return True


def _is_in_cell(state: State) -> bool:
    closer = state.groups[-1].closer
    is_table = (state.in_math and closer.startswith(r"\end")) or bool(_HAS_CELLS.match(closer))
    return is_table and len(state.groups) > state.floor


def open_math(state: State, closer: str, token: Token) -> None:
    state.open(closer, token, is_math=True)
    if state.doubt and closer not in ("$", r"\)"):
        state.unsure(f"whether this is typeset depends on {state.doubt}", token)


def _close_with(state: State, tokens: list[Token], closer: str) -> None:
    if state.doubt and closer in ("$", r"\)"):  # at the end, where it does not hide what the formula is about
        state.problem(f"whether this is typeset depends on {state.doubt}", tokens[0])
    for token in tokens:
        state.emit(token)
    state.close(closer)


def _open_braces(state: State, token: Token, arguments: Arguments | None) -> None:
    is_text = bool(state.out) and state.out[-1].text in standard.TEXT_BOXES
    doubt = arguments.reason if arguments and arguments.may_be_hidden else ""
    state.emit(token)
    state.open("}", token, False if is_text else None, doubt)
    state.groups[-1].argument_of = arguments


def _dollar(state: State, token: Token) -> None:
    opened = next((group.closer for group in reversed(state.groups) if group.closer in ("$", "$$")), "")
    doubled = not (state.in_math and opened == "$") and state.stream.peek() == "$"
    tokens = [token, state.stream.pop()] if doubled else [token]
    if state.in_math and opened:
        _close_with(state, tokens, opened)
        return
    for each in tokens:
        state.emit(each)
    open_math(state, "$" * len(tokens), token)


def _brace_macro_arguments(state: State, command: Token) -> None:
    r"""\frac\a\b is \frac{\a}{\b}, even if \a stands for 12."""
    start, braced = state.stream.place, list[Token]()
    has_macro = False
    for _ in range(standard.ARGUMENT_COUNTS[command.text]):
        state.stream.skip_spaces()
        has_macro |= state.stream.peek() in state.meanings
        try:
            braced += [command._replace(text="{"), *state.stream.argument(command), command._replace(text="}")]
        except ReadLimitError:
            raise
        except ReadError:
            has_macro = False
            break
    if has_macro:
        state.stream.push(braced)
    else:
        state.stream.place = start
