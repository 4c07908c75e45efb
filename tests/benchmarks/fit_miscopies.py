"""Fits the trees that weigh a miscopy, and says how well they do on papers left out. docs/testing.md has the method.

.venv/bin/python tests/benchmarks/fit_miscopies.py PAPER.tex ...
"""

import argparse
import json
import random
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from planting import REVERSED, Link, is_calculation, possible_slips
from sklearn.ensemble import GradientBoostingClassifier

from symeht import check
from symeht.papers.parsing.displays import statements
from symeht.papers.parsing.latex_letters import is_digit, is_letter
from symeht.papers.steps.reading.copying.changes import changes_at, mended
from symeht.papers.steps.reading.copying.evidence import Copy
from symeht.papers.steps.reading.copying.miscopies import MAX_SIDE, TREES
from symeht.papers.steps.reading.copying.phrases import Phrases, printed
from symeht.papers.tex_source.documents import items
from symeht.papers.tex_source.expansion.api import Manuscript
from symeht.papers.tex_source.lexer import latex_tokens
from symeht.papers.tex_source.tokens import ReadError, Token, at_face_value

ROUNDS, SLIPS_IN_A_ROUND, APART = 20, 25, 12  # slips of one round lie so many formulas apart
SHARE_IN_FIRST_SIDES = 0.4
FOLDS = 4


class Side(NamedTuple):
    number: int  # among the formulas of the paper
    other: int
    sign: Token

    @property
    def is_first(self):
        return self.number < self.other


class Sample(NamedTuple):
    """The doubts about one side, each with whether it is the planted slip."""

    paper: int
    is_planted: bool
    is_equation: bool
    doubts: list[tuple[dict[str, float], bool]]


def open_places(paper):
    """Of the steps that only the text can judge: testing neither passes them nor finds fault with their values."""
    steps = check(paper, timeout=2, cache=True).steps
    return {
        (step.file, step.line, step.column)
        for step in steps
        if step.status in ("premise", "unchecked") or "looks like a copy" in step.reason
    }


def formulas_and_sides(paper):
    formulas, sides, places = [], [], open_places(paper)
    for item in items(Manuscript(paper).tokens):
        if item.kind == "inline":
            formulas.append(item.tokens)
        with suppress(ReadError):
            for chain in statements(at_face_value(item.tokens)[0], item.token.text) if item.kind == "display" else ():
                for at, sign in enumerate(chain.signs, len(formulas)):
                    if sign.text in REVERSED and (sign.file, sign.line, sign.column) in places:
                        sides += [Side(at + 1, at, sign), *([Side(at, at + 1, sign)] if at == len(formulas) else [])]
                formulas += chain.sides
    return formulas, [side for side in sides if all(0 < len(formulas[at]) <= MAX_SIDE for at in side[:2])]


def as_link(side, formulas):
    return Link(formulas[side.other], side.sign, formulas[side.number], None)


def with_a_slip_of_the_benchmark(link, generator):
    by_kind = defaultdict(list)
    for slip in (each for each in possible_slips(link) if each.kind != "relation"):
        at = link.right.index(slip.token)
        new = latex_tokens(slip.new.strip(), slip.token)
        by_kind[slip.kind].append([*link.right[:at], *new, *link.right[at + 1 :]])
    return one_of(by_kind, generator)


def with_any_change(link, generator):
    """Also a smaller digit, another index, and a dropped shift."""
    side, by_kind = printed(link.right), defaultdict(list)
    letters = sorted(set(filter(is_letter, side.words)) - set("deEP"))
    for change in (each for at in range(1, len(side.words) - 1) for each in changes_at(at, side.words, letters)):
        if change.written and change.written[0] not in "deEP":
            word, is_index = change.written[0], "_" in side.words[change.start - 2 : change.start]
            by_kind[len(change.written), is_letter(word), is_digit(word), is_index].append(change)
    change = one_of(by_kind, generator)
    return change and mended(change, link.right, side)[0]


