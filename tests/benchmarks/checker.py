"""The checker on the claims of `tests/proofs`, against the release, which is taken from the git history."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import head, row

ROOT = Path(__file__).parents[2]
RELEASE = "039759e"


def time_claims():
    """In a process of its own, with whichever symeht is first on the path."""
    from symeht import InputError, check

    check("x <= x")
    found = []
    for claim, assume in json.load(sys.stdin):
        started = time.perf_counter()
        try:
            verdict = check(claim, assume).verdict.value
        except InputError:  # the release does not read every function
            verdict = "unknown"
        found.append((verdict, time.perf_counter() - started))
    print(json.dumps(found))


def results(package, claims):
    options = {"env": os.environ | {"PYTHONPATH": str(package)}, "input": json.dumps(claims), "text": True}
    return json.loads(subprocess.check_output([sys.executable, __file__], **options))


def main():
    sys.path.append(str(ROOT / "tests"))
    from support import listed_claims

    claims = [[claim, assume] for _, claim, assume in listed_claims("claims.txt")]
    with tempfile.TemporaryDirectory() as release:
        subprocess.run(f"git -C '{ROOT}' archive {RELEASE} symeht | tar -x -C '{release}'", shell=True, check=True)
        runs = {"this version": results(ROOT, claims), "the release": results(release, claims)}
    decided = [place for place in range(len(claims)) if all(run[place][0] != "unknown" for run in runs.values())]
    head("Version", "proved", "refuted", "unknown", "median s", f"s for the {len(decided)} that both decide")
    for name, run in runs.items():
        counts = [sum(verdict == kind for verdict, _ in run) for kind in ("proved", "refuted", "unknown")]
        row(name, *counts, statistics.median(seconds for _, seconds in run), sum(run[place][1] for place in decided))


if __name__ == "__main__":
    time_claims()
