"""Genotypes as 32-bit words: the edges one bit each, then the operations in fields that never straddle two words.

In a space of mixed alphabets each field is as wide as its position needs, and the kernels look it up.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symeht.runtimes.model.space import Space, is_mixed

# Each word has these masks: the optimum, the fields' top bits, their other bits, the edges, and the given parent.
OPTIMUM, TOP_BITS, LOW_BITS, EDGES, PARENT, MASKS = range(6)
# A place is one number. From these bits on it has a position's number of other values, one of them, its field's
# shift, and its word.
OTHERS_AT, VALUE_AT, SHIFT_AT, WORD_AT = 0, 8, 16, 21

Words = NDArray[np.int64]
Integers = NDArray[np.int32]


class Field(NamedTuple):
    word: int
    shift: int
    mask: int
    others: int


class Layout(NamedTuple):
    """Every word is cut into fields at the same places as the one in which the edges end.

    So a kernel finds an operation by arithmetic, with no lookup.
    """

    field_bits: int
    padding: int  # unused bits before a word's first field
    slots: int  # fields in a word
    first_slot: int  # that of the first operation


def layout_of(space: Space) -> Layout:
    bits = space.L.bit_length() if space.n2 else 1
    first_slot, padding = divmod(space.n1 % 32, bits)
    return Layout(bits, padding, (32 - padding) // bits, first_slot)


def fields_of(space: Space) -> list[Field]:
    if is_mixed(space):
        return _mixed_fields(space)
    layout = layout_of(space)
    fields = [Field(*divmod(edge, 32), 1, 1) for edge in range(space.n1)]
    for operation in range(space.n2):
        further, slot = divmod(layout.first_slot + operation, layout.slots)
        shift = layout.padding + slot * layout.field_bits
        fields.append(Field(space.n1 // 32 + further, shift, (1 << layout.field_bits) - 1, space.L))
    return fields


def _mixed_fields(space: Space) -> list[Field]:
    fields, word, shift = [], 0, 0
    for radix in space.radices:
        bits = (radix - 1).bit_length()
        if shift + bits > 32:
            word, shift = word + 1, 0
        fields.append(Field(word, shift, (1 << bits) - 1, radix - 1))
        shift += bits
    return fields


def places_of(fields: list[Field], by_neighbour: bool) -> Integers:
    """One for each position, and then one for each choice that a mutation has."""
    positions = [field.others << OTHERS_AT | field.shift << SHIFT_AT | field.word << WORD_AT for field in fields]
    if not by_neighbour:
        return np.array(positions + positions, np.int32)
    pairs = zip(positions, fields, strict=True)
    choices = [place | value << VALUE_AT for place, field in pairs for value in range(field.others)]
    return np.array(positions + choices, np.int32)


def class_digits(space: Space) -> list[int]:
    """A class is one number, in which each wrong position of a group counts this much."""
    digits = [1]
    for group in reversed(space.groups[1:]):
        digits.insert(0, digits[0] * (group.positions + 1))
    return digits


def class_masks(space: Space, fields: list[Field]) -> Integers:
    """For each group but the last: how much more than 1 a wrong position counts, and its fields in each word."""
    rows, rest = [], iter(fields)
    for group, digit in zip(space.groups[:-1], class_digits(space), strict=False):
        masks = [0] * (fields[-1].word + 1)
        for field in islice(rest, group.positions):
            masks[field.word] |= field.mask << field.shift
        rows.append([digit - 1, *masks])
    return np.array(rows, np.uint32).view(np.int32).ravel()


def masks_of(space: Space, fields: list[Field], parent: Sequence[int]) -> Integers:
    masks = [[0] * MASKS for _ in range(fields[-1].word + 1)]
    edges = 0 if is_mixed(space) else space.n1
    for position, field in enumerate(fields):
        low = field.mask >> 1
        is_edge = int(position < edges)
        values = {OPTIMUM: 1, TOP_BITS: low + 1, LOW_BITS: low, EDGES: is_edge, PARENT: parent[position]}
        for place, value in values.items():
            masks[field.word][place] |= value << field.shift
    return np.array(masks, np.uint32).view(np.int32).ravel()


def unpacked(fields: Sequence[Field], words: Words) -> Words:
    """Each one-word genotype's values, as a row. Bits that no genotype has give the highest value."""
    return np.column_stack([np.minimum(words >> field.shift & field.mask, field.others) for field in fields])
