"""The three notations for a macro's parameters, read into one form."""

from collections.abc import Sequence

from symeht.papers.tex_source.expansion.meanings import NotFollowedError, Parameter
from symeht.papers.tex_source.expansion.stream import Stream
from symeht.papers.tex_source.lexer import SPACE, words_of
from symeht.papers.tex_source.tokens import ReadError, Token, spelled

_PLAIN = Parameter("plain")
_BRACKETS = {"o": ("[", "]"), "g": ("{", "}")}


def primitive_parameters(pattern: Sequence[str], definer: Token) -> tuple[Parameter, ...]:
    r"""What stands between the name and the body in \def\a(#1,#2){…}."""
    pieces: list[list[str]] = [[]]
    words = iter(pattern)
    for word in words:
        if word != "#":
            pieces[-1].append(word)
        elif next(words, "") == str(len(pieces)):
            pieces.append([])
        else:
            raise NotFollowedError("these parameters are not followed", definer)
    prefix = [Parameter("prefix", closer=tuple(pieces[0]))] if pieces[0] else []
    return (*prefix, *(Parameter("until", closer=tuple(piece)) if piece else _PLAIN for piece in pieces[1:]))


def latex_parameters(stream: Stream, definer: Token) -> tuple[Parameter, ...]:
    r"""The [2][default] of \newcommand."""
    parameters = _counted_parameters(stream, definer)
    if parameters and (default := stream.optional(definer)) is not None:
        parameters[0] = Parameter("optional", ("[",), ("]",), (tuple(default),))
    return tuple(parameters)


def xargs_parameters(stream: Stream, definer: Token) -> tuple[Parameter, ...]:
    r"""The [3][1=a, 3=] of \newcommandx, by which any of them may be optional."""
    parameters, options = _counted_parameters(stream, definer), Stream()
    options.push([*(stream.optional(definer) or []), definer._replace(text=",")], typed=True)
    while options.place:
        option = [token for token in options.until([","], definer) if token.text != SPACE]
        if not option:
            continue
        if spelled(option[:2]) not in (f"{place + 1}=" for place in range(len(parameters))):
            raise NotFollowedError("these options are not followed", definer)
        parameters[int(option[0].text) - 1] = Parameter("optional", ("[",), ("]",), (tuple(option[2:]),))
    return tuple(parameters)


def _counted_parameters(stream: Stream, definer: Token) -> list[Parameter]:
    count = spelled(stream.optional(definer) or [Token("0")]).strip()
    if count not in list("0123456789"):
        raise ReadError("a macro takes 0 to 9 arguments", definer)
    return [_PLAIN] * int(count)


def body_parameter(environment: str) -> Parameter:
    return Parameter("until", (r"\begin", "{", *environment, "}"), (r"\end", "{", *environment, "}"))


def document_parameters(signature: Sequence[Token], definer: Token, environment: str = "") -> tuple[Parameter, ...]:
    r"""The letters of \NewDocumentCommand, such as s O{2} m."""
    stream, parameters = Stream(), []
    stream.push(signature, typed=True)
    skips_spaces = True
    while stream.place:
        letter = stream.pop().text
        if letter == "!":
            skips_spaces = False
        elif letter == "b" and environment:
            parameters.append(body_parameter(environment))
        elif letter not in (SPACE, "+"):
            parameters.append(_parameter(letter, stream, definer)._replace(skips_spaces=skips_spaces))
            skips_spaces = True
    return tuple(parameters)


def _parameter(letter: str, stream: Stream, definer: Token) -> Parameter:
    """A capital letter is the small one with a default."""

    def signs() -> tuple[str, ...]:
        return tuple(words_of(stream.argument(definer)))

    if letter == "m":
        return _PLAIN
    if letter in ("s", "t"):
        return Parameter("flag", ("*",) if letter == "s" else signs())
    if letter in ("e", "E"):
        scripts, defaults = signs(), []
        listed = Stream()
        listed.push(stream.argument(definer) if letter == "E" else [], typed=True)
        while listed.place:
            defaults.append(tuple(listed.argument(definer)))
            listed.skip_spaces()
        return Parameter("scripts", scripts, defaults=tuple(defaults))
    if letter.lower() in _BRACKETS:
        opener, closer = _BRACKETS[letter.lower()]
    elif letter.lower() in ("d", "r"):
        opener, closer = "".join(signs()), "".join(signs())
    else:
        raise NotFollowedError(f"an argument of type {letter} is not followed", definer)
    default = (tuple(stream.argument(definer)),) if letter.isupper() else ()
    return Parameter("optional", (opener,), (closer,), default, nests=opener not in ("{", closer))
