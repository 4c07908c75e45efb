"""Users' text inside a LaTeX document."""

import re

_SPECIAL = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "λ": r"$\lambda$",
    "γ": r"$\gamma$",
    "π": r"$\pi$",
    "χ": r"$\chi$",
    "Δ": r"$\Delta$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
}
_SYMBOLS = re.compile(r"(?<!\S)(T > t|d0|[cd])(?=[,.]? [a-zγ]|$)")
_ACCENTED = "àáâäçèéêëìíîïñòóôöùúûüßÀÁÂÄÇÈÉÊËÑÖÜ"


def escape(text: str) -> str:
    r"""Text that pdflatex prints as it is; a character that it has no font for appears as its code.

    >>> print(escape("acc_1 & 50% \\x 精"))
    acc\_1 \& 50\% \textbackslash{}x [U+7CBE]
    """
    return "".join(
        _SPECIAL.get(character, character)
        if character in _SPECIAL or " " <= character <= "~" or character in _ACCENTED
        else f"[U+{ord(character):04X}]"
        for character in text
    )


def sentence(text: str) -> str:
    r"""`escape`, for symeht's own remarks: the few symbols that they use are set as mathematics.

    >>> print(sentence("the law of d, given T > t, is at most d0"))
    the law of $d$, given $T > t$, is at most $d_0$
    """
    pieces = _SYMBOLS.split(text)
    return "".join(
        f"${piece.replace('d0', 'd_0')}$" if place % 2 else escape(piece) for place, piece in enumerate(pieces)
    )
