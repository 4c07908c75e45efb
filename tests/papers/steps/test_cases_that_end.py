"""A hypothesis of one case proves nothing in the next."""

import random
import re
from pathlib import Path

import pytest

from symeht import check
from symeht.papers.tex_source.documents import items
from symeht.papers.tex_source.lexer import latex_tokens
from symeht.papers.tex_source.prose import settings

ONLY_AT_ONE = r"\[ (n + 1)^2 = n^3 + 2n + 1. \]"
ONLY_UP_TO_ONE = r"\[ x^3 \le 1. \]"


def last_status(folder, passage):
    (folder / "a.tex").write_text(passage, encoding="utf-8")
    return check(folder / "a.tex", timeout=4).steps[-1].status


def passages_in(name):
    lines = (Path(__file__).parents[2] / "proofs" / name).read_text(encoding="utf-8").splitlines()
    return [each.replace("<n>", ONLY_AT_ONE).replace("<x>", ONLY_UP_TO_ONE) for each in lines if each[0] != "#"]


@pytest.mark.parametrize("passage", passages_in("hypotheses_that_end.txt"))
def test_a_hypothesis_that_is_not_in_force_decides_nothing(tmp_path, passage):
    assert last_status(tmp_path, passage) not in ("proved", "refuted")


@pytest.mark.parametrize(
    "words",
    [
        "For $n = 1$ both sides are four\n\nFor $n + 1$,",
        "For $n = 1$ this is clear, and inductively",
        "The case $n = 1$ is trivial, and the step follows from",
        "For $n = 1$ there is nothing to prove; in general",
        "For $n = 1$ both sides are four, and for arbitrary $n$",
        "If $n = 1$ we are done, else",
        r"For $n = 1$ we have \[ n^2 = 1, \] and for $n + 1$",
        r"For $n \in \{0, 1\}$ it holds, and for larger $n$",
        "Base case: let $n = 1$. Then all is fine. For the induction step,",
        "Let $n = 1$. Then all is fine. Now assume that the claim holds for $n$. Then",
        "Let $n = 1$. Then all is fine. Now suppose $n > 1$. Then",
        "Let $n = 1$. Then all is fine. Next take $n = 2$. Then",
    ],
)
def test_a_base_case_does_not_prove_the_step(tmp_path, words):
    assert last_status(tmp_path, f"{words} {ONLY_AT_ONE}") not in ("proved", "refuted")


@pytest.mark.parametrize(
    "words",
    [
        r"If $x \le 1$ we are done, else",
        r"For $x \le 1$ we have \[ x^5 \le 1, \] and otherwise",
        r"Case 1: Let $x \le 1$. Then all is fine. Case 2: $x > 1$. Then",
        r"Let $1 \ge x$. Then all is fine. Now suppose that $x \ge 2$. Then",
    ],
)
def test_one_range_does_not_prove_a_step_in_another(tmp_path, words):
    assert last_status(tmp_path, f"{words} {ONLY_UP_TO_ONE}") not in ("proved", "refuted")


@pytest.mark.parametrize("words", ["if the coin shows heads", "with probability $p$", "mean a success"])
def test_one_outcome_of_a_variable_is_not_its_value(tmp_path, words):
    assert last_status(tmp_path, rf"Let $X = 1$ {words}. Then \[ E[X] = 1. \]") not in ("proved", "refuted")


@pytest.mark.parametrize("other", ["$x < 1$", "$0 < x < 1$"])
def test_another_range_in_passing_refutes_nothing(tmp_path, other):
    passage = rf"Let $x \ge 1$. The range {other} is of no use. Then \[ x^2 \ge x. \]"
    assert last_status(tmp_path, passage) in ("proved", "tested")


@pytest.mark.parametrize(
    "passage",
    [
        r"For $x \ge 1$ it is trivial to see \[ x^2 \ge x, \] and for $0 < x < 1$ the reverse.",
        r"Suppose $x \ge 1$. Then \[ x^2 \ge x, \] and for $0 < x < 1$ the reverse.",
        r"For $x \ge 1$, unlike for $0 < x < 1$, it is trivial to see \[ x^2 \ge x. \]",
        r"Suppose $x \ge 1$. Much is known for $0 < x < 1$. Here \[ x^2 \ge x. \]",
    ],
)
def test_a_choice_between_two_cases_refutes_nothing(tmp_path, passage):
    assert last_status(tmp_path, passage) != "refuted"


@pytest.mark.parametrize(
    "passage",
    [
        f"For $n = 1$ we have {ONLY_AT_ONE}",
        f"For $n = 1$ it is clear that {ONLY_AT_ONE}",
        f"Let $n = 1$. For all $x$, {ONLY_AT_ONE}",
        rf"Let $x \le 1$. If $y = 0$ we are done, and otherwise {ONLY_UP_TO_ONE}",
        rf"Let $x \le 1$. The value $x = 1$ is special, and $x > 0$ is usual. Then {ONLY_UP_TO_ONE}",
        r"We have \[ x^3 \le 1 \] if $x \le 1$, and otherwise little is known.",
        *passages_in("hypotheses_that_last.txt"),
    ],
)
def test_a_hypothesis_that_goes_on_is_used(tmp_path, passage):
    assert last_status(tmp_path, passage) == "proved"


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_words_gives_each_display_its_surroundings(seed):
    generator = random.Random(seed)
    passages = [*passages_in("hypotheses_that_end.txt"), *passages_in("hypotheses_that_last.txt")]
    pieces = [piece for each in passages for piece in re.findall(r"\$[^$]*\$|\\\[.*?\\\]|\\\w+\{\w*\}|\\?\w+|\S", each)]
    for _ in range(150):
        found = list(items(latex_tokens(" ".join(generator.choices(pieces, k=generator.randint(1, 30))))))
        assert {id(item) for item in found if item.kind == "display"} <= settings(found).keys()
