"""What several test files need: the reference data, outside tools, and LaTeX."""

import json
import os
import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

from symeht import Algorithm, Mutation, Space

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data is not beside the checkout")


def reference(file, key=None, folder="reference"):
    """The rows of a reference file as test parameters; a skipped one if the file is absent."""
    if not SHARED.is_dir():
        return [pytest.param(None, marks=needs_shared)]
    rows = json.loads((SHARED / folder / file).read_text())
    return rows[key] if key else rows


def listed_claims(file):
    """Rows of truth, claim and assumptions, in which `n: 2` abbreviates `n in Z, n >= 2`."""
    lines = [line for line in (ROOT / "tests" / "proofs" / file).read_text().splitlines() if line[0] != "#"]
    return [[re.sub(r"(\w+): (\d+)", r"\1 in Z, \1 >= \2", cell.strip()) for cell in line.split("|")] for line in lines]


def claims_by_setting(file):
    """Rows of truth, claim, assumptions and what grows."""
    rows, assume, growing = [], "", ""
    for word, _, rest in (line.partition(" ") for line in (ROOT / "tests" / "proofs" / file).read_text().splitlines()):
        if word == "assume":
            assume, _, growing = rest.partition(" as ")
        elif word != "#":
            rows.append((word == "true", rest, assume, growing or None))
    return rows


def space_in(row):
    return Space(row["n1"], row["n2"], row["L"])


def algorithm_in(row):
    mutation = Mutation(row.get("mutation", "one-bit"), q=row.get("q"))
    return Algorithm(mutation, row.get("lambda", 1), ties=row.get("ties", "offspring"), init=row.get("init", "iid"))


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def tool(name):
    return shutil.which(name) or missing(name)


def require_tex_package(name, suffix="sty"):
    if subprocess.run([tool("kpsewhich"), f"{name}.{suffix}"], capture_output=True).returncode:
        missing(f"LaTeX's {name} package")


def fraction(number):
    assert number.is_Rational, number
    return Fraction(number.p, number.q)


def compile_latex(file):
    """Returns how many points too wide each overfull line is."""
    command = [tool("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", file.name]
    result = subprocess.run(command, cwd=file.parent, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:]
    return [float(points) for points in re.findall(r"Overfull \\hbox \(([\d.]+)pt", result.stdout)]
