"""Steps in worker processes, and their verdicts on disk."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from support import ROOT

from symeht import InputError, check
from symeht.papers.steps.running import api, cache
from symeht.papers.steps.running.pool import in_parallel
from symeht.papers.steps.running.processes import Failure

PAPER = r"""Let $x > 2$. Then \[ x^2 > 2x. \]
\section{Next}
In one case $y > 1$.
\[ y^2 \ge y \]
\[ \sum_{i=1}^m (s_{i+1} - s_i) = s_{m+1} + s_1 \]
\[ 2 + 2 = 5 \]
"""


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "a.tex").write_text(PAPER)
    return tmp_path / "a.tex"


def entries():
    return sorted(cache.user_folder().glob("*.json"))


def forbid_judging(monkeypatch):
    monkeypatch.setattr(api, "examine", lambda *_: 1 / 0)


def test_any_number_of_jobs_gives_the_same_steps(paper):
    assert check(paper, jobs=1).steps == check(paper, jobs=3).steps
    assert not entries()
    for jobs in 0, 1.5, 10**6:
        with pytest.raises(InputError):
            check(paper, jobs=jobs)


def test_steps_are_judged_without_fork(paper, monkeypatch):
    expected = [step.status for step in check(paper).steps]
    monkeypatch.delattr(os, "fork")
    assert [step.status for step in check(paper, jobs=1).steps] == expected


def test_a_crash_a_death_and_a_hang_cost_one_piece_each():
    work = [partial(divmod, 1, 0), partial(os._exit, 1), partial(time.sleep, 600), partial(abs, -1)]
    results = dict(in_parallel(dict(enumerate(work)), 2, 3))
    assert results == {
        0: Failure("ZeroDivisionError"),
        1: Failure("its process died"),
        2: Failure("it did not end", is_hang=True),
        3: 1,
    }


def test_a_step_that_crashes_is_unchecked_and_not_cached(paper, monkeypatch):
    forbid_judging(monkeypatch)
    proof = check(paper, cache=True)
    assert {step.status for step in proof.steps} == {"unchecked"} and "symeht failed" in repr(proof)
    assert not entries()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(number):
    program = """
import os, time
from symeht.papers.steps.running.pool import in_parallel
def work():
    os.fork()
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(600)
list(in_parallel({0: work, 1: work}, 2, 600))
"""
    with subprocess.Popen(
        [sys.executable, "-c", program],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        assert all(parent.stdout.readline() for _ in range(4))
        parent.send_signal(number)
        parent.communicate(timeout=120)  # the pipe stays open while any of them lives


def test_cached_steps_follow_their_lines(paper, monkeypatch):
    check(paper, cache=True)
    paper.write_text("\n\n  " + PAPER.replace("\\section", "\n\\section"))
    fresh = check(paper)
    forbid_judging(monkeypatch)
    reused = check(paper, cache=True)
    assert reused.steps == fresh.steps and reused.premises[0].line == 3
    assert "Let x > 2" in reused.explain()


def test_a_line_in_a_cached_reason_is_moved(paper, monkeypatch):
    def citing(claim, _seconds):
        outcome = api._failed(claim, Failure(f"see line {claim.place.line}"))
        return outcome.judgement

    monkeypatch.setattr(api, "examine", citing)
    check(paper, cache=True)
    paper.write_text("\n" * 7 + PAPER)
    forbid_judging(monkeypatch)
    assert all(f"(see line {step.line})" in step.reason for step in check(paper, cache=True).steps)


def test_an_edit_a_timeout_or_new_code_is_judged_again(paper, monkeypatch):
    def crashed(**options):
        return [step.line for step in check(paper, cache=True, **options).steps if "symeht failed" in step.reason]

    assert crashed() == []
    forbid_judging(monkeypatch)
    assert crashed(timeout=9) == [1, 4, 5, 6]
    paper.write_text(PAPER.replace("= 5", "= 4"))
    assert crashed() == [6]
    monkeypatch.setattr(cache, "_source_digest", lambda: "other")
    assert crashed() == [1, 4, 5, 6]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:40],
        lambda text: "[" * 100_000,
        lambda text: "7",
        lambda text: text.replace("refuted", "proved"),
        lambda text: json.dumps(json.loads(text.replace("refuted", "proved")) | {"version": 2}),
    ],
)
def test_a_damaged_entry_is_ignored(paper, damage):
    paper.write_text(r"\[ 2 + 2 = 5 \]")
    check(paper, cache=True)
    (entry,) = entries()
    entry.write_text(damage(entry.read_text()))
    assert check(paper, cache=True).verdict == "refuted"


def test_what_ran_out_of_time_expires(paper, monkeypatch):
    paper.write_text(r"\[ x^{20} + y^{20} \ge x y - 1 \]")
    assert check(paper, cache=True, timeout=1e-4).verdict != "proved"
    (entry,) = entries()
    expires = json.loads(entry.read_text())["expires"]
    monkeypatch.setattr(time, "time", lambda: expires + 1)
    forbid_judging(monkeypatch)
    assert "symeht failed" in check(paper, cache=True, timeout=1e-4).steps[0].reason


def test_the_cache_is_bounded(paper, monkeypatch):
    check(paper, cache=True)
    monkeypatch.setattr(cache, "MAX_BYTES", 2 * 4096)
    cache.prune(cache.user_folder())
    assert len(entries()) == 2


def test_the_command_caches_files_unless_it_must_not_or_cannot(paper, cli, monkeypatch):
    assert cli("check --no-cache", paper).status == 1 and cli("check 1<2").status == 0 and not entries()
    assert cli("check", paper).status == 1 and entries()
    monkeypatch.setenv("XDG_CACHE_HOME", str(paper))
    assert cli("check", paper)[::2] == (1, "")


def test_cached_steps_follow_their_lines_in_each_file(tmp_path, monkeypatch):
    (tmp_path / "main.tex").write_text("\n\nWe have $E[X] = 2n$.\n" + r"\input{proof}")
    proof = "\n\n" + r"Hence \[ E[X] + n = 3n. \]"
    (tmp_path / "proof.tex").write_text(proof[1:])
    check(tmp_path / "main.tex", cache=True)
    (tmp_path / "proof.tex").write_text(proof)
    fresh = check(tmp_path / "main.tex")
    forbid_judging(monkeypatch)
    assert check(tmp_path / "main.tex", cache=True).steps == fresh.steps
    assert "given line 3 of main.tex" in fresh.steps[-1].reason


def test_a_line_number_that_two_files_have_is_not_moved_with_the_wrong_one(tmp_path):
    (tmp_path / "main.tex").write_text("We have $E[X] = 2n$.\n" + r"\input{proof}")
    for shift in "", "\n":
        (tmp_path / "proof.tex").write_text(shift + r"Hence \[ E[X] + n = 3n. \]")
        assert "given line 1 of main.tex" in check(tmp_path / "main.tex", cache=True).steps[-1].reason
