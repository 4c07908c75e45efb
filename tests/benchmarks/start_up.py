"""Whole processes against the time that SymPy takes to load."""

import subprocess
import sys
from functools import partial

from measuring import best_seconds, head, row

COMMANDS = [
    ["formula", "step", "--mutation", "bitwise"],
    ["formula", "step", "--mutation", "bitwise", "--space", "nasbench101", "--at", "d1=4,d2=2,k=-1"],
    ["check", "sum(n/k, k, 1, n) = n*H(n)", "--assume", "n in Z, n >= 1"],
    ["check", "(1-1/n)^(n-1) >= 1/e", "--assume", "n in Z, n >= 2"],
]


def main():
    run = partial(subprocess.run, check=True, capture_output=True)
    head("Command", "seconds", "over `import sympy`")
    for command in COMMANDS:
        ours, peer = best_seconds(
            partial(run, [sys.executable, "-m", "symeht", *command]),
            partial(run, [sys.executable, "-c", "import sympy"]),
            rounds=7,
        )
        row(f"`{' '.join(command[:4])}{' ...' * (len(command) > 4)}`", ours, ours / peer)
