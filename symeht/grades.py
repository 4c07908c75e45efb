"""How a result is known."""

from enum import StrEnum


class Grade(StrEnum):
    """Every result carries one of these; each compares equal to its lower-case name."""

    EXACT = "exact"  # a rational or a closed form
    ENCLOSED = "enclosed"  # a value inside a rigorous interval
    PROVED = "proved"  # a bound that holds under the stated model, rounded outwards
    CONDITIONAL = "conditional"  # holds if the premises listed with it hold
    EMPIRICAL = "empirical"  # rests on samples or a fit
