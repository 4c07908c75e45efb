"""Finding proofs and refutations of claims about random variables."""
