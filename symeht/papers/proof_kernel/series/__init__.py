"""Multiseries: expansions at infinity with rigorous remainders."""
