"""Timing that a noisy machine does not distort: contestants take turns, and each keeps its best."""

import time
from pathlib import Path

SHARED = Path(__file__).parents[3] / "shared"


def best_rates(*contestants, rounds=5):
    return [max(rates) for rates in zip(*([run() for run in contestants] for _ in range(rounds)), strict=True)]


def best_seconds(*contestants, rounds=3):
    def rate_of(work):
        def rate():
            started = time.perf_counter()
            work()
            return 1 / (time.perf_counter() - started)

        return rate

    return [1 / rate for rate in best_rates(*map(rate_of, contestants), rounds=rounds)]


def offspring_rate(*model, **options):
    """A contestant: offspring a second in symeht's simulator."""
    import symeht

    def rate():
        result = symeht.simulate(*model, **options)
        return result.offspring / result.seconds

    return rate


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def head(*cells):
    row(*cells)
    row(*["---"] * len(cells))
