"""Steps from a view of the memory to proposals."""
