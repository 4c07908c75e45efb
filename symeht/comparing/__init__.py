"""Ordering bounds: symbolically, in the limit, and against exact times over a range."""
