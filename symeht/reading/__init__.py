"""Reading the claim syntax and LaTeX by recursive descent. The text is never run."""
