"""Reading sources into proposals."""
