"""The leading terms of a formula as a symbol grows."""
