"""Perturbed order and probability claims against independent evaluation: `orders.py orders|chance COUNT [SEED]`."""

import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
import chance_campaign
import order_campaign

import symeht


def order_trial(generator):
    claim, truth = order_campaign.claim_and_truth(generator)
    start = time.monotonic()
    (step,) = symeht.check(claim, order_campaign.WHOLE, growing="n").steps
    return claim, step, time.monotonic() - start, step.verdict == {True: "refuted", False: "proved"}.get(truth), truth


def chance_trial(generator):
    law, assume, claim = chance_campaign.perturbed(generator)
    start = time.monotonic()
    (step,) = symeht.check(claim, assume).steps
    return claim, step, time.monotonic() - start, chance_campaign.is_wrong(law, claim, step, generator), bool(law)


def main(kind, count, seed="0"):
    generator, tally, times = random.Random(int(seed)), Counter(), []
    for _ in range(int(count)):
        claim, step, seconds, is_wrong, group = {"orders": order_trial, "chance": chance_trial}[kind](generator)
        tally[f"{group}: {'WRONG' if is_wrong else step.verdict}"] += 1
        times.append(seconds)
        if is_wrong or step.verdict not in ("proved", "refuted"):
            print("WRONG" if is_wrong else "open", step.verdict, claim, "|", step.reason[:70], flush=True)
    print(dict(sorted(tally.items())), f"median {statistics.median(times):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
