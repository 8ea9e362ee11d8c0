"""Artifacts from a Program: one file per target."""
