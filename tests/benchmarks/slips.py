"""How many planted slips `check` finds in real papers, and how much of them it checks. docs/papers.md has the method.

.venv/bin/python tests/benchmarks/slips.py PAPER.tex ...
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from planting import a_slip, is_calculation, links_in

from symeht.checking.model_names import ModelNames
from symeht.errors import InputError
from symeht.papers.steps.claim import Claim, with_chance_apart
from symeht.papers.steps.judging.statuses import examine
from symeht.papers.steps.reading.latex_source import read_latex
from symeht.papers.steps.results import FAULT
from symeht.papers.steps.running.fingerprints import Fingerprint
from symeht.papers.steps.running.pool import in_parallel, usable_cores
from symeht.papers.steps.running.processes import Failure
from symeht.papers.tex_source.expansion.api import Manuscript
from symeht.papers.tex_source.expansion.roots import folders_above, root_of

FINDINGS, PASSES = ("refuted", "suspect"), ("proved", "tested")
SOURCES = (".tex", ".sty", ".cls", ".def", ".toml", ".tikz", ".pdf_tex")


def copy_of(paper, folder):
    """With all that the checker may read: the folder of a chapter's root, and the packages above that."""
    home = (root_of(paper) or paper).resolve().parent
    above = folders_above(home)[1:]
    packages = [file for each in above for pattern in ("*.sty", "*.cls") for file in each.glob(pattern)]
    top = above[-1] if above else home
    for file in (*home.rglob("*"), *packages):
        if file.suffix in SOURCES and file.is_file():
            target = Path(folder, file.relative_to(top))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    return Path(folder, paper.relative_to(top))


def twin_of(file, paper, copy):
    """The file that is to `copy` as this one is to `paper`."""
    return Path(os.path.normpath(copy.parent / os.path.relpath(file, paper.parent)))


def plant(slip, paper, copy):
    """Returns the file of the copy that has it."""
    file = twin_of(slip.token.file, paper, copy)
    file.write_text(slip.planted_in(file.read_text(encoding="utf-8-sig")), encoding="utf-8")
    return file


def timed_check(paper, options, cache):
    """As an author runs it. The steps are None if it failed."""
    command = [sys.executable, "-m", "symeht", "check", str(paper), "--format=json", f"--timeout={options.timeout}"]
    start, environment = time.monotonic(), os.environ | {"XDG_CACHE_HOME": cache, "SYMEHT_TRACEBACK": "1"}
    result = subprocess.run([*command, f"--jobs={options.jobs}"], env=environment, capture_output=True, text=True)
    if result.returncode not in (0, 1, 3):
        print(f"  crash: {result.stderr.strip().splitlines()[-1:]}")
        return None, 0
    if "Traceback" in result.stderr:  # perhaps of an inline formula, which is not among the steps
        print(result.stderr)
    return json.loads(result.stdout)["steps"], time.monotonic() - start


def unchanged_run(paper, slips, options, totals):
    """The steps of the paper as it is. The second run follows an edit that also shifts every line."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        copy = copy_of(paper, folder)
        steps, first = timed_check(copy, options, cache)
        if steps is None:
            totals["crashes"] += 1
            return []
        edited = plant(slips[0], paper, copy) if slips else copy
        edited.write_text("\n" + edited.read_text(encoding="utf-8-sig"), encoding="utf-8")
        _, second = timed_check(copy, options, cache)
    own = [step for step in steps if not is_hypothesis(step)]
    shown = Counter(step["status"] for step in own if not step["inline"])
    totals.update(shown)
    totals.update(first=first, second=second, displayed=shown.total(), inline=sum(step["inline"] for step in own))
    print(f"  {shown.total()} display steps: {dict(shown.most_common())}; {first:.1f} s, then {second:.1f} s")
    for step in steps:
        step["file"] = str(twin_of(step["file"], copy, paper))
        is_crash = step["reason"].startswith(FAULT)
        totals.update(crashes=int(is_crash), findings=int(step["status"] in FINDINGS))
        if is_crash or step["status"] in FINDINGS:
            print(f"  {step['file']}:{step['line']}:{step['column']}: {step['status']}: {step['claim']}")
            print(f"      {step['reason']}" + (f"; repair: {step['repair']}" if step["repair"] else ""))
    return steps


def is_hypothesis(step):
    """What a proof has assumed is listed among the steps, but is none of the paper's."""
    return step["status"] == "premise" and (step["inline"] or step["reason"].startswith("it counts"))


def outcome_of(slip, paper, unchanged, seconds):
    """The status and the reason of each step that the slip has changed, in the lines where a finding counts."""
    with tempfile.TemporaryDirectory() as folder:
        copy = copy_of(paper, folder)
        file = str(plant(slip, paper, copy))
        found = []
        for step in read_latex(copy, (), ModelNames).steps:
            place = step.place if isinstance(step, Claim) else step
            if place.file != file or place.line not in slip.lines:
                continue
            if not isinstance(step, Claim):
                found.append((step.status.value, step.reason))
            elif Fingerprint(step).digest not in unchanged:
                verdict = examine(with_chance_apart(step), seconds).step
                found.append((verdict.status.value, verdict.reason))
    return found


