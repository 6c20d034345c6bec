"""A memory as Markdown, HTML and JSON Lines."""
