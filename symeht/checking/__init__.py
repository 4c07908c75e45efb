"""Checking claims and whole documents, step by step."""
