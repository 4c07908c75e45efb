"""Slips that show in the text alone: a piece of a formula that was copied with one token changed."""
