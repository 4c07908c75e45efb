r"""The files of a document: \input and its relatives, and the packages and classes beside or above it."""

import re
from collections.abc import Sequence
from pathlib import Path

from symeht.errors import InputError, LimitError
from symeht.papers.tex_source.expansion.machine import Handler, Machine
from symeht.papers.tex_source.expansion.meanings import Macro, NotFollowedError, Uncertain
from symeht.papers.tex_source.expansion.roots import folders_above
from symeht.papers.tex_source.expansion.standard import NOT_WORTH_READING, notation_of_package
from symeht.papers.tex_source.expansion.state import File
from symeht.papers.tex_source.expansion.stream import END_OF_FILE
from symeht.papers.tex_source.expansion.unknown import not_followed
from symeht.papers.tex_source.lexer import SPACE, source_tokens
from symeht.papers.tex_source.tokens import (
    MAX_CHARACTERS,
    PROBLEM,
    ReadError,
    ReadLimitError,
    Token,
    is_command,
    spelled,
)

MAX_INPUTS = 200
START_HOOK, _ONLY = r"\@begindocumenthook", r"\@partlist"
_UNCERTAIN_OPTIONS = "\\"
_BEGIN_DOCUMENT = (r"\begin", "{", *"document", "}")
_DECIMAL_COMMA = re.compile("german|fr[ae]n|russian|spanish|italian|portug|brazil|dutch|polish|czech|swedish|ukrain")
_INSTALLED = ("glyphtounicode", "epsf", "xy", "xypic", "amssym", "amssym.def")  # parts of TeX that are input by name
_DRAWINGS = (".pgf", ".pdf_tex", ".eps_tex", ".pstex_t", ".pdf_t")  # programs write these, each inside a group


def push_file(machine: Machine, file: File, preamble_only: bool = False) -> None:
    path = file.path
    assert path
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if path.stat().st_size > MAX_CHARACTERS:
        raise LimitError(f"{path} is past the limit of {MAX_CHARACTERS:,} bytes")
    try:
        # Published packages have authors' names in older encodings.
        text = path.read_text(encoding="utf-8-sig", errors="replace" if file.kind == "package" else "strict")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    tokens = source_tokens(text.partition(r"\begin{document}")[0] if preamble_only else text, Token("", file=str(path)))
    machine.files.append(file)
    machine.stream.push([*tokens, Token(END_OF_FILE)], typed=True)


def _found(machine: Machine, names: Sequence[str], folders: Sequence[Path] = ()) -> Path | None:
    if machine.folder is None:
        raise InputError("other files are only read from a .tex file")
    # A package may lie above the document, and a file of macros anywhere. What they input lies beside them.
    homes = [machine.folder, *(file.path.parent for file in machine.files if file.path and file.kind != "text")]
    for folder in (*folders, *machine.files[-1].folders, machine.folder):
        for name in names:
            if not any((folder / name).resolve().is_relative_to(home.resolve()) for home in homes):
                raise InputError(f"{name[:60]} is outside the document's folder: name its macros with --macros")
            if (folder / name).is_file():
                return folder / name
    return None


def _read(machine: Machine, token: Token, file: File) -> None:
    assert file.path
    open_paths = [each.path.resolve() for each in machine.files if each.path]
    if file.path.resolve() in open_paths:
        cycle = [*open_paths[open_paths.index(file.path.resolve()) :], file.path]
        raise InputError(f"a file inputs itself: {' -> '.join(path.name for path in cycle)}")
    machine.inputs += 1
    if machine.inputs > MAX_INPUTS:
        raise ReadLimitError(f"the document is past the limit of {MAX_INPUTS} input files", token)
    push_file(machine, file)


def _guarded(handler: Handler) -> Handler:
    """A file that is not read may have given any macro a new meaning."""

    def read(machine: Machine, token: Token) -> None:
        try:
            handler(machine, token)
        except ReadLimitError:
            raise
        except (ValueError, OSError, RuntimeError) as error:
            cause = error.problem if isinstance(error, ReadError) else str(error)
            machine.out.append(token._replace(text=f"{PROBLEM}cannot input: {cause}"))
            machine.unread_packages.add("a file")
            machine.doubt_all_macros(f"the file that line {token.line} could not input")

    return read


def _file_name(machine: Machine, token: Token) -> str:
    stream = machine.stream
    stream.skip_spaces()
    if stream.peek() == "{":
        return machine.text_of(stream.argument(token)).strip('"')
    name = ""  # as in \input file
    while stream.peek() not in ("", SPACE, "}", END_OF_FILE):
        part = stream.pop()
        if not is_command(part.text):
            name += part.text
        elif not machine.expand(part):
            stream.push([part])
            break
    return name


