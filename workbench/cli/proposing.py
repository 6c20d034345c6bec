"""Running operators."""