def one_of(by_kind, generator):
    return generator.choice(by_kind[generator.choice(sorted(by_kind))]) if by_kind else None


def samples_of(paper, number):
    formulas, sides = formulas_and_sides(paper)

    def sample(side, changed, phrases):
        copy, is_equation = Copy(changed[side.number], changed[side.other], phrases), side.sign.text == "="
        original = printed(formulas[side.number]).words
        doubts = copy.doubts(is_equation, side.is_first)
        labelled = [(evidence, change.undone_in(copy.printed.words) == original) for change, evidence in doubts]
        return Sample(number, changed is not formulas, is_equation, labelled)

    phrases, generator = Phrases(formulas), random.Random(number)
    found = [sample(side, formulas, phrases) for side in sides]
    calculations = [side for side in sides if is_calculation(as_link(side, formulas))]
    for plant in [with_a_slip_of_the_benchmark, with_any_change] * (ROUNDS // 2):
        changed, planted = list(formulas), []
        for side in generator.sample(calculations, len(calculations)):
            is_free = len(planted) < SLIPS_IN_A_ROUND and all(abs(side.number - x.number) >= APART for x in planted)
            is_drawn = is_free and (not side.is_first or generator.random() < SHARE_IN_FIRST_SIDES)
            if is_drawn and (tokens := plant(as_link(side, formulas), generator)):
                changed[side.number] = tokens
                planted.append(side)
        phrases = Phrases(changed)
        found += [sample(side, changed, phrases) for side in planted]
    return found


def fitted(samples):
    """The slips themselves, against the doubts about unchanged sides."""
    rows = [(each, is_slip) for one in samples for each, is_slip in one.doubts if is_slip or not one.is_planted]
    model = GradientBoostingClassifier(
        n_estimators=250, max_depth=4, min_samples_leaf=30, subsample=0.7, max_features=0.3, init="zero", random_state=0
    )
    model.fit([list(evidence.values()) for evidence, _ in rows], [is_slip for _, is_slip in rows])
    return model, list(rows[0][0])


def as_nested_lists(tree, node, names, rate):
    if tree.children_left[node] < 0:
        return round(float(tree.value[node].item()) * rate, 3)
    branches = (as_nested_lists(tree, each[node], names, rate) for each in (tree.children_left, tree.children_right))
    return [names[tree.feature[node]], round(float(tree.threshold[node]), 3), *branches]


def report(samples):
    """Each paper is judged by trees that were fitted without it."""
    odds = np.full(len(samples), -np.inf)
    for fold in range(FOLDS):
        model, _ = fitted([each for each in samples if each.paper % FOLDS != fold])
        rows = [(at, one) for at, each in enumerate(samples) if each.paper % FOLDS == fold for one, _ in each.doubts]
        np.maximum.at(odds, [at for at, _ in rows], model.decision_function([list(one.values()) for _, one in rows]))
    planted, equation = (np.array([getattr(each, name) for each in samples]) for name in ("is_planted", "is_equation"))
    print("| Log-odds above | equations: slips | unchanged | inequalities: slips | unchanged |\n|---|---|---|---|---|")
    groups = [kind & state for kind in (equation, ~equation) for state in (planted, ~planted)]
    for least in np.arange(-3, 5, 0.5):
        print(f"| {least} |", *(f"{(odds[group] > least).sum()} of {group.sum()} |" for group in groups))


def write_trees(samples):
    model, names = fitted(samples)
    trees = (as_nested_lists(each.tree_, 0, names, model.learning_rate) for each in model.estimators_[:, 0])
    TREES.write_text("[\n" + ",\n".join(json.dumps(tree) for tree in trees) + "\n]\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", nargs="+", type=Path, metavar="PAPER.tex")
    papers = parser.parse_args().papers
    samples = [each for number, paper in enumerate(papers) for each in samples_of(paper.resolve(), number)]
    report(samples)
    write_trees(samples)


if __name__ == "__main__":
    main()
