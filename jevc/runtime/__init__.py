"""Patterns, the model client and evaluation. Light to import."""
