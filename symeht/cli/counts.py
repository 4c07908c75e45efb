"""Reading --counts: an operator given by the weights of its number of mutated positions."""

import re

from symeht.errors import InputError
from symeht.runtimes.model.mutation import CountRule


def read_counts(text: str) -> dict[int, str] | CountRule:
    if ":" not in text:
        from symeht.runtimes.lemmas.own_formulas import CountFormula

        return CountFormula.from_text(text)
    pairs = [part.partition(":") for part in text.split(",")]
    if not all(count.strip().isdecimal() and len(count) < 10 and colon for count, colon, _ in pairs):
        raise InputError(f"write --counts as pairs such as 1:3,2:1, not {text[:40]!r}")
    weights = {int(count): weight for count, _, weight in pairs}
    if len(weights) < len(pairs):
        raise InputError("--counts names a number of positions twice")
    if any(re.search(r"(?<!\d)[A-Za-z]|[A-DF-Za-df-z]", weight) for weight in weights.values()):  # not the e of 1e3
        from symeht.runtimes.lemmas.own_formulas import CountFormula

        return CountFormula.from_pairs(weights)
    return weights
