"""The CPU kernel against the plain C simulator, on (21, 5, 2)."""

import json
import subprocess
import tempfile
from functools import partial
from itertools import product

from measuring import SHARED, best_rates, head, offspring_rate, row

from symeht import Algorithm, Space

SPACE = Space(21, 5, 2)


def plain_c(program, *arguments):
    result = json.loads(subprocess.check_output([program, *map(str, arguments)]))
    return result["offspring"] / result["seconds"]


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
            c, one, two = best_rates(peer, ours(threads=1), ours(threads=2))
            row(mutation, size, c, one, one / c, two / one)
