"""Every example in the README and the docs runs: `pycon` blocks as doctests, `console` blocks as commands.

A block that follows `<!-- file: NAME -->` is written to that file first. `...` stands for any output.
"""

import doctest
import re
import shlex

import pytest
from support import ROOT

import symeht

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)```", re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if re.search("```(pycon|console)", page.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for file, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            (tmp_path / file).write_text(text, encoding="utf-8")
        elif language == "pycon":
            test, complaints = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0), []
            doctest.DocTestRunner(optionflags=FLAGS, verbose=False).run(test, out=complaints.append, clear_globs=False)
            assert not complaints, "".join(complaints)
            names = test.globs
        elif language == "console":
            for command, expected in re.findall(r"^\$ symeht (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                outcome = cli("", *shlex.split(command))
                printed = outcome.out + outcome.err * (outcome.status == 2)
                assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"{command}\n{printed}"


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([\w./-]+\.\w+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_api_page_names_everything_public():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert [name for name in symeht.__all__ if not re.search(rf"`{name}\b", page)] == []
