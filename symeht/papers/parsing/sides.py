r"""Where a side of a relation starts or ends, if something that is no comparison is joined to it."""

import re

from symeht.papers.parsing.brackets import split_at
from symeht.papers.tex_source.tokens import Token, commands, spelled
from symeht.papers.tex_source.vocabulary import ARROWS, GUESS, TEXT

_GIVES_REASON = re.compile(rf"{TEXT}(by|since|because|using|from|see|due to)\b", re.IGNORECASE)
_SAYS_MORE = ARROWS | commands("in xrightarrow")


def left_side(tokens: list[Token]) -> list[Token]:
    r"""The b of a \to b = c. An arrow after a single token or after a colon is hardly that of a limit."""
    before, *rest = split_at(tokens, ARROWS)
    if len(rest) != 1 or len(before) < 2 or not rest[0] or len(split_at(before, [":", r"\colon", ","])) > 1:
        return tokens
    arrow = tokens[len(before)]
    return [*rest[0], arrow._replace(text=f"{GUESS}what comes before {arrow.text} is not read")]


def right_side(tokens: list[Token]) -> list[Token]:
    r"""The b of a = b \to 0, of a = b \in S, and of a = b (\text{by the lemma})."""
    if spelled(tokens[-3::2]) == "()" and _GIVES_REASON.match(tokens[-2].text):
        return [*tokens[:-3], tokens[-2]._replace(text=f"{GUESS}the reason in brackets is not read")]
    side, *rest = split_at(tokens, _SAYS_MORE)
    if not side or not rest:
        return tokens
    sign = tokens[len(side)]
    return [*side, sign._replace(text=f"{GUESS}what follows {sign.text} is not read")]
