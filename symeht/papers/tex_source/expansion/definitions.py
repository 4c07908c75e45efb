r"""\def, \let, \newcommand and their relatives."""

import re
from collections.abc import Sequence

from symeht.papers.tex_source.expansion import standard
from symeht.papers.tex_source.expansion.machine import Handler, Machine
from symeht.papers.tex_source.expansion.meanings import (
    Builtin,
    Macro,
    Meaning,
    NotFollowedError,
    Parameter,
    Uncertain,
    perhaps,
)
from symeht.papers.tex_source.expansion.signatures import (
    document_parameters,
    latex_parameters,
    primitive_parameters,
    xargs_parameters,
)
from symeht.papers.tex_source.expansion.unknown import not_followed
from symeht.papers.tex_source.lexer import SPACE, words_of
from symeht.papers.tex_source.tokens import ReadError, Token, is_command, spelled
from symeht.papers.tex_source.vocabulary import OLD_FONTS

RELAX = Builtin(r"\relax")


def is_defined(machine: Machine, name: str) -> bool | None:
    """None if that cannot be told."""
    meaning = machine.meanings.get(name, Builtin(name))
    if isinstance(meaning, Builtin) and is_command(meaning.name):
        return standard.is_predefined(meaning.name, machine.unread_packages)
    return None if isinstance(meaning, Uncertain) else True


def command_name(machine: Machine, definer: Token) -> str:
    words = words_of(machine.stream.argument(definer))
    if words[:1] == ["{"] and words[2:] == ["}"]:  # LaTeX takes \newcommand{{\x}} too
        words = words[1:2]
    if len(words) != 1:
        raise ReadError(f"{definer.text} needs the name of a command", definer)
    return words[0]


def declare(machine: Machine, name: str, meaning: Meaning, definer: Token) -> None:
    r"""Define a name as \new…, \renew…, \provide… or \declare… does."""
    verb, old = definer.text[1:].lower(), machine.meanings.get(name)
    if machine.in_package and _only_warns_of_an_old_font(name, meaning):
        return
    if verb.startswith("provide") and old != RELAX:
        defined = is_defined(machine, name)
        if defined:
            return
        if defined is None and (old is not None or standard.may_be_provided(name, machine.unread_packages)):
            meaning = perhaps(machine.meaning(name), meaning, f"whether a package defines {name}")
    elif verb.startswith("new") and isinstance(old, Macro) and not machine.in_package and _differ(old, meaning):
        meaning = perhaps(old, meaning, f"which of its two definitions is meant: line {definer.line} has the second")
    machine.define(name, meaning)


def _only_warns_of_an_old_font(name: str, meaning: Meaning) -> bool:
    r"""As a class does that makes \rm into \obsoletefontcs{rm}. Any other new meaning counts."""
    if name not in OLD_FONTS or not isinstance(meaning, Macro):
        return False
    body = spelled(meaning.body)
    return "obsolete" in body.lower() and name[1:] in re.findall(r"\\?[A-Za-z]+", body)


def _differ(old: Macro, new: Meaning) -> bool:
    return not isinstance(new, Macro) or spelled(old.body) != spelled(new.body)


def _prefix(machine: Machine, token: Token) -> None:
    machine.prefixes.add(token.text)
    machine.stream.skip_spaces()
    following = machine.meaning(machine.stream.peek())
    if isinstance(following, Builtin) and following.name not in machine.built_in:
        machine.prefixes = set()  # it belongs to an assignment that is not followed


def _def(machine: Machine, token: Token) -> None:
    stream, kind = machine.stream, machine.meaning(token.text)
    assert isinstance(kind, Builtin)
    stream.skip_spaces()
    name, pattern = stream.take(token).text, []
    while stream.peek() != "{":
        pattern.append(stream.take(token).text)
    body = stream.argument(token)
    definer = "".join(sorted(machine.prefixes - {r"\global"})) + (r"\edef" if kind.name[1] in "ex" else r"\def")
    meaning: Meaning
    try:
        if not is_command(name):
            raise NotFollowedError("an active character", token)
        if definer.endswith(r"\edef"):
            body = machine.expanded(body)
        meaning = Macro(tuple(body), primitive_parameters(pattern, token), definer, r"\protected" in definer)
    except NotFollowedError:
        meaning = Uncertain(not_followed(token))
    if kind.name[1] in "gx":
        machine.prefixes.add(r"\global")
    machine.define(name, meaning)


def _let(machine: Machine, token: Token) -> None:
    machine.stream.skip_spaces()
    name = machine.stream.take(token).text
    machine.stream.accept("=")
    machine.stream.accept(SPACE, skip_spaces=False)
    machine.define(name, machine.meaning(machine.stream.take(token).text))


def _command_copy(machine: Machine, token: Token) -> None:
    name = command_name(machine, token)
    declare(machine, name, machine.meaning(command_name(machine, token)), token)


def _new_command(machine: Machine, token: Token) -> None:
    definer = token.text + "*" if machine.stream.accept("*") else token.text
    name = command_name(machine, token)
    parameters = latex_parameters(machine.stream, token)
    is_protected = "robustcmd" in definer or any(parameter.kind == "optional" for parameter in parameters)
    declare(machine, name, Macro(tuple(machine.stream.argument(token)), parameters, definer, is_protected), token)


def _command_with_defaults(machine: Machine, token: Token) -> None:
    machine.stream.accept("*")
    name = command_name(machine, token)
    try:
        parameters = xargs_parameters(machine.stream, token)
        meaning: Meaning = Macro(tuple(machine.stream.argument(token)), parameters, token.text, True)
    except NotFollowedError:
        meaning = Uncertain(not_followed(token), (Macro(tuple(machine.stream.argument(token))),))
    declare(machine, name, meaning, token)


