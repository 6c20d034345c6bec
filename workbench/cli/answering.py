"""Answers, pages and guidance."""
