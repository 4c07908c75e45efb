"""A lemma in a special case, rewritten to its textbook form. The proof kernel checks each rule's side conditions."""
