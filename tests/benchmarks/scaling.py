"""Time and peak memory at ten times the usual sizes, each in a process of its own."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from measuring import head, row


def measured(arguments):
    """Seconds for each unit of work, and megabytes."""
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "symeht", *arguments.split(), "--format", "json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        result, (_, _, usage) = json.load(process.stdout), os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    return seconds, usage.ru_maxrss >> 10, result.get("offspring") and 1e9 * result["seconds"] / result["offspring"]


def table(folder, L):
    path, chance = Path(folder, f"table{L}.csv"), random.Random(0)
    rows = (
        f"{''.join(map(str, genotype))},{sum(genotype) + chance.random():.4f}\n"
        for genotype in product(range(L + 1), repeat=6)
    )
    path.write_text("genotype,fitness\n" + "".join(rows))
    return f"--table {path}"


def document(folder, steps):
    path = Path(folder, f"paper{steps}.tex")
    displays = (
        rf"\[ \sum_{{k=1}}^n \frac{{{c}n}}{{k}} = {c} n H_n \le {c} n (1 + \ln n) \]" for c in range(2, 2 + steps // 2)
    )
    path.write_text("% symeht: assume n in Z, n >= 1\n" + "\n".join(displays))
    return path


def main():
    simulate = "simulate --mutation bitwise --threads 1 --device cpu"
    head("Grown", "From, to", "Seconds", "Peak MB", "ns an offspring")
    with tempfile.TemporaryDirectory() as folder:
        for name, sizes, commands in [
            (
                "n",
                "26, 260",
                [f"{simulate} --lambda 20 --n1 {21 * f} --n2 {5 * f} --L 2 --runs {100_000 // f}" for f in (1, 10)],
            ),
            (
                "λ",
                "100, 1,000",
                [f"{simulate} --space nasbench101 --lambda {size} --runs 10000" for size in (100, 1000)],
            ),
            (
                "runs",
                "1e5, 1e6",
                [f"{simulate} --space nasbench101 --lambda 20 --runs {runs}" for runs in ("1e5", "1e6")],
            ),
            ("n in `bounds`", "26, 260", [f"bounds --mutation 4 --lambda 20 --n1 {n}" for n in (26, 260)]),
            ("rows in `simulate`", "15,625, 117,649", [f"{simulate} {table(folder, L)} --runs 1e5" for L in (4, 6)]),
            ("rows in `eht`", "15,625, 117,649", [f"eht --mutation 4 {table(folder, L)}" for L in (4, 6)]),
            ("steps in `check`", "40, 400", [f"check {document(folder, steps)}" for steps in (40, 400)]),
        ]:
            columns = zip(*map(measured, commands), strict=True)
            row(name, sizes, *(", ".join(f"{value:.4g}" for value in column if value) for column in columns))
