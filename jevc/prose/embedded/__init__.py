"""Prompts inside source code, YAML and JSON. Nothing that is read here is ever run."""
