"""Targets that are code, which carry the whole program."""
