"""Symbols, sums that keep their meaning at every edge, and exact evaluation."""
