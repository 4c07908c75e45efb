"""The CPU kernel against the plain C simulator and DEAP, on (21, 5, 2)."""

import json
import random
import subprocess
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from itertools import product

from measuring import SHARED, best_rates, head, offspring_rate, row

from symeht import Algorithm, Space

SPACE = Space(21, 5, 2)


def plain_c(program, *arguments):
    result = json.loads(subprocess.check_output([program, *map(str, arguments)]))
    return result["offspring"] / result["seconds"]


def with_deap(size, runs):
    """Bitwise mutation as DEAP's users would write it."""
    from deap import base, tools

    class Fitness(base.Fitness):
        weights = (-1.0,)

    class Genotype(list):
        def __init__(self, values):
            super().__init__(values)
            self.fitness = Fitness((len(self) - self.count(0),))

    def child(parent):
        pairs = zip(parent, SPACE.radices, strict=True)
        return Genotype(
            (own + random.randrange(1, radix)) % radix if random.random() < 1 / 26 else own for own, radix in pairs
        )

    started, offspring = time.perf_counter(), 0
    for _ in range(runs):
        parents = [Genotype(map(random.randrange, SPACE.radices)) for _ in range(size)]
        while all(parent.fitness.values[0] for parent in parents):
            parents = tools.selBest([*map(child, parents), *parents], size)
            offspring += size
    return offspring / (time.perf_counter() - started)


def main():
    source = SHARED / "baseline/plain_ea.c"
    if not source.exists():
        print(f"skipped: {source.name} is not beside the checkout")
        return
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/plain_ea"
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program, "-lm"], check=True)
        head("Operator", "λ", "plain C (offspring/s)", "one thread", "over C", "two threads over one")
        for mutation, size in product(["one-bit", "bitwise"], [7, 20, 100]):
            ours = partial(offspring_rate, SPACE, Algorithm(mutation, size), runs=2_000_000 // size, device="cpu")
            peer = partial(plain_c, program, mutation, size, 400_000 // size)
            c, one, two = best_rates(peer, ours(threads=1), ours(threads=2), rounds=9)
            row(mutation, size, c, one, one / c, two / one)
    if find_spec("deap"):
        ours = offspring_rate(SPACE, Algorithm("bitwise", 20), runs=100_000, device="cpu", threads=1)
        deap, one = best_rates(partial(with_deap, 20, 100), ours, rounds=2)
        print(f"\nDEAP, bitwise, λ = 20: {deap:.2g} offspring/s; one thread is {one / deap:.0f} times that")
