"""Records, edits, history and all SQL. Knows no model and no Qt."""
