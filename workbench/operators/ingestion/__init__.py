"""From a source to proposals, by way of `extract`, `retrieve`, `add` and their kin."""
