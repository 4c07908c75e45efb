"""What a formula needs to stand in a paper: a label, a title, the setting in words, and its operator's own names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symeht.expressions.tree import Expr
from symeht.runtimes.lemmas.groups import EDGES_AND_OPERATIONS, Groups
from symeht.typesetting.letters import name_latex
from symeht.typesetting.prose import Prose, listed_prose, prose
from symeht.typesetting.text import escape

SUBSCRIPTS = {"one-bit": "one", "offspring-fair": "fair", "q-bit": "qbit", "bitwise": "bw", "custom": "own"}
_OPERATORS_LETTERS = ("P", "G", "Delta", "U", "R", "c", "pi", "T")
_ALSO_THE_OPERATORS = {"lower-bound": ("r",), "repair-bound": ("r",)}  # elsewhere, r is the index of a sum

_MUTATIONS = {
    "q-bit": "$@q$-bit mutation",
    "bitwise": "bitwise mutation at rate $@p$",
    "custom": "the given mixture of $@q$-bit mutations",
}
_STARTS = {
    "iid": ("independent start", "independent uniform genotypes"),
    "multiset": ("multiset start", "genotypes, uniform among all multisets"),
}
_TIES = {"offspring": "the child wins", "parents": "the parent wins", "uniform": "a fair coin decides"}

_PARENT = "Let a parent have @wrong. "
_SELECTED = "One step of the $(1+1)$ algorithm with @mutation on fitness $-@d$ "
_FIRST = r"Let $@xi0$ consist of $@lambda$ @start, and let $@d(@xi0)$ be their least distance. Then"
_TIME = "Let $@T$ be the number of generations that the $(1+1)$ algorithm with @mutation needs on fitness $-@d$"
_UNTIL = "The optimum is first found in generation $@T$, and "
_PROCESS = r"Let $@T$ be the first generation in which a process has distance $0$. Then"

# How a formula's title begins; its name; its title in a paper; and the words that lead up to its equation.
_HEADINGS = (
    ("Genotypes at", "count", "Genotypes at a distance", "The number of genotypes at distance $@d$ is"),
    (
        "Populations with",
        "subspace",
        "Populations in a subspace",
        r"Let $@chi_@d^@gamma$ be the set of multisets of $@lambda$ genotypes in which the least distance is $@d$, "
        "and $@gamma$ members have it. Then",
    ),
    (
        "Populations at",
        "subspace-total",
        "Populations at a distance",
        r"Let $@chi_@d$ be the set of multisets of $@lambda$ genotypes in which the least distance is $@d$. Then",
    ),
    ("Law of the initial", "initial-tail", "Law of the initial distance", _FIRST),
    ("Expected initial", "initial-distance", "Expected initial distance", _FIRST),
    (
        "Change of distance under",
        "step",
        "Change of distance",
        _PARENT + "Under @mutation, its distance changes by $@k$ with probability",
    ),
    (
        "Change of class under",
        "transition",
        "Joint law of a mutation",
        _PARENT + "Under @mutation, these numbers change by @changes with probability",
    ),
    (
        "Change of distance in",
        "elitist-step",
        "Change of distance after selection",
        _PARENT + _SELECTED + "changes the distance by $@k$ with probability",
    ),
    (
        "Change of class in",
        "elitist-transition",
        "Joint law after selection",
        _PARENT + "At equal fitness @tie. " + _SELECTED + "changes these numbers by @changes with probability",
    ),
    (
        "Drift of a (1+1)",
        "elitist-drift",
        "Drift after selection",
        _PARENT + _SELECTED + "lowers the distance, on average, by",
    ),
    (
        "Drift of",
        "drift",
        "Drift before selection",
        _PARENT + "Under @mutation, the expected fall in its distance is",
    ),
    (
        "Bound on a population's drift",
        "drift-bound",
        "Bound on a population's drift",
        r"Let the $(@lambda+@lambda)$ algorithm use @mutation on any fitness with one optimum. If the least distance "
        "in its population is $@d$, and $@gamma$ members have it, its expected fall in one generation is at most",
    ),
    ("Average drift, lower", "lemma-1-lower", "Average drift, lower bound", _PROCESS),
    ("Average drift, upper", "lemma-1-upper", "Average drift, upper bound", _PROCESS),
    (
        "Lower bound on the hitting time",
        "theorem",
        "Lower bound by average drift",
        r"Let the $(@lambda+@lambda)$ algorithm use @mutation on any fitness with one optimum. Let it start from "
        r"$@lambda$ @start, with least distance $@d(@xi0)$, and find the optimum in generation $@T$. Let "
        r"$@pi_@t(@chi_@d^@gamma)$ be the probability that in generation $@t$ the least distance is $@d$ and $@gamma$ "
        r"members have it, and $@pi_@t(@chi_0)$ that of $@T \le @t$. Then",
    ),
    (
        "(1+1) hitting time from",
        "time",
        "Time from a given start",
        _TIME + ", from @wrong. Then",
    ),
    ("Lower bound in closed", "lower-bound", "Lower bound", _UNTIL + "each first member is uniform on the space $@S$."),
    (
        "Lower bound for any",
        "repair-bound",
        "Lower bound for any selection",
        _UNTIL + "each first member is uniform on the space.",
    ),
    ("Upper bound in closed", "upper-bound", "Upper bound", _UNTIL + "Hamming fitness is minus the distance."),
    ("(1+1) hitting time", "mean-time", "Time from a uniform start", _TIME + ", from a uniform start. Then"),
)


class Heading(NamedTuple):
    label: str
    title: str
    """In LaTeX."""
    setting: Prose
    names: dict[str, str]
    """For the letters whose meaning depends on the operator."""
    operator: str | None = None


def own_names(operator: str, others: tuple[str, ...] = ()) -> dict[str, str]:
    letters = (*_OPERATORS_LETTERS, *others)
    return {letter: rf"{name_latex(letter)}_{{\mathrm{{{SUBSCRIPTS[operator]}}}}}" for letter in letters}


def space_sentences(groups: Groups) -> Prose:
    of_groups = [
        prose("$@size$ with $@values$ values", size=each.size, values=each.others + 1) for each in groups.alphabets
    ]
    positions = groups.words(
        prose("$@n1$ binary positions (edges) and $@n2$ positions with $@L + 1$ values (operations)"),
        "these groups of positions: " + listed_prose(of_groups),
    )
    return "Genotypes have " + positions + ". The distance is the number of positions that differ from the optimum. "


def _symbols(symbols: Sequence[Expr]) -> Prose:
    return listed_prose([prose("$@each$", each=each) for each in symbols])


def heading(title: str, groups: Groups = EDGES_AND_OPERATIONS) -> Heading:
    r"""A title that is not the catalogue's stays as it is, and has no setting.

    >>> found = heading("Drift of bitwise mutation alone")
    >>> print(found.label, found.title, found.names["Delta"], sep="; ")
    drift-bitwise; Drift before selection, bitwise; \Delta_{\mathrm{bw}}
    """
    row = next((row for row in _HEADINGS if title.startswith(row[0])), None)
    if row is None:
        return Heading("-".join(re.findall(r"[a-z0-9]+", title.lower())), escape(title), Prose(), {})
    _, name, shown, setting = row
    label = name
    words = re.findall(r"[\w-]+", title)
    wrong = groups.words(
        prose("$@d1$ wrong edges and $@d2$ wrong operations"), _symbols(groups.wrong) + " wrong positions in the groups"
    )
    slots: dict[str, Prose | str] = {"wrong": wrong, "changes": _symbols(groups.changes)}
    names = {}
    if operator := next((word for word in words if word in SUBSCRIPTS), None):
        label, shown = f"{label}-{operator}", f"{shown}, {operator}"
        slots["mutation"] = prose(_MUTATIONS.get(operator, f"{operator} mutation"))
        names = own_names(operator, _ALSO_THE_OPERATORS.get(name, ()))
    if words[-1] in _STARTS:
        short, slots["start"] = _STARTS[words[-1]]
        if not operator:
            label, shown = f"{label}-{words[-1]}", f"{shown}, {short}"
    if words[-1] in _TIES:
        slots["tie"] = _TIES[words[-1]]
    return Heading(label, shown, prose(setting, **slots), names, operator)
