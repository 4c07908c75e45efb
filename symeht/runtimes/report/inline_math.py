"""Numbers and settings as inline mathematics, for the report's sentences and tables."""

import re

from symeht.typesetting.numerals import decimal_latex

# As in "(d_1, d_2) = (0, 1)", "q-bit", "q = 2" and "rate 1/(2*n)".
_MATHEMATICS = re.compile(
    r"\((?:\w+, )+\w+\)(?: = \([\d, ]+\))?|\bq(?=-bit)|[\\\w]+ = -?\d+|(?<=rate )[\d/n]+(?:\(\d+\*n\))?"
)
_GENES = re.compile(r"(?<=genes )\d+x\d+(?:,\d+x\d+)*")


def mathematical(text: str) -> str:
    """Set the symbols of one of symeht's own descriptions as mathematics."""
    text = re.sub(r"\b(lambda|gamma|mu)\b", r"\\\1", re.sub(r"\b([dnk])([1-8])\b", r"\1_\2", text))
    text = _MATHEMATICS.sub(r"$\g<0>$", text).replace("*", "")
    return _GENES.sub(lambda genes: "$" + genes[0].replace("x", r" \times ").replace(",", "$, $") + "$", text)


def number(value: float, digits: int = 6) -> str:
    return f"${decimal_latex(f'{value:.{digits}g}')}$"
