"""Expectations and probabilities, as formulas and as unknown numbers with facts about them."""
