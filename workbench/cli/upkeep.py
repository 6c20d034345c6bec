"""Integrity, backups and purging."""
