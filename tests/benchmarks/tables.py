"""Enclosed times on the real tables against a plain NumPy solve, and the cost of table lookups."""

import tracemalloc
from functools import partial

import numpy as np
from measuring import SHARED, best_rates, best_seconds, head, offspring_rate, row

from symeht import Algorithm, Table, eht


def with_numpy(table):
    """Level by level in floating point, with no error bound."""
    space, ranks = table.space, table._ranks
    order = np.argsort(ranks, kind="stable")
    genotypes = np.array(np.unravel_index(order, space.radices), np.int8)
    odds = np.array([1 / (space.n - 1) / (radix - 1) for radix in space.radices])
    codes, times = np.where(np.arange(space.n) < space.n1, space.n + 1, 1).astype(np.int16), np.zeros(space.size)
    edges, operations = np.divmod(np.arange((space.n + 1) ** 2), space.n + 1)
    chances = (1 - 1 / space.n) ** space.n * odds[0] ** edges * odds[-1] ** operations
    for level in np.split(np.arange(space.size), np.flatnonzero(np.diff(ranks[order])) + 1)[1:]:
        first, end = level[0], level[-1] + 1
        moves = chances[sum(code * (own[level, None] != own[:end]) for code, own in zip(codes, genotypes, strict=True))]
        times[level] = np.linalg.solve(
            np.diag(moves.sum(axis=1)) - moves[:, first:], 1 + moves[:, :first] @ times[:first]
        )
    return times.mean()


def main():
    if not SHARED.is_dir():
        print("skipped: the benchmark tables are not beside the checkout")
        return
    head("Table, bitwise", "symeht (s)", "plain NumPy (s)", "ratio", "symeht's peak (MB)")
    for file, column in ("nasbench201.csv", "cifar10_valid"), ("ecnas_5v_genotypes.csv", "valid_acc"):
        table = Table.read(SHARED / "data" / file, column)
        tracemalloc.start()
        enclosed, peak = eht(table, Algorithm(4)), tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert abs(with_numpy(table) / float(enclosed) - 1) < 1e-6
        ours, plain = best_seconds(partial(eht, table, Algorithm(4)), partial(with_numpy, table), rounds=2)
        row(file, ours, plain, plain / ours, peak >> 20)
    print()
    head("Simulation, bitwise, one thread", "Hamming (offspring/s)", "5-node table", "share")
    for size in 1, 20:
        options = {"runs": 500_000 // size, "max_generations": 100, "threads": 1, "device": "cpu"}
        hamming, looked_up = best_rates(
            *(offspring_rate(each, Algorithm(4, size), **options) for each in (table.space, table))
        )
        row(f"λ = {size}", hamming, looked_up, looked_up / hamming)
