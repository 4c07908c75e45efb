"""Writing LaTeX."""
