r"""LaTeX with slots, as in `\binom{#1}{#2}` or `\Pr[@d \ge #1]`.

#1, #2, … stand for arguments. @d stands for the symbol called d, which a user may rename.
"""

import re
from collections.abc import Callable, Sequence

from symeht.typesetting.letters import name_latex, script

LETTER_SLOT = re.compile(r"@([A-Za-z][A-Za-z0-9]*)")
_TALL = re.compile(r"\\(?:frac|binom|sum|prod|int|left|begin)|(?<![\w}])\[")
_SUBSCRIPT = re.compile(r"(\^\{\\mathrm\{\w+\}\})?_")  # also after a label, as in P^{\mathrm{m}}_q
_BRACKETS = {"(": ")", "[": "]", r"\{": r"\}", r"\lvert": r"\rvert", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
_PIECE = re.compile(r"[_^]\{#\d\}|#\d|\\(?:left|right)(?![A-Za-z])(?:\\[A-Za-z]+|\\?.)|\\[A-Za-z]+|\\?.", re.DOTALL)


def is_tall(text: str) -> bool:
    """Whether it needs larger brackets. So does what follows an operator like [w^q]."""
    return bool(_TALL.search(text))


def fenced(text: str, left: str = "(", right: str = ")") -> str:
    if is_tall(text):
        return rf"\left{left} {text} \right{right}"
    return f"{left} {text}{right}" if left[-1].isalpha() else f"{left}{text}{right}"


def spliced(before: str, text: str, after: str) -> str:
    """`text`, with the braces or spaces that it needs between its neighbours."""
    is_one_token = bool(re.fullmatch(r"\\[A-Za-z]+|.", text))
    doubles_script = (_SUBSCRIPT.match(after) and "_" in text) or (after[:1] == "^" and ("^" in text or "'" in text))
    if doubles_script or (before.endswith(("^", "_")) and not is_one_token):
        return f"{{{text}}}"
    if _runs_together(before, text):
        text = " " + text
    return text + " " if _runs_together(text, after) else text


def _runs_together(first: str, second: str) -> bool:
    return second[:1].isalpha() and bool(re.search(r"\\[A-Za-z]+$", first[-20:]))


def with_letters(template: str, letter: Callable[[str], str] = name_latex) -> str:
    """With each @name filled in."""
    return LETTER_SLOT.sub(
        lambda slot: spliced(template[: slot.start()], letter(slot[1]), template[slot.end() :]), template
    )


def filled(template: str, arguments: Sequence[str], operand: Callable[[int], str]) -> str:
    """Brackets grow with the arguments in them.

    A slot that no brackets or braces set apart, as in `#1!`, is filled with `operand` of its place instead.
    """
    pieces = _PIECE.findall(with_letters(template))
    groups, openers = [""], []
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        if piece in _BRACKETS or piece == "{" or piece.startswith(r"\left"):
            groups.append("")
            openers.append(piece)
        elif openers and (piece in _BRACKETS.values() or piece == "}" or piece.startswith(r"\right")):
            inside = groups.pop()
            groups[-1] += _closed(openers.pop(), inside, piece)
        elif piece[1:3] == "{#":
            groups[-1] += piece[0] + _script_slot(piece[0], arguments[int(piece[3]) - 1], following)
        elif piece[0] == "#" and len(piece) == 2:
            place = int(piece[1]) - 1
            is_exposed = not openers or following[:1] in ("!", "^", "_")
            groups[-1] += spliced(groups[-1], operand(place) if is_exposed else arguments[place], following)
        else:
            groups[-1] += piece
    return "".join(opener + inside for opener, inside in zip(["", *openers], groups, strict=True))


def _closed(opener: str, inside: str, closer: str) -> str:
    if _BRACKETS.get(opener) == closer and is_tall(inside):
        return fenced(inside.strip(), opener, closer)
    return opener + inside + closer


def _script_slot(sign: str, text: str, following: str) -> str:
    # H_2 n could be a slip for H_{2n}.
    is_unclear = following.isalnum() or (sign == "_" and text.isdigit() and not following)
    return f"{{{text}}}" if is_unclear else script(text)


def outline(template: str) -> str:
    r"""What stands outside all braces and brackets: `\ln()` for `\ln(#1)`."""
    depth, kept = 0, ""
    for piece in _PIECE.findall(template):
        if piece in _BRACKETS.values() or piece == "}" or piece.startswith(r"\right"):
            depth -= 1
        if depth <= 0:
            kept += piece[0] + "{}" if piece[1:3] == "{#" else piece
        if piece in _BRACKETS or piece == "{" or piece.startswith(r"\left"):
            depth += 1
    return kept
