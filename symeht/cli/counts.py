"""Reading --counts: an operator given by the weights of its number of mutated positions."""

from symeht.errors import InputError
from symeht.model.mutation import CountRule


def read_counts(text: str) -> dict[int, str] | CountRule:
    pairs = [part.partition(":") for part in text.split(",")]
    if not all(count.strip().isdecimal() and len(count) < 10 and colon for count, colon, _ in pairs):
        raise InputError(f"write --counts as pairs such as 1:3,2:1, not {text[:40]!r}")
    weights = {int(count): weight for count, _, weight in pairs}
    if len(weights) < len(pairs):
        raise InputError("--counts names a number of positions twice")
    return weights