def _spellings(name: str) -> list[str]:
    return [name] if name.endswith(".tex") else [name + ".tex", name]


def _input_named(machine: Machine, token: Token, name: str, folder: Path | None = None) -> None:
    folders = [folder] if folder else []
    if name.endswith(_DRAWINGS):
        return
    if (path := _found(machine, _spellings(name), folders)) is None:
        if machine.in_figure:  # what it defines ends with the figure
            return
        if name.removesuffix(".tex") in _INSTALLED:
            machine.unread_packages.add(name)
            return
        raise InputError(f"{_spellings(name)[0][:60]}: no such file")
    is_subfile = token.text.startswith(r"\subfile")
    inner = (*([path.parent] if is_subfile else folders), *machine.files[-1].folders)
    _read(machine, token, File(path, "package" if machine.in_package else "text", inner))


def _is_left_out(machine: Machine, token: Token, name: str) -> bool:
    r"""By \includeonly."""
    if not token.text.endswith(("include", "includefrom")) or _ONLY not in machine.meanings:
        return False
    listed = machine.text_of([token._replace(text=_ONLY)]).split(",")
    return name.removesuffix(".tex") not in (each.strip().removesuffix(".tex") for each in listed)


def _input(machine: Machine, token: Token) -> None:
    if token.text == r"\includestandalone":
        machine.stream.optional(token)
    name = _file_name(machine, token)
    if not _is_left_out(machine, token, name):
        _input_named(machine, token, name)


def _import(machine: Machine, token: Token) -> None:
    machine.stream.accept("*")
    folder, name = _file_name(machine, token), _file_name(machine, token)
    current = machine.files[-1].folders if token.text.startswith(r"\sub") else ()
    if not _is_left_out(machine, token, folder + name):
        _input_named(machine, token, name, (current[0] if current else machine.folder or Path()) / folder)


def _if_file_exists(machine: Machine, token: Token) -> None:
    argument, yes, no = (machine.stream.argument(token) for _ in range(3))
    name = machine.text_of(argument)
    if _found(machine, _spellings(name)):
        reading = (r"\input", "{", *name, "}") if token.text == r"\InputIfFileExists" else ()
        machine.stream.push([*yes, *(token._replace(text=word) for word in reading)])
    elif Path(name).suffix in ("", ".tex"):
        machine.stream.push(no)
    else:  # it may be installed with TeX, or be made as the document is compiled
        machine.run_one_of([yes, no], not_followed(token))


def _end_input(machine: Machine, token: Token) -> None:
    """TeX still reads the rest of the line."""
    stream, rest = machine.stream, []
    if machine.is_reading_perhaps:
        machine.files[-1].doubt = machine.doubt
        return
    while stream.place and stream.peek() != END_OF_FILE:
        is_typed, following = stream.place.is_typed, stream.pop()
        if not is_typed or following.line <= token.line:
            rest.append(following)
    stream.push(rest, typed=True)


def end_of_document(machine: Machine, token: Token) -> None:
    subfiles = [level for level, file in enumerate(machine.files) if file.kind == "subfile"]
    if machine.is_reading_perhaps:
        machine.files[subfiles[-1] if subfiles else 0].doubt = machine.doubt
    elif not subfiles:
        machine.stream.place = None
    else:
        while len(machine.files) > subfiles[-1]:
            if machine.stream.pop().text == END_OF_FILE:
                machine.files.pop()
        machine.close(END_OF_FILE)


def _options(machine: Machine, token: Token) -> list[str]:
    given = machine.stream.optional(token) or []
    try:
        return [option.strip() for option in spelled(machine.expanded(given)).split(",")]
    except NotFollowedError:
        return [_UNCERTAIN_OPTIONS]


def _document_class(machine: Machine, token: Token) -> None:
    if machine.has_class and token.text == r"\documentclass":  # of a part that also compiles by itself
        machine.stream.until(_BEGIN_DOCUMENT, token)
        machine.files[-1].kind = "subfile"
        machine.open(END_OF_FILE, token)
        return
    options, name = _options(machine, token), machine.text_of(machine.stream.argument(token))
    if name == "subfiles":
        raise InputError(f"the main file {options[0][:60]} was not found: name its macros with --macros")
    if token.text == r"\documentclass":
        machine.has_class = True
        machine.unread_packages -= {"amsmath", "amssymb", "amsthm"}
        machine.files[0].options = options
    elif token.text.endswith("WithOptions"):
        options = list(machine.files[-1].options)
    _load(machine, token, name, ".cls", options)


