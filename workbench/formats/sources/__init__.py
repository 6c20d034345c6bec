"""Readers for PDF, Word and HTML files."""
