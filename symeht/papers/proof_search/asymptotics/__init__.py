"""Finding proofs and refutations of orders and limits."""
