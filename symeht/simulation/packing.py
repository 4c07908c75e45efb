"""Genotypes as 64-bit words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symeht.model.space import Space

MOVE_LENGTH = 18

Words = NDArray[np.int64]


class Field(NamedTuple):
    word: int
    shift: int
    mask: int
    others: int


def fields_of(space: Space) -> list[Field]:
    """Pack the positions into 64-bit words; none straddles two."""
    fields, word, shift = [], 0, 0
    for radix in space.radices:
        bits = (radix - 1).bit_length()
        if shift + bits > 64:
            word, shift = word + 1, 0
        fields.append(Field(word, shift, (1 << bits) - 1, radix - 1))
        shift += bits
    return fields


def masks_of(space: Space, fields: list[Field], parent: Sequence[int]) -> Words:
    masks = [[0] * 5 for _ in range(fields[-1].word + 1)]
    for position, field in enumerate(fields):
        low = field.mask >> 1
        for place, value in enumerate((1, low + 1, low, int(position < space.n1), parent[position])):
            masks[field.word][place] |= value << field.shift
    return np.array(masks, np.uint64).view(np.int64).ravel()


def unpacked(fields: Sequence[Field], words: Words) -> Words:
    """Each one-word genotype's values, as a row. Bits that no genotype has give the highest value."""
    return np.column_stack([np.minimum(words >> field.shift & field.mask, field.others) for field in fields])


def move_table(fields: Words, others: int) -> Words:
    """For one-word genotypes with fields of up to 4 bits: `others` moves for each field, each `MOVE_LENGTH` long.

    A move holds what to xor for each value of the 4 bits at the field's shift, then that shift, then the field's bits.
    """
    _, shift, mask, own_others = fields.reshape(-1, 4).T[:, :, None, None]
    old, new = np.arange(16) & mask, np.arange(others)[:, None] * own_others // others
    changes = (old ^ (new + (new >= old))) << shift
    ends = (np.broadcast_to(end, (*changes.shape[:2], 1)) for end in (shift, mask << shift))
    return np.concatenate([changes, *ends], axis=2).ravel()
