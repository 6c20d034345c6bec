"""Source readers, exporters and importers."""
