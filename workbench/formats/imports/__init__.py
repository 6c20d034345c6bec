"""Curated material from our own exports and from other tools."""
