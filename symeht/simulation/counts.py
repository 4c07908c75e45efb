"""Drawing the number of mutated positions from one random word, with whole numbers alone."""

from fractions import Fraction

import numpy as np

from symeht.model.mutation import Counts
from symeht.simulation.packing import Words


def given_weights(counts: Counts) -> list[int]:
    """In multiples of 2^-63."""
    weights, total, handed_out = [0] * (counts[-1][0] + 1), Fraction(), 0
    for count, chance in counts:
        total += chance
        weights[count] = int(total * 2**63) - handed_out
        handed_out += weights[count]
    return weights


def coin_weights(n: int, rate: Fraction) -> list[int]:
    """How many of n coins show heads, in multiples of 2^-63, by tossing one coin after another."""
    guard = 2**96
    heads = guard * rate.numerator // rate.denominator
    law = np.array([guard], dtype=object)
    for _ in range(n):
        moved = law * heads // guard
        law = np.append(law - moved, 0) + np.insert(moved, 0, 0)
        if not law[-1]:
            law = law[:-1]
    weights = np.diff(np.cumsum(law) >> 33, prepend=0)
    return [int(weight) for weight in np.trim_zeros(weights, "b")]


def alias_table(weights: list[int], bits: int) -> Words:
    """Walker's alias table in whole numbers, so that each count has exactly its weight out of 2^63."""
    share = 2**63 >> bits
    left = weights + [0] * (2**bits - len(weights))
    table = [(share, slot) for slot in range(2**bits)]
    poor = [slot for slot, weight in enumerate(left) if weight < share]
    rich = [slot for slot, weight in enumerate(left) if weight > share]
    while poor:
        slot, donor = poor.pop(), rich[-1]
        table[slot] = (left[slot], donor)
        left[donor] -= share - left[slot]
        if left[donor] <= share:
            rich.pop()
        if left[donor] < share:
            poor.append(donor)
    return np.array(table, np.int64).ravel()