def _use_package(machine: Machine, token: Token) -> None:
    options = list(machine.files[-1].options) if token.text.endswith("WithOptions") else _options(machine, token)
    first, *others = machine.text_of(machine.stream.argument(token)).split(",")
    if others:  # they come after whatever the first one holds
        words = (token.text, "[", *",".join(options), "]", "{", *",".join(others), "}")
        machine.stream.push([token._replace(text=word) for word in words])
    if first.strip():
        _load(machine, token, first.strip(), ".sty", options)


def _package_file(machine: Machine, name: str) -> Path | None:
    """Beside the document, or in one of the folders above it."""
    if machine.folder is None:
        return None
    folders = folders_above(machine.folder)
    for folder in (*machine.files[-1].folders, *folders):
        if (folder / name).is_file() and (folder / name).resolve().is_relative_to(folders[-1].resolve()):
            return folder / name
    return _found(machine, [name])


def _load(machine: Machine, token: Token, name: str, suffix: str, options: list[str]) -> None:
    path = None if name + suffix in NOT_WORTH_READING else _package_file(machine, name + suffix)
    if name in ("icomma", "ziffer") or (
        name == "babel" and _DECIMAL_COMMA.search(" ".join([*options, *machine.files[0].options]))
    ):
        machine.has_decimal_comma = True
    if path is None:
        if name not in machine.unread_packages and (code := notation_of_package(name)):
            machine.files.append(File(None, "package"))
            machine.stream.push([*source_tokens(code, token), Token(END_OF_FILE)], typed=True)
        machine.unread_packages.add(name)
    elif path not in machine.loaded:
        machine.loaded.add(path)
        passed = spelled(getattr(machine.meanings.get(rf"\opt@{name}"), "body", ())).split(",")
        if isinstance(machine.meanings.get(rf"\opt@{name}"), Uncertain):
            passed = [_UNCERTAIN_OPTIONS]
        _read(machine, token, File(path, "package", options=[*passed, *options]))


def _declare_option(machine: Machine, token: Token) -> None:
    name = "*" if machine.stream.accept("*") else spelled(machine.stream.argument(token)).strip()
    machine.files[-1].declared_options[name] = machine.stream.argument(token)


def _run_options(machine: Machine, token: Token) -> None:
    file = machine.files[-1]
    declared = {name: code for name, code in file.declared_options.items() if name != "*"}
    if token.text == r"\ExecuteOptions":
        chosen = [name.strip() for name in machine.text_of(machine.stream.argument(token)).split(",")]
    else:
        given = [*machine.files[0].options, *file.options]
        if _UNCERTAIN_OPTIONS in given:
            machine.run_one_of(list(declared.values()), not_followed(token))
            return
        chosen = given if machine.stream.accept("*") else [name for name in declared if name in given]
    machine.stream.push([part for name in chosen for part in declared.get(name, ())], typed=True)


def _append(machine: Machine, token: Token) -> None:
    r"""\g@addto@macro, with which \AtBeginDocument keeps its code."""
    name, more = spelled(machine.stream.argument(token)).strip(), machine.stream.argument(token)
    old = machine.meaning(name)
    if name == START_HOOK and machine.doubt:  # so that the other code in it stays certain
        more = [token._replace(text=r"\ifunknown"), *more, token._replace(text=r"\fi")]
    if name == START_HOOK and isinstance(old, Macro):
        marks = [token._replace(text=r"\package@code"), Token("{"), *more, Token("}")] if machine.in_package else more
        machine.meanings[name] = Macro((*old.body, *marks))
        return
    machine.prefixes.add(r"\global")
    machine.define(
        name, old._replace(body=(*old.body, *more)) if isinstance(old, Macro) else Uncertain(not_followed(token))
    )


def _package_code(machine: Machine, token: Token) -> None:
    code = machine.stream.argument(token)
    machine.files.append(File(None, "package"))
    machine.stream.push([*code, Token(END_OF_FILE)], typed=True)


_FOLDER_FIRST = ("import", "inputfrom", "includefrom")
EXECUTED: dict[str, Handler] = {
    **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\subfileinclude", r"\includestandalone"), _guarded(_input)),
    **{f"\\{sub}{name}": _guarded(_import) for name in _FOLDER_FIRST for sub in ("", "sub")},
    **dict.fromkeys((r"\IfFileExists", r"\InputIfFileExists"), _guarded(_if_file_exists)),
    r"\endinput": _end_input,
    **dict.fromkeys((r"\documentclass", r"\LoadClass", r"\LoadClassWithOptions"), _guarded(_document_class)),
    **dict.fromkeys((r"\usepackage", r"\RequirePackage", r"\RequirePackageWithOptions"), _guarded(_use_package)),
    r"\DeclareOption": _declare_option,
    **dict.fromkeys((r"\ProcessOptions", r"\ExecuteOptions"), _run_options),
    r"\g@addto@macro": _append,
    r"\package@code": _package_code,
}
