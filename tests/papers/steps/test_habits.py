"""What authors leave unsaid withholds `refuted` and no more, and what they lose is put back where it belongs."""

import pytest

from symeht import check


def last_step(folder, passage):
    (folder / "a.tex").write_text(passage, encoding="utf-8")
    return check(folder / "a.tex", timeout=10).steps[-1]


@pytest.mark.parametrize(
    "passage",
    [
        r"\[ \prod_{n < p \le 2n} p \le \binom{2n}{n} \]",
        r"\[ \sum_{i=1}^{n} \frac{100}{i} \le \ln^2 n \]",
        r"\[ (1+i)^2 = 2i \]",
        r"\[ (I - P)^2 = I - 2P + P^2 = I - P \]",
        r"Решая уравнение \[ x^2 + 1 = 3x \]",
    ],
)
def test_a_step_that_may_hold_by_a_habit_is_not_refuted(tmp_path, passage):
    assert last_step(tmp_path, passage).verdict == "unknown"


@pytest.mark.parametrize(
    "passage",
    [
        r"\[ \sum_{i=1}^{n} 2i + 1 = n^2 \]",
        r"\[ \sum_{i=1}^{n/2} i = \frac{n (n + 1)}{8} \]",
        r"\[ (x + 1)^2 = x^2 + 3x + 1 \]",
        r"\[ n^2 + n \le n^2 \]",
        r"For all integers $n \ge 2$, \[ 100 \ln n \le n \]",
        "% symeht: assume n \\in \\mathbb{N}, n \\ge 1\n\\[ \\sum_{i=1}^{\\sqrt n} 1 = \\sqrt n \\]",
    ],
)
def test_a_step_that_no_habit_explains_is_refuted(tmp_path, passage):
    assert last_step(tmp_path, passage).verdict == "refuted"


@pytest.mark.parametrize(
    ("passage", "repair"),
    [
        (r"\[ 2n! / n!^2 = \binom{2n}{n} \]", "factorial(2*n)/factorial(n)^2 = binomial(2*n, n)"),
        (r"\[ \int_0^1 x^n dx = 1/n+1 \]", "integral(x^n, x, 0, 1) = 1/(n + 1)"),
        (r"\[ x - c \ln n + c h \ln n = x - c (1 - h) \]", "x - c*ln(n) + c*h*ln(n) = x - c*(1 - h)*ln(n)"),
    ],
)
def test_a_bracket_or_a_lost_part_is_put_back(tmp_path, passage, repair):
    assert last_step(tmp_path, passage).repair == repair


def test_a_product_that_may_be_a_cross_product_is_not_proved_to_commute(tmp_path):
    assert last_step(tmp_path, r"Take the cross product. \[ A \times B + C = C + B \times A \]").verdict != "proved"


@pytest.mark.parametrize("rest", [r"&= 6", r"& + 9 = 15", r"&= 7"])
def test_a_row_of_dots_may_go_on_with_a_sum_and_so_decides_nothing(tmp_path, rest):
    passage = rf"\begin{{align*}} S &= 1 + 2 + 3 \\ & \dots \\ {rest} \end{{align*}}"
    assert last_step(tmp_path, passage).verdict not in ("proved", "refuted")


def test_the_reason_names_the_rival_reading_under_which_a_step_holds(tmp_path):
    assert "if it means sum(2*i - 1, i, 1, n) = n^2" in last_step(tmp_path, r"\[ \sum_{i=1}^{n} 2i - 1 = n^2 \]").reason


def test_the_reason_names_both_letters_of_a_wrong_index(tmp_path):
    reason = last_step(tmp_path, r"\[ E[X] = \sum_{i=1}^{n} E[I_j] \]").reason
    assert "runs over `i`, but its term has `j`" in reason


def test_the_repair_of_a_long_term_shows_that_term(tmp_path):
    term = r"\frac{a (a + 1) (a + 2)}{(b + 1) (b + 2)}"
    step = last_step(tmp_path, rf"\[ f(x) - \left( {term} - g(y) \right) = f(x) + {term} + g(y) \]")
    assert "b + 2" in repr(step).partition("likely repair")[2]
