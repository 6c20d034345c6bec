"""Checkpoints, reverts and the overview."""
