"""Removing from LaTeX what only affects how it looks, and spelling each thing one way."""

from collections.abc import Sequence

from symeht.reading.macros import PROBLEM
from symeht.reading.tokens import Cursor, ReadError, Token

TEXT = "%text:"  # a token that holds the words of a \text{…}
GAP = r"\quad"
ROW = "\\\\"


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_SIZES = commands("left right middle mleft mright") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
_SPACES = commands(", ; : ! > thinspace enspace medspace thickspace negthinspace") | {"\\ ", "~"}
_IGNORED = commands(
    "nonumber notag displaystyle textstyle scriptstyle limits nolimits allowbreak displaybreak qedhere qed "
    "xspace hfill nobreak protect relax mathstrut strut"
)
_IGNORED_WITH_ARGUMENT = commands("label tag hspace vspace phantom hphantom vphantom color noalign")
_WRAPPERS = commands("ensuremath mathrel mathbin mathop mathord smash lefteqn mathclap substack shoveleft shoveright")
_TEXTS = commands("text textrm textnormal textup textit textsc textsf textbf mbox hbox intertext shortintertext emph")
_BLOCKS = ("aligned", "split", "gathered", "alignedat", "multlined")
_SAME = {
    **dict.fromkeys(commands("leq leqslant leqq"), r"\le"),
    **dict.fromkeys(commands("geq geqslant geqq"), r"\ge"),
    **dict.fromkeys(commands("dfrac tfrac cfrac nicefrac sfrac"), r"\frac"),
    **dict.fromkeys(commands("dbinom tbinom"), r"\binom"),
    **dict.fromkeys(commands("times ast"), r"\cdot"),
    **dict.fromkeys(commands("ldots cdots dotsc dotsb dotsm"), r"\dots"),
    **dict.fromkeys(commands("coloneq triangleq defeq"), r"\coloneqq"),
    **dict.fromkeys(commands("land wedge"), "and"),
    r"\neq": r"\ne",
    r"\lt": "<",
    r"\gt": ">",
    r"\vert": "|",
    r"\qquad": GAP,
    r"\cr": ROW,
    "*": r"\cdot",
    r"\lbrace": r"\{",
    r"\rbrace": r"\}",
    r"\lbrack": "[",
    r"\rbrack": "]",
    r"\varepsilon": r"\epsilon",
    r"\begin{dcases}": r"\begin{cases}",
    r"\end{dcases}": r"\end{cases}",
}
_PAIRS = {(":", "="): r"\coloneqq", ("=", ":"): r"\eqqcolon", ("<", "="): r"\le", (">", "="): r"\ge", (".", "."): ".."}
_PAIRS |= {(r"\not", "="): r"\ne", ("..", "."): r"\dots"}


def argument(cursor: Cursor) -> list[Token]:
    """The tokens of the next braced group, or the next token."""
    opener = cursor.token()
    if not opener.text or opener.text == "}":
        raise cursor.unexpected("an argument")
    if cursor.take().text != "{":
        return [opener]
    inside: list[Token] = []
    depth = 1
    while cursor.peek():
        token = cursor.take()
        depth += (token.text == "{") - (token.text == "}")
        if not depth:
            return inside
        inside.append(token)
    raise ReadError("this { is never closed", opener)


def cleaned(tokens: Sequence[Token]) -> list[Token]:
    cursor, spaced = Cursor(tokens), False
    out: list[Token] = []

    def push_back(inside: list[Token]) -> None:
        cursor.tokens[cursor.place : cursor.place] = inside

    while cursor.peek():
        token = cursor.take()
        word = _SAME.get(token.text, token.text)
        if word.startswith(PROBLEM):
            raise ReadError(word.removeprefix(PROBLEM), token)
        if word in _SPACES:
            spaced = True
        elif word in _SIZES:
            cursor.accept(".")
            if cursor.peek() in ("|", r"\vert") and word.endswith(("left", "l", "right", "r")):
                push_back([cursor.take()._replace(text=r"\lvert" if word.endswith(("left", "l")) else r"\rvert")])
        elif word in _IGNORED_WITH_ARGUMENT:
            cursor.accept("*")
            argument(cursor)
        elif word in (r"\stackrel", r"\overset", r"\underset", r"\textcolor"):
            argument(cursor)
            push_back(argument(cursor))
        elif word in (r"\underbrace", r"\overbrace", r"\boxed"):
            inside = argument(cursor)
            if word != r"\boxed" and cursor.accept("_", "^"):
                argument(cursor)
            push_back(inside)
        elif word in _WRAPPERS:
            inside = argument(cursor)
            script = bool(out) and out[-1].text in ("^", "_")
            push_back([token._replace(text="{"), *inside, token._replace(text="}")] if script else inside)
        elif word in _TEXTS:
            words = "".join(" " * part.spaced + part.text for part in argument(cursor)).strip()
            if word.endswith("intertext"):
                out.append(token._replace(text=ROW))
            elif words:
                out.append(token._replace(text=words if words in (".", ",", "and") else TEXT + words))
        elif word.startswith((r"\begin{", r"\end{")) and word[word.index("{") + 1 : -1] in _BLOCKS:
            if word.startswith(r"\begin") and cursor.peek() == "[" and cursor.peek(1) in ("t", "b", "c"):
                cursor.place += 3 * (cursor.peek(2) == "]")
            if word == r"\begin{alignedat}":
                argument(cursor)
        elif word == "{" and cursor.peek() == "}" and not (out and out[-1].text[0] in "^_}\\"):
            cursor.take()
        elif word == "{" and cursor.peek(1) == "}" and cursor.peek() in "=<>+-," and not (out and out[-1].text in "^_"):
            inner = cursor.take()
            out.append(inner._replace(text=inner.text.replace(",", "{,}"), spaced=False))
            cursor.take()
        elif out and (out[-1].text, word) in _PAIRS:
            out[-1] = out[-1]._replace(text=_PAIRS[out[-1].text, word])
        elif word not in _IGNORED:
            if word == ROW:
                _skip_row_spacing(cursor)
            # `spaced` now means a space that shows in print.
            out.append(token._replace(text=word, spaced=spaced))
            spaced = False
    return out


def _skip_row_spacing(cursor: Cursor) -> None:
    cursor.accept("*")
    if cursor.peek() == "[" and not cursor.token().spaced:
        while cursor.peek() and cursor.take().text != "]":
            pass
