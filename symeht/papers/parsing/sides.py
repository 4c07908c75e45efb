r"""Where a side of a relation ends, if something that is no comparison goes on from it."""

import re

from symeht.papers.parsing.brackets import split_at
from symeht.papers.tex_source.tokens import Token, commands, spelled
from symeht.papers.tex_source.vocabulary import GUESS, TEXT

_GIVES_REASON = re.compile(rf"{TEXT}(by|since|because|using|from|see|due to)\b", re.IGNORECASE)
_SAYS_MORE = commands("in to rightarrow longrightarrow xrightarrow")


def right_side(tokens: list[Token]) -> list[Token]:
    r"""The b of a = b \to 0, of a = b \in S, and of a = b (\text{by the lemma})."""
    if spelled(tokens[-3::2]) == "()" and _GIVES_REASON.match(tokens[-2].text):
        return [*tokens[:-3], tokens[-2]._replace(text=f"{GUESS}the reason in brackets is not read")]
    side, *rest = split_at(tokens, _SAYS_MORE)
    if not side or not rest:
        return tokens
    sign = tokens[len(side)]
    return [*side, sign._replace(text=f"{GUESS}what follows {sign.text} is not read")]
