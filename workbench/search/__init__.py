"""Keyword, vector and relation retrieval."""
