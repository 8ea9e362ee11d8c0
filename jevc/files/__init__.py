"""Reading: sources, text, YAML and JSON with positions, globs."""
