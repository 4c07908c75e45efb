"""Named quantities in plain text, spelled as their LaTeX shows them."""

import re

from symeht.expressions.text import to_text
from symeht.expressions.tree import Expr, rewritten, symbol
from symeht.typesetting.templates import LETTER_SLOT

_WORDS = {r"\mid": "|", r"\ge": ">=", r"\Pr": "Pr"}


def with_plain_names(expr: Expr) -> Expr:
    r"""For printing only. A name with an underscore is one of the code's, which a reader has never seen.

    >>> from symeht.expressions.tree import call
    >>> to_text(with_plain_names(call("initial_tail", symbol("s"), tex=r"\Pr[@d(@xi0) \ge #1]")))
    'Pr[d(xi0) >= s]'
    """
    return rewritten(expr, _spelled)


def _spelled(use: Expr) -> Expr:
    if use.is_symbol or not use.tex or "_" not in use.name:
        return use
    text = re.sub(r"\\math[a-z]+|[{}]", "", LETTER_SLOT.sub(r"\1", use.tex))
    text = re.sub(r"\\[A-Za-z]+", lambda command: _WORDS.get(command[0], command[0][1:]), text)

    def argument(slot: re.Match[str]) -> str:
        written = to_text(use.args[int(slot[2]) - 1])
        return f"{slot[1]}({written})" if slot[1] and not written.isalnum() else slot[1] + written

    return symbol(re.sub(r"([_^]?)#(\d)", argument, text))
