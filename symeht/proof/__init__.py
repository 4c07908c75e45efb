"""Deciding relations: counterexamples by rigorous evaluation, proofs by rules whose conditions are proved."""
