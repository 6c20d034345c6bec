"""The writer, the embedder and the judge. Knows no memory."""
