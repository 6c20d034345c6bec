"""Cited answers and maintained pages."""