def _keyword(machine: Machine, token: Token) -> None:
    r"""In algorithm2e, \SetKwInOut{Input}{…} makes \Input a heading, which inputs no file."""
    name = "\\" + machine.text_of(machine.stream.argument(token))
    machine.stream.argument(token)
    machine.define(name, Builtin(r"\KwIn"))


def _document_command(machine: Machine, token: Token) -> None:
    name = command_name(machine, token)
    signature, body = machine.stream.argument(token), machine.stream.argument(token)
    meaning: Meaning
    try:
        is_protected = "Expandable" not in token.text
        meaning = Macro(tuple(body), document_parameters(signature, token), token.text, is_protected, True)
    except NotFollowedError:
        meaning = Uncertain(not_followed(token), (Macro(tuple(body)),))
    declare(machine, name, meaning, token)


def _math_operator(machine: Machine, token: Token) -> None:
    machine.stream.accept("*")
    name, text = command_name(machine, token), machine.stream.argument(token)
    machine.define(name, Macro((Token(r"\operatorname"), Token("{"), *text, Token("}")), (), token.text, True))


def _paired_delimiter(machine: Machine, token: Token) -> None:
    """The star and the size that may come before the arguments only change how it looks."""
    stream, name = machine.stream, command_name(machine, token)
    if token.text == r"\DeclarePairedDelimiter":
        parameters: Sequence[Parameter] = [Parameter("plain")]
        body = [*stream.argument(token), Token("#"), Token("1"), *stream.argument(token)]
    else:
        parameters = latex_parameters(stream, token)
        before = stream.argument(token) if token.text.endswith("PP") else []
        left, right = stream.argument(token), stream.argument(token)
        after = stream.argument(token) if token.text.endswith("PP") else []
        body = [*before, *left, *stream.argument(token), *right, *after]
    inner = f"{name} inner"
    machine.define(inner, Macro(tuple(body), tuple(parameters)))
    looks = Parameter("flag", ("*",)), Parameter("optional", ("[",), ("]",))
    machine.define(name, Macro((Token(inner),), looks, token.text, True))


def _new_if(machine: Machine, token: Token) -> None:
    name = command_name(machine, token)
    machine.define(name, Builtin(r"\iffalse"))
    for value in "true", "false":
        machine.define(f"\\{name[3:]}{value}", Macro((Token(r"\let"), Token(name), Token(rf"\if{value}"))))


def _character_code(machine: Machine, token: Token) -> None:
    r"""After \catcode or \mathcode, a character may stand for anything."""
    if not machine.stream.accept("`"):
        raise NotFollowedError(f"{token.text} is not followed", token)
    character = machine.stream.take(token).text[-1]
    if machine.in_package and token.text == r"\catcode" and _becomes_syntax(machine):
        return
    if character in "\\{}$%" and not machine.in_package:
        raise NotFollowedError(f"a new meaning of {character} is not followed", token)
    if character not in "@\\{}$%# ":
        machine.define(character, Uncertain(not_followed(token)))


def _becomes_syntax(machine: Machine) -> bool:
    r"""Whether a character is to serve as \, { or }. A package undoes that, by commands that are spelt with it."""
    machine.stream.accept("=")
    is_syntax = any(machine.stream.accept(code) for code in "012")
    return is_syntax and not machine.stream.peek().isdigit()


def _expl_syntax(machine: Machine, token: Token) -> None:
    """LaTeX3 code is not followed, so whatever it names may have a new meaning."""
    while machine.stream.peek() not in ("", r"\ExplSyntaxOff") and not machine.stream.peek().startswith("%"):
        name = machine.stream.pop().text
        is_function = machine.stream.peek() in ("_", ":")
        if is_command(name) and not is_function and (name in machine.meanings or not standard.is_standard(name)):
            machine.define(name, perhaps(machine.meaning(name), Builtin(name), not_followed(token)))


def _for_each(machine: Machine, token: Token) -> None:
    r"""\foreach \i in {…} {…}: the body is read once, with its variables uncertain."""
    stream, reason = machine.stream, not_followed(token)
    variables = [part.text for part in stream.until(["i", "n"], token) if is_command(part.text)]
    stream.argument(token)
    machine.open("}", token)
    for name in variables:
        machine.define(name, Uncertain(reason))
    stream.skip_spaces()
    machine.run_one_of([stream.argument(token) if stream.peek() == "{" else []], reason)
    machine.close("}")


_VERBS = "New", "Renew", "Provide", "Declare"
EXECUTED: dict[str, Handler] = {
    **dict.fromkeys((r"\global", r"\long", r"\outer", r"\protected"), _prefix),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    r"\let": _let,
    **{rf"\{verb}CommandCopy": _command_copy for verb in _VERBS},
    **{rf"\{verb}{noun}": _new_command for verb in ("new", "renew", "provide") for noun in ("command", "robustcmd")},
    **{rf"\{verb}commandx": _command_with_defaults for verb in ("new", "renew", "provide")},
    **dict.fromkeys((r"\SetKwInOut", r"\SetKwInput"), _keyword),
    r"\DeclareRobustCommand": _new_command,
    **{rf"\{verb}{kind}DocumentCommand": _document_command for verb in _VERBS for kind in ("", "Expandable")},
    r"\DeclareMathOperator": _math_operator,
    **{rf"\DeclarePairedDelimiter{kind}": _paired_delimiter for kind in ("", "X", "XPP")},
    r"\newif": _new_if,
    **dict.fromkeys((r"\catcode", r"\mathcode"), _character_code),
    r"\ExplSyntaxOn": _expl_syntax,
    r"\foreach": _for_each,
}
