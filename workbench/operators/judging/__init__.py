"""How statements stand to each other and to their evidence."""