def planted_run(paper, slips, steps, options, totals):
    before = {(step["file"], step["line"], step["column"]): step["status"] for step in steps}
    flagged = {place[:2] for place, status in before.items() if status in FINDINGS}
    slips = [slip for slip in slips if not any((slip.token.file, line) in flagged for line in slip.lines)]
    slips = slips[: options.slips]
    claims = [step for step in read_latex(paper, (), ModelNames).steps if isinstance(step, Claim)]
    unchanged = {Fingerprint(claim).digest for claim in claims}
    work = {at: partial(outcome_of, slip, paper, unchanged, options.timeout) for at, slip in enumerate(slips)}
    for at, outcome in sorted(in_parallel(work, options.jobs, 30 * options.timeout + 60)):
        slip, sign = slips[at], slips[at].link.sign
        if isinstance(outcome, Failure):
            totals["crashes"] += 1
            outcome = [("crash", outcome.cause)]
        status = before.get((sign.file, sign.line, sign.column), "unread")
        is_found = any(each in FINDINGS for each, _ in outcome)
        groups = ["may stay true"]
        if slip.is_surely_false:
            groups = ["false", slip.kind, *(["false, passed before"] if status in PASSES else [])]
            groups += [] if slip.may_be_absorbed else ["false, no order term"]
            groups += [] if slip.old == "=" else ["false, still its kind of relation"]
        totals.update(("planted", group) for group in groups)
        totals.update(("found", group) for group in groups if is_found)
        if options.verbose or (not is_found and (slip.is_surely_false or "crash" in dict(outcome))):
            said = "; ".join(f"{each} ({reason[:100]})" if reason else each for each, reason in outcome)
            where = f"{slip.token.file}:{slip.token.line}:{slip.token.column}"
            change = f"{slip.kind}, {slip.old} -> {slip.new.strip()}"
            print(f"  {'found' if is_found else 'missed'} {where}: {change}; was {status}, is {said or 'the same'}")


def measure(paper, options, totals):
    print(paper, flush=True)
    links, unsplit = links_in(Manuscript(paper).tokens)
    generator = random.Random(f"{options.seed} {paper.name}")
    calculations = list(filter(is_calculation, links))
    slips = [slip for link in calculations if (slip := a_slip(link, generator))]
    generator.shuffle(slips)
    totals.update(links=len(links), calculations=len(calculations), unsplit=unsplit)
    if options.count:
        print(f"  {len(links)} displayed links, {len(calculations)} calculation steps")
    elif steps := unchanged_run(paper, slips, options, totals):
        planted_run(paper, slips, steps, options, totals)


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.1%})" if whole else "none"


def report(totals):
    def found(group):
        return share(totals["found", group], totals["planted", group])

    checked = sum(totals[status] for status in (*FINDINGS, *PASSES))
    rows = {
        "slips flagged: changed equations and reversed inequalities": found("false"),
        "... in steps without an order term": found("false, no order term"),
        "... other than < for =": found("false, still its kind of relation"),
        "... in steps that were proved or tested unchanged": found("false, passed before"),
        **{f"... {kind}": found(kind) for kind in "sign constant index limit exponent letter relation".split()},  # noqa: SIM905
        "other changes, which may stay true": found("may stay true"),
        "display steps proved, refuted, tested or suspect": share(checked, totals["displayed"]),
        **{f"... {status}": totals[status] for status in (*PASSES, *FINDINGS, "premise", "unchecked")},
        "findings on the unchanged papers, per step": share(totals["findings"], totals["displayed"] + totals["inline"]),
        "crashes": totals["crashes"],
        "seconds: first run, and after one edit": f"{totals['first']:.0f}, {totals['second']:.0f}",
        "calculation steps among the displayed links": share(totals["calculations"], totals["links"]),
        "displays that could not be split into links": totals["unsplit"],
    }
    print("\n| Figure | Value |\n|---|---|", *(f"| {name} | {value} |" for name, value in rows.items()), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", nargs="+", type=Path, metavar="PAPER.tex")
    parser.add_argument("--slips", type=int, default=25, help="at most so many in each paper, one to a step")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=10.0, help="of each step")
    parser.add_argument("--jobs", type=int, default=usable_cores())
    parser.add_argument("--verbose", action="store_true", help="list every slip, not only the false ones missed")
    parser.add_argument("--count", action="store_true", help="only count the steps, and judge nothing")
    options, totals = parser.parse_args(), Counter()
    for paper in options.papers:
        try:
            measure(paper.resolve(), options, totals)
        except InputError as error:
            print(f"  refused: {error}")
    report(totals)


if __name__ == "__main__":
    main()
